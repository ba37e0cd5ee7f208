//! A sheet's filled cells. Empty ones take no room, however far apart the others lie.

use std::ops::RangeInclusive;

use calamine::{DataRef, Dimensions};

use super::cell::{Content, Span};
use crate::error::Result;
use crate::read::limits::Budget;
use crate::values::time;
use crate::work::{pause, sorted_by};

pub const STAGE: &str = "Reading the workbook";
/// How many cells of XML take about a millisecond.
pub const CELLS_A_SLICE: usize = 1024;

/// Rows and columns count from 0.
#[derive(Clone, Copy)]
pub struct Cell {
    pub row: u32,
    pub column: u32,
    pub content: Content,
}

/// A merged cell that covers several rows.
pub struct Merge {
    pub column: u32,
    pub rows: RangeInclusive<u32>,
}

#[derive(Default)]
pub struct Sheet {
    pub name: String,
    pub is_hidden: bool,
    pub cells: Vec<Cell>,
    pub texts: String,
    pub merges: Vec<Merge>,
}

impl Sheet {
    pub fn new(name: String, is_hidden: bool) -> Self {
        Self { name, is_hidden, ..Self::default() }
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&self.cells[..]) + self.texts.len()) as u64
    }

    /// Gives other work a turn, unless the sheet has grown too large.
    pub async fn pause(&self, budget: &Budget, done: usize, total: usize) -> Result<()> {
        budget.check(self.bytes())?;
        pause(STAGE, done.min(total), total).await;
        Ok(())
    }

    fn store(&mut self, text: &str) -> Span {
        let start = self.texts.len() as u32;
        self.texts.push_str(text);
        Span(start, self.texts.len() as u32)
    }

    /// An empty text is no cell, as in CSV.
    pub fn text(&mut self, text: &str) -> Option<Content> {
        (!text.is_empty()).then(|| Content::Text(self.store(text)))
    }

    pub fn iso_date(&mut self, text: &str) -> Option<Content> {
        time::parse(text).and_then(time::Time::certain).map(Content::Instant).or_else(|| self.text(text))
    }

    /// A number that is written as plain digits, with all of them.
    pub fn whole_number(&mut self, written: &str) -> Option<Content> {
        let digits = written.strip_suffix(".0").unwrap_or(written);
        let size = digits.strip_prefix('-').unwrap_or(digits);
        let is_whole = !size.is_empty() && size.bytes().all(|byte| byte.is_ascii_digit());
        is_whole.then(|| digits.parse().map_or_else(|_| Content::Digits(self.store(digits)), Content::Integer))
    }

    pub fn content(&mut self, value: &DataRef, is_1904: bool) -> Option<Content> {
        match value {
            DataRef::Empty => None,
            DataRef::Int(number) => Some(Content::Integer(*number)),
            DataRef::Float(number) => Some(Content::of_number(*number)),
            DataRef::Bool(flag) => Some(Content::Boolean(*flag)),
            DataRef::DateTime(at) => Some(Content::of_serial(at.as_f64(), at.is_duration(), is_1904)),
            DataRef::DateTimeIso(text) => self.iso_date(text),
            DataRef::SharedString(text) => self.text(text),
            DataRef::String(text) | DataRef::DurationIso(text) => self.text(text),
            DataRef::Error(error) => self.text(&error.to_string()),
        }
    }

    pub fn add(&mut self, (row, column): (u32, u32), content: Option<Content>) {
        self.cells.extend(content.map(|content| Cell { row, column, content }));
    }

    pub fn add_merges(&mut self, ranges: Vec<Dimensions>) {
        let tall = ranges.into_iter().filter(|range| range.start.0 < range.end.0);
        self.merges.extend(tall.map(|Dimensions { start, end }| Merge { column: start.1, rows: start.0..=end.0 }));
    }

    /// Nothing makes a program write its rows from the top.
    pub fn put_in_order(&mut self) {
        if !self.cells.is_sorted_by_key(|cell| cell.row) {
            self.cells = sorted_by(&self.cells, |a, b| a.row.cmp(&b.row));
        }
    }

    /// The cells of each row that has some.
    pub fn rows(&self) -> impl Iterator<Item = &[Cell]> {
        self.cells.chunk_by(|a, b| a.row == b.row)
    }

    /// The columns that have a cell in `first_row` or below.
    pub fn columns_from(&self, first_row: u32) -> Vec<u32> {
        let mut is_used = Vec::new();
        for cell in self.cells.iter().filter(|cell| cell.row >= first_row) {
            if is_used.len() <= cell.column as usize {
                is_used.resize(cell.column as usize + 1, false);
            }
            is_used[cell.column as usize] = true;
        }
        (0..is_used.len() as u32).filter(|&column| is_used[column as usize]).collect()
    }
}
