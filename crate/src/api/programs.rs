//! The calls about a run of the user's code.

use std::cell::OnceCell;
use std::rc::Rc;

use serde::Serialize;
use serde_with::skip_serializing_none;
use ts_rs::TS;

use super::results::RunInfo;
use super::tables::TableInfo;
use super::{Id, Session};
use crate::code::read::{CodeNote, CodeRun, CodeSource, ProgramOptions, Use};
use crate::error::{CallError, Error, ErrorCode, Failure, Result};
use crate::plan::recipe::Recipe;
use crate::report::code::findings::{CodeFinding, findings};
use crate::report::code::lines::{LineCount, lines};
use crate::report::exercise::{MarkingInfo, MarkingOptions, mark};
use crate::report::grid::Grid;
use crate::table::Table;

pub(super) struct OpenCode {
    pub code: CodeRun,
    findings: OnceCell<Vec<CodeFinding>>,
}

#[skip_serializing_none]
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct CodeRunInfo {
    sources: Vec<CodeSource>,
    /// The frames that can be the output, in the order in which the code comes to them.
    frames: Vec<FrameInfo>,
    /// The output's place in `frames`. After an error, that of the last step that could be run, if any.
    output: Option<usize>,
    /// The given table whose rows get the verdicts. None where the code holds its rows, or finds others in the file.
    main_table: Option<String>,
    /// Whether it is a stream that keeps state, and so has batches to step through.
    is_stream: bool,
    /// The same job as a recipe, where one can say it.
    recipe: Option<Recipe>,
    notes: Vec<CodeNote>,
    /// The name of every column that a step has.
    columns: Vec<String>,
    #[serde(serialize_with = "crate::error::in_words")]
    #[ts(as = "Option<Failure<'static>>", optional)]
    error: Option<Error>,
}

#[derive(Serialize, TS)]
pub struct FrameInfo {
    line: usize,
    #[serde(rename = "use")]
    how: Use,
    /// The variable, function, view or table, or else empty.
    name: String,
    /// Whether it is assigned after the output, and nothing that is shown or written comes from it.
    #[serde(rename = "isUnseen")]
    is_unseen: bool,
}

impl Session {
    fn named_tables(&self, tables: Vec<(String, Id)>) -> Result<Vec<(String, Rc<Table>)>> {
        tables.into_iter().map(|(name, table)| Ok((name, self.get::<Table>(table)?))).collect()
    }

    pub(super) async fn mark_answer(
        &self,
        source: String,
        tables: Vec<(String, Id)>,
        options: MarkingOptions,
    ) -> Result<MarkingInfo> {
        mark(&source, &self.named_tables(tables)?, &options).await
    }

    /// An error in the code is part of the reply, since the steps above it still run.
    pub(super) async fn run_code(
        &self,
        id: Id,
        source: String,
        tables: Vec<(String, Id)>,
        options: ProgramOptions,
    ) -> Result<CodeRunInfo> {
        let tables = self.named_tables(tables)?;
        let code = CodeRun::new(source, &tables, &options).await;
        if let Some(error) = code.error.as_ref().filter(|error| error.code() == ErrorCode::NeedsFullEngine) {
            return Err(error.clone());
        }
        let code = &self.put(id, OpenCode { code, findings: OnceCell::new() }).code;

        let output = code.output.as_ref();
        let main = output.map(|output| output.frame.main_input().table().stored());
        let is_main = |(_, table): &&(String, Rc<Table>)| main.is_some_and(|main| Rc::ptr_eq(main, table.stored()));
        let newest = code.record.uses.iter().rposition(|used| used.how == Use::Assigned);
        let frame = |(place, used): (usize, &crate::code::read::FrameUse)| FrameInfo {
            line: used.at.line(),
            how: used.how,
            name: used.name.clone(),
            is_unseen: newest == Some(place) && output.is_some_and(|it| it.used < place && it.frame.id < used.frame.id),
        };
        let names = code.frames.iter().flat_map(|frame| &frame.attributes).map(|attribute| &attribute.name);
        Ok(CodeRunInfo {
            sources: code.sources.clone(),
            frames: code.record.uses.iter().enumerate().map(frame).collect(),
            output: output.map(|output| output.used),
            main_table: tables.iter().find(is_main).map(|(name, _)| name.clone()),
            is_stream: output.is_some_and(|output| output.run.timeline.is_some()),
            recipe: code.recipe().await,
            notes: code.record.notes.clone(),
            columns: std::collections::BTreeSet::from_iter(names).into_iter().cloned().collect(),
            error: code.error.clone(),
        })
    }

    pub(super) async fn code_result(&self, id: Id, code: Id) -> Result<RunInfo> {
        Ok(RunInfo::of(&self.put_shared(id, self.get::<OpenCode>(code)?.code.output()?.run.clone())))
    }

    pub(super) async fn code_input(&self, id: Id, code: Id) -> Result<TableInfo> {
        Ok(self.put_table(id, self.get::<OpenCode>(code)?.code.output()?.frame.main_input().table().clone()))
    }

    pub(super) async fn code_output(&self, id: Id, code: Id) -> Result<TableInfo> {
        Ok(self.put_table(id, Rc::new(self.get::<OpenCode>(code)?.code.output_table().await?)))
    }

    pub(super) async fn cells(&self, table: Id, range: [usize; 2]) -> Result<Vec<Vec<Option<String>>>> {
        let table = self.get::<Table>(table)?;
        let row = |row| table.fields.iter().map(|field| field.cells.text(row).map(String::from)).collect();
        Ok((range[0]..range[1].min(table.rows)).map(row).collect())
    }

    pub(super) async fn code_lines(&self, code: Id) -> Result<Vec<LineCount>> {
        Ok(lines(&self.get::<OpenCode>(code)?.code).await)
    }

    pub(super) async fn code_findings(&self, code: Id) -> Result<Vec<CodeFinding>> {
        let open = self.get::<OpenCode>(code)?;
        let found = match open.findings.get() {
            Some(found) => found.clone(),
            None => findings(&open.code).await?,
        };
        Ok(open.findings.get_or_init(|| found).clone())
    }

    pub(super) async fn finding_rows(&self, grid: Id, code: Id, finding: usize) -> Result<usize> {
        let (found, run) = (self.code_findings(code).await?, self.get::<OpenCode>(code)?.code.output()?.run.clone());
        let unknown = CallError::NoSpan { of: "finding", start: finding, end: finding, count: found.len() };
        let rows = &found.get(finding).ok_or(unknown)?.rows;
        let (table, keys) = (run.job.table.stored().clone(), run.job.business.clone());
        let holds = |row| rows.binary_search(&(row as u32)).is_ok();
        Ok(self.put(grid, Grid::of_rows(table, vec![run], Some(keys), &holds).await).row_count())
    }
}
