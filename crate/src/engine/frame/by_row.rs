//! The output's columns by row of the main table: what the code would write if that row came through.

use std::rc::Rc;

use super::cells::gathered;
use super::columns::{origin, read_by};
use super::lineage::Lineage;
use super::{MainRows, Trace};
use crate::engine::verdicts::{ARBITRARY, Verdicts};
use crate::error::{OutputError, Result};
use crate::expr::aggregates::Method;
use crate::plan::frame::{Formula, Frame, Op};
use crate::table::{Field, NO_ROW, some_row};

pub enum ByRow {
    /// A column of the main table, as it is.
    Stored(usize),
    Made(Field),
    /// It may change with the side of a tie that wins.
    Unknown,
}

/// Whether a column follows from its own row of the main table alone.
fn is_row_wise(frame: &Frame, position: usize) -> bool {
    let (mut open, mut seen) = (vec![(frame, position)], hashbrown::HashSet::new());
    while let Some((frame, position)) = open.pop() {
        let (step, position) = origin(frame, position);
        match &step.op {
            _ if !seen.insert((step.id, position)) => {}
            Op::Scan(_) => {}
            Op::Project { input, values } => open.extend(read_by(&values[position]).into_iter().map(|it| (input, it))),
            _ => return false,
        }
    }
    true
}

impl Trace {
    /// With their names. It fails unless each row of the output stands for a main row of its own.
    pub async fn output_by_row(&self, verdicts: &Verdicts) -> Result<Vec<(String, ByRow)>> {
        let (frame, mut columns) = (self.output(), Vec::new());
        let places = self.output_places(verdicts).await?;
        let has_ties = verdicts.count(ARBITRARY) > 0;
        for (position, attribute) in frame.attributes.iter().enumerate() {
            let cells = match self.own_cells(frame, &Formula::Column { position, at: frame.at }).await? {
                Some(cells) => cells,
                None => {
                    let made = gathered(&self.executor.field(frame, position).await?, &places);
                    let picked = self.picked_cells(position, &made, verdicts).await?;
                    picked.unwrap_or(if has_ties { ByRow::Unknown } else { ByRow::Made(made) })
                }
            };
            columns.push((attribute.name.clone(), cells));
        }
        Ok(columns)
    }

    /// By main row: its number in the output, or that of the row that beat it.
    async fn output_places(&self, verdicts: &Verdicts) -> Result<Rc<Vec<u32>>> {
        let (frame, table) = (self.output(), self.output().main_input().table());
        let (main, mut places) = (self.executor.main_rows(frame, table).await?, vec![NO_ROW; table.rows]);
        for row in self.executor.rows(frame).await?.iter() {
            let place = places.get_mut(main.get(row) as usize).filter(|place| **place == NO_ROW);
            *place.ok_or(OutputError::RowsOfOtherTables)? = row as u32;
        }
        let place = |row: usize| some_row(places[row]).or_else(|| places.get(verdicts.related_row(row)?).copied());
        Ok(Rc::new((0..table.rows).map(|row| place(row).unwrap_or(NO_ROW)).collect()))
    }

    async fn own_cells(&self, frame: &Frame, formula: &Formula) -> Result<Option<ByRow>> {
        let table = self.output().main_input().table();
        if let Some((column, _)) = Lineage::new(table).column(frame, formula).await? {
            return Ok(Some(ByRow::Stored(column)));
        }
        let is_own = matches!(self.executor.main_rows(frame, table).await?, MainRows::Same)
            && read_by(formula).into_iter().all(|position| is_row_wise(frame, position));
        Ok(if is_own { Some(ByRow::Made(self.executor.value(frame, formula).await?)) } else { None })
    }

    /// A group's key, and an aggregate such as `first` or `max_by` where it takes each value from the kept row.
    async fn picked_cells(&self, position: usize, made: &Field, verdicts: &Verdicts) -> Result<Option<ByRow>> {
        let (step, position) = origin(self.output(), position);
        let Op::Aggregate { input, keys, reductions } = &step.op else { return Ok(None) };
        let Some(reduction) = position.checked_sub(keys.len()).map(|place| &reductions[place]) else {
            return self.own_cells(input, &keys[position]).await;
        };
        let is_same =
            matches!(self.executor.main_rows(input, self.output().main_input().table()).await?, MainRows::Same);
        let (Method::Pick(_), [argument, ..], true) = (&reduction.function.method, &reduction.arguments[..], is_same)
        else {
            return Ok(None);
        };
        let offered = self.executor.value(input, argument).await?;
        let is_picked = |&row: &u32| offered.cells.value(row as usize) == made.cells.value(row as usize);
        if verdicts.kept_rows().iter().all(is_picked) { self.own_cells(input, argument).await } else { Ok(None) }
    }
}
