//! A file's rows. Runs of plain objects are read in a tight loop, and so is the file's start while the rest arrives.

use std::rc::Rc;

use super::column::{AsWritten, JsonColumn, Objects};
use super::located::{Located, MOST_ROWS};
use super::locator::Locator;
use super::names::{Names, ROOT};
use crate::error::{FormatError, Result};
use crate::read::text::{below_comments, offset_in, without_bom};
use crate::read::{ReadReport, limits, unique_names};
use crate::table::{Field, Table};
use crate::values::json::scan::Scanner;

pub const SLICE_BYTES: usize = 1 << 18;
/// For each chunk that arrives, since that can't pause.
const MOST_BYTES_AHEAD: usize = 8 << 20;

/// What lies between plain objects.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Lines,
    Array,
}

pub struct Records {
    layout: Layout,
    /// How far runs have got: to the start of a line or, in an array, to its bracket or the end of an item.
    pub at: usize,
    pub rows: usize,
    locator: Locator,
    blocks: Vec<Located>,
    columns: usize,
}

impl Records {
    /// For the file that starts with `text`.
    pub fn new(text: &str) -> Self {
        let (body, document) = (without_bom(text), below_comments(without_bom(text)));
        let (layout, start) = if document.starts_with('[') { (Layout::Array, document) } else { (Layout::Lines, body) };
        Self {
            layout,
            at: offset_in(text, start),
            rows: 0,
            locator: Locator::default(),
            blocks: Vec::new(),
            columns: 0,
        }
    }

    /// Reads up to a slice of plain objects, and answers whether there were any. All else is left to the caller, such
    /// as a row that is cut off or is longer than the slice.
    #[inline(never)]
    pub fn advance(&mut self, text: &str) -> bool {
        let (text, start) = (&text[..text.floor_char_boundary(self.at + SLICE_BYTES)], self.at);
        while let Some(at) = self.add_plain(Scanner::new(text, self.at)) {
            self.at = at;
        }
        self.at > start
    }

    #[inline(always)]
    fn add_plain(&mut self, mut scanner: Scanner) -> Option<usize> {
        let layout = self.layout;
        match layout {
            Layout::Lines => scanner.spans_lines = false,
            Layout::Array => scanner.eat(if self.rows == 0 { b'[' } else { b',' }).then_some(())?,
        }
        self.add(scanner, |mut after| match layout {
            Layout::Lines => {
                after.peek();
                match after.text.as_bytes()[after.at..] {
                    [b'\n', ..] => Some(after.at + 1),
                    [b'\r', b'\n', ..] => Some(after.at + 2),
                    _ => None,
                }
            }
            Layout::Array => Some(after.at),
        })
    }

    /// As `Locator::add`.
    #[inline(always)]
    pub fn add<T>(&mut self, scanner: Scanner, then: impl FnOnce(Scanner) -> Option<T>) -> Option<T> {
        self.locator.add(scanner, ROOT, then).inspect(|_| self.count_row())
    }

    pub fn add_nulls(&mut self) {
        self.locator.end_row();
        self.count_row();
    }

    #[inline(always)]
    fn count_row(&mut self) {
        self.rows += 1;
        if self.rows.is_multiple_of(MOST_ROWS) {
            self.end_block();
        }
    }

    fn end_block(&mut self) {
        let known = self.locator.names.met.len();
        self.blocks.push(self.locator.end_block());
        let names = &self.locator.names;
        self.columns += names.met[known..].iter().filter(|&&name| names.get(name).parent == ROOT).count();
    }

    pub fn check_shape(&self) -> Result<()> {
        limits::check_shape(self.rows, self.columns)
    }

    /// While the file arrives. `text` is its start.
    pub fn read_ahead(&mut self, text: &str) {
        let until = self.at + MOST_BYTES_AHEAD;
        while self.at < until && self.check_shape().is_ok() && self.advance(text) {}
    }

    pub fn into_table(mut self, text: String, mut report: ReadReport) -> Result<Table> {
        self.end_block();
        self.check_shape()?;
        if self.columns == 0 {
            return Err(FormatError::NoMembers.into());
        }
        let text = report.text.insert(Rc::new(text)).clone();
        let objects = Rc::new(FileObjects { text, names: self.locator.names, blocks: self.blocks });
        let column = |name| JsonColumn { objects: objects.clone(), name };
        let names = objects.names.members(ROOT).map(|name| objects.names.get(name).text.to_string());
        let fields = unique_names(names.collect()).into_iter().zip(objects.names.members(ROOT));
        let fields = fields.map(|(text, name)| Field::text(text, Rc::new(column(name))));
        let mut table = Table::new(fields.collect(), self.rows, vec![report]);
        table.records = Some(Rc::new(AsWritten(column(ROOT))));
        Ok(table)
    }
}

struct FileObjects {
    text: Rc<String>,
    names: Names,
    blocks: Vec<Located>,
}

impl Objects for FileObjects {
    const BLOCK_ROWS: usize = MOST_ROWS;

    #[inline(always)]
    fn located(&self, block: usize) -> &Located {
        &self.blocks[block]
    }

    #[inline(always)]
    fn text(&self, _: usize) -> &str {
        &self.text
    }

    fn all_names(&self) -> Option<&Names> {
        Some(&self.names)
    }
}
