//! What a comparison with a job's output takes and gives.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use ts_rs::TS;

use crate::plan::recipe::Recipe;
use crate::report::check::evidence::RowSet;

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct OutputOptions {
    /// Columns of the output to leave out, such as one that the job stamps with the time.
    pub ignore: Option<Vec<String>>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OutputReport {
    /// Whether all five counts are 0.
    pub matches: bool,
    /// The outcome in one sentence.
    pub verdict: String,
    /// Keys that should have a row in the output, and have none.
    pub lost_keys: usize,
    /// A key's rows beyond those that it should have.
    pub leaked_rows: usize,
    /// Keys with an input row that should have lost. Any side of a tie is right.
    pub wrong_survivors: usize,
    /// Rows that are not in the input.
    pub foreign_rows: usize,
    /// Rows lacked by keys that should have several, and have only some.
    pub missing_rows: usize,
    pub expected_rows: usize,
    pub output_rows: usize,
    /// One for each count that is not 0.
    pub differences: Vec<Difference>,
    /// Those that were run and give this very output, the likeliest first.
    pub mistakes: Vec<Mistake>,
    /// By the output's names.
    pub compared_columns: Vec<String>,
    pub left_out: Vec<LeftOut>,
    /// Those that alone make most of the foreign rows foreign.
    pub differing_columns: Vec<String>,
    /// Sentences on the columns that differ or were left out.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum DifferenceKind {
    LostKeys,
    LeakedRows,
    WrongSurvivors,
    ForeignRows,
    MissingRows,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Difference {
    pub kind: DifferenceKind,
    /// `3 lost keys`.
    pub title: String,
    /// Whether its rows are the input's, which the output lacks. Otherwise they are the output's.
    pub is_in_input: bool,
    pub rows: RowSet,
    /// The first few of its rows.
    pub examples: Vec<RowReason>,
}

#[derive(Debug, Serialize, TS)]
pub struct RowReason {
    pub row: usize,
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum MistakeKind {
    NoDedup,
    Appended,
    MissingKeyColumn,
    ExtraKeyColumn,
    KeySpelling,
    NullKeys,
    Ties,
    Direction,
    TextOrder,
    NullOrder,
    MissingTieBreak,
    OtherOrder,
    NoOrder,
    MissingStep,
    EarlyDelete,
}

#[skip_serializing_none]
#[derive(Debug, Serialize, TS)]
#[ts(optional_fields)]
pub struct Mistake {
    pub kind: MistakeKind,
    pub text: String,
    /// The recipe that makes the mistake, where one can.
    pub recipe: Option<Recipe>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct LeftOut {
    pub column: String,
    pub why: LeftOutReason,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum LeftOutReason {
    OnlyInInput,
    OnlyInOutput,
    Ignored,
    /// The row numbers that pandas writes.
    Index,
    /// The code works it out in a way that depends on which of the tied rows won.
    Arbitrary,
    TooLarge,
}
