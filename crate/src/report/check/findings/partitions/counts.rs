//! Where the duplicates lie, partition by partition and file by file.

use serde::Serialize;
use ts_rs::TS;

use super::Inquiry;
use super::layout::Part;
use crate::report::check::evidence::{Evidence, RowSet};
use crate::report::check::key_names;
use crate::table::NO_ROW;

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Spread {
    /// In the order of their values. Plain subfolders stand in for them, and a table that has neither lists none.
    pub partitions: Vec<PartCounts>,
    /// Those that have rows, partition by partition.
    pub files: Vec<PartCounts>,
    /// What `recurring` goes by. No names stand for every column but those that date a partition.
    pub recurring_key: Vec<String>,
    /// Whether the table is snapshots, so that recurring rows are no fault.
    pub snapshots: bool,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PartCounts {
    /// Its path below the table's root.
    pub name: String,
    pub row_count: usize,
    /// Rows that repeat the key of an earlier row in their partition, or in their snapshot.
    pub duplicates: usize,
    /// Other rows whose `recurringKey` is in an earlier one.
    pub recurring: usize,
    pub rows: RowSet,
}

impl Spread {
    pub(super) async fn of(inquiry: &Inquiry<'_>, snapshots: bool, evidence: &mut Evidence) -> Self {
        let (layout, keys, records) = (&inquiry.layout, &inquiry.case.repeats.keys, &inquiry.records.keys);
        let (mut last_parts, mut first_parts) = (vec![NO_ROW; keys.count()], vec![NO_ROW; records.count()]);
        let mut by_file = vec![[0; 3]; layout.spans.len()];
        for (part, Part { files, .. }) in (0..).zip(if snapshots { &layout.periods } else { &layout.partitions }) {
            for &file in files {
                let [rows, duplicates, recurring] = &mut by_file[file];
                let visit = |row| {
                    let is_duplicate = std::mem::replace(&mut last_parts[keys.of_row(row)], part) == part;
                    let first_part = &mut first_parts[records.of_row(row)];
                    *first_part = part.min(*first_part);
                    *rows += 1;
                    *duplicates += usize::from(is_duplicate);
                    *recurring += usize::from(!is_duplicate && *first_part != part);
                };
                layout.each_row(&[file], visit).await;
            }
        }
        let mut counts = |Part { name, files }: &Part| {
            let [row_count, duplicates, recurring] = [0, 1, 2].map(|at| files.iter().map(|&it| by_file[it][at]).sum());
            let (holds, table) = (layout.has_row(files), inquiry.case.run.job.table.clone());
            let holds = move |row| holds(row) && table.is_in_scope(row);
            // A duplicate is shown beside the row that it repeats, which only a partition is sure to have.
            let rows =
                if duplicates > 0 && files.len() > 1 { evidence.rows_by(keys, holds) } else { evidence.rows(holds) };
            PartCounts { name: name.clone(), row_count, duplicates, recurring, rows }
        };
        let partitions = layout.partitions.iter().filter(|_| !layout.has_files_as_periods);
        Self {
            partitions: partitions.map(&mut counts).collect(),
            files: layout.files.iter().map(counts).collect(),
            recurring_key: if inquiry.has_key { key_names(inquiry.case.table, &inquiry.key) } else { Vec::new() },
            snapshots,
        }
    }
}
