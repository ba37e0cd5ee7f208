//! How much longer a delay that does harm may get and still do it.
//!
//! A longer delay only takes away lateness and evictions. So a row fares the same until one of its key's late rows is
//! on time, or one of its key's evictions comes too late, counting only those up to its own batch.

use crate::engine::job::Job;
use crate::engine::stream::operator::NO_DELAY;
use crate::engine::stream::timeline::{Entry, Timeline};
use crate::engine::verdicts::{FIRST_LOST, Fate, LEAKED, Verdicts};
use crate::work::Slices;

/// From the outcome's own delay up to this one, a key is lost or a duplicate leaks.
pub async fn harmed_until(job: &Job, (verdicts, timeline): &(Verdicts, Timeline)) -> i64 {
    let Timeline { stream, schedule, .. } = timeline;
    let (keys, business, delay) = (&job.keys, &job.business, stream.delay().unwrap_or(0));
    // By key and by business key: the longest delay at which its rows so far fare the same.
    let (mut key_until, mut business_until) = (vec![i64::MAX; keys.count()], vec![i64::MAX; business.count()]);
    let mut last_entries: Vec<Option<&Entry>> = vec![None; keys.count()];
    let (mut entries, mut until) = (timeline.entries.iter().peekable(), NO_DELAY);
    let visit = |batch: usize| {
        let horizon = schedule.late_cutoff(batch) + delay;
        let rows = schedule.positions(batch).map(|position| stream.arrival.row_at(position));
        let is_late = |row: usize| verdicts.fates[row] == Fate::Late;
        let late_until = |row: usize| stream.operator.longest_delay_dropping(stream.time(row), horizon);
        let mut limit = |key: usize, most: i64| key_until[key] = most.min(key_until[key]);
        rows.clone().filter(|&row| is_late(row)).for_each(|row| limit(keys.of_row(row), late_until(row)));
        while let Some(entry) = entries.next_if(|entry| entry.from as usize == batch) {
            let (key, expiry) = (keys.of_row(entry.row as usize), stream.operator.expiry);
            if let Some(evicted) = last_entries[key].replace(entry).filter(|_| !entry.renews) {
                let time = expiry.counted_time(stream.time(evicted.timed_by as usize));
                let written_at = schedule.level(evicted.from as usize).watermark + delay;
                limit(key, expiry.longest_delay_evicting(time, written_at, horizon));
            }
        }
        for row in rows {
            let same_until = &mut business_until[business.of_row(row)];
            *same_until = (*same_until).min(if is_late(row) { late_until(row) } else { key_until[keys.of_row(row)] });
            if verdicts.has(row, LEAKED) {
                until = until.max(*same_until);
            }
        }
    };
    let batches = schedule.batch_count();
    Slices::new("Trying delays", batches).costing(job.table.rows / batches.max(1)).for_each(visit).await;
    let lost = (0..job.table.rows).filter(|&row| verdicts.has(row, FIRST_LOST));
    lost.map(|row| business_until[business.of_row(row)]).fold(until, i64::max)
}
