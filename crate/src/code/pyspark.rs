//! Each strategy in PySpark, as a snippet and as the body of a job.

use super::Code;
use super::expr::{Expr, is_plain, python_reference, python_string};
use super::plan::Plan;
use super::python_job::{self, Body, Entry};
use super::reader::with_columns;
use super::template::{fill, returning, stacked, wrapped};
use crate::engine::stream::operator::Expiry;
use crate::engine::stream::watermark::Clock;
use crate::plan::recipe::{Keep, WindowFunction};
use crate::table::Field;
use crate::table::column::ColumnType;
use crate::values::interval::{self, MILLISECOND};

const KEYED_STATE: &str = include_str!("templates/keyed_state.py");
const ID_STORE: &str = include_str!("templates/id_store.py");
const RETENTION: &str = include_str!("templates/retention.py");

pub fn snippet(plan: &Plan) -> Code {
    let steps = stacked(&steps(plan), "\n");
    let code = if keeps_id_store(plan) {
        let frames = if plan.join.is_empty() { "df" } else { "df, processed" };
        let start = format!(
            "query = df.writeStream.foreachBatch(\n    lambda df, batch_id: process_batch({frames}, batch_id, output)\n).start()"
        );
        stacked(&[id_store(plan), start], "\n\n\n")
    } else {
        steps
    };
    python_job::snippet(&code, plan.tables())
}

/// The functions that a job calls.
pub fn body(plan: &Plan) -> Body {
    if keeps_id_store(plan) {
        return Body { functions: id_store(plan), entry: Entry::ProcessBatch };
    }
    let signature = if plan.join.is_empty() { "deduplicate(df)" } else { "deduplicate(df, processed)" };
    let functions =
        fill("def «signature»:\n    «body»", &[("signature", signature), ("body", &returning(&steps(plan)))]);
    let updates = matches!(plan.run.recipe.strategy.name, "groupByFirst" | "mapGroupsWithState");
    Body { functions, entry: Entry::Deduplicate { updates } }
}

fn keeps_id_store(plan: &Plan) -> bool {
    plan.run.job.is_anti_join() && plan.run.timeline.is_some()
}

/// The statement that makes the event time a timestamp, for a stream with a watermark.
pub fn read_event_time(plan: &Plan) -> Option<String> {
    plan.run.timeline.as_ref()?.stream.delay()?;
    Some(with_columns(std::slice::from_ref(plan.event_time.as_ref()?)))
}

/// Statements that take `df` from its input to its result.
fn steps(plan: &Plan) -> Vec<String> {
    let recipe = &plan.run.recipe;
    let mut lines = Vec::from_iter(read_event_time(plan));
    if recipe.strategy.name == "mapGroupsWithState" {
        lines.push("schema = df.schema".into());
    }
    let watermark =
        plan.event_time.as_ref().zip(plan.run.timeline.as_ref().and_then(|timeline| timeline.stream.delay()));
    lines.extend(watermark.map(|((name, _), delay)| {
        format!("df = df.withWatermark({}, \"{}\")", python_reference(name), interval::spell(delay))
    }));
    match recipe.strategy.name {
        "dropDuplicates" => lines.extend(drop_duplicates(plan, "dropDuplicates")),
        "dropDuplicatesWithinWatermark" => lines.extend(drop_duplicates(plan, "dropDuplicatesWithinWatermark")),
        "window" => lines.extend(window(plan)),
        "groupByFirst" => {
            let row = plan.spare("row");
            lines.push(wrapped("groups = df.groupBy(", plan.keys.iter().map(Expr::argument), ")"));
            lines.push(format!("df = groups.agg(F.first(F.struct(\"*\")).alias(\"{row}\")).select(\"{row}.*\")"));
        }
        "mapGroupsWithState" => lines.extend(keyed_state(plan)),
        _ => {
            if !plan.join.is_empty() {
                lines.extend(anti_join("processed", &plan.join));
            }
            match recipe.dedupe_new {
                Some(true) if plan.order.is_empty() => lines.extend(drop_duplicates(plan, "dropDuplicates")),
                Some(true) => lines.extend(window(plan)),
                _ => {}
            }
        }
    }
    lines
}

fn drop_duplicates(plan: &Plan, method: &str) -> Vec<String> {
    if plan.is_whole_row() {
        return vec![format!("df = df.{method}()")];
    }
    // This method takes names, not expressions, so a trimmed or folded key needs a column of its own.
    let mut computed = Vec::new();
    let name = |(index, key): (usize, &Expr)| {
        python_string(&key.column.clone().unwrap_or_else(|| {
            let name = plan.spare(&format!("_key_{index}"));
            computed.push((name.clone(), key.clone()));
            name
        }))
    };
    let call = wrapped(&format!("df = df.{method}(["), plan.keys.iter().enumerate().map(name), "])");
    if computed.is_empty() {
        return vec![call];
    }
    vec![
        with_columns(&computed),
        call,
        wrapped("df = df.drop(", computed.iter().map(|(name, _)| python_string(name)), ")"),
    ]
}

fn window(plan: &Plan) -> Vec<String> {
    let function = if plan.run.recipe.function == Some(WindowFunction::Rank) { "rank" } else { "row_number" };
    let (keys, rank) = (plan.keys.iter().map(Expr::argument), plan.spare("_rank"));
    vec![
        wrapped("by_key = Window.partitionBy(", keys, ")"),
        plan.caution("#"),
        wrapped("best_first = by_key.orderBy(", plan.order.iter().map(|term| term.python.clone()), ")"),
        format!("df = df.withColumn(\"{rank}\", F.{function}().over(best_first))"),
        format!("df = df.where(\"{rank} = 1\").drop(\"{rank}\")"),
    ]
}

