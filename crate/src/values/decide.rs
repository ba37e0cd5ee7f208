//! Decides a column's type and format from all of its cells.

use std::rc::Rc;

use super::ValueFormat::*;
use super::plain::{are_plain_values, is_mostly_text, is_plain_text};
use super::scan::{Scan, scan};
use super::{ColumnValues, MISSING, Purpose, Reading, Unreadable, ValueFormat, ValueOptions, ValueType, Values};
use crate::error::{Cells, ColumnError, Error, MAX_CHOICES, Result};
use crate::table::column::{ColumnType, Value, as_text};
use crate::table::{Field, Table};
use crate::work::Slices;

const EPOCHS: [ValueFormat; 4] = [EpochSeconds, EpochMilliseconds, EpochMicroseconds, EpochNanoseconds];
/// The first rows pick which format to try first, so that most columns are read once.
const SAMPLE: usize = 64;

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
        if wanted.is_some_and(|wanted| wanted != own) || self.options.format.is_some_and(ValueFormat::reads_spelling) {
            return self.read_text(wanted).await;
        }
        let read = self.plain(own, Values::Cells(cells.clone()));
        if own == ValueType::Number && wanted.is_none() { self.with_rivals(read, None).await } else { Ok(read) }
    }

    fn wanted(&self) -> Result<Option<ValueType>> {
        let needed = (self.purpose == Purpose::Time).then_some(ValueType::Time);
        let mut kinds = [needed, self.options.kind, self.options.format.map(ValueFormat::kind)].into_iter().flatten();
        let wanted = kinds.next();
        if kinds.any(|kind| Some(kind) != wanted) {
            return Err(self.error(ColumnError::OptionsMisfit));
        }
        if let Some(format @ (Pattern(_) | Json | UnitsDecimalPoint | UnitsDecimalComma)) = self.options.format {
            self.check_rare_format(format)?;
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
        if wanted.is_none() && is_plain_text(self.field, self.table.rows).await {
            return Ok(self.text());
        }
        if wanted.is_none() && is_mostly_text(self.field, self.table.rows).await {
            return self.read_codes().await;
        }
        let best = self.best_scan(wanted).await;
        let tally = &best.tally;
        if wanted.is_none() && (tally.readable == 0 || tally.unreadable > tally.readable) {
            return self.read_codes().await;
        }
        if tally.lacks_regions {
            return Err(Error::needs_full_engine());
        }
        if tally.unreadable > 0 && self.options.unreadable != Some(Unreadable::Null) {
            // "pending" and "#DIV/0!" are no other spelling of a value.
            let is_value = |text: &str| {
                let bytes = text.as_bytes();
                bytes.iter().any(u8::is_ascii_digit) && bytes[0] != b'#' || bytes.iter().all(u8::is_ascii_hexdigit)
            };
            let mut unread = tally.first_unreadable.iter().filter_map(|&row| self.field.cells.text(row));
            let is_open = self.options.format.is_none() && wanted != Some(ValueType::Number);
            if is_open && unread.any(|text| is_value(&text)) {
                return self.read_mixed(&best, wanted).await;
            }
            return Err(self.unreadable(&best, &[]));
        }
        let format = Some(best.format).filter(|format| tally.telling_row.is_some() || format.rival().is_none());
        let reading = Reading { column: self.field.name.clone(), kind: best.format.kind(), format };
        let (mut read, mut other) = (ColumnValues { reading, values: best.values.clone(), doubt: None }, None);
        if let (Some(row), None, Some(rival)) = (tally.telling_row, tally.proving_row, best.format.rival())
            && self.options.format.is_none()
            && !self.is_plainly_a_point(&best)
        {
            let other = other.insert(scan(&self.field.cells, self.table.rows, rival, false).await);
            read.doubt = Some((vec![other.values.clone()], self.question(row, [best.format, rival])));
        }
        if wanted.is_none() { self.with_rivals(read, other).await } else { Ok(read) }
    }

    /// `other` is the reading that `read` is already in doubt about.
    async fn with_rivals(&self, read: ColumnValues, other: Option<Scan>) -> Result<ColumnValues> {
        let is_plain = are_plain_values(self.field, self.table.rows, read.reading.kind, &read.values);
        if is_plain { Ok(read) } else { self.doubt_values(read, other).await }
    }

    pub(super) fn text(&self) -> ColumnValues {
        self.plain(ValueType::Text, Values::Cells(self.field.cells.clone()))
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
        let likeliest = crate::work::sorted_by(&likeliest, |a, b| a.0.cmp(&b.0));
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

    pub(super) fn offer_type(&self, error: Error, kind: ValueType) -> Error {
        let (label, unreadable) = match kind {
            ValueType::Text => ("Order as text", None),
            ValueType::Number => ("Order as plain numbers", self.options.unreadable),
            ValueType::Time => ("Order as times", self.options.unreadable),
        };
        error.or_values(label, &self.field.name, ValueOptions { kind: Some(kind), format: None, unreadable })
    }

    pub(super) fn offer_detection(&self, error: Error) -> Error {
        error.or_values("Detect the format", &self.field.name, ValueOptions::default())
    }

    /// `1.234` is in doubt only in files whose separator leaves the comma free to be a decimal mark.
    fn is_plainly_a_point(&self, scan: &Scan) -> bool {
        let has_no_comma = |row| self.field.cells.text(row).is_some_and(|text| !text.contains(','));
        let commas_are_free =
            self.table.reports.iter().any(|report| report.csv.as_ref().is_some_and(|csv| csv.delimiter != ','));
        scan.format == DecimalPoint && !commas_are_free && scan.tally.telling_row.is_some_and(has_no_comma)
    }

    pub(super) fn error(&self, kind: ColumnError) -> Error {
        Error::new(kind).in_column(&self.field.name)
    }

    pub(super) fn offer_formats(&self, error: Error, formats: &[ValueFormat]) -> Error {
        formats.iter().fold(error, |error, &format| {
            error.or_values(format.label(), &self.field.name, ValueOptions { format: Some(format), ..self.options })
        })
    }

    fn question(&self, row: usize, formats: [ValueFormat; 2]) -> Error {
        let error = self.error(ColumnError::TwoFormats { formats, example: self.field.cell(row) }).in_row(row);
        self.offer_formats(error, &formats)
    }

    /// `others` are readings that may fit better.
    pub(super) fn unreadable(&self, scan: &Scan, others: &[ValueFormat]) -> Error {
        let (name, format, tally) = (&self.field.name, scan.format, &scan.tally);
        let first = tally.first_unreadable.iter().map(|&row| self.field.cell(row)).collect();
        let (unreadable, row) = (Cells { first, count: tally.unreadable }, tally.first_unreadable[0]);
        if tally.readable == 0 {
            let is_number = self.field.cells.text(row).is_some_and(|text| text.trim().parse::<f64>().is_ok());
            let may_be_epoch = self.options.format.is_none() && format.kind() == ValueType::Time && is_number;
            let error = self.error(ColumnError::NoValues { format, unreadable, may_be_epoch }).in_row(row);
            if self.options.format.is_some() {
                return self.offer_detection(error);
            }
            let error = if may_be_epoch { self.offer_formats(error, &EPOCHS) } else { error };
            let room = MAX_CHOICES - error.choices().len();
            return self.offer_formats(error, &others[..others.len().min(room)]);
        }
        let like = tally.proving_row.map(|row| self.field.cell(row));
        let error = self.error(ColumnError::Unreadable { format, unreadable, like }).in_row(row);
        let error = self.offer_formats(error, &others[..others.len().min(MAX_CHOICES - 2)]);
        let error = self.offer_formats(error, self.options.format.and_then(ValueFormat::rival).as_slice());
        let error = error.or_values(
            "Count them as missing",
            name,
            ValueOptions { unreadable: Some(Unreadable::Null), ..self.options },
        );
        if self.purpose == Purpose::Ordering { self.offer_type(error, ValueType::Text) } else { error }
    }
}

/// What `doubt.rs` does in the full build.
#[cfg(not(feature = "full"))]
impl ColumnReader<'_> {
    fn check_rare_format(&self, _: ValueFormat) -> Result<()> {
        Err(Error::needs_full_engine())
    }

    async fn read_codes(&self) -> Result<ColumnValues> {
        Err(Error::needs_full_engine())
    }

    async fn read_mixed(&self, _: &Scan, _: Option<ValueType>) -> Result<ColumnValues> {
        Err(Error::needs_full_engine())
    }

    async fn doubt_values(&self, _: ColumnValues, _: Option<Scan>) -> Result<ColumnValues> {
        Err(Error::needs_full_engine())
    }
}
