//! Seats the output's rows. Each row that should come out is a seat, which any row that ties with it may take.
//!
//! Rows that look alike may fit several seats, as copies do that a stream emits twice. So a row that finds its seats
//! taken asks their holders to move, which makes this a maximum matching.

use hashbrown::HashMap;

use super::likeness::Classes;
use crate::code::read::recipe_of;
use crate::engine::run::Run;
use crate::engine::verdicts::{ARBITRARY, Fate};
use crate::error::Result;
use crate::plan::frame::Op;
use crate::table::{NO_ROW, some_row};
use crate::work::Slices;

const STAGE: &str = "Matching rows";

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum Seat {
    None,
    /// Of the rows that tie for it, `deleteWhen` drops some, so it may stay empty.
    Optional,
    Required,
}

pub struct Seating {
    /// By input row.
    pub seats: Vec<Seat>,
    /// By seat: the class of the row that took it, or `NO_ROW`.
    holders: Vec<u32>,
    /// The output's rows that have no seat, ascending.
    pub standing: Vec<u32>,
    /// By class: its first row that fits a seat.
    firsts: Vec<u32>,
}

/// What a search for a free seat needs.
struct Search<'a> {
    seating: &'a mut Seating,
    /// By input row: the seat that it fits, and its class's next row that fits one.
    fits: &'a [u32],
    nexts: &'a [u32],
    /// By class: the row to try next. No row is tried twice in one round, so a round takes linear time.
    cursors: Vec<u32>,
    is_moving: Vec<bool>,
    least: Seat,
}

impl Seating {
    pub async fn of(run: &Run, classes: &Classes) -> Result<Self> {
        let rows = classes.input.len();
        let (seats, fits) = seats(run).await?;
        let mut seating = Self { seats, holders: vec![NO_ROW; rows], standing: Vec::new(), firsts: vec![NO_ROW; rows] };
        let mut nexts = vec![NO_ROW; rows];
        let link = |from_end| {
            let row = rows - 1 - from_end;
            if fits[row] != NO_ROW {
                nexts[row] = std::mem::replace(&mut seating.firsts[classes.input[row] as usize], row as u32);
            }
        };
        Slices::new(STAGE, rows).for_each(link).await;

        // By class: how many of the output's rows have no seat yet.
        let mut waiting = vec![0u32; rows];
        let class_of = |row: usize| some_row(classes.output[row]).map(|class| class as usize);
        let count = |row| class_of(row).into_iter().for_each(|class| waiting[class] += 1);
        Slices::new(STAGE, classes.output.len()).for_each(count).await;
        for least in [Seat::Required, Seat::Optional] {
            let mut goes_on = seating.seats.contains(&least);
            while goes_on {
                let (cursors, is_moving) = (seating.firsts.clone(), vec![false; rows]);
                let mut search =
                    Search { seating: &mut seating, fits: &fits, nexts: &nexts, cursors, is_moving, least };
                goes_on = search.round(&mut waiting).await;
            }
        }
        allow_repeats(run, &fits, classes, &mut waiting).await;

        let note = |from_end| {
            let row = classes.output.len() - 1 - from_end;
            match class_of(row) {
                Some(class) if waiting[class] == 0 => return,
                Some(class) => waiting[class] -= 1,
                None => {}
            }
            seating.standing.push(row as u32);
        };
        Slices::new(STAGE, classes.output.len()).for_each(note).await;
        seating.standing.reverse();
        Ok(seating)
    }

    pub fn is_taken(&self, seat: usize) -> bool {
        self.holders[seat] != NO_ROW
    }

    /// Whether a row of this class is right, if it comes no more often than it should.
    pub fn has_seat_for(&self, class: u32) -> bool {
        some_row(class).is_some_and(|class| self.firsts[class as usize] != NO_ROW)
    }

    pub fn is_exact(&self) -> bool {
        self.standing.is_empty()
            && (0..self.seats.len()).all(|seat| self.seats[seat] < Seat::Required || self.is_taken(seat))
    }
}

