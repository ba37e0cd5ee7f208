//! Finds the repeats of a key that few rows share, without reading all of it.
//!
//! A row that is alone in some of the key's columns is alone in all. So the most varied column is hashed first, and each
//! further one only for the rows that still have company. Those that are left are matched by their real values.

use std::rc::Rc;

use super::Table;
use super::block::Block;
use super::column::{Column, ColumnRef, Picked};
use super::keys::KeyIds;
use super::nulls::HasNull;
use crate::work::{BLOCK, Slices, prefetch, sorted_by};

/// The most rows, and cells, that are read to see which columns vary most.
const TASTED_ROWS: usize = 2 * BLOCK;
const TASTED_CELLS: usize = 1 << 16;

/// With this many columns, a key is mostly a whole row, and the sieve saves more than it can waste.
const WIDE_KEY: usize = 5;

/// A row, and the first row that it repeats.
pub type Repeat = [u32; 2];

impl Table {
    /// Sieved ids keep their columns, which a large table must be able to let go.
    pub fn is_worth_sieving(&self, key: &[ColumnRef]) -> bool {
        key.len() >= WIDE_KEY && !self.is_too_large_to_hold()
    }

    /// Those of `rows` that equal an earlier one in `columns`, in order. A row outside the scope equals none.
    pub async fn repeats_among(&self, columns: &[ColumnRef], mut rows: Vec<u32>) -> Vec<Repeat> {
        if self.scope.is_some() {
            rows.retain(|&row| self.is_in_scope(row as usize));
        }
        repeats(columns, rows).await
    }
}

async fn repeats(columns: &[ColumnRef], rows: Vec<u32>) -> Vec<Repeat> {
    let rows = Rc::new(suspects(columns, rows).await);
    let cells = Vec::from_iter(columns.iter().map(|cells| Picked::of(cells.clone(), &rows)));
    let keys = KeyIds::of(&cells, rows.len()).await;
    let with_first = |&at: &u32| [at, keys.first_rows[keys.of_row(at as usize)]].map(|at| rows[at as usize]);
    keys.repeats.iter().map(with_first).collect()
}

/// Every row that repeats or is repeated, and some others.
async fn suspects(columns: &[ColumnRef], mut rows: Vec<u32>) -> Vec<u32> {
    let mut hashes = vec![0; rows.len()];
    for (round, column) in most_varied_first(columns, &rows).await.into_iter().enumerate() {
        let (count, mut kept) = (rows.len(), 0);
        let mut sieve = Sieve::new(count);
        let mut slices = Slices::new("Matching keys", count);
        while let Some(slice) = slices.next().await {
            sieve.add(&*columns[column], &rows[slice.clone()], &mut hashes[slice]);
        }
        let mut slices = Slices::new("Matching keys", count);
        while let Some(slice) = slices.next().await {
            kept = sieve.sift(slice, kept, &mut rows, &mut hashes);
        }
        rows.truncate(kept);
        // It may take two columns to tell any rows apart. After that, rows that stay together are likely to be equal.
        if round > 0 && kept >= count - count / 8 {
            break;
        }
    }
    rows.shrink_to_fit();
    rows
}

/// The places of `columns`, going by the first of `rows`.
pub async fn most_varied_first(columns: &[ColumnRef], rows: &[u32]) -> Vec<usize> {
    let tasted = if columns.len() > 1 { TASTED_ROWS.min(TASTED_CELLS / columns.len()) } else { 0 };
    let (rows, mut repeats) = (Rc::new(rows[..rows.len().min(tasted)].to_vec()), Vec::new());
    for column in columns {
        repeats.push(KeyIds::of(&[Picked::of(column.clone(), &rows)], rows.len()).await.repeats.len());
    }
    sorted_by(&Vec::from_iter(0..columns.len()), |&a, &b| repeats[a].cmp(&repeats[b]))
}

/// Two Bloom filters, word by word: of the hashes that were seen, and of those seen again. At two bytes a row they stay
/// in the processor's cache, and let about one lone row in fifty through.
struct Sieve(Vec<[u32; 2]>);

impl Sieve {
    fn new(rows: usize) -> Self {
        Self(vec![[0; 2]; rows / 4 + 1])
    }

    /// A hash's word, and its two bits there.
    #[inline(always)]
    fn place(&self, hash: u32) -> (usize, u32) {
        (((u64::from(hash) * self.0.len() as u64) >> 32) as usize, 1 << (hash % 32) | 1 << (hash / 32 % 32))
    }

