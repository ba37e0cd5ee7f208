//! The hash pass behind key ids and joins: for each row, the first row that holds the same key.
//!
//! A large table's time goes into waiting for memory, so each step runs over a block of rows before the next begins,
//! and the waits overlap. That takes a table of our own, since `hashbrown` can't be asked to fetch a slot early.
//! Hashes only find candidates; equality is always of the real values.

use std::hint::select_unpredictable;

use wide::u32x4;

use super::NO_ROW;
use super::block::Block;
use super::column::ColumnRef;
use crate::work::{prefetch, rows_where};

/// Some rows' keys.
pub struct KeyBlock<'a> {
    /// By column.
    pub cells: Vec<Block<'a>>,
    hashes: Vec<u32>,
    pub has_null: Vec<bool>,
}

impl<'a> KeyBlock<'a> {
    pub fn read(columns: &'a [ColumnRef], rows: &[u32]) -> Self {
        let (mut hashes, mut has_null) = (vec![0; rows.len()], vec![false; rows.len()]);
        let cells = Vec::from_iter(columns.iter().map(|column| Block::read(&**column, rows)));
        for block in &cells {
            block.mix_into(&mut hashes, &mut has_null);
        }
        Self { cells, hashes, has_null }
    }
}

pub struct KeyIndex {
    columns: Vec<ColumnRef>,
    slots: Slots,
}

impl KeyIndex {
    /// Sized for a key in every row, since growing would read every key again.
    pub fn new(columns: &[ColumnRef], rows: usize) -> Self {
        let row_bits = (rows as u32 + 1).next_power_of_two() - 1;
        Self {
            columns: columns.to_vec(),
            slots: Slots { buckets: vec![u32x4::splat(NO_ROW); rows / 2 + 1], row_bits, spare: 0 },
        }
    }

    /// For each of the index's own `rows`, taken in order: its key's first row, which may be itself.
    pub fn add(&mut self, block: &KeyBlock, rows: &[u32]) -> Vec<u32> {
        let Self { columns, slots } = self;
        let mut firsts = slots.candidates(&block.hashes, rows);
        // The few rows whose candidate turns out to hold another key search again, comparing as they go.
        for place in wrong_candidates(columns, block, rows, &firsts) {
            let is_same = |first: u32| {
                columns.iter().zip(&block.cells).all(|(column, cells)| column.value(first as usize) == cells.get(place))
            };
            firsts[place] = slots.find_or_add(block.hashes[place], rows[place], is_same);
        }
        firsts
    }

    /// For each key in a block of any table: its first row here, or `NO_ROW`.
    pub fn find(&mut self, block: &KeyBlock) -> Vec<u32> {
        self.add(block, &vec![NO_ROW; block.hashes.len()])
    }
}

/// The places in a block whose key is not their candidate's, in order.
#[inline(never)]
fn wrong_candidates(columns: &[ColumnRef], block: &KeyBlock, rows: &[u32], candidates: &[u32]) -> Vec<usize> {
    let places = rows_where(0..rows.len(), |place| candidates[place] != rows[place]);
    // Where keys are few, most places share their candidate, which then is read only once.
    let (mut to_read, mut recent) = (Vec::with_capacity(places.len()), [0; 64]);
    let pairs = Vec::from_iter(places.iter().map(|&place| {
        let candidate = candidates[place as usize];
        let source = &mut recent[candidate as usize % 64];
        if to_read.get(*source) != Some(&candidate) {
            *source = to_read.len();
            to_read.push(candidate);
        }
        (place as usize, *source)
    }));
    let mut wrong_candidates = Vec::new();
    for (column, cells) in columns.iter().zip(&block.cells) {
        let others = Block::read(&**column, &to_read);
        others.prefetch();
        let differing = cells.differences(&others, pairs.iter().copied());
        wrong_candidates.extend(differing.into_iter().map(|index| pairs[index].0));
    }
    wrong_candidates.sort_unstable();
    wrong_candidates.dedup();
    wrong_candidates
}

