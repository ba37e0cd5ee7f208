//! A bounded part of a table, as small integers, so that trying a key costs microseconds.

use std::rc::Rc;

use super::nesting::Nesting;
use super::roles::{self, Role};
use super::shape::Shape;
use super::such_that;
use crate::report::check::{ids_among, share};
use crate::table::column::Nulls;
use crate::table::keys::KeyIds;
use crate::table::name::Name;
use crate::table::{NO_ROW, Origin, Table};
use crate::work::{gather, pause};

const ROWS: usize = 4096;
const CELLS: usize = 80_000;
const COLUMNS: usize = 256;
/// Neighbours are sampled together, because the lines of one order are neighbours.
const RUN: usize = 4;

pub struct Sample {
    /// Of a large table, rows of its excerpt.
    pub rows: Rc<Vec<u32>>,
    pub table_rows: usize,
    /// A parent's members stand for it, so its own values are not read.
    pub columns: Vec<SampledColumn>,
    pub nesting: Nesting,
}

pub struct SampledColumn {
    pub name: Name,
    /// How far to the right it stands in its record.
    pub place: usize,
    pub shape: Shape,
    pub role: Role,
    pub values: usize,
    /// The share of the sampled rows that repeat an earlier value, leaving out exact copies.
    pub repeats: f64,
    pub nulls: f64,
    pub ids: Vec<u32>,
}

impl Sample {
    pub async fn of(table: &Table, table_rows: usize) -> Self {
        let width = table.fields.len().min(COLUMNS);
        let wanted = ROWS.min(CELLS / width.max(1));
        let rows = Rc::new(match table.rows_in_scope() {
            Some(rows) => gather(&rows, &pick_rows(rows.len(), wanted)),
            None => pick_rows(table.rows, wanted),
        });
        let (nesting, mut columns) = (Nesting::of(table), Vec::new());
        for (column, field) in table.fields[..width].iter().enumerate() {
            let keys = match nesting.has_members(column) {
                true => KeyIds::of(&[Rc::new(Nulls)], rows.len()).await,
                false => ids_among(table, &[column], &rows).await,
            };
            let (name, place) = (nesting.name(table, column), nesting.place(table, column));
            let nulls = share(keys.with_null().await.next().map_or(0, |key| keys.sizes[key] as usize), rows.len());
            let shape = if nulls > 0.5 { Shape::Unusable } else { Shape::of(field, &name, &keys, &rows) };
            let (role, values) =
                (if field.origin == Origin::FileName { Role::Added } else { Role::Other }, keys.count());
            columns.push(SampledColumn { name, place, shape, role, values, repeats: 0.0, nulls, ids: keys.ids });
            pause("Looking for keys", column, width).await;
        }
        let mut sample = Self { rows, table_rows, columns, nesting };
        let different = sample.different_rows();
        for it in sample.columns.iter_mut().filter(|it| it.role != Role::Added) {
            it.repeats = share(different.saturating_sub(it.values), different);
            it.role = roles::judge(&it.name, it.shape, it.repeats);
        }
        // `load_date=…` may date a snapshot, whose rows are no copies of the last one's.
        #[cfg(feature = "full")]
        for column in table.partition_columns() {
            if let Some(it) = sample.columns.get_mut(column).filter(|it| it.role.is_per_delivery()) {
                it.role = if it.shape.is_time() { Role::Time } else { Role::Other };
            }
        }
        sample
    }

    /// How many of the sampled rows are no exact copy of another.
    pub fn different_rows(&self) -> usize {
        self.distinct(&self.with_role(|role| role != Role::Added)).len()
    }

    /// The sampled rows that repeat no earlier one in `columns`, as far as those were sampled.
    #[inline(never)]
    pub fn distinct(&self, columns: &[usize]) -> Vec<u32> {
        (0..).zip(self.firsts(columns)).filter(|(row, first)| row == first).map(|(row, _)| row).collect()
    }

    /// By sampled row: the first that is alike in `columns`.
    #[inline(never)]
    pub fn firsts(&self, columns: &[usize]) -> Vec<u32> {
        let sampled = columns.iter().filter_map(|&column| self.columns.get(column));
        firsts(&Vec::from_iter(sampled.map(|column| &column.ids[..])), self.rows.len())
    }

    /// The first column with one of `words` in its name.
    #[inline(never)]
    pub fn named(&self, words: &str) -> Option<usize> {
        self.columns.iter().position(|it| it.name.has(words))
    }

    pub fn with_role(&self, wanted: fn(Role) -> bool) -> Vec<usize> {
        such_that(self.columns.len(), &|column| wanted(self.columns[column].role))
    }
}

/// By row: the first row with the same ids in every column, going by their hashes.
#[inline(never)]
pub fn firsts(columns: &[&[u32]], rows: usize) -> Vec<u32> {
    let mut hashes = vec![1u64; rows];
    for ids in columns {
        for (hash, &id) in hashes.iter_mut().zip(*ids) {
            *hash = (hash.rotate_left(23) ^ u64::from(id)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
    }
    let mut slots = vec![NO_ROW; (4 * rows).next_power_of_two()];
    let last = slots.len() - 1;
    let first_of = |(row, &hash): (u32, &u64)| {
        let mut at = (hash >> 48) as usize & last;
        while slots[at] != NO_ROW && hashes[slots[at] as usize] != hash {
            at = (at + 1) & last;
        }
        slots[at] = slots[at].min(row);
        slots[at]
    };
    (0..).zip(&hashes).map(first_of).collect()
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
