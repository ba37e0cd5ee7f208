//! Spark code that does what a result did.
//!
//! `source` reads the file as we read it, `values` reads its numbers and times, and `plan` puts a recipe's keys and
//! ordering in those terms. `pyspark` and `sql` fill the templates from that. A user's text enters the code only
//! through the literals in `expr`, never a comment or a name.

mod alert;
mod audit;
mod expr;
mod join;
mod orders;
mod plan;
mod pyspark;
mod python_job;
mod reader;
mod source;
mod sql;
mod sql_job;
pub(crate) mod survey;
mod template;
mod time_pattern;
mod values;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::engine::run::Run;
use crate::error::{Error, ErrorCode, Result};
pub use audit::audit_code;
use source::Source;

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Language {
    Pyspark,
    Sql,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum CodeForm {
    /// Reads, runs and writes.
    #[default]
    Job,
    /// Only the lines that deduplicate.
    Snippet,
    /// A job that fails when the removal rate is outside the recipe's `expectedRate`.
    RateAlert,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum StreamSource {
    #[default]
    File,
    Kafka,
}

#[derive(Debug, Clone, Copy, Default, Deserialize, TS)]
#[serde(deny_unknown_fields, default)]
pub struct CodeOptions {
    #[ts(as = "Option<CodeForm>", optional)]
    pub form: CodeForm,
    #[ts(as = "Option<StreamSource>", optional)]
    pub source: StreamSource,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Code {
    pub text: String,
    /// Why the job reads our CSV export (`rows: "input"`) and not the original file, if it does.
    pub reads_export: Option<&'static str>,
    /// The same for the processed table (`rows: "processed"`).
    pub reads_processed_export: Option<&'static str>,
}

impl Code {
    fn snippet(text: String) -> Self {
        Self { text, reads_export: None, reads_processed_export: None }
    }

    fn job(text: String, input: &Source, processed: Option<&Source>) -> Self {
        let reads_processed_export = processed.and_then(|source| source.export_reason);
        Self { text, reads_export: input.export_reason, reads_processed_export }
    }
}

fn refusal(message: impl Into<String>) -> Error {
    ErrorCode::UnsupportedFormat.because(message)
}

fn misuse(message: &str) -> Error {
    ErrorCode::InvalidArgument.because(message)
}

pub async fn code(run: &Run, language: Language, options: CodeOptions) -> Result<Code> {
    if options.source == StreamSource::Kafka && run.timeline.is_none() {
        return Err(misuse("A Kafka source needs a streaming job. Add a stream to the recipe."));
    }
    let plan = plan::Plan::new(run).await?;
    match (language, options.form) {
        (Language::Pyspark, CodeForm::Job) => python_job::job(&plan, pyspark::body(&plan), options.source, None).await,
        (Language::Pyspark, CodeForm::Snippet) => Ok(pyspark::snippet(&plan)),
        (Language::Pyspark, CodeForm::RateAlert) => alert::job(&plan, options.source).await,
        (Language::Sql, CodeForm::RateAlert) => Err(misuse("The rate alert comes in PySpark only.")),
        (Language::Sql, _) if run.timeline.is_some() => Err(misuse("Spark SQL can't start a stream. Use PySpark.")),
        (Language::Sql, form) => sql::code(&plan, form).await,
    }
}
