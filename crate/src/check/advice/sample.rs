//! A bounded part of a table, as small integers, so that trying a key costs microseconds.

use std::rc::Rc;

use hashbrown::HashSet;

use super::roles::{self, Role};
use crate::check::{duplicates, ids_among, share};
use crate::table::Table;
use crate::table::name::Name;
use crate::work::pause;

const ROWS: usize = 4096;
const CELLS: usize = 80_000;
const COLUMNS: usize = 256;
/// Neighbours are sampled together, because the lines of one order are neighbours.
const RUN: usize = 4;

pub struct Sample {
    pub rows: Rc<Vec<u32>>,
    pub columns: Vec<SampledColumn>,
}

pub struct SampledColumn {
    pub name: Name,
    pub role: Role,
    /// The share of the sampled rows that repeat an earlier value.
    pub repeats: f64,
    pub ids: Vec<u32>,
}

impl Sample {
    pub async fn of(table: &Table) -> Self {
        let width = table.fields.len().min(COLUMNS);
        let rows = Rc::new(pick_rows(table.rows, ROWS.min(CELLS / width.max(1))));
        let mut columns = Vec::new();
        for (column, field) in table.fields[..width].iter().enumerate() {
            let keys = ids_among(table, &[column], &rows).await;
            let name = Name::new(&field.name);
            let role = roles::judge(field, &name, &keys, &rows);
            columns.push(SampledColumn { name, role, repeats: share(duplicates(&keys), rows.len()), ids: keys.ids });
            pause("Looking for keys", column, width).await;
        }
        let mut sample = Self { rows, columns };
        roles::find_delivery_ids(&mut sample);
        roles::trust_arrival_times(&mut sample);
        sample
    }

    /// The share of the sampled rows that repeat an earlier one on these columns, going by their hashes.
    pub fn repeats(&self, columns: &[usize]) -> f64 {
        let mix = |hash: u64, id: u32| (hash.rotate_left(23) ^ u64::from(id)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let hash = |row: usize| columns.iter().map(|&column| self.columns[column].ids[row]).fold(1, mix);
        let distinct: HashSet<u64> = (0..self.rows.len()).map(hash).collect();
        share(self.rows.len() - distinct.len(), self.rows.len())
    }

    pub fn with_role(&self, wanted: impl Fn(Role) -> bool) -> Vec<usize> {
        (0..self.columns.len()).filter(|&column| wanted(self.columns[column].role)).collect()
    }
}

/// The first rows, where near replays show, then short runs from all over, where a value that recurs far apart does.
fn pick_rows(rows: usize, wanted: usize) -> Vec<u32> {
    if rows <= wanted {
        return (0..rows as u32).collect();
    }
    let (head, runs) = (wanted / 4, wanted * 3 / 4 / RUN);
    let start = |run: usize| head as u64 + (rows - head) as u64 * run as u64 / runs as u64;
    let mut picked: Vec<u32> = (0..head as u32).collect();
    let mut random = 1u64;
    for run in 0..runs {
        // Even steps would fall in or out of step with a periodic file.
        random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let first = start(run) + (random >> 33) % (start(run + 1) - start(run) - RUN as u64 + 1);
        picked.extend(first as u32..first as u32 + RUN as u32);
    }
    picked
}

#[cfg(test)]
mod tests {
    #[test]
    fn picks_distinct_rows_of_the_table() {
        for (rows, wanted) in [(0, 312), (312, 312), (313, 312), (4097, 4096), (10_000_000, 4096), (401, 400)] {
            let picked = super::pick_rows(rows, wanted);
            assert!(picked.is_sorted_by(|a, b| a < b) && picked.iter().all(|&row| (row as usize) < rows));
            assert!(picked.len() <= wanted && picked.len() + 4 >= wanted.min(rows));
        }
    }
}
