//! Runs the frames of the user's code.
//!
//! A step passes on row numbers, not cells. Rows keep their numbers through every step but a join, a union, a
//! `groupBy` and an explode, whose rows point back at their sources. Rows, columns and order are each worked out when
//! something first asks for them.
//!
//! A value that fails is null here. Whether Spark would have come to it is decided afterwards, in `failures`.

#[cfg(feature = "full")]
mod by_row;
mod cells;
mod columns;
mod combine;
mod contest;
mod drops;
mod explode;
mod failures;
mod filter;
mod group_order;
mod groups;
mod job;
mod join;
mod keys;
mod lineage;
mod matching;
mod needs;
mod order;
mod outcome;
mod reduce;
mod rows;
mod sorting;
mod stream;
mod suspects;
mod trace;
mod window;

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use async_lock::OnceCell;
use hashbrown::HashMap;

use super::run::Run;
use super::verdicts::Verdicts;
use crate::error::Result;
use crate::plan::frame::{Frame, Later};
use crate::plan::recipe::StreamOptions;
use crate::table::{Field, Table};
#[cfg(feature = "full")]
pub use by_row::ByRow;
pub use columns::{origin, read_by, type_of};
pub use contest::{Contest, Terms};
pub use filter::{conjuncts, first_rank};
pub use lineage::MainRows;
pub use needs::{Needs, needs, passed_on};
pub use rows::{Rows, makes_rows, numbered_alike};
pub use trace::{Cause, End, Trace};

/// The most rows that a join, a union or an explode may make.
pub const MAX_ROWS: usize = 20_000_000;

/// With more steps than this below, we work from the bottom up, so that calls can't exhaust the stack.
const DEEP: usize = 24;

/// Keeps what it has worked out by each frame's id, so it serves one program.
#[derive(Default)]
pub struct Executor {
    known: RefCell<HashMap<(u32, Topic), Slot>>,
    /// By step: the verdicts that a stream gave, by row of the step's input.
    settled: RefCell<HashMap<u32, Rc<Verdicts>>>,
}

type Slot = Rc<OnceCell<Result<Rc<dyn Any>>>>;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Topic {
    Rows,
    Sources,
    Column(usize),
    /// Of the step with this id.
    Order(u32),
    Sequence,
    Contest,
    Groups,
    Parts,
    Matches,
    Partners,
    Items,
    /// Of the table at this address.
    MainRows(usize),
    /// What depends only on some cells, and so serves any step that reads them.
    Described(String),
}

impl Executor {
    /// It fails where Spark's `count` would.
    pub async fn count(&self, frame: &Frame) -> Result<usize> {
        self.check_failures(frame, false).await?;
        Ok(self.rows(frame).await?.count)
    }

    /// The frame's rows, with a field for each attribute, in its type. It fails where Spark's `collect` would.
    pub async fn table(&self, frame: &Frame) -> Result<Rc<Table>> {
        self.check_failures(frame, true).await?;
        let (sequence, mut fields) = (self.sequence(frame).await?, Vec::new());
        for (position, attribute) in frame.attributes.iter().enumerate() {
            let field = cells::gathered(&self.field(frame, position).await?, &sequence);
            fields.push(Field { name: attribute.name.clone(), ..cells::as_own(field) });
        }
        Ok(Rc::new(Table::new(fields, sequence.len(), Vec::new())))
    }

    /// A verdict for each row of the frame's main input. `arrival` is for a frame that is a stream.
    pub async fn run(self: &Rc<Self>, frame: &Frame, arrival: Option<&StreamOptions>) -> Result<Run> {
        if frame.is_stream { self.stream_run(frame, arrival).await } else { self.batch_run(frame).await }
    }

    /// Does the work only the first time. The box also lets steps ask their inputs.
    fn once<'a, T: Any>(
        &'a self,
        id: u32,
        topic: Topic,
        work: impl Future<Output = Result<T>> + 'a,
    ) -> Later<'a, Rc<T>> {
        let answer = self.answer((id, topic), erased(Box::pin(work)));
        Box::pin(typed(answer))
    }

    fn knows(&self, id: u32, topic: Topic) -> bool {
        self.known.borrow().get(&(id, topic)).is_some_and(|slot| slot.is_initialized())
    }

    fn answer<'a>(&'a self, key: (u32, Topic), work: Later<'a, Rc<dyn Any>>) -> Later<'a, Rc<dyn Any>> {
        let slot = self.known.borrow_mut().entry(key).or_default().clone();
        Box::pin(async move { slot.get_or_init(|| work).await.clone() })
    }
}

fn erased<T: Any>(work: Later<'_, T>) -> Later<'_, Rc<dyn Any>> {
    Box::pin(async { Ok(Rc::new(work.await?) as Rc<dyn Any>) })
}

async fn typed<T: Any>(answer: Later<'_, Rc<dyn Any>>) -> Result<Rc<T>> {
    Ok(answer.await?.downcast().expect("a topic has one type"))
}
