//! A large table as Check sees it: the columns that can be held at once, and nulls in the place of the others.

use std::rc::Rc;

use crate::engine::job::Job;
use crate::error::Result;
use crate::report::check::advice::Guess;
use crate::table::column::Nulls;
use crate::table::{Origin, Table};

/// Check reads cells key by key, which jumps about in memory, so their count decides its time.
const MOST_CELLS: usize = 100_000_000;

/// The table, and those of its own columns that are left out. The job's come first, then the likely keys and times.
pub async fn columns(job: &Job) -> Result<(Rc<Table>, Vec<usize>)> {
    let table = &job.table;
    if !table.is_too_large_to_hold() {
        return Ok((table.clone(), Vec::new()));
    }
    let mut held = [&job.key_spec.columns[..], &job.business_spec.columns, &table.partition_columns()].concat();
    held.extend(job.ranking.terms.iter().filter_map(|term| term.criterion.column()));
    let guess = Guess::of(table).await;
    let keys = guess.keys.iter().filter(|key| !table.is_whole_row(key)).take(1).flatten();
    for column in keys.chain(&guess.order_by).chain(&guess.event_time).copied().chain(table.own_columns()) {
        // Check needs memory of its own, so it takes less than a job may.
        let more = [&held[..], &[column]].concat();
        let is_quick = more.len().saturating_mul(table.rows) <= MOST_CELLS;
        if !held.contains(&column) && is_quick && table.are_light(&more) && table.can_hold(&more) {
            held.push(column);
        }
    }
    table.hold(&held).await?;

    let (mut narrowed, mut left_out) = (table.with_fields([]), Vec::new());
    for (column, field) in narrowed.fields.iter_mut().enumerate() {
        let is_held = match field.origin {
            Origin::File => held.contains(&column),
            Origin::Path { column: root, .. } => held.contains(&column) || held.contains(&root),
            Origin::FileName | Origin::Computed => true,
        };
        if !is_held {
            field.cells = Rc::new(Nulls);
            left_out.extend(field.is_own().then_some(column));
        }
    }
    Ok((Rc::new(narrowed), left_out))
}

/// The same table, whose held cells are lent rather than copied. They can't be let go while it lives.
pub fn pinned(table: &Rc<Table>) -> Table {
    let mut pinned = table.with_fields([]);
    for field in pinned.fields.iter_mut().filter(|_| table.is_too_large_to_hold()) {
        field.cells = field.cells.pinned().unwrap_or_else(|| field.cells.clone());
    }
    pinned
}
