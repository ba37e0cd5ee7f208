//! The hidden variants of an exercise's tables. They are seeded, so they are the same for every answer.

mod arrivals;
mod maker;
mod values;

use serde::Serialize;
use ts_rs::TS;

use super::problem::{Case, Problem};
use crate::random::Random;
use maker::Maker;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum VariantKind {
    Given,
    Reordered,
    FewerRows,
    Recombined,
    NewValues,
    Ties,
    Copies,
    Nulls,
    LateRows,
    LateCopies,
    LongStream,
}

/// How many of each kind are made, the plainest first.
const PLAN: [(VariantKind, usize); 10] = [
    (VariantKind::Reordered, 3),
    (VariantKind::FewerRows, 3),
    (VariantKind::LateRows, 4),
    (VariantKind::LateCopies, 4),
    (VariantKind::Recombined, 12),
    (VariantKind::NewValues, 6),
    (VariantKind::Copies, 8),
    (VariantKind::Ties, 8),
    (VariantKind::Nulls, 12),
    (VariantKind::LongStream, 1),
];

/// For showing progress.
pub fn most() -> usize {
    PLAN.iter().map(|(_, count)| count).sum()
}

impl VariantKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::Given => "The given rows",
            Self::Reordered => "Rows in another order",
            Self::FewerRows => "Fewer rows",
            Self::Recombined => "Other rows like these",
            Self::NewValues => "New keys and values",
            Self::Ties => "Rows that tie",
            Self::Copies => "Copies and near copies",
            Self::Nulls => "Nulls",
            Self::LateRows => "Late rows",
            Self::LateCopies => "Late copies",
            Self::LongStream => "A stream that runs for months",
        }
    }
}

pub struct Variant {
    pub kind: VariantKind,
    pub case: Case,
}

/// Each is made when it is asked for. A kind that the promises rule out has none.
pub fn variants<'a>(problem: &'a Problem) -> impl Iterator<Item = Variant> + 'a {
    let (mut maker, mut made) = (Maker::new(problem), vec![problem.given_case()]);
    let turns = PLAN.into_iter().flat_map(|(kind, count)| (0..count).map(move |turn| (kind, turn)));
    turns.filter_map(move |(kind, turn)| {
        maker.begin(kind, Random((kind as u64) << 32 | turn as u64));
        let case = make(&mut maker, turn)?;
        let case = problem.admitted(Case { is_idle: problem.fixed_idleness().unwrap_or(turn % 2 == 0), ..case })?;
        (kind == VariantKind::LongStream || !made.contains(&case)).then(|| {
            made.push(case.clone());
            Variant { kind, case }
        })
    })
}

fn make(maker: &mut Maker, turn: usize) -> Option<Case> {
    let (problem, mut case) = (maker.problem, maker.problem.given_case());
    let timing = problem.feed.as_ref().map(|feed| feed.timing.as_ref());
    match (maker.kind, timing) {
        (VariantKind::Reordered, _) if turn == 0 => return Some(problem.reversed(&case)),
        (VariantKind::Reordered, _) => {}
        (VariantKind::FewerRows, _) => case.tables.iter_mut().for_each(|rows| rows.retain(|_| !maker.random.one_in(3))),
        // Without times to write, there is no telling which new rows would be too late.
        (kind, Some(None)) => return (kind == VariantKind::LongStream).then_some(case),
        (VariantKind::LateRows | VariantKind::LateCopies | VariantKind::LongStream, None) => return None,
        _ => case.tables = maker.tables(turn)?,
    }
    Some(problem.shuffled(&case, &mut maker.random))
}
