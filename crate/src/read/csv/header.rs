//! Tells the table's first line from the titles and export details above it, and asks where that can't be told.

use std::borrow::Cow;

use super::sample::{DELIMITERS, Sample};
use super::scan::Record;
use crate::error::{Error, ErrorCode, Result};
use crate::read::ReadOptions;
use crate::read::limits::MAX_COLUMNS;
use crate::read::text::{LineCounter, is_comment};
use crate::table::name::Name;
use crate::values::{is_missing_marker, is_number_or_time, is_token, time};
use crate::words::quoted;

/// How far down a header may stand below lines that are as wide as the table.
const MAX_WIDE_TITLES: usize = 30;
/// How many lines show what a column holds.
const WITNESSES: usize = 20;

pub struct Line<'a> {
    pub record: Record,
    pub cells: Vec<Cow<'a, str>>,
    text: &'a str,
}

impl Line<'_> {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }

    /// Without the empty cells that a spreadsheet pads a title with.
    fn used_width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1)
    }

    /// A blank first cell above numbers is how pandas writes its index in a header.
    fn is_all_values(&self) -> bool {
        !self.cells[0].is_empty()
            && self.filled().any(is_number_or_time)
            && self.filled().all(|cell| is_number_or_time(cell) || is_missing_marker(cell))
    }

    fn is_all_words(&self) -> bool {
        self.filled().all(|cell| !is_number_or_time(cell) && !is_missing_marker(cell))
    }

    fn is_one_word(&self) -> bool {
        !self.cell(0).contains(' ')
    }

    /// An export detail such as `Exported:,2024-03-01`.
    fn is_labelled(&self) -> bool {
        self.cell(0).ends_with(':') && !self.filled().all(|cell| cell.ends_with(':'))
    }

    fn is_remark(&self) -> bool {
        is_comment(self.text) || self.cell(0).starts_with('#') && self.cell(0) != "#" || self.cell(0).ends_with(':')
    }

    /// Whether its separators are a sentence's punctuation, where the table's are not.
    fn is_prose_above(&self, table: &Self) -> bool {
        let is_spaced = |line: &Self| line.cells.len() > 1 && line.cells[1..].iter().all(|cell| cell.starts_with(' '));
        is_spaced(self) && !is_spaced(table)
    }
}

/// What a line is, if a later one is to be the header.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Table,
    Doubtful,
    Title,
}

/// A file's first lines, without the blank ones.
pub struct Top<'a> {
    text: &'a str,
    pub lines: Vec<Line<'a>>,
    pub width: usize,
    options: &'a ReadOptions,
}

impl<'a> Top<'a> {
    pub fn new(sample: &'a Sample, options: &'a ReadOptions) -> Self {
        let fields = sample.fields();
        let line = |record: &Record| Line {
            record: *record,
            // One more than the limit is enough to refuse the file.
            cells: fields.cells(record).take(MAX_COLUMNS + 2).map(Option::unwrap_or_default).collect(),
            text: &fields.text[record.start..record.end],
        };
        Self { text: fields.text, lines: sample.records.iter().map(line).collect(), width: sample.width(), options }
    }

    pub fn first_line_of_table(&self) -> Result<usize> {
        let is_wide = |&at: &usize| match self.width {
            1 => !is_comment(self.lines[at].text),
            width => self.lines[at].record.fields >= width || self.lacks_only_a_trailing_delimiter(at),
        };
        let mut candidates = (0..self.lines.len()).filter(|&at| !self.lines[at].is_labelled());
        let wide = candidates.clone().find(is_wide).or_else(|| candidates.next()).unwrap_or(0);
        if self.options.header == Some(false) {
            return Ok(self.with_short_rows(wide, |line| line.cells.len() > 1 && !line.is_remark()));
        }
        let first = self.below_wide_titles(wide)?;
        if let Some(above) = (0..first).find(|&above| self.could_be_header(above, first)) {
            return Err(self.which_line(above, first));
        }
        if let Some(below) = self.single_column_below(first) {
            return Err(self.which_line(first, below));
        }
        Ok(if self.lines[first].is_all_values() { self.with_short_rows(first, Line::is_all_values) } else { first })
    }

