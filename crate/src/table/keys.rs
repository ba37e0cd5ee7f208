//! Key ids: one pass gives every row a dense integer, and all that follows scans integers.
//!
//! Ids count up in order of first appearance.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use async_lock::OnceCell;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::column::{ColumnRef, ColumnType, respelled};
use super::dense::DenseIndex;
use super::index::{KeyBlock, KeyIndex};
use super::nulls::HasNull;
use super::{Field, NO_ROW, some_row};
use crate::options::ValueOptions;
use crate::work::{Slices, count_where, gather};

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
    pub has_null: HasNull,
    /// How many of the keys only stand in for a row outside the table's scope.
    pub outside: usize,
    /// Kept to look up another table's keys, with the cells that it was made from.
    pub(crate) index: Option<(Index, Vec<ColumnRef>)>,
    groups: OnceCell<Rc<Groups>>,
}

pub(crate) enum Index {
    Hashed(RefCell<KeyIndex>),
    Dense(DenseIndex),
}

impl KeyIds {
    pub async fn of(columns: &[ColumnRef], rows: usize) -> Self {
        if let [column] = columns
            && let Some((index, ids)) = DenseIndex::of(&**column, rows).await
        {
            let mut has_null = vec![false; index.key_count];
            if let Some(key) = some_row(index.null_key()) {
                has_null[key as usize] = true;
            }
            return Self { index: Some((Index::Dense(index), columns.into())), ..Self::listed(ids, has_null).await };
        }
        let mut index = KeyIndex::new(columns, rows);
        let keys = Self::by_first_rows(columns, rows, &mut |block, rows| index.add(block, rows)).await;
        Self { index: Some((Index::Hashed(index.into()), columns.into())), ..keys }
    }

    /// `firsts` gets the blocks of rows in order, and gives the first row of each one's key.
    pub(crate) async fn by_first_rows(
        columns: &[ColumnRef],
        rows: usize,
        firsts: &mut dyn FnMut(&KeyBlock, &[u32]) -> Vec<u32>,
    ) -> Self {
        let (mut ids, mut has_null, mut count) = (vec![0; rows], vec![false; rows], 0);
        let add = |rows: &[u32]| {
            let block = KeyBlock::read(columns, rows);
            let (ids, firsts, mut next) = (&mut ids[..], firsts(&block, rows), count);
            for ((&row, &first), &is_null) in rows.iter().zip(&firsts).zip(&block.has_null) {
                // Until a new key comes, repeats write in its place.
                (ids[row as usize], has_null[next as usize]) = (next, is_null);
                next += u32::from(first == row);
            }
            count = next;
            // A repeat may follow its first row in this block, so the repeats come only now.
            let found = gather(ids, &firsts);
            ids[rows[0] as usize..][..rows.len()].copy_from_slice(&found);
        };
        Slices::new("Matching keys", rows).costing(columns.len()).for_each_block(add).await;
        has_null.truncate(count as usize);
        has_null.shrink_to_fit();
        Self::listed(ids, has_null).await
    }

    /// These keys, but each row outside `scope` gets one of its own, which has no null and never repeats.
    pub(crate) async fn within(&self, scope: &[bool]) -> Self {
        let (mut ids, mut has_null) = (Vec::with_capacity(scope.len()), Vec::new());
        let (mut renumbered, had_null) = (vec![NO_ROW; self.count()], self.has_null.find().await);
        let add = |row: usize| {
            let (old, mut alone) = (self.of_row(row), NO_ROW);
            let id = if scope[row] { &mut renumbered[old] } else { &mut alone };
            if *id == NO_ROW {
                *id = has_null.len() as u32;
                has_null.push(scope[row] && had_null[old]);
            }
            ids.push(*id);
        };
        Slices::new("Matching keys", scope.len()).for_each(add).await;
        Self { outside: count_where(scope, |is_in| !is_in), ..Self::listed(ids, has_null).await }
    }

    /// Adds the lists that follow from each row's id.
    pub(super) async fn listed(ids: Vec<u32>, has_null: Vec<bool>) -> Self {
        let (rows, count) = (ids.len(), has_null.len());
        // Each row is written to both lists, and only one of them moves on. So each has a spare place.
        let (first_rows, repeats) = (vec![0; count + 1], vec![0; rows - count + 1]);
        let has_null = has_null.into();
        let mut keys = Self { ids, has_null, first_rows, repeats, sizes: vec![0; count], ..Self::default() };
        let (mut slices, mut known) = (Slices::new("Counting keys", rows), 0);
        while let Some(slice) = slices.next().await {
            known = keys.list(slice, known);
        }
        keys.first_rows.pop();
        keys.repeats.pop();
        keys
    }

