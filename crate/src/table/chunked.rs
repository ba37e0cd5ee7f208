//! Columns end to end: the record batches of a file, or several files.

use std::borrow::Cow;
use std::cell::Cell;
use std::rc::Rc;

use super::block::BorrowedTexts;
use super::column::{Column, ColumnRef, ColumnType, Value};
#[cfg(feature = "full")]
use super::lazy::Chunk;

pub struct Chunked {
    parts: Vec<ColumnRef>,
    /// Each part's first row, then the row count.
    starts: Vec<usize>,
    last_used: Cell<usize>,
}

impl Chunked {
    pub fn join(parts: impl IntoIterator<Item = (ColumnRef, usize)>) -> ColumnRef {
        let mut chunked = Self { parts: Vec::new(), starts: vec![0], last_used: Cell::new(0) };
        for (part, rows) in parts.into_iter().filter(|(_, rows)| *rows > 0) {
            chunked.starts.push(chunked.starts[chunked.parts.len()] + rows);
            chunked.parts.push(part);
        }
        if chunked.parts.len() == 1 { chunked.parts.remove(0) } else { Rc::new(chunked) }
    }

    fn locate(&self, row: usize) -> (&dyn Column, usize) {
        let mut part = self.last_used.get();
        if !(self.starts[part]..self.starts[part + 1]).contains(&row) {
            part = self.starts.partition_point(|&start| start <= row) - 1;
            self.last_used.set(part);
        }
        (&*self.parts[part], row - self.starts[part])
    }

    /// Asks each part once, for all of `rows` that lie in it.
    #[inline(never)]
    fn read_by_part<'a, T: Clone>(
        &'a self,
        rows: &[u32],
        mut read: impl FnMut(&'a dyn Column, &[u32]) -> Option<Vec<T>>,
    ) -> Option<Vec<T>> {
        let Some(&first) = rows.first() else { return Some(Vec::new()) };
        let (part, place) = self.locate(first as usize);
        let [start, end] = [0, 1].map(|next| self.starts[self.last_used.get() + next] as u32);
        let places = Vec::from_iter(rows.iter().map(|row| row.wrapping_sub(start)));
        if places.iter().fold(0, |last, &place| last.max(place)) < end - start {
            return read(part, &places);
        }
        // Mostly a column that can't be read in this way says so here, before any sorting.
        let mut cells = vec![read(part, &[place as u32])?.pop()?; rows.len()];
        let (order, places, ends) = self.sorted_by_part(rows);
        for (part, span) in self.parts.iter().zip(ends.array_windows()).filter(|(_, [start, end])| start < end) {
            for (&at, cell) in order[span[0]..].iter().zip(read(&**part, &places[span[0]..span[1]])?) {
                cells[at] = cell;
            }
        }
        Some(cells)
    }

    /// A counting sort. It gives each row's index in `rows` and its place in its part, and where the parts start.
    #[inline(never)]
    fn sorted_by_part(&self, rows: &[u32]) -> (Vec<usize>, Vec<u32>, Vec<usize>) {
        let part_of = |&row: &u32| self.starts.partition_point(|&start| start <= row as usize) - 1;
        let (parts, mut bounds) = (Vec::from_iter(rows.iter().map(part_of)), vec![0; self.starts.len() + 1]);
        parts.iter().for_each(|&part| bounds[part + 2] += 1);
        (1..bounds.len()).for_each(|part| bounds[part] += bounds[part - 1]);
        let (mut order, mut places) = (vec![0; rows.len()], vec![0; rows.len()]);
        for (index, (row, part)) in rows.iter().zip(parts).enumerate() {
            let next = &mut bounds[part + 1];
            (order[*next], places[*next]) = (index, row - self.starts[part] as u32);
            *next += 1;
        }
        (order, places, bounds)
    }
}

impl Column for Chunked {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        let (part, row) = self.locate(row);
        part.text(row)
    }

    fn value(&self, row: usize) -> Value<'_> {
        let (part, row) = self.locate(row);
        part.value(row)
    }

    fn written_as(&self, row: usize) -> ColumnType {
        let (part, row) = self.locate(row);
        part.written_as(row)
    }

    #[cfg(feature = "full")]
    fn json(&self, row: usize) -> Option<(usize, &str)> {
        let (part, row) = self.locate(row);
        part.json(row)
    }

    #[cfg(feature = "code")]
    fn member(&self, name: &str) -> Option<ColumnRef> {
        let parts = self.parts.iter().map(|part| part.member(name)).collect::<Option<_>>()?;
        Some(Rc::new(Self { parts, starts: self.starts.clone(), last_used: Cell::new(0) }))
    }

    #[cfg(feature = "full")]
    fn list_chunks(&self, chunks: &mut Vec<Rc<Chunk>>) {
        self.parts.iter().for_each(|part| part.list_chunks(chunks));
    }

    #[cfg(feature = "full")]
    fn pinned(&self) -> Option<ColumnRef> {
        let parts = self.parts.iter().map(|part| part.pinned().unwrap_or_else(|| part.clone())).collect();
        Some(Rc::new(Self { parts, starts: self.starts.clone(), last_used: Cell::new(0) }))
    }

    fn values(&self, rows: &[u32]) -> Vec<Value<'_>> {
        self.read_by_part(rows, |part, rows| Some(part.values(rows))).expect("every column gives values")
    }

    fn borrow_texts(&self, rows: &[u32]) -> Option<BorrowedTexts<'_>> {
        self.read_by_part(rows, Column::borrow_texts)
    }

    fn numbers(&self, rows: &[u32]) -> Option<Vec<i64>> {
        self.read_by_part(rows, Column::numbers)
    }

    #[cfg(feature = "full")]
    fn spell(&self, rows: &[u32], out: &mut String) -> Option<super::block::Spans> {
        self.read_by_part(rows, |part, rows| part.spell(rows, out))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::column::{Constant, Picked, one_by_one};
    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_block_of_joined_columns_reads_as_its_rows_do(rows in prop::collection::vec(0..9u32, 0..8)) {
            let letters = Chunked::join("abcdefghi".chars().map(|letter| (Rc::new(Constant(letter.into())) as _, 1)));
            let part = |rows: &[u32]| (Picked::of(letters.clone(), &Rc::new(rows.into())), rows.len());
            let column = Chunked::join([part(&[0, 1, 2, 3]), part(&[]), part(&[4]), part(&[5, 6, 7, 8])]);
            prop_assert_eq!(column.values(&rows), one_by_one(&rows, |row| letters.value(row)));
            let letter = |row: usize| Some(&"abcdefghi"[row..=row]);
            super::super::block::with_texts(&*column, &rows, |texts| assert_eq!(texts, one_by_one(&rows, letter)));
        }
    }
}
