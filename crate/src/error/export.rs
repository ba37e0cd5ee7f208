//! Rows that can't be written in the format that was asked for.

use super::ErrorCode::{TooLarge, UnsupportedFormat};
use super::{Error, Wording};
use crate::words::{count, quoted, row_number};

#[derive(Debug, PartialEq)]
pub enum ExportError {
    /// `bytes` is an estimate.
    TooLarge {
        format: &'static str,
        bytes: u64,
        limit: u64,
    },
    /// In the header, it has no row.
    CellTooLongForExcel {
        column: String,
        row: Option<usize>,
        length: usize,
        limit: usize,
    },
    TooManyColumnsForExcel {
        columns: usize,
        limit: usize,
    },
    /// `cause` is the encoder's account.
    NotWritable {
        format: &'static str,
        cause: String,
    },
}

impl ExportError {
    pub fn not_writable(format: &'static str, cause: impl std::fmt::Display) -> Error {
        Self::NotWritable { format, cause: cause.to_string() }.into()
    }

    pub(super) fn wording(&self, _: &Error) -> Wording {
        match self {
            Self::TooLarge { format, bytes, limit } => {
                let [size, limit] = [bytes.div_ceil(1 << 30), limit >> 30].map(|size| count(size as usize));
                let smaller = if *format == "Parquet" { "" } else { "Parquet packs its cells, and may fit. " };
                TooLarge.says(format!(
                    "Judging by the first rows, these would spell out to about {size} GiB as {format}, and the limit \
                     is {limit} GiB. {smaller}To write any amount, run the generated job in Spark."
                ))
            }
            Self::CellTooLongForExcel { column, row, length, limit } => {
                let place = row.map_or("the header".into(), |row| format!("row {}", row_number(row)));
                TooLarge.says(format!(
                    "In {place}, the column {} has {} characters, and a cell in Excel holds {}. Export CSV or Parquet.",
                    quoted(column),
                    count(*length),
                    count(*limit)
                ))
            }
            Self::TooManyColumnsForExcel { columns, limit } => TooLarge.says(format!(
                "There are {} columns, and a sheet in Excel holds {}. Export CSV or Parquet.",
                count(*columns),
                count(*limit)
            )),
            Self::NotWritable { format, cause } => {
                UnsupportedFormat.says(format!("These rows can't be written as {format} ({cause}). Export CSV."))
            }
        }
    }
}
