//! Puts a fault into words, where it is none of the exercise's usual mistakes.

mod rows;

use super::answer::Answer;
use super::compare::{Comparison, Difference, final_sort};
use super::marking::AnswerMistake;
use super::trial::{Fault, Growth, Trial};
use crate::engine::frame::origin;
use crate::error::{Place, Result};
use crate::plan::frame::Order;
use crate::report::code::cells::name;
use crate::report::code::findings::{CodeFinding, findings};
use crate::values::interval;
use crate::words::{counted, listed};

impl AnswerMistake {
    pub(super) fn new(kind: &'static str, title: impl Into<String>, text: impl Into<String>) -> Self {
        Self { kind, title: title.into(), text: text.into(), line: None, span: None }
    }

    fn at(self, place: Option<Place>, answer: &Answer) -> Self {
        Self { line: place.map(Place::line), span: place.map(|place| place.span_in(&answer.code.source)), ..self }
    }
}

impl From<CodeFinding> for AnswerMistake {
    fn from(CodeFinding { kind, title, text, line, span, .. }: CodeFinding) -> Self {
        Self { kind, title, text, line: Some(line), span: Some(span) }
    }
}

pub async fn diagnosis(trial: &Trial) -> Result<Option<AnswerMistake>> {
    let (expected, Some(fault), Ok(actual)) = (&trial.expected, trial.fault, &trial.actual) else { return Ok(None) };
    let finding = async |kind| -> Result<_> {
        Ok(findings(&actual.code).await?.into_iter().find(|finding| finding.kind == kind).map(AnswerMistake::from))
    };
    Ok(match fault {
        Fault::Fails => None,
        Fault::OtherKindOfJob => Some(other_kind_of_job(expected)),
        Fault::Columns => Comparison::of(expected, actual).err().map(|it| other_columns(expected, actual, &it)),
        Fault::Rows => Some(rows::diagnosis(trial, actual).await?),
        Fault::Order | Fault::NoSort => Some(other_order(expected, actual)),
        Fault::TrustsASort => finding("arbitrarySurvivor").await?,
        Fault::Unbounded(Growth::NeverEvicts) if let Some(found) = finding("neverEvicts").await? => Some(found),
        Fault::Unbounded(growth) => Some(unbounded(actual, growth)),
    })
}

fn ticked(names: impl ExactSizeIterator<Item = impl AsRef<str>>) -> String {
    let count = names.len();
    listed(names.take(8).map(|name| format!("`{}`", name.as_ref().replace('`', ""))), count)
}

fn other_kind_of_job(expected: &Answer) -> AnswerMistake {
    if !expected.frame().is_stream {
        let text = "This exercise is about a table that is all there. Read it with `spark.table`, not as a stream.";
        return AnswerMistake::new("notABatch", "This is a streaming job", text);
    }
    let text = "This exercise is about a stream, whose rows arrive in micro-batches. Write it in PySpark, and read \
                the table with `spark.readStream.table`.";
    AnswerMistake::new("notAStream", "This is a batch job", text)
}

fn other_columns(expected: &Answer, actual: &Answer, Difference { missing, extra }: &Difference) -> AnswerMistake {
    let names = |answer: &Answer, columns: &[usize]| ticked(columns.iter().map(|&column| &answer.columns[column]));
    let (wanted, given) = (names(expected, missing), names(actual, extra));
    let (kind, title, text) = match (missing.len(), extra.len()) {
        (0, 1) => ("extraColumns", "One column too many", format!("The output should not have {given}. Drop it.")),
        (0, _) => ("extraColumns", "Too many columns", format!("The output should not have {given}. Drop them.")),
        (1, 0) => ("missingColumns", "A column is missing", format!("The output lacks {wanted}.")),
        (_, 0) => ("missingColumns", "Columns are missing", format!("The output lacks {wanted}.")),
        (1, 1) => {
            ("misnamedColumns", "A column has another name", format!("The output has {given} in place of {wanted}."))
        }
        _ => ("misnamedColumns", "The columns differ", format!("The output has {given} in place of {wanted}.")),
    };
    AnswerMistake::new(kind, title, text)
}

fn other_order(expected: &Answer, actual: &Answer) -> AnswerMistake {
    let (output, mut terms) = (expected.frame(), Vec::new());
    let source = |frame, position| (origin(frame, position).0.id, origin(frame, position).1);
    if let Some((input, order)) = final_sort(output) {
        for Order { value, descending, .. } in order {
            let is_it = |own: &usize| value.position().is_some_and(|it| source(input, it) == source(output, *own));
            let shown = (0..expected.columns.len()).find(is_it).map(|column| expected.columns[column].clone());
            let direction = if *descending { " descending" } else { "" };
            terms.push(format!("`{}`{direction}", shown.unwrap_or_else(|| name(input, value))));
        }
    }
    let wanted = format!("They should be sorted by {}.", terms.join(", then "));
    match final_sort(actual.frame()) {
        Some((_, order)) => AnswerMistake::new("wrongOrder", "The right rows in another order", wanted)
            .at(order.first().map(|term| term.at), actual),
        None => {
            let text = format!("{wanted} Unless the code ends in a sort, Spark may give them in any order.");
            AnswerMistake::new("notSorted", "The rows are not sorted", text)
        }
    }
}

fn unbounded(actual: &Answer, growth: Growth) -> AnswerMistake {
    let cause = match growth {
        Growth::LongDelay(delay) => format!("A delay of {} is as good as none", interval::spell(delay)),
        _ => "Without a watermark before this step, Spark never evicts a key".into(),
    };
    let held = actual.run().timeline.as_ref().map_or(0, |timeline| timeline.peak_state_rows());
    let text = format!("{cause}. On these rows state grows to {}, and none ever leaves it.", counted(held, "key"));
    AnswerMistake::new("unboundedState", "State grows without end", text)
        .at(actual.main_step().map(|step| step.at), actual)
}
