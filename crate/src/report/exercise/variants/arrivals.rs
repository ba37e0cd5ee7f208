//! The rows of a stream: first when each arrives and whether it is a copy, and then its other cells.

use super::VariantKind;
use super::maker::{Maker, ROWS};
use crate::random::Random;
use crate::report::exercise::promises::{Feed, Timing};
use crate::report::exercise::sample::{Cell, Columns};

const LONG_ROWS: i64 = 6;

#[derive(Clone, Copy)]
struct Arrival {
    /// In grains of the clock.
    time: i64,
    copy_of: Option<usize>,
    begins_batch: bool,
}

fn new_at(time: i64) -> Arrival {
    Arrival { time, copy_of: None, begins_batch: true }
}

/// The timing's limits in grains: for a key's first row, for any row, and between copies.
fn limits(Timing { most, clock, .. }: &Timing) -> [i64; 3] {
    [most.first, most.any, most.gap].map(|micros| micros / clock.grain)
}

impl Maker<'_> {
    pub fn add_arrivals(&mut self, feed: &Feed, turn: usize) {
        let Some(timing) = &feed.timing else { return };
        let (script, table) = (self.script(timing, turn), feed.table);
        let (mut batch, mut places) = (0, Vec::new());
        for Arrival { time, copy_of, begins_batch } in &script {
            batch += usize::from(*begins_batch);
            let original: Option<usize> = copy_of.and_then(|original| places[original]);
            let like = |maker: &mut Self| {
                let likeness = maker.likeness(table);
                let Some(original) = original else {
                    return likeness.map(|(row, columns)| (row, columns & !timing.key.isolate_lowest_one()));
                };
                Some((original, timing.key | likeness.map_or(Columns::MAX, |(_, columns)| columns)))
            };
            let fixed = [(feed.batch, Cell::number(batch)), (timing.column, timing.clock.after(*time))];
            places.push(self.add_row(table, &like, &fixed).then(|| self.made[table].len() - 1));
        }
        self.is_of_its_kind |= match self.kind {
            VariantKind::LateRows => timing.most.first > 0,
            VariantKind::LateCopies => !places.contains(&None),
            kind => kind == VariantKind::LongStream,
        };
    }

    fn script(&mut self, timing: &Timing, turn: usize) -> Vec<Arrival> {
        // The solution itself may fail at the very limit, so the second pair of turns stays just short of it.
        let [first, any, gap] = limits(timing).map(|limit| (limit - i64::from(turn >= 2)).max(0));
        match self.kind {
            VariantKind::LateRows => vec![new_at(first), new_at(0)],
            VariantKind::LateCopies => {
                // Far enough on to evict the original, but not so far that the copy is dropped as late.
                let newest = gap + if gap > 0 { any.min(gap - 2) } else { any };
                vec![new_at(0), new_at(newest), Arrival { copy_of: Some(0), ..new_at(gap) }]
            }
            VariantKind::LongStream => {
                let step = self.problem.horizon / timing.clock.grain / (LONG_ROWS - 1);
                (0..LONG_ROWS).map(|number| new_at(number * step)).collect()
            }
            _ => any_script(limits(timing), &mut self.random),
        }
    }
}

fn any_script([first, any, gap]: [i64; 3], random: &mut Random) -> Vec<Arrival> {
    let mut script = vec![new_at(0)];
    while script.len() < ROWS {
        let newest = script.iter().map(|arrival| arrival.time).max().unwrap_or(0);
        let (earlier, quarters) = (random.within(0..script.len()), random.within(0..5) as i64);
        let arrival = match random.within(0..5) {
            0 | 1 => Arrival { copy_of: Some(earlier), ..new_at(script[earlier].time + gap * quarters / 4) },
            2 => new_at(newest - first * quarters / 4),
            _ => new_at(newest + any.max(gap).max(60) * quarters / 4),
        };
        script.push(Arrival { begins_batch: !random.one_in(3), ..arrival });
    }
    script
}
