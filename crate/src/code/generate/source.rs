//! How Spark reads a table's file to get the cells that we got. Where it can't, it reads our CSV export.

use std::rc::Rc;

use super::expr::{Expr, backticked};
use super::json_text::{self, Malformed};
use super::session::{Session, Setting};
use super::spark_type::{Medium, holds_uuids, spark_type};
use super::sql_job::is_unsafe_name;
use super::survey::{Survey, fine_times};
use super::values::from_epoch;
use super::{csv_source, folder_source};
use crate::engine::batch::ranking::Criterion;
use crate::engine::run::Run;
use crate::error::{JobError, Result};
use crate::plan::Step;
use crate::plan::recipe::Period;
use crate::table::column::ColumnType;
use crate::table::report::{FileFormat, FolderReport, ReadReport};
use crate::table::{Field, Origin, Table};
use crate::values::ValueFormat;

/// What a job reads, and the session that it needs.
pub struct Inputs {
    pub input: Source,
    pub processed: Option<Source>,
    pub session: Session,
}

pub struct Source {
    /// The columns that its files hold.
    pub table: Rc<Table>,
    pub folder: Option<Rc<FolderReport>>,
    /// The columns that come after those: a folder's partitions, and each row's file.
    pub added: Vec<String>,
    /// Spark's name for it.
    pub format: &'static str,
    pub settings: Vec<Setting>,
    pub options: Vec<(&'static str, Expr)>,
    pub remark: &'static str,
    pub schema: Schema,
    /// Where titles stand above the header: a column whose name marks the header's line.
    pub header_mark: Option<String>,
    pub blank_lines: BlankLines,
    /// Columns to replace once they are read.
    pub conversions: Vec<(String, Expr)>,
    pub export_reason: Option<&'static str>,
    /// Spark knows gzip by a file's name.
    pub gzip: bool,
}

/// How Spark learns the columns.
pub enum Schema {
    FromFile,
    /// The job names them, all as text.
    Text,
    /// The job names them with these types.
    Typed(String),
    /// The file is read as text, of which this makes an array with a map for each row.
    Members(Expr),
}

/// Which of the rows that Spark finds in a CSV file are only blank lines.
#[derive(Clone, Copy)]
pub enum BlankLines {
    None,
    WithoutText,
    WithoutTextOrQuotes,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Batch,
    Sql,
    Stream,
}

/// A source, or why Spark can't read the file itself.
pub type Direct = std::result::Result<Source, &'static str>;

impl Inputs {
    pub async fn of(run: &Run, mode: Mode) -> Result<Self> {
        Self::with(run, Source::of(&run.job.table, mode, names_files(run)).await?, mode).await
    }

    /// For SQL that otherwise starts from a view or a model. None unless the input is a folder that Spark can read.
    pub async fn of_folder(run: &Run) -> Option<Self> {
        run.job.table.folder.as_ref()?;
        Self::of(run, Mode::Sql).await.ok().filter(|inputs| inputs.input.folder.is_some())
    }

    /// With the input read in a way of the caller's choice.
    pub async fn with(run: &Run, input: Source, mode: Mode) -> Result<Self> {
        let job = &run.job;
        for term in &job.ranking.terms {
            if let Criterion::Column(column, _) = term.criterion {
                input.check_order(&job.table.fields[column])?;
            }
        }
        let processed = match &job.processed {
            Some(ids) => {
                let mode = if mode == Mode::Sql { mode } else { Mode::Batch };
                Some(Source::of(&ids.table, mode, has_file_name(&ids.table, &ids.columns)).await?)
            }
            None => None,
        };
        Ok(Self { input, processed, session: Session::of_snippet(job).await.for_job() })
    }

