//! The one pass over a run of objects, which checks them and notes where their members lie, at every depth.

use super::leads::{Leads, Slot};
use super::located::{Entry, Located, Span};
use super::names::Names;
use crate::values::json::cell::unquoted;
use crate::values::json::scan::Scanner;
use crate::values::json::tokens::{byte, literal_end, string_end};
use crate::work::sorted_by;

/// Levels of objects whose members are noted.
const NOTED_DEPTH: usize = 32;

#[derive(Default)]
pub struct Locator {
    pub names: Names,
    leads: Leads,
    /// The members of the block that is being read, and how many rows it has.
    found: Vec<Found>,
    rows: u8,
    /// By name.
    tallies: Vec<Tally>,
}

#[derive(Clone, Copy)]
struct Found {
    name: u32,
    start: u32,
    end: u32,
    row: u8,
    is_string: bool,
    has_escapes: bool,
}

#[derive(Clone, Copy)]
struct Tally {
    entry: Entry,
    is_opaque: bool,
    is_met: bool,
}

impl Locator {
    /// Adds the object at `scanner` as a row, with its members under the name `root`. `then` gets the place after it,
    /// and its answer is returned. With `None`, no row was added.
    #[inline(always)]
    pub fn add<T>(&mut self, mut scanner: Scanner, root: u32, then: impl FnOnce(Scanner) -> Option<T>) -> Option<T> {
        let earlier = self.found.len();
        let end = (scanner.peek() == b'{').then(|| self.object(&scanner, root)).flatten();
        let answer = end.and_then(|at| then(Scanner { at, ..scanner }));
        match answer {
            Some(_) => self.end_row(),
            None => self.found.truncate(earlier),
        }
        answer
    }

    /// Alone, this adds a row without members.
    pub fn end_row(&mut self) {
        self.rows += 1;
    }

    /// Returns where the object ends.
    #[inline(never)]
    fn object(&mut self, start: &Scanner, parent: u32) -> Option<usize> {
        let (bytes, mut at, mut slot) = (start.text.as_bytes(), start.at, Slot::first_in(parent));
        let inside = |at| Scanner { at, depth: start.depth + 1, ..*start };
        while byte(bytes, at) != b'}' {
            let name;
            (name, at) = match self.leads.guess(slot, bytes, at) {
                // More space than last time is no part of the value.
                Some((name, at)) if byte(bytes, at) > b' ' => (name, at),
                _ => match self.read_lead(inside(at), at == start.at, parent, slot)? {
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
            let (row, is_string) = (self.rows, first == b'"');
            self.found.push(Found { name, start: at as u32, end: end as u32, row, is_string, has_escapes });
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
        let start = scanner.at;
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
                self.names.list[parent as usize].is_opaque = true;
                return None;
            }
        };
        self.leads.learn(slot, name, scanner.text.as_bytes(), start, scanner.at);
        Some((Some(name), scanner.at))
    }

    /// Returns where an object or array ends. An object that turns out to be opaque is passed from its start again.
    #[inline(never)]
    fn nested(&mut self, mut scanner: Scanner, name: u32) -> Option<usize> {
        self.names.list[name as usize].is_opaque |= scanner.depth >= NOTED_DEPTH;
        if scanner.peek() == b'{' && !self.names.get(name).is_opaque {
            let end = self.object(&scanner, name);
            if end.is_some() || !self.names.get(name).is_opaque {
                return end;
            }
        }
        scanner.value().map(|_| scanner.at)
    }

    /// Ends a block, which has at most `MOST_ROWS`. Of repeated names the last counts, as in Spark.
    #[inline(never)]
    pub fn end_block(&mut self) -> Located {
        let (mut entries, mut members) = (Vec::new(), 0);
        for name in self.tally() {
            let entry = &mut self.tallies[name as usize].entry;
            (entry.name, entry.first) = (name, members);
            members += entry.rows.count_ones();
            entries.push(*entry);
        }
        if !entries.is_sorted_by_key(|entry| entry.name) {
            entries = sorted_by(&entries, |a, b| a.name.cmp(&b.name));
        }
        let base = self.found.iter().map(|found| found.start).min().unwrap_or(0);
        let (mut located, tallies) = (Located::new(entries.into(), members as usize, base), &mut self.tallies[..]);
        for &Found { name, start, end, row, has_escapes, .. } in &self.found {
            located.set(&tallies[name as usize].entry, row.into(), Span { start, end, has_escapes });
        }
        located.entries.iter().for_each(|entry| tallies[entry.name as usize].entry.rows = 0);
        self.found.clear();
        self.rows = 0;
        located
    }

    /// Notes which of the block's rows have each name, and returns those names.
    fn tally(&mut self) -> Vec<u32> {
        let blank = Tally { entry: Entry { name: 0, rows: 0, first: 0 }, is_opaque: false, is_met: false };
        self.tallies.resize(self.names.list.len(), blank);
        let (mut present, tallies) = (Vec::new(), &mut self.tallies[..]);
        for found in &self.found {
            let (tally, row) = (&mut tallies[found.name as usize], 1 << found.row);
            if tally.entry.rows == 0 {
                present.push(found.name);
            }
            tally.is_opaque |= found.is_string | (tally.entry.rows & row != 0);
            tally.entry.rows |= row;
        }
        for &name in &present {
            let tally = &mut tallies[name as usize];
            self.names.list[name as usize].is_opaque |= tally.is_opaque;
            self.names.met.extend((!std::mem::replace(&mut tally.is_met, true)).then_some(name));
        }
        present
    }
}
