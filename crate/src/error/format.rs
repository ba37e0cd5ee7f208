//! What goes wrong in the formats and encodings that only the full build has.

use super::ErrorCode::{AmbiguousRows, Damaged, Empty, Encoding, TooLarge, UnsupportedFormat};
use super::{Error, Wording};
use crate::words::{listed, quoted};

pub(super) const TOO_DEEP: &str = "has more than the limit of 1,000 levels of objects and arrays";

#[derive(Debug, PartialEq)]
pub enum FormatError {
    UnknownEncoding(String),
    ZeroBytes {
        encoding: &'static str,
    },
    Misencoded {
        encoding: &'static str,
    },
    /// `cause` is the decoder's account.
    Damaged {
        format: &'static str,
        cause: String,
    },
    DamagedJson {
        cause: String,
    },
    DeepJson,
    NoMembers,
    NoColumns,
    /// The JSON Pointers of the longest of `count` lists.
    SeveralLists {
        pointers: Vec<String>,
        count: usize,
    },
    GzippedTwice,
    BigEndianArrow,
    ParquetCodec,
}

impl FormatError {
    pub(super) fn wording(&self, error: &Error) -> Wording {
        let line = error.position().line.unwrap_or(1);
        match self {
            Self::UnknownEncoding(label) => {
                Encoding.says(format!("The encoding {} is unknown. Use a name like \"windows-1252\".", quoted(label)))
            }
            Self::ZeroBytes { encoding } => Encoding.says(format!(
                "This is not {encoding} text, nor Arrow or Parquet: it holds zero bytes. If it is text, choose its \
                 encoding."
            )),
            Self::Misencoded { encoding } => Encoding.says(format!(
                "The text on line {line} is not valid {encoding}. Choose the encoding that the file was saved in; \
                 Excel on Windows often uses windows-1252."
            )),
            Self::Damaged { format, cause } => {
                Damaged.says(format!("The {format} file is damaged or truncated ({cause})."))
            }
            Self::DamagedJson { cause } => {
                Damaged.says(format!("The JSON is damaged or truncated on line {line} ({cause})."))
            }
            Self::DeepJson => TooLarge.says(format!("The JSON on line {line} {TOO_DEEP}.")),
            Self::NoMembers => Empty.says("The file is empty: it has no JSON object with a member."),
            Self::NoColumns => Empty.says("The file is empty: it has no columns."),
            Self::SeveralLists { pointers, count } => {
                let names = listed(pointers.iter().map(|pointer| quoted(pointer)), *count);
                AmbiguousRows
                    .says(format!("The file is one JSON object, with records in {names}."))
                    .advising("Set records to the list that holds the rows, or to \"\".")
            }
            Self::GzippedTwice => UnsupportedFormat.says("This file is gzipped twice. Unpack it first."),
            Self::BigEndianArrow => {
                UnsupportedFormat.says("This Arrow file is big-endian. Save it again with pyarrow.")
            }
            Self::ParquetCodec => {
                UnsupportedFormat.says("This Parquet file uses Brotli or LZO. Save it with Snappy, zstd, gzip or LZ4.")
            }
        }
    }
}
