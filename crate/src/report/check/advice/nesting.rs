//! Which columns lie inside which. A path repeats a part of its parent, so a row is either of them, never both.

use super::such_that;
use crate::table::name::Name;
use crate::table::{Origin, Table};
use crate::values::json::cell::unquoted;
use crate::values::json::scan::children;

/// Objects whose names say nothing about their members.
const WRAPPERS: &str = "payload value data body content after before detail properties attributes fields key source \
                        meta metadata record";

pub struct Nesting {
    /// By column: the nearest column that holds it.
    parents: Vec<Option<usize>>,
    has_members: Vec<bool>,
}

impl Nesting {
    pub fn of(table: &Table) -> Self {
        let parent = |origin: &Origin| {
            let Origin::Path { column: root, members } = origin else { return None };
            let depth_if_around = |other: usize| match &table.fields[other].origin {
                Origin::Path { column, members: outer } if column == root && outer.len() < members.len() => {
                    members.starts_with(outer).then_some(outer.len() as f64)
                }
                _ => (other == *root).then_some(0.0),
            };
            super::ranked(table.fields.len(), 1, &depth_if_around).pop()
        };
        let parents = Vec::from_iter(table.fields.iter().map(|field| parent(&field.origin)));
        let mut has_members = vec![false; parents.len()];
        parents.iter().flatten().for_each(|&parent| has_members[parent] = true);
        Self { parents, has_members }
    }

    pub fn parent(&self, column: usize) -> Option<usize> {
        self.parents[column]
    }

    pub fn has_members(&self, column: usize) -> bool {
        self.has_members[column]
    }

    /// Whether `column` is `outer`, or lies anywhere inside it.
    #[inline(never)]
    pub fn is_within(&self, column: usize, outer: usize) -> bool {
        column == outer || self.parents[column].is_some_and(|parent| self.is_within(parent, outer))
    }

    /// The fewest columns that make up a row, if each parent that `opens` is replaced by its members.
    #[inline(never)]
    pub fn parts(&self, table: &Table, opens: &dyn Fn(usize) -> bool) -> Vec<usize> {
        let is_open = |column: usize| self.has_members[column] && opens(column);
        let is_shown = |column: usize| self.parents[column].map_or(table.fields[column].is_own(), is_open);
        such_that(self.parents.len(), &|column| is_shown(column) && !is_open(column))
    }

    /// The members of `parent` or, without one, the files' own columns.
    #[inline(never)]
    pub fn members(&self, table: &Table, parent: Option<usize>) -> Vec<usize> {
        let is_member = |it: usize| self.parents[it] == parent && (parent.is_some() || table.fields[it].is_own());
        such_that(self.parents.len(), &is_member)
    }

    /// Whether two rows differ in a member of `parent` that is no column, as one too rare to be listed.
    pub fn differ_elsewhere(&self, table: &Table, parent: usize, pairs: &[[u32; 2]]) -> bool {
        let listed = self.members(table, Some(parent));
        let rest = |row: u32| {
            let (text, mut rest) = (table.fields[parent].cells.text(row as usize)?, String::new());
            let mut add = |name: &str, value: &str| {
                if !listed.iter().any(|&column| member_name(table, column) == unquoted(name)) {
                    rest.extend([name, value]);
                }
            };
            Some(if cfg!(feature = "code") && children(&text, &mut add) == Some("") { rest } else { text.into_owned() })
        };
        pairs.iter().any(|&[a, b]| rest(a) != rest(b))
    }

    /// A path goes by its last member, and by the one before where that says what it is of: `user.id`, but not
    /// `after.id` or `event.order_id`.
    pub fn name(&self, table: &Table, column: usize) -> Name {
        let own = member_name(table, column);
        match self.parents[column].filter(|&parent| !is_wrapper(table, parent) && Name::new(own).is_one_word()) {
            Some(parent) => Name::new(&format!("{} {own}", member_name(table, parent))),
            None => Name::new(own),
        }
    }

    /// How far to the right a column stands in its record. A wrapper's members start again at 0.
    pub fn place(&self, table: &Table, column: usize) -> usize {
        let Some(parent) = self.parents[column] else { return column };
        let among_members = such_that(column, &|other| self.parents[other] == Some(parent)).len();
        among_members + if is_wrapper(table, parent) { 0 } else { self.place(table, parent) }
    }
}

/// A path's last member, or a column's name.
pub fn member_name(table: &Table, column: usize) -> &str {
    match &table.fields[column].origin {
        Origin::Path { members, .. } => members.last().map_or("", |member| member),
        _ => &table.fields[column].name,
    }
}

fn is_wrapper(table: &Table, column: usize) -> bool {
    Name::new(member_name(table, column)).is(WRAPPERS)
}
