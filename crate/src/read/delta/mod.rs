//! A Delta table: the files that its log says are live, with the columns that it gives them.

mod checkpoint;
mod deletions;
mod log;
mod schema;

use std::rc::Rc;

use arrow_array::new_null_array;
use hashbrown::HashMap;
use serde_json::Value;

use super::arrow::parquet::{self, Changes, Recast, Strings};
use super::arrow::{constant, parsed};
use super::folder::entry::Entry;
use super::folder::names::{below, file_name, folders_above, is_hidden, joined};
use super::folder::partition::{folder_name, set_column};
use super::format::{Container, container};
use super::limits::Budget;
use super::{File, FileFormat, FolderKind, FolderReport, ReadOptions, union::union};
use crate::error::{Error, FolderError, Result};
use crate::table::{Field, Table};
use crate::values::natural;
use crate::work::pause;
use log::{LogFiles, Snapshot, damaged};
use schema::{Column, Mapping};

/// The reader features that are honoured, or ask nothing of us. Variants are refused where a column holds them.
const FEATURES: &str = "columnMapping deletionVectors timestampNtz typeWidening typeWidening-preview v2Checkpoint \
                        vacuumProtocolCheck variantShredding variantShredding-preview variantType variantType-preview";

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

struct Schema {
    columns: Vec<Rc<Column>>,
    partitioned_by: Vec<Rc<Column>>,
}

impl Schema {
    fn of(Snapshot { protocol, metadata, .. }: &Snapshot) -> Result<Self> {
        let texts = |list: &Value| Vec::from_iter(list.as_array().into_iter().flatten().map(text_of));
        let features = texts(&protocol["readerFeatures"]);
        let version = protocol["minReaderVersion"].as_u64().ok_or_else(|| damaged("it has no protocol"))?;
        let unknown = features.iter().find(|feature| !FEATURES.split(' ').any(|known| known == *feature)).cloned();
        if let Some(name) = unknown.or_else(|| (version > 3).then(|| format!("reader version {version}"))) {
            return Err(FolderError::DeltaFeature(name).into());
        }
        let may_map = version == 2 || features.iter().any(|feature| feature == "columnMapping");
        let mapping = match &*text_of(&metadata["configuration"]["delta.columnMapping.mode"]).to_ascii_lowercase() {
            "name" if may_map => Mapping::Name,
            "id" if may_map => Mapping::Id,
            _ => Mapping::None,
        };
        let spelled = serde_json::from_str(&text_of(&metadata["schemaString"])).unwrap_or_default();
        let columns = Vec::from_iter(schema::columns(&spelled, mapping)?.into_iter().map(Rc::new));
        let named = |name: &String| columns.iter().find(|column| column.name.eq_ignore_ascii_case(name)).cloned();
        let partitioned_by = texts(&metadata["partitionColumns"]).iter().map(named).collect::<Option<_>>();
        Ok(Self { partitioned_by: partitioned_by.ok_or_else(|| damaged("a partition column has no type"))?, columns })
    }

    fn recast(&self, stored: &arrow_schema::Field) -> Option<Recast> {
        let column = self.columns.iter().find(|column| column.is_stored_as(stored))?.clone();
        let [read, declared] = [Strings::Views, Strings::AsDeclared].map(|strings| column.field(strings));
        let convert = move |array: &_| {
            column.conform(array).ok_or_else(|| FolderError::DeltaType { column: column.name.clone() }.into())
        };
        Some(Recast { read, declared, convert: Box::new(convert) })
    }

    /// An empty value is null, except that Delta's readers keep an empty string.
    fn partition_values<'a>(&'a self, add: &'a Value) -> impl Iterator<Item = (&'a Column, Option<&'a str>)> {
        self.partitioned_by.iter().map(move |column| {
            let value = add["partitionValues"][&column.physical_name].as_str();
            (&**column, value.filter(|value| !value.is_empty() || column.is_text()))
        })
    }

    /// A file's own path needn't say its partition.
    fn partition(&self, add: &Value) -> Option<String> {
        let folders =
            Vec::from_iter(self.partition_values(add).map(|(column, value)| folder_name(&column.name, value)));
        (!folders.is_empty()).then(|| folders.join("/"))
    }

    /// Gives a file's table its partition.
    fn complete(&self, mut table: Table, add: &Value) -> Result<Table> {
        for (column, value) in self.partition_values(add) {
            let value = parsed::array(column.field(Strings::AsDeclared).data_type(), &[value.map(Into::into)]);
            set_column(
                &mut table,
                &column.name,
                value.ok_or_else(|| FolderError::DeltaType { column: column.name.clone() })?,
            );
        }
        table.reports[0].partition = self.partition(add);
        Ok(table)
    }

    /// Puts the columns in the log's order, and adds those that no file has.
    fn arrange(&self, table: &mut Table) {
        let added = Vec::from_iter(table.fields.extract_if(.., |field| !field.is_own()));
        let mut fields: HashMap<String, Field> = table.fields.drain(..).map(|it| (it.name.clone(), it)).collect();
        for column in &self.columns {
            let nulls = || new_null_array(column.field(Strings::AsDeclared).data_type(), 1);
            table
                .fields
                .push(fields.remove(&column.name).unwrap_or_else(|| constant(&column.name, nulls(), table.rows)));
        }
        for mut field in added {
            while self.columns.iter().any(|column| column.name.eq_ignore_ascii_case(&field.name)) {
                field.name.insert(0, '_');
            }
            table.fields.push(field);
        }
    }
}

fn text_of(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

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
