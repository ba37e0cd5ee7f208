//! The calls that a client can make, in plain data. `calls!` lists each once, for Rust and TypeScript.

mod argument;
mod checks;
#[cfg(feature = "full")]
mod exports;
#[cfg(feature = "code")]
mod expressions;
#[cfg(feature = "code")]
mod programs;
mod results;
mod session;
mod streams;
mod tables;

use std::pin::Pin;

use serde::Serialize;
use ts_rs::TS;

#[cfg(feature = "full")]
use crate::code::generate::{Code, CodeOptions, Language};
use crate::edit::Change;
use crate::engine::batch::audit::{AuditOptions, AuditSummary};
use crate::engine::stream::timeline::Batch;
use crate::error::{CallError, Error, Result};
use crate::plan::recipe::Recipe;
use crate::read::ReadOptions;
use crate::report::check::advice::KeyAdvice;
#[cfg(feature = "full")]
use crate::report::check::{
    evidence::Listed, evidence::RowSet, findings::CheckReport, join::JoinOptions, join::JoinReport, rates::RateReport,
};
use crate::report::explain::Explanation;
use crate::report::grid::{GridOptions, GridOverview, GridRow};
use crate::report::lookalikes::Lookalikes;
#[cfg(feature = "full")]
use crate::report::output::reply::{OutputOptions, OutputReport};
use crate::report::stream::diagnosis::Diagnosis;
use crate::report::stream::picture::Picture;
use crate::report::stream::safe_delay::SafeDelay;
use crate::report::stream::step::{Snapshot, Step};
use crate::report::stream::what_if::{DelayAdvice, DelayOutcome, DelayRange};
use crate::values::list::Page;
#[cfg(feature = "full")]
use crate::write::ExportOptions;
pub use argument::Argument;
use results::RunInfo;
pub use session::{Id, Offered, Session};
use streams::RowPlace;
use tables::{ColumnGuess, TableInfo};
#[cfg(feature = "code")]
use {
    crate::code::read::ProgramOptions,
    crate::report::exercise::{MarkingInfo, MarkingOptions},
    programs::CodeRunInfo,
};

/// A reply, in the host's own form.
pub trait Reply {
    fn plain(value: &impl Serialize) -> Self;
    fn rows(rows: Vec<u32>) -> Self;
    /// A file's bytes, in pieces.
    fn file(parts: Vec<Vec<u8>>) -> Self;
}

#[derive(TS)]
#[ts(type = "Uint32Array")]
pub struct RowList(pub Vec<u32>);

#[derive(TS)]
#[ts(type = "Uint8Array<ArrayBuffer>[]")]
pub struct FileParts(pub Vec<Vec<u8>>);

trait IntoReply {
    fn into_reply<R: Reply>(self) -> R;
}

impl<T: Serialize> IntoReply for T {
    fn into_reply<R: Reply>(self) -> R {
        R::plain(&self)
    }
}

impl IntoReply for RowList {
    fn into_reply<R: Reply>(self) -> R {
        R::rows(self.0)
    }
}

impl IntoReply for FileParts {
    fn into_reply<R: Reply>(self) -> R {
        R::file(self.0)
    }
}

/// Keeps each call's code out of the function that chooses among them, which browsers would be slow to compile.
#[inline(never)]
fn boxed<'a, T>(call: impl Future<Output = T> + 'a) -> Pin<Box<dyn Future<Output = T> + 'a>> {
    Box::pin(call)
}

