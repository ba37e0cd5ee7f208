//! The rows with a cell that holds a text, in any letter case.

use std::rc::Rc;

use crate::engine::run::Run;
use crate::error::Result;
use crate::table::block::with_texts;
use crate::table::column::ColumnRef;
use crate::table::{Origin, Table};

pub struct Search {
    /// In lower case.
    needle: String,
    pub columns: Vec<ColumnRef>,
}

impl Search {
    /// None for a blank text. Every column of a large table would take minutes, so there it looks in the runs' keys.
    pub async fn new(text: &str, table: &Table, runs: &[Rc<Run>]) -> Result<Option<Self>> {
        let (needle, mut columns) = (text.trim().to_lowercase(), Vec::new());
        if needle.is_empty() {
            return Ok(None);
        }
        let keyed = if table.is_too_large_to_hold() { runs } else { &[] };
        for job in keyed.iter().map(|run| &run.job) {
            let keys = [&job.key_spec.columns[..], &job.business_spec.columns].concat();
            job.table.hold(&keys).await?;
            for cells in keys.into_iter().map(|column| &job.table.fields[column].cells) {
                columns.extend((!columns.iter().any(|known| Rc::ptr_eq(known, cells))).then(|| cells.clone()));
            }
        }
        if columns.is_empty() {
            // A path's cells are part of its stored column's.
            let whole = table.fields.iter().filter(|field| !matches!(field.origin, Origin::Path { .. }));
            columns.extend(whole.map(|field| field.cells.clone()));
        }
        Ok(Some(Self { needle, columns }))
    }

    pub fn narrow(&self, rows: &mut Vec<u32>) {
        let mut found = vec![false; rows.len()];
        let holds = matcher(&self.needle);
        for cells in &self.columns {
            with_texts(&**cells, rows, |texts| {
                found.iter_mut().zip(texts).for_each(|(found, text)| *found |= text.is_some_and(&holds));
            });
        }
        let mut found = found.into_iter();
        rows.retain(|_| found.next() == Some(true));
    }
}

/// Whether a text holds a lowercase `needle`, in any letter case.
fn matcher(needle: &str) -> impl Fn(&str) -> bool {
    let (is_ascii, wanted) = (needle.is_ascii(), needle.as_bytes());
    move |text| {
        if !is_ascii {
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
