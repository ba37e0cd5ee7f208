//! Chooses an export's rows and columns. Nothing is copied until a writer asks for it.

use std::rc::Rc;

use super::column::{SheetColumn, Typing};
use super::{ExportRows, verdicts, widened};
use crate::code::read::CodeRun;
use crate::engine::run::Run;
use crate::engine::stream::watermark::NEVER;
use crate::error::{CallError, Result};
use crate::expr::Type;
use crate::plan::derive::Derived;
use crate::read::unique_names;
use crate::table::arrays::Arrays;
use crate::table::column::{Chunked, ColumnRef};
use crate::table::keys::{KeyIds, KeySpec};
use crate::table::{Field, Origin, Table};

const CELLS_A_BLOCK: usize = 1 << 15;

pub struct Sheet {
    pub columns: Vec<SheetColumn>,
    pub rows: Vec<u32>,
}

impl Sheet {
    pub async fn new(run: &Rc<Run>, choice: ExportRows, with_computed: bool) -> Result<Self> {
        let mut sheet = Self::without_verdicts(run, choice, with_computed).await?;
        if choice == ExportRows::All {
            sheet.columns.extend(verdicts::verdicts(run).await);
        }
        Ok(sheet)
    }

    pub async fn without_verdicts(run: &Rc<Run>, choice: ExportRows, with_computed: bool) -> Result<Self> {
        let every_row = 0..run.job.table.rows as u32;
        let rows = match choice {
            ExportRows::Ids => return updated_ids(run).await,
            ExportRows::Input => return Ok(Self::whole(run.job.table.stored())),
            ExportRows::Processed => {
                let processed = run.job.processed.as_ref().ok_or(CallError::NoProcessedTable)?;
                return Ok(Self::whole(processed.table.stored()));
            }
            ExportRows::Kept => run.verdicts.kept_rows(),
            ExportRows::Dropped => every_row.filter(|&row| !run.verdicts.fates[row as usize].is_kept()).collect(),
            ExportRows::All => every_row.collect(),
        };
        let mut columns = data_columns(run, with_computed);
        // A folder is one table, which has no column of file names.
        if run.job.table.folder.is_some() && choice != ExportRows::All {
            columns.retain(|column| column.field.origin != Origin::FileName);
        }
        Ok(Self { columns, rows })
    }

    fn whole(table: &Table) -> Self {
        let columns = (0..table.fields.len()).map(|column| SheetColumn::of(table, column)).collect();
        Self { columns, rows: (0..table.rows as u32).collect() }
    }

    /// With each cell as Spark casts it to a string.
    pub async fn of_output_as_text(code: &CodeRun) -> Result<Self> {
        Ok(Self::whole(&code.output_table().await?))
    }

    /// In the code's own types. A join may leave two columns of one name, which few readers of typed files accept.
    pub async fn of_output(code: &CodeRun) -> Result<Self> {
        let frame = &code.output()?.frame;
        let (table, mut columns) = (code.executor.table(frame).await?, Vec::new());
        let names = unique_names(table.fields.iter().map(|field| field.name.clone()).collect());
        for ((field, attribute), name) in table.fields.iter().zip(&frame.attributes).zip(names) {
            columns.push(SheetColumn::made(Field { name, ..field.clone() }, attribute.typing.data_type().await?));
        }
        Ok(Self { columns, rows: (0..table.rows as u32).collect() })
    }

    /// Gives a column whose files disagree on its type the one that holds them all, where there is one.
    pub async fn widen_types(&mut self) {
        for column in self.columns.iter_mut().filter(|column| !column.field.file_types.is_empty()) {
            if let Typing::ByCell { rows, .. } = column.typing {
                let data_type = widened::data_type(&column.field, rows).await;
                column.typing = Typing::Declared(data_type.unwrap_or(Type::String));
            }
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| &*column.field.name)
    }

    /// How many rows a writer should read together.
    pub fn block_size(&self) -> usize {
        (CELLS_A_BLOCK / self.columns.len().max(1)).clamp(16, 1024)
    }

    /// By column, the cells of these rows, counted from 0.
    pub fn cells(&self, rows: &[u32]) -> Result<Vec<ColumnRef>> {
        self.columns.iter().map(|column| column.cells(rows)).collect()
    }
}

/// The file's columns and perhaps the recipe's, with their gaps filled.
fn data_columns(run: &Rc<Run>, with_computed: bool) -> Vec<SheetColumn> {
    let table = &run.job.table;
    let stored = (0..table.stored().fields.len()).map(|place| (place, SheetColumn::of(table, place)));
    let derived = Derived::of(table).filter(|_| with_computed);
    let computed = derived.iter().flat_map(|derived| &derived.columns).map(|(place, expression)| {
        (*place, SheetColumn::made(table.fields[*place].clone(), expression.data_type().clone()))
    });
    let filled = run.fills.as_ref().map(|fills| fills.apply_to(table));
    let fill = |(place, mut column): (usize, SheetColumn)| {
        if let Some(filled) = &filled {
            column.field.cells = filled.fields[place].cells.clone();
            column.filler = Some((run.clone(), place));
        }
        column
    };
    stored.chain(computed).map(fill).collect()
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
    let new_columns = job.key_spec.columns.iter().map(|&column| SheetColumn::of(&job.table, column));
    let Some(processed) = &job.processed else {
        return Ok(Sheet { columns: new_columns.collect(), rows: new_rows.collect() });
    };

    let spec = KeySpec { matching: job.key_spec.matching, ..KeySpec::exact(processed.columns.clone()) };
    let KeyIds { first_rows, has_null, .. } = &*processed.table.key_ids(&spec).await?;
    let can_match = |(&row, &has_null): (&u32, &bool)| (!has_null || job.is_null_safe()).then_some(row);
    let old_rows = first_rows.iter().zip(has_null.find().await).filter_map(can_match);
    let join = |(&column, new): (&usize, SheetColumn)| {
        let old = SheetColumn::of(&processed.table, column);
        let parts = [(&old.field, processed.table.rows), (&new.field, job.table.rows)];
        let cells = Chunked::join(parts.map(|(field, rows)| (field.cells.clone(), rows)));
        let arrays = Arrays::join(parts.iter().map(|&(field, rows)| (Some(field), rows)));
        let is_alike = old.field.exact_type == new.field.exact_type;
        let typing = match old.typing {
            Typing::ByCell { rows, .. } => Typing::ByCell { rows: rows + job.table.rows, may_be_absent: false },
            Typing::Declared(_) if !is_alike => Typing::Declared(Type::String),
            typing => typing,
        };
        let field = if is_alike {
            Field { cells, arrays, file_types: Vec::new(), ..old.field }
        } else {
            Field::text(&old.field.name, cells)
        };
        SheetColumn { field, typing, filler: None, has_several_files: true }
    };
    Ok(Sheet {
        columns: processed.columns.iter().zip(new_columns).map(join).collect(),
        rows: old_rows.chain(new_rows.map(|row| row + processed.table.rows as u32)).collect(),
    })
}
