//! Code that reads a folder in another way than it was opened.

use crate::error::ErrorCode::{InvalidCode, UnsupportedCode};
use crate::error::{Error, Wording};
use crate::words::quoted;

#[derive(Debug, PartialEq)]
pub enum FolderCodeError {
    /// The path reaches none of the open files.
    NoFiles(String),
    OnlySubfolders,
    SeveralBases,
    StrayFile(String),
    DeltaAsFiles,
    DeltaPartition,
}

impl FolderCodeError {
    pub(in crate::error) fn wording(&self, _: &Error) -> Wording {
        match self {
            Self::NoFiles(path) => UnsupportedCode.says(format!(
                "The open folder has no file at {}. Name one of its partitions, or open the folder that the code reads.",
                quoted(path)
            )),
            Self::OnlySubfolders => InvalidCode.says(
                "The files lie in plain subfolders, which Spark doesn't enter. Set the option recursiveFileLookup.",
            ),
            Self::SeveralBases => InvalidCode.says(
                "The pattern matches several folders that hold partitions, and Spark takes each for a table. Set the \
                 option basePath to the table's folder.",
            ),
            Self::StrayFile(name) => UnsupportedCode.says(format!(
                "Spark would also read {}, which is no part of the open table. Leave it out with the option \
                 pathGlobFilter.",
                quoted(name)
            )),
            Self::DeltaAsFiles => UnsupportedCode.says(
                "This is a Delta table. Read as plain files, it would also give the rows that it has removed. Use \
                 format(\"delta\").",
            ),
            Self::DeltaPartition => InvalidCode
                .says("Delta Lake takes no path to a partition. Load the table's folder, then filter on the column."),
        }
    }
}
