//! Takes rows away for as long as the answer still goes wrong and the promises still hold.

use super::trial::{Attempt, Trial};
use crate::error::Result;
use crate::work::pause;

/// None if no row can go. Rows go in ever shorter stretches, and in the end one at a time until none does.
pub async fn shrunk(attempt: Attempt<'_>, failed: &Trial) -> Result<Option<Trial>> {
    let (mut case, mut smallest) = (failed.case.clone(), None);
    let longest = case.tables.iter().map(Vec::len).max().unwrap_or(0);
    let mut stretch = longest.div_ceil(2);
    while stretch > 0 {
        let mut has_shrunk = false;
        for table in 0..case.tables.len() {
            let mut start = 0;
            while start < case.tables[table].len() {
                pause("Finding the smallest rows that go wrong", longest - stretch, longest).await;
                let mut fewer = case.clone();
                fewer.tables[table].drain(start..case.tables[table].len().min(start + stretch));
                let trial = match attempt.problem.admitted(fewer) {
                    Some(fewer) => attempt.on(failed.kind, fewer).await?,
                    None => None,
                };
                match trial.filter(|trial| trial.fault == failed.fault) {
                    Some(trial) => (case, smallest, has_shrunk) = (trial.case.clone(), Some(trial), true),
                    None => start += stretch,
                }
            }
        }
        stretch = if stretch == 1 && has_shrunk { 1 } else { stretch / 2 };
    }
    Ok(smallest)
}
