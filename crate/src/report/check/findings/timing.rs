//! How far out of order rows arrive, and what that costs a stream.

use std::rc::Rc;

use super::FindingKind::{LeakedRows, LostKeys, MixedTimes, OutOfOrder};
use super::{Case, Finding, Fix, RecipeChange, Severity};
use crate::engine::stream::operator::{Expiry, OnKnownKey, Operator};
use crate::engine::verdicts::{Fate, LOST};
use crate::plan::recipe::StreamOptions;
use crate::plan::strategies;
use crate::report::check::evidence::Evidence;
use crate::report::check::phrases::{agreeing, cell, percent, values};
use crate::table::block::with_texts;
use crate::values::interval::{self, round_above};
use crate::values::{MISSING, trimmed};
use crate::words::{counted, row_number};
use crate::work::Slices;

pub struct Disorder {
    /// By row: whether a newer one arrived before it.
    behind: Rc<Vec<bool>>,
    /// The furthest that a row is behind the newest before it, and that row.
    lateness: (i64, usize),
    /// The furthest that time has moved on from a key's first row when another of its rows arrives.
    replay_gap: i64,
    span: i64,
}

impl Disorder {
    pub async fn of(case: &Case<'_>, times: &[i64]) -> Option<Self> {
        let run = case.run;
        let (keys, arrival) = (&run.job.business, run.timeline.as_ref().map(|timeline| &timeline.stream.arrival));
        let (mut behind, mut first_times) = (vec![false; times.len()], vec![MISSING; keys.count()]);
        let (mut oldest, mut newest, mut lateness, mut replay_gap) = (i64::MAX, MISSING, (0, 0), 0);
        let visit = |position| {
            let row = arrival.map_or(position, |arrival| arrival.row_at(position));
            let (time, first) = (times[row], &mut first_times[keys.of_row(row)]);
            if time == MISSING {
                return;
            }
            (oldest, newest) = (oldest.min(time), newest.max(time));
            behind[row] = time < newest;
            if newest - time > lateness.0 {
                lateness = (newest - time, row);
            }
            match *first {
                MISSING => *first = time,
                first if newest - first > replay_gap && !case.is_keyless(row) => replay_gap = newest - first,
                _ => {}
            }
        };
        Slices::new("Measuring lateness", times.len()).for_each(visit).await;
        (newest != MISSING).then(|| Self { behind: Rc::new(behind), lateness, replay_gap, span: newest - oldest })
    }

    /// A file sorted by something else says nothing about how a stream would deliver it.
    pub fn is_in_arrival_order(&self) -> bool {
        self.lateness.0 < self.span / 2
    }

    /// A delay with which no row is late and no key expires before its last copy, however batches are cut.
    pub fn safe_delay(&self) -> String {
        interval::spell(round_above(self.lateness.0.max(self.replay_gap)))
    }

    /// A timeout with which no key of this file expires.
    pub fn covering_timeout(&self) -> String {
        interval::spell(round_above(self.span))
    }
}

pub async fn findings(case: &Case<'_>, evidence: &mut Evidence) -> Vec<Finding> {
    let mut findings = Vec::from_iter(lost(case, evidence));
    findings.extend(mixed_times(case, evidence).await);
    if findings.is_empty() {
        findings.extend(out_of_order(case, evidence));
    }
    findings.extend(leaked(case, evidence).await);
    findings
}

/// ISO times among others, or others among ISO ones.
async fn mixed_times(case: &Case<'_>, evidence: &mut Evidence) -> Option<Finding> {
    let (column, times) = case.times.clone().filter(|(column, _)| case.table.fields[*column].tick_nanos.is_none())?;
    let (cells, mut forms, mut counts) = (&case.table.fields[column].cells, Vec::with_capacity(times.len()), [0, 0]);
    let is_iso =
        |text: &str| matches!(trimmed(text).as_bytes(), [b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b'-', ..]);
    let mut visit = |texts: &[Option<&str>]| {
        for (text, &time) in texts.iter().zip(&times[forms.len()..]) {
            let form = text.filter(|_| time != MISSING).map(is_iso);
            form.inspect(|&form| counts[usize::from(form)] += 1);
            forms.push(form);
        }
    };
    let slices = Slices::new("Comparing time formats", times.len());
    slices.for_each_block(|rows| with_texts(&**cells, rows, &mut visit)).await;
    let rare = counts[1] < counts[0];
    let [odd, usual] = [rare, !rare].map(|wanted| forms.iter().position(|&form| form == Some(wanted)));
    let (odd, usual, n) = (odd?, usual?, counts[usize::from(rare)]);
    let text = format!(
        "Row {} has {}, where row {} has {}. As text they neither sort nor match as times do, and one pattern in \
         to_timestamp can't read both. Both forms are read here.",
        row_number(odd),
        cell(case.table, column, odd),
        row_number(usual),
        cell(case.table, column, usual),
    );
    let title = format!("{} {} in another format", agreeing(n, "row", "has", "have"), case.name(column));
    let rows = evidence.rows(move |row| forms[row] == Some(rare));
    Some(Finding::new(MixedTimes, Severity::Warning, n, rows).saying(title, text))
}

