use serde::Serialize;
use ts_rs::TS;

use super::{FileParts, Id, Session};
use crate::edit::{self, Change};
use crate::engine::batch::audit::{self, AuditOptions, AuditReport};
use crate::error::Result;
use crate::read::{self, ReadOptions, ReadReport};
use crate::report::grid::{Grid, GridOptions, GridRow};
use crate::table::column::ColumnType;
use crate::table::{Origin, Table};
pub use crate::values::guess::ColumnGuess;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TableInfo {
    row_count: usize,
    columns: Vec<ColumnInfo>,
    files: Vec<ReadReport>,
}

#[derive(Serialize, TS)]
pub struct ColumnInfo {
    name: String,
    #[serde(rename = "type")]
    kind: ColumnType,
    /// True for the `source` column of several files, which is outside "every column".
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    added: bool,
}

impl Session {
    pub(super) fn put_table(&self, id: Id, table: Table) -> TableInfo {
        let table = self.put(id, table);
        let columns = table
            .fields
            .iter()
            .map(|field| ColumnInfo {
                name: field.name.clone(),
                kind: field.kind,
                added: field.origin == Origin::FileName,
            })
            .collect();
        TableInfo { row_count: table.rows, columns, files: table.reports.clone() }
    }

    pub(super) async fn open(&self, id: Id, options: ReadOptions) -> Result<TableInfo> {
        Ok(self.put_table(id, read::read(self.take_files(id), &options).await?))
    }

    pub(super) async fn edit(&self, id: Id, table: Id, changes: Vec<Change>) -> Result<TableInfo> {
        Ok(self.put_table(id, edit::apply(self.get(table)?, &changes).await?))
    }

    pub(super) async fn set_aside(&self, table: Id) -> Result<FileParts> {
        Ok(FileParts(
            self.get::<Table>(table)?.reports.iter().map(|report| report.set_aside_text.clone().into_bytes()).collect(),
        ))
    }

    pub(super) async fn guess_columns(&self, table: Id) -> Result<Vec<ColumnGuess>> {
        Ok(crate::values::guess::guess_columns(&*self.get(table)?).await)
    }

    pub(super) async fn audit(&self, table: Id, options: AuditOptions, limit: Option<usize>) -> Result<AuditReport> {
        audit::audit(&*self.get(table)?, &options, limit).await
    }

    pub(super) async fn grid(&self, id: Id, table: Id, results: Vec<Id>, options: GridOptions) -> Result<usize> {
        let runs = results.into_iter().map(|result| self.get(result)).collect::<Result<_>>()?;
        Ok(self.put(id, Grid::new(self.get(table)?, runs, &options).await?).row_count())
    }

    pub(super) async fn grid_window(
        &self,
        grid: Id,
        rows: [usize; 2],
        columns: [usize; 2],
        first: Vec<usize>,
    ) -> Result<Vec<GridRow>> {
        Ok(self.get::<Grid>(grid)?.window(rows[0]..rows[1], columns[0]..columns[1], &first).await)
    }

    pub(super) async fn grid_index(&self, grid: Id, row: usize) -> Result<Option<usize>> {
        Ok(self.get::<Grid>(grid)?.index_of(row))
    }
}
