//! What is worth knowing about one result, the most important first.

mod anti_join;
pub(super) mod casts;
mod cells;
mod deletes;
mod duplicates;
mod fixes;
mod held;
mod ids;
mod inferred;
mod key;
mod normalising;
mod partitions;
mod rate;
mod reloads;
pub(super) mod spelling;
pub(super) mod survivors;
mod text_order;
pub(super) mod timing;

use std::rc::Rc;

use serde::Serialize;
use ts_rs::TS;

use super::advice::Guess;
use super::evidence::{Evidence, RowSet};
use super::fit::{self, StrategyFit};
use super::names_of;
use super::profile::Profile;
use super::repeats::Repeats;
use crate::engine::run::Run;
use crate::engine::verdicts::LEAKED;
use crate::error::Result;
use crate::plan::Step;
use crate::table::Table;
use crate::table::keys::KeySpec;
use crate::values::Purpose;
use crate::work::count_where;
pub use fixes::{Fix, RecipeChange};
use partitions::{Account, Spread};
use timing::Disorder;

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CheckReport {
    /// Whether the table is duplicated, in a sentence.
    pub headline: String,
    /// Of a table of several files: a sentence such as "dt=2024-03-02 was written twice."
    pub what_happened: Option<String>,
    /// Of the same: its duplicates by partition and by file.
    pub spread: Option<Spread>,
    /// The columns of a large table that could not be held beside the others, and so were not compared.
    pub left_out_columns: Vec<String>,
    pub findings: Vec<Finding>,
    /// By the business key.
    pub profile: Profile,
    /// The best fit first.
    pub strategies: Vec<StrategyFit>,
}

/// Within a severity, findings come in this order: causes before their symptoms, and losses before leftovers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum FindingKind {
    WrittenAgain,
    LoadedAgain,
    Overlap,
    BadSnapshots,
    Snapshots,
    Updates,
    LackedKeyColumns,
    RoundedIds,
    ClockChange,
    NullKeys,
    KeptDeletes,
    DeliveryId,
    NarrowKey,
    LostKeys,
    DroppedUpdates,
    Casts,
    FanOut,
    FreshIds,
    WideKey,
    Cluster,
    ArbitrarySurvivors,
    LeakedRows,
    OuterSpaces,
    LetterCase,
    UnicodeForm,
    LeadingZeros,
    InferredTypes,
    NearMisses,
    MixedTimes,
    TextOrder,
    UnexpectedRate,
    Unmatched,
    ExactCopies,
    Replays,
    Versions,
    OutOfOrder,
    IdleKeyColumns,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Severity {
    /// The job loses records, lets duplicates through, or gives an answer that can change from run to run.
    Problem,
    /// It may, depending on what the data means.
    Warning,
    Note,
}

#[derive(Debug, Serialize, TS)]
pub struct Finding {
    pub kind: FindingKind,
    pub severity: Severity,
    /// The number that the title states.
    pub count: u64,
    pub title: String,
    pub text: String,
    pub rows: RowSet,
    pub fixes: Vec<Fix>,
}

impl Finding {
    pub(super) fn new(kind: FindingKind, severity: Severity, count: usize, rows: RowSet) -> Self {
        Self { kind, severity, count: count as u64, title: String::new(), text: String::new(), rows, fixes: Vec::new() }
    }

    pub(super) fn saying(self, title: String, text: String) -> Self {
        Self { title, text, ..self }
    }

    pub(super) fn fixed_by(mut self, fixes: impl IntoIterator<Item = Fix>) -> Self {
        self.fixes.extend(fixes);
        self
    }
}

/// One run, and what several findings need to know about it.
pub(super) struct Case<'a> {
    pub run: &'a Rc<Run>,
    /// The job's, with nulls in the columns that are `left_out`.
    pub table: &'a Table,
    left_out: Vec<usize>,
    /// How many of its rows are deduplicated: not filtered, or passed by for a null key.
    pub rows: usize,
    pub guess: Guess,
    /// What two deliveries of one record share.
    content: Vec<usize>,
    /// By the business key.
    pub repeats: Rc<Repeats>,
    /// Columns with the count of business keys in which they differ, the most first.
    pub varying: Vec<(usize, usize)>,
    /// The business keys of which one row has a value where another has a null.
    pub gaps: usize,
    /// The stream's event time, or the likeliest one.
    pub times: Option<(usize, Rc<Vec<i64>>)>,
    pub disorder: Option<Disorder>,
}

