//! Arrays for a column that has only cells: one that is computed, names a partition, or comes from text.

use std::sync::Arc;

use arrow_array::*;
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{DataType, FieldRef};
use bumpalo::Bump;

use super::taken::contains;
use crate::error::{ExportError, Result};
use crate::expr::datum::Datum;
use crate::expr::json::{self, Rules};
use crate::expr::{Type, convert, spell};
use crate::table::Field;
use crate::table::column::{ColumnType, Value};

pub struct Built<'a> {
    field: &'a Field,
    data_type: Type,
}

impl<'a> Built<'a> {
    /// The cells have this type, or are text that spells it.
    pub fn new(field: &'a Field, data_type: Type) -> Self {
        Self { field, data_type }
    }

    pub fn field(&self) -> Result<FieldRef> {
        let (empty, _) = self.array(&[], usize::MAX)?.expect("no rows need no room");
        Ok(field_of(&self.field.name, &empty, true))
    }

    /// With the bytes that it spells out to, unless they are more than `room`.
    pub fn array(&self, rows: &[u32], room: usize) -> Result<Option<(ArrayRef, usize)>> {
        if let (Type::Timestamp, Ok(exact @ DataType::Timestamp(..))) = (&self.data_type, self.field.exact_type.parse())
        {
            return Ok((8 * rows.len() <= room).then(|| (self.times(rows, exact), 8 * rows.len())));
        }
        let arena = Bump::new();
        let values = self.values(rows, &arena)?;
        let bytes = values.iter().map(weight).sum::<u64>();
        Ok((bytes <= room as u64).then(|| (array_of(&values, &self.data_type, self.zone()), bytes as usize)))
    }

    /// Times that had no zone in any file get none.
    fn zone(&self) -> Option<&'static str> {
        let has_zone = |own: &DataType| contains(own, &|part| matches!(part, DataType::Timestamp(_, Some(_))));
        (self.field.file_types.is_empty() || self.field.file_types.iter().any(has_zone)).then_some("UTC")
    }

    /// In their own unit and zone, which Spark's one type of timestamp doesn't tell.
    fn times(&self, rows: &[u32], exact: DataType) -> ArrayRef {
        let ticks = self.field.cells.values(rows).into_iter();
        let ticks = Int64Array::from_iter(ticks.map(|it| if let Value::Int(ticks) = it { Some(ticks) } else { None }));
        make_array(ticks.into_data().into_builder().data_type(exact).build().expect("times are held as integers"))
    }

    fn values<'v>(&'v self, rows: &[u32], arena: &'v Bump) -> Result<Vec<Datum<'v>>> {
        if self.field.kind != ColumnType::Text || matches!(self.data_type, Type::String | Type::Null | Type::Opaque) {
            return convert::values(self.field, &self.data_type, rows, arena);
        }
        let rules = Rules { keeps_spelling: true, ..Rules::default() };
        let read = |text: Datum<'v>| match text {
            Datum::Text(text) if self.data_type.is_time() => json::read_string(text, &self.data_type, &rules, arena),
            Datum::Text(text) => json::read_by(text, &self.data_type, &rules, arena),
            null => Ok(null),
        };
        let texts = convert::values(self.field, &Type::String, rows, arena)?;
        let values = texts.into_iter().map(read).collect::<std::result::Result<_, _>>();
        values.map_err(|_| ExportError::not_writable("typed values", format!("{} has no one type", self.field.name)))
    }
}

fn weight(value: &Datum) -> u64 {
    4 + match value {
        Datum::Text(text) => text.len() as u64,
        Datum::Bytes(bytes) => bytes.len() as u64,
        Datum::List(items) => items.iter().map(weight).sum(),
        _ => 4,
    }
}

fn field_of(name: &str, array: &ArrayRef, is_nullable: bool) -> FieldRef {
    Arc::new(arrow_schema::Field::new(name, array.data_type().clone(), is_nullable))
}

