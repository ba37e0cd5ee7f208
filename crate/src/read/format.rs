//! Knows a format by a file's content, never by its name, and refuses by name what is no table.

use super::bounds::is_stroke;
use super::{ReadOptions, text};
use crate::error::{FileError, ForeignFile, Result};

/// What a file's first bytes say that it is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Container {
    Arrow,
    Parquet,
    Gzip,
    Zip,
    /// The container of old Office files.
    Workbook,
    Text,
}

fn foreign<T>(file: ForeignFile) -> Result<T> {
    Err(FileError::Foreign(file).into())
}

pub fn container(head: &[u8]) -> Result<Container> {
    match head {
        [b'A', b'R', b'R', b'O', b'W', b'1', 0, ..] | [0xff, 0xff, 0xff, 0xff, ..] => Ok(Container::Arrow),
        // Streams from before Arrow 0.15 begin with the schema's length, then a small offset.
        [_, _, _, 0, 4..=32, 0, 0, 0, ..] => Ok(Container::Arrow),
        // A CSV header may begin with these four letters, but not go on with a control byte.
        [b'P', b'A', b'R', b'1', ..] if head.len() < 5 || head[4] < b' ' && !head[4].is_ascii_whitespace() => {
            Ok(Container::Parquet)
        }
        [0x1f, 0x8b, ..] => Ok(Container::Gzip),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Ok(Container::Zip),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => Ok(Container::Workbook),
        [b'F', b'E', b'A', b'1', 0, ..] => foreign(ForeignFile::FeatherV1),
        [b'O', b'b', b'j', 1, ..] => foreign(ForeignFile::Avro),
        #[cfg(feature = "full")]
        [b'O', b'R', b'C', ..] if head.contains(&0) => foreign(ForeignFile::Orc),
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0xfd, b'7', b'z', b'X', ..] | [b'B', b'Z', b'h', _, b'1', b'A', ..] => {
            foreign(ForeignFile::OtherCompression)
        }
        [b'%', b'P', b'D', b'F', b'-', ..] => foreign(ForeignFile::Pdf),
        [0x89, b'P', b'N', b'G', ..]
        | [0xff, 0xd8, 0xff, ..]
        | [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..]
        | [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..]
        | [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..]
        | [b'I', b'I', b'*', 0, ..]
        | [b'M', b'M', 0, b'*', ..]
        | [0, 0, 0, _, b'f', b't', b'y', b'p', ..] => foreign(ForeignFile::Picture),
        _ => Ok(Container::Text),
    }
}

/// Text that a failed download leaves in a table's place.
pub fn refuse_stand_in(text: &str) -> Result<()> {
    let text = text::without_bom(text).trim_start();
    let head = text[..text.floor_char_boundary(256)].to_ascii_lowercase();
    let tag = head.strip_prefix('<').and_then(|rest| rest.split(['>', ' ', '\r', '\n']).next()).unwrap_or_default();
    // Stock prices come under names such as `<TICKER>`, which nothing closes.
    let is_closed =
        || text.trim_end().rsplit_once("</").is_some_and(|(_, last)| last.eq_ignore_ascii_case(&format!("{tag}>")));
    let is_markup =
        tag.starts_with(['!', '?']) || ["html", "head", "body"].contains(&tag) || !tag.is_empty() && is_closed();
    match () {
        () if head.starts_with("version https://git-lfs") => foreign(ForeignFile::LfsPointer),
        () if is_markup => foreign(ForeignFile::Markup),
        () => Ok(()),
    }
}

/// The first lines, among which a drawn table has the rule below its header.
pub fn top_lines(text: &str) -> impl Iterator<Item = &str> {
    text::lines(text::without_bom(&text[..text.floor_char_boundary(1 << 16)])).take(12).map(|(_, line)| line)
}

pub fn may_be_drawn(text: &str) -> bool {
    let is_long = |line: &str| line.contains("--") || line.contains('|') || !line.is_ascii() || line.contains("==");
    top_lines(text)
        .skip(1)
        .any(|line| line.contains(is_stroke) && is_long(line) && !line.contains(char::is_alphanumeric))
}

pub fn is_delimited(text: &str, options: &ReadOptions) -> bool {
    options.delimiter.is_some() || !is_json(text::without_bom(text))
}

fn is_json(text: &str) -> bool {
    // Tombstones may come before the first object.
    fn past_nulls(mut text: &str) -> &str {
        while let Some(rest) = text.strip_prefix("null") {
            text = rest.trim_start_matches(',').trim_start();
        }
        text
    }
    let start = text::below_comments(text);
    let is_object = |text: &str| text.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with(['"', '}']));
    if let Some(items) = start.strip_prefix('[').map(str::trim_start) {
        // SQL Server writes column names as `[id]`.
        return is_object(past_nulls(items)) || items.starts_with(['[', ']', '"']) && text.trim_end().ends_with(']');
    }
    // The tail of a dump begins in the middle of a line.
    is_object(past_nulls(start))
        || start.split_once('\n').is_some_and(|(cut, rest)| cut.trim_end().ends_with('}') && is_object(rest))
}
