//! What the readers of both languages share while they read one program: its tables, its views, and what it does with
//! its frames.

use std::cell::RefCell;
use std::rc::Rc;

use serde::Serialize;
use ts_rs::TS;

use super::ProgramOptions;
use super::inputs::{self, Cell, Reader, Schema};
use super::tables::Tables;
use crate::engine::frame::Executor;
use crate::error::{Error, Place, Result};
use crate::expr::syntax::Syntax;
use crate::plan::frame::{Frame, Planner};
use crate::words::quoted;

const MAX_COLLECTED_ROWS: usize = 100_000;

pub struct Program<'a> {
    pub planner: Planner,
    pub options: &'a ProgramOptions,
    pub tables: Tables<'a>,
    pub(super) catalog: RefCell<super::sql::Catalog>,
    executor: Rc<Executor>,
    views: RefCell<Vec<(String, Frame)>>,
    /// The tables and paths that the code has written to.
    changed: RefCell<Vec<String>>,
    /// Why the last frame to be shown could not be made.
    unshown: RefCell<Option<Error>>,
    pub(super) record: RefCell<Record>,
}

#[derive(Default)]
pub struct Record {
    pub uses: Vec<FrameUse>,
    pub notes: Vec<CodeNote>,
    pub merges: Vec<Merge>,
}

pub struct FrameUse {
    pub frame: Frame,
    pub how: Use,
    /// The variable, function, view or table, if there is one.
    pub name: String,
    pub at: Place,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "FrameUse")]
pub enum Use {
    Shown,
    Written,
    /// At the top level. In SQL, made a view.
    Assigned,
    /// By a function that the code never calls.
    Returned,
    /// Assigned or returned inside a function, or named by a `WITH`.
    Local,
    /// The value of a statement that does nothing with it.
    Discarded,
}

/// Something that the code does and we don't, and that leaves the output as it is.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct CodeNote {
    pub line: usize,
    pub text: String,
}

pub struct Merge {
    pub source: Frame,
    /// The values of the source that the condition compares with the target's.
    pub keys: Vec<crate::plan::frame::Formula>,
    /// Whether it has a `WHEN MATCHED`, and so fails where two source rows match one target row.
    pub changes_matches: bool,
    pub at: Place,
}

impl<'a> Program<'a> {
    pub(super) fn new(
        planner: Planner,
        executor: Rc<Executor>,
        tables: Tables<'a>,
        options: &'a ProgramOptions,
    ) -> Self {
        let (catalog, views, changed, unshown, record) = Default::default();
        Self { planner, options, tables, catalog, executor, views, changed, unshown, record }
    }

