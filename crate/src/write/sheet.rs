//! Chooses an export's rows and columns. Nothing is copied until a writer asks for it.

use std::borrow::Cow;
use std::rc::Rc;

use super::ExportRows;
use crate::engine::run::Run;
use crate::engine::stream::watermark::NEVER;
use crate::engine::verdicts::{ARBITRARY, Fate};
use crate::error::{CallError, Result};
use crate::table::arrays::Arrays;
use crate::table::column::{Chunked, Column, ColumnType};
use crate::table::keys::{KeyIds, KeySpec};
use crate::table::{Field, Table, unused_name};
use crate::work::Slices;

pub struct Sheet {
    pub fields: Vec<Field>,
    pub rows: Vec<u32>,
    /// From this index on, the fields are ours, not the file's.
    pub first_added: usize,
    /// The run that filled the gaps in the file's fields, if one did.
    filler: Option<Rc<Run>>,
}

impl Sheet {
    pub async fn new(run: &Rc<Run>, choice: ExportRows) -> Result<Self> {
        let table = match (choice, &run.job.processed) {
            (ExportRows::Processed, Some(processed)) => processed.table.stored(),
            (ExportRows::Processed, None) => {
                return Err(CallError::NoProcessedTable.into());
            }
            _ => run.job.table.stored(),
        };
        let every_row = 0..table.rows as u32;
        let rows = match choice {
            ExportRows::Ids => return updated_ids(run).await,
            ExportRows::Kept => run.verdicts.kept_rows(),
            ExportRows::Dropped => every_row.filter(|&row| !run.verdicts.fates[row as usize].is_kept()).collect(),
            ExportRows::All | ExportRows::Input | ExportRows::Processed => every_row.collect(),
        };
        let fills = run.fills.as_ref().filter(|_| choice != ExportRows::Input);
        let filled = fills.map(|fills| fills.apply_to(table));
        let table = filled.as_ref().unwrap_or(table);
        let mut fields: Vec<Field> = (0..table.fields.len()).map(|column| field_of(table, column)).collect();
        if choice == ExportRows::All {
            fields.extend(verdict_fields(run).await);
        }
        Ok(Self { fields, rows, first_added: table.fields.len(), filler: fills.map(|_| run.clone()) })
    }

    /// Where these rows' cells lie in a column's arrays.
    pub fn places<'a>(&self, column: usize, rows: &'a [u32]) -> Cow<'a, [u32]> {
        match self.filler.as_ref().and_then(|run| run.fills.as_ref()).filter(|_| column < self.first_added) {
            Some(fills) => rows.iter().map(|&row| fills.donor(column, row as usize) as u32).collect(),
            None => rows.into(),
        }
    }
}

fn field_of(table: &Table, column: usize) -> Field {
    let field = table.fields[column].clone();
    Field { arrays: field.arrays.filter(|_| !table.reports.is_empty()), ..field }
}

struct Computed<F>(F);

impl<F: Fn(usize) -> Option<String>> Column for Computed<F> {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.0(row).map(Cow::Owned)
    }
}

/// Rows count from 1, as they do in the reasons.
async fn verdict_fields(run: &Rc<Run>) -> Vec<Field> {
    let field = |name, kind, cell: fn(&Run, usize) -> Option<String>| {
        let (name, run) = (unused_name(&run.job.table, name), run.clone());
        Field { kind, ..Field::text(name, Rc::new(Computed(move |row| cell(&run, row)))) }
    };
    let mut fields = vec![
        field("dedup_row", ColumnType::Integer, |_, row| Some((row + 1).to_string())),
        field("dedup_verdict", ColumnType::Text, |run, row| {
            Some(format!("{:?}", run.verdicts.fates[row].verdict()).to_lowercase())
        }),
        field("dedup_reason", ColumnType::Text, |run, row| Some(run.badge(row).label)),
        field("dedup_related_row", ColumnType::Integer, |run, row| {
            let related = run.verdicts.related_row(row).filter(|_| run.verdicts.fates[row] != Fate::Processed);
            related.map(|related| (related + 1).to_string())
        }),
        field("dedup_arbitrary", ColumnType::Boolean, |run, row| Some(run.verdicts.has(row, ARBITRARY).to_string())),
    ];
    if let Some(timeline) = &run.timeline {
        let mut batches = vec![0u32; run.job.table.rows];
        let place =
            |position| batches[timeline.stream.arrival.row_at(position)] = timeline.schedule.batch_at(position) as u32;
        Slices::new("Placing rows", run.job.table.rows).for_each(place).await;
        let cells = Rc::new(Computed(move |row: usize| Some(batches[row].to_string())));
        let name = unused_name(&run.job.table, "dedup_batch");
        fields.push(Field { kind: ColumnType::Integer, ..Field::text(name, cells) });
    }
    fields
}

/// Each id once, under the processed table's column names, so that the file can be tomorrow's processed table.
async fn updated_ids(run: &Run) -> Result<Sheet> {
    let job = &run.job;
    if !job.is_anti_join() {
        return Err(CallError::NotAnAntiJoin.into());
    }
    let mut stored = vec![false; job.keys.count()];
    match &run.timeline {
        Some(timeline) => (timeline.entries.iter().filter(|entry| entry.until == NEVER))
            .for_each(|entry| stored[job.keys.of_row(entry.row as usize)] = true),
        None => (0..stored.len()).for_each(|key| stored[key] = job.can_match(key) && job.processed_row(key).is_none()),
    }
    let new_rows = job.keys.first_rows.iter().zip(stored).filter_map(|(&row, stored)| stored.then_some(row));
    let new_fields = job.key_spec.columns.iter().map(|&column| field_of(&job.table, column));
    let first_added = job.key_spec.columns.len();
    let Some(processed) = &job.processed else {
        return Ok(Sheet { fields: new_fields.collect(), rows: new_rows.collect(), first_added, filler: None });
    };

    let spec = KeySpec { matching: job.key_spec.matching, ..KeySpec::exact(processed.columns.clone()) };
    let KeyIds { first_rows, has_null, .. } = &*processed.table.key_ids(&spec).await?;
    let can_match = |(&row, &has_null): (&u32, &bool)| (!has_null || job.is_null_safe()).then_some(row);
    let old_rows = first_rows.iter().zip(has_null).filter_map(can_match);
    let join = |(&column, new): (&usize, Field)| {
        let old = field_of(&processed.table, column);
        let parts = [(&old, processed.table.rows), (&new, job.table.rows)];
        let cells = Chunked::join(parts.map(|(field, rows)| (field.cells.clone(), rows)));
        let arrays = Arrays::join(parts.iter().map(|&(field, rows)| (Some(field), rows)));
        Field { arrays, ..Field::text(&old.name, cells) }
    };
    Ok(Sheet {
        fields: processed.columns.iter().zip(new_fields).map(join).collect(),
        rows: old_rows.chain(new_rows.map(|row| row + processed.table.rows as u32)).collect(),
        first_added,
        filler: None,
    })
}
