//! The micro-batch simulator.
//!
//! `arrival` cuts the batches, `watermark` schedules them, `operator` says how the strategies differ, `simulate` is
//! the one loop that they share, and `timeline` is what that loop leaves behind.

pub mod arrival;
pub mod operator;
mod simulate;
pub mod timeline;
pub mod watermark;

use std::rc::Rc;

use crate::engine::job::Job;
use crate::error::Result;
use crate::plan::{ReadColumn, Source};
use crate::values::{MISSING, Purpose, Reading};
use arrival::Arrival;
use operator::Operator;
pub use simulate::{Trial, simulate, trial};
use watermark::Clock;

/// A plan's stream, bound to its table.
#[derive(Clone)]
pub struct Stream {
    pub arrival: Rc<Arrival>,
    /// Event times by row.
    pub times: Option<Rc<Vec<i64>>>,
    pub clock: Clock,
    pub operator: Operator,
    /// By row: whether it is deleted if it comes through.
    pub deletes: Option<Rc<Vec<bool>>>,
    pub readings: Vec<Reading>,
}

impl Stream {
    pub async fn new(job: &Job, source: &Source) -> Result<Self> {
        let (operator, clock) = Operator::of(&job.plan.steps, source.is_idle);
        let (mut times, mut readings) = (None, Vec::new());
        if let Some(ReadColumn { column, options }) = source.event_time {
            let read = job.table.values(column, Purpose::Time, options).await?;
            times = Some(read.instants()?);
            readings.push(read.reading.clone());
        }
        let arrival = Rc::new(Arrival::new(&job.plan.table, source.batches).await?);
        readings.extend(arrival.reading.clone());
        let deletes = job.deletes(&job.plan.table, None).await?.map(Rc::new);
        Ok(Self { arrival, times, clock, operator, deletes, readings })
    }

    #[inline]
    pub fn time(&self, row: usize) -> i64 {
        self.times.as_ref().map_or(MISSING, |times| times[row])
    }

    pub fn with_delay(&self, delay: i64, idle: bool) -> Self {
        Self { clock: Clock::Watermark { delay, idle }, ..self.clone() }
    }

    pub fn delay(&self) -> Option<i64> {
        match self.clock {
            Clock::Watermark { delay, .. } => Some(delay),
            _ => None,
        }
    }
}
