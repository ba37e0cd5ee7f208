//! JSON and structs compare member by member, in any order. A null member is as good as none.

use super::numbers::Numbers;
use super::{INSTANT, NULL, Side, mixed, text_hash, times};
use crate::values::casts::timestamp;
use crate::values::json::cell::{is_nested, unquoted};
use crate::values::json::scan::is_literal;
use crate::values::json::tree::{Node, Tree};

pub struct Json {
    pub numbers: Numbers,
    /// Whether the times in it stop at milliseconds, as where Spark writes a struct as JSON.
    pub cuts_times: bool,
}

/// Shows `visit` the text itself or, of an object or an array, each value inside it.
pub fn each_scalar(text: &str, visit: &mut dyn FnMut(&str)) {
    fn walk(node: Node, visit: &mut dyn FnMut(&str)) {
        match node.bracket() {
            Some(_) => node.children().for_each(|child| walk(child, visit)),
            None => visit(node.raw()),
        }
    }
    if !is_nested(text) {
        visit(text);
    } else if let Some(node) = Tree::default().parse(text) {
        walk(node, visit);
    }
}

impl Json {
    /// None unless the text is an object or an array.
    pub fn hash(&self, text: &str) -> Option<u64> {
        is_nested(text).then(|| Tree::default().parse(text).map(|node| self.hash_of(node)))?
    }

    fn hash_of(&self, node: Node) -> u64 {
        let Some(bracket) = node.bracket() else { return self.scalar(node.raw()) };
        node.children().fold(text_hash(&node.raw()[..1]), |all, child| match (bracket, self.hash_of(child)) {
            (b'[', value) => mixed(all, value),
            (_, NULL) => all,
            (_, value) => all.wrapping_add(mixed(text_hash(&child.name()), value)),
        })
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
