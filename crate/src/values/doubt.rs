//! Reads the columns that are not plainly of one order, and asks about them.

use super::decide::ColumnReader;
use super::pattern::Pattern;
use super::rivals::Rivals;
use super::scan::Scan;
use super::{ColumnValues, Reading, ValueFormat, ValueType, Values};
use crate::error::{ColumnError, MAX_CHOICES, Result};
use crate::table::column::Value;

fn formats(scans: &[Scan]) -> Vec<ValueFormat> {
    scans.iter().map(|scan| scan.format).collect()
}

impl ColumnReader<'_> {
    fn rivals(&self) -> Rivals<'_> {
        Rivals { field: self.field, rows: self.table.rows }
    }

    pub(super) fn check_rare_format(&self, format: ValueFormat) -> Result<()> {
        let ValueFormat::Pattern(text) = format else { return Ok(()) };
        Pattern::new(&text).map(drop).map_err(|problem| {
            self.offer_detection(self.error(ColumnError::BadPattern { pattern: text.to_string(), problem }))
        })
    }

    /// A column that is neither words, nor numbers or times as they are usually written.
    pub(super) async fn read_codes(&self) -> Result<ColumnValues> {
        let (name, survey) = (&self.field.name, self.rivals().survey().await);
        let mut rivals = self.rivals().of_text(&survey).await;
        // Spark reads a JSON file's objects and arrays as values, but JSON in any other file's cells as text.
        if self.table.is_from_json() && formats(&rivals).first() == Some(&ValueFormat::Json) {
            let Scan { format, values, .. } = rivals.remove(0);
            let reading = Reading { column: name.clone(), kind: format.kind(), format: Some(format) };
            return Ok(ColumnValues { reading, values, doubt: None });
        }
        let Some((row, holds)) = survey.unread_times(name, &rivals) else {
            return Ok(self.doubting(self.text(), rivals));
        };
        let error = self.error(ColumnError::Unordered { holds, example: self.field.cell(row) }).in_row(row);
        let question = self.offer_formats(self.offer_type(error, ValueType::Text), &formats(&rivals));
        // Their order could be any, so the column may decide nothing unasked.
        let inverted = |text: &str| Some(Value::Bytes(text.bytes().chain([0]).map(|byte| !byte).collect()));
        let others = rivals.into_iter().map(|rival| rival.values).chain([Values::keyed(&self.field.cells, inverted)]);
        Ok(ColumnValues { doubt: Some((others.collect(), question)), ..self.text() })
    }

    /// A column in which `best` left cells unread that may be values, spelled another way.
    pub(super) async fn read_mixed(&self, best: &Scan, wanted: Option<ValueType>) -> Result<ColumnValues> {
        let survey = self.rivals().survey().await;
        if wanted.is_none() && survey.is_codes(&self.field.name) {
            return self.read_codes().await;
        }
        let mut rivals = self.rivals().of_text(&survey).await;
        rivals.splice(..0, self.rivals().epochs_in_any_unit().await.filter(|_| best.tally.readable > 0));
        rivals.retain(|rival| wanted.is_none_or(|wanted| rival.format.kind() == wanted));
        Err(self.unreadable(best, &formats(&rivals)))
    }

    /// `other` is the reading that `read` is already in doubt about.
    pub(super) async fn doubt_values(&self, read: ColumnValues, other: Option<Scan>) -> Result<ColumnValues> {
        let rivals = match read.reading.kind {
            ValueType::Time => self.rivals().of_times(&read.values).await,
            _ => self.rivals().of_numbers(&read.values).await,
        };
        Ok(if rivals.is_empty() { read } else { self.doubting(read, other.into_iter().chain(rivals).collect()) })
    }

    /// Adds the question to ask if one of `rivals` would keep other rows.
    fn doubting(&self, read: ColumnValues, mut rivals: Vec<Scan>) -> ColumnValues {
        rivals.truncate(MAX_CHOICES - 1);
        let Some(first) = rivals.first() else { return read };
        let error = self.error(ColumnError::SeveralOrders);
        let error = match read.reading.format.filter(|own| own.rival() == Some(first.format)) {
            Some(own) => self.offer_formats(error, &[own]),
            None => self.offer_type(error, read.reading.kind),
        };
        let question = self.offer_formats(error, &formats(&rivals));
        ColumnValues { doubt: Some((rivals.into_iter().map(|rival| rival.values).collect(), question)), ..read }
    }
}
