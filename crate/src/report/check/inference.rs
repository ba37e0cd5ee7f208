//! What Spark's `inferSchema` makes of a CSV column. We read it as text; most jobs don't.

use std::borrow::Cow;
use std::rc::Rc;

use crate::table::Table;
use crate::table::block::with_texts;
use crate::table::column::{Column, ColumnRef, ColumnType, Value};
use crate::values::{casts, time};
use crate::work::Slices;

/// The most digits in a decimal. A longer number is a double.
const DIGITS: usize = 38;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Inferred {
    Whole,
    Double,
    Time,
    Boolean,
}

impl Inferred {
    const NARROWEST_FIRST: [Self; 4] = [Self::Whole, Self::Double, Self::Time, Self::Boolean];

    pub fn plural(self) -> &'static str {
        match self {
            Self::Whole | Self::Double => "numbers",
            Self::Time => "times",
            Self::Boolean => "booleans",
        }
    }

    /// The column as Spark then compares it.
    pub fn cells(self, text: &ColumnRef) -> ColumnRef {
        Rc::new(Typed(self, text.clone()))
    }

    fn read(self, text: &str) -> Option<Value<'static>> {
        match self {
            Self::Whole if text.len() > DIGITS => None,
            Self::Whole => text.parse::<i128>().ok().map(|number| match i64::try_from(number) {
                Ok(number) => Value::Int(number),
                Err(_) => Value::Bytes(Cow::Owned(number.to_be_bytes().into())),
            }),
            Self::Double => {
                let text = text.trim_matches(|c| c <= ' ');
                casts::double(text).filter(|_| is_number_to_the_reader(text)).map(Value::of_float)
            }
            Self::Time if text.trim().get(4..5) == Some("-") => time::parse(text.trim())?.certain().map(Value::Int),
            Self::Time => None,
            Self::Boolean => {
                ["false", "true"].iter().position(|it| text.eq_ignore_ascii_case(it)).map(|it| Value::Int(it as i64))
            }
        }
    }
}

/// The reader knows fewer words for a number than a cast does.
fn is_number_to_the_reader(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) || ["NaN", "Inf", "-Inf", "Infinity", "-Infinity"].contains(&text)
}

/// None if the column stays a string, as one cell that fits no type makes it, or is not from CSV.
pub async fn inferred_type(table: &Table, column: usize) -> Option<Inferred> {
    let field = &table.fields[column];
    if field.kind != ColumnType::Text || !field.is_own() || table.reports.iter().any(|file| file.csv.is_none()) {
        return None;
    }
    for kind in Inferred::NARROWEST_FIRST {
        let (mut slices, mut fits) = (Slices::new("Inferring types", table.rows), true);
        while fits && let Some(slice) = slices.next().await {
            let rows = Vec::from_iter(slice.start as u32..slice.end as u32);
            fits = with_texts(&*field.cells, &rows, |texts| texts.iter().flatten().all(|it| kind.read(it).is_some()));
        }
        if fits {
            return Some(kind);
        }
    }
    None
}

struct Typed(Inferred, ColumnRef);

impl Column for Typed {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.1.text(row)
    }

    fn value(&self, row: usize) -> Value<'_> {
        self.text(row).and_then(|text| self.0.read(&text)).unwrap_or(Value::Null)
    }
}
