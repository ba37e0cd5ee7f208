//! Files whose names carry their paths, or a zip of them, as the table that Spark reads from that folder.

mod choose;
pub(super) mod entry;
pub mod names;
pub mod partition;
mod parts;
mod stream_log;

use std::rc::Rc;

use hashbrown::HashSet;

use super::delta::{self, traces};
use super::limits::Budget;
use super::{File, FolderReport, ReadOptions, stack};
use crate::error::{FolderError, Result};
use crate::table::{Table, loose_name};
use crate::values::natural;
use choose::{Log, Scope};
use entry::Entry;
use names::{common_folder, ending, file_name, folder_of, is_hidden, is_marker, is_stray, joined, series};
use partition::{Partitioning, Placed};

pub async fn read(files: Vec<File>, options: &ReadOptions) -> Result<Table> {
    let mut report = FolderReport::default();
    let mut entries = without_zips(files, &mut report)?;
    let is_folder = report.zip.is_some()
        || match &entries[..] {
            [only] => says_more_than_its_file(only),
            several => several.iter().any(|entry| entry.path.contains('/')),
        };
    if !is_folder {
        return read_loose(entries, options).await;
    }
    entries.sort_by_cached_key(|entry| (natural::key(&entry.path.replace('/', "\0")), entry.path.clone()));
    // The only file of a zip is read whatever its name, as it would be if it came alone.
    let only_file = entries.first().filter(|only| entries.len() == 1 && only.is_packed() && !only.path.contains('/'));
    let scope = Scope::new(&entries, options.path.as_deref().or(only_file.map(|only| &*only.path)))?;
    let mut table = match scope.logged_table(&entries, options)? {
        None => read_plain(entries, &scope, &mut report, options).await?,
        Some((root, Log::Delta)) => delta::read(root, entries, &|path| scope.contains(path), &mut report).await?,
        Some((_, Log::Iceberg)) => return Err(FolderError::Iceberg.into()),
        Some((_, Log::Hudi)) => return Err(FolderError::Hudi.into()),
        Some((root, Log::Stream)) => {
            let committed = stream_log::committed(&root, &mut entries).await?;
            scope.keep(&mut entries, &mut report, &|entry| committed.contains(file_name(&entry.path)));
            read_plain(entries, &scope, &mut report, options).await?
        }
    };
    report.partitions = HashSet::<&String>::from_iter(table.reports.iter().flat_map(|file| &file.partition)).len();
    table.folder = Some(Rc::new(report));
    Ok(table)
}

/// Each zip archive gives way to its files. One that comes alone goes into `report`.
fn without_zips(files: Vec<File>, report: &mut FolderReport) -> Result<Vec<Entry>> {
    let mut given = Vec::from_iter(files.into_iter().map(Entry::given));
    if let [only] = &mut given[..] {
        let inside = only.unzipped()?;
        report.zip = inside.is_some().then(|| only.path.clone());
        return Ok(inside.unwrap_or(given));
    }
    let mut entries = Vec::new();
    for entry in given {
        entries.extend(entry.among_others()?);
    }
    Ok(entries)
}

/// A file that comes alone is read whatever its name, unless it can only be all that a folder holds.
fn says_more_than_its_file(only: &Entry) -> bool {
    let (folder, name) = (folder_of(&only.path), file_name(&only.path));
    let is_in_partition = !Placed::of(&only.path, folder).partition.is_empty();
    is_in_partition && !is_hidden(name) && !is_stray(name)
        || !folder.is_empty() && only.size == 0 && is_marker(name)
        || only.path.ends_with("_delta_log/00000000000000000000.json")
}

