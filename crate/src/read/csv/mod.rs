//! Delimited text. A table is the text itself plus an index; no cell is copied or converted.

mod cells;
mod header;
mod layout;
mod notes;
mod sample;
mod scan;

use std::rc::Rc;

use serde::Serialize;
use ts_rs::TS;

use super::text::{LineCounter, is_comment, is_second_half_of_crlf, without_bom};
use super::{FileFormat, ReadOptions, ReadReport, limits, unique_names};
use crate::error::{ErrorCode, Result};
use crate::table::{Field, Table};
use crate::values::is_number_or_time;
use crate::work::pause;
use cells::{CsvColumn, CsvIndex, Fields};
use layout::Layout;
use sample::DELIMITERS;
use scan::{Dialect, Quoting, Record, Scanner};

const SLICE_BYTES: usize = 1 << 18;

/// The choices made in reading a CSV file. Each has an option of the same name.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CsvReport {
    pub delimiter: char,
    pub header: bool,
    pub skip_lines: usize,
    pub space_after_delimiter: bool,
    pub backslash_escapes: bool,
    /// Rows with too few fields, padded with nulls.
    pub short_rows: usize,
    /// How many of the lines set aside are comments, repeated headers or footers. `keepNotes` reads them as rows.
    pub notes: usize,
    /// What only generated jobs need to know.
    #[serde(skip)]
    pub trailing_delimiter: bool,
    #[serde(skip)]
    pub mixed_line_ends: bool,
}

pub async fn read(text: String, options: &ReadOptions) -> Result<Table> {
    let mut settled = options.clone();
    let (layout, rows) = loop {
        let layout = layout::find(&text, &settled)?;
        limits::check_shape(0, layout.width)?;
        let rows = Rows::read(&text, &layout, &settled).await?;
        match rows.correction {
            Some(corrected) => settled = corrected,
            None => break (layout, rows),
        }
    };
    let Rows { spans, field_ends, mut report, mut short_rows, mut notes, crlfs, .. } = rows;
    let lines = spans.len() + usize::from(layout.header.is_some()) + report.blank.count + report.set_aside.count;
    let mixed_line_ends = crlfs > 0 && crlfs + usize::from(!text.ends_with(['\r', '\n'])) < lines;
    let skip_lines = LineCounter::default().line_at(&text, layout.start) - 1;
    let mut index = CsvIndex::new(text, field_ends, layout.dialect, spans);
    if options.keep_notes != Some(true) {
        let rows = notes::rows_above_footer(&index, layout.width, short_rows).await;
        short_rows -= (rows..index.row_count()).filter(|&row| layout.width > 1 && index.is_one_field(row)).count();
        notes += index.row_count() - rows;
        index.remove_from(rows, |line, text| report.set_aside(line, text));
    }
    report.csv = Some(CsvReport {
        delimiter: layout.dialect.delimiter.into(),
        header: layout.header.is_some(),
        skip_lines,
        space_after_delimiter: layout.dialect.space_after_delimiter,
        backslash_escapes: layout.dialect.backslash_escapes,
        short_rows,
        notes,
        trailing_delimiter: layout.trailing_delimiter,
        mixed_line_ends,
    });
    let (row_count, index) = (index.row_count(), Rc::new(index));
    let names = unique_names(layout.header.unwrap_or_else(|| vec![String::new(); layout.width]));
    let field = |(column, name)| Field::text(name, Rc::new(CsvColumn(index.clone(), column)));
    Ok(Table::new(names.into_iter().enumerate().map(field).collect(), row_count, vec![report]))
}

/// Sorts records into rows, blank lines, notes and bad rows.
struct Rows {
    spans: Vec<[u32; 2]>,
    field_ends: Vec<u64>,
    report: ReadReport,
    lines: LineCounter,
    short_rows: usize,
    crlfs: usize,
    notes: usize,
    /// The options to start again with, once a line shows that the first ones misled.
    correction: Option<ReadOptions>,
}

impl Rows {
    async fn read(text: &str, layout: &Layout, options: &ReadOptions) -> Result<Self> {
        let mut rows = Self {
            spans: Vec::new(),
            field_ends: Vec::new(),
            report: ReadReport::new(FileFormat::Csv),
            lines: LineCounter::default(),
            short_rows: 0,
            crlfs: 0,
            notes: 0,
            correction: None,
        };
        let mut scanner = Scanner::new(text, layout.start, layout.dialect);
        scanner.field_ends.reserve_exact(text.len() / 64 + 1);
        let mut records = Vec::new();
        while !scanner.is_done() {
            if scanner.position() > 0 {
                pause("Reading rows", scanner.position(), text.len()).await;
            }
            records.clear();
            scanner.advance(SLICE_BYTES, &mut records);
            let fields = Fields { text, field_ends: &scanner.field_ends, dialect: layout.dialect };
            for record in &records {
                if is_plain_row(record, fields, layout) {
                    rows.spans.push([record.start as u32, record.end as u32]);
                    continue;
                }
                rows.add(record, fields, layout, options)?;
                if rows.correction.is_some() {
                    return Ok(rows);
                }
            }
            limits::check_shape(rows.spans.len(), 0)?;
            if scanner.position() == SLICE_BYTES {
                // Room for as many rows as the first slice suggests: growing would copy them all.
                rows.spans.reserve_exact((rows.spans.len() * (text.len() / SLICE_BYTES + 1)).min(limits::MAX_ROWS));
            }
        }
        rows.field_ends = scanner.field_ends;
        Ok(rows)
    }

