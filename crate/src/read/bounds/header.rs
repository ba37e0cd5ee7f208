//! Whether a table's first line names its columns, and whether the next one belongs with it.

use super::line::{Kind, Line};
use crate::error::{Error, FileError, Result};
use crate::read::ReadOptions;
use crate::read::question::{about_line, line_from};
use crate::read::text::line_at;
use crate::table::name::Name;

const TYPES: &str = "bigint bool boolean char date datetime decimal double float int integer long number numeric \
                     str string text timestamp varchar";

/// A line that may be the header, and the lines below it.
#[derive(Clone, Copy)]
pub struct Heading<'a> {
    pub line: &'a Line<'a>,
    pub rows: &'a [Line<'a>],
}

impl<'a> Heading<'a> {
    pub fn of(lines: &'a [Line<'a>]) -> Self {
        Self { line: &lines[0], rows: &lines[1..] }
    }

    fn columns(self) -> std::ops::Range<usize> {
        0..self.line.cells.len()
    }

    /// Whether it has a word above numbers, times or ids.
    pub(super) fn heads_values(self) -> bool {
        let is_named = |column| self.line.misfit(self.rows, column).is_some_and(|usual| usual != Kind::Words);
        self.columns().any(|column| !self.line.kind(column).is_value() && is_named(column))
    }

    pub(super) fn names_an_id(self) -> bool {
        let is_id_name = |cell: &str| Kind::of(cell) == Kind::Words && Name::new(cell).names_an_id();
        self.columns()
            .any(|column| is_id_name(self.line.cell(column)) && !self.line.examples(self.rows, column).any(is_id_name))
    }

    /// Whether it is plainly a header, and not only a line of words.
    pub(super) fn is_evident(self) -> bool {
        let is_capitalised = |column| {
            let mut examples = self.line.examples(self.rows, column).peekable();
            examples.peek().is_some() && examples.all(|cell| cell.starts_with(char::is_uppercase))
        };
        let is_in_lower_case = self.line.filled().all(|cell| cell.starts_with(char::is_lowercase));
        self.heads_values()
            || self.names_an_id()
            || is_in_lower_case && self.columns().filter(|&column| is_capitalised(column)).count() > 1
    }

    /// Whether a column holds only numbers or times where this line doesn't, so that a copy of it is no row.
    pub fn is_set_apart_by_type(self) -> bool {
        self.columns().any(|column| {
            self.line.misfit(self.rows, column).is_some()
                && self.line.example_rows(self.rows, column).all(|row| row.kind(column).is_value())
        })
    }

    /// Numbers may be names, as years are. A blank first cell is how pandas heads its index.
    fn has_numbers_for_names(self) -> bool {
        let year = |cell: &str| cell.parse::<i32>().ok().filter(|year| (1800..2200).contains(year));
        let columns = Vec::from_iter(self.columns().filter(|&column| self.line.kind(column) == Kind::Number));
        let are_years = columns.iter().all(|&column| year(self.line.cell(column)).is_some())
            && columns.iter().any(|&column| self.line.examples(self.rows, column).any(|cell| year(cell).is_none()));
        let steps = Vec::from_iter(columns.windows(2).map(|pair| {
            Some(self.line.cell(pair[1]).parse::<i32>().ok()?.abs_diff(self.line.cell(pair[0]).parse().ok()?))
        }));
        let counts =
            !steps.is_empty() && steps.iter().all(|&step| step == steps[0] && matches!(step, Some(1 | 5 | 10)));
        let is_pandas = self.line.cell(0).is_empty() && self.line.cell(1) == "0" && (counts || columns.len() == 1);
        is_pandas || [counts, are_years, self.heads_values()].iter().filter(|&&sign| sign).count() > 1
    }

    pub(super) fn reads_as_names(self) -> bool {
        let count = |kind| self.line.filled().filter(|cell| Kind::of(cell) == kind).count();
        let (heads_values, times) = (self.heads_values(), count(Kind::Time));
        let is_like_its_column = |column| {
            let (cell, mut examples) = (self.line.cell(column), self.line.examples(self.rows, column));
            let usual = || self.line.usual_kind(self.rows, column);
            match Kind::of(cell) {
                Kind::Number => false,
                // `NA` may be a name, and an index has none.
                Kind::Missing => {
                    column > 0
                        && !matches!(cell, "NA" | "-")
                        && !heads_values
                        && usual().is_some_and(Kind::is_value)
                        && !self.names_an_id()
                }
                Kind::Time => {
                    examples.any(|other| Kind::of(other) == Kind::Time) || times == 1 && usual() != Some(Kind::Number)
                }
                _ if examples.clone().filter(|other| are_alike(cell, other)).count() * 2 > examples.count() => true,
                _ => !heads_values && self.rows.iter().any(|row| row.cell(column) == cell),
            }
        };
        !self.columns().any(is_like_its_column) && (count(Kind::Number) == 0 || self.has_numbers_for_names())
    }

    /// Whether it is unlike the rows all along, as units and types are. One word among numbers is only a cell.
    pub(super) fn stands_out(self) -> bool {
        let is_capital = |cell: &str| cell.starts_with(char::is_uppercase);
        let vote = |column| {
            let (cell, mut examples) = (self.line.cell(column), self.line.examples(self.rows, column));
            let is_type = names_a_type(cell);
            match self.line.misfit(self.rows, column) {
                Some(_) => 1 + i32::from(is_type || cell.contains(['/', '%', '°', '(', '['])),
                None if Kind::of(cell) == Kind::Missing => i32::from(column == 0),
                None if is_type || Name::new(cell).names_an_id() => 1,
                None if examples.any(|other| is_capital(other) == is_capital(cell)) => -1,
                None => 1,
            }
        };
        let is_unlike = self.heads_values()
            || self.line.filled().all(names_a_type) && !self.rows.iter().any(|row| names_a_type(row.cell(0)));
        is_unlike && !self.line.has_values() && self.columns().map(vote).sum::<i32>() > 1
    }

    pub fn is_header(self, text: &str) -> Result<bool> {
        let is_data = |cell| !matches!(Kind::of(cell), Kind::Words | Kind::Code);
        match self.reads_as_names() {
            true => Ok(true),
            false if self.line.has_values() && self.line.filled().all(is_data) => Ok(false),
            false => Err(header_or_row(text, self.line.start, None)),
        }
    }

    /// Fails if the lines below this header may be more of it.
    pub fn check_is_one_line(self, text: &str) -> Result<()> {
        let more = (0..self.rows.len().min(4)).take_while(|&at| Heading::of(&self.rows[at..]).stands_out()).count();
        let Some(second) = self.rows.first().filter(|_| more > 0).map(|line| line.start) else { return Ok(()) };
        let question = FileError::MayExtendHeader { text: line_from(text, second), header_lines: more + 1 };
        let (line, taking) =
            (line_at(text, second), |lines| ReadOptions { header_lines: Some(lines), ..Default::default() });
        Err(about_line(question.into(), text, second)
            .or_read(format!("The header has {} lines", more + 1), taking(more + 1))
            .or_read(format!("Line {line} is a row"), taking(1))
            .or_read(format!("Line {line} is the header"), starting_on(line, Some(true))))
    }
}

