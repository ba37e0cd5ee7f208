//! An exercise, as its author writes it.

use serde::Deserialize;
use ts_rs::TS;

use crate::code::Language;
use crate::plan::computed::ByName;
use crate::plan::recipe::StreamOptions;

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct MarkingOptions {
    pub language: Language,
    pub exercise: Exercise,
    /// Whether to try hidden variants of the tables too.
    pub hidden: Option<bool>,
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Exercise {
    /// An answer is compared with the one in its own language, or else with the other.
    pub solution: ByLanguage,
    /// What the editor holds at first.
    pub starter: Option<ByLanguage>,
    /// In Markdown.
    pub hints: Option<Vec<String>>,
    pub mistakes: Option<Vec<UsualMistake>>,
    /// How a stream's rows arrive.
    pub stream: Option<StreamOptions>,
    /// By table: what the problem promises about it. Hidden variants keep to that.
    pub data: Option<ByName<TablePromises>>,
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ByLanguage {
    pub pyspark: Option<String>,
    pub sql: Option<String>,
}

/// A wrong answer. It is named where a learner's code goes wrong in the same way.
#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct UsualMistake {
    pub code: String,
    pub language: Language,
    pub name: Option<String>,
    /// In Markdown.
    pub says: String,
}

/// What is left out is taken from the table's own rows. An empty list promises nothing.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct TablePromises {
    /// Columns that may be null, besides those that have a null.
    pub nullable: Option<Vec<String>>,
    /// Sets of columns in which no two rows are equal.
    pub unique: Option<Vec<Vec<String>>>,
    pub dependencies: Option<Vec<Dependency>>,
    pub references: Option<Vec<Reference>>,
    /// Streams: how far a row's event time may lie behind the newest of earlier batches, such as "10 minutes".
    pub lateness: Option<String>,
    /// Streams: how far apart the event times of a key's rows may lie.
    pub copies_within: Option<String>,
}

impl TablePromises {
    pub const NONE: Self = Self {
        nullable: None,
        unique: None,
        dependencies: None,
        references: None,
        lateness: None,
        copies_within: None,
    };
}

/// Rows that are equal in `key` are equal in `columns` too.
#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Dependency {
    pub key: Vec<String>,
    pub columns: Vec<String>,
}

/// Each value of `column` is in the column `key` of `table`.
#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Reference {
    pub column: String,
    pub table: String,
    pub key: String,
}