    #[inline]
    fn add(&mut self, record: &Record, fields: Fields, layout: &Layout, options: &ReadOptions) -> Result<()> {
        let text = fields.text;
        if fields.is_blank(record) {
            if is_second_half_of_crlf(text, record.start) {
                self.crlfs += 1;
            } else if record.start < text.len() {
                self.report.blank.add(|| self.lines.line_at(text, record.start));
            }
            return Ok(());
        }
        let is_header = record.start == layout.start && layout.header.is_some();
        let is_regular = record.fields == layout.width && record.quoting == Quoting::Sound;
        let line = || &text[record.start..record.end];
        if !is_header && is_note(record, fields, layout) && options.keep_notes != Some(true) {
            self.notes += 1;
            self.report.set_aside(self.lines.line_at(text, record.start), line());
            return Ok(());
        }
        if layout.dialect.space_after_delimiter && options.space_after_delimiter.is_none() && !fields.is_spaced(record)
        {
            self.correction = Some(ReadOptions { space_after_delimiter: Some(false), ..options.clone() });
            return Ok(());
        }
        if !is_regular {
            if options.backslash_escapes.is_none() && needs_backslash_escapes(line(), layout) {
                self.correction = Some(ReadOptions { backslash_escapes: Some(true), ..options.clone() });
                return Ok(());
            }
            if let Some(problem) = problem(record, fields, layout) {
                let number = self.lines.line_at(text, record.start);
                if is_header {
                    return Err(ErrorCode::BadRow.because(format!("The header on line {number} {problem}.")));
                }
                return self.report.bad_row(options, number, line(), || problem);
            }
            self.short_rows += usize::from(record.fields < layout.width);
        }
        if !is_header {
            self.spans.push([record.start as u32, record.end as u32]);
        }
        Ok(())
    }
}

/// The fast path: a record that needs none of the checks in `Rows::add`.
#[inline(always)]
fn is_plain_row(record: &Record, fields: Fields, layout: &Layout) -> bool {
    record.fields == layout.width
        && matches!(record.quoting, Quoting::Sound)
        && !layout.dialect.space_after_delimiter
        && !is_as_long_as_header(record, layout)
        && !fields.is_blank(record)
}

/// With or without a BOM.
#[inline(always)]
fn is_as_long_as_header(record: &Record, layout: &Layout) -> bool {
    matches!((record.end - record.start).wrapping_sub(layout.header_bytes), 0 | 3)
}

/// A comment, or the header again where files were joined end to end.
#[inline]
fn is_note(record: &Record, fields: Fields, layout: &Layout) -> bool {
    let text = fields.text;
    let line = || &text[record.start..record.end];
    if record.fields != layout.width {
        let is_prose = || record.fields == 1 || !layout.dialect.space_after_delimiter && fields.is_spaced(record);
        return is_comment(line()) && line().contains(char::is_alphabetic) && is_prose();
    }
    is_as_long_as_header(record, layout)
        && layout.header.is_some()
        && layout.width > 1
        && without_bom(line()) == &text[layout.start..][..layout.header_bytes]
}

/// Whether a line that doesn't fit the table would fit, read as Spark writes quotes.
fn needs_backslash_escapes(line: &str, layout: &Layout) -> bool {
    if layout.dialect.backslash_escapes || !line.contains("\\\"") {
        return false;
    }
    let mut records = Vec::new();
    Scanner::new(line, 0, Dialect { backslash_escapes: true, ..layout.dialect }).advance(line.len() + 1, &mut records);
    matches!(records[..], [record] if record.fields == layout.width && record.quoting == Quoting::Sound)
}

fn problem(record: &Record, fields: Fields, layout: &Layout) -> Option<String> {
    // In a short row, a stray quote has most likely swallowed a separator.
    if record.quoting == Quoting::Unclosed || record.quoting == Quoting::Stray && record.fields < layout.width {
        return Some("has a quote that is not closed".into());
    }
    if record.fields < layout.width {
        let (other, own) = (other_delimiter(record, fields, layout)?, char::from(layout.dialect.delimiter));
        return Some(format!("is separated by {other:?} where the table has {own:?}"));
    }
    let only_trails = || {
        layout.trailing_delimiter
            && record.fields == layout.width + 1
            && fields.raw(record).last().is_some_and(|last| last.trim().is_empty())
    };
    (record.fields > layout.width && !only_trails())
        .then(|| format!("has {} fields where the table has {}", record.fields, layout.width))
}

/// The delimiter that would give a short row all its fields: the row comes from a file in another dialect.
fn other_delimiter(record: &Record, fields: Fields, layout: &Layout) -> Option<char> {
    let text = &fields.text[record.start..record.end];
    let line = text.as_bytes();
    // The table's own delimiter may be in it only as a decimal comma.
    let is_decimal_comma = |at: usize| line[at] == b',' && line.get(at + 1).is_some_and(u8::is_ascii_digit);
    let mut own = memchr::memchr_iter(layout.dialect.delimiter, line);
    if !own.all(is_decimal_comma) || line.contains(&b'"') {
        return None;
    }
    let is_separator = |at: &usize| line.get(at + 1) != Some(&b' ');
    let fits = |&other: &u8| memchr::memchr_iter(other, line).filter(is_separator).count() + 1 == layout.width;
    DELIMITERS.into_iter().find(fits).filter(|_| !is_number_or_time(text)).map(char::from)
}