/// By input row: its own seat, and the seat that it fits.
async fn seats(run: &Run) -> Result<(Vec<Seat>, Vec<u32>)> {
    let Run { job, verdicts, .. } = run;
    let mut seats =
        Vec::from_iter(verdicts.fates.iter().map(|it| if it.is_kept() { Seat::Required } else { Seat::None }));
    let mut fits = vec![NO_ROW; seats.len()];
    // Filling makes one row of all that tie.
    let takes_ties = run.fills.is_none();
    let deletes = if takes_ties { deletes(run).await? } else { None };
    let visit = |row: usize| {
        if verdicts.fates[row].is_kept() {
            fits[row] = row as u32;
        }
        let is_rival = takes_ties && verdicts.fates[row] == Fate::Tied;
        let Some(winner) = verdicts.related_row(row).filter(|_| is_rival) else { return };
        // Under a `groupBy`, rows tie that could not stand for the group.
        let contest = run.trace.as_ref().and_then(|trace| trace.end(row).cause.contest.as_ref());
        if contest.is_some_and(|step| matches!(step.op, Op::Aggregate { .. })) && !verdicts.has(winner, ARBITRARY) {
            return;
        }
        let is_live = |row: usize| deletes.as_ref().is_none_or(|deletes| !deletes[row]);
        if is_live(row) != is_live(winner) {
            seats[winner] = Seat::Optional;
        }
        if is_live(row) && seats[winner] != Seat::None {
            fits[row] = winner as u32;
        }
    };
    Slices::new(STAGE, job.table.rows).for_each(visit).await;
    Ok((seats, fits))
}

/// By row: whether it is dropped if it wins. For code, its recipe tells.
async fn deletes(run: &Run) -> Result<Option<Vec<bool>>> {
    let Some(trace) = &run.trace else { return run.job.deletes(&run.job.plan.table, None).await };
    let Some(recipe) = recipe_of(trace.output(), run).await.filter(|it| it.delete_when.is_some()) else {
        return Ok(None);
    };
    let processed = run.job.processed.as_ref().map(|processed| processed.table.clone());
    let Ok(Run { job, .. }) = Run::new(trace.output().main_input().table().clone(), processed, recipe).await else {
        return Ok(None);
    };
    job.deletes(&job.plan.table, None).await
}

/// A streaming `groupBy` emits a key's row again with each later one. A sink may append those, or update in place.
async fn allow_repeats(run: &Run, fits: &[u32], classes: &Classes, waiting: &mut [u32]) {
    let (verdicts, mut repeats) = (&run.verdicts, HashMap::<u32, u32>::new());
    if !verdicts.fates.contains(&Fate::Trigger) {
        return;
    }
    let count = |row| {
        if verdicts.fates[row] == Fate::Trigger {
            *repeats.entry(verdicts.related[row]).or_default() += 1;
        }
    };
    Slices::new(STAGE, fits.len()).for_each(count).await;
    let allow = |row| {
        let Some(left) = repeats.get_mut(&fits[row]) else { return };
        let waiting = &mut waiting[classes.input[row] as usize];
        let allowed = (*left).min(*waiting);
        (*left, *waiting) = (*left - allowed, *waiting - allowed);
    };
    Slices::new(STAGE, fits.len()).for_each(allow).await;
}

impl Search<'_> {
    /// Answers whether another round could seat more.
    async fn round(&mut self, waiting: &mut [u32]) -> bool {
        let (mut has_seated, mut has_failed) = (false, false);
        let slices = Slices::new(STAGE, waiting.len());
        let seat_all = |class: usize| {
            while waiting[class] > 0 && self.seat_one(class).is_some() {
                (waiting[class], has_seated) = (waiting[class] - 1, true);
            }
            has_failed |= waiting[class] > 0;
        };
        slices.for_each(seat_all).await;
        has_seated && has_failed
    }

    fn seat_one(&mut self, mut class: usize) -> Option<()> {
        // The classes that wait for a holder to move, each with the seat that it would get.
        let mut asking: Vec<(usize, usize)> = Vec::new();
        loop {
            let Some(row) = some_row(self.cursors[class]).map(|row| row as usize) else {
                self.is_moving[class] = false;
                (class, _) = asking.pop()?;
                continue;
            };
            (self.is_moving[class], self.cursors[class]) = (true, self.nexts[row]);
            let seat = self.fits[row] as usize;
            match some_row(self.seating.holders[seat]).map(|holder| holder as usize) {
                _ if self.seating.seats[seat] < self.least => {}
                Some(holder) if self.is_moving[holder] => {}
                Some(holder) => asking.push((std::mem::replace(&mut class, holder), seat)),
                None => {
                    for (class, seat) in asking.into_iter().chain([(class, seat)]) {
                        (self.seating.holders[seat], self.is_moving[class]) = (class as u32, false);
                    }
                    return Some(());
                }
            }
        }
    }
}
