//! The rows that a view shows: filtered, searched and grouped here, and handed out one window at a time.

mod overview;
mod query;
mod search;
#[cfg(test)]
mod tests;
mod window;

use std::cell::RefCell;
use std::rc::Rc;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::engine::run::Run;
use crate::engine::verdicts::{ARBITRARY, Fate, LEAKED, LOST};
use crate::error::{CallError, Result};
use crate::table::Table;
use crate::table::keys::{Groups, KeyIds};
use crate::work::Slices;
pub use overview::GridOverview;
use search::{Hits, Search};
pub use window::GridRow;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum RowFilter {
    #[default]
    All,
    Repeated,
    Disagree,
    Kept,
    Dropped,
    Filtered,
    Deleted,
    Arbitrary,
    /// Lost or leaked.
    Problems,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum RowOrder {
    #[default]
    File,
    /// Each key's rows together, with the cells that differ marked.
    Key,
    /// The first result's order of arrival, and of emission.
    Arrival,
    Emission,
}

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct GridOptions {
    pub filter: RowFilter,
    pub order: RowOrder,
    /// Keeps the rows with a cell that holds this text, in any letter case. In a large table, a cell of a result's key.
    pub search: String,
    /// As `search`, but it may hold conditions: `order_id = 2024, note: late`. In the order `key`, each hit comes with
    /// all the rows of its key.
    #[ts(optional)]
    pub query: Option<String>,
    /// Keeps the rows that this line of a result's code drops.
    #[ts(optional)]
    pub line: Option<usize>,
}

pub struct Grid {
    table: Rc<Table>,
    runs: Vec<Rc<Run>>,
    /// None for every row in file order.
    rows: Option<Vec<u32>>,
    hits: Option<Hits>,
    grouping: Option<(Rc<KeyIds>, Rc<Groups>)>,
    /// By key and column, for large groups.
    differences: RefCell<HashMap<(usize, usize), Option<usize>>>,
}

impl Grid {
    /// Groups by the first run's business key. Without a run, there is nothing to group or filter by.
    pub async fn new(table: Rc<Table>, runs: Vec<Rc<Run>>, options: &GridOptions) -> Result<Self> {
        if runs.iter().any(|run| !Rc::ptr_eq(run.job.table.stored(), table.stored())) {
            return Err(CallError::ForeignResult.into());
        }
        let mut grid = Self::of_all_rows(table, runs);
        let (leader, rows) = (grid.runs.first().cloned(), grid.table.rows);
        let mut arrival = None;
        match (&leader, options.order) {
            (None, _) | (_, RowOrder::File) => {}
            (Some(run), RowOrder::Key) => {
                grid.grouping = Some((run.job.business.clone(), run.job.business.groups().await))
            }
            (Some(run), _) => arrival = Some(&run.timeline()?.stream.arrival),
        }
        let is_on_line =
            |row| options.line.is_none() || grid.runs.iter().any(|run| run.dropping_line(row) == options.line);
        let passes = |row| grid.passes(row, options.filter) && is_on_line(row);
        let search = Search { table: &grid.table, runs: &grid.runs, among: &passes };
        let hits = search.hits(&options.search, options.query.as_deref().unwrap_or_default()).await?;
        if options.filter == RowFilter::All && options.line.is_none() && hits.is_none() && arrival.is_none() {
            return Ok(grid);
        }
        let found = hits.as_ref().map(|hits| grid.rows_shown_for(hits, options.query.is_some()));
        let mut shown = Vec::new();
        let visit = |index| {
            let row = arrival.map_or_else(|| grid.row_at(index), |arrival| arrival.row_at(index));
            let row = match (&leader, options.order) {
                (Some(run), RowOrder::Emission) => run.verdicts.emission(row),
                _ => Some(row as u32),
            };
            let is_shown = |row: usize| found.as_ref().map_or_else(|| passes(row), |found| found[row]);
            shown.extend(row.filter(|&row| is_shown(row as usize)));
        };
        Slices::new("Finding rows", rows).for_each(visit).await;
        Ok(Self { rows: Some(shown), hits, ..grid })
    }

    fn of_all_rows(table: Rc<Table>, runs: Vec<Rc<Run>>) -> Self {
        Self { table, runs, rows: None, hits: None, grouping: None, differences: RefCell::default() }
    }

    /// By row.
    fn rows_shown_for(&self, hits: &Hits, with_whole_keys: bool) -> Vec<bool> {
        let mut shown = vec![false; self.table.rows];
        for row in hits.rows.iter().map(|&row| row as usize) {
            match &self.grouping {
                Some((keys, groups)) if with_whole_keys && !shown[row] => {
                    groups.of_key(keys.of_row(row)).iter().for_each(|&row| shown[row as usize] = true)
                }
                _ => shown[row] = true,
            }
        }
        shown
    }

    fn is_hit(&self, row: usize) -> bool {
        self.hits.as_ref().is_some_and(|hits| hits.rows.binary_search(&(row as u32)).is_ok())
    }

    /// The rows for which `holds` is true: in file order, or key by key.
    pub async fn of_rows(
        table: Rc<Table>,
        runs: Vec<Rc<Run>>,
        keys: Option<Rc<KeyIds>>,
        holds: &dyn Fn(usize) -> bool,
    ) -> Self {
        let mut grid = Self::of_all_rows(table, runs);
        if let Some(keys) = keys {
            grid.grouping = Some((keys.clone(), keys.groups().await));
        }
        let mut shown = Vec::new();
        let visit = |index| shown.extend(Some(grid.row_at(index) as u32).filter(|&row| holds(row as usize)));
        Slices::new("Finding rows", grid.table.rows).for_each(visit).await;
        Self { rows: Some(shown), ..grid }
    }

    fn passes(&self, row: usize, filter: RowFilter) -> bool {
        let mut verdicts = self.runs.iter().map(|run| &run.verdicts);
        let kept = verdicts.clone().filter(|verdicts| verdicts.fates[row].is_kept());
        match filter {
            RowFilter::All => true,
            RowFilter::Repeated => {
                self.runs.iter().take(1).all(|run| run.job.business.sizes[run.job.business.of_row(row)] > 1)
            }
            RowFilter::Disagree => (1..self.runs.len()).contains(&kept.count()),
            RowFilter::Kept => kept.count() > 0,
            RowFilter::Dropped => kept.count() < self.runs.len(),
            RowFilter::Filtered => verdicts.any(|verdicts| verdicts.fates[row] == Fate::Filtered),
            RowFilter::Deleted => verdicts.any(|verdicts| verdicts.fates[row] == Fate::Deleted),
            RowFilter::Arbitrary => verdicts.any(|verdicts| {
                let is_rival = verdicts.fates[row] == Fate::Tied;
                verdicts.has(if is_rival { verdicts.related[row] as usize } else { row }, ARBITRARY)
            }),
            RowFilter::Problems => verdicts.any(|verdicts| verdicts.has(row, LOST | LEAKED)),
        }
    }

    pub fn row_count(&self) -> usize {
        self.rows.as_ref().map_or(self.table.rows, Vec::len)
    }

    fn row_at(&self, index: usize) -> usize {
        let grouped = self.grouping.as_ref().map(|(_, groups)| &groups.rows);
        self.rows.as_ref().or(grouped).map_or(index, |rows| rows[index] as usize)
    }

    pub fn index_of(&self, row: usize) -> Option<usize> {
        (0..self.row_count()).find(|&index| self.row_at(index) == row)
    }
}
