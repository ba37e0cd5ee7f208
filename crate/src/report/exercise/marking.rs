//! What a learner is told.

use serde::Serialize;
use serde_with::skip_serializing_none;
use ts_rs::TS;

use super::variants::VariantKind;
use crate::error::{Error, Failure};
use crate::plan::recipe::StreamOptions;

#[skip_serializing_none]
#[derive(Debug, Serialize, TS)]
#[ts(optional_fields)]
pub struct MarkingInfo {
    pub passed: bool,
    pub outcome: MarkingOutcome,
    /// The solution's output for the given tables.
    pub expected: MarkedRows,
    /// The answer's, if it runs on them.
    pub actual: Option<MarkedRows>,
    /// Up to the first on which the answer goes wrong.
    pub tried: Vec<TriedVariants>,
    pub mistake: Option<AnswerMistake>,
    /// None where the fault doesn't depend on rows.
    pub smallest: Option<Counterexample>,
    #[serde(serialize_with = "crate::error::in_words")]
    #[ts(as = "Option<Failure<'static>>", optional)]
    pub error: Option<Error>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum MarkingOutcome {
    Passed,
    Wrong,
    /// Spark would fail, on the given tables or on `smallest`.
    Error,
    /// We can't say what Spark would do, so the answer may well be right.
    Unsupported,
}

#[derive(Debug, Serialize, TS)]
pub struct MarkedRows {
    pub columns: Vec<String>,
    /// Each cell as Spark casts it to a string.
    pub rows: Vec<Vec<Option<String>>>,
    /// The rows that the other output lacks: those that are missing in `expected`, and extra in `actual`.
    pub unmatched: Vec<usize>,
}

#[derive(Debug, PartialEq, Serialize, TS)]
pub struct TriedVariants {
    pub kind: VariantKind,
    pub label: &'static str,
    pub count: usize,
}

#[skip_serializing_none]
#[derive(Debug, Serialize, TS)]
#[ts(optional_fields)]
pub struct AnswerMistake {
    /// "usual" for one of the exercise's own, or else a finding's kind or a general one.
    pub kind: &'static str,
    pub title: String,
    /// Markdown where `kind` is "usual". Otherwise plain text, with names in backticks.
    pub text: String,
    pub line: Option<usize>,
    /// The part of the code that it is about, in UTF-16 code units from 0.
    pub span: Option<[usize; 2]>,
}

/// Rows on which the answer goes wrong, and of which none can be left out.
#[skip_serializing_none]
#[derive(Debug, Serialize, TS)]
#[ts(optional_fields)]
pub struct Counterexample {
    /// Of the variant that they are from.
    pub kind: VariantKind,
    pub label: &'static str,
    pub tables: Vec<ExampleTable>,
    /// How they arrive, as `runCode` takes it.
    pub stream: Option<StreamOptions>,
    pub expected: MarkedRows,
    pub actual: Option<MarkedRows>,
}

#[derive(Debug, Serialize, TS)]
pub struct ExampleTable {
    pub name: String,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Option<String>>>,
    /// By row: what the answer does with it, and why. Only the answer's main input has them.
    pub reasons: Vec<String>,
}
