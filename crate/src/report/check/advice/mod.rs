//! Likely keys, ordering columns and event-time columns, judged from a sample of the rows and from names.
//!
//! The first key is the exception: it is proved on the whole table to remove only copies.

mod candidates;
mod copies;
mod delivery;
#[cfg_attr(not(feature = "code"), path = "envelopes/lean.rs")]
mod envelopes;
pub mod first_settings;
#[cfg(feature = "full")]
mod large;
pub mod nesting;
pub mod roles;
mod sample;
pub mod shape;

use std::rc::Rc;

use serde::Serialize;
use serde_with::skip_serializing_none;
use ts_rs::TS;

use super::{best, ids_among, key_names, names_of, repeating, share};
use crate::error::Result;
use crate::plan::recipe::Recipe;
use crate::table::Table;
use crate::table::block::differing_pairs;
use crate::table::keys::KeySpec;
use crate::table::sieve::Repeat;
use crate::work::{Slices, gather};
use copies::OwnId;
#[cfg(feature = "full")]
pub use delivery::is_rounded;
use envelopes::Envelopes;
use first_settings::{FirstSettings, any_row, best_row, largest_first};
use roles::Role;
use sample::{Sample, SampledColumn};

const LISTED_COLUMNS: usize = 3;

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct KeyAdvice {
    /// How many rows the counts are of: all of the table's, or a sample.
    pub counted_rows: usize,
    /// The table is too large to compare whole rows, so the first key and the first settings can't be run, and the
    /// user must say what one record is. The counts are then of a sample, always.
    pub asks_for_key: bool,
    /// The first removes only copies, on the whole table. The others follow, the likeliest first.
    pub keys: Vec<KeyCandidate>,
    /// The only columns in which a copy can differ from its original.
    pub delivery_columns: Vec<String>,
    /// Columns that could say which version of a record is the latest.
    pub order_by: Vec<ColumnCandidate>,
    pub event_time: Vec<ColumnCandidate>,
    /// What one record is in a known envelope, such as a Kafka dump or a Debezium change log.
    pub offers: Vec<Offer>,
    pub first_settings: FirstSettings,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Offer {
    /// Such as "One event" or "Current state".
    pub name: &'static str,
    pub detail: String,
    pub recipe: Recipe,
    /// Proved on the whole table. Such an offer is the first, and the first settings are made from it.
    pub removes_only_copies: bool,
}

#[skip_serializing_none]
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct KeyCandidate {
    /// Empty means every column.
    pub columns: Vec<String>,
    /// Rows after the first of their key.
    pub duplicate_rows: usize,
    pub duplicate_rate: f64,
    /// With `asksForKey`, for the likeliest keys of advice that is not sampled: `duplicateRows` of the whole table.
    #[cfg(feature = "full")]
    pub duplicate_rows_in_table: Option<usize>,
    /// It seems to number deliveries, not records, so a replay would get a new value.
    pub per_delivery: bool,
    /// Absent if all of `duplicateRows` are copies.
    pub differing: Option<Differing>,
    /// Keeps the latest row of each key, where `differing` knows which that is.
    pub keep_latest: Option<Recipe>,
}

/// The rows that a key would remove though they are no copies.
#[skip_serializing_none]
#[derive(Debug, Serialize, TS)]
#[ts(optional_fields)]
pub struct Differing {
    pub rows: usize,
    /// Those in which they differ from their key's first row.
    pub columns: Vec<String>,
    /// The one of them that seems to say which row is the newest.
    pub latest: Option<String>,
}

/// The counts are of the first key together with this column: the duplicates that it can't tell apart.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ColumnCandidate {
    pub column: String,
    pub duplicate_rows: usize,
    pub duplicate_rate: f64,
}

/// The advice as column numbers, before anything is counted.
pub struct Guess {
    sample: Sample,
    envelopes: Envelopes,
    own_id: Option<OwnId>,
    /// The likeliest first, whatever it would remove.
    pub keys: Vec<Vec<usize>>,
    pub order_by: Vec<usize>,
    pub event_time: Vec<usize>,
}

impl Guess {
    /// Takes a bounded time, whatever the table's size.
    pub async fn of(table: &Table) -> Self {
        let (table_rows, table) = (table.rows, table.excerpt().map_or(table, |excerpt| excerpt));
        let mut sample = Sample::of(table, table_rows).await;
        let envelopes = Envelopes::find(table, &mut sample);
        let own_id = envelopes.own_id(&sample).or_else(|| copies::find_own_id(table, &mut sample));
        let keys = candidates::likely_keys(&sample, own_id.as_ref(), table.own_columns()).await;
        #[cfg(feature = "full")]
        let keys = with_period(table, keys);
        let (mut order_by, mut event_time) =
            (fit_for(&sample, roles::as_ordering), fit_for(&sample, roles::as_event_time));
        // A time in the key tells records apart, not versions.
        let is_in_key = |column: &usize| !table.is_whole_row(&keys[0]) && is_among(&keys[0], *column);
        order_by.retain(|column| !is_in_key(column) || sample.columns[*column].role.is_version());
        order_by.truncate(LISTED_COLUMNS);
        event_time.truncate(LISTED_COLUMNS);
        Self { sample, envelopes, own_id, keys, order_by, event_time }.knowing_its_log(table).await
    }

