//! A job's output, compared with a run.

mod counts;
mod mistakes;
mod model;
mod spellings;

use std::rc::Rc;

use dedup_engine::engine::run::Run;
use dedup_engine::error::Result;
use dedup_engine::read::paths::discover;
use dedup_engine::report::output::compare_output;
use dedup_engine::report::output::reply::{OutputOptions, OutputReport};
use dedup_engine::table::Table;
use dedup_engine::work::finish;
use serde_json::{Value, json};

use crate::support;

/// From lines with ` / ` between them. The first is the header, unless they are JSON.
fn table(lines: &str) -> Rc<Table> {
    let options = if lines.starts_with('{') {
        json!({})
    } else {
        json!({ "header": true, "delimiter": ",", "skipLines": 0, "footerLines": 0 })
    };
    let read = support::open_with(lines.replace(" / ", "\n"), &serde_json::from_value(options).unwrap()).unwrap();
    finish(discover(read))
}

fn run(input: &str, recipe: Value) -> Rc<Run> {
    Rc::new(support::run(&table(input), None, recipe).unwrap())
}

fn try_compare(run: &Rc<Run>, output: &Rc<Table>) -> Result<OutputReport> {
    finish(compare_output(run, output, &OutputOptions::default())).map(|(report, _)| report)
}

fn compare(run: &Rc<Run>, output: &str) -> OutputReport {
    try_compare(run, &table(output)).unwrap()
}

/// Lost, leaked, wrong, foreign and missing.
fn counts(report: &OutputReport) -> [usize; 5] {
    [report.lost_keys, report.leaked_rows, report.wrong_survivors, report.foreign_rows, report.missing_rows]
}

fn any_row(keys: &[&str]) -> Value {
    json!({ "strategy": "dropDuplicates", "keys": keys })
}

/// The row with the greatest `at` for each `id`, with `more` settings.
fn latest(more: Value) -> Value {
    let mut recipe =
        json!({ "strategy": "window", "keys": ["id"], "orderBy": [{ "column": "at", "direction": "desc" }] });
    recipe.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    recipe
}
