//! A column's type, and a file's arrays in that type. A file keeps the names, members and widths that the table had
//! when it was written.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, ListArray, MapArray, StructArray, make_array, new_null_array};
use arrow_buffer::OffsetBuffer;
use arrow_schema::{DataType, Field, FieldRef, TimeUnit};
use parquet::arrow::PARQUET_FIELD_ID_META_KEY;
use serde_json::Value;

use super::log::damaged;
use crate::error::{FolderError, Result};
use crate::read::arrow::parquet::Strings;
use crate::read::arrow::{cells, parsed};

/// How a file names a column.
#[derive(Clone, Copy, PartialEq)]
pub enum Mapping {
    None,
    Name,
    Id,
}

/// A column, or a member of a struct.
pub struct Column {
    pub name: String,
    /// Its name in files and in partition values.
    pub physical_name: String,
    id: Option<String>,
    shape: Shape,
}

enum Shape {
    Plain(DataType),
    Struct(Vec<Column>),
    List(Box<Shape>),
    Map(Box<[Shape; 2]>),
}

/// Those of a struct, as the log spells it.
pub fn columns(spelled: &Value, mapping: Mapping) -> Result<Vec<Column>> {
    let column = |field: &Value| {
        let name = field["name"].as_str().ok_or_else(|| damaged("a column has no name"))?;
        let metadata = &field["metadata"];
        let physical_name = metadata["delta.columnMapping.physicalName"].as_str().filter(|_| mapping != Mapping::None);
        Ok(Column {
            name: name.into(),
            physical_name: physical_name.unwrap_or(name).into(),
            id: (mapping == Mapping::Id).then(|| metadata["delta.columnMapping.id"].to_string()),
            shape: Shape::of(&field["type"], mapping)?,
        })
    };
    spelled["fields"].as_array().ok_or_else(|| damaged("it has no schema"))?.iter().map(column).collect()
}

impl Column {
    pub fn is_stored_as(&self, stored: &Field) -> bool {
        match &self.id {
            Some(id) => stored.metadata().get(PARQUET_FIELD_ID_META_KEY) == Some(id),
            None => stored.name().eq_ignore_ascii_case(&self.physical_name),
        }
    }

    pub fn is_text(&self) -> bool {
        matches!(self.shape, Shape::Plain(DataType::Utf8))
    }

    pub fn field(&self, strings: Strings) -> FieldRef {
        Field::new(&self.name, self.shape.data_type(strings), true).into()
    }

    /// None if the values can't be of its type.
    pub fn conform(&self, stored: &ArrayRef) -> Option<ArrayRef> {
        self.shape.conform(stored)
    }
}

impl Shape {
    fn of(spelled: &Value, mapping: Mapping) -> Result<Self> {
        let part = |name: &str| Self::of(&spelled[name], mapping);
        Ok(match spelled.as_str().or(spelled["type"].as_str()).unwrap_or_default() {
            "struct" => Self::Struct(columns(spelled, mapping)?),
            "array" => Self::List(part("elementType")?.into()),
            "map" => Self::Map([part("keyType")?, part("valueType")?].into()),
            "udt" => part("sqlType")?,
            name => Self::Plain(plain_type(name).ok_or_else(|| FolderError::DeltaFeature(format!("{name} columns")))?),
        })
    }

    fn data_type(&self, strings: Strings) -> DataType {
        match self {
            Self::Plain(DataType::Utf8) if strings == Strings::Views => DataType::Utf8View,
            Self::Plain(DataType::Binary) if strings == Strings::Views => DataType::BinaryView,
            Self::Plain(data_type) => data_type.clone(),
            Self::Struct(members) => DataType::Struct(members.iter().map(|member| member.field(strings)).collect()),
            Self::List(item) => DataType::List(Field::new("element", item.data_type(strings), true).into()),
            Self::Map(pair) => {
                let key = Field::new("key", pair[0].data_type(strings), false);
                let value = Field::new("value", pair[1].data_type(strings), true);
                DataType::Map(Field::new_struct("key_value", vec![key, value], false).into(), false)
            }
        }
    }

