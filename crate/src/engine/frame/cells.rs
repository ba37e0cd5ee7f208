//! Columns that are views of others, or are made from a function of the row.

use std::borrow::Cow;
use std::rc::Rc;

use crate::expr::Type;
use crate::expr::datum::Datum;
use crate::expr::output::Output;
use crate::table::block::{BorrowedTexts, with_gaps};
use crate::table::column::{Column, ColumnRef, ColumnType, MISSING, Picked, Value};
use crate::table::{Field, NO_ROW, Origin, some_row};
use crate::work::{Slices, gather};

/// A column of numbers or flags.
pub async fn field_of(data_type: &Type, rows: usize, cell: &dyn Fn(usize) -> Datum<'static>) -> Field {
    let mut output = Output::new(data_type, rows);
    let add = |rows: &[u32]| {
        let block = Vec::from_iter(rows.iter().map(|&row| cell(row as usize)));
        output.extend(&block).expect("only text can pass the limit");
    };
    Slices::new("Computing columns", rows).for_each_block(add).await;
    output.into_field("")
}

pub fn as_own(field: Field) -> Field {
    Field { origin: Origin::File, ..field }
}

/// The cells in these rows, with null for `NO_ROW`.
pub fn gathered(field: &Field, rows: &Rc<Vec<u32>>) -> Field {
    Field { cells: gathered_cells(field.cells.clone(), rows), ..field.clone() }
}

pub fn gathered_cells(cells: ColumnRef, rows: &Rc<Vec<u32>>) -> ColumnRef {
    if rows.contains(&NO_ROW) { Rc::new(Sparse(cells, rows.clone())) } else { Picked::of(cells, rows) }
}

struct Sparse(ColumnRef, Rc<Vec<u32>>);

impl Sparse {
    /// Reads the rows that are there as one block.
    fn block<T: Clone>(&self, rows: &[u32], null: T, read: impl FnOnce(&[u32]) -> Option<Vec<T>>) -> Option<Vec<T>> {
        with_gaps(&gather(&self.1, rows), null, read)
    }
}

impl Column for Sparse {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.0.text(some_row(self.1[row])? as usize)
    }

    fn value(&self, row: usize) -> Value<'_> {
        some_row(self.1[row]).map_or(Value::Null, |row| self.0.value(row as usize))
    }

    fn written_as(&self, row: usize) -> ColumnType {
        some_row(self.1[row]).map_or(ColumnType::Text, |row| self.0.written_as(row as usize))
    }

    fn values(&self, rows: &[u32]) -> Vec<Value<'_>> {
        self.block(rows, Value::Null, |rows| Some(self.0.values(rows))).expect("every column gives values")
    }

    fn borrow_texts(&self, rows: &[u32]) -> Option<BorrowedTexts<'_>> {
        self.block(rows, None, |rows| self.0.borrow_texts(rows))
    }

    fn numbers(&self, rows: &[u32]) -> Option<Vec<i64>> {
        self.block(rows, MISSING, |rows| self.0.numbers(rows))
    }
}

/// As a key, `-0.0` comes out as `0.0`.
pub fn unsigned_zeros(field: Field) -> Field {
    if field.kind == ColumnType::Float {
        Field { cells: Rc::new(UnsignedZeros(field.cells.clone())), ..field }
    } else {
        field
    }
}

struct UnsignedZeros(ColumnRef);

impl Column for UnsignedZeros {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.0.text(row).map(|text| if text == "-0.0" { "0.0".into() } else { text })
    }

    fn value(&self, row: usize) -> Value<'_> {
        self.0.value(row)
    }
}
