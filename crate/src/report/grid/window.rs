//! A grid's cells, a few rows and columns at a time, with what differs within each key.

use std::ops::Range;
#[cfg(feature = "full")]
use std::rc::Rc;

#[cfg(feature = "full")]
use hashbrown::HashMap;
use serde::Serialize;
use ts_rs::TS;

use super::Grid;
use crate::error::{CallError, Result};
use crate::report::explain::Badge;
use crate::table::column::Column;
#[cfg(feature = "full")]
use crate::table::column::ColumnRef;
use crate::words::shortened;
use crate::work::Slices;

/// Groups up to this size are compared afresh for each window.
const SMALL_GROUP: usize = 256;

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GridRow {
    pub row: usize,
    pub starts_group: bool,
    /// Whether a search found it. Other rows may be shown for sharing its key.
    pub is_hit: bool,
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
                is_hit: self.is_hit(row),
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
