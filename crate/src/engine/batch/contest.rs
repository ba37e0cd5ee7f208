//! Each key's best row. A key's first row holds its place until a better one comes, so only the repeats need a look.

use std::borrow::Cow;
use std::hint::select_unpredictable;

use super::ranking::Ranking;
use crate::engine::verdicts::{Fate, Verdicts};
use crate::table::NO_ROW;
use crate::table::keys::KeyIds;
use crate::work::{Slices, gather};

/// A larger table's job has no memory to spare for them.
const MOST_LEADS: usize = 10_000_000;

pub struct Winners<'k> {
    pub by_key: Cow<'k, [u32]>,
    /// The rows that are as good as their key's winner.
    pub tied: Cow<'k, [u32]>,
}

impl<'k> Winners<'k> {
    pub async fn of(keys: &'k KeyIds, ranking: &Ranking) -> Self {
        if ranking.terms.is_empty() {
            return Self { by_key: (&keys.first_rows).into(), tied: (&keys.repeats).into() };
        }
        let rows = keys.ids.len();
        let is_worth_a_pass = rows <= MOST_LEADS && keys.repeats.len() > rows / 8;
        let ranking = if is_worth_a_pass { &ranking.with_leads(rows).await } else { ranking };
        let (mut by_key, mut ties) = (keys.first_rows.clone(), Vec::new());
        let challenge = |rows: &[u32], ids: &[u32]| challenge(ranking, rows, ids, &mut by_key, &mut ties);
        keys.each_repeat("Ranking rows", challenge).await;
        // A tie with a row that was beaten later is none.
        let lasting = ties.into_iter().filter(|&[row, holder]| by_key[keys.of_row(row as usize)] == holder);
        let tied = lasting.map(|[row, _]| row).collect();
        Self { by_key: by_key.into(), tied }
    }

    /// Of the rows that tie, the first in the order of `arrival` wins.
    #[cfg(feature = "code")]
    pub async fn with_ties_broken(self, keys: &KeyIds, arrival: &Ranking) -> Winners<'static> {
        let (mut by_key, mut tied) = (self.by_key.into_owned(), self.tied.into_owned());
        let count = if arrival.terms.is_empty() { 0 } else { tied.len() };
        let settle = |index: usize| {
            let row = &mut tied[index];
            let winner = &mut by_key[keys.of_row(*row as usize)];
            if arrival.compare(*row as usize, *winner as usize).is_lt() {
                std::mem::swap(row, winner);
            }
        };
        Slices::new("Ranking rows", count).for_each(settle).await;
        Winners { by_key: by_key.into(), tied: tied.into() }
    }

    pub async fn decide_losers(&self, keys: &KeyIds, keeps_ties: bool, verdicts: &mut Verdicts) {
        let (ids, by_key, tied) = (&keys.ids[..], &self.by_key[..], &self.tied[..]);
        if tied.len() < keys.repeats.len() {
            let (fates, related) = (&mut verdicts.fates[..], &mut verdicts.related[..]);
            let decide = move |row: usize| {
                let winner = by_key[ids[row] as usize];
                fates[row] = select_unpredictable(winner == row as u32, fates[row], Fate::Superseded);
                related[row] = select_unpredictable(winner == row as u32, NO_ROW, winner);
            };
            Slices::new("Deciding rows", ids.len()).for_each(decide).await;
        }
        let decide = move |index: usize| match tied[index] as usize {
            row if keeps_ties => verdicts.set(row, Fate::Kept, NO_ROW),
            row => verdicts.set(row, Fate::Tied, by_key[ids[row] as usize]),
        };
        Slices::new("Deciding rows", tied.len()).for_each(decide).await;
    }
}

/// Sets each of `rows` against the row that holds its key's place, and notes the two if they tie.
#[inline(never)]
fn challenge(ranking: &Ranking, rows: &[u32], ids: &[u32], by_key: &mut [u32], ties: &mut Vec<[u32; 2]>) {
    let holders = gather(by_key, ids);
    let orderings = ranking.compare_each(rows, &holders);
    for (((&row, &key), holder), mut ordering) in rows.iter().zip(ids).zip(holders).zip(orderings) {
        let winner = &mut by_key[key as usize];
        // An earlier row of this block may have taken the place.
        if *winner != holder {
            ordering = ranking.compare(row as usize, *winner as usize);
        }
        if ordering.is_eq() {
            ties.push([row, *winner]);
        }
        *winner = select_unpredictable(ordering.is_lt(), row, *winner);
    }
}