/// Files without paths keep their order.
async fn read_loose(mut entries: Vec<Entry>, options: &ReadOptions) -> Result<Table> {
    let has_traces = entries.iter().any(|entry| traces::is_trace(&entry.path));
    if entries.iter().any(|entry| !is_marker(&entry.path)) {
        entries.retain(|entry| entry.size == 0 || !is_marker(&entry.path));
    }
    let is_packed = Vec::from_iter(entries.iter().map(Entry::is_packed));
    let mut files = open_all(entries).await?;
    if options.path.is_none() {
        traces::refuse_without_log(&mut files, has_traces, "", options)?;
    }
    stack(files, options, &mut |file, table| {
        note_zip(table, is_packed[file]);
        Ok(())
    })
    .await
}

/// A generated job can read an archive's folder once it is unpacked, but not archives among other files.
fn note_zip(file: &mut Table, is_packed: bool) {
    if is_packed {
        file.reports[0].beyond_spark = Some("it is in a zip archive");
    }
}

async fn open_all(entries: Vec<Entry>) -> Result<Vec<File>> {
    let (mut files, mut unpacked) = (Vec::new(), Budget::default());
    for entry in entries {
        files.push(entry.open(&mut unpacked).await?);
    }
    Ok(files)
}

async fn read_plain(
    entries: Vec<Entry>,
    scope: &Scope,
    report: &mut FolderReport,
    given: &ReadOptions,
) -> Result<Table> {
    let has_traces = entries.iter().any(|entry| scope.contains(&entry.path) && traces::is_trace(&entry.path));
    let entries = scope.data_files(entries, report, given)?;
    let paths = Vec::from_iter(entries.iter().map(|entry| entry.path.clone()));
    let placed = Vec::from_iter(paths.iter().map(|path| (&**path, Placed::of(path, &scope.top))));
    let partitioning = Partitioning::of(&placed)?;
    let first_series = series(&paths[0]);
    let is_one_series = !partitioning.columns.is_empty() || paths.iter().all(|path| series(path) == first_series);
    let is_chosen = scope.is_one_table || scope.top.is_empty() && report.zip.is_none();
    let which_table = (!is_one_series && !is_chosen).then(|| scope.which_of(entries.iter(), given));
    let largest = entries.iter().max_by_key(|entry| entry.size).map(|entry| entry.path.clone()).unwrap_or_default();
    let is_packed = Vec::from_iter(entries.iter().map(|entry| entry.is_packed() && report.zip.is_none()));

    let mut files = open_all(entries).await?;
    if !scope.is_one_table {
        traces::refuse_without_log(&mut files, has_traces, &scope.top, given)?;
    }
    let options = if is_one_series { parts::shared_options(&files, given).await? } else { given.clone() };
    let (mut first_names, mut own_names) = (None, HashSet::new());
    let mut complete = |file: usize, table: &mut Table| {
        let names = Vec::from_iter(table.fields.iter().map(|field| field.name.clone()));
        own_names.extend(names.iter().map(|name| loose_name(name)));
        if let Some(question) = &which_table
            && !parts::are_alike(first_names.get_or_insert_with(|| names.clone()), &names)
        {
            return Err(question.clone());
        }
        note_zip(table, is_packed[file]);
        partitioning.add_to(table, &placed[file].1);
        Ok(())
    };
    let mut table = stack(files, &options, &mut complete).await.map_err(|error| {
        // A file of another kind that can't be read is most likely no part of the table.
        let is_odd = error.position().file.as_ref().is_some_and(|file| ending(file) != ending(&largest));
        which_table.clone().filter(|_| is_odd).unwrap_or(error)
    })?;
    // Columns that only a later file has still come before those of the partitions.
    table.fields.sort_by_cached_key(|field| (!field.is_own(), !own_names.contains(&loose_name(&field.name))));

    let in_bases = Vec::from_iter(placed.iter().map(|(_, file)| joined(file.base, "")));
    report.root = common_folder(in_bases.iter().map(String::as_str)).into();
    report.recursive = placed.iter().any(|(_, file)| file.base != report.root);
    report.skipped_files += paths.len() - table.reports.len();
    report.partition_columns = partitioning.columns;
    Ok(table)
}
