//! What a table starts with, so that it shows a result as soon as it is open. These recipes remove only copies.

use serde::Serialize;
use serde_with::skip_serializing_none;
use ts_rs::TS;

use super::copies::log_position;
use super::delivery::time_at;
use super::roles::Role;
use super::sample::{Sample, SampledColumn};
use super::shape::Shape;
use super::{Guess, Offer, such_that};
use crate::plan::recipe::{BatchCut, Direction, Keep, OrderTerm, Recipe, StreamOptions, WindowFunction};
use crate::plan::strategies::{drop_duplicates, map_groups_with_state, window, within_watermark};
use crate::report::check::names_of;
use crate::table::{Origin, Table};
use crate::values::interval;

/// About as many micro-batches as can be stepped through.
const BATCHES: usize = 24;

#[skip_serializing_none]
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct FirstSettings {
    /// Keeps any row of a key.
    pub any_row: Recipe,
    /// Keeps the best row of a key.
    pub best_row: Recipe,
    /// The likeliest first. The last prefers the most complete row, so it suits any key.
    pub orderings: Vec<OrderTerm>,
    /// Without its delay, which takes a pass over the rows.
    pub stream: Recipe,
    /// As `stream`, for a key whose latest row must win. Absent without an event time.
    pub latest_stream: Option<Recipe>,
    /// For rows that have no event time, or that every delay would lose.
    pub without_watermark: Recipe,
    /// A start for each way to cut batches.
    pub cuts: Cuts,
    pub audit: FirstAudit,
    /// A column of few values to measure rates by.
    pub group: Option<String>,
    pub faults: FaultColumns,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Cuts {
    pub rows: BatchCut,
    pub column: BatchCut,
    pub arrival_time: BatchCut,
}

#[derive(Debug, Serialize, TS)]
pub struct FirstAudit {
    pub by: Vec<String>,
    /// What names a delivery, and what names an event.
    pub identities: [Vec<String>; 2],
}

/// None is a computed column, since a fault rewrites cells.
#[skip_serializing_none]
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct FaultColumns {
    pub key: String,
    pub message_id: Option<String>,
    pub event_time: Option<String>,
}

pub fn any_row(keys: Vec<String>) -> Recipe {
    Recipe::new(&drop_duplicates::STRATEGY, keys)
}

pub fn best_row(recipe: Recipe, order_by: Vec<OrderTerm>) -> Recipe {
    Recipe {
        strategy: &window::STRATEGY,
        function: Some(WindowFunction::RowNumber),
        order_by: Some(order_by),
        ..recipe
    }
}

pub fn largest_first(column: String) -> OrderTerm {
    OrderTerm { column: Some(column), direction: Some(Direction::Desc), ..Default::default() }
}

impl FirstSettings {
    /// `safe_key` removes only copies. `offer` is an envelope's first.
    pub fn new(table: &Table, guess: &Guess, safe_key: &[String], offer: Option<&Offer>) -> Self {
        let proved = offer.filter(|offer| offer.removes_only_copies);
        let safe = proved.map_or_else(|| any_row(safe_key.to_vec()), |offer| offer.recipe.clone());
        // An audit removes nothing, so it can go by an id that is not proved.
        let event = offer.map(|it| &it.recipe).filter(|it| it.order_by.is_none() && it.computed == safe.computed);
        let event = event.unwrap_or(&safe).keys.clone();
        let sample = &guess.sample;
        let name = |column: usize| table.fields[column].name.clone();
        let is_in_key = |column: usize| safe.keys.contains(&table.fields[column].name);
        let first = |test: &dyn Fn(usize, &SampledColumn) -> bool| {
            such_that(sample.columns.len(), &|column| test(column, &sample.columns[column])).first().copied()
        };

        let mut orderings = Vec::from_iter(names_of(table, &guess.order_by).into_iter().map(largest_first));
        orderings.push(OrderTerm { column: None, completeness: Some(Vec::new()), ..largest_first(String::new()) });
        let unused = guess.order_by.iter().take_while(|&&column| is_in_key(column)).count();
        let order_by = vec![orderings[unused].clone()];

        let event_time = guess.event_time.first().copied();
        let broker_time = broker_time(sample);
        let arrival = broker_time
            .or(first(&|_, it| it.role == Role::ArrivalTime))
            .or(first(&|column, it| it.shape.is_time() && Some(column) != event_time))
            .or(event_time)
            .unwrap_or(0);
        let batch = first(&|_, it| it.name.names_a_batch());
        let label = batch.or(first(&|_, it| it.name.has("batch") || it.role == Role::Added));
        let cuts = Cuts {
            rows: BatchCut { rows: Some(round_count(sample.table_rows.div_ceil(BATCHES))), ..Default::default() },
            column: BatchCut { column: Some(name(label.unwrap_or(0))), ..Default::default() },
            arrival_time: by_arrival(name(arrival), sample, &|row| time_at(table, arrival, row)),
        };
        let batches = match (batch, broker_time) {
            (Some(_), _) => &cuts.column,
            (None, Some(_)) => &cuts.arrival_time,
            (None, None) => &cuts.rows,
        };
        let streaming = |event_time: Option<String>| {
            let strategy = if event_time.is_some() { &within_watermark::STRATEGY } else { safe.strategy };
            let (batches, format, unreadable, delay, idle_batches) = (batches.clone(), None, None, None, None);
            let stream = StreamOptions { batches, event_time, format, unreadable, delay, idle_batches };
            Recipe { strategy, stream: Some(stream), ..safe.clone() }
        };
        let latest_stream = event_time.map(|column| {
            // Twice the sampled span, which may miss the file's ends.
            let span = sampled_span(sample, &|row| time_at(table, column, row));
            Recipe {
                strategy: &map_groups_with_state::STRATEGY,
                keep: Some(Keep::Latest),
                timeout: Some(interval::spell(interval::round_above(2 * span))),
                ..streaming(Some(name(column)))
            }
        });

        let is_group = |column: usize, it: &SampledColumn| {
            matches!(it.shape, Shape::Code | Shape::Words) && it.repeats >= 0.7 && !is_in_key(column)
        };
        // Any other column may vary within a key, and grouping by it would hide those duplicates.
        let audience = first(&|column, it| is_group(column, it) && it.name.mentions("consumer topic subscri"));
        let delivery = guess.keys.iter().find(|key| guess.names_a_delivery(key)).cloned().or(log_position(sample));

        let stored = |test: &dyn Fn(usize, &SampledColumn) -> bool| {
            first(&|column, it| table.fields[column].origin != Origin::Computed && test(column, it)).map(name)
        };
        let faults = FaultColumns {
            key: stored(&|column, _| is_in_key(column)).unwrap_or_else(|| name(0)),
            message_id: stored(&|_, it| {
                it.name.mentions("msg message offset delivery") && !it.shape.is_time() && it.shape != Shape::Unusable
            }),
            event_time: stored(&|column, _| Some(column) == event_time).or(stored(&|_, it| it.shape.is_time())),
        };
        Self {
            stream: streaming(event_time.map(name)),
            latest_stream,
            without_watermark: streaming(None),
            audit: FirstAudit {
                by: names_of(table, audience.as_slice()),
                identities: [names_of(table, &delivery.unwrap_or_default()), event],
            },
            group: first(&is_group).map(name),
            best_row: best_row(safe.clone(), order_by.clone()),
            any_row: Recipe { order_by: Some(order_by), ..safe.clone() },
            orderings,
            cuts,
            faults,
        }
    }
}

/// A dump of several partitions lists them in chunks, so only the broker's time says in which order a consumer would
/// have met its rows.
fn broker_time(sample: &Sample) -> Option<usize> {
    let partition = log_position(sample).and(sample.named("partition"))?;
    let is_known =
        |column: usize| sample.columns[column].shape == Shape::Instant && sample.columns[column].nulls == 0.0;
    let times = such_that(sample.columns.len(), &is_known);
    let arrival = times.iter().find(|&&time| sample.columns[time].role == Role::ArrivalTime);
    let time = arrival.or(times.iter().find(|&&time| sample.columns[time].name.is("ts timestamp")));
    time.copied().filter(|_| sample.columns[partition].values > 1)
}

/// From the earliest of the sampled times to the latest. A few stray times don't stretch it.
fn sampled_span(sample: &Sample, time: &dyn Fn(u32) -> Option<i64>) -> i64 {
    let rows = sample.rows.iter().step_by(sample.rows.len() / 200 + 1);
    let times = Vec::from_iter(rows.filter_map(|&row| time(row)));
    let times = crate::work::sorted_by(&times, |a, b| a.cmp(b));
    let strays = times.len() / 50;
    times.get(strays).map_or(0, |early| times[times.len() - 1 - strays] - early)
}

/// With a round interval that cuts the sampled times into about `BATCHES`.
pub fn by_arrival(column: String, sample: &Sample, time: &dyn Fn(u32) -> Option<i64>) -> BatchCut {
    let every = interval::spell(interval::round_above(sampled_span(sample, time) / BATCHES as i64));
    BatchCut { arrival_time: Some(column), every: Some(every), ..Default::default() }
}

/// To one significant digit, and at least 1.
fn round_count(count: usize) -> usize {
    let unit = 10usize.pow(count.max(1).ilog10());
    ((count + unit / 2) / unit * unit).max(1)
}
