//! What the engine needs from a column, whatever file it came from.

use std::borrow::Cow;
use std::rc::Rc;

use serde::Serialize;
use ts_rs::TS;

use super::block::BorrowedTexts;
pub use super::chunked::Chunked;
#[cfg(feature = "full")]
use super::lazy::Chunk;
#[cfg(feature = "code")]
pub use super::value::tuple;
pub use super::value::{MISSING, Value, range};
use crate::work::gather;

pub trait Column {
    /// The cell as written, or a typed cell's plain spelling.
    fn text(&self, row: usize) -> Option<Cow<'_, str>>;

    fn value(&self, row: usize) -> Value<'_> {
        Value::of_text(self.text(row))
    }

    /// JSON cells are text, but were written as a string, a number, a boolean, or an object or array (`Nested`).
    fn written_as(&self, _row: usize) -> ColumnType {
        ColumnType::Text
    }

    /// The cell as its JSON file spells it, be it `null`, after a number that rises with its place in its object.
    #[cfg(feature = "full")]
    fn json(&self, _row: usize) -> Option<(usize, &str)> {
        None
    }

    /// One member of each cell, in a column of Arrow structs or maps, or of a JSON file's objects.
    #[cfg(feature = "code")]
    fn member(&self, _name: &str) -> Option<ColumnRef> {
        None
    }

    /// Adds the chunks of a file that a pass over all its rows would read.
    #[cfg(feature = "full")]
    fn list_chunks(&self, _chunks: &mut Vec<Rc<Chunk>>) {}

    /// Of a column that is decoded only for now: the same cells, which can be lent, since they stay while this lives.
    #[cfg(feature = "full")]
    fn pinned(&self) -> Option<ColumnRef> {
        None
    }

    /// Many cells in one dynamic call and one tight loop, for passes over a whole table.
    fn values(&self, rows: &[u32]) -> Vec<Value<'_>> {
        one_by_one(rows, |row| self.value(row))
    }

    /// Quicker still, where all these cells are text that can be read where it lies.
    fn borrow_texts(&self, _rows: &[u32]) -> Option<BorrowedTexts<'_>> {
        None
    }

    /// As quick, where each of these cells is null, which is given as `MISSING`, or any other `Value::Int`.
    fn numbers(&self, _rows: &[u32]) -> Option<Vec<i64>> {
        None
    }

    /// Where the cells are typed, so that their texts have to be made: adds those to `out`.
    #[cfg(feature = "full")]
    fn spell(&self, _rows: &[u32], _out: &mut String) -> Option<super::block::Spans> {
        None
    }
}

#[inline(always)]
pub(super) fn one_by_one<T>(rows: &[u32], read: impl Fn(usize) -> T) -> Vec<T> {
    rows.iter().map(|&row| read(row as usize)).collect()
}

pub type ColumnRef = Rc<dyn Column>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ColumnType {
    Text,
    Integer,
    Decimal,
    Float,
    Boolean,
    Timestamp,
    Date,
    Binary,
    Nested,
    Other,
}

#[cfg(test)]
impl Column for Vec<Value<'static>> {
    fn text(&self, _: usize) -> Option<Cow<'_, str>> {
        unreachable!("keys and orderings read values")
    }

    fn value(&self, row: usize) -> Value<'_> {
        self[row].borrowed()
    }
}

pub struct Nulls;

impl Column for Nulls {
    fn text(&self, _: usize) -> Option<Cow<'_, str>> {
        None
    }

    #[cfg(feature = "code")]
    fn member(&self, _: &str) -> Option<ColumnRef> {
        Some(Rc::new(Self))
    }
}

/// The same text in every row.
pub struct Constant(pub String);

impl Column for Constant {
    fn text(&self, _: usize) -> Option<Cow<'_, str>> {
        Some(Cow::Borrowed(&self.0))
    }

    fn borrow_texts(&self, rows: &[u32]) -> Option<BorrowedTexts<'_>> {
        Some(vec![Some(&self.0); rows.len()])
    }
}

