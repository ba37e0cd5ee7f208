//! Where a string, a number or a word ends, sixteen bytes at a time.
//!
//! These are `serde_json`'s tokens, and `NaN` and `Infinity`, which Python writes and Spark reads. Positions go in and
//! come out by value, so that they stay in registers.

use wide::u8x16;

use crate::table::bytes::{at_most, lanes};

/// Zero past the end, which no token holds.
#[inline(always)]
pub fn byte(bytes: &[u8], at: usize) -> u8 {
    bytes.get(at).copied().unwrap_or(0)
}

/// The first position from `at` whose byte `stops` marks, as it must mark zero.
#[inline(always)]
fn first_where(bytes: &[u8], mut at: usize, stops: impl Fn(u8x16) -> u8x16) -> usize {
    loop {
        match stops(lanes(bytes, at)).to_bitmask() {
            0 => at += 16,
            found => return at + found.trailing_zeros() as usize,
        }
    }
}

/// Of the string whose quote is at `start`. Also whether it has escapes.
#[inline(always)]
pub fn string_end(bytes: &[u8], start: usize) -> Option<(usize, bool)> {
    let (mut at, mut has_escapes) = (start + 1, false);
    loop {
        // Flipping one bit puts the quote right above the control characters.
        at = first_where(bytes, at, |it| at_most(it ^ u8x16::splat(2), b'"' ^ 2) | it.simd_eq(u8x16::splat(b'\\')));
        if byte(bytes, at) == b'"' {
            return Some((at + 1, has_escapes));
        }
        has_escapes = true;
        at += match bytes[at..] {
            [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
            [b'\\', b'u', a, b, c, d, ..] if [a, b, c, d].iter().all(u8::is_ascii_hexdigit) => 6,
            _ => return None,
        };
    }
}

/// Of the number or word at `start`.
#[inline(always)]
pub fn literal_end(bytes: &[u8], start: usize) -> Option<usize> {
    let first = start + usize::from(byte(bytes, start) == b'-');
    let Some(mut end) = digits_end(bytes, first) else {
        return match &bytes[start..] {
            [b'n', b'u', b'l', b'l', ..] | [b't', b'r', b'u', b'e', ..] => Some(start + 4),
            [b'f', b'a', b'l', b's', b'e', ..] => Some(start + 5),
            _ => non_finite_end(bytes, first),
        };
    };
    if bytes[first] == b'0' && end > first + 1 {
        return None;
    }
    if byte(bytes, end) == b'.' {
        end = digits_end(bytes, end + 1)?;
    }
    if matches!(byte(bytes, end), b'e' | b'E') {
        end = digits_end(bytes, end + 1 + usize::from(matches!(byte(bytes, end + 1), b'+' | b'-')))?;
    }
    Some(end)
}

#[inline(always)]
fn digits_end(bytes: &[u8], start: usize) -> Option<usize> {
    Some(first_where(bytes, start, |it| !at_most(it - u8x16::splat(b'0'), 9))).filter(|&end| end > start)
}

#[cold]
fn non_finite_end(bytes: &[u8], start: usize) -> Option<usize> {
    ["NaN", "Infinity"].iter().find(|word| bytes[start..].starts_with(word.as_bytes())).map(|word| start + word.len())
}
