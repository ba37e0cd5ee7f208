//! The fast path for times as programs write them, and the calendar's arithmetic.

use crate::table::bytes::digits_value;
use crate::values::MISSING;
use crate::values::interval::{DAY, HOUR, SECOND};

#[derive(Clone, Copy, PartialEq)]
pub enum Iso {
    /// `2024-03-01 10:00:00`, perhaps with `T`, a fraction and `Z`.
    Plain,
    /// Also a date alone, and a time with `+02:00`, `+02` or `UTC`.
    Usual,
}

impl Iso {
    /// Many cells, if each is null or spelled so.
    #[inline(never)]
    pub fn instants(self, texts: &[Option<&str>]) -> Option<Vec<i64>> {
        let mut instants = vec![MISSING; texts.len()];
        for (instant, text) in instants.iter_mut().zip(texts) {
            if let Some(text) = text {
                *instant = self.read(text.as_bytes())?;
            }
        }
        Some(instants)
    }

    #[inline(never)]
    pub fn instant(self, text: &str) -> Option<i64> {
        Some(self.instants(&[Some(text)])?[0])
    }

    #[inline(always)]
    fn read(self, text: &[u8]) -> Option<i64> {
        let (local, rest) = match text.split_first_chunk() {
            Some((head, rest)) => (to_the_second(head)?, rest),
            None => return date_alone(text).filter(|_| self == Self::Usual),
        };
        if rest.is_empty() {
            return Some(local);
        }
        let (fraction, offset) = match *rest {
            [ref fraction @ .., b'Z'] => (fraction, 0),
            _ if self == Self::Plain => (rest, 0),
            _ => split_offset(rest)?,
        };
        match fraction {
            [] => Some(local - offset),
            [b'.', digits @ ..] => digits_value(digits).map(|_| local - offset + fraction_micros(digits)),
            _ => None,
        }
    }
}

const PATTERN: [u8; 19] = *b"0000-00-00 00:00:00";
/// By byte: 127 less the most that it may differ from the pattern.
const ROOM: [u8; 19] = *b"\x76\x76\x76\x76\x7f\x76\x76\x7f\x76\x76\x7f\x76\x76\x7f\x76\x76\x7f\x76\x76";

#[inline(never)]
fn date_alone(text: &[u8]) -> Option<i64> {
    let mut head = PATTERN;
    *head.first_chunk_mut::<10>()? = text.try_into().ok()?;
    to_the_second(&head)
}

#[inline(always)]
fn to_the_second(head: &[u8; 19]) -> Option<i64> {
    let ((date, date_faults), (clock, clock_faults)) = (pairs(head, 0), pairs(head, 11));
    let (tens, ones) = (head[8].wrapping_sub(b'0'), head[9].wrapping_sub(b'0'));
    if date_faults | clock_faults != 0 || ones > 9 || !matches!(head[10], b' ' | b'T') {
        return None;
    }
    let at = |word: u64, byte: u32| u32::from((word >> (8 * byte)) as u8);
    let day = midnight(at(date, 0) * 100 + at(date, 2), at(date, 5), u32::from(tens) * 10 + u32::from(ones))?;
    Some(day + time_of_day(at(clock, 0), at(clock, 3), at(clock, 6))?)
}

/// Of the eight bytes from `at`: for each, the number that its digit and the next one spell. Also a bit in each byte
/// that doesn't fit the pattern.
#[inline(always)]
fn pairs(head: &[u8; 19], at: usize) -> (u64, u64) {
    let word = |bytes: &[u8; 19]| u64::from_le_bytes(bytes[at..at + 8].try_into().expect("they are eight"));
    // Less the pattern, digits are at most 9 and separators are 0. Anything else carries into its byte's top bit.
    let (digits, room) = (word(head) ^ word(&PATTERN), word(&ROOM));
    (digits.wrapping_mul(10).wrapping_add(digits >> 8), (digits.wrapping_add(room) | digits) & 0x8080_8080_8080_8080)
}

