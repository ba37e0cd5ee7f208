//! What surrounds the steps in PySpark: a whole program that reads, runs and writes, or a snippet's opening lines.

use super::reader::{python_setting, session_settings};
use super::source::{Mode, Source};
use super::survey::Survey;
use super::template::{fill, imports, stacked};
use super::terms::Terms;
use super::{Code, StreamSource};
use crate::error::Result;
use crate::table::Table;
use crate::values::interval;

const BATCH_JOB: &str = include_str!("templates/batch_job.py");
const STREAM_JOB: &str = include_str!("templates/stream_job.py");

/// The Python functions that do a job's steps.
pub struct Body {
    pub functions: String,
    pub entry: Entry,
}

/// The function that the job calls. It takes `processed` only where the run has that table.
pub enum Entry {
    /// `deduplicate(df, processed)`, which returns the result. A stream that `updates` runs in that output mode.
    Deduplicate { updates: bool },
    /// `process_batch(df, processed, batch_id, output)`, which writes one micro-batch.
    ProcessBatch,
}

/// Statements on `df`, with what they need before them.
pub fn snippet<'a>(code: &str, _tables: impl IntoIterator<Item = &'a Table>) -> Code {
    Code::snippet(stacked(&[&*imports(code), code], "\n\n") + "\n")
}

/// `watch` is a function that follows a stream's query to its end, in place of just waiting.
pub async fn job(plan: &Terms<'_>, body: Body, from: StreamSource, watch: Option<String>) -> Result<Code> {
    let table = &**plan.run.job.table.stored();
    let every = plan.run.recipe.stream.as_ref().and_then(|stream| stream.batches.every.as_ref());
    let (input, read, usage, input_help) = match (&plan.run.recipe.stream, from) {
        (None, _) => {
            let input = plan.input(Mode::Batch).await?;
            let read = input.batch_function("read", table);
            (input, read, "job.py INPUT OUTPUT", "")
        }
        (_, StreamSource::File) => {
            let input = plan.input(Mode::Stream).await?;
            let read = input.stream_function(table, every.is_some());
            (input, read, "job.py INPUT OUTPUT", "INPUT is a folder. Each file in it is a micro-batch, oldest first.")
        }
        (_, StreamSource::Kafka) => {
            let input = Source::typed_from_text(table, Survey::of(table).await);
            let read = input.kafka_function(table);
            let usage = "--packages org.apache.spark:spark-sql-kafka-0-10_2.13:SPARK_VERSION job.py INPUT OUTPUT";
            (input, read, usage, "INPUT is BROKERS/TOPIC. Each message is one JSON object.")
        }
    };
    let processed = plan.processed(Mode::Batch).await?;
    let with_processed = |text: &'static str| if processed.is_some() { text } else { "" };
    let notices = [
        input_help.into(),
        input.notice("INPUT"),
        processed.as_ref().map(|(source, _)| source.notice("--processed")).unwrap_or_default(),
    ];
    let wait = if watch.is_some() { "watch_rate(spark, query, args.output)" } else { "query.awaitTermination()" };
    let functions = [
        read,
        processed.as_ref().map(|(source, table)| source.batch_function("read_processed", table)).unwrap_or_default(),
        body.functions,
        watch.unwrap_or_default(),
    ];
    let batch_folder = format!("f\"{{args.output}}/{}={{batch_id}}\"", plan.spare("batch_id"));
    let (stream, write) = match body.entry {
        Entry::ProcessBatch => {
            ("read(spark, args)", format!("process_batch(df{}, batch_id, args.output)", with_processed(", processed")))
        }
        Entry::Deduplicate { .. } => {
            ("deduplicate(read(spark, args))", format!("df.write.mode(\"overwrite\").parquet({batch_folder})"))
        }
    };
    let updates = matches!(body.entry, Entry::Deduplicate { updates: true });
    let every = every.map_or(Ok(0), |every| interval::parse("trigger interval", every))?;
    let text = program(
        if plan.run.recipe.stream.is_some() { STREAM_JOB } else { BATCH_JOB },
        plan.tables(),
        &[
            ("usage", &format!("{usage}{}", with_processed(" --processed PATH"))),
            ("notices", &stacked(&notices, "\n")),
            ("functions", &stacked(&functions, "\n\n\n")),
            ("processed_option", with_processed("parser.add_argument(\"--processed\", required=True)")),
            ("read_processed", with_processed("processed = read_processed(spark, args.processed)")),
            ("processed", with_processed(", processed")),
            ("stream", stream),
            ("write", &write),
            ("mode", if updates { "update" } else { "append" }),
            ("every", &interval::spell(every)),
            ("wait", wait),
        ],
    );
    Ok(Code::job(text, &input, processed.as_ref().map(|(source, _)| source)))
}

/// Fills a job's template, and its imports and session settings too.
pub fn program<'a>(template: &str, tables: impl IntoIterator<Item = &'a Table>, values: &[(&str, &str)]) -> String {
    let settings = Vec::from_iter(session_settings(tables).iter().map(python_setting)).join("\n");
    let with_imports =
        |imports: &str| fill(template, &[values, &[("imports", imports), ("settings", &settings)]].concat());
    with_imports(&imports(&with_imports(""))) + "\n"
}