    /// Mixes a column into the hashes of `rows`, and takes those in.
    #[inline(never)]
    fn add(&mut self, column: &dyn Column, rows: &[u32], hashes: &mut [u32]) {
        for (rows, hashes) in rows.chunks(BLOCK).zip(hashes.chunks_mut(BLOCK)) {
            Block::read(column, rows).mix_into(hashes, &mut [false; BLOCK]);
            prefetch(hashes.iter().map(|&hash| self.0[self.place(hash).0][0]));
            for &hash in &*hashes {
                let (word, bits) = self.place(hash);
                let [seen, again] = &mut self.0[word];
                *again |= bits * u32::from(*seen & bits == bits);
                *seen |= bits;
            }
        }
    }

    /// Moves those at `places` whose hash was seen again up behind the `kept` ones, and counts them all.
    #[inline(never)]
    fn sift(&self, places: std::ops::Range<usize>, mut kept: usize, rows: &mut [u32], hashes: &mut [u32]) -> usize {
        // In a loop of its own, so that no read of the filter waits for the one before.
        let was_seen_again = Vec::from_iter(hashes[places.clone()].iter().map(|&hash| {
            let (word, bits) = self.place(hash);
            self.0[word][1] & bits == bits
        }));
        for (place, stays) in places.zip(was_seen_again) {
            (rows[kept], hashes[kept]) = (rows[place], hashes[place]);
            kept += usize::from(stays);
        }
        kept
    }
}

impl KeyIds {
    /// As `of`, without an index. It is quicker where a few of the columns tell most rows apart.
    pub async fn sieved(columns: Vec<ColumnRef>, rows: usize) -> Self {
        let repeats = repeats(&columns, (0..rows as u32).collect()).await;
        let mut keys = Self::of_repeats(&repeats, rows).await;
        keys.has_null = HasNull::unread(columns, rows, repeats);
        keys
    }

    /// The ids of `rows` rows that have just these repeats. No key counts as having a null.
    pub async fn of_repeats(repeats: &[Repeat], rows: usize) -> Self {
        let (mut ids, mut passed) = (vec![0; rows], 0);
        let number = |row: usize| {
            let repeat = repeats.get(passed).filter(|[next, _]| *next as usize == row);
            ids[row] = repeat.map_or((row - passed) as u32, |&[_, first]| ids[first as usize]);
            passed += usize::from(repeat.is_some());
        };
        Slices::new("Matching keys", rows).for_each(number).await;
        Self::listed(ids, vec![false; rows - repeats.len()]).await
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::column::{Chunked, Constant, Nulls};
    use super::*;
    use crate::work::finish;

    fn column(cells: impl Iterator<Item = u32>) -> ColumnRef {
        let cell = |it: u32| if it == 0 { Rc::new(Nulls) as ColumnRef } else { Rc::new(Constant(it.to_string())) };
        Chunked::join(cells.map(|it| (cell(it), 1)))
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn finds_the_repeats_that_a_search_finds(
            rows in prop::collection::vec((any::<[u32; 4]>(), prop::bool::weighted(0.9)), 1..200),
            values in prop::collection::vec(prop::sample::select(vec![1, 2, 12, 300]), 0..=4),
        ) {
            let cell = |row: usize, column: usize| rows[row].0[column] % values[column];
            let columns = Vec::from_iter((0..values.len()).map(|at| column((0..rows.len()).map(|row| cell(row, at)))));
            let scope = Rc::new(Vec::from_iter(rows.iter().map(|(_, is_in)| *is_in)));
            let are_equal = |a: usize, b: usize| scope[a] && scope[b] && (0..values.len()).all(|at| cell(a, at) == cell(b, at));
            let firsts = Vec::from_iter((0..rows.len()).map(|row| (0..row).find(|&it| are_equal(it, row)).unwrap_or(row) as u32));

            let table = Rc::new(Table::new(Vec::new(), rows.len(), Vec::new())).within(scope.clone());
            let repeats = finish(table.repeats_among(&columns, (0..rows.len() as u32).collect()));
            let pairs = (0..).zip(&firsts).map(|(row, &first)| [row, first]);
            prop_assert_eq!(&repeats, &Vec::from_iter(pairs.filter(|[row, first]| row != first)));

            let hashed = finish(KeyIds::of(&columns, rows.len()));
            let sieved = finish(KeyIds::sieved(columns, rows.len()));
            prop_assert_eq!((&sieved.ids, &*sieved.has_null), (&hashed.ids, &*hashed.has_null));
        }
    }
}
