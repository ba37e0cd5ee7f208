//! Batch strategies. All are one contest: each key's best row wins, and the first wins a tie.
//!
//! `dropDuplicates` is that contest with nothing to rank by, `rank` lets ties through, and an anti-join first takes
//! out the processed keys.

mod amounts;
pub mod audit;
pub mod lookalikes;
pub mod ranking;

use std::cmp::Ordering;

use crate::job::Job;
use crate::recipe::WindowFunction;
use crate::verdicts::{Fate, Verdicts};
use crate::work::Slices;

pub async fn run(job: &Job) -> Verdicts {
    let Job { keys, ranking, table, .. } = job;
    let mut winners = keys.first_rows.clone();
    if !ranking.terms.is_empty() {
        let challenge = |row| {
            let winner = &mut winners[keys.of_row(row)];
            if *winner as usize != row && ranking.compare(row, *winner as usize).is_lt() {
                *winner = row as u32;
            }
        };
        Slices::new("Ranking rows", table.rows).for_each(challenge).await;
    }

    let mut verdicts = Verdicts::all_kept(table.rows);
    let (keeps_ties, passes_copies) = (job.recipe.function == Some(WindowFunction::Rank), job.passes_copies());
    let decide = |row| {
        let key = keys.of_row(row);
        let winner = winners[key];
        if let Some(processed_row) = job.processed_row(key) {
            verdicts.set(row, Fate::Processed, processed_row);
        } else if winner as usize != row && !passes_copies {
            match ranking.compare(row, winner as usize) {
                Ordering::Equal if keeps_ties => {}
                Ordering::Equal => verdicts.set(row, Fate::Rival, winner),
                _ => verdicts.set(row, Fate::Superseded, winner),
            }
        }
    };
    Slices::new("Deciding rows", table.rows).for_each(decide).await;
    // One survivor for each key can neither leak nor lose a key, unless another key judges it.
    if keeps_ties || passes_copies || job.business_spec != job.key_spec {
        verdicts.flag_leaks_and_losses(&job.business, |row| row).await;
    }
    verdicts
}
