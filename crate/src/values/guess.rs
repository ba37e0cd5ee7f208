//! A glance at each column's first rows, for first settings and column widths. No answer depends on it.

use serde::Serialize;
use ts_rs::TS;

use super::{ValueType, is_missing_marker, is_number_or_time, time};
use crate::table::{Field, Table};
use crate::work::Slices;

const ROWS: usize = 500;
/// Wide tables get a shorter glance.
const CELLS: usize = 100_000;

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ColumnGuess {
    #[serde(rename = "type")]
    kind: ValueType,
    /// The type of most of its cells, where `type` needs all.
    mostly: ValueType,
    /// Whether its numbers are as large as epoch times.
    may_be_epoch: bool,
    /// The share of the rows that hold a value not seen above them.
    distinct_share: f64,
    /// Of the widest cell, in characters of a usual width.
    width: usize,
    /// Whether every cell of the whole column is a time on one and the same date, written first.
    is_one_day: bool,
}

pub async fn guess_columns(whole: &Table) -> Vec<ColumnGuess> {
    let table = whole.excerpt().map_or(whole, |excerpt| excerpt);
    let rows = table.rows.min(ROWS).min(CELLS / table.fields.len());
    let mut guesses = Vec::new();
    Slices::new("Looking at columns", table.fields.len())
        .costing(rows * 8)
        .for_each(|column| guesses.push(guess(&table.fields[column], rows, table.rows, rows == whole.rows)))
        .await;
    guesses
}

fn guess(field: &Field, rows: usize, table_rows: usize, sees_all: bool) -> ColumnGuess {
    // Counters are longest at the end.
    let last = table_rows.checked_sub(1).and_then(|row| field.cells.text(row));
    let cells: Vec<_> = (0..rows).filter_map(|row| field.cells.text(row)).collect();
    let present: Vec<&str> = cells.iter().map(|cell| cell.trim()).filter(|cell| !is_missing_marker(cell)).collect();
    let all = |test: fn(&str) -> bool| !present.is_empty() && present.iter().all(|cell| test(cell));
    let kind = match () {
        () if all(|cell| time::parse(cell).is_some()) => ValueType::Time,
        () if all(is_number_or_time) => ValueType::Number,
        () => ValueType::Text,
    };
    let most = |test: fn(&str) -> bool| 2 * present.iter().filter(|cell| test(cell)).count() > present.len();
    ColumnGuess {
        kind,
        mostly: match kind {
            ValueType::Text if !most(is_number_or_time) => kind,
            ValueType::Text if most(|cell| time::parse(cell).is_some()) => ValueType::Time,
            ValueType::Text => ValueType::Number,
            _ => kind,
        },
        is_one_day: sees_all
            && kind == ValueType::Time
            && cells.iter().all(|cell| cell.get(10..11) == Some(" ") && cell.get(..11) == cells[0].get(..11)),
        may_be_epoch: all(|cell| {
            cell.starts_with('1') && matches!(super::number::leading_digits(cell).0.len(), 10 | 13 | 16 | 19)
        }),
        distinct_share: cells.iter().collect::<hashbrown::HashSet<_>>().len() as f64 / rows.max(1) as f64,
        width: cells.iter().chain(&last).map(|cell| width(cell)).max().unwrap_or(0),
    }
}

/// Ids are often all capitals and digits, which take more room than prose.
fn width(text: &str) -> usize {
    let tenths = |c| match c {
        '\u{2e80}'.. | 'M' | 'W' | '@' | '%' => 17,
        'm' | 'w' => 15,
        '0'..='9' => 11,
        ' ' | '-' | '.' | ',' | ':' | '/' => 8,
        c if char::is_uppercase(c) => 13,
        _ => 10,
    };
    text.chars().take(100).map(tenths).sum::<usize>().div_ceil(10)
}
