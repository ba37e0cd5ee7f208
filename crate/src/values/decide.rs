//! Decides a column's type and format from all of its cells.

use std::rc::Rc;

use super::ValueFormat::*;
use super::scan::{Scan, scan};
use super::{ColumnValues, MISSING, Purpose, Reading, Unreadable, ValueFormat, ValueOptions, ValueType, Values};
use super::{is_missing_marker, is_number_or_time, time};
use crate::error::{Error, ErrorCode, Result};
use crate::table::column::{ColumnType, Value, as_text};
use crate::table::{Field, Table};
use crate::words::{counted, listed, quoted, row_number};
use crate::work::Slices;

const EPOCHS: [ValueFormat; 4] = [EpochSeconds, EpochMilliseconds, EpochMicroseconds, EpochNanoseconds];
/// The first rows pick which format to try first, so that most columns are read once.
const SAMPLE: usize = 64;

impl ValueFormat {
    fn kind(self) -> ValueType {
        if matches!(self, DecimalPoint | DecimalComma) { ValueType::Number } else { ValueType::Time }
    }

    fn spellings(self) -> (&'static str, &'static str) {
        match self {
            DecimalPoint => ("decimalPoint", "Decimal point (1,234.5)"),
            DecimalComma => ("decimalComma", "Decimal comma (1.234,5)"),
            DayFirst => ("dayFirst", "Day first (31/12)"),
            MonthFirst => ("monthFirst", "Month first (12/31)"),
            CompactDate => ("compactDate", "Dates like 20241231"),
            EpochSeconds => ("epochSeconds", "Seconds since 1970"),
            EpochMilliseconds => ("epochMilliseconds", "Milliseconds since 1970"),
            EpochMicroseconds => ("epochMicroseconds", "Microseconds since 1970"),
            EpochNanoseconds => ("epochNanoseconds", "Nanoseconds since 1970"),
        }
    }
}

pub struct ColumnReader<'a> {
    pub table: &'a Table,
    pub field: &'a Field,
    pub purpose: Purpose,
    pub options: ValueOptions,
}

