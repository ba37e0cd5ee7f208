//! Columns whose name or values we can't know. Steps may pass them on, but nothing may depend on what we don't know.

use super::terms::{self, ROW_ID};
use super::{Attribute, Combination, Node, Op};
use crate::error::{Error, Place, ProgramError, Result};
use crate::expr::Type;
use crate::expr::syntax::Syntax;

/// What a Python function is called as, under a cast to its type. No SQL can spell it.
pub const UDF: &str = "Python UDF";

/// Functions of chance, or of where the job runs.
const UNKNOWABLE: &[(&str, Type)] = &[
    ("uuid", Type::String),
    ("rand", Type::Double),
    ("randn", Type::Double),
    ("random", Type::Double),
    ("input_file_name", Type::String),
    ("current_user", Type::String),
    (UDF, Type::Null),
];

/// The call that a column's values come from.
#[derive(Clone, Copy)]
pub struct Unknowable {
    function: &'static str,
    at: Place,
    /// Whether ours are equal and ordered as Spark's are, so that steps may read them. If not, they are nulls.
    pub is_readable: bool,
}

impl Unknowable {
    /// If it is such a call, also its type.
    pub fn of(syntax: &Syntax) -> Option<(Self, Type)> {
        let (name, _) = terms::called(syntax)?;
        let (function, data_type) = UNKNOWABLE.iter().find(|(own, _)| *own == name)?;
        Some((Self { function, at: syntax.at, is_readable: false }, data_type.clone()))
    }

    /// Row ids jump at each of Spark's partitions, and each side of a union has its own. They go through a folder's
    /// files by their size on disk, which is not our order.
    pub fn row_ids(input: &Node, at: Place) -> Option<Self> {
        match &input.op {
            Op::Combine { how: Combination::UnionAll, .. } => Some(Self { function: ROW_ID, at, is_readable: true }),
            #[cfg(feature = "full")]
            Op::Scan(input) if input.table().folder.is_some() && input.table().reports.len() > 1 => {
                Some(Self { function: ROW_ID, at, is_readable: false })
            }
            Op::Project { .. } | Op::Filter { .. } | Op::Explode { .. } | Op::Join { .. } | Op::Number { .. } => {
                Self::row_ids(input.inputs()[0], at)
            }
            _ => None,
        }
    }

    /// The least known that a value depends on.
    pub fn within(value: &Syntax, frame: &Node) -> Option<Self> {
        let in_column = || frame.attributes[frame.position_of(terms::attribute_of(value)?)?].unknowable;
        let in_parts =
            || value.parts().into_iter().filter_map(|part| Self::within(part, frame)).min_by_key(|own| own.is_readable);
        Self::of(value).map(|(own, _)| own).or_else(in_column).or_else(in_parts)
    }

    pub fn refusal(self) -> Error {
        if self.function == UDF {
            return udf_refusal(self.at);
        }
        let what = format!("A result that depends on {}()", self.function);
        let instead =
            Some("Only the real run can know its value. Drop the column before the output, or write a fixed value.");
        Error::new(ProgramError::Unsupported { what, instead }).at(self.at)
    }
}

pub fn udf_refusal(at: Place) -> Error {
    let instead = Some("Write it with Spark's own functions, such as F.when and F.regexp_replace.");
    Error::new(ProgramError::Unsupported { what: "A Python UDF".into(), instead }).at(at)
}

impl Node {
    /// Refuses a frame that would show a name or a value that may not be Spark's.
    pub fn check_shown(&self) -> Result<()> {
        self.check_values()?;
        self.attributes.iter().try_for_each(Attribute::check_name)
    }

    pub fn check_values(&self) -> Result<()> {
        self.attributes.iter().find_map(|attribute| attribute.unknowable).map_or(Ok(()), |own| Err(own.refusal()))
    }
}

impl Attribute {
    pub(super) fn check_name(&self) -> Result<()> {
        self.unsure_name.map_or(Ok(()), |at| {
            let (what, instead) = ("The name that Spark makes up for this column".into(), Some("Give it an alias."));
            Err(Error::new(ProgramError::Unsupported { what, instead }).at(at))
        })
    }
}
