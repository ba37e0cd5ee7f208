//! What is worth knowing about one result, the most important first.

mod anti_join;
pub(super) mod casts;
mod duplicates;
mod ids;
mod inferred;
mod key;
mod rate;
mod reloads;
pub(super) mod spelling;
pub(super) mod survivors;
mod text_order;
pub(super) mod timing;

use std::rc::Rc;

use serde::Serialize;
use serde_with::skip_serializing_none;
use ts_rs::TS;

use super::advice::Guess;
use super::evidence::{Evidence, RowSet};
use super::fit::{self, StrategyFit};
use super::key_names;
use super::phrases::key_name;
use super::profile::Profile;
use super::repeats::Repeats;
use crate::engine::run::Run;
use crate::engine::verdicts::LEAKED;
use crate::error::Result;
use crate::plan::recipe::{OrderTerm, StreamOptions, WindowFunction};
use crate::plan::strategies::Strategy;
use crate::table::Table;
use crate::table::keys::KeyMatch;
use crate::values::{ColumnValues, Purpose, is_missing_marker};
use timing::Disorder;

#[derive(Debug, Serialize, TS)]
pub struct CheckReport {
    /// Whether the table is duplicated, in a sentence.
    pub headline: String,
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
    LackedKeyColumns,
    RoundedIds,
    ClockChange,
    NullKeys,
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

#[derive(Debug, Serialize, TS)]
pub struct Fix {
    pub label: String,
    pub change: RecipeChange,
}

/// Fields that replace the recipe's: `{ ...recipe, ...change }`.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct RecipeChange {
    pub strategy: Option<&'static Strategy>,
    pub keys: Option<Vec<String>>,
    pub business_key: Option<Vec<String>>,
    #[serde(rename = "match")]
    pub matching: Option<KeyMatch>,
    pub function: Option<WindowFunction>,
    pub order_by: Option<Vec<OrderTerm>>,
    pub timeout: Option<String>,
    pub processed_keys: Option<Vec<String>>,
    pub null_safe: Option<bool>,
    pub dedupe_new: Option<bool>,
    pub retention: Option<String>,
    pub stream: Option<StreamOptions>,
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

impl RecipeChange {
    fn labelled(self, label: impl Into<String>) -> Fix {
        Fix { label: label.into(), change: self }
    }
}

/// One run, and what several findings need to know about it.
pub(super) struct Case<'a> {
    pub run: &'a Rc<Run>,
    pub table: &'a Table,
    pub guess: Guess,
    /// By the business key.
    pub repeats: Rc<Repeats>,
    /// Columns with the count of business keys in which they differ, the most first.
    pub varying: Vec<(usize, usize)>,
    /// The stream's event time, or the likeliest one.
    pub times: Option<(usize, Rc<Vec<i64>>)>,
    pub disorder: Option<Disorder>,
}

pub async fn check(run: &Rc<Run>) -> Result<(CheckReport, Evidence)> {
    let (job, table) = (&run.job, &*run.job.table);
    let mut guess = Guess::of(table).await;
    if let Some(id) = reloads::id_left_out(job, &guess).await {
        guess.mark_as_delivery_id(id);
    }
    let times = event_times(run, &guess).await?;
    let repeats = Rc::new(Repeats::of(table, &job.business).await);
    let varying = repeats.varying(table).await;
    let mut case = Case { run, table, guess, repeats, varying, times, disorder: None };
    if let Some((_, times)) = &case.times {
        case.disorder = Disorder::of(&case, times).await;
    }
    let mut evidence = Evidence::of_run(run);
    let profile = Profile::of(
        table,
        &job.business_spec.columns,
        &case.repeats,
        &case.varying,
        case.times.as_ref(),
        &mut evidence,
    )
    .await;

    let mut findings = key::findings(&case, &mut evidence).await?;
    findings.extend(ids::findings(&case, &mut evidence).await);
    findings.extend(reloads::finding(&case, &mut evidence).await);
    findings.extend(survivors::findings(&case, &mut evidence).await);
    findings.extend(spelling::findings(&case, &mut evidence).await?);
    findings.extend(anti_join::findings(&case, &mut evidence).await);
    findings.extend(text_order::finding(&case, &mut evidence).await?);
    findings.extend(timing::findings(&case, &mut evidence).await);
    findings.extend(duplicates::findings(&case, &profile, &mut evidence).await);
    findings.extend(rate::finding(&case, &mut evidence).await);
    findings.sort_by_key(|finding| (finding.severity, finding.kind));
    let (headline, strategies) = (duplicates::headline(&case, &profile), fit::strategies(&case, &profile).await);
    Ok((CheckReport { headline, findings, profile, strategies }, evidence))
}

async fn event_times(run: &Run, guess: &Guess) -> Result<Option<(usize, Rc<Vec<i64>>)>> {
    let (table, stream) = (&run.job.table, run.recipe.stream.as_ref());
    if let Some(name) = stream.and_then(|stream| stream.event_time.as_ref()) {
        let column = table.find(name)?;
        return Ok(run.timeline()?.stream.times.clone().map(|times| (column, times)));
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
    ColumnValues::read(table, column, Purpose::Time, Default::default()).await.ok()?.instants().ok()
}

impl Case<'_> {
    pub fn name(&self, column: usize) -> &str {
        &self.table.fields[column].name
    }

    /// Null, or a marker such as `NA`.
    fn is_blank(&self, column: usize, row: usize) -> bool {
        self.table.fields[column].cells.text(row).is_none_or(|text| is_missing_marker(text.trim()))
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

    fn differ_in(&self, column: usize, [a, b]: [usize; 2]) -> bool {
        let cells = &self.table.fields[column].cells;
        cells.value(a) != cells.value(b)
    }

    /// The columns in which two rows differ, apart from those that say how a row was delivered.
    fn differences(&self, pair: [usize; 2]) -> impl Iterator<Item = usize> {
        (0..self.table.fields.len()).filter(move |&column| {
            let is_content = self.table.fields[column].is_own() && !self.guess.role(column).is_per_delivery();
            is_content && self.differ_in(column, pair)
        })
    }

    fn is_redelivery(&self, pair: [usize; 2]) -> bool {
        self.differences(pair).next().is_none()
    }

    /// The fix that makes `columns` the key, unless the table of processed ids couldn't follow.
    fn rekey(&self, columns: &[usize]) -> Option<Fix> {
        let (job, keys) = (&self.run.job, key_names(self.table, columns));
        let mut processed_keys = None;
        if let Some(processed) = &job.processed {
            let partner = |&column: &usize| match job.key_spec.columns.iter().position(|&own| own == column) {
                Some(place) => Some(processed.columns[place]),
                None => processed.table.find(self.name(column)).ok(),
            };
            let name = |column| partner(column).map(|partner| processed.table.fields[partner].name.clone());
            processed_keys = Some(columns.iter().map(name).collect::<Option<_>>()?);
        }
        let business_key = self.run.recipe.business_key.as_ref().map(|_| keys.clone());
        let change = RecipeChange { keys: Some(keys), business_key, processed_keys, ..Default::default() };
        Some(change.labelled(format!("Use {} as the key", key_name(self.table, columns))))
    }
}