#[inline(always)]
fn split_offset(text: &[u8]) -> Option<(&[u8], i64)> {
    let (before, sign, digits) = match *text {
        [ref before @ .., sign @ (b'+' | b'-'), h0, h1, b':', m0, m1] => (before, sign, [h0, h1, m0, m1]),
        [ref before @ .., sign @ (b'+' | b'-'), h0, h1] => (before, sign, [h0, h1, b'0', b'0']),
        [ref before @ .., b' ', b'U', b'T', b'C'] => return Some((before, 0)),
        _ => return Some((text, 0)),
    };
    let number = digits_value(&digits)? as u32;
    let offset = zone_offset(number / 100, number % 100, 0)?;
    Some((before, if sign == b'-' { -offset } else { offset }))
}

/// By arithmetic, since chrono's calls take as long as all the rest of reading a time.
#[inline(always)]
pub(crate) fn midnight(year: u32, month: u32, day: u32) -> Option<i64> {
    const MOST_DAYS: [u8; 13] = [0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
    const SINCE_MARCH: [u16; 13] = [0, 306, 337, 0, 31, 61, 92, 122, 153, 184, 214, 245, 275];
    const DAYS_TO_1970: i64 = 719_469;
    let is_leap = || year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    let is_a_day = (1..=9999).contains(&year) && (1..=u32::from(*MOST_DAYS.get(month as usize)?)).contains(&day);
    if !is_a_day || month * 32 + day == 2 * 32 + 29 && !is_leap() {
        return None;
    }
    // In years that start in March, the leap day comes last.
    let years = year - u32::from(month < 3);
    let centuries = years / 100;
    let days = years * 365 + years / 4 - centuries + centuries / 4 + u32::from(SINCE_MARCH[month as usize]) + day;
    Some((i64::from(days) - DAYS_TO_1970) * DAY)
}

#[inline]
pub(crate) fn time_of_day(hour: u32, minute: u32, second: u32) -> Option<i64> {
    (hour < 24 && minute < 60 && second < 60).then(|| i64::from(hour * 3600 + minute * 60 + second) * SECOND)
}

#[inline]
pub(super) fn zone_offset(hours: u32, minutes: u32, seconds: u32) -> Option<i64> {
    time_of_day(hours, minutes, seconds).filter(|&offset| offset <= 18 * HOUR)
}

/// Spark's timestamps stop at microseconds.
#[inline(always)]
pub(crate) fn fraction_micros(digits: &[u8]) -> i64 {
    let kept = digits.len().min(6);
    digits_value(&digits[..kept]).unwrap_or(0) * [0, 100_000, 10_000, 1000, 100, 10, 1][kept]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn counts_days_as_chrono_does() {
        for year in (1..=9999).filter(|year| year % 100 < 5 || year % 100 == 99) {
            for (month, day) in (0..=13).flat_map(|month| [0, 1, 28, 29, 30, 31, 32].map(|day| (month, day))) {
                let date = chrono::NaiveDate::from_ymd_opt(year as i32, month, day);
                assert_eq!(midnight(year, month, day), date.map(|date| i64::from(date.to_epoch_days()) * DAY));
            }
        }
    }

    #[test]
    fn any_other_byte_in_any_place_is_refused() {
        for (at, byte) in (0..PATTERN.len()).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
            let mut text = *b"2011-11-11 11:11:11";
            let is_alike =
                byte == text[at] || at == 10 && byte == b'T' || [byte, text[at]].iter().all(u8::is_ascii_digit);
            text[at] = byte;
            assert!(is_alike || to_the_second(&text).is_none(), "{text:?}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn the_fast_path_agrees_with_the_general_one(
            day in "[0-2][0-9]{3}-(0[0-9]|1[0-3])-[0-3][0-9]",
            clock in r"[ T][0-2][0-9]:[0-6][0-9]:[0-6][0-9](\.[0-9]{1,9})?",
            zone in "Z| UTC|[+-][01][0-9](:[0-6][05])?",
        ) {
            for text in [day.clone(), format!("{day}{clock}"), format!("{day}{clock}{zone}")] {
                let general = super::super::any_spelling(&text, &mut ()).and_then(|time| time.certain());
                let is_plain = text.ends_with(&clock) || text.ends_with('Z');
                prop_assert_eq!(Iso::Usual.instant(&text), general);
                prop_assert_eq!(Iso::Plain.instant(&text), general.filter(|_| is_plain));
            }
        }
    }
}
