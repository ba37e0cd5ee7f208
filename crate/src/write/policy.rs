//! The policy: a Markdown page that a team can review, with the rules and what they did to this file.

use super::recipe_json;
use crate::engine::batch::ranking::{Criterion, Term};
use crate::engine::run::Run;
use crate::engine::stream::operator::Expiry;
use crate::plan::Step;
use crate::plan::recipe::{Keep, Period, WindowFunction};
use crate::values::{ValueType, interval};
use crate::words::{count, counted, limit_percent, listed, percent, percent_beside};

pub fn write(run: &Run) -> String {
    let json = recipe_json(run);
    let fence = "`".repeat(longest_backticks(&json).max(2) + 1);
    let sections = [
        ("Key", key(run)),
        ("Which row survives", survivor(run)),
        ("Lateness", lateness(run)),
        ("Measured rates", rates(run)),
        ("Recipe", format!("{fence}json\n{json}{fence}")),
    ];
    let sections = sections.map(|(title, text)| format!("\n## {title}\n\n{text}\n"));
    format!("# Deduplication policy\n{}", sections.concat())
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// A user's text as a code span, inside which Markdown and HTML mean nothing.
fn code(text: &str) -> String {
    let ticks = "`".repeat(longest_backticks(text) + 1);
    let pad = if text.starts_with(['`', ' ']) || text.ends_with(['`', ' ']) { " " } else { "" };
    format!("{ticks}{pad}{}{pad}{ticks}", text.replace(char::is_control, " "))
}

fn names(run: &Run, columns: &[usize]) -> String {
    listed(columns.iter().map(|&column| code(&run.job.table.fields[column].name)), columns.len())
}

fn key(run: &Run) -> String {
    let job = &run.job;
    let key = if run.recipe.keys.is_empty() { "every column".into() } else { names(run, &job.key_spec.columns) };
    let matching = match (job.key_spec.matching.trim, job.key_spec.matching.ignore_case) {
        (false, false) => "exactly: case, spaces and leading zeros count",
        (true, false) => "without its outer spaces",
        (false, true) => "ignoring case",
        (true, true) => "ignoring case and outer spaces",
    };
    let nulls = match job.join {
        _ if job.plan.steps.iter().any(|step| matches!(step, Step::PassNullKeys { .. })) => {
            "A key with a null part equals no other."
        }
        Some(join) if !join.null_safe => {
            "A key with a null part never matches a processed id, so such rows pass on every run."
        }
        _ => "Nulls equal each other, so rows that lack the key count as one record.",
    };
    let mut text = format!("Rows are duplicates when they agree on {key}. Text is compared {matching}. {nulls}");
    if job.business_spec != job.key_spec {
        text += &format!("\n\nLosses and leaks are judged by {}.", names(run, &job.business_spec.columns));
    }
    text
}

fn survivor(run: &Run) -> String {
    Vec::from_iter(run.job.plan.steps.iter().filter_map(|step| rule(run, step))).join("\n\n")
}

/// What a step does, unless another section says that.
fn rule(run: &Run, step: &Step) -> Option<String> {
    let any = "Spark promises no particular one, so use this only where the copies are interchangeable.";
    let first_batch =
        |name| format!("`{name}` emits a row from the first micro-batch that holds its key. Within that batch, {any}");
    // After an anti-join, a step sees one micro-batch at a time, as a batch job would.
    let is_stream = run.timeline.is_some() && !run.job.is_anti_join();
    Some(match step {
        Step::Filter { condition, .. } => format!("Only rows for which {} is true take part.", code(condition.text())),
        Step::Compute { column, expression } => {
            format!("{} is computed as {}.", names(run, &[*column]), code(expression.text()))
        }
        Step::PassNullKeys { .. } => "Rows with a null in the key pass untouched.".into(),
        Step::Watermark { .. } => return None,
        Step::AntiJoin { .. } => format!(
            "A left anti-join drops each row whose key was already processed, even if the row has changed.{}",
            if run.job.passes_copies() { " Every copy of a new key passes." } else { "" }
        ),
        Step::DropDuplicates { within_watermark: true, .. } => first_batch("dropDuplicatesWithinWatermark"),
        Step::DropDuplicates { .. } if is_stream => first_batch("dropDuplicates"),
        Step::DropDuplicates { .. } => format!("`dropDuplicates` keeps one row of each key. {any}"),
        Step::Fill { .. } => "Each null is filled from the best row of its key that has a value there.".into(),
        Step::Rank { function, .. } => {
            let terms = run.job.ranking.terms.iter().enumerate();
            let order: String = terms.map(|(at, term)| format!("{}. {}\n", at + 1, preference(run, term))).collect();
            let ties = match function {
                WindowFunction::Rank => "Rows that still tie are all kept (`rank`).",
                WindowFunction::RowNumber => "Of rows that still tie, Spark keeps any one (`row_number`).",
            };
            format!(
                "For each key, a window keeps the best row. In this order, that is the one with:\n\n{order}\n{ties}"
            )
        }
        Step::First { .. } if is_stream => "`groupBy` with `first` keeps a key's first row, and emits it again in \
            every micro-batch that holds the key. The sink must upsert by key."
            .into(),
        Step::First { .. } => format!("`groupBy` with `first` keeps one row of each key. {any}"),
        Step::KeyedState { keep: Keep::First, .. } => first_batch("mapGroupsWithState"),
        Step::KeyedState { keep: Keep::Latest, .. } => "`mapGroupsWithState` emits a key's newest row in each \
            micro-batch, if it is newer than the row in state. The sink must upsert by key."
            .into(),
        Step::Delete { condition } => format!("A survivor for which {} is true is deleted.", code(condition.text())),
    })
}

fn preference(run: &Run, term: &Term) -> String {
    let end = |[least, most]: [&'static str; 2]| if term.descending { most } else { least };
    match &term.criterion {
        Criterion::Completeness(columns) => {
            format!("the {} values among {}", end(["fewest", "most"]), names(run, columns))
        }
        Criterion::Column(column, read) => format!(
            "the {} {} (a missing value {})",
            end(match read.reading.kind {
                ValueType::Time => ["earliest", "latest"],
                ValueType::Number => ["lowest", "highest"],
                ValueType::Text => ["first, in byte order,", "last, in byte order,"],
            }),
            names(run, &[*column]),
            if term.nulls_first { "wins" } else { "loses" },
        ),
    }
}

fn lateness(run: &Run) -> String {
    let (Some(source), Some(timeline)) = (&run.job.plan.stream, &run.timeline) else {
        return "This is a batch job. It sees all of its input at once, so no row is late.".into();
    };
    let operator = timeline.stream.operator;
    let time = source.event_time.map(|time| names(run, &[time.column])).unwrap_or_default();
    let delay = interval::spell(timeline.stream.delay().unwrap_or(0));
    let late = match operator.drops_late_rows {
        true => format!(
            "Rows may be up to {delay} behind the newest {time} seen. A later row can be dropped, even if it is the \
             only one of its key."
        ),
        false => "No row is dropped for being late.".into(),
    };
    let memory = match (operator.expiry, run.job.join.and_then(|join| join.retention)) {
        (Expiry::Never, _) => return format!("{late} Keys are never forgotten, so state grows without bound."),
        (_, Some(retention)) => format!("its {time} is {} behind the newest seen", interval::spell(retention)),
        (Expiry::AtEventTime, _) => format!("the watermark reaches its {time}"),
        (Expiry::AfterDelay, _) => format!("the watermark is {delay} past its first row"),
        (Expiry::Timeout(timeout), _) => format!("the watermark is {} past its newest row", interval::spell(timeout)),
    };
    format!("{late} A key is remembered until {memory}. After that, a row with the key leaks.")
}

fn rates(run: &Run) -> String {
    let summary = run.summary();
    // As in the rate that the expected range is about.
    let rows_in = summary.rows - summary.filtered;
    let share = |rows: usize| rows as f64 / rows_in.max(1) as f64;
    let files = run.job.table.reports.iter().filter(|report| !report.name.is_empty());
    let files = listed(files.clone().map(|report| code(&report.name)), files.count());
    let of = if files.is_empty() { files } else { format!(" of {files}") };
    let mut text = format!("Measured on {}{of}, with {}", counted(summary.rows, "row"), counted(summary.keys, "key"));
    if let Some(peak) = summary.peak_state_rows {
        text += &format!(". State peaked at {}", counted(peak, "row"));
    }
    if summary.filtered > 0 {
        text +=
            &format!(". The filter leaves out {}, and the shares are of the rest", counted(summary.filtered, "row"));
    }
    text += ".\n\n| Rows | Count | Share |\n|---|--:|--:|\n";
    let dropped = rows_in - summary.kept;
    let always = [("Kept", summary.kept), ("Dropped", dropped)];
    let if_any = [
        ("Dropped as duplicates", summary.duplicate),
        ("Dropped for a better row", summary.superseded),
        ("Dropped as already processed", summary.processed),
        ("Dropped as late", summary.late),
        ("Dropped as deleted", summary.deleted),
        ("Kept, where Spark could keep a different row", summary.arbitrary_rows),
        ("Emitted after another row of the key", summary.leaked_rows),
    ];
    for (label, rows) in always.into_iter().chain(if_any.into_iter().filter(|(_, rows)| *rows > 0)) {
        let range = run.recipe.expected_rate.as_ref().filter(|_| label == "Dropped");
        let exact = range.and_then(|range| percent_beside(share(rows), [range.min, range.max]));
        text += &format!("| {label} | {} | {} |\n", count(rows), exact.unwrap_or_else(|| percent(share(rows), 2)));
    }
    text += &format!("\nKeys of which no row came out: {}.", count(summary.lost_keys));
    if let Some(expected) = &run.recipe.expected_rate {
        let per = match &expected.per {
            None => String::new(),
            Some(Period::Batch) => " in each micro-batch".into(),
            Some(Period::Day(column)) => format!(" on each UTC day of {}", code(column)),
            Some(Period::Group(by)) => format!(" for each {}", listed(by.iter().map(|name| code(name)), by.len())),
        };
        text += &format!(
            " The job should drop {} to {} of the rows{per}.",
            limit_percent(expected.min),
            limit_percent(expected.max)
        );
    }
    text
}