fn anti_join(other: &str, conditions: &[Expr]) -> [String; 2] {
    // SQL knows a frame only by an alias.
    let has_sql = conditions.iter().any(|condition| condition.python.contains("F.expr("));
    let [ours, theirs] =
        ["df", other].map(|frame| if has_sql { format!("{frame}.alias(\"{frame}\")") } else { frame.into() });
    [
        wrapped("same_key = [", conditions.iter().map(|condition| condition.python.clone()), "]"),
        format!("df = {ours}.join({theirs}, same_key, \"left_anti\")"),
    ]
}

/// Python's `mapGroupsWithState` is `applyInPandasWithState`.
fn keyed_state(plan: &Plan) -> Vec<String> {
    let (job, timeline) = (&plan.run.job, plan.run.timeline.as_ref().expect("the strategy needs a stream"));
    let Expiry::Timeout(timeout) = timeline.stream.operator.expiry else { unreachable!("the strategy has a timeout") };
    let (time, _) = plan.event_time.as_ref().expect("the strategy needs an event time");
    let micros = plan.spare("_micros");
    let count_micros = format!("F.coalesce(F.unix_micros({}), F.lit(0))", python_reference(time));
    // pandas turns integers with nulls into floats, and PySpark can't hand it a name with a dot or a computed key.
    let survives_pandas =
        |field: &Field| is_plain(&field.name) && (field.kind == ColumnType::Text || field.name == *time);
    let packs = !job.table.fields.iter().all(survives_pandas) || plan.keys.iter().any(|key| key.column.is_none());

    let mut lines = Vec::new();
    let (keys, columns, output) = if packs {
        let names = Vec::from_iter((0..plan.keys.len()).map(|index| format!("\"key_{index}\"")));
        let mut columns =
            Vec::from_iter(plan.keys.iter().zip(&names).map(|(key, name)| format!("{}.alias({name})", key.python)));
        columns.push(format!("F.col({}).alias(\"time\")", python_reference(time)));
        columns.push(format!("{count_micros}.alias(\"{micros}\")"));
        columns.push("F.to_json(F.struct(\"*\"), exact).alias(\"row\")".into());
        lines.push("# Rows cross pandas as JSON, which keeps their names and types.".into());
        let formats = ["\"timestampFormat\": f\"{instant}XXX\"", "\"timestampNTZFormat\": instant"];
        lines.push("instant = \"yyyy-MM-dd'T'HH:mm:ss.SSSSSS\"".into());
        lines.push(wrapped("exact = {", formats.map(String::from), "}"));
        lines.push(wrapped("df = df.select(", columns, ")"));
        (names, "[\"row\"]", "\"row string\"")
    } else {
        lines.push(format!("df = df.withColumn(\"{micros}\", {count_micros})"));
        (plan.keys.iter().map(Expr::argument).collect(), "schema.names", "schema")
    };
    let emit = match plan.run.recipe.keep {
        Some(Keep::Latest) => format!(
            "if not state.exists or newest > state.get[0]:\n    yield rows.nlargest(1, \"{micros}\")[{columns}]"
        ),
        _ => format!("if not state.exists:\n    yield rows.head(1)[{columns}]"),
    };
    let values = [
        ("emit", &*emit),
        ("micros", &micros),
        ("timeout", &(timeout / MILLISECOND).to_string()),
        ("timeout_words", &interval::spell(timeout)),
    ];
    lines.push(format!("\n{}\n", fill(KEYED_STATE, &values)));
    lines.push(wrapped("groups = df.groupBy(", keys, ")"));
    let arguments = ["update", output, "\"newest long\"", "\"update\"", "\"EventTimeTimeout\""];
    lines.push(wrapped("df = groups.applyInPandasWithState(", arguments.map(String::from), ")"));
    if packs {
        lines.push("df = df.select(F.from_json(\"row\", schema, exact).alias(\"row\")).select(\"row.*\")".into());
    }
    lines
}

/// The streaming anti-join: a `foreachBatch` over a table of the ids that it has emitted.
fn id_store(plan: &Plan) -> String {
    let null_safe = plan.run.recipe.null_safe == Some(true);
    let names = Vec::from_iter((0..plan.keys.len()).map(|index| plan.spare(&format!("_id_{index}"))));
    let aliased = |value: &Expr, name: &str| format!("{}.alias(\"{name}\")", value.python);
    let mut columns = Vec::from_iter(plan.keys.iter().zip(&names).map(|(key, name)| aliased(key, name)));
    let conditions =
        Vec::from_iter(plan.keys.iter().zip(&names).map(|(key, name)| key.equals(&Expr::column(name), null_safe)));
    let mut retention = String::new();
    if let (Some(timeline), Some((_, time))) = (&plan.run.timeline, &plan.event_time)
        && let Clock::Retention(length) = timeline.stream.clock
    {
        let stored = plan.spare("_id_time");
        columns.push(aliased(time, &stored));
        retention = fill(RETENTION, &[("time", &stored), ("retention", &interval::spell(length))]);
    }
    let matchable = wrapped(".dropna(subset=[", names.iter().map(|name| python_string(name)), "])");
    fill(
        ID_STORE,
        &[
            ("ids", &wrapped("return df.select(", columns, ")")),
            ("processed", if plan.join.is_empty() { "" } else { ", processed" }),
            ("steps", &stacked(&[&anti_join("ids", &conditions), &steps(plan)[..]].concat(), "\n")),
            ("batch_id", &plan.spare("batch_id")),
            ("matchable", if null_safe { "" } else { &matchable }),
            ("retention", &retention),
        ],
    )
}
