//! One type for a column whose cells each say how they were written. It is the type that Spark infers from JSON, or
//! text where that type would lose something.

use std::cell::Cell;

use crate::expr::Type;
use crate::expr::inference::json::{has_only_nested, nested_type, scalar_type};
use crate::expr::json::Json;
use crate::table::Field;
use crate::values::number::exact_double;
use crate::write::widened::holds_for_all;

/// Objects with more member names than this use them as keys, and would become as many columns.
const MAX_MEMBERS: usize = 1000;

pub async fn data_type(field: &Field, rows: usize) -> Type {
    let inferred = match has_only_nested(field, rows).await {
        Some(true) => nested_type(&[field], rows).await.filter(fits_parquet),
        _ => Some(scalar_type(field, rows).await.0),
    };
    let Some(data_type) = inferred.filter(|inferred| *inferred != Type::String) else { return Type::String };
    let is_held = |text: &str| !text.is_empty() && holds(&data_type, text);
    if holds_for_all(field, rows, &is_held).await { data_type } else { Type::String }
}

/// Spark rounds a long id that stands among fractions, and takes an empty string among other values for null.
fn holds(data_type: &Type, raw: &str) -> bool {
    match (Json::parse(raw), data_type) {
        (Json::Null, _) | (_, Type::String) => true,
        (Json::Word(number), Type::Double) => exact_double(number).is_some(),
        (Json::Word(_), _) => true,
        (Json::Array(items), Type::Array(item)) => items.into_iter().all(|raw| holds(item, raw)),
        (Json::Object(found), Type::Struct(members)) => found.into_iter().all(|(name, raw)| {
            // An object that never has a member has no place in the type.
            let place = members.binary_search_by(|(own, _)| own.as_str().cmp(&name));
            place.ok().is_none_or(|place| holds(&members[place].1, raw))
        }),
        _ => false,
    }
}

fn fits_parquet(data_type: &Type) -> bool {
    let members = Cell::new(0);
    !data_type.contains(&|part| {
        let Type::Struct(own) = part else { return false };
        members.update(|members| members + own.len());
        own.is_empty() || members.get() > MAX_MEMBERS
    })
}
