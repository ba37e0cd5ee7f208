//! The loop that all streaming strategies share. For each batch: drop late rows, pick each key's candidate, look the
//! key up in state, and tell the key's other rows why they lost.

use std::cmp::Ordering;
use std::ops::Range;

use hashbrown::HashSet;

use super::Stream;
use super::operator::{Expiry, OnKnownKey};
use super::timeline::{Entry, Timeline};
use super::watermark::{NEVER, Schedule};
use crate::engine::job::Job;
use crate::engine::verdicts::{Fate, Verdicts};
use crate::table::NO_ROW;
use crate::values::MISSING;
use crate::work::{SLICE, pause};

const NO_ENTRY: u32 = u32::MAX;

/// A key's rows in the current batch.
#[derive(Clone, Copy)]
struct Contest {
    key: u32,
    /// Of the key's first row.
    position: u32,
    /// The row to emit, if any is.
    candidate: u32,
    newest: u32,
    /// The row in state that beat the candidate, or `NO_ROW`.
    holder: u32,
}

#[derive(Clone, Copy)]
struct Slot {
    /// The key's last entry in state, evicted or not.
    entry: u32,
    /// Its contest, if the one at this index is of this key.
    contest: u32,
}

struct Simulation<'a> {
    job: &'a Job,
    timeline: Timeline,
    verdicts: Verdicts,
    slots: Vec<Slot>,
    contests: Vec<Contest>,
    late_groups: HashSet<u32>,
    batch: usize,
    /// Otherwise the timeline holds only the last entry of each key that repeats.
    keeps_history: bool,
}

/// How a stream ends, without the timeline that takes most of a run's memory.
pub struct Trial {
    pub verdicts: Verdicts,
    pub peak_state_rows: usize,
}

pub async fn simulate(job: &Job, stream: Stream) -> (Verdicts, Timeline) {
    let (verdicts, mut timeline) = run_batches(job, stream, true).await;
    timeline.sum_up(&verdicts).await;
    (verdicts, timeline)
}

pub async fn trial(job: &Job, stream: Stream) -> Trial {
    let (verdicts, timeline) = run_batches(job, stream, false).await;
    Trial { verdicts, peak_state_rows: timeline.peak_state_rows() }
}

async fn run_batches(job: &Job, stream: Stream, keeps_history: bool) -> (Verdicts, Timeline) {
    let (rows, schedule) = (stream.arrival.row_count(), Schedule::new(&stream).await);
    let entries = if keeps_history { rows.min(job.keys.count() + job.keys.count() / 8) } else { job.keys.repeated() };
    let mut simulation = Simulation {
        job,
        timeline: Timeline::new(stream, schedule, entries),
        verdicts: job.first_verdicts(),
        slots: vec![Slot { entry: NO_ENTRY, contest: 0 }; job.keys.count()],
        contests: Vec::new(),
        late_groups: HashSet::new(),
        batch: 0,
        keeps_history,
    };
    let mut unpaused = 0;
    for batch in 0..simulation.timeline.schedule.batch_count() {
        let positions = simulation.begin(batch);
        for phase in [Simulation::gather, Simulation::look_up, Simulation::settle] {
            for start in positions.clone().step_by(SLICE) {
                let slice = start..positions.end.min(start + SLICE);
                unpaused += slice.len();
                phase(&mut simulation, slice);
                if unpaused > 2 * SLICE {
                    unpaused = 0;
                    pause("Running batches", start, rows).await;
                }
            }
        }
    }
    let Simulation { mut verdicts, mut timeline, slots, contests, .. } = simulation;
    drop((slots, contests));
    if let Some(deletes) = &timeline.stream.deletes {
        verdicts.delete(deletes);
    }
    verdicts.flag_leaks_and_losses(&job.business, rows, |position| timeline.stream.arrival.row_at(position)).await;
    timeline.count_state(job.processed.as_ref().map_or(0, |processed| processed.distinct_ids));
    (verdicts, timeline)
}

