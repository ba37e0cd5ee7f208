//! What a column's values look like, whatever the language of its name.

use super::roles::may_name_a_time;
use crate::table::Field;
use crate::table::column::ColumnType;
use crate::table::keys::KeyIds;
use crate::table::name::Name;
use crate::values::number::leading_digits;
use crate::values::{is_missing_marker, is_number_or_time, is_token, time};

/// Distinct values read to tell a column's type, and neighbouring rows read to see whether it counts.
const TASTED: usize = 24;
const NEIGHBOURS: usize = 96;
const DAY: i64 = 86_400_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Date,
    /// With a time of day.
    Instant,
    /// `SKU-104`, an address, a hash.
    Code,
    /// Whole numbers that rise from row to row or start again, or are long and of one width.
    Serial,
    /// Whole numbers of one width, or that use up most of a range from 1. They may number things or count them.
    Numbering,
    Whole,
    Measure,
    Words,
    Prose,
    /// Nested, or mostly empty.
    Unusable,
}

impl Shape {
    pub fn is_time(self) -> bool {
        matches!(self, Self::Date | Self::Instant)
    }

    pub fn is_whole(self) -> bool {
        matches!(self, Self::Serial | Self::Numbering | Self::Whole)
    }

    /// `keys` are the column's own, among `rows`.
    pub fn of(field: &Field, name: &Name, keys: &KeyIds, rows: &[u32]) -> Self {
        let spread = keys.first_rows.iter().step_by(keys.count() / TASTED + 1);
        let texts = Vec::from_iter(spread.filter_map(|&position| field.cells.text(rows[position as usize] as usize)));
        let cells = Vec::from_iter(texts.iter().map(|cell| cell.trim()).filter(|cell| !is_missing_marker(cell)));
        let all = |test: fn(&str) -> bool| cells.iter().all(|cell| test(cell));
        let is_recent_epoch = |cell: &str| epoch(cell).is_some() && ("14".."19").contains(&cell);
        let is_time = field.tick_nanos.is_some()
            || all(|cell| time::parse(cell).is_some())
            || !name.names_an_id() && all(is_recent_epoch)
            || may_name_a_time(name) && all(|cell| instant(cell).is_some());
        match () {
            () if cells.is_empty() || field.kind == ColumnType::Nested => Self::Unusable,
            () if all(|cell| cell.starts_with(['{', '['])) => Self::Unusable,
            () if is_time && all(|cell| instant(cell).is_some_and(|micros| micros % DAY == 0)) => Self::Date,
            () if is_time => Self::Instant,
            () if all(|cell| leading_digits(cell).1.is_empty()) => Self::of_whole(field, &cells, keys.count(), rows),
            () if all(is_number_or_time) => Self::Measure,
            () if all(is_token) => Self::Code,
            () if cells.iter().map(|cell| cell.chars().count()).sum::<usize>() > 30 * cells.len() => Self::Prose,
            () => Self::Words,
        }
    }

    fn of_whole(field: &Field, cells: &[&str], distinct: usize, rows: &[u32]) -> Self {
        let number = |&row: &u32| field.cells.text(row as usize)?.trim().parse::<u64>().ok();
        let run = Vec::from_iter(rows.iter().take(NEIGHBOURS).filter_map(number));
        let least = run.iter().copied().min().unwrap_or(0);
        let most = run.iter().copied().max().unwrap_or(0);
        let mostly = |follows: &dyn Fn(u64, u64) -> bool| {
            run.windows(2).filter(|pair| !follows(pair[0], pair[1])).count() * 8 < run.len()
        };
        let width = if cells.iter().all(|cell| cell.len() == cells[0].len()) { cells[0].len() } else { 0 };
        let is_padded = cells.iter().any(|cell| cell.len() > 1 && cell.starts_with('0'));
        let counts = mostly(&|a, b| matches!(b.wrapping_sub(a), 0 | 1 | 10) || b == least && a > b);
        match () {
            () if is_padded || width >= 7 || counts || width >= 4 && mostly(&|a, b| a <= b) => Self::Serial,
            () if width >= 3 || most < 2 * distinct as u64 && least <= 1 + most / 8 => Self::Numbering,
            () => Self::Whole,
        }
    }
}

/// A cell of a time column in microseconds. Of two readings of a date, either will do.
pub fn instant(cell: &str) -> Option<i64> {
    let written = time::parse(cell).and_then(|time| time.day_first.or(time.month_first));
    written.or_else(|| epoch(cell)).or_else(|| time::parse_compact(cell))
}

fn epoch(cell: &str) -> Option<i64> {
    let digits = leading_digits(cell).0;
    let kept = digits.get(..digits.len().min(16)).filter(|_| cell.starts_with('1'))?;
    let number = kept.parse::<u64>().ok().filter(|_| matches!(digits.len(), 10 | 13 | 16 | 19))?;
    Some(number as i64 * 10i64.pow(16 - kept.len() as u32))
}
