//! What a data engineer asks of a file: is it duplicated, on what key, why, and what should production run?
//!
//! `advice` runs whenever a file is opened, so it alone is in the lean build.

pub mod advice;
#[cfg(feature = "full")]
pub mod evidence;
#[cfg(feature = "full")]
pub mod findings;
#[cfg(feature = "full")]
pub mod fit;
#[cfg(feature = "full")]
pub mod inference;
#[cfg(feature = "full")]
pub mod join;
#[cfg(feature = "full")]
pub mod pairing;
#[cfg(feature = "full")]
mod phrases;
#[cfg(feature = "full")]
pub mod profile;
#[cfg(feature = "full")]
pub mod rates;
#[cfg(feature = "full")]
mod repeats;
#[cfg(feature = "code")]
pub(super) mod sql;

use std::rc::Rc;

use crate::table::column::{ColumnRef, Picked};
use crate::table::keys::KeyIds;
use crate::table::{NO_ROW, Table};
use crate::work::{Slices, gather, rows_where};

/// Key ids by position in `rows`. Trial keys go past the table's cache, which holds the user's.
async fn ids_among(table: &Table, columns: &[usize], rows: &Rc<Vec<u32>>) -> KeyIds {
    ids_of_cells(table, table.cells_of(columns), rows).await
}

/// As in the table's own key ids, a row outside its scope has a key to itself.
async fn ids_of_cells(table: &Table, cells: Vec<ColumnRef>, rows: &Rc<Vec<u32>>) -> KeyIds {
    let mut cells = Vec::from_iter(cells.into_iter().map(|cells| Picked::of(cells, rows)));
    if rows.iter().any(|&row| !table.is_in_scope(row as usize)) {
        cells.push(labels(rows.iter().map(|&row| if table.is_in_scope(row as usize) { NO_ROW } else { row })));
    }
    KeyIds::of(&cells, rows.len()).await
}

/// A column that groups rows by a number that is worked out for each.
fn labels(by_row: impl Iterator<Item = u32>) -> ColumnRef {
    Rc::new(crate::values::Values::Integers { values: Rc::new(by_row.map(i64::from).collect()), scale: 0 })
}

/// The positions whose key repeats. Only these can repeat on a wider key.
async fn repeating(keys: &KeyIds) -> Vec<u32> {
    let mut positions = Vec::new();
    let mut slices = Slices::new("Finding repeats", if keys.repeats.is_empty() { 0 } else { keys.ids.len() });
    while let Some(slice) = slices.next().await {
        let sizes = gather(&keys.sizes, &keys.ids[slice.clone()]);
        positions.extend(rows_where(slice.clone(), |position| sizes[position - slice.start] > 1));
    }
    positions
}

/// `spans` are ascending, and don't overlap.
#[cfg(feature = "full")]
fn is_in_spans(spans: &[std::ops::Range<usize>], row: usize) -> bool {
    spans.get(spans.partition_point(|span| span.end <= row)).is_some_and(|span| span.contains(&row))
}

#[cfg(feature = "full")]
fn duplicates(keys: &KeyIds) -> usize {
    keys.ids.len() - keys.count()
}

fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

#[inline(never)]
fn names_of(table: &Table, columns: &[usize]) -> Vec<String> {
    columns.iter().map(|&column| table.fields[column].name.clone()).collect()
}

/// A key as a recipe spells it: no names stand for every column.
fn key_names(table: &Table, columns: &[usize]) -> Vec<String> {
    if table.is_whole_row(columns) && columns.len() > 1 { Vec::new() } else { names_of(table, columns) }
}

/// The `limit` best of `items`, best first and the earlier of equals first, without sorting them all.
fn best<T, S: PartialOrd>(items: impl Iterator<Item = T>, limit: usize, score: impl Fn(&T) -> S) -> Vec<T> {
    let mut kept: Vec<T> = Vec::new();
    for item in items {
        let place = kept.partition_point(|other| score(other) >= score(&item));
        if place < limit {
            kept.truncate(limit - 1);
            kept.insert(place, item);
        }
    }
    kept
}
