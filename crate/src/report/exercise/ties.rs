//! Where the solution leaves Spark a choice, an output is right if some order of the input's rows makes the solution
//! give it. That holds however the solution is written.

use super::answer::Answer;
use super::compare::{are_alike, difference, ends_of_ties};
use super::problem::{Case, Problem};
use crate::error::Result;
use crate::plan::frame::Op;
use crate::random::Random;
use crate::report::code::findings::{leaves_a_choice, trusts_a_sort};
use crate::work::pause;

pub async fn is_left_to_spark(problem: &Problem<'_>, case: &Case, expected: &Answer) -> Result<bool> {
    // A solution that numbers the rows takes their order as part of the data. One that sorts means to choose.
    if expected.has_step(|step| matches!(step, Op::Number { .. })) {
        return Ok(false);
    }
    if leaves_a_choice(&expected.code).await? && !trusts_a_sort(&expected.code).await? || cuts_a_tie(expected).await? {
        return Ok(true);
    }
    // Other steps mind the order of rows that tie too, such as `lag`.
    let random = &mut Random(0);
    for other in [problem.reversed(case), problem.shuffled(case, random), problem.shuffled(case, random)] {
        if problem.expected(&problem.inputs(&other)).await?.is_some_and(|other| !are_alike(expected, &other)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether a limit takes only some of the rows that tie.
async fn cuts_a_tie(answer: &Answer) -> Result<bool> {
    for step in answer.frame().steps() {
        let Op::Limit { input, skipped, most } = &step.op else { continue };
        let ends = ends_of_ties(&answer.code.executor, input).await?;
        let is_inside = |cut: usize| cut > 0 && ends.last() > Some(&cut) && !ends.contains(&cut);
        if is_inside(*skipped) || is_inside(skipped.saturating_add(*most)) {
            return Ok(true);
        }
    }
    Ok(false)
}

pub struct Leeway {
    /// Of the solution's outputs that were found, the one that differs least from the actual one.
    pub nearest: Answer,
    /// Whether some have more rows than others.
    varies_in_size: bool,
}

impl Leeway {
    /// Moves each row in turn to the front and to the back, and leaves it there if that brings the outputs closer.
    pub async fn search(problem: &Problem<'_>, case: &Case, expected: Answer, actual: &Answer) -> Result<Self> {
        let distance = |expected: &Answer| difference(expected, actual).map_or(usize::MAX, |it| it.size());
        let mut ranks = Vec::from_iter(case.tables.iter().map(|rows| vec![0; rows.len()]));
        let rows =
            case.tables.iter().enumerate().flat_map(|(table, rows)| (0..rows.len()).map(move |row| (table, row)));
        let moves = Vec::from_iter(rows.flat_map(|row| [(row, -1), (row, 1)]));
        let (mut least, mut leeway) = (distance(&expected), Self { nearest: expected, varies_in_size: false });
        for (turn, &((table, row), end)) in moves.iter().enumerate() {
            pause("Trying the other rows of ties", turn, moves.len()).await;
            let before = std::mem::replace(&mut ranks[table][row], end * (turn.cast_signed() + 1));
            let moved = problem.reordered(case, &mut |table, row| ranks[table][row]);
            let other = problem.expected(&problem.inputs(&moved)).await?;
            leeway.varies_in_size |= other.as_ref().is_some_and(|other| other.rows.len() != leeway.nearest.rows.len());
            match other.map(|other| (distance(&other), other)) {
                Some((0, nearest)) => return Ok(Self { nearest, ..leeway }),
                Some((distance, other)) if distance < least => (least, leeway.nearest) = (distance, other),
                _ => ranks[table][row] = before,
            }
        }
        Ok(leeway)
    }

    /// Whether the actual output is surely one of the solution's, or surely not.
    pub fn is_conclusive(&self, actual: &Answer) -> bool {
        are_alike(&self.nearest, actual) || !self.varies_in_size && self.nearest.rows.len() != actual.rows.len()
    }
}
