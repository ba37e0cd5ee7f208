//! How the streaming strategies differ: what they do with a key in state, and when eviction takes it out.

use super::watermark::floor_ms;
use crate::engine::job::Job;
use crate::error::Result;
use crate::plan::recipe::{Keep, Strategy};
use crate::values::{MISSING, interval};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Operator {
    pub drops_late_rows: bool,
    pub on_known_key: OnKnownKey,
    pub expiry: Expiry,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum OnKnownKey {
    Drop,
    EmitFirstAgain,
    EmitIfNewer,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Expiry {
    Never,
    /// At the row's event time, which is part of the key or, in the anti-join's store, kept beside it.
    AtEventTime,
    /// At the first row's time plus the watermark's delay. Duplicates don't extend it.
    AfterDelay,
    /// Just after the key's newest time plus this timeout, reset in each batch where the key appears.
    Timeout(i64),
}

/// An expiry that no watermark reaches.
pub const FOREVER: i64 = i64::MAX;

impl Operator {
    pub fn new(job: &Job, has_watermark: bool) -> Result<Self> {
        let recipe = &job.recipe;
        let time_in_key = job.key_spec.event_time.is_some();
        let by_key_time = if time_in_key { Expiry::AtEventTime } else { Expiry::Never };
        let (drops_late_rows, on_known_key, expiry) = match recipe.strategy {
            Strategy::DropDuplicates | Strategy::Window => (has_watermark, OnKnownKey::Drop, by_key_time),
            Strategy::DropDuplicatesWithinWatermark => (true, OnKnownKey::Drop, Expiry::AfterDelay),
            Strategy::GroupByFirst => (time_in_key, OnKnownKey::EmitFirstAgain, by_key_time),
            Strategy::MapGroupsWithState => {
                let on_known_key =
                    if recipe.keep == Some(Keep::Latest) { OnKnownKey::EmitIfNewer } else { OnKnownKey::Drop };
                (
                    true,
                    on_known_key,
                    Expiry::Timeout(interval::parse("timeout", recipe.timeout.as_deref().unwrap_or_default())?),
                )
            }
            Strategy::AntiJoin if recipe.retention.is_some() => (false, OnKnownKey::Drop, Expiry::AtEventTime),
            Strategy::AntiJoin => (false, OnKnownKey::Drop, Expiry::Never),
        };
        Ok(Self { drops_late_rows, on_known_key, expiry })
    }
}

impl Expiry {
    /// The time that a row counts as. They differ only for a null time.
    #[inline]
    pub fn counted_time(self, time: i64) -> i64 {
        match self {
            _ if time != MISSING => time,
            Self::Never | Self::AtEventTime => FOREVER,
            Self::AfterDelay | Self::Timeout(_) => 0,
        }
    }

    /// The lowest watermark that evicts an entry written for `time` by a batch that runs with `watermark`.
    #[inline]
    pub fn of(self, time: i64, delay: i64, watermark: i64) -> i64 {
        match self {
            Self::Never => FOREVER,
            Self::AtEventTime => time,
            Self::AfterDelay => time + delay,
            // A timeout fires only once the watermark has passed the deadline.
            Self::Timeout(timeout) => (floor_ms(time) + timeout).max(watermark) + 1,
        }
    }
}
