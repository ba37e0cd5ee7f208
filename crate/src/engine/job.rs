//! A plan made ready to run: keys hashed, values read, and its steps folded into one contest for each key.

use std::rc::Rc;

use super::batch::ranking::Ranking;
use super::verdicts::{Fate, Verdicts};
use crate::error::Result;
use crate::plan::computed::Expr;
use crate::plan::recipe::WindowFunction;
use crate::plan::{Plan, ProcessedIds, Step};
use crate::table::keys::{KeyIds, KeySpec};
use crate::table::{NO_ROW, Table, some_row};
use crate::values::matching::match_keys;
use crate::work::{Slices, count_where};

#[derive(Clone)]
pub struct Job {
    pub plan: Rc<Plan>,
    /// Its scope is the rows that reach the contest.
    pub table: Rc<Table>,
    /// The filter, and the rows that pass it.
    pub filter: Option<(Expr, Rc<Vec<bool>>)>,
    pub key_spec: KeySpec,
    pub keys: Rc<KeyIds>,
    pub business_spec: KeySpec,
    pub business: Rc<KeyIds>,
    pub join: Option<Join>,
    pub processed: Option<Rc<Processed>>,
    pub ranking: Ranking,
    pub survivors: Survivors,
    pub fills_gaps: bool,
    pub delete: Option<Expr>,
}

/// How many of a key's rows come through its contest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Survivors {
    One,
    /// All that tie for best.
    Ties,
    /// There is no contest, as in an anti-join with nothing after it.
    All,
}

#[derive(Clone, Copy)]
pub struct Join {
    pub null_safe: bool,
    pub retention: Option<i64>,
}

/// An anti-join's table of processed ids, matched with the job's keys.
pub struct Processed {
    pub table: Rc<Table>,
    pub columns: Vec<usize>,
    /// By key: the first row of `table` that matches it, or `NO_ROW`.
    pub matches: Vec<u32>,
    pub distinct_ids: usize,
    pub matched_ids: usize,
}

impl Job {
    /// With none of the plan's steps taken yet, and no keys.
    pub fn idle(plan: Plan) -> Self {
        Self {
            table: plan.table.clone(),
            filter: None,
            key_spec: KeySpec::default(),
            keys: Rc::default(),
            business_spec: plan.business_key.clone(),
            business: Rc::default(),
            join: None,
            processed: None,
            ranking: Ranking::default(),
            survivors: Survivors::All,
            fills_gaps: false,
            delete: None,
            plan: Rc::new(plan),
        }
    }

    pub async fn new(plan: Plan) -> Result<Self> {
        let mut job = Self::idle(plan);
        let plan = job.plan.clone();
        // All at once, so that a refusal comes before any reading, and holding one doesn't push another out.
        #[cfg(feature = "full")]
        plan.table.hold(&compared_columns(&plan)).await?;
        for step in &plan.steps {
            job.take(step).await?;
        }
        job.keys = job.table.key_ids(&job.key_spec).await?;
        job.business = job.table.key_ids(&job.business_spec).await?;
        if job.is_anti_join() {
            job.keys.has_null.find().await;
        }
        Ok(job)
    }

    async fn take(&mut self, step: &Step) -> Result<()> {
        match step {
            Step::Filter { condition, passes } => {
                self.table = Rc::new(self.plan.table.within(passes.clone()));
                self.filter = Some((condition.clone(), passes.clone()));
            }
            // The column is in the plan's table, and the stream's clock is `Stream`'s.
            Step::Compute { .. } | Step::Watermark { .. } => {}
            Step::PassNullKeys { key } => {
                let (keys, mut scope) = (self.table.key_ids(key).await?, Vec::with_capacity(self.table.rows));
                let has_null = keys.has_null.find().await;
                let is_keyed = |row| scope.push(self.table.is_in_scope(row) && !has_null[keys.of_row(row)]);
                Slices::new("Finding null keys", self.table.rows).for_each(is_keyed).await;
                self.table = Rc::new(self.plan.table.within(Rc::new(scope)));
            }
            Step::AntiJoin { key, processed, null_safe, retention } => {
                (self.key_spec, self.join) = (key.clone(), Some(Join { null_safe: *null_safe, retention: *retention }));
                if let Some(ids) = processed {
                    self.keys = self.table.key_ids(key).await?;
                    self.processed = Some(Rc::new(self.match_processed(ids).await?));
                }
            }
            Step::DropDuplicates { key, .. } | Step::First { key } | Step::KeyedState { key, .. } => {
                (self.key_spec, self.survivors) = (key.clone(), Survivors::One);
            }
            Step::Fill { .. } => self.fills_gaps = true,
            Step::Rank { key, order, function } => {
                (self.key_spec, self.ranking) = (key.clone(), Ranking::new(&self.table, order).await?);
                self.survivors = match function {
                    WindowFunction::RowNumber => Survivors::One,
                    WindowFunction::Rank => Survivors::Ties,
                };
            }
            Step::Delete { condition } => self.delete = Some(condition.clone()),
        }
        Ok(())
    }

