//! A folder as Spark's file sources read it: the files' own columns, then those of the partitions below the path.

use std::rc::Rc;

use super::csv::FileRows;
use super::options::Options;
use super::paths::{Reach, below_root};
use super::scan::{Cells, Column, Rule, Scan};
use super::{Schema, tables};
use crate::error::{Error, FolderCodeError, ReaderError, Result};
use crate::expr::Type;
use crate::expr::columns::stored_type;
use crate::expr::datum::Datum;
use crate::expr::output::Output;
use crate::read::folder::partition::value_of;
use crate::table::column::{Chunked, ColumnRef, Constant, Masked, Nulls, Picked};
use crate::table::report::{FileFormat, FolderKind, FolderReport};
use crate::table::{Field, Table};
use crate::work::BLOCK;

/// Where a path reaches only some of the rows, a last column of this name is true in them. No code can spell it.
pub const IS_REACHED: &str = "\0";

pub const FORMATS: [&str; 8] = ["csv", "json", "text", "parquet", "orc", "avro", "cloudfiles", "delta"];
const VERSIONS: [&str; 4] = ["versionAsOf", "timestampAsOf", "startingVersion", "startingTimestamp"];

pub async fn read(
    table: &Rc<Table>,
    folder: &FolderReport,
    path: &str,
    format: &str,
    options: &Options<'_>,
    schema: Option<&Schema>,
) -> Result<Scan> {
    if format == "delta" {
        check_delta(folder, path, options)?;
        return tables::read(table, options, schema).await;
    }
    if folder.removed_files + folder.deleted_rows > 0 {
        return Err(FolderCodeError::DeltaAsFiles.into());
    }
    ["modifiedBefore", "modifiedAfter"].iter().try_for_each(|name| options.allow_only(name, &[]))?;
    let reach = Reach::of(table, folder, path, options)?;
    let partitions = &table.partition_columns()[reach.fixed..];
    let is_partition = |name: &str| partitions.iter().any(|&it| table.fields[it].name.eq_ignore_ascii_case(name));
    let of_files =
        schema.map(|schema| Schema::from_iter(schema.iter().filter(|(name, _)| !is_partition(name)).cloned()));
    let files = table.stored().file_columns();
    let mut scan = super::scan_as(files, format, options, of_files.as_ref()).await?;

    let has_our_rows = Rc::ptr_eq(&scan.table, files);
    let file_rows = match has_our_rows {
        true => table.reports.iter().map(|file| file.rows).collect(),
        false => scan.table.cache::<FileRows>().0.borrow().clone(),
    };
    if file_rows.len() != table.reports.len() {
        return Err(Error::unsupported("Reading a folder in another format with these options", options.at));
    }
    if has_our_rows {
        rejoin(&mut scan, table);
    }
    if schema.is_none() && !matches!(format, "csv" | "text") {
        let is_merged = options.flag("mergeSchema")? == Some(true) || table.format != Some(FileFormat::Parquet);
        drop_unseen(&mut scan, table, &reach, is_merged);
    }
    let is_reached = Rc::new(by_row(&file_rows, |file| reach.is_read[file]));
    if reach.is_read.contains(&false) {
        infer_within(&mut scan, &is_reached);
    }
    for (level, &column) in (reach.fixed..).zip(partitions) {
        let name = &table.fields[column].name;
        let given = schema.and_then(|schema| schema.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)));
        let column = match given.filter(|(_, wanted)| *wanted != stored_type(&table.fields[column])) {
            Some((_, wanted)) => as_written(table, level, &file_rows).with_type(name, wanted),
            None if has_our_rows => Column::of(table, column),
            None => beside_other_rows(table, column, &file_rows)?,
        };
        // A file's column of that name gives up its place.
        match scan.columns.iter_mut().find(|own| own.name.eq_ignore_ascii_case(name)) {
            Some(own) => *own = column,
            None => scan.columns.push(column),
        }
    }
    // Our table has such a column in that place too.
    if schema.is_none() && format == "parquet" && table.format == Some(FileFormat::Parquet) {
        scan.columns.sort_by_key(|column| column.origin);
    }
    if reach.is_read.contains(&false) {
        let mut flags = Output::new(&Type::Boolean, is_reached.len());
        for block in is_reached.chunks(BLOCK) {
            flags.extend(&Vec::from_iter(block.iter().map(|&flag| Datum::Bool(flag)))).expect("flags are short");
        }
        scan.columns.push(Column::added(flags.into_field(IS_REACHED), &Type::Boolean, is_reached.len()));
    }
    Ok(scan)
}

