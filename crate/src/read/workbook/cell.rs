//! What a sheet's cell holds, and how that is spelled.

use crate::read::arrow::spell::{self, formatted};
use crate::table::column::ColumnType;
use crate::values::interval::{DAY, HOUR, MILLISECOND};
use crate::values::time;

/// From here on, a double doesn't hold every whole number.
pub const LONG: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
/// A whole number of more digits is a measure, and no id.
const TOO_LONG_FOR_AN_ID: f64 = 1e21;

/// Where a text lies among its sheet's texts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Span(pub u32, pub u32);

impl Span {
    pub fn of(self, texts: &str) -> &str {
        &texts[self.0 as usize..self.1 as usize]
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Content {
    /// Errors such as `#N/A` too.
    Text(Span),
    Integer(i64),
    /// A whole number that is too long for `Integer`.
    Digits(Span),
    /// A fraction, or a long number of which the file has only the first digits.
    Float(f64),
    Boolean(bool),
    /// Microseconds since 1970.
    Instant(i64),
    /// A time of day or a duration, in microseconds.
    Clock(i64),
    /// A formula that was saved without its value.
    Uncalculated,
}

impl Content {
    pub fn of_number(number: f64) -> Self {
        // Spreadsheets show 15 digits, which hides what arithmetic leaves behind, as in 0.1 + 0.2.
        let short = (number * 1e6).round() / 1e6;
        let is_noisy = number.abs() < 1e9 && (short - number).abs() <= number.abs() * 5e-15;
        let number = if is_noisy { short } else { number };
        if number.fract() == 0.0 && number.abs() < LONG { Self::Integer(number as i64) } else { Self::Float(number) }
    }

    /// A count of days that is formatted as a date or a time.
    pub fn of_serial(days: f64, is_duration: bool, is_1904: bool) -> Self {
        const DAYS_TO_1970: i64 = 25_569;
        const DAYS_TO_1904: i64 = 1462;
        const YEARS_1_TO_9999: std::ops::Range<f64> = -693_593.0..2_958_466.0;
        if !YEARS_1_TO_9999.contains(&days) {
            return Self::of_number(days);
        }
        // Programs save as few as 15 digits, which is too few for microseconds.
        let micros = (days * (DAY / MILLISECOND) as f64).round() as i64 * MILLISECOND;
        let shift = match () {
            () if is_duration || days.abs() < 1.0 => return Self::Clock(micros),
            () if is_1904 => DAYS_TO_1904,
            // Excel counts a 29 February 1900.
            () => i64::from((1.0..60.0).contains(&days)),
        };
        Self::Instant(micros + (shift - DAYS_TO_1970) * DAY)
    }

    pub fn kind(self) -> ColumnType {
        match self {
            Self::Text(_) | Self::Uncalculated => ColumnType::Text,
            Self::Integer(_) | Self::Digits(_) => ColumnType::Integer,
            Self::Float(_) if self.is_rounded() => ColumnType::Integer,
            Self::Float(_) => ColumnType::Float,
            Self::Boolean(_) => ColumnType::Boolean,
            Self::Instant(micros) if micros % DAY == 0 => ColumnType::Date,
            Self::Instant(_) => ColumnType::Timestamp,
            Self::Clock(_) => ColumnType::Other,
        }
    }

    /// Whether it may be an id whose last digits the file lacks.
    pub fn is_rounded(self) -> bool {
        matches!(self, Self::Float(number) if (LONG..TOO_LONG_FOR_AN_ID).contains(&number.abs()))
    }

    pub fn spell(self, texts: &str, out: &mut String) {
        match self {
            Self::Text(span) | Self::Digits(span) => out.push_str(span.of(texts)),
            Self::Integer(number) => spell::integer(number, out),
            Self::Float(number) if self.is_rounded() => formatted(format_args!("{number}"), out),
            Self::Float(number) => spell::float(number, out),
            Self::Boolean(flag) => formatted(format_args!("{flag}"), out),
            Self::Instant(micros) if micros % DAY == 0 => time::write_date(micros, out),
            Self::Instant(micros) => time::write(micros, out),
            Self::Clock(micros) => {
                let (sign, size) = (if micros < 0 { "-" } else { "" }, micros.abs());
                let minutes = time::spell_clock(size % HOUR * 1000);
                formatted(format_args!("{sign}{:02}{}", size / HOUR, &minutes["00".len()..]), out);
            }
            Self::Uncalculated => {}
        }
    }

    pub fn spelled(self, texts: &str) -> String {
        let mut text = String::new();
        self.spell(texts, &mut text);
        text
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn numbers_lose_only_the_noise_of_arithmetic() {
        for (number, text) in [
            (0.1 + 0.2, "0.3"),
            (0.1 + 0.7, "0.8"),
            (1.1 * 100.0, "110"),
            (-0.0, "0"),
            (1.0 / 3.0, "0.3333333333333333"),
            (1_709_287_200.000_001, "1709287200.000001"),
            (2.5e-9, "2.5e-9"),
            (9_007_199_254_740_991.0, "9007199254740991"),
            (1.234_567_890_123_46e18, "1234567890123460000"),
            (6.02e23, "6.02e23"),
        ] {
            assert_eq!(Content::of_number(number).spelled(""), text);
        }
    }

    #[test]
    fn serials_are_dates_times_or_durations() {
        for (days, is_duration, is_1904, text) in [
            (1.0, false, false, "1900-01-01"),
            (59.0, false, false, "1900-02-28"),
            (61.0, false, false, "1900-03-01"),
            (-2.0, false, false, "1899-12-28"),
            (1.0, false, true, "1904-01-02"),
            (45_352.999_999_999_9, false, false, "2024-03-02"),
            (2_958_465.0, false, false, "9999-12-31"),
            (20_240_301.0, false, false, "20240301"),
            (0.395_833_333_333_333, false, true, "09:30:00"),
            (4.510_416_666_666_67, true, false, "108:15:00"),
            (-0.25, true, true, "-06:00:00"),
        ] {
            assert_eq!(Content::of_serial(days, is_duration, is_1904).spelled(""), text);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_serial_of_fifteen_digits_keeps_its_millisecond(millis in 0..4_000_000_000_000i64) {
            let saved = format!("{:.14e}", millis as f64 / 86_400_000.0 + 25_569.0).parse().unwrap();
            prop_assert_eq!(Content::of_serial(saved, false, false), Content::Instant(millis * 1000));
        }
    }
}
