//! How to read a column as numbers, times or text.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use ts_rs::TS;

use super::ValueFormat;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ValueType {
    Number,
    Time,
    Text,
}

/// What to do with a cell that is not of its column's type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Unreadable {
    Error,
    Null,
}

/// Overrides of what the column would decide.
#[skip_serializing_none]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ValueOptions {
    #[serde(rename = "type")]
    pub kind: Option<ValueType>,
    pub format: Option<ValueFormat>,
    pub unreadable: Option<Unreadable>,
}
