//! Columns whose every value is in another table, such as an order's customer.

use super::{broken, column_named, table_named};
use crate::error::Result;
use crate::report::exercise::options::TablePromises;
use crate::report::exercise::sample::{Row, Sample, Spot, cells};

/// Each goes from a column to the one that has its values.
pub struct References(Vec<[Spot; 2]>);

impl References {
    pub fn of(samples: &[Sample], stated: &[&TablePromises], links: &[[Spot; 2]]) -> Result<Self> {
        let dangling = |[from, to]: [Spot; 2]| {
            samples[from.table].rows.iter().position(|row| dangles(row, from, &samples[to.table].rows, to))
        };
        let is_inferred = |link: &&[Spot; 2]| stated[link[0].table].references.is_none() && dangling(**link).is_none();
        let mut all = Vec::from_iter(links.iter().filter(is_inferred).copied());
        for (table, sample) in samples.iter().enumerate() {
            for reference in stated[table].references.iter().flatten() {
                let other = table_named(samples, &reference.table)?;
                let from = Spot { table, column: column_named(sample, &reference.column)? };
                let to = Spot { table: other, column: column_named(&samples[other], &reference.key)? };
                if let Some(row) = dangling([from, to]) {
                    return Err(broken(sample, "references", &[row]));
                }
                all.push([from, to]);
            }
        }
        Ok(Self(all))
    }

    pub fn target(&self, from: Spot) -> Option<Spot> {
        self.0.iter().find(|[own, _]| *own == from).map(|[_, to]| *to)
    }

    pub fn count_from(&self, table: usize) -> usize {
        self.0.iter().filter(|[from, _]| from.table == table).count()
    }

    /// Takes out each row that refers to none, and so on.
    pub fn prune(&self, tables: &mut [Vec<Row>]) {
        let dangling = |tables: &[Vec<Row>], &[from, to]: &[Spot; 2]| {
            Some((from.table, tables[from.table].iter().rposition(|row| dangles(row, from, &tables[to.table], to))?))
        };
        while let Some((table, row)) = self.0.iter().find_map(|reference| dangling(tables, reference)) {
            tables[table].remove(row);
        }
    }
}

fn dangles(row: &Row, from: Spot, targets: &[Row], to: Spot) -> bool {
    row[from.column].as_ref().is_some_and(|cell| cells(targets, to.column).all(|target| target != cell))
}
