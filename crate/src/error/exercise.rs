//! An exercise that can't be marked. These speak to its author.

use super::ErrorCode::InvalidExercise;
use super::{Error, Wording};
use crate::words::{count, listed, quoted, row_number};

#[derive(Debug, PartialEq)]
pub enum ExerciseError {
    NoSolution,
    SolutionFails(Error),
    TooLarge {
        table: String,
        of: &'static str,
        found: usize,
        most: usize,
    },
    UnknownTable(String),
    UnknownColumn {
        table: String,
        column: String,
    },
    /// `promise` is a member of `data`, and `rows` count from 0.
    BrokenPromise {
        table: String,
        promise: &'static str,
        rows: Vec<usize>,
    },
    /// A promise about lateness, where there is no time to measure it by.
    NoEventTime {
        table: String,
    },
}

impl ExerciseError {
    pub(super) fn wording(&self, _: &Error) -> Wording {
        InvalidExercise.says(match self {
            Self::NoSolution => "The exercise has no solution. Give it one in PySpark or SQL.".into(),
            Self::SolutionFails(error) => format!("The exercise's own solution doesn't run. {error}"),
            Self::TooLarge { table, of, found, most } => format!(
                "The table {} has {} {of}, and an exercise's table may have {}. Use a part of it.",
                quoted(table),
                count(*found),
                count(*most)
            ),
            Self::UnknownTable(table) => {
                format!("The exercise makes a promise about {}, and has no table of that name.", quoted(table))
            }
            Self::UnknownColumn { table, column } => format!(
                "The exercise makes a promise about {}, and the table {} has no such column.",
                quoted(column),
                quoted(table)
            ),
            Self::BrokenPromise { table, promise, rows } => format!(
                "The table {} breaks the exercise's own promise \"{promise}\", in row{} {}.",
                quoted(table),
                if rows.len() == 1 { "" } else { "s" },
                listed(rows.iter().copied().map(row_number), rows.len())
            ),
            Self::NoEventTime { table } => format!(
                "The exercise promises how late the rows of {} are. That needs a solution with a watermark on one \
                 of that table's columns, which holds ISO or epoch times.",
                quoted(table)
            ),
        })
    }
}
