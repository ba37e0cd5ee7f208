//! The order in which Spark gives groups, which follows from the kind of table that it holds them in.

use std::rc::Rc;

use super::Executor;
use super::columns::{every_column, type_of};
use super::needs::needs;
use super::order::unsorted;
use super::rows::numbered_alike;
use super::sorting::{ascending, by_number, lifted};
use crate::engine::batch::ranking::{Ranking, Term};
use crate::error::Result;
use crate::expr::Type;
use crate::expr::aggregates::{Method, Pick, Total};
use crate::plan::frame::{Combination, Formula, Frame, Op, Reduction};
use crate::table::NO_ROW;
use crate::table::keys::KeyIds;

/// A frame that is united with itself doubles its sides each time.
const MAX_SIDES: usize = 1_000;

enum Grouper {
    /// Groups come as their first rows do, but those with a null in the key last.
    QuickHash,
    /// For lists and the like. Groups come as their first rows do.
    PlainHash,
    Sort,
}

impl Grouper {
    async fn of(input: &Frame, reductions: impl Iterator<Item = &Reduction>) -> Result<Self> {
        let mut grouper = Self::QuickHash;
        for reduction in reductions {
            match reduction.function.method {
                Method::Whole(_) => return Ok(Self::PlainHash),
                Method::Pick(_) => {
                    for argument in &reduction.arguments {
                        if !has_fixed_width(&type_of(input, argument).await?) {
                            grouper = Self::Sort;
                        }
                    }
                }
                Method::Total(_) | Method::Rank(_) => {}
            }
        }
        Ok(grouper)
    }
}

/// Spark groups by hashing only while what it holds for a group has a fixed width. Otherwise it sorts by the key.
fn has_fixed_width(data_type: &Type) -> bool {
    !data_type.is_nested() && !matches!(data_type, Type::String | Type::Binary)
}

fn minds_order(Reduction { function, .. }: &Reduction) -> bool {
    match function.method {
        Method::Total(Total::Count) | Method::Pick(Pick::Extreme { last_wins_ties: false, .. }) => false,
        Method::Total(Total::Sum | Total::Mean) => function.reads.is_floating(),
        _ => true,
    }
}

fn is_distinct(reduction: &&Reduction) -> bool {
    reduction.function.is_distinct && !matches!(reduction.function.method, Method::Pick(_))
}

/// Spark drops a `distinct` that only such a step reads.
fn ignores_copies(step: &Frame) -> bool {
    let picks = |it: &Reduction| it.arguments.len() == 1 && matches!(it.function.method, Method::Pick(_));
    match &step.op {
        Op::Aggregate { reductions, .. } => reductions.iter().all(|it| picks(it) || it.function.name == "collect_set"),
        op => matches!(op, Op::DropDuplicates { .. }),
    }
}

impl Executor {
    /// For `dropDuplicates`, and for `except` and `intersect`, which group by every column.
    pub(super) async fn order_of_copies(&self, step: &Frame, reader: &Frame) -> Result<Vec<Term>> {
        let input = step.inputs()[0];
        let keys = if let Op::DropDuplicates { keys, .. } = &step.op { keys.clone() } else { every_column(input) };
        let is_key = |position| keys.iter().any(|key| key.position() == Some(position));
        let needed = needs(reader, true).remove(&step.id).expect("the reader reads the step").columns;
        let carried = Vec::from_iter((0..needed.len()).filter(|&position| needed[position] && !is_key(position)));
        let keeps_copies =
            matches!(step.op, Op::Combine { how: Combination::ExceptAll | Combination::IntersectAll, .. });
        if carried.is_empty() && !keeps_copies && reader.id != step.id && ignores_copies(reader) {
            return Ok(self.order_for(input, step).await?.terms.clone());
        }
        let before = self.order_for(if carried.is_empty() { unsorted(input) } else { input }, step).await?;
        for position in carried {
            if !has_fixed_width(&input.attributes[position].typing.data_type().await?) {
                return self.sorted(input, &ascending(&keys), &before).await;
            }
        }
        let mut terms = [self.null_keys_last(input, &keys).await?.terms, before.terms.clone()].concat();
        if keeps_copies {
            terms.push(by_number(self.keys(input, &keys).await?.ids.iter().copied()));
        }
        Ok(terms)
    }

    pub(super) async fn order_of_aggregate(&self, step: &Frame) -> Result<Vec<Term>> {
        let Op::Aggregate { input, keys, reductions } = &step.op else { unreachable!("it is a groupBy") };
        let representatives = &self.sources(step).await?[0];
        let first = match Grouper::of(input, reductions.iter()).await? {
            Grouper::Sort => return Ok(lifted(&self.ranking(input, &ascending(keys)).await?, representatives)),
            Grouper::QuickHash => self.null_keys_last(input, keys).await?,
            Grouper::PlainHash => Ranking::default(),
        };
        let source = if reductions.iter().any(minds_order) { input } else { unsorted(input) };
        Ok([lifted(&first, representatives), self.order_of_groups(step, source).await?].concat())
    }

