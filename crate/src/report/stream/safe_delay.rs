//! A first delay for a stream, found in one pass. `what_if` searches for the smallest one.

use serde::Serialize;
use ts_rs::TS;

use super::what_if::round_up;
use crate::engine::job::Job;
use crate::engine::stream::Stream;
use crate::error::{RecipeError, Result};
use crate::values::MISSING;
use crate::values::interval::{self, SECOND};
use crate::work::Slices;

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SafeDelay {
    /// With it no row is late and no key expires before its last copy, however small the batches are.
    pub delay: String,
    /// False if a time is before 1970. The watermark starts there, so such a row is late at any delay.
    pub is_enough: bool,
}

pub async fn safe_delay(job: &Job) -> Result<SafeDelay> {
    let source = job.plan.stream.as_ref().filter(|stream| stream.event_time.is_some());
    let stream = Stream::new(job, source.ok_or(RecipeError::DelayWithoutTime)?).await?;
    let mut earliest = vec![i64::MAX; job.keys.count()];
    let (mut newest, mut lag, mut is_enough) = (0, 0, true);
    let visit = |position| {
        let row = stream.arrival.row_at(position);
        match stream.time(row) {
            MISSING => {}
            time if time <= 0 => is_enough = false,
            time => {
                let earliest = &mut earliest[job.keys.of_row(row)];
                *earliest = time.min(*earliest);
                (lag, newest) = (lag.max(newest - *earliest), newest.max(time));
            }
        }
    };
    Slices::new("Measuring lateness", job.table.rows).for_each(visit).await;
    Ok(SafeDelay { delay: interval::spell(round_up(SECOND.max(lag + 1))), is_enough })
}
