//! Data that a generated job can't read as we read it.

use super::ErrorCode::{InvalidArgument, UnsupportedFormat};
use super::{Error, Wording};
use crate::words::{quoted, row_number};

/// `reason` says why the job would read our CSV export.
#[derive(Debug, PartialEq)]
pub enum JobError {
    OrderOfExport { reason: &'static str, column: String },
    NullsInExport { reason: &'static str },
    UnsafeSqlName(String),
    NotInKafka(String),
    ManyUnreadable(String),
    QuarterOrWeek(String),
    NoTimePattern { column: String, row: usize, cell: String },
    AuditForm,
    KafkaAlertByPeriod,
    AlertOnGroupUpdates,
}

impl JobError {
    pub(super) fn wording(&self, _: &Error) -> Wording {
        match self {
            Self::OrderOfExport { reason, column } => UnsupportedFormat.says(format!(
                "The job would read a CSV export, because {reason}, and there it can't order by {}. Save the data as \
                 Parquet with types that Spark reads, and open that.",
                quoted(column)
            )),
            Self::NullsInExport { reason } => UnsupportedFormat.says(format!(
                "The job would read a CSV export, because {reason}, and there a row of nulls looks like one with an \
                 empty string. Save the data as Parquet, and open that."
            )),
            Self::UnsafeSqlName(name) => UnsupportedFormat.says(format!(
                "A Spark SQL script can't safely hold the column name {}. Use PySpark, or rename the column.",
                quoted(name)
            )),
            Self::NotInKafka(column) => UnsupportedFormat.says(format!(
                "Spark's Kafka source has nothing for the column {}. Use the topic, partition, offset, timestamp, key \
                 or value, or read files.",
                quoted(column)
            )),
            Self::ManyUnreadable(column) => UnsupportedFormat.says(format!(
                "Spark would find values in many cells of {} that the playground can't read. Rewrite the column in \
                 one format.",
                quoted(column)
            )),
            Self::QuarterOrWeek(column) => UnsupportedFormat.says(format!(
                "Spark can't parse a quarter or a week as a time. Rewrite {} as ISO times, like 2024-03-01.",
                quoted(column)
            )),
            Self::NoTimePattern { column, row, cell } => UnsupportedFormat.says(format!(
                "No Spark pattern reads {} in row {} as the playground does. Rewrite {} as ISO times, like \
                 2024-03-01 10:00:00.",
                quoted(cell),
                row_number(*row),
                quoted(column)
            )),
            Self::AuditForm => InvalidArgument.says("The audit comes as a batch job or a snippet."),
            Self::KafkaAlertByPeriod => InvalidArgument
                .says("With a Kafka source, the alert judges each micro-batch. Set expectedRate.per to \"batch\"."),
            Self::AlertOnGroupUpdates => InvalidArgument.says(
                "A streaming groupBy writes its rows again, so with deletes or kept null keys a batch's rate is \
                 unknown. Set expectedRate.per to a day or a group, or leave it out.",
            ),
        }
    }
}
