//! A JSON value as a cell of text. Numbers stay as written, like CSV cells, and so do objects and arrays.

use std::borrow::Cow;

use crate::table::bytes::holds_any;
use crate::table::column::ColumnType;

pub fn written_as(raw: &str) -> ColumnType {
    match raw.as_bytes() {
        [b't' | b'f', ..] => ColumnType::Boolean,
        [b'{' | b'[', ..] => ColumnType::Nested,
        [b'"', ..] => ColumnType::Text,
        number if number.iter().all(|byte| matches!(byte, b'-' | b'0'..=b'9')) => ColumnType::Integer,
        _ => ColumnType::Float,
    }
}

#[inline]
pub fn is_nested(raw: &str) -> bool {
    matches!(raw.as_bytes(), [b'{' | b'[', ..])
}

#[inline]
pub fn has_escapes(raw: &str) -> bool {
    holds_any(raw.as_bytes(), *b"\\")
}

#[inline(always)]
pub fn between_quotes(raw: &str) -> &str {
    if matches!(raw.as_bytes(), [b'"', .., b'"']) { &raw[1..raw.len() - 1] } else { raw }
}

/// A string's text, and any other value as it is written.
pub fn unquoted(raw: &str) -> Cow<'_, str> {
    let inner = between_quotes(raw);
    // Half a surrogate pair has no UTF-8 form, so it stays escaped.
    (inner.len() < raw.len() && has_escapes(inner)).then(|| unescaped(inner)).flatten().map_or(inner.into(), Cow::Owned)
}

fn unescaped(string: &str) -> Option<String> {
    let (mut text, mut length, mut bytes) = (vec![0; string.len()], 0, string.bytes());
    let code_unit = |bytes: &mut std::str::Bytes| {
        bytes.take(4).try_fold(0, |unit, digit| Some(unit << 4 | char::from(digit).to_digit(16)? as u16))
    };
    while let Some(byte) = bytes.next() {
        text[length] = match (byte == b'\\').then(|| bytes.next()).flatten() {
            None => byte,
            Some(b'b') => 8,
            Some(b'f') => 12,
            Some(b'n') => b'\n',
            Some(b'r') => b'\r',
            Some(b't') => b'\t',
            Some(b'u') => {
                let first = code_unit(&mut bytes)?;
                let second = std::iter::from_fn(|| {
                    ((bytes.next()?, bytes.next()?) == (b'\\', b'u')).then(|| code_unit(&mut bytes))?
                });
                let letter = char::decode_utf16([first].into_iter().chain(second)).next()?.ok()?;
                length += letter.encode_utf8(&mut text[length..]).len();
                continue;
            }
            Some(escaped) => escaped,
        };
        length += 1;
    }
    text.truncate(length);
    String::from_utf8(text).ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_string_reads_as_in_serde_json(inner in r#"([aé]|\\["\\/bfnrt]|\\u(00e9|20AC|d83d|de00)){0,6}"#) {
            let raw = format!("\"{inner}\"");
            prop_assert_eq!(unquoted(&raw), serde_json::from_str(&raw).unwrap_or(inner));
        }
    }
}
