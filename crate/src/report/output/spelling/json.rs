//! JSON and structs compare member by member, in any order. A null member is as good as none.

use super::numbers::Numbers;
use super::{INSTANT, NULL, Side, mixed, text_hash, times};
use crate::read::json::cell::unquoted;
use crate::read::json::scan::{children, is_literal};
use crate::values::casts::timestamp;

/// Deeper values compare as text, so that a hostile file can't exhaust the stack.
const MAX_DEPTH: usize = 32;

/// None unless the text is an object or an array.
pub fn hash(text: &str, cuts_times: bool) -> Option<u64> {
    nested(text, cuts_times, 0)
}

fn nested(text: &str, cuts_times: bool, depth: usize) -> Option<u64> {
    let mut all = text_hash(text.get(..1).filter(|_| depth < MAX_DEPTH)?);
    let rest = children(text, &mut |name, raw| {
        let value = nested(raw, cuts_times, depth + 1).unwrap_or_else(|| scalar(raw, cuts_times));
        all = match name {
            "" => mixed(all, value),
            _ if value == NULL => all,
            _ => all.wrapping_add(mixed(text_hash(&unquoted(name)), value)),
        };
    })?;
    rest.is_empty().then_some(all)
}

/// A number may be in quotes, since Spark makes a member text if it is text in any row.
fn scalar(raw: &str, cuts_times: bool) -> u64 {
    let text = unquoted(raw);
    let instant = || timestamp(&text).map(|instant| if cuts_times { times::cut(instant) } else { instant });
    let read = match () {
        () if matches!(raw, "null" | "NaN") => Some(NULL),
        () if is_literal(&text) => Numbers::default().hash(Side::Input, &text),
        () => instant().map(|instant| mixed(INSTANT, instant as u64)),
    };
    read.unwrap_or_else(|| text_hash(&text))
}
