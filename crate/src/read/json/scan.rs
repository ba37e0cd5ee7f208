//! Finds where the members of an object or the items of an array lie, and builds nothing.
//!
//! It accepts what `serde_json` does, and `NaN` and `Infinity`, which Python writes and Spark reads.

use wide::u8x16;

/// Shows `visit` each child of the object or array that `text` starts with: its quoted name, which is empty in an
/// array, and its value. Returns the text that follows, or `None` if the JSON is malformed.
pub fn children<'a>(text: &'a str, visit: &mut dyn FnMut(&'a str, &'a str)) -> Option<&'a str> {
    let mut scanner = Scanner { bytes: text.as_bytes(), at: 0 };
    let closer = scanner.open()?;
    let mut has_more = !scanner.eat(closer);
    while has_more {
        let name = scanner.name(closer)?;
        scanner.peek();
        let start = scanner.at;
        scanner.value()?;
        visit(text.get(name)?, text.get(start..scanner.at)?);
        has_more = scanner.has_more(closer)?;
    }
    text.get(scanner.at..)
}

/// Whether the whole text is a number or a boolean.
pub fn is_literal(text: &str) -> bool {
    let mut scanner = Scanner { bytes: text.as_bytes(), at: 0 };
    text != "null" && scanner.literal().is_some() && scanner.at == text.len()
}

pub fn is_object(text: &str) -> bool {
    text.trim_ascii_start().starts_with('{')
}

struct Scanner<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl Scanner<'_> {
    /// Zero past the end.
    #[inline(always)]
    fn byte(&self) -> u8 {
        self.bytes.get(self.at).copied().unwrap_or(0)
    }

    /// The next byte that is not space.
    #[inline(always)]
    fn peek(&mut self) -> u8 {
        while matches!(self.byte(), b' ' | b'\t' | b'\n' | b'\r') {
            self.at += 1;
        }
        self.byte()
    }

    fn eat(&mut self, byte: u8) -> bool {
        self.peek();
        self.eat_adjacent(byte)
    }

    #[inline(always)]
    fn eat_adjacent(&mut self, byte: u8) -> bool {
        let is_there = self.byte() == byte;
        self.at += usize::from(is_there);
        is_there
    }

    /// Passes an opening bracket, and returns the one that closes it.
    fn open(&mut self) -> Option<u8> {
        let closer = match self.peek() {
            b'{' => b'}',
            b'[' => b']',
            _ => return None,
        };
        self.at += 1;
        Some(closer)
    }

    fn has_more(&mut self, closer: u8) -> Option<bool> {
        if self.eat(b',') { Some(true) } else { self.eat(closer).then_some(false) }
    }

    /// Passes what comes before a value: in an object, a name and a colon.
    fn name(&mut self, closer: u8) -> Option<std::ops::Range<usize>> {
        if closer == b']' {
            return Some(0..0);
        }
        self.eat(b'"').then_some(())?;
        let start = self.at - 1;
        self.rest_of_string()?;
        let name = start..self.at;
        self.eat(b':').then_some(name)
    }

    /// Without recursion, so that no depth exhausts the stack.
    fn value(&mut self) -> Option<()> {
        let mut closers = Vec::new();
        loop {
            match self.open() {
                Some(closer) if self.eat(closer) => {}
                Some(closer) => {
                    closers.push(closer);
                    self.name(closer)?;
                    continue;
                }
                None if self.eat_adjacent(b'"') => self.rest_of_string()?,
                None => self.literal()?,
            }
            loop {
                let Some(&closer) = closers.last() else { return Some(()) };
                if self.has_more(closer)? {
                    self.name(closer)?;
                    break;
                }
                closers.pop();
            }
        }
    }

    fn rest_of_string(&mut self) -> Option<()> {
        loop {
            while let Some(&chunk) = self.bytes[self.at..].first_chunk::<16>() {
                let lanes = u8x16::from_array(chunk);
                let is_control = lanes.min(u8x16::splat(0x1f)).simd_eq(lanes);
                let stops = is_control | lanes.simd_eq(u8x16::splat(b'"')) | lanes.simd_eq(u8x16::splat(b'\\'));
                let plain = (stops.to_bitmask() | 1 << 16).trailing_zeros() as usize;
                self.at += plain;
                if plain < 16 {
                    break;
                }
            }
            self.at += match self.bytes[self.at..] {
                [b'"', ..] => break,
                [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
                [b'\\', b'u', a, b, c, d, ..] if [a, b, c, d].iter().all(u8::is_ascii_hexdigit) => 6,
                [] | [b'\\' | ..b' ', ..] => return None,
                _ => 1,
            };
        }
        self.at += 1;
        Some(())
    }

    fn literal(&mut self) -> Option<()> {
        let is_negative = self.eat_adjacent(b'-');
        if !self.byte().is_ascii_digit() {
            let words = &["NaN", "Infinity", "null", "true", "false"][..if is_negative { 2 } else { 5 }];
            self.at += words.iter().find(|word| self.bytes[self.at..].starts_with(word.as_bytes()))?.len();
            return Some(());
        }
        if !self.eat_adjacent(b'0') {
            self.digits()?;
        }
        if self.eat_adjacent(b'.') {
            self.digits()?;
        }
        if self.byte().eq_ignore_ascii_case(&b'e') {
            self.at += 1;
            self.at += usize::from(matches!(self.byte(), b'+' | b'-'));
            self.digits()?;
        }
        Some(())
    }

    fn digits(&mut self) -> Option<()> {
        let start = self.at;
        while self.byte().is_ascii_digit() {
            self.at += 1;
        }
        (self.at > start).then_some(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::value::RawValue;

    const PIECE: &str = concat!(
        r#"(-?[0-2]{1,2}(\.[01]?)?([eE][+-]?1?)?|true|null|fals|\[\]|\[1, ?\[2\]?\]|\{\}|\{"a" ?: ?\{"b":[1,]\}\}"#,
        r#"|"([aé ]{0,20}|\\["\\nx]|\\u00[e-g]9|\t){0,3}"?|[\[\]{},: ])"#
    );

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, ..crate::testing::seeded() })]

        #[test]
        fn it_finds_the_items_that_serde_json_finds(pieces in prop::collection::vec(PIECE, 0..3)) {
            let text = format!("[{}]", pieces.join(" ,"));
            let mut items = Vec::new();
            let rest = super::children(&text, &mut |_, item| items.push(item));
            let model = serde_json::from_str::<Vec<&RawValue>>(&text).ok();
            let model = model.map(|items| Vec::from_iter(items.into_iter().map(RawValue::get)));
            prop_assert_eq!((rest == Some("")).then_some(items), model);
        }
    }
}