    /// Takes how many keys the earlier rows have, and returns that count after these.
    #[inline(never)]
    fn list(&mut self, rows: Range<usize>, mut known: usize) -> usize {
        let (first_rows, repeats, sizes) = (&mut self.first_rows[..], &mut self.repeats[..], &mut self.sizes[..]);
        for (row, &id) in rows.clone().zip(&self.ids[rows]) {
            (first_rows[known], repeats[row - known]) = (row as u32, row as u32);
            sizes[id as usize] += 1;
            known += usize::from(id as usize == known);
        }
        known
    }

    /// Whether `find` can look up cells that are in the form of these very ones.
    pub(crate) fn has_index_of(&self, columns: &[ColumnRef]) -> bool {
        let are_same = |own: &[ColumnRef]| own.iter().zip(columns).all(|(a, b)| Rc::ptr_eq(a, b));
        self.index.as_ref().is_some_and(|(_, own)| own.len() == columns.len() && are_same(own))
    }

    /// For each key in a block of any table: its id here, or `NO_ROW`.
    pub(crate) fn find(&self, block: &KeyBlock) -> Vec<u32> {
        match &self.index.as_ref().expect("the index was kept").0 {
            Index::Dense(index) => index.find(&block.cells[0], block.has_null.len()),
            Index::Hashed(index) => {
                let id = |row: u32| *self.ids.get(row as usize).unwrap_or(&NO_ROW);
                index.borrow_mut().find(block).into_iter().map(id).collect()
            }
        }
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
    pub async fn with_null(&self) -> impl Iterator<Item = usize> {
        let has_null = self.has_null.find().await;
        // Mostly there is none, which counting shows sixteen keys at a time.
        (0..self.count()).filter(|&key| has_null[key]).take(count_where(has_null, |has_null| has_null))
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::table::column::Value;
    use crate::work::finish;

    /// Two columns of one kind, mostly dense, with now and then a cell that only looks as if it fitted.
    fn two_columns() -> impl Strategy<Value = [Vec<Value<'static>>; 2]> {
        let text = |pattern: &'static str| pattern.prop_map(|text| Value::of_text(Some(text.into()))).boxed();
        let near = |base: i64| (0..20i64).prop_map(move |step| Value::Int(base + step)).boxed();
        let odd_text = text("(a-|b-|-| )?0{0,3}[0-9]{0,2}");
        let odd_number = prop::sample::select(vec![i64::MIN, i64::MAX, 1 << 32, 0]).prop_map(Value::Int).boxed();
        let texts =
            ["1?[0-9]", "a-0[01][0-9]", "a-[0-9]", "123456789012[01][0-9]"].map(|it| (text(it), odd_text.clone()));
        let numbers = [-9, i64::MIN + 1, i64::MAX - 20].map(|base| (near(base), odd_number.clone()));
        prop::sample::select([&texts[..], &numbers].concat()).prop_flat_map(|(usual, odd)| {
            let cell = prop_oneof![30 => usual, 3 => Just(Value::Null), 1 => odd];
            prop::array::uniform2(prop::collection::vec(cell, 0..40))
        })
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn dense_and_hashed_keys_are_what_a_search_finds([own, other] in two_columns()) {
            let [own_cells, other_cells] = [&own, &other].map(|cells| [Rc::new(cells.clone()) as ColumnRef]);
            let keys = finish(KeyIds::of(&own_cells, own.len()));

            let is_first = |row: &u32| !own[..*row as usize].contains(&own[*row as usize]);
            let (first_rows, repeats): (Vec<u32>, Vec<u32>) = (0..own.len() as u32).partition(is_first);
            let distinct = Vec::from_iter(first_rows.iter().map(|&row| &own[row as usize]));
            let id = |cell| distinct.iter().position(|&it| it == cell).map_or(NO_ROW, |id| id as u32);
            prop_assert_eq!(&keys.ids, &Vec::from_iter(own.iter().map(id)));
            prop_assert_eq!((&keys.first_rows, &keys.repeats), (&first_rows, &repeats));
            for (key, &cell) in distinct.iter().enumerate() {
                let size = own.iter().filter(|&it| it == cell).count();
                prop_assert_eq!((keys.sizes[key] as usize, keys.has_null[key]), (size, cell.is_null()));
            }
            let block = KeyBlock::read(&other_cells, &Vec::from_iter(0..other.len() as u32));
            prop_assert_eq!(keys.find(&block), Vec::from_iter(other.iter().map(id)));
        }
    }
}
