//! One pass over a column's text in one format.

use std::borrow::Cow;
use std::rc::Rc;

use super::number::{self, DecimalMark};
use super::{MISSING, ValueFormat, Values, is_missing_marker, time};
use crate::table::block::with_texts;
use crate::table::column::{Column, ColumnRef, Value};
use crate::work::{Slices, count_where};

/// How many unreadable cells an error names.
const NAMED: usize = 3;

pub struct Scan {
    pub format: ValueFormat,
    pub values: Values,
    pub tally: Tally,
}

#[derive(Default)]
pub struct Tally {
    pub readable: usize,
    pub unreadable: usize,
    pub first_unreadable: Vec<usize>,
    /// A row that the rival format would read otherwise, or not at all.
    pub telling_row: Option<usize>,
    /// A row that the rival format can't read.
    pub proving_row: Option<usize>,
}

impl Tally {
    fn note_rival(&mut self, row: usize, differs: bool, reads: bool) {
        if differs {
            self.telling_row.get_or_insert(row);
            if !reads {
                self.proving_row.get_or_insert(row);
            }
        }
    }
}

impl ValueFormat {
    /// The format that reads the same spellings in another way.
    pub(super) fn rival(self) -> Option<Self> {
        match self {
            Self::DecimalPoint => Some(Self::DecimalComma),
            Self::DecimalComma => Some(Self::DecimalPoint),
            Self::DayFirst => Some(Self::MonthFirst),
            Self::MonthFirst => Some(Self::DayFirst),
            _ => None,
        }
    }

    /// For an epoch unit: the power of ten that makes it microseconds.
    pub(super) fn epoch_scale(self) -> Option<i32> {
        match self {
            Self::EpochSeconds => Some(6),
            Self::EpochMilliseconds => Some(3),
            Self::EpochMicroseconds => Some(0),
            Self::EpochNanoseconds => Some(-3),
            _ => None,
        }
    }
}

/// The years 1 to 9999.
const ANY_YEAR: std::ops::Range<i64> = -62_135_596_800_000_000..253_402_300_800_000_000;
/// 1973 to 5138: a factor of 1,000, so that exactly one epoch unit fits.
const LIKELY_YEAR: std::ops::Range<i64> = 100_000_000_000_000..100_000_000_000_000_000;

/// Reads the first `rows` cells. A format that the user `chose` may give times that would not be guessed.
pub async fn scan(cells: &ColumnRef, rows: usize, format: ValueFormat, chosen: bool) -> Scan {
    let (values, tally) = match format {
        ValueFormat::DecimalPoint => return numbers(cells, rows, format, DecimalMark::Point, DecimalMark::Comma).await,
        ValueFormat::DecimalComma => return numbers(cells, rows, format, DecimalMark::Comma, DecimalMark::Point).await,
        ValueFormat::DayFirst | ValueFormat::MonthFirst => {
            let read = |text: &str, row, _: &mut _, tally: &mut Tally| {
                let time::Time { day_first, month_first } = time::parse(text)?;
                let (own, rival) =
                    if format == ValueFormat::DayFirst { (day_first, month_first) } else { (month_first, day_first) };
                tally.note_rival(row, own.is_some() && own != rival, rival.is_some());
                own
            };
            each_cell(cells, rows, time::plain_instants, read).await
        }
        _ => {
            let years = if chosen { ANY_YEAR } else { LIKELY_YEAR };
            let read = |text: &str, _, _: &mut _, _: &mut _| {
                let Some(scale) = format.epoch_scale() else { return time::parse_compact(text) };
                let number =
                    number::parse(text, DecimalMark::Point).or_else(|| number::parse(text, DecimalMark::Comma))?;
                number.scaled(scale).filter(|micros| years.contains(micros))
            };
            each_cell(cells, rows, |_| None, read).await
        }
    };
    Scan { format, values: Values::Integers { values: Rc::new(values), scale: 0 }, tally }
}

/// `read_block` is a fast path: it reads a whole block in which nothing is in doubt, or nothing.
async fn each_cell(
    cells: &ColumnRef,
    rows: usize,
    read_block: impl Fn(&[Option<&str>]) -> Option<Vec<i64>>,
    mut read: impl FnMut(&str, usize, &mut Vec<i64>, &mut Tally) -> Option<i64>,
) -> (Vec<i64>, Tally) {
    let (mut values, mut tally) = (Vec::with_capacity(rows), Tally::default());
    let mut visit = |texts: &[Option<&str>]| {
        if let Some(block) = read_block(texts) {
            tally.readable += count_where(&block, |value| value != MISSING);
            return values.extend(block);
        }
        for text in texts {
            let (row, text) = (values.len(), trimmed(text.unwrap_or("")));
            let value = if text.is_empty() { None } else { read(text, row, &mut values, &mut tally) };
            if value.is_some() {
                tally.readable += 1;
            } else if !is_missing_marker(text) {
                tally.unreadable += 1;
                if tally.unreadable <= NAMED {
                    tally.first_unreadable.push(row);
                }
            }
            values.push(value.unwrap_or(MISSING));
        }
    };
    Slices::new("Reading values", rows).for_each_block(|rows| with_texts(&**cells, rows, &mut visit)).await;
    (values, tally)
}

#[inline]
fn trimmed(text: &str) -> &str {
    match text.as_bytes() {
        [b'!'..=b'~', .., b'!'..=b'~'] => text,
        _ => text.trim(),
    }
}

/// Numbers become integers at the column's largest count of decimals, unless one of them would overflow.
async fn numbers(cells: &ColumnRef, rows: usize, format: ValueFormat, mark: DecimalMark, rival: DecimalMark) -> Scan {
    let (mut scale, mut fits, mut unit) = (0, true, None);
    let read = |text: &str, row, earlier: &mut Vec<i64>, tally: &mut Tally| {
        let number = number::parse(text, mark)?;
        if number.unit.is_some_and(|own| *unit.get_or_insert(own) != own) {
            return None;
        }
        if tally.proving_row.is_none() && text.bytes().any(|byte| byte == b'.' || byte == b',') {
            tally.note_rival(row, true, number::parse(text, rival).is_some());
        }
        if fits && number.decimals() > scale {
            fits = number.decimals() <= 18 && multiply(earlier, 10i64.pow((number.decimals() - scale) as u32));
            scale = number.decimals();
        }
        let value = if fits { number.scaled(scale) } else { None };
        fits = value.is_some();
        Some(value.unwrap_or(0))
    };
    let (values, tally) = each_cell(cells, rows, |_| None, read).await;
    let values = if fits {
        Values::Integers { values: Rc::new(values), scale }
    } else {
        Values::Cells(Rc::new(LongNumbers { cells: cells.clone(), mark, unit }))
    };
    Scan { format, values, tally }
}

fn multiply(values: &mut [i64], factor: i64) -> bool {
    let mut present = values.iter_mut().filter(|value| **value != MISSING);
    present.all(|value| value.checked_mul(factor).map(|product| *value = product).is_some())
}

struct LongNumbers {
    cells: ColumnRef,
    mark: DecimalMark,
    unit: Option<char>,
}

impl Column for LongNumbers {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.cells.text(row)
    }

    fn value(&self, row: usize) -> Value<'_> {
        let text = self.text(row);
        let number = text.as_deref().and_then(|text| number::parse(text.trim(), self.mark));
        let number = number.filter(|number| number.unit.is_none() || number.unit == self.unit);
        number.map_or(Value::Null, |number| Value::Bytes(number.sort_key().into()))
    }
}