impl Simulation<'_> {
    fn begin(&mut self, batch: usize) -> Range<usize> {
        self.batch = batch;
        self.contests.clear();
        if !self.late_groups.is_empty() {
            self.late_groups = HashSet::new();
        }
        self.timeline.schedule.positions(batch)
    }

    #[inline]
    fn counted_time(&self, row: u32) -> i64 {
        let stream = &self.timeline.stream;
        stream.operator.expiry.counted_time(stream.time(row as usize))
    }

    /// `Less` if row `a` is the better candidate.
    #[inline]
    fn compare(&self, a: u32, b: u32) -> Ordering {
        match self.timeline.stream.operator.on_known_key {
            OnKnownKey::EmitIfNewer => self.counted_time(b).cmp(&self.counted_time(a)),
            _ => self.job.ranking.compare(a as usize, b as usize),
        }
    }

    fn gather(&mut self, positions: Range<usize>) {
        let operator = self.timeline.stream.operator;
        let cutoff = if operator.drops_late_rows { self.timeline.schedule.late_cutoff(self.batch) } else { MISSING };
        for position in positions {
            let row = self.timeline.stream.arrival.row_at(position);
            if !self.job.table.is_in_scope(row) {
                continue;
            }
            let (key, time) = (self.job.keys.ids[row], self.timeline.stream.time(row));
            if time <= cutoff && time != MISSING {
                self.verdicts.fates[row] = Fate::Late;
                // An aggregation merges a key's rows before it tests them, so Spark counts late groups there.
                let counts = operator.on_known_key != OnKnownKey::EmitFirstAgain || self.late_groups.insert(key);
                self.timeline.figures[self.batch].late += u32::from(counts);
            } else if let Some(processed_row) = self.job.processed_row(key as usize) {
                self.verdicts.set(row, Fate::Processed, processed_row);
            } else {
                self.enter(key, row as u32, position as u32);
            }
        }
    }

    /// A key's only row has no rival, and nothing looks up its entry.
    #[inline]
    fn is_passed_over(&self, key: u32) -> bool {
        !self.keeps_history && self.job.keys.sizes[key as usize] == 1
    }

    #[inline]
    fn enter(&mut self, key: u32, row: u32, position: u32) {
        let alone = Contest { key, position, candidate: row, newest: row, holder: NO_ROW };
        if self.is_passed_over(key) {
            return self.admit(alone);
        }
        let index = self.slots[key as usize].contest as usize;
        let Some(&Contest { candidate, newest, .. }) = self.contests.get(index).filter(|contest| contest.key == key)
        else {
            self.slots[key as usize].contest = self.contests.len() as u32;
            self.contests.push(alone);
            return;
        };
        if self.compare(row, candidate).is_lt() {
            self.contests[index].candidate = row;
        }
        if self.counted_time(row) > self.counted_time(newest) {
            self.contests[index].newest = row;
        }
    }

    /// Meets state, for the keys that first appear at these positions.
    fn look_up(&mut self, positions: Range<usize>) {
        let operator = self.timeline.stream.operator;
        let [first, end] = [positions.start, positions.end]
            .map(|at| self.contests.partition_point(|contest| (contest.position as usize) < at));
        for index in first..end {
            let contest = self.contests[index];
            let Contest { key, candidate, newest, .. } = contest;
            // An entry still counts during the batch that evicts it.
            let entry = self.timeline.entries.get(self.slots[key as usize].entry as usize);
            let Some(&known) = entry.filter(|entry| entry.until as usize >= self.batch) else {
                self.admit(contest);
                continue;
            };
            let is_newer = || self.counted_time(newest) > self.counted_time(known.timed_by);
            let emits = operator.on_known_key == OnKnownKey::EmitIfNewer && is_newer();
            if let Expiry::Timeout(_) = operator.expiry {
                let timed_by = if is_newer() { newest } else { known.timed_by };
                self.write(contest, if emits { candidate } else { known.row }, timed_by, true);
            }
            if emits {
                self.verdicts.set(candidate as usize, Fate::Update, known.row);
            } else {
                self.contests[index].holder = known.row;
            }
        }
    }

    /// Puts a key that is not in state there.
    #[inline(always)]
    fn admit(&mut self, contest: Contest) {
        let by_newest = matches!(self.timeline.stream.operator.expiry, Expiry::Timeout(_)) || self.job.passes_copies();
        if !self.job.is_anti_join() || self.job.can_match(contest.key as usize) {
            self.write(contest, contest.candidate, if by_newest { contest.newest } else { contest.candidate }, false);
        }
    }

    #[inline]
    fn write(&mut self, Contest { key, position, .. }: Contest, row: u32, timed_by: u32, renews: bool) {
        let from = self.batch as u32;
        if renews {
            self.timeline.replace(self.slots[key as usize].entry as usize, from);
        }
        let entry = self.timeline.book(Entry { row, timed_by, position, from, until: NEVER, renews, replaced: false });
        if self.is_passed_over(key) {
            return;
        }
        let (slot, entries) = (&mut self.slots[key as usize], &mut self.timeline.entries);
        if self.keeps_history || slot.entry == NO_ENTRY {
            slot.entry = entries.len() as u32;
            entries.push(entry);
        } else {
            entries[slot.entry as usize] = entry;
        }
    }

    fn settle(&mut self, positions: Range<usize>) {
        let (on_known_key, is_anti_join) = (self.timeline.stream.operator.on_known_key, self.job.is_anti_join());
        let passes_copies = self.job.passes_copies();
        for position in positions {
            let row = self.timeline.stream.arrival.row_at(position);
            let key = self.job.keys.of_row(row);
            if self.job.keys.sizes[key] == 1 || self.verdicts.fates[row] != Fate::Kept {
                continue;
            }
            let Contest { candidate, holder, .. } = self.contests[self.slots[key].contest as usize];
            let is_candidate = row as u32 == candidate;
            let (fate, related) = match holder {
                NO_ROW if is_candidate || passes_copies => continue,
                NO_ROW if self.compare(row as u32, candidate).is_eq() => (Fate::Tied, candidate),
                NO_ROW => (Fate::Superseded, candidate),
                _ if is_anti_join => (Fate::Stored, holder),
                _ if is_candidate && on_known_key == OnKnownKey::EmitFirstAgain => (Fate::Trigger, holder),
                _ if self.compare(row as u32, holder).is_gt() => (Fate::Superseded, holder),
                _ => (Fate::Duplicate, holder),
            };
            self.verdicts.set(row, fate, related);
        }
    }
}
