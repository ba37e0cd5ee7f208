//! Labels and sentences for a run of the user's code: which line dropped a row, and by which values.

use super::Subject;
use super::contest::Rivals;
use crate::engine::frame::{End, Trace, read_by};
use crate::engine::verdicts::{ARBITRARY, Fate};
use crate::error::Result;
use crate::plan::frame::{Combination, Formula, Frame, JoinKind, Op};
use crate::report::code::cells::{described, is_null, name, read, stated};
use crate::report::code::steps::{can_drop, spine};
use crate::table::{Field, some_row};
use crate::words::{count, counted, listed, row_number};

/// One row, where its way through the code ends.
pub(super) struct Story<'a> {
    subject: &'a Subject<'a>,
    trace: &'a Trace,
    end: End<'a>,
}

impl<'a> Story<'a> {
    pub fn of(subject: &'a Subject<'a>) -> Option<Self> {
        subject.run.trace.as_ref().map(|trace| Self { subject, trace, end: trace.end(subject.row) })
    }

    /// Whether the stream's own words apply: the row came out, or state decided it.
    pub fn is_streamed(&self) -> bool {
        let step = &self.end.cause.step;
        let is_stateful = step.is_stream && matches!(step.op, Op::DropDuplicates { .. } | Op::Aggregate { .. });
        self.subject.run.timeline.is_some() && (is_stateful || self.subject.fate.is_kept())
    }

    fn line(&self) -> usize {
        self.end.cause.step.at.line()
    }

    /// The row that it lost to, which a union may have brought from elsewhere.
    fn other(&self) -> String {
        let related = self.subject.run.verdicts.related_row(self.subject.row);
        related.map_or("another table's row".into(), |row| format!("row {}", row_number(row)))
    }

    fn is_copy(&self) -> bool {
        self.subject.other != self.subject.row && self.subject.is_copy()
    }

    pub fn label(&self) -> String {
        let cause = self.end.cause;
        let is_ranked = cause.contest.as_ref().is_some_and(|contest| contest.id != cause.step.id);
        let words = match (self.subject.fate, &cause.step.op) {
            (fate, _) if fate.is_kept() => return self.subject.label(),
            _ if self.is_streamed() => self.subject.label(),
            (Fate::Filtered, Op::Join { .. } | Op::Combine { .. }) => "no match".into(),
            (Fate::Filtered, Op::Limit { .. }) => "outside the limit".into(),
            (Fate::Filtered, Op::Explode { .. }) => "nothing to explode".into(),
            (Fate::Filtered, _) => "filtered out".into(),
            (Fate::Processed, _) => "has a match".into(),
            (Fate::Superseded, _) => format!("ranks below {}", self.other()),
            (Fate::Duplicate, Op::Aggregate { .. }) => format!("grouped with {}", self.other()),
            _ if self.subject.is_labelled_a_copy() => format!("copy of {}", self.other()),
            _ if is_ranked => format!("ties with {}", self.other()),
            _ => format!("same key as {}", self.other()),
        };
        format!("line {}: {words}", self.line())
    }

    pub async fn output_row(&self) -> Result<Option<usize>> {
        self.trace.output_row(self.subject.row).await
    }

    pub async fn sentence(&self) -> Result<String> {
        let End { cause, row, other } = self.end;
        let mut text = match (&cause.contest, other) {
            _ if self.subject.fate.is_kept() => self.kept().await?,
            (Some(contest), Some(other)) => {
                let rivals = Rivals::of(&self.trace.executor, contest, row).await?;
                let loss = rivals.loss(other, &self.other(), self.is_copy()).await?;
                if contest.id == cause.step.id { loss } else { format!("{loss} {}", self.rule()) }
            }
            _ => format!("{} {}", self.rule(), self.failure().await?),
        };
        if let Some(place) = self.output_row().await?.map(row_number) {
            let is_grouped = spine(&cause.step).any(|step| matches!(step.op, Op::Aggregate { .. }));
            text += &format!(" It {} row {place} of the output.", if is_grouped { "goes into" } else { "is" });
        }
        Ok(text)
    }

    async fn kept(&self) -> Result<String> {
        let (executor, output) = (&self.trace.executor, &self.end.cause.step);
        if let Some(step) = &self.trace.main_step {
            let input = step.inputs()[0];
            let main = executor.main_rows(input, output.main_input().table()).await?;
            let own = executor.rows(input).await?.iter().find(|&row| main.get(row) as usize == self.subject.row);
            if let Some(row) = own {
                let rivals = Rivals::of(executor, step, row).await?;
                let leeway = if self.subject.has(ARBITRARY) {
                    self.subject.as_compared(" They differ, and Spark may take another.", " Spark may take another.")
                } else {
                    ""
                };
                return Ok(format!("Kept. {}{leeway}", rivals.standing().await?));
            }
        }
        let mut lines = Vec::from_iter(spine(output).filter(|step| can_drop(step)).map(|step| step.at.line()));
        lines.reverse();
        lines.dedup();
        Ok(match lines.len() {
            0 => "Kept. No line can drop it.".into(),
            1 => format!("Kept. It passes line {}.", lines[0]),
            all => format!("Kept. It passes lines {}.", listed(lines.iter().take(6).map(usize::to_string), all)),
        })
    }