    fn conform(&self, stored: &ArrayRef) -> Option<ArrayRef> {
        let (data_type, nulls) = (self.data_type(Strings::Views), stored.nulls().cloned());
        Some(match (self, &data_type) {
            (Self::Struct(members), DataType::Struct(fields)) => {
                let stored = stored.as_struct_opt()?;
                let child = |(member, field): (&Column, &FieldRef)| match stored
                    .fields()
                    .iter()
                    .position(|own| member.is_stored_as(own))
                {
                    Some(place) => member.conform(stored.column(place)),
                    None => Some(new_null_array(field.data_type(), stored.len())),
                };
                let children = members.iter().zip(fields).map(child).collect::<Option<_>>()?;
                Arc::new(StructArray::try_new_with_length(fields.clone(), children, nulls, stored.len()).ok()?)
            }
            (Self::List(item), DataType::List(field)) => {
                let (offsets, items) = list_parts(stored)?;
                Arc::new(ListArray::try_new(field.clone(), offsets, item.conform(&items)?, nulls).ok()?)
            }
            (Self::Map(pair), DataType::Map(field, _)) => {
                let (stored, DataType::Struct(fields)) = (stored.as_map_opt()?, field.data_type()) else { return None };
                let children = vec![pair[0].conform(stored.keys())?, pair[1].conform(stored.values())?];
                let entries = StructArray::try_new(fields.clone(), children, None).ok()?;
                Arc::new(MapArray::try_new(field.clone(), stored.offsets().clone(), entries, nulls, false).ok()?)
            }
            _ => widened(stored, &data_type)?,
        })
    }
}

fn list_parts(list: &ArrayRef) -> Option<(OffsetBuffer<i32>, ArrayRef)> {
    if let Some(list) = list.as_list_opt::<i32>() {
        return Some((list.offsets().clone(), list.values().clone()));
    }
    if let Some(list) = list.as_list_opt::<i64>() {
        return Some((OffsetBuffer::new(list.offsets().iter().map(|&at| at as i32).collect()), list.values().clone()));
    }
    let list = list.as_fixed_size_list_opt()?;
    let lengths = std::iter::repeat_n(list.value_length() as usize, list.len());
    Some((OffsetBuffer::from_lengths(lengths), list.values().clone()))
}

fn widened(stored: &ArrayRef, wanted: &DataType) -> Option<ArrayRef> {
    use DataType::*;
    match (stored.data_type(), wanted) {
        (own, _) if own == wanted => Some(stored.clone()),
        (Timestamp(TimeUnit::Microsecond, _), Timestamp(..)) | (BinaryView, Utf8View) => {
            stored.to_data().into_builder().data_type(wanted.clone()).build().ok().map(make_array)
        }
        // By its spelling, 0.1 would become another double than the float was.
        (Float32, Float64) => {
            let floats = stored.as_primitive::<arrow_array::types::Float32Type>();
            Some(Arc::new(arrow_array::Float64Array::from_iter(floats.iter().map(|float| float.map(f64::from)))))
        }
        (own, _) if own.is_nested() => None,
        _ => {
            let cells = cells::of(stored);
            parsed::array(wanted, &Vec::from_iter((0..stored.len()).map(|row| cells.text(row))))
        }
    }
}

fn plain_type(name: &str) -> Option<DataType> {
    use DataType::*;
    Some(match name {
        "string" => Utf8,
        "binary" => Binary,
        "boolean" => Boolean,
        "byte" => Int8,
        "short" => Int16,
        "integer" => Int32,
        "long" => Int64,
        "float" => Float32,
        "double" => Float64,
        "date" => Date32,
        "timestamp" => Timestamp(TimeUnit::Microsecond, Some("UTC".into())),
        "timestamp_ntz" => Timestamp(TimeUnit::Microsecond, None),
        "void" => Null,
        _ => {
            let (digits, scale) = name.strip_prefix("decimal(")?.strip_suffix(')')?.split_once(',')?;
            Decimal128(digits.trim().parse().ok()?, scale.trim().parse().ok()?)
        }
    })
}
