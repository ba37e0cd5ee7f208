//! A value that is parsed once, for work that goes into all its levels.

use std::borrow::Cow;

use super::cell::unquoted;
use super::scan::Scanner;
use super::tokens::{literal_end, string_end};

/// Deeper objects and arrays stay whole, as text, so that no walk over a tree goes deep.
const TREE_DEPTH: usize = 32;

/// It keeps its memory from one value to the next.
#[derive(Default)]
pub struct Tree<'a>(Vec<Part<'a>>);

/// The parts lie in the order of the text.
#[derive(Clone, Copy)]
struct Part<'a> {
    name: &'a str,
    raw: &'a str,
    /// How many parts lie inside it.
    inside: usize,
    is_open: bool,
}

impl<'a> Tree<'a> {
    /// `None` unless the text is one value, and space.
    pub fn parse(&mut self, text: &'a str) -> Option<Node<'_, 'a>> {
        self.0.clear();
        let mut scanner = Scanner::new(text, 0);
        self.add(&mut scanner, "")?;
        scanner.peek();
        (scanner.at == text.len()).then_some(Node(&self.0))
    }

    #[inline(always)]
    fn add(&mut self, scanner: &mut Scanner<'a>, name: &'a str) -> Option<()> {
        let (first, start, bytes) = (scanner.peek(), scanner.at, scanner.text.as_bytes());
        scanner.at = match first {
            b'{' | b'[' => self.add_nested(*scanner, name)?,
            _ => {
                let end = if first == b'"' { string_end(bytes, start)?.0 } else { literal_end(bytes, start)? };
                self.0.push(Part { name, raw: scanner.text.get(start..end)?, inside: 0, is_open: false });
                end
            }
        };
        Some(())
    }

    fn add_nested(&mut self, mut scanner: Scanner<'a>, name: &'a str) -> Option<usize> {
        let (start, place, is_open) = (scanner.at, self.0.len(), scanner.depth < TREE_DEPTH);
        self.0.push(Part { name, raw: "", inside: 0, is_open });
        match is_open {
            true => scanner.each_child(|scanner, name| self.add(scanner, name))?,
            false => _ = scanner.value()?,
        }
        (self.0[place].raw, self.0[place].inside) = (scanner.text.get(start..scanner.at)?, self.0.len() - place - 1);
        Some(scanner.at)
    }
}

/// A value in a tree, with all that lies inside it.
#[derive(Clone, Copy)]
pub struct Node<'t, 'a>(&'t [Part<'a>]);

impl<'a> Node<'_, 'a> {
    pub fn raw(self) -> &'a str {
        self.0[0].raw
    }

    /// What opens it, unless it is a scalar or lies too deep.
    pub fn bracket(self) -> Option<u8> {
        self.raw().bytes().next().filter(|_| self.0[0].is_open)
    }

    /// Empty in an array.
    pub fn quoted_name(self) -> &'a str {
        self.0[0].name
    }

    pub fn name(self) -> Cow<'a, str> {
        unquoted(self.0[0].name)
    }

    /// By name. Of repeated names the last counts, as in Spark.
    pub fn members(self) -> Vec<(Cow<'a, str>, Self)> {
        let mut members = Vec::from_iter(self.children().map(|member| (member.name(), member)));
        if !members.is_sorted_by(|a, b| a.0 < b.0) {
            members.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.0.as_ptr().cmp(&a.1.0.as_ptr())));
            members.dedup_by(|a, b| a.0 == b.0);
        }
        members
    }

    /// In the order written.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let mut rest = &self.0[1..];
        std::iter::from_fn(move || rest.split_off(..=rest.first()?.inside).map(Self))
    }
}
