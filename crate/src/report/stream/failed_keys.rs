//! A quick way to rule out a delay: most that fail, fail on keys that the last one failed on.
//!
//! A row's fate depends only on its key's rows and on the watermark. So a stream of some keys' rows, and of the rows
//! that move the watermark, treats those keys as the whole stream would.

use std::rc::Rc;

use crate::engine::job::Job;
use crate::engine::run::Run;
use crate::engine::stream::Stream;
use crate::engine::stream::timeline::Timeline;
use crate::engine::stream::watermark::Clock;
use crate::engine::verdicts::{LEAKED, LOST, Verdicts};
use crate::values::MISSING;
use crate::work::Slices;

pub struct FailedKeys {
    /// All rows of the business keys that were lost or leaked.
    rows: Vec<u32>,
    stream: Stream,
}

impl FailedKeys {
    pub async fn of(job: &Job, (verdicts, Timeline { stream, .. }): (Verdicts, Timeline)) -> Self {
        let (keys, business) = (&job.keys, &job.business);
        let all_rows = || Slices::new("Trying delays", job.table.rows);
        let (mut is_harmed, mut is_needed) = (vec![false; business.count()], vec![false; keys.count()]);
        all_rows().for_each(|row| is_harmed[business.of_row(row)] |= verdicts.has(row, LOST | LEAKED)).await;
        let mut rows = Vec::new();
        all_rows().for_each(|row| rows.extend(is_harmed[business.of_row(row)].then_some(row as u32))).await;
        rows.iter().for_each(|&row| is_needed[keys.of_row(row as usize)] = true);
        let mut newest = MISSING;
        let keeps = |row| {
            let is_newest = stream.time(row) > newest;
            newest = newest.max(stream.time(row));
            is_newest || is_needed[keys.of_row(row)]
        };
        let arrival = Rc::new(stream.arrival.only(keeps).await);
        Self { rows, stream: Stream { arrival, ..stream } }
    }

    /// Whether they are lost or leaked at this delay too, in a stream as idle or busy as theirs was.
    pub async fn are_harmed(&self, run: &Run, delay: i64) -> bool {
        let is_idle = matches!(self.stream.clock, Clock::Watermark { idle: true, .. });
        let (verdicts, _) = run.rerun(&self.stream, delay, is_idle).await;
        self.rows.iter().any(|&row| verdicts.has(row as usize, LOST | LEAKED))
    }
}
