//! A Delta table's files that come without its log. Read as plain Parquet, its removed files would count as live.

use super::log;
use crate::error::{Error, FolderError, Result};
use crate::read::arrow::parquet;
use crate::read::folder::names::{file_name, joined};
use crate::read::format::{Container, container};
use crate::read::{File, ReadOptions};

/// Whether only a Delta table has a file at such a path.
pub fn is_trace(path: &str) -> bool {
    let name = file_name(path);
    log::versioned(name).is_some_and(|(_, rest)| rest == "json" || rest.starts_with("checkpoint."))
        || name.starts_with("deletion_vector_") && name.ends_with(".bin")
        || path.split('/').any(|part| part == "_change_data")
}

/// Fails if these files of the folder `top` can be told to be a Delta table's.
pub fn refuse_without_log(files: &mut [File], has_traces: bool, top: &str, given: &ReadOptions) -> Result<()> {
    let is_parquet =
        |file: &&mut File| file.head().is_ok_and(|head| matches!(container(&head), Ok(Container::Parquet)));
    let several = files.len() > 1;
    let Some(file) = files.iter_mut().filter(|_| several).find(is_parquet) else { return Ok(()) };
    if has_traces || parquet::writer(&file.source()).is_some_and(|writer| writer.starts_with("delta-rs")) {
        let all = ReadOptions { path: Some(joined(top, "**")), ..given.clone() };
        return Err(Error::new(FolderError::DeltaWithoutLog).or_read("Read all these files, removed ones too", all));
    }
    Ok(())
}
