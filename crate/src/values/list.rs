//! One page of a long list, in the order of any of its columns. Only that page is sorted.

use serde::Deserialize;
use ts_rs::TS;

use super::labels::label_key;
use super::sort::{SortTerm, sort_within};
use crate::error::{CallError, Result};
use crate::table::block::Block;
use crate::table::column::{ColumnRef, Value};
use crate::work::gather;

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

/// What entries are called: the cells of a row for each.
pub struct Names<'a> {
    pub columns: Vec<ColumnRef>,
    /// By entry.
    pub rows: &'a [u32],
    /// Whether text that is a number orders as one.
    pub are_labels: bool,
}

/// Entries are ascending numbers that mean something to its maker, such as key ids.
pub struct List<'a> {
    pub entries: &'a [usize],
    pub names: Names<'a>,
    /// Otherwise ties stay in the order of the entries' numbers, which reads no cells.
    pub breaks_ties_by_name: bool,
    /// How bad an entry is.
    pub severity: &'a dyn Fn(usize) -> f64,
    /// An entry's figure, if there is one of that name.
    pub figure: &'a dyn Fn(usize, &str) -> Option<f64>,
}

impl List<'_> {
    pub async fn page(&self, page: &Page) -> Result<Vec<usize>> {
        let (column, descending) = (page.sort_by.as_deref(), page.descending == Some(true));
        let is_by_name = column == Some("name");
        let figure = move |entry: usize| match column {
            None => Some(-(self.severity)(entry)),
            Some(name) => (self.figure)(entry, name),
        };
        let mut terms = Vec::new();
        if !is_by_name && let Some(&first) = self.entries.first() {
            figure(first).ok_or_else(|| CallError::NoSortColumn(column.unwrap_or_default().into()))?;
            let value = move |&entry: &u32| figure(entry as usize).map_or(Value::Null, Value::of_float);
            terms.push(SortTerm {
                descending,
                ..SortTerm::ascending(move |entries| entries.iter().map(value).collect())
            });
        }
        for cells in self.names.columns.iter().filter(|_| is_by_name || self.breaks_ties_by_name) {
            let read = move |entries: &[u32]| {
                let values = Block::read(&**cells, &gather(self.names.rows, entries)).into_values();
                if self.names.are_labels { values.into_iter().map(label_key).collect() } else { values }
            };
            let descending = descending && is_by_name;
            terms.push(SortTerm { read: Box::new(read), descending, nulls_first: !descending });
        }
        let mut entries = Vec::from_iter(self.entries.iter().map(|&entry| entry as u32));
        let (count, start) = (entries.len(), page.start.unwrap_or(0).min(entries.len()));
        let wanted = start..start + page.limit.unwrap_or(count).min(count - start);
        sort_within(&mut entries, &terms, &mut std::iter::once(0..count), wanted.clone()).await;
        Ok(entries[wanted].iter().map(|&entry| entry as usize).collect())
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
            let names = names_and_sizes.iter().map(|&(name, _)| name.into()).collect();
            let names = crate::values::Values::Integers { values: std::rc::Rc::new(names), scale: 0 };
            let rows = Vec::from_iter(0..entries.len() as u32);
            let list = List {
                entries: &entries,
                names: Names { columns: vec![std::rc::Rc::new(names)], rows: &rows, are_labels: true },
                breaks_ties_by_name,
                severity: &size,
                figure: &|entry, _| Some(size(entry)),
            };
            let page = Page { sort_by: sort_by.map(String::from), descending: Some(descending), start: Some(start), limit };
            let found = crate::work::finish(list.page(&page)).unwrap();
            entries.sort_by_key(|&entry| {
                let (name, size) = names_and_sizes[entry];
                let first = sort_by.map_or(-size, |column| if column == "name" { name } else { size });
                (if descending { -first } else { first }, breaks_ties_by_name.then_some(name))
            });
            prop_assert_eq!(found, Vec::from_iter(entries.into_iter().skip(start).take(limit.unwrap_or(usize::MAX))));
        }
    }
}
