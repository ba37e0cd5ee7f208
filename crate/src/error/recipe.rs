//! A recipe whose settings can't run. The position has the setting at fault.

use super::ErrorCode::InvalidRecipe;
use super::{Error, Wording};
use crate::words::quoted;

#[derive(Debug, PartialEq)]
pub enum RecipeError {
    /// `name` is what the interval is for, such as "delay".
    BadInterval { name: &'static str, text: String, problem: IntervalProblem },
}

#[derive(Debug, PartialEq)]
pub enum IntervalProblem {
    Negative,
    TooLong,
    Unreadable,
}

impl RecipeError {
    pub(super) fn wording(&self, _: &Error) -> Wording {
        InvalidRecipe.says(match self {
            Self::BadInterval { name, text, problem } => {
                let problem = match problem {
                    IntervalProblem::Negative => "is negative",
                    IntervalProblem::TooLong => "is too long",
                    IntervalProblem::Unreadable => "is not an interval that Spark reads",
                };
                format!("The {name} {} {problem}. Write it like \"10 minutes\" or \"1 hour 30 minutes\".", quoted(text))
            }
        })
    }
}
