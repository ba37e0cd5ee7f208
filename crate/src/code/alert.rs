//! The rate alert in PySpark.
//!
//! A rate for each micro-batch is known only to the running stream, so that alert is the job itself. Any other is a
//! job of its own, which compares the first one's input with its output.

use super::expr::Expr;
use super::source::Mode;
use super::template::{fill, wrapped};
use super::terms::Terms;
use super::{Code, StreamSource, misuse, pyspark, python_job, values};
use crate::error::{RecipeError, Result};
use crate::plan::recipe::Period;
use crate::values::Purpose;

const JOB: &str = include_str!("templates/rate_alert.py");
const WATCH: &str = include_str!("templates/watch_rate.py");
const ROWS_WRITTEN: &str = r#"rows_out = spark.read.parquet(f"{output}/«batch_id»={batch_id}").count()"#;
const NEW_KEYS: &str = include_str!("templates/new_keys.py");

pub async fn job(plan: &Terms<'_>, from: StreamSource) -> Result<Code> {
    let table = &*plan.run.job.table;
    let expected = (plan.run.recipe.expected_rate.as_ref()).ok_or(RecipeError::AlertWithoutRate)?;
    let range = format!("{:?}, {:?}", expected.min, expected.max);
    // A stream with a watermark writes its event time as a timestamp, so the input's is made one too.
    let read_time = pyspark::read_event_time(plan).await?;
    let keys = plan.columns.key(&plan.run.job.key_spec).await?;
    let emits_again = plan.run.recipe.strategy.name == "groupByFirst" && plan.run.timeline.is_some();
    let periods = match &expected.per {
        Some(Period::Batch) => {
            let batch_id = plan.spare("batch_id");
            let keys = wrapped("keys = [", keys.iter().map(Expr::argument), "]");
            let count =
                fill(if emits_again { NEW_KEYS } else { ROWS_WRITTEN }, &[("batch_id", &batch_id), ("keys", &keys)]);
            let known = if emits_again { "known = None" } else { "" };
            let watch = fill(WATCH, &[("range", &range), ("known", known), ("count", &count)]);
            return python_job::job(plan, pyspark::body(plan).await?, from, Some(watch)).await;
        }
        _ if from == StreamSource::Kafka => {
            return Err(misuse(
                "With a Kafka source, the alert judges each micro-batch. Set expectedRate.per to \"batch\".",
            ));
        }
        None => Vec::new(),
        Some(Period::Group(names)) => {
            table.find_all(names)?.into_iter().map(|column| Expr::column(&table.fields[column].name)).collect()
        }
        Some(Period::Day(name)) => {
            let column = table.find(name)?;
            let cell = Expr::column(&table.fields[column].name);
            let options = plan.run.job.plan.day_options(column, expected);
            let time = match &read_time {
                Some((time, _)) if Some(time) == cell.column.as_ref() => cell,
                _ => {
                    table.values(column, Purpose::Time, options).await?.instants()?;
                    values::read(table, column, cell, Purpose::Time, options).await?
                }
            };
            vec![time.through("to_date", &[]).suffixed(&format!(".alias(\"{}\")", plan.spare("day")), "")]
        }
    };
    let input = plan.input(Mode::Batch).await?;
    let [rows_in, rows_out, rate] = ["rows_in", "rows_out", "removal_rate"].map(|name| plan.spare(name));
    let text = python_job::program(
        JOB,
        [table],
        &[
            ("notices", &input.notice("INPUT")),
            ("range", &range),
            ("read", &input.batch_function("read", table)),
            ("read_time", &read_time.map(|time| super::reader::with_columns(&[time])).unwrap_or_default()),
            ("each_once", &if emits_again { each_row_once(plan, &keys) } else { String::new() }),
            ("groups", &wrapped("groups = both.groupBy(", periods.iter().map(Expr::argument), ")")),
            ("in", &rows_in),
            ("out", &rows_out),
            ("rate", &rate),
        ],
    );
    Ok(Code::job(text, &input, None))
}

fn each_row_once(plan: &Terms, keys: &[Expr]) -> String {
    let row = plan.spare("row");
    [
        "# The aggregation writes a key's row again in each batch where the key appears.".into(),
        wrapped("by_key = kept.groupBy(", keys.iter().map(Expr::argument), ")"),
        format!("kept = by_key.agg(F.first(F.struct(\"*\")).alias(\"{row}\")).select(\"{row}.*\")"),
    ]
    .join("\n")
}
