//! Lengths of time, in Spark's interval spellings.

use crate::error::{IntervalProblem, RecipeError, Result};
use crate::words::counted;

pub const MILLISECOND: i64 = 1000;
pub const SECOND: i64 = 1000 * MILLISECOND;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

/// For a watermark, Spark counts a month as 31 days.
const UNITS: [(&str, i64); 9] = [
    ("year", 12 * 31 * DAY),
    ("month", 31 * DAY),
    ("week", 7 * DAY),
    ("day", DAY),
    ("hour", HOUR),
    ("minute", MINUTE),
    ("second", SECOND),
    ("millisecond", MILLISECOND),
    ("microsecond", 1),
];

/// Longer than any two times lie apart, and short enough that adding it to a time can't overflow.
const LONGEST: i64 = 11_000 * 366 * DAY;

/// The interval called `name` in microseconds, cut to whole milliseconds as Spark does.
pub fn parse(name: &'static str, text: &str) -> Result<i64> {
    let problem = match total_micros(text) {
        Some(micros @ 0..=LONGEST) => return Ok(micros - micros % MILLISECOND),
        Some(..0) => IntervalProblem::Negative,
        Some(_) => IntervalProblem::TooLong,
        None => IntervalProblem::Unreadable,
    };
    Err(RecipeError::BadInterval { name, text: text.into(), problem }.into())
}

fn total_micros(text: &str) -> Option<i64> {
    let text = text.trim().to_lowercase();
    let words: Vec<&str> = text.strip_prefix("interval ").unwrap_or(&text).split_whitespace().collect();
    if words.is_empty() {
        return None;
    }
    words.chunks(2).try_fold(0i64, |total, pair| {
        let [amount, unit] = pair else { return None };
        let (_, micros) = UNITS.iter().find(|(name, _)| *name == unit.strip_suffix('s').unwrap_or(unit))?;
        let part = match amount.parse::<i64>() {
            Ok(whole) => whole.saturating_mul(*micros),
            // Only seconds may have a fraction.
            Err(_) if *micros == SECOND && amount.contains('.') => (amount.parse::<f64>().ok()? * 1e6).round() as i64,
            Err(_) => return None,
        };
        Some(total.saturating_add(part))
    })
}

/// The spelling that `parse` and Spark read back.
pub fn spell(mut micros: i64) -> String {
    let mut parts = Vec::new();
    for (name, size) in UNITS.iter().filter(|(_, size)| *size <= DAY) {
        if micros >= *size {
            parts.push(counted((micros / size) as usize, name).replace(',', ""));
            micros %= size;
        }
    }
    if parts.is_empty() { "0 seconds".into() } else { parts.join(" ") }
}

/// The next interval that a person would write.
pub fn round_above(micros: i64) -> i64 {
    const SECONDS: [i64; 16] = [1, 2, 5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200];
    SECONDS.iter().map(|seconds| seconds * SECOND).find(|&round| round > micros).unwrap_or((micros / DAY + 1) * DAY)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_sparks_spellings() {
        for (text, micros) in [
            ("10 minutes", 10 * MINUTE),
            ("INTERVAL 1 Hour 30 minutes", 90 * MINUTE),
            ("1.5 seconds", 1500 * MILLISECOND),
            ("1500 microseconds", MILLISECOND),
            ("1 month", 31 * DAY),
            ("1 hour -30 minutes", 30 * MINUTE),
        ] {
            assert_eq!(parse("delay", text), Ok(micros), "{text}");
            assert_eq!(parse("delay", &spell(micros)), Ok(micros));
        }
    }

    #[test]
    fn refuses_what_spark_refuses() {
        for text in ["", "10", "10m", "1.5 minutes", "-1 second", "ten minutes", "99999999999 years"] {
            assert_eq!(parse("delay", text).unwrap_err().code(), crate::error::ErrorCode::InvalidRecipe, "{text}");
        }
    }
}