pub async fn check(run: &Rc<Run>) -> Result<(CheckReport, Evidence)> {
    let (held, left_out) = held::columns(&run.job).await?;
    let (job, table) = (&run.job, &held::pinned(&held));
    let mut guess = Guess::of(&held).await;
    if let Some(id) = reloads::id_left_out(job, &guess).await {
        guess.mark_as_delivery_id(id);
    }
    let times = event_times(run, &guess).await?;
    // Rows that share a key as it is written can differ only in the other columns.
    let mut alike = left_out.clone();
    if job.business_spec == KeySpec::exact(job.business_spec.columns.clone()) {
        alike.extend(&job.business_spec.columns);
    }
    let repeats = Rc::new(Repeats::of(table, &job.business, &without(table.own_columns(), &alike)).await);
    let (content, rows) = (guess.content(table), table.rows - job.keys.outside);
    let (varying, gaps) = varying(table, &guess, &repeats, &alike).await;
    let mut case = Case { run, table, left_out, rows, guess, content, repeats, varying, gaps, times, disorder: None };
    if let Some((_, times)) = &case.times {
        case.disorder = Disorder::of(&case, times).await;
    }
    let mut evidence = Evidence::of_run(run);
    let profile = Profile::of(
        &held,
        &job.business_spec.columns,
        &case.repeats,
        &case.varying,
        case.times.as_ref(),
        &mut evidence,
    )
    .await?;

    let mut findings = key::findings(&case, &mut evidence).await?;
    findings.extend(ids::findings(&case, &mut evidence).await);
    findings.extend(reloads::finding(&case, &mut evidence).await);
    findings.extend(survivors::findings(&case, &mut evidence).await);
    findings.extend(deletes::finding(&case, &mut evidence).await);
    findings.extend(spelling::findings(&case, &mut evidence).await?);
    findings.extend(anti_join::findings(&case, &mut evidence).await);
    findings.extend(text_order::finding(&case, &mut evidence).await?);
    findings.extend(timing::findings(&case, &mut evidence).await);
    findings.extend(duplicates::findings(&case, &profile, &mut evidence).await);
    findings.extend(rate::finding(&case, &mut evidence).await);
    let mut account = Account::of(&case, &mut evidence).await?;
    let headline = duplicates::headline(&case, &profile, account.as_ref().is_some_and(Account::is_clean_snapshots));
    if let Some(account) = &mut account {
        findings.retain(|finding| !account.explains(finding.kind));
        findings.append(&mut account.findings);
    }
    findings.sort_by_key(|finding| (finding.severity, finding.kind));
    let (what_happened, spread) = account.map(|account| (account.sentence, account.spread)).unzip();
    let (left_out_columns, strategies) = (names_of(table, &case.left_out), fit::strategies(&case, &profile).await);
    Ok((CheckReport { headline, what_happened, spread, left_out_columns, findings, profile, strategies }, evidence))
}

fn without(mut columns: Vec<usize>, others: &[usize]) -> Vec<usize> {
    let others: hashbrown::HashSet<_> = others.iter().collect();
    columns.retain(|column| !others.contains(column));
    columns
}

/// Also counts the keys with gaps. A parent is named only where none of its members accounts for the difference.
async fn varying(table: &Table, guess: &Guess, repeats: &Repeats, alike: &[usize]) -> (Vec<(usize, usize)>, usize) {
    let mut has_gap = vec![false; repeats.keys.count()];
    let mut varying = repeats.varying(table, &without(guess.leaves(table), alike), &mut has_gap).await;
    let mut parents = without(guess.parts(table), alike);
    parents.retain(|&it| guess.has_members(it) && !varying.iter().any(|&(leaf, _)| guess.is_covered(leaf, &[it])));
    if !parents.is_empty() {
        varying.extend(repeats.varying(table, &parents, &mut has_gap).await);
    }
    (varying, count_where(&has_gap, |has_gap| has_gap))
}

async fn event_times(run: &Run, guess: &Guess) -> Result<Option<(usize, Rc<Vec<i64>>)>> {
    let table = &run.job.table;
    if let Some(time) = run.job.plan.stream.as_ref().and_then(|stream| stream.event_time) {
        return Ok(run.timeline()?.stream.times.clone().map(|times| (time.column, times)));
    }
    for &column in &guess.event_time {
        if let Some(times) = instants(table, column).await {
            return Ok(Some((column, times)));
        }
    }
    Ok(None)
}

/// Nobody asked for this column, so if it can't be read without a question it is passed over.
async fn instants(table: &Table, column: usize) -> Option<Rc<Vec<i64>>> {
    table.values(column, Purpose::Time, Default::default()).await.ok()?.instants().ok()
}

impl Case<'_> {
    pub fn name(&self, column: usize) -> &str {
        &self.table.fields[column].name
    }

    /// Whether a row came out after another of its key.
    fn came_again(&self, row: usize) -> bool {
        let Run { job, verdicts, .. } = &**self.run;
        verdicts.has(row, LEAKED) && job.keys.ids[row] == job.keys.ids[verdicts.related[row] as usize]
    }

    /// Whether a row of a stream has no part of a key and copies no other, so that it is no replay.
    fn is_keyless(&self, row: usize) -> bool {
        let Run { job, timeline, .. } = &**self.run;
        timeline.is_some()
            && !job.is_anti_join()
            && !self.repeats.is_copy(row)
            && job.key_spec.columns.iter().all(|&column| self.is_blank(column, row))
    }

    /// Whether the user named the key's columns, as against taking every column. The steps are the same either way.
    fn has_named_key(&self) -> bool {
        !self.run.recipe.keys.is_empty()
    }

    fn is_computed(&self, wanted: usize) -> bool {
        self.run.job.plan.steps.iter().any(|step| matches!(step, Step::Compute { column, .. } if *column == wanted))
    }
}
