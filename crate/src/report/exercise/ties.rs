//! Where the solution leaves Spark a choice, an output is right if some order of the input's rows makes the solution
//! give it. That holds however the solution is written.

use super::answer::Answer;
use super::compare::{are_alike, difference, ends_of_ties};
use super::problem::{Case, Problem};
use super::trial::Trial;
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

impl Problem<'_> {
    /// Whether the problem allows ties that its solution leaves open. If not, a variant has one only by accident.
    pub async fn has_open_ties(&self) -> Result<bool> {
        if self.exercise.data.iter().flat_map(|data| &data.0).any(|(_, promises)| promises.unique.is_some()) {
            return Ok(true);
        }
        let Some(expected) = self.expected(&self.given).await? else { return Ok(false) };
        is_left_to_spark(self, &self.given_case(), &expected).await
    }
}

#[derive(Default)]
pub struct Leeway {
    /// Of the solution's outputs that were found, the one that differs least from the actual one, unless the first does.
    pub nearer: Option<Answer>,
    /// Whether some have more rows than others.
    varies_in_size: bool,
}

impl Leeway {
    /// Moves rows to the front and to the back, and leaves them there if that brings the outputs closer: first all that
    /// the answer keeps, which mostly settles it, and then each row in turn.
    pub async fn search(problem: &Problem<'_>, trial: &Trial, actual: &Answer) -> Result<Self> {
        let (case, main) = (&trial.case, trial.inputs.place_of(actual.frame().main_input().table()));
        let mut moves = Vec::from_iter(main.map(|table| (table, actual.run().verdicts.kept_rows())));
        for (table, rows) in case.tables.iter().enumerate() {
            moves.extend((0..rows.len() as u32).map(|row| (table, vec![row])));
        }
        let distance = |expected: &Answer| difference(expected, actual).map_or(usize::MAX, |it| it.size());
        let mut ranks = Vec::from_iter(case.tables.iter().map(|rows| vec![0; rows.len()]));
        let (mut least, mut leeway) = (distance(&trial.expected), Self::default());
        for (turn, (table, rows)) in (1isize..).zip(&moves) {
            pause("Trying the other rows of ties", turn.cast_unsigned(), moves.len()).await;
            for rank in [-turn, turn] {
                let mut tried = ranks.clone();
                rows.iter().for_each(|&row| tried[*table][row as usize] = rank);
                let moved = problem.reordered(case, &mut |table, row| tried[table][row]);
                let Some(other) = problem.expected(&problem.inputs(&moved)).await? else { continue };
                leeway.varies_in_size |= other.rows.len() != trial.expected.rows.len();
                match distance(&other) {
                    0 => return Ok(Self { nearer: Some(other), ..leeway }),
                    distance if distance < least => (least, ranks, leeway.nearer) = (distance, tried, Some(other)),
                    _ => {}
                }
            }
        }
        Ok(leeway)
    }

    /// Whether the actual output is surely one of the solution's, or surely not.
    pub fn is_conclusive(&self, expected: &Answer, actual: &Answer) -> bool {
        self.nearer.as_ref().is_some_and(|nearer| are_alike(nearer, actual))
            || !self.varies_in_size && expected.rows.len() != actual.rows.len()
    }
}
