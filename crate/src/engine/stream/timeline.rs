//! What a stream did: each batch's figures and each state entry's life. Any batch can be shown without a replay.

use std::ops::Range;

use serde::Serialize;
use ts_rs::TS;

use super::Stream;
use super::watermark::{NEVER, Schedule};
use crate::engine::verdicts::{FIRST_LOST, Fate, LEAKED, Verdicts};
use crate::error::{CallError, Result};
use crate::values::time::spell_watermark;
use crate::work::Slices;

/// Totals are kept by position, not by batch: there may be a batch for every row.
const STRIDE: usize = 64;

pub struct Timeline {
    pub stream: Stream,
    pub schedule: Schedule,
    /// By batch.
    pub figures: Vec<Figures>,
    /// In the order in which they were written.
    pub entries: Vec<Entry>,
    /// Before every `STRIDE`th position.
    totals: Vec<Totals>,
}

/// A key's stay in state. A timeout that is reset ends one entry and begins the next.
#[derive(Debug, Clone, Copy)]
pub struct Entry {
    /// The emitted row that the entry stands for.
    pub row: u32,
    /// The row whose event time the expiry counts from.
    pub timed_by: u32,
    /// Where the key first appeared in the batch that wrote the entry.
    pub position: u32,
    /// The batch that wrote it, and the one that evicted or replaced it.
    pub from: u32,
    pub until: u32,
    pub renews: bool,
    pub replaced: bool,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Figures {
    pub late: u32,
    pub added: u32,
    pub renewed: u32,
    pub evicted: u32,
    pub state: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Totals {
    pub emitted_rows: u32,
    pub lost_keys: u32,
    pub leaked_rows: u32,
    pub filtered_rows: u32,
    pub deleted_rows: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Batch {
    pub id: usize,
    /// Spark's `numInputRows`.
    pub input_rows: usize,
    pub output_rows: u32,
    /// The batch's own, by which it evicts.
    pub watermark: Option<String>,
    /// The previous batch's, by which this one drops late rows.
    pub late_watermark: Option<String>,
    /// `numRowsDroppedByWatermark`.
    pub late_rows: u32,
    /// `numRowsUpdated`.
    pub updated_rows: u32,
    /// `numRowsRemoved`.
    pub evicted_rows: u32,
    /// `numRowsTotal`.
    pub state_rows: u32,
}

impl Timeline {
    pub(super) fn new(stream: Stream, schedule: Schedule, entries: usize) -> Self {
        Self {
            stream,
            figures: vec![Figures::default(); schedule.batch_count()],
            schedule,
            entries: Vec::with_capacity(entries),
            totals: Vec::new(),
        }
    }

    /// The lowest watermark that evicts an entry.
    #[inline]
    pub fn expiry(&self, entry: &Entry) -> i64 {
        let (stream, expiry) = (&self.stream, self.stream.operator.expiry);
        let time = expiry.counted_time(stream.time(entry.timed_by as usize));
        expiry.of(time, stream.delay().unwrap_or(0), self.schedule.level(entry.from as usize).watermark)
    }

    /// Counts a new entry, and books its eviction.
    #[inline]
    pub(super) fn book(&mut self, mut entry: Entry) -> Entry {
        entry.until = self.schedule.reaching(entry.from as usize, self.expiry(&entry));
        let figures = &mut self.figures[entry.from as usize];
        *if entry.renews { &mut figures.renewed } else { &mut figures.added } += 1;
        if entry.until != NEVER {
            self.figures[entry.until as usize].evicted += 1;
        }
        entry
    }

    pub(super) fn replace(&mut self, index: usize, batch: u32) {
        let entry = &mut self.entries[index];
        if entry.until != NEVER {
            self.figures[entry.until as usize].evicted -= 1;
        }
        (entry.until, entry.replaced) = (batch, true);
    }

    pub(super) fn count_state(&mut self, preloaded: usize) {
        let mut state = preloaded as u32;
        for figures in &mut self.figures {
            state = state + figures.added - figures.evicted;
            figures.state = state;
        }
    }

    pub(super) async fn sum_up(&mut self, verdicts: &Verdicts) {
        let mut totals = vec![Totals::default()];
        let add = |at: usize| totals.push(self.totals_after(totals[at], verdicts, at * STRIDE..(at + 1) * STRIDE));
        Slices::new("Summing up", self.stream.arrival.row_count() / STRIDE).costing(STRIDE / 8).for_each(add).await;
        self.totals = totals;
    }

    pub fn totals_before(&self, verdicts: &Verdicts, position: usize) -> Totals {
        self.totals_after(self.totals[position / STRIDE], verdicts, position / STRIDE * STRIDE..position)
    }

    fn totals_after(&self, mut totals: Totals, verdicts: &Verdicts, positions: Range<usize>) -> Totals {
        for row in positions.map(|position| self.stream.arrival.row_at(position)) {
            totals.emitted_rows += u32::from(verdicts.fates[row].emits());
            totals.filtered_rows += u32::from(verdicts.fates[row] == Fate::Filtered);
            totals.deleted_rows += u32::from(verdicts.fates[row] == Fate::Deleted);
            totals.lost_keys += u32::from(verdicts.has(row, FIRST_LOST));
            totals.leaked_rows += u32::from(verdicts.has(row, LEAKED));
        }
        totals
    }

    pub fn peak_state_rows(&self) -> usize {
        self.figures.iter().map(|figures| figures.state as usize).max().unwrap_or(0)
    }

    pub fn batch_of_row(&self, row: usize) -> usize {
        self.schedule.batch_at(self.stream.arrival.position_of(row))
    }

    pub fn check_batch(&self, batch: usize) -> Result<usize> {
        let batches = self.figures.len();
        (batch < batches).then_some(batch).ok_or_else(|| CallError::NoSuchBatch { batch, batches }.into())
    }

    pub fn batch(&self, verdicts: &Verdicts, id: usize) -> Batch {
        let figures = self.figures[id];
        let spelled = |watermark| self.stream.delay().map(|_| spell_watermark(watermark));
        let positions = self.schedule.positions(id);
        let emitted_before = |position| self.totals_before(verdicts, position).emitted_rows;
        let (input_rows, output_rows) =
            (positions.len(), emitted_before(positions.end) - emitted_before(positions.start));
        let is_aggregate = self.stream.operator.on_known_key == super::operator::OnKnownKey::EmitFirstAgain;
        Batch {
            id,
            input_rows,
            output_rows,
            watermark: spelled(self.schedule.level(id).watermark),
            late_watermark: spelled(self.schedule.late_cutoff(id)),
            late_rows: figures.late,
            updated_rows: if is_aggregate { output_rows } else { figures.added + figures.renewed },
            evicted_rows: figures.evicted,
            state_rows: figures.state,
        }
    }

    pub fn emitted_rows(&self, verdicts: &Verdicts, batch: usize) -> Vec<u32> {
        let emission = |position| verdicts.emission(self.stream.arrival.row_at(position));
        let mut rows: Vec<u32> = self.schedule.positions(batch).filter_map(emission).collect();
        rows.sort_unstable();
        rows
    }
}
