//! JSON and structs compare member by member, in any order. A null member is as good as none.

use super::numbers::Numbers;
use super::{INSTANT, NULL, Side, mixed, text_hash, times};
use crate::read::json::cell::unquoted;
use crate::read::json::scan::{children, is_literal};
use crate::values::casts::timestamp;

/// Deeper values compare as text, so that a hostile file can't exhaust the stack.
const MAX_DEPTH: usize = 32;

pub struct Json {
    pub numbers: Numbers,
    /// Whether the times in it stop at milliseconds, as where Spark writes a struct as JSON.
    pub cuts_times: bool,
}

/// Shows `visit` the text itself or, of an object or an array, each value inside it.
pub fn each_scalar(text: &str, visit: &mut dyn FnMut(&str)) {
    fn walk(text: &str, depth: usize, visit: &mut dyn FnMut(&str)) {
        match text.as_bytes() {
            [b'{' | b'[', ..] if depth < MAX_DEPTH => _ = children(text, &mut |_, raw| walk(raw, depth + 1, visit)),
            _ => visit(text),
        }
    }
    walk(text, 0, visit);
}

impl Json {
    /// None unless the text is an object or an array.
    pub fn hash(&self, text: &str, depth: usize) -> Option<u64> {
        let mut all = text_hash(text.get(..1).filter(|_| depth < MAX_DEPTH)?);
        let rest = children(text, &mut |name, raw| {
            let value = self.hash(raw, depth + 1).unwrap_or_else(|| self.scalar(raw));
            all = match name {
                "" => mixed(all, value),
                _ if value == NULL => all,
                _ => all.wrapping_add(mixed(text_hash(&unquoted(name)), value)),
            };
        })?;
        rest.is_empty().then_some(all)
    }

    /// A number may be in quotes, since Spark makes a member text if it is text in any row.
    fn scalar(&self, raw: &str) -> u64 {
        let text = unquoted(raw);
        let instant = || timestamp(&text).map(|instant| if self.cuts_times { times::cut(instant) } else { instant });
        let read = match () {
            () if matches!(raw, "null" | "NaN") => Some(NULL),
            () if is_literal(&text) => self.numbers.hash(Side::Input, &text),
            () => instant().map(|instant| mixed(INSTANT, instant as u64)),
        };
        read.unwrap_or_else(|| text_hash(&text))
    }
}
