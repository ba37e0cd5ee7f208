//! Sort keys for text in which runs of digits compare as numbers, and all else as text.
//!
//! `code/orders.rs` builds the same orders in Spark.

use super::number::leading_digits;

pub fn key(text: &str) -> Vec<u8> {
    with_numbers(text, u8::is_ascii_digit)
}

pub fn hexadecimal_key(text: &str) -> Vec<u8> {
    let text = text.to_ascii_lowercase();
    with_numbers(text.strip_prefix("0x").unwrap_or(&text), u8::is_ascii_hexdigit)
}

/// `!` sorts before `#`, and both before the dot of a longer version.
pub fn version_key(text: &str) -> Vec<u8> {
    let text = text.to_ascii_lowercase();
    match split_version(&text) {
        [_, "", _] => key(&text),
        [_, release, ""] => key(&format!("{release}#")),
        [_, release, stage] => key(&format!("{release}!{stage}")),
    }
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

/// A number becomes `0`, its length and its digits. So among other characters it sorts where a digit does.
fn with_numbers(text: &str, is_digit: fn(&u8) -> bool) -> Vec<u8> {
    let mut key = Vec::with_capacity(text.len() + 16);
    for run in text.as_bytes().chunk_by(|a, b| is_digit(a) == is_digit(b)) {
        let mut run = run;
        if is_digit(&run[0]) {
            run = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            key.push(b'0');
            key.extend_from_slice(&(run.len() as u32).to_be_bytes());
        }
        key.extend_from_slice(run);
    }
    key
}
