//! Likely keys, ordering columns and event-time columns, judged from names and a sample of the rows.

mod candidates;
pub mod roles;
mod sample;

use std::rc::Rc;

use serde::Serialize;
use ts_rs::TS;

use super::{best, duplicates, ids_among, key_names, repeating, share};
use crate::table::Table;
use roles::Role;
use sample::Sample;

const LISTED_COLUMNS: usize = 3;

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct KeyAdvice {
    /// How many rows the counts are of: all of the table's, or a sample.
    pub counted_rows: usize,
    /// The likeliest first. Never empty.
    pub keys: Vec<KeyCandidate>,
    /// Columns that could say which version of a record is the latest.
    pub order_by: Vec<ColumnCandidate>,
    pub event_time: Vec<ColumnCandidate>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct KeyCandidate {
    /// Empty means every column.
    pub columns: Vec<String>,
    /// Rows after the first of their key.
    pub duplicate_rows: usize,
    pub duplicate_rate: f64,
    /// It seems to number deliveries, not records, so a replay would get a new value.
    pub per_delivery: bool,
}

/// The counts are of the likeliest key together with this column: the duplicates that it can't tell apart.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ColumnCandidate {
    pub column: String,
    pub duplicate_rows: usize,
    pub duplicate_rate: f64,
}

/// The advice as column numbers, before anything is counted.
pub struct Guess {
    /// Of the columns that were sampled.
    roles: Vec<Role>,
    sampled_rows: Rc<Vec<u32>>,
    pub keys: Vec<Vec<usize>>,
    pub order_by: Vec<usize>,
    pub event_time: Vec<usize>,
}

impl Guess {
    /// Takes a bounded time, whatever the table's size.
    pub async fn of(table: &Table) -> Self {
        let sample = Sample::of(table).await;
        let ranked = |score: fn(&sample::SampledColumn) -> f64| {
            let scored = |&column: &usize| score(&sample.columns[column]);
            best((0..sample.columns.len()).filter(|column| scored(column) > 0.0), LISTED_COLUMNS + 1, scored)
        };
        let keys = candidates::likely_keys(&sample, table.fields.len());
        let (mut order_by, mut event_time) = (ranked(roles::as_ordering), ranked(roles::as_event_time));
        // Part of the key is the same in all of a key's rows.
        order_by.retain(|column| keys[0].len() == table.fields.len() || !keys[0].contains(column));
        order_by.truncate(LISTED_COLUMNS);
        event_time.truncate(LISTED_COLUMNS);
        let roles = sample.columns.iter().map(|column| column.role).collect();
        Self { roles, sampled_rows: sample.rows, keys, order_by, event_time }
    }

    pub fn role(&self, column: usize) -> Role {
        self.roles.get(column).copied().unwrap_or(Role::Other)
    }
}

pub async fn advise(table: &Table, exact: bool) -> KeyAdvice {
    let guess = Guess::of(table).await;
    let rows = if exact { Rc::new((0..table.rows as u32).collect()) } else { guess.sampled_rows.clone() };
    let likeliest = &guess.keys[0];
    let ids = ids_among(table, likeliest, &rows).await;
    let repeats = Rc::new(repeating(&ids).await.into_iter().map(|position| rows[position as usize]).collect());
    let count = async |columns: &[usize]| {
        let is_wider = likeliest.iter().all(|column| columns.binary_search(column).is_ok());
        match columns.len() == likeliest.len() {
            true if is_wider => duplicates(&ids),
            _ => duplicates(&ids_among(table, columns, if is_wider { &repeats } else { &rows }).await),
        }
    };

    let mut keys = Vec::new();
    for columns in &guess.keys {
        let duplicate_rows = count(columns).await;
        if !keys.is_empty() && columns.len() < table.fields.len() && share(duplicate_rows, rows.len()) > 0.9 {
            continue;
        }
        keys.push(KeyCandidate {
            columns: key_names(table, columns),
            duplicate_rows,
            duplicate_rate: share(duplicate_rows, rows.len()),
            per_delivery: matches!(columns[..], [column] if guess.role(column) == Role::DeliveryId),
        });
    }
    let mut lists = [Vec::new(), Vec::new()];
    for (list, columns) in lists.iter_mut().zip([&guess.order_by, &guess.event_time]) {
        for &column in columns {
            let duplicate_rows = count(&with(likeliest, column)).await;
            let (column, duplicate_rate) = (table.fields[column].name.clone(), share(duplicate_rows, rows.len()));
            list.push(ColumnCandidate { column, duplicate_rows, duplicate_rate });
        }
    }
    let [order_by, event_time] = lists;
    KeyAdvice { counted_rows: rows.len(), keys, order_by, event_time }
}

/// Ascending columns, with one more.
fn with(columns: &[usize], column: usize) -> Vec<usize> {
    let mut columns = columns.to_vec();
    if let Err(place) = columns.binary_search(&column) {
        columns.insert(place, column);
    }
    columns
}
