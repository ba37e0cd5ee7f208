//! `first(…, ignorenulls)` over an ordered window: the nulls of each key's best row, filled from its other rows.
//!
//! No cell is copied. A filled cell is the number of the row that gives it.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::rc::Rc;

use hashbrown::HashMap;

use super::ranking::Ranking;
use crate::engine::job::Job;
use crate::engine::verdicts::{ARBITRARY, Fate, Verdicts};
use crate::error::Result;
use crate::table::block::Block;
use crate::table::column::{Column, ColumnRef, ColumnType, Value};
use crate::table::{Field, Origin, Table};
use crate::work::{Slices, gather, rows_where};

/// From a key's best row to the row that gives it one cell.
type Donors = HashMap<u32, u32>;

/// By column.
pub struct Fills(Vec<Rc<Donors>>);

impl Fills {
    /// Also marks the rows in which Spark could put another value, since the rows that offer one tie.
    pub async fn new(job: &Job, verdicts: &mut Verdicts) -> Result<Self> {
        let losers = rows_where(0..job.table.rows, |row| matches!(verdicts.fates[row], Fate::Tied | Fate::Superseded));
        let mut columns: Vec<Rc<Donors>> = Vec::new();
        for (place, field) in job.table.fields.iter().enumerate() {
            columns.push(match field.origin {
                // Spark fills a nested value whole or not at all.
                Origin::Path { column, .. } => columns[column].clone(),
                _ if losers.is_empty() => Rc::default(),
                _ => {
                    job.table.hold(&[place]).await?;
                    Rc::new(find_donors(&*field.cells, &losers, &job.ranking, verdicts).await)
                }
            });
        }
        Ok(Self(columns))
    }

    /// The row whose cell `row` shows in a column.
    pub fn donor(&self, column: usize, row: usize) -> usize {
        donor(&self.0[column], row)
    }

    /// The table with its gaps filled. Its columns are the job's, or the first of them.
    pub fn apply_to(&self, table: &Table) -> Table {
        let fill = |(field, donors): (&Field, &Rc<Donors>)| Field {
            cells: Rc::new(Filled(field.cells.clone(), donors.clone())),
            ..field.clone()
        };
        Table::new(table.fields.iter().zip(&self.0).map(fill).collect(), table.rows, table.reports.clone())
    }

    /// A row that gives a cell here, and the row that gives a different one in `other`.
    pub fn first_difference(&self, other: &Self, table: &Table) -> Option<[usize; 2]> {
        let in_column = |(column, field): (usize, &Field)| {
            let pairs = self.0[column].iter().map(|(&row, &donor)| [donor as usize, other.donor(column, row as usize)]);
            pairs.filter(|&[own, others]| field.cells.value(own) != field.cells.value(others)).min()
        };
        table.fields.iter().enumerate().find_map(in_column)
    }
}

fn donor(donors: &Donors, row: usize) -> usize {
    donors.get(&(row as u32)).map_or(row, |&donor| donor as usize)
}

async fn find_donors(cells: &dyn Column, losers: &[u32], ranking: &Ranking, verdicts: &mut Verdicts) -> Donors {
    let (mut donors, mut ties) = (Donors::new(), Vec::new());
    let offer = |indices: &[u32]| {
        let rows = gather(losers, indices);
        let winners = gather(&verdicts.related, &rows);
        let (offered, held) = (Block::read(cells, &rows), Block::read(cells, &winners));
        for (place, (&row, &winner)) in rows.iter().zip(&winners).enumerate() {
            if offered.get(place).is_null() {
                continue;
            }
            let best = if held.get(place).is_null() { *donors.entry(winner).or_insert(row) } else { winner };
            match ranking.compare(row as usize, best as usize) {
                Ordering::Less => drop(donors.insert(winner, row)),
                Ordering::Equal if offered.get(place) != cells.value(best as usize) => ties.push((winner, best)),
                _ => {}
            }
        }
    };
    Slices::new("Filling gaps", losers.len()).for_each_block(offer).await;
    // A tie matters only if no better row came after it.
    for (winner, best) in ties {
        verdicts.flags[winner as usize] |= ARBITRARY * u8::from(donor(&donors, winner as usize) == best as usize);
    }
    donors
}

struct Filled(ColumnRef, Rc<Donors>);

impl Column for Filled {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.0.text(donor(&self.1, row))
    }

    fn value(&self, row: usize) -> Value<'_> {
        self.0.value(donor(&self.1, row))
    }

    #[cfg(feature = "full")]
    fn json(&self, row: usize) -> Option<(usize, &str)> {
        let place = self.0.json(row).map_or(usize::MAX, |(place, _)| place);
        Some((place, self.0.json(donor(&self.1, row))?.1))
    }

    fn written_as(&self, row: usize) -> ColumnType {
        self.0.written_as(donor(&self.1, row))
    }
}
