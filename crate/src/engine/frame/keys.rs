//! Key ids for a step's formulas. A scan's own columns share those of their table.

use std::rc::Rc;

use super::columns::{address, origin};
use super::rows::numberer;
use super::{Executor, Rows, Topic};
use crate::error::Result;
use crate::plan::frame::{Formula, Frame, Input, Op};
use crate::table::column::ColumnRef;
use crate::table::keys::{KeyIds, KeySpec};

/// The scan's column that a formula only passes on, if it does.
pub fn scanned<'f>(input: &'f Frame, formula: &Formula) -> Option<(&'f Rc<dyn Input>, usize)> {
    let Formula::Column { position, .. } = formula else { return None };
    match origin(input, *position) {
        (step, position) if let Op::Scan(scan) = &step.op => Some((scan, position)),
        _ => None,
    }
}

/// The column of the scanned table whose cells are equal just where the formula's values are.
async fn stored_column(input: &Frame, formula: &Formula) -> Result<Option<usize>> {
    match scanned(input, formula) {
        Some((scan, position)) if scan.compares_as_stored(position).await? => Ok(scan.column_of(position)),
        _ => Ok(None),
    }
}

impl Executor {
    /// A number that is no row of `input` has a key of its own.
    pub async fn keys(&self, input: &Frame, formulas: &[Formula]) -> Result<Rc<KeyIds>> {
        let (all, rows) = (self.unscoped_keys(input, formulas).await?, self.rows(input).await?);
        let Rows { mask: Some(mask), .. } = &*rows else { return Ok(all) };
        let topic = Topic::Described(format!("{:p} within {:p}", Rc::as_ptr(&all), Rc::as_ptr(&rows)));
        // Holding the ids keeps their address from being used again.
        let work = async { Ok((Rc::new(all.within(mask).await), all.clone())) };
        Ok(self.once(numberer(input).id, topic, work).await?.0.clone())
    }

    pub(super) async fn unscoped_keys(&self, input: &Frame, formulas: &[Formula]) -> Result<Rc<KeyIds>> {
        let mut columns = Vec::new();
        for formula in formulas {
            let Some(column) = stored_column(input, formula).await? else { break };
            columns.push(column);
        }
        if let (Op::Scan(scan), true) = (&numberer(input).op, columns.len() == formulas.len()) {
            return scan.table().key_ids(&KeySpec::exact(columns)).await;
        }
        let mut cells = Vec::new();
        for formula in formulas {
            let field = self.value(input, formula).await?;
            field.hold().await?;
            cells.push(field.cells);
        }
        self.hashed(input, &cells).await
    }

    /// The ids of these very cells, in every number of `input`.
    pub(super) async fn hashed(&self, input: &Frame, cells: &[ColumnRef]) -> Result<Rc<KeyIds>> {
        let mut is_sieved = false;
        if let Op::Scan(scan) = &numberer(input).op {
            is_sieved = scan.table().is_worth_sieving(cells);
            let column = |cells| scan.table().fields.iter().position(|field| Rc::ptr_eq(&field.cells, cells));
            if let Some(columns) = cells.iter().map(column).collect() {
                return scan.table().key_ids(&KeySpec::exact(columns)).await;
            }
        }
        let size = self.rows(numberer(input)).await?.size;
        let key = format!("keys {}", String::from_iter(cells.iter().map(address)));
        let make = async {
            Ok(if is_sieved { KeyIds::sieved(cells.to_vec(), size).await } else { KeyIds::of(cells, size).await })
        };
        self.shared(input, key, cells.to_vec(), Box::pin(make)).await
    }
}
