//! The one test behind every guess about a line: are its cells like those of the rows?

use std::borrow::Cow;
use std::cell::OnceCell;

use crate::read::text::without_bom;
use crate::values::number::{self, DecimalMark};
use crate::values::{is_missing_marker, is_token, time};

/// How many rows show what a column holds.
pub const EXAMPLE_ROWS: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Missing,
    Number,
    Time,
    /// An id or an address.
    Code,
    Words,
}

impl Kind {
    pub fn of(cell: &str) -> Self {
        match () {
            () if is_missing_marker(cell) => Self::Missing,
            () if [DecimalMark::Point, DecimalMark::Comma].iter().any(|&mark| number::parse(cell, mark).is_some()) => {
                Self::Number
            }
            () if time::parse(cell).is_some() => Self::Time,
            () if is_token(cell) => Self::Code,
            () => Self::Words,
        }
    }

    pub fn is_value(self) -> bool {
        matches!(self, Self::Number | Self::Time)
    }
}

pub struct Line<'a> {
    /// Its place in the file.
    pub start: usize,
    pub text: &'a str,
    pub cells: Vec<Cow<'a, str>>,
    /// Whether a blank line or a rule lies above it.
    pub follows_gap: bool,
    /// Its cells', as far as they were asked for. Each guess looks at the same rows.
    pub kinds: OnceCell<Vec<OnceCell<Kind>>>,
}

impl Line<'_> {
    pub fn kind(&self, column: usize) -> Kind {
        let kinds = self.kinds.get_or_init(|| vec![OnceCell::new(); self.cells.len()]);
        kinds.get(column).map_or(Kind::Missing, |kind| *kind.get_or_init(|| Kind::of(self.cell(column))))
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }

    pub fn is_lone(&self) -> bool {
        self.filled().nth(1).is_none()
    }

    /// Without the empty cells that a spreadsheet pads a title with.
    pub fn used_width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1)
    }

    pub fn has_values(&self) -> bool {
        self.filled().any(|cell| Kind::of(cell).is_value())
    }

    /// Of its longest cell.
    pub fn words(&self) -> usize {
        self.filled().map(|cell| cell.split(' ').count()).max().unwrap_or(0)
    }

    /// Whether its separators read as a sentence's punctuation.
    pub fn is_spaced(&self) -> bool {
        self.cells.len() > 1 && self.cells[1..].iter().all(|cell| cell.starts_with(' '))
    }

    /// The first of `rows`, but for copies of this line and those whose cell in a column is missing.
    pub fn example_rows<'b>(
        &'b self,
        rows: &'b [Line<'b>],
        column: usize,
    ) -> impl Iterator<Item = &'b Line<'b>> + Clone {
        let is_example = move |row: &&Line| {
            row.kind(column) != Kind::Missing && !without_bom(row.text).eq_ignore_ascii_case(self.text)
        };
        rows.iter().take(EXAMPLE_ROWS).filter(is_example)
    }

    /// What those rows hold there.
    pub fn examples<'b>(&'b self, rows: &'b [Line<'b>], column: usize) -> impl Iterator<Item = &'b str> + Clone {
        self.example_rows(rows, column).map(move |row| row.cell(column))
    }

    /// The kind that most of `rows` have in a column.
    pub fn usual_kind(&self, rows: &[Line], column: usize) -> Option<Kind> {
        let mut counts = [0; 5];
        self.example_rows(rows, column).for_each(|row| counts[row.kind(column) as usize] += 1);
        let all: usize = counts.iter().sum();
        [Kind::Number, Kind::Time, Kind::Code, Kind::Words].into_iter().find(|&kind| counts[kind as usize] * 2 > all)
    }

    /// The kind that `rows` have in a column, if this line has another there.
    pub fn misfit(&self, rows: &[Line], column: usize) -> Option<Kind> {
        let own = self.kind(column);
        self.usual_kind(rows, column).filter(|&usual| own != usual && own != Kind::Missing)
    }

    pub fn could_be_among(&self, rows: &[Line]) -> bool {
        (0..self.cells.len()).all(|column| self.misfit(rows, column).is_none())
    }
}

pub fn is_stroke(c: char) -> bool {
    matches!(c, '-' | '=' | '─' | '═')
}

pub fn is_corner(c: char) -> bool {
    c == '+' || ('\u{2501}'..='\u{257f}').contains(&c) && !is_stroke(c) && !['│', '┆'].contains(&c)
}

/// A line of dashes, which may have corners and gaps.
pub fn is_rule(line: &str) -> bool {
    line.chars().all(|c| is_stroke(c) || is_corner(c) || c == ' ') && line.chars().filter(|&c| is_stroke(c)).count() > 2
}

/// What programs print around a table: a rule, a code fence, or a count such as `(3 rows)` or `3 rows selected`.
pub fn is_trimming(line: &str) -> bool {
    let line = line.trim();
    let counted = line.trim_start_matches(['(', '[']).trim_start_matches("only showing top ");
    let (count, rest) = number::leading_digits(counted);
    let after =
        [" rows", " row(s)", " row"].iter().find_map(|noun| rest.strip_prefix(noun)).filter(|_| !count.is_empty());
    let is_report = |after: &str| {
        [" selected", " affected", " returned", " fetched", " in set"].iter().any(|verb| after.starts_with(verb))
    };
    is_rule(line) || line == "```" || after.is_some_and(|after| counted.len() < line.len() || is_report(after))
}