    /// Where all that is `DISTINCT` in a `groupBy` is of the same values, Spark first groups by those too. Gives them,
    /// and the ids of those finer groups, if any aggregate could tell.
    async fn finer_groups<'s>(&self, step: &'s Frame) -> Result<Option<(&'s [Formula], Rc<KeyIds>)>> {
        let Op::Aggregate { input, keys, reductions } = &step.op else { return Ok(None) };
        let mut found = None;
        for own in reductions.iter().filter(is_distinct).filter(|_| reductions.iter().any(minds_order)) {
            let ids = self.unscoped_keys(input, &[keys.clone(), own.arguments.clone()].concat()).await?;
            if own.filter.is_some() || !Rc::ptr_eq(&found.get_or_insert((&own.arguments[..], ids.clone())).1, &ids) {
                return Ok(None);
            }
        }
        Ok(found)
    }

    /// By row: which of a group's rows Spark adds up before it adds those totals. Doubles round by this.
    pub(super) async fn parts_of_totals(&self, step: &Frame, reduction: &Reduction) -> Result<Option<Vec<u32>>> {
        if !matches!(step.op, Op::Aggregate { .. }) || reduction.function.is_distinct {
            return Ok(None);
        }
        if let Some((_, finer)) = self.finer_groups(step).await? {
            return Ok(Some(finer.ids.clone()));
        }
        // Each side of a union is a partition. A row's number there tells its side, since the left one's come first.
        let (mut parts, mut open, mut side) = (Vec::new(), vec![step.inputs()[0]], 0);
        let is_wide = |step: &&Frame| !matches!(step.op, Op::Project { .. } | Op::Filter { .. });
        while let Some(frame) = open.pop() {
            match numbered_alike(frame).find(is_wide) {
                Some(union)
                    if let Op::Combine { left, right, how: Combination::UnionAll } = &union.op
                        && (frame.id == step.inputs()[0].id || self.rows(frame).await?.mask.is_none())
                        && side + open.len() < MAX_SIDES =>
                {
                    open.extend([right, left])
                }
                _ => {
                    parts.resize(parts.len() + self.rows(frame).await?.count, side as u32);
                    side += 1;
                }
            }
        }
        Ok((side > 1).then_some(parts))
    }

    /// The order in which the aggregates of a `groupBy` see each group's rows, ahead of that of its input.
    pub(super) async fn order_within_groups(&self, step: &Frame) -> Result<Vec<Term>> {
        let (Op::Aggregate { input, keys, reductions }, Some((values, ids))) =
            (&step.op, self.finer_groups(step).await?)
        else {
            return Ok(Vec::new());
        };
        let finer = [keys, values].concat();
        let mut terms = match Grouper::of(input, reductions.iter().filter(|it| !is_distinct(it))).await? {
            Grouper::Sort => return Ok(self.ranking(input, &ascending(values)).await?.terms),
            Grouper::QuickHash => self.null_keys_last(input, &finer).await?.terms,
            Grouper::PlainHash => Vec::new(),
        };
        let mut firsts = vec![NO_ROW; ids.count()];
        for (place, &row) in (0..).zip(self.sequence(input).await?.iter()) {
            let first = &mut firsts[ids.of_row(row as usize)];
            *first = u32::min(place, *first);
        }
        terms.push(by_number(ids.ids.iter().map(|&key| firsts[key as usize])));
        Ok(terms)
    }

    /// Spark's quick hash table takes only plain keys without a null, and gives its groups first.
    async fn null_keys_last(&self, input: &Frame, formulas: &[Formula]) -> Result<Ranking> {
        let keys = self.keys(input, formulas).await?;
        let mut applies = keys.with_null().await.next().is_some();
        for formula in formulas {
            applies =
                applies && matches!(type_of(input, formula).await?, own if !own.is_nested() && own != Type::Binary);
        }
        let term = || by_number(keys.ids.iter().map(|&key| keys.has_null[key as usize].into()));
        Ok(Ranking { terms: Vec::from_iter(applies.then(term)) })
    }

    /// Groups come as their first rows do in `source`.
    async fn order_of_groups(&self, step: &Frame, source: &Frame) -> Result<Vec<Term>> {
        let order = self.order_for(source, step).await?;
        if order.terms.is_empty() {
            return Ok(Vec::new());
        }
        let groups = self.groups(step).await?;
        let first = |span| {
            groups.rows_in(span).iter().copied().min_by(|&a, &b| order.compare(a as usize, b as usize).then(a.cmp(&b)))
        };
        let firsts = Rc::new(Vec::from_iter(groups.spans.iter().map(|span| first(span).unwrap_or(NO_ROW))));
        Ok([lifted(&order, &firsts), vec![by_number(firsts.iter().copied())]].concat())
    }
}