fn with_delay(case: &Case, delay: String) -> Option<Fix> {
    let stream = case.run.recipe.stream.clone().filter(|stream| stream.delay.is_some())?;
    let label = format!("Set the delay to {delay}");
    let stream = Some(StreamOptions { delay: Some(delay), ..stream });
    Some(RecipeChange { stream, ..Default::default() }.labelled(label))
}

fn worst_row(case: &Case, disorder: &Disorder) -> Option<String> {
    let ((lateness, row), (column, _)) = (disorder.lateness, case.times.as_ref()?);
    let (time, behind) = (values(case.table, &[*column], row), interval::spell((lateness + 999) / 1000 * 1000));
    Some(format!("Row {}, with {time}, is the furthest behind a row that came before it: {behind}.", row_number(row)))
}

fn lost(case: &Case, evidence: &mut Evidence) -> Option<Finding> {
    let (verdicts, keys, disorder) = (&case.run.verdicts, &case.run.job.business, case.disorder.as_ref()?);
    let mut lost = vec![false; keys.count()];
    let late = (0..case.table.rows).filter(|&row| verdicts.fates[row] == Fate::Late && verdicts.has(row, LOST));
    late.for_each(|row| lost[keys.of_row(row)] = true);
    let n = Some(lost.iter().filter(|&&lost| lost).count()).filter(|&n| n > 0)?;
    let text = format!("No row of theirs came out, and Spark raises no error. {}", worst_row(case, disorder)?);
    let title = format!("{} behind the watermark", agreeing(n, "record", "is lost", "are lost"));
    let finding = Finding::new(LostKeys, Severity::Problem, n, evidence.keys(keys, move |key| lost[key]));
    Some(finding.saying(title, text).fixed_by(with_delay(case, interval::spell(round_above(disorder.lateness.0)))))
}

fn out_of_order(case: &Case, evidence: &mut Evidence) -> Option<Finding> {
    let disorder = case.disorder.as_ref().filter(|it| it.lateness.0 > 0 && it.is_in_arrival_order())?;
    let behind = disorder.behind.clone();
    let n = behind.iter().filter(|&&behind| behind).count();
    let text = format!(
        "{} In a stream, a watermark delay of {} would drop none of them; a shorter one may.",
        worst_row(case, disorder)?,
        interval::spell(round_above(disorder.lateness.0)),
    );
    let arrive = if n == 1 { "arrives" } else { "arrive" };
    let title = format!("{} ({}) {arrive} out of order", counted(n, "row"), percent(n, case.rows));
    Some(Finding::new(OutOfOrder, Severity::Note, n, evidence.rows(move |row| behind[row])).saying(title, text))
}

/// Keys that a stream emitted in more than one batch.
async fn leaked(case: &Case<'_>, evidence: &mut Evidence) -> Option<Finding> {
    let (run, job, timeline) = (case.run, &case.run.job, case.run.timeline.as_ref()?);
    let batches = crate::report::check::rates::batch_by_row(timeline, case.table.rows).await;
    let is_again = |&row: &usize| {
        case.came_again(row)
            && batches[row] != batches[run.verdicts.related[row] as usize]
            && !case.is_keyless(row)
            && (!job.is_anti_join() || job.can_match(job.keys.of_row(row)))
    };
    let leaks: Vec<usize> = (0..case.table.rows).filter(is_again).collect();
    let row = *leaks.first()?;
    let mut leaking = vec![false; job.keys.count()];
    leaks.iter().for_each(|&row| leaking[job.keys.of_row(row)] = true);

    let (safe, change) = (case.disorder.as_ref().map(Disorder::safe_delay), RecipeChange::default());
    let expired = "Its key had left the state by then.";
    let (why, fix) = match (run.timeline.as_ref()?.stream.operator, safe) {
        (Operator { on_known_key: OnKnownKey::EmitFirstAgain, .. }, _) => (
            "In update mode, an aggregation emits a key in every batch where it appears.",
            Some(
                RecipeChange { strategy: Some(&strategies::drop_duplicates::STRATEGY), ..change }
                    .labelled("Use dropDuplicates"),
            ),
        ),
        (Operator { expiry: Expiry::Timeout(_), .. }, Some(safe)) => {
            let label = format!("Set the timeout to {safe}");
            (expired, Some(RecipeChange { timeout: Some(safe), ..change }.labelled(label)))
        }
        (_, Some(safe)) if job.is_anti_join() => {
            let label = format!("Set the retention to {safe}");
            (expired, Some(RecipeChange { retention: Some(safe), ..change }.labelled(label)))
        }
        (_, safe) => (expired, safe.and_then(|safe| with_delay(case, safe))),
    };
    let text = format!(
        "Row {}, with {}, comes in batch {}, after that key came out in batch {}. {why}",
        row_number(row),
        values(case.table, &job.key_spec.columns, row),
        batches[row],
        batches[run.verdicts.related[row] as usize],
    );
    let title = agreeing(leaks.len(), "duplicate", "leaks in a later batch", "leak in a later batch");
    let rows = evidence.keys(&job.keys, move |key| leaking[key]);
    Some(Finding::new(LeakedRows, Severity::Problem, leaks.len(), rows).saying(title, text).fixed_by(fix))
}
