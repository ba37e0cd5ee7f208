//! The ways in which pipelines make duplicates, done to any table on purpose.

use std::ops::Range;
use std::rc::Rc;

use serde::Deserialize;
use ts_rs::TS;

use super::draft::{Draft, Record};
use crate::engine::stream::arrival::Arrival;
use crate::error::{CallError, FaultNeed, Result};
use crate::plan::Batches;
use crate::plan::recipe::StreamOptions;
use crate::random::Random;
use crate::read::limits::check_shape;
use crate::table::column::Column;
use crate::table::{Field, Origin, Table};
use crate::values::interval::DAY;
use crate::values::{MISSING, Purpose};
use crate::work::Slices;

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum FaultKind {
    /// One row in ten is sent again soon after.
    Retries,
    /// All rows come a second time.
    DoubleLoad,
    /// A restart reads the last sixth of the rows before it again.
    Restart,
    /// As a restart, but each copy has a new message id.
    BrokerReplay,
    /// One row in twenty arrives much later.
    LateArrivals,
    /// One row is stamped a day ahead.
    FastClock,
    /// From some row on, keys are written another way, and the last rows before it are sent again like that.
    SchemaChange,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Fault {
    pub fault: FaultKind,
    /// The same seed gives the same rows.
    pub seed: u32,
    /// For a schema change: the column to write another way. A new column, `KEY_original`, keeps the old spelling.
    pub key: Option<String>,
    /// For a broker replay: the column of message ids. Without one, a column `delivery_id` is added.
    pub message_id: Option<String>,
    /// Names the event time, and the column that says when a row arrives.
    pub stream: Option<StreamOptions>,
}

impl Fault {
    /// The columns that it names.
    pub fn names(&self) -> Vec<String> {
        let of_stream =
            self.stream.iter().flat_map(|it| [&it.event_time, &it.batches.column, &it.batches.arrival_time]);
        [&self.key, &self.message_id].into_iter().chain(of_stream).flatten().cloned().collect()
    }
}

struct Injection {
    draft: Draft,
    random: Random,
    rows: usize,
    /// The column, if any, that places a row in the stream.
    arrival: Vec<usize>,
    /// Records to place, each after a position.
    placed: Vec<(usize, Record)>,
}

pub async fn inject(mut table: Rc<Table>, fault: &Fault) -> Result<Draft> {
    let rows = Some(table.rows).filter(|&rows| rows > 0).ok_or(CallError::FaultLacks(FaultNeed::Rows))?;
    let key = || fault.key.as_deref().ok_or(CallError::FaultLacks(FaultNeed::Key));
    let added = match fault.fault {
        FaultKind::BrokerReplay if fault.message_id.is_none() => Some(Field::text(DELIVERY_ID, Rc::new(DeliveryIds))),
        FaultKind::SchemaChange => {
            let field = table.fields[table.find(key()?)?].clone();
            let origin = if field.origin == Origin::FileName { Origin::FileName } else { Origin::File };
            Some(Field { name: format!("{}_original", key()?), origin, ..field })
        }
        _ => None,
    };
    if let Some(added) = added.filter(|added| table.find(&added.name).is_err()) {
        table = Rc::new(table.edited(table.fields.iter().cloned().chain([added]).collect(), rows));
    }
    let mut injection = Injection {
        draft: Draft::new(table.clone()),
        random: Random(fault.seed.into()),
        rows,
        arrival: Vec::new(),
        placed: Vec::new(),
    };
    if let Some(StreamOptions { batches, .. }) = &fault.stream {
        let arrival = Arrival::new(&table, Batches::of(&table, batches)?).await?;
        injection.draft.order = (0..rows).map(|position| arrival.row_at(position) as Record).collect();
        injection.arrival =
            table.find_all(batches.column.as_ref().or(batches.arrival_time.as_ref()).cloned().as_slice())?;
    }
    match fault.fault {
        FaultKind::Retries => injection.scatter(10, 0..rows.div_ceil(50) + 2, true).await,
        FaultKind::LateArrivals => injection.scatter(20, rows.div_ceil(4)..rows.div_ceil(2) + 1, false).await,
        FaultKind::DoubleLoad => {
            check_shape(2 * rows, 0)?;
            injection.resend(0..rows).await;
        }
        FaultKind::Restart => {
            injection.overlap().await;
        }
        FaultKind::BrokerReplay => {
            let column = table.find(fault.message_id.as_deref().unwrap_or(DELIVERY_ID))?;
            injection.overlap().await;
            let copies = injection.placed.iter().map(|&(_, copy)| copy).collect();
            injection.rewrite(copies, column, |id| format!("{id}-r{}", fault.seed)).await;
        }
        FaultKind::SchemaChange => {
            let column = table.find(key()?)?;
            let change = injection.overlap().await;
            let after = injection
                .placed
                .iter()
                .map(|&(_, copy)| copy)
                .chain(injection.draft.order[change..].iter().copied())
                .collect();
            injection.rewrite(after, column, respell).await;
        }
        FaultKind::FastClock => {
            let stream =
                fault.stream.as_ref().and_then(|stream| Some((stream.event_time.as_ref()?, stream.value_options())));
            let (name, options) = stream.ok_or(CallError::FaultLacks(FaultNeed::EventTime))?;
            let column = table.find(name)?;
            let read = table.values(column, Purpose::Time, options).await?;
            let (times, start) = (read.instants()?, injection.random.within(rows / 4..rows / 2));
            let timed =
                injection.draft.order[start..].iter().copied().find(|&record| times[record as usize] != MISSING);
            let record = timed.ok_or(CallError::FaultLacks(FaultNeed::TimedRows))?;
            injection.draft.set_time(record, column, times[record as usize] + DAY, read.reading.format);
        }
    }
    Ok(injection.finish())
}

impl Injection {
    /// Makes `record` arrive just after the row at `position`.
    fn place(&mut self, record: Record, position: usize) {
        self.draft.carry(record, self.draft.order[position], &self.arrival);
        self.placed.push((position, record));
    }

    /// Takes one row from each run of `every`, and sends it, or a copy of it, some `distance` later.
    async fn scatter(&mut self, every: usize, distance: Range<usize>, as_copy: bool) {
        let reach = if as_copy { self.rows } else { (self.rows - distance.start).max(1) };
        let send = |run: usize| {
            let from = self.random.within(run * every..reach.min((run + 1) * every));
            let record = self.draft.order[from];
            let record = if as_copy { self.draft.copy(Some(record)) } else { record };
            let to = (from + self.random.within(distance.clone())).min(self.rows - 1);
            self.place(record, to);
        };
        Slices::new("Injecting a fault", reach.div_ceil(every)).for_each(send).await;
    }

    /// Sends a range of rows again, straight after its last.
    async fn resend(&mut self, positions: Range<usize>) {
        let last = positions.end - 1;
        let send = |position| {
            let copy = self.draft.copy(Some(self.draft.order[position]));
            self.place(copy, last);
        };
        Slices::of("Injecting a fault", positions).for_each(send).await;
    }

    /// Resends the rows before some position past the middle, and returns that position.
    async fn overlap(&mut self) -> usize {
        let end = self.random.within(self.rows / 2..self.rows * 4 / 5) + 1;
        self.resend(end.saturating_sub(self.rows.div_ceil(6))..end).await;
        end
    }

    async fn rewrite(&mut self, records: Vec<Record>, column: usize, spell: impl Fn(&str) -> String) {
        let write = |index: usize| {
            self.draft.set(records[index], column, self.draft.text(records[index], column).as_deref().map(&spell))
        };
        Slices::new("Injecting a fault", records.len()).for_each(write).await;
    }

    fn finish(mut self) -> Draft {
        let moved: hashbrown::HashSet<Record> =
            self.placed.iter().map(|&(_, record)| record).filter(|&record| (record as usize) < self.rows).collect();
        let mut placed = crate::work::sorted_by(&self.placed, |a, b| a.0.cmp(&b.0)).into_iter().peekable();
        for (position, record) in std::mem::take(&mut self.draft.order).into_iter().enumerate() {
            self.draft.order.extend(Some(record).filter(|record| !moved.contains(record)));
            self.draft.order.extend(
                std::iter::from_fn(|| placed.next_if(|&(after, _)| after == position)).map(|(_, record)| record),
            );
        }
        self.draft
    }
}

/// The other letter case or, where there are no letters, leading zeros.
fn respell(key: &str) -> String {
    [key.to_uppercase(), key.to_lowercase()]
        .into_iter()
        .find(|other| other != key)
        .unwrap_or_else(|| format!("00{key}"))
}

const DELIVERY_ID: &str = "delivery_id";

struct DeliveryIds;

impl Column for DeliveryIds {
    fn text(&self, row: usize) -> Option<std::borrow::Cow<'_, str>> {
        Some(format!("m{}", row + 1).into())
    }
}
