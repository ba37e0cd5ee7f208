//! Checks what some job wrote against a run.
//!
//! ```text
//! columns (pairs, each with its spelling) → likeness (which input row each output row is)
//!     → seating (which of them should be there) → tally → reasons, mistakes
//! ```

mod columns;
mod likeness;
mod mistakes;
mod nearest;
mod reasons;
pub mod reply;
mod seating;
mod spelling;
mod tally;
mod wording;

use std::rc::Rc;

use super::check::evidence::Evidence;
use crate::engine::run::Run;
use crate::engine::verdicts::Fate;
use crate::error::Result;
use crate::table::Table;
use crate::table::keys::KeyIds;
use crate::work::count_where;
use columns::{Columns, Pair};
use likeness::Likeness;
use reply::{Difference, DifferenceKind, OutputOptions, OutputReport, RowReason};
use seating::Seating;
use tally::Tally;

const EXAMPLES: usize = 3;

struct Comparison {
    run: Rc<Run>,
    output: Rc<Table>,
    keys: Rc<KeyIds>,
    columns: Columns,
    likeness: Likeness,
    tally: Tally,
}

pub async fn compare_output(
    run: &Rc<Run>,
    output: &Rc<Table>,
    options: &OutputOptions,
) -> Result<(OutputReport, Evidence)> {
    let columns = Columns::pair(run, output, options.ignore.as_deref().unwrap_or_default()).await?;
    let keys = all_keys(run).await;
    let (likeness, tally) = judge(run, &keys, &Vec::from_iter(&columns.pairs), output.rows).await?;
    let comparison = Rc::new(Comparison { run: run.clone(), output: output.clone(), keys, columns, likeness, tally });

    let (mut evidence, mut differences) = (Evidence::of_table(&run.job.table), Vec::new());
    let Comparison { columns: Columns { pairs, left_out }, tally, .. } = &*comparison;
    for kind in DifferenceKind::ALL.into_iter().filter(|&kind| tally.count(kind) > 0) {
        differences.push(comparison.difference(kind, &mut evidence).await?);
    }
    let (mut differing_columns, mut notes) = (Vec::new(), Vec::new());
    if let Some((suspects, rest)) = comparison.suspect_columns().await? {
        differing_columns.extend(suspects.into_iter().map(|place| pairs[place].output.name.clone()));
        notes.push(wording::differing_columns(&differing_columns, tally, &rest, output.rows));
    }
    notes.extend(wording::left_out(left_out));
    let report = OutputReport {
        matches: tally.is_clean(),
        verdict: wording::verdict(tally, output.rows, pairs.len(), left_out),
        lost_keys: tally.count(DifferenceKind::LostKeys),
        leaked_rows: tally.count(DifferenceKind::LeakedRows),
        wrong_survivors: tally.count(DifferenceKind::WrongSurvivors),
        foreign_rows: tally.count(DifferenceKind::ForeignRows),
        missing_rows: tally.count(DifferenceKind::MissingRows),
        expected_rows: count_where(&run.verdicts.fates, Fate::is_kept),
        output_rows: output.rows,
        differences,
        mistakes: comparison.mistakes().await,
        compared_columns: pairs.iter().map(|pair| pair.output.name.clone()).collect(),
        left_out: left_out.clone(),
        differing_columns,
        notes,
    };
    Ok((report, evidence))
}

/// The job's keys, with the rows that it filters under their keys too, since an output may hold them.
async fn all_keys(run: &Run) -> Rc<KeyIds> {
    let job = &run.job;
    match job.keys.outside {
        0 => job.keys.clone(),
        // An event time in the key may be unreadable in a filtered row.
        _ => job.plan.table.key_ids(&job.key_spec).await.unwrap_or_else(|_| job.keys.clone()),
    }
}

async fn judge(run: &Run, keys: &KeyIds, pairs: &[&Pair], output_rows: usize) -> Result<(Likeness, Tally)> {
    let likeness = Likeness::of(run, keys, pairs, output_rows).await;
    let seating = Seating::of(run, likeness.as_written()).await?;
    let tally = Tally::of(run, keys, &likeness, &seating).await;
    Ok((likeness, tally))
}

impl Comparison {
    async fn difference(self: &Rc<Self>, kind: DifferenceKind, evidence: &mut Evidence) -> Result<Difference> {
        let mut examples = Vec::new();
        for row in self.tally.rows(kind).take(EXAMPLES) {
            examples.push(RowReason { row, reason: self.reason(kind, row).await? });
        }
        let (is_in_input, marks, reasons) = (kind.is_in_input(), self.clone(), self.clone());
        let rows = evidence.explained_rows(
            if is_in_input { &self.run.job.table } else { &self.output },
            move |row| marks.tally.has(kind, row),
            Box::new(move |row| {
                let comparison = reasons.clone();
                Box::pin(async move { comparison.reason(kind, row).await })
            }),
        );
        Ok(Difference { kind, title: wording::title(kind, &self.tally), is_in_input, rows, examples })
    }
}
