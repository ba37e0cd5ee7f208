//! Reads cells straight from the text, by counting the bits that the scan set.

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use super::scan::{Dialect, Quoting, Record, escape};
use crate::read::bounds::Line;
use crate::read::limits::MAX_COLUMNS;
use crate::table::block::BorrowedTexts;
use crate::table::bytes::{any_of, holds_any, lanes};
use crate::table::column::Column;
use crate::work::{BLOCK, gather, prefetch};

#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub text: &'a str,
    pub field_ends: &'a [u64],
    pub dialect: Dialect,
}

impl<'a> Fields<'a> {
    /// The field ends among 64 bytes. It begins at `start`, not at a word, so that like rows take like branches.
    #[inline(always)]
    fn window(&self, start: usize) -> u64 {
        let (word, shift) = (start / 64, start % 64);
        match self.field_ends.get(word..word + 2) {
            Some(&[low, high]) => low >> shift | high << 1 << (63 - shift),
            _ => self.field_ends.get(word).map_or(0, |last| last >> shift),
        }
    }

    /// Where the field lies that comes `skip` fields after the one at `start`. A short record is padded with empty ones.
    #[inline(always)]
    fn span(&self, mut start: usize, mut skip: usize, record_end: usize) -> Range<usize> {
        let (mut base, mut ends) = (start, self.window(start));
        if skip > 0 {
            while skip > ends.count_ones() as usize {
                skip -= ends.count_ones() as usize;
                base += 64;
                if base >= record_end {
                    return record_end..record_end;
                }
                ends = self.window(base);
            }
            for _ in 1..skip {
                ends &= ends - 1;
            }
            start = base + ends.trailing_zeros() as usize + 1;
            if start > record_end {
                return record_end..record_end;
            }
            ends &= ends - 1;
        }
        // The record's own end is among the field ends.
        while ends == 0 {
            base += 64;
            ends = self.window(base);
        }
        start..base + ends.trailing_zeros() as usize
    }

    /// The record of a row that was scanned.
    pub fn record(&self, [start, end]: [u32; 2]) -> Record {
        let (start, end) = (start as usize, end as usize);
        let next = |&start: &usize| Some(self.span(start, 0, end).end + 1).filter(|&next| next <= end);
        Record { start, end, fields: std::iter::successors(Some(start), next).count(), quoting: Quoting::Sound }
    }

    pub fn lines(self, records: impl Iterator<Item = Record>) -> Vec<Line<'a>> {
        let mut above = None;
        let line = |record: Record| Line {
            start: record.start,
            text: &self.text[record.start..record.end],
            // One more than the limit is enough to refuse the file.
            cells: self.cells(&record).take(MAX_COLUMNS + 2).map(Option::unwrap_or_default).collect(),
            kinds: Default::default(),
            follows_gap: above
                .replace(record.end)
                .is_some_and(|end| !matches!(&self.text[end..record.start], "\n" | "\r" | "\r\n")),
        };
        records.map(line).collect()
    }

    /// A record's fields as written, quotes and all.
    pub fn raw(self, record: &Record) -> impl Iterator<Item = &'a str> + use<'a> {
        let Record { mut start, end: record_end, fields, .. } = *record;
        (0..fields).map(move |_| {
            let span = self.span(start, 0, record_end);
            start = span.end + 1;
            &self.text[span]
        })
    }

    pub fn cells(self, record: &Record) -> impl Iterator<Item = Option<Cow<'a, str>>> + use<'a> {
        self.raw(record).enumerate().map(move |(column, raw)| self.cell(raw, column))
    }

    /// An empty cell is null, quoted or not, as in Spark.
    #[inline(always)]
    fn cell(&self, mut raw: &'a str, column: usize) -> Option<Cow<'a, str>> {
        if self.dialect.space_after_delimiter && column > 0 {
            raw = raw.strip_prefix(' ').unwrap_or(raw);
        }
        match raw.as_bytes() {
            [] | [b'"', b'"'] => None,
            [b'"', inner @ .., b'"'] if !holds_any(inner, [b'"', escape(self.dialect.backslash_escapes)]) => {
                Some(Cow::Borrowed(&raw[1..=inner.len()]))
            }
            [b'"', ..] => unquote(raw, self.dialect.backslash_escapes),
            _ => Some(Cow::Borrowed(raw)),
        }
    }

    /// Whether a record holds only separators and spaces.
    #[inline(always)]
    pub fn is_blank(&self, record: &Record) -> bool {
        let bytes = &self.text.as_bytes()[record.start..record.end];
        bytes.iter().all(|&byte| byte == self.dialect.delimiter || byte == b' ' || byte == b'\t')
    }

    /// Whether a space follows each separator, but for one at the line's end, where editors trim it.
    pub fn is_spaced(&self, record: &Record) -> bool {
        let mut fields = self.raw(record).enumerate().skip(1);
        fields.all(|(column, raw)| raw.starts_with(' ') || raw.is_empty() && column + 1 == record.fields)
    }
}

/// Copies sixteen bytes at a time, and keeps those up to the next quote or escape. JSON in a cell is full of them.
#[inline(never)]
fn unquote(raw: &str, backslash_escapes: bool) -> Option<Cow<'_, str>> {
    let (bytes, escape) = (raw.as_bytes(), escape(backslash_escapes));
    let (mut text, mut length, mut at) = (vec![0; bytes.len() + 16], 0, 1);
    loop {
        let part = lanes(bytes, at);
        text[length..length + 16].copy_from_slice(part.as_array());
        let stops = any_of(part, [b'"', escape]);
        let plain = (stops.to_bitmask() | 1 << 16).trailing_zeros() as usize;
        (length, at) = (length + plain, at + plain);
        match bytes.get(at..).unwrap_or_default() {
            [] => return Some(Cow::Borrowed(raw)),
            _ if plain == 16 => continue,
            &[first, next, ..] if next == b'"' || [first, next] == [escape; 2] => {
                (text[length], at) = (next, at + 2);
            }
            [b'"', rest @ ..] if rest.iter().all(|&byte| byte == b' ') => break,
            [b'"', ..] => return Some(Cow::Borrowed(raw)),
            _ => at += 1,
        }
        length += 1;
    }
    if length == at - 1 {
        return (length > 0).then(|| Cow::Borrowed(&raw[1..at]));
    }
    text.truncate(length);
    Some(Cow::Owned(String::from_utf8(text).expect("only ASCII was taken out")))
}

