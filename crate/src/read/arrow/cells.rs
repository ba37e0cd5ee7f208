//! Each Arrow type's comparable value and plain spelling. Timestamps are spelled in UTC, whatever their zone.

use std::borrow::Cow;
use std::hint::select_unpredictable;
use std::rc::Rc;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, ArrayRef, FixedSizeBinaryArray};
use arrow_buffer::{ArrowNativeType, NullBuffer, ScalarBuffer, i256};
use arrow_schema::{DataType, Field, IntervalUnit};

use super::spell::{self, Ticks, formatted};
use super::{is_uuid, nested, tick_nanos, unit_nanos};
use crate::table::block::{BorrowedTexts, Spans};
use crate::table::column::{Column, ColumnRef, MISSING, Nulls, Value};
use crate::values::number::spell_decimal;

/// UUIDs are text, so that they meet the same ids in a CSV file.
pub fn of_field(field: &Field, array: &ArrayRef) -> ColumnRef {
    if is_uuid(field) { Rc::new(Uuids(array.as_fixed_size_binary().clone())) } else { of(array) }
}

struct Uuids(FixedSizeBinaryArray);

impl Column for Uuids {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        let uuid = uuid::Uuid::from_slice(self.0.value(row)).ok().filter(|_| self.0.is_valid(row))?;
        Some(String::from(uuid.hyphenated().encode_lower(&mut uuid::Uuid::encode_buffer())).into())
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

    fn numbers(&self, rows: &[u32]) -> Option<Vec<i64>> {
        Some(self.0.numbers(&[0])?.repeat(rows.len()))
    }

    fn spell(&self, rows: &[u32], out: &mut String) -> Option<Spans> {
        Some(vec![self.0.spell(&[0], out)?.pop()?; rows.len()])
    }
}

pub fn of(array: &ArrayRef) -> ColumnRef {
    use DataType::*;
    let tick = Ticks::of(match array.data_type() {
        Time32(unit) | Time64(unit) => unit_nanos(*unit),
        other => tick_nanos(other).unwrap_or(1),
    });
    match *array.data_type() {
        Null => Rc::new(Nulls),
        Boolean => {
            let booleans = array.as_boolean().clone();
            scalars(array, move |row| booleans.value(row), |flag| Value::Int(flag.into()), debug)
        }
        Int8 => integers::<i8>(array, Box::new(spell::integer)),
        Int16 => integers::<i16>(array, Box::new(spell::integer)),
        Int32 => integers::<i32>(array, Box::new(spell::integer)),
        Int64 => integers::<i64>(array, Box::new(spell::integer)),
        UInt8 => integers::<u8>(array, Box::new(spell::integer)),
        UInt16 => integers::<u16>(array, Box::new(spell::integer)),
        UInt32 => integers::<u32>(array, Box::new(spell::integer)),
        UInt64 => natives(array, |number: u64| Value::Int(number as i64 ^ i64::MIN), debug),
        Float16 => {
            type Half = <Float16Type as ArrowPrimitiveType>::Native;
            natives(array, |half: Half| Value::of_float(half.to_f64()), |half, out| debug(half.to_f32(), out))
        }
        Float32 => natives(array, |number: f32| Value::of_float(number.into()), debug),
        Float64 => natives(array, Value::of_float, spell::float),
        Decimal32(_, scale) => integers::<i32>(array, Box::new(decimal(scale))),
        Decimal64(_, scale) => integers::<i64>(array, Box::new(decimal(scale))),
        Decimal128(_, scale) => natives(array, |digits: i128| signed_bytes(digits.to_be_bytes()), decimal(scale)),
        Decimal256(_, scale) => natives(array, |digits: i256| signed_bytes(digits.to_be_bytes()), decimal(scale)),
        Date32 => integers::<i32>(array, Box::new(move |days, out| tick.date(days, out))),
        Date64 => integers::<i64>(array, Box::new(move |millis, out| tick.date(millis, out))),
        Timestamp(..) => integers::<i64>(array, Box::new(move |ticks, out| tick.instant(ticks, out))),
        Time32(_) => integers::<i32>(array, Box::new(move |ticks, out| tick.clock(ticks, out))),
        Time64(_) => integers::<i64>(array, Box::new(move |ticks, out| tick.clock(ticks, out))),
        Duration(unit) => {
            integers::<i64>(array, Box::new(move |ticks, out| formatted(format_args!("{ticks} {unit}"), out)))
        }
        Interval(IntervalUnit::YearMonth) => {
            integers::<i32>(array, Box::new(|months, out| formatted(format_args!("{months} months"), out)))
        }
        Interval(IntervalUnit::DayTime) => natives(
            array,
            |span: IntervalDayTime| Value::Int(i64::from(span.days) * 86_400_000 + i64::from(span.milliseconds)),
            |span, out| formatted(format_args!("{} days {} ms", span.days, span.milliseconds), out),
        ),
        Interval(IntervalUnit::MonthDayNano) => natives(
            array,
            |span: IntervalMonthDayNano| {
                crate::table::column::tuple([span.months.into(), span.days.into(), span.nanoseconds].map(Value::Int))
            },
            |IntervalMonthDayNano { months, days, nanoseconds }, out| {
                formatted(format_args!("{months} months {days} days {nanoseconds} ns"), out);
            },
        ),
        Utf8 => strings(array.as_string::<i32>(), |array, row| array.value(row)),
        LargeUtf8 => strings(array.as_string::<i64>(), |array, row| array.value(row)),
        Utf8View => strings(array.as_string_view(), |array, row| array.value(row)),
        Binary => Rc::new(Binaries(array.as_binary::<i32>().clone(), |array, row| array.value(row))),
        LargeBinary => Rc::new(Binaries(array.as_binary::<i64>().clone(), |array, row| array.value(row))),
        BinaryView => Rc::new(Binaries(array.as_binary_view().clone(), |array, row| array.value(row))),
        FixedSizeBinary(_) => Rc::new(Binaries(array.as_fixed_size_binary().clone(), |array, row| array.value(row))),
        _ => nested::of(array),
    }
}

