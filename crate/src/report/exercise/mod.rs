//! Marks an answer to an exercise by what it does, against the exercise's solution.
//!
//! ```text
//! Exercise + tables → Problem (samples, roles, promises) → variants
//! the given tables, then each variant → Trial → the first fault → shrunk → a usual mistake, or a diagnosis
//! ```
//!
//! An answer that is right by luck must fail, and one that is right must not. The variants see to the first, and the
//! promises that they keep see to the second.

mod answer;
mod clock;
mod compare;
mod diagnosis;
mod marking;
mod options;
mod problem;
mod promises;
mod roles;
mod sample;
mod shrink;
mod ties;
mod trial;
mod usual;
mod variants;

use crate::code::read::Given;
use crate::error::{ErrorCode, Result};
use crate::work::pause;
use answer::Code;
pub use marking::*;
pub use options::*;
use problem::Problem;
use trial::{Attempt, Fault, Trial};
pub use variants::VariantKind;

/// An error in the answer is part of the marking. One in the exercise is returned.
pub async fn mark(source: &str, tables: &Given, options: &MarkingOptions) -> Result<MarkingInfo> {
    let (language, hidden) = (options.language, options.hidden.unwrap_or(false));
    let (problem, expected) = Problem::new(&options.exercise, language, tables).await?;
    let attempt = Attempt { problem: &problem, code: Code { source, language }, distrusts_luck: hidden };
    let given = attempt.on_given(expected).await?;
    let (expected, actual) = outputs(&given);
    let mut marking = MarkingInfo {
        passed: true,
        outcome: MarkingOutcome::Passed,
        expected,
        actual,
        tried: Vec::new(),
        mistake: None,
        smallest: None,
        error: None,
    };
    marking.count(VariantKind::Given);
    if given.fault.is_some() {
        return marking.failed(attempt, &given).await;
    }
    for (done, variant) in hidden.then(|| variants::variants(&problem)).into_iter().flatten().enumerate() {
        pause("Trying hidden variants", done, variants::most()).await;
        let Some(trial) = attempt.on(variant.kind, variant.case).await? else { continue };
        marking.count(trial.kind);
        if trial.fault.is_some() {
            return marking.failed(attempt, &trial).await;
        }
    }
    Ok(marking)
}

impl MarkingInfo {
    fn count(&mut self, kind: VariantKind) {
        match self.tried.last_mut() {
            Some(last) if last.kind == kind => last.count += 1,
            _ => self.tried.push(TriedVariants { kind, label: kind.label(), count: 1 }),
        }
    }

    async fn failed(mut self, attempt: Attempt<'_>, failed: &Trial) -> Result<Self> {
        let is_about_rows = match failed.fault {
            Some(Fault::OtherKindOfJob | Fault::Columns) => false,
            Some(Fault::Fails) => failed.kind != VariantKind::Given,
            _ => true,
        };
        // State can only be seen to grow over many rows.
        let shrinks = is_about_rows && !matches!(failed.fault, Some(Fault::Unbounded(_)));
        let shrunk = if shrinks { shrink::shrunk(attempt, failed).await? } else { None };
        let smallest = shrunk.as_ref().unwrap_or(failed);
        if is_about_rows {
            self.smallest = Some(counterexample(attempt.problem, smallest).await?);
        }
        self.error = smallest.actual.as_ref().err().cloned();
        self.outcome = match self.error.as_ref().map(|error| error.code()) {
            Some(ErrorCode::UnsupportedCode) => MarkingOutcome::Unsupported,
            Some(_) => MarkingOutcome::Error,
            None => MarkingOutcome::Wrong,
        };
        if self.error.is_none() {
            self.mistake = match usual::usual_mistake(attempt, failed, smallest).await? {
                None => diagnosis::diagnosis(smallest).await?,
                usual => usual,
            };
        }
        Ok(Self { passed: false, ..self })
    }
}

fn outputs(trial: &Trial) -> (MarkedRows, Option<MarkedRows>) {
    let difference = trial.difference();
    (trial.expected.marked(&difference.missing), trial.actual.as_ref().ok().map(|it| it.marked(&difference.extra)))
}

async fn counterexample(problem: &Problem<'_>, trial: &Trial) -> Result<Counterexample> {
    let text = |cell: &Option<sample::Cell>| cell.as_ref().map(|cell| cell.text.to_string());
    let table = |(sample, rows): (&sample::Sample, &Vec<sample::Row>)| ExampleTable {
        name: sample.name.clone(),
        columns: sample.columns.clone(),
        rows: rows.iter().map(|row| row.iter().map(text).collect()).collect(),
        reasons: Vec::new(),
    };
    let mut tables = Vec::from_iter(problem.samples.iter().zip(&trial.case.tables).map(table));
    if let Ok(actual) = &trial.actual
        && let Some(main) = trial.inputs.place_of(actual.frame().main_input().table())
    {
        for row in 0..tables[main].rows.len() {
            tables[main].reasons.push(actual.run().explain(row).await?.text);
        }
    }
    let ((expected, actual), stream) = (outputs(trial), problem.inputs(&trial.case).stream);
    Ok(Counterexample { kind: trial.kind, label: trial.kind.label(), tables, stream, expected, actual })
}
