//! Finds one table's keys in another, as a join does.

use std::borrow::Cow;
use std::rc::Rc;

use super::column::{Column, ColumnRef, ColumnType, Picked, Value, as_text, respelled};
use super::index::{KeyBlock, KeyIndex};
use super::keys::{KeyIds, KeyMatch, KeySpec};
use super::{Field, NO_ROW, Table, some_row};
use crate::values::time;
use crate::work::{gather, split_rows};

pub struct Matches {
    /// By key of the left table: the first row of the right one with an equal key, or `NO_ROW`. Nulls are equal
    /// here; callers apply Spark's rule.
    pub right_rows: Vec<u32>,
    pub right: KeyIds,
}

impl Matches {
    pub fn right_row(&self, key: usize) -> Option<u32> {
        some_row(self.right_rows[key])
    }

    /// As `right_row`, by a join's rule that null equals nothing.
    pub fn joined_row(&self, left: &KeyIds, key: usize) -> Option<u32> {
        self.right_row(key).filter(|_| !left.has_null[key])
    }
}

pub async fn match_keys(left: &Table, spec: &KeySpec, keys: &KeyIds, right: &Table, columns: &[usize]) -> Matches {
    let (left_cells, right_cells): (Vec<_>, Vec<_>) = (spec.columns.iter().zip(columns))
        .map(|(&l, &r)| comparable(&left.fields[l], &right.fields[r], spec.matching))
        .unzip();
    if keys.index.as_ref().is_some_and(|index| index.borrow().is_of(&left_cells)) {
        return look_up(keys, &right_cells, right.rows).await;
    }
    // In the form in which they meet the right table's, the left keys are other cells, and some may merge.
    let first_rows = Rc::new(keys.first_rows.clone());
    let left_cells = Vec::from_iter(left_cells.into_iter().map(|cells| Picked::of(cells, &first_rows)));
    let merged = KeyIds::of(&left_cells, keys.count()).await;
    let found = look_up(&merged, &right_cells, right.rows).await;
    Matches { right_rows: gather(&found.right_rows, &merged.ids), ..found }
}

/// One pass over the right table. The left index tells its matching keys apart, and its own index only the others.
async fn look_up(left: &KeyIds, cells: &[ColumnRef], rows: usize) -> Matches {
    let left_index = left.index.as_ref().expect("these keys were hashed");
    let (mut right_rows, mut unmatched) = (vec![NO_ROW; left.count()], KeyIndex::new(cells, rows));
    let firsts = |block: &KeyBlock, rows: &[u32]| {
        let mut firsts = left_index.borrow_mut().find(block);
        let (missed, matched) = split_rows(0..rows.len(), |place| firsts[place] == NO_ROW);
        for (&place, key) in matched.iter().zip(gather(&left.ids, &gather(&firsts, &matched))) {
            let first = &mut right_rows[key as usize];
            *first = rows[place as usize].min(*first);
            firsts[place as usize] = *first;
        }
        let missed_rows = gather(rows, &missed);
        for (&place, first) in missed.iter().zip(unmatched.add(&KeyBlock::read(cells, &missed_rows), &missed_rows)) {
            firsts[place as usize] = first;
        }
        firsts
    };
    let right = KeyIds::by_first_rows(cells, rows, firsts).await;
    Matches { right_rows, right }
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
