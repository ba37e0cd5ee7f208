//! The order in which Spark gives a frame's rows on one partition.
//!
//! It is kept as a `Ranking`, whose ties go by row number. So a later step can find a key's first row with no sort.

use std::rc::Rc;

use super::cells::field_of;
use super::columns::{origin, read_by};
use super::needs::{needs, uses};
use super::rows::numbered_alike;
use super::sorting::{ascending, by_number, by_values, lifted, places, sort_terms};
use super::{DEEP, Executor, Topic};
use crate::engine::batch::ranking::{Ranking, Term};
use crate::error::Result;
use crate::expr::Type;
use crate::expr::datum::Datum;
use crate::plan::frame::{Combination, Formula, Frame, JoinKind, Later, Op, Order};
use crate::table::{Field, NO_ROW};
use crate::values::Values;
use crate::values::sort::sort;
use crate::work::Slices;

/// Spark drops a sort that only a join, another sort or an aggregate that doesn't mind the order would see.
pub fn unsorted(mut frame: &Frame) -> &Frame {
    while let Op::Project { input, .. } | Op::Filter { input, .. } | Op::Sort { input, .. } = &frame.op {
        frame = input;
    }
    frame
}

fn sets_order(step: &Frame) -> bool {
    !matches!(
        step.op,
        Op::Project { .. } | Op::Filter { .. } | Op::Watermark { .. } | Op::Limit { .. } | Op::Number { .. }
    )
}

/// Spark drops a window whose column nothing reads, and runs one after a later window that has only some of its keys.
fn is_passed_over(window: &Frame, reader: &Frame) -> bool {
    let needs = needs(reader, true);
    if needs[&window.id].columns.last() == Some(&false) {
        return true;
    }
    let (Op::Window { input: below, partition: own, .. }, Op::Window { input, partition, .. }) =
        (&window.op, &reader.op)
    else {
        return false;
    };
    let source = |frame, position| (origin(frame, position).0.id, origin(frame, position).1);
    let own = Vec::from_iter(own.iter().map(|key| key.position().map(|position| source(below, position))));
    let is_shared = |key: &Formula| key.position().is_some_and(|position| own.contains(&Some(source(input, position))));
    let mut read = uses(&needs[&reader.id]).into_iter().flat_map(|used| read_by(&used.formula));
    numbered_alike(input).find(|step| !matches!(step.op, Op::Project { .. })).is_some_and(|step| step.id == window.id)
        && partition.len() < own.len()
        && partition.iter().all(is_shared)
        && read.all(|position| source(input, position).0 < window.id)
}

impl Executor {
    /// The frame's rows, in Spark's order.
    pub fn sequence<'a>(&'a self, frame: &'a Frame) -> Later<'a, Rc<Vec<u32>>> {
        self.once(frame.id, Topic::Sequence, async move {
            let (mut rows, order) = (self.rows(frame).await?.list(), self.order(frame).await?);
            if !order.terms.is_empty() {
                sort(&mut rows, &sort_terms(&order)).await;
            }
            Ok(rows)
        })
    }

    /// One row's place in the sequence, which takes no sort.
    pub(super) async fn place(&self, frame: &Frame, row: usize) -> Result<usize> {
        let (rows, order, mut before) = (self.rows(frame).await?, self.order(frame).await?, 0);
        let count =
            |other| before += usize::from(rows.has(other) && order.compare(other, row).then(other.cmp(&row)).is_lt());
        Slices::new("Sorting", rows.size).for_each(count).await;
        Ok(before)
    }

    /// Each row's place in the sequence, as a column.
    pub(super) async fn numbers(&self, input: &Frame) -> Result<Field> {
        let places = places(&self.sequence(input).await?, self.rows(input).await?.size);
        Ok(field_of(&Type::Bigint, places.len(), &|row| Datum::Int(places[row].into())).await)
    }

    pub(super) async fn order(&self, frame: &Frame) -> Result<Rc<Ranking>> {
        self.order_for(frame, frame).await
    }

    /// What Spark makes of a step depends on the later one that reads it.
    pub(super) async fn order_for(&self, frame: &Frame, reader: &Frame) -> Result<Rc<Ranking>> {
        if frame.depth > DEEP && !self.knows(reader.id, Topic::Order(frame.id)) {
            for step in needs(frame, false).values().map(|need| &need.frame).filter(|step| sets_order(step)) {
                for input in step.inputs() {
                    _ = self.order_once(input, step).await;
                }
            }
        }
        self.order_once(frame, reader).await
    }

