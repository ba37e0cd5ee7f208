//! Why an answer gives other rows. It is asked about the smallest rows that go wrong, where little else can be the cause.

use super::ticked;
use crate::engine::verdicts::{Fate, LEAKED, LOST};
use crate::error::Result;
use crate::plan::frame::Op;
use crate::report::code::findings::{CodeFinding, findings};
use crate::report::exercise::answer::Answer;
use crate::report::exercise::compare::{Comparison, Difference};
use crate::report::exercise::marking::AnswerMistake;
use crate::report::exercise::sample::Row;
use crate::report::exercise::trial::Trial;
use crate::words::{listed, row_number};

/// The most telling cause that applies.
pub async fn diagnosis(trial: &Trial, actual: &Answer) -> Result<AnswerMistake> {
    if actual.code.sources.is_empty() && !trial.expected.code.sources.is_empty() {
        let text = "The code holds its own rows. It has to work them out from the tables, whatever is in those.";
        return Ok(AnswerMistake::new("readsNoTable", "The code reads no table", text));
    }
    // A wrong key leaves a choice to Spark too, but that is not its fault.
    let (causes, expected) = (causes(trial, actual).await?, &trial.expected);
    let cause = causes.iter().find(|finding| finding.kind != "arbitrarySurvivor").cloned().map(Into::into);
    let cause = cause.or(short_delay(actual).await?).or_else(|| other_key(expected, actual));
    if let Some(mistake) = cause.or_else(|| causes.into_iter().next().map(Into::into)) {
        return Ok(mistake);
    }
    let difference = trial.difference();
    let traced = other_verdict(trial, actual, &difference).await?;
    let traced = traced.or_else(|| other_cells(expected, actual, &difference));
    Ok(traced.unwrap_or_else(|| other_rows(expected, actual, &difference)))
}

/// The answer's findings that could change its rows. What the solution does too is no mistake.
async fn causes(trial: &Trial, actual: &Answer) -> Result<Vec<CodeFinding>> {
    let (shared, mut causes) = (findings(&trial.expected.code).await?, findings(&actual.code).await?);
    let is_given = |expected: &Vec<Option<String>>| {
        let has = |row: &Row, text: &String| row.iter().flatten().any(|cell| *cell.text == **text);
        trial.case.tables.iter().flatten().any(|row| expected.iter().flatten().all(|text| has(row, text)))
    };
    causes.retain(|finding| match finding.kind {
        "neverEvicts" => false,
        "mixedRows" => trial.expected.rows.iter().all(is_given),
        kind => shared.iter().all(|shared| shared.kind != kind),
    });
    Ok(causes)
}

async fn short_delay(actual: &Answer) -> Result<Option<AnswerMistake>> {
    let (run, steps) = (actual.run(), actual.frame().steps());
    let watermark = steps.iter().find(|step| step.is_stream && matches!(step.op, Op::Watermark { .. }));
    let is_lost = |row| run.verdicts.has(row, LOST) && run.verdicts.fates[row] == Fate::Late;
    let row = (0..run.verdicts.fates.len()).find(|&row| is_lost(row) || run.verdicts.has(row, LEAKED));
    let (Some(watermark), Some(row)) = (watermark, row) else { return Ok(None) };
    let title =
        format!("The watermark is too short, so {}", if is_lost(row) { "a row is lost" } else { "a copy leaks" });
    let text = format!("See row {}. {}", row_number(row), run.explain(row).await?.text);
    Ok(Some(AnswerMistake::new("shortWatermark", title, text).at(Some(watermark.at), actual)))
}

fn other_key(expected: &Answer, actual: &Answer) -> Option<AnswerMistake> {
    let [meant, step] = [expected, actual].map(|it| it.main_step().filter(|step| !matches!(step.op, Op::Join { .. })));
    let (step, [wanted, own]) = (meant.and(step)?, [expected, actual].map(|answer| &answer.run().recipe.keys));
    let [wanted_count, own_count] = [expected, actual].map(|answer| answer.run().job.keys.distinct());
    // Keys tell only where the solution gives at most a row for each.
    if wanted == own || own.is_empty() || wanted_count == own_count || expected.rows.len() > wanted_count {
        return None;
    }
    let effect = if own_count < wanted_count {
        "merges rows that are different things"
    } else {
        "keeps apart rows that are the same thing"
    };
    let text = format!("It treats rows as duplicates if they are equal in {}. Here that {effect}.", ticked(own.iter()));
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
    let (kind, title) = match (is_dropped, difference.extra.is_empty()) {
        (true, true) => ("dropsRows", "A row that should stay is dropped"),
        (true, false) => ("wrongSurvivor", "The wrong row stays"),
        (false, _) => ("keepsRows", "A row that should go stays"),
    };
    let duty = match dropper.verdicts.related_row(row).filter(|_| dropper.verdicts.fates[row] != Fate::Processed) {
        _ if is_dropped => "stay".into(),
        Some(winner) => format!("give way to row {}", row_number(winner)),
        None => "not come out".into(),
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
        let [own, wanted] = [&actual.rows[extra][rows.columns[column]], &expected.rows[missing][column]].map(shown);
        format!("`{}` is {own}, and should be {wanted}.", expected.columns[column])
    };
    let sentences = Vec::from_iter((0..rows.columns.len()).filter(differs).take(3).map(sentence));
    Some(AnswerMistake::new("wrongValues", "A row has wrong values", sentences.join(" ")))
}

fn other_rows(expected: &Answer, actual: &Answer, Difference { missing, extra }: &Difference) -> AnswerMistake {
    let sentence = |start: &str, answer: &Answer, row: usize| {
        let cells =
            answer.columns.iter().zip(&answer.rows[row]).map(|(name, cell)| format!("`{name}` is {}", shown(cell)));
        format!("{start} in which {}.", listed(cells.take(4), answer.columns.len()))
    };
    let lacked = missing.first().map(|&row| sentence("The output lacks a row", expected, row));
    let unwanted = extra.first().map(|&row| sentence("The output has an extra row", actual, row));
    let (kind, title) = match (&lacked, &unwanted) {
        (None, _) => ("extraRows", "Too many rows"),
        (_, None) => ("missingRows", "Too few rows"),
        _ => ("otherRows", "The rows differ"),
    };
    AnswerMistake::new(kind, title, Vec::from_iter(lacked.into_iter().chain(unwanted)).join(" "))
}

fn shown(cell: &Option<String>) -> String {
    cell.as_ref().map_or("null".into(), |text| ticked([text].iter()))
}
