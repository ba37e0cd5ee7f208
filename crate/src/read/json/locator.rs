//! The one pass over a run of objects, which checks them and notes where their members lie, at every depth.

use super::leads::{Leads, Slot};
use super::located::{Located, Notes, Span};
use super::names::{Names, ROOT};
use crate::values::json::cell::unquoted;
use crate::values::json::scan::Scanner;
use crate::values::json::tokens::{byte, literal_end, string_end};

/// Levels of objects whose members are noted.
const NOTED_DEPTH: usize = 32;

#[derive(Default)]
pub struct Locator {
    pub names: Names,
    leads: Leads,
    notes: Notes,
}

impl Locator {
    /// Adds the object at `scanner` as a row, with its members under the name `root`. `then` gets the place after it,
    /// and its answer is returned. With `None`, no row was added.
    #[inline(always)]
    pub fn add<T>(&mut self, mut scanner: Scanner, root: u32, then: impl FnOnce(Scanner) -> Option<T>) -> Option<T> {
        (scanner.peek() == b'{').then_some(())?;
        self.notes.start_row(scanner.at);
        let answer = self.object(&scanner, root).and_then(|end| Some((end, then(Scanner { at: end, ..scanner })?)));
        let Some((end, answer)) = answer else {
            self.notes.clear_row();
            return None;
        };
        self.notes.add(ROOT, Span { start: scanner.at as u32, end: end as u32, has_escapes: false });
        self.end_row();
        Some(answer)
    }

    /// Alone, this adds a row without members.
    pub fn end_row(&mut self) {
        self.notes.end_row();
    }

    /// Ends a block, which has at most `MOST_ROWS`.
    #[inline(never)]
    pub fn end_block(&mut self) -> Located {
        self.notes.names.iter().for_each(|&name| self.names.meet(name));
        self.notes.take()
    }

    /// Returns where the object ends.
    #[inline(never)]
    fn object(&mut self, start: &Scanner, parent: u32) -> Option<usize> {
        let (bytes, mut at, mut slot) = (start.text.as_bytes(), start.at, Slot::first_in(parent));
        let inside = |at| Scanner { at, depth: start.depth + 1, ..*start };
        while byte(bytes, at) != b'}' {
            let name;
            (name, at) = match self.leads.guess(slot, bytes, at) {
                Some(guess) => guess,
                None => match self.read_lead(inside(at), at == start.at, parent, slot)? {
                    (Some(name), at) => (name, at),
                    (None, end) => return Some(end),
                },
            };
            let first = byte(bytes, at);
            let (end, has_escapes) = match first {
                b'"' => string_end(bytes, at)?,
                b'{' | b'[' => (self.nested(inside(at), name)?, false),
                _ => (literal_end(bytes, at)?, false),
            };
            let is_repeated = self.notes.add(name, Span { start: at as u32, end: end as u32, has_escapes });
            if is_repeated || first == b'"' {
                self.names.make_opaque(name);
            }
            (at, slot) = (end, Slot::after(name));
        }
        Some(at + 1)
    }

    /// Passes a lead that was not guessed and returns its name, or passes the object's end. Also returns the new place.
    #[inline(never)]
    fn read_lead(
        &mut self,
        mut scanner: Scanner,
        is_first: bool,
        parent: u32,
        slot: Slot,
    ) -> Option<(Option<u32>, usize)> {
        let (bytes, start) = (scanner.text.as_bytes(), scanner.at);
        if let Some((name, at)) = self.leads.guess_later(slot, bytes, start) {
            return Some((Some(name), at));
        }
        let has_more = if is_first { scanner.eat(b'{') && !scanner.eat(b'}') } else { scanner.has_more(b'}')? };
        if !has_more {
            return Some((None, scanner.at));
        }
        let text = unquoted(scanner.name(b'}')?);
        scanner.peek();
        let name = match self.names.find(parent, &text) {
            Some(name) => name,
            None if scanner.depth == 1 || !self.names.is_full(parent) => self.names.add(parent, &text),
            None => {
                self.names.make_opaque(parent);
                return None;
            }
        };
        self.leads.learn(slot, name, bytes, start, scanner.at);
        Some((Some(name), scanner.at))
    }

    /// Returns where an object or array ends. An object that turns out to be opaque is passed from its start again.
    #[inline(never)]
    fn nested(&mut self, mut scanner: Scanner, name: u32) -> Option<usize> {
        if scanner.depth >= NOTED_DEPTH {
            self.names.make_opaque(name);
        }
        if scanner.peek() == b'{' && !self.names.get(name).is_opaque {
            let end = self.object(&scanner, name);
            if end.is_some() || !self.names.get(name).is_opaque {
                return end;
            }
        }
        scanner.value().map(|_| scanner.at)
    }
}
