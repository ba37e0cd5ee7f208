//! Rows of a file's own arrays, in the type that the file declares.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{
    Int32Type, Time32MillisecondType, Time32SecondType, TimestampMillisecondType, TimestampSecondType,
};
use arrow_array::*;
use arrow_schema::{ArrowError, DataType, FieldRef, IntervalUnit, TimeUnit};
use arrow_select::concat::concat;

use super::Target;
use crate::error::Result;
use crate::read::arrow::cells;
use crate::table::arrays::{Arrays, children};
use crate::table::column::Value;
use crate::write::column::SheetColumn;

type Arrow<T> = std::result::Result<T, ArrowError>;

pub struct Taken<'a> {
    column: &'a SheetColumn,
    arrays: &'a Arrays,
    target: Target,
    data_type: DataType,
    /// All the sheet's rows. An Arrow file has one dictionary for a column, where its source may have had many.
    whole: Option<ArrayRef>,
}

impl<'a> Taken<'a> {
    /// None if the target has no such type.
    pub fn new(column: &'a SheetColumn, arrays: &'a Arrays, rows: &[u32], target: Target) -> Result<Option<Self>> {
        let declared = arrays.declared.data_type();
        if target == Target::Parquet && contains(declared, &is_beyond_parquet) {
            return Ok(None);
        }
        let data_type = fitted(declared, target, column.has_several_files);
        let mut taken = Self { column, arrays, target, data_type, whole: None };
        if target == Target::Arrow && contains(declared, &|part| matches!(part, DataType::Dictionary(..))) {
            taken.whole = Some(taken.joined(&column.pieces(arrays, rows)?)?);
        }
        Ok(Some(taken))
    }

    pub fn field(&self) -> FieldRef {
        let declared = self.arrays.declared.as_ref().clone();
        declared.with_name(&self.column.field.name).with_data_type(self.data_type.clone()).into()
    }

    /// `done` of the sheet's rows come before these.
    pub fn array(&self, rows: &[u32], done: usize, room: usize) -> Result<Option<(ArrayRef, usize)>> {
        if let Some(whole) = &self.whole {
            return Ok(Some((whole.slice(done, rows.len()), 0)));
        }
        let pieces = self.column.pieces(self.arrays, rows)?;
        let bytes = pieces.iter().map(weight).sum::<u64>();
        (bytes <= room as u64).then(|| Ok((self.joined(&pieces)?, bytes as usize))).transpose()
    }

    fn joined(&self, pieces: &[ArrayRef]) -> Result<ArrayRef> {
        let pieces = pieces.iter().map(|piece| converted(piece, &self.data_type)).collect::<Arrow<Vec<_>>>();
        let joined = pieces.and_then(|pieces| match &pieces[..] {
            [] => Ok(new_empty_array(&self.data_type)),
            _ => concat(&Vec::from_iter(pieces.iter().map(AsRef::as_ref))),
        });
        joined.map_err(|cause| self.target.refused(cause))
    }
}

pub fn contains(data_type: &DataType, test: &dyn Fn(&DataType) -> bool) -> bool {
    test(data_type) || children(data_type).iter().any(|child| contains(child.data_type(), test))
}

fn is_beyond_parquet(data_type: &DataType) -> bool {
    match data_type {
        DataType::Struct(members) => members.is_empty(),
        other => matches!(other, DataType::Union(..) | DataType::Interval(IntervalUnit::MonthDayNano)),
    }
}

