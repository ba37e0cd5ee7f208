//! Where to look in a grid: at its hits, and at the columns in which a key's rows differ.

use serde::Serialize;
use ts_rs::TS;

use super::Grid;
use crate::table::block::differing_pairs;
use crate::work::{Slices, sorted_by};

/// How many of a grid's first repeats are compared.
const COMPARED: usize = 2048;

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GridOverview {
    /// How many rows a search found. Null without one.
    pub hit_count: Option<usize>,
    /// Where the first of them stands in the grid.
    pub first_hit: Option<usize>,
    /// The columns that a query names.
    pub searched_columns: Vec<String>,
    /// In the order `key`: the columns in which the first repeats differ from their key's first row, the most often
    /// first. A large table has too many to read, and lists none.
    pub differing_columns: Vec<String>,
}

impl Grid {
    pub async fn overview(&self) -> GridOverview {
        let hits = self.hits.as_ref();
        GridOverview {
            hit_count: hits.map(|hits| hits.rows.len()),
            first_hit: hits.and_then(|_| (0..self.row_count()).find(|&index| self.is_hit(self.row_at(index)))),
            searched_columns: hits.map(|hits| hits.columns.clone()).unwrap_or_default(),
            differing_columns: self.differing_columns().await,
        }
    }

    async fn differing_columns(&self) -> Vec<String> {
        let Some((keys, _)) = self.grouping.as_ref().filter(|_| !self.table.is_too_large_to_hold()) else {
            return Vec::new();
        };
        let with_first = |row: usize| [row as u32, keys.first_rows[keys.of_row(row)]];
        let pairs = (0..self.row_count()).map(|index| with_first(self.row_at(index)));
        let pairs = Vec::from_iter(pairs.filter(|[row, first]| row != first).take(COMPARED));
        let (fields, mut counts) = (&self.table.fields, Vec::new());
        let count = |column: usize| counts.push(differing_pairs(&*fields[column].cells, &pairs).len());
        Slices::new("Comparing cells", fields.len()).costing(pairs.len()).for_each(count).await;
        let differing = Vec::from_iter((0..fields.len()).filter(|&column| counts[column] > 0));
        let ranked = sorted_by(&differing, |&a, &b| counts[b].cmp(&counts[a]));
        ranked.into_iter().map(|column| fields[column].name.clone()).collect()
    }
}
