//! Compares rows of a table that lies in files. That may take every column, so each is decoded only for its turn.

use super::chunk::FEW_GLANCES;
use super::{chunks_of, whole};
use crate::error::Result;
use crate::table::Table;
use crate::table::block::Block;
use crate::table::column::Column;
use crate::work::{BLOCK, Slices};

/// The rows of a piece, in most columns.
const NEAR_ROWS: u32 = 1 << 17;

impl Table {
    pub fn lies_in_files(&self) -> bool {
        self.fields.iter().any(|field| field.is_own() && !chunks_of(&field.cells).is_empty())
    }

    /// As `unequal_pairs`, for all pairs at once. Columns that are at hand go first, and often settle them all.
    pub async fn unequal_pairs_in_files(&self, mut pairs: Vec<[u32; 2]>) -> Result<Vec<[u32; 2]>> {
        let is_at_hand = |&column: &usize| chunks_of(&self.fields[column].cells).iter().all(|chunk| chunk.is_held());
        let (at_hand, unread): (Vec<_>, Vec<_>) = self.own_columns().into_iter().partition(is_at_hand);
        let mut unequal = Vec::new();
        for (turn, column) in at_hand.into_iter().chain(unread).enumerate() {
            if pairs.is_empty() {
                break;
            }
            let cells = &self.fields[column].cells;
            let (chunks, mut visited) = (chunks_of(cells), Vec::new());
            // For a few rows, glances do. A column that is wanted again is likely to be wanted a third time.
            if 2 * pairs.len() > FEW_GLANCES.max(chunks.len()) {
                match chunks.first().is_some_and(|chunk| chunk.was_visited.replace(true)) {
                    true => self.hold(&[column]).await?,
                    false => whole::decode(chunks, &mut |_, whole| visited.push(whole)).await?,
                }
            }
            let cells = cells.pinned().unwrap_or_else(|| cells.clone());
            let (mut slices, mut equal) = (Slices::new("Comparing ties", pairs.len()), Vec::with_capacity(pairs.len()));
            while let Some(slice) = slices.next().await {
                // So that each side of a block lies close together.
                if turn == 0 {
                    pairs[slice.clone()].sort_unstable_by_key(|&[row, other]| (row / NEAR_ROWS, other));
                }
                pairs[slice].chunks(BLOCK).for_each(|block| sort_out(&*cells, block, &mut equal, &mut unequal));
            }
            pairs = equal;
        }
        Ok(unequal)
    }
}

#[inline(never)]
fn sort_out(cells: &dyn Column, pairs: &[[u32; 2]], equal: &mut Vec<[u32; 2]>, unequal: &mut Vec<[u32; 2]>) {
    let [own, others] = [0, 1].map(|side| Block::read(cells, &Vec::from_iter(pairs.iter().map(|pair| pair[side]))));
    let mut start = 0;
    for place in own.differences(&others, (0..pairs.len()).map(|place| (place, place))) {
        equal.extend(&pairs[start..place]);
        unequal.push(pairs[place]);
        start = place + 1;
    }
    equal.extend(&pairs[start..]);
}
