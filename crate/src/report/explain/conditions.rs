//! Sentences about the rows that a condition decides: filtered, passed for a null key, or deleted.

use super::Subject;
use crate::engine::verdicts::ARBITRARY;
use crate::plan::computed::Expr;
use crate::table::Table;
use crate::words::{listed, quoted};

pub(super) fn filtered(subject: &Subject) -> String {
    let job = &subject.run.job;
    let (condition, _) = job.filter.as_ref().expect("a filtered row met a filter");
    format!("Filtered out. {} is not true{}.", condition.text(), for_cells(condition, &job.table, subject.row))
}

pub(super) fn unkeyed(subject: &Subject) -> String {
    format!("Kept untouched. It has {}, and a row with a null in its key is compared with no other.", subject.key())
}

pub(super) fn deleted(subject: &Subject) -> String {
    let job = &subject.run.job;
    let filled = subject.run.fills.as_ref().map(|fills| fills.apply_to(&job.table));
    let condition = job.delete.as_ref().expect("a deleted row met a condition");
    format!(
        "Deleted. It is a survivor for {}, and {} is true{}.{}",
        subject.key(),
        condition.text(),
        for_cells(condition, filled.as_ref().unwrap_or(&job.table), subject.row),
        if subject.has(ARBITRARY) {
            subject.as_compared(
                " Spark may choose another row of the key, which differs.",
                " Spark may choose another row of the key.",
            )
        } else {
            ""
        },
    )
}

/// ` for op "d" and region null`.
fn for_cells(condition: &Expr, table: &Table, row: usize) -> String {
    let columns = condition.columns();
    let cell = |&column: &usize| {
        let field = &table.fields[column];
        format!("{} {}", field.name, field.cells.text(row).map_or("null".into(), |text| quoted(&text)))
    };
    if columns.is_empty() {
        String::new()
    } else {
        format!(" for {}", listed(columns.iter().take(4).map(cell), columns.len()))
    }
}
