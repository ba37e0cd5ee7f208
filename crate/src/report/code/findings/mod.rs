//! What may be wrong with this code on this data. A finding is a file, and a line in the list here.

mod choice;
mod study;

mod arbitrary;
mod fan_out;
mod header;
mod joined_key;
mod keeps_oldest;
mod merge_key;
mod mixed_rows;
mod no_schema;
mod not_in;
mod null_filtered;
mod null_joined;
mod null_key;
mod null_wins;
mod rank_ties;
mod reading;
mod text_comparison;
mod text_order;
mod unused;
mod watermark;

use serde::Serialize;
use serde_with::skip_serializing_none;
use ts_rs::TS;

use super::fix::CodeFix;
use crate::code::read::CodeRun;
use crate::engine::frame::needs;
use crate::error::Result;
use crate::plan::frame::Later;
use study::{Found, Study};

type Rule = for<'a> fn(&'a Study<'a>) -> Later<'a, Vec<Found>>;

/// Those that explain others come first.
const RULES: &[(&str, Rule)] = &[
    ("unusedResult", |study| Box::pin(unused::find(study))),
    ("headerAsRow", |study| Box::pin(header::find(study))),
    ("textOrder", |study| Box::pin(text_order::find(study))),
    ("textComparison", |study| Box::pin(text_comparison::find(study))),
    ("noSchema", |study| Box::pin(no_schema::find(study))),
    ("notInNull", |study| Box::pin(not_in::find(study))),
    ("repeatedMergeKey", |study| Box::pin(merge_key::find(study))),
    ("joinFansOut", |study| Box::pin(fan_out::find(study))),
    ("nullWins", |study| Box::pin(null_wins::find(study))),
    ("keepsOldest", |study| Box::pin(keeps_oldest::find(study))),
    ("rankTies", |study| Box::pin(rank_ties::find(study))),
    ("mixedRows", |study| Box::pin(mixed_rows::find(study))),
    ("concatMerges", |study| Box::pin(joined_key::find(study))),
    ("nullKey", |study| Box::pin(null_key::find(study))),
    ("nullFiltered", |study| Box::pin(null_filtered::find(study))),
    ("nullJoined", |study| Box::pin(null_joined::find(study))),
    ("arbitrarySurvivor", |study| Box::pin(arbitrary::find(study))),
    ("neverEvicts", |study| Box::pin(watermark::find(study))),
];

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct CodeFinding {
    pub kind: &'static str,
    pub line: usize,
    /// The part of the code that it is about, in UTF-16 code units from 0.
    pub span: [usize; 2],
    pub title: String,
    /// Names and code stand in backticks.
    pub text: String,
    /// How many rows of the main input it is about.
    pub row_count: usize,
    /// Ascending.
    #[serde(skip)]
    #[ts(skip)]
    pub rows: Vec<u32>,
    pub fix: Option<CodeFix>,
}

pub async fn findings(code: &CodeRun) -> Result<Vec<CodeFinding>> {
    let Some(output) = &code.output else { return Ok(Vec::new()) };
    let needs = needs(&output.frame, true);
    let (study, mut all) = (Study::new(code, output, &needs), Vec::<CodeFinding>::new());
    for &(kind, rule) in RULES {
        for Found { at, deed, text, frame, rows, fix } in rule(&study).await? {
            let (line, span) = (at.line(), at.span_in(&code.source));
            // A loop, or a window that several columns share, comes to one place again.
            if !all.iter().any(|earlier| earlier.kind == kind && earlier.span == span) {
                let (title, rows) =
                    (format!("Line {line} {}", deed.replace('`', "")), study.main_rows(&frame, &rows).await?);
                all.push(CodeFinding { kind, line, span, title, text, row_count: rows.len(), rows, fix });
            }
        }
    }
    Ok(all)
}

/// Whether the rows that come out depend on a sort that Spark need not heed, such as one before `dropDuplicates`.
pub async fn trusts_a_sort(code: &CodeRun) -> Result<bool> {
    let output = code.output()?;
    arbitrary::is_after_a_sort(&Study::new(code, output, &needs(&output.frame, true))).await
}

/// Whether Spark is free to choose among rows that differ, at any step.
pub async fn leaves_a_choice(code: &CodeRun) -> Result<bool> {
    let output = code.output()?;
    Ok(!arbitrary::find(&Study::new(code, output, &needs(&output.frame, true))).await?.is_empty())
}
