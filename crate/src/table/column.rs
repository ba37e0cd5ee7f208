//! What the engine needs from a column, whatever file it came from.

use std::borrow::Cow;
use std::rc::Rc;

use serde::Serialize;
use ts_rs::TS;

use super::block::BorrowedTexts;
use super::bytes::same_bytes;
pub use super::chunked::Chunked;
#[cfg(feature = "full")]
use super::lazy::Chunk;
use crate::work::gather;

/// Stands for null among whole numbers, and orders before them all.
pub const MISSING: i64 = i64::MIN;

/// A cell in comparable form: within one column, `==` and `<` are Spark's.
#[derive(Debug, Clone, Eq, PartialOrd, Ord)]
pub enum Value<'a> {
    Null,
    Int(i64),
    Bytes(Cow<'a, [u8]>),
}

impl PartialEq for Value<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bytes(a), Self::Bytes(b)) => same_bytes(a, b),
            (Self::Int(a), Self::Int(b)) => a == b,
            (a, b) => a.is_null() && b.is_null(),
        }
    }
}

impl<'a> Value<'a> {
    #[inline]
    pub fn of_text(text: Option<Cow<'a, str>>) -> Self {
        match text {
            None => Self::Null,
            Some(Cow::Borrowed(text)) => Self::Bytes(Cow::Borrowed(text.as_bytes())),
            Some(Cow::Owned(text)) => Self::Bytes(Cow::Owned(text.into_bytes())),
        }
    }

    #[inline(always)]
    pub fn of_number(number: i64) -> Self {
        if number == MISSING { Self::Null } else { Self::Int(number) }
    }

    /// `-0.0` equals `0.0`; every NaN is the same, largest number.
    pub fn of_float(number: f64) -> Self {
        let bits = (number + 0.0).to_bits() as i64;
        Self::Int(if number.is_nan() { i64::MAX } else { bits ^ ((bits >> 63) & i64::MAX) })
    }

    #[inline(always)]
    pub fn borrowed(&self) -> Value<'_> {
        match self {
            Self::Null => Value::Null,
            Self::Int(number) => Value::Int(*number),
            Self::Bytes(bytes) => Value::Bytes(Cow::Borrowed(bytes)),
        }
    }

    #[cfg(feature = "full")]
    #[inline]
    pub fn into_owned(self) -> Value<'static> {
        match self {
            Self::Null => Value::Null,
            Self::Int(number) => Value::Int(number),
            Self::Bytes(bytes) => Value::Bytes(Cow::Owned(bytes.into_owned())),
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }
}

/// The least and the greatest of the numbers that are not `MISSING`.
#[inline(never)]
pub fn range(numbers: &[i64]) -> [i64; 2] {
    // Less one, `MISSING` wraps round to the greatest of all.
    let widen = |[least, most]: [i64; 2], &number: &i64| [least.min(number.wrapping_sub(1)), most.max(number)];
    let [least, most] = numbers.iter().fold([i64::MAX - 1, MISSING], widen);
    [least + 1, most]
}

/// Values in a row, as bytes that are equal and ordered as the values are.
#[cfg(feature = "code")]
pub fn tuple<'a>(values: impl IntoIterator<Item = Value<'a>>) -> Value<'static> {
    // Enough for most, since growing costs more than all the rest.
    let mut out = Vec::with_capacity(56);
    for value in values {
        match value {
            Value::Null => out.push(1),
            Value::Int(number) => {
                out.push(2);
                out.extend((number ^ i64::MIN).to_be_bytes());
            }
            Value::Bytes(bytes) => {
                out.push(3);
                // Zero ends the value, so a zero or one inside it is written as two bytes.
                if super::search::holds_any(&bytes, [0, 1]) {
                    for &byte in bytes.iter() {
                        if byte < 2 { out.extend([1, byte + 1]) } else { out.push(byte) }
                    }
                } else {
                    out.extend_from_slice(&bytes);
                }
                out.push(0);
            }
        }
    }
    Value::Bytes(out.into())
}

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

    /// Every `Value`, where all are whole numbers that lie in one list, with `MISSING` for null.
    #[cfg(feature = "code")]
    fn integers(&self) -> Option<Rc<Vec<i64>>> {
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
