//! What lies behind the numbers of a report: sets of rows, and its long list. Each set is a test on a row, so it costs
//! nothing until it is opened.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::join::JoinKey;
use super::profile::WorstKey;
use super::rates::PeriodRate;
use crate::engine::run::Run;
use crate::error::{CallError, Result};
use crate::plan::frame::Later;
use crate::report::grid::Grid;
use crate::table::Table;
use crate::table::keys::KeyIds;
use crate::values::list::Page;

/// Names some rows, to open them from the report that it came in.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
pub struct RowSet(usize);

/// Sets that are numbered on from `first`, such as one for each key.
#[derive(Clone, Copy)]
pub struct RowSets {
    first: usize,
}

impl RowSets {
    pub fn nth(self, nth: usize) -> RowSet {
        RowSet(self.first + nth)
    }
}

struct Selection {
    table: Rc<Table>,
    grouping: Option<Rc<KeyIds>>,
    count: usize,
    /// Which of its `count` sets a row is in.
    set_of: Box<dyn Fn(usize) -> Option<usize>>,
}

/// A page of a report's list.
#[derive(Debug, Default, Serialize, TS)]
pub struct Listed {
    pub entries: Vec<ListEntry>,
    /// Of the whole list.
    pub count: usize,
}

#[derive(Debug, Serialize, TS)]
#[serde(untagged)]
pub enum ListEntry {
    Period(PeriodRate),
    RepeatedKey(WorstKey),
    JoinKey(JoinKey),
}

type Pages = Box<dyn Fn(&Page) -> Result<Listed>>;

/// Says why a row is in a set.
pub type Reason = Box<dyn Fn(usize) -> Later<'static, String>>;

pub struct Evidence {
    table: Rc<Table>,
    /// Its verdicts are shown beside the rows.
    run: Option<Rc<Run>>,
    selections: Vec<(RowSets, Selection)>,
    reasons: Vec<(RowSet, Reason)>,
    pages: Option<Pages>,
}

impl Evidence {
    pub fn of_run(run: &Rc<Run>) -> Self {
        Self { run: Some(run.clone()), ..Self::of_table(&run.job.table) }
    }

    pub fn of_table(table: &Rc<Table>) -> Self {
        Self { table: table.clone(), run: None, selections: Vec::new(), reasons: Vec::new(), pages: None }
    }

    /// Rows in file order.
    pub fn rows(&mut self, holds: impl Fn(usize) -> bool + 'static) -> RowSet {
        self.add_one(&self.table.clone(), None, holds)
    }

    /// Some rows, key by key.
    pub fn rows_by(&mut self, keys: &Rc<KeyIds>, holds: impl Fn(usize) -> bool + 'static) -> RowSet {
        self.add_one(&self.table.clone(), Some(keys), holds)
    }

    /// All the rows of some keys, key by key.
    pub fn keys(&mut self, keys: &Rc<KeyIds>, holds: impl Fn(usize) -> bool + 'static) -> RowSet {
        self.keys_in(&self.table.clone(), keys, holds)
    }

    pub fn keys_in(&mut self, table: &Rc<Table>, keys: &Rc<KeyIds>, holds: impl Fn(usize) -> bool + 'static) -> RowSet {
        let (ids, scoped) = (keys.clone(), table.clone());
        self.add_one(table, Some(keys), move |row| scoped.is_in_scope(row) && holds(ids.of_row(row)))
    }

    /// A set for each key, with the cells that differ marked.
    pub fn each_key(&mut self, keys: &Rc<KeyIds>) -> RowSets {
        self.each_key_in(&self.table.clone(), keys)
    }

    pub fn each_key_in(&mut self, table: &Rc<Table>, keys: &Rc<KeyIds>) -> RowSets {
        let ids = keys.clone();
        let set_of = Box::new(move |row| Some(ids.of_row(row)));
        self.add(Selection { table: table.clone(), grouping: Some(keys.clone()), count: keys.count(), set_of })
    }

    /// `count` sets of rows in file order.
    pub fn sets(&mut self, count: usize, set_of: impl Fn(usize) -> Option<usize> + 'static) -> RowSets {
        self.add(Selection { table: self.table.clone(), grouping: None, count, set_of: Box::new(set_of) })
    }

    /// Gives the report its list, of `count` entries.
    pub fn list<T: 'static>(
        &mut self,
        count: usize,
        entry: fn(T) -> ListEntry,
        page: impl Fn(&Page) -> Result<Vec<T>> + 'static,
    ) {
        self.pages =
            Some(Box::new(move |wanted| Ok(Listed { entries: page(wanted)?.into_iter().map(entry).collect(), count })));
    }

    pub fn page(&self, page: &Page) -> Result<Listed> {
        self.pages.as_ref().map_or_else(|| Ok(Listed::default()), |pages| pages(page))
    }

    /// Rows of any table in file order, each with a reason.
    pub fn explained_rows(
        &mut self,
        table: &Rc<Table>,
        holds: impl Fn(usize) -> bool + 'static,
        why: Reason,
    ) -> RowSet {
        let rows = self.add_one(table, None, holds);
        self.reasons.push((rows, why));
        rows
    }

    pub async fn reason(&self, rows: RowSet, row: usize) -> Result<String> {
        let (_, why) = self.reasons.iter().find(|(own, _)| *own == rows).ok_or(CallError::RowOfAnotherSet(row))?;
        why(row).await
    }

    fn add_one(
        &mut self,
        table: &Rc<Table>,
        grouping: Option<&Rc<KeyIds>>,
        holds: impl Fn(usize) -> bool + 'static,
    ) -> RowSet {
        let set_of = Box::new(move |row| holds(row).then_some(0));
        self.add(Selection { table: table.clone(), grouping: grouping.cloned(), count: 1, set_of }).nth(0)
    }

    fn add(&mut self, selection: Selection) -> RowSets {
        let first = self.selections.last().map_or(0, |(sets, last)| sets.first + last.count);
        self.selections.push((RowSets { first }, selection));
        RowSets { first }
    }

    pub async fn open(&self, RowSet(number): RowSet) -> Result<Grid> {
        let found = self.selections.iter().find(|(sets, selection)| number < sets.first + selection.count);
        let (sets, Selection { table, grouping, set_of, .. }) = found.ok_or(CallError::RowsOfAnotherReport)?;
        let holds = |row| set_of(row) == Some(number - sets.first);
        Ok(Grid::of_rows(table.clone(), self.run.iter().cloned().collect(), grouping.clone(), &holds).await)
    }
}
