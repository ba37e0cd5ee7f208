//! A call that can't be answered as it was made.

use super::ErrorCode::{self, InvalidArgument};
use super::{Error, Wording};
use crate::words::{count, counted, quoted};

#[derive(Debug, PartialEq)]
pub enum CallError {
    NeedsFullEngine,
    Closed,
    UnknownCall(String),
    NoSuchRow {
        row: usize,
        rows: usize,
    },
    NoSuchBatch {
        batch: usize,
        batches: usize,
    },
    /// Of a grid's rows or columns.
    NoSpan {
        of: &'static str,
        start: usize,
        end: usize,
        count: usize,
    },
    /// The grid's count of columns.
    FirstColumns(usize),
    NoSortColumn(String),
    ForeignResult,
    NotAStream,
    LeaderOfAnotherTable,
    NoWatermark,
    ResolutionTooFine,
    NoRowToEdit(usize),
    FaultLacks(FaultNeed),
    BadDelimiter,
    #[cfg(feature = "full")]
    RowsOfAnotherReport,
    #[cfg(feature = "full")]
    RowOfAnotherSet(usize),
    #[cfg(feature = "full")]
    UnpairedJoinKeys,
    #[cfg(feature = "full")]
    NoProcessedTable,
    #[cfg(feature = "full")]
    NotAnAntiJoin,
    #[cfg(feature = "full")]
    NotARecipe,
}

#[derive(Debug, PartialEq)]
pub enum FaultNeed {
    Rows,
    Key,
    EventTime,
    TimedRows,
}

impl CallError {
    pub(super) fn wording(&self, _: &Error) -> Wording {
        InvalidArgument.says(match self {
            Self::NeedsFullEngine => return ErrorCode::NeedsFullEngine.says("This needs the full engine."),
            Self::Closed => return ErrorCode::Closed.says("This table or result is closed."),
            Self::UnknownCall(name) => format!("There is no call {name}."),
            Self::NoSuchRow { row, rows } => {
                format!("There is no row {row}: the table has {}, counted from 0.", counted(*rows, "row"))
            }
            Self::NoSuchBatch { batch, batches } => {
                format!("There is no batch {batch}: the stream has {}, counted from 0.", count(*batches))
            }
            Self::NoSpan { of, start, end, count: all } => {
                format!("There are no {of}s from {start} to {end}: the grid has {}.", counted(*all, of))
            }
            Self::FirstColumns(all) => format!("The columns in first must be below {all}, and each there once."),
            Self::NoSortColumn(name) => {
                format!("This list has no figure {} to sort by. Name one that its entries have.", quoted(name))
            }
            Self::ForeignResult => "A grid takes only results of its own table.".into(),
            Self::NotAStream => "This result is of a batch job. Add a stream to the recipe.".into(),
            Self::LeaderOfAnotherTable => "The leader must be a result of the same table.".into(),
            Self::NoWatermark => "This stream has no watermark, so no delay changes it.".into(),
            Self::ResolutionTooFine => "The resolution must be at least 1 millisecond.".into(),
            Self::NoRowToEdit(row) => format!("An edit names row {}, which this data doesn't have.", *row as u64 + 1),
            Self::FaultLacks(FaultNeed::Rows) => "This fault needs at least one row.".into(),
            Self::FaultLacks(FaultNeed::Key) => "This fault needs a key column.".into(),
            Self::FaultLacks(FaultNeed::EventTime) => "This fault needs an event time column.".into(),
            Self::FaultLacks(FaultNeed::TimedRows) => "This fault needs rows with an event time.".into(),
            Self::BadDelimiter => "The delimiter must be one ASCII character, and not a quote or a line end.".into(),
            #[cfg(feature = "full")]
            Self::NoProcessedTable => "This result has no table of processed ids.".into(),
            #[cfg(feature = "full")]
            Self::NotARecipe => {
                "This is the result of code. A policy, a recipe or a job is written from a recipe's result.".into()
            }
            #[cfg(feature = "full")]
            Self::NotAnAntiJoin => "Only an anti-join has a list of ids to update.".into(),
            #[cfg(feature = "full")]
            Self::RowsOfAnotherReport => "These rows are not from this report.".into(),
            #[cfg(feature = "full")]
            Self::RowOfAnotherSet(row) => {
                format!("Row {row}, counted from 0, is not among these rows, or has no reason.")
            }
            #[cfg(feature = "full")]
            Self::UnpairedJoinKeys => {
                "A join needs at least one key column, and as many on the right as on the left.".into()
            }
        })
    }
}