impl ColumnReader<'_> {
    pub async fn read(&self) -> Result<ColumnValues> {
        let Field { kind, cells, tick_nanos, .. } = self.field;
        let wanted = self.wanted()?;
        if wanted == Some(ValueType::Text) {
            return Ok(self.plain(ValueType::Text, Values::Cells(as_text(cells))));
        }
        if let (Some(tick_nanos), Purpose::Time) = (*tick_nanos, self.purpose) {
            return Ok(self.plain(ValueType::Time, self.typed_instants(tick_nanos).await));
        }
        let own = match kind {
            ColumnType::Text => return self.read_text(wanted).await,
            ColumnType::Timestamp | ColumnType::Date => ValueType::Time,
            ColumnType::Integer | ColumnType::Decimal | ColumnType::Float | ColumnType::Boolean => ValueType::Number,
            ColumnType::Binary | ColumnType::Nested | ColumnType::Other => ValueType::Text,
        };
        if wanted.is_some_and(|wanted| wanted != own) {
            return self.read_text(wanted).await;
        }
        Ok(self.plain(own, Values::Cells(cells.clone())))
    }

    fn wanted(&self) -> Result<Option<ValueType>> {
        let needed = (self.purpose == Purpose::Time).then_some(ValueType::Time);
        let mut kinds = [needed, self.options.kind, self.options.format.map(ValueFormat::kind)].into_iter().flatten();
        let wanted = kinds.next();
        if kinds.any(|kind| Some(kind) != wanted) {
            let message = format!("The type and format given for {} don't fit its use.", quoted(&self.field.name));
            return Err(ErrorCode::InvalidRecipe.because(message));
        }
        Ok(wanted)
    }

    fn plain(&self, kind: ValueType, values: Values) -> ColumnValues {
        ColumnValues { reading: Reading { column: self.field.name.clone(), kind, format: None }, values, doubt: None }
    }

    async fn typed_instants(&self, tick_nanos: i64) -> Values {
        // Far past the year 9999, and still leaves room to add any interval.
        const LIMIT: i64 = i64::MAX / 2;
        let mut values = Vec::with_capacity(self.table.rows);
        let convert = |row| {
            values.push(match self.field.cells.value(row) {
                Value::Int(nanos) if tick_nanos == 1 => nanos.div_euclid(1000),
                Value::Int(ticks) => ticks.saturating_mul(tick_nanos / 1000).clamp(-LIMIT, LIMIT),
                _ => MISSING,
            });
        };
        Slices::new("Reading times", self.table.rows).for_each(convert).await;
        Values::Integers { values: Rc::new(values), scale: 0 }
    }

    async fn read_text(&self, wanted: Option<ValueType>) -> Result<ColumnValues> {
        let best = self.best_scan(wanted).await;
        let tally = &best.tally;
        if wanted.is_none() && (tally.readable == 0 || tally.unreadable > tally.readable) {
            self.check_is_text()?;
            return Ok(self.plain(ValueType::Text, Values::Cells(self.field.cells.clone())));
        }
        if tally.unreadable > 0 && self.options.unreadable != Some(Unreadable::Null) {
            return Err(self.unreadable(&best));
        }
        let mut doubt = None;
        if let (Some(row), None, Some(rival)) = (tally.telling_row, tally.proving_row, best.format.rival())
            && self.options.format.is_none()
            && !self.is_plainly_a_point(&best)
        {
            let other = scan(&self.field.cells, self.table.rows, rival, false).await;
            doubt = Some((other.values, self.question(row, [best.format, rival])));
        }
        let format = Some(best.format).filter(|format| tally.telling_row.is_some() || format.rival().is_none());
        let reading = Reading { column: self.field.name.clone(), kind: best.format.kind(), format };
        Ok(ColumnValues { reading, values: best.values, doubt })
    }

    async fn best_scan(&self, wanted: Option<ValueType>) -> Scan {
        let (cells, rows) = (&self.field.cells, self.table.rows);
        let formats = match (self.options.format, wanted) {
            (Some(format), _) => return scan(cells, rows, format, true).await,
            (_, Some(ValueType::Number)) => vec![DecimalPoint, DecimalComma],
            (_, Some(ValueType::Time)) => [DayFirst, MonthFirst, CompactDate].into_iter().chain(EPOCHS).collect(),
            _ => vec![DecimalPoint, DecimalComma, DayFirst, MonthFirst],
        };
        let mut likeliest = Vec::new();
        for format in formats {
            likeliest.push((scan(cells, rows.min(SAMPLE), format, false).await.tally.unreadable, format));
        }
        // Dates like 20240301100000 are also milliseconds in the year 2611, which one typing error must not decide.
        let compact = scan(cells, rows.min(SAMPLE), CompactDate, false).await.tally;
        if wanted == Some(ValueType::Time) && compact.readable > compact.unreadable {
            likeliest.retain(|(_, format)| !EPOCHS.contains(format));
        }
        likeliest.sort_by_key(|(unreadable, _)| *unreadable);
        let mut best = scan(cells, rows, likeliest[0].1, false).await;
        for &(unreadable_in_sample, format) in &likeliest[1..] {
            if unreadable_in_sample < best.tally.unreadable {
                let other = scan(cells, rows, format, false).await;
                if other.tally.unreadable < best.tally.unreadable {
                    best = other;
                }
            }
        }
        best
    }

    /// Fails for a column that is plainly of numbers or times, in a form that can't be read: text order would mislead.
    fn check_is_text(&self) -> Result<()> {
        let cells = (0..self.table.rows.min(SAMPLE)).filter_map(|row| Some((row, self.field.cells.text(row)?)));
        let cells: Vec<_> = cells.filter(|(_, text)| !is_missing_marker(text.trim())).collect();
        let Some((row, first)) = cells.first() else { return Ok(()) };
        let all = |test: &dyn Fn(&str) -> bool| cells.iter().all(|(_, text)| test(text.trim()));
        let unit = without_last_word(first.trim()).map(|(_, word)| word);
        let is_zoned = |text: &str| {
            without_last_word(text).is_some_and(|(rest, _)| rest.contains(':') && time::parse(rest).is_some())
        };
        let lacks_year = |text: &str| {
            text.contains(|c: char| c.is_ascii_digit())
                && text.contains(char::is_alphabetic)
                && time::parse(&format!("{text} 2024")).is_some()
        };
        let has_unit = |text: &str| {
            without_last_word(text).is_some_and(|(rest, word)| Some(word) == unit && is_number_or_time(rest))
        };
        let holds = match () {
            () if all(&is_zoned) => "times in a zone that is unknown or has several meanings",
            () if all(&lacks_year) => "dates without a year",
            () if all(&has_unit) => "numbers with a unit",
            () => return Ok(()),
        };
        Err(self.offer_text(ErrorCode::UnreadableValues.because(format!(
            "The column {} holds {holds}, such as {}. Fix the data, or set its type to \"text\" to order it as text.",
            quoted(&self.field.name),
            self.cell(*row),
        ))))
    }

    fn offer_text(&self, error: Error) -> Error {
        let as_text = ValueOptions { kind: Some(ValueType::Text), ..Default::default() };
        error.or_values("Order as text", &self.field.name, as_text)
    }

    /// `1.234` is in doubt only in files whose separator leaves the comma free to be a decimal mark.
    fn is_plainly_a_point(&self, scan: &Scan) -> bool {
        let has_no_comma = |row| self.field.cells.text(row).is_some_and(|text| !text.contains(','));
        let commas_are_free =
            self.table.reports.iter().any(|report| report.csv.as_ref().is_some_and(|csv| csv.delimiter != ','));
        scan.format == DecimalPoint && !commas_are_free && scan.tally.telling_row.is_some_and(has_no_comma)
    }

    fn cell(&self, row: usize) -> String {
        format!("{} in row {}", quoted(&self.field.cells.text(row).unwrap_or_default()), row_number(row))
    }

    fn offer_formats(&self, error: Error, formats: &[ValueFormat]) -> Error {
        formats.iter().fold(error, |error, &format| {
            error.or_values(
                format.spellings().1,
                &self.field.name,
                ValueOptions { format: Some(format), ..self.options },
            )
        })
    }

    fn question(&self, row: usize, formats: [ValueFormat; 2]) -> Error {
        let choice = match formats[0].kind() {
            ValueType::Time => "day or the month comes first",
            _ => "point or the comma is the decimal mark",
        };
        let [first, second] = formats.map(|format| format.spellings().0);
        let error = ErrorCode::AmbiguousValues.because(format!(
            "The column {} doesn't show whether the {choice}, as with {}, and that changes the answer. \
             Set its format to \"{first}\" or \"{second}\".",
            quoted(&self.field.name),
            self.cell(row),
        ));
        self.offer_formats(error, &formats)
    }

    fn unreadable(&self, scan: &Scan) -> Error {
        let (name, tally) = (&self.field.name, &scan.tally);
        let kind = if scan.format.kind() == ValueType::Time { "times" } else { "numbers" };
        let cells = listed(tally.first_unreadable.iter().map(|&row| self.cell(row)), tally.unreadable);
        if tally.readable == 0 {
            let error =
                ErrorCode::UnreadableValues.because(format!("The column {} holds no {kind}: {cells}.", quoted(name)));
            let first = self.field.cells.text(tally.first_unreadable[0]).unwrap_or_default();
            let may_be_epoch = kind == "times" && first.trim().parse::<f64>().is_ok();
            let message =
                format!("{error} If they count from 1970, set the unit as its format, such as \"epochSeconds\".");
            return if may_be_epoch { self.offer_formats(Error { message, ..error }, &EPOCHS) } else { error };
        }
        let like = tally.proving_row.map(|row| format!(" like {}", self.cell(row))).unwrap_or_default();
        let as_text = if self.purpose == Purpose::Ordering { ", or its type to \"text\"" } else { "" };
        let error = ErrorCode::UnreadableValues.because(format!(
            "The column {} holds {kind}{like}, but {} can't be read that way: {cells}. \
             Fix the data, or set unreadable to \"null\"{as_text}.",
            quoted(name),
            counted(tally.unreadable, "cell"),
        ));
        let error = self.offer_formats(error, self.options.format.and_then(ValueFormat::rival).as_slice());
        let error = error.or_values(
            "Count them as missing",
            name,
            ValueOptions { unreadable: Some(Unreadable::Null), ..self.options },
        );
        if self.purpose == Purpose::Ordering { self.offer_text(error) } else { error }
    }
}

fn without_last_word(text: &str) -> Option<(&str, &str)> {
    text.rsplit_once([' ', '\u{a0}']).filter(|(_, word)| !word.contains(|c: char| c.is_ascii_digit()))
}
