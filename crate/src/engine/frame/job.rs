//! The code's main dedup step as a `Job` over the main table, so that all that reads a recipe's run reads this one too.

use std::rc::Rc;

use super::cells::gathered;
use super::contest::Terms;
use super::filter::keeps_ties;
use super::lineage::Lineage;
use super::sorting::lifted;
use super::{Cause, Executor, MainRows, Rows};
use crate::engine::batch::ranking::Criterion;
use crate::engine::job::{Job, Join, Processed, Survivors};
use crate::engine::verdicts::Verdicts;
use crate::error::{Error, Result};
use crate::plan::frame::{Formula, Frame, JoinKind, Op};
use crate::plan::recipe::WindowFunction;
use crate::plan::{Plan, ReadColumn, SortBy, SortKey, Step};
use crate::table::keys::{KeyIds, KeySpec};
use crate::table::{Field, NO_ROW, Origin, Table, some_row, unused_name};
use crate::values::ColumnValues;

/// Of the steps that are most plainly there to drop duplicates, the last.
pub fn main_step<'c>(causes: impl Iterator<Item = &'c Cause>) -> Option<Frame> {
    let weighed = causes.filter_map(|Cause { step, contest, .. }| {
        let main = contest.as_ref().unwrap_or(step);
        let weight = match &main.op {
            Op::DropDuplicates { keys, .. } if keys.len() == main.attributes.len() => 3,
            Op::Aggregate { keys, .. } if keys.is_empty() => return None,
            Op::Aggregate { .. } if main.id == step.id => {
                if Terms::of(main).picks {
                    4
                } else {
                    1
                }
            }
            Op::DropDuplicates { .. } | Op::Window { .. } | Op::Aggregate { .. } => 5,
            Op::Join { kind: JoinKind::Anti, keys, .. } if !keys.is_empty() => 2,
            _ => return None,
        };
        Some((main.is_stream, weight, main))
    });
    weighed.max_by_key(|&(is_stream, weight, _)| (is_stream, weight)).map(|(.., main)| main.clone())
}

/// The main table, as it gains the columns that a step goes by.
struct Seen<'a> {
    executor: &'a Executor,
    input: &'a Frame,
    lineage: Lineage<'a>,
    table: Rc<Table>,
    /// By main row: its first copy in `input`. None if those are the same.
    copies: Option<Rc<Vec<u32>>>,
}

impl Seen<'_> {
    /// An order has its own values, and only names its column. A key's column must compare as the key does.
    async fn column(&mut self, formula: &Formula, is_key: bool) -> Result<usize> {
        let stored = self.lineage.column(self.input, formula).await?;
        if let Some((column, _)) = stored.filter(|(_, compares_alike)| *compares_alike || !is_key) {
            return Ok(column);
        }
        let field = self.executor.value(self.input, formula).await?;
        let field = self.copies.as_ref().map_or(field.clone(), |copies| gathered(&field, copies));
        let field = Field { name: unused_name(&self.table, &field.name), origin: Origin::Computed, ..field };
        self.table = Rc::new(self.table.with_fields([field]));
        Ok(self.table.fields.len() - 1)
    }
}

impl Executor {
    /// Its table's scope is the rows that reach the step. A scan gives a job that keeps every row.
    pub async fn job(&self, step: &Frame, table: &Rc<Table>) -> Result<Job> {
        let Some(&input) = step.inputs().first() else {
            let business_key = KeySpec::exact(table.own_columns());
            let mut job = Job::idle(Plan { table: table.clone(), stream: None, steps: Vec::new(), business_key });
            job.key_spec = job.business_spec.clone();
            job.keys = match table.is_too_large_to_hold() {
                // The code names no key, so whole rows are not worth reading: each stands for itself.
                true => KeyIds::by_first_rows(&[], table.rows, &mut |_, rows| rows.to_vec()).await.into(),
                false => table.key_ids(&job.key_spec).await?,
            };
            return Ok(Job { business: job.keys.clone(), ..job });
        };
        let (terms, copies) = (Terms::of(step), self.first_copies(input, table).await?);
        let mut seen =
            Seen { executor: self, input, lineage: Lineage::new(table), table: table.clone(), copies: copies.clone() };
        let mut key = KeySpec::default();
        for formula in &terms.keys {
            key.columns.push(seen.column(formula, true).await?);
        }
        let (mut ranking, mut order) = (self.ranking(input, &terms.order).await?, Vec::new());
        if let Some(copies) = &copies {
            ranking.terms = lifted(&ranking, copies);
        }
        for (term, written) in ranking.terms.iter_mut().zip(&terms.order) {
            let column = seen.column(&written.value, false).await?;
            if let Criterion::Column(own, read) = &mut term.criterion {
                let (reading, values) = (read.reading.clone(), term.values.clone());
                (*own, *read) = (column, Rc::new(ColumnValues { reading, values, doubt: None }));
            }
            let by = SortBy::Column(ReadColumn { column, options: Default::default() });
            order.push(SortKey { by, descending: term.descending, nulls_first: term.nulls_first });
        }

        let reaching = match &copies {
            Some(copies) => Rows::marked(copies.iter().map(|&copy| copy != NO_ROW).collect()),
            None => (*self.rows(input).await?).clone(),
        };
        let scoped = reaching.mask.map_or(seen.table.clone(), |mask| Rc::new(seen.table.within(mask)));
        let keys = if copies.is_some() { scoped.key_ids(&key).await? } else { self.keys(input, &terms.keys).await? };
        let (only_step, survivors) = plan_step(step, key.clone(), order);
        let plan = Plan { table: seen.table, stream: None, steps: vec![only_step], business_key: key.clone() };
        let job =
            Job { table: scoped, key_spec: key, business: keys.clone(), keys, ranking, survivors, ..Job::idle(plan) };
        match &step.op {
            Op::Join { keys, rest: None, .. } if copies.is_none() => {
                let join = Some(Join { null_safe: keys.iter().all(|key| key.is_null_safe), retention: None });
                Ok(Job { join, processed: Some(Rc::new(self.processed(step, &job).await?)), ..job })
            }
            _ => Ok(job),
        }
    }

