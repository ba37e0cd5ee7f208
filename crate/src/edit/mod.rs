//! A table with changes made to it: edits by hand, and injected faults. The table itself is never touched.

mod draft;
mod faults;

use std::rc::Rc;
use std::slice::from_ref;

use serde::Deserialize;
use ts_rs::TS;

use crate::error::Result;
use crate::read::limits::check_shape;
use crate::read::paths::reach;
use crate::table::Table;
use crate::values::ValueFormat;
use draft::Draft;
pub use faults::Fault;

/// Rows count from 0, in the table as the changes before have left it.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(tag = "kind")]
pub enum Change {
    Set {
        row: usize,
        column: String,
        value: Option<String>,
    },
    /// Writes milliseconds since 1970 in the column's `format`, or as an ISO time.
    SetTime {
        row: usize,
        column: String,
        time: i64,
        #[ts(optional)]
        format: Option<ValueFormat>,
    },
    /// Adds a copy of a row below it or, without one, an empty row at the end.
    Add {
        #[ts(optional)]
        row: Option<usize>,
    },
    Delete {
        row: usize,
    },
    /// Puts a row in the place of row `to`, with that row's cells in the `carry` columns, such as its batch.
    Move {
        row: usize,
        to: usize,
        carry: Vec<String>,
    },
    Fault(Box<Fault>),
}

pub async fn apply(table: Rc<Table>, changes: &[Change]) -> Result<Table> {
    let mut draft = Draft::new(table.stored().clone());
    for change in changes {
        match change {
            Change::Set { row, column, value } => {
                let column = draft.find(from_ref(column)).await?[0];
                draft.set(draft.record_at(*row)?, column, value.clone().filter(|text| !text.is_empty()));
            }
            Change::SetTime { row, column, time, format } => {
                let column = draft.find(from_ref(column)).await?[0];
                draft.set_time(draft.record_at(*row)?, column, time.saturating_mul(1000), *format);
            }
            Change::Add { row } => {
                let record = draft.copy(row.map(|row| draft.record_at(row)).transpose()?);
                draft.order.insert(row.map_or(draft.order.len(), |row| row + 1), record);
            }
            Change::Delete { row } => {
                draft.record_at(*row)?;
                draft.order.remove(*row);
            }
            Change::Move { row, to, carry } => {
                let (record, carry) = (draft.record_at(*row)?, draft.find(carry).await?);
                draft.carry(record, draft.record_at(*to)?, &carry);
                draft.order.remove(*row);
                draft.order.insert(*to, record);
            }
            Change::Fault(fault) => {
                draft = faults::inject(reach(&Rc::new(draft.finish()), &fault.names()).await?, fault).await?;
            }
        }
        check_shape(draft.order.len(), 0)?;
    }
    Ok(draft.finish())
}
