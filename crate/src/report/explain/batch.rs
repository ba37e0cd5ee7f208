//! Sentences about contests and anti-joins. A stream uses them for what happens within one batch.

use super::{Subject, conditions};
use crate::engine::batch::ranking::{Criterion, Term};
use crate::engine::job::Survivors;
use crate::engine::verdicts::{ARBITRARY, Fate, LEAKED};
use crate::read::ReadReport;
use crate::table::column::Value;
use crate::values::ValueType;
use crate::words::{count, listed, quoted, row_number};

const PROCESSED_IDS: &str = "the processed ids";
pub(super) const NULL_NEVER_MATCHES: &str =
    "A key with a null part matches nothing in a join, so such rows pass on every run.";

pub(super) fn sentence(subject: &Subject) -> String {
    match subject.fate {
        Fate::Kept => kept(subject),
        Fate::Processed => processed(subject),
        Fate::Superseded => superseded(subject),
        Fate::Filtered => conditions::filtered(subject),
        Fate::Unkeyed => conditions::unkeyed(subject),
        Fate::Deleted => conditions::deleted(subject),
        _ => tied(subject),
    }
}

fn kept(subject: &Subject) -> String {
    let (job, key, shared) = (&subject.run.job, subject.key(), subject.shared_key());
    let size = job.keys.sizes[job.keys.of_row(subject.row)] as usize;
    let mut text = match size {
        _ if subject.is_unmatchable() => format!("Kept, with {key}. {NULL_NEVER_MATCHES}"),
        _ if job.is_anti_join() => format!("Kept. {key} is not in {}.", processed_files(subject)),
        1 => format!("Kept. No other row has {key}."),
        _ if job.ranking.terms.is_empty() => format!("Kept, as the first of {} rows with {shared}.", count(size)),
        _ => format!("Kept. Of the {} rows with {shared}, none ranks above its {}.", count(size), standing(subject)),
    };
    if job.is_anti_join() && !job.passes_copies() && size > 1 {
        let how = if job.ranking.terms.is_empty() {
            "comes first".into()
        } else {
            format!("ranks first, with {}", standing(subject))
        };
        text += &format!(" Of the {} rows with that key, it {how}.", count(size));
    }
    let is_null = |&column: &usize| job.table.fields[column].cells.value(subject.row).is_null();
    if size > 1 && !job.is_anti_join() && job.key_spec.columns.iter().any(is_null) {
        text += " Null keys count as equal here.";
    }
    if subject.has(ARBITRARY) && job.fills_gaps {
        text += " Rows that tie offer different values, and Spark may take either.";
    } else if subject.has(ARBITRARY) && job.ranking.terms.is_empty() {
        text += subject.as_compared(" They differ, and Spark may keep any of them.", " Spark may keep any of them.");
    } else if subject.has(ARBITRARY) {
        text += subject.as_compared(
            " It ties with a row that differs, and Spark may keep either.",
            " It ties with another row, and Spark may keep either.",
        );
    }
    let other = row_number(subject.other);
    match subject.has(LEAKED) {
        false => text,
        true if !subject.shares_key_with_other() => format!("{text} {}", subject.key_differs()),
        true if job.survivors == Survivors::Ties => {
            format!("{text} It ties with row {other}, and rank keeps every tie.")
        }
        true => format!(
            "{text} Row {other} has the same key and passed too: an anti-join doesn't compare new rows with each other."
        ),
    }
}

/// `updated_at "10:05" and version "3"`.
fn standing(subject: &Subject) -> String {
    let terms = &subject.run.job.ranking.terms;
    let part = |term: &Term| match &term.criterion {
        Criterion::Column(column, _) => format!("{} {}", subject.name(*column), subject.cell(*column, subject.row)),
        Criterion::Completeness(columns) => format!("{} of {} cells filled", filled(term, subject.row), columns.len()),
    };
    listed(terms.iter().take(3).map(part), terms.len())
}

