//! A verdict for each row of the main table, and the step at which it ended.
//!
//! A join, a union or an explode can make copies of a row. It is kept if any reaches the output. Otherwise the copy
//! that got furthest tells its story, and one that lost to another row tells more than one that was filtered.

use std::hint::select_unpredictable;
use std::rc::Rc;

use super::drops::Sieve;
use super::job::main_step;
use super::{Executor, MainRows};
use crate::engine::verdicts::{Fate, Verdicts};
use crate::error::{Error, Result};
use crate::plan::frame::{Formula, Frame, Op};
use crate::table::{NO_ROW, some_row};
use crate::work::Slices;

#[derive(Clone)]
pub struct Cause {
    /// The step that dropped the row, or the output for one that is kept.
    pub step: Frame,
    /// The AND-part of a filter that was not true.
    pub condition: Option<Formula>,
    /// The step in whose contest `other` beat the row, if there is an `other`.
    pub contest: Option<Frame>,
    /// The frame whose numbers `row` and `other` are.
    pub input: Frame,
}

pub struct End<'t> {
    pub cause: &'t Cause,
    pub row: usize,
    /// The row that it lost to. At an anti-join or an `except`, the matching row of the step's right input.
    pub other: Option<usize>,
}

pub struct Trace {
    pub executor: Rc<Executor>,
    /// The step whose key and order the run's `Job` has.
    pub main_step: Option<Frame>,
    /// The first is the output. Each has the related row of each of its input's rows, if any has one.
    causes: Vec<(Cause, Vec<u32>)>,
    /// By main row: the place of its cause.
    ends: Vec<u16>,
    /// By main row: its number in the cause's input. Empty if no step makes rows.
    numbers: Vec<u32>,
}

impl Trace {
    pub(super) fn new(executor: Rc<Executor>, output: &Frame, has_copies: bool) -> Self {
        let kept = Cause { step: output.clone(), condition: None, contest: None, input: output.clone() };
        let rows = output.main_input().table().rows;
        let numbers = vec![0; if has_copies { rows } else { 0 }];
        Self { executor, main_step: None, causes: vec![(kept, Vec::new())], ends: vec![0; rows], numbers }
    }

    pub fn output(&self) -> &Frame {
        &self.causes[0].0.step
    }

    pub fn end(&self, row: usize) -> End<'_> {
        let (cause, related) = &self.causes[usize::from(self.ends[row])];
        let row = self.numbers.get(row).map_or(row, |&number| number as usize);
        End { cause, row, other: related.get(row).copied().and_then(some_row).map(|other| other as usize) }
    }

    /// The place in `Executor::table` of the row that this one became, or that its group became.
    pub async fn output_row(&self, mut row: usize) -> Result<Option<usize>> {
        let (executor, output) = (&self.executor, self.output());
        while let End { cause, other: Some(other), .. } = self.end(row)
            && matches!(cause.step.op, Op::Aggregate { .. })
        {
            let main = executor.main_rows(&cause.input, output.main_input().table()).await?.get(other) as usize;
            // Only going on to a later step makes sure that this ends.
            let goes_on = |&end: &u16| end == 0 || end > self.ends[row];
            if !self.ends.get(main).is_some_and(goes_on) {
                return Ok(None);
            }
            row = main;
        }
        if self.ends[row] != 0 {
            return Ok(None);
        }
        executor.place(output, self.end(row).row).await.map(Some)
    }

    pub(super) async fn note(&mut self, verdicts: &mut Verdicts, sieve: Sieve, main: &MainRows) -> Result<()> {
        let Sieve { cause, before, after, verdicts: reasons } = sieve;
        let too_many = |_| Error::over_limit(u16::MAX.into(), "condition", cause.step.at);
        let (end, has_copies) = (self.causes.len().try_into().map_err(too_many)?, !self.numbers.is_empty());
        let mut slices = Slices::new("Deciding rows", if after.count < before.count { before.size } else { 0 });
        while let Some(slice) = slices.next().await {
            for row in before.not_in(&after, slice) {
                let own = reasons.as_ref().map(|reasons| (reasons.fates[row as usize], reasons.related[row as usize]));
                let (fate, other) = own.unwrap_or((Fate::Kept, NO_ROW));
                let fate = select_unpredictable(fate == Fate::Kept, Fate::Filtered, fate);
                let related = if fate == Fate::Processed { other } else { main.of(other) };
                let Some(main_row) = some_row(main.of(row)).map(|row| row as usize) else { continue };
                if has_copies {
                    let has_lost = !verdicts.fates[main_row].is_kept() && verdicts.fates[main_row] != Fate::Filtered;
                    if fate == Fate::Filtered && has_lost || fate != Fate::Processed && related as usize == main_row {
                        continue;
                    }
                    self.numbers[main_row] = row;
                }
                verdicts.set(main_row, fate, related);
                self.ends[main_row] = end;
            }
        }
        self.causes.push((cause, reasons.map(|reasons| reasons.related).unwrap_or_default()));
        Ok(())
    }

    /// After the last step. A row that lost one copy is kept all the same if another came through.
    pub(super) async fn finish(&mut self, verdicts: &mut Verdicts) -> Result<()> {
        self.main_step = main_step(self.causes[1..].iter().map(|(cause, _)| cause));
        if self.numbers.is_empty() {
            return Ok(());
        }
        let output = &self.causes[0].0.step;
        let main = self.executor.main_rows(output, output.main_input().table()).await?;
        for row in self.executor.rows(output).await?.list().into_iter().rev() {
            let Some(main_row) = some_row(main.of(row)).map(|row| row as usize) else { continue };
            if !verdicts.fates[main_row].is_kept() {
                verdicts.set(main_row, Fate::Kept, NO_ROW);
            }
            (self.ends[main_row], self.numbers[main_row]) = (0, row);
        }
        Ok(())
    }
}
