//! The Python evaluator. What it does with frames is also in the recorded programs.

mod language;
mod limits;
mod mutations;
mod snippets;

use dedup_engine::code::read::CodeRun;
use dedup_engine::work::finish;
use serde_json::{Value, json};

use crate::support;

const ORDERS: &str = "id,v\n1,a\n1,b\n2,c\n";
const DEDUPED: &str = "id¦v / 1¦a / 2¦c";

fn run_with(code: &str, mut options: Value) -> CodeRun {
    options["language"] = json!("pyspark");
    support::run_code(code, &[("orders", ORDERS)], options)
}

/// The output, or else the error's code, line and message.
fn outcome_with(code: &str, options: Value) -> String {
    let run = run_with(code, options);
    match &run.error {
        Some(error) => {
            format!("{} {}", json!(error.code()).as_str().unwrap(), error.to_string().trim_start_matches("Line "))
        }
        None => support::shown(&finish(run.output_table()).unwrap()),
    }
}

fn outcome(code: &str) -> String {
    outcome_with(code, json!({}))
}

/// Each program's outcome has the text beside it.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let differing = cases.iter().map(|(code, expected)| (code, expected, outcome(code)));
    let differing = differing.filter(|(_, expected, actual)| !actual.contains(*expected));
    let lines =
        Vec::from_iter(differing.map(|(code, expected, actual)| format!("{code:.300}\n  {expected}\n  {actual}")));
    assert!(lines.is_empty(), "{}", lines.join("\n"));
}
