//! How Spark reads a table's file to get the cells that we got. Where it can't, it reads our CSV export.

use super::expr::Expr;
use super::refusal;
use super::survey::Survey;
use super::values::from_epoch;
use crate::error::Result;
use crate::read::csv::CsvReport;
use crate::read::{FileFormat, ReadReport};
use crate::table::column::ColumnType;
use crate::table::{Field, Table};
use crate::values::ValueFormat;
use crate::words::quoted;

#[derive(Default)]
pub struct Source {
    /// Spark's name for it.
    pub format: &'static str,
    pub settings: Vec<(&'static str, &'static str)>,
    pub options: Vec<(&'static str, Expr)>,
    pub remark: &'static str,
    /// Set where the job names the columns, all as text.
    pub columns: Option<Vec<String>>,
    /// Where titles stand above the header: a column whose name marks the header's line.
    pub header_mark: Option<String>,
    /// True for the lines that are rows.
    pub is_row: Option<Expr>,
    /// Columns to replace once they are read.
    pub conversions: Vec<(String, Expr)>,
    pub export_reason: Option<&'static str>,
    /// Spark knows gzip by a file's name.
    pub gzip: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Batch,
    Sql,
    Stream,
}

/// A source, or why Spark can't read the file itself.
type Direct = std::result::Result<Source, &'static str>;

/// Makes a quoted empty cell differ from an unquoted one, by giving null another spelling.
fn distinct_empty() -> (&'static str, Expr) {
    ("nullValue", Expr::string("\0"))
}

impl Source {
    /// `ordered` are the columns that the job sorts by.
    pub async fn of(table: &Table, mode: Mode, ordered: &[usize]) -> Result<Self> {
        let survey = Survey::of(table).await;
        let direct = match &table.reports[..] {
            [] => Err("the data was changed in the playground"),
            [report] => direct(table, report, survey, mode),
            _ => Err("the playground joined several files and named each row's source"),
        };
        let reason = match direct {
            Ok(source) => return Ok(source),
            Err(reason) => reason,
        };
        let types = spark_types(table, survey);
        let sorts_as_text = |kind| matches!(kind, ColumnType::Text | ColumnType::Timestamp);
        if let Some(&column) = ordered.iter().find(|&&at| types[at].is_none() && !sorts_as_text(table.fields[at].kind))
        {
            return Err(refusal(format!(
                "The job would read a CSV export, because {reason}, and there it can't order by {}. Save the data as \
                 Parquet with types that Spark reads, and open that.",
                quoted(&table.fields[column].name)
            )));
        }
        if survey.empty_strings && survey.null_rows {
            return Err(refusal(format!(
                "The job would read a CSV export, because {reason}, and there a row of nulls looks like one with an \
                 empty string. Save the data as Parquet, and open that."
            )));
        }
        let mut options = vec![
            ("header", Expr::flag(true)),
            ("escape", Expr::string("\"")),
            ("multiLine", Expr::flag(true)),
            ("lineSep", Expr::string("\n")),
        ];
        options.extend(survey.empty_strings.then(distinct_empty));
        Ok(Self { format: "csv", options, export_reason: Some(reason), ..Self::typed_from_text(table, survey) })
    }

