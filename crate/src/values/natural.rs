//! Sort keys for text in which runs of digits compare as numbers, and all else as text.
//!
//! `code/orders.rs` builds the same orders in Spark.

use std::borrow::Cow;

use super::number::leading_digits;

pub fn key(text: &str) -> Vec<u8> {
    with_numbers(&[text], u8::is_ascii_digit)
}

pub fn hexadecimal_key(text: &str) -> Vec<u8> {
    let text = lower_case(text);
    with_numbers(&[text.strip_prefix("0x").unwrap_or(&text)], u8::is_ascii_hexdigit)
}

/// `!` sorts before `#`, and both before the dot of a longer version.
pub fn version_key(text: &str) -> Vec<u8> {
    let text = lower_case(text);
    match split_version(&text) {
        [_, "", _] => key(&text),
        [_, release, ""] => with_numbers(&[release, "#"], u8::is_ascii_digit),
        [_, release, stage] => with_numbers(&[release, "!", stage], u8::is_ascii_digit),
    }
}

fn lower_case(text: &str) -> Cow<'_, str> {
    if text.bytes().any(|byte| byte.is_ascii_uppercase()) { text.to_ascii_lowercase().into() } else { text.into() }
}

/// `v1.2.0-rc.1+build5` is `v`, `1.2.0` and `rc.1`.
pub fn split_version(text: &str) -> [&str; 3] {
    let (prefix, version) = text.split_at(text.bytes().take_while(|byte| !byte.is_ascii_digit()).count());
    let mut rest = leading_digits(version).1;
    while let Some((digits, after)) = rest.strip_prefix('.').map(leading_digits)
        && !digits.is_empty()
    {
        rest = after;
    }
    let stage = rest.strip_prefix(['-', '.', '_', '~']).unwrap_or(rest);
    [prefix, &version[..version.len() - rest.len()], stage.split('+').next().unwrap_or_default()]
}

/// A number becomes its count of digits, itself a digit, and then those. So among other characters it sorts where a
/// digit does. A count of nine or more follows in full.
fn with_numbers(parts: &[&str], is_digit: impl Fn(&u8) -> bool) -> Vec<u8> {
    let mut key = Vec::with_capacity(parts[0].len() + 16);
    for part in parts {
        let mut rest = part.as_bytes();
        while let [first, after @ ..] = rest {
            if !is_digit(first) {
                key.push(*first);
                rest = after;
                continue;
            }
            rest = &rest[rest.iter().take_while(|&&digit| digit == b'0').count()..];
            let digits;
            (digits, rest) = rest.split_at(rest.iter().take_while(|byte| is_digit(byte)).count());
            key.push(b'0' + digits.len().min(9) as u8);
            if digits.len() >= 9 {
                key.extend((digits.len() as u32).to_be_bytes());
            }
            key.extend(digits.iter().copied());
        }
    }
    key
}
