//! One page of a long list, in the order of any of its columns. Only that page is sorted.

use std::cmp::Ordering;

use serde::Deserialize;
use ts_rs::TS;

use crate::error::{CallError, Result};
use crate::work::sorted_by;

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Page {
    /// `"name"`, or one of the entries' figures. By default the worst come first.
    pub sort_by: Option<String>,
    pub descending: Option<bool>,
    /// How many entries to pass over, and to give at most.
    pub start: Option<usize>,
    pub limit: Option<usize>,
}

impl Page {
    pub fn first(limit: usize) -> Self {
        Self { limit: Some(limit), ..Self::default() }
    }
}

/// Entries are numbers that mean something to its maker, such as key ids.
pub struct List<'a> {
    pub entries: &'a [usize],
    pub by_name: &'a dyn Fn(usize, usize) -> Ordering,
    /// Otherwise ties stay in the order of the entries' numbers, which reads no cells.
    pub breaks_ties_by_name: bool,
    /// How bad an entry is.
    pub severity: &'a dyn Fn(usize) -> f64,
    /// An entry's figure, if there is one of that name.
    pub figure: &'a dyn Fn(usize, &str) -> Option<f64>,
}

impl List<'_> {
    pub fn page(&self, page: &Page) -> Result<Vec<usize>> {
        let column = page.sort_by.as_deref();
        let figure = |entry| match column {
            None => Ok(-(self.severity)(entry)),
            Some("name") => Ok(0.0),
            Some(name) => (self.figure)(entry, name).ok_or_else(|| CallError::NoSortColumn(name.into())),
        };
        let mut entries = Vec::with_capacity(self.entries.len());
        for &entry in self.entries {
            entries.push((figure(entry)?, entry));
        }
        let directed = |order: Ordering| if page.descending == Some(true) { order.reverse() } else { order };
        let order = |&(a_figure, a): &(f64, usize), &(b_figure, b): &(f64, usize)| {
            let by_name = || match column {
                Some("name") => directed((self.by_name)(a, b)),
                _ if self.breaks_ties_by_name => (self.by_name)(a, b),
                _ => Ordering::Equal,
            };
            directed(a_figure.total_cmp(&b_figure)).then_with(by_name).then(a.cmp(&b))
        };
        let mut rest = &mut entries[..];
        for (cut, is_start) in [(page.start.filter(|&start| start > 0), true), (page.limit, false)] {
            let Some(cut) = cut.map(|cut| cut.min(rest.len())) else { continue };
            if cut < rest.len() {
                rest.select_nth_unstable_by(cut, order);
            }
            rest = if is_start { &mut rest[cut..] } else { &mut rest[..cut] };
        }
        Ok(sorted_by(rest, order).into_iter().map(|(_, entry)| entry).collect())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_page_is_a_stretch_of_the_sorted_list(
            names_and_sizes in prop::collection::vec((0..9i32, 0..4i32), 0..60),
            sort_by in prop::sample::select(vec![None, Some("name"), Some("size")]),
            descending: bool,
            breaks_ties_by_name: bool,
            start in 0..70usize,
            limit in prop::option::of(0..30usize),
        ) {
            let mut entries = Vec::from_iter(0..names_and_sizes.len());
            let size = |entry: usize| f64::from(names_and_sizes[entry].1);
            let list = List {
                entries: &entries,
                by_name: &|a, b| names_and_sizes[a].0.cmp(&names_and_sizes[b].0),
                breaks_ties_by_name,
                severity: &size,
                figure: &|entry, _| Some(size(entry)),
            };
            let page = Page { sort_by: sort_by.map(String::from), descending: Some(descending), start: Some(start), limit };
            let found = list.page(&page).unwrap();
            entries.sort_by_key(|&entry| {
                let (name, size) = names_and_sizes[entry];
                let first = sort_by.map_or(-size, |column| if column == "name" { name } else { size });
                (if descending { -first } else { first }, breaks_ties_by_name.then_some(name))
            });
            prop_assert_eq!(found, Vec::from_iter(entries.into_iter().skip(start).take(limit.unwrap_or(usize::MAX))));
        }
    }
}