    /// Every column as text, then cast to the type that it has here.
    pub fn typed_from_text(table: &Table, survey: &Survey) -> Self {
        let cast =
            |(field, to): (&Field, Option<String>)| Some((field.name.clone(), Expr::column(&field.name).cast(&to?)));
        let conversions = table.fields.iter().zip(spark_types(table, survey)).filter_map(cast).collect();
        Self { columns: Some(names(table)), conversions, ..Self::default() }
    }
}

fn names(table: &Table) -> Vec<String> {
    table.fields.iter().map(|field| field.name.clone()).collect()
}

/// By column: the type to which Spark casts our spelling without loss.
fn spark_types(table: &Table, survey: &Survey) -> Vec<Option<String>> {
    let spark_type = |(column, field): (usize, &Field)| {
        Some(String::from(match field.kind {
            ColumnType::Integer if field.exact_type == "UInt64" => "decimal(20,0)",
            ColumnType::Integer => "bigint",
            ColumnType::Float if field.exact_type == "Float64" => "double",
            ColumnType::Float => "float",
            ColumnType::Boolean => "boolean",
            ColumnType::Date => "date",
            ColumnType::Timestamp if !survey.fine_times.contains(&column) => "timestamp",
            ColumnType::Decimal => return spark_decimal(field),
            _ => return None,
        }))
    };
    table.fields.iter().enumerate().map(spark_type).collect()
}

fn spark_decimal(field: &Field) -> Option<String> {
    let (precision, scale) = field.exact_type.split_once('(')?.1.trim_end_matches(')').split_once(", ")?;
    let (precision, scale) = (precision.parse::<u8>().ok()?, scale.parse::<u8>().ok()?);
    (precision <= 38).then(|| format!("decimal({precision},{scale})"))
}

fn direct(table: &Table, report: &ReadReport, survey: &Survey, mode: Mode) -> Direct {
    if report.set_aside.count > 0 {
        return Err("Spark would read the lines that were set aside as rows");
    }
    if let Some(reason) = report.beyond_spark {
        return Err(reason);
    }
    let source = match (report.format, &report.csv) {
        (_, Some(dialect)) => csv(table, report, dialect, survey, mode)?,
        (FileFormat::Arrow, _) => return Err("Spark has no Arrow source"),
        (FileFormat::Parquet, _) if report.gzip => return Err("Spark can't read a gzipped Parquet file"),
        (FileFormat::Parquet, _) => parquet(table, survey)?,
        _ if report.encoding != Some("UTF-8") => return Err("the JSON is not in UTF-8"),
        (format, _) => {
            let mut options = vec![("mode", Expr::string("FAILFAST"))];
            options.extend((format == FileFormat::Json).then(|| ("multiLine", Expr::flag(true))));
            Source { format: "json", options, columns: Some(names(table)), ..Source::default() }
        }
    };
    Ok(Source { gzip: report.gzip, ..source })
}

fn parquet(table: &Table, survey: &Survey) -> Direct {
    let mut source = Source { format: "parquet", ..Source::default() };
    for (column, field) in table.fields.iter().enumerate() {
        let is_foreign = ["Float16", "Time32", "Time64", "Interval"].iter().any(|name| field.exact_type.contains(name))
            || field.kind == ColumnType::Decimal && spark_decimal(field).is_none()
            || field.kind == ColumnType::Nested && field.exact_type.contains("Timestamp(ns")
            || survey.fine_times.contains(&column);
        if is_foreign {
            return Err("a column has a type that Spark doesn't read from Parquet");
        }
        if field.arrays.as_ref().is_some_and(|arrays| *arrays.declared.name() != field.name) {
            return Err("the file has blank or repeated column names");
        }
        if field.tick_nanos == Some(1) {
            source.settings = vec![("spark.sql.legacy.parquet.nanosAsLong", "true")];
            let time = from_epoch(Expr::column(&field.name), ValueFormat::EpochNanoseconds, false, "cast");
            source.conversions.push((field.name.clone(), time));
        }
    }
    Ok(source)
}

fn csv(table: &Table, report: &ReadReport, dialect: &CsvReport, survey: &Survey, mode: Mode) -> Direct {
    let mut source = Source { format: "csv", ..Source::default() };
    // A name that ends in its own index may be one that we made for a blank or repeated one.
    let is_written = |(index, field): &(usize, &Field)| !field.name.trim_end_matches('_').ends_with(&index.to_string());
    let written = Vec::from_iter(table.fields.iter().enumerate().filter(is_written));
    let has_titles = dialect.skip_lines > 0;
    if has_titles {
        let mark = written.last().filter(|_| dialect.header && mode == Mode::Batch);
        source.header_mark = Some(mark.ok_or("Spark has no option to skip the lines above a table")?.1.name.clone());
    }
    let trusts_header = dialect.header && !has_titles && written.len() == table.fields.len();
    source.columns = (!trusts_header || mode == Mode::Stream).then(|| names(table));

    let mut set = |on: bool, name, value| source.options.extend(on.then_some((name, value)));
    set(dialect.header && !has_titles, "header", Expr::flag(true));
    set(trusts_header && mode == Mode::Stream, "enforceSchema", Expr::flag(false));
    // Spark reads a backslash in `sep` as an escape.
    set(dialect.delimiter != ',', "sep", Expr::string(&dialect.delimiter.to_string().replace('\\', "\\\\")));
    set(!dialect.backslash_escapes, "escape", Expr::string("\""));
    set(dialect.space_after_delimiter, "ignoreLeadingWhiteSpace", Expr::flag(true));
    if dialect.space_after_delimiter && survey.leading_spaces {
        return Err("Spark can't drop one space after each separator and keep the others");
    }
    let encoding = report.encoding.unwrap_or("UTF-8");
    set(encoding != "UTF-8", "encoding", Expr::string(java_charset(encoding)?));
    if !encoding.starts_with("UTF-") {
        source.settings.push(("spark.sql.legacy.javaCharsets", "true"));
    }

    // Read by lines, a file splits across tasks and may mix line ends, but a quoted line break cuts a row in two.
    // So lines are used where rows are regular enough for such a cut to fail the job.
    let needs_whole_files = survey.line_breaks || has_titles || encoding.starts_with("UTF-16");
    let is_ragged = dialect.short_rows > 0 || dialect.trailing_delimiter || report.blank.count > 0;
    if needs_whole_files && dialect.mixed_line_ends {
        return Err("Spark misreads a file that mixes line ends");
    }
    let by_lines = !needs_whole_files && (!is_ragged || dialect.mixed_line_ends);
    set(!by_lines, "multiLine", Expr::flag(true));
    set(by_lines && !is_ragged, "mode", Expr::string("FAILFAST"));
    if by_lines {
        source.remark = "# If a cell can hold a line break, add multiLine=True.";
    }

    let has_text = Expr::call("concat_ws", &[Expr::string(""), Expr::every_column()])
        .suffixed(r#".rlike("[^ \t]")"#, r" RLIKE '[^ \t]'");
    source.is_row = match (survey.null_rows || survey.space_rows, report.blank.count) {
        (false, _) => Some(has_text),
        (true, 0) => None,
        _ if survey.space_rows => return Err("Spark can't tell a row of quoted spaces from a blank line"),
        _ => {
            source.options.push(distinct_empty());
            let null_if_empty = |name: String| (name.clone(), Expr::column(&name).through("nullif", &[Expr::lit("")]));
            source.conversions = names(table).into_iter().map(null_if_empty).collect();
            let has_quotes = Expr::every_column().through("array", &[]).through("array_contains", &[Expr::string("")]);
            Some(Expr::joined("|", &[has_text, has_quotes]))
        }
    };
    Ok(source)
}

/// Java's name for a WHATWG encoding, where both mean the same characters.
fn java_charset(encoding: &'static str) -> std::result::Result<&'static str, &'static str> {
    match encoding {
        "Shift_JIS" => Ok("windows-31j"),
        "EUC-KR" => Ok("x-windows-949"),
        "GBK" | "gb18030" => Ok("GB18030"),
        "ISO-8859-2" | "ISO-8859-4" | "ISO-8859-5" | "ISO-8859-7" | "ISO-8859-13" | "ISO-8859-15" | "KOI8-R" => {
            Ok(encoding)
        }
        _ if encoding.starts_with("UTF-") || encoding.starts_with("windows-125") => Ok(encoding),
        _ => Err("Spark doesn't read this encoding as browsers do"),
    }
}
