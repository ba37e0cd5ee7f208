//! A stream stopped at one step: its figures so far, and its state store.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use ts_rs::TS;

use crate::engine::run::Run;
use crate::engine::stream::operator::{Expiry, FOREVER};
use crate::engine::stream::timeline::{Batch, Entry, Timeline, Totals};
use crate::engine::stream::watermark::{Clock, Level, NEVER};
use crate::engine::verdicts::{LEAKED, LOST};
use crate::error::Result;
use crate::table::NO_ROW;
use crate::values::MISSING;

/// The end of a batch or, with `rows`, the moment when that many of its rows are in and nothing is evicted yet.
#[skip_serializing_none]
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Step {
    pub batch: usize,
    pub rows: Option<usize>,
}

/// Times here are milliseconds since 1970, for drawing.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    /// The step asked for, moved into range.
    pub step: Step,
    pub batch: Batch,
    /// Positions in the order of arrival: of the batch's first row, and after the last row that is in.
    pub batch_start: usize,
    pub arrived_rows: usize,
    pub last_row: Option<usize>,
    pub so_far: Totals,
    pub removed_rows: usize,
    /// The watermark, or the retention's cut-off, and the row that set it.
    pub cutoff: Option<Cutoff>,
    pub delay_ms: Option<f64>,
    /// The first row's event time. Times on its day need no date.
    pub start_time: Option<f64>,
    /// The first few entries: those that this batch changed, then the others.
    pub state: Vec<StateRow>,
    pub state_rows: usize,
    pub evicted_rows: usize,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Cutoff {
    pub time: f64,
    pub row: u32,
    pub row_time: f64,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct StateRow {
    pub key: Vec<Option<String>>,
    pub row: u32,
    pub time: Option<f64>,
    pub expires: Option<f64>,
    pub from_batch: u32,
    pub evicted_in: Option<u32>,
    pub change: StateChange,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum StateChange {
    Evicted,
    Added,
    Renewed,
    Kept,
}

const WRITES_PER_LISTED: usize = 100;

pub fn millis(micros: i64) -> Option<f64> {
    (micros != MISSING && micros != FOREVER).then_some(micros as f64 / 1000.0)
}

impl Timeline {
    pub fn clamp(&self, step: Step) -> Result<Step> {
        let batch = self.check_batch(step.batch.min(self.figures.len().saturating_sub(1)))?;
        Ok(Step {
            batch,
            rows: step.rows.filter(|&rows| batch == step.batch && rows < self.schedule.positions(batch).len()),
        })
    }

    /// The positions of the step's batch that are in.
    pub fn arrived(&self, step: Step) -> Range<usize> {
        let positions = self.schedule.positions(step.batch);
        positions.start..step.rows.map_or(positions.end, |rows| positions.start + rows)
    }

    /// The step at which the row at `position` has just come in.
    pub fn step_after(&self, position: usize) -> Step {
        let batch = self.schedule.batch_at(position);
        let positions = self.schedule.positions(batch);
        Step { batch, rows: (position + 1 < positions.end).then(|| position + 1 - positions.start) }
    }

    /// The step of this stream at which `leader`, which may run other empty batches, stands.
    pub fn follow(&self, leader: &Timeline, step: Step) -> Step {
        let arrived = leader.arrived(step);
        match arrived.end.checked_sub(1) {
            _ if step.rows == Some(0) => Step { batch: self.schedule.batch_at(arrived.start), rows: Some(0) },
            Some(last) if !arrived.is_empty() => self.step_after(last),
            _ => Step { batch: self.schedule.batch_at(arrived.end).saturating_sub(1), rows: None },
        }
    }

    /// The time to show for an entry's expiry: for a timeout, its deadline.
    pub fn shown_expiry(&self, entry: &Entry) -> i64 {
        self.expiry(entry) - i64::from(matches!(self.stream.operator.expiry, Expiry::Timeout(_)))
    }
}

impl Run {
    pub fn snapshot(&self, step: Step, listed: usize) -> Result<Snapshot> {
        let timeline = self.timeline()?;
        let step = timeline.clamp(step)?;
        let (arrived, figures) = (timeline.arrived(step), timeline.figures[step.batch]);
        let so_far = timeline.totals_before(&self.verdicts, arrived.end);
        let written =
            &timeline.entries[..timeline.entries.partition_point(|entry| (entry.position as usize) < arrived.end)];
        let (old, new) = written.split_at(written.partition_point(|entry| (entry.from as usize) < step.batch));
        let evicted_rows = if step.rows.is_none() { figures.evicted as usize } else { 0 };
        let added = match figures.renewed {
            0 => new.len(),
            _ if step.rows.is_none() => figures.added as usize,
            _ => new.iter().filter(|entry| !entry.renews).count(),
        };
        let state_before = (figures.state + figures.evicted - figures.added) as usize;
        let Level { watermark, source, .. } = timeline.schedule.level(step.batch);
        let has_cutoff = source != NO_ROW && timeline.stream.clock != Clock::None;
        Ok(Snapshot {
            step,
            batch: timeline.batch(&self.verdicts, step.batch),
            batch_start: arrived.start,
            arrived_rows: arrived.end,
            last_row: arrived.clone().last().map(|position| timeline.stream.arrival.row_at(position)),
            so_far,
            removed_rows: arrived.end - (so_far.emitted_rows + so_far.filtered_rows + so_far.deleted_rows) as usize,
            start_time: millis(timeline.stream.time(timeline.stream.arrival.row_at(0))),
            delay_ms: timeline.stream.delay().and_then(millis),
            cutoff: has_cutoff.then(|| Cutoff {
                time: watermark as f64 / 1000.0,
                row: source,
                row_time: timeline.stream.time(source as usize) as f64 / 1000.0,
            }),
            state: self.list_state(timeline, step, (old, new), state_before + added, listed),
            state_rows: state_before + added - evicted_rows,
            evicted_rows,
        })
    }

    /// Up to `listed` entries of each kind of change, newest first in the search and oldest first in the list.
    fn list_state(
        &self,
        timeline: &Timeline,
        step: Step,
        (old, new): (&[Entry], &[Entry]),
        alive: usize,
        listed: usize,
    ) -> Vec<StateRow> {
        let batch = step.batch as u32;
        let figures = timeline.figures[step.batch];
        let renewed: hashbrown::HashSet<u32> = match step.rows {
            Some(_) => {
                new.iter().filter(|entry| entry.renews).map(|entry| self.job.keys.ids[entry.row as usize]).collect()
            }
            None => Default::default(),
        };
        let change = |entry: &Entry| match step.rows {
            _ if entry.until < batch => None,
            None if entry.until == batch => (!entry.replaced).then_some(StateChange::Evicted),
            _ if entry.from == batch => Some(if entry.renews { StateChange::Renewed } else { StateChange::Added }),
            _ => (!renewed.contains(&self.job.keys.ids[entry.row as usize])).then_some(StateChange::Kept),
        };
        // A large batch's last writes give enough to list.
        let skipped = new.len().saturating_sub(listed.saturating_mul(WRITES_PER_LISTED));
        // Once every entry that was alive in this batch is found, none lies further back.
        let (new, alive) = (&new[skipped..], alive - skipped);
        let mut found = [0; 4];
        let mut rows = Vec::new();
        for (entry, change) in old.iter().chain(new).rev().filter_map(|entry| Some((entry, change(entry)?))).take(alive)
        {
            found[change as usize] += 1;
            if found[change as usize] <= listed {
                rows.push(self.state_row(timeline, entry, change));
            }
            let evictions_left =
                step.rows.is_none() && found[StateChange::Evicted as usize] < listed.min(figures.evicted as usize);
            if found[StateChange::Kept as usize] >= listed && !evictions_left {
                break;
            }
        }
        rows.reverse();
        rows
    }

    fn state_row(&self, timeline: &Timeline, entry: &Entry, change: StateChange) -> StateRow {
        let cell =
            |&column: &usize| self.job.table.fields[column].cells.text(entry.row as usize).map(crate::words::shortened);
        StateRow {
            key: self.job.key_spec.columns.iter().take(8).map(cell).collect(),
            row: entry.row,
            time: millis(timeline.stream.time(entry.timed_by as usize)),
            expires: millis(timeline.shown_expiry(entry)),
            from_batch: entry.from,
            evicted_in: (entry.until != NEVER && !entry.replaced).then_some(entry.until),
            change,
        }
    }

    /// The entries of a row's key, oldest first.
    pub fn entries_of<'a>(&'a self, timeline: &'a Timeline, row: usize) -> impl DoubleEndedIterator<Item = &'a Entry> {
        let ids = &self.job.keys.ids;
        timeline.entries.iter().filter(move |entry| ids[entry.row as usize] == ids[row])
    }

    /// The stays in state of a row's key that lie nearest to that row.
    pub fn life(&self, row: usize) -> Result<Vec<StateRow>> {
        const NEAREST: usize = 6;
        let timeline = self.timeline()?;
        let entries: Vec<&Entry> = self.entries_of(timeline, row).collect();
        let batch = timeline.batch_of_row(row);
        let first = entries.partition_point(|entry| entry.from as usize <= batch).saturating_sub(NEAREST / 2);
        let change = |entry: &Entry| if entry.renews { StateChange::Renewed } else { StateChange::Added };
        Ok(entries[first..].iter().take(NEAREST).map(|entry| self.state_row(timeline, entry, change(entry))).collect())
    }

    /// The position of the first lost or leaked row from `from` on, going round to the start.
    pub fn next_problem(&self, from: usize) -> Result<Option<usize>> {
        let (arrival, rows) = (&self.timeline()?.stream.arrival, self.job.table.rows);
        let from = from.min(rows);
        Ok((from..rows).chain(0..from).find(|&position| self.verdicts.has(arrival.row_at(position), LOST | LEAKED)))
    }
}
