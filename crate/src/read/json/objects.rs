//! Where the members of a run of objects lie. Only those that each has are listed, so that sparse data stays small.

use std::ops::Range;

use hashbrown::HashMap;

use super::cell::unquoted;
use super::scan::{children, is_object};
use crate::read::text::offset_in;
use crate::work::sorted_by;

/// Member names, numbered in the order in which they were met.
#[derive(Default)]
pub struct Names {
    pub list: Vec<String>,
    numbers: HashMap<String, usize>,
}

impl Names {
    pub fn number(&mut self, name: &str) -> u32 {
        let number = self.numbers.entry_ref(name).or_default();
        // Counted from 1 here, so that 0 means new.
        if *number == 0 {
            self.list.push(name.to_owned());
            *number = self.list.len();
        }
        *number as u32 - 1
    }

    fn truncate(&mut self, count: usize) {
        while self.list.len() > count
            && let Some(name) = self.list.pop()
        {
            self.numbers.insert(name, 0);
        }
    }
}

#[derive(Clone, Copy)]
struct Member {
    name: u32,
    start: u32,
    end: u32,
}

#[derive(Default)]
pub struct Located {
    members: Vec<Member>,
    row_ends: Vec<u32>,
}

impl Located {
    /// Adds a row for the object that `text` starts with, unless it is malformed or `may_follow` refuses the rest.
    /// Places count from `position`.
    pub fn push(&mut self, text: &str, position: usize, names: &mut Names, may_follow: fn(&str) -> bool) -> bool {
        let (row_start, known, mut expected) = (self.members.len(), names.list.len(), 0);
        let mut add = |name: &str, value: &str| {
            // Most objects list their members in the order of the first.
            let name = match (unquoted(name), names.list.get(expected as usize)) {
                (name, Some(next)) if *next == name => expected,
                (name, _) => names.number(&name),
            };
            let start = (position + offset_in(text, value)) as u32;
            self.members.push(Member { name, start, end: start + value.len() as u32 });
            expected = name + 1;
        };
        if !(is_object(text) && children(text, &mut add).is_some_and(may_follow)) {
            self.members.truncate(row_start);
            names.truncate(known);
            return false;
        }
        let row = &mut self.members[row_start..];
        if !row.is_sorted_by_key(|member| member.name) {
            row.copy_from_slice(&sorted_by(row, |a, b| a.name.cmp(&b.name)));
        }
        self.end_row();
        true
    }

    /// Alone, this adds a row without members.
    pub fn end_row(&mut self) {
        self.row_ends.push(self.members.len() as u32);
    }

    pub fn member_count(&self) -> usize {
        self.members.len()
    }

    pub fn shrink(&mut self) {
        self.members.shrink_to_fit();
    }

    /// Of repeated names the last counts, as in Spark.
    #[inline]
    pub fn find(&self, row: usize, name: u32) -> Option<Range<usize>> {
        let start = row.checked_sub(1).map_or(0, |above| self.row_ends[above]);
        let members = &self.members[start as usize..self.row_ends[row] as usize];
        let last = members[..members.partition_point(|member| member.name <= name)].last()?;
        (last.name == name).then_some(last.start as usize..last.end as usize)
    }
}
