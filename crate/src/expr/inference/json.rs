//! Spark's JSON reader, for a column whose cells say how they were written.

use super::Typed;
use crate::error::Result;
use crate::expr::convert::{Convert, converted, or_null};
use crate::expr::decimal::MAX_DIGITS;
use crate::expr::json::{self, Rules};
use crate::expr::time_pattern::TimeFormats;
use crate::expr::types::Type;
use crate::table::Field;
use crate::table::column::{ColumnType, as_text};
use crate::values::nested::Shape;
use crate::work::Slices;

/// In the type that is given, or else in the one that Spark infers.
pub async fn read(field: &Field, rows: usize, given: Option<&Type>, times: &TimeFormats) -> Result<Typed> {
    let data_type = match given {
        Some(given) => given.clone(),
        None if has_only_nested(field, rows).await == Some(true) => {
            nested_type(&[field], rows).await.unwrap_or(Type::String)
        }
        None => scalar_type(field, rows).await.0,
    };
    if data_type == Type::String {
        // As stored, objects compare regardless of their spacing.
        let mut is_flat = true;
        let note = |row| is_flat &= field.cells.written_as(row) != ColumnType::Nested;
        Slices::new("Finding types", rows).for_each(note).await;
        return Ok(match is_flat {
            true => Typed::as_stored(field, data_type),
            false => Typed::converted(Field::text(&field.name, as_text(&field.cells)), data_type),
        });
    }
    let rules = Rules { times: Some(times), keeps_spelling: true, is_strict: false };
    let read: &Convert = &|cell, row, arena| {
        or_null(match field.cells.written_as(row) {
            ColumnType::Text => json::read_string(cell.text(), &data_type, &rules, arena),
            _ => json::read_by(cell.text(), &data_type, &rules, arena),
        })
    };
    Ok(Typed::converted(converted(field, rows, [&Type::String, &data_type], read).await?, data_type.clone()))
}

/// None unless all its values are objects, or all arrays: Spark reads a mix as text. Then, whether it has any.
pub async fn has_only_nested(field: &Field, rows: usize) -> Option<bool> {
    let (cells, mut bracket, mut has_empty) = (&field.cells, None, false);
    let mut slices = Slices::new("Finding types", rows);
    while let Some(slice) = slices.next().await {
        for (row, text) in slice.filter_map(|row| Some((row, cells.text(row)?))) {
            match text.bytes().next() {
                None => has_empty = true,
                Some(own) if cells.written_as(row) == ColumnType::Nested && *bracket.get_or_insert(own) == own => {}
                Some(_) => return None,
            }
        }
    }
    (bracket.is_some() || !has_empty).then_some(bracket.is_some())
}

/// With objects and arrays as text. Also whether it has empty strings, which are null in any other type.
pub async fn scalar_type(field: &Field, rows: usize) -> (Type, bool) {
    let (mut all, mut has_empty) = (Type::Null, false);
    let mut slices = Slices::new("Finding types", rows);
    while let Some(slice) = slices.next().await {
        for (row, text) in slice.filter_map(|row| Some((row, field.cells.text(row)?))) {
            let digits = text.trim_start_matches('-').len();
            let own = match field.cells.written_as(row) {
                ColumnType::Boolean => Type::Boolean,
                ColumnType::Integer if digits < 19 || text.parse::<i64>().is_ok() => Type::Bigint,
                ColumnType::Integer if digits <= MAX_DIGITS.into() => Type::Decimal(digits as u8, 0),
                ColumnType::Integer | ColumnType::Float => Type::Double,
                _ if text.is_empty() => Type::Null,
                _ => return (Type::String, false),
            };
            has_empty |= text.is_empty();
            let Some(wider) = all.wider(&own) else { return (Type::String, false) };
            all = wider;
        }
    }
    (if all == Type::Null { Type::String } else { all }, has_empty)
}

/// The type of the JSON arrays or objects of these columns together.
pub async fn nested_type(fields: &[&Field], rows: usize) -> Option<Type> {
    let mut shape = Shape::default();
    for field in fields {
        let mut slices = Slices::new("Finding types", rows).costing(32);
        while let Some(slice) = slices.next().await {
            let mut texts = slice.filter_map(|row| field.cells.text(row));
            texts.all(|text| text.is_empty() || shape.learn(text.trim())).then_some(())?;
        }
    }
    Some(of_shape(&shape))
}

pub(in crate::expr) fn of_shape(shape: &Shape) -> Type {
    match shape {
        Shape::Unknown | Shape::Text => Type::String,
        Shape::Boolean => Type::Boolean,
        Shape::Long => Type::Bigint,
        Shape::Decimal => Type::Decimal(MAX_DIGITS, 0),
        Shape::Double => Type::Double,
        Shape::List(item) => Type::array_of(of_shape(item)),
        Shape::Struct(members) => {
            let members = members.iter().filter(|(_, member)| !member.is_hollow());
            Type::Struct(members.map(|(name, member)| (name.clone(), of_shape(member))).collect())
        }
    }
}
