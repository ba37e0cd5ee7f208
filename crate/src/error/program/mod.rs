//! The user's code can't be run. The position has its place. This file has what all its readers share.

#[cfg(feature = "full")]
mod folder;
mod frame;
mod pyspark;
mod python;
mod reader;
mod sql;

use super::ErrorCode::{InvalidCode, MissingArgument, MissingTable, UnsupportedCode};
use super::{Error, Place, Wording};
use crate::words::{counted, quoted};
#[cfg(feature = "full")]
pub use folder::*;
pub use frame::*;
pub use pyspark::*;
pub use python::*;
pub use reader::*;
pub use sql::*;

#[derive(Debug, PartialEq)]
pub enum ProgramError {
    /// Spark may run it, but we can't say what it would give. `what` starts a sentence, and `instead` is one.
    Unsupported {
        what: String,
        instead: Option<&'static str>,
    },
    OverLimit {
        most: usize,
        of: &'static str,
    },
    /// The position has the name that is `missing`.
    MissingTable,
    MissingArgument {
        function: String,
    },
    NoFrame,
    /// Stops the reader while slow work is done. See `Replay`. Users never see it.
    Suspended,
}

impl Error {
    pub fn unsupported(what: impl Into<String>, at: Place) -> Self {
        Self::new(ProgramError::Unsupported { what: what.into(), instead: None }).at(at)
    }

    pub fn over_limit(most: usize, of: &'static str, at: Place) -> Self {
        Self::new(ProgramError::OverLimit { most, of }).at(at)
    }
}

impl ProgramError {
    pub(super) fn wording(&self, error: &Error) -> Wording {
        let missing = quoted(error.position().missing.as_deref().unwrap_or_default());
        match self {
            Self::Unsupported { what, instead } => {
                let instead = instead.map(|sentence| format!(" {sentence}")).unwrap_or_default();
                UnsupportedCode.says(format!("{what} is not supported.{instead}"))
            }
            Self::OverLimit { most, of } => {
                UnsupportedCode.says(format!("This passes the limit of {}.", counted(*most, of)))
            }
            Self::MissingTable => MissingTable.says(format!("The code reads {missing}, and no table has that name.")),
            Self::MissingArgument { function } => {
                MissingArgument.says(format!("Nothing calls {function}, so it needs a value for {missing}."))
            }
            Self::NoFrame => InvalidCode.says("The code makes no DataFrame, so it has no output."),
            Self::Suspended => UnsupportedCode.says("The code is waiting for its data."),
        }
    }
}
