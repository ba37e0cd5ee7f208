//! A sentence for each row that differs. Sentences count rows from 1, as the page does.

use super::Comparison;
use super::columns::Pair;
use super::nearest::Nearest;
use super::reply::DifferenceKind::{self, *};
use crate::engine::verdicts::Fate;
use crate::error::{CallError, Result};
use crate::table::{Field, NO_ROW};
use crate::words::{counted, listed, quoted, row_number};

fn cell(field: &Field, row: usize) -> String {
    field.cells.text(row).map_or("null".into(), |text| quoted(&text))
}

impl Comparison {
    pub(super) async fn reason(&self, kind: DifferenceKind, row: usize) -> Result<String> {
        if !self.tally.has(kind, row) {
            return Err(CallError::RowOfAnotherSet(row).into());
        }
        let number = row_number(row);
        Ok(match kind {
            LostKeys if self.run.verdicts.fates[row] == Fate::Unkeyed => {
                format!("Input row {number} has a null in its key and should pass untouched, but the output lacks it.")
            }
            LostKeys => format!("No output row has {}. Input row {number} should be there.", self.input_key(row)),
            MissingRows => format!(
                "Input row {number} should be in the output too: {} should have {}.",
                self.input_key(row),
                counted(self.kept_rows_like(row).await.len(), "row")
            ),
            LeakedRows => self.leak(row).await?,
            WrongSurvivors => self.wrong_row(row).await?,
            ForeignRows => self.foreign_row(row).await,
        })
    }

    /// `id "7"`, from the fields that hold the key.
    fn key(fields: &[&Field], row: usize) -> String {
        let part = |field: &&Field| format!("{} {}", field.name, cell(field, row));
        listed(fields.iter().take(3).map(part), fields.len())
    }

    fn input_key(&self, row: usize) -> String {
        let job = &self.run.job;
        Self::key(&Vec::from_iter(job.key_spec.columns.iter().map(|&column| &job.table.fields[column])), row)
    }

    /// The rows with this input row's key that should come out.
    async fn kept_rows_like(&self, row: usize) -> Vec<usize> {
        let groups = self.keys.groups().await;
        let rows = groups.of_key(self.keys.of_row(row)).iter().map(|&row| row as usize);
        rows.filter(|&row| self.run.verdicts.fates[row].is_kept()).collect()
    }

    /// Why an input row is dropped, as the grid says it.
    async fn why_dropped(&self, row: usize) -> Result<String> {
        let text = self.run.explain(row).await?.text;
        let text = text.strip_prefix("Dropped. ").unwrap_or(&text);
        Ok(text.strip_prefix("Row ").map_or(text.into(), |rest| format!("Input row {rest}")))
    }

    async fn leak(&self, row: usize) -> Result<String> {
        let origin = self.likeness.origin(row).expect("a leak has a key of the input");
        let (number, key, kept) = (row_number(row), self.input_key(origin), self.kept_rows_like(origin).await.len());
        if kept == 0 && !self.tally.has(ForeignRows, row) {
            let (why, origin) = (self.why_dropped(origin).await?, row_number(origin));
            return Ok(format!("Output row {number} is input row {origin}, but {key} should have no row. {why}"));
        }
        let others = || (0..self.output.rows).filter(|&other| other != row && !self.tally.has(LeakedRows, other));
        let classes = &self.likeness.as_written().output;
        let has_key =
            |&other: &usize| self.likeness.origin(other).is_some_and(|it| self.keys.ids[it] == self.keys.ids[origin]);
        let lead = match others().find(|&other| classes[other] == classes[row] && classes[row] != NO_ROW) {
            Some(first) => format!("repeats output row {}", row_number(first)),
            None if let Some(first) = others().find(has_key) => {
                format!("has the key of output row {}", row_number(first))
            }
            None => "is one too many".into(),
        };
        Ok(format!("Output row {number} {lead}: {key} should have {}.", counted(kept, "row")))
    }

    async fn wrong_row(&self, row: usize) -> Result<String> {
        let source = self.likeness.rows.output[row] as usize;
        let lead = format!("Output row {} is input row {}", row_number(row), row_number(source));
        let is_best = self.run.verdicts.fates[source].is_kept() || self.run.verdicts.fates[source] == Fate::Tied;
        if let (true, Some(&winner)) = (is_best && self.run.fills.is_some(), self.kept_rows_like(source).await.first())
        {
            let filled = self.run.explain(winner).await?.filled;
            let columns = listed(filled.iter().take(4).map(|cell| cell.column.clone()), filled.len());
            let gaps = if winner == source { columns } else { "its gaps".into() };
            return Ok(format!("{lead} as it came. The other rows of its key should have filled {gaps}."));
        }
        Ok(format!("{lead}, which should have lost. {}", self.why_dropped(source).await?))
    }

    async fn foreign_row(&self, row: usize) -> String {
        let (number, pairs) = (row_number(row), &self.columns.pairs);
        let keys = Vec::from_iter(pairs.iter().filter(|pair| pair.is_key).map(|pair| &pair.output));
        let lead = match self.likeness.key_rows[row] {
            NO_ROW if (1..pairs.len()).contains(&keys.len()) => {
                format!("Output row {number} has {}, which no input row has.", Self::key(&keys, row))
            }
            _ => format!("Output row {number} is not in the input."),
        };
        let Some(Nearest { row: near, differing }) = self.nearest(row).await else { return lead };
        let contrast = |pair: &Pair| {
            format!("{} {} rather than {}", pair.output.name, cell(&pair.input, near), cell(&pair.output, row))
        };
        if differing.is_empty() {
            let respelled =
                pairs.iter().filter(|it| it.is_key && it.input.cells.text(near) != it.output.cells.text(row));
            return format!(
                "{lead} Input row {} has {}, and that spelling is all that sets its key apart from another.",
                row_number(near),
                listed(respelled.take(1).map(contrast), 1),
            );
        }
        let cells = listed(differing.iter().take(4).map(|&place| contrast(&pairs[place])), differing.len());
        format!("{lead} The nearest is input row {}, which has {cells}.", row_number(near))
    }
}
