//! The ways to read a column's text.

use arrayvec::ArrayString;
use serde::de::{self, IntoDeserializer, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use ts_rs::TS;

use super::ValueType;

/// Held in place, so that options stay `Copy`.
pub type PatternText = ArrayString<96>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(remote = "Self", rename_all = "camelCase")]
pub enum ValueFormat {
    DecimalPoint,
    DecimalComma,
    /// `1.5 GB`, `1h 30m` or `USD 9.50`.
    UnitsDecimalPoint,
    UnitsDecimalComma,
    /// Text whose digits compare as numbers: `v9` before `v10`.
    Natural,
    /// As `natural`, but `1.0-rc1` comes before `1.0`.
    Version,
    /// As `natural`, with the digits 0 to F.
    Hexadecimal,
    /// Objects and arrays, as Spark orders the structs and arrays that it infers.
    Json,
    DayFirst,
    MonthFirst,
    /// `20240301` or `20240301100000`.
    CompactDate,
    EpochSeconds,
    EpochMilliseconds,
    EpochMicroseconds,
    EpochNanoseconds,
    /// Each cell in the unit that its size suggests.
    EpochMixed,
    /// A time pattern in Spark's letters, such as `MMM d, yyyy`.
    Pattern(#[ts(type = "string")] PatternText),
}

use ValueFormat::*;

impl ValueFormat {
    pub(crate) fn kind(self) -> ValueType {
        match self {
            DecimalPoint | DecimalComma => ValueType::Number,
            _ if self.reads_spelling() => ValueType::Number,
            _ => ValueType::Time,
        }
    }

    /// Whether it gives only an order, and takes that from how a cell is spelled, even a typed one.
    pub fn reads_spelling(self) -> bool {
        matches!(self, UnitsDecimalPoint | UnitsDecimalComma | Natural | Version | Hexadecimal | Json)
    }

    /// The format that reads the same spellings in another way.
    pub fn rival(self) -> Option<Self> {
        match self {
            DecimalPoint => Some(DecimalComma),
            DecimalComma => Some(DecimalPoint),
            DayFirst => Some(MonthFirst),
            MonthFirst => Some(DayFirst),
            _ => None,
        }
    }

    /// For an epoch unit: the power of ten that makes it microseconds.
    pub(crate) fn epoch_scale(self) -> Option<i32> {
        match self {
            EpochSeconds => Some(6),
            EpochMilliseconds => Some(3),
            EpochMicroseconds => Some(0),
            EpochNanoseconds => Some(-3),
            _ => None,
        }
    }

    pub(crate) fn label(self) -> String {
        String::from(match self {
            DecimalPoint => "Decimal point (1,234.5)",
            DecimalComma => "Decimal comma (1.234,5)",
            UnitsDecimalPoint => "Amounts with units (1.5 GB)",
            UnitsDecimalComma => "Amounts with units (1,5 GB)",
            Natural => "Digits as numbers (9 before 10)",
            Version => "Versions (1.0-rc before 1.0)",
            Hexadecimal => "Hexadecimal",
            Json => "JSON values",
            DayFirst => "Day first (31/12)",
            MonthFirst => "Month first (12/31)",
            CompactDate => "Dates like 20241231",
            EpochSeconds => "Seconds since 1970",
            EpochMilliseconds => "Milliseconds since 1970",
            EpochMicroseconds => "Microseconds since 1970",
            EpochNanoseconds => "Nanoseconds since 1970",
            EpochMixed => "Times since 1970, in mixed units",
            Pattern(pattern) => return format!("Times ({pattern})"),
        })
    }
}

/// As a recipe names it.
impl std::fmt::Display for ValueFormat {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        if let Pattern(pattern) = self { f.write_str(pattern) } else { Self::serialize(self, f) }
    }
}

impl Serialize for ValueFormat {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

/// By hand, for the sake of the message about a pattern.
impl<'de> Deserialize<'de> for ValueFormat {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(FormatVisitor)
    }
}

struct FormatVisitor;

impl<'de> Visitor<'de> for FormatVisitor {
    type Value = ValueFormat;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a format's name, or { \"pattern\": … } with a time pattern of up to 96 bytes")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<ValueFormat, E> {
        ValueFormat::deserialize(name.into_deserializer())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<ValueFormat, A::Error> {
        let entry = map.next_entry::<String, String>()?.filter(|(name, _)| name == "pattern");
        let pattern = entry.and_then(|(_, text)| PatternText::from(&text).ok());
        pattern.map(Pattern).ok_or_else(|| de::Error::invalid_value(de::Unexpected::Map, &self))
    }
}
