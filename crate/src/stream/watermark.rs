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
    /// By batch: its own watermark, by which it evicts. Never decreases.
    pub watermarks: Vec<i64>,
    /// By batch: the row whose time set that watermark.
    pub sources: Vec<u32>,
}

pub fn floor_ms(micros: i64) -> i64 {
    micros - micros.rem_euclid(MILLISECOND)
}

impl Schedule {
    pub async fn new(stream: &Stream) -> Self {
        let mut schedule = Self::default();
        let start = if matches!(stream.clock, Clock::Watermark { .. }) { 0 } else { MISSING };
        let (mut watermark, mut source, mut paused_at) = (start, NO_ROW, 0);
        let batches = stream.arrival.batches();
        let last = batches.len().saturating_sub(1);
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
        schedule
    }

    fn push(&mut self, end: usize, (watermark, source): (i64, u32)) {
        self.ends.push(end as u32);
        self.watermarks.push(watermark);
        self.sources.push(source);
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
        self.watermarks[batch.saturating_sub(1)]
    }

    /// The first batch from `batch` on whose own watermark has reached `time`.
    #[inline]
    pub fn reaching(&self, batch: usize, time: i64) -> u32 {
        let ahead = &self.watermarks[batch..];
        if ahead.last().is_none_or(|&last| last < time) {
            return NEVER;
        }
        // It is seldom far, so widen the search from here.
        let mut reach = 16;
        while ahead.get(reach).is_some_and(|&watermark| watermark < time) {
            reach *= 8;
        }
        (batch + ahead[..reach.min(ahead.len())].partition_point(|&watermark| watermark < time)) as u32
    }
}

fn newest_of(stream: &Stream, positions: Range<usize>) -> (i64, u32) {
    let rows = positions.map(|position| stream.arrival.row_at(position));
    rows.fold(
        (MISSING, NO_ROW),
        |newest, row| if stream.time(row) > newest.0 { (stream.time(row), row as u32) } else { newest },
    )
}