    pub fn has_header(&self, first: usize) -> Result<bool> {
        match self.options.header {
            Some(chosen) => Ok(chosen),
            None if self.lines[first].is_all_values() => Ok(false),
            None if self.is_like_the_rows(first) => Err(self.header_or_row(first)),
            None => Ok(true),
        }
    }

    pub fn lacks_only_a_trailing_delimiter(&self, header: usize) -> bool {
        let (width, rows) = (self.lines[header].cells.len(), &self.lines[header + 1..]);
        width + 1 == self.width && rows.iter().all(|row| row.cells.len() != width) && {
            let mut full = rows.iter().filter(|row| row.cells.len() == self.width).peekable();
            full.peek().is_some() && full.all(|row| row.used_width() <= width)
        }
    }

    /// A table without a header may begin with short rows.
    fn with_short_rows(&self, wide: usize, is_row: fn(&Line<'a>) -> bool) -> usize {
        wide - (0..wide).rev().take_while(|&at| is_row(&self.lines[at]) && !self.has_gap_below(at)).count()
    }

    /// Where one long column starts below a gap, so that the wider lines above it may be only titles.
    fn single_column_below(&self, first: usize) -> Option<usize> {
        let at = self.lines.iter().rposition(|line| line.cells.len() > 1).filter(|&last| last >= first)? + 1;
        let is_longer = self.lines.len() - at > at - first;
        (is_longer && self.has_gap_below(at - 1) && self.lines[at].text.split(' ').count() <= 2).then_some(at)
    }

    fn below_wide_titles(&self, top: usize) -> Result<usize> {
        let mut doubtful = None;
        for header in top + 1..self.lines.len().min(top + MAX_WIDE_TITLES) {
            match self.role_of_lines(top, header) {
                Role::Title => return Ok(header),
                Role::Doubtful => doubtful = doubtful.or(Some(header)),
                Role::Table => {}
            }
        }
        doubtful.map_or(Ok(top), |header| Err(self.which_line(top, header)))
    }

    /// What the lines from `top` on are, taken together, if line `at` is to be the header.
    fn role_of_lines(&self, top: usize, at: usize) -> Role {
        let (titles, header) = (&self.lines[top..at], &self.lines[at]);
        let is_narrow = header.record.fields < self.width || header.filled().count() < self.width.min(2);
        if is_narrow || header.is_remark() || titles.iter().any(|title| title.cells == header.cells) {
            return Role::Table;
        }
        let (is_words, is_evident) = (header.is_all_words(), self.is_evident_header(at));
        let is_set_apart = self.has_gap_below(at - 1) && !self.has_gap_below(at);
        let role = |title: &Line| {
            let (used, filled) = (title.used_width(), title.filled().count());
            let is_lone = filled == 1 && (used == 1 || header.cell(0).is_empty());
            let is_sparse = filled * 2 <= header.filled().count() && !title.cell(0).is_empty();
            let is_aside = title.is_remark() || title.is_prose_above(header);
            let is_wider = self.lines[at..].iter().all(|line| line.cells.len() < title.cells.len());
            match () {
                () if is_evident && is_aside => Role::Title,
                () if self.width == 1 => self.role_above_one_column(title, at, is_set_apart),
                () if is_lone && (is_words || is_set_apart) => Role::Title,
                () if is_evident && (is_sparse || used < header.used_width()) => Role::Title,
                () if is_set_apart && (is_sparse || is_words && used < header.used_width()) => Role::Title,
                () if is_set_apart && is_evident && !titles[0].is_all_words() => Role::Title,
                () if is_words && is_aside && (is_set_apart || is_wider) => Role::Title,
                () if is_evident && (is_set_apart || is_wider) => Role::Doubtful,
                () if is_words && is_comment(title.text) || is_lone && !title.is_one_word() => Role::Doubtful,
                () => Role::Table,
            }
        };
        // Details come as a label and a value, and one of the values is mostly a time.
        let has_time = |line: &Line| time::parse(line.cell(1)).is_some();
        let may_be_details = !titles[0].is_all_words() && (is_evident || is_words && is_set_apart)
            || self.width == 2 && is_evident && titles.iter().any(has_time) && !has_time(&self.lines[at + 1]);
        let least = titles.iter().map(role).min().unwrap_or(Role::Table);
        least.max(if may_be_details && self.width > 1 { Role::Doubtful } else { Role::Table })
    }

    /// Above one column, every line is as wide as the table, so only words can tell a title. It takes two signs even
    /// to ask, since `email` and `NO` are values as well as names.
    fn role_above_one_column(&self, title: &Line, at: usize, is_set_apart: bool) -> Role {
        let (header, words) = (&self.lines[at], title.cell(0).split(' ').count());
        let is_id_name = |cell: &str| !is_token(cell) && Name::new(cell).names_an_id();
        let may_be_title = !is_id_name(title.cell(0)) && !title.cell(0).starts_with(char::is_lowercase);
        let is_named = may_be_title && is_id_name(header.cell(0)) && !self.column_below(at, 0).any(is_id_name);
        let heads_ids = header.is_one_word() && !is_token(header.cell(0)) && self.all_below(at, 0, is_token);
        let is_evident = self.is_evident_header(at);
        match () {
            () if !header.is_all_words() => Role::Table,
            () if is_set_apart && is_evident || is_named && words > 1 && (is_set_apart || heads_ids) => Role::Title,
            () if is_named && (words > 1 || is_set_apart || heads_ids) => Role::Doubtful,
            () if words > 1 && (is_evident || is_set_apart) || words > 2 && may_be_title && heads_ids => Role::Doubtful,
            () => Role::Table,
        }
    }

    fn could_be_header(&self, above: usize, first: usize) -> bool {
        let (line, table) = (&self.lines[above], &self.lines[first]);
        let names = |line: &Line<'a>| line.text.split(DELIMITERS.map(char::from));
        if self.width > 1 && names(line).eq(names(table)) {
            return true;
        }
        if self.is_evident_header(first) || line.is_remark() || line.is_all_values() || self.width == 1 {
            return false;
        }
        let touches_table = !(above..first).any(|at| self.has_gap_below(at));
        match line.used_width() {
            // One name may head values that hold a separator, such as `Smith, John` or `1,5`.
            1 => {
                let (is_pair, is_odd) = (table.cells.len() == 2, !table.is_all_words() || table.text.contains(", "));
                let is_identifier = line.cell(0).starts_with(char::is_lowercase) || line.cell(0).contains('_');
                let has_lone_rows = || self.lines[first..].iter().any(|row| row.cells.len() == 1);
                touches_table
                    && if line.is_one_word() {
                        is_pair || is_odd || is_identifier || has_lone_rows()
                    } else {
                        is_pair && is_odd
                    }
            }
            _ if table.is_all_words() => touches_table && line.is_all_words() && !line.is_prose_above(table),
            used => touches_table && line.is_all_words() || used * 2 > table.cells.len(),
        }
    }

    /// The cells below a line in one column, but for missing ones.
    fn column_below(&self, at: usize, column: usize) -> impl Iterator<Item = &str> {
        let below = self.lines[at + 1..].iter().take(WITNESSES).filter(move |row| row.cells != self.lines[at].cells);
        below.map(move |row| row.cell(column)).filter(|cell| !is_missing_marker(cell))
    }

    /// Whether there are several cells below a line, and all pass the test.
    fn all_below(&self, at: usize, column: usize, test: impl Fn(&str) -> bool) -> bool {
        self.column_below(at, column).nth(1).is_some() && self.column_below(at, column).all(test)
    }

    fn names_a_column_of_values(&self, at: usize) -> bool {
        (0..self.lines[at].cells.len()).any(|column| {
            let (name, mut cells) = (self.lines[at].cell(column), self.column_below(at, column).peekable());
            !is_missing_marker(name)
                && !is_number_or_time(name)
                && cells.peek().is_some()
                && cells.all(is_number_or_time)
        })
    }

    fn is_evident_header(&self, at: usize) -> bool {
        self.lines[at].is_all_words() && self.names_a_column_of_values(at)
    }

    /// Numbers may be names, as years are. Not so a time above times, or an id above ids like it.
    fn is_like_the_rows(&self, at: usize) -> bool {
        let line = &self.lines[at];
        let is_like_its_column = |column: usize| {
            let (cell, mut below) = (line.cell(column), self.column_below(at, column));
            let pattern = |text| str::split(text, |c: char| c.is_ascii_digit());
            match time::parse(cell) {
                Some(_) => below.next().and_then(time::parse).is_some(),
                None => !is_number_or_time(cell) && below.any(|other| pattern(other).eq(pattern(cell))),
            }
        };
        let is_one_of_its_ids = |column: usize| {
            let cell = line.cell(column);
            !is_number_or_time(cell) && self.all_below(at, column, |other| are_like_ids(cell, other))
        };
        let columns = || 0..line.cells.len();
        (line.filled().any(is_number_or_time) && columns().any(is_like_its_column) || columns().any(is_one_of_its_ids))
            && !line.cells[0].is_empty()
            && !self.names_a_column_of_values(at)
    }

    fn has_gap_below(&self, at: usize) -> bool {
        self.lines.get(at + 1).is_some_and(|next| is_gap(&self.text[self.lines[at].record.end..next.record.start]))
    }

    fn number_and_text(&self, at: usize) -> (usize, String) {
        (LineCounter::default().line_at(self.text, self.lines[at].record.start), quoted(self.lines[at].text))
    }

    fn which_line(&self, above: usize, below: usize) -> Error {
        let [(upper, upper_text), (lower, lower_text)] = [above, below].map(|at| self.number_and_text(at));
        let starting_on = |line: usize| ReadOptions { skip_lines: Some(line - 1), ..self.options.clone() };
        let mut upper_options = ReadOptions { header: Some(true), ..starting_on(upper) };
        let mut advice = format!("Set skipLines to {} or {}.", upper - 1, lower - 1);
        if self.lines[above].cells.len() < self.width && self.options.delimiter.is_none() {
            let is_in = |line: &Line, delimiter: char| line.text.contains(delimiter);
            let delimiters = DELIMITERS.map(char::from).into_iter();
            let own = delimiters.clone().find(|&own| is_in(&self.lines[above], own));
            let unused = || delimiters.clone().find(|&unused| !self.lines.iter().any(|line| is_in(line, unused)));
            if self.lines[above].cells.len() == 1 {
                upper_options.delimiter = own.or_else(unused);
                advice.push_str(" For a single column, also set a delimiter that the file doesn't use.");
            } else {
                advice.push_str(&format!(" Line {lower} has more fields than line {upper}."));
            }
        }
        let message =
            format!("The header could be line {upper}, {upper_text}, or line {lower}, {lower_text}. {advice}");
        (ErrorCode::AmbiguousHeader.because(message))
            .or_read(format!("Line {upper} is the header"), upper_options)
            .or_read(format!("The table starts on line {lower}"), starting_on(lower))
    }

    fn header_or_row(&self, at: usize) -> Error {
        let (line, text) = self.number_and_text(at);
        let with_header =
            |header| ReadOptions { header: Some(header), skip_lines: Some(line - 1), ..self.options.clone() };
        let message = format!(
            "The file may have no header: line {line}, {text}, looks like the rows below it. Set header to false or true."
        );
        (ErrorCode::AmbiguousHeader.because(message))
            .or_read("There is no header", with_header(false))
            .or_read(format!("Line {line} is the header"), with_header(true))
    }
}

/// Two e-mail addresses, or two ids with their punctuation in the same places.
/// A digit or two make no id: `Q10` is a name.
fn are_like_ids(a: &str, b: &str) -> bool {
    let is_address =
        |text: &str| text.split_once('@').is_some_and(|(user, host)| !user.is_empty() && host.contains('.'));
    let is_id = |text: &str| is_token(text) && text.bytes().filter(u8::is_ascii_digit).count() > 2;
    let punctuation = |text| str::bytes(text).map(|byte| if byte.is_ascii_alphanumeric() { 0 } else { byte });
    let without_digits = |text| str::chars(text).filter(|c| !c.is_ascii_digit());
    is_address(a) && is_address(b)
        || is_id(a)
            && is_token(b)
            && (punctuation(a).eq(punctuation(b)) && a.len() > 7 || without_digits(a).eq(without_digits(b)))
}

/// Whether the text between two records is more than one line end.
pub fn is_gap(between: &str) -> bool {
    between.len() > 1 && between != "\r\n"
}
