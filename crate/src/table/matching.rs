//! Finds one table's keys in another, as a join does.

use std::borrow::Cow;
use std::rc::Rc;

use super::column::{Column, ColumnRef, ColumnType, Value, as_text, respelled};
use super::index::KeyBlock;
use super::keys::{KeyIds, KeyMatch, KeySpec};
use super::{Field, Table};
use crate::values::time;
use crate::work::{BLOCK, Slices};

pub struct Matches {
    /// By key of the left table: the equal key of the right one. Nulls are equal here; callers apply Spark's rule.
    pub right_keys: Vec<Option<u32>>,
    pub right: KeyIds,
}

pub async fn match_keys(left: &Table, spec: &KeySpec, keys: &KeyIds, right: &Table, columns: &[usize]) -> Matches {
    let (left_cells, right_cells): (Vec<_>, Vec<_>) = (spec.columns.iter().zip(columns))
        .map(|(&l, &r)| comparable(&left.fields[l], &right.fields[r], spec.matching))
        .unzip();
    let (right, mut index) = KeyIds::indexed(&right_cells, right.rows).await;
    let mut right_keys = Vec::with_capacity(keys.count());
    let mut slices = Slices::new("Matching ids", keys.count()).costing(columns.len());
    while let Some(slice) = slices.next().await {
        for rows in keys.first_rows[slice].chunks(BLOCK) {
            let found = index.find(&KeyBlock::read(&left_cells, rows));
            right_keys.extend(found.iter().map(|&row| right.ids.get(row as usize).copied()));
        }
    }
    Matches { right_keys, right }
}

/// Two columns in one form. Where their types differ, values meet as instants or by their plain spelling.
fn comparable(left: &Field, right: &Field, matching: KeyMatch) -> (ColumnRef, ColumnRef) {
    let either = |kinds: [ColumnType; 2]| kinds.contains(&left.kind) || kinds.contains(&right.kind);
    let form = |field: &Field| -> ColumnRef {
        let cells = if field.kind == ColumnType::Text { matching.apply(&field.cells) } else { field.cells.clone() };
        if left.exact_type == right.exact_type {
            cells
        } else if either([ColumnType::Timestamp, ColumnType::Date]) {
            Rc::new(Instants(cells))
        } else if is_number(field) {
            plain_numbers(field)
        } else if either([ColumnType::Float, ColumnType::Decimal]) {
            respelled(&cells, without_trailing_zeros)
        } else {
            as_text(&cells)
        }
    };
    (form(left), form(right))
}

pub fn is_number(field: &Field) -> bool {
    matches!(field.kind, ColumnType::Integer | ColumnType::Decimal | ColumnType::Float)
}

/// A typed number in its one plain spelling: no exponent, trailing zero or negative zero.
pub fn plain_numbers(field: &Field) -> ColumnRef {
    match field.kind {
        ColumnType::Float => respelled(&field.cells, without_exponent),
        _ => respelled(&field.cells, without_trailing_zeros),
    }
}

fn without_exponent(text: Cow<'_, str>) -> Cow<'_, str> {
    // Only the full build has floats, and only it need carry the code that reads them.
    #[cfg(feature = "full")]
    if let Ok(number) = text.parse::<f64>() {
        return (number + 0.0).to_string().into();
    }
    text
}

fn without_trailing_zeros(text: Cow<'_, str>) -> Cow<'_, str> {
    match text.split_once('.') {
        Some((_, fraction)) if !fraction.is_empty() && fraction.bytes().all(|byte| byte.is_ascii_digit()) => {
            Cow::Owned(text.trim_end_matches('0').trim_end_matches('.').to_owned())
        }
        _ => text,
    }
}

/// Only ISO spellings count: one cell such as `03/04/2024` can't say which date it is.
struct Instants(ColumnRef);

impl Column for Instants {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.0.text(row)
    }

    fn value(&self, row: usize) -> Value<'_> {
        let text = self.text(row);
        match text
            .as_deref()
            .filter(|text| text.get(4..5) == Some("-"))
            .and_then(time::parse)
            .and_then(|time| time.certain())
        {
            Some(micros) => Value::Int(micros),
            None => Value::of_text(text),
        }
    }
}
