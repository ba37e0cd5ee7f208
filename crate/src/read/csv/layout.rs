//! Finds where the table starts, and whether its first line is a header.

use std::borrow::Cow;

use super::sample::Sample;
use super::scan::{Dialect, Record};
use crate::error::{Error, ErrorCode, Result};
use crate::read::ReadOptions;
use crate::read::text::{LineCounter, without_bom};
use crate::values::{is_missing_marker, is_number_or_time};
use crate::words::quoted;

/// How far down a header may stand below lines that are as wide as the table.
const MAX_PADDED_TITLES: usize = 30;

pub struct Layout {
    pub dialect: Dialect,
    /// Where the header or the first row starts.
    pub start: usize,
    pub header: Option<Vec<String>>,
    pub width: usize,
    /// Rows end in a separator that the header lacks.
    pub trailing_delimiter: bool,
}

pub fn find(text: &str, options: &ReadOptions) -> Result<Layout> {
    let body = without_bom(text);
    let (declared, below) = separator_line(body).map_or((None, body), |(delimiter, rest)| (Some(delimiter), rest));
    let rest = options.skip_lines.map_or(below, |lines| skip_lines(body, lines));
    let delimiter = options.delimiter.map(ascii_delimiter).transpose()?.or(declared);
    let sample = Sample::best(text, text.len() - rest.len().min(below.len()), delimiter, options);
    let lines: Vec<Line> = sample.records.iter().map(|record| Line::new(&sample, record)).collect();
    if lines.is_empty() {
        return Err(ErrorCode::Empty.because("The file is empty: it has no header and no rows."));
    }
    let page = Page { text, lines: &lines, width: sample.width() };
    let first = if options.skip_lines.is_some() { 0 } else { page.first_line_of_table(options)? };
    let line = &lines[first];
    let has_header = options.header.unwrap_or_else(|| !line.is_all_values());
    let width = if has_header { line.cells.len() } else { line.cells.len().max(page.width) };
    let header = has_header.then(|| line.cells.iter().map(|cell| cell.to_string()).collect());
    Ok(Layout {
        dialect: sample.dialect,
        start: line.record.start,
        header,
        width,
        trailing_delimiter: page.lacks_only_a_trailing_delimiter(first),
    })
}

fn ascii_delimiter(delimiter: char) -> Result<u8> {
    let byte = u8::try_from(delimiter).ok().filter(|byte| byte.is_ascii() && !b"\"\r\n".contains(byte));
    byte.ok_or_else(|| {
        ErrorCode::InvalidArgument.because("The delimiter must be one ASCII character, and not a quote or a line end.")
    })
}

/// Excel's `sep=;` line, and the text below it.
fn separator_line(text: &str) -> Option<(u8, &str)> {
    let line = text[..text.find(['\r', '\n'])?].trim_matches('"');
    let (key, value) = line.split_once('=')?;
    let delimiter = ascii_delimiter(value.chars().next()?).ok()?;
    let is_alone = value[1..].bytes().all(|byte| byte == delimiter || byte == b' ');
    (key.eq_ignore_ascii_case("sep") && is_alone).then(|| (delimiter, skip_lines(text, 1)))
}

fn skip_lines(mut text: &str, lines: usize) -> &str {
    for _ in 0..lines {
        let Some(end) = text.find(['\r', '\n']) else { return "" };
        text = text[end..].strip_prefix("\r\n").unwrap_or(&text[end + 1..]);
    }
    text
}

struct Line<'a> {
    record: Record,
    cells: Vec<Cow<'a, str>>,
}

impl<'a> Line<'a> {
    fn new(sample: &'a Sample, record: &Record) -> Self {
        // One more than the limit is enough to refuse the file.
        let cells = sample.fields().cells(record).take(crate::read::limits::MAX_COLUMNS + 2);
        Self { record: *record, cells: cells.map(Option::unwrap_or_default).collect() }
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
        !self.cells[0].is_empty() && self.filled().all(is_number_or_time)
    }

    fn is_all_words(&self) -> bool {
        self.filled().all(|cell| !is_number_or_time(cell) && !is_missing_marker(cell))
    }

    fn is_remark(&self) -> bool {
        self.cells[0].starts_with('#') && self.cells[0].len() > 1 || self.cells[0].trim_end().ends_with(':')
    }
}

struct Page<'a> {
    text: &'a str,
    lines: &'a [Line<'a>],
    width: usize,
}

