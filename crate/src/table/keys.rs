//! Key ids: one hash pass gives every row a dense integer, and all that follows scans integers.
//!
//! Ids count up in order of first appearance. Hashes only find candidates; equality is always of the real values.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::hash::{BuildHasher, Hasher};
use std::rc::Rc;

use hashbrown::HashTable;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Table;
use super::column::{ColumnRef, ColumnType, Value, respelled};
use crate::error::Result;
use crate::values::{Purpose, ValueOptions};
use crate::work::Slices;

/// Ways to make matching looser than Spark's, as `trim()` and `lower()` on each text key would.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct KeyMatch {
    #[ts(as = "Option<bool>", optional)]
    pub trim: bool,
    #[ts(as = "Option<bool>", optional)]
    pub ignore_case: bool,
}

impl KeyMatch {
    pub fn apply(self, cells: &ColumnRef) -> ColumnRef {
        if self == Self::default() {
            return cells.clone();
        }
        respelled(cells, move |text| {
            let trimmed = if self.trim { text.trim_matches(' ') } else { &text };
            Cow::Owned(if self.ignore_case { trimmed.to_lowercase() } else { trimmed.to_owned() })
        })
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct KeySpec {
    pub columns: Vec<usize>,
    pub matching: KeyMatch,
    /// A stream casts its event time, so as part of a key that column compares by instant, not by spelling.
    pub event_time: Option<(usize, ValueOptions)>,
}

impl KeySpec {
    pub fn exact(columns: Vec<usize>) -> Self {
        Self { columns, ..Self::default() }
    }

    pub async fn cells(&self, table: &Table) -> Result<Vec<ColumnRef>> {
        let mut cells = Vec::new();
        for &column in &self.columns {
            let field = &table.fields[column];
            cells.push(match self.event_time {
                Some((time, options)) if time == column => table.values(time, Purpose::Time, options).await?.cells(),
                _ if field.kind == ColumnType::Text => self.matching.apply(&field.cells),
                _ => field.cells.clone(),
            });
        }
        Ok(cells)
    }
}

#[derive(Default)]
pub struct KeyIds {
    /// By row.
    pub ids: Vec<u32>,
    /// By key.
    pub first_rows: Vec<u32>,
    pub sizes: Vec<u32>,
    pub has_null: Vec<bool>,
    groups: OnceCell<Rc<Groups>>,
}

impl KeyIds {
    pub async fn of(columns: &[ColumnRef], rows: usize) -> Self {
        KeyIndex::build(columns, rows).await.keys
    }

    /// How many distinct keys there are.
    pub fn count(&self) -> usize {
        self.first_rows.len()
    }

    pub fn repeated(&self) -> usize {
        self.sizes.iter().filter(|&&size| size > 1).count()
    }

    #[inline]
    pub fn of_row(&self, row: usize) -> usize {
        self.ids[row] as usize
    }

    pub async fn groups(&self) -> Rc<Groups> {
        if let Some(groups) = self.groups.get() {
            return groups.clone();
        }
        // A counting sort, filled from the back so that `starts` ends up at each group's start.
        let ends = self.sizes.iter().scan(0, |end, size| {
            *end += size;
            Some(*end)
        });
        let mut starts: Vec<u32> = ends.chain([self.ids.len() as u32]).collect();
        let mut rows = vec![0; self.ids.len()];
        let place = |from_end| {
            let row = self.ids.len() - 1 - from_end;
            let start = &mut starts[self.of_row(row)];
            *start -= 1;
            rows[*start as usize] = row as u32;
        };
        Slices::new("Grouping rows", self.ids.len()).for_each(place).await;
        self.groups.get_or_init(|| Rc::new(Groups { rows, starts })).clone()
    }
}

/// Every row, key by key, each key's rows in file order.
pub struct Groups {
    pub rows: Vec<u32>,
    starts: Vec<u32>,
}

impl Groups {
    pub fn of_key(&self, key: usize) -> &[u32] {
        &self.rows[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}

/// Key ids with the hash table that made them, to look up another table's keys.
pub struct KeyIndex<'a> {
    columns: &'a [ColumnRef],
    table: HashTable<u32>,
    pub keys: KeyIds,
}

impl<'a> KeyIndex<'a> {
    pub async fn build(columns: &'a [ColumnRef], rows: usize) -> Self {
        // Sized for the worst case: growing would read every key again, and untouched pages cost nothing.
        let keys = KeyIds {
            ids: Vec::with_capacity(rows),
            first_rows: Vec::with_capacity(rows),
            sizes: Vec::with_capacity(rows),
            has_null: Vec::with_capacity(rows),
            groups: OnceCell::new(),
        };
        let mut index = Self { columns, table: HashTable::with_capacity(rows), keys };
        let mut hashes = Vec::new();
        let mut slices = Slices::new("Matching keys", rows).costing(columns.len());
        while let Some(slice) = slices.next().await {
            // Hashing a block before probing it lets the probes' cache misses overlap.
            hashes.clear();
            hashes.extend(slice.clone().map(|row| hash_row(columns, row)));
            index.add(slice.start, &hashes);
        }
        index
    }

    fn add(&mut self, first_row: usize, hashes: &[(u64, bool)]) {
        for (row, &(hash, has_null)) in (first_row..).zip(hashes) {
            let id = self.find_hashed(hash, self.columns, row).unwrap_or_else(|| {
                let id = self.keys.count();
                self.table.insert_unique(hash, id as u32, |_| unreachable!("the table has room for every row"));
                self.keys.first_rows.push(row as u32);
                self.keys.sizes.push(0);
                self.keys.has_null.push(has_null);
                id
            });
            self.keys.sizes[id] += 1;
            self.keys.ids.push(id as u32);
        }
    }

    /// The id of the key that `columns`, of any table, hold in `row`.
    pub fn find(&self, columns: &[ColumnRef], row: usize) -> Option<usize> {
        self.find_hashed(hash_row(columns, row).0, columns, row)
    }

    #[inline]
    fn find_hashed(&self, hash: u64, columns: &[ColumnRef], row: usize) -> Option<usize> {
        let same_key = |&id: &u32| {
            let first = self.keys.first_rows[id as usize] as usize;
            self.columns.iter().zip(columns).all(|(known, new)| known.value(first) == new.value(row))
        };
        self.table.find(hash, same_key).map(|&id| id as usize)
    }
}

/// A key's hash, and whether any part of it is null.
#[inline]
fn hash_row(columns: &[ColumnRef], row: usize) -> (u64, bool) {
    let mut hasher = foldhash::fast::FixedState::default().build_hasher();
    let mut has_null = false;
    for column in columns {
        match column.value(row) {
            Value::Null => {
                has_null = true;
                hasher.write_u8(0xff);
            }
            Value::Int(number) => hasher.write_i64(number),
            Value::Bytes(bytes) => hasher.write(&bytes),
        }
    }
    (hasher.finish(), has_null)
}
