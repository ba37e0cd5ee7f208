//! Sorts a file's records into rows, blank lines, notes and bad rows, one slice of text after another.

use super::cells::Fields;
use super::layout::{self, Layout};
use super::sample::DELIMITERS;
use super::scan::{Dialect, Quoting, Record, Scanner};
use crate::error::{ErrorCode, Result};
use crate::read::text::{LineCounter, is_comment, is_second_half_of_crlf, without_bom};
use crate::read::{FileFormat, ReadOptions, ReadReport, limits};
use crate::values::is_number_or_time;

pub const SLICE_BYTES: usize = 1 << 18;

pub struct RowReader {
    pub layout: Layout,
    pub options: ReadOptions,
    pub scanner: Scanner,
    pub rows: Rows,
    /// The whole file's.
    size: usize,
    records: Vec<Record>,
}

pub struct Rows {
    pub spans: Vec<[u32; 2]>,
    pub report: ReadReport,
    pub short_rows: usize,
    pub crlfs: usize,
    pub notes: usize,
    /// The options to start again with, once a line shows that the first ones misled.
    pub correction: Option<ReadOptions>,
    lines: LineCounter,
}

impl RowReader {
    /// For a file of `size` bytes that starts with `text`.
    pub fn new(text: &str, size: usize, options: &ReadOptions) -> Result<Self> {
        let layout = layout::find(text, options)?;
        limits::check_shape(0, layout.width)?;
        let rows = Rows {
            spans: Vec::new(),
            report: ReadReport::new(FileFormat::Csv),
            short_rows: 0,
            crlfs: 0,
            notes: 0,
            correction: None,
            lines: LineCounter::default(),
        };
        let scanner = Scanner::new(layout.start, layout.dialect);
        Ok(Self { layout, options: options.clone(), scanner, rows, size, records: Vec::new() })
    }

    /// Stops short at a correction.
    pub fn read_slice(&mut self, text: &str) -> Result<()> {
        let Self { layout, options, scanner, rows, size, records } = self;
        scanner.field_ends.reserve_exact((*size / 64 + 1).saturating_sub(scanner.field_ends.len()));
        records.clear();
        scanner.advance(text, SLICE_BYTES, records);
        let fields = Fields { text, field_ends: &scanner.field_ends, dialect: layout.dialect };
        for record in &*records {
            if is_plain_row(record, fields, layout) {
                rows.spans.push([record.start as u32, record.end as u32]);
                continue;
            }
            rows.add(record, fields, layout, options)?;
            if rows.correction.is_some() {
                return Ok(());
            }
        }
        if scanner.position() == SLICE_BYTES {
            // Room for as many rows as the first slice suggests: growing would copy them all.
            rows.spans.reserve_exact((rows.spans.len() * (*size / SLICE_BYTES + 1)).min(limits::MAX_ROWS));
        }
        limits::check_shape(rows.spans.len(), 0)
    }
}

impl Rows {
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
    Scanner::new(0, Dialect { backslash_escapes: true, ..layout.dialect }).advance(line, line.len() + 1, &mut records);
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
