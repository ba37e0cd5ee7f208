//! Walks JSON text and checks it, and builds nothing.

use arrayvec::ArrayVec;

use super::tokens::{byte, literal_end, string_end};

/// Spark's own parser refuses more levels of objects and arrays.
pub const MAX_DEPTH: usize = 1000;

/// What closes each object and array that is open.
pub type Closers = ArrayVec<u8, MAX_DEPTH>;

/// Shows `visit` each child of the object or array that `text` starts with: its quoted name, which is empty in an
/// array, and its value. Returns the text that follows, or `None` if the JSON is malformed.
pub fn children<'a>(text: &'a str, visit: &mut dyn FnMut(&'a str, &'a str)) -> Option<&'a str> {
    let mut scanner = Scanner::new(text, 0);
    scanner.each_child(|scanner, name| scanner.value().map(|value| visit(name, value)))?;
    text.get(scanner.at..)
}

/// Whether the whole text is a number or a boolean.
pub fn is_literal(text: &str) -> bool {
    text != "null" && literal_end(text.as_bytes(), 0) == Some(text.len())
}

pub fn is_object(text: &str) -> bool {
    text.trim_ascii_start().starts_with('{')
}

/// A place in JSON text. Its methods answer `None` where the JSON is malformed.
#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    pub text: &'a str,
    pub at: usize,
    /// How many objects and arrays lie around it.
    pub depth: usize,
    /// Whether a line's end is space.
    pub spans_lines: bool,
    pub is_too_deep: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, at: usize) -> Self {
        Self { text, at, depth: 0, spans_lines: true, is_too_deep: false }
    }

    /// Goes to the next byte that is not space. Zero past the end.
    #[inline(always)]
    pub fn peek(&mut self) -> u8 {
        loop {
            match byte(self.text.as_bytes(), self.at) {
                next @ b'!'.. => return next,
                b' ' | b'\t' => self.at += 1,
                b'\n' | b'\r' if self.spans_lines => self.at += 1,
                next => return next,
            }
        }
    }

    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        let is_there = self.peek() == byte;
        if is_there {
            self.at += 1;
        }
        is_there
    }

    /// Passes an opening bracket, and returns the one that closes it.
    #[inline(always)]
    pub fn open(&mut self) -> Option<u8> {
        let closer = match self.peek() {
            b'{' => b'}',
            b'[' => b']',
            _ => return None,
        };
        self.at += 1;
        Some(closer)
    }

    /// Passes the comma or the bracket after a child.
    #[inline(always)]
    pub fn has_more(&mut self, closer: u8) -> Option<bool> {
        if self.eat(b',') { Some(true) } else { self.eat(closer).then_some(false) }
    }

    /// Passes what comes before a value: in an object, a name and a colon. Returns the name in its quotes.
    #[inline(always)]
    pub fn name(&mut self, closer: u8) -> Option<&'a str> {
        if closer == b']' {
            return Some("");
        }
        (self.peek() == b'"').then_some(())?;
        let start = self.at;
        self.at = string_end(self.text.as_bytes(), start)?.0;
        self.text.get(start..self.at).filter(|_| self.eat(b':'))
    }

    /// Passes an object or an array. `visit` gets each child's name, and must pass its value.
    #[inline(always)]
    pub fn each_child(&mut self, mut visit: impl FnMut(&mut Self, &'a str) -> Option<()>) -> Option<()> {
        let closer = self.open().filter(|_| self.depth < MAX_DEPTH)?;
        self.depth += 1;
        let mut has_more = !self.eat(closer);
        while has_more {
            let name = self.name(closer)?;
            visit(self, name)?;
            has_more = self.has_more(closer)?;
        }
        self.depth -= 1;
        Some(())
    }

    /// Passes a value, and returns it.
    #[inline(always)]
    pub fn value(&mut self) -> Option<&'a str> {
        self.peek();
        let start = self.at;
        self.pass(&mut Closers::new(), usize::MAX)?;
        self.text.get(start..self.at)
    }

    /// Passes a value, without recursion. It stops early once it is past `until`, and can go on with these `closers`.
    #[inline(never)]
    pub fn pass(&mut self, closers: &mut Closers, until: usize) -> Option<()> {
        let (mut scanner, bytes) = (*self, self.text.as_bytes());
        loop {
            let mut has_more = false;
            match scanner.peek() {
                b'"' => scanner.at = string_end(bytes, scanner.at)?.0,
                b'{' | b'[' if self.depth + closers.len() >= MAX_DEPTH => {
                    *self = Self { is_too_deep: true, ..scanner };
                    return None;
                }
                b'{' | b'[' => {
                    let closer = scanner.open()?;
                    has_more = !scanner.eat(closer);
                    if has_more {
                        closers.push(closer);
                    }
                }
                _ => scanner.at = literal_end(bytes, scanner.at)?,
            }
            while let Some(&closer) = closers.last() {
                if has_more || scanner.has_more(closer)? {
                    scanner.name(closer)?;
                    break;
                }
                closers.pop();
            }
            if closers.is_empty() || scanner.at > until {
                self.at = scanner.at;
                return Some(());
            }
        }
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
