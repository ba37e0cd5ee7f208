//! One pass over a column's text in one format.

use std::cell::Cell;
use std::rc::Rc;

use super::number::{self, DecimalMark};
use super::{MISSING, ValueFormat, Values, is_missing_marker, natural, time, trimmed, zone};
use crate::table::block::with_texts;
use crate::table::column::{ColumnRef, Value};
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
    /// Whether a time names its region, which only the full build can read.
    pub lacks_regions: bool,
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
                let Some(time::Time { day_first, month_first }) = time::parse(text) else {
                    tally.lacks_regions |= zone::is_beyond_this_build(text);
                    return None;
                };
                let (own, rival) =
                    if format == ValueFormat::DayFirst { (day_first, month_first) } else { (month_first, day_first) };
                tally.note_rival(row, own.is_some() && own != rival, rival.is_some());
                own
            };
            each_cell(cells, rows, |texts, _| time::Iso::Usual.instants(texts), read).await
        }
        #[cfg(feature = "full")]
        ValueFormat::UnitsDecimalPoint => return measures(cells, rows, format, DecimalMark::Point).await,
        #[cfg(feature = "full")]
        ValueFormat::UnitsDecimalComma => return measures(cells, rows, format, DecimalMark::Comma).await,
        ValueFormat::Natural => return any_text(cells, rows, format, natural::key),
        ValueFormat::Version => return any_text(cells, rows, format, natural::version_key),
        ValueFormat::Hexadecimal => return any_text(cells, rows, format, natural::hexadecimal_key),
        #[cfg(feature = "full")]
        ValueFormat::Json => return json(cells, rows).await,
        #[cfg(feature = "full")]
        ValueFormat::Pattern(pattern) => {
            let pattern = super::pattern::Pattern::new(&pattern).ok();
            // An edit writes its times in ISO.
            let read = |text: &str, _, _: &mut _, _: &mut _| {
                pattern.as_ref()?.read(text).or_else(|| time::plain_instant(text))
            };
            each_cell(cells, rows, |_, _| None, read).await
        }
        _ => {
            let years = if chosen { ANY_YEAR } else { LIKELY_YEAR };
            let read = |text: &str, _, _: &mut _, _: &mut _| {
                if format == ValueFormat::CompactDate {
                    return time::parse_compact(text);
                }
                if format == ValueFormat::EpochMixed
                    && let Some(instant) = time::plain_instant(text)
                {
                    return Some(instant);
                }
                let number =
                    number::parse(text, DecimalMark::Point).or_else(|| number::parse(text, DecimalMark::Comma))?;
                let in_unit = |scale| number.scaled(scale).filter(|micros| micros.abs() < LIKELY_YEAR.end);
                let micros = match format.epoch_scale() {
                    Some(scale) => number.scaled(scale),
                    None => [6, 3, 0, -3].into_iter().find_map(in_unit),
                };
                micros.filter(|micros| years.contains(micros))
            };
            each_cell(cells, rows, |_, _| None, read).await
        }
    };
    Scan { format, values: Values::Integers { values: Rc::new(values), scale: 0 }, tally }
}

/// `read_block` is a fast path: it reads a whole block in which nothing is in doubt, or nothing.
async fn each_cell(
    cells: &ColumnRef,
    rows: usize,
    read_block: impl Fn(&[Option<&str>], &Tally) -> Option<Vec<i64>>,
    mut read: impl FnMut(&str, usize, &mut Vec<i64>, &mut Tally) -> Option<i64>,
) -> (Vec<i64>, Tally) {
    let (mut values, mut tally) = (Vec::with_capacity(rows), Tally::default());
    let mut visit = |texts: &[Option<&str>]| {
        if let Some(block) = read_block(texts, &tally) {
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

fn any_text(cells: &ColumnRef, rows: usize, format: ValueFormat, key: fn(&str) -> Vec<u8>) -> Scan {
    let values = Values::keyed(cells, move |text| Some(Value::Bytes(key(text).into())));
    Scan { format, values, tally: Tally { readable: rows, ..Tally::default() } }
}

#[cfg(feature = "full")]
async fn measures(cells: &ColumnRef, rows: usize, format: ValueFormat, mark: DecimalMark) -> Scan {
    let mut units = super::units::Units::new(mark);
    let (_, tally) = each_cell(cells, rows, |_, _| None, |text, _, _, _| units.learn(text).then_some(0)).await;
    Scan { format, values: Values::keyed(cells, move |text| units.amount(text).map(Value::of_float)), tally }
}

#[cfg(feature = "full")]
async fn json(cells: &ColumnRef, rows: usize) -> Scan {
    let mut shape = super::nested::Shape::default();
    let (_, tally) = each_cell(cells, rows, |_, _| None, |text, _, _, _| shape.learn(text).then_some(0)).await;
    let values = Values::keyed(cells, move |text| Some(Value::Bytes(shape.key(text)?.into())));
    Scan { format: ValueFormat::Json, values, tally }
}

/// Numbers become integers at the column's largest count of decimals, unless one of them would overflow.
async fn numbers(cells: &ColumnRef, rows: usize, format: ValueFormat, mark: DecimalMark, rival: DecimalMark) -> Scan {
    let (scale, fits, mut unit) = (Cell::new(0), Cell::new(true), None);
    // Until a row has proved the mark, each that has one is weighed against the rival.
    let read_block = |texts: &[Option<&str>], tally: &Tally| {
        number::plain_numbers(texts, tally.proving_row.and(Some(mark)), scale.get())
    };
    let read = |text: &str, row, earlier: &mut Vec<i64>, tally: &mut Tally| {
        let number = number::parse(text, mark)?;
        if number.unit.is_some_and(|own| *unit.get_or_insert(own) != own) {
            return None;
        }
        if tally.proving_row.is_none() && text.bytes().any(|byte| byte == b'.' || byte == b',') {
            tally.note_rival(row, true, number::parse(text, rival).is_some());
        }
        if fits.get() && number.decimals() > scale.get() {
            let more = number.decimals() - scale.replace(number.decimals());
            fits.set(number.decimals() <= 18 && multiply(earlier, 10i64.pow(more as u32)));
        }
        let value = if fits.get() { number.scaled(scale.get()) } else { None };
        fits.set(value.is_some());
        Some(value.unwrap_or(0))
    };
    let (values, tally) = each_cell(cells, rows, read_block, read).await;
    let values = if fits.get() {
        Values::Integers { values: Rc::new(values), scale: scale.get() }
    } else {
        Values::keyed(cells, move |text| {
            let number = number::parse(text, mark).filter(|number| number.unit.is_none() || number.unit == unit)?;
            Some(Value::Bytes(number.sort_key().into()))
        })
    };
    Scan { format, values, tally }
}

fn multiply(values: &mut [i64], factor: i64) -> bool {
    let mut present = values.iter_mut().filter(|value| **value != MISSING);
    present.all(|value| value.checked_mul(factor).map(|product| *value = product).is_some())
}
