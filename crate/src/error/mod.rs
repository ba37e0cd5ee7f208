//! An error is a kind with its facts, a position, and the choices that would answer it.
//!
//! Each family of kinds has a file here, and is worded there alone. A message is made only when it is shown, so code
//! that knows more adds to the position or takes a choice away, and never touches words.
//!
//! ```
//! use dedup_engine::error::{Error, ErrorCode, FileError};
//!
//! let error = Error::new(FileError::Empty).in_file("b.csv");
//! assert_eq!(error.code(), ErrorCode::Empty);
//! assert_eq!(error.to_string(), "b.csv: The file is empty: it has no header and no rows.");
//! ```

mod argument;
mod call;
#[cfg(feature = "full")]
mod code;
mod column;
#[cfg(feature = "code")]
mod exercise;
#[cfg(feature = "full")]
mod export;
#[cfg(feature = "code")]
mod expression;
mod failure;
mod file;
#[cfg(feature = "full")]
mod folder;
#[cfg(feature = "code")]
mod format;
#[cfg(feature = "full")]
mod job;
#[cfg(feature = "full")]
mod large;
#[cfg(feature = "full")]
mod output;
mod position;
#[cfg(feature = "code")]
mod program;
mod recipe;
#[cfg(feature = "full")]
mod workbook;

use std::rc::Rc;

use serde::Serialize;
use ts_rs::TS;

use crate::options::{ReadOptions, ValueOptions};
pub use argument::*;
pub use call::*;
#[cfg(feature = "full")]
pub use code::*;
pub use column::*;
#[cfg(feature = "code")]
pub use exercise::*;
#[cfg(feature = "full")]
pub use export::*;
#[cfg(feature = "code")]
pub use expression::*;
use failure::Wording;
#[cfg(feature = "code")]
pub use failure::in_words;
pub use failure::{ErrorCode, Failure};
pub use file::*;
#[cfg(feature = "full")]
pub use folder::*;
#[cfg(feature = "code")]
pub use format::*;
#[cfg(feature = "full")]
pub use job::*;
#[cfg(feature = "full")]
pub use large::*;
#[cfg(feature = "full")]
pub use output::*;
pub use position::{Excerpt, OtherTable, Place, Position};
#[cfg(feature = "code")]
pub use program::*;
pub use recipe::*;
#[cfg(feature = "full")]
pub use workbook::*;

pub type Result<T> = std::result::Result<T, Error>;

macro_rules! families {
    ($($(#[$only:meta])? $name:ident($family:ty),)*) => {
        #[derive(Debug, PartialEq)]
        pub enum Kind {
            $($(#[$only])? $name($family),)*
        }

        impl Kind {
            fn wording(&self, error: &Error) -> Wording {
                match self {
                    $($(#[$only])? Self::$name(kind) => kind.wording(error),)*
                }
            }
        }

        $($(#[$only])? impl From<$family> for Error {
            #[cold]
            fn from(kind: $family) -> Self {
                Self::of(Kind::$name(kind))
            }
        })*
    };
}

families! {
    Argument(ArgumentError),
    Call(CallError),
    #[cfg(feature = "full")]
    Code(CodeError),
    Column(ColumnError),
    #[cfg(feature = "code")]
    Exercise(ExerciseError),
    #[cfg(feature = "full")]
    Export(ExportError),
    #[cfg(feature = "code")]
    Expression(ExpressionError),
    File(FileError),
    #[cfg(feature = "full")]
    Folder(FolderError),
    #[cfg(feature = "code")]
    Format(FormatError),
    #[cfg(feature = "full")]
    Job(JobError),
    #[cfg(feature = "full")]
    Large(LargeError),
    #[cfg(feature = "full")]
    Output(OutputError),
    Recipe(RecipeError),
    #[cfg(feature = "code")]
    Program(ProgramError),
    #[cfg(feature = "full")]
    FolderCode(FolderCodeError),
    #[cfg(feature = "code")]
    Frame(FrameError),
    #[cfg(feature = "code")]
    Pyspark(PysparkError),
    #[cfg(feature = "code")]
    Python(PythonError),
    #[cfg(feature = "code")]
    Reader(ReaderError),
    #[cfg(feature = "code")]
    Sql(SqlError),
    #[cfg(feature = "full")]
    Workbook(WorkbookError),
}

/// A change of settings that answers an error.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Choice {
    Read { label: String, options: ReadOptions },
    Values { label: String, column: String, options: ValueOptions },
}

impl Choice {
    pub fn value_options(&self) -> Option<ValueOptions> {
        match self {
            Self::Values { options, .. } => Some(*options),
            Self::Read { .. } => None,
        }
    }
}

/// Boxed, so that a `Result` is no larger than its value.
#[derive(Debug, Clone, PartialEq)]
pub struct Error(Box<Parts>);

#[derive(Debug, Clone, PartialEq)]
struct Parts {
    kind: Rc<Kind>,
    position: Position,
    choices: Vec<Choice>,
    excerpt: Option<Excerpt>,
}

impl Error {
    pub fn new(kind: impl Into<Self>) -> Self {
        kind.into()
    }

    #[inline(never)]
    fn of(kind: Kind) -> Self {
        Self(Box::new(Parts { kind: kind.into(), position: Position::default(), choices: Vec::new(), excerpt: None }))
    }

    pub fn needs_full_engine() -> Self {
        CallError::NeedsFullEngine.into()
    }

    pub fn kind(&self) -> &Kind {
        &self.0.kind
    }

    pub fn code(&self) -> ErrorCode {
        self.kind().wording(self).code
    }

    pub fn position(&self) -> &Position {
        &self.0.position
    }

    pub fn excerpt(&self) -> Option<&Excerpt> {
        self.0.excerpt.as_ref()
    }

    pub fn choices(&self) -> &[Choice] {
        &self.0.choices
    }

    pub fn choices_mut(&mut self) -> &mut Vec<Choice> {
        &mut self.0.choices
    }

    /// `options` are only those that change: `read` adds the rest.
    pub fn or_read(mut self, label: impl Into<String>, options: ReadOptions) -> Self {
        self.0.choices.push(Choice::Read { label: label.into(), options });
        self
    }

    pub fn or_values(mut self, label: impl Into<String>, column: &str, options: ValueOptions) -> Self {
        self.0.choices.push(Choice::Values { label: label.into(), column: column.into(), options });
        self
    }

    /// Takes away the ways to read a column that are no way out for the caller.
    pub fn without_choices(mut self, is_useless: fn(ValueOptions) -> bool) -> Self {
        self.0.choices.retain(|choice| !choice.value_options().is_some_and(is_useless));
        self
    }

    fn offers(&self, is_such: fn(ValueOptions) -> bool) -> bool {
        self.choices().iter().filter_map(Choice::value_options).any(is_such)
    }
}

/// More would be a list to search, not a question.
pub const MAX_CHOICES: usize = 6;

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&Failure::from(self).message)
    }
}

impl std::error::Error for Error {}

/// Where no error can be returned, ends a smaller build with a bare trap, on which the client goes to the full one.
/// What follows the call is then not downloaded.
#[cfg(feature = "code")]
#[inline(always)]
pub fn only_in_full_engine() {
    if cfg!(not(feature = "full")) {
        std::process::abort();
    }
}
