//! What the engine needs from a column, whatever file it came from.

use std::borrow::Cow;
use std::cell::Cell;
use std::rc::Rc;

use serde::Serialize;
use ts_rs::TS;

use super::block::BorrowedTexts;
use super::bytes::same_bytes;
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
    let mut out = Vec::new();
    for value in values {
        match value {
            Value::Null => out.push(1),
            Value::Int(number) => out.extend([2].into_iter().chain((number ^ i64::MIN).to_be_bytes())),
            Value::Bytes(bytes) => {
                out.push(3);
                // Zero ends the value, so a zero or one inside it is written as two bytes.
                for &byte in bytes.iter() {
                    if byte < 2 { out.extend([1, byte + 1]) } else { out.push(byte) }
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

    /// One member of each cell, in a column of Arrow structs or maps.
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

    /// Of a large table's column that is held: the same cells, which can be lent, since they stay while this lives.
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
}

#[inline(always)]
fn one_by_one<T>(rows: &[u32], read: impl Fn(usize) -> T) -> Vec<T> {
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

/// Columns end to end: the record batches of a file, or several files.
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
        read: impl Fn(&'a dyn Column, &[u32]) -> Option<Vec<T>>,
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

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
