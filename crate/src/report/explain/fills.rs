//! Which row gave each field of a row whose gaps were filled.

use serde::Serialize;
use ts_rs::TS;

use super::Subject;
use crate::engine::run::Run;
use crate::table::Origin;
use crate::words::{listed, row_number};

/// A sentence names this many columns, and this many rows. `Explanation::filled` has them all.
const NAMED: usize = 12;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct FilledCell {
    pub column: String,
    /// The row that gave it.
    pub row: usize,
}

pub(super) fn filled_cells(run: &Run, row: usize) -> Vec<FilledCell> {
    let Some(fills) = &run.fills else { return Vec::new() };
    let fields = run.job.table.fields.iter().enumerate();
    let whole = fields.filter(|(_, field)| !matches!(field.origin, Origin::Path { .. }));
    let cells = whole.map(|(column, field)| FilledCell { column: field.name.clone(), row: fills.donor(column, row) });
    cells.filter(|cell| cell.row != row).collect()
}

/// What the row takes from others or, if it lost, gives to the winner.
pub(super) fn sentence(subject: &Subject) -> Option<String> {
    let columns_from = |cells: &[FilledCell], donor: usize| {
        let names = Vec::from_iter(cells.iter().filter(|cell| cell.row == donor).map(|cell| cell.column.clone()));
        (!names.is_empty()).then(|| listed(names.iter().take(NAMED).cloned(), names.len()))
    };
    let taken = filled_cells(subject.run, subject.row);
    let mut donors: Vec<usize> = Vec::new();
    taken.iter().for_each(|cell| donors.extend(Some(cell.row).filter(|row| !donors.contains(row))));
    if donors.is_empty() {
        let given = columns_from(&filled_cells(subject.run, subject.other), subject.row)?;
        return Some(format!(" It gives row {} its {given}.", row_number(subject.other)));
    }
    let gift = |&donor: &usize| Some(format!(" Row {} gives it {}.", row_number(donor), columns_from(&taken, donor)?));
    let rest = if donors.len() > NAMED { " Other rows give the rest." } else { "" };
    Some(String::from_iter(donors.iter().take(NAMED).filter_map(gift)) + rest)
}
