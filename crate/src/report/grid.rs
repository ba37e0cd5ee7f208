//! The rows that a view shows: filtered, searched and grouped here, and handed out one window at a time.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::engine::run::Run;
use crate::engine::verdicts::{ARBITRARY, Fate, LEAKED, LOST};
use crate::error::{CallError, Result};
use crate::report::explain::Badge;
use crate::report::search::Search;
use crate::table::Table;
use crate::table::column::Column;
#[cfg(feature = "full")]
use crate::table::column::ColumnRef;
use crate::table::keys::{Groups, KeyIds};
use crate::words::shortened;
use crate::work::Slices;

/// Groups up to this size are compared afresh for each window.
const SMALL_GROUP: usize = 256;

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
    /// Keeps the rows that this line of a result's code drops.
    #[ts(optional)]
    pub line: Option<usize>,
}

pub struct Grid {
    table: Rc<Table>,
    runs: Vec<Rc<Run>>,
    /// None for every row in file order.
    rows: Option<Vec<u32>>,
    grouping: Option<(Rc<KeyIds>, Rc<Groups>)>,
    /// By key and column, for large groups.
    differences: RefCell<HashMap<(usize, usize), Option<usize>>>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GridRow {
    pub row: usize,
    pub starts_group: bool,
    pub cells: Vec<Option<String>>,
    /// For a cell that differs within its key: how many UTF-16 units at its start are the same all the same.
    pub differs_from: Vec<Option<usize>>,
    pub badges: Vec<Badge>,
}

fn check_span(of: &'static str, span: &Range<usize>, count: usize) -> Result<()> {
    let fits = span.start <= span.end.min(count);
    if fits { Ok(()) } else { Err(CallError::NoSpan { of, start: span.start, end: span.end, count }.into()) }
}

impl Grid {
    /// Groups by the first run's business key. Without a run, there is nothing to group or filter by.
    pub async fn new(table: Rc<Table>, runs: Vec<Rc<Run>>, options: &GridOptions) -> Result<Self> {
        if runs.iter().any(|run| !Rc::ptr_eq(run.job.table.stored(), table.stored())) {
            return Err(CallError::ForeignResult.into());
        }
        let mut grid = Self { table, runs, rows: None, grouping: None, differences: RefCell::default() };
        let (leader, rows) = (grid.runs.first().cloned(), grid.table.rows);
        let mut arrival = None;
        match (&leader, options.order) {
            (None, _) | (_, RowOrder::File) => {}
            (Some(run), RowOrder::Key) => {
                grid.grouping = Some((run.job.business.clone(), run.job.business.groups().await))
            }
            (Some(run), _) => arrival = Some(&run.timeline()?.stream.arrival),
        }
        let search = Search::new(&options.search, &grid.table, &grid.runs).await?;
        if options.filter == RowFilter::All && options.line.is_none() && search.is_none() && arrival.is_none() {
            return Ok(grid);
        }
        let mut shown = Vec::new();
        let row_at = |&index: &u32| {
            let row = arrival.map_or_else(|| grid.row_at(index as usize), |arrival| arrival.row_at(index as usize));
            match (&leader, options.order) {
                (Some(run), RowOrder::Emission) => run.verdicts.emission(row),
                _ => Some(row as u32),
            }
        };
        let is_on_line =
            |row| options.line.is_none() || grid.runs.iter().any(|run| run.dropping_line(row) == options.line);
        let visit = |indices: &[u32]| {
            let passes = |&row: &u32| grid.passes(row as usize, options.filter) && is_on_line(row as usize);
            let mut passing = indices.iter().filter_map(row_at).filter(passes).collect();
            search.iter().for_each(|search| search.narrow(&mut passing));
            shown.extend(passing);
        };
        let cost = search.as_ref().map_or(1, |search| search.columns.len());
        Slices::new("Finding rows", rows).costing(cost).for_each_block(visit).await;
        grid.rows = Some(shown);
        Ok(grid)
    }

