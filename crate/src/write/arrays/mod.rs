//! A sheet as record batches, for Arrow and Parquet. A column is taken from its file's arrays, or built from its cells.

mod built;
mod inferred;
mod taken;

use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{FieldRef, Schema, SchemaRef};

use super::column::{SheetColumn, Typing};
use super::pace::Pace;
use super::sheet::Sheet;
use crate::error::{Error, ExportError, Result};
use crate::expr::Type;
pub use built::Built;
use taken::Taken;

/// No writer can pause within a batch.
const CELLS_A_BATCH: usize = 1 << 16;
const BYTES_A_BATCH: usize = 32 << 20;
/// Parquet packs cells of a usual size so well that they don't count towards the limit.
const BYTES_A_USUAL_CELL: u64 = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Arrow,
    Parquet,
}

impl Target {
    fn name(self) -> &'static str {
        if self == Self::Arrow { "Arrow" } else { "Parquet" }
    }

    pub fn refused(self, cause: impl std::fmt::Display) -> Error {
        ExportError::not_writable(self.name(), cause)
    }
}

enum Source<'a> {
    Taken(Taken<'a>),
    Built(Built<'a>),
}

impl<'a> Source<'a> {
    async fn of(column: &'a SheetColumn, sheet: &'a Sheet, target: Target) -> Result<(FieldRef, Self)> {
        let built = match (&column.field.arrays, &column.typing) {
            (Some(arrays), _) => match Taken::new(column, arrays, &sheet.rows, target)? {
                Some(taken) => return Ok((taken.field(), Self::Taken(taken))),
                None => Built::new(&column.field, Type::String),
            },
            (None, Typing::Declared(data_type)) => Built::new(&column.field, data_type.clone()),
            (None, Typing::ByCell { rows, .. }) if target == Target::Parquet => {
                Built::new(&column.field, inferred::data_type(&column.field, *rows).await)
            }
            (None, _) => Built::new(&column.field, Type::String),
        };
        Ok((built.field()?, Self::Built(built)))
    }

    /// With the bytes that it spells out to, unless they are more than `room`.
    fn array(&self, rows: &[u32], done: usize, room: usize) -> Result<Option<(ArrayRef, usize)>> {
        match self {
            Self::Taken(taken) => taken.array(rows, done, room),
            Self::Built(built) => built.array(rows, room),
        }
    }
}

pub struct Batches<'a> {
    pub schema: SchemaRef,
    target: Target,
    sources: Vec<Source<'a>>,
    rows: &'a [u32],
    done: usize,
    /// The rows in the next batch, which are fewer while they are heavy.
    size: usize,
    pace: Pace,
}

impl<'a> Batches<'a> {
    pub async fn new(sheet: &'a Sheet, target: Target) -> Result<Self> {
        let (mut fields, mut sources) = (Vec::new(), Vec::new());
        for column in &sheet.columns {
            let (field, source) = Source::of(column, sheet, target).await?;
            fields.push(field);
            sources.push(source);
        }
        let packed_cells = if target == Target::Parquet { sheet.rows.len() as u64 * sources.len() as u64 } else { 0 };
        let pace = Pace::new(target.name(), sheet.rows.len()).allowing(packed_cells * BYTES_A_USUAL_CELL);
        let schema = Arc::new(Schema::new(fields));
        Ok(Self { schema, target, sources, rows: &sheet.rows, done: 0, size: usize::MAX, pace })
    }

    pub async fn next(&mut self) -> Result<Option<RecordBatch>> {
        let most = (CELLS_A_BATCH / self.sources.len().max(1)).max(64);
        while self.done < self.rows.len() {
            let size = self.size.min(most).min(self.rows.len() - self.done);
            let Some((arrays, bytes)) = self.arrays(&self.rows[self.done..][..size])? else {
                self.size = size.div_ceil(4);
                continue;
            };
            self.size = if bytes < BYTES_A_BATCH / 4 { size * 2 } else { size };
            self.done += size;
            self.pace.advance(size, bytes).await?;
            let batch = RecordBatch::try_new(self.schema.clone(), arrays);
            return batch.map(Some).map_err(|cause| self.target.refused(cause));
        }
        Ok(None)
    }

    /// None if the rows are too heavy for one batch.
    fn arrays(&self, rows: &[u32]) -> Result<Option<(Vec<ArrayRef>, usize)>> {
        let room = if rows.len() > 1 { BYTES_A_BATCH } else { usize::MAX };
        let (mut arrays, mut bytes) = (Vec::new(), 0);
        for source in &self.sources {
            let Some((array, own)) = source.array(rows, self.done, room - bytes)? else { return Ok(None) };
            arrays.push(array);
            bytes += own;
        }
        Ok(Some((arrays, bytes)))
    }
}
