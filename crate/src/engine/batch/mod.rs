//! Batch strategies. All are one contest: each key's best row wins, and the first wins a tie.
//!
//! `dropDuplicates` is that contest with nothing to rank by, `rank` lets ties through, and an anti-join first takes
//! out the processed keys.

pub mod audit;
pub mod contest;
pub mod fill;
mod leads;
pub mod ranking;

use std::hint::select_unpredictable;

use crate::engine::job::{Job, Survivors};
use crate::engine::verdicts::{Fate, Verdicts};
use crate::error::Result;
use crate::table::NO_ROW;
use crate::work::Slices;
use contest::Winners;
use fill::Fills;

pub async fn run(job: &Job) -> Result<(Verdicts, Option<Fills>)> {
    let mut verdicts = job.first_verdicts();
    if !job.passes_copies() {
        let winners = Winners::of(&job.keys, &job.ranking).await;
        winners.decide_losers(&job.keys, job.survivors == Survivors::Ties, &mut verdicts).await;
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
