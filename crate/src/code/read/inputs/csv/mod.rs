//! `spark.read.csv` and `spark.read.text`: the file's own text, read with the code's options.

mod records;
mod reread;
mod same;

use std::rc::Rc;

use super::Schema;
use super::options::Options;
use super::scan::{Cells, Column, Rule, Scan};
use crate::error::{Error, ReaderError, Result};
use crate::expr::Type;
use crate::table::Table;
use crate::table::cache::Cache;
use records::Dialect;
#[cfg(feature = "full")]
pub use reread::FileRows;
use reread::{Layout, Sheet};

/// Options that we follow only with these values, which are Spark's own.
const DEFAULTS: [(&str, &[&str]); 7] = [
    ("nanValue", &["NaN"]),
    ("positiveInf", &["Inf"]),
    ("negativeInf", &["-Inf"]),
    ("samplingRatio", &["1", "1.0"]),
    ("locale", &["en-US"]),
    ("maxCharsPerColumn", &["-1"]),
    ("unescapedQuoteHandling", &["STOP_AT_DELIMITER"]),
];

pub async fn read(table: &Rc<Table>, options: &Options<'_>, schema: Option<&Schema>) -> Result<Scan> {
    read_with_defaults(table, options, schema, [false, false]).await
}

/// With these values for `header` and `inferSchema`, unless the options have others.
pub async fn read_with_defaults(
    table: &Rc<Table>,
    options: &Options<'_>,
    schema: Option<&Schema>,
    [header, infers]: [bool; 2],
) -> Result<Scan> {
    options.pass("quoteAll escapeQuotes");
    DEFAULTS.iter().try_for_each(|(name, values)| options.allow_only(name, values))?;
    check_encoding(table, options)?;
    let corrupt = options.text("columnNameOfCorruptRecord").unwrap_or("_corrupt_record");
    let data_columns = schema.map(|schema| Vec::from_iter(schema.iter().filter(|(name, _)| name != corrupt)));
    let layout = Layout {
        dialect: dialect(options)?,
        has_header: options.flag("header")?.unwrap_or(header),
        null: options.text("nullValue").unwrap_or_default().into(),
        empty: options.text("emptyValue").unwrap_or_default().into(),
        width: data_columns.as_ref().map(Vec::len),
    };
    let skips_header = layout.has_header;
    let sheet = sheet(table, layout).await?;
    let rule = Rule {
        cells: Cells::Csv,
        data_type: (!options.flag("inferSchema")?.unwrap_or(infers)).then_some(Type::String),
        options: options.of_cells()?,
    };
    let mut scan = sheet.scan(table, &rule);
    let has_header = table.reports.iter().any(|file| file.csv.as_ref().is_some_and(|csv| csv.header));
    scan.omissions.header = has_header && !skips_header && scan.table.rows > 0;
    scan.omissions.schema = schema.is_none() && rule.data_type.is_some();
    if let Some(schema) = schema {
        let (mut columns, rows) = (scan.columns.into_iter(), scan.table.rows);
        let column = |(name, wanted): &(String, Type)| match (name != corrupt).then(|| columns.next()).flatten() {
            _ if wanted.is_nested() => {
                Err(ReaderError::TypeNotInCsv { column: name.clone(), wanted: wanted.to_string() })
            }
            Some(column) => Ok(column.with_type(name, wanted)),
            None => Ok(Column::of_nulls(name, wanted, rows)),
        };
        scan.columns = schema.iter().map(column).collect::<std::result::Result<_, _>>()?;
    }
    let is_enforced = options.flag("enforceSchema")? != Some(false);
    if !is_enforced && !sheet.has_names(scan.columns.iter().map(|column| &*column.name)) {
        return Err(options.refusal("enforceSchema"));
    }
    if options.is_strict() || data_columns.is_some_and(|data| data.len() < scan.columns.len()) {
        if let Some(row) = sheet.first_misfit {
            return Err(Error::new(ReaderError::Malformed).in_row(row));
        }
        scan.check_cells_fit().await?;
    }
    Ok(scan)
}

async fn sheet(table: &Rc<Table>, layout: Layout) -> Result<Rc<Sheet>> {
    let table = table.stored();
    table.cache::<Cache<_, _>>().get_or_make(layout.clone(), async || Sheet::of(table, &layout).await).await
}

fn dialect(options: &Options) -> Result<Dialect> {
    let written = [options.text("delimiter"), options.text("sep")].into_iter().flatten().last().unwrap_or(",");
    let name = if options.text("sep").is_some() { "sep" } else { "delimiter" };
    let delimiter = match written {
        "" | "\\" => return Err(options.invalid(name, "a separator, with any backslash doubled")),
        "\\t" => "\t",
        "\\\\" => "\\",
        _ if written.contains(['\\', '\n', '\r']) => return Err(options.refusal(name)),
        _ => written,
    };
    let line_end = options.text("lineSep");
    if line_end.is_some_and(|end| end.chars().count() != 1 && end != "\r\n") {
        return Err(options.refusal("lineSep"));
    }
    Ok(Dialect {
        delimiter: delimiter.into(),
        quote: options.character("quote", Some('"'))?,
        escape: options.character("escape", Some('\\'))?,
        comment: options.character("comment", None)?,
        line_end: line_end.map(Into::into),
        is_multi_line: options.flag("multiLine")?.unwrap_or(false),
        trims: [options.flag("ignoreLeadingWhiteSpace")?, options.flag("ignoreTrailingWhiteSpace")?]
            .map(|flag| flag.unwrap_or(false)),
    })
}

/// We hold a file as we decoded it, so the code's encoding has to give the same characters.
fn check_encoding(table: &Table, options: &Options) -> Result<()> {
    let plain = |name: &str| name.to_lowercase().replace(['-', '_'], "");
    let wanted =
        plain([options.text("charset"), options.text("encoding")].into_iter().flatten().last().unwrap_or("utf8"));
    let is_latin = matches!(&*wanted, "iso88591" | "latin1");
    for file in &table.reports {
        let (Some(text), Some(own)) = (&file.text, file.encoding.map(plain)) else { continue };
        let is_same = match &*own {
            _ if own == wanted || own.starts_with("utf16") && wanted == "utf16" => true,
            "windows1252" if is_latin => text.chars().all(|c| c <= '\u{ff}'),
            "utf8" => (is_latin || wanted == "usascii") && text.is_ascii(),
            _ => false,
        };
        if !is_same {
            let problem = "was opened in another encoding than the reader's";
            return Err(Error::new(ReaderError::OtherRows { problem })
                .in_file(&file.name)
                .at(options.place("encoding")));
        }
    }
    Ok(())
}

/// `spark.read.text`: a row for each line.
pub async fn lines(table: &Rc<Table>, options: &Options<'_>) -> Result<Scan> {
    options.allow_only("wholetext", &["false"])?;
    check_encoding(table, options)?;
    let (stored, dialect) = (table.stored(), dialect(options)?);
    let make = async || reread::lines(stored, &dialect).await;
    let table = stored.cache::<Cache<Dialect, Table>>().get_or_make(dialect.clone(), make).await?;
    Ok(Scan::new(&table, Column::all_of(&table)).into_strings())
}
