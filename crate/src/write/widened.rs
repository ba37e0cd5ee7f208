//! The type that holds all of a column to which typed files give different types. The table has it as text.

use crate::expr::Type;
use crate::expr::columns::of_arrow;
use crate::expr::json::Json;
use crate::table::Field;
use crate::values::number::exact_double;
use crate::work::Slices;

/// None where there is none, or some cell would lose by it.
pub async fn data_type(field: &Field, rows: usize) -> Option<Type> {
    // A file in which a column is always null may give it no type.
    let mut types = field.file_types.iter().filter(|own| !own.is_null()).map(of_arrow);
    let first = types.next()?;
    let widest = types.try_fold(first, |all, own| joined(&all, &own, true))?;
    let is_spelled_inexactly = |part: &Type| match part {
        Type::Map(entry) => entry[0] != Type::String,
        other => matches!(other, Type::Binary | Type::Interval(..) | Type::Opaque),
    };
    if widest.contains(&is_spelled_inexactly) {
        return None;
    }
    let holds: fn(&str) -> bool = match widest {
        Type::Double => |text| exact_double(text).is_some(),
        Type::Timestamp => |text| text.split_once('.').is_none_or(|(_, fraction)| fraction.len() <= 6),
        _ if widest.is_nested() => |text| matches!(Json::first_in(text), Ok(Some(_))),
        _ => return Some(widest),
    };
    holds_for_all(field, rows, &holds).await.then_some(widest)
}

pub async fn holds_for_all(field: &Field, rows: usize, holds: &dyn Fn(&str) -> bool) -> bool {
    let mut holds_so_far = true;
    let note = |row| holds_so_far = holds_so_far && field.cells.text(row).is_none_or(|text| holds(&text));
    Slices::new("Finding types", rows).for_each(note).await;
    holds_so_far
}

/// Structs meet by their members' names. Only at the top are cells checked, so only there may numbers become doubles.
fn joined(a: &Type, b: &Type, is_top: bool) -> Option<Type> {
    Some(match (a, b) {
        (Type::Array(a), Type::Array(b)) => Type::array_of(joined(a, b, false)?),
        (Type::Map(a), Type::Map(b)) if a[0] == b[0] => Type::Map([a[0].clone(), joined(&a[1], &b[1], false)?].into()),
        (Type::Struct(a), Type::Struct(b)) => {
            let mut members = a.to_vec();
            for (name, own) in b.iter() {
                match members.iter_mut().find(|(known, _)| known == name) {
                    Some((_, known)) => *known = joined(known, own, false)?,
                    None => members.push((name.clone(), own.clone())),
                }
            }
            Type::Struct(members.into())
        }
        _ => a.tighter(b).filter(|wider| match wider {
            Type::Double => is_top || a.is_floating() && b.is_floating(),
            _ => wider.scale() >= a.scale().max(b.scale()),
        })?,
    })
}
