//! Settles a file's dialect, first line and columns, from the options and the file's first lines.

use std::ops::Range;

use super::misfits::with_ways_to_fit;
use super::sample::Sample;
use super::scan::{Dialect, Record};
use crate::error::{CallError, Error, FileError, Result};
use crate::read::ReadOptions;
use crate::read::bounds::{Heading, LeadingLines, Line, is_remark, is_trimming, lines_to_end, starting_on};
use crate::read::question::{about_line, line_from};
use crate::read::text::{line_at, lines, without_bom};

#[derive(PartialEq)]
pub struct Layout {
    pub dialect: Dialect,
    /// The header, or the first row.
    pub first: Range<usize>,
    /// By byte: whether that line has it or it is the delimiter, in either case.
    pub is_in_first: [bool; 256],
    pub header: Option<Vec<String>>,
    /// Whether a later copy of the header can't be a row.
    pub is_header_sure: bool,
    /// Below the header's last line.
    pub rows_start: usize,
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
    let is_kept =
        |record: &Record| options.keeps_notes() || record.fields > 1 || !is_trimming(&text[record.start..record.end]);
    let all = sample.fields().lines(sample.records.iter().copied().filter(is_kept));
    if all.is_empty() {
        return Err(Error::new(match options.skip_lines {
            Some(line @ 1..) => FileError::EmptyBelow { line },
            _ => FileError::Empty,
        }));
    }
    let mut lines = &all[..];
    if options.skip_lines.is_none() {
        let width = sample.width;
        lines = &lines[lines.iter().position(|line| !is_remark(line, width)).unwrap_or(0)..];
        let (width, may_have_header) = (sample.width_from(lines[0].start), options.header != Some(false));
        let [highest, lowest] = LeadingLines { lines, width }.first_line(may_have_header);
        if highest < lowest && may_have_header {
            return Err(which_line(text, &lines[highest], &lines[lowest]));
        }
        lines = &lines[highest..];
    }
    let heading @ Heading { line, rows } = Heading::of(lines);
    let has_header = options.header.map_or_else(|| heading.is_header(text), Ok)?;
    if has_header && options.header_lines.is_none() && !options.keeps_notes() {
        heading.check_is_one_line(text)?;
    }
    let header_lines = if has_header { options.header_lines.unwrap_or(1).clamp(1, lines.len()) } else { 0 };
    let width = if has_header { line.cells.len() } else { line.cells.len().max(sample.width_from(line.start)) };
    let mut longer = rows.iter().filter(|row| row.cells.len() >= width).peekable();
    let mut is_in_first = [false; 256];
    for byte in line.text.bytes().chain([sample.dialect.delimiter]) {
        (is_in_first[usize::from(byte | 0x20)], is_in_first[usize::from(byte & !0x20)]) = (true, true);
    }
    Ok(Layout {
        dialect: sample.dialect,
        first: line.start..line.start + line.text.len(),
        is_in_first,
        header: has_header.then(|| line.cells.iter().map(|cell| cell.to_string()).collect()),
        is_header_sure: options.header.is_some() || heading.is_set_apart_by_type(),
        rows_start: lines.get(header_lines).map_or_else(|| lines[header_lines - 1].start + 1, |row| row.start),
        width,
        trailing_delimiter: longer.peek().is_some()
            && longer.all(|row| row.cells.len() == width + 1 && row.used_width() <= width),
    })
}

fn which_line(text: &str, above: &Line, below: &Line) -> Error {
    let [upper, lower] = [above, below].map(|line| line_at(text, line.start));
    let question = FileError::TwoStarts { text: line_from(text, below.start), upper, upper_text: above.text.into() };
    let error = about_line(question.into(), text, below.start);
    let (label, as_header) = (format!("Line {upper} is the header"), starting_on(upper, Some(true)));
    let error = match above.cells.len() < below.cells.len() {
        true => with_ways_to_fit(
            error,
            &format!("{label}:"),
            as_header,
            text,
            (above.cells.len() == 1).then_some(above.text),
        ),
        false => error.or_read(label, as_header),
    };
    let until_lower = ReadOptions { footer_lines: Some(lines_to_end(text, below.start)), ..starting_on(upper, None) };
    let error = if lower > upper + 2 {
        error.or_read(format!("The table ends above line {lower}"), until_lower)
    } else {
        error
    };
    error
        .or_read(format!("The table starts on line {lower}"), starting_on(lower, None))
        .or_read(format!("Line {upper} is a row, and there is no header"), starting_on(upper, Some(false)))
}

fn ascii_delimiter(delimiter: char) -> Result<u8> {
    let byte = u8::try_from(delimiter).ok().filter(|byte| byte.is_ascii() && !b"\"\r\n".contains(byte));
    byte.ok_or_else(|| Error::new(CallError::BadDelimiter).in_setting("delimiter"))
}

/// Excel's `sep=;` line, and the text below it.
fn separator_line(text: &str) -> Option<(u8, &str)> {
    let line = text[..text.find(['\r', '\n'])?].trim_matches('"');
    let (key, value) = line.split_once('=')?;
    let delimiter = ascii_delimiter(value.chars().next()?).ok()?;
    let is_alone = value[1..].bytes().all(|byte| byte == delimiter || byte == b' ');
    (key.eq_ignore_ascii_case("sep") && is_alone).then(|| (delimiter, skip_lines(text, 1)))
}

fn skip_lines(text: &str, count: usize) -> &str {
    lines(text).nth(count).map_or("", |(start, _)| &text[start..])
}
