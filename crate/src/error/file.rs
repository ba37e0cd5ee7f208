//! A file that holds no table, or whose lines raise a question. The position has the line, and `text` is that line.

use super::ErrorCode::{AmbiguousHeader, AmbiguousRows, BadRow, Empty, OutOfMemory, TooLarge, UnsupportedFormat};
use super::{Error, Wording};
use crate::words::{count, quoted};

#[derive(Debug, PartialEq)]
pub enum FileError {
    NoFiles,
    Empty,
    EmptyBelow {
        line: usize,
    },
    OutOfMemory,
    TooManyBytes,
    TooManyRows {
        limit: usize,
    },
    TooManyColumns {
        limit: usize,
    },
    Foreign(ForeignFile),
    BadHeader(RowProblem),
    BadRow {
        text: String,
        problem: RowProblem,
    },
    /// The first line looks like a row, or `comes_again` on that later line.
    MayLackHeader {
        text: String,
        comes_again: Option<usize>,
    },
    MayExtendHeader {
        text: String,
        header_lines: usize,
    },
    /// The table could also start on an `upper` line.
    TwoStarts {
        text: String,
        upper: usize,
        upper_text: String,
    },
    MayStartFooter {
        text: String,
        footer_lines: [usize; 2],
    },
}

/// What we know by its first bytes, and don't read.
#[derive(Debug, PartialEq)]
pub enum ForeignFile {
    FeatherV1,
    Avro,
    #[cfg(feature = "full")]
    Orc,
    OtherCompression,
    Pdf,
    Picture,
    LfsPointer,
    Markup,
}

#[derive(Debug, PartialEq)]
pub enum RowProblem {
    UnclosedQuote,
    OtherDelimiter {
        found: char,
        expected: char,
    },
    ReorderedHeader,
    TooManyFields {
        found: usize,
        expected: usize,
    },
    /// With the parser's account.
    #[cfg(feature = "code")]
    NotAnObject(String),
    #[cfg(feature = "code")]
    TooDeep,
    /// At this JSON Pointer.
    #[cfg(feature = "code")]
    NoList(String),
}

impl FileError {
    pub(super) fn wording(&self, error: &Error) -> Wording {
        let line = error.position().line.unwrap_or(1);
        let beyond = |limit: &usize, what: &str, such: &str| {
            TooLarge
                .says(format!("The data has more than the limit of {} {what}. Open a part of it{such}.", count(*limit)))
        };
        match self {
            Self::NoFiles => Empty.says("The list of files is empty."),
            Self::Empty => Empty.says("The file is empty: it has no header and no rows."),
            Self::EmptyBelow { line } => Empty.says(format!("The file is empty below line {line}. Skip fewer lines.")),
            Self::OutOfMemory => {
                OutOfMemory.says("There is not enough memory for this file. Close other tables, or open a part of it.")
            }
            Self::TooManyBytes => TooLarge.says(
                "The data is larger than the limit of 1 GiB after decompression. Open a part of it, or fewer columns.",
            ),
            Self::TooManyRows { limit } => beyond(limit, "rows", ", such as fewer partitions"),
            Self::TooManyColumns { limit } => beyond(limit, "columns", ""),
            Self::Foreign(file) => UnsupportedFormat.says(file.described()),
            Self::BadHeader(problem) => BadRow.says(format!("The header on line {line} {}.", problem.described())),
            Self::BadRow { text, problem } => {
                BadRow.says(format!("The row on line {line} {}: {}.", problem.described(), quoted(text)))
            }
            Self::MayLackHeader { text, comes_again } => {
                let sign = match comes_again {
                    Some(later) => &format!("comes again on line {later}"),
                    None => "looks like the rows below it",
                };
                AmbiguousHeader
                    .says(format!("The file may have no header: line {line}, {}, {sign}.", quoted(text)))
                    .advising("Set header to false or true.")
            }
            Self::MayExtendHeader { text, header_lines } => AmbiguousHeader
                .says(format!("Line {line}, {}, may be a second line of the header.", quoted(text)))
                .advising(format!("Set headerLines to {header_lines} or 1.")),
            Self::TwoStarts { text, upper, upper_text } => {
                let (text, upper_text) = (quoted(text), quoted(upper_text));
                AmbiguousHeader
                    .says(format!("The table could start on line {upper}, {upper_text}, or on line {line}, {text}."))
                    .advising(format!("Set skipLines to {} or {}.", upper - 1, line - 1))
            }
            Self::MayStartFooter { text, footer_lines: [most, least] } => AmbiguousRows
                .says(format!("Line {line}, {}, may be a row, or the start of a total or a footer.", quoted(text)))
                .advising(format!("Set footerLines to {most} or {least}.")),
        }
    }
}

impl ForeignFile {
    fn described(&self) -> &'static str {
        match self {
            Self::FeatherV1 => "This is Feather version 1. Save it again with a current pyarrow or pandas.",
            Self::Avro => "This is an Avro file. Save it as Parquet, JSON Lines or CSV.",
            #[cfg(feature = "full")]
            Self::Orc => "This is an ORC file. Save it as Parquet, JSON Lines or CSV.",
            Self::OtherCompression => {
                "This file is compressed with zstd, xz or bzip2. Unpack it first, or compress it with gzip."
            }
            Self::Pdf => "This is a PDF document, not a table. Export the data as CSV from the program that made it.",
            Self::Picture => "This is a picture or a video, not a table. Open the data itself, or paste its cells.",
            Self::LfsPointer => {
                "This is a Git LFS pointer, not the data that it points to. Run `git lfs pull`, and open the file again."
            }
            Self::Markup => {
                "This is a web page or a document in HTML or XML, not a table. If you downloaded it, the server may \
                 have sent an error or a sign-in page in place of the file."
            }
        }
    }
}

impl RowProblem {
    fn described(&self) -> String {
        let shown = |delimiter: &char| format!("'{}'", (*delimiter as u8).escape_ascii());
        match self {
            Self::UnclosedQuote => "has a quote that is not closed".into(),
            Self::OtherDelimiter { found, expected } => {
                format!("is separated by {} where the table has {}", shown(found), shown(expected))
            }
            Self::ReorderedHeader => "has the header's names in another order".into(),
            Self::TooManyFields { found, expected } => format!("has {found} fields where the table has {expected}"),
            #[cfg(feature = "code")]
            Self::NotAnObject(cause) => format!("is not a JSON object ({cause})"),
            #[cfg(feature = "code")]
            Self::TooDeep => super::format::TOO_DEEP.into(),
            #[cfg(feature = "code")]
            Self::NoList(pointer) => format!("has no list at {}", quoted(pointer)),
        }
    }
}
