//! A JSON value as a cell of text.
//!
//! Numbers stay as written, like CSV cells. Nested values show as written, but compare regardless of spacing and
//! member order.

use std::borrow::Cow;
use std::rc::Rc;

use super::scan::children;
use crate::table::block::BorrowedTexts;
use crate::table::column::{Column, ColumnType, Value};
use crate::work::sorted_by;

/// Deeper values compare as written, so that a hostile file can't exhaust the stack.
const MAX_DEPTH: usize = 32;

/// An object for each row.
pub trait Objects {
    /// The JSON of the member whose name has this number.
    fn member(&self, row: usize, name: u32) -> Option<&str>;
}

pub struct JsonColumn<O> {
    pub objects: Rc<O>,
    pub name: u32,
}

impl<O: Objects> JsonColumn<O> {
    #[inline(never)]
    fn raw(&self, row: usize) -> Option<&str> {
        self.objects.member(row, self.name).filter(|&raw| raw != "null")
    }
}

impl<O: Objects> Column for JsonColumn<O> {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.raw(row).map(unquoted)
    }

    fn written_as(&self, row: usize) -> ColumnType {
        self.raw(row).map_or(ColumnType::Text, written_as)
    }

    #[cfg(feature = "full")]
    fn json(&self, row: usize) -> Option<(usize, &str)> {
        self.objects.member(row, self.name).map(|raw| (raw.as_ptr().addr(), raw))
    }

    fn value(&self, row: usize) -> Value<'_> {
        Value::of_text(self.raw(row).map(|raw| if is_nested(raw) { canonical(raw, 0).into() } else { unquoted(raw) }))
    }

    fn borrow_texts(&self, rows: &[u32]) -> Option<BorrowedTexts<'_>> {
        let mut texts = Vec::with_capacity(rows.len());
        for &row in rows {
            texts.push(match self.raw(row as usize) {
                Some(raw) if is_nested(raw) || has_escapes(raw) => return None,
                raw => raw.map(between_quotes),
            });
        }
        Some(texts)
    }
}

pub fn written_as(raw: &str) -> ColumnType {
    match raw.as_bytes() {
        [b't' | b'f', ..] => ColumnType::Boolean,
        [b'{' | b'[', ..] => ColumnType::Nested,
        [b'"', ..] => ColumnType::Text,
        number if number.iter().all(|byte| matches!(byte, b'-' | b'0'..=b'9')) => ColumnType::Integer,
        _ => ColumnType::Float,
    }
}

fn is_nested(raw: &str) -> bool {
    matches!(raw.as_bytes(), [b'{' | b'[', ..])
}

fn has_escapes(raw: &str) -> bool {
    memchr::memchr(b'\\', raw.as_bytes()).is_some()
}

fn between_quotes(raw: &str) -> &str {
    raw.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(raw)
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

/// Equal for equal values, and never shown.
fn canonical(raw: &str, depth: usize) -> String {
    if raw.starts_with('"') {
        return ["\"", &unquoted(raw).replace('"', "\"\""), "\""].concat();
    }
    if depth > MAX_DEPTH || !is_nested(raw) {
        return raw.to_owned();
    }
    let mut parts = Vec::new();
    children(raw, &mut |name, value| parts.push([name, value].map(|part| canonical(part, depth + 1))));
    let parts = sorted_by(&Vec::from_iter(&parts), |a, b| a[0].cmp(&b[0]));
    let mut spelled = raw[..1].to_owned();
    for (place, [name, value]) in parts.iter().enumerate() {
        let is_overwritten = !name.is_empty() && parts.get(place + 1).is_some_and(|next| next[0] == *name);
        if !is_overwritten {
            spelled.extend([if spelled.len() > 1 { "," } else { "" }, name, ":", value]);
        }
    }
    spelled + &raw[raw.len() - 1..]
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

        #[test]
        fn nested_values_are_equal_as_in_serde_json(
            members in prop::array::uniform2(prop::collection::vec(r#""(a|b|\\u0061)": ?(1|"1"|\[1, ?"\\""\])"#, 0..3)),
        ) {
            let [a, b] = members.map(|members| format!("{{{}}}", members.join(",")));
            let model = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
            prop_assert_eq!(canonical(&a, 0) == canonical(&b, 0), model(&a) == model(&b));
        }
    }
}
