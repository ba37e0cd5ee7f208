//! What is wrong with each row, from the seats that stay empty and the rows that have none.

use super::likeness::Likeness;
use super::reply::DifferenceKind::{self, *};
use super::seating::{Seat, Seating};
use crate::engine::run::Run;
use crate::engine::verdicts::Fate;
use crate::table::keys::KeyIds;
use crate::table::{NO_ROW, some_row};
use crate::work::Slices;

const STAGE: &str = "Counting differences";

pub struct Tally {
    /// By kind.
    counts: [usize; 5],
    /// By row: a bit for each kind.
    input_marks: Vec<u8>,
    output_marks: Vec<u8>,
}

/// What is known of one key.
#[derive(Clone, Copy, Default)]
struct Key {
    empty_seats: u32,
    /// Rows that are wrong or foreign, and stand in for a right one. They are no leak, and it is not missing.
    stand_ins: u32,
    has_seats: bool,
    has_rows: bool,
    is_counted: bool,
}

impl DifferenceKind {
    pub(super) const ALL: [Self; 5] = [LostKeys, MissingRows, LeakedRows, WrongSurvivors, ForeignRows];

    pub(super) fn is_in_input(self) -> bool {
        matches!(self, LostKeys | MissingRows)
    }
}

impl Likeness {
    /// The input row that an output row is, or else one with its key.
    pub fn origin(&self, row: usize) -> Option<usize> {
        let known = [self.as_written().output[row], self.rows.output[row], self.key_rows[row]];
        known.into_iter().find_map(some_row).map(|row| row as usize)
    }
}

impl Tally {
    pub async fn of(run: &Run, ids: &KeyIds, likeness: &Likeness, seating: &Seating) -> Self {
        let (input_rows, output_rows) = (ids.ids.len(), likeness.key_rows.len());
        let mut tally = Self { counts: [0; 5], input_marks: vec![0; input_rows], output_marks: vec![0; output_rows] };
        let mut keys = vec![Key::default(); ids.count()];
        let see_seat = |seat: usize| {
            if seating.seats[seat] != Seat::None {
                let key = &mut keys[ids.of_row(seat)];
                key.has_seats = true;
                key.has_rows |= seating.is_taken(seat);
                key.empty_seats += u32::from(!seating.is_taken(seat));
            }
        };
        Slices::new(STAGE, input_rows).for_each(see_seat).await;

        let see_row = |index: usize| {
            let row = seating.standing[index] as usize;
            let is_repeat = seating.has_seat_for(likeness.as_written().output[row]);
            let is_foreign = !is_repeat && likeness.rows.output[row] == NO_ROW;
            if is_foreign {
                tally.mark(ForeignRows, row, true);
            }
            let Some(key) = likeness.origin(row).map(|origin| &mut keys[ids.of_row(origin)]) else { return };
            key.has_rows = true;
            if !is_repeat && !is_foreign && key.has_seats {
                tally.mark(WrongSurvivors, row, !std::mem::replace(&mut key.is_counted, true));
            }
            if !is_repeat && key.stand_ins < key.empty_seats {
                key.stand_ins += 1;
            } else {
                tally.mark(LeakedRows, row, true);
            }
        };
        Slices::new(STAGE, seating.standing.len()).for_each(see_row).await;

        let see_empty_seat = |seat: usize| {
            if seating.seats[seat] != Seat::Required || seating.is_taken(seat) {
                return;
            }
            match &mut keys[ids.of_row(seat)] {
                key if key.stand_ins > 0 => key.stand_ins -= 1,
                // A row that passes for its null key is a record of its own.
                _ if run.verdicts.fates[seat] == Fate::Unkeyed => tally.mark(LostKeys, seat, true),
                key if key.has_rows => tally.mark(MissingRows, seat, true),
                key => tally.mark(LostKeys, seat, !std::mem::replace(&mut key.is_counted, true)),
            }
        };
        Slices::new(STAGE, input_rows).for_each(see_empty_seat).await;
        tally
    }

    fn mark(&mut self, kind: DifferenceKind, row: usize, is_counted: bool) {
        let marks = if kind.is_in_input() { &mut self.input_marks } else { &mut self.output_marks };
        marks[row] |= 1 << kind as u8;
        self.counts[kind as usize] += usize::from(is_counted);
    }

    fn marks(&self, kind: DifferenceKind) -> &[u8] {
        if kind.is_in_input() { &self.input_marks } else { &self.output_marks }
    }

    pub fn count(&self, kind: DifferenceKind) -> usize {
        self.counts[kind as usize]
    }

    pub fn is_clean(&self) -> bool {
        self.counts == [0; 5]
    }

    pub fn has(&self, kind: DifferenceKind, row: usize) -> bool {
        self.marks(kind).get(row).is_some_and(|marks| marks & 1 << kind as u8 != 0)
    }

    pub fn rows(&self, kind: DifferenceKind) -> impl Iterator<Item = usize> {
        let rows = if self.count(kind) > 0 { self.marks(kind).len() } else { 0 };
        (0..rows).filter(move |&row| self.has(kind, row))
    }
}
