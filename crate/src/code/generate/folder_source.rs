//! How Spark reads a folder as we read it: its files as one file is read, with what finds them and their partitions.

use std::rc::Rc;

use super::expr::Expr;
use super::source::{Direct, Mode, Schema, Source, direct};
use super::sql_job::is_unsafe_name;
use super::template::stacked;
use crate::read::folder::names::file_name;
use crate::read::text::without_bom;
use crate::table::report::{CsvReport, FileFormat, FolderKind, FolderReport, ReadReport, STRAYS_LISTED};
use crate::table::{Origin, Table};

type Options = Vec<(&'static str, Expr)>;
type OrReason<T> = std::result::Result<T, &'static str>;

/// What Hadoop takes for a pattern in a path.
pub const GLOB_MARKS: [char; 7] = ['*', '?', '[', ']', '{', '}', '\\'];

const DELTA_SESSION: &str = "\
Where Delta Lake is not built in, start Spark with the release that suits it (_2.12 for Spark 3.5):
    --packages io.delta:delta-spark_2.13:VERSION
    --conf spark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension
    --conf spark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog";

/// With `names_files`, the frame gets the column that names each row's file.
pub async fn of(table: &Rc<Table>, folder: &Rc<FolderReport>, mode: Mode, names_files: bool) -> Direct {
    let mut source = match folder.kind {
        FolderKind::Delta => Source::new(table.file_columns(), "delta", Schema::FromFile),
        FolderKind::Files => of_files(table, folder, mode).await?,
    };
    source.added = folder.partition_columns.clone();
    // With only the null partition the type is void, which Spark 3.5 can't write.
    let void = table.partition_columns().into_iter().map(|at| &table.fields[at]).filter(|it| it.exact_type == "Null");
    source.conversions.extend(void.map(|field| (field.name.clone(), Expr::column(&field.name).cast("string"))));
    if let Some(field) = table.fields.iter().find(|field| names_files && field.origin == Origin::FileName) {
        if source.header_mark.is_some() {
            return Err("Spark can't both skip titles and name each row's file");
        }
        source.conversions.push((field.name.clone(), file_of_row(table)?));
        source.added.push(field.name.clone());
    }
    Ok(Source { folder: Some(folder.clone()), gzip: false, ..source })
}

async fn of_files(table: &Rc<Table>, folder: &FolderReport, mode: Mode) -> Direct {
    let files = table.file_columns();
    let mut source = direct(files, &as_one_file(files)?, mode).await?;
    let is_taken = |name: &String| ["value", "row", "members"].contains(&&*name.to_lowercase());
    if matches!(source.schema, Schema::Members(_)) && folder.partition_columns.iter().any(is_taken) {
        return Err("a partition column has a name that the job needs while it parses JSON");
    }
    let has_unsafe_name = table.fields.iter().any(|field| is_unsafe_name(&field.name));
    if mode == Mode::Sql && source.format == "csv" && !folder.partition_columns.is_empty() && has_unsafe_name {
        return Err("a SQL script can't safely hold the names of the files' columns");
    }
    source.options.extend(listing(table, folder)?);
    if mode != Mode::Stream && folder.root.contains(GLOB_MARKS) {
        source.options.push(("__globPaths__", Expr::flag(false)));
    }
    Ok(source)
}

/// The options with which Spark finds the files that we read, and all of their columns.
pub fn listing(table: &Table, folder: &FolderReport) -> OrReason<Options> {
    let mut options = Vec::from_iter(folder.recursive.then(|| ("recursiveFileLookup", Expr::flag(true))));
    if table.format == Some(FileFormat::Parquet) && table.reports.iter().any(|file| !file.lacked_columns.is_empty()) {
        options.push(("mergeSchema", Expr::flag(true)));
    }
    if !folder.stray_files.is_empty() {
        let filter = name_filter(table, folder).ok_or("the folder has other files, which Spark would read too")?;
        options.push(("pathGlobFilter", Expr::string(&filter)));
    }
    Ok(options)
}

/// A pattern that the names of our files fit, and those of the stray ones don't.
fn name_filter(table: &Table, folder: &FolderReport) -> Option<String> {
    // Spark finds the partitions before it filters, and fails on a folder that is none.
    let is_in_reach = |path: &String| table.path_below_root(path).rsplit('/').skip(1).all(|part| part.contains('='));
    let strays = &folder.stray_files;
    if strays.len() >= STRAYS_LISTED || !folder.partition_columns.is_empty() && !strays.iter().all(is_in_reach) {
        return None;
    }
    let first = file_name(&table.reports[0].name);
    let start = &first[..first.find(|c: char| !c.is_alphabetic()).unwrap_or(0)];
    let end = &first[first.rfind('.').unwrap_or(first.len())..];
    let separates = |&(start, end): &(&str, &str)| {
        let fits = |path: &String| file_name(path).strip_prefix(start).is_some_and(|rest| rest.ends_with(end));
        !end.contains(GLOB_MARKS) && table.reports.iter().all(|file| fits(&file.name)) && !strays.iter().any(fits)
    };
    [("", end), (start, end), (start, "")].into_iter().find(separates).map(|(start, end)| format!("{start}*{end}"))
}

/// One report that holds for every file, since a reader has one set of options.
fn as_one_file(table: &Table) -> OrReason<ReadReport> {
    let files = table.reports.iter().filter(|file| file.rows > 0);
    let first = files.clone().next().unwrap_or(&table.reports[0]);
    let mut all = first.clone();
    for file in files {
        if file.format != all.format || file.encoding != all.encoding {
            return Err("the files differ in format or encoding");
        }
        if file.gzip != file.name.ends_with(".gz") {
            return Err("Spark unpacks a file just if its name ends in .gz");
        }
        all.beyond_spark = all.beyond_spark.or(file.beyond_spark);
        all.set_aside.count += file.set_aside.count;
        all.blank.count += file.blank.count;
        all.tombstones.count += file.tombstones.count;
        if let Some((all, own)) = all.csv.as_mut().zip(file.csv.as_ref()) {
            // Spark matches a CSV file's columns by their places, whatever its header says.
            if header(file, own) != header(first, first.csv.as_ref().unwrap_or(own)) || !file.lacked_columns.is_empty()
            {
                return Err("the files differ in their columns, which Spark matches by position");
            }
            add_dialect(all, own)?;
        }
    }
    let Some(dialect) = &all.csv else { return Ok(all) };
    if dialect.backslash_escapes && table.reports.iter().any(needs_doubled_quotes) {
        return Err("the files differ in how they escape quotes");
    }
    let names = header(first, dialect).filter(|line| !line.contains('"') && !dialect.trailing_delimiter);
    match names.is_some_and(|line| line.split(dialect.delimiter).count() > table.fields.len()) {
        true => Err("the files hold a column that is also a partition column"),
        false => Ok(all),
    }
}

fn header<'a>(file: &'a ReadReport, dialect: &CsvReport) -> Option<&'a str> {
    without_bom(file.text.as_ref()?)
        .split(['\r', '\n'])
        .filter(|line| !line.is_empty())
        .nth(dialect.skip_lines)
        .filter(|_| dialect.header)
}

