//! What generated code needs of its Spark session. Clusters and versions differ in their defaults, so it relies on none.

use std::rc::Rc;

use super::expr::{Expr, python_string};
use crate::engine::batch::ranking::Criterion;
use crate::engine::job::Job;
use crate::plan::{ProcessedIds, Step};
use crate::table::column::ColumnType;
use crate::table::{Field, Origin, Table};
use crate::values::ValueType;
use crate::work::Slices;

pub type Setting = (&'static str, &'static str);

/// Without these, a cast that fails gives null, a time is in the cluster's zone, and Spark 3.5 refuses some patterns.
const FOR_VALUES: [Setting; 3] = [
    ("spark.sql.ansi.enabled", "true"),
    ("spark.sql.session.timeZone", "UTC"),
    ("spark.sql.legacy.timeParserPolicy", "CORRECTED"),
];

/// Without these, Spark 3.5 refuses to read or write a time before 1900, such as the placeholder 0001-01-01.
const FOR_STORED_TIMES: [Setting; 4] = [
    ("spark.sql.parquet.datetimeRebaseModeInRead", "CORRECTED"),
    ("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED"),
    ("spark.sql.parquet.int96RebaseModeInRead", "CORRECTED"),
    ("spark.sql.parquet.int96RebaseModeInWrite", "CORRECTED"),
];

/// Without it every partition column is text, and `month=10` comes before `month=9`.
const FOR_PARTITIONS: [Setting; 1] = [("spark.sql.sources.partitionColumnTypeInference.enabled", "true")];

pub struct Session {
    tables: Vec<Rc<Table>>,
    settings: Vec<Setting>,
    /// Why Spark 3.5 would keep other rows, if it would.
    needs_spark_4: Option<&'static str>,
}

impl Session {
    /// For code that only compares the tables' cells.
    pub fn of_tables(tables: Vec<Rc<Table>>) -> Self {
        let differs_only_in_case = |table: &Rc<Table>| {
            let mut columns = table.fields.iter().filter(|field| !matches!(field.origin, Origin::Path { .. }));
            let mut names = hashbrown::HashSet::new();
            !columns.all(|field| names.insert(field.name.to_lowercase()))
        };
        let settings = tables.iter().any(differs_only_in_case).then_some(("spark.sql.caseSensitive", "true"));
        let computes = tables.iter().flat_map(|table| &table.fields).any(|field| field.origin == Origin::Computed);
        Self { tables, settings: Vec::from_iter(settings), needs_spark_4: None }.with(computes, &FOR_VALUES)
    }

    /// A snippet runs in its user's session, so it sets no more than it must.
    pub async fn of_snippet(job: &Job) -> Self {
        let processed = job.processed.iter().map(|processed| processed.table.clone());
        let session = Self::of_tables([job.table.clone()].into_iter().chain(processed).collect());
        let reads_values = job.plan.steps.iter().any(|step| reads_values(job, step));
        Self { needs_spark_4: needs_spark_4(job).await, ..session.with(reads_values, &FOR_VALUES) }
    }

    /// For code that also reads and writes the files.
    pub fn for_job(self) -> Self {
        let holds_times = |field: &Field| match field.kind {
            ColumnType::Nested => field.exact_type.contains("Timestamp(") || field.exact_type.contains("Date"),
            kind => matches!(kind, ColumnType::Timestamp | ColumnType::Date),
        };
        let has_times = self.fields().any(holds_times);
        let has_partitions = self.tables.iter().any(|table| !table.partition_columns().is_empty());
        self.with(true, &FOR_VALUES).with(has_times, &FOR_STORED_TIMES).with(has_partitions, &FOR_PARTITIONS)
    }

    fn with(mut self, are_needed: bool, settings: &[Setting]) -> Self {
        if are_needed && !self.settings.contains(&settings[0]) {
            self.settings.extend(settings);
        }
        self
    }

    /// The columns that the code may name.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.tables.iter().flat_map(|table| &table.fields)
    }

    /// Statements on `spark`, to run before `code`.
    pub fn python(&self, spark: &str, code: &str) -> String {
        // Spark expands `${…}` in the SQL that PySpark hands it, even inside a column's name.
        let literal_names = code.contains("${").then_some(&("spark.sql.variable.substitute", "false"));
        let guard = self.needs_spark_4.map(|reason| {
            format!(
                "if {spark}.version.startswith(\"3.\"):\n    raise RuntimeError({})",
                python_string(&refusal(reason))
            )
        });
        let settings = self.settings.iter().chain(literal_names).map(|setting| python_setting(spark, setting));
        Vec::from_iter(guard.into_iter().chain(settings)).join("\n")
    }

    pub fn sql(&self) -> String {
        let guard = self.needs_spark_4.map(|reason| {
            format!("SELECT assert_true(version() NOT LIKE '3.%', {});", Expr::string(&refusal(reason)).sql)
        });
        Vec::from_iter(guard.into_iter().chain(self.settings.iter().map(sql_setting))).join("\n")
    }
}

/// Whether the step does more than compare cells as they are.
fn reads_values(job: &Job, step: &Step) -> bool {
    let is_text =
        |table: &Table, columns: &[usize]| columns.iter().all(|&at| table.fields[at].kind == ColumnType::Text);
    let is_parsed = |criterion: &Criterion| match criterion {
        Criterion::Column(column, read) => read.reading.kind != ValueType::Text || !is_text(&job.table, &[*column]),
        Criterion::Completeness(_) => false,
    };
    match step {
        Step::Filter { .. } | Step::Compute { .. } | Step::Delete { .. } => true,
        Step::Watermark { .. } | Step::KeyedState { .. } => true,
        Step::PassNullKeys { .. } | Step::DropDuplicates { .. } | Step::First { .. } => false,
        Step::Rank { .. } | Step::Fill { .. } => job.ranking.terms.iter().any(|term| is_parsed(&term.criterion)),
        Step::AntiJoin { key, processed, retention, .. } => {
            let casts = |ids: &ProcessedIds| !is_text(&job.table, &key.columns) || !is_text(&ids.table, &ids.columns);
            retention.is_some() || processed.as_ref().is_some_and(casts)
        }
    }
}

async fn needs_spark_4(job: &Job) -> Option<&'static str> {
    let has_keyed_state = |step: &Step| matches!(step, Step::DropDuplicates { .. } | Step::KeyedState { .. });
    if job.plan.stream.is_none() || !job.plan.steps.iter().any(has_keyed_state) {
        return None;
    }
    let keys = job.key_spec.columns.iter().map(|&column| job.table.scoped_field(column));
    let mut has_negative_zero = false;
    for field in keys.filter(|field| field.kind == ColumnType::Float) {
        let look = |row| has_negative_zero |= field.cells.text(row).is_some_and(|text| text == "-0.0");
        Slices::new("Surveying cells", job.table.rows).for_each(look).await;
    }
    has_negative_zero.then_some("takes 0.0 and -0.0 for two keys in a stream")
}

fn refusal(reason: &str) -> String {
    format!("This needs Spark 4, because Spark 3.5 {reason}.")
}

pub fn python_setting(spark: &str, (name, value): &Setting) -> String {
    format!("{spark}.conf.set(\"{name}\", \"{value}\")")
}

pub fn sql_setting((name, value): &Setting) -> String {
    format!("SET {name} = {value};")
}