fn names_a_type(cell: &str) -> bool {
    let word = cell.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    TYPES.split(' ').any(|name| name.eq_ignore_ascii_case(word))
}

pub fn starting_on(line: usize, header: Option<bool>) -> ReadOptions {
    ReadOptions { skip_lines: Some(line - 1), header, ..ReadOptions::default() }
}

pub fn header_or_row(text: &str, position: usize, comes_again: Option<usize>) -> Error {
    let question = FileError::MayLackHeader { text: line_from(text, position), comes_again };
    let line = line_at(text, position);
    about_line(question.into(), text, position)
        .or_read("There is no header", starting_on(line, Some(false)))
        .or_read(format!("Line {line} is the header"), starting_on(line, Some(true)))
}

/// Whether `a` is data of the sort that `b` is: an address, an id, an amount with its unit, or a line of a log.
fn are_alike(a: &str, b: &str) -> bool {
    let is_address =
        |text: &str| text.contains("://") || text.split_once('@').is_some_and(|(_, host)| host.contains('.'));
    let digits = |text: &str| text.bytes().filter(u8::is_ascii_digit).count();
    let has_figures = |text: &str| digits(text) > 2 || text.starts_with(|c: char| c.is_ascii_digit());
    let prefix = |text| str::split_once(text, ['_', '-']).map(|(prefix, _)| prefix);
    let without_digits = |text| str::chars(text).filter(|c| !c.is_ascii_digit());
    is_address(a) && is_address(b)
        || digits(a) > 0 && without_digits(a).eq(without_digits(b))
        || has_figures(a) && (has_figures(b) || digits(b) > 0 && a.len() == b.len()) && !Kind::of(b).is_value()
        || a.len() > 9 && a.len() == b.len() && prefix(a).is_some() && prefix(a) == prefix(b)
}
