//! What the duplicates are: copies or versions, how many to a key, and where they lie.

use std::rc::Rc;

use serde::Serialize;
use ts_rs::TS;

use super::duplicates;
use super::evidence::{Evidence, ListEntry, RowSet};
use super::repeats::Repeats;
use crate::error::Result;
use crate::table::Table;
use crate::table::keys::KeyIds;
use crate::values::list::{List, Names, Page};
use crate::values::{MISSING, time};
use crate::words::row_number;
use crate::words::shortened;
use crate::work::{Slices, finish};

const WORST_KEYS: usize = 8;
const BINS: usize = 40;
/// The least size of each class of keys.
const SIZES: [u32; 8] = [1, 2, 3, 4, 5, 11, 101, 1001];

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Profile {
    /// Those that are deduplicated: not filtered, or passed by for a null key. keys + exactCopies + versions = rows.
    pub rows: usize,
    pub keys: usize,
    /// Rows equal to an earlier row in every column.
    pub exact_copies: usize,
    /// Other rows that repeat a key.
    pub versions: usize,
    pub repeated_keys: usize,
    /// Columns that differ within a key, the most often first.
    pub varying: Vec<Varying>,
    pub key_sizes: Vec<KeySize>,
    pub worst_keys: Vec<WorstKey>,
    /// Equal stretches of the file, and of `timeColumn`.
    pub by_position: Vec<Stretch>,
    pub by_time: Vec<Stretch>,
    pub time_column: Option<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct Varying {
    pub column: String,
    pub keys: usize,
}

/// How many keys have from `from` to `to` rows.
#[derive(Debug, Serialize, TS)]
pub struct KeySize {
    pub from: u32,
    pub to: u32,
    pub keys: usize,
    pub rows: RowSet,
}

#[derive(Debug, Serialize, TS)]
pub struct WorstKey {
    pub values: Vec<Option<String>>,
    pub count: u32,
    pub rows: RowSet,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Stretch {
    /// Its first and last row number, or time.
    pub from: String,
    pub to: String,
    pub row_count: usize,
    /// Rows that repeat the key of an earlier row.
    pub duplicates: usize,
    #[serde(skip)]
    pub span: [i64; 2],
}

impl Profile {
    pub(super) async fn of(
        table: &Rc<Table>,
        key_columns: &[usize],
        repeats: &Repeats,
        varying: &[(usize, usize)],
        times: Option<&(usize, Rc<Vec<i64>>)>,
        evidence: &mut Evidence,
    ) -> Result<Self> {
        let keys = &repeats.keys;
        let versions = repeats.versions();
        let named = |&(column, keys): &(usize, usize)| Varying { column: table.fields[column].name.clone(), keys };
        let worst_keys = list_repeated_keys(table, key_columns, keys, evidence)?;
        let position = |row| if table.is_in_scope(row) { row as i64 } else { MISSING };
        let by_time = match times {
            Some((_, times)) => stretches(keys, |row| times[row], time::spell).await,
            None => Vec::new(),
        };
        Ok(Self {
            rows: table.rows - keys.outside,
            keys: keys.distinct(),
            exact_copies: duplicates(keys) - versions,
            versions,
            repeated_keys: keys.repeated(),
            varying: varying.iter().map(named).collect(),
            key_sizes: key_sizes(keys, evidence),
            worst_keys,
            by_position: stretches(keys, position, |row| row_number(row as usize)).await,
            by_time,
            time_column: times.map(|(column, _)| table.fields[*column].name.clone()),
        })
    }
}

/// Makes them the report's list, and gives the worst.
fn list_repeated_keys(
    table: &Rc<Table>,
    columns: &[usize],
    keys: &Rc<KeyIds>,
    evidence: &mut Evidence,
) -> Result<Vec<WorstKey>> {
    let (sets, repeated) =
        (evidence.each_key(keys), Vec::from_iter((0..keys.count()).filter(|&key| keys.sizes[key] > 1)));
    let (count, table, columns, keys) = (repeated.len(), table.clone(), columns.to_vec(), keys.clone());
    let page = move |page: &Page| {
        let list = List {
            entries: &repeated,
            names: key_names(&table, &columns, &keys),
            breaks_ties_by_name: false,
            severity: &|key| keys.sizes[key].into(),
            figure: &|key, name| (name == "count").then(|| keys.sizes[key].into()),
        };
        let describe = |key: usize| WorstKey {
            values: key_values(&table, &columns, keys.first_rows[key] as usize),
            count: keys.sizes[key],
            rows: sets.nth(key),
        };
        Ok(finish(list.page(page))?.into_iter().map(describe).collect())
    };
    let worst = page(&Page::first(WORST_KEYS));
    evidence.list(count, ListEntry::RepeatedKey, page);
    worst
}

pub fn key_names<'a>(table: &Table, columns: &[usize], keys: &'a KeyIds) -> Names<'a> {
    Names { columns: table.cells_of(columns), rows: &keys.first_rows, are_labels: true }
}

