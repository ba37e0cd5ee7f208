//! The input row that a foreign row is most like, and the columns that make rows foreign.

use super::reply::DifferenceKind::ForeignRows;
use super::spelling::Side;
use super::tally::Tally;
use super::{Comparison, judge};
use crate::error::Result;
use crate::table::some_row;
use crate::work::Slices;

/// Among more rows than this, a search goes on only with those that are about as near as the nearest so far.
const ALL_SEARCHED: usize = 1000;
/// How many foreign rows show which columns to suspect. Each without a known key costs a pass over the input.
const SAMPLED: usize = 30;
const SAMPLED_WITHOUT_KEY: usize = 2;

pub struct Nearest {
    pub row: usize,
    /// Places in the pairs of columns.
    pub differing: Vec<usize>,
}

impl Comparison {
    /// Among the rows of its key if it has one, and otherwise among all, of which half the cells must be the same.
    pub(super) async fn nearest(&self, row: usize) -> Option<Nearest> {
        let (run, pairs) = (&*self.run, &self.columns.pairs);
        let key = some_row(self.likeness.key_rows[row]).map(|origin| self.keys.of_row(origin as usize));
        let mut rows = match key.filter(|_| !self.likeness.has_twin_keys) {
            Some(key) => self.keys.groups().await.of_key(key).to_vec(),
            None => Vec::from_iter(0..self.keys.ids.len() as u32),
        };
        let mut misses = vec![0u32; rows.len()];
        let hashes = Vec::from_iter(pairs.iter().map(|pair| pair.hashes(run, Side::Output, &[row as u32])));
        for (pair, wanted) in pairs.iter().zip(&hashes) {
            let count = |places: &[u32]| {
                let span = places[0] as usize..places[0] as usize + places.len();
                let found = pair.hashes(run, Side::Input, &rows[span.clone()]);
                misses[span].iter_mut().zip(found).for_each(|(misses, hash)| *misses += u32::from(hash != wanted[0]));
            };
            Slices::new("Finding the nearest row", rows.len()).for_each_block(count).await;
            if rows.len() > ALL_SEARCHED {
                let most = misses.iter().min()? + 1;
                (rows, misses) = rows.iter().zip(&misses).filter(|&(_, &misses)| misses <= most).unzip();
            }
        }
        let (&row, _) = rows
            .iter()
            .zip(misses)
            .min_by_key(|&(&row, misses)| (misses, !run.verdicts.fates[row as usize].is_kept()))?;
        let differs = |&place: &usize| pairs[place].hashes(run, Side::Input, &[row]) != hashes[place];
        let differing = Vec::from_iter((0..pairs.len()).filter(differs));
        (key.is_some() || differing.len() * 2 <= pairs.len()).then_some(Nearest { row: row as usize, differing })
    }

    /// The columns in which most foreign rows differ from their nearest, and what is wrong once those are left out.
    pub(super) async fn suspect_columns(&self) -> Result<Option<(Vec<usize>, Tally)>> {
        let (pairs, foreign) = (&self.columns.pairs, || self.tally.rows(ForeignRows));
        let has_key = |&row: &usize| some_row(self.likeness.key_rows[row]).is_some() && !self.likeness.has_twin_keys;
        let mut sample = Vec::from_iter(foreign().filter(has_key).take(SAMPLED));
        if sample.is_empty() && self.run.job.table.is_whole_row(&self.run.job.key_spec.columns) {
            sample.extend(foreign().take(SAMPLED_WITHOUT_KEY));
        }
        let mut differences = vec![0; pairs.len()];
        for &row in &sample {
            self.nearest(row).await.into_iter().flat_map(|it| it.differing).for_each(|place| differences[place] += 1);
        }
        let (suspects, others): (Vec<_>, Vec<_>) =
            (0..pairs.len()).partition(|&place| differences[place] * 2 > sample.len());
        // One row's reason says as much.
        if suspects.is_empty() || others.is_empty() || self.tally.count(ForeignRows) < self.output.rows.min(2) {
            return Ok(None);
        }
        let others = Vec::from_iter(others.into_iter().map(|place| &pairs[place]));
        let (_, tally) = judge(&self.run, &self.keys, &others, self.output.rows).await?;
        Ok((tally.count(ForeignRows) < self.tally.count(ForeignRows)).then_some((suspects, tally)))
    }
}
