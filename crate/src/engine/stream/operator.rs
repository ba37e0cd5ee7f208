//! How the streaming strategies differ: what they do with a key in state, and when eviction takes it out.

use super::watermark::{Clock, floor_ms};
use crate::plan::Step;
use crate::plan::recipe::Keep;
use crate::table::keys::KeySpec;
use crate::values::MISSING;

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

/// Less than any delay.
pub const NO_DELAY: i64 = -1;

impl Operator {
    /// The longest delay at which a row is late, in a batch whose cut-off would be `horizon` with no delay.
    #[inline]
    pub fn longest_delay_dropping(self, time: i64, horizon: i64) -> i64 {
        match time {
            _ if time == MISSING || !self.drops_late_rows => NO_DELAY,
            // The watermark starts at 1970.
            ..=0 => i64::MAX,
            _ => horizon - time,
        }
    }

    /// The operator that a stream's steps make, and the clock by which it evicts.
    pub fn of(steps: &[Step], idle: bool) -> (Self, Clock) {
        use OnKnownKey::*;
        let new = |drops_late_rows, on_known_key, expiry| Self { drops_late_rows, on_known_key, expiry };
        let by_key_time = |key: &KeySpec| if key.event_time.is_some() { Expiry::AtEventTime } else { Expiry::Never };
        let (mut operator, mut clock) = (new(false, Drop, Expiry::Never), Clock::None);
        for step in steps {
            match *step {
                Step::Watermark { delay, .. } => {
                    (operator.drops_late_rows, clock) = (true, Clock::Watermark { delay, idle });
                }
                Step::AntiJoin { retention, .. } => {
                    // The store is the only state: what follows the join sees one batch at a time.
                    let expiring = retention.map(|it| (new(false, Drop, Expiry::AtEventTime), Clock::Retention(it)));
                    return expiring.unwrap_or((operator, clock));
                }
                Step::DropDuplicates { within_watermark: true, .. } => operator.expiry = Expiry::AfterDelay,
                Step::DropDuplicates { ref key, .. } => operator.expiry = by_key_time(key),
                Step::First { ref key } => operator = new(key.event_time.is_some(), EmitFirstAgain, by_key_time(key)),
                Step::KeyedState { keep, timeout, .. } => {
                    let on_known_key = if keep == Keep::Latest { EmitIfNewer } else { Drop };
                    operator = new(true, on_known_key, Expiry::Timeout(timeout));
                }
                Step::Filter { .. }
                | Step::Compute { .. }
                | Step::PassNullKeys { .. }
                | Step::Fill { .. }
                | Step::Rank { .. }
                | Step::Delete { .. } => {}
            }
        }
        (operator, clock)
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

    /// `of`, solved for the delay: the longest at which the entry is evicted by a watermark that would be `horizon`
    /// with no delay. That of the batch which wrote it would be `written_at`.
    #[inline]
    pub fn longest_delay_evicting(self, time: i64, written_at: i64, horizon: i64) -> i64 {
        match self {
            Self::AtEventTime => horizon - time,
            Self::AfterDelay => (horizon - time).div_euclid(2),
            Self::Timeout(_) if written_at < horizon => horizon - self.of(time, 0, 0),
            Self::Never | Self::Timeout(_) => NO_DELAY,
        }
    }
}