    /// Every row kept, but for those that never reach the contest.
    pub fn first_verdicts(&self) -> Verdicts {
        let mut verdicts = Verdicts::all_kept(self.table.rows);
        if self.keys.outside > 0 {
            for row in (0..self.table.rows).filter(|&row| !self.table.is_in_scope(row)) {
                let is_filtered = self.filter.as_ref().is_some_and(|(_, passes)| !passes[row]);
                verdicts.fates[row] = if is_filtered { Fate::Filtered } else { Fate::Unkeyed };
            }
        }
        verdicts
    }

    /// The rows of `output` that `Delete` drops if they get that far. Its condition may fail only in `survivors`.
    pub async fn deletes(&self, output: &Rc<Table>, survivors: Option<&Verdicts>) -> Result<Option<Vec<bool>>> {
        let Some(condition) = &self.delete else { return Ok(None) };
        let needed = Vec::from_iter((0..output.rows).map(|row| survivors.is_some_and(|it| it.fates[row].is_kept())));
        let passing = self.filter.as_ref().map(|(_, passes)| output.within(passes.clone()));
        let deletes = condition.holds(passing.as_ref().unwrap_or(output), Some(&needed)).await;
        deletes.map(Some).map_err(|error| error.in_setting("deleteWhen"))
    }

    pub fn is_anti_join(&self) -> bool {
        self.join.is_some()
    }

    pub fn passes_copies(&self) -> bool {
        self.survivors == Survivors::All
    }

    pub fn is_null_safe(&self) -> bool {
        self.join.is_some_and(|join| join.null_safe)
    }

    /// In a join, null equals nothing.
    pub fn can_match(&self, key: usize) -> bool {
        (self.is_null_safe() || !self.keys.has_null[key]) && self.table.is_in_scope(self.keys.first_rows[key] as usize)
    }

    #[inline]
    pub fn processed_row(&self, key: usize) -> Option<u32> {
        some_row(self.processed.as_ref()?.matches[key])
    }

    async fn match_processed(&self, ProcessedIds { table, columns }: &ProcessedIds) -> Result<Processed> {
        let (all, all_keys) = (&self.plan.table, self.plan.table.key_ids(&self.key_spec).await?);
        table.hold(columns).await?;
        let found = match_keys(all, &self.key_spec, &all_keys, table, columns).await;
        let mut matches = found.right_rows;
        if self.keys.outside > 0 {
            let of_row = |&row: &u32| match self.table.is_in_scope(row as usize) {
                true => matches[all_keys.of_row(row as usize)],
                false => NO_ROW,
            };
            matches = self.keys.first_rows.iter().map(of_row).collect();
        }
        self.keys.with_null().await.filter(|&key| !self.can_match(key)).for_each(|key| matches[key] = NO_ROW);
        let unusable = if self.is_null_safe() { 0 } else { found.right.with_null().await.count() };
        Ok(Processed {
            table: table.clone(),
            columns: columns.clone(),
            distinct_ids: found.right.count() - unusable,
            matched_ids: count_where(&matches, |row| row != NO_ROW),
            matches,
        })
    }
}

/// The columns whose rows a plan compares with each other, in no order.
#[cfg(feature = "full")]
fn compared_columns(plan: &Plan) -> Vec<usize> {
    let mut columns = plan.business_key.columns.clone();
    for step in &plan.steps {
        match step {
            Step::Rank { key, order, .. } => {
                columns.extend(&key.columns);
                columns.extend(order.iter().filter_map(|term| match &term.by {
                    crate::plan::SortBy::Column(read) => Some(read.column),
                    crate::plan::SortBy::Completeness(_) => None,
                }));
            }
            Step::PassNullKeys { key }
            | Step::AntiJoin { key, .. }
            | Step::DropDuplicates { key, .. }
            | Step::First { key }
            | Step::KeyedState { key, .. } => columns.extend(&key.columns),
            Step::Filter { .. }
            | Step::Compute { .. }
            | Step::Watermark { .. }
            | Step::Fill { .. }
            | Step::Delete { .. } => {}
        }
    }
    columns
}
