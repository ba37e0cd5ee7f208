//! Batch strategies. All are one contest: each key's best row wins, and the first wins a tie.
//!
//! `dropDuplicates` is that contest with nothing to rank by, `rank` lets ties through, and an anti-join first takes
//! out the processed keys.

mod amounts;
pub mod audit;
pub mod lookalikes;
pub mod ranking;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::hint::select_unpredictable;

use crate::job::Job;
use crate::recipe::WindowFunction;
use crate::table::NO_ROW;
use crate::verdicts::{Fate, Verdicts};
use crate::work::{Slices, rows_where};

pub async fn run(job: &Job) -> Verdicts {
    let mut verdicts = Verdicts::all_kept(job.table.rows);
    let (keeps_ties, passes_copies) = (job.recipe.function == Some(WindowFunction::Rank), job.passes_copies());
    if !passes_copies {
        hold_contests(job, keeps_ties, &mut verdicts).await;
    }
    if let Some(processed) = &job.processed {
        let match_of = |row| processed.matches[job.keys.of_row(row)];
        let mut slices = Slices::new("Deciding rows", job.table.rows);
        while let Some(slice) = slices.next().await {
            for row in rows_where(slice, |row| match_of(row).is_some()) {
                verdicts.set(row as usize, Fate::Processed, match_of(row as usize).unwrap_or(NO_ROW));
            }
        }
    }
    // One survivor for each key can neither leak nor lose a key, unless another key judges it.
    if keeps_ties || passes_copies || job.business_spec != job.key_spec {
        verdicts.flag_leaks_and_losses(&job.business, |row| row).await;
    }
    verdicts
}

/// A key's first row holds its place until a better one comes, so only the repeats need a look.
async fn hold_contests(Job { keys, ranking, .. }: &Job, keeps_ties: bool, verdicts: &mut Verdicts) {
    let mut winners = Cow::Borrowed(&keys.first_rows[..]);
    let repeat = |index: usize| (keys.repeats[index] as usize, keys.of_row(keys.repeats[index] as usize));
    if !ranking.terms.is_empty() {
        let winners = winners.to_mut();
        let challenge = |index| {
            let (row, key) = repeat(index);
            let is_better = ranking.compare(row, winners[key] as usize).is_lt();
            winners[key] = select_unpredictable(is_better, row as u32, winners[key]);
        };
        Slices::new("Ranking rows", keys.repeats.len()).for_each(challenge).await;
    }
    let decide = |index| {
        let (row, key) = repeat(index);
        let winner = winners[key];
        let loser = select_unpredictable(row == winner as usize, keys.first_rows[key] as usize, row);
        match ranking.compare(loser, winner as usize) {
            Ordering::Equal if keeps_ties => {}
            Ordering::Equal => verdicts.set(loser, Fate::Rival, winner),
            _ => verdicts.set(loser, Fate::Superseded, winner),
        }
    };
    Slices::new("Deciding rows", keys.repeats.len()).for_each(decide).await;
}
