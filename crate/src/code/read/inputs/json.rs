//! `spark.read.json`. Our table has each record's members as they are written, so it serves wherever Spark finds the
//! same records.

use std::rc::Rc;

use super::options::Options;
use super::scan::{Cells, Column, Scan};
use super::{Schema, tables};
use crate::error::{Error, ReaderError, Result};
use crate::expr::Type;
use crate::expr::json::Json;
use crate::read::text::without_bom;
use crate::table::Table;
use crate::table::cache::Cache;
use crate::table::report::{FileFormat, ReadReport};

/// They let Spark read JSON that we would not have opened, or are for CSV.
const IDLE: &str = "allowComments allowUnquotedFieldNames allowSingleQuotes allowNumericLeadingZeros \
                    allowBackslashEscapingAnyCharacter allowUnquotedControlChars columnNameOfCorruptRecord header \
                    inferSchema sep delimiter";

pub async fn read(table: &Rc<Table>, options: &Options<'_>, schema: Option<&Schema>) -> Result<Scan> {
    options.pass(IDLE);
    for name in ["inferTimestamp", "prefersDecimal", "dropFieldIfAllNull"] {
        options.allow_only(name, &["false"])?;
    }
    options.allow_only("encoding", &["UTF-8", "UTF8"])?;
    options.allow_only("samplingRatio", &["1", "1.0"])?;
    let is_multi_line = options.flag("multiLine")?.unwrap_or(false);
    let first = if is_multi_line { first_object(table.stored()).await? } else { None };
    let table = first.as_ref().unwrap_or(table);
    for file in table.reports.iter().filter(|file| file.csv.is_none()) {
        check_records(file, is_multi_line)?;
    }
    let columns = tables::columns(table, options)?;
    let columns = match schema {
        Some(schema) => tables::by_name(&columns, schema, table.rows, |a, b| a == b)?,
        None => as_inferred(tables::as_in_json(&columns).await?).await?,
    };
    let scan = Scan::new(table, columns);
    if options.is_strict() || scan.columns.iter().any(|column| column.name == "_corrupt_record") {
        scan.check_cells_fit().await?;
    }
    let wants_strings = options.flag("primitivesAsString")? == Some(true) && schema.is_none();
    if wants_strings { with_strings_inside(scan).await } else { Ok(scan) }
}

/// Of a file with an object on each line, `multiLine` reads only the first.
async fn first_object(table: &Table) -> Result<Option<Rc<Table>>> {
    let [ReadReport { text: Some(text), format: FileFormat::JsonLines, rows: 2.., .. }] = &table.reports[..] else {
        return Ok(None);
    };
    let Ok(Some(object)) = Json::first_in(without_bom(text)) else { return Ok(None) };
    let read =
        async || crate::read::json::read(object.into(), &Default::default(), None).await.map(Rc::new).map(FirstObject);
    Ok(Some(table.cache::<Cache<(), FirstObject>>().get_or_make((), read).await?.0.clone()))
}

struct FirstObject(Rc<Table>);

/// Spark takes one value from each line or, with `multiLine`, from each file.
fn check_records(file: &ReadReport, is_multi_line: bool) -> Result<()> {
    let Some(text) = &file.text else { return Ok(()) };
    let is_one_value = file.format == FileFormat::Json || file.rows <= 1;
    let spans_lines = is_one_value && text.trim().contains(['\n', '\r']);
    let problem = match () {
        () if spans_lines && !is_multi_line => "has a value that spans lines, and the reader lacks multiLine",
        () if !is_one_value && is_multi_line => "has several values, and with multiLine Spark reads only the first",
        () if file.records.is_some() => "was opened at a list inside an object",
        () if file.set_aside.count > 0 => "has lines that are not JSON objects",
        () if file.beyond_spark.is_some() && file.rows > 1 => {
            "has neither an object on each line nor one array of them"
        }
        () => return Ok(()),
    };
    Err(Error::new(ReaderError::OtherRows { problem }).in_file(&file.name))
}

/// Where CSV stands in for JSON, its columns get the types that JSON has.
async fn as_inferred(mut columns: Vec<Column>) -> Result<Vec<Column>> {
    for column in columns.iter_mut().filter(|column| column.rule.cells == Cells::Csv) {
        column.rule.data_type = match column.typed().await?.data_type {
            Type::Int => Some(Type::Bigint),
            Type::Date | Type::Timestamp => Some(Type::String),
            _ => None,
        };
    }
    Ok(columns)
}

/// `primitivesAsString`.
async fn with_strings_inside(mut scan: Scan) -> Result<Scan> {
    fn of_strings(own: &Type) -> Type {
        match own {
            Type::Array(item) => Type::array_of(of_strings(item)),
            Type::Struct(members) => Type::Struct(members.iter().map(|(a, b)| (a.clone(), of_strings(b))).collect()),
            _ => Type::String,
        }
    }
    for column in &mut scan.columns {
        column.rule.data_type = Some(of_strings(&column.typed().await?.data_type));
    }
    Ok(scan)
}
