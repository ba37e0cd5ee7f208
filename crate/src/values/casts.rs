//! How Spark 4, in its default ANSI mode, compares two columns of different types: it casts both to a common one.

use std::borrow::Cow;
use std::rc::Rc;

use super::interval::DAY;
use super::number::leading_digits;
use super::time;
use crate::table::Field;
use crate::table::column::{Column, ColumnRef, ColumnType, Value, as_text, respelled};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CommonType {
    Bigint,
    Decimal,
    Double,
    Boolean,
    Date,
    Timestamp,
    /// Also for the pairs that Spark refuses to compare, which meet by their spelling.
    String,
}

impl CommonType {
    /// What `left = right` compares, or `None` where the types are the same.
    pub fn of(left: &Field, right: &Field) -> Option<Self> {
        use ColumnType::*;
        // Spark reads an unsigned long as a decimal.
        let kinds = [left, right].map(|field| if field.exact_type == "UInt64" { Decimal } else { field.kind });
        (left.exact_type != right.exact_type).then_some(match kinds {
            [Integer, Integer | Text] | [Text, Integer] => Self::Bigint,
            [Integer | Decimal, Integer | Decimal] => Self::Decimal,
            [Integer | Decimal | Float | Text, Integer | Decimal | Float | Text] => Self::Double,
            [Boolean, Text] | [Text, Boolean] => Self::Boolean,
            [Date, Date | Text] | [Text, Date] => Self::Date,
            [Timestamp | Date | Text, Timestamp | Date | Text] => Self::Timestamp,
            _ => Self::String,
        })
    }

    /// As `of`, but text meets long decimals digit by digit. As doubles, a new id could pass for a processed one.
    pub fn without_rounding(left: &Field, right: &Field) -> Option<Self> {
        if Self::rounds(left, right) { Some(Self::Decimal) } else { Self::of(left, right) }
    }

    /// Whether Spark compares text with a column that has more digits than a double holds.
    pub fn rounds(left: &Field, right: &Field) -> bool {
        let precision = |field: &Field| leading_digits(field.exact_type.split_once('(')?.1).0.parse::<u8>().ok();
        let is_long = |field: &Field| {
            field.exact_type == "UInt64" || field.kind == ColumnType::Decimal && precision(field) > Some(15)
        };
        [(left, right), (right, left)].iter().any(|(text, other)| text.kind == ColumnType::Text && is_long(other))
    }

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// A cell that can't be cast stays text, so it equals neither a value nor null.
    pub fn cast(self, field: &Field) -> ColumnRef {
        let cells = field.cells.clone();
        match (self, field.kind) {
            (Self::String, _) => as_text(&cells),
            (Self::Decimal, _) => respelled(&cells, |text| decimal(&text).map_or(text, Cow::Owned)),
            (Self::Bigint, ColumnType::Integer) | (Self::Double, ColumnType::Float) | (_, ColumnType::Boolean) => cells,
            (to, _) => Rc::new(Cast { cells, to, tick_nanos: field.tick_nanos }),
        }
    }

    /// Whether Spark can cast this text.
    pub fn accepts(self, text: &str) -> bool {
        match self {
            Self::String => true,
            Self::Decimal => decimal(text).is_some(),
            _ => self.read(text).is_some(),
        }
    }

    fn read(self, text: &str) -> Option<Value<'static>> {
        let text = text.trim_matches(|c: char| c == ' ' || c.is_ascii_control());
        match self {
            Self::Bigint => text.parse().ok().map(Value::Int),
            Self::Double => double(text).map(Value::of_float),
            Self::Boolean => boolean(text).map(|flag| Value::Int(flag.into())),
            Self::Date => date(text).map(|(midnight, _)| Value::Int(midnight)),
            Self::Timestamp => timestamp(text).map(Value::Int),
            Self::Decimal | Self::String => None,
        }
    }
}

struct Cast {
    cells: ColumnRef,
    to: CommonType,
    /// Set for a typed date or time, which needs no reading.
    tick_nanos: Option<i64>,
}

impl Column for Cast {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.cells.text(row)
    }

    fn value(&self, row: usize) -> Value<'_> {
        let Some(tick_nanos) = self.tick_nanos else {
            let text = self.text(row);
            return text.as_deref().and_then(|text| self.to.read(text)).unwrap_or_else(|| Value::of_text(text));
        };
        match self.cells.value(row) {
            Value::Int(nanos) if tick_nanos == 1 => Value::Int(nanos.div_euclid(1000)),
            Value::Int(ticks) => Value::Int(ticks.saturating_mul(tick_nanos / 1000)),
            null => null,
        }
    }
}