    /// The likeliest key as it would be on local time.
    pub fn calendar_key(&self) -> Option<Vec<usize>> {
        candidates::on_the_calendar(&self.sample, &self.keys[0])
    }

    pub fn role(&self, column: usize) -> Role {
        self.sample.columns.get(column).map_or(Role::Other, |it| it.role)
    }

    pub fn shape(&self, column: usize) -> shape::Shape {
        self.sample.columns.get(column).map_or(shape::Shape::Unusable, |it| it.shape)
    }

    /// The share of the sampled rows that repeat an earlier value of the column.
    pub fn repeats(&self, column: usize) -> f64 {
        self.sample.columns.get(column).map_or(1.0, |it| it.repeats)
    }

    /// For a column that the user's key shows to be new in each load.
    pub fn mark_as_delivery_id(&mut self, column: usize) {
        self.sample.columns[column].role = Role::DeliveryId;
    }

    /// Whether a key seems to number deliveries, so that a replay gets a new value.
    fn names_a_delivery(&self, key: &[usize]) -> bool {
        let is_position = copies::log_position(&self.sample).is_some_and(|position| position == key);
        matches!(key, &[column] if self.role(column) == Role::DeliveryId) || is_position && self.own_id() != Some(key)
    }

    /// The columns that hold a row's single values: a parent's members in its place.
    pub fn leaves(&self, table: &Table) -> Vec<usize> {
        self.sample.nesting.parts(table, &|_| true)
    }

    pub fn has_members(&self, column: usize) -> bool {
        self.sample.nesting.has_members(column)
    }

    /// Whether `column` is one of `others`, or lies inside one.
    pub fn is_covered(&self, column: usize, others: &[usize]) -> bool {
        let sample = &self.sample;
        std::iter::successors(Some(column), |&it| sample.nesting.parent(it)).any(|it| is_among(others, it))
    }

    /// Whether the row has the id that seems to name its event.
    pub fn has_own_id(&self, table: &Table, row: usize) -> bool {
        self.own_id.as_ref().is_some_and(|own| own.is_set(table, row as u32))
    }

    /// What seems to name one event, however often it is delivered.
    pub fn own_id(&self) -> Option<&[usize]> {
        self.own_id.as_ref().map(|it| &*it.columns)
    }
}

/// Also lists the likeliest key within each dated partition: a sample of large snapshots rarely meets a key twice.
#[cfg(feature = "full")]
fn with_period(table: &Table, mut keys: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    let mut dated = table.partition_columns();
    dated.retain(|&column| roles::names_a_period(table, column));
    let within = such_that(table.fields.len(), &|column| is_among(&keys[0], column) || is_among(&dated, column));
    if !keys.contains(&within) {
        keys.insert(1, within);
    }
    keys
}

/// The numbers below `count` that pass `test`. Like `ranked`, it is compiled once, to keep the lean engine small.
#[inline(never)]
fn such_that(count: usize, test: &dyn Fn(usize) -> bool) -> Vec<usize> {
    (0..count).filter(|&at| test(at)).collect()
}

/// At most `limit` of the numbers below `count` that have a score, the highest first.
#[inline(never)]
fn ranked(count: usize, limit: usize, score: &dyn Fn(usize) -> Option<f64>) -> Vec<usize> {
    let scored = (0..count).filter_map(|at| Some((at, score(at)?)));
    best(scored, limit, |(_, score)| *score).into_iter().map(|(at, _)| at).collect()
}

/// `contains` would be unrolled at each use.
#[inline(never)]
fn is_among(columns: &[usize], column: usize) -> bool {
    columns.contains(&column)
}

fn fit_for(sample: &Sample, fit: fn(&SampledColumn) -> f64) -> Vec<usize> {
    ranked(sample.columns.len(), usize::MAX, &|column| Some(fit(&sample.columns[column])).filter(|&fit| fit > 0.0))
}

