//! One JSON value describes a job everywhere: API, Scene and exported policy.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use ts_rs::TS;

use super::computed::{ByName, Computed};
use super::strategies::Strategy;
use super::strategies::form::{Need, Support};
use crate::error::{RecipeError, Result};
use crate::table::keys::KeyMatch;
use crate::values::{Unreadable, ValueFormat, ValueOptions, ValueType};

pub const VERSION: u32 = 1;

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Recipe {
    pub version: Option<u32>,
    pub strategy: &'static Strategy,
    pub computed: Option<Computed>,
    /// In Spark SQL. It comes first, and a row for which it is not true is filtered.
    #[serde(rename = "where")]
    pub filter: Option<String>,
    /// How expressions read the text columns that they compare with numbers or times. By default, as `orderBy` does.
    pub read_as: Option<ByName<ValueOptions>>,
    /// Empty means every column.
    pub keys: Vec<String>,
    /// What "the same record" means, where that differs from `keys`.
    pub business_key: Option<Vec<String>>,
    #[serde(rename = "match")]
    pub matching: Option<KeyMatch>,
    pub null_keys: Option<NullKeys>,

    pub function: Option<WindowFunction>,
    pub order_by: Option<Vec<OrderTerm>>,

    pub keep: Option<Keep>,
    pub timeout: Option<String>,

    pub processed_keys: Option<Vec<String>>,
    pub null_safe: Option<bool>,
    pub dedupe_new: Option<bool>,
    pub retention: Option<String>,

    /// In Spark SQL. It comes last, and a survivor for which it is true is deleted.
    pub delete_when: Option<String>,

    pub stream: Option<StreamOptions>,

    pub expected_rate: Option<ExpectedRate>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum NullKeys {
    /// Nulls equal each other, as in Spark.
    Group,
    /// A row with a null in its key passes untouched.
    Keep,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum WindowFunction {
    #[default]
    RowNumber,
    Rank,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Keep {
    #[default]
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
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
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

impl ExpectedRate {
    /// Only a stream has batches to measure by.
    pub fn resolved(self, is_stream: bool) -> Result<Self> {
        if !(0.0 <= self.min && self.min <= self.max && self.max <= 1.0) {
            return Err(RecipeError::BadRateRange.at("expectedRate"));
        }
        if matches!(&self.per, Some(Period::Group(columns)) if columns.is_empty()) {
            return Err(RecipeError::EmptyRateGroup.at("expectedRate.per"));
        }
        Ok(Self { per: self.per.filter(|per| is_stream || *per != Period::Batch), ..self })
    }
}

impl Recipe {
    pub fn new(strategy: &'static Strategy, keys: Vec<String>) -> Self {
        Self {
            version: None,
            strategy,
            computed: None,
            filter: None,
            read_as: None,
            keys,
            business_key: None,
            matching: None,
            null_keys: None,
            function: None,
            order_by: None,
            keep: None,
            timeout: None,
            processed_keys: None,
            null_safe: None,
            dedupe_new: None,
            retention: None,
            delete_when: None,
            stream: None,
            expected_rate: None,
        }
    }

    /// The recipe with its defaults spelled out, and without the fields that its strategy doesn't use.
    pub fn resolved(self) -> Result<Self> {
        self.check()?;
        let (strategy, given) = (self.strategy, self.clone());
        let [is_ordered, has_watermark] =
            [&strategy.form.ordering, &strategy.form.watermark].map(|need| !matches!(need, Need::Unused));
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
            delay: stream.delay.filter(|_| has_watermark),
            idle_batches: has_watermark.then_some(stream.idle_batches.unwrap_or(true)),
            ..stream
        };
        let shared = Self {
            version: Some(VERSION),
            computed: self.computed.filter(|computed| !computed.0.is_empty()),
            matching: Some(self.matching.unwrap_or_default()),
            order_by: is_ordered.then(|| self.order_by.into_iter().flatten().map(term).collect()),
            expected_rate: self.expected_rate.map(|rate| rate.resolved(self.stream.is_some())).transpose()?,
            stream: self.stream.map(stream),
            function: None,
            keep: None,
            timeout: None,
            processed_keys: None,
            null_safe: None,
            dedupe_new: None,
            retention: None,
            ..self
        };
        Ok((strategy.resolve)(given, shared))
    }

    /// Rejects what Spark rejects, with what to use instead.
    fn check(&self) -> Result<()> {
        if let Some(version) = self.version.filter(|&version| version != VERSION) {
            return Err(RecipeError::OtherVersion { found: version, known: VERSION }.at("version"));
        }
        let (form, terms) = (&self.strategy.form, self.order_by.as_deref().unwrap_or_default());
        if terms.iter().any(|term| term.column.is_some() == term.completeness.is_some()) {
            return Err(RecipeError::BadOrderTerm.at("orderBy"));
        }
        if let Support::Refused(why) = if self.stream.is_some() { &form.stream } else { &form.batch } {
            return Err(RecipeError::Strategy(why).at("strategy"));
        }
        let has_time = self.stream.as_ref().is_some_and(|stream| stream.event_time.is_some());
        let has_delay = self.stream.as_ref().is_some_and(|stream| stream.delay.is_some());
        form.ordering.check("orderBy", !terms.is_empty())?;
        form.watermark.check("stream", has_time && has_delay)?;
        if has_time != has_delay && !matches!(form.watermark, Need::Unused) {
            return Err(RecipeError::HalfWatermark.at("stream"));
        }
        Ok(())
    }

    /// The columns that its settings name, outside expressions.
    pub(super) fn column_names(&self) -> Vec<String> {
        let mut names = [&self.keys[..], self.business_key.as_deref().unwrap_or_default()].concat();
        for term in self.order_by.iter().flatten() {
            names.extend(term.column.iter().chain(term.completeness.iter().flatten()).cloned());
        }
        if let Some(StreamOptions { event_time, batches, .. }) = &self.stream {
            names.extend([event_time, &batches.column, &batches.arrival_time].into_iter().flatten().cloned());
        }
        names.extend_from_slice(match self.expected_rate.as_ref().and_then(|rate| rate.per.as_ref()) {
            Some(Period::Day(column)) => std::slice::from_ref(column),
            Some(Period::Group(columns)) => columns,
            Some(Period::Batch) | None => &[],
        });
        names
    }
}
