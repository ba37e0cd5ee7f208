//! PySpark and SQL programs give the output that Spark gave. The recordings are in `tests/programs`, at the root.
//!
//! `CASES=FILE` runs another file, and `ONLY=PREFIX` the programs whose names start so. `SHOW=1` prints each in full.

use std::path::{Path, PathBuf};

use dedup_engine::code::read::CodeRun;
use dedup_engine::engine::run::Run;
use dedup_engine::error::{ErrorCode, Result};
use dedup_engine::report::code::{findings::findings, lines::lines};
use dedup_engine::work::finish;
use serde_json::{Value, json};

use crate::support;

fn run(case: &Value) -> CodeRun {
    let tables = Vec::from_iter(
        case["tables"].as_object().unwrap().iter().map(|(name, text)| (name.as_str(), text.as_str().unwrap())),
    );
    let options = json!({ "language": case["language"], "stream": case["stream"], "now": 1.8e12 });
    support::run_code(case["code"].as_str().unwrap(), &tables, options)
}

fn sorted(rows: Value) -> Value {
    let mut rows = rows.as_array().cloned().unwrap_or_default();
    rows.sort_by_key(Value::to_string);
    rows.into()
}

/// The figures that Spark reports for each batch of a stream that keeps state.
fn batches(run: &Run) -> Option<Vec<Value>> {
    let timeline = run.timeline.as_ref()?;
    let figures = |id| {
        let batch = timeline.batch(&run.verdicts, id);
        json!({
            "inputRows": batch.input_rows, "watermark": batch.watermark, "lateRows": batch.late_rows,
            "evictedRows": batch.evicted_rows, "stateRows": batch.state_rows,
            "emitted": timeline.emitted_rows(&run.verdicts, id),
        })
    };
    Some((0..timeline.figures.len()).map(figures).collect())
}

/// What the recording has, and the same of this run.
fn outcomes(case: &Value, code: &CodeRun) -> Result<[Value; 2]> {
    let (expected, run) = (&case["expect"], &code.error.clone().map_or_else(|| code.output(), Err)?.run);
    if expected["kept"].is_array() {
        return Ok([json!([expected["kept"], expected["batches"]]), json!([run.verdicts.kept_rows(), batches(run)])]);
    }
    let table = finish(code.output_table())?;
    let line = |row| {
        Some(json!(finish(run.explain(row)).unwrap())).filter(|it| it["verdict"] != "kept").map(|it| it["line"].clone())
    };
    let dropped_at = case["droppedAt"].as_array().map(|lines| Vec::from_iter((0..lines.len()).map(line)));
    Ok([
        json!([expected["columns"], sorted(expected["rows"].clone()), case["droppedAt"]]),
        json!([support::names(&table), sorted(json!(support::rows(&table))), dropped_at]),
    ])
}

fn show(code: &CodeRun) {
    println!("{}\n{}", code.source, json!(finish(lines(code))));
    if let Some(run) = code.output.as_ref().map(|output| &output.run) {
        (0..run.job.table.rows).for_each(|row| println!("{}", json!(finish(run.explain(row)).unwrap())));
        println!("{:#}", json!(finish(findings(code)).unwrap()));
    }
}

/// How the program differs from its recording, if it does.
fn difference(case: &Value) -> Option<String> {
    let code = run(case);
    if std::env::var("SHOW").is_ok() {
        show(&code);
    }
    match outcomes(case, &code) {
        Ok(_) if case["expect"]["rejected"] == true => Some(format!("WRONG: it ran. Spark says {}", case["sparkSays"])),
        Ok([expected, actual]) => (expected != actual).then(|| format!("WRONG\n  Spark {expected}\n  ours  {actual}")),
        Err(error) => match error.code() {
            ErrorCode::InvalidCode if case["expect"]["rejected"] == true => None,
            ErrorCode::InvalidCode => Some(format!("WRONG: rejected. {error}")),
            ErrorCode::UnsupportedCode if case["mayRefuse"] == true => None,
            _ => Some(format!("refused. {error}")),
        },
    }
}

#[test]
fn programs_give_what_spark_gave() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/programs");
    let recorded = || folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    let files: Vec<PathBuf> = std::env::var("CASES").map_or_else(|_| recorded(), |file| vec![file.into()]);
    let (only, mut count, mut failures) = (std::env::var("ONLY").unwrap_or_default(), 0, 0);
    for file in files.iter().filter(|file| file.extension().is_some_and(|it| it == "jsonl")) {
        for line in std::fs::read_to_string(file).unwrap().lines() {
            let case: Value = serde_json::from_str(line).unwrap();
            let Some(name) = case["name"].as_str().filter(|name| name.starts_with(&only)) else { continue };
            count += 1;
            if let Some(words) = std::panic::catch_unwind(|| difference(&case)).unwrap_or(Some("PANIC".into())) {
                println!("{name}: {words:.2000}");
                failures += 1;
            }
        }
    }
    assert!(count > 0 && failures == 0, "{failures} of {count} programs differ");
}
