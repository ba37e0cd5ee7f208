//! A column that can't be found, or whose cells can't be read as they are needed. The position has its name.

use super::ErrorCode::{AmbiguousValues, InvalidRecipe, UnknownColumn, UnreadableValues};
use super::{Error, Wording};
use crate::options::{ValueFormat, ValueType};
use crate::words::{counted, listed, quoted, row_number};

const LISTED_NAMES: usize = 12;

#[derive(Debug, PartialEq)]
pub enum ColumnError {
    /// With the names that there are.
    Unknown(Vec<String>),
    /// With the names that it fits.
    AmbiguousName(Vec<String>),
    OptionsMisfit,
    /// No cell can be read in `format`.
    NoValues {
        format: ValueFormat,
        unreadable: Cells,
        may_be_epoch: bool,
    },
    /// Some cells can't be read in `format`, as the cell `like` can.
    Unreadable {
        format: ValueFormat,
        unreadable: Cells,
        like: Option<Cell>,
    },
    TwoFormats {
        formats: [ValueFormat; 2],
        example: Cell,
    },
    NoArrivalTime {
        row: usize,
    },
    TooLongToSum,
    #[cfg(feature = "full")]
    BadPattern {
        pattern: String,
        problem: &'static str,
    },
    #[cfg(feature = "full")]
    Unordered {
        holds: Unordered,
        example: Cell,
    },
    #[cfg(feature = "full")]
    SeveralOrders,
    /// A question about an order, with two rows of which its answer picks one.
    Decisive {
        question: std::rc::Rc<super::Kind>,
        between: [Cell; 2],
    },
}

#[derive(Debug, PartialEq)]
pub struct Cell {
    pub row: usize,
    pub text: Option<String>,
}

/// The first few of `count` cells.
#[derive(Debug, PartialEq)]
pub struct Cells {
    pub first: Vec<Cell>,
    pub count: usize,
}

/// Cells that have an order, which their text doesn't give.
#[cfg(feature = "full")]
#[derive(Debug, PartialEq)]
pub enum Unordered {
    RelativeTimes,
    Seasons,
    SignsBehind,
    UnknownZones,
    OtherDigits,
    MixedTimes,
}

