//! Typed values as text. A search spells every cell of a table, so the usual ones take no allocation and no `format!`.

use core::fmt::NumBuffer;
use std::fmt::{Arguments, Write};

use arrow_buffer::NullBuffer;

use super::cells::is_valid;
use crate::table::block::Spans;
use crate::values::interval::DAY;
use crate::values::time::{write_clock, write_date};

/// Has `write` add the text of each of `rows` that is not null, given its place among them.
#[inline(never)]
pub fn each(
    rows: &[u32],
    nulls: &Option<NullBuffer>,
    out: &mut String,
    write: &mut dyn FnMut(usize, &mut String),
) -> Spans {
    let span = |(place, &row): (usize, &u32)| {
        is_valid(nulls, row as usize).then(|| {
            let start = out.len();
            write(place, out);
            start..out.len()
        })
    };
    rows.iter().enumerate().map(span).collect()
}

pub fn formatted(text: Arguments, out: &mut String) {
    out.write_fmt(text).expect("a string takes any text");
}

pub fn integer(number: i64, out: &mut String) {
    out.push_str(number.format_into(&mut NumBuffer::new()));
}

/// As `{:?}` spells it.
pub fn float(number: f64, out: &mut String) {
    // No two decimals of up to 15 digits are the same double, so one that gives this double is its shortest spelling.
    let units = (number.abs() * 1e4 + 0.5) as i64;
    if units >= 10i64.pow(15) || units as f64 / 1e4 != number.abs() {
        return formatted(format_args!("{number:?}"), out);
    }
    out.extend(number.is_sign_negative().then_some('-'));
    integer(units / 10_000, out);
    out.push('.');
    let mut rest = (units % 10_000) as u32;
    loop {
        out.push(char::from(b'0' + (rest / 1000) as u8));
        rest = rest % 1000 * 10;
        if rest == 0 {
            break;
        }
    }
}

/// Writes the date, the time of day or both, of a count of ticks.
#[derive(Clone, Copy)]
pub struct Ticks {
    nanos: i64,
    in_a_day: i64,
}

impl Ticks {
    pub fn of(nanos: i64) -> Self {
        Self { nanos, in_a_day: DAY * 1000 / nanos }
    }

    pub fn date(self, ticks: i64, out: &mut String) {
        write_date(ticks.div_euclid(self.in_a_day).saturating_mul(DAY), out);
    }

    pub fn clock(self, ticks: i64, out: &mut String) {
        write_clock(ticks.rem_euclid(self.in_a_day) * self.nanos, out);
    }

    pub fn instant(self, ticks: i64, out: &mut String) {
        self.date(ticks, out);
        out.push(' ');
        self.clock(ticks, out);
    }
}

pub fn json_string(text: &str, out: &mut String) {
    if text.bytes().any(|byte| matches!(byte, ..b' ' | b'"' | b'\\')) {
        return out.push_str(&serde_json::to_string(text).expect("a string is valid JSON"));
    }
    out.push('"');
    out.push_str(text);
    out.push('"');
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn spelled(write: impl FnOnce(&mut String)) -> String {
        let mut out = String::new();
        write(&mut out);
        out
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_float_is_spelled_as_rust_spells_it(bits: u64, digits: i64, shift in 0..64, places in 0..7) {
            let decimal = (digits >> shift) as f64 / 10f64.powi(places);
            for number in [f64::from_bits(bits), decimal, decimal.next_up(), -0.0, f64::NAN, f64::INFINITY] {
                prop_assert_eq!(spelled(|out| float(number, out)), format!("{number:?}"));
            }
        }

        #[test]
        fn an_instant_is_spelled_as_chrono_spells_it(seconds in 0..4_000_000_000i64, nanos in 0..1_000_000_000i64) {
            for step in [1, 1000, 1_000_000, 1_000_000_000] {
                let ticks = (seconds - 2_000_000_000) * 1_000_000_000 + nanos / step * step;
                let expected = chrono::DateTime::from_timestamp_nanos(ticks).naive_utc().to_string();
                prop_assert_eq!(spelled(|out| Ticks::of(1).instant(ticks, out)), expected);
            }
        }

        #[test]
        fn a_string_is_quoted_as_serde_quotes_it(text in "[a é\"\\\\\n\x1f\x7f/]{0,4}") {
            prop_assert_eq!(spelled(|out| json_string(&text, out)), serde_json::to_string(&text).unwrap());
        }
    }
}