/// The first few cells of a key.
pub fn key_values(table: &Table, columns: &[usize], row: usize) -> Vec<Option<String>> {
    columns.iter().take(8).map(|&column| table.fields[column].cells.text(row).map(shortened)).collect()
}

fn key_sizes(keys: &Rc<KeyIds>, evidence: &mut Evidence) -> Vec<KeySize> {
    let mut classes = [(u32::MAX, 0, 0); SIZES.len()];
    for &size in &keys.sizes {
        let (from, to, count) = &mut classes[SIZES.partition_point(|&least| least <= size) - 1];
        (*from, *to, *count) = (size.min(*from), size.max(*to), *count + 1);
    }
    classes[0].2 -= keys.outside;
    let class = |(from, to, count)| {
        let ids = keys.clone();
        KeySize { from, to, keys: count, rows: evidence.keys(keys, move |key| (from..=to).contains(&ids.sizes[key])) }
    };
    classes.into_iter().filter(|&(.., count)| count > 0).map(class).collect()
}

/// Cuts the range of `place` into equal stretches. An empty one has no `from` and `to`.
async fn stretches(keys: &KeyIds, place: impl Fn(usize) -> i64, spell: impl Fn(i64) -> String) -> Vec<Stretch> {
    let (mut least, mut most) = (i64::MAX, MISSING);
    let widen = |row| {
        let place = place(row);
        (least, most) = (least.min(if place == MISSING { i64::MAX } else { place }), most.max(place));
    };
    Slices::new("Locating duplicates", keys.ids.len()).for_each(widen).await;
    if most == MISSING {
        return Vec::new();
    }
    let step = most.abs_diff(least) / BINS as u64 + 1;
    let mut bins = vec![([i64::MAX, i64::MIN], 0, 0); (most.abs_diff(least) / step) as usize + 1];
    let (mut repeats_passed, mut bin) = (0, 0);
    let visit = |row| {
        let (place, is_repeat) = (place(row), keys.repeats.get(repeats_passed) == Some(&(row as u32)));
        repeats_passed += usize::from(is_repeat);
        if place != MISSING {
            // Neighbours mostly share a stretch, which spares a division.
            if place.abs_diff(least).wrapping_sub(bin as u64 * step) >= step {
                bin = (place.abs_diff(least) / step) as usize;
            }
            let ([from, to], rows, duplicates) = &mut bins[bin];
            (*from, *to, *rows) = (place.min(*from), place.max(*to), *rows + 1);
            *duplicates += usize::from(is_repeat);
        }
    };
    Slices::new("Locating duplicates", keys.ids.len()).for_each(visit).await;
    let stretch = |(span, row_count, duplicates): ([i64; 2], usize, usize)| {
        let [from, to] = span.map(|place| if row_count > 0 { spell(place) } else { String::new() });
        Stretch { from, to, row_count, duplicates, span }
    };
    bins.into_iter().map(stretch).collect()
}
