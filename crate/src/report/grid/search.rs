//! Finds the rows that a query asks for, in any letter case. It reads in file order, so a large table can stream.

use std::rc::Rc;

use super::query::{Condition, Query, Test};
use crate::engine::run::Run;
use crate::error::Result;
use crate::read::paths::reach;
use crate::table::block::with_texts;
use crate::table::column::ColumnRef;
use crate::table::{Origin, Table};
use crate::work::Slices;

pub struct Search<'a> {
    pub table: &'a Rc<Table>,
    pub runs: &'a [Rc<Run>],
    /// Which rows to look at.
    pub among: &'a dyn Fn(usize) -> bool,
}

pub struct Hits {
    /// Ascending.
    pub rows: Vec<u32>,
    /// The columns that were asked for by name.
    pub columns: Vec<String>,
}

/// A condition on any of some columns, with its value in lower case.
struct Bound {
    columns: Vec<ColumnRef>,
    test: Test,
    needle: String,
}

impl Search<'_> {
    /// The rows that hold the `plain` text and meet the conditions in `query`. None if neither asks for anything.
    pub async fn hits(&self, plain: &str, query: &str) -> Result<Option<Hits>> {
        // A run's table has its computed columns.
        let mut tables =
            Vec::from_iter([self.table].into_iter().chain(self.runs.iter().map(|run| &run.job.plan.table)).cloned());
        let read = |tables: &[Rc<Table>]| Query::read(query, &|name| column_in(tables, name).is_some());
        let is_path =
            |name: &&str| name.split_once('.').is_some_and(|(root, _)| self.table.column_named(root).is_some());
        let paths = Vec::from_iter(read(&tables).unknown_names.into_iter().filter(is_path).map(String::from));
        tables[0] = reach(self.table, &paths).await?;

        let Query { conditions, unknown_names } = read(&tables);
        let (plain, literal) = (Query::plain(plain).conditions, Query::plain(query).conditions);
        if plain.is_empty() && conditions.is_empty() {
            return Ok(None);
        }
        let mut hits = self.meeting([&conditions, &plain], &tables).await?;
        // Text that was pasted from a cell may only look like conditions.
        if hits.rows.is_empty() && conditions != literal && !self.table.is_too_large_to_hold() {
            hits.rows = self.meeting([&literal, &plain], &tables).await?.rows;
        }
        if let Some(name) = unknown_names.first().filter(|_| hits.rows.is_empty()) {
            tables[0].find(name)?;
        }
        Ok(Some(hits))
    }

    async fn meeting(&self, conditions: [&[Condition<'_>]; 2], tables: &[Rc<Table>]) -> Result<Hits> {
        let (mut bound, mut hits) = (Vec::new(), Hits { rows: Vec::new(), columns: Vec::new() });
        for Condition { column, test, value } in conditions.into_iter().flatten() {
            let needle = value.to_lowercase();
            let columns = match column.and_then(|name| column_in(tables, name)) {
                Some((table, column)) => {
                    // So that the next keystroke needn't decode it again.
                    if table.can_hold(&[column]) {
                        table.hold(&[column]).await?;
                    }
                    hits.columns.push(table.fields[column].name.clone());
                    vec![table.fields[column].cells.clone()]
                }
                None => self.any_columns(*test, &needle).await?,
            };
            bound.push(Bound { columns, test: *test, needle });
        }
        let visit = |rows: &[u32]| {
            let mut rows = rows.iter().copied().filter(|&row| (self.among)(row as usize)).collect();
            bound.iter().for_each(|condition| condition.narrow(&mut rows));
            hits.rows.extend(rows);
        };
        let cost = bound.iter().map(|condition| condition.columns.len()).sum();
        Slices::new("Finding rows", self.table.rows).costing(cost).for_each_block(visit).await;
        Ok(hits)
    }

    /// Every column of a large table would take minutes, so there it is the runs' keys.
    async fn any_columns(&self, test: Test, needle: &str) -> Result<Vec<ColumnRef>> {
        let mut columns = Vec::new();
        let keyed = if self.table.is_too_large_to_hold() { self.runs } else { &[] };
        for job in keyed.iter().map(|run| &run.job) {
            let keys = [&job.key_spec.columns[..], &job.business_spec.columns].concat();
            job.table.hold(&keys).await?;
            for cells in keys.into_iter().map(|column| &job.table.fields[column].cells) {
                columns.extend((!columns.iter().any(|known| Rc::ptr_eq(known, cells))).then(|| cells.clone()));
            }
        }
        if columns.is_empty() {
            // What a path's cell holds, its stored column's holds too.
            let fields = &self.table.fields;
            let is_needed = |&column: &usize| match (test, &fields[column].origin) {
                (Test::Holds, Origin::Path { .. }) => false,
                _ => test == Test::IsNull || self.table.may_spell(column, needle),
            };
            let needed = Vec::from_iter((0..fields.len()).filter(is_needed));
            if !self.table.is_too_large_to_hold() {
                self.table.hold(&needed).await?;
            }
            columns.extend(needed.into_iter().map(|column| fields[column].cells.clone()));
        }
        Ok(columns)
    }
}

fn column_in<'a>(tables: &'a [Rc<Table>], name: &str) -> Option<(&'a Table, usize)> {
    tables.iter().find_map(|table| Some((&**table, table.column_named(name)?)))
}

impl Bound {
    fn narrow(&self, rows: &mut Vec<u32>) {
        let mut found = vec![false; rows.len()];
        let holds = matcher(&self.needle);
        for cells in &self.columns {
            with_texts(&**cells, rows, |texts| {
                for (found, text) in found.iter_mut().zip(texts) {
                    *found |= match self.test {
                        Test::Holds => text.is_some_and(&holds),
                        Test::Equals => text.is_some_and(|text| equals(text, &self.needle)),
                        Test::IsNull => text.is_none_or(|text| equals(text, &self.needle)),
                    };
                }
            });
        }
        let mut found = found.into_iter();
        rows.retain(|_| found.next() == Some(true));
    }
}

fn equals(text: &str, needle: &str) -> bool {
    if needle.is_ascii() { text.eq_ignore_ascii_case(needle) } else { text.to_lowercase() == needle }
}

/// Whether a text holds a lowercase `needle`, in any letter case.
fn matcher(needle: &str) -> impl Fn(&str) -> bool {
    let (is_ascii, wanted) = (needle.is_ascii(), needle.as_bytes());
    move |text| {
        if !is_ascii || wanted.is_empty() {
            return text.to_lowercase().contains(needle);
        }
        let Some(last_start) = text.len().checked_sub(wanted.len()) else { return false };
        let mut starts =
            memchr::memchr2_iter(wanted[0], wanted[0].to_ascii_uppercase(), &text.as_bytes()[..=last_start]);
        starts.any(|start| text.as_bytes()[start..][..wanted.len()].eq_ignore_ascii_case(wanted))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn search_ignores_letter_case(text in "[aAbB1éÉ]{0,40}", needle in "[ab1é]{1,3}") {
            prop_assert_eq!(super::matcher(&needle)(&text), text.to_lowercase().contains(&needle));
        }
    }
}
