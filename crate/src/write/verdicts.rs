//! The columns that say what became of each row. Rows count from 1, as they do in the reasons.

use std::rc::Rc;

use super::column::{SheetColumn, spelled};
use crate::engine::run::Run;
use crate::engine::verdicts::{ARBITRARY, Fate};
use crate::expr::Type;
use crate::table::{Field, unused_name};
use crate::work::Slices;

/// For a program.
pub async fn verdicts(run: &Rc<Run>) -> Vec<SheetColumn> {
    let related_row = |run: &Run, row| {
        let related = run.verdicts.related_row(row).filter(|_| run.verdicts.fates[row] != Fate::Processed);
        related.map(|related| (related + 1).to_string())
    };
    let is_arbitrary = |run: &Run, row| Some(run.verdicts.has(row, ARBITRARY).to_string());
    let mut columns = Vec::from(outcome(run));
    columns.push(column(run, "dedup_related_row", Type::Bigint, related_row));
    columns.push(column(run, "dedup_arbitrary", Type::Boolean, is_arbitrary));
    if let Some(timeline) = &run.timeline {
        let mut batches = vec![0u32; run.job.table.rows];
        let place =
            |position| batches[timeline.stream.arrival.row_at(position)] = timeline.schedule.batch_at(position) as u32;
        Slices::new("Placing rows", run.job.table.rows).for_each(place).await;
        columns.push(column(run, "dedup_batch", Type::Bigint, move |_, row| Some(batches[row].to_string())));
    }
    columns
}

/// For a reader. The whole sentence would take code further work, and a large table a page of every column.
pub fn reasons(run: &Rc<Run>) -> Vec<SheetColumn> {
    let sentence = || column(run, "dedup_explanation", Type::String, |run, row| Some(run.sentence(row)));
    let is_at_hand = run.trace.is_none() && !run.job.table.is_too_large_to_hold();
    outcome(run).into_iter().chain(is_at_hand.then(sentence)).collect()
}

fn outcome(run: &Rc<Run>) -> [SheetColumn; 3] {
    let verdict = |run: &Run, row: usize| Some(format!("{:?}", run.verdicts.fates[row].verdict()).to_lowercase());
    [
        column(run, "dedup_row", Type::Bigint, |_, row| Some((row + 1).to_string())),
        column(run, "dedup_verdict", Type::String, verdict),
        column(run, "dedup_reason", Type::String, |run, row| Some(run.badge(row).label)),
    ]
}

fn column(
    run: &Rc<Run>,
    name: &str,
    data_type: Type,
    cell: impl Fn(&Run, usize) -> Option<String> + 'static,
) -> SheetColumn {
    let (name, run) = (unused_name(&run.job.table, name), run.clone());
    SheetColumn::made(Field::text(name, spelled(move |row| cell(&run, row))), data_type)
}
