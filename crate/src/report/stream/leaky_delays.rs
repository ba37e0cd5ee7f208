//! The delays at which a duplicate is sure to come through, worked out for all delays at once.
//!
//! As the delay grows, rows cease to be late one by one. A business key leaks if one of its rows finds no state left by
//! the one before it, of those that are on time. Over all delays, fewer than two such pairs form for each row.
//!
//! That holds where every row that comes out counts for the business key. So one with a deleted row, or with a key that
//! another shares, is left to the simulator.

use crate::engine::job::Job;
use crate::engine::stream::Stream;
use crate::engine::stream::operator::{Expiry, NO_DELAY, OnKnownKey};
use crate::engine::stream::watermark::Schedule;
use crate::table::NO_ROW;
use crate::values::MISSING;
use crate::values::sort::places_by_number;
use crate::work::{Slices, gather};

const STAGE: &str = "Trying delays";

pub struct LeakyDelays {
    /// Each is after its first bound and up to its second. They come by their first.
    pub spans: Vec<[i64; 2]>,
    /// Whether any other delay is safe, once it is so long that each business key has a row on time.
    pub is_all_harm: bool,
}

/// Those above `floor`.
pub async fn leaky_delays(job: &Job, stream: &Stream, floor: i64) -> LeakyDelays {
    let stream = &stream.with_delay(0, false);
    let schedule = &Schedule::new(stream).await;
    let mut sweeps = [true, false].map(|idle| Sweep {
        stream,
        schedule,
        idle,
        floor,
        firsts: Vec::new(),
        lasts: Vec::new(),
        spans: Vec::new(),
    });
    let (mut business, mut newest) = (NO_ROW, 0);
    let (positions, is_all_harm) = rivals(job, stream).await;
    let visit = |place: usize| {
        let position = positions[place] as usize;
        let (row, batch) = (stream.arrival.row_at(position), schedule.batch_at(position));
        let time = stream.operator.expiry.counted_time(stream.time(row));
        let is_first = std::mem::replace(&mut business, job.business.ids[row]) != job.business.ids[row];
        newest = if is_first { time } else { newest.max(time) };
        for sweep in &mut sweeps {
            if is_first {
                sweep.end_business_key();
            }
            let late_until = stream.operator.longest_delay_dropping(stream.time(row), sweep.horizon(batch));
            sweep.add(Arrived { key: job.keys.ids[row], batch, late_until, expires_from: newest }, time);
        }
    };
    Slices::new(STAGE, positions.len()).costing(2).for_each(visit).await;
    sweeps.iter_mut().for_each(Sweep::end_business_key);
    let spans = sweeps.map(|sweep| sweep.spans).concat();
    let starts = Vec::from_iter(spans.iter().map(|&[after, _]| after));
    LeakyDelays { spans: gather(&spans, &places_by_number(&starts).await), is_all_harm }
}

/// The positions of the business keys that repeat and can be judged here, key by key, and `is_all_harm`.
async fn rivals(job: &Job, stream: &Stream) -> (Vec<u32>, bool) {
    let (keys, business, all_rows) = (&job.keys, &job.business, || Slices::new(STAGE, job.table.rows));
    // By business key: how many places it needs, and then the next of them.
    let (mut places, mut is_all_harm) = (business.sizes.clone(), !job.is_anti_join());
    let leave_out = |row: usize| {
        let (key, own) = (keys.of_row(row), business.of_row(row));
        let other = business.of_row(keys.first_rows[key] as usize);
        let is_deleted = stream.deletes.as_ref().is_some_and(|deletes| deletes[row]);
        let is_excused = is_deleted || !job.table.is_in_scope(row) || job.processed_row(key).is_some();
        if own != other || is_excused && business.sizes[own] > 1 {
            (places[own], places[other], is_all_harm) = (0, 0, false);
        }
        // A time up to 1970 is late at any delay, and state may count a missing one as 1970.
        let time = stream.time(row);
        is_all_harm &= time > 0 || time == MISSING && business.sizes[own] == 1;
    };
    all_rows().for_each(leave_out).await;
    let mut count = 0;
    for place in &mut places {
        (*place, count) = if *place > 1 { (count, count + *place) } else { (NO_ROW, count) };
    }
    let mut positions = vec![0; count as usize];
    let put = |position: usize| {
        let place = &mut places[business.of_row(stream.arrival.row_at(position))];
        if *place != NO_ROW {
            positions[*place as usize] = position as u32;
            *place += 1;
        }
    };
    all_rows().for_each(put).await;
    (positions, is_all_harm)
}

#[derive(Clone, Copy)]
struct Arrived {
    key: u32,
    batch: usize,
    /// The longest delay at which it is late.
    late_until: i64,
    /// No earlier than the time from which its key's state expires, once it has come.
    expires_from: i64,
}

/// Takes the rows of one business key after another, for a stream that is idle or busy.
struct Sweep<'a> {
    stream: &'a Stream,
    /// With no delay.
    schedule: &'a Schedule,
    idle: bool,
    floor: i64,
    /// The rows that at some delay are the first on time. Each is less late than the one before.
    firsts: Vec<Arrived>,
    /// The rows that at some delay are the last on time so far. Each is later than the one before.
    lasts: Vec<Arrived>,
    spans: Vec<[i64; 2]>,
}

impl Sweep<'_> {
    /// A batch's cut-off for late rows, plus the delay.
    fn horizon(&self, batch: usize) -> i64 {
        if self.idle { self.schedule.level(batch).watermark } else { self.schedule.late_cutoff(batch) }
    }

    fn add(&mut self, row: Arrived, time: i64) {
        let mut adjacent_until = i64::MAX;
        while let Some(&before) = self.lasts.last() {
            self.note(before, row, adjacent_until);
            if before.late_until < row.late_until {
                break;
            }
            adjacent_until = before.late_until;
            self.lasts.pop();
        }
        if self.lasts.is_empty() {
            self.firsts.push(Arrived { expires_from: time, ..row });
        }
        self.lasts.push(row);
    }

    /// State that duplicates don't extend expires from the first row on time, and the last is the likeliest to miss it.
    fn end_business_key(&mut self) {
        let mut last = 0;
        while let Some(first) = self.firsts.pop().filter(|_| self.stream.operator.expiry == Expiry::AfterDelay) {
            let first_until = self.firsts.last().map_or(i64::MAX, |earlier| earlier.late_until);
            self.note(first, self.lasts[last], first_until);
            while let Some(&next) = self.lasts.get(last + 1).filter(|next| next.late_until < first_until) {
                self.note(first, next, first_until);
                last += 1;
            }
        }
        self.firsts.clear();
        self.lasts.clear();
    }

    /// Notes the delays, up to `most`, at which both rows are on time and `row` doesn't meet the state of `before`.
    fn note(&mut self, before: Arrived, row: Arrived, most: i64) {
        let operator = self.stream.operator;
        let until = most.min(match operator.on_known_key {
            _ if before.key != row.key => i64::MAX,
            _ if before.batch == row.batch => NO_DELAY,
            OnKnownKey::EmitFirstAgain => i64::MAX,
            OnKnownKey::Drop | OnKnownKey::EmitIfNewer => {
                let written_at = self.schedule.level(before.batch).watermark;
                operator.expiry.longest_delay_evicting(before.expires_from, written_at, self.horizon(row.batch))
            }
        });
        let after = self.floor.max(before.late_until).max(row.late_until);
        match self.spans.last_mut() {
            _ if until <= after => {}
            Some(span) if after <= span[1] && span[0] <= until => *span = [after.min(span[0]), until.max(span[1])],
            _ => self.spans.push([after, until]),
        }
    }
}
