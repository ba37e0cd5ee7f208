//! Which strategy suits the data, and what each costs in Spark.

use serde::Serialize;
use ts_rs::TS;

use super::findings::survivors::TieBreak;
use super::findings::{Case, RecipeChange};
use super::phrases::agreeing;
use super::profile::Profile;
use crate::plan::recipe::WindowFunction;
use crate::plan::strategies::{self, Strategy};
use crate::words::{count, counted};
use crate::work::Slices;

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

pub(super) async fn strategies(case: &Case<'_>, profile: &Profile) -> Vec<StrategyFit> {
    let is_stream = case.run.timeline.is_some();
    let mut fits = batch(case, profile).await;
    fits.extend(streaming(case, profile));
    for fit in fits.iter_mut().filter(|fit| fit.streaming != is_stream) {
        fit.change = None;
    }
    fits.sort_by_key(|fit| (fit.streaming != is_stream, fit.fit));
    fits
}

fn switch_to(strategy: &'static Strategy) -> RecipeChange {
    RecipeChange { strategy: Some(strategy), ..Default::default() }
}

async fn latest(case: &Case<'_>) -> Option<TieBreak> {
    let (repeats, mut contests) = (&case.repeats, Vec::new());
    let groups = repeats.keys.groups().await;
    let visit = |position: usize| {
        let row = groups.rows[position] as usize;
        if repeats.first_of(row) != row && !repeats.is_copy(row) {
            contests.push([repeats.first_of(row) as u32, row as u32]);
        }
    };
    Slices::new("Comparing versions", case.table.rows).for_each(visit).await;
    TieBreak::find(case, &contests).await
}

async fn batch(case: &Case<'_>, profile: &Profile) -> Vec<StrategyFit> {
    use Suitability::*;
    let (job, differ) = (&case.run.job, !case.has_only_redeliveries());
    let contested = case.repeats.variants.iter().filter(|&&variants| variants > 1).count();
    let have = agreeing(contested, "key", "has", "have");
    let fit = |strategy, fit, why, cost, change| StrategyFit { strategy, streaming: false, fit, why, cost, change };

    let why = match () {
        () if profile.keys == profile.rows => {
            "Nothing repeats here. If a guard is wanted, this is the simplest.".into()
        }
        () if profile.versions == 0 => "Every duplicate is an exact copy, so any survivor is the right one.".into(),
        () if !differ => "Duplicates differ only in how they were delivered, so any survivor will do.".into(),
        () => format!("{have} rows that differ, and it keeps any one of them."),
    };
    let cost = "One shuffle by key, after each partition has dropped its own duplicates. With text columns outside \
                the key, Spark also sorts by key on both sides of it.";
    let change = Some(switch_to(&strategies::drop_duplicates::STRATEGY));
    let any = fit(&strategies::drop_duplicates::STRATEGY, if differ { Poor } else { Best }, why, cost.into(), change);

    let order = if differ { latest(case).await } else { None };
    let why = match &order {
        _ if !differ => "It gives the same records, and there is nothing to choose between a key's rows.".into(),
        Some(order) => {
            let left = if order.left == 0 { "no ties".into() } else { counted(order.left, "tie") };
            format!("{have} rows that differ. Ordering by {} chooses among them, with {left}.", case.name(order.column))
        }
        None => format!("{have} rows that differ, and only an ordering says which to keep."),
    };
    let largest = profile.worst_keys.first().map_or(1, |key| key.count as usize);
    let cost = format!(
        "One shuffle by key, and a sort by key and ordering. A key's rows go to one task: at most {} here.",
        count(largest)
    );
    let change = order.map(|order| RecipeChange {
        function: Some(WindowFunction::RowNumber),
        order_by: Some(case.run.recipe.order_by.clone().filter(|it| !it.is_empty()).unwrap_or(vec![order.term(case)])),
        ..switch_to(&strategies::window::STRATEGY)
    });
    let ranked = fit(&strategies::window::STRATEGY, if differ { Best } else { Works }, why, cost, change);

    let why = match () {
        () if differ => "It skips what earlier runs processed, but also every later version of those records.",
        () if profile.keys < profile.rows => {
            "It skips what earlier runs processed. Copies within a run need dedupeNew."
        }
        () => "It skips what earlier runs processed, which no strategy that sees only this file can do.",
    };
    let ids = job.processed.as_ref().map(|it| format!(" ({} here)", count(it.distinct_ids))).unwrap_or_default();
    let cost = format!(
        "No shuffle while the processed ids{ids} are small enough to broadcast, 10 MB by default. Past that, both \
         sides are shuffled and sorted."
    );
    vec![any, ranked, fit(&strategies::anti_join::STRATEGY, if differ { Poor } else { Works }, why.into(), cost, None)]
}

fn streaming(case: &Case, profile: &Profile) -> Vec<StrategyFit> {
    use Suitability::*;
    let stream = case.run.recipe.stream.as_ref();
    let Some(((column, _), disorder)) = case.times.as_ref().zip(case.disorder.as_ref()) else { return Vec::new() };
    let (time, varies) = (case.name(*column), case.varying.iter().any(|(varying, _)| varying == column));
    // Only a later time makes a row a newer version.
    let differ = varies && !case.has_only_redeliveries();
    let fit = |strategy, fit, why, cost: &str, change| StrategyFit {
        strategy,
        streaming: true,
        fit,
        why,
        cost: format!("A shuffle in each batch. {cost}"),
        change,
    };
    let delay = (stream.is_some() || disorder.is_in_arrival_order()).then(|| disorder.safe_delay());
    let enough = match &delay {
        Some(delay) => format!("A delay of {delay} on {time} covers every late row and replay here."),
        None => format!("The file is not in order of {time}, so it doesn't show what delay is needed."),
    };
    let change = stream.zip(delay).map(|(stream, delay)| RecipeChange {
        stream: Some(crate::plan::recipe::StreamOptions {
            event_time: Some(time.into()),
            delay: Some(delay),
            ..stream.clone()
        }),
        ..switch_to(&strategies::within_watermark::STRATEGY)
    });
    let (first, latest) = match differ {
        true => ("It keeps each key's first version and drops the rest. ", "It can emit each newer version of a key."),
        false => (
            "It keeps each key's first row. ",
            "It does the same with code of your own, which pays only when a later row must win.",
        ),
    };
    vec![
        fit(
            &strategies::within_watermark::STRATEGY,
            if differ { Works } else { Best },
            format!("{first}{enough}"),
            "State holds a key until the watermark passes its time plus the delay.",
            change,
        ),
        fit(
            &strategies::map_groups_with_state::STRATEGY,
            if differ { Best } else { Works },
            latest.into(),
            "State holds a value for each key until its timeout, and every row passes through your function.",
            None,
        ),
        fit(
            &strategies::drop_duplicates::STRATEGY,
            if case.run.job.key_spec.columns.contains(column) { Works } else { Poor },
            format!("It evicts state only if {time} is in the key and has a watermark."),
            &format!("Otherwise state grows for ever: {} from this file alone.", counted(profile.keys, "key")),
            None,
        ),
    ]
}
