//! What the steps of a run's plan name, as Spark expressions, and what else both languages ask of a plan.

use std::rc::Rc;

use super::columns::{Columns, check_comparable};
use super::expr::Expr;
use super::session::Session;
use super::source::names_files;
use crate::engine::batch::ranking::{Criterion, Term};
use crate::engine::run::Run;
use crate::error::Result;
use crate::expr;
use crate::plan::{Plan, SortBy, SortKey, Step};
use crate::table::keys::KeySpec;
use crate::table::{Field, Table};
use crate::values::Purpose;

/// Spark moves no test past a filter that it takes to be random.
pub const BARRIER: &str = "spark_partition_id() >= 0";
pub const BARRIER_REASON: &str = "Always true. Without it Spark may run the next test on rows that were dropped above.";

pub struct Terms<'a> {
    pub run: &'a Run,
    pub plan: &'a Plan,
    /// For the steps that deduplicate. A value is spelled for the cells that reach its step, and no others.
    pub columns: Columns<'a>,
    /// The table within the filter.
    pub passing: Rc<Table>,
}

/// A sort key, with its value spelled.
pub struct Order {
    pub value: Expr,
    pub descending: bool,
    pub nulls_first: bool,
}

impl Order {
    pub fn sorted(&self) -> Expr {
        let (python, sql) = match (self.descending, self.nulls_first) {
            (true, true) => (".desc_nulls_first()", " DESC NULLS FIRST"),
            (true, false) => (".desc()", " DESC"),
            (false, false) => (".asc_nulls_last()", " ASC NULLS LAST"),
            (false, true) => (".asc()", " ASC"),
        };
        self.value.suffixed(python, sql)
    }
}

impl<'a> Terms<'a> {
    pub fn new(run: &'a Run) -> Self {
        let (plan, filter) = (&run.job.plan, run.job.filter.as_ref());
        let passing = filter.map_or_else(|| plan.table.clone(), |(_, passes)| plan.table.within(passes.clone()).into());
        Self { run, plan, columns: Columns::new(&run.job.table), passing }
    }

    /// The condition of `Filter`, which sees every row.
    pub async fn filter(&self, condition: &expr::Expr) -> Result<Expr> {
        self.columns.of(&self.plan.table).expression(condition).await
    }

    /// For the rows that pass the filter, on a frame without the computed columns.
    pub fn inlined(&self) -> Columns<'_> {
        self.columns.of(&self.passing).inlining()
    }

    /// That of a later step.
    pub async fn expression(&self, expression: &expr::Expr) -> Result<Expr> {
        self.columns.of(&self.passing).expression(expression).await
    }

    pub async fn order(&self, keys: &[SortKey]) -> Result<Vec<Order>> {
        let mut order = Vec::new();
        for &SortKey { ref by, descending, nulls_first } in keys {
            let value = match by {
                SortBy::Column(read) => {
                    check_comparable(&self.plan.table, read.column)?;
                    self.columns.read(*read, Purpose::Ordering).await?
                }
                SortBy::Completeness(columns) => {
                    let cells = self.columns.cells(columns).await?;
                    Expr::joined("+", &Vec::from_iter(cells.iter().map(|cell| cell.is_not_null().cast("int"))))
                }
            };
            order.push(Order { value, descending, nulls_first });
        }
        Ok(order)
    }

    pub async fn has_key(&self, key: &KeySpec) -> Result<Expr> {
        self.columns.of(&self.passing).has_key(key).await
    }

    /// Spark merges filters, pushes them below joins, and leaves their tests for null to the last. So a test that
    /// `may_fail` by itself or in a computed column among `columns` could meet a row that an earlier step drops.
    pub fn needs_barrier(&self, may_fail: bool, columns: &[usize]) -> bool {
        let steps = &self.plan.steps;
        let is_computed = |&column: &usize| self.columns.is_computed(column);
        let fails = |step: &Step| matches!(step, Step::Compute { expression, .. } if expression.can_fail());
        steps.iter().any(|step| matches!(step, Step::Filter { .. } | Step::AntiJoin { .. }))
            && (may_fail || columns.iter().any(is_computed) && steps.iter().any(fails))
    }

    pub fn has_processed(&self) -> bool {
        self.run.job.processed.is_some()
    }

    pub async fn session(&self) -> Session {
        Session::of_snippet(&self.run.job).await
    }

    /// The names of the columns that the job reads and writes.
    pub fn stored_names(&self) -> impl Iterator<Item = &'a str> {
        self.stored_fields().map(|field| &*field.name)
    }

    fn stored_fields(&self) -> impl Iterator<Item = &'a Field> + use<'a> {
        let names_files = names_files(self.run);
        self.plan.table.stored().fields.iter().filter(move |field| names_files || field.is_own())
    }

    /// The frame's columns, once the computed ones are there.
    pub fn frame_fields(&self) -> impl Iterator<Item = &'a Field> {
        let table = &self.plan.table;
        let computed = self.plan.steps.iter().filter_map(|step| match step {
            Step::Compute { column, .. } => Some(&table.fields[*column]),
            _ => None,
        });
        self.stored_fields().chain(computed)
    }

    /// A comment, if an ordering column can be read in two ways. Both gave this result, but may not on other data.
    pub fn caution(&self, comment_mark: &str) -> String {
        let is_in_doubt = |term: &Term| matches!(&term.criterion, Criterion::Column(_, read) if read.doubt.is_some());
        if !self.run.job.ranking.terms.iter().any(is_in_doubt) {
            return String::new();
        }
        format!(
            "{comment_mark} Check the formats below: the file allows other readings, which keep the same rows today."
        )
    }

    /// Whether these parts of a key are the whole row as it is, which Spark has shorter words for.
    pub fn is_whole_row(&self, key: &[Expr]) -> bool {
        // One column is named, since the frame that the code is given may well have more.
        // So are a folder's, whose export would have one more.
        key.len() > 1
            && self.plan.table.folder.is_none()
            && key.iter().map(|part| part.column.as_deref()).eq(self.frame_fields().map(|field| Some(&*field.name)))
    }

    /// A name for a column of the job's own.
    pub fn spare(&self, name: &str) -> String {
        crate::table::unused_name(&self.run.job.table, name)
    }
}
