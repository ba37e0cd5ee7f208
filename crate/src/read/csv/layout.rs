//! Settles a file's dialect, first line and columns, from the options and the file's first lines.

use super::header::Top;
use super::sample::Sample;
use super::scan::Dialect;
use crate::error::{ErrorCode, Result};
use crate::read::ReadOptions;
use crate::read::text::without_bom;

#[derive(PartialEq)]
pub struct Layout {
    pub dialect: Dialect,
    /// Where the header or the first row starts.
    pub start: usize,
    pub header: Option<Vec<String>>,
    /// The length of the header's line, or 0.
    pub header_bytes: usize,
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
    let mut top = Top::new(&sample, options);
    if top.lines.is_empty() {
        return Err(ErrorCode::Empty.because(match options.skip_lines {
            Some(lines @ 1..) => format!("The file is empty below line {lines}. Skip fewer lines."),
            _ => "The file is empty: it has no header and no rows.".into(),
        }));
    }
    let first = if options.skip_lines.is_some() { 0 } else { top.first_line_of_table()? };
    // From here on, the lines above the table have no say.
    top.width = sample.width_from(first);
    let (line, has_header) = (&top.lines[first], top.has_header(first)?);
    Ok(Layout {
        dialect: sample.dialect,
        start: line.record.start,
        header: has_header.then(|| line.cells.iter().map(|cell| cell.to_string()).collect()),
        header_bytes: if has_header { line.record.end - line.record.start } else { 0 },
        width: if has_header { line.cells.len() } else { line.cells.len().max(top.width) },
        trailing_delimiter: top.lacks_only_a_trailing_delimiter(first),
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
