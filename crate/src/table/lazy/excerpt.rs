//! A few rows of a large table, copied once in file order, so that going back and forth among them costs nothing.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::rc::Rc;

use super::{chunks_of, weight};
use crate::table::column::{Column, ColumnRef, ColumnType, Picked, Value};
use crate::table::{Field, Table};

/// Each run of rows costs a page of every column that is read.
const RUNS: usize = 5;
const MOST_ROWS: usize = 4000;
const MOST_BYTES: u64 = 16 << 20;

type Copied = (Option<Box<str>>, Value<'static>, ColumnType);

/// The cells of some rows, which are copied when the first is read.
struct AtHand {
    cells: ColumnRef,
    rows: Rc<Vec<u32>>,
    copies: OnceCell<Vec<Copied>>,
}

/// `cells`, to be read only in these ascending `rows`.
pub fn at_hand(cells: &ColumnRef, rows: &Rc<Vec<u32>>) -> ColumnRef {
    Rc::new(AtHand { cells: cells.clone(), rows: rows.clone(), copies: OnceCell::new() })
}

impl AtHand {
    fn copy(&self, row: usize) -> &Copied {
        let Self { cells, rows, copies } = self;
        let copy = |row| (cells.text(row).map(Box::from), cells.value(row).into_owned(), cells.written_as(row));
        let copies = copies.get_or_init(|| rows.iter().map(|&row| copy(row as usize)).collect());
        &copies[rows.binary_search(&(row as u32)).expect("the row is one of those named")]
    }
}

impl Column for AtHand {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.copy(row).0.as_deref().map(Cow::Borrowed)
    }

    fn value(&self, row: usize) -> Value<'_> {
        self.copy(row).1.borrowed()
    }

    fn written_as(&self, row: usize) -> ColumnType {
        self.copy(row).2
    }
}

#[derive(Default)]
struct Excerpt(OnceCell<Rc<Table>>);

impl Table {
    /// Of a table that is too large to hold: a sample that is cheap to read, as a table with the same columns.
    pub fn excerpt(&self) -> Option<&Rc<Self>> {
        let make = || {
            let rows = Rc::new(self.excerpt_rows());
            let copied =
                |field: &Field| Field { cells: Picked::of(at_hand(&field.cells, &rows), &rows), ..field.clone() };
            let fields = self.fields.iter().map(copied).collect();
            Rc::new(Self { folder: self.folder.clone(), ..self.edited(fields, rows.len()) })
        };
        self.is_too_large_to_hold().then(|| self.cache::<Excerpt>().0.get_or_init(make))
    }

    /// Runs from all over the table. They start where row groups do: there a load that was written twice, or a
    /// snapshot, has the same records as the one before.
    fn excerpt_rows(&self) -> Vec<u32> {
        let columns =
            Vec::from_iter(self.own_columns().into_iter().map(|column| chunks_of(&self.fields[column].cells)));
        let row_bytes = columns.iter().map(|chunks| weight(chunks)).sum::<u64>() / self.rows as u64;
        let length = (MOST_ROWS.min((MOST_BYTES / row_bytes.max(1)) as usize) / RUNS).max(1);
        let mut starts = columns.iter().map(|chunks| group_starts(chunks.iter().map(|chunk| chunk.rows())));
        let starts = starts.find(|starts| starts.last() == Some(&self.rows)).unwrap_or_default();
        let (mut rows, mut passed) = (Vec::new(), 0);
        for run in 0..RUNS {
            let even = self.rows / RUNS * run;
            let start =
                starts.iter().copied().rfind(|start| (passed..=even).contains(start)).unwrap_or(even.max(passed));
            let Some(start) = (start..self.rows).find(|&row| self.is_in_scope(row)) else { break };
            passed = self.rows.min(start + length);
            rows.extend((start..passed).filter(|&row| self.is_in_scope(row)).map(|row| row as u32));
        }
        rows
    }
}

/// From 0 to the count of all rows.
fn group_starts(sizes: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut starts = vec![0];
    sizes.for_each(|size| starts.push(starts[starts.len() - 1] + size));
    starts
}