/// Parquet has no times in seconds. The words of several files may be too many for the keys that served each.
fn fitted(data_type: &DataType, target: Target, has_several_files: bool) -> DataType {
    use DataType::*;
    let inner = |field: &FieldRef| {
        Arc::new(field.as_ref().clone().with_data_type(fitted(field.data_type(), target, has_several_files)))
    };
    match data_type {
        Timestamp(TimeUnit::Second, zone) if target == Target::Parquet => {
            Timestamp(TimeUnit::Millisecond, zone.clone())
        }
        Time32(TimeUnit::Second) if target == Target::Parquet => Time32(TimeUnit::Millisecond),
        Dictionary(_, values) if has_several_files => Dictionary(Int32.into(), values.clone()),
        List(item) => List(inner(item)),
        LargeList(item) => LargeList(inner(item)),
        FixedSizeList(item, size) => FixedSizeList(inner(item), *size),
        Map(entries, sorted) => Map(inner(entries), *sorted),
        Struct(members) => Struct(members.iter().map(inner).collect()),
        other => other.clone(),
    }
}

/// The bytes of an array once its views, dictionaries and runs are spelled out.
fn weight(array: &ArrayRef) -> u64 {
    let data = array.to_data();
    match array.data_type() {
        DataType::Utf8View | DataType::BinaryView => {
            data.buffer::<u128>(0)[..data.len()].iter().map(|&view| 4 + u64::from(view as u32)).sum()
        }
        DataType::Dictionary(..) | DataType::RunEndEncoded(..) => {
            let cells = cells::of(array);
            let length = |row| if let Value::Bytes(bytes) = cells.value(row) { bytes.len() as u64 } else { 4 };
            (0..array.len()).map(|row| 4 + length(row)).sum()
        }
        _ => {
            let inside = data.child_data().iter().map(|child| weight(&make_array(child.clone())));
            data.buffers().iter().map(|buffer| buffer.len() as u64).chain(inside).sum()
        }
    }
}

/// From the type in which it is held. Views that stay are compacted, or they would bring every row's bytes.
fn converted(array: &ArrayRef, wanted: &DataType) -> Arrow<ArrayRef> {
    use DataType::*;
    Ok(match (array.data_type(), wanted) {
        (Utf8View, Utf8) => Arc::new(StringArray::from_iter(array.as_string_view())),
        (Utf8View, LargeUtf8) => Arc::new(LargeStringArray::from_iter(array.as_string_view())),
        (Utf8View, _) => Arc::new(array.as_string_view().gc()),
        (BinaryView, Binary) => Arc::new(BinaryArray::from_iter(array.as_binary_view())),
        (BinaryView, LargeBinary) => Arc::new(LargeBinaryArray::from_iter(array.as_binary_view())),
        (BinaryView, _) => Arc::new(array.as_binary_view().gc()),
        (Timestamp(TimeUnit::Second, _), Timestamp(TimeUnit::Millisecond, zone)) => {
            let seconds = array.as_primitive::<TimestampSecondType>();
            let millis = seconds.try_unary::<_, TimestampMillisecondType, _>(|seconds| seconds.mul_checked(1000))?;
            Arc::new(millis.with_timezone_opt(zone.clone()))
        }
        (Time32(TimeUnit::Second), Time32(TimeUnit::Millisecond)) => {
            let seconds = array.as_primitive::<Time32SecondType>();
            Arc::new(seconds.try_unary::<_, Time32MillisecondType, _>(|seconds| seconds.mul_checked(1000))?)
        }
        (Dictionary(own, _), Dictionary(keys, _)) if own != keys => {
            let own = cells::of(&array.as_any_dictionary().keys().slice(0, array.len()));
            let key = |row| if let Value::Int(key) = own.value(row) { Some(key as i32) } else { None };
            let values = array.as_any_dictionary().values().clone();
            Arc::new(DictionaryArray::<Int32Type>::try_new((0..array.len()).map(key).collect(), values)?)
        }
        _ if children(wanted).is_empty() => array.clone(),
        _ => {
            let data = array.to_data();
            let inside = data.child_data().iter().zip(children(wanted)).map(|(child, field)| {
                converted(&make_array(child.clone()), field.data_type()).map(|child| child.to_data())
            });
            let inside = inside.collect::<Arrow<_>>()?;
            make_array(data.into_builder().data_type(wanted.clone()).child_data(inside).build()?)
        }
    })
}
