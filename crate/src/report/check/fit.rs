//! Which strategy suits the data, and what each costs in Spark. A strategy is judged by the step that it starts with.

use serde::Serialize;
use ts_rs::TS;

use super::findings::survivors::TieBreak;
use super::findings::{Case, RecipeChange};
use super::phrases::agreeing;
use super::profile::Profile;
use crate::plan::Step;
use crate::plan::recipe::{Keep, OrderTerm, StreamOptions};
use crate::plan::strategies::{self, Strategy};
use crate::words::{count, counted};
use crate::work::Slices;
use Suitability::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Suitability {
    Best,
    Works,
    Poor,
}

#[derive(Debug, Serialize, TS)]
pub struct StrategyFit {
    pub strategy: &'static Strategy,
    /// Whether this is about running it on a stream.
    pub streaming: bool,
    pub fit: Suitability,
    pub why: String,
    /// In shuffles, sorts, broadcasts and state.
    pub cost: String,
    /// What makes the recipe use it, where that needs no further choice.
    pub change: Option<RecipeChange>,
}

/// As a `StrategyFit`, but of a step. The change lacks the strategy.
struct Judgement(Suitability, String, String, Option<RecipeChange>);

/// What the data asks of a strategy.
struct Needs<'a> {
    case: &'a Case<'a>,
    profile: &'a Profile,
    /// Whether a key's rows differ in more than how they were delivered.
    differ: bool,
    latest: Option<TieBreak>,
    /// The keys of which one row has a value where another has a null.
    gaps: usize,
}

pub(super) async fn strategies(case: &Case<'_>, profile: &Profile) -> Vec<StrategyFit> {
    let (needs, is_stream, mut fits) = (Needs::of(case, profile).await, case.run.timeline.is_some(), Vec::new());
    for streaming in [is_stream, !is_stream] {
        for &strategy in strategies::ALL {
            let steps = strategy.outline(&case.run.job.plan.table, streaming);
            let judged = steps.first().and_then(|it| if streaming { needs.stream(it) } else { needs.batch(it) });
            let Some(Judgement(fit, why, cost, change)) = judged else { continue };
            let change =
                change.filter(|_| streaming == is_stream).map(|it| RecipeChange { strategy: Some(strategy), ..it });
            fits.push(StrategyFit { strategy, streaming, fit, why, cost, change });
        }
    }
    fits.sort_by_key(|fit| (fit.streaming != is_stream, fit.fit));
    fits
}

impl<'a> Needs<'a> {
    async fn of(case: &'a Case<'a>, profile: &'a Profile) -> Self {
        let (repeats, differ, mut contests) = (&case.repeats, !case.has_only_redeliveries(), Vec::new());
        let mut latest = None;
        if differ {
            let groups = repeats.keys.groups().await;
            let visit = |key: usize| {
                let rows = groups.of_key(key);
                let has_no_copies = repeats.variants[key] as usize == rows.len();
                let versions = rows[1..].iter().filter(|&&row| has_no_copies || !repeats.is_copy(row as usize));
                contests.extend(versions.map(|&row| [rows[0], row]));
            };
            Slices::new("Comparing versions", repeats.keys.count()).for_each(visit).await;
            latest = TieBreak::find(case, &contests).await;
        }
        // A null in a change log is a value, or the row that a delete lacks.
        let gaps = if differ && !case.guess.is_change_log() { case.gaps } else { 0 };
        Self { case, profile, differ, latest, gaps }
    }

    fn ordering(&self) -> Option<Vec<OrderTerm>> {
        let advised = vec![self.latest.as_ref()?.term(self.case)];
        Some(self.case.run.recipe.order_by.clone().filter(|own| !own.is_empty()).unwrap_or(advised))
    }