    pub fn view(&self, name: &str) -> Option<Frame> {
        self.views.borrow().iter().rfind(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, frame)| frame.clone())
    }

    /// Also for a table or a path that the code writes, and may read again.
    pub fn define_view(&self, name: &str, frame: &Frame) {
        self.views.borrow_mut().push((name.into(), frame.clone()));
    }

    pub fn drop_view(&self, name: &str) {
        self.views.borrow_mut().retain(|(own, _)| !own.eq_ignore_ascii_case(name));
    }

    /// After a write, the given table no longer has this name's rows. Reading it is refused, unless it becomes a view.
    pub fn mark_changed(&self, name: &str) {
        self.drop_view(name);
        self.changed.borrow_mut().push(name.trim_end_matches('/').to_lowercase());
    }

    /// Also by a file in its folder, or by a name with more or fewer qualifiers.
    fn is_changed(&self, source: &str) -> bool {
        let source = source.to_lowercase();
        let qualifies = |long: &str, short: &str| long.strip_suffix(short).is_some_and(|it| it.ends_with('.'));
        let is_inside = |name: &str| source.strip_prefix(name).is_some_and(|it| it.is_empty() || it.starts_with('/'));
        self.changed.borrow().iter().any(|name| is_inside(name) || qualifies(name, &source) || qualifies(&source, name))
    }

    pub fn has_table(&self, name: &str) -> bool {
        self.view(name).is_some() || self.is_changed(name) || self.tables.named_in(name).is_some()
    }

    /// A view or a given table, with its dotted name as the qualifier of its columns.
    pub fn table(&self, name: &str, is_stream: bool, at: Place) -> Result<Frame> {
        let frame =
            self.view(name).map_or_else(|| self.read(name, Reader { is_stream, ..Reader::default() }, at), Ok)?;
        self.planner.alias(&frame, &Vec::from_iter(name.split('.').map(|part| part.trim_matches('`').into())), at)
    }

    /// The given table that a path, a topic or a variable stands for.
    pub fn read(&self, source: &str, reader: Reader, at: Place) -> Result<Frame> {
        if self.is_changed(source) {
            return Err(Error::unsupported(format!("Reading {} after the code has changed it", quoted(source)), at));
        }
        let (table, is_stream) = (self.tables.find(source, at)?, reader.is_stream);
        let input = self
            .planner
            .replay
            .wait(inputs::read(table, Reader { source: source.into(), ..reader }, self.planner.now, at))
            .map_err(|error| error.at(at))?;
        let frame = self.planner.scan(input, is_stream, at)?;
        #[cfg(feature = "full")]
        if let Some(flag) = frame.attributes.last().filter(|it| it.name == inputs::IS_REACHED) {
            let reached = self.planner.filter(&frame, &crate::plan::frame::terms::reference(flag, at), at)?;
            return self.planner.drop(&reached, std::slice::from_ref(&flag.name), &[], at);
        }
        Ok(frame)
    }

    pub fn inline(&self, schema: &Schema, rows: &[Vec<Cell>], at: Place) -> Result<Frame> {
        let input = inputs::inline(schema, rows, at)?;
        self.planner.scan(self.planner.replay.wait(async { Ok(input) })?, false, at)
    }

    pub fn count(&self, frame: &Frame, at: Place) -> Result<usize> {
        let (executor, frame) = (self.executor.clone(), frame.clone());
        self.planner.replay.wait(async move { executor.count(&frame).await }).map_err(|error| error.at(at))
    }

    pub fn collect(&self, frame: &Frame, at: Place) -> Result<Vec<Vec<Cell>>> {
        frame.check_values()?;
        if self.count(frame, at)? > MAX_COLLECTED_ROWS {
            return Err(Error::over_limit(MAX_COLLECTED_ROWS, "collected row", at));
        }
        let types = (0..frame.attributes.len()).map(|position| self.planner.data_type(frame, position));
        let types = types.collect::<Result<Vec<_>>>()?;
        let (executor, frame) = (self.executor.clone(), frame.clone());
        let table = self.planner.replay.wait(async move { executor.table(&frame).await });
        table.and_then(|table| inputs::cells(&table, &types)).map_err(|error| error.at(at))
    }

    pub fn used(&self, frame: &Frame, how: Use, name: &str, at: Place) {
        if matches!(how, Use::Shown | Use::Written) {
            self.unshown.take();
        }
        self.record.borrow_mut().uses.push(FrameUse { frame: frame.clone(), how, name: name.into(), at });
    }

    /// The refusal of a frame that is only shown stands unless a later output takes that frame's place.
    pub fn skip_shown(&self, refusal: Error, at: Place) {
        self.note(format!("This output is left out. {refusal}"), at);
        self.unshown.replace(Some(refusal));
    }

    pub fn check_last_shown(&self) -> Result<()> {
        self.unshown.take().map_or(Ok(()), Err)
    }

    pub fn has_used(&self, how: &[Use]) -> bool {
        self.record.borrow().uses.iter().any(|used| how.contains(&used.how))
    }

    pub fn note(&self, text: impl Into<String>, at: Place) {
        let (note, notes) = (CodeNote { line: at.line(), text: text.into() }, &mut self.record.borrow_mut().notes);
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    /// A `MERGE` of `source`, which has its alias, into a target that we don't have.
    pub fn merge(&self, source: &Frame, condition: &Syntax, changes_matches: bool, at: Place) -> Result<()> {
        let keys = super::merge::keys(&self.planner, source, condition);
        self.record.borrow_mut().merges.push(Merge { source: source.clone(), keys, changes_matches, at });
        self.note("The merge is not simulated. The output is the rows that it is given.", at);
        self.used(source, Use::Written, "", at);
        Ok(())
    }
}
