//! Bytes to text, and positions to line numbers.

use super::{File, ReadOptions};
use crate::error::{ErrorCode, Result};

/// The text, and its encoding's name.
pub fn decode(file: File, options: &ReadOptions) -> Result<(String, &'static str)> {
    let utf8 = if may_be_utf8(options) { file.into_utf8() } else { Err(file.into_bytes()) };
    let (text, encoding) = utf8.map(|text| (text, "UTF-8")).or_else(|bytes| transcode(bytes, options))?;
    // Fixed-width exports pad cells with zeros, but not the header.
    let first_line =
        text.bytes().take(1024).skip_while(|byte| b"\r\n".contains(byte)).take_while(|&byte| byte != b'\n');
    if first_line.filter(|&byte| byte == 0).count() > 1 {
        return Err(ErrorCode::Encoding.because(format!(
            "This is not {encoding} text, nor Arrow or Parquet: it holds zero bytes. If it is text, choose its encoding."
        )));
    }
    Ok((text, encoding))
}

pub fn may_be_utf8(options: &ReadOptions) -> bool {
    options.encoding.as_ref().is_none_or(|label| label.eq_ignore_ascii_case("utf-8"))
}

#[cfg(feature = "full")]
fn transcode(bytes: Vec<u8>, options: &ReadOptions) -> Result<(String, &'static str)> {
    let label = options.encoding.as_deref().unwrap_or("utf-8");
    let encoding = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        ErrorCode::Encoding.because(format!("The encoding {label:?} is unknown. Use a name like \"windows-1252\"."))
    })?;
    match encoding.decode(&bytes) {
        (text, used, true) => {
            let line = LineCounter::default().line_at(&text, text.find('\u{fffd}').unwrap_or(0));
            Err(ErrorCode::Encoding.because(format!(
                "The text on line {line} is not valid {}. Choose the encoding that the file was saved in; \
                 Excel on Windows often uses windows-1252.",
                used.name()
            )))
        }
        (std::borrow::Cow::Owned(text), used, _) => Ok((text, used.name())),
        (_, used, _) => Ok((String::from_utf8(bytes).expect("only UTF-8 is lent back"), used.name())),
    }
}

/// The lean build leaves out the tables of other encodings.
#[cfg(not(feature = "full"))]
fn transcode(_: Vec<u8>, _: &ReadOptions) -> Result<(String, &'static str)> {
    Err(crate::error::Error::needs_full_engine())
}

/// UTF-8 text keeps its BOM, because removing it would move every byte.
pub fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

/// A comment or a code fence. `#1001` is an id.
pub fn is_comment(line: &str) -> bool {
    ["# ", "##", "// ", "```"].iter().any(|start| line.starts_with(start)) || line == "#"
}

/// The text from its first line that is neither blank nor a comment.
pub fn below_comments(mut text: &str) -> &str {
    while is_comment(text.trim_start()) {
        text = text.trim_start().trim_start_matches(|c| c != '\n' && c != '\r');
    }
    text.trim_start()
}

/// Counts lines only as far as it is asked to. Positions must not decrease.
#[derive(Default)]
pub struct LineCounter {
    position: usize,
    breaks: usize,
}

impl LineCounter {
    pub fn line_at(&mut self, text: &str, position: usize) -> usize {
        let ends = memchr::memchr2_iter(b'\n', b'\r', &text.as_bytes()[self.position..position]);
        self.breaks += ends.filter(|at| !is_second_half_of_crlf(text, self.position + at)).count();
        self.position = position;
        self.breaks + 1
    }
}

pub fn is_second_half_of_crlf(text: &str, position: usize) -> bool {
    position > 0 && text.as_bytes().get(position - 1..=position) == Some(b"\r\n")
}
