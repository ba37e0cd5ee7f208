//! One JSON value describes a job everywhere: API, Scene and exported policy.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use ts_rs::TS;

use crate::error::{Error, ErrorCode, Result};
use crate::table::keys::KeyMatch;
use crate::values::{Unreadable, ValueFormat, ValueOptions, ValueType};

pub const VERSION: u32 = 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Strategy {
    DropDuplicates,
    Window,
    AntiJoin,
    DropDuplicatesWithinWatermark,
    GroupByFirst,
    MapGroupsWithState,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Recipe {
    pub version: Option<u32>,
    pub strategy: Strategy,
    /// Empty means every column.
    pub keys: Vec<String>,
    /// What "the same record" means, where that differs from `keys`.
    pub business_key: Option<Vec<String>>,
    #[serde(rename = "match")]
    pub matching: Option<KeyMatch>,

    pub function: Option<WindowFunction>,
    pub order_by: Option<Vec<OrderTerm>>,

    pub keep: Option<Keep>,
    pub timeout: Option<String>,

    pub processed_keys: Option<Vec<String>>,
    pub null_safe: Option<bool>,
    pub dedupe_new: Option<bool>,
    pub retention: Option<String>,

    pub stream: Option<StreamOptions>,

    pub expected_rate: Option<ExpectedRate>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum WindowFunction {
    RowNumber,
    Rank,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Keep {
    First,
    Latest,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Direction {
    Asc,
    Desc,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum NullPlacement {
    First,
    Last,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct OrderTerm {
    pub column: Option<String>,
    /// Orders by how many of these columns are not null. Empty means every column.
    pub completeness: Option<Vec<String>>,
    pub direction: Option<Direction>,
    pub nulls: Option<NullPlacement>,
    #[serde(rename = "type")]
    pub kind: Option<ValueType>,
    pub format: Option<ValueFormat>,
    pub unreadable: Option<Unreadable>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct StreamOptions {
    pub batches: BatchCut,
    pub event_time: Option<String>,
    /// How to read `eventTime`.
    pub format: Option<ValueFormat>,
    pub unreadable: Option<Unreadable>,
    pub delay: Option<String>,
    pub idle_batches: Option<bool>,
}

/// One of: `column`, `rows`, or `arrivalTime` with `every`.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct BatchCut {
    pub column: Option<String>,
    pub rows: Option<usize>,
    pub arrival_time: Option<String>,
    pub every: Option<String>,
    /// How to read `arrivalTime`.
    pub format: Option<ValueFormat>,
}

/// The share of the rows that the job should remove, from 0 to 1. Both ends are inside the range.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ExpectedRate {
    pub min: f64,
    pub max: f64,
    /// Without it, only the whole input is judged.
    pub per: Option<Period>,
    /// How to read the column of `per.day`.
    pub format: Option<ValueFormat>,
    pub unreadable: Option<Unreadable>,
}

/// What a removal rate is measured over. Rows with a null day or group make a period of their own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Period {
    /// Each micro-batch that has rows.
    Batch,
    /// Each UTC day of a time column.
    Day(String),
    /// Each value of these columns.
    Group(Vec<String>),
}

impl OrderTerm {
    pub fn value_options(&self) -> ValueOptions {
        ValueOptions { kind: self.kind, format: self.format, unreadable: self.unreadable }
    }
}

impl StreamOptions {
    pub fn value_options(&self) -> ValueOptions {
        ValueOptions { kind: None, format: self.format, unreadable: self.unreadable }
    }
}

pub fn invalid(message: impl Into<String>) -> Error {
    ErrorCode::InvalidRecipe.because(message)
}

impl Recipe {
    /// The recipe with its defaults spelled out, and without the fields that its strategy doesn't use.
    pub fn resolved(self) -> Result<Self> {
        self.check()?;
        let (strategy, is_stream) = (self.strategy, self.stream.is_some());
        let [window, anti_join, stateful] =
            [Strategy::Window, Strategy::AntiJoin, Strategy::MapGroupsWithState].map(|s| s == strategy);
        let dedupe_new = anti_join.then_some(self.dedupe_new.unwrap_or(false));
        let term = |term: OrderTerm| {
            let direction = term.direction.unwrap_or(Direction::Asc);
            let nulls = if direction == Direction::Asc { NullPlacement::First } else { NullPlacement::Last };
            OrderTerm {
                direction: Some(direction),
                nulls: term.column.as_ref().map(|_| term.nulls.unwrap_or(nulls)),
                ..term
            }
        };
        let stream = |stream: StreamOptions| StreamOptions {
            delay: stream.delay.filter(|_| !anti_join),
            idle_batches: (!anti_join).then_some(stream.idle_batches.unwrap_or(true)),
            ..stream
        };
        let expected_rate = |rate: ExpectedRate| ExpectedRate {
            per: rate.per.filter(|per| is_stream || *per != Period::Batch),
            ..rate
        };
        Ok(Self {
            version: Some(VERSION),
            strategy,
            business_key: self.business_key,
            matching: Some(self.matching.unwrap_or_default()),
            function: window.then_some(self.function.unwrap_or(WindowFunction::RowNumber)),
            order_by: (window || dedupe_new == Some(true))
                .then(|| self.order_by.into_iter().flatten().map(term).collect()),
            keep: stateful.then_some(self.keep.unwrap_or(Keep::First)),
            timeout: self.timeout.filter(|_| stateful),
            processed_keys: self.processed_keys.filter(|_| anti_join),
            null_safe: anti_join.then_some(self.null_safe.unwrap_or(false)),
            dedupe_new,
            retention: self.retention.filter(|_| anti_join && is_stream),
            stream: self.stream.map(stream),
            expected_rate: self.expected_rate.map(expected_rate),
            keys: self.keys,
        })
    }

    /// Rejects what Spark rejects, with what to use instead.
    fn check(&self) -> Result<()> {
        use Strategy::*;
        if let Some(version) = self.version.filter(|&version| version != VERSION) {
            return Err(invalid(format!(
                "This recipe has version {version}, but this playground reads version {VERSION}."
            )));
        }
        let terms = self.order_by.as_deref().unwrap_or_default();
        let stream = self.stream.as_ref();
        let has_time = stream.is_some_and(|stream| stream.event_time.is_some());
        let has_delay = stream.is_some_and(|stream| stream.delay.is_some());
        let rate = self.expected_rate.as_ref();
        let problem = match self.strategy {
            _ if rate.is_some_and(|rate| !(0.0 <= rate.min && rate.min <= rate.max && rate.max <= 1.0)) => {
                "expectedRate is the share of rows removed, so it needs 0 ≤ min ≤ max ≤ 1. For 5%, write 0.05."
            }
            _ if rate.is_some_and(|rate| matches!(&rate.per, Some(Period::Group(columns)) if columns.is_empty())) => {
                "expectedRate.per.group needs a column. Leave per out to judge the whole input."
            }
            _ if terms.iter().any(|term| term.column.is_some() == term.completeness.is_some()) => {
                "Each orderBy term needs either a column or completeness."
            }
            Window if stream.is_some() => {
                "Spark doesn't allow a row_number or rank window on a stream, because a better row could always come \
                 later. Use mapGroupsWithState with keep \"latest\", or dropDuplicatesWithinWatermark."
            }
            Window if terms.is_empty() => {
                "Spark needs an ordering for row_number and rank. Add a column to orderBy, or use dropDuplicates to \
                 keep any one row."
            }
            DropDuplicatesWithinWatermark if stream.is_none() => {
                "Spark allows dropDuplicatesWithinWatermark only on a stream with a watermark. Add a stream, or use \
                 dropDuplicates."
            }
            MapGroupsWithState if stream.is_none() => {
                "mapGroupsWithState needs a stream with a watermark. For a batch, use dropDuplicates or a row_number window."
            }
            AntiJoin if stream.is_some() && self.retention.is_some() && !has_time => {
                "A retention counts from event time. Choose the stream's event-time column, or leave the retention out."
            }
            AntiJoin => return Ok(()),
            DropDuplicatesWithinWatermark if !has_time || !has_delay => {
                "Spark needs a watermark for dropDuplicatesWithinWatermark. Choose an event-time column and a delay, or \
                 use dropDuplicates."
            }
            MapGroupsWithState if !has_time || !has_delay => {
                "Spark needs a watermark for an event-time timeout in mapGroupsWithState. Choose an event-time column \
                 and a delay, or use dropDuplicates."
            }
            MapGroupsWithState if self.timeout.is_none() => {
                "mapGroupsWithState needs a timeout, such as \"30 minutes\"."
            }
            _ if has_time != has_delay => {
                "A watermark needs both eventTime and delay. Leave both out for no watermark."
            }
            _ => return Ok(()),
        };
        Err(invalid(problem))
    }
}
