//! An error in words, as a client gets it.

use serde::Serialize;
use ts_rs::TS;

use super::{Choice, Error, Excerpt, OtherTable, Position};
use crate::options::ValueFormat;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum ErrorCode {
    Empty,
    Encoding,
    UnsupportedFormat,
    Damaged,
    /// A file that is read from the disk as calls need it is no longer the one that was opened.
    FileChanged,
    BadRow,
    AmbiguousHeader,
    AmbiguousRows,
    TooLarge,
    OutOfMemory,
    UnknownColumn,
    UnreadableValues,
    AmbiguousValues,
    InvalidRecipe,
    InvalidArgument,
    /// Spark would fail too, on this code or on this data.
    InvalidCode,
    /// We can't say what Spark would do.
    UnsupportedCode,
    MissingTable,
    MissingArgument,
    /// The fault is its author's, not the learner's.
    InvalidExercise,
    Closed,
    /// The lean build met work that only the full build can do. The client retries there; users never see it.
    NeedsFullEngine,
}

/// What a family says of one of its kinds.
pub(super) struct Wording {
    pub code: ErrorCode,
    pub text: String,
    /// The options to set, for callers who can't click a choice.
    pub advice: Option<String>,
    pub takes_pattern: bool,
}

impl ErrorCode {
    #[inline(never)]
    pub(super) fn says(self, text: impl Into<String>) -> Wording {
        Wording { code: self, text: text.into(), advice: None, takes_pattern: false }
    }
}

impl Wording {
    #[inline(never)]
    pub fn advising(self, advice: impl Into<String>) -> Self {
        Self { advice: Some(advice.into()), ..self }
    }

    pub fn taking_a_pattern(self, takes_pattern: bool) -> Self {
        Self { takes_pattern, ..self }
    }
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Failure<'a> {
    pub code: ErrorCode,
    pub message: String,
    /// The message without the advice that the choices stand for.
    pub summary: String,
    pub position: &'a Position,
    pub choices: &'a [Choice],
    /// Whether a time pattern that the user writes may answer it too.
    pub takes_pattern: bool,
    /// For a question about a file's lines.
    pub excerpt: Option<&'a Excerpt>,
}

impl<'a> From<&'a Error> for Failure<'a> {
    fn from(error: &'a Error) -> Self {
        let Wording { code, text, advice, takes_pattern } = error.kind().wording(error);
        let (position, choices) = (error.position(), error.choices());
        let place = match (&position.file, position.table) {
            (Some(file), _) => &format!("{file}: "),
            (None, Some(OtherTable::Processed)) => "In the table of processed ids: ",
            (None, Some(OtherTable::Right)) => "In the right table: ",
            (None, None) => "",
        };
        #[cfg(feature = "full")]
        let text = match &position.sheet {
            Some(sheet) => format!("Sheet {}: {text}", crate::words::quoted(sheet)),
            None => text,
        };
        let line = position.place.map(|place| format!("Line {}: ", place.line())).unwrap_or_default();
        let cause = format!("{line}{place}{text}");
        let message = advice.map_or_else(|| cause.clone(), |advice| format!("{cause} {advice}"));
        Self {
            code,
            summary: if choices.is_empty() { message.clone() } else { cause },
            message,
            position,
            choices,
            takes_pattern: takes_pattern || error.offers(|it| matches!(it.format, Some(ValueFormat::Pattern(_)))),
            excerpt: error.excerpt(),
        }
    }
}

/// Serialises an error that is part of a reply.
#[cfg(feature = "code")]
pub fn in_words<S: serde::Serializer>(error: &Option<Error>, serializer: S) -> Result<S::Ok, S::Error> {
    error.as_ref().map(Failure::from).serialize(serializer)
}
