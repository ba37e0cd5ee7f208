//! Finds one table's keys in another, as a join does.

use std::borrow::Cow;
use std::rc::Rc;

use super::column::{Column, ColumnRef, ColumnType, Value, as_text, respelled};
use super::keys::{KeyIds, KeyIndex, KeyMatch, KeySpec};
use super::{Field, Table};
use crate::values::time;
use crate::work::Slices;

pub struct Matches {
    /// By key of the left table: the equal key of the right one. Nulls are equal here; callers apply Spark's rule.
    pub right_keys: Vec<Option<u32>>,
    pub right: KeyIds,
}

pub async fn match_keys(left: &Table, spec: &KeySpec, keys: &KeyIds, right: &Table, columns: &[usize]) -> Matches {
    let (left_cells, right_cells): (Vec<_>, Vec<_>) = (spec.columns.iter().zip(columns))
        .map(|(&l, &r)| comparable(&left.fields[l], &right.fields[r], spec.matching))
        .unzip();
    let index = KeyIndex::build(&right_cells, right.rows).await;
    let mut right_keys = Vec::with_capacity(keys.count());
    let look_up = |key| right_keys.push(index.find(&left_cells, keys.first_rows[key] as usize).map(|id| id as u32));
    Slices::new("Matching ids", keys.count()).costing(columns.len()).for_each(look_up).await;
    Matches { right_keys, right: index.keys }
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
        } else if either([ColumnType::Float, ColumnType::Decimal]) {
            respelled(&cells, without_trailing_zeros)
        } else {
            as_text(&cells)
        }
    };
    (form(left), form(right))
}

fn without_trailing_zeros(text: Cow<'_, str>) -> Cow<'_, str> {
    match text.split_once('.') {
        Some((_, fraction)) if fraction.bytes().all(|byte| byte.is_ascii_digit()) => {
            Cow::Owned(text.trim_end_matches('0').trim_end_matches('.').to_owned())
        }
        _ => text,
    }
}

struct Instants(ColumnRef);

impl Column for Instants {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.0.text(row)
    }

    fn value(&self, row: usize) -> Value<'_> {
        let text = self.text(row);
        match text.as_deref().and_then(time::parse).and_then(|time| time.certain()) {
            Some(micros) => Value::Int(micros),
            None => Value::of_text(text),
        }
    }
}