    pub(super) async fn first_copies(&self, input: &Frame, table: &Rc<Table>) -> Result<Option<Rc<Vec<u32>>>> {
        let (main, mut copies) = (self.main_rows(input, table).await?, Vec::new());
        if matches!(main, MainRows::Same) {
            return Ok(None);
        }
        copies.resize(table.rows, NO_ROW);
        for row in self.rows(input).await?.list().into_iter().rev() {
            if let Some(copy) = copies.get_mut(main.of(row) as usize) {
                *copy = row;
            }
        }
        Ok(Some(Rc::new(copies)))
    }

    async fn processed(&self, step: &Frame, job: &Job) -> Result<Processed> {
        let Op::Join { right, keys, .. } = &step.op else { unreachable!("it is a join") };
        let (matching, mut fields) = (self.matches(step).await?, Vec::new());
        for key in keys {
            fields.push(super::cells::as_own(self.value(right, &key.right).await?));
        }
        let first =
            |&row: &u32| if job.table.is_in_scope(row as usize) { matching.first(row as usize) } else { NO_ROW };
        let matches = Vec::from_iter(job.keys.first_rows.iter().map(first));
        let unusable =
            if keys.iter().all(|key| key.is_null_safe) { 0 } else { matching.found.right.with_null().await.count() };
        Ok(Processed {
            columns: (0..fields.len()).collect(),
            table: Rc::new(Table::new(fields, self.rows(right).await?.size, Vec::new())),
            distinct_ids: matching.found.right.count() - unusable,
            matched_ids: crate::work::count_where(&matches, |row| row != NO_ROW),
            matches,
        })
    }

    /// Takes a stream's verdicts on the main table's rows for those of a `DropDuplicates` or an `Aggregate`.
    pub async fn settle(&self, step: &Frame, verdicts: Rc<Verdicts>) -> Result<()> {
        let (input, table) = (step.inputs()[0], step.main_input().table());
        let (rows, mut own) = (self.rows(input).await?, verdicts.clone());
        if let Some(copies) = self.first_copies(input, table).await? {
            if copies.iter().copied().filter_map(some_row).count() != rows.count {
                return Err(Error::unsupported("A stream whose rows are multiplied before this step", step.at));
            }
            let (main, mut moved) = (MainRows::Listed(copies), Verdicts::all_kept(rows.size));
            for (main_row, row) in (0..table.rows).filter_map(|row| Some((row, some_row(main.get(row))? as usize))) {
                moved.set(row, verdicts.fates[main_row], main.of(verdicts.related[main_row]));
                moved.flags[row] = verdicts.flags[main_row];
            }
            own = Rc::new(moved);
        }
        self.known.borrow_mut().retain(|(id, _), _| *id < step.id);
        self.settled.borrow_mut().insert(step.id, own);
        Ok(())
    }

    pub(super) fn settled_verdicts(&self, step: &Frame) -> Option<Rc<Verdicts>> {
        self.settled.borrow().get(&step.id).cloned()
    }
}

fn plan_step(step: &Frame, key: KeySpec, order: Vec<SortKey>) -> (Step, Survivors) {
    match step.op {
        Op::DropDuplicates { within_watermark, .. } => (Step::DropDuplicates { key, within_watermark }, Survivors::One),
        Op::Aggregate { .. } if order.is_empty() => (Step::First { key }, Survivors::One),
        Op::Join { ref keys, .. } => {
            let null_safe = keys.iter().all(|key| key.is_null_safe);
            (Step::AntiJoin { key, processed: None, null_safe, retention: None }, Survivors::All)
        }
        _ if keeps_ties(step) == Some(true) => {
            (Step::Rank { key, order, function: WindowFunction::Rank }, Survivors::Ties)
        }
        _ => (Step::Rank { key, order, function: WindowFunction::RowNumber }, Survivors::One),
    }
}
