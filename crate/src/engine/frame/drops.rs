//! The rows that each step drops, and why.

use std::hint::select_unpredictable;
use std::rc::Rc;

use super::contest::Terms;
use super::filter::{deciding_window, keeps_ties};
use super::rows::{makes_rows, numbered_alike, numberer};
use super::{Cause, Executor, Rows};
use crate::engine::verdicts::{Fate, Verdicts};
use crate::error::Result;
use crate::plan::frame::{Combination, Frame, JoinKind, Op};
use crate::table::{NO_ROW, some_row};

/// The rows of `cause.input` that come to one test, and those that pass it.
pub struct Sieve {
    pub cause: Cause,
    pub before: Rows,
    pub after: Rows,
    /// A row that doesn't pass, and is not dropped here either, is `Filtered`.
    pub verdicts: Option<Verdicts>,
}

/// Whether both frames have the same row under each number.
fn share_numbers(a: &Frame, b: &Frame) -> bool {
    match (&numberer(a).op, &numberer(b).op) {
        (Op::Scan(a), Op::Scan(b)) => Rc::ptr_eq(a.table(), b.table()),
        _ => numberer(a).id == numberer(b).id,
    }
}

/// The step that picks a row for each key, where `other` holds its picks among the rows that `own` has too.
fn picking_step<'f>(own: &Frame, other: &'f Frame) -> Option<&'f Frame> {
    let picked = numbered_alike(other).find_map(|step| match &step.op {
        Op::Aggregate { .. } if !Terms::of(step).order.is_empty() => Some(step),
        Op::Filter { input, condition } => deciding_window(input, condition),
        _ => None,
    });
    picked.filter(|step| share_numbers(own, step.inputs()[0]))
}

impl Sieve {
    /// A row can lose only to one that passes.
    async fn by_contest(mut self, executor: &Executor, step: Option<&Frame>, keeps_ties: bool) -> Result<Self> {
        let Some(step) = step else { return Ok(self) };
        let contest = executor.contest(step).await?;
        let mut verdicts = contest.verdicts(keeps_ties).await;
        let has_failed = |&winner: &u32| self.before.has(winner as usize) & !self.after.has(winner as usize);
        let winner = |&repeat: &u32| &contest.winners.by_key[contest.keys.of_row(repeat as usize)];
        if contest.keys.repeats.iter().map(winner).any(has_failed) {
            let unbeaten = verdicts.fates.iter_mut().zip(&mut verdicts.related);
            for (fate, winner) in unbeaten.filter(|(_, winner)| some_row(**winner).as_ref().is_some_and(has_failed)) {
                (*fate, *winner) = (Fate::Kept, NO_ROW);
            }
        }
        (self.cause.contest, self.verdicts) = (Some(step.clone()), Some(verdicts));
        Ok(self)
    }
}

impl Executor {
    /// What the step does to the rows of one input, in order.
    pub(super) async fn sieves(&self, step: &Frame, side: usize) -> Result<Vec<Sieve>> {
        let input = step.inputs()[side];
        let cause = Cause { step: step.clone(), condition: None, contest: None, input: input.clone() };
        let before = (*self.rows(input).await?).clone();
        let after = match step.op {
            Op::Aggregate { .. } | Op::Join { .. } | Op::Explode { .. } if makes_rows(step) => {
                let sources = &self.sources(step).await?[side];
                Rows::listed(before.size, &Vec::from_iter(sources.iter().copied().filter_map(some_row)))
            }
            Op::Filter { .. } => return self.filter_sieves(cause, before).await,
            Op::DropDuplicates { .. } | Op::Join { .. } | Op::Combine { .. } | Op::Limit { .. }
                if !makes_rows(step) =>
            {
                (*self.rows(step).await?).clone()
            }
            _ => return Ok(Vec::new()),
        };
        let mut sieve = Sieve { cause, before, after, verdicts: None };
        match &step.op {
            Op::DropDuplicates { .. } | Op::Aggregate { .. } => {
                sieve.verdicts = Some(self.losers(step).await?);
                sieve.cause.contest = Some(step.clone());
            }
            Op::Join { kind: JoinKind::Anti, right, rest, .. } => {
                // In its own table, a row that matches by more than the key is a better one, such as a newer one.
                let fate =
                    if rest.is_some() && share_numbers(input, right) { Fate::Superseded } else { Fate::Processed };
                let mut related = self.partners(step).await?.to_vec();
                if fate == Fate::Superseded {
                    (0..).zip(&mut related).filter(|(row, other)| row == *other).for_each(|(_, other)| *other = NO_ROW);
                }
                let fates = related.iter().map(|&row| select_unpredictable(row == NO_ROW, Fate::Kept, fate)).collect();
                sieve.verdicts = Some(Verdicts { fates, flags: Vec::new(), related });
            }
            Op::Join { .. } => {
                sieve = sieve.by_contest(self, picking_step(input, step.inputs()[1 - side]), true).await?
            }
            Op::Combine { how, .. } => sieve.verdicts = Some(self.set_verdicts(&sieve, *how).await?),
            _ => {}
        }
        Ok(vec![sieve])
    }

    async fn filter_sieves(&self, cause: Cause, mut before: Rows) -> Result<Vec<Sieve>> {
        let mut sieves = Vec::new();
        for part in self.parts(&cause.step).await?.iter() {
            let window = deciding_window(&cause.input, &part.condition);
            let cause = Cause { condition: Some(part.condition.clone()), ..cause.clone() };
            let before = std::mem::replace(&mut before, part.passing.clone());
            let sieve = Sieve { cause, before, after: part.passing.clone(), verdicts: None };
            sieves.push(sieve.by_contest(self, window, window.and_then(keeps_ties) == Some(true)).await?);
        }
        Ok(sieves)
    }

    async fn losers(&self, step: &Frame) -> Result<Verdicts> {
        if let Some(settled) = self.settled_verdicts(step) {
            return Ok((*settled).clone());
        }
        let mut verdicts = self.contest(step).await?.verdicts(false).await;
        // Rows that only add to a group's totals are not rivals.
        if !Terms::of(step).picks {
            verdicts.fates.iter_mut().filter(|fate| !fate.is_kept()).for_each(|fate| *fate = Fate::Duplicate);
        }
        Ok(verdicts)
    }

    async fn set_verdicts(&self, Sieve { cause, before, after, .. }: &Sieve, how: Combination) -> Result<Verdicts> {
        let (matching, mut verdicts) = (self.equal_rows(&cause.step).await?, Verdicts::all_kept(before.size));
        let mut kept = vec![NO_ROW; matching.keys.count()];
        for row in before.iter() {
            let copy = &mut kept[matching.keys.of_row(row)];
            match (how, matching.first(row)) {
                _ if after.has(row) => *copy = (row as u32).min(*copy),
                (Combination::Except | Combination::ExceptAll, other) if other != NO_ROW => {
                    verdicts.set(row, Fate::Processed, other)
                }
                _ if *copy != NO_ROW => verdicts.set(row, Fate::Duplicate, *copy),
                _ => {}
            }
        }
        Ok(verdicts)
    }
}
