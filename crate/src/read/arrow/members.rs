//! The members of structs and of maps with text keys, as typed columns.

use arrow_schema::{DataType, FieldRef};

use super::{column_type, plain_type};
use crate::read::paths::Container;
use crate::table::Field;
use crate::table::arrays::Arrays;
use crate::table::column::ColumnType;

fn declared_type(field: &Field) -> Option<&DataType> {
    Some(field.arrays.as_ref().filter(|_| field.kind == ColumnType::Nested)?.declared.data_type())
}

/// The values' field, if this is a map with text keys.
pub fn map_values(data_type: &DataType) -> Option<&FieldRef> {
    let DataType::Map(entries, _) = data_type else { return None };
    let DataType::Struct(pair) = entries.data_type() else { return None };
    pair.get(1).filter(|_| column_type(plain_type(pair[0].data_type())) == ColumnType::Text)
}

pub fn container(field: &Field) -> Container {
    match declared_type(field) {
        Some(DataType::Struct(_)) => Container::Struct,
        Some(other) if map_values(other).is_some() => Container::Map,
        _ => Container::Text,
    }
}

/// A struct's names, which it has even where every row is null.
pub fn declared_names(field: &Field) -> Option<Vec<String>> {
    let DataType::Struct(members) = declared_type(field)? else { return None };
    Some(members.iter().map(|member| member.name().clone()).collect())
}

/// It has no arrays of its own, since no export holds a path.
pub fn member(parent: &Field, name: &str) -> Option<Field> {
    let declared = match declared_type(parent)? {
        DataType::Struct(members) => members.find(name)?.1,
        other => map_values(other)?,
    };
    let arrays = Arrays::new(declared.clone(), []);
    Some(super::typed_field(name.to_owned(), declared, parent.cells.member(name)?, arrays))
}
