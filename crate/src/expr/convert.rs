//! Whole columns from one type to another, for readers and for a program's output.

use bumpalo::Bump;

use super::datum::{Datum, Outcome};
use super::mistake::Problem;
use super::output::Output;
use super::types::Type;
use super::{cast, columns, spell};
use crate::error::{Error, ExpressionError, Result};
use crate::table::Field;
use crate::words::quoted;
use crate::work::{BLOCK, Slices};

/// Makes a value from one that is not null, and its row.
pub type Convert<'c> = dyn for<'a> Fn(Datum<'a>, usize, &'a Bump) -> Outcome<'a> + 'c;

/// A column whose cells have the type `from`, with each converted to `to`.
pub async fn converted(field: &Field, rows: usize, [from, to]: [&Type; 2], convert: &Convert<'_>) -> Result<Field> {
    let (mut output, mut arena) = (Output::new(to, rows), Bump::new());
    let mut slices = Slices::new("Reading values", rows).costing(if to.is_nested() { 32 } else { 2 });
    while let Some(slice) = slices.next().await {
        for rows in Vec::from_iter(slice.start as u32..slice.end as u32).chunks(BLOCK) {
            arena.reset();
            convert_block(field, from, rows, convert, &arena, &mut output)?;
        }
    }
    Ok(output.into_field(&field.name))
}

pub(super) fn convert_block(
    field: &Field,
    from: &Type,
    rows: &[u32],
    convert: &Convert<'_>,
    arena: &Bump,
    output: &mut Output,
) -> Result<()> {
    let mut block = values(field, from, rows, arena)?;
    for (value, &row) in block.iter_mut().zip(rows).filter(|(value, _)| !value.is_null()) {
        *value = convert(*value, row as usize, arena).map_err(|problem| failed(field, row, problem))?;
    }
    output.extend(&block).map_err(|problem| failed(field, rows[0], problem))
}

pub async fn cast(field: &Field, rows: usize, [from, to]: [&Type; 2]) -> Result<Field> {
    converted(field, rows, [from, to], &|value, _, arena| cast::cast(value, from, to, arena)).await
}

/// As `cast` to a string, but bytes that are no text are shown as Python shows them once Spark has cast them.
pub async fn spelled(field: &Field, rows: usize, from: &Type) -> Result<Field> {
    converted(field, rows, [from, &Type::String], &*spelling(from.clone())).await
}

pub(super) fn spelling(from: Type) -> Box<Convert<'static>> {
    Box::new(move |value, _, arena| Ok(Datum::Text(arena.alloc_str(&spell::plain(value, &from)))))
}

/// Some cells of a column that has this type.
pub fn values<'a>(field: &'a Field, data_type: &Type, rows: &[u32], arena: &'a Bump) -> Result<Vec<Datum<'a>>> {
    let problem = std::cell::Cell::new(None);
    let note = |own| {
        problem.set(Some(own));
        Datum::Null
    };
    let values = columns::read(field, data_type, rows, arena, &|cell| cell.unwrap_or_else(note));
    let Some(problem) = problem.get() else { return Ok(values) };
    let is_lost = |(value, row): &(&Datum, &u32)| value.is_null() && field.cells.text(**row as usize).is_some();
    Err(failed(field, values.iter().zip(rows).find(is_lost).map_or(rows[0], |(_, &row)| row), problem))
}

pub(super) fn failed(field: &Field, row: u32, problem: Problem) -> Error {
    let cell = field.cells.text(row as usize).unwrap_or_default();
    let subject = format!("{} in the column {}", quoted(&cell), quoted(&field.name));
    Error::new(ExpressionError::InRow { expression: field.name.clone(), subject, problem }).in_row(row as usize)
}

/// For Spark's readers, which give null for a cell that doesn't fit its type.
pub(super) fn or_null(outcome: Outcome) -> Outcome {
    match outcome {
        Err(Problem::Fails(_)) => Ok(Datum::Null),
        outcome => outcome,
    }
}