    /// For code that reads only these columns.
    pub async fn of_table(table: &Rc<Table>, columns: &[usize], mode: Mode) -> Result<Self> {
        let session = Session::of_tables(vec![table.clone()]).for_job();
        Ok(Self { input: Source::of(table, mode, has_file_name(table, columns)).await?, processed: None, session })
    }
}

/// Whether a job's frame has the column that names each row's file. Of a folder, it does only if the recipe reads it.
pub fn names_files(run: &Run) -> bool {
    let (job, plan) = (&run.job, &run.job.plan);
    let mut columns = job.key_spec.columns.clone();
    columns.extend(job.ranking.terms.iter().filter_map(|term| term.criterion.column()));
    for step in &plan.steps {
        if let Step::Filter { condition: own, .. }
        | Step::Compute { expression: own, .. }
        | Step::Delete { condition: own } = step
        {
            columns.extend(own.columns());
        }
    }
    if let Some(Period::Group(names)) = run.recipe.expected_rate.as_ref().and_then(|rate| rate.per.as_ref()) {
        columns.extend(names.iter().filter_map(|name| plan.table.column_named(name)));
    }
    plan.table.folder.is_none() || has_file_name(&plan.table, &columns)
}

fn has_file_name(table: &Table, columns: &[usize]) -> bool {
    columns.iter().any(|&column| table.fields[column].origin == Origin::FileName)
}

impl Source {
    pub fn new(table: &Rc<Table>, format: &'static str, schema: Schema) -> Self {
        Self {
            table: table.stored().clone(),
            folder: None,
            added: Vec::new(),
            format,
            settings: Vec::new(),
            options: Vec::new(),
            remark: "",
            schema,
            header_mark: None,
            blank_lines: BlankLines::None,
            conversions: Vec::new(),
            export_reason: None,
            gzip: false,
        }
    }

    pub async fn of(table: &Rc<Table>, mode: Mode, names_files: bool) -> Result<Self> {
        let table = table.stored();
        let direct = match &table.reports[..] {
            _ if let Some(folder) = &table.folder => folder_source::of(table, folder, mode, names_files).await,
            [] => Err("the data was changed in the playground"),
            [report] => direct(table, report, mode).await,
            _ => Err("the playground joined several files and named each row's source"),
        };
        match direct {
            Ok(source) => Ok(source),
            Err(reason) => Self::exported(table, reason).await,
        }
    }

    /// Our CSV export: every column as text, then with the type that it has here.
    pub async fn exported(table: &Rc<Table>, reason: &'static str) -> Result<Self> {
        let survey = Survey::of(table.stored()).await;
        if survey.empty_strings && survey.null_rows {
            return Err(JobError::NullsInExport { reason }.into());
        }
        let restore = |(field, to): (&Field, String)| {
            let text = Expr::column(&field.name);
            let typed = if field.kind == ColumnType::Nested { json_text::typed(text, &to) } else { text.cast(&to) };
            (field.name.clone(), typed)
        };
        Ok(Self {
            options: csv_source::export_options(survey),
            conversions: typed_columns(table.stored(), survey).map(restore).collect(),
            export_reason: Some(reason),
            ..Self::new(table, "csv", Schema::Text)
        })
    }

    fn check_order(&self, field: &Field) -> Result<()> {
        let keeps_order = field.kind == ColumnType::Text || scalar_type(field).is_some();
        match self.export_reason {
            Some(reason) if !keeps_order => Err(JobError::OrderOfExport { reason, column: field.name.clone() }.into()),
            _ => Ok(()),
        }
    }

    /// Those of the files' columns.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.table.fields.iter().map(|field| &*field.name)
    }
}

/// The columns whose text Spark can turn back into their values, each with its type.
pub fn typed_columns<'a>(table: &'a Table, survey: &'a Survey) -> impl Iterator<Item = (&'a Field, String)> {
    let with_type = |(column, field): (usize, &'a Field)| match field.kind {
        _ if survey.fine_times.contains(&column) => None,
        ColumnType::Nested => Some((field, spark_type(field.arrays.as_ref()?.declared.data_type(), Medium::Text)?)),
        _ => Some((field, scalar_type(field)?)),
    };
    table.fields.iter().enumerate().filter_map(with_type)
}

fn scalar_type(field: &Field) -> Option<String> {
    Some(String::from(match field.kind {
        ColumnType::Integer if field.exact_type == "UInt64" => "decimal(20,0)",
        ColumnType::Integer => "bigint",
        ColumnType::Float if field.exact_type == "Float64" => "double",
        ColumnType::Float => "float",
        ColumnType::Boolean => "boolean",
        ColumnType::Date => "date",
        ColumnType::Timestamp => "timestamp",
        ColumnType::Decimal => {
            let (precision, scale) = field.exact_type.split_once('(')?.1.trim_end_matches(')').split_once(", ")?;
            let (precision, scale) = (precision.parse::<u8>().ok()?, scale.parse::<u8>().ok()?);
            return (precision <= 38).then(|| format!("decimal({precision},{scale})"));
        }
        _ => return None,
    }))
}

