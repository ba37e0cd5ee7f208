//! One answer against the solution, on one set of rows.

use super::answer::{Answer, Code, Inputs};
use super::compare::{Comparison, Difference, difference, ends_of_ties, final_sort};
use super::problem::{Case, Problem};
use super::ties::{Leeway, is_left_to_spark};
use super::variants::VariantKind;
use crate::engine::stream::operator::Expiry;
use crate::error::{ErrorCode, Result};
use crate::report::code::findings::trusts_a_sort;

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    Fails,
    /// A batch job for a stream, or a stream for a batch.
    OtherKindOfJob,
    Columns,
    Rows,
    Order,
    /// The rows are in order, but only by luck.
    NoSort,
    /// The rows are right, but only if Spark heeds a sort that it need not.
    TrustsASort,
    Unbounded(Growth),
}

/// Why state grows without end.
#[derive(Clone, Copy, PartialEq)]
pub enum Growth {
    NoWatermark,
    NeverEvicts,
    LongDelay(i64),
}

/// The learner's code, and how strictly it is judged.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub problem: &'a Problem<'a>,
    pub code: Code<'a>,
    /// Whether an output that is right only by luck counts as wrong.
    pub distrusts_luck: bool,
}

pub struct Trial {
    pub kind: VariantKind,
    pub case: Case,
    pub inputs: Inputs,
    /// Where the solution leaves Spark a choice, its output that is nearest to the actual one.
    pub expected: Answer,
    pub actual: Result<Answer>,
    pub fault: Option<Fault>,
}

impl Trial {
    /// Of rows. There is none where the columns differ.
    pub fn difference(&self) -> Difference {
        self.actual.as_ref().ok().and_then(|actual| difference(&self.expected, actual)).unwrap_or_default()
    }
}

impl Attempt<'_> {
    /// None where these rows can't tell right from wrong.
    pub async fn on(self, kind: VariantKind, case: Case) -> Result<Option<Trial>> {
        let inputs = self.problem.inputs(&case);
        let Some(expected) = self.problem.expected(&inputs).await? else { return Ok(None) };
        let (trial, is_telling) = self.judge(kind, case, inputs, expected).await?;
        let is_our_limit = trial.actual.as_ref().is_err_and(|error| error.code() != ErrorCode::InvalidCode);
        Ok((is_telling && !is_our_limit).then_some(trial))
    }

    pub async fn on_given(self, expected: Answer) -> Result<Trial> {
        Ok(self.judge(VariantKind::Given, self.problem.given_case(), self.problem.given.clone(), expected).await?.0)
    }

    async fn judge(self, kind: VariantKind, case: Case, inputs: Inputs, expected: Answer) -> Result<(Trial, bool)> {
        let mut trial = Trial { actual: self.code.run(&inputs).await?, kind, case, inputs, expected, fault: None };
        let mut is_telling = true;
        if let Ok(actual) = &trial.actual
            && trial.difference().size() > 0
            && is_left_to_spark(self.problem, &trial.case, &trial.expected).await?
        {
            let is_given = kind == VariantKind::Given;
            is_telling = is_given || self.problem.has_open_ties().await?;
            if is_telling {
                let leeway = Leeway::search(self.problem, &trial, actual).await?;
                // The search finds any row of a tie, but not every mix of choices. So it alone fails no hidden variant.
                is_telling = is_given || leeway.is_conclusive(&trial.expected, actual);
                trial.expected = leeway.nearer.unwrap_or(trial.expected);
            }
        }
        trial.fault = self.fault(&trial).await?;
        Ok((trial, is_telling))
    }

    async fn fault(self, Trial { kind, case, expected, actual, .. }: &Trial) -> Result<Option<Fault>> {
        let Ok(actual) = actual else { return Ok(Some(Fault::Fails)) };
        let ends = ends_of_ties(&expected.code.executor, expected.frame()).await?;
        Ok(Some(match Comparison::of(expected, actual) {
            _ if expected.frame().is_stream != actual.frame().is_stream => Fault::OtherKindOfJob,
            Err(_) => Fault::Columns,
            Ok(rows) if rows.difference().size() > 0 => Fault::Rows,
            Ok(rows) if !rows.is_in_order(&ends) => Fault::Order,
            _ if !self.distrusts_luck => return Ok(None),
            _ if ends.len() > 1 && final_sort(actual.frame()).is_none() => Fault::NoSort,
            _ if trusts_a_sort(&actual.code).await?
                && !trusts_a_sort(&expected.code).await?
                && !is_left_to_spark(self.problem, case, expected).await? =>
            {
                Fault::TrustsASort
            }
            _ if *kind == VariantKind::LongStream && self.growth(expected).is_none() => {
                return Ok(self.growth(actual).map(Fault::Unbounded));
            }
            _ => return Ok(None),
        }))
    }

    fn growth(self, answer: &Answer) -> Option<Growth> {
        let stream = &answer.run().timeline.as_ref()?.stream;
        match stream.delay() {
            None => Some(Growth::NoWatermark),
            Some(_) if stream.operator.expiry == Expiry::Never => Some(Growth::NeverEvicts),
            Some(delay) => (delay > self.problem.horizon).then_some(Growth::LongDelay(delay)),
        }
    }
}