fn debug(value: impl std::fmt::Debug, out: &mut String) {
    formatted(format_args!("{value:?}"), out);
}

fn decimal<T: ToString>(scale: i8) -> impl Fn(T, &mut String) {
    move |digits, out| out.push_str(&spell_decimal(digits.to_string(), scale))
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

/// Boxed, so that all types of one width share their code.
type SpellInteger = Box<dyn Fn(i64, &mut String)>;

fn integers<T: ArrowNativeType + Into<i64>>(array: &ArrayRef, spell: SpellInteger) -> ColumnRef {
    let values = native_values::<T>(array);
    scalars(array, move |row| values[row].into(), Value::Int, spell)
}

fn natives<T: ArrowNativeType>(
    array: &ArrayRef,
    value: impl Fn(T) -> Value<'static> + 'static,
    spell: impl Fn(T, &mut String) + 'static,
) -> ColumnRef {
    let values = native_values::<T>(array);
    scalars(array, move |row| values[row], value, spell)
}

fn scalars<T>(
    array: &ArrayRef,
    get: impl Fn(usize) -> T + 'static,
    value: impl Fn(T) -> Value<'static> + 'static,
    spell: impl Fn(T, &mut String) + 'static,
) -> ColumnRef {
    Rc::new(Scalars { nulls: nulls_of(array), get, value, spell })
}

pub fn nulls_of(array: &dyn Array) -> Option<NullBuffer> {
    array.nulls().filter(|nulls| nulls.null_count() > 0).cloned()
}

/// Puts `null` in the places of those `rows` that are null.
fn blank_nulls<T: Copy>(cells: &mut [T], rows: &[u32], nulls: Option<&NullBuffer>, null: T) {
    let Some(nulls) = nulls else { return };
    for (cell, &row) in cells.iter_mut().zip(rows) {
        *cell = select_unpredictable(nulls.is_valid(row as usize), *cell, null);
    }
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

impl<T, G: Fn(usize) -> T, V: Fn(T) -> Value<'static>, S: Fn(T, &mut String)> Column for Scalars<G, V, S> {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        // Room for a timestamp.
        let mut text = is_valid(&self.nulls, row).then(|| String::with_capacity(32))?;
        (self.spell)((self.get)(row), &mut text);
        Some(text.into())
    }

    fn value(&self, row: usize) -> Value<'_> {
        if is_valid(&self.nulls, row) { (self.value)((self.get)(row)) } else { Value::Null }
    }

    fn numbers(&self, rows: &[u32]) -> Option<Vec<i64>> {
        let mut numbers = vec![0; rows.len()];
        for (number, &row) in numbers.iter_mut().zip(rows) {
            match (self.value)((self.get)(row as usize)) {
                Value::Int(own) if own != MISSING => *number = own,
                _ => return None,
            }
        }
        blank_nulls(&mut numbers, rows, self.nulls.as_ref(), MISSING);
        Some(numbers)
    }

    fn spell(&self, rows: &[u32], out: &mut String) -> Option<Spans> {
        Some(spell::each(rows, &self.nulls, out, &mut |place, out| (self.spell)((self.get)(rows[place] as usize), out)))
    }
}

fn strings<A: Array + Clone + 'static>(array: &A, get: impl Fn(&A, usize) -> &str + 'static) -> ColumnRef {
    Rc::new(Strings(array.clone(), get))
}

struct Strings<A, G>(A, G);

impl<A: Array, G: Fn(&A, usize) -> &str> Column for Strings<A, G> {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.0.is_valid(row).then(|| self.1(&self.0, row).into())
    }

    fn borrow_texts(&self, rows: &[u32]) -> Option<BorrowedTexts<'_>> {
        let mut texts = Vec::from_iter(rows.iter().map(|&row| Some(self.1(&self.0, row as usize))));
        blank_nulls(&mut texts, rows, self.0.nulls(), None);
        Some(texts)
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
