//! Collects an expression's values into a column, in flat buffers.

use std::borrow::Cow;
use std::rc::Rc;

use arrow_schema::{DataType, TimeUnit};

use super::datum::Datum;
use super::mistake::Problem;
use super::types::Type;
use super::{json, spell};
use crate::table::block::BorrowedTexts;
use crate::table::column::{Column, ColumnType, Value};
use crate::table::{Field, Origin};
use crate::values::MISSING;
use crate::values::interval::DAY;
use crate::work::gather;

const MAX_COLUMN_BYTES: usize = 1 << 30;

/// A type uses only the buffers that it needs.
pub struct Output {
    data_type: Type,
    is_present: Vec<bool>,
    /// Whole numbers, flags, and the bits of floats, with `MISSING` for null.
    words: Vec<i64>,
    decimals: Vec<i128>,
    /// Text, and nested values as JSON, like those of a file.
    text: String,
    text_ends: Vec<u32>,
    /// Binary values, and nested ones in comparable form.
    bytes: Vec<u8>,
    byte_ends: Vec<u32>,
}

fn span(ends: &[u32], row: usize) -> std::ops::Range<usize> {
    row.checked_sub(1).map_or(0, |before| ends[before] as usize)..ends[row] as usize
}

impl Output {
    pub fn new(data_type: &Type, rows: usize) -> Self {
        Self {
            data_type: if *data_type == Type::Null { Type::String } else { data_type.clone() },
            is_present: Vec::with_capacity(rows),
            words: Vec::new(),
            decimals: Vec::new(),
            text: String::new(),
            text_ends: Vec::new(),
            bytes: Vec::new(),
            byte_ends: Vec::new(),
        }
    }

    pub fn extend(&mut self, block: &[Datum]) -> Result<(), Problem> {
        self.is_present.extend(block.iter().map(|datum| !datum.is_null()));
        match self.data_type {
            Type::String | Type::Opaque => {
                block.iter().try_for_each(|&it| self.push_text(if it.is_null() { "" } else { it.text() }))?;
            }
            Type::Binary => block.iter().try_for_each(|&datum| self.push_bytes(datum))?,
            Type::Decimal(..) => {
                self.decimals.extend(block.iter().map(|it| if it.is_null() { 0 } else { it.decimal() }))
            }
            Type::Array(_) | Type::Map(_) | Type::Struct(_) => {
                for &datum in block {
                    json::push_cell(&mut self.text, datum, &self.data_type);
                    self.push_text("")?;
                    self.push_bytes(datum)?;
                }
            }
            _ => self.words.extend(block.iter().map(|&datum| match datum {
                Datum::Bool(flag) => flag.into(),
                Datum::Int(number) => number,
                Datum::Float(number) => number.to_bits() as i64,
                _ => MISSING,
            })),
        }
        Ok(())
    }

    /// For a type that is held as whole numbers, with `MISSING` for null.
    pub fn extend_with_ints(&mut self, block: &[i64]) {
        self.is_present.extend(block.iter().map(|&number| number != MISSING));
        self.words.reserve(self.is_present.capacity() - self.words.len());
        self.words.extend(block);
    }

    /// The same whole numbers in a wider type.
    pub fn widened(self, data_type: Type) -> Self {
        Self { data_type, ..self }
    }

    fn check_room(&self, more: usize) -> Result<(), Problem> {
        let fits = self.text.len() + self.bytes.len() + more <= MAX_COLUMN_BYTES;
        if fits { Ok(()) } else { Err(Problem::TooCostly("makes a column of more than 1 GB")) }
    }

    fn push_text(&mut self, text: &str) -> Result<(), Problem> {
        self.check_room(text.len())?;
        self.text.push_str(text);
        self.text_ends.push(self.text.len() as u32);
        Ok(())
    }

    fn push_bytes(&mut self, datum: Datum) -> Result<(), Problem> {
        if let Value::Bytes(bytes) = datum.value() {
            self.check_room(bytes.len())?;
            self.bytes.extend_from_slice(&bytes);
        }
        self.byte_ends.push(self.bytes.len() as u32);
        Ok(())
    }

