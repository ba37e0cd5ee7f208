//! Code that can't be generated as it was asked for.

use super::ErrorCode::{InvalidArgument, UnsupportedFormat};
use super::{Error, Wording};
use crate::words::quoted;

#[derive(Debug, PartialEq)]
pub enum CodeError {
    KafkaWithoutStream,
    AlertInSql,
    OnlyInSql,
    StreamInSql,
    MergeOfTies,
    MergeOfFilledRows,
    MergeWithProcessedIds,
    /// With the column's name.
    MapsCompared(String),
    RespelledJson(String),
}

impl CodeError {
    pub(super) fn wording(&self, _: &Error) -> Wording {
        InvalidArgument.says(match self {
            Self::KafkaWithoutStream => "A Kafka source needs a streaming job. Add a stream to the recipe.",
            Self::AlertInSql => "The rate alert comes in PySpark only.",
            Self::OnlyInSql => "A dbt model and a MERGE come in SQL only.",
            Self::StreamInSql => "SQL can't start a stream, in Spark, dbt or a MERGE. Use PySpark, or a batch job.",
            Self::MergeOfTies => "A MERGE takes one change for each key, and rank keeps ties. Use row_number.",
            Self::MergeOfFilledRows => {
                "A MERGE can't fill gaps, since its target doesn't know which row gave each field. Use row_number."
            }
            Self::MergeWithProcessedIds => {
                "A MERGE needs no processed ids, since its target holds them. With dropDuplicates, it inserts only \
                 the new keys."
            }
            Self::MapsCompared(column) => {
                return UnsupportedFormat.says(format!(
                    "Spark can't compare the maps in {}. Leave the column out, or convert it with to_json first.",
                    quoted(column)
                ));
            }
            Self::RespelledJson(column) => {
                return UnsupportedFormat.says(format!(
                    "Equal values of {} differ in spacing or member order, and Spark would compare their text. Use \
                     its members as the key, or convert the file with `jq -cS .` first.",
                    quoted(column)
                ));
            }
        })
    }
}