pub fn boolean(text: &str) -> Option<bool> {
    let is_among = |words: [&str; 5]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    match () {
        () if is_among(["true", "t", "yes", "y", "1"]) => Some(true),
        () => is_among(["false", "f", "no", "n", "0"]).then_some(false),
    }
}

pub fn double(text: &str) -> Option<f64> {
    // Java reads its own literals, such as `1.5d`.
    let digits = text.strip_suffix(['d', 'D', 'f', 'F']).filter(|rest| !rest.ends_with(char::is_alphabetic));
    let is_signed_nan = |number: &f64| number.is_nan() && text.starts_with(['+', '-']) && !text.ends_with("NaN");
    digits.unwrap_or(text).parse().ok().filter(|number| !is_signed_nan(number))
}

/// A number without a plus sign, outer spaces or idle zeros. `code::generate::join` does the same with a pattern.
pub fn decimal(text: &str) -> Option<String> {
    let text = text.trim_matches(' ');
    let (sign, digits) = text.strip_prefix('-').map_or(("", text.strip_prefix('+').unwrap_or(text)), |it| ("-", it));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if whole.is_empty() || !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let whole = &whole[(whole.len() - whole.trim_start_matches('0').len()).min(whole.len() - 1)..];
    Some(match fraction.trim_end_matches('0') {
        "" => format!("{sign}{whole}"),
        fraction => format!("{sign}{whole}.{fraction}"),
    })
}

/// Up to three numbers with `separator` between them, of which only the first may be long, and the rest of the text.
fn numbers(mut text: &str, separator: char) -> Option<(arrayvec::ArrayVec<&str, 3>, &str)> {
    let mut numbers = arrayvec::ArrayVec::new();
    loop {
        let (digits, rest) = leading_digits(text);
        if digits.is_empty() || digits.len() > 2 && !numbers.is_empty() {
            return None;
        }
        numbers.push(digits);
        match rest.strip_prefix(separator) {
            Some(next) if numbers.len() < 3 => text = next,
            _ => return Some((numbers, rest)),
        }
    }
}

/// `2024`, `2024-3` or `2024-03-01` as its midnight, and whatever follows a whole date after a space or a `T`.
pub fn date(text: &str) -> Option<(i64, Option<&str>)> {
    let (numbers, rest) = numbers(text, '-')?;
    let clock = rest.strip_prefix([' ', 'T']).filter(|_| numbers.len() == 3);
    if numbers[0].len() != 4 || clock.is_none() && !rest.is_empty() {
        return None;
    }
    let part = |at: usize| numbers.get(at).map_or(Some(1), |digits| digits.parse::<u32>().ok());
    let day = chrono::NaiveDate::from_ymd_opt(part(0)? as i32, part(1)?, part(2)?)?;
    Some((day.signed_duration_since(chrono::DateTime::UNIX_EPOCH.date_naive()).num_days() * DAY, clock))
}

pub fn timestamp(text: &str) -> Option<i64> {
    let (midnight, Some(clock)) = date(text)? else { return date(text).map(|(midnight, _)| midnight) };
    let (numbers, rest) = numbers(clock, ':')?;
    let (fraction, zone) = rest.strip_prefix('.').map_or(("", rest), leading_digits);
    let zone = zone.trim_start_matches(' ');
    // Java gives names such as PST the rules of a region, where `time` has a fixed offset.
    let offset = ["UTC", "GMT"].iter().find_map(|name| zone.strip_prefix(name)).unwrap_or(zone);
    let is_zone = offset.is_empty() || offset.starts_with(['+', '-']) || zone == "Z" || zone.contains('/');
    if numbers[0].len() > 2 || !is_zone || numbers.len() < 3 && !rest.is_empty() {
        return None;
    }
    let [hour, minute, second] = [0, 1, 2].map(|at| numbers.get(at).unwrap_or(&"0"));
    let plain = format!("{} {hour:0>2}:{minute:0>2}:{second:0>2}.{fraction:0<1} {zone}", time::spell_date(midnight));
    time::parse(plain.trim_end())?.certain()
}
