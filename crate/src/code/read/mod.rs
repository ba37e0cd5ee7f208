//! Reads the user's PySpark or SQL into frames, and runs the one that is its output.
//!
//! ```text
//! python + pyspark ─┐
//!                   ├→ Program → Planner → frames → Executor → Run
//! sql ──────────────┘
//! ```

pub mod inputs;
mod located;
mod merge;
mod program;
pub mod pyspark;
pub mod python;
mod recipe;
pub mod sql;
mod tables;

use std::rc::Rc;

use serde::Deserialize;
use ts_rs::TS;

use super::Language;
use crate::engine::frame::Executor;
use crate::engine::run::Run;
use crate::error::{Error, Place, ProgramError, Result};
use crate::plan::computed::ByName;
use crate::plan::frame::{Frame, Planner, Replay};
use crate::plan::recipe::{Recipe, StreamOptions};
use crate::table::{Field, Table};
pub use located::Located;
pub use program::{CodeNote, FrameUse, Merge, Program, Record, Use};
pub use recipe::recipe_of;
pub use tables::{CodeSource, Given};

const MAX_CHARACTERS: usize = 200_000;

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ProgramOptions {
    pub language: Language,
    /// How a stream's rows arrive. With it, a variable that the code never sets is a stream.
    pub stream: Option<StreamOptions>,
    /// As `stream`, but only for code that says itself that it is a stream.
    pub if_stream: Option<StreamOptions>,
    /// Values for the parameters of a function that is never called, and for widgets, each as a Python literal.
    pub arguments: Option<ByName<String>>,
    /// The line whose frame is the output.
    pub output: Option<usize>,
    /// What `current_timestamp()` gives, in milliseconds from 1970.
    pub now: Option<f64>,
}

/// A program, as far as it could be read and run.
pub struct CodeRun {
    pub source: String,
    pub language: Language,
    pub executor: Rc<Executor>,
    /// All that it built, by id.
    pub frames: Vec<Frame>,
    pub record: Record,
    pub sources: Vec<CodeSource>,
    /// After an error, the last frame that could be run.
    pub output: Option<Output>,
    pub error: Option<Error>,
}

pub struct Output {
    /// Its place in `record.uses`.
    pub used: usize,
    pub frame: Frame,
    pub run: Rc<Run>,
}

impl CodeRun {
    pub async fn new(source: String, tables: &Given, options: &ProgramOptions) -> Self {
        let (replay, executor) = (Rc::new(Replay::default()), Rc::new(Executor::default()));
        let read = || {
            let planner = Planner::new(replay.clone(), (options.now.unwrap_or(0.0) * 1000.0) as i64);
            let program = Program::new(planner, executor.clone(), tables::Tables::new(tables), options);
            let outcome = match options.language {
                _ if source.chars().count() > MAX_CHARACTERS => {
                    Err(Error::over_limit(MAX_CHARACTERS, "character", Place::START))
                }
                Language::Pyspark => python::read(&program, &source),
                Language::Sql => sql::read(&program, &source),
            };
            (program.planner.frames(), program.tables.sources(), program.record.take(), outcome.err())
        };
        let (frames, sources, record, error) = replay.run(read).await;
        let mut run =
            Self { source, language: options.language, executor, frames, record, sources, output: None, error };
        run.run_output(options).await;
        run.error = run.error.map(|error| {
            let place = error.position().place.unwrap_or(Place::START);
            error.at(place).in_span(place.span_in(&run.source))
        });
        run
    }

    /// The last frame that is shown or written, or else assigned or returned, or else made at all.
    fn chosen_use(&self, line: Option<usize>) -> Option<usize> {
        let rank = |used: &FrameUse| match used.how {
            _ if line == Some(used.at.line()) => 3,
            Use::Shown | Use::Written => 2,
            Use::Assigned | Use::Returned => 1,
            Use::Local | Use::Discarded => 0,
        };
        (0..self.record.uses.len()).max_by_key(|&used| rank(&self.record.uses[used]))
    }

    async fn run_output(&mut self, options: &ProgramOptions) {
        let arrival = options.stream.as_ref().or(options.if_stream.as_ref());
        let chosen = self.chosen_use(options.output).filter(|_| self.error.is_none());
        let mut frame = match chosen {
            Some(used) => {
                let frame = self.record.uses[used].frame.clone();
                self.error = frame.check_shown().err();
                Some(frame)
            }
            None => {
                self.error.get_or_insert_with(|| ProgramError::NoFrame.into());
                self.frames.last().cloned()
            }
        };
        while let Some(tried) = frame {
            let error = match self.executor.run(&tried, arrival).await {
                Ok(run) => {
                    let used = chosen.filter(|_| self.error.is_none()).unwrap_or_else(|| {
                        let (frame, at) = (tried.clone(), tried.at);
                        self.record.uses.push(FrameUse { frame, how: Use::Local, name: String::new(), at });
                        self.record.uses.len() - 1
                    });
                    self.output = Some(Output { used, frame: tried, run: Rc::new(run) });
                    return;
                }
                Err(error) => error,
            };
            self.error.get_or_insert(error.at(tried.at));
            frame = tried.inputs().first().map(|&input| input.clone());
        }
    }

    pub fn output(&self) -> Result<&Output> {
        self.output.as_ref().ok_or_else(|| self.error.clone().expect("only an error leaves no output"))
    }

    /// The recipe that keeps the same rows of the main input, where one can.
    pub async fn recipe(&self) -> Option<Recipe> {
        let Output { frame, run, .. } = self.output.as_ref().filter(|_| self.error.is_none())?;
        recipe_of(frame, run).await
    }

    /// The output, with each cell as Spark casts it to a string.
    pub async fn output_table(&self) -> Result<Table> {
        let frame = &self.output()?.frame;
        let (table, mut fields) = (self.executor.table(frame).await?, Vec::new());
        for (position, attribute) in frame.attributes.iter().enumerate() {
            let data_type = attribute.typing.data_type().await?;
            let cells = inputs::as_strings(&table, position, &data_type, frame.main_input().table()).await?.cells;
            fields.push(Field::text(&attribute.name, cells));
        }
        Ok(Table::new(fields, table.rows, Vec::new()))
    }
}
