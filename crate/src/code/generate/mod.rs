//! Spark code that does what a result did.
//!
//! `source` reads the file as we read it, `values` reads its numbers and times, and `columns` spells its columns, paths
//! and expressions. `pyspark` and `sql` each match on the plan's steps, and `dbt` and `merge` build on `sql`. A user's
//! text enters the code only through the literals in `expr`, never a comment or a name.

mod alert;
mod audit;
mod columns;
mod csv_source;
mod dbt;
mod expr;
mod folder_source;
mod join;
mod json_text;
mod kafka;
mod merge;
mod orders;
mod path;
mod pyspark;
mod python_job;
mod python_state;
mod query;
mod reader;
mod session;
mod short;
mod source;
mod spark_type;
mod sql;
mod sql_job;
mod survey;
mod template;
mod terms;
mod time_pattern;
mod values;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use super::Language;
use crate::engine::run::Run;
use crate::error::{CodeError, Result};
pub use audit::audit_code;
use source::Inputs;
use terms::Terms;

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum CodeForm {
    /// Reads, runs and writes.
    #[default]
    Job,
    /// Only the lines that deduplicate.
    Snippet,
    /// Those lines with a reader, as a person would write them for the rows at hand. `runCode` reads it back.
    Short,
    /// A job that fails when the removal rate is outside the recipe's `expectedRate`.
    RateAlert,
    /// A dbt model, with its uniqueness test.
    Dbt,
    /// A `MERGE` that applies the surviving rows to a table.
    Merge,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum StreamSource {
    #[default]
    File,
    Kafka,
    /// The files of the export `batchFiles`, which holds this job.
    #[serde(skip)]
    #[ts(skip)]
    BatchFiles,
}

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct CodeOptions {
    #[ts(as = "Option<CodeForm>", optional)]
    pub form: CodeForm,
    #[ts(as = "Option<StreamSource>", optional)]
    pub source: StreamSource,
    /// The paths that the short form reads. By default, the files' names.
    #[ts(optional)]
    pub input_name: Option<String>,
    #[ts(optional)]
    pub processed_name: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Code {
    pub text: String,
    /// A dbt model's uniqueness test, which is a file of its own.
    pub test: Option<String>,
    /// Why the job reads our CSV export (`rows: "input"`) and not the original file, if it does.
    pub reads_export: Option<&'static str>,
    /// The same for the processed table (`rows: "processed"`).
    pub reads_processed_export: Option<&'static str>,
    /// Of the short form: whether it is beyond what `runCode` reads.
    pub is_read_only: bool,
}

impl Code {
    fn snippet(text: String) -> Self {
        Self { text, test: None, reads_export: None, reads_processed_export: None, is_read_only: false }
    }

    fn job(text: String, Inputs { input, processed, .. }: &Inputs) -> Self {
        let reads_processed_export = processed.as_ref().and_then(|source| source.export_reason);
        Self { reads_export: input.export_reason, reads_processed_export, ..Self::snippet(text) }
    }
}

pub async fn code(run: &Run, language: Language, options: CodeOptions) -> Result<Code> {
    run.check_is_recipe()?;
    let (terms, is_stream) = (&Terms::new(run), run.job.plan.stream.is_some());
    match (language, options.form) {
        _ if options.source == StreamSource::Kafka && !is_stream => Err(CodeError::KafkaWithoutStream.into()),
        (Language::Pyspark, CodeForm::Job) => {
            python_job::job(run, pyspark::body(terms).await?, options.source, None).await
        }
        (Language::Pyspark, CodeForm::Snippet) => pyspark::snippet(terms).await,
        (Language::Pyspark, CodeForm::RateAlert) => alert::job(terms, options.source).await,
        (Language::Pyspark, CodeForm::Dbt | CodeForm::Merge) => Err(CodeError::OnlyInSql.into()),
        (Language::Sql, CodeForm::RateAlert) => Err(CodeError::AlertInSql.into()),
        (Language::Sql, _) if is_stream => Err(CodeError::StreamInSql.into()),
        (_, CodeForm::Short) => {
            let terms = Terms { columns: terms.columns.short(), ..Terms::new(run) };
            short::code(&terms, language, &options).await
        }
        (Language::Sql, CodeForm::Job) => sql::job(terms).await,
        (Language::Sql, CodeForm::Snippet) => sql::snippet(terms).await,
        (Language::Sql, CodeForm::Dbt) => dbt::model(terms).await,
        (Language::Sql, CodeForm::Merge) => merge::statements(terms).await,
    }
}
