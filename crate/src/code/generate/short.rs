//! A plan as a person would write it: a reader, the steps and `show`. The page lets the user edit it, and reads it back.
//!
//! Unlike a job, it is written for the rows at hand, and sets nothing that Spark 4 has by default.

use std::rc::Rc;

use super::expr::{Expr, python_string};
use super::folder_source::{GLOB_MARKS, listing};
use super::pyspark::Script;
use super::source::{Mode, Schema, Source};
use super::sql::{Ranks, Steps};
use super::survey::Survey;
use super::template::{imports, stacked, wrapped};
use super::terms::Terms;
use super::{Code, CodeOptions, Language};
use crate::error::Result;
use crate::expr::name_as_typed;
use crate::plan::Step;
use crate::table::Table;
use crate::table::column::ColumnType;

pub async fn code(terms: &Terms<'_>, language: Language, options: &CodeOptions) -> Result<Code> {
    let job = &terms.run.job;
    let input = Reader::of(&job.table, options.input_name.as_deref(), "input", terms.plan.stream.is_some()).await?;
    let processed = match &job.processed {
        Some(ids) => Some(Reader::of(&ids.table, options.processed_name.as_deref(), "processed", false).await?),
        None => None,
    };
    let text = match language {
        Language::Pyspark => python(terms, &input, processed.as_ref()).await?,
        Language::Sql => sql(terms, &input, processed.as_ref()).await?,
    };
    // Their state is Python of our own, which no reader evaluates.
    let has_own_state = |step: &Step| matches!(step, Step::KeyedState { .. } | Step::AntiJoin { .. });
    Ok(Code {
        is_read_only: input.is_stream && terms.plan.steps.iter().any(has_own_state),
        ..Code::snippet(text + "\n")
    })
}

async fn python(terms: &Terms<'_>, input: &Reader, processed: Option<&Reader>) -> Result<String> {
    let script = Script::of(terms).await?;
    let readers = [input.python("df"), processed.map(|reader| reader.python("processed")).unwrap_or_default()];
    let ending = match (&script.store, input.is_stream) {
        (Some(_), _) => String::new(),
        (None, false) => "df.show()".into(),
        (None, true) => {
            let mode = if script.updates { "update" } else { "append" };
            format!("df.writeStream.outputMode(\"{mode}\").format(\"console\").start()")
        }
    };
    let code = stacked(&[stacked(&readers, "\n"), stacked(&[script.text(), ending], "\n")], "\n\n");
    Ok(stacked(&[imports(&code), code], "\n\n"))
}

async fn sql(terms: &Terms<'_>, input: &Reader, processed: Option<&Reader>) -> Result<String> {
    let query = Steps::all(terms, Ranks::Qualify).await?.text(&[]);
    let views = [input.sql("df"), processed.map(|reader| reader.sql("processed")).unwrap_or_default()];
    let text = stacked(&[stacked(&views, "\n\n"), query], "\n\n");
    super::sql_job::check_names(&text, &terms.session().await)?;
    Ok(text)
}

/// Reads a table with the types that a recipe gives it, so text stays text.
struct Reader {
    path: String,
    format: &'static str,
    options: Vec<(&'static str, Expr)>,
    /// Set where the reader has to be told that every column is text.
    schema: Option<String>,
    remark: &'static str,
    is_stream: bool,
}

impl Reader {
    async fn of(table: &Rc<Table>, name: Option<&str>, unnamed: &str, is_stream: bool) -> Result<Self> {
        let table = table.stored();
        let path = path(table, name).unwrap_or(unnamed.into());
        let files = if table.folder.is_some() { table.file_columns() } else { table };
        let is_text = files.fields.iter().all(|field| field.kind == ColumnType::Text);
        let columns = Vec::from_iter(files.fields.iter().map(|field| name_as_typed(&field.name) + " STRING"));
        let schema = is_text.then(|| columns.join(", "));
        let source = Source::of(table, Mode::Batch, false).await.ok().filter(is_one_call);
        let Some(Source { format, mut options, schema: own, .. }) = source else {
            let remark = "Stands for the table as it is open here. Export has a job that reads its file.";
            let options = table.folder.as_ref().and_then(|folder| listing(table, folder).ok()).unwrap_or_default();
            return Ok(Self { path, format: "parquet", options, schema, remark, is_stream });
        };
        let has_quotes = format == "csv" && Survey::of(files).await.quotes;
        options.retain(|(name, _)| {
            !matches!(*name, "mode" | "enforceSchema" | "__globPaths__") && (*name != "escape" || has_quotes)
        });
        let schema = schema
            .filter(|_| !matches!(format, "parquet" | "delta") && (is_stream || !matches!(own, Schema::FromFile)));
        Ok(Self { path, format, options, schema, remark: "", is_stream })
    }

    fn remark(&self, comment_mark: &str) -> String {
        if self.remark.is_empty() { String::new() } else { format!("{comment_mark} {}", self.remark) }
    }

    fn python(&self, frame: &str) -> String {
        let options = self.options.iter().map(|(name, value)| format!("{name}={}", value.keyword_argument()));
        let arguments = [python_string(&self.path)].into_iter().chain(options);
        let reader = if self.is_stream { "readStream" } else { "read" };
        let (schema, typed) = match &self.schema {
            Some(schema) => (format!("schema = {}", python_string(schema)), ".schema(schema)"),
            None => (String::new(), ""),
        };
        let method = if self.format == "delta" { "format(\"delta\").load" } else { self.format };
        let call = wrapped(&format!("{frame} = spark.{reader}{typed}.{method}("), arguments, ")");
        stacked(&[self.remark("#"), schema, call], "\n")
    }

    fn sql(&self, view: &str) -> String {
        let schema = self.schema.as_ref().map(|schema| format!(" ({schema})")).unwrap_or_default();
        let options = String::from_iter(self.options.iter().map(|(name, value)| format!(", {name} {}", value.sql)));
        let (format, path) = (self.format, Expr::string(&self.path).sql);
        let view = format!("CREATE TEMPORARY VIEW {view}{schema}\nUSING {format} OPTIONS (path {path}{options});");
        stacked(&[self.remark("--"), view], "\n")
    }
}

/// `name` as Spark takes it, or else the table's own.
fn path(table: &Table, name: Option<&str>) -> Option<String> {
    let Some(folder) = &table.folder else {
        return name.or(table.reports.first().map(|file| &*file.name)).filter(|name| !name.is_empty()).map(Into::into);
    };
    // A path to a partition would lose its column.
    let names = [name.map(|name| name.trim_end_matches(".zip")), Some(&folder.root)].into_iter().flatten();
    let name = names.into_iter().find(|name| !name.is_empty() && !name.contains('='))?;
    Some(name.chars().flat_map(|c| GLOB_MARKS.contains(&c).then_some('\\').into_iter().chain([c])).collect())
}

/// Whether a reader alone gives the table's rows, with nothing to do after it.
fn is_one_call(source: &Source) -> bool {
    let report = source.table.reports.first();
    source.export_reason.is_none()
        && source.header_mark.is_none()
        && source.conversions.is_empty()
        && source.settings.is_empty()
        && matches!(source.schema, Schema::FromFile | Schema::Text)
        && report.is_some_and(|report| report.blank.count == 0)
}