fn array_of(values: &[Datum], data_type: &Type, zone: Option<&str>) -> ArrayRef {
    let present = values.iter().map(|&value| (!value.is_null()).then_some(value));
    let ints = || Int64Array::from_iter(present.clone().map(|value| Some(value?.int())));
    let floats = || Float64Array::from_iter(present.clone().map(|value| Some(value?.float())));
    let nulls = || Some(NullBuffer::from_iter(values.iter().map(|value| !value.is_null())));
    let lists = present.clone().map(|value| value.map_or(&[][..], Datum::list));
    let offsets = || OffsetBuffer::from_lengths(lists.clone().map(<[_]>::len));
    let items = || Vec::from_iter(lists.clone().flatten().copied());
    match data_type {
        Type::Boolean => Arc::new(BooleanArray::from_iter(present.map(|value| Some(value?.bool())))),
        Type::Tinyint => Arc::new(ints().unary::<_, types::Int8Type>(|number| number as i8)),
        Type::Smallint => Arc::new(ints().unary::<_, types::Int16Type>(|number| number as i16)),
        Type::Int => Arc::new(ints().unary::<_, types::Int32Type>(|number| number as i32)),
        Type::Bigint => Arc::new(ints()),
        Type::Date => Arc::new(ints().unary::<_, types::Date32Type>(|days| days as i32)),
        Type::Timestamp => {
            Arc::new(ints().reinterpret_cast::<types::TimestampMicrosecondType>().with_timezone_opt(zone))
        }
        Type::Float => Arc::new(floats().unary::<_, types::Float32Type>(|number| number as f32)),
        Type::Double => Arc::new(floats()),
        &Type::Decimal(precision, scale) => {
            let digits = Decimal128Array::from_iter(present.map(|value| Some(value?.decimal())));
            Arc::new(digits.with_data_type(DataType::Decimal128(precision, scale as i8)))
        }
        Type::Binary => Arc::new(BinaryArray::from_iter(present.map(|value| Some(value?.bytes())))),
        Type::Array(item) => {
            let items = array_of(&items(), item, zone);
            Arc::new(ListArray::new(field_of("element", &items, true), offsets(), items, nulls()))
        }
        Type::Struct(members) => {
            let members = members.iter().map(|(name, member)| (&**name, member, true));
            Arc::new(struct_of(values, &Vec::from_iter(members), nulls(), zone))
        }
        Type::Map(entry) => {
            let entries = struct_of(&items(), &[("key", &entry[0], false), ("value", &entry[1], true)], None, zone);
            let field = arrow_schema::Field::new("key_value", entries.data_type().clone(), false);
            Arc::new(MapArray::new(field.into(), offsets(), entries, nulls(), false))
        }
        Type::String | Type::Null | Type::Opaque | Type::Interval(..) => {
            let bytes = values.iter().map(|value| if let Datum::Text(text) = value { text.len() } else { 0 }).sum();
            let mut texts = builder::StringBuilder::with_capacity(values.len(), bytes);
            values.iter().for_each(|&value| match value {
                Datum::Null => texts.append_null(),
                Datum::Text(text) => texts.append_value(text),
                other => texts.append_value(spell::plain(other, data_type)),
            });
            Arc::new(texts.finish())
        }
    }
}

/// A member is its name, its type, and whether it may be null.
fn struct_of(
    values: &[Datum],
    members: &[(&str, &Type, bool)],
    nulls: Option<NullBuffer>,
    zone: Option<&str>,
) -> StructArray {
    let member = |(place, &(name, data_type, is_nullable)): (usize, &(&str, &Type, bool))| {
        let own = values.iter().map(|&value| if value.is_null() { value } else { value.list()[place] });
        let array = array_of(&Vec::from_iter(own), data_type, zone);
        (field_of(name, &array, is_nullable), array)
    };
    let (fields, arrays): (Vec<_>, Vec<_>) = members.iter().enumerate().map(member).unzip();
    StructArray::try_new_with_length(fields.into(), arrays, nulls, values.len()).expect("each member has every row")
}
