//! Why an answer gives other rows. It is asked about the smallest rows that go wrong, where little else can be the cause.

use super::ticked;
use crate::engine::verdicts::{Fate, LEAKED, LOST};
use crate::error::Result;
use crate::plan::frame::Op;
use crate::report::code::findings::findings;
use crate::report::exercise::answer::Answer;
use crate::report::exercise::compare::{Comparison, Difference};
use crate::report::exercise::marking::AnswerMistake;
use crate::report::exercise::trial::Trial;
use crate::words::{count, counted, row_number};

/// The most telling cause that applies.
pub async fn diagnosis(trial: &Trial, actual: &Answer) -> Result<AnswerMistake> {
    if actual.code.sources.is_empty() && !trial.expected.code.sources.is_empty() {
        let text = "The code holds its own rows. It has to work them out from the tables, whatever is in those.";
        return Ok(AnswerMistake::new("readsNoTable", "The code reads no table", text));
    }
    // What the solution does too is no mistake, and state that stays changes no row.
    let shared = findings(&trial.expected.code).await?;
    let is_cause = |kind| kind != "neverEvicts" && shared.iter().all(|finding| finding.kind != kind);
    if let Some(finding) = findings(&actual.code).await?.into_iter().find(|finding| is_cause(finding.kind)) {
        return Ok(finding.into());
    }
    if let Some(mistake) = short_delay(actual).await?.or_else(|| other_key(&trial.expected, actual)) {
        return Ok(mistake);
    }
    let difference = trial.difference();
    let traced = other_verdict(trial, actual, &difference).await?;
    Ok(traced.or_else(|| other_cells(&trial.expected, actual, &difference)).unwrap_or_else(|| other_rows(&difference)))
}

async fn short_delay(actual: &Answer) -> Result<Option<AnswerMistake>> {
    let (run, steps) = (actual.run(), actual.frame().steps());
    let watermark = steps.iter().find(|step| step.is_stream && matches!(step.op, Op::Watermark { .. }));
    let is_lost = |row| run.verdicts.has(row, LOST) && run.verdicts.fates[row] == Fate::Late;
    let row = (0..run.verdicts.fates.len()).find(|&row| is_lost(row) || run.verdicts.has(row, LEAKED));
    let (Some(watermark), Some(row)) = (watermark, row) else { return Ok(None) };
    let title =
        format!("The watermark is too short, so {}", if is_lost(row) { "a row is lost" } else { "a copy leaks" });
    let text = format!("Row {}: {}", row_number(row), run.explain(row).await?.text);
    Ok(Some(AnswerMistake::new("shortWatermark", title, text).at(Some(watermark.at), actual)))
}

fn other_key(expected: &Answer, actual: &Answer) -> Option<AnswerMistake> {
    let [meant, step] = [expected, actual].map(|it| it.main_step().filter(|step| !matches!(step.op, Op::Join { .. })));
    let (step, [wanted, own]) = (meant.and(step)?, [expected, actual].map(|answer| &answer.run().recipe.keys));
    let [wanted_count, own_count] = [expected, actual].map(|answer| answer.run().job.keys.distinct());
    if wanted == own || own.is_empty() || wanted_count == own_count {
        return None;
    }
    let effect = if own_count < wanted_count {
        "merges rows that are different things"
    } else {
        "keeps apart rows that are the same thing"
    };
    let text = format!("It takes rows for the same if they are equal in {}. Here that {effect}.", ticked(own.iter()));
    Some(
        AnswerMistake::new("wrongKey", format!("Line {} has the wrong key", step.at.line()), text)
            .at(Some(step.at), actual),
    )
}

/// An input row that only one of the two keeps. A group's row stands for others too, so it tells nothing.
async fn other_verdict(trial: &Trial, actual: &Answer, difference: &Difference) -> Result<Option<AnswerMistake>> {
    let answers = [&trial.expected, actual];
    let [table, own] = answers.map(|answer| trial.inputs.place_of(answer.frame().main_input().table()));
    let has_groups = answers.iter().any(|answer| answer.has_step(|step| matches!(step, Op::Aggregate { .. })));
    let Some(table) = table.filter(|_| table == own && !has_groups) else { return Ok(None) };
    // Of the two, the one that should have dropped the row, or that should not have.
    let is_dropped = !difference.missing.is_empty();
    let [keeper, dropper] = [!is_dropped, is_dropped].map(|is_actual| answers[usize::from(is_actual)].run());
    let is_apart = |&row: &usize| keeper.verdicts.fates[row].is_kept() && !dropper.verdicts.fates[row].is_kept();
    let Some(row) = (0..keeper.verdicts.fates.len()).find(is_apart) else { return Ok(None) };
    let (name, run) = (&trial.inputs.tables[table].0, actual.run());
    let step = run.trace.as_ref().map(|trace| trace.end(row).cause.step.at).filter(|_| is_dropped);
    let (kind, title, duty) = match (is_dropped, difference.extra.is_empty()) {
        (true, true) => ("dropsRows", "A row that should stay is dropped", "stay"),
        (true, false) => ("wrongSurvivor", "The wrong row stays", "stay"),
        (false, _) => ("keepsRows", "A row that should go stays", "go"),
    };
    let reason = run.explain(row).await?.text;
    let text = format!("Row {} of `{name}` should {duty}. {}", row_number(row), reason.trim_start_matches("Kept. "));
    Ok(Some(AnswerMistake::new(kind, title, text).at(step, actual)))
}

fn other_cells(expected: &Answer, actual: &Answer, difference: &Difference) -> Option<AnswerMistake> {
    let (&[missing], &[extra]) = (&difference.missing[..], &difference.extra[..]) else { return None };
    let rows = Comparison::of(expected, actual).ok()?;
    let differs = |&column: &usize| rows.expected[missing][column] != rows.actual[extra][column];
    let sentence = |column: usize| {
        let cells = [&actual.rows[extra][rows.columns[column]], &expected.rows[missing][column]];
        let [own, wanted] = cells.map(|cell| ticked([cell.as_deref().unwrap_or("null")].iter()));
        format!("`{}` is {own}, and should be {wanted}.", expected.columns[column])
    };
    let sentences = Vec::from_iter((0..rows.columns.len()).filter(differs).take(3).map(sentence));
    Some(AnswerMistake::new("wrongValues", "A row has wrong values", sentences.join(" ")))
}

fn other_rows(Difference { missing, extra }: &Difference) -> AnswerMistake {
    let (kind, title, text) = match (missing.len(), extra.len()) {
        (0, extra) => ("extraRows", "Too many rows", format!("The output has {} too many.", counted(extra, "row"))),
        (missing, 0) => ("missingRows", "Too few rows", format!("The output lacks {}.", counted(missing, "row"))),
        (missing, extra) => (
            "otherRows",
            "The rows differ",
            format!("The output lacks {}, and has {} that it should not.", counted(missing, "row"), count(extra)),
        ),
    };
    AnswerMistake::new(kind, title, text)
}