    pub fn into_field(mut self, name: &str) -> Field {
        // Arrow's names, so that the column meets a file's of the same type without a cast.
        let (kind, arrow) = match self.data_type {
            Type::String => (ColumnType::Text, None),
            Type::Boolean => (ColumnType::Boolean, Some(DataType::Boolean)),
            Type::Tinyint => (ColumnType::Integer, Some(DataType::Int8)),
            Type::Smallint => (ColumnType::Integer, Some(DataType::Int16)),
            Type::Int => (ColumnType::Integer, Some(DataType::Int32)),
            Type::Bigint => (ColumnType::Integer, Some(DataType::Int64)),
            Type::Float => (ColumnType::Float, Some(DataType::Float32)),
            Type::Double => (ColumnType::Float, Some(DataType::Float64)),
            Type::Decimal(digits, scale) => (ColumnType::Decimal, Some(DataType::Decimal128(digits, scale as i8))),
            Type::Binary => (ColumnType::Binary, Some(DataType::Binary)),
            Type::Date => (ColumnType::Date, Some(DataType::Date32)),
            Type::Timestamp => {
                (ColumnType::Timestamp, Some(DataType::Timestamp(TimeUnit::Microsecond, Some("UTC".into()))))
            }
            Type::Array(_) | Type::Map(_) | Type::Struct(_) => (ColumnType::Nested, None),
            Type::Null | Type::Interval(..) | Type::Opaque => (ColumnType::Other, None),
        };
        let exact_type = arrow.map_or_else(|| self.data_type.to_string(), |arrow| arrow.to_string());
        let tick_nanos = self.data_type.is_time().then_some(if kind == ColumnType::Date { DAY * 1000 } else { 1000 });
        self.text.shrink_to_fit();
        let text = Field { origin: Origin::Computed, ..Field::text(name, Rc::new(self)) };
        if kind == ColumnType::Text { text } else { Field { kind, exact_type, tick_nanos, ..text } }
    }

    /// A nested value comes as its comparable bytes.
    #[inline]
    fn datum(&self, row: usize) -> Datum<'_> {
        match self.data_type {
            _ if !self.is_present[row] => Datum::Null,
            Type::String | Type::Opaque => Datum::Text(&self.text[span(&self.text_ends, row)]),
            Type::Binary | Type::Array(_) | Type::Map(_) | Type::Struct(_) => {
                Datum::Bytes(&self.bytes[span(&self.byte_ends, row)])
            }
            Type::Decimal(..) => Datum::Decimal(self.decimals[row]),
            Type::Boolean => Datum::Bool(self.words[row] != 0),
            Type::Float | Type::Double => Datum::Float(f64::from_bits(self.words[row] as u64)),
            _ => Datum::Int(self.words[row]),
        }
    }
}

impl Column for Output {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.is_present[row].then(|| match self.data_type.is_nested() {
            true => self.text[span(&self.text_ends, row)].into(),
            false => spell::plain(self.datum(row), &self.data_type),
        })
    }

    fn value(&self, row: usize) -> Value<'_> {
        self.datum(row).value()
    }

    fn values(&self, rows: &[u32]) -> Vec<Value<'_>> {
        if !self.data_type.is_whole() && !self.data_type.is_time() {
            return rows.iter().map(|&row| self.value(row as usize)).collect();
        }
        let value = |row: usize| if self.is_present[row] { Value::Int(self.words[row]) } else { Value::Null };
        rows.iter().map(|&row| value(row as usize)).collect()
    }

    fn numbers(&self, rows: &[u32]) -> Option<Vec<i64>> {
        let words = (self.data_type.is_whole() || self.data_type.is_time()).then(|| gather(&self.words, rows))?;
        let is_least = |(&word, &row): (&i64, &u32)| word == MISSING && self.is_present[row as usize];
        (!words.iter().zip(rows).any(is_least)).then_some(words)
    }

    fn borrow_texts(&self, rows: &[u32]) -> Option<BorrowedTexts<'_>> {
        let text = |&row: &u32| self.is_present[row as usize].then(|| &self.text[span(&self.text_ends, row as usize)]);
        (self.data_type == Type::String).then(|| rows.iter().map(text).collect())
    }
}
