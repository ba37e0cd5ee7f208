//! The micro-batch simulator.
//!
//! `arrival` cuts the batches, `watermark` schedules them, `operator` says how the strategies differ, `simulate` is
//! the one loop that they share, and `timeline` is what that loop leaves behind. The other modules read it.

pub mod arrival;
pub mod diagnosis;
mod failed_keys;
pub mod operator;
pub mod picture;
pub mod safe_delay;
mod simulate;
pub mod step;
pub mod timeline;
pub mod watermark;
pub mod what_if;

use std::rc::Rc;

use crate::engine::job::Job;
use crate::error::Result;
use crate::plan::recipe::StreamOptions;
use crate::values::{MISSING, Purpose, Reading, interval};
use arrival::Arrival;
use operator::Operator;
pub use simulate::simulate;
use watermark::Clock;

/// A recipe's stream, bound to its table.
#[derive(Clone)]
pub struct Stream {
    pub arrival: Rc<Arrival>,
    /// Event times by row.
    pub times: Option<Rc<Vec<i64>>>,
    pub clock: Clock,
    pub operator: Operator,
    pub readings: Vec<Reading>,
}

impl Stream {
    pub async fn new(job: &Job, options: &StreamOptions) -> Result<Self> {
        let clock = match (&options.delay, &job.recipe.retention) {
            (Some(delay), _) => {
                Clock::Watermark { delay: interval::parse("delay", delay)?, idle: options.idle_batches == Some(true) }
            }
            (_, Some(retention)) => Clock::Retention(interval::parse("retention", retention)?),
            _ => Clock::None,
        };
        let operator = Operator::new(job, options.delay.is_some())?;
        let (mut times, mut readings) = (None, Vec::new());
        if let Some(name) = &options.event_time {
            let read = job.table.values(job.table.find(name)?, Purpose::Time, options.value_options()).await?;
            times = Some(read.instants()?);
            readings.push(read.reading.clone());
        }
        let arrival = Rc::new(Arrival::new(&job.table, &options.batches).await?);
        readings.extend(arrival.reading.clone());
        Ok(Self { arrival, times, clock, operator, readings })
    }

    #[inline]
    pub fn time(&self, row: usize) -> i64 {
        self.times.as_ref().map_or(MISSING, |times| times[row])
    }

    pub fn delay(&self) -> Option<i64> {
        match self.clock {
            Clock::Watermark { delay, .. } => Some(delay),
            _ => None,
        }
    }
}
