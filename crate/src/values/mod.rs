//! Reads a column as numbers, times or text, for ordering and event time. A key compares as it is spelled, but for
//! an event time in it, and a column that meets one of another type in a join (`casts`).
//!
//! The whole column decides. Where it allows several readings (`rivals`), all are kept, and the caller asks the user
//! only if they give different answers.

#[cfg(feature = "code")]
pub mod casts;
pub mod date_words;
mod decide;
#[cfg(feature = "full")]
mod doubt;
pub mod guess;
mod hint;
pub mod interval;
pub mod json;
mod keys;
pub mod labels;
pub mod list;
pub mod matching;
pub mod natural;
#[cfg(feature = "code")]
pub mod nested;
pub mod number;
#[cfg(feature = "code")]
pub mod pattern;
mod plain;
#[cfg(feature = "full")]
mod rivals;
mod scan;
pub mod sort;
#[cfg(feature = "full")]
mod survey;
pub mod time;
#[cfg(feature = "full")]
pub mod units;
pub mod zone;

use std::borrow::Cow;
use std::rc::Rc;

use serde::Serialize;
use ts_rs::TS;

use crate::error::{Error, Result};
pub use crate::options::{PatternText, Unreadable, ValueFormat, ValueOptions, ValueType};
use crate::table::Table;
use crate::table::block::{Block, BorrowedTexts, with_texts};
pub use crate::table::column::MISSING;
use crate::table::column::{Column, ColumnRef, Value};
use crate::words::quoted;
use crate::work::gather;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Ordering,
    Time,
}

/// How a column was read.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Reading {
    pub column: String,
    #[serde(rename = "type")]
    pub kind: ValueType,
    /// Null where the spelling leaves no choice, as with ISO dates.
    pub format: Option<ValueFormat>,
}

pub struct ColumnValues {
    pub reading: Reading,
    pub values: Values,
    /// The other readings that the column allows, and the error that asks which is meant. Its choices are `values`,
    /// then these.
    pub doubt: Option<(Vec<Values>, Error)>,
}

#[derive(Clone)]
pub enum Values {
    /// Instants, or numbers times `10^scale`.
    Integers { values: Rc<Vec<i64>>, scale: i32 },
    /// Text, typed cells, and numbers too long for an `i64`: compared where they lie.
    Cells(ColumnRef),
}

impl Values {
    fn keyed(cells: &ColumnRef, key: impl Fn(&str) -> Option<Value<'static>> + 'static) -> Self {
        Self::Cells(Rc::new(Keyed(cells.clone(), Box::new(key))))
    }

    #[inline]
    pub fn get(&self, row: usize) -> Value<'_> {
        match self {
            Self::Integers { values, .. } => Value::of_number(values[row]),
            Self::Cells(cells) => cells.value(row),
        }
    }
}

/// A column that orders by a key made from each cell when it is compared, so that no key is stored.
struct Keyed(ColumnRef, Box<MakeKey>);

type MakeKey = dyn Fn(&str) -> Option<Value<'static>>;

impl Keyed {
    fn key(&self, text: Option<&str>) -> Value<'static> {
        text.map(trimmed).filter(|text| !is_missing_marker(text)).and_then(&self.1).unwrap_or(Value::Null)
    }
}

impl Column for Keyed {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.0.text(row)
    }

    fn value(&self, row: usize) -> Value<'_> {
        self.key(self.text(row).as_deref())
    }

    fn values(&self, rows: &[u32]) -> Vec<Value<'_>> {
        with_texts(&*self.0, rows, |texts| texts.iter().map(|&text| self.key(text)).collect())
    }
}

impl Column for Values {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        match self {
            Self::Integers { values, .. } => (values[row] != MISSING).then(|| values[row].to_string().into()),
            Self::Cells(cells) => cells.text(row),
        }
    }

    fn value(&self, row: usize) -> Value<'_> {
        self.get(row)
    }

    fn values(&self, rows: &[u32]) -> Vec<Value<'_>> {
        match self {
            Self::Integers { values, .. } => Block::Numbers(gather(values, rows)).into_values(),
            Self::Cells(cells) => cells.values(rows),
        }
    }

    fn borrow_texts(&self, rows: &[u32]) -> Option<BorrowedTexts<'_>> {
        if let Self::Cells(cells) = self { cells.borrow_texts(rows) } else { None }
    }

    fn numbers(&self, rows: &[u32]) -> Option<Vec<i64>> {
        match self {
            Self::Integers { values, .. } => Some(gather(values, rows)),
            Self::Cells(cells) => cells.numbers(rows),
        }
    }
}

impl Table {
    /// A column read as numbers, times or text.
    pub async fn values(&self, column: usize, purpose: Purpose, options: ValueOptions) -> Result<Rc<ColumnValues>> {
        let table = self.owner(&[column]);
        let read = async || ColumnValues::read(table, column, purpose, options).await;
        table.long_values().get_or_make((column, purpose, options), read).await
    }
}

impl ColumnValues {
    pub(crate) async fn read(table: &Table, column: usize, purpose: Purpose, options: ValueOptions) -> Result<Self> {
        table.hold(&[column]).await?;
        decide::ColumnReader { table, field: &table.scoped_field(column), purpose, options }.read().await
    }

    pub fn cells(&self) -> ColumnRef {
        Rc::new(self.values.clone())
    }

    /// The instants of a column read for `Purpose::Time`. Watermarks are printed, so any doubt changes the answer.
    pub fn instants(&self) -> Result<Rc<Vec<i64>>> {
        match (&self.values, &self.doubt) {
            (_, Some((_, question))) => Err(question.clone()),
            (Values::Integers { values, .. }, None) => Ok(values.clone()),
            (Values::Cells(_), None) => unreachable!("{} was not read as times", quoted(&self.reading.column)),
        }
    }
}

/// As `str::trim`, which is slow to find that there is nothing to do.
#[inline]
pub fn trimmed(text: &str) -> &str {
    match text.as_bytes() {
        [b'!'..=b'~', .., b'!'..=b'~'] => text,
        _ => text.trim(),
    }
}

/// Whether a trimmed cell says "no value". In a column of text it is text all the same.
pub fn is_missing_marker(text: &str) -> bool {
    const MARKERS: [&str; 16] = [
        "", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "-nan", "nat", "null", "(null)", "none", "nil", "\\n",
        "-",
    ];
    // Most cells start as none of them does.
    let may_be = matches!(text.as_bytes(), [] | [b'n' | b'N' | b'#' | b'<' | b'-' | b'(' | b'\\', ..]);
    may_be && MARKERS.iter().any(|marker| text.eq_ignore_ascii_case(marker))
}

/// Whether a cell reads as a number or a time in some format.
pub fn is_number_or_time(text: &str) -> bool {
    let text = trimmed(text);
    let marks = [number::DecimalMark::Point, number::DecimalMark::Comma];
    marks.iter().any(|&mark| number::parse(text, mark).is_some()) || time::parse(text).is_some()
}

/// Whether a cell looks like an id or an address, not like words.
pub fn is_token(text: &str) -> bool {
    !text.contains(' ') && text.bytes().any(|byte| byte.is_ascii_digit() || byte == b'@')
}
