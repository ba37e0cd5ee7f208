//! An ascending order by a time or a version, which keeps each key's oldest row.

use super::reading::Held;
use super::study::{Found, Study};
use crate::engine::frame::type_of;
use crate::error::Result;
use crate::plan::frame::{Formula, Frame, Order};
use crate::report::code::cells::{cell, differs, is_null, name};
use crate::words::words_of;

/// The words in the name of a number that grows with time.
const COUNTERS: [&str; 14] = [
    "epoch",
    "lsn",
    "modified",
    "offset",
    "rev",
    "revision",
    "scn",
    "seq",
    "sequence",
    "time",
    "timestamp",
    "ts",
    "updated",
    "version",
];

pub async fn find(study: &Study<'_>) -> Result<Vec<Found>> {
    let mut found = Vec::new();
    for choice in study.choices.iter().filter(|choice| choice.keeps_first_in_order()) {
        let term = &choice.order[0];
        if term.descending || !tells_age(study, choice.ordered, &term.value).await? {
            continue;
        }
        let oldest_first = study.sorting(choice).await?;
        let (field, mut newest_first) = (&oldest_first.fields[0], oldest_first.clone());
        newest_first.order[0] = Order { descending: true, nulls_first: false, ..term.clone() };
        let object = |rows: &[u32]| {
            let [old, new] = [&oldest_first, &newest_first].map(|sorting| sorting.best(rows));
            (differs(field, old, new) && !is_null(field, old)).then_some([old, new])
        };
        let Some(hits) = study.groups(choice.input, choice.keys, object).await? else { continue };
        let [old, new] = hits.example.map(|row| cell(field, row));
        found.push(Found {
            at: term.at,
            deed: "keeps the oldest row".into(),
            text: format!(
                "The least {} comes first, so {old} beats {new}. {} a newer row that is dropped.",
                field.name,
                hits.keys_that("has", "have"),
            ),
            frame: choice.input.clone(),
            rows: hits.rows,
            fix: study
                .text
                .fix("Keep the newest", |fix| choice.is_as_written().then(|| fix.reorder(&newest_first.order[0]))?),
        });
    }
    Ok(found)
}

/// Whether a greater value means a newer row.
pub async fn tells_age(study: &Study<'_>, input: &Frame, value: &Formula) -> Result<bool> {
    Ok(words_of(&name(input, value)).iter().any(|word| COUNTERS.contains(&word.as_str()))
        || type_of(input, value).await?.is_time()
        || Held::of(study, input, value).await?.is_some_and(|held| held.are_times()))
}