macro_rules! calls {
    ($($(#[$only:meta])? $name:literal => $method:ident($($argument:ident: $type:ty),*) -> $reply:ty;)*) => {
        impl Session {
            async fn dispatch<R: Reply>(&self, name: &str, arguments: &[Argument]) -> Result<R> {
                let mut arguments = arguments.iter();
                let mut next = || arguments.next().unwrap_or(&Argument::Null);
                match name {
                    $($(#[$only])? $name => {
                        $(let $argument: $type = next().read(stringify!($argument))?;)*
                        let reply: $reply = boxed(self.$method($($argument),*)).await?;
                        Ok(reply.into_reply())
                    })*
                    _ if !cfg!(feature = "full") => Err(Error::needs_full_engine()),
                    _ => Err(CallError::UnknownCall(name.into()).into()),
                }
            }
        }

        /// Each call's TypeScript signature, showing `visitor` the types that it names.
        pub fn signatures(config: &ts_rs::Config, visitor: &mut impl ts_rs::TypeVisitor) -> Vec<String> {
            vec![$($(#[$only])? {
                $(visitor.visit::<$type>();)*
                visitor.visit::<$reply>();
                let arguments = [$(format!("{}: {}", stringify!($argument), <$type>::name(config))),*];
                format!("{}({}): {};", $name, arguments.join(", "), <$reply>::name(config))
            }),*]
        }
    };
}

// A call marked `#[cfg(feature = "full")]` makes the client load the full build.
calls! {
    "close" => close(id: Id) -> ();

    "open" => open(table: Id, options: ReadOptions, needs_paths: bool) -> TableInfo;
    "edit" => edit(edited: Id, table: Id, changes: Vec<Change>) -> TableInfo;
    #[cfg(feature = "code")]
    "derive" => derive(derived: Id, table: Id, settings: crate::plan::computed::Derivation) -> TableInfo;
    #[cfg(feature = "code")]
    "preview" => preview(table: Id, expression: String, options: expressions::PreviewOptions) -> expressions::Preview;
    #[cfg(feature = "code")]
    "functions" => functions(table: Id, for_code: Option<bool>) -> Vec<expressions::FunctionInfo>;
    "setAside" => set_aside(table: Id) -> FileParts;
    "guessColumns" => guess_columns(table: Id) -> Vec<ColumnGuess>;
    "audit" => audit(audit: Id, table: Id, options: AuditOptions, page: Page) -> AuditSummary;
    "auditGroups" => audit_groups(audit: Id, range: [usize; 2]) -> String;
    "grid" => grid(grid: Id, table: Id, results: Vec<Id>, options: GridOptions) -> usize;
    "gridWindow" => grid_window(grid: Id, rows: [usize; 2], columns: [usize; 2], first: Vec<usize>) -> Vec<GridRow>;
    "gridOverview" => grid_overview(grid: Id) -> GridOverview;
    "gridIndex" => grid_index(grid: Id, row: usize) -> Option<usize>;

    "run" => run(result: Id, table: Id, processed: Option<Id>, recipe: Recipe, compares_ties: bool) -> RunInfo;
    "keptRows" => kept_rows(result: Id) -> RowList;
    "explain" => explain(result: Id, row: usize) -> Explanation;
    "lookalikes" => lookalikes(result: Id) -> Lookalikes;

    #[cfg(feature = "code")]
    "runCode" => run_code(code: Id, source: String, tables: Vec<(String, Id)>, options: ProgramOptions) -> CodeRunInfo;
    #[cfg(feature = "code")]
    "codeResult" => code_result(result: Id, code: Id) -> RunInfo;
    #[cfg(feature = "code")]
    "codeInput" => code_input(table: Id, code: Id) -> TableInfo;
    #[cfg(feature = "code")]
    "codeOutput" => code_output(table: Id, code: Id) -> TableInfo;
    #[cfg(feature = "code")]
    "cells" => cells(table: Id, range: [usize; 2]) -> Vec<Vec<Option<String>>>;
    #[cfg(feature = "code")]
    "codeLines" => code_lines(code: Id) -> Vec<crate::report::code::lines::LineCount>;
    #[cfg(feature = "code")]
    "codeFindings" => code_findings(code: Id) -> Vec<crate::report::code::findings::CodeFinding>;
    #[cfg(feature = "code")]
    "findingRows" => finding_rows(grid: Id, code: Id, finding: usize) -> usize;
    #[cfg(feature = "code")]
    "markAnswer" => mark_answer(source: String, tables: Vec<(String, Id)>, options: MarkingOptions) -> MarkingInfo;

    "advise" => advise(table: Id, exact: bool) -> KeyAdvice;
    #[cfg(feature = "full")]
    "check" => check(report: Id, result: Id) -> CheckReport;
    #[cfg(feature = "full")]
    "rates" => rates(report: Id, result: Id, expected: Option<crate::plan::recipe::ExpectedRate>) -> RateReport;
    #[cfg(feature = "full")]
    "checkJoin" => check_join(report: Id, left: Id, right: Id, options: JoinOptions) -> JoinReport;
    #[cfg(feature = "full")]
    "adviseJoin" => advise_join(left: Id, right: Id) -> crate::report::check::pairing::JoinAdvice;
    #[cfg(feature = "full")]
    "reportRows" => report_rows(grid: Id, report: Id, rows: RowSet) -> usize;
    #[cfg(feature = "full")]
    "reportList" => report_list(report: Id, page: Page) -> Listed;
    #[cfg(feature = "full")]
    "reportReason" => report_reason(report: Id, rows: RowSet, row: usize) -> String;
    #[cfg(feature = "full")]
    "compareOutput" => compare_output(report: Id, result: Id, output: Id, options: OutputOptions) -> OutputReport;

    #[cfg(feature = "full")]
    "export" => export(file: Id, result: Id, options: ExportOptions) -> ();
    #[cfg(feature = "full")]
    "exportOutput" => export_output(file: Id, code: Id, options: ExportOptions) -> ();
    #[cfg(feature = "full")]
    "nextParts" => next_parts(file: Id) -> FileParts;
    #[cfg(feature = "full")]
    "formulaCells" => formula_cells(result: Id, options: ExportOptions) -> usize;
    #[cfg(feature = "full")]
    "code" => code(result: Id, language: Language, options: CodeOptions) -> Code;
    #[cfg(feature = "full")]
    "auditCode" => audit_code(table: Id, audit: AuditOptions, language: Language, options: CodeOptions) -> Code;

    "batches" => batches(result: Id, range: [usize; 2]) -> Vec<Batch>;
    "emittedRows" => emitted_rows(result: Id, batch: usize) -> RowList;
    "snapshot" => snapshot(result: Id, step: Step, leader: Option<Id>, listed: usize) -> Snapshot;
    "place" => place(result: Id, row: usize) -> RowPlace;
    "nextProblem" => next_problem(result: Id, position: usize) -> Option<RowPlace>;
    "picture" => picture(result: Id, span: Option<[f64; 2]>) -> Picture;
    "stateSizes" => state_sizes(result: Id, points: usize) -> Vec<u32>;
    "diagnose" => diagnose(result: Id) -> Diagnosis;
    "safeDelay" => safe_delay(table: Id, recipe: Recipe) -> SafeDelay;
    "delayRange" => delay_range(result: Id) -> DelayRange;
    "tryDelay" => try_delay(result: Id, delay: String) -> DelayOutcome;
    "adviseDelay" => advise_delay(result: Id, resolution: Option<String>) -> DelayAdvice;
}
