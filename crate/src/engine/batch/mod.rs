//! Batch strategies. All are one contest: each key's best row wins, and the first wins a tie.
//!
//! `dropDuplicates` is that contest with nothing to rank by, `rank` lets ties through, and an anti-join first takes
//! out the processed keys.

mod amounts;
pub mod audit;
pub mod fill;
pub mod ranking;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::hint::select_unpredictable;

use crate::engine::job::{Job, Survivors};
use crate::engine::verdicts::{Fate, Verdicts};
use crate::error::Result;
use crate::table::NO_ROW;
use crate::table::keys::KeyIds;
use crate::work::{Slices, gather};
use fill::Fills;
use ranking::Ranking;

pub async fn run(job: &Job) -> Result<(Verdicts, Option<Fills>)> {
    let mut verdicts = job.first_verdicts();
    if !job.passes_copies() {
        let winners = find_winners(&job.keys, &job.ranking).await;
        decide_losers(&job.keys, &job.ranking, &winners, job.survivors == Survivors::Ties, &mut verdicts).await;
    }
    if let Some(processed) = &job.processed {
        let (matches, ids) = (&processed.matches[..], &job.keys.ids[..]);
        let (fates, related) = (&mut verdicts.fates[..], &mut verdicts.related[..]);
        let decide = move |row: usize| {
            let found = matches[ids[row] as usize];
            fates[row] = select_unpredictable(found == NO_ROW, fates[row], Fate::Processed);
            related[row] = select_unpredictable(found == NO_ROW, related[row], found);
        };
        Slices::new("Deciding rows", job.table.rows).for_each(decide).await;
    }
    let fills = if job.fills_gaps { Some(Fills::new(job, &mut verdicts).await?) } else { None };
    let output = fills.as_ref().map_or_else(|| job.plan.table.clone(), |fills| fills.apply_to(&job.table).into());
    if let Some(deletes) = job.deletes(&output, Some(&verdicts)).await? {
        verdicts.delete(&deletes);
    }
    // One survivor for each key can neither leak nor lose a key, unless another key judges it.
    if job.survivors != Survivors::One || job.business_spec != job.key_spec {
        verdicts.flag_leaks_and_losses(&job.business, job.table.rows, |row| row).await;
    }
    Ok((verdicts, fills))
}

/// By key. A key's first row holds its place until a better one comes, so only the repeats need a look.
pub async fn find_winners<'k>(keys: &'k KeyIds, ranking: &Ranking) -> Cow<'k, [u32]> {
    let mut winners = Cow::Borrowed(&keys.first_rows[..]);
    if !ranking.terms.is_empty() {
        let winners = &mut winners.to_mut()[..];
        let challenge = |rows: &[u32], ids: &[u32]| {
            ranking.prefetch([rows, &gather(winners, ids)]);
            for (&row, &key) in rows.iter().zip(ids) {
                let winner = &mut winners[key as usize];
                *winner = select_unpredictable(ranking.compare(row as usize, *winner as usize).is_lt(), row, *winner);
            }
        };
        keys.each_repeat("Ranking rows", challenge).await;
    }
    winners
}

pub async fn decide_losers(
    keys: &KeyIds,
    ranking: &Ranking,
    winners: &[u32],
    keeps_ties: bool,
    verdicts: &mut Verdicts,
) {
    let decide = |rows: &[u32], ids: &[u32]| {
        let (winners, first_rows) = (gather(winners, ids), gather(&keys.first_rows, ids));
        ranking.prefetch([rows, &first_rows]);
        for ((&row, winner), first_row) in rows.iter().zip(winners).zip(first_rows) {
            let loser = select_unpredictable(row == winner, first_row, row) as usize;
            match ranking.compare(loser, winner as usize) {
                Ordering::Equal if keeps_ties => {}
                Ordering::Equal => verdicts.set(loser, Fate::Tied, winner),
                _ => verdicts.set(loser, Fate::Superseded, winner),
            }
        }
    };
    keys.each_repeat("Deciding rows", decide).await;
}
