//! What a cell means, however a writer spelled it: a hash that the same value has in the input and in the output.
//!
//! Both columns decide how they meet. A loss of detail is allowed only if the whole output column shows it: one
//! `007` there proves that its writer keeps zeros, so then `7` is another value.

mod json;
mod numbers;
mod survey;
mod times;

use xxhash_rust::xxh64::xxh64;

use crate::table::block::with_texts;
use crate::table::column::{ColumnRef, ColumnType, Value};
use crate::table::keys::KeyMatch;
use crate::table::report::{FileFormat, ReadReport};
use crate::table::{Field, Table};
use crate::values::casts::boolean;
use crate::values::{MISSING, ValueFormat};
use json::Json;
use numbers::Numbers;
use survey::{Content, Survey, is_marker, trimmed};
use times::Times;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Side {
    Input,
    Output,
}

/// One side's column.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub field: &'a Field,
    pub table: &'a Table,
}

impl Written<'_> {
    /// Between files that declare a column as text, no writer changes its spelling.
    fn is_declared_text(&self) -> bool {
        let is_typed = |file: &ReadReport| matches!(file.format, FileFormat::Parquet | FileFormat::Arrow);
        let files = &self.table.reports;
        self.field.kind == ColumnType::Text && !files.is_empty() && files.iter().all(is_typed)
    }
}

pub struct Spelling {
    /// By side.
    cells: [ColumnRef; 2],
    meaning: Meaning,
    /// Whether the output lost its outer spaces, as it does in Spark's CSV writer.
    trims: bool,
    /// Words such as `NA` that are text here, since both sides keep them apart from null. None if all words are.
    literals: Option<Vec<String>>,
}

enum Meaning {
    /// Both sides have one type, so values compare as they are.
    Typed,
    Text,
    Flags,
    Numbers(Numbers),
    Times(Times),
    Json(Json),
}

/// Seeds that keep values of different kinds apart.
const TEXT: u64 = 1;
const NUMBER: u64 = 2;
const INSTANT: u64 = 3;
const NULL: u64 = 0;

pub fn text_hash(text: &str) -> u64 {
    xxh64(text.as_bytes(), TEXT)
}

/// A hash of two words, in this order.
pub fn mixed(first: u64, second: u64) -> u64 {
    xxh64(&second.to_le_bytes(), first)
}

impl Spelling {
    /// `format` is how the job reads the input's times, if it orders by them.
    pub async fn of(sides: [Written<'_>; 2], format: Option<ValueFormat>) -> Self {
        let [input, output] = sides;
        let cells = sides.map(|side| side.field.cells.clone());
        // pandas writes NaN as null, and text may hold anything.
        let is_plain = !matches!(input.field.kind, ColumnType::Text | ColumnType::Float);
        if is_plain && input.field.exact_type == output.field.exact_type {
            return Self { cells, meaning: Meaning::Typed, trims: false, literals: None };
        }
        if sides.iter().all(Written::is_declared_text) {
            return Self { cells, meaning: Meaning::Text, trims: false, literals: None };
        }
        let surveys = [Survey::of(input).await, Survey::of(output).await];
        let holds = |content| surveys.iter().any(|survey| survey.content == Some(content));
        let meaning = match () {
            () if holds(Content::Times) => Times::of(sides, format).await.map_or(Meaning::Text, Meaning::Times),
            () if holds(Content::Flags) => Meaning::Flags,
            () if holds(Content::Numbers) && !surveys[1].has_idle_signs => {
                Meaning::Numbers(Numbers::of(sides, &surveys).await)
            }
            () if holds(Content::Json) => Meaning::Json(Json {
                numbers: Numbers::of(sides, &surveys).await,
                cuts_times: input.field.kind == ColumnType::Nested && output.field.kind == ColumnType::Text,
            }),
            () => Meaning::Text,
        };
        let is_csv = output.table.reports.iter().any(|file| file.csv.is_some());
        let trims = is_csv && !surveys[1].has_outer_spaces;
        Self { cells, meaning, trims, literals: Some(survey::shared_markers(&surveys)) }
    }

    /// `matching` is how a key's text is compared.
    pub fn hashes(&self, side: Side, rows: &[u32], matching: KeyMatch) -> Vec<u64> {
        let cells = &self.cells[side as usize];
        let of_texts = |cells: &ColumnRef, rows: &[u32]| {
            with_texts(&**cells, rows, |texts| Vec::from_iter(texts.iter().map(|&text| self.hash(side, text))))
        };
        match &self.meaning {
            Meaning::Typed => cells.values(rows).iter().map(value_hash).collect(),
            Meaning::Times(times) => (rows.iter().zip(times.instants(side, rows)))
                .map(|(&row, instant)| match instant {
                    MISSING => self.hash(side, cells.text(row as usize).as_deref()),
                    _ => mixed(INSTANT, instant as u64),
                })
                .collect(),
            _ => of_texts(&matching.apply(cells), rows),
        }
    }

    fn hash(&self, side: Side, text: Option<&str>) -> u64 {
        let Some(text) = text.map(|text| if self.trims { trimmed(text) } else { text }) else { return NULL };
        if is_marker(text) && self.literals.as_ref().is_some_and(|all| !all.iter().any(|literal| literal == text)) {
            return NULL;
        }
        let read = match &self.meaning {
            // pandas makes floats of flags among which there is a null.
            Meaning::Flags => boolean(trimmed(text).trim_end_matches(".0")).map(|flag| mixed(NUMBER, flag.into())),
            Meaning::Numbers(numbers) => numbers.hash(side, trimmed(text)),
            Meaning::Json(json) => json.hash(trimmed(text)),
            Meaning::Typed | Meaning::Text | Meaning::Times(_) => None,
        };
        read.unwrap_or_else(|| text_hash(text))
    }
}

fn value_hash(value: &Value) -> u64 {
    match value {
        Value::Null => NULL,
        Value::Int(number) => mixed(NUMBER, *number as u64),
        Value::Bytes(bytes) => xxh64(bytes, TEXT),
    }
}
