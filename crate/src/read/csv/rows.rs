//! Sorts a file's records into rows, blank lines and notes, one slice of text after another.

use super::cells::Fields;
use super::layout::{self, Layout};
use super::sample::DELIMITERS;
use super::scan::{Dialect, Quoting, Record, Scanner};
use crate::error::{FileError, Result, RowProblem};
use crate::read::bounds::{count_rows, header_or_row, is_trimming, lines_to_end};
use crate::read::question::about_line;
use crate::read::text::{LineCounter, is_comment, is_second_half_of_crlf, line_at, lines, without_bom};
use crate::read::{Lines, ReadOptions, limits};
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

#[derive(Default)]
pub struct Rows {
    pub spans: Vec<[u32; 2]>,
    /// Those among the `spans` that don't fit the table. They wait until it is known where the footer starts.
    pub misfits: Vec<Record>,
    pub notes: Vec<[u32; 2]>,
    pub blank: Lines,
    pub short_rows: usize,
    pub crlfs: usize,
    /// The options to start again with, once a line shows that the first ones misled.
    pub correction: Option<ReadOptions>,
    lines: LineCounter,
}

impl RowReader {
    /// For a file of `size` bytes that starts with `text`.
    pub fn new(text: &str, size: usize, options: &ReadOptions) -> Result<Self> {
        let layout = layout::find(text, options)?;
        limits::check_shape(0, layout.width)?;
        let scanner = Scanner::new(layout.first.start, layout.dialect);
        Ok(Self { layout, options: options.clone(), scanner, rows: Rows::default(), size, records: Vec::new() })
    }

    /// Stops short at a correction.
    pub fn read_slice(&mut self, text: &str) -> Result<()> {
        let Self { layout, options, scanner, rows, size, records } = self;
        scanner.field_ends.reserve_exact((*size / 64 + 1).saturating_sub(scanner.field_ends.len()));
        records.clear();
        scanner.advance(text, SLICE_BYTES, records);
        let fields = Fields { text, field_ends: &scanner.field_ends, dialect: layout.dialect };
        let mut rest = &records[..];
        while let [record, later @ ..] = rows.add_plain(rest, fields, layout) {
            rest = later;
            rows.add(record, fields, layout, options)?;
            if rows.correction.is_some() {
                return Ok(());
            }
        }
        if scanner.position() == SLICE_BYTES {
            // Room for as many rows as the first slice suggests: growing would copy them all.
            rows.spans.reserve_exact((rows.spans.len() * (*size / SLICE_BYTES + 1)).min(limits::MAX_ROWS));
        }
        limits::check_shape(rows.spans.len().max(rows.notes.len()), 0)
    }
}

impl Rows {
    /// Moves the footer from the rows to the notes, and returns how many lines it takes.
    pub async fn set_footer_aside(&mut self, fields: Fields<'_>, width: usize, options: &ReadOptions) -> Result<usize> {
        let (text, spans) = (fields.text, &self.spans);
        let kept = match options.footer_lines {
            Some(count @ 1..) => {
                let start = lines(text.trim_end()).nth_back(count - 1).map_or(0, |(start, _)| start);
                spans.partition_point(|row| (row[0] as usize) < start)
            }
            None if !options.keeps_notes() => {
                count_rows(text, spans.len(), width, &|rows| {
                    fields.lines(spans[rows].iter().map(|&row| fields.record(row)))
                })
                .await?
            }
            _ => spans.len(),
        };
        let footer_lines = spans.get(kept).map_or(0, |row| lines_to_end(text, row[0] as usize));
        for row in self.spans.drain(kept..).rev() {
            if self.misfits.pop_if(|last| last.start == row[0] as usize).is_none() {
                self.short_rows -= usize::from(fields.record(row).fields < width);
            }
            self.notes.push(row);
        }
        Ok(footer_lines)
    }

    /// The fast path. It returns the records from the first that may need one of the checks in `add`.
    #[inline(never)]
    fn add_plain<'r>(&mut self, records: &'r [Record], fields: Fields, layout: &Layout) -> &'r [Record] {
        let is_below_header = records.first().is_some_and(|record| record.start >= layout.rows_start);
        if !is_below_header || layout.dialect.space_after_delimiter {
            return records;
        }
        for (place, record) in records.iter().enumerate() {
            if record.fields == layout.width
                && matches!(record.quoting, Quoting::Sound)
                && (fields.text.as_bytes().get(record.start).is_some_and(|&first| starts_only_rows(first, layout))
                    || !is_like_header(record, fields.text, layout) && !fields.is_blank(record))
            {
                self.spans.push(span(record));
            } else if is_within_crlf(record, fields.text) {
                self.crlfs += 1;
            } else {
                return &records[place..];
            }
        }
        &[]
    }

    fn add(&mut self, record: &Record, fields: Fields, layout: &Layout, options: &ReadOptions) -> Result<()> {
        let (text, is_header) = (fields.text, record.start == layout.first.start && layout.header.is_some());
        if is_within_crlf(record, text) {
            self.crlfs += 1;
            return Ok(());
        }
        if fields.is_blank(record) {
            if record.start < text.len() {
                self.blank.add(|| self.lines.line_at(text, record.start));
            }
            return Ok(());
        }
        if !is_header
            && (record.start < layout.rows_start || !options.keeps_notes() && is_note(record, fields, layout)?)
        {
            self.notes.push(span(record));
            return Ok(());
        }
        if layout.dialect.space_after_delimiter && options.space_after_delimiter.is_none() && !fields.is_spaced(record)
        {
            self.correction = Some(ReadOptions { space_after_delimiter: Some(false), ..options.clone() });
            return Ok(());
        }
        let is_regular = record.fields == layout.width && record.quoting == Quoting::Sound;
        if !is_regular
            && options.backslash_escapes.is_none()
            && needs_backslash_escapes(&text[record.start..record.end], layout)
        {
            self.correction = Some(ReadOptions { backslash_escapes: Some(true), ..options.clone() });
            return Ok(());
        }
        match problem(record, fields, layout) {
            Some(problem) if is_header => {
                return Err(about_line(FileError::BadHeader(problem).into(), text, record.start));
            }
            Some(_) => self.misfits.push(*record),
            None => self.short_rows += usize::from(record.fields < layout.width),
        }
        self.spans.extend((!is_header).then(|| span(record)));
        Ok(())
    }
}

