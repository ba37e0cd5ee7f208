//! Each key's best row, for the steps that pick one. It is the contest that recipes run, so nothing is sorted.

use std::rc::Rc;

use super::columns::every_column;
use super::sorting::by_number;
use super::{Executor, Rows, Topic};
use crate::engine::batch::contest::Winners;
use crate::engine::batch::ranking::Ranking;
use crate::engine::verdicts::Verdicts;
use crate::error::Result;
use crate::expr::Type;
use crate::expr::aggregates::{Method, Pick};
use crate::plan::frame::{Formula, Frame, Later, Op, Order, Reduction};
use crate::table::keys::KeyIds;

/// Among the rows of a step's first input.
pub struct Contest {
    pub keys: Rc<KeyIds>,
    /// Its terms stand for the step's order, or for the argument by which an aggregate picks its row.
    pub ranking: Ranking,
    /// Of rows that tie, the one that Spark takes on one partition wins.
    pub winners: Winners<'static>,
}

/// What a step's contest goes by.
pub struct Terms {
    pub keys: Vec<Formula>,
    pub order: Vec<Order>,
    pub last_wins_ties: bool,
    /// Whether anything is taken from the winner alone, which a sum or a count doesn't do.
    pub picks: bool,
}

impl Terms {
    pub fn of(step: &Frame) -> Self {
        let plain = |keys: Vec<Formula>| Self { keys, order: Vec::new(), last_wins_ties: false, picks: true };
        match &step.op {
            Op::DropDuplicates { keys, .. } => plain(keys.clone()),
            Op::Window { partition, order, reduction, .. } => {
                let ordered = Self { order: order.clone(), ..plain(partition.clone()) };
                let is_extreme = matches!(reduction.function.method, Method::Pick(Pick::Extreme { .. }));
                if is_extreme { ordered.picking(reduction) } else { ordered }
            }
            Op::Aggregate { keys, reductions, .. } => match leading(reductions) {
                Some(reduction) => plain(keys.clone()).picking(reduction),
                None => Self { picks: reductions.is_empty(), ..plain(keys.clone()) },
            },
            Op::Join { keys, .. } => plain(keys.iter().map(|key| key.left.clone()).collect()),
            _ => plain(every_column(step.inputs().first().unwrap_or(&step))),
        }
    }

    fn picking(self, Reduction { function, arguments, at, .. }: &Reduction) -> Self {
        match (&function.method, arguments.last()) {
            (&Method::Pick(Pick::Extreme { is_greatest, last_wins_ties }), Some(value)) => {
                let order = Order { value: value.clone(), descending: is_greatest, nulls_first: false, at: *at };
                Self { order: vec![order], last_wins_ties, ..self }
            }
            (method, _) => Self { last_wins_ties: matches!(method, Method::Pick(Pick::Last)), ..self },
        }
    }
}

/// The reduction whose row stands for its group: one that takes a whole row, or else the only `min` or `max`.
fn leading(reductions: &[Reduction]) -> Option<&Reduction> {
    let picks = || reductions.iter().filter(|it| it.filter.is_none() && matches!(it.function.method, Method::Pick(_)));
    let ranks_rows = |it: &&Reduction| it.arguments.len() > 1 || matches!(it.function.data_type, Type::Struct(_));
    let is_extreme = |it: &&Reduction| matches!(it.function.method, Method::Pick(Pick::Extreme { .. }));
    let best = picks().filter(is_extreme).find(ranks_rows).or_else(|| picks().find(|it| !is_extreme(it)));
    best.or_else(|| picks().next().filter(|_| picks().count() == 1))
}

impl Contest {
    pub(super) fn winners_among(&self, rows: &Rows) -> Rows {
        let mut mask = rows.to_mask();
        // Of a repeat and its key's first row, at least one has lost.
        for &row in &self.keys.repeats {
            let key = self.keys.of_row(row as usize);
            let loser =
                std::hint::select_unpredictable(self.winners.by_key[key] == row, self.keys.first_rows[key], row);
            mask[loser as usize] = false;
        }
        Rows::marked(mask)
    }

    pub(super) async fn verdicts(&self, keeps_ties: bool) -> Verdicts {
        let mut verdicts = Verdicts::all_kept(self.keys.ids.len());
        self.winners.decide_losers(&self.keys, keeps_ties, &mut verdicts).await;
        verdicts
    }
}

impl Executor {
    /// For a `DropDuplicates`, a `Window` or an `Aggregate`.
    pub fn contest<'a>(&'a self, step: &'a Frame) -> Later<'a, Rc<Contest>> {
        self.once(step.id, Topic::Contest, self.held_contest(step))
    }

    async fn held_contest(&self, step: &Frame) -> Result<Contest> {
        let (input, terms) = (step.inputs()[0], Terms::of(step));
        let (keys, ranking) = (self.keys(input, &terms.keys).await?, self.ranking(input, &terms.order).await?);
        let mut arrival =
            if keys.repeats.is_empty() { Vec::new() } else { self.order_for(input, step).await?.terms.clone() };
        if terms.last_wins_ties {
            arrival.push(by_number(0..keys.ids.len() as u32));
            arrival
                .iter_mut()
                .for_each(|term| (term.descending, term.nulls_first) = (!term.descending, !term.nulls_first));
        }
        let winners = Winners::of(&keys, &ranking).await.with_ties_broken(&keys, &Ranking { terms: arrival }).await;
        Ok(Contest { keys, ranking, winners })
    }
}