/// Only one version of a Delta table is open.
fn check_delta(folder: &FolderReport, path: &str, options: &Options) -> Result<()> {
    if below_root(folder, path).iter().any(|step| step.contains('=')) {
        return Err(FolderCodeError::DeltaPartition.into());
    }
    let version = folder.delta_version.unwrap_or_default().to_string();
    let allowed = |name: &str| if name == VERSIONS[0] { vec![&*version] } else { Vec::new() };
    let mut names = VERSIONS.iter().filter(|_| folder.kind == FolderKind::Delta);
    names.try_for_each(|name| options.allow_only(name, &allowed(name)))
}

/// Points a scan of the files' columns at the open table, whose rows get the verdicts and whose caches then serve.
fn rejoin(scan: &mut Scan, table: &Rc<Table>) {
    let files = std::mem::replace(&mut scan.table, table.clone());
    let place = |own: usize| table.stored().column_named(&files.fields[own].name);
    for column in &mut scan.columns {
        column.origin = column.origin.and_then(place);
        if Rc::ptr_eq(&column.holder, &files)
            && let Some(place) = place(column.place)
        {
            (column.holder, column.place) = (table.stored().clone(), place);
        }
    }
}

/// Spark takes the columns of the files that it reads or, unless they are merged, of the first by its path.
fn drop_unseen(scan: &mut Scan, table: &Table, reach: &Reach, is_merged: bool) {
    let read = table.reports.iter().zip(&reach.is_read).filter_map(|(file, is_read)| is_read.then_some(file));
    let seen = if is_merged { read.collect() } else { Vec::from_iter(read.min_by_key(|file| &file.name)) };
    scan.columns.retain(|column| !seen.iter().all(|file| file.lacked_columns.contains(&column.name)));
}

/// A type is inferred from the files that are read, and from no others.
fn infer_within(scan: &mut Scan, is_reached: &Rc<Vec<bool>>) {
    let is_inferred =
        |it: &&mut Column| it.rule.data_type.is_none() && matches!(it.rule.cells, Cells::Csv | Cells::Json);
    for column in scan.columns.iter_mut().filter(is_inferred) {
        let cells = Rc::new(Masked(column.stored().cells.clone(), is_reached.clone()));
        let holder = column.holder.edited(vec![Field { cells, ..column.stored().clone() }], is_reached.len());
        (column.holder, column.place) = (Rc::new(holder), 0);
    }
}

/// A partition's values as its folders spell them, since a schema that asks for text keeps `01`.
fn as_written(table: &Table, level: usize, file_rows: &[usize]) -> Column {
    let value = |partition: &Option<String>| -> Option<ColumnRef> {
        let (_, value) = partition.as_ref()?.split('/').nth(level)?.split_once('=')?;
        Some(Rc::new(Constant(value_of(value)?.into())))
    };
    let parts = table.reports.iter().zip(file_rows);
    let cells = Chunked::join(parts.map(|(file, &rows)| (value(&file.partition).unwrap_or(Rc::new(Nulls)), rows)));
    held_alone(Field::text("", cells), file_rows)
}

/// Where the reader finds other rows than we did, as when it takes headers for data.
fn beside_other_rows(table: &Table, column: usize, file_rows: &[usize]) -> Result<Column> {
    let starts = table.reports.iter().scan(0, |end, file| Some(std::mem::replace(end, *end + file.rows as u32)));
    let starts = Vec::from_iter(starts);
    if let Some((file, _)) = table.reports.iter().zip(file_rows).find(|(file, rows)| file.rows == 0 && **rows > 0) {
        return Err(Error::new(ReaderError::OtherRows { problem: "has only a header" }).in_file(&file.name));
    }
    let field = &table.fields[column];
    let cells = Picked::of(field.cells.clone(), &Rc::new(by_row(file_rows, |file| starts[file])));
    Ok(held_alone(Field { cells, arrays: None, ..field.clone() }, file_rows))
}

fn held_alone(field: Field, file_rows: &[usize]) -> Column {
    let column = Column::added(field, &Type::String, file_rows.iter().sum());
    Column { rule: Rule { cells: Cells::Typed, data_type: None, options: Rc::default() }, ..column }
}

fn by_row<T: Clone>(file_rows: &[usize], of_file: impl Fn(usize) -> T) -> Vec<T> {
    file_rows.iter().enumerate().flat_map(|(file, &rows)| std::iter::repeat_n(of_file(file), rows)).collect()
}