/// Open addressing, four slots at a time. A slot is `NO_ROW`, or a row in its low bits and part of a hash in the rest.
struct Slots {
    buckets: Vec<u32x4>,
    row_bits: u32,
    /// Takes the write where a key is known. Writing its own slot again would stall the next read of that bucket.
    spare: u32,
}

impl Slots {
    /// A hash's top bits choose its bucket, and its lowest ones are kept in its slot.
    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.buckets.len() as u64) >> 32) as usize
    }

    #[inline(never)]
    fn candidates(&mut self, hashes: &[u32], rows: &[u32]) -> Vec<u32> {
        prefetch(hashes.iter().map(|&hash| self.buckets[self.home(hash)].as_array()[0]));
        hashes.iter().zip(rows).map(|(&hash, &row)| self.find_or_add(hash, row, |_| true)).collect()
    }

    /// The first row with such a hash that `accepts` takes, or else `row`, which is added. `NO_ROW` adds nothing.
    #[inline(always)]
    fn find_or_add(&mut self, hash: u32, row: u32, accepts: impl Fn(u32) -> bool) -> u32 {
        let (mut at, row_bits) = (self.home(hash), self.row_bits);
        let tag = hash.wrapping_mul(row_bits + 1);
        loop {
            let bucket = &mut self.buckets[at];
            let has_tag = (*bucket & u32x4::splat(!row_bits)).simd_eq(u32x4::splat(tag));
            let mut lanes = (has_tag | bucket.simd_eq(u32x4::splat(NO_ROW))).to_bitmask();
            while lanes != 0 {
                let slot = &mut bucket.as_mut_array()[lanes.trailing_zeros() as usize % 4];
                let is_free = *slot == NO_ROW;
                if is_free || accepts(*slot & row_bits) {
                    // Whether a key is new is as good as random, so nothing branches on it.
                    let first = select_unpredictable(is_free, row, *slot & row_bits);
                    *select_unpredictable(is_free, slot, &mut self.spare) = tag | row;
                    return first;
                }
                lanes &= lanes - 1;
            }
            at = if at + 1 == self.buckets.len() { 0 } else { at + 1 };
        }
    }
}

#[cfg(test)]
mod tests {
    use std::borrow::Cow;
    use std::rc::Rc;

    use proptest::prelude::*;

    use super::super::column::Column;
    use super::*;

    type Key = [Option<String>; 2];

    struct Part(Vec<Key>, usize);

    impl Column for Part {
        fn text(&self, row: usize) -> Option<Cow<'_, str>> {
            self.0[row][self.1].as_deref().map(Cow::Borrowed)
        }
    }

    fn columns(keys: &[Key]) -> Vec<ColumnRef> {
        (0..2).map(|part| Rc::new(Part(keys.to_vec(), part)) as ColumnRef).collect()
    }

    fn keys() -> impl Strategy<Value = Vec<Key>> {
        prop::collection::vec(prop::array::uniform2(prop::option::of("(0123456789)?[ab]?(0123456)?")), 0..80)
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn finds_what_a_search_finds_however_hashes_collide(
            own in keys(),
            other in keys(),
            block_rows in 1..40usize,
            hash_bits in prop::sample::select(vec![0, 3 << 30, 3, u32::MAX]),
        ) {
            let (own_columns, other_columns) = (columns(&own), columns(&other));
            let read = |columns, rows: &[u32]| {
                let mut block = KeyBlock::read(columns, rows);
                block.hashes.iter_mut().for_each(|hash| *hash &= hash_bits);
                block
            };
            let rows = |keys: &[Key]| Vec::from_iter(0..keys.len() as u32);
            let search = |key| own.iter().position(|known| known == key).map_or(NO_ROW, |row| row as u32);

            let mut index = KeyIndex::new(&own_columns, own.len());
            let firsts = Vec::from_iter(rows(&own).chunks(block_rows).flat_map(|rows| index.add(&read(&own_columns, rows), rows)));
            prop_assert_eq!(firsts, Vec::from_iter(own.iter().map(search)));
            prop_assert_eq!(index.find(&read(&other_columns, &rows(&other))), Vec::from_iter(other.iter().map(search)));
        }
    }
}
