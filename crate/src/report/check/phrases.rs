//! Columns, cells and shares as they read in a finding.

use super::share;
use crate::table::Table;
use crate::words::{counted, listed, quoted, row_number};

pub fn percent(part: usize, whole: usize) -> String {
    crate::words::percent(share(part, whole), 1)
}

/// `1 row repeats`, `2 rows repeat`.
pub fn agreeing(n: usize, noun: &str, singular: &str, plural: &str) -> String {
    format!("{} {}", counted(n, noun), if n == 1 { singular } else { plural })
}

pub fn names(table: &Table, columns: &[usize]) -> String {
    listed(columns.iter().take(5).map(|&column| table.fields[column].name.clone()), columns.len())
}

pub fn key_name(table: &Table, columns: &[usize]) -> String {
    if table.is_whole_row(columns) && columns.len() > 1 { "every column".into() } else { names(table, columns) }
}

pub fn cell(table: &Table, column: usize, row: usize) -> String {
    table.fields[column].cells.text(row).map_or("null".into(), |text| quoted(&text))
}

/// `order_id "o-1" and line "2"`.
pub fn values(table: &Table, columns: &[usize], row: usize) -> String {
    let part = |&column: &usize| format!("{} {}", table.fields[column].name, cell(table, column, row));
    listed(columns.iter().take(5).map(part), columns.len())
}

/// `Rows 3 and 5 share id "7" but differ in status: "paid" and "void".` The first of `suspects` that differs is named.
pub fn contrast(table: &Table, shared: &[usize], suspects: &[usize], [a, b]: [usize; 2]) -> String {
    let (a, b) = (a.min(b), a.max(b));
    let differs = |&column: &usize| table.fields[column].cells.value(a) != table.fields[column].cells.value(b);
    let both = |column: usize| {
        format!("{}: {} and {}", table.fields[column].name, cell(table, column, a), cell(table, column, b))
    };
    let (rows, key) = (format!("Rows {} and {}", row_number(a), row_number(b)), values(table, shared, a));
    // A key that is trimmed or folded is shared however it is spelled.
    let in_key: hashbrown::HashSet<_> = shared.iter().collect();
    let mut others = suspects.iter().copied().chain(table.own_columns()).filter(|column| !in_key.contains(column));
    match (others.find(differs), shared.iter().copied().find(differs)) {
        (Some(column), _) => format!("{rows} share {key} but differ in {}.", both(column)),
        (None, Some(column)) => format!("{rows} have one key, with two spellings of {}.", both(column)),
        (None, None) => format!("{rows} share {key}."),
    }
}