    /// What the step that dropped it lets through.
    fn rule(&self) -> String {
        let cause = self.end.cause;
        let kept = match (&cause.step.op, &cause.condition) {
            (_, Some(condition)) => format!("only the rows where {}", name(&cause.input, condition)),
            (Op::Join { kind: JoinKind::Anti, .. }, _) => "only the rows that match nothing on the other side".into(),
            (Op::Combine { how: Combination::ExceptAll, .. }, _) => {
                "a row only as often as it outnumbers its copies on the other side".into()
            }
            (Op::Combine { how: Combination::Except, .. }, _) => {
                "one copy of each row that the other side lacks".into()
            }
            (Op::Combine { how: Combination::Intersect, .. }, _) => "one copy of each row that both sides have".into(),
            (Op::Combine { .. }, _) => "a row only as often as both sides have it".into(),
            (Op::Limit { skipped: 0, most: 1, .. }, _) => "only the first row".into(),
            (Op::Limit { skipped: 0, most, .. }, _) => format!("only the first {}", counted(*most, "row")),
            (Op::Limit { skipped, .. }, _) => format!("only rows after the first {}, up to its limit", count(*skipped)),
            (Op::Explode { .. }, _) => "a row once for each item".into(),
            _ => "only the rows that have a match on the other side".into(),
        };
        format!("Line {} keeps {kept}.", self.line())
    }

    /// How the row fails the rule.
    async fn failure(&self) -> Result<String> {
        let (End { cause, row, other }, executor) = (&self.end, &self.trace.executor);
        let values = async |formulas: &[Formula]| read(executor, &cause.input, formulas).await;
        let column = |position| Formula::Column { position, at: cause.step.at };
        let has_null = |fields: &[Field]| fields.iter().any(|field| is_null(field, *row));
        Ok(match (&cause.step.op, &cause.condition) {
            (_, Some(condition)) => {
                let operands = values(&Vec::from_iter(read_by(condition).into_iter().map(column))).await?;
                match is_null(&executor.value(&cause.input, condition).await?, *row) {
                    _ if operands.is_empty() => "That holds for no row.".into(),
                    true => format!("Here {}, and a comparison with null is never true.", stated(&operands, *row)),
                    false => format!("Here {}.", stated(&operands, *row)),
                }
            }
            (Op::Join { left, keys, rest, .. }, _) => {
                let is_left = left.id == cause.input.id;
                let own = keys.iter().map(|key| if is_left { &key.left } else { &key.right }.clone());
                let fields = values(&Vec::from_iter(own)).await?;
                let key = described(&fields, *row);
                match other {
                    Some(_) if keys.is_empty() => "A row there meets the condition.".into(),
                    Some(other) => format!("{} has {key} too.", self.partner(cause.step.inputs()[1], *other).await?),
                    None if keys.is_empty() => "No row there meets the condition.".into(),
                    None if has_null(&fields) && keys.iter().all(|key| !key.is_null_safe) => {
                        format!("Here {}, and in a join null equals nothing.", stated(&fields, *row))
                    }
                    None if rest.is_some() => format!("No row there has {key} and meets the rest of the condition."),
                    None => format!("No row there has {key}."),
                }
            }
            (Op::Combine { right, .. }, _) => {
                let fields = values(&Vec::from_iter((0..cause.input.attributes.len()).map(column))).await?;
                let cells = described(&fields, *row);
                match (self.subject.fate, other) {
                    (Fate::Processed, Some(other)) => {
                        format!("{} has {cells} too.", self.partner(right, *other).await?)
                    }
                    (_, Some(_)) => format!("With {cells}, it is a copy of {}, which stays.", self.other()),
                    (_, None) => format!("No row there has {cells}."),
                }
            }
            (Op::Explode { value, .. }, _) => {
                format!("Here {}, which has none.", stated(&values(std::slice::from_ref(value)).await?, *row))
            }
            _ => {
                let place = executor.sequence(&cause.input).await?.iter().position(|own| *own as usize == *row);
                format!("This one is number {}.", row_number(place.unwrap_or(0)))
            }
        })
    }

    /// A row of a step's other side, by its number in its own table.
    async fn partner(&self, side: &Frame, row: usize) -> Result<String> {
        let own = self.trace.executor.main_rows(side, side.main_input().table()).await?.get(row);
        Ok(some_row(own).map_or("A row there".into(), |own| format!("Row {} there", row_number(own as usize))))
    }
}
