//! An aggregate's value for each of some spans of a list of rows: the groups of a `groupBy`, or a window's frames.
//!
//! Neither end of a span lies before that of the span before it, so one pass serves all.

use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

use super::Executor;
use super::cells::{field_of, gathered};
use super::contest::Terms;
use crate::error::Result;
use crate::expr::Type;
use crate::expr::aggregates::{Method, Pick, Total};
use crate::expr::datum::Datum;
use crate::plan::frame::{Frame, Reduction};
use crate::table::block::Block;
use crate::table::column::Column;
use crate::table::{Field, NO_ROW};
use crate::work::{Slices, gather};

impl Executor {
    pub(super) async fn reduced(
        &self,
        step: &Frame,
        reduction: &Reduction,
        rows: &[u32],
        mut spans: Vec<Range<u32>>,
    ) -> Result<Field> {
        let (function, mut arguments) = (&reduction.function, Vec::new());
        for argument in &reduction.arguments {
            arguments.push(self.value(step.inputs()[0], argument).await?);
        }
        let (rows, taken_before) = self.taken(step, reduction, &arguments, rows).await?;
        spans.iter_mut().for_each(|span| *span = taken_before[span.start as usize]..taken_before[span.end as usize]);
        let row_at = |place: Option<u32>| place.map_or(NO_ROW, |place| rows[place as usize]);
        let nth = |n: u64| spans.iter().map(|span| row_at(span.clone().nth(n as usize))).collect();
        let nth_back = |n: u64| spans.iter().map(|span| row_at(span.clone().nth_back(n as usize))).collect();
        let picked = match function.method {
            Method::Total(Total::Count) => {
                return Ok(field_of(&Type::Bigint, spans.len(), &|span| Datum::Int(spans[span].len() as i64)).await);
            }
            Method::Pick(Pick::Nth(n)) => nth(n as u64),
            Method::Pick(Pick::Last) => nth_back(0),
            Method::Pick(Pick::Ahead(ahead @ ..0)) => nth_back(ahead.unsigned_abs() - 1),
            Method::Pick(Pick::Ahead(ahead)) => nth(ahead.unsigned_abs().saturating_sub(1)),
            Method::Pick(Pick::Extreme { is_greatest, last_wins_ties }) => {
                extremes(&*arguments[arguments.len() - 1].cells, &rows, &spans, is_greatest, last_wins_ties).await
            }
            _ => {
                let mut distinct = spans.clone();
                distinct.dedup();
                let parts =
                    if function.reads.is_floating() { self.parts_of_totals(step, reduction).await? } else { None };
                let field = function
                    .compute(&arguments[0], &rows, &distinct, parts.as_deref())
                    .await
                    .map_err(|error| error.at(reduction.at))?;
                let places =
                    (0..).zip(spans.chunk_by(|a, b| a == b)).flat_map(|(place, same)| same.iter().map(move |_| place));
                return Ok(gathered(&field, &Rc::new(places.collect())));
            }
        };
        match (&function.method, &reduction.arguments[..]) {
            (Method::Pick(Pick::Ahead(_)), [_, _]) => self.or_default(step, arguments, picked).await,
            _ => Ok(gathered(&arguments[0], &Rc::new(picked))),
        }
    }

    /// The rows that the function takes in, and for each place in `rows` and the end, how many lie before it.
    async fn taken(
        &self,
        step: &Frame,
        reduction: &Reduction,
        arguments: &[Field],
        rows: &[u32],
    ) -> Result<(Vec<u32>, Vec<u32>)> {
        let (input, function) = (step.inputs()[0], &reduction.function);
        let never_null = match function.method {
            Method::Pick(Pick::Extreme { .. }) => &arguments[arguments.len() - 1..],
            Method::Pick(Pick::Ahead(0)) => &[],
            Method::Pick(_) => &arguments[..usize::from(function.ignores_nulls)],
            _ => arguments,
        };
        let filter = match &reduction.filter {
            Some(condition) => Some(self.holds(input, condition).await?),
            None => None,
        };
        let distinct = match function.is_distinct {
            true => {
                Some(self.unscoped_keys(input, &[Terms::of(step).keys, reduction.arguments.clone()].concat()).await?)
            }
            false => None,
        };
        let mut is_seen = vec![false; distinct.as_ref().map_or(0, |keys| keys.count())];
        let (mut taken, mut before) = (Vec::with_capacity(rows.len()), Vec::with_capacity(rows.len() + 1));
        let add = |places: &[u32]| {
            let rows = gather(rows, places);
            let cells = Vec::from_iter(never_null.iter().map(|field| Block::read(&*field.cells, &rows)));
            for (place, &row) in rows.iter().enumerate() {
                before.push(taken.len() as u32);
                if cells.iter().all(|cells| !cells.get(place).is_null())
                    && filter.as_ref().is_none_or(|filter| filter.values[row as usize])
                    && distinct
                        .as_ref()
                        .is_none_or(|keys| !std::mem::replace(&mut is_seen[keys.of_row(row as usize)], true))
                {
                    taken.push(row);
                }
            }
        };
        Slices::new("Grouping rows", rows.len()).costing(never_null.len()).for_each_block(add).await;
        before.push(taken.len() as u32);
        Ok((taken, before))
    }
}

async fn extremes(
    cells: &dyn Column,
    rows: &[u32],
    spans: &[Range<u32>],
    is_greatest: bool,
    last_wins_ties: bool,
) -> Vec<u32> {
    // The places so far that no later one beats, best first.
    let (mut leaders, mut picked) = (VecDeque::new(), Vec::with_capacity(spans.len()));
    let mut slices = Slices::new("Ranking rows", rows.len() + 1).costing(8);
    while let Some(slice) = slices.next().await {
        let mut values = Block::read(cells, &rows[slice.start..slice.end.min(rows.len())]).into_values().into_iter();
        for place in slice {
            while let Some(span) = spans.get(picked.len()).filter(|span| span.end as usize <= place) {
                while leaders.pop_front_if(|(place, _)| *place < span.start as usize).is_some() {}
                picked.push(leaders.front().map_or(NO_ROW, |&(place, _)| rows[place]));
            }
            let Some(value) = values.next() else { break };
            let beats = |other: &_| match value.cmp(other) {
                std::cmp::Ordering::Equal => last_wins_ties,
                ordering => ordering.is_gt() == is_greatest,
            };
            while leaders.pop_back_if(|(_, other)| beats(other)).is_some() {}
            leaders.push_back((place, value));
        }
    }
    picked
}
