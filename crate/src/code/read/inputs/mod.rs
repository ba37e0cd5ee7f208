//! Tables as Spark's readers give them, and data that the code holds itself.
//!
//! A reader chooses rows and names at once. A column's type and values are worked out when they are first wanted, and
//! are cached on the table. The user's sample need not have the format that the code names: it stands in for that data.

mod csv;
#[cfg(feature = "full")]
mod folder;
mod inline;
mod json;
mod kafka;
mod options;
#[cfg(feature = "full")]
mod paths;
mod scan;
mod tables;

use std::rc::Rc;

use crate::error::{Error, Place, Result};
use crate::expr::Type;
use crate::plan::frame::Input;
use crate::table::Table;
#[cfg(feature = "full")]
pub use folder::IS_REACHED;
pub use inline::{Cell, as_strings, cells, inline};
use options::Options;
use scan::Scan;
pub use scan::{FixedTypes, column_types};

pub type Schema = Vec<(String, Type)>;

/// What a `DataFrameReader` has been told. The default is a table that is reached by name.
#[derive(Clone, Default)]
pub struct Reader {
    /// In lower case.
    pub format: Option<String>,
    /// Each name as written, its value as Spark gets it, and its place. A later one wins.
    pub options: Vec<(String, String, Place)>,
    pub schema: Option<Schema>,
    pub is_stream: bool,
    /// The path or the name that the code reads.
    pub source: String,
}

/// `now` is in microseconds.
pub async fn read(table: Rc<Table>, reader: Reader, now: i64, at: Place) -> Result<Rc<dyn Input>> {
    let (options, schema) = (Options::new(&reader.options, now, at), reader.schema.as_ref());
    let format = reader.format.as_deref().unwrap_or("parquet");
    let format = format.strip_prefix("com.databricks.spark.").unwrap_or(format);
    let scan = match &table.folder {
        #[cfg(feature = "full")]
        Some(own) if reader.format.is_some() && folder::FORMATS.contains(&format) => {
            folder::read(&table, own, &reader.source, format, &options, schema).await?
        }
        _ => scan_as(&table, format, &options, schema).await?,
    };
    options.refuse_unread()?;
    Ok(Rc::new(scan))
}

async fn scan_as(table: &Rc<Table>, format: &str, options: &Options<'_>, schema: Option<&Schema>) -> Result<Scan> {
    match format {
        "csv" => csv::read(table, options, schema).await,
        "json" => json::read(table, options, schema).await,
        "text" => csv::lines(table, options).await,
        "kafka" => kafka::read(table, options).await,
        "cloudfiles" => auto_loader(table, options, schema).await,
        "parquet" | "delta" | "orc" | "avro" | "iceberg" | "hudi" | "hive" | "jdbc" | "arrow" => {
            tables::read(table, options, schema).await
        }
        _ => Err(Error::unsupported(format!("The format {format}"), options.at)),
    }
}

/// Databricks' Auto Loader. Without a schema it expects a header, reads text as strings, and adds a column for misfits.
async fn auto_loader(table: &Rc<Table>, options: &Options<'_>, schema: Option<&Schema>) -> Result<Scan> {
    let infers = options.flag("cloudFiles.inferColumnTypes")?.unwrap_or(false);
    let format = options.text("cloudFiles.format").unwrap_or_default().to_lowercase();
    let mut scan = match &*format {
        "csv" if schema.is_none() => csv::read_with_defaults(table, options, None, [true, infers]).await?,
        "csv" => csv::read(table, options, schema).await?,
        "json" if schema.is_none() && !infers => json::read(table, options, None).await?.into_strings(),
        "json" => json::read(table, options, schema).await?,
        "parquet" | "avro" | "orc" => tables::read(table, options, schema).await?,
        _ => return Err(options.refusal("cloudFiles.format")),
    };
    if schema.is_none() {
        scan.columns.push(scan::Column::of_nulls("_rescued_data", &Type::String, scan.table.rows));
    }
    Ok(scan)
}
