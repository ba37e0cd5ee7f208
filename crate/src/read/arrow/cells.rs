//! Each Arrow type's comparable value and plain spelling. Timestamps are spelled in UTC, whatever their zone.

use std::borrow::Cow;
use std::rc::Rc;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, ArrayRef, FixedSizeBinaryArray};
use arrow_buffer::{ArrowNativeType, NullBuffer, ScalarBuffer, i256};
use arrow_schema::{DataType, Field, IntervalUnit};

use super::{is_uuid, nested, tick_nanos, unit_nanos};
use crate::table::block::BorrowedTexts;
use crate::table::column::{Column, ColumnRef, Nulls, Value};
use crate::values::number::spell_decimal;
use crate::values::time::{spell_clock, spell_date};

/// UUIDs are text, so that they meet the same ids in a CSV file.
pub fn of_field(field: &Field, array: &ArrayRef) -> ColumnRef {
    if is_uuid(field) { Rc::new(Uuids(array.as_fixed_size_binary().clone())) } else { of(array) }
}

struct Uuids(FixedSizeBinaryArray);

impl Column for Uuids {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        let uuid = uuid::Uuid::from_slice(self.0.value(row)).ok().filter(|_| self.0.is_valid(row))?;
        Some(uuid.to_string().into())
    }
}

/// The first cell of `cells`, in every row.
pub fn repeated(cells: ColumnRef) -> ColumnRef {
    Rc::new(Repeated(cells))
}

struct Repeated(ColumnRef);

impl Column for Repeated {
    fn text(&self, _: usize) -> Option<Cow<'_, str>> {
        self.0.text(0)
    }

    fn value(&self, _: usize) -> Value<'_> {
        self.0.value(0)
    }

    fn member(&self, name: &str) -> Option<ColumnRef> {
        self.0.member(name).map(repeated)
    }

    fn borrow_texts(&self, rows: &[u32]) -> Option<BorrowedTexts<'_>> {
        Some(self.0.borrow_texts(&[0])?.repeat(rows.len()))
    }
}

pub fn of(array: &ArrayRef) -> ColumnRef {
    use DataType::*;
    let tick = tick_nanos(array.data_type()).unwrap_or(1);
    match *array.data_type() {
        Null => Rc::new(Nulls),
        Boolean => {
            let booleans = array.as_boolean().clone();
            scalars(array, move |row| booleans.value(row), |flag| Value::Int(flag.into()), |flag| flag.to_string())
        }
        Int8 => integers::<i8>(array, spell_integer),
        Int16 => integers::<i16>(array, spell_integer),
        Int32 => integers::<i32>(array, spell_integer),
        Int64 => integers::<i64>(array, spell_integer),
        UInt8 => integers::<u8>(array, spell_integer),
        UInt16 => integers::<u16>(array, spell_integer),
        UInt32 => integers::<u32>(array, spell_integer),
        UInt64 => natives(array, |number: u64| Value::Int(number as i64 ^ i64::MIN), |number| number.to_string()),
        Float16 => {
            type Half = <Float16Type as ArrowPrimitiveType>::Native;
            natives(array, |half: Half| Value::of_float(half.to_f64()), |half| format!("{:?}", half.to_f32()))
        }
        Float32 => natives(array, |number: f32| Value::of_float(number.into()), |number| format!("{number:?}")),
        Float64 => natives(array, Value::of_float, |number| format!("{number:?}")),
        Decimal32(_, scale) => integers::<i32>(array, move |digits| spell_decimal(digits.to_string(), scale)),
        Decimal64(_, scale) => integers::<i64>(array, move |digits| spell_decimal(digits.to_string(), scale)),
        Decimal128(_, scale) => natives(
            array,
            |digits: i128| signed_bytes(digits.to_be_bytes()),
            move |digits| spell_decimal(digits.to_string(), scale),
        ),
        Decimal256(_, scale) => natives(
            array,
            |digits: i256| signed_bytes(digits.to_be_bytes()),
            move |digits| spell_decimal(digits.to_string(), scale),
        ),
        Date32 => integers::<i32>(array, move |days| spell_instant(days, tick).0),
        Date64 => integers::<i64>(array, move |millis| spell_instant(millis, tick).0),
        Timestamp(..) => integers::<i64>(array, move |ticks| <[String; 2]>::from(spell_instant(ticks, tick)).join(" ")),
        Time32(unit) => integers::<i32>(array, move |ticks| spell_instant(ticks, unit_nanos(unit)).1),
        Time64(unit) => integers::<i64>(array, move |ticks| spell_instant(ticks, unit_nanos(unit)).1),
        Duration(unit) => integers::<i64>(array, move |ticks| format!("{ticks} {unit}")),
        Interval(IntervalUnit::YearMonth) => integers::<i32>(array, |months| format!("{months} months")),
        Interval(IntervalUnit::DayTime) => natives(
            array,
            |span: IntervalDayTime| Value::Int(i64::from(span.days) * 86_400_000 + i64::from(span.milliseconds)),
            |span| format!("{} days {} ms", span.days, span.milliseconds),
        ),
        Interval(IntervalUnit::MonthDayNano) => natives(
            array,
            |span: IntervalMonthDayNano| {
                crate::table::column::tuple([span.months.into(), span.days.into(), span.nanoseconds].map(Value::Int))
            },
            |span| format!("{} months {} days {} ns", span.months, span.days, span.nanoseconds),
        ),
        Utf8 => Rc::new(Strings(array.as_string::<i32>().clone(), |array, row| array.value(row))),
        LargeUtf8 => Rc::new(Strings(array.as_string::<i64>().clone(), |array, row| array.value(row))),
        Utf8View => Rc::new(Strings(array.as_string_view().clone(), |array, row| array.value(row))),
        Binary => Rc::new(Binaries(array.as_binary::<i32>().clone(), |array, row| array.value(row))),
        LargeBinary => Rc::new(Binaries(array.as_binary::<i64>().clone(), |array, row| array.value(row))),
        BinaryView => Rc::new(Binaries(array.as_binary_view().clone(), |array, row| array.value(row))),
        FixedSizeBinary(_) => Rc::new(Binaries(array.as_fixed_size_binary().clone(), |array, row| array.value(row))),
        _ => nested::of(array),
    }
}

