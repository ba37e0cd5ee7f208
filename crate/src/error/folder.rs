//! A folder or a zip that holds no table, more than one, or one whose live files we can't tell.

use super::ErrorCode::{AmbiguousHeader, AmbiguousRows, Damaged, Empty, UnsupportedFormat};
use super::{Error, Wording};
use crate::words::{counted, listed, quoted};

#[derive(Debug, PartialEq)]
pub enum FolderError {
    NoData {
        skipped: usize,
    },
    NothingAt(String),
    /// The first few of `count`.
    SeveralTables {
        paths: Vec<String>,
        count: usize,
    },
    /// The columns by which two files are partitioned, and the other file.
    ConflictingPartitions {
        columns: [Vec<String>; 2],
        other: String,
    },
    RepeatedPartitionColumn(String),
    SomePartsLackHeaders,
    Iceberg,
    Hudi,
    EncryptedZip,
    ZipMethod,
    ZipInZip,
    DeltaWithoutLog,
    /// The first version whose commit is not there.
    DeltaLogGap(u64),
    DeltaFeature(String),
    /// A file that a table's log lists.
    MissingFile(String),
    FileElsewhere(String),
    /// The log gives a column another type than a file does.
    DeltaType {
        column: String,
    },
}

impl FolderError {
    pub(super) fn wording(&self, _: &Error) -> Wording {
        let rewrite = "Read the table with Spark, save it as plain Parquet, and open that.";
        let foreign = |format: &str| {
            UnsupportedFormat.says(format!(
                "This is an Apache {format} table. Its folder also holds replaced and deleted rows, and only Delta's \
                 log can be read here. {rewrite}"
            ))
        };
        match self {
            Self::NoData { skipped } => Empty.says(format!(
                "The folder has no data: {} skipped as hidden, empty or no table.",
                counted(*skipped, "file")
            )),
            Self::NothingAt(path) => Empty.says(format!("No file lies at the path \"{path}\".")),
            Self::SeveralTables { paths, count } => {
                let paths = listed(paths.iter().map(|path| format!("\"{path}\"")), *count);
                AmbiguousRows
                    .says(format!("The folder may hold more than one table: {paths}."))
                    .advising("Set path to the one to read.")
            }
            Self::ConflictingPartitions { columns, other } => {
                let [own, others] = columns.each_ref().map(|names| quoted(&names.join("/")));
                UnsupportedFormat.says(format!(
                    "This file is partitioned by {own}, but {other} by {others}. Spark refuses such a folder too. \
                     Open the partitions of one layout."
                ))
            }
            Self::RepeatedPartitionColumn(name) => UnsupportedFormat.says(format!(
                "Two folders on this path name the column {}. Spark refuses that too. Rename one.",
                quoted(name)
            )),
            Self::SomePartsLackHeaders => AmbiguousHeader
                .says("Some files of this folder start with a header, and others seem to start with a row.")
                .advising("Set header to false or true, or for single files in files."),
            Self::Iceberg => foreign("Iceberg"),
            Self::Hudi => foreign("Hudi"),
            Self::EncryptedZip => UnsupportedFormat
                .says("This zip archive is encrypted. Unpack it with its password, and open the folder."),
            Self::ZipMethod => UnsupportedFormat.says(
                "This zip archive is compressed with another method than Deflate. Unpack it, and open the folder.",
            ),
            Self::ZipInZip => UnsupportedFormat.says("This is a zip archive inside another. Unpack the outer one."),
            Self::DeltaWithoutLog => AmbiguousRows
                .says(
                    "These are files of a Delta table, and only its _delta_log says which of them are live. Open the \
                     table's whole folder.",
                )
                .advising("To read removed files too, set path to \"**\"."),
            Self::DeltaLogGap(version) => Damaged.says(format!(
                "The Delta table's log lacks version {version}, and has no whole checkpoint after it, so its live \
                 files are unknown. Copy the whole _delta_log folder again."
            )),
            Self::DeltaFeature(name) => UnsupportedFormat
                .says(format!("This Delta table uses {}, which can't be read here. {rewrite}", quoted(name))),
            Self::MissingFile(path) => Damaged
                .says(format!("The table's log lists \"{path}\", which is missing. Copy the whole folder again.")),
            Self::FileElsewhere(path) => UnsupportedFormat.says(format!(
                "This Delta table has a file at an absolute path outside its folder, as a shallow clone does: \
                 \"{path}\". {rewrite}"
            )),
            Self::DeltaType { column } => Damaged
                .says(format!("The column {} doesn't have the type that the Delta log gives it.", quoted(column))),
        }
    }
}
