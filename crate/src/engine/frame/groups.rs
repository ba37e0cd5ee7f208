//! Rows key by key, for `groupBy` and for windows.

use std::ops::Range;
use std::rc::Rc;

use super::cells::{gathered, unsigned_zeros};
use super::contest::Terms;
use super::sorting::sort_terms;
use super::{Executor, Topic};
use crate::engine::batch::ranking::Ranking;
use crate::engine::verdicts::Fate;
use crate::error::Result;
use crate::plan::frame::{Frame, Later, Op};
use crate::table::{Field, NO_ROW};
use crate::values::sort::sort_within;
use crate::work::Slices;

pub struct Groups {
    /// The rows of the step's input. A group's are in the window's order, and then in the input's.
    pub rows: Vec<u32>,
    /// Where each group lies in `rows`.
    pub spans: Vec<Range<u32>>,
}

impl Groups {
    pub fn rows_in(&self, span: &Range<u32>) -> &[u32] {
        &self.rows[span.start as usize..span.end as usize]
    }

    async fn sort(&mut self, ranking: &Ranking) {
        let mut spans = self.spans.iter().map(|span| span.start as usize..span.end as usize);
        sort_within(&mut self.rows, &sort_terms(ranking), &mut spans, 0..usize::MAX).await;
    }
}

impl Executor {
    pub(super) fn groups<'a>(&'a self, step: &'a Frame) -> Later<'a, Rc<Groups>> {
        self.once(step.id, Topic::Groups, async move {
            let mut groups = self.unsorted_groups(step).await?;
            let input = step.inputs()[0];
            let own = if let Op::Window { order, .. } = &step.op { &order[..] } else { &[] };
            let within = self.order_within_groups(step).await?;
            let terms =
                [within, self.ranking(input, own).await?.terms, self.order_for(input, step).await?.terms.clone()]
                    .concat();
            if !terms.is_empty() {
                groups.sort(&Ranking { terms }).await;
            }
            Ok(groups)
        })
    }

    async fn unsorted_groups(&self, step: &Frame) -> Result<Groups> {
        let (input, formulas) = (step.inputs()[0], Terms::of(step).keys);
        let (keys, present) = (self.keys(input, &formulas).await?, self.rows(input).await?);
        let (by_key, settled) = (keys.groups().await, self.settled_verdicts(step));
        let (mut rows, mut spans) = (Vec::with_capacity(present.count), Vec::new());
        let add = |key: usize| {
            let start = rows.len();
            let fate = |row: u32| settled.as_ref().map_or(Fate::Kept, |verdicts| verdicts.fates[row as usize]);
            // In a stream, the row that came out is the first to have arrived.
            let members =
                by_key.of_key(key).iter().filter(|&&row| present.has(row as usize) && fate(row) != Fate::Late);
            rows.extend(members.clone().filter(|&&row| fate(row).is_kept()));
            rows.extend(members.filter(|&&row| !fate(row).is_kept()));
            spans.extend(Some(start as u32..rows.len() as u32).filter(|span| !span.is_empty()));
        };
        Slices::new("Grouping rows", keys.count()).for_each(add).await;
        if formulas.is_empty() && spans.is_empty() {
            spans.push(0..0);
        }
        Ok(Groups { rows, spans })
    }

    /// By group: the row that an aggregate picked, or else its first.
    pub(super) async fn representatives(&self, step: &Frame) -> Result<Vec<u32>> {
        if self.settled_verdicts(step).is_some() {
            let groups = self.groups(step).await?;
            return Ok(groups
                .spans
                .iter()
                .map(|span| groups.rows_in(span).first().copied().unwrap_or(NO_ROW))
                .collect());
        }
        let (contest, present) = (self.contest(step).await?, self.rows(step.inputs()[0]).await?);
        let rows = Vec::from_iter(contest.winners.by_key.iter().copied().filter(|&row| present.has(row as usize)));
        Ok(if rows.is_empty() && Terms::of(step).keys.is_empty() { vec![NO_ROW] } else { rows })
    }

    pub(super) async fn group_field(&self, step: &Frame, position: usize) -> Result<Field> {
        let Op::Aggregate { input, keys, reductions } = &step.op else { unreachable!("it is a groupBy") };
        let Some(place) = position.checked_sub(keys.len()) else {
            return Ok(gathered(
                &unsigned_zeros(self.value(input, &keys[position]).await?),
                &self.sources(step).await?[0],
            ));
        };
        let groups = self.groups(step).await?;
        self.reduced(step, &reductions[place], &groups.rows, groups.spans.clone()).await
    }
}
