//! Reads cells straight from the text, by counting the bits that the scan set.

use std::borrow::Cow;
use std::cell::Cell;
use std::rc::Rc;

use super::scan::{Dialect, Record, closing_quote};
use crate::read::text::LineCounter;
use crate::table::column::{Column, Value};

#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub text: &'a str,
    pub field_ends: &'a [u64],
    pub dialect: Dialect,
}

impl<'a> Fields<'a> {
    /// The end of the field that comes `skip` fields after the one at `start`.
    #[inline(always)]
    fn field_end(&self, mut start: usize, mut skip: usize) -> Option<usize> {
        loop {
            // A window that begins at `start`, not at a word, so that like rows take like branches.
            let (word, shift) = (start / 64, start % 64);
            let next = self.field_ends.get(word + 1).copied().unwrap_or(0);
            let mut window = self.field_ends.get(word)? >> shift | next << 1 << (63 - shift);
            let count = window.count_ones() as usize;
            if skip < count {
                for _ in 0..skip {
                    window &= window - 1;
                }
                return Some(start + window.trailing_zeros() as usize);
            }
            skip -= count;
            start += 64;
        }
    }

    /// A record's fields as written, quotes and all.
    pub fn raw(self, record: &Record) -> impl Iterator<Item = &'a str> + use<'a> {
        let mut start = record.start;
        (0..record.fields).map_while(move |_| {
            let end = self.field_end(start, 0)?;
            Some(&self.text[std::mem::replace(&mut start, end + 1)..end])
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
        match raw.as_bytes().first()? {
            b'"' => unquote(raw, self.dialect.backslash_escapes),
            _ => Some(Cow::Borrowed(raw)),
        }
    }

    /// Whether a record holds only separators and spaces.
    #[inline]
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

fn unquote(raw: &str, backslash_escapes: bool) -> Option<Cow<'_, str>> {
    let close = closing_quote(&raw.as_bytes()[1..], backslash_escapes).map(|close| close + 1);
    let Some(close) = close.filter(|close| raw[close + 1..].bytes().all(|byte| byte == b' ')) else {
        return Some(Cow::Borrowed(raw));
    };
    let inner = &raw[1..close];
    let is_escape = |c: char| c == '"' || backslash_escapes && c == '\\';
    if memchr::memchr2(b'"', if backslash_escapes { b'\\' } else { b'"' }, inner.as_bytes()).is_none() {
        return (!inner.is_empty()).then_some(Cow::Borrowed(inner));
    }
    let (mut text, mut chars) = (String::with_capacity(inner.len()), inner.chars().peekable());
    while let Some(c) = chars.next() {
        text.push(chars.next_if(|&next| is_escape(c) && is_escape(next)).unwrap_or(c));
    }
    Some(Cow::Owned(text))
}

/// A CSV table: its text, a bit per byte, and where each row starts and ends.
pub struct CsvIndex {
    text: String,
    field_ends: Vec<u64>,
    dialect: Dialect,
    rows: Vec<[u32; 2]>,
    /// Where the last two lookups ended, so that walking along a wide row, or two to compare them, is linear.
    recent: [Cell<Place>; 2],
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
    pub fn new(text: String, field_ends: Vec<u64>, dialect: Dialect, rows: Vec<[u32; 2]>) -> Self {
        let nowhere = || Cell::new(Place { row: usize::MAX, ..Place::default() });
        Self { text, field_ends, dialect, rows, recent: [nowhere(), nowhere()] }
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// A row as it was written.
    pub fn line(&self, row: usize) -> &str {
        &self.text[self.rows[row][0] as usize..self.rows[row][1] as usize]
    }

    /// What lies between a row and the one before it.
    pub fn text_above(&self, row: usize) -> &str {
        &self.text[self.rows[row - 1][1] as usize..self.rows[row][0] as usize]
    }

    pub fn is_one_field(&self, row: usize) -> bool {
        self.fields().field_end(self.rows[row][0] as usize, 0) == Some(self.rows[row][1] as usize)
    }

    /// Takes out the rows from `first` on, showing `visit` each one's line number and text.
    pub fn remove_from(&mut self, first: usize, mut visit: impl FnMut(usize, &str)) {
        let mut lines = LineCounter::default();
        for row in first..self.rows.len() {
            visit(lines.line_at(&self.text, self.rows[row][0] as usize), self.line(row));
        }
        self.rows.truncate(first);
    }

    #[inline(always)]
    fn fields(&self) -> Fields<'_> {
        Fields { text: &self.text, field_ends: &self.field_ends, dialect: self.dialect }
    }

    #[inline(always)]
    pub fn cell(&self, row: usize, column: usize) -> Option<Cow<'_, str>> {
        let fields = self.fields();
        let [row_start, row_end] = self.rows[row].map(|position| position as usize);
        let mut from = Place { row, column: 0, start: row_start };
        if column >= WIDE {
            from = self.recent.iter().map(Cell::get).find(|at| at.row == row && at.column <= column).unwrap_or(from);
        }
        let start = match column - from.column {
            0 => from.start,
            skip => fields.field_end(from.start, skip - 1)? + 1,
        };
        if column >= WIDE {
            self.recent[1].set(self.recent[0].replace(Place { row, column, start }));
        }
        // A short row is padded with nulls.
        if start > row_end {
            return None;
        }
        fields.cell(&self.text[start..fields.field_end(start, 0)?], column)
    }
}

pub struct CsvColumn(pub Rc<CsvIndex>, pub usize);

impl Column for CsvColumn {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.0.cell(row, self.1)
    }

    fn value(&self, row: usize) -> Value<'_> {
        Value::of_text(self.0.cell(row, self.1))
    }
}