fn spell_integer(number: i64) -> String {
    number.to_string()
}

/// The date and the time of day.
fn spell_instant(ticks: i64, tick_nanos: i64) -> (String, String) {
    let ticks_a_day = 86_400_000_000_000 / tick_nanos;
    let midnight = ticks.div_euclid(ticks_a_day).saturating_mul(86_400_000_000);
    (spell_date(midnight), spell_clock(ticks.rem_euclid(ticks_a_day) * tick_nanos))
}

fn signed_bytes<const N: usize>(mut big_endian: [u8; N]) -> Value<'static> {
    big_endian[0] ^= 0x80;
    Value::Bytes(big_endian.to_vec().into())
}

/// The array's values as plain numbers, whichever logical type they have.
pub fn native_values<T: ArrowNativeType>(array: &dyn Array) -> ScalarBuffer<T> {
    let data = array.to_data();
    ScalarBuffer::new(data.buffers()[0].clone(), data.offset(), data.len())
}

fn integers<T: ArrowNativeType + Into<i64>>(array: &ArrayRef, spell: impl Fn(i64) -> String + 'static) -> ColumnRef {
    let values = native_values::<T>(array);
    scalars(array, move |row| values[row].into(), Value::Int, spell)
}

fn natives<T: ArrowNativeType>(
    array: &ArrayRef,
    value: impl Fn(T) -> Value<'static> + 'static,
    spell: impl Fn(T) -> String + 'static,
) -> ColumnRef {
    let values = native_values::<T>(array);
    scalars(array, move |row| values[row], value, spell)
}

fn scalars<T>(
    array: &ArrayRef,
    get: impl Fn(usize) -> T + 'static,
    value: impl Fn(T) -> Value<'static> + 'static,
    spell: impl Fn(T) -> String + 'static,
) -> ColumnRef {
    Rc::new(Scalars { nulls: array.nulls().cloned(), get, value, spell })
}

pub fn is_valid(nulls: &Option<NullBuffer>, row: usize) -> bool {
    nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row))
}

struct Scalars<G, V, S> {
    nulls: Option<NullBuffer>,
    get: G,
    value: V,
    spell: S,
}

impl<T, G: Fn(usize) -> T, V: Fn(T) -> Value<'static>, S: Fn(T) -> String> Column for Scalars<G, V, S> {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        is_valid(&self.nulls, row).then(|| (self.spell)((self.get)(row)).into())
    }

    fn value(&self, row: usize) -> Value<'_> {
        if is_valid(&self.nulls, row) { (self.value)((self.get)(row)) } else { Value::Null }
    }
}

struct Strings<A>(A, fn(&A, usize) -> &str);

impl<A: Array> Column for Strings<A> {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.0.is_valid(row).then(|| self.1(&self.0, row).into())
    }

    fn borrow_texts(&self, rows: &[u32]) -> Option<BorrowedTexts<'_>> {
        Some(rows.iter().map(|&row| self.0.is_valid(row as usize).then(|| self.1(&self.0, row as usize))).collect())
    }
}

struct Binaries<A>(A, fn(&A, usize) -> &[u8]);

impl<A: Array> Column for Binaries<A> {
    /// Kafka keys and older Parquet strings are binary that holds text. Other bytes show as `\xff`.
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        let bytes = self.0.is_valid(row).then(|| self.1(&self.0, row))?;
        let text =
            str::from_utf8(bytes).ok().filter(|text| !text.contains(|c: char| c.is_control() && !c.is_whitespace()));
        Some(text.map_or_else(|| bytes.escape_ascii().to_string().into(), Cow::Borrowed))
    }

    fn value(&self, row: usize) -> Value<'_> {
        if self.0.is_valid(row) { Value::Bytes(self.1(&self.0, row).into()) } else { Value::Null }
    }
}
