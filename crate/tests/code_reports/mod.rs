//! What is said about a run of code: the rows of each line, the reason for each row, and findings with their fixes.

mod exercises;
mod findings;
mod reasons;
mod recorded;

use dedup_engine::code::read::CodeRun;
use dedup_engine::report::code::fix::CodeFix;
use serde_json::json;

use crate::support;

/// Code that starts in capitals is SQL.
fn language_of(code: &str) -> &'static str {
    if code.starts_with(char::is_uppercase) { "sql" } else { "pyspark" }
}

/// `tables` are `t` and then `u`, with ` / ` between their lines.
fn run(code: &str, tables: &[&str]) -> CodeRun {
    let texts = Vec::from_iter(tables.iter().map(|table| table.replace(" / ", "\n") + "\n"));
    let tables = Vec::from_iter(["t", "u"].into_iter().zip(texts.iter().map(String::as_str)));
    let language = language_of(code);
    let run =
        support::run_code(code, &tables, json!({ "language": language, "ifStream": { "batches": { "rows": 1 } } }));
    assert!(run.error.is_none(), "{code}\n{}", run.error.unwrap());
    run
}

fn applied(code: &str, fix: &CodeFix) -> String {
    let mut units = Vec::from_iter(code.encode_utf16());
    for edit in fix.edits.iter().rev() {
        units.splice(edit.span[0]..edit.span[1], edit.text.encode_utf16());
    }
    String::from_utf16(&units).unwrap()
}

/// Tries every case before it fails.
fn each<T>(cases: impl IntoIterator<Item = T>, check: impl Fn(T)) {
    let fails = |case| std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check(case))).is_err();
    assert_eq!(cases.into_iter().map(fails).filter(|&fails| fails).count(), 0, "so many cases fail");
}
