//! Which batches run, and with which watermark.
//!
//! Every row with a time moves the watermark, whatever becomes of that row. So the whole schedule is known before
//! any state is, and the batch that will evict an entry can be looked up when the entry is written.

use std::ops::Range;

use super::Stream;
use crate::table::NO_ROW;
use crate::values::MISSING;
use crate::values::interval::MILLISECOND;
use crate::work::{SLICE, pause};

/// In place of a batch id: an entry that is never evicted.
pub const NEVER: u32 = u32::MAX;

/// How a stream's cut-off follows its newest event time.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Clock {
    None,
    /// Trails by `delay` and a batch. Spark runs an empty batch when it has moved and no data waits.
    Watermark {
        delay: i64,
        idle: bool,
    },
    /// The anti-join's store: trails by the retention, and counts the batch just read.
    Retention(i64),
}

#[derive(Default)]
pub struct Schedule {
    /// By batch: the position after its last row.
    ends: Vec<u32>,
    /// By batch: the index of its level.
    batch_levels: Vec<u32>,
    /// Ascending. Where batches are small, most share theirs with the one before.
    pub levels: Vec<Level>,
    level_index: LevelIndex,
}

/// A value of the watermark.
#[derive(Clone, Copy)]
pub struct Level {
    pub watermark: i64,
    /// The row whose time set it.
    pub source: u32,
    first_batch: u32,
}

pub fn floor_ms(micros: i64) -> i64 {
    micros - micros.rem_euclid(MILLISECOND)
}

impl Schedule {
    pub async fn new(stream: &Stream) -> Self {
        let start = if matches!(stream.clock, Clock::Watermark { .. }) { 0 } else { MISSING };
        let (mut watermark, mut source, mut paused_at) = (start, NO_ROW, 0);
        let batches = stream.arrival.batches();
        let last = batches.len().saturating_sub(1);
        let mut schedule = Self::default();
        for (index, positions) in batches.enumerate() {
            let end = positions.end;
            let (newest, row) = newest_of(stream, positions);
            let next = match stream.clock {
                Clock::Watermark { delay, .. } if newest != MISSING => floor_ms(newest) - delay,
                Clock::Retention(retention) if newest != MISSING => newest - retention,
                _ => MISSING,
            };
            let (before, moved) = ((watermark, source), next > watermark);
            if moved {
                (watermark, source) = (next, row);
            }
            if let Clock::Watermark { idle, .. } = stream.clock {
                schedule.push(end, before);
                if moved && (idle || index == last) {
                    schedule.push(end, (watermark, source));
                }
            } else {
                schedule.push(end, (watermark, source));
            }
            if end - paused_at > 8 * SLICE {
                paused_at = end;
                pause("Following the watermark", index, last).await;
            }
        }
        Self { level_index: LevelIndex::new(&schedule.levels), ..schedule }
    }

    #[inline]
    fn push(&mut self, end: usize, (watermark, source): (i64, u32)) {
        if self.levels.last().is_none_or(|level| level.watermark < watermark) {
            self.levels.push(Level { watermark, source, first_batch: self.ends.len() as u32 });
        }
        self.ends.push(end as u32);
        self.batch_levels.push(self.levels.len() as u32 - 1);
    }

    /// A batch's own watermark, by which it evicts.
    #[inline]
    pub fn level(&self, batch: usize) -> Level {
        self.levels[self.batch_levels[batch] as usize]
    }

    pub fn batch_count(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn positions(&self, batch: usize) -> Range<usize> {
        batch.checked_sub(1).map_or(0, |previous| self.ends[previous] as usize)..self.ends[batch] as usize
    }

    /// The batch that holds a position.
    pub fn batch_at(&self, position: usize) -> usize {
        self.ends.partition_point(|&end| end as usize <= position)
    }

    /// A row's batch, plus how far into that batch it comes: its height in a picture of the stream.
    #[inline]
    pub fn lane(&self, batch: usize, position: usize) -> f64 {
        let positions = self.positions(batch);
        batch as f64 + ((position - positions.start) as f64 + 0.5) / positions.len() as f64
    }

    /// A row is late at or before the watermark that the *previous* batch ran with.
    #[inline]
    pub fn late_cutoff(&self, batch: usize) -> i64 {
        self.level(batch.saturating_sub(1)).watermark
    }

    /// The first batch from `batch` on whose own watermark has reached `time`.
    #[inline]
    pub fn reaching(&self, batch: usize, time: i64) -> u32 {
        if self.levels.last().is_none_or(|last| last.watermark < time) {
            return NEVER;
        }
        let stretch = self.level_index.stretch_of(time);
        let [first, end] = [stretch, stretch + 1].map(|stretch| self.level_index.levels[stretch] as usize);
        let reached = first + self.levels[first..end].partition_point(|level| level.watermark < time);
        self.levels[reached].first_batch.max(batch as u32)
    }
}

/// Cuts time into about as many equal stretches as there are levels, so that a search need look in only one.
#[derive(Default)]
struct LevelIndex {
    start: i64,
    stretch_bits: u32,
    /// By stretch, and once more for the end: the count of levels in earlier ones.
    levels: Vec<u32>,
}

impl LevelIndex {
    fn new(levels: &[Level]) -> Self {
        // The first level may stand for "none yet", and lie far before the data.
        let start = levels.get(1).or(levels.first()).map_or(0, |level| level.watermark);
        let mean_step = levels.last().map_or(0, |last| last.watermark.abs_diff(start) / levels.len() as u64);
        let mut level_index = Self { start, stretch_bits: mean_step.max(1).ilog2(), levels: Vec::new() };
        for (index, level) in levels.iter().enumerate() {
            level_index.levels.resize(level_index.stretch_of(level.watermark) + 1, index as u32);
        }
        level_index.levels.push(levels.len() as u32);
        level_index
    }

    #[inline]
    fn stretch_of(&self, time: i64) -> usize {
        (time.max(self.start).abs_diff(self.start) >> self.stretch_bits) as usize
    }
}

fn newest_of(stream: &Stream, positions: Range<usize>) -> (i64, u32) {
    let rows = positions.map(|position| stream.arrival.row_at(position));
    rows.fold(
        (MISSING, NO_ROW),
        |newest, row| if stream.time(row) > newest.0 { (stream.time(row), row as u32) } else { newest },
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn time() -> impl Strategy<Value = i64> {
        prop_oneof![Just(MISSING), -9..9i64, 1_000_000..1_000_200i64, any::<i64>()]
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn the_index_leads_where_a_plain_search_does(mut watermarks in prop::collection::vec(time(), 1..40), time in time()) {
            watermarks.sort_unstable();
            let mut schedule = Schedule::default();
            watermarks.iter().for_each(|&watermark| schedule.push(0, (watermark, NO_ROW)));
            schedule.level_index = LevelIndex::new(&schedule.levels);
            for (batch, watermark) in watermarks.iter().enumerate() {
                prop_assert_eq!(schedule.level(batch).watermark, *watermark);
                for time in [time, *watermark, watermark.saturating_add(1)] {
                    let plain = (batch..watermarks.len()).find(|&batch| watermarks[batch] >= time);
                    prop_assert_eq!(schedule.reaching(batch, time), plain.map_or(NEVER, |batch| batch as u32));
                }
            }
        }
    }
}