fn add_dialect(all: &mut CsvReport, own: &CsvReport) -> OrReason<()> {
    let layout = |it: &CsvReport| (it.delimiter, it.header, it.skip_lines > 0, it.space_after_delimiter);
    if layout(all) != layout(own) {
        return Err("the files differ in their CSV dialect");
    }
    all.backslash_escapes |= own.backslash_escapes;
    all.trailing_delimiter |= own.trailing_delimiter;
    all.short_rows += own.short_rows;
    all.line_end = all.line_end.filter(|_| all.line_end == own.line_end);
    Ok(())
}

/// Whether a file would read otherwise with a backslash as the escape. Spark writes one only where a cell has a quote.
fn needs_doubled_quotes(file: &ReadReport) -> bool {
    let Some((text, dialect)) = file.text.as_ref().zip(file.csv.as_ref()) else { return false };
    let is_edge = |c: Option<char>| c.is_none_or(|c| [dialect.delimiter, '\r', '\n'].contains(&c));
    let is_empty_cell = |at: usize| is_edge(text[..at].chars().next_back()) && is_edge(text[at + 2..].chars().next());
    let has_escapes = || text.contains("\\\"") || text.contains("\\\\");
    !dialect.backslash_escapes && (has_escapes() || text.match_indices("\"\"").any(|(at, _)| !is_empty_cell(at)))
}

/// Each row's file as we name it, wherever the folder has been put.
fn file_of_row(table: &Table) -> OrReason<Expr> {
    let depth = |file: &ReadReport| table.path_below_root(&file.name).split('/').count();
    let first = &table.reports[0];
    if table.reports.iter().any(|file| depth(file) != depth(first)) {
        return Err("the job needs each row's file, and the files lie at several depths");
    }
    let root = first.name.strip_suffix(table.path_below_root(&first.name)).unwrap_or_default();
    // Spark gives a URI, in which a plus stands for itself.
    let path = "url_decode(replace(input_file_name(), '+', '%2B'))";
    let below = Expr::of_sql(format!("substring_index({path}, '/', -{})", depth(first)));
    Ok(Expr::call("concat", &[Expr::lit(root), below]))
}

/// What a job's opening comment says of the path that it calls `argument`.
pub fn notice(folder: &FolderReport, argument: &str) -> String {
    let what = match folder.kind {
        FolderKind::Delta => "the Delta table's folder, of which Spark reads the latest version",
        FolderKind::Files if folder.partition_columns.is_empty() => "the table's folder",
        FolderKind::Files => "the table's folder, which holds its partitions",
    };
    let zip = if folder.zip.is_some() { " Spark reads no zip, so unpack it first." } else { "" };
    let session = if folder.kind == FolderKind::Delta { DELTA_SESSION } else { "" };
    stacked(&[&format!("{argument} is {what}.{zip}"), session], "\n")
}
