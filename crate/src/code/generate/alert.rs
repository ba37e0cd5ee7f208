//! The rate alert in PySpark. As in the rate monitor, the rows that come in are those that pass the filter.
//!
//! A rate for each micro-batch is known only to the running stream, so that alert is the job itself. Any other is a
//! job of its own, which compares the first one's input with its output.

use super::expr::Expr;
use super::reader::with_columns;
use super::source::{Inputs, Mode};
use super::template::{fill, stacked, wrapped};
use super::terms::Terms;
use super::{Code, StreamSource, pyspark, python_job};
use crate::error::{JobError, RecipeError, Result};
use crate::plan::recipe::{ExpectedRate, Period};
use crate::plan::{ReadColumn, Step};
use crate::table::keys::KeySpec;
use crate::values::Purpose;

const JOB: &str = include_str!("templates/rate_alert.py");
const WATCH: &str = include_str!("templates/watch_rate.py");
const ROWS_WRITTEN: &str = r#"rows_out = spark.read.parquet(f"{output}/«batch_id»={batch_id}").count()"#;
const NEW_KEYS: &str = include_str!("templates/new_keys.py");

pub async fn job(terms: &Terms<'_>, from: StreamSource) -> Result<Code> {
    let expected = terms.run.recipe.expected_rate.as_ref().ok_or(RecipeError::AlertWithoutRate)?;
    let alert = Alert::new(terms, expected).await?;
    match &expected.per {
        Some(Period::Batch) => {
            let watch = alert.watch().await?;
            python_job::job(terms.run, pyspark::body(terms).await?, from, Some(watch)).await
        }
        _ if from == StreamSource::Kafka => Err(JobError::KafkaAlertByPeriod.into()),
        None => alert.comparison(Vec::new()).await,
        Some(Period::Group(names)) => {
            let columns = terms.plan.table.find_all(names)?;
            alert.comparison(terms.inlined().named_cells(&columns).await?).await
        }
        Some(Period::Day(name)) => {
            let column = terms.plan.table.find(name)?;
            alert.comparison(vec![alert.day(column).await?]).await
        }
    }
}

struct Alert<'a> {
    terms: &'a Terms<'a>,
    expected: &'a ExpectedRate,
    filter: Option<Expr>,
    /// The column that the job writes as a timestamp, and its value.
    event_time: Option<(String, Expr)>,
    /// Set for a stream that writes a key's row again in each batch where the key appears.
    repeated_key: Option<&'a KeySpec>,
}

impl<'a> Alert<'a> {
    async fn new(terms: &'a Terms<'a>, expected: &'a ExpectedRate) -> Result<Self> {
        let filter = match &terms.run.job.filter {
            Some((condition, _)) => Some(terms.filter(condition).await?),
            None => None,
        };
        let grouped =
            terms.plan.steps.iter().find_map(|step| if let Step::First { key } = step { Some(key) } else { None });
        let repeated_key = grouped.filter(|_| terms.plan.stream.is_some());
        Ok(Self { terms, expected, filter, event_time: pyspark::read_event_time(terms).await?, repeated_key })
    }

    fn range(&self) -> String {
        format!("{:?}, {:?}", self.expected.min, self.expected.max)
    }

    fn passes_null_keys(&self) -> bool {
        self.terms.plan.steps.iter().any(|step| matches!(step, Step::PassNullKeys { .. }))
    }

    /// The functions that judge each micro-batch.
    async fn watch(&self) -> Result<String> {
        let batch_id = self.terms.spare("batch_id");
        let (known, count) = match self.repeated_key {
            None => ("", fill(ROWS_WRITTEN, &[("batch_id", &batch_id)])),
            Some(_) if self.passes_null_keys() || self.terms.run.job.delete.is_some() => {
                return Err(JobError::AlertOnGroupUpdates.into());
            }
            Some(_) => ("known = None", fill(NEW_KEYS, &[("batch_id", &batch_id)])),
        };
        let rows_in =
            self.filter.as_ref().map_or("F.count(F.lit(1))".into(), |passes| format!("F.count_if({})", passes.python));
        Ok(fill(WATCH, &[("range", &self.range()), ("rows_in", &rows_in), ("known", known), ("count", &count)]))
    }

    async fn day(&self, column: usize) -> Result<Expr> {
        let (columns, options) = (self.terms.inlined(), self.terms.plan.day_options(column, self.expected));
        let cell = columns.cell(column).await?;
        let time = match &self.event_time {
            Some((name, _)) if Some(name) == cell.column.as_ref() => cell,
            _ => {
                self.terms.passing.values(column, Purpose::Time, options).await?.instants()?;
                columns.read(ReadColumn { column, options }, Purpose::Time).await?
            }
        };
        Ok(time.through("to_date", &[]).aliased(&self.terms.spare("day")))
    }

    /// The job that counts input and output by `periods`.
    async fn comparison(&self, periods: Vec<Expr>) -> Result<Code> {
        let terms = self.terms;
        let mut lines = Vec::from_iter(self.filter.as_ref().map(|passes| format!("df = df.where({})", passes.python)));
        lines.extend(self.event_time.as_ref().map(|time| with_columns(std::slice::from_ref(time))));
        if let Some(key) = self.repeated_key {
            lines.push(self.each_row_once(key).await?);
        }
        let inputs = Inputs { processed: None, ..Inputs::of(terms.run, Mode::Batch).await? };
        let [rows_in, rows_out, rate] = ["rows_in", "rows_out", "removal_rate"].map(|name| terms.spare(name));
        let values = [
            ("notices", &*inputs.input.notice("INPUT")),
            ("range", &self.range()),
            ("read", &inputs.input.batch_function("read")),
            ("prepare", &stacked(&lines, "\n")),
            ("groups", &wrapped("groups = both.groupBy(", periods.iter().map(Expr::argument), ")")),
            ("in", &rows_in),
            ("out", &rows_out),
            ("rate", &rate),
        ];
        Ok(Code::job(python_job::program(JOB, &inputs.session, &values), &inputs))
    }

    async fn each_row_once(&self, key: &KeySpec) -> Result<String> {
        // In the output, the event time has been read already.
        let key = KeySpec { event_time: key.event_time.filter(|_| self.event_time.is_none()), ..key.clone() };
        let key = self.terms.inlined().key(&key).await?;
        let mut parts = Vec::from_iter(key.iter().map(Expr::argument));
        let mut lines = vec!["# The aggregation writes a key's row again in each batch where the key appears.".into()];
        if self.passes_null_keys() {
            let (own, has_key) = (
                self.terms.spare("_keyless"),
                Expr::joined("&", &Vec::from_iter(key.iter().map(Expr::is_not_null))).python,
            );
            lines.push(format!(
                "kept = kept.withColumn(\"{own}\", F.when(~{has_key}, F.monotonically_increasing_id()))"
            ));
            parts.push(format!("\"{own}\""));
        }
        let row = self.terms.spare("row");
        lines.push(wrapped("by_key = kept.groupBy(", parts, ")"));
        lines.push(format!("kept = by_key.agg(F.first(F.struct(\"*\")).alias(\"{row}\")).select(\"{row}.*\")"));
        Ok(lines.join("\n"))
    }
}
