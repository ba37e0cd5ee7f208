//! What findings ask of a table's cells: of one row or pair, for an example, and of many, a block at a time.

use super::Case;
use crate::table::block::{Block, differing_pairs, with_texts};
use crate::table::column::{ColumnRef, ColumnType};
use crate::table::sieve::Repeat;
use crate::values::{is_missing_marker, trimmed};
use crate::work::{BLOCK, Slices};

/// Null, or a marker such as `NA`.
fn is_blank(text: Option<&str>) -> bool {
    text.is_none_or(|text| is_missing_marker(trimmed(text)))
}

impl Case<'_> {
    pub(super) fn is_blank(&self, column: usize, row: usize) -> bool {
        is_blank(self.table.fields[column].cells.text(row).as_deref())
    }

    /// For each of `rows`: whether it is blank in any of `columns`.
    pub(super) async fn are_blank(&self, columns: &[usize], rows: &[u32]) -> Vec<bool> {
        let mut found = vec![false; rows.len()];
        let mut slices = Slices::new("Finding null keys", rows.len()).costing(columns.len());
        while let Some(slice) = slices.next().await {
            for (rows, found) in rows[slice.clone()].chunks(BLOCK).zip(found[slice].chunks_mut(BLOCK)) {
                columns.iter().for_each(|&column| self.mark_blanks(column, rows, found));
            }
        }
        found
    }

    #[inline(never)]
    fn mark_blanks(&self, column: usize, rows: &[u32], found: &mut [bool]) {
        let (field, found) = (&self.table.fields[column], found.iter_mut().enumerate());
        // These are never spelled like a marker, and spelling them is slow.
        if matches!(field.kind, ColumnType::Integer | ColumnType::Timestamp | ColumnType::Date) {
            let cells = Block::read(&*field.cells, rows);
            return found.for_each(|(place, found)| *found |= cells.get(place).is_null());
        }
        with_texts(&*field.cells, rows, |texts| found.for_each(|(place, found)| *found |= is_blank(texts[place])));
    }

    pub(super) fn differ_in(&self, column: usize, [a, b]: [usize; 2]) -> bool {
        let cells = &self.table.fields[column].cells;
        cells.value(a) != cells.value(b)
    }

    /// The columns in which two rows differ, apart from those that say how a row was delivered.
    pub(super) fn differences(&self, pair: [usize; 2]) -> impl Iterator<Item = usize> {
        let is_content = move |&column: &usize| !self.guess.role(column).is_per_delivery();
        self.guess.leaves(self.table).into_iter().filter(is_content).filter(move |&it| self.differ_in(it, pair))
    }

    pub(super) fn is_redelivery(&self, pair: [usize; 2]) -> bool {
        !self.content.iter().any(|&column| self.differ_in(column, pair))
    }

    /// Of these pairs of rows, those that are two deliveries of one record, in order.
    pub(super) async fn redeliveries(&self, pairs: &[[u32; 2]]) -> Vec<[u32; 2]> {
        let mut found = Vec::new();
        let mut slices = Slices::new("Finding replays", pairs.len()).costing(self.content.len());
        while let Some(slice) = slices.next().await {
            pairs[slice].chunks(BLOCK / 2).for_each(|pairs| found.extend(self.alike_in_content(pairs.to_vec())));
        }
        found
    }

    #[inline(never)]
    fn alike_in_content(&self, mut pairs: Vec<[u32; 2]>) -> Vec<[u32; 2]> {
        for &column in &self.content {
            let mut differing = differing_pairs(&*self.table.fields[column].cells, &pairs).into_iter().peekable();
            let mut indices = 0..;
            pairs.retain(|_| indices.next().is_some_and(|index| differing.next_if_eq(&index).is_none()));
            if pairs.is_empty() {
                break;
            }
        }
        pairs
    }

    /// Of the job's keys that start at `first_rows`, those that equal an earlier one in `cells`. The pairs are of keys.
    pub(super) async fn keys_alike_in(&self, cells: &[ColumnRef], first_rows: Vec<u32>) -> Vec<Repeat> {
        let repeats = self.table.repeats_among(cells, first_rows).await;
        repeats.into_iter().map(|pair| pair.map(|row| self.run.job.keys.ids[row as usize])).collect()
    }
}