pub async fn direct(table: &Rc<Table>, report: &ReadReport, mode: Mode) -> Direct {
    if report.set_aside.count > 0 {
        return Err("Spark would read the lines that were set aside as rows");
    }
    if let Some(reason) = report.beyond_spark {
        return Err(reason);
    }
    let source = match (report.format, &report.csv) {
        (_, Some(dialect)) => csv_source::of(table, report, dialect, Survey::of(table).await, mode)?,
        (FileFormat::Arrow, _) => return Err("Spark has no Arrow source"),
        (FileFormat::Parquet, _) if report.gzip => return Err("Spark can't read a gzipped Parquet file"),
        (FileFormat::Parquet, _) => parquet(table, fine_times(table).await, mode)?,
        _ if report.encoding != Some("UTF-8") => return Err("the JSON is not in UTF-8"),
        _ => json(table, report, Survey::of(table).await),
    };
    Ok(Source { gzip: report.gzip, ..source })
}

fn json(table: &Rc<Table>, report: &ReadReport, survey: &Survey) -> Source {
    let (is_array, has_tombstones) = (report.format == FileFormat::Json, report.tombstones.count > 0);
    if !survey.fractions && !has_tombstones {
        let mut options = vec![("mode", Expr::string("FAILFAST"))];
        options.extend(is_array.then(|| ("multiLine", Expr::flag(true))));
        return Source { options, ..Source::new(table, "json", Schema::Text) };
    }
    let text = Expr::column("value");
    let rows = if is_array {
        json_text::members_of_each(text.replacing("^\u{feff}", ""))
    } else {
        let object = if has_tombstones { text.replacing(r"^\s*null\s*$", "{}") } else { text };
        json_text::members(object, Malformed::Fails).through("array", &[])
    };
    Source {
        options: Vec::from_iter(is_array.then(|| ("wholetext", Expr::flag(true)))),
        remark: "# Spark's JSON reader may turn 1.10 into 1.1, so the file is read as text and numbers are marked.",
        ..Source::new(table, "text", Schema::Members(rows))
    }
}

fn parquet(table: &Rc<Table>, fine_times: &[usize], mode: Mode) -> Direct {
    const FOREIGN: &str = "a column has a type that Spark doesn't read from Parquet";
    let mut source = Source::new(table, "parquet", Schema::FromFile);
    let (mut schema, mut has_uuids) = (Vec::new(), false);
    for (column, field) in table.fields.iter().enumerate() {
        let declared = &field.arrays.as_ref().ok_or("a column's type differs from file to file")?.declared;
        let mut type_name = spark_type(declared.data_type(), Medium::Parquet).ok_or(FOREIGN)?;
        let nests_nanoseconds = field.kind == ColumnType::Nested && field.exact_type.contains("Timestamp(ns");
        if nests_nanoseconds || fine_times.contains(&column) {
            return Err(FOREIGN);
        }
        if *declared.name() != field.name {
            return Err("the file has blank or repeated column names");
        }
        let (name, cell) = (field.name.clone(), Expr::column(&field.name));
        if field.tick_nanos == Some(1) {
            source.settings = vec![("spark.sql.legacy.parquet.nanosAsLong", "true")];
            source.conversions.push((name, from_epoch(cell, ValueFormat::EpochNanoseconds, false, "cast")));
            type_name = "bigint".into();
        } else if field.kind == ColumnType::Text && holds_uuids(declared) {
            let digits = cell.through("hex", &[]).through("lower", &[]);
            source.conversions.push((name, digits.replacing("^(.{8})(.{4})(.{4})(.{4})", "$1-$2-$3-$4-")));
        }
        has_uuids |= holds_uuids(declared);
        schema.push(format!("{} {type_name}", backticked(&field.name)));
    }
    if has_uuids {
        let schema = schema.join(", ");
        if mode == Mode::Sql && is_unsafe_name(&schema) {
            return Err("Spark reads UUIDs only with a schema, whose names a SQL script can't safely hold");
        }
        source.schema = Schema::Typed(schema);
        source.remark = "# Spark has no UUID type, but reads one as bytes when it is given the schema.";
    }
    Ok(source)
}