#[inline(always)]
pub fn span(record: &Record) -> [u32; 2] {
    [record.start as u32, record.end as u32]
}

/// Most rows show in their first byte that they are neither blank nor a header.
#[inline(always)]
fn starts_only_rows(byte: u8, layout: &Layout) -> bool {
    (b'0'..=b'z').contains(&byte) && !layout.is_in_first[usize::from(byte)]
}

#[inline(always)]
fn is_within_crlf(record: &Record, text: &str) -> bool {
    record.start == record.end && is_second_half_of_crlf(text, record.start)
}

/// As long as the header, with or without a BOM, and of the same letters in any order and case.
#[inline(always)]
fn is_like_header(record: &Record, text: &str, layout: &Layout) -> bool {
    let (own, bytes) = (layout.first.len(), text.as_bytes());
    // Many rows have its length, at random. Few also have its letters in two places, so one branch takes all three.
    let fits =
        |back: usize| bytes.get(record.end.wrapping_sub(back)).is_some_and(|&it| layout.is_in_first[usize::from(it)]);
    let has_length = (record.end - record.start).wrapping_sub(own) <= '\u{feff}'.len_utf8();
    has_length & fits(own - own / 8) & fits(own - own / 2)
        && has_same_sum(&text[record.start..record.end], &text[layout.first.clone()])
}

#[cold]
#[inline(never)]
fn has_same_sum(line: &str, header: &str) -> bool {
    let sum = |line: &str| (line.len(), line.bytes().map(|byte| usize::from(byte | 0x20)).sum::<usize>());
    sum(without_bom(line)) == sum(header)
}

/// A comment, a rule, a count of rows, or the header again where files were joined end to end.
#[inline]
fn is_note(record: &Record, fields: Fields, layout: &Layout) -> Result<bool> {
    let (text, header) = (fields.text, &layout.first);
    let line = &text[record.start..record.end];
    if record.fields != layout.width {
        let is_prose = || record.fields == 1 || !layout.dialect.space_after_delimiter && fields.is_spaced(record);
        let is_comment = is_comment(line) && line.contains(char::is_alphabetic) && is_prose();
        return Ok(is_comment || record.fields == 1 && is_trimming(line));
    }
    let is_header = layout.header.is_some() && without_bom(line).eq_ignore_ascii_case(&text[header.clone()]);
    if is_header && !layout.is_header_sure {
        return Err(header_or_row(text, header.start, Some(line_at(text, record.start))));
    }
    Ok(is_header)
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

pub fn problem(record: &Record, fields: Fields, layout: &Layout) -> Option<RowProblem> {
    // In a short row, a stray quote has most likely swallowed a separator.
    if record.quoting == Quoting::Unclosed || record.quoting == Quoting::Stray && record.fields < layout.width {
        return Some(RowProblem::UnclosedQuote);
    }
    if record.fields < layout.width {
        let (found, expected) = (other_delimiter(record, fields, layout)?, char::from(layout.dialect.delimiter));
        return Some(RowProblem::OtherDelimiter { found, expected });
    }
    if record.fields == layout.width {
        return is_header_reordered(record, fields, layout).then_some(RowProblem::ReorderedHeader);
    }
    let only_trails = || {
        layout.trailing_delimiter
            && record.fields == layout.width + 1
            && fields.raw(record).last().is_some_and(|last| last.trim().is_empty())
    };
    (!only_trails()).then_some(RowProblem::TooManyFields { found: record.fields, expected: layout.width })
}

/// The rows below such a line would have their cells under the wrong names.
fn is_header_reordered(record: &Record, fields: Fields, layout: &Layout) -> bool {
    let Some(names) = layout.header.as_ref().filter(|_| is_like_header(record, fields.text, layout)) else {
        return false;
    };
    let cells = Vec::from_iter(fields.cells(record).map(Option::unwrap_or_default));
    cells != *names && names.iter().all(|name| cells.iter().any(|cell| cell == name))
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
