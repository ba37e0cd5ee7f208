//! A cell as keys and orderings compare it.

use std::borrow::Cow;

use super::bytes::same_bytes;

/// Stands for null among whole numbers, and orders before them all.
pub const MISSING: i64 = i64::MIN;

/// A cell in comparable form: within one column, `==` and `<` are Spark's.
#[derive(Debug, Clone, Eq, PartialOrd, Ord)]
pub enum Value<'a> {
    Null,
    Int(i64),
    Bytes(Cow<'a, [u8]>),
}

impl PartialEq for Value<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bytes(a), Self::Bytes(b)) => same_bytes(a, b),
            (Self::Int(a), Self::Int(b)) => a == b,
            (a, b) => a.is_null() && b.is_null(),
        }
    }
}

impl<'a> Value<'a> {
    #[inline]
    pub fn of_text(text: Option<Cow<'a, str>>) -> Self {
        match text {
            None => Self::Null,
            Some(Cow::Borrowed(text)) => Self::Bytes(Cow::Borrowed(text.as_bytes())),
            Some(Cow::Owned(text)) => Self::Bytes(Cow::Owned(text.into_bytes())),
        }
    }

    #[inline(always)]
    pub fn of_number(number: i64) -> Self {
        if number == MISSING { Self::Null } else { Self::Int(number) }
    }

    /// `-0.0` equals `0.0`; every NaN is the same, largest number.
    pub fn of_float(number: f64) -> Self {
        let bits = (number + 0.0).to_bits() as i64;
        Self::Int(if number.is_nan() { i64::MAX } else { bits ^ ((bits >> 63) & i64::MAX) })
    }

    #[inline(always)]
    pub fn borrowed(&self) -> Value<'_> {
        match self {
            Self::Null => Value::Null,
            Self::Int(number) => Value::Int(*number),
            Self::Bytes(bytes) => Value::Bytes(Cow::Borrowed(bytes)),
        }
    }

    #[cfg(feature = "full")]
    #[inline]
    pub fn into_owned(self) -> Value<'static> {
        match self {
            Self::Null => Value::Null,
            Self::Int(number) => Value::Int(number),
            Self::Bytes(bytes) => Value::Bytes(Cow::Owned(bytes.into_owned())),
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }
}

/// The least and the greatest of the numbers that are not `MISSING`.
#[inline(never)]
pub fn range(numbers: &[i64]) -> [i64; 2] {
    // Less one, `MISSING` wraps round to the greatest of all.
    let widen = |[least, most]: [i64; 2], &number: &i64| [least.min(number.wrapping_sub(1)), most.max(number)];
    let [least, most] = numbers.iter().fold([i64::MAX - 1, MISSING], widen);
    [least + 1, most]
}

/// Values in a row, as bytes that are equal and ordered as the values are.
#[cfg(feature = "code")]
pub fn tuple<'a>(values: impl IntoIterator<Item = Value<'a>>) -> Value<'static> {
    // Enough for most, since growing costs more than all the rest.
    let mut out = Vec::with_capacity(56);
    for value in values {
        match value {
            Value::Null => out.push(1),
            Value::Int(number) => {
                out.push(2);
                out.extend((number ^ i64::MIN).to_be_bytes());
            }
            Value::Bytes(bytes) => {
                out.push(3);
                // Zero ends the value, so a zero or one inside it is written as two bytes.
                if super::bytes::holds_any(&bytes, [0, 1]) {
                    for &byte in bytes.iter() {
                        if byte < 2 { out.extend([1, byte + 1]) } else { out.push(byte) }
                    }
                } else {
                    out.extend_from_slice(&bytes);
                }
                out.push(0);
            }
        }
    }
    Value::Bytes(out.into())
}