    fn order_once<'a>(&'a self, frame: &'a Frame, reader: &'a Frame) -> Later<'a, Rc<Ranking>> {
        self.once(reader.id, Topic::Order(frame.id), async move {
            let is_run = |step: &&Frame| !matches!(step.op, Op::Window { .. }) || !is_passed_over(step, reader);
            let step = numbered_alike(frame).filter(|step| sets_order(step)).find(is_run).unwrap_or(frame);
            Ok(Ranking { terms: self.order_terms(step, reader).await? })
        })
    }

    pub(super) async fn sorted(&self, input: &Frame, order: &[Order], before: &Ranking) -> Result<Vec<Term>> {
        Ok([self.ranking(input, order).await?.terms, before.terms.clone()].concat())
    }

    async fn order_terms(&self, step: &Frame, reader: &Frame) -> Result<Vec<Term>> {
        match &step.op {
            Op::Scan(_) => Ok(Vec::new()),
            Op::Sort { input, order } => {
                self.sorted(input, order, &*self.order_for(unsorted(input), step).await?).await
            }
            Op::Window { input, partition, order, .. } => {
                let order = [ascending(partition), order.clone()].concat();
                self.sorted(input, &order, &*self.order_for(input, step).await?).await
            }
            Op::Join { .. } => self.order_of_join(step).await,
            Op::Combine { how: Combination::UnionAll, .. } => self.order_of_union(step).await,
            Op::Aggregate { .. } => self.order_of_aggregate(step).await,
            Op::DropDuplicates { .. } | Op::Combine { .. } if !step.is_stream => {
                self.order_of_copies(step, reader).await
            }
            Op::Explode { input, .. } => {
                Ok(lifted(&*self.order_for(input, step).await?, &self.sources(step).await?[0]))
            }
            _ => Ok(self.order_for(step.inputs()[0], step).await?.terms.clone()),
        }
    }

    async fn order_of_union(&self, step: &Frame) -> Result<Vec<Term>> {
        let (sides, sources) = (step.inputs(), self.sources(step).await?);
        if self.order_for(sides[0], step).await?.terms.is_empty()
            && self.order_for(sides[1], step).await?.terms.is_empty()
        {
            return Ok(Vec::new());
        }
        let mut numbers = Vec::new();
        for (side, rows) in sides.into_iter().zip(sources.iter()) {
            let (places, before) =
                (places(&self.sequence(side).await?, self.rows(side).await?.size), numbers.len() as u32);
            numbers.extend(rows.iter().filter(|&&row| row != NO_ROW).map(|&row| before + places[row as usize]));
        }
        Ok(vec![by_number(numbers.into_iter())])
    }

    /// Spark goes through one side of a small join and looks each row up in the other. It sorts a full join by its keys.
    async fn order_of_join(&self, step: &Frame) -> Result<Vec<Term>> {
        let Op::Join { left, right, kind, keys, .. } = &step.op else { unreachable!("it is a join") };
        let (sides, sources) = ([left, right], self.sources(step).await?);
        if sources.is_empty() {
            return Ok(self.order_for(unsorted(left), step).await?.terms.clone());
        }
        let mut terms = Vec::new();
        for key in keys.iter().filter(|_| *kind == JoinKind::Full) {
            let values = Values::Cells(self.either_side(step, key).await?);
            terms.push(by_values(values));
        }
        let route = self.route(step).await?;
        let (walked, other) = (route.walked, 1 - route.walked);
        terms.extend(lifted(&*self.order_for(unsorted(sides[walked]), step).await?, &sources[walked]));
        let matches = lifted(&*self.order_for(unsorted(sides[other]), step).await?, &sources[other]);
        if !matches.is_empty() {
            terms.push(by_number(sources[walked].iter().copied()));
        }
        let turned = |term: Term| Term {
            descending: term.descending != route.is_backwards,
            nulls_first: term.nulls_first != route.is_backwards,
            ..term
        };
        terms.extend(matches.into_iter().map(turned));
        Ok(terms)
    }
}
