//! Typed arrays from the texts of their values.

use std::borrow::Cow;
use std::sync::Arc;

use arrow_array::{Array, ArrayRef, BinaryArray, BinaryViewArray, BooleanArray, StringArray, StringViewArray};
use arrow_array::{make_array, new_null_array};
use arrow_buffer::{MutableBuffer, NullBuffer};
use arrow_schema::{DataType, TimeUnit};

use crate::values::casts;
use crate::values::interval::DAY;
use crate::values::number::{self, DecimalMark};

/// None if some text is no value of that type.
pub fn array(data_type: &DataType, texts: &[Option<Cow<str>>]) -> Option<ArrayRef> {
    let cells = || texts.iter().map(Option::as_deref);
    if cells().all(|cell| cell.is_none()) {
        return Some(new_null_array(data_type, texts.len()));
    }
    Some(match data_type {
        DataType::Utf8 => Arc::new(StringArray::from_iter(cells())),
        DataType::Utf8View => Arc::new(StringViewArray::from_iter(cells())),
        DataType::Binary => Arc::new(BinaryArray::from_iter(cells())),
        DataType::BinaryView => Arc::new(BinaryViewArray::from_iter(cells())),
        DataType::Boolean => {
            let flags = cells().map(|cell| cell.map_or(Some(None), |text| casts::boolean(text).map(Some)));
            Arc::new(BooleanArray::from(flags.collect::<Option<Vec<_>>>()?))
        }
        _ => {
            let (width, mut values) = (data_type.primitive_width()?, MutableBuffer::new(0));
            for cell in cells() {
                let bits = cell.map_or(Some(0), |text| bits(data_type, text.trim()))?;
                values.extend_from_slice(bits.to_le_bytes().get(..width)?);
            }
            let nulls = NullBuffer::from_iter(cells().map(|cell| cell.is_some()));
            let data = new_null_array(data_type, 0).to_data().into_builder();
            make_array(data.len(texts.len()).buffers(vec![values.into()]).nulls(Some(nulls)).build().ok()?)
        }
    })
}

/// A value of a fixed width, in the low bytes.
fn bits(data_type: &DataType, text: &str) -> Option<i128> {
    use DataType::*;
    Some(match data_type {
        Int8 => text.parse::<i8>().ok()?.into(),
        Int16 => text.parse::<i16>().ok()?.into(),
        Int32 => text.parse::<i32>().ok()?.into(),
        Int64 => text.parse::<i64>().ok()?.into(),
        Float32 => (casts::double(text)? as f32).to_bits().into(),
        Float64 => casts::double(text)?.to_bits().into(),
        Decimal128(_, scale) => number::parse(text, DecimalMark::Point)?.rounded_wide((*scale).into())?,
        Date32 => (casts::date(text)?.0 / DAY).into(),
        Timestamp(TimeUnit::Microsecond, _) => casts::timestamp(text)?.into(),
        Time64(TimeUnit::Microsecond) => casts::timestamp(&format!("1970-01-01 {text}")).filter(|&it| it < DAY)?.into(),
        _ => return None,
    })
}
