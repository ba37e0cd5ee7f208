//! A Delta table: the files that its log says are live, with the columns that it gives them.

mod checkpoint;
mod column;
mod deletions;
mod log;
mod schema;
pub mod traces;

use hashbrown::HashMap;
use serde_json::Value;

use super::arrow::parquet::{self, Changes};
use super::folder::entry::Entry;
use super::folder::names::{below, folders_above, is_hidden, joined};
use super::limits::Budget;
use super::union::union;
use super::{File, FileFormat, FolderKind, FolderReport};
use crate::error::{FolderError, Result};
use crate::table::Table;
use crate::values::natural;
use crate::work::pause;
use log::LogFiles;
use schema::Schema;

/// The files in a table's folder, but for its log, by their paths below it.
struct Contents {
    entries: HashMap<String, Entry>,
    unpacked: Budget,
}

impl Contents {
    /// An absolute path was written before the table was copied here, so a file of that `size` at its end will do.
    async fn take(&mut self, path: &str, size: Option<u64>) -> Result<File> {
        let is_absolute = path.starts_with('/') || path.split('/').next().is_some_and(|first| first.ends_with(':'));
        let is_copy = |end: &&str| self.entries.get(*end).is_some_and(|own| size.is_none_or(|size| size == own.size));
        let own = match is_absolute {
            true => folders_above(path).filter_map(|folder| below(folder, path)).find(is_copy),
            false => Some(path.trim_start_matches("./")),
        };
        let own = own.ok_or_else(|| FolderError::FileElsewhere(path.into()))?;
        let entry = self.entries.remove(own).ok_or_else(|| FolderError::MissingFile(path.into()))?;
        entry.open(&mut self.unpacked).await
    }
}

/// Reads those live files of the table at `root` whose paths are `wanted`.
pub async fn read(
    root: String,
    entries: Vec<Entry>,
    wanted: &dyn Fn(&str) -> bool,
    report: &mut FolderReport,
) -> Result<Table> {
    let (mut log, mut contents) = (LogFiles::new(), Contents { entries: HashMap::new(), unpacked: Budget::default() });
    for entry in entries {
        let Some(path) = below(&root, &entry.path) else { continue };
        match below("_delta_log", path) {
            Some(name) => log.insert(name.into(), entry),
            None => contents.entries.insert(path.into(), entry),
        };
    }
    let snapshot = log::replay(log).await?;
    let schema = Schema::of(&snapshot)?;
    let mut live = Vec::from_iter(snapshot.files.iter().filter(|(path, _)| wanted(&joined(&root, path))));
    // Names are random, so a partition's files come in the order in which they were written.
    live.sort_by_cached_key(|(path, add)| {
        (natural::key(&schema.partition(add).unwrap_or_default()), add["modificationTime"].as_i64(), *path)
    });

    let (mut tables, mut budget, mut vectors) = (Vec::new(), Budget::default(), deletions::Vectors::default());
    for &(path, add) in &live {
        let mut file = contents.take(path, add["size"].as_u64()).await?;
        let deleted = match &add["deletionVector"] {
            Value::Null => None,
            descriptor => Some(vectors.rows(descriptor, &mut contents).await.map_err(|it| it.in_file(&file.name))?),
        };
        report.deleted_rows += deleted.as_ref().map_or(0, |rows| rows.len() as usize);
        let changes = Changes { deleted: deleted.as_ref(), recast: Some(&|stored| schema.recast(stored)) };
        let table = parquet::read(file.source(), &changes, &mut budget).and_then(|table| schema.complete(table, add));
        let mut table = table.map_err(|error| error.in_file(&file.name))?;
        (table.reports[0].name, table.reports[0].rows) = (file.name, table.rows);
        tables.push(table);
        pause("Reading files", tables.len(), live.len()).await;
    }
    let mut table = match tables.len() {
        0 => Table::new(Vec::new(), 0, Vec::new()),
        1 => tables.remove(0),
        _ => union(tables)?,
    };
    table.format = Some(FileFormat::Parquet);
    schema.arrange(&mut table);

    let unread = Vec::from_iter(contents.entries.iter().filter(|(_, entry)| wanted(&entry.path)));
    report.removed_files = unread.iter().filter(|(path, _)| path.ends_with(".parquet") && !is_hidden(path)).count();
    report.skipped_files = unread.len() - report.removed_files;
    report.partition_columns = schema.partitioned_by.iter().map(|column| column.name.clone()).collect();
    (report.root, report.kind, report.delta_version) = (root, FolderKind::Delta, Some(snapshot.version));
    Ok(table)
}
