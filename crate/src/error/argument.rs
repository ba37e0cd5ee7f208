//! An argument that is not of its type. The position has the argument's name, and the member at fault.

use std::fmt::Display;

use serde::de::{self, Expected, Unexpected};

use super::ErrorCode::{InvalidArgument, InvalidRecipe};
use super::{Error, Wording};
use crate::words::quoted;

type Names = &'static [&'static str];

#[derive(Debug, PartialEq)]
pub enum ArgumentError {
    /// With the text that was found, if it was text.
    Mistyped {
        expected: String,
        found: Option<String>,
    },
    NotACount,
    UnknownVariant {
        name: String,
        known: Names,
    },
    UnknownField {
        name: String,
        known: Names,
    },
    MissingField(&'static str),
    /// In the words of the type that refused it.
    Refused(String),
}

impl ArgumentError {
    pub(super) fn wording(&self, error: &Error) -> Wording {
        let one_of = |names: Names| format!("expected one of `{}`", names.join("`, `"));
        let problem = match self {
            Self::Mistyped { expected, found: None } => format!("expected {expected}"),
            Self::Mistyped { expected, found: Some(text) } => format!("expected {expected}, not {}", quoted(text)),
            Self::NotACount => "expected a whole number from 0 to 4,294,967,295".into(),
            Self::UnknownVariant { name, known } => format!("unknown value `{name}`, {}", one_of(known)),
            Self::UnknownField { name, known } => format!("unknown field `{name}`, {}", one_of(known)),
            Self::MissingField(name) => format!("missing field `{name}`"),
            Self::Refused(why) => why.clone(),
        };
        let (argument, setting) = (error.position().argument.unwrap_or("argument"), &error.position().setting);
        let place = setting.as_ref().map(|path| format!(" at {path}")).unwrap_or_default();
        let code = if argument == "recipe" { InvalidRecipe } else { InvalidArgument };
        code.says(format!("Invalid {argument}{place}: {problem}."))
    }
}

impl de::Error for Error {
    fn custom<T: Display>(why: T) -> Self {
        ArgumentError::Refused(why.to_string()).into()
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        let found = if let Unexpected::Str(text) = found { Some(text.into()) } else { None };
        ArgumentError::Mistyped { expected: expected.to_string(), found }.into()
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn unknown_variant(name: &str, known: Names) -> Self {
        ArgumentError::UnknownVariant { name: name.into(), known }.into()
    }

    fn unknown_field(name: &str, known: Names) -> Self {
        ArgumentError::UnknownField { name: name.into(), known }.into()
    }

    fn missing_field(name: &'static str) -> Self {
        ArgumentError::MissingField(name).into()
    }
}
