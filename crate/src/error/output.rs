//! A job's output that can't be compared with a result.

use super::ErrorCode::{InvalidArgument, UnknownColumn};
use super::{Error, Wording};
use crate::words::{listed, quoted};

/// `input` and `output` are the tables' columns.
#[derive(Debug, PartialEq)]
pub enum OutputError {
    NoCommonColumn { input: Vec<String>, output: Vec<String> },
    NoKeyColumn { key: String, output: Vec<String> },
    IgnoredKey(String),
    RowsOfOtherTables,
}

impl OutputError {
    pub(super) fn wording(&self, _: &Error) -> Wording {
        let names = |all: &[String]| listed(all.iter().take(8).map(|name| quoted(name)), all.len());
        match self {
            Self::NoCommonColumn { input, output } => UnknownColumn.says(format!(
                "The output has no column to compare: it has {}, and the input has {}. Check that it is this job's \
                 output, and that its header was read.",
                names(output),
                names(input)
            )),
            Self::NoKeyColumn { key, output } => UnknownColumn.says(format!(
                "The output has no column {} to tell keys by: it has {}. If the job renames the key, add a computed \
                 column of the new name and use that as the key.",
                quoted(key),
                names(output)
            )),
            Self::IgnoredKey(key) => {
                InvalidArgument.says(format!("{} is part of the key, so it can't be left out.", quoted(key)))
            }
            Self::RowsOfOtherTables => InvalidArgument.says(
                "This code multiplies rows or takes them from several tables, so an output can't be traced to its \
                 input. Compare with the frame before that step, or with settings.",
            ),
        }
    }
}
