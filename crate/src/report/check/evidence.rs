//! The rows behind the numbers of a report. Each set is a test on a row, so it costs nothing until it is opened.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::engine::run::Run;
use crate::error::{CallError, Result};
use crate::plan::frame::Later;
use crate::report::grid::Grid;
use crate::table::Table;
use crate::table::keys::KeyIds;

/// Names some rows, to open them from the report that it came in.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
pub struct RowSet(usize);

struct Selection {
    table: Rc<Table>,
    grouping: Option<Rc<KeyIds>>,
    holds: Box<dyn Fn(usize) -> bool>,
}

/// Says why a row is in a set.
pub type Reason = Box<dyn Fn(usize) -> Later<'static, String>>;

pub struct Evidence {
    table: Rc<Table>,
    /// Its verdicts are shown beside the rows.
    run: Option<Rc<Run>>,
    selections: Vec<Selection>,
    reasons: Vec<(RowSet, Reason)>,
}

impl Evidence {
    pub fn of_run(run: &Rc<Run>) -> Self {
        Self { table: run.job.table.clone(), run: Some(run.clone()), selections: Vec::new(), reasons: Vec::new() }
    }

    pub fn of_table(table: &Rc<Table>) -> Self {
        Self { table: table.clone(), run: None, selections: Vec::new(), reasons: Vec::new() }
    }

    /// Rows in file order.
    pub fn rows(&mut self, holds: impl Fn(usize) -> bool + 'static) -> RowSet {
        self.add(Selection { table: self.table.clone(), grouping: None, holds: Box::new(holds) })
    }

    /// Some rows, key by key.
    pub fn rows_by(&mut self, keys: &Rc<KeyIds>, holds: impl Fn(usize) -> bool + 'static) -> RowSet {
        self.add(Selection { table: self.table.clone(), grouping: Some(keys.clone()), holds: Box::new(holds) })
    }

    /// All the rows of some keys, key by key.
    pub fn keys(&mut self, keys: &Rc<KeyIds>, holds: impl Fn(usize) -> bool + 'static) -> RowSet {
        self.keys_in(&self.table.clone(), keys, holds)
    }

    pub fn keys_in(&mut self, table: &Rc<Table>, keys: &Rc<KeyIds>, holds: impl Fn(usize) -> bool + 'static) -> RowSet {
        let (ids, scoped) = (keys.clone(), table.clone());
        let holds = Box::new(move |row| scoped.is_in_scope(row) && holds(ids.of_row(row)));
        self.add(Selection { table: table.clone(), grouping: Some(keys.clone()), holds })
    }

    /// Rows of any table in file order, each with a reason.
    pub fn explained_rows(
        &mut self,
        table: &Rc<Table>,
        holds: impl Fn(usize) -> bool + 'static,
        why: Reason,
    ) -> RowSet {
        let rows = self.add(Selection { table: table.clone(), grouping: None, holds: Box::new(holds) });
        self.reasons.push((rows, why));
        rows
    }

    pub async fn reason(&self, rows: RowSet, row: usize) -> Result<String> {
        let (_, why) = self.reasons.iter().find(|(own, _)| *own == rows).ok_or(CallError::RowOfAnotherSet(row))?;
        why(row).await
    }

    fn add(&mut self, selection: Selection) -> RowSet {
        self.selections.push(selection);
        RowSet(self.selections.len() - 1)
    }

    pub async fn open(&self, RowSet(index): RowSet) -> Result<Grid> {
        let Selection { table, grouping, holds } = self.selections.get(index).ok_or(CallError::RowsOfAnotherReport)?;
        Ok(Grid::of_rows(table.clone(), self.run.iter().cloned().collect(), grouping.clone(), holds).await)
    }
}