    /// The rows for which `holds` is true: in file order, or key by key.
    pub async fn of_rows(
        table: Rc<Table>,
        runs: Vec<Rc<Run>>,
        keys: Option<Rc<KeyIds>>,
        holds: &dyn Fn(usize) -> bool,
    ) -> Self {
        let mut grid = Self { table, runs, rows: None, grouping: None, differences: RefCell::default() };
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

    /// `places` counts the columns with those in `first` at the front. A span may run past the end, but not start there.
    pub async fn window(&self, indices: Range<usize>, places: Range<usize>, first: &[usize]) -> Result<Vec<GridRow>> {
        let all = 0..self.table.fields.len();
        check_span("row", &indices, self.row_count())?;
        check_span("column", &places, all.end)?;
        let mut is_first = vec![false; all.end];
        for &column in first {
            if is_first.get_mut(column).is_none_or(|seen| std::mem::replace(seen, true)) {
                return Err(CallError::FirstColumns(all.end).into());
            }
        }
        let order = first.iter().copied().chain(all.filter(|&column| !is_first[column]));
        let columns = Vec::from_iter(order.take(places.end).skip(places.start));
        let key_at = |index| self.grouping.as_ref().map(|(keys, _)| keys.of_row(self.row_at(index)));
        let indices = indices.start..indices.end.min(self.row_count());
        let cells = Vec::from_iter(columns.iter().map(|&column| self.table.fields[column].cells.clone()));
        #[cfg(feature = "full")]
        let (cells, at_hand) = self.fetch(cells, indices.clone()).await;
        let mut window: Vec<GridRow> = Vec::new();
        for index in indices {
            let (row, key) = (self.row_at(index), key_at(index));
            let starts_group = key.is_some() && (index == 0 || key_at(index - 1) != key);
            let mut differs_from = Vec::new();
            match (window.last(), key.zip(self.grouping.as_ref())) {
                (Some(above), _) if !starts_group => differs_from.clone_from(&above.differs_from),
                (_, Some((key, (_, groups)))) => {
                    let rows = groups.of_key(key);
                    #[cfg(feature = "full")]
                    let rows = at_hand.get(&key).map_or(rows, Vec::as_slice);
                    for (&column, cells) in columns.iter().zip(&cells) {
                        differs_from.push(self.difference((key, column), &**cells, rows).await);
                    }
                }
                _ => {}
            }
            window.push(GridRow {
                row,
                starts_group,
                cells: cells.iter().map(|cells| cells.text(row).map(shortened)).collect(),
                differs_from,
                badges: self.runs.iter().map(|run| run.badge(row)).collect(),
            });
        }
        Ok(window)
    }

    /// Of a large table, reads a window's cells column by column and in file order. Also gives, by key, the rows that
    /// can then be compared: its first few, and those in the window.
    #[cfg(feature = "full")]
    async fn fetch(
        &self,
        mut cells: Vec<ColumnRef>,
        indices: Range<usize>,
    ) -> (Vec<ColumnRef>, HashMap<usize, Vec<u32>>) {
        const FIRST_ROWS: usize = 8;
        let mut by_key = HashMap::<usize, Vec<u32>>::new();
        if !self.table.is_too_large_to_hold() || indices.is_empty() {
            return (cells, by_key);
        }
        let mut rows = Vec::from_iter(indices.map(|index| self.row_at(index) as u32));
        if let Some((keys, groups)) = &self.grouping {
            for &row in &rows {
                let key = keys.of_row(row as usize);
                let first_rows = || groups.of_key(key).iter().copied().take(FIRST_ROWS).collect();
                by_key.entry(key).or_insert_with(first_rows).push(row);
            }
        }
        rows.extend(by_key.values().flatten());
        rows.sort_unstable();
        let (rows, width) = (Rc::new(rows), cells.len());
        for (done, cells) in cells.iter_mut().enumerate() {
            *cells = crate::table::lazy::at_hand(cells, &rows);
            // The first cell brings the others.
            cells.value(rows[0] as usize);
            crate::work::pause("Reading rows", done, width).await;
        }
        (cells, by_key)
    }

    /// Whether a key's `rows` vary in a column and, if so, the length of the whole words that all their cells begin with.
    async fn difference(&self, key_and_column: (usize, usize), cells: &dyn Column, rows: &[u32]) -> Option<usize> {
        if let Some(&known) = self.differences.borrow().get(&key_and_column) {
            return known;
        }
        let (first, mut differs) = (rows[0] as usize, false);
        let mut slices = Slices::new("Comparing cells", rows.len());
        while !differs && let Some(slice) = slices.next().await {
            differs = rows[slice].iter().any(|&row| cells.value(row as usize) != cells.value(first));
        }
        if rows.len() > SMALL_GROUP {
            self.differences.borrow_mut().insert(key_and_column, differs.then_some(0));
            return differs.then_some(0);
        }
        let text = cells.text(first).unwrap_or_default();
        let all_begin_with = |start: &&str| {
            rows.iter().all(|&row| {
                cells.text(row as usize).is_some_and(|cell| cell.starts_with(start) && cell.len() > start.len())
            })
        };
        let starts = text.match_indices(' ').take(4).map(|(space, _)| &text[..=space]);
        differs.then(|| starts.take_while(all_begin_with).last().map_or(0, |start| start.encode_utf16().count()))
    }
}
