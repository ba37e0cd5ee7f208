use std::rc::Rc;

use serde::Serialize;
use ts_rs::TS;

use super::{FileParts, Id, Session};
use crate::edit::{self, Change};
use crate::engine::batch::audit::{Audit, AuditOptions, AuditSummary};
use crate::error::Result;
use crate::read::{self, ReadOptions, ReadReport, paths};
use crate::report::grid::{Grid, GridOptions, GridOverview, GridRow};
use crate::table::column::ColumnType;
use crate::table::{Field, Origin, Table};
pub use crate::values::guess::ColumnGuess;
use crate::values::list::Page;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TableInfo {
    row_count: usize,
    /// The stored columns, then paths and computed columns.
    all_columns: Vec<AnyColumnInfo>,
    files: Vec<ReadReport>,
    #[cfg(feature = "full")]
    #[ts(optional = nullable)]
    folder: Option<read::FolderReport>,
    is_bare_list: bool,
    is_large: bool,
}

#[derive(Serialize, TS)]
pub struct AnyColumnInfo {
    name: String,
    #[serde(rename = "type")]
    kind: ColumnType,
    #[ts(type = r#""file" | "fileName" | "path" | "computed""#)]
    origin: &'static str,
    /// For a path: the name of its stored column, then of each member. Empty for other columns.
    path: Vec<String>,
}

impl Session {
    /// Opens a stored table, with the paths that it shows.
    async fn put_stored(&self, id: Id, table: Table) -> TableInfo {
        self.put_table(id, paths::discover(Rc::new(table)).await)
    }

    pub(super) fn put_table(&self, id: Id, table: Rc<Table>) -> TableInfo {
        let info = |field: &Field| {
            let (origin, path) = match &field.origin {
                Origin::File => ("file", Vec::new()),
                Origin::FileName => ("fileName", Vec::new()),
                Origin::Path { column, members } => {
                    ("path", [&table.fields[*column].name].into_iter().chain(members).cloned().collect())
                }
                Origin::Computed => ("computed", Vec::new()),
            };
            AnyColumnInfo { name: field.name.clone(), kind: field.kind, origin, path }
        };
        let all_columns = table.fields.iter().map(info).collect();
        self.put_shared(id, table.clone());
        TableInfo {
            row_count: table.rows,
            all_columns,
            files: table.reports.clone(),
            #[cfg(feature = "full")]
            folder: table.folder.as_deref().cloned(),
            is_bare_list: table.is_bare_list(),
            is_large: table.is_too_large_to_hold(),
        }
    }

    /// An open table, with the paths among `names`.
    pub(super) async fn table_with(&self, id: Id, names: &[String]) -> Result<Rc<Table>> {
        paths::reach(&self.get(id)?, names).await
    }

    #[cfg_attr(feature = "code", expect(unused_variables))]
    pub(super) async fn open(&self, id: Id, options: ReadOptions, needs_paths: bool) -> Result<TableInfo> {
        let table = read::read(self.take_files(id), &options).await?;
        #[cfg(feature = "full")]
        table.hold_if_tiny().await?;
        #[cfg(not(feature = "code"))]
        if needs_paths && paths::may_have_any(&table) {
            return Err(crate::error::Error::needs_full_engine());
        }
        Ok(self.put_stored(id, table).await)
    }

    pub(super) async fn edit(&self, id: Id, table: Id, changes: Vec<Change>) -> Result<TableInfo> {
        Ok(self.put_stored(id, edit::apply(self.get(table)?, &changes).await?).await)
    }

    #[cfg(feature = "code")]
    pub(super) async fn derive(
        &self,
        id: Id,
        table: Id,
        settings: crate::plan::computed::Derivation,
    ) -> Result<TableInfo> {
        Ok(self.put_table(id, crate::plan::derive::derive(&self.get(table)?, &settings).await?))
    }

    pub(super) async fn set_aside(&self, table: Id) -> Result<FileParts> {
        Ok(FileParts(
            self.get::<Table>(table)?.reports.iter().map(|report| report.set_aside_text.clone().into_bytes()).collect(),
        ))
    }

    pub(super) async fn guess_columns(&self, table: Id) -> Result<Vec<ColumnGuess>> {
        Ok(crate::values::guess::guess_columns(&*self.get(table)?).await)
    }

    pub(super) async fn audit(&self, id: Id, table: Id, options: AuditOptions, page: Page) -> Result<AuditSummary> {
        let audit = Audit::new(self.table_with(table, &options.names()).await?, &options, &page).await?;
        Ok(self.put(id, audit).summary())
    }

    /// `AuditGroup[]` as JSON text. There may be a million, and as objects they take ten times as long to cross.
    pub(super) async fn audit_groups(&self, audit: Id, [start, end]: [usize; 2]) -> Result<String> {
        let groups = self.get::<Audit>(audit)?.groups(start..end).await?;
        Ok(serde_json::to_string(&groups).expect("groups are plain data"))
    }

    pub(super) async fn grid(&self, id: Id, table: Id, results: Vec<Id>, options: GridOptions) -> Result<usize> {
        let mut runs = Vec::new();
        for result in results {
            runs.push(self.compared(result).await?);
        }
        Ok(self.put(id, Grid::new(self.get(table)?, runs, &options).await?).row_count())
    }

    pub(super) async fn grid_window(
        &self,
        grid: Id,
        rows: [usize; 2],
        columns: [usize; 2],
        first: Vec<usize>,
    ) -> Result<Vec<GridRow>> {
        self.get::<Grid>(grid)?.window(rows[0]..rows[1], columns[0]..columns[1], &first).await
    }

    pub(super) async fn grid_overview(&self, grid: Id) -> Result<GridOverview> {
        Ok(self.get::<Grid>(grid)?.overview().await)
    }

    pub(super) async fn grid_index(&self, grid: Id, row: usize) -> Result<Option<usize>> {
        Ok(self.get::<Grid>(grid)?.index_of(row))
    }
}
