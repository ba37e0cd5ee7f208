//! What one piece of code gives for some tables: the learner's, the solution or a usual mistake.

use std::rc::Rc;

use super::marking::MarkedRows;
use crate::code::Language;
use crate::code::read::{CodeRun, Output, ProgramOptions, Use};
use crate::engine::run::Run;
use crate::error::{Error, ErrorCode, Result};
use crate::expr::Type;
use crate::plan::frame::{Frame, Op};
use crate::plan::recipe::StreamOptions;
use crate::table::Table;

const MAX_OUTPUT_ROWS: usize = 10_000;

#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub source: &'a str,
    pub language: Language,
}

#[derive(Clone)]
pub struct Inputs {
    pub tables: Vec<(String, Rc<Table>)>,
    pub stream: Option<StreamOptions>,
}

impl Inputs {
    /// None where code has found other rows in the file, or holds its own.
    pub fn place_of(&self, table: &Rc<Table>) -> Option<usize> {
        self.tables.iter().position(|(_, own)| Rc::ptr_eq(own.stored(), table.stored()))
    }
}

pub struct Answer {
    pub code: CodeRun,
    pub columns: Vec<String>,
    pub types: Vec<Type>,
    pub rows: Vec<Vec<Option<String>>>,
}

impl Code<'_> {
    /// The inner error is the code's. The outer one ends the marking.
    pub async fn run(self, inputs: &Inputs) -> Result<Result<Answer>> {
        match self.answer(inputs).await {
            Err(error) if error.code() == ErrorCode::NeedsFullEngine => Err(error),
            answer => Ok(answer),
        }
    }

    async fn answer(self, inputs: &Inputs) -> Result<Answer> {
        let (language, stream) = (self.language, inputs.stream.clone());
        let mut options =
            ProgramOptions { language, stream, if_stream: None, arguments: None, output: None, now: None };
        let mut code = CodeRun::new(self.source.into(), &inputs.tables, &options).await;
        // As in a notebook's cell, a frame that stands alone at the end is the answer.
        let last = code.record.uses.last().filter(|used| used.how == Use::Discarded);
        options.output = last.filter(|_| code.record.uses.len() > 1).map(|used| used.at.line());
        if options.output.is_some() {
            code = CodeRun::new(self.source.into(), &inputs.tables, &options).await;
        }
        code.error.clone().map_or(Ok(()), Err)?;
        let frame = &code.output()?.frame;
        if code.executor.rows(frame).await?.count > MAX_OUTPUT_ROWS {
            return Err(Error::over_limit(MAX_OUTPUT_ROWS, "output row", frame.at));
        }
        let (table, mut types) = (code.output_table().await?, Vec::new());
        for attribute in &frame.attributes {
            types.push(attribute.typing.data_type().await?);
        }
        let row = |row| table.fields.iter().map(|field| field.cells.text(row).map(String::from)).collect();
        let columns = table.fields.iter().map(|field| field.name.clone()).collect();
        Ok(Answer { rows: (0..table.rows).map(row).collect(), columns, types, code })
    }
}

impl Answer {
    fn output(&self) -> &Output {
        self.code.output.as_ref().expect("code without an error has an output")
    }

    pub fn frame(&self) -> &Frame {
        &self.output().frame
    }

    pub fn run(&self) -> &Run {
        &self.output().run
    }

    /// The step that is most plainly there to drop duplicates.
    pub fn main_step(&self) -> Option<&Frame> {
        self.run().trace.as_ref()?.main_step.as_ref()
    }

    pub fn has_step(&self, is_such: fn(&Op) -> bool) -> bool {
        self.frame().steps().iter().any(|step| is_such(&step.op))
    }

    pub fn marked(&self, unmatched: &[usize]) -> MarkedRows {
        MarkedRows { columns: self.columns.clone(), rows: self.rows.clone(), unmatched: unmatched.into() }
    }
}