/// A CSV table: its text, a bit per byte, and where each row starts and ends.
pub struct CsvIndex {
    text: Rc<String>,
    field_ends: Vec<u64>,
    dialect: Dialect,
    pub rows: Vec<[u32; 2]>,
    /// Where the last lookups ended, so that walking along a block of wide rows, or two to compare them, is linear.
    recent: Box<[[Cell<Place>; 2]; BLOCK]>,
}

#[derive(Clone, Copy, Default)]
struct Place {
    row: usize,
    column: usize,
    start: usize,
}

/// Nearer the row's start, counting from there is as quick as remembering.
const WIDE: usize = 16;

impl CsvIndex {
    pub fn new(text: Rc<String>, field_ends: Vec<u64>, dialect: Dialect, rows: Vec<[u32; 2]>) -> Self {
        let nowhere = || Cell::new(Place { row: usize::MAX, ..Place::default() });
        Self { text, field_ends, dialect, rows, recent: Box::new(std::array::from_fn(|_| [nowhere(), nowhere()])) }
    }

    #[inline(always)]
    fn fields(&self) -> Fields<'_> {
        Fields { text: &self.text, field_ends: &self.field_ends, dialect: self.dialect }
    }

    #[inline(always)]
    fn span(&self, row: usize, column: usize) -> Range<usize> {
        let [row_start, row_end] = self.rows[row].map(|position| position as usize);
        if column < WIDE { self.fields().span(row_start, column, row_end) } else { self.far_span(row, column) }
    }

    #[inline(never)]
    fn far_span(&self, row: usize, column: usize) -> Range<usize> {
        let [row_start, row_end] = self.rows[row].map(|position| position as usize);
        let recent = &self.recent[row % BLOCK];
        let from = recent.iter().map(Cell::get).find(|at| at.row == row && at.column <= column);
        let from = from.unwrap_or(Place { row, column: 0, start: row_start });
        let span = self.fields().span(from.start, column - from.column, row_end);
        recent[1].set(recent[0].replace(Place { row, column, start: span.start }));
        span
    }

    #[inline(always)]
    fn line(&self, [start, end]: [u32; 2]) -> &str {
        &self.text[start as usize..end as usize]
    }

    #[inline(never)]
    fn cell(&self, row: usize, column: usize) -> Option<Cow<'_, str>> {
        self.fields().cell(&self.text[self.span(row, column)], column)
    }

    /// Many cells as written, and whether any starts with a quote. The loop calls nothing, which keeps its values
    /// in registers, and it reads each cell's first byte, so that the text is fetched while later cells are found.
    #[inline(never)]
    fn raw_cells(&self, rows: &[u32], column: usize) -> (BorrowedTexts<'_>, bool) {
        let (fields, places, bytes) = (self.fields(), &self.rows[..], self.text.as_bytes());
        // The processor reads ahead by itself only where rows follow each other.
        if rows.first().zip(rows.last()).is_some_and(|(first, last)| last.wrapping_sub(*first) >= rows.len() as u32) {
            let starts = rows.iter().map(|&row| places[row as usize][0] as usize);
            prefetch(starts.map(|start| fields.field_ends[start / 64] ^ u64::from(bytes[start])));
        }
        let mut has_quote = false;
        let mut cut = |span: Range<usize>| {
            has_quote |= bytes.get(span.start) == Some(&b'"');
            // SAFETY: a span lies within its record, and is cut at ASCII bytes.
            (!span.is_empty()).then_some(unsafe { str::from_utf8_unchecked(bytes.get_unchecked(span)) })
        };
        let near_span = |&row: &u32| {
            let [start, end] = places[row as usize];
            fields.span(start as usize, column, end as usize)
        };
        let cells = match column {
            ..WIDE => rows.iter().map(near_span).map(cut).collect(),
            _ => rows.iter().map(|&row| cut(self.far_span(row as usize, column))).collect(),
        };
        (cells, has_quote)
    }
}

/// Each row's whole line.
impl Column for CsvIndex {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        Some(self.line(self.rows[row]).into())
    }

    fn borrow_texts(&self, rows: &[u32]) -> Option<BorrowedTexts<'_>> {
        Some(gather(&self.rows, rows).into_iter().map(|row| Some(self.line(row))).collect())
    }
}

pub struct CsvColumn(pub Rc<CsvIndex>, pub usize);

impl Column for CsvColumn {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.0.cell(row, self.1)
    }

    fn borrow_texts(&self, rows: &[u32]) -> Option<BorrowedTexts<'_>> {
        let (fields, (mut cells, has_quote)) = (self.0.fields(), self.0.raw_cells(rows, self.1));
        if has_quote || fields.dialect.space_after_delimiter {
            for cell in &mut cells {
                *cell = match cell.and_then(|raw| fields.cell(raw, self.1)) {
                    Some(Cow::Owned(_)) => return None,
                    Some(Cow::Borrowed(text)) => Some(text),
                    None => None,
                };
            }
        }
        Some(cells)
    }
}
