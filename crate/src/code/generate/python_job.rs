//! What surrounds the steps in PySpark: a whole program that reads, runs and writes, or a snippet's opening lines.

use super::session::Session;
use super::source::{Inputs, Mode, Schema, Source};
use super::template::{fill, imports, stacked};
use super::{Code, StreamSource, kafka};
use crate::engine::run::Run;
use crate::error::Result;
use crate::plan::{self, Batches};
use crate::table::unused_name;
use crate::values::interval;

const BATCH_JOB: &str = include_str!("templates/batch_job.py");
const STREAM_JOB: &str = include_str!("templates/stream_job.py");
const RUN_STREAM: &str = include_str!("templates/run_stream.py");
const REPLAY: &str = include_str!("templates/replay.py");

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

/// The parts of a job that depend on where its rows come from.
struct Feed {
    inputs: Inputs,
    read: String,
    usage: &'static str,
    help: String,
    /// The statements that end `main` in a stream's job.
    ending: String,
}

/// Statements on `df`, with what they need before them.
pub fn snippet(code: &str, session: &Session) -> Code {
    Code::snippet(stacked(&[&*imports(code), &session.python("df.sparkSession", code), code], "\n\n") + "\n")
}

/// `watch` defines `counted`, which a stream's rows go through, and `watch_rate`, which follows its query to the end.
pub async fn job(run: &Run, body: Body, from: StreamSource, watch: Option<String>) -> Result<Code> {
    let Feed { inputs, read, usage, help, ending } = match &run.job.plan.stream {
        None => batch_feed(run).await?,
        Some(stream) => stream_feed(run, stream, from, watch.is_some()).await?,
    };
    let processed = inputs.processed.as_ref();
    let with_processed = |text: &'static str| if processed.is_some() { text } else { "" };
    let notices = [help, processed.map(|source| source.notice("--processed")).unwrap_or_default()];

    let rows = if watch.is_some() { "counted(read(spark, args))" } else { "read(spark, args)" };
    let batch_folder = format!("f\"{{args.output}}/{}={{batch_id}}\"", unused_name(&run.job.table, "batch_id"));
    let (stream, write) = match body.entry {
        Entry::ProcessBatch => {
            (rows.into(), format!("process_batch(df{}, batch_id, args.output)", with_processed(", processed")))
        }
        Entry::Deduplicate { .. } => {
            (format!("deduplicate({rows})"), format!("df.write.mode(\"overwrite\").parquet({batch_folder})"))
        }
    };
    let updates = matches!(body.entry, Entry::Deduplicate { updates: true });
    let read_processed = processed.map(|source| source.batch_function("read_processed")).unwrap_or_default();
    let functions = [read, read_processed, body.functions, watch.unwrap_or_default()];
    let follows = from != StreamSource::BatchFiles;
    let text = program(
        if run.job.plan.stream.is_some() { STREAM_JOB } else { BATCH_JOB },
        &inputs.session,
        &[
            ("usage", &format!("{usage}{}", with_processed(" --processed PATH"))),
            ("notices", &stacked(&notices, "\n")),
            ("functions", &stacked(&functions, "\n\n\n")),
            ("processed_option", with_processed("parser.add_argument(\"--processed\", required=True)")),
            ("follow_option", if follows { "parser.add_argument(\"--follow\", action=\"store_true\")" } else { "" }),
            ("read_processed", with_processed("processed = read_processed(spark, args.processed)")),
            ("processed", with_processed(", processed")),
            ("stream", &stream),
            ("write", &write),
            ("mode", if updates { "update" } else { "append" }),
            ("ending", &ending),
        ],
    );
    Ok(Code::job(text, &inputs))
}

async fn batch_feed(run: &Run) -> Result<Feed> {
    let inputs = Inputs::of(run, Mode::Batch).await?;
    let (read, help) = (inputs.input.batch_function("read"), inputs.input.notice("INPUT"));
    Ok(Feed { inputs, read, usage: "job.py INPUT OUTPUT", help, ending: String::new() })
}

async fn stream_feed(run: &Run, stream: &plan::Source, from: StreamSource, is_watched: bool) -> Result<Feed> {
    const RESUMES: &str = "It stops when it has caught up, unless told to --follow, and resumes where it left off.";
    let job = &run.job;
    let every = match stream.batches {
        Batches::Trigger { every, .. } => every,
        Batches::Column(_) | Batches::Rows(_) => 0,
    };
    let wait = if is_watched { "watch_rate(spark, query, args.output)" } else { "query.awaitTermination()" };
    let run_after = |first| fill(RUN_STREAM, &[("every", &interval::spell(every)), ("first", first), ("wait", wait)]);
    Ok(match from {
        StreamSource::File => {
            let inputs = Inputs::of(run, Mode::Stream).await?;
            let folder = match inputs.input.folder {
                Some(_) => "Each of the table's files is a micro-batch, oldest first.",
                None => "INPUT is a folder. Each file in it is a micro-batch, oldest first.",
            };
            Feed {
                read: inputs.input.stream_function(every > 0),
                usage: "job.py INPUT OUTPUT [--follow]",
                help: stacked(&[RESUMES, folder, &inputs.input.notice("INPUT")], "\n"),
                ending: run_after(""),
                inputs,
            }
        }
        StreamSource::Kafka => Feed {
            inputs: Inputs::with(run, Source::new(&job.table, "kafka", Schema::Text), Mode::Stream).await?,
            read: kafka::functions(run).await?,
            usage: "--packages CONNECTOR job.py BROKERS/TOPIC OUTPUT [--follow]",
            help: stacked(&[RESUMES, kafka::HELP], "\n"),
            ending: run_after("keep_rejected(spark, args, trigger)"),
        },
        StreamSource::BatchFiles => {
            const REASON: &str = "it reads the files that came with it";
            let mut inputs = Inputs::with(run, Source::exported(&job.table, REASON).await?, Mode::Stream).await?;
            if let Some(ids) = &job.processed {
                inputs.processed = Some(Source::exported(&ids.table, REASON).await?);
            }
            let catch_up = "start(spark, args, {\"availableNow\": True}).awaitTermination()";
            let idle = format!("# The stream is idle: it catches up before the next file arrives.\n{catch_up}");
            let is_idle = stream.is_idle && run.timeline()?.stream.delay().is_some();
            let (each, last) = if is_idle { (&*idle, "") } else { ("", catch_up) };
            Feed {
                read: inputs.input.stream_function(false),
                inputs,
                usage: "job.py INPUT OUTPUT",
                help: "INPUT is the folder `input` that came with this job, which replays it on one machine.".into(),
                ending: fill(REPLAY, &[("each", each), ("last", last)]),
            }
        }
    })
}

/// Fills a job's template, and its imports and session settings too.
pub fn program(template: &str, session: &Session, values: &[(&str, &str)]) -> String {
    let filled = |imports: &str, settings: &str| {
        fill(template, &[values, &[("imports", imports), ("settings", settings)]].concat())
    };
    let bare = filled("", "");
    filled(&imports(&bare), &session.python("spark", &bare)) + "\n"
}
