//! Key ids: one hash pass gives every row a dense integer, and all that follows scans integers.
//!
//! Ids count up in order of first appearance.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use async_lock::OnceCell;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::column::{ColumnRef, ColumnType, respelled};
use super::index::{KeyBlock, KeyIndex};
use super::{Field, NO_ROW};
use crate::options::ValueOptions;
use crate::work::{Slices, count_where, gather, split_rows};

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
    /// Only text has a case and outer spaces.
    pub fn apply_to(self, field: &Field) -> ColumnRef {
        if field.kind == ColumnType::Text { self.apply(&field.cells) } else { field.cells.clone() }
    }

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
}

#[derive(Default)]
pub struct KeyIds {
    /// By row.
    pub ids: Vec<u32>,
    /// The rows whose key is in an earlier row too, ascending.
    pub repeats: Vec<u32>,
    /// By key.
    pub first_rows: Vec<u32>,
    pub sizes: Vec<u32>,
    pub has_null: Vec<bool>,
    /// How many of the keys only stand in for a row outside the table's scope.
    pub outside: usize,
    /// Kept to look up another table's keys.
    pub(crate) index: Option<RefCell<KeyIndex>>,
    groups: OnceCell<Rc<Groups>>,
}

impl KeyIds {
    pub async fn of(columns: &[ColumnRef], rows: usize) -> Self {
        let mut index = KeyIndex::new(columns, rows);
        let keys = Self::by_first_rows(columns, rows, |block, rows| index.add(block, rows)).await;
        Self { index: Some(index.into()), ..keys }
    }

    /// `firsts` gets the blocks of rows in order, and gives the first row of each one's key.
    pub(crate) async fn by_first_rows(
        columns: &[ColumnRef],
        rows: usize,
        mut firsts: impl FnMut(&KeyBlock, &[u32]) -> Vec<u32>,
    ) -> Self {
        let mut keys = Self::with_room(rows);
        let add = |rows: &[u32]| {
            let block = KeyBlock::read(columns, rows);
            keys.extend(&firsts(&block, rows), &block);
        };
        Slices::new("Matching keys", rows).costing(columns.len()).for_each_block(add).await;
        keys.shrunk()
    }

    /// For a key in every row: growing would copy, and pages that are never touched cost nothing.
    fn with_room(rows: usize) -> Self {
        Self {
            ids: Vec::with_capacity(rows),
            repeats: Vec::with_capacity(rows),
            first_rows: Vec::with_capacity(rows),
            sizes: Vec::with_capacity(rows),
            has_null: Vec::with_capacity(rows),
            ..Self::default()
        }
    }

    fn shrunk(mut self) -> Self {
        self.repeats.shrink_to_fit();
        self.first_rows.shrink_to_fit();
        self.sizes.shrink_to_fit();
        self.has_null.shrink_to_fit();
        self
    }

    /// Numbers the next rows, given the first row of each one's key.
    fn extend(&mut self, firsts: &[u32], block: &KeyBlock) {
        let (start, known_keys) = (self.ids.len(), self.count());
        let (new, repeats) = split_rows(start..start + firsts.len(), |row| firsts[row - start] as usize == row);
        self.ids.resize(start + firsts.len(), 0);
        self.sizes.resize(known_keys + new.len(), 1);
        let (ids, sizes) = (&mut self.ids[..], &mut self.sizes[..]);
        for (id, &row) in (known_keys as u32..).zip(&new) {
            ids[row as usize] = id;
        }
        for &row in &repeats {
            let id = ids[firsts[row as usize - start] as usize];
            ids[row as usize] = id;
            sizes[id as usize] += 1;
        }
        self.has_null.extend(new.iter().map(|&row| block.has_null[row as usize - start]));
        self.first_rows.extend(new);
        self.repeats.extend(repeats);
    }

    /// These keys, but each row outside `scope` gets one of its own, which has no null and never repeats.
    pub(crate) async fn within(&self, scope: &[bool]) -> Self {
        let (mut keys, mut renumbered) = (Self::with_room(scope.len()), vec![NO_ROW; self.count()]);
        let add = |row: usize| {
            let (old, new) = (self.of_row(row), keys.count() as u32);
            if scope[row] && renumbered[old] != NO_ROW {
                keys.sizes[renumbered[old] as usize] += 1;
                keys.repeats.push(row as u32);
                return keys.ids.push(renumbered[old]);
            }
            if scope[row] {
                renumbered[old] = new;
            }
            keys.outside += usize::from(!scope[row]);
            keys.ids.push(new);
            keys.first_rows.push(row as u32);
            keys.sizes.push(1);
            keys.has_null.push(scope[row] && self.has_null[old]);
        };
        Slices::new("Matching keys", scope.len()).for_each(add).await;
        keys.shrunk()
    }

    /// How many ids there are.
    pub fn count(&self) -> usize {
        self.first_rows.len()
    }

    /// How many keys the rows in scope have.
    pub fn distinct(&self) -> usize {
        self.count() - self.outside
    }

    /// The keys that hold a null.
    pub fn with_null(&self) -> impl Iterator<Item = usize> {
        // Mostly there is none, which counting shows sixteen keys at a time.
        let nulls = count_where(&self.has_null, |has_null| has_null);
        (0..self.count()).filter(|&key| self.has_null[key]).take(nulls)
    }

    pub fn repeated(&self) -> usize {
        count_where(&self.sizes, |size| size > 1)
    }

    #[inline]
    pub fn of_row(&self, row: usize) -> usize {
        self.ids[row] as usize
    }

    /// Shows `visit` the repeats a block at a time, with their keys.
    pub async fn each_repeat(&self, stage: &'static str, mut visit: impl FnMut(&[u32], &[u32])) {
        let visit_block = |indices: &[u32]| {
            let rows = gather(&self.repeats, indices);
            visit(&rows, &gather(&self.ids, &rows));
        };
        Slices::new(stage, self.repeats.len()).for_each_block(visit_block).await;
    }

    pub async fn groups(&self) -> Rc<Groups> {
        self.groups.get_or_init(async || Rc::new(self.grouped().await)).await.clone()
    }

    async fn grouped(&self) -> Groups {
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
        Groups { rows, starts }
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