fn filled(term: &Term, row: usize) -> i64 {
    if let Value::Int(filled) = term.values.get(row) { filled } else { 0 }
}

/// The files that the processed ids came from, if they have names.
fn named_files<'a>(subject: &Subject<'a>) -> &'a [ReadReport] {
    let files = subject.run.job.processed.as_ref().map_or(&[][..], |processed| &processed.table.reports);
    if files.iter().any(|file| file.name.is_empty()) { &[] } else { files }
}

fn processed_files(subject: &Subject) -> String {
    match named_files(subject) {
        [] => PROCESSED_IDS.into(),
        [only] => only.name.clone(),
        [first, second] => format!("{} or {}", first.name, second.name),
        files => format!("any of the {} files of processed ids", count(files.len())),
    }
}

pub(super) fn processed(subject: &Subject) -> String {
    let (job, mut file, mut row) = (&subject.run.job, PROCESSED_IDS, subject.other);
    for report in named_files(subject) {
        file = &report.name;
        let Some(rest) = row.checked_sub(report.rows) else { break };
        row = rest;
    }
    let processed = job.processed.as_ref().expect("a processed row has a match");
    let theirs = |&column: &usize| {
        processed.table.fields[column].cells.text(subject.other).map_or("null".into(), |text| quoted(&text))
    };
    let mut pairs = job.key_spec.columns.iter().zip(&processed.columns);
    let spelling = match pairs.any(|(&ours, column)| subject.cell(ours, subject.row) != theirs(column)) {
        true => format!(", as {}", listed(processed.columns.iter().take(4).map(theirs), processed.columns.len())),
        false => String::new(),
    };
    format!("Dropped. {} is already in {file}, in row {}{spelling}.", subject.key(), row_number(row))
}

pub(super) fn tied(subject: &Subject) -> String {
    let (other, key) = (row_number(subject.other), subject.others_key());
    if subject.is_copy() {
        format!("Dropped. It is an exact copy of row {other}, with {key}.")
    } else if subject.run.job.ranking.terms.is_empty() {
        format!("Dropped. Row {other} also has {key} and came first. They differ, and Spark may keep this one instead.")
    } else {
        format!(
            "Dropped. Row {other} also has {key}, ties on {} and came first. Spark may keep this one instead.",
            standing(subject)
        )
    }
}

pub(super) fn superseded(subject: &Subject) -> String {
    let (ranking, row, other) = (&subject.run.job.ranking, subject.row, subject.other);
    let (index, _) = ranking.deciding(row, other).expect("a superseded row differs in some term");
    let term = &ranking.terms[index];
    let reason = match &term.criterion {
        Criterion::Completeness(columns) => format!(
            "{} of {} filled in: {} against {}",
            if term.descending { "more" } else { "fewer" },
            listed(columns.iter().take(4).map(|&column| subject.name(column).to_owned()), columns.len()),
            filled(term, other),
            filled(term, row),
        ),
        Criterion::Column(column, read) => {
            let (name, theirs, ours) =
                (subject.name(*column), subject.cell(*column, other), subject.cell(*column, row));
            let better = match (read.reading.kind, term.descending) {
                (ValueType::Time, true) => "a later",
                (ValueType::Time, false) => "an earlier",
                (ValueType::Number, true) => "a larger",
                (ValueType::Number, false) => "a smaller",
                (ValueType::Text, true) => "in text order a later",
                (ValueType::Text, false) => "in text order an earlier",
            };
            match (term.values.get(other).is_null(), term.values.get(row).is_null()) {
                (true, _) => format!("no {name}, and missing values come first: {theirs} against {ours}"),
                (_, true) => format!("{name} {theirs} against {ours}, and missing values come last"),
                _ => format!("{better} {name}: {theirs} against {ours}"),
            }
        }
    };
    let tie = if index > 0 { ", ties on the criteria before," } else { "" };
    format!("Dropped. Row {} also has {}{tie} and has {reason}.", row_number(other), subject.others_key())
}