/// A column seen through a function of its text, such as case folding.
pub struct Respelled<F>(pub ColumnRef, pub F);

impl<F: for<'a> Fn(Cow<'a, str>) -> Cow<'a, str>> Column for Respelled<F> {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.0.text(row).map(&self.1)
    }

    fn written_as(&self, row: usize) -> ColumnType {
        self.0.written_as(row)
    }

    #[cfg(feature = "full")]
    fn list_chunks(&self, chunks: &mut Vec<Rc<Chunk>>) {
        self.0.list_chunks(chunks);
    }

    #[cfg(feature = "full")]
    fn json(&self, row: usize) -> Option<(usize, &str)> {
        self.0.json(row)
    }

    fn values(&self, rows: &[u32]) -> Vec<Value<'_>> {
        let Some(texts) = self.0.borrow_texts(rows) else { return one_by_one(rows, |row| self.value(row)) };
        texts.into_iter().map(|text| Value::of_text(text.map(|text| self.1(text.into())))).collect()
    }
}

pub fn respelled(column: &ColumnRef, spell: impl for<'a> Fn(Cow<'a, str>) -> Cow<'a, str> + 'static) -> ColumnRef {
    Rc::new(Respelled(column.clone(), spell))
}

/// A typed column that compares by its spelling.
pub fn as_text(column: &ColumnRef) -> ColumnRef {
    respelled(column, |text| text)
}

/// Some of a column's rows, in any order.
pub struct Picked(ColumnRef, Rc<Vec<u32>>);

impl Picked {
    pub fn of(cells: ColumnRef, rows: &Rc<Vec<u32>>) -> ColumnRef {
        Rc::new(Self(cells, rows.clone()))
    }
}

impl Column for Picked {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.0.text(self.1[row] as usize)
    }

    fn value(&self, row: usize) -> Value<'_> {
        self.0.value(self.1[row] as usize)
    }

    fn written_as(&self, row: usize) -> ColumnType {
        self.0.written_as(self.1[row] as usize)
    }

    #[cfg(feature = "full")]
    fn json(&self, row: usize) -> Option<(usize, &str)> {
        self.0.json(self.1[row] as usize)
    }

    fn values(&self, rows: &[u32]) -> Vec<Value<'_>> {
        self.0.values(&gather(&self.1, rows))
    }

    fn borrow_texts(&self, rows: &[u32]) -> Option<BorrowedTexts<'_>> {
        self.0.borrow_texts(&gather(&self.1, rows))
    }

    fn numbers(&self, rows: &[u32]) -> Option<Vec<i64>> {
        self.0.numbers(&gather(&self.1, rows))
    }

    #[cfg(feature = "full")]
    fn spell(&self, rows: &[u32], out: &mut String) -> Option<super::block::Spans> {
        self.0.spell(&gather(&self.1, rows), out)
    }
}

/// A column with nulls in the rows that are marked false.
pub struct Masked(pub ColumnRef, pub Rc<Vec<bool>>);

impl Column for Masked {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.1[row].then(|| self.0.text(row))?
    }

    fn value(&self, row: usize) -> Value<'_> {
        if self.1[row] { self.0.value(row) } else { Value::Null }
    }

    fn written_as(&self, row: usize) -> ColumnType {
        self.0.written_as(row)
    }

    fn borrow_texts(&self, rows: &[u32]) -> Option<BorrowedTexts<'_>> {
        let mut texts = self.0.borrow_texts(rows)?;
        texts.iter_mut().zip(rows).for_each(|(text, &row)| *text = text.filter(|_| self.1[row as usize]));
        Some(texts)
    }

    fn numbers(&self, rows: &[u32]) -> Option<Vec<i64>> {
        let numbers = self.0.numbers(rows)?.into_iter().zip(rows);
        Some(numbers.map(|(number, &row)| if self.1[row as usize] { number } else { MISSING }).collect())
    }
}