impl ColumnError {
    pub(super) fn wording(&self, error: &Error) -> Wording {
        let column = quoted(error.position().column.as_deref().unwrap_or_default());
        let names = |names: &[String]| listed(names.iter().take(LISTED_NAMES).map(|name| quoted(name)), names.len());
        match self {
            Self::Unknown(all) => {
                let wording =
                    UnknownColumn.says(format!("There is no column {column}. The columns are {}.", names(all)));
                let is_expression = column.bytes().any(|byte| matches!(byte, b'(' | b'['));
                if is_expression { wording.advising("Give an expression a name in computed.") } else { wording }
            }
            Self::AmbiguousName(near) => UnknownColumn
                .says(format!("The name {column} fits the columns {}. Spell one of them exactly.", names(near))),
            Self::OptionsMisfit => {
                InvalidRecipe.says(format!("The type and format given for {column} don't fit its use."))
            }
            Self::NoValues { format, unreadable, may_be_epoch } => {
                let advice = "If they count from 1970, set the unit as its format, such as \"epochSeconds\".";
                let wording = UnreadableValues
                    .says(format!("The column {column} holds no {}: {}.", values_in(*format), unreadable.listed()))
                    .taking_a_pattern(matches!(format, ValueFormat::Pattern(_)));
                if *may_be_epoch { wording.advising(advice) } else { wording }
            }
            Self::Unreadable { format, unreadable, like } => {
                let like = like.as_ref().map(|cell| format!(" like {}", cell.shown())).unwrap_or_default();
                let offered = |is_such, words| if error.offers(is_such) { words } else { "" };
                let as_null = offered(|it| it.unreadable.is_some(), ", or set unreadable to \"null\"");
                let as_text = offered(|it| it.kind == Some(ValueType::Text), ", or its type to \"text\"");
                UnreadableValues
                    .says(format!(
                        "The column {column} holds {}{like}, but {} can't be read that way: {}.",
                        values_in(*format),
                        counted(unreadable.count, "cell"),
                        unreadable.listed(),
                    ))
                    .advising(format!("Fix the data{as_null}{as_text}."))
                    .taking_a_pattern(matches!(format, ValueFormat::Pattern(_)))
            }
            Self::TwoFormats { formats: [first, second], example } => {
                let choice = match first.kind() {
                    ValueType::Time => "day or the month comes first",
                    _ => "point or the comma is the decimal mark",
                };
                AmbiguousValues
                    .says(format!(
                        "The column {column} doesn't show whether the {choice}, as with {}, and that changes the answer.",
                        example.shown(),
                    ))
                    .advising(format!("Set its format to \"{first}\" or \"{second}\"."))
            }
            Self::NoArrivalTime { row } => UnreadableValues
                .says(format!("Row {} has no {column}, so its place in the stream is unknown.", row_number(*row))),
            Self::TooLongToSum => UnreadableValues
                .says(format!("The column {column} can't be summed exactly: that needs numbers of at most 38 digits.")),
            #[cfg(feature = "full")]
            Self::BadPattern { pattern, problem } => InvalidRecipe
                .says(format!("The time pattern {} for {column} {problem}.", quoted(pattern)))
                .taking_a_pattern(true),
            #[cfg(feature = "full")]
            Self::Unordered { holds, example } => {
                let are_times = *holds != Unordered::SignsBehind;
                let by_pattern = if are_times { "its format to a time pattern, or " } else { "" };
                UnreadableValues
                    .says(format!("The column {column} holds {}, such as {}.", holds.described(), example.shown()))
                    .advising(format!("Set {by_pattern}its type to \"text\"."))
                    .taking_a_pattern(are_times)
            }
            #[cfg(feature = "full")]
            Self::SeveralOrders => AmbiguousValues
                .says(format!("The column {column} has more than one likely order, and that changes the answer."))
                .advising("Set its type or format, as one of this error's choices does."),
            Self::Decisive { question, between: [a, b] } => {
                let asked = question.wording(error);
                Wording { text: format!("{} It decides between {} and {}.", asked.text, a.shown(), b.shown()), ..asked }
            }
        }
    }
}

impl Error {
    /// Adds to a question about a column's order the two cells that made it matter.
    pub fn deciding(mut self, between: [Cell; 2]) -> Self {
        let question = self.0.kind;
        self.0.kind = super::Kind::Column(ColumnError::Decisive { question, between }).into();
        self
    }
}

fn values_in(format: ValueFormat) -> String {
    match format {
        ValueFormat::Pattern(text) => format!("times in the pattern {}", quoted(&text)),
        ValueFormat::Json => "JSON objects or arrays".into(),
        _ if format.kind() == ValueType::Time => "times".into(),
        _ => "numbers".into(),
    }
}

impl Cell {
    pub fn quoted(&self) -> String {
        self.text.as_deref().map_or("null".into(), quoted)
    }

    fn shown(&self) -> String {
        format!("{} in row {}", self.quoted(), row_number(self.row))
    }
}

impl Cells {
    fn listed(&self) -> String {
        listed(self.first.iter().map(Cell::shown), self.count)
    }
}

#[cfg(feature = "full")]
impl Unordered {
    fn described(&self) -> &'static str {
        match self {
            Self::RelativeTimes => "times that count back from an unknown moment",
            Self::Seasons => "times of the year, whose order depends on the calendar",
            Self::SignsBehind => "amounts with their sign behind them",
            Self::UnknownZones => "times in zones that are unknown or have several meanings",
            Self::OtherDigits => "digits other than 0 to 9",
            Self::MixedTimes => "times that no one pattern seems to read",
        }
    }
}
