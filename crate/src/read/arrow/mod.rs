//! Typed files. Arrow IPC and Parquet both become Arrow arrays, which are read where they lie.

pub mod cells;
mod indirect;
pub mod ipc;
pub mod members;
mod nested;
pub mod parquet;
pub(super) mod parsed;
pub(super) mod spell;

use std::fmt::Display;

use arrow_array::{Array, ArrayRef};
use arrow_schema::extension::Uuid;
use arrow_schema::{DataType, FieldRef, TimeUnit};

use super::{FileFormat, ReadReport, unique_names};
use crate::error::{Error, FormatError, Result};
use crate::table::arrays::{Arrays, Part};
use crate::table::column::{Chunked, ColumnRef, ColumnType};
use crate::table::{Field, Table};

fn damaged(format: &'static str, cause: impl Display) -> Error {
    FormatError::Damaged { format, cause: cause.to_string() }.into()
}

/// A column as it is read, as its file declares it, and its parts.
type TypedColumn = (FieldRef, FieldRef, Vec<Part>);

fn table(columns: Vec<TypedColumn>, rows: usize, format: FileFormat) -> Result<Table> {
    if columns.is_empty() {
        return Err(FormatError::NoColumns.into());
    }
    let names = unique_names(columns.iter().map(|(read, ..)| read.name().clone()).collect());
    Ok(Table::new(names.into_iter().zip(columns).map(field).collect(), rows, vec![ReadReport::new(format)]))
}

/// A column that has the one value of `one_row` in all its rows.
pub fn constant(name: &str, one_row: ArrayRef, rows: usize) -> Field {
    let declared = FieldRef::new(arrow_schema::Field::new(name, one_row.data_type().clone(), true));
    field((name.into(), (declared.clone(), declared, vec![Part::Repeated(one_row, rows)])))
}

fn field((name, (read, declared, parts)): (String, TypedColumn)) -> Field {
    let cells = Chunked::join(parts.iter().map(|part| match part {
        Part::Decoded(array) => (cells::of_field(&read, array), array.len()),
        Part::Repeated(value, rows) => (cells::repeated(cells::of(value)), *rows),
        Part::InFile(chunk) => (chunk.clone() as ColumnRef, chunk.rows()),
    }));
    typed_field(name, &read, cells, Arrays::new(declared, parts))
}

/// A column that is all in one array.
pub fn field_of(name: String, array: ArrayRef) -> Field {
    let declared = FieldRef::new(arrow_schema::Field::new(&name, array.data_type().clone(), true));
    field((name, (declared.clone(), declared, vec![Part::Decoded(array)])))
}

fn typed_field(name: String, read: &arrow_schema::Field, cells: ColumnRef, arrays: Arrays) -> Field {
    let text = Field { arrays: Some(arrays.into()), ..Field::text(name, cells) };
    let data_type = plain_type(read.data_type());
    match column_type(data_type) {
        kind if kind == ColumnType::Text || is_uuid(read) => text,
        kind => Field { kind, exact_type: data_type.to_string(), tick_nanos: tick_nanos(data_type), ..text },
    }
}

pub fn is_uuid(field: &arrow_schema::Field) -> bool {
    field.has_valid_extension_type::<Uuid>()
}

/// The type of the values, whatever encodes them.
pub fn plain_type(data_type: &DataType) -> &DataType {
    match data_type {
        DataType::Dictionary(_, values) => plain_type(values),
        DataType::RunEndEncoded(_, values) => plain_type(values.data_type()),
        plain => plain,
    }
}

pub fn column_type(data_type: &DataType) -> ColumnType {
    use DataType::*;
    match data_type {
        Utf8 | LargeUtf8 | Utf8View | Null => ColumnType::Text,
        Binary | LargeBinary | BinaryView | FixedSizeBinary(_) => ColumnType::Binary,
        Boolean => ColumnType::Boolean,
        Timestamp(..) => ColumnType::Timestamp,
        Date32 | Date64 => ColumnType::Date,
        other if other.is_integer() => ColumnType::Integer,
        other if other.is_floating() => ColumnType::Float,
        other if other.is_numeric() => ColumnType::Decimal,
        other if other.is_nested() => ColumnType::Nested,
        _ => ColumnType::Other,
    }
}

fn unit_nanos(unit: TimeUnit) -> i64 {
    match unit {
        TimeUnit::Second => 1_000_000_000,
        TimeUnit::Millisecond => 1_000_000,
        TimeUnit::Microsecond => 1_000,
        TimeUnit::Nanosecond => 1,
    }
}

fn tick_nanos(data_type: &DataType) -> Option<i64> {
    match data_type {
        DataType::Timestamp(unit, _) => Some(unit_nanos(*unit)),
        DataType::Date32 => Some(86_400 * unit_nanos(TimeUnit::Second)),
        DataType::Date64 => Some(unit_nanos(TimeUnit::Millisecond)),
        _ => None,
    }
}