impl Page<'_> {
    fn first_line_of_table(&self, options: &ReadOptions) -> Result<usize> {
        let is_wide =
            |&at: &usize| self.lines[at].record.fields >= self.width || self.lacks_only_a_trailing_delimiter(at);
        let wide = (0..self.lines.len()).find(is_wide).unwrap_or(0);
        let mut candidates = wide + 1..self.lines.len().min(wide + MAX_PADDED_TITLES);
        let below_titles = candidates.find(|&header| self.is_header_below_titles(wide, header));
        let first = below_titles.unwrap_or(wide);
        if self.is_evident_header(first) || options.header == Some(false) {
            return Ok(first);
        }
        match (0..first).find(|&above| self.could_be_header(above, first)) {
            Some(above) => Err(self.question(above, first, options)),
            None => Ok(first),
        }
    }

    fn lacks_only_a_trailing_delimiter(&self, header: usize) -> bool {
        let (width, rows) = (self.lines[header].cells.len(), &self.lines[header + 1..]);
        width + 1 == self.width && rows.iter().all(|row| row.cells.len() != width) && {
            let mut full = rows.iter().filter(|row| row.cells.len() == self.width).peekable();
            full.peek().is_some() && full.all(|row| row.used_width() <= width)
        }
    }

    /// Words that stand above a column of numbers or times.
    fn is_evident_header(&self, at: usize) -> bool {
        let (line, below) = (&self.lines[at], &self.lines[at + 1..self.lines.len().min(at + 20)]);
        let holds_values = |column: usize| {
            let cells = below.iter().filter_map(|row| row.cells.get(column)).map(|cell| cell.trim());
            let mut present = cells.filter(|cell| !is_missing_marker(cell)).peekable();
            present.peek().is_some() && present.all(is_number_or_time)
        };
        line.is_all_words()
            && (0..line.cells.len()).any(|column| !line.cells[column].is_empty() && holds_values(column))
    }

    /// Whether the lines from `top` down to `header`, though as wide as the table, are titles and export details.
    fn is_header_below_titles(&self, top: usize, header: usize) -> bool {
        let line = &self.lines[header];
        if line.record.fields < self.width || line.used_width() < 2 || !line.is_all_words() {
            return false;
        }
        let (is_evident, after_gap) = (self.is_evident_header(header), self.has_gap_below(header - 1));
        let titles = &self.lines[top..header];
        let is_title = |title: &Line| match title.used_width() {
            1 => true,
            used if used < line.used_width() => is_evident || after_gap,
            _ => is_evident && (title.is_remark() || after_gap && (!title.is_all_words() || top > 0)),
        };
        titles.iter().all(is_title)
    }

    fn line_number(&self, position: usize) -> usize {
        LineCounter::default().line_at(self.text, position)
    }

    fn has_gap_below(&self, at: usize) -> bool {
        let between = &self.text[self.lines[at].record.end..self.lines[at + 1].record.start];
        between.len() > 1 && between != "\r\n"
    }

    fn could_be_header(&self, above: usize, first: usize) -> bool {
        let (line, table) = (&self.lines[above], &self.lines[first]);
        let touches_table = !(above..first).any(|at| self.has_gap_below(at));
        let names_columns = match line.used_width() {
            // One name may head values that hold a separator, such as `Smith, John` or `1,5`.
            1 if line.cells.len() == 1 => {
                table.cells.len() == 2
                    && (!table.is_all_words() || table.cells[1].starts_with(' ') || self.is_spaced(first))
            }
            1 => table.cells.len() == 2,
            _ => true,
        };
        touches_table && names_columns && line.is_all_words() && !line.is_remark()
    }

    fn is_spaced(&self, at: usize) -> bool {
        let Record { start, end, .. } = self.lines[at].record;
        self.text[start..end].contains(", ")
    }

    fn question(&self, above: usize, first: usize, options: &ReadOptions) -> Error {
        let [(upper, upper_text), (lower, lower_text)] = [above, first].map(|at| {
            let Record { start, end, .. } = self.lines[at].record;
            (self.line_number(start), quoted(&self.text[start..end]))
        });
        let starting_on = |line: usize| ReadOptions { skip_lines: Some(line - 1), ..options.clone() };
        let mut upper_options = starting_on(upper);
        let mut advice = format!("Set skipLines to {} or {}.", upper - 1, lower - 1);
        if self.lines[above].cells.len() == 1 && options.delimiter.is_none() {
            upper_options.delimiter = ['\t', '|', ';'].into_iter().find(|&unused| !lower_text.contains(unused));
            advice.push_str(" For a single column, also set a delimiter that the file doesn't use.");
        }
        let message = format!(
            "The header could be line {upper}, {upper_text}, or line {lower}, {lower_text}, which has more fields. {advice}"
        );
        (ErrorCode::AmbiguousHeader.because(message))
            .or_read(format!("Line {upper} is the header"), upper_options)
            .or_read(format!("The table starts on line {lower}"), starting_on(lower))
    }
}