pub async fn advise(whole: &Rc<Table>, exact: bool) -> Result<KeyAdvice> {
    let guess = Guess::of(whole).await;
    let (asks_for_key, table) = whole.excerpt().map_or((false, whole), |excerpt| (true, excerpt));
    let safe = if asks_for_key { table.own_columns() } else { guess.safe_key(table).await };
    let rows = if exact { Rc::new((0..table.rows as u32).collect()) } else { guess.sample.rows.clone() };
    let cached = if exact { table.key_ids(&KeySpec::exact(safe.clone())).await.ok() } else { None };
    let copies = match cached {
        Some(ids) => ids,
        None => Rc::new(ids_among(table, &safe, &rows).await),
    };
    let (copied, again) = (gather(&rows, &repeating(&copies).await), gather(&rows, &copies.repeats));
    let repeats_in =
        async |columns: &[usize], rows: &[u32]| table.repeats_among(&table.cells_of(columns), rows.to_vec()).await;
    let copies_alike_in = async |columns: &[usize]| {
        let more = columns.iter().copied().filter(|column| safe.binary_search(column).is_err());
        match Vec::from_iter(safe.iter().copied().chain(more)) {
            wider if wider.len() == safe.len() => again.len(),
            wider => repeats_in(&wider, &copied).await.len(),
        }
    };
    let name = |&column: &usize| table.fields[column].name.clone();
    let orderings = fit_for(&guess.sample, roles::as_ordering);

    let mut keys = Vec::new();
    for columns in [&safe].into_iter().chain(guess.keys.iter().filter(|key| **key != safe)) {
        let (mut duplicate_rows, mut differing) = (copies_alike_in(columns).await, None);
        if !safe.iter().all(|column| columns.binary_search(column).is_ok()) {
            let repeats = repeats_in(columns, &rows).await;
            if repeats.len() > duplicate_rows {
                let mut others = guess.leaves(table);
                others.retain(|&column| !is_among(columns, column));
                let varying = differing_columns(table, others, &repeats, &again).await;
                let latest = orderings.iter().find(|column| is_among(&varying, **column)).map(name);
                let columns = names_of(table, &varying);
                differing = Some(Differing { rows: repeats.len() - duplicate_rows, columns, latest });
                duplicate_rows = repeats.len();
            }
        }
        let latest = differing.as_ref().and_then(|it| it.latest.clone());
        let keep_latest = latest.map(|it| best_row(any_row(key_names(table, columns)), vec![largest_first(it)]));
        keys.push(KeyCandidate {
            columns: key_names(table, columns),
            duplicate_rows,
            duplicate_rate: share(duplicate_rows, rows.len()),
            #[cfg(feature = "full")]
            duplicate_rows_in_table: None,
            per_delivery: guess.names_a_delivery(columns),
            differing,
            keep_latest,
        });
    }
    let mut lists = [Vec::new(), Vec::new()];
    for (list, columns) in lists.iter_mut().zip([&guess.order_by, &guess.event_time]) {
        for column in columns {
            let duplicate_rows = copies_alike_in(&[*column]).await;
            let duplicate_rate = share(duplicate_rows, rows.len());
            list.push(ColumnCandidate { column: name(column), duplicate_rows, duplicate_rate });
        }
    }
    let [order_by, event_time] = lists;
    let is_carrier = |column| guess.role(column).is_per_delivery() && guess.role(column) != Role::Added;
    let mut carriers = guess.parts(table);
    carriers.retain(|&it| guess.own_id.is_some() && is_carrier(it) && !is_among(&safe, it));
    let delivery_columns = names_of(table, &carriers);
    let offers = guess.offers(table, &keys).await?;
    #[cfg(feature = "full")]
    let offers = if asks_for_key { offers.into_iter().map(large::unproved).collect() } else { offers };
    let mut first_settings = FirstSettings::new(table, &guess, &keys[0].columns, offers.first());
    guess.complete(table, &mut first_settings);
    let counted_rows = rows.len();
    let advice =
        KeyAdvice { counted_rows, asks_for_key, keys, delivery_columns, order_by, event_time, offers, first_settings };
    #[cfg(feature = "full")]
    if asks_for_key {
        return large::with_answers(advice, whole, exact).await;
    }
    Ok(advice)
}

/// Of `columns`, those in which a repeat differs from its key's first row, unless it is one of `copies`.
async fn differing_columns(table: &Table, mut columns: Vec<usize>, repeats: &[Repeat], copies: &[u32]) -> Vec<usize> {
    let mut alike = columns.clone();
    let mut slices = Slices::new("Comparing repeats", repeats.len()).costing(alike.len());
    while !alike.is_empty()
        && let Some(slice) = slices.next().await
    {
        let mut pairs = repeats[slice].to_vec();
        pairs.retain(|[row, _]| copies.binary_search(row).is_err());
        alike.retain(|&column| differing_pairs(&*table.fields[column].cells, &pairs).is_empty());
    }
    columns.retain(|column| alike.binary_search(column).is_err());
    columns
}
