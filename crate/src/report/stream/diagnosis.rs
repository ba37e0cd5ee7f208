//! What to know before trusting a stream's outcome: what stands for arrival, whether idleness matters, and whether a
//! fast clock drags the watermark.

use std::cmp::Ordering;
use std::rc::Rc;

use serde::Serialize;
use ts_rs::TS;

use super::what_if::Harm;
use crate::engine::run::Run;
use crate::engine::stream::Stream;
use crate::engine::stream::watermark::Clock;
use crate::engine::verdicts::{FIRST_LOST, Fate, Verdicts};
use crate::error::Result;
use crate::plan::Batches;
use crate::table::column::Value;
use crate::values::interval::{self, SECOND};
use crate::values::{MISSING, time};
use crate::words::{counted, row_number};
use crate::work::Slices;

const ROWS_NAMED: usize = 12;
/// A row is judged against this many rows around it.
const NEIGHBOURS: usize = 256;
/// Of these on each side, most must lie behind it. That tells a fast clock from a gap, or from a new start.
const NEAREST: usize = 16;

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Diagnosis {
    pub arrival: ArrivalOrder,
    /// Null if an idle and a busy stream give every row the same verdict.
    pub idleness: Option<Idleness>,
    pub far_future: Option<FarFuture>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ArrivalOrder {
    /// False where the order says nothing about lateness.
    pub is_telling: bool,
    pub text: String,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Idleness {
    /// The first few rows that come out in one case only.
    pub rows: Vec<usize>,
    pub row_count: usize,
    pub idle: Harm,
    pub busy: Harm,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FarFuture {
    /// The first few.
    pub rows: Vec<usize>,
    /// What they cost, against the same stream with their times in line with their neighbours'.
    pub late_rows: usize,
    pub lost_keys: usize,
    pub text: String,
}

impl Run {
    pub async fn diagnose(&self) -> Result<Diagnosis> {
        let stream = &self.timeline()?.stream;
        let mut diagnosis = Diagnosis { arrival: self.arrival_order(stream).await, idleness: None, far_future: None };
        if let Clock::Watermark { delay, idle } = stream.clock {
            diagnosis.idleness = self.idleness(stream, delay).await;
            diagnosis.far_future = self.far_future(stream, delay, idle).await;
        }
        Ok(diagnosis)
    }

    pub(super) async fn arrival_order(&self, stream: &Stream) -> ArrivalOrder {
        let (table, source) = (&self.job.table, self.job.plan.stream.as_ref().expect("a stream has its source"));
        let (event_time, key) = (source.event_time.map(|time| time.column), self.job.key_spec.columns[0]);
        let name = |column: usize| &table.fields[column].name;
        let (declared, basis) = match source.batches {
            Batches::Trigger { time, .. } => {
                (Some(time.column), format!("Rows arrive in the order of {}.", name(time.column)))
            }
            Batches::Column(at) => {
                (Some(at), format!("File order stands for arrival, with a new batch where {} changes.", name(at)))
            }
            Batches::Rows(_) => (None, "File order stands for arrival.".into()),
        };
        let is_declared = declared.is_some() && declared != event_time && declared != Some(key);
        let row = |position| stream.arrival.row_at(position);
        let time = |position| Some(stream.time(row(position))).filter(|&time| time != MISSING);
        let key_value = |position| Some(table.fields[key].cells.value(row(position))).filter(|value| !value.is_null());
        // Numbers written as text sort by length first.
        let by_length = |position| {
            key_value(position).map(|value| (if let Value::Bytes(bytes) = &value { bytes.len() } else { 0 }, value))
        };
        let sorted_by = match event_time {
            _ if is_declared => None,
            Some(column) if is_sorted(table.rows, time).await => Some(column),
            _ => (is_sorted(table.rows, key_value).await || is_sorted(table.rows, by_length).await).then_some(key),
        };
        let Some(column) = sorted_by else { return ArrivalOrder { is_telling: true, text: basis } };
        let text = format!(
            "{basis} But the rows are sorted by {}, which says nothing about how late they came. Cut the batches by a \
             column that holds each row's arrival time.",
            table.fields[column].name
        );
        ArrivalOrder { is_telling: false, text }
    }

    async fn idleness(&self, stream: &Stream, delay: i64) -> Option<Idleness> {
        let (idle, busy) = (self.rerun(stream, delay, true).await, self.rerun(stream, delay, false).await);
        let mut differing = (0..self.job.table.rows)
            .filter(|&row| idle.verdicts.fates[row].emits() != busy.verdicts.fates[row].emits());
        let rows: Vec<usize> = differing.by_ref().take(ROWS_NAMED).collect();
        let row_count = rows.len() + differing.count();
        (row_count > 0).then(|| Idleness { rows, row_count, idle: Harm::of(&idle), busy: Harm::of(&busy) })
    }

    async fn far_future(&self, stream: &Stream, delay: i64, idle: bool) -> Option<FarFuture> {
        let outliers = outliers(stream, self.job.table.rows, delay).await;
        let levels = &self.timeline.as_ref()?.schedule.levels;
        let set_watermark = |row: usize| levels.iter().any(|level| level.source as usize == row);
        let &(first, usual) = outliers.iter().take(ROWS_NAMED).find(|&&(row, _)| set_watermark(row))?;
        let mut times = stream.times.as_deref()?.clone();
        for &(row, usual) in &outliers {
            times[row] = usual;
        }
        let mended = self.rerun(&Stream { times: Some(Rc::new(times)), ..stream.clone() }, delay, idle).await.verdicts;
        let late = |verdicts: &Verdicts| verdicts.fates.iter().filter(|&&fate| fate == Fate::Late).count();
        let late_rows = late(&self.verdicts).saturating_sub(late(&mended));
        let lost_keys = self.verdicts.count(FIRST_LOST).saturating_sub(mended.count(FIRST_LOST));
        let ahead = interval::spell(stream.time(first) - usual);
        let text = format!(
            "Row {} is stamped {}, about {} ahead of the rows around it{}. That drags the watermark forward: {} \
             dropped as late and {} lost because of it.",
            row_number(first),
            time::spell(stream.time(first)),
            Vec::from_iter(ahead.split(' ').take(4)).join(" "),
            if outliers.len() > 1 {
                format!(", and {} like it", counted(outliers.len() - 1, "more row"))
            } else {
                String::new()
            },
            counted(late_rows, "row"),
            counted(lost_keys, "key"),
        );
        Some(FarFuture {
            rows: outliers.iter().take(ROWS_NAMED).map(|&(row, _)| row).collect(),
            late_rows,
            lost_keys,
            text,
        })
    }
}

/// Whether the values that are present only rise or only fall, and do so more than once.
async fn is_sorted<T: Ord>(rows: usize, value_at: impl Fn(usize) -> Option<T>) -> bool {
    let (mut previous, mut direction, mut changes) = (None, Ordering::Equal, 0);
    let mut slices = Slices::new("Checking the order", rows);
    while let Some(slice) = slices.next().await {
        for value in slice.filter_map(&value_at) {
            let step = previous.as_ref().map_or(Ordering::Equal, |previous| value.cmp(previous));
            if step.is_ne() && step == direction.reverse() {
                return false;
            }
            (direction, changes, previous) = (direction.then(step), changes + usize::from(step.is_ne()), Some(value));
        }
    }
    changes > 1
}

/// Rows far ahead of their neighbours, each with the time that is usual there.
async fn outliers(stream: &Stream, rows: usize, delay: i64) -> Vec<(usize, i64)> {
    let times = |positions: std::ops::Range<usize>| {
        positions.map(|position| stream.time(stream.arrival.row_at(position))).filter(|&time| time != MISSING)
    };
    let mut outliers = Vec::new();
    let visit = |block: usize| {
        let positions = block * NEIGHBOURS..rows.min((block + 1) * NEIGHBOURS);
        let mut sorted: Vec<i64> = times(positions.end.saturating_sub(NEIGHBOURS)..positions.end).collect();
        sorted.sort_unstable();
        let Some(last) = sorted.len().checked_sub(1) else { return };
        // From the lower half alone, which fast clocks don't stretch.
        let usual = sorted[last / 2];
        let fence = usual.saturating_add((usual - sorted[last / 4]).saturating_mul(12).max(2 * delay).max(SECOND));
        for position in positions {
            let row = stream.arrival.row_at(position);
            let is_mostly_behind = |others: std::ops::Range<usize>| {
                2 * times(others.clone()).filter(|&time| time <= fence).count() > times(others).count()
            };
            if stream.time(row) > fence
                && is_mostly_behind(position + 1..rows.min(position + NEAREST))
                && (position == 0 || is_mostly_behind(position.saturating_sub(NEAREST)..position))
            {
                outliers.push((row, usual));
            }
        }
    };
    Slices::new("Looking for fast clocks", rows.div_ceil(NEIGHBOURS)).costing(NEIGHBOURS).for_each(visit).await;
    outliers
}