    fn batch(&self, step: &Step) -> Option<Judgement> {
        let Self { case, profile, differ, .. } = *self;
        let contested = case.repeats.variants.iter().filter(|&&variants| variants > 1).count();
        let have = agreeing(contested, "key", "has", "have");
        let window = format!(
            "One shuffle by key, and a sort by key and ordering. A key's rows go to one task: at most {} here.",
            count(profile.worst_keys.first().map_or(1, |key| key.count as usize)),
        );
        let ordered = self.ordering().map(|order| RecipeChange { order_by: Some(order), ..Default::default() });
        Some(match step {
            Step::DropDuplicates { .. } => {
                let why = match () {
                    () if profile.keys == profile.rows => {
                        "Nothing repeats here. If a guard is wanted, this is the simplest.".into()
                    }
                    () if profile.versions == 0 => {
                        "Every duplicate is an exact copy, so any survivor is the right one.".into()
                    }
                    () if !differ => {
                        "Duplicates differ only in how they were delivered, so any survivor will do.".into()
                    }
                    () => format!("{have} rows that differ, and it keeps any one of them."),
                };
                let cost = "One shuffle by key, after each partition has dropped its own duplicates. With text columns \
                            outside the key, Spark also sorts by key on both sides of it.";
                Judgement(if differ { Poor } else { Best }, why, cost.into(), Some(RecipeChange::default()))
            }
            Step::Rank { function, .. } => {
                let why = match &self.latest {
                    _ if !differ => {
                        "It gives the same records, and there is nothing to choose between a key's rows.".into()
                    }
                    Some(TieBreak { column, left, .. }) => format!(
                        "{have} rows that differ. Ordering by {} chooses among them, with {}.",
                        case.name(*column),
                        if *left == 0 { "no ties".into() } else { counted(*left, "tie") },
                    ),
                    None => format!("{have} rows that differ, and only an ordering says which to keep."),
                };
                let change = ordered.map(|change| RecipeChange { function: Some(*function), ..change });
                Judgement(if differ { Best } else { Works }, why, window, change)
            }
            Step::Fill { .. } if self.gaps > 0 => {
                let why = format!(
                    "{} a value in one row and a null in another. It keeps the value, which is wrong if the null was \
                     meant to clear it.",
                    agreeing(self.gaps, "key", "has", "have"),
                );
                Judgement(Works, why, format!("{window} Each column is then searched within its key."), ordered)
            }
            Step::AntiJoin { .. } => {
                let why = match () {
                    () if differ => {
                        "It skips what earlier runs processed, but also every later version of those records."
                    }
                    () if profile.keys < profile.rows => {
                        "It skips what earlier runs processed. Copies within a run need dedupeNew."
                    }
                    () => "It skips what earlier runs processed, which no strategy that sees only this file can do.",
                };
                let ids = case.run.job.processed.as_ref().map(|it| format!(" ({} here)", count(it.distinct_ids)));
                let cost = format!(
                    "No shuffle while the processed ids{} are small enough to broadcast, 10 MB by default. Past that, \
                     both sides are shuffled and sorted.",
                    ids.unwrap_or_default(),
                );
                Judgement(if differ { Poor } else { Works }, why.into(), cost, None)
            }
            // These do nothing here that another doesn't, or choose no rows of a key.
            Step::Fill { .. } | Step::First { .. } | Step::KeyedState { .. } => return None,
            Step::Filter { .. } | Step::Compute { .. } | Step::PassNullKeys { .. } => return None,
            Step::Watermark { .. } | Step::Delete { .. } => return None,
        })
    }

    fn stream(&self, step: &Step) -> Option<Judgement> {
        let Self { case, profile, .. } = *self;
        let (&(column, _), disorder) = case.times.as_ref().zip(case.disorder.as_ref())?;
        // Only a later time makes a row a newer version.
        let (time, differ) = (case.name(column), self.differ && case.varying.iter().any(|it| it.0 == column));
        let cost = |state: &str| format!("A shuffle in each batch. {state}");
        let stream = case.run.recipe.stream.clone();
        let delay = (stream.is_some() || disorder.is_in_arrival_order()).then(|| disorder.safe_delay());
        let stream = stream.map(|it| StreamOptions { event_time: Some(time.into()), delay: delay.clone(), ..it });
        Some(match step {
            Step::DropDuplicates { within_watermark: true, .. } => {
                let keeps = if differ { "first version and drops the rest" } else { "first row" };
                let enough = match &delay {
                    Some(delay) => format!("A delay of {delay} on {time} covers every late row and replay here."),
                    None => format!("The file is not in order of {time}, so it doesn't show what delay is needed."),
                };
                Judgement(
                    if differ { Works } else { Best },
                    format!("It keeps each key's {keeps}. {enough}"),
                    cost("State holds a key until the watermark passes its time plus the delay."),
                    Some(RecipeChange { stream, ..Default::default() }),
                )
            }
            Step::DropDuplicates { within_watermark: false, .. } => Judgement(
                if case.run.job.key_spec.columns.contains(&column) { Works } else { Poor },
                format!("It evicts state only if {time} is in the key and has a watermark."),
                cost(&format!(
                    "Otherwise state grows for ever: {} from this file alone.",
                    counted(profile.keys, "key")
                )),
                None,
            ),
            Step::KeyedState { .. } => Judgement(
                if differ { Best } else { Works },
                match differ {
                    true => "It can emit each newer version of a key.".into(),
                    false => {
                        "It does the same with code of your own, which pays only when a later row must win.".into()
                    }
                },
                cost("State holds a value for each key until its timeout, and every row passes through your function."),
                Some(RecipeChange {
                    keep: Some(Keep::Latest),
                    timeout: Some(disorder.covering_timeout()),
                    stream,
                    ..Default::default()
                }),
            ),
            // These suit a sink or a store that the file says nothing about, or choose no rows of a key.
            Step::First { .. } | Step::AntiJoin { .. } | Step::Rank { .. } | Step::Fill { .. } => return None,
            Step::Filter { .. } | Step::Compute { .. } | Step::PassNullKeys { .. } => return None,
            Step::Watermark { .. } | Step::Delete { .. } => return None,
        })
    }
}
