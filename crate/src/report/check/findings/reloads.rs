//! Rows that were loaded again and given fresh ids, so that they equal earlier ones in all but the id.

use std::rc::Rc;

use super::FindingKind::FreshIds;
use super::{Case, Finding, Severity};
use crate::engine::job::Job;
use crate::report::check::advice::Guess;
use crate::report::check::advice::roles::Role;
use crate::report::check::advice::shape::Shape;
use crate::report::check::evidence::Evidence;
use crate::report::check::phrases::{agreeing, contrast};
use crate::table::Table;
use crate::table::block::differing_pairs;
use crate::table::keys::KeyIds;
use crate::work::{BLOCK, Slices, gather};

const TRIED_IDS: usize = 2;

/// Why rows are alike.
#[derive(Clone, Copy, PartialEq)]
enum Cause {
    /// A stretch comes again in order, or nearly every row comes twice.
    SecondLoad,
    /// They agree on a time of day.
    SecondEntry,
    Unknown,
}

impl Cause {
    /// `originals` has, by row, the first row that is alike in `columns`. None where that is likely to be chance.
    async fn of(guess: &Guess, columns: &[usize], originals: &[u32], records: usize) -> Option<Self> {
        let (mut twins, mut again, mut in_step) = (vec![0u8; originals.len()], 0, 0);
        let visit = |row: usize| {
            let first = originals[row] as usize;
            if first != row {
                twins[first] = twins[first].saturating_add(1);
                again += 1;
                in_step += usize::from(first > 0 && originals[row - 1] as usize == first - 1);
            }
        };
        Slices::new("Looking for a second load", originals.len()).for_each(visit).await;
        let doubled = twins.iter().filter(|&&twins| twins == 1).count();
        let is_precise = |&column: &usize| guess.shape(column) == Shape::Instant && guess.repeats(column) < 0.7;
        match () {
            () if again == 0 || again > 3 * records => None,
            () if in_step >= 2 && in_step * 2 >= again => Some(Self::SecondLoad),
            () if doubled >= 3 && doubled * 10 >= records * 9 => Some(Self::SecondLoad),
            () if again * 2 > records => None,
            () if columns.iter().any(is_precise) => Some(Self::SecondEntry),
            () => (columns.len() > 2).then_some(Self::Unknown),
        }
    }
}

fn may_be_fresh(guess: &Guess, column: usize) -> bool {
    guess.role(column) == Role::Id && guess.repeats(column) < 0.1
}

/// What two loads of a row would share.
fn content_but(table: &Table, guess: &Guess, id: usize) -> Vec<usize> {
    guess.leaves(table).into_iter().filter(|&column| column != id && !guess.role(column).is_per_delivery()).collect()
}

/// The id that the job's key leaves out, if it leaves out nothing else and so undoes a second load.
pub async fn id_left_out(job: &Job, guess: &Guess) -> Option<usize> {
    let (key, ids) = (&job.key_spec.columns, &job.keys);
    let is_left_out = |column: &usize| !guess.is_covered(*column, key) && !guess.role(*column).is_per_delivery();
    let [id] = Vec::from_iter(guess.leaves(&job.table).into_iter().filter(is_left_out))[..] else { return None };
    if key.len() < 2 || !may_be_fresh(guess, id) {
        return None;
    }
    let cause = Cause::of(guess, key, &gather(&ids.first_rows, &ids.ids), ids.distinct()).await?;
    (cause != Cause::Unknown).then_some(id)
}

pub async fn finding(case: &Case<'_>, evidence: &mut Evidence) -> Option<Finding> {
    let ids = case
        .run
        .job
        .key_spec
        .columns
        .iter()
        .copied()
        .filter(|&it| may_be_fresh(&case.guess, it) && !case.is_computed(it));
    for id in ids.take(TRIED_IDS) {
        if let Some(finding) = under_fresh(case, id, evidence).await {
            return Some(finding);
        }
    }
    None
}

async fn under_fresh(case: &Case<'_>, id: usize, evidence: &mut Evidence) -> Option<Finding> {
    let (job, table, guess) = (&case.run.job, case.table, &case.guess);
    let content = Some(content_but(table, guess, id)).filter(|content| content.len() > 1)?;
    // One row for each of the job's keys, so that what the job already removes is not counted.
    let alike = table.repeats_among(&table.cells_of(&content), job.keys.first_rows.clone()).await;
    let (mut twins, mut slices) = (Vec::new(), Slices::new("Comparing ids", alike.len()));
    while let Some(slice) = slices.next().await {
        for pairs in alike[slice].chunks(BLOCK) {
            twins.extend(differing_pairs(&*table.fields[id].cells, pairs).into_iter().map(|index| pairs[index]));
        }
    }
    let (&[row, first], n) = (twins.first()?, twins.len());
    let (pair, mut originals) = ([first as usize, row as usize], Vec::from_iter(0..table.rows as u32));
    twins.iter().for_each(|&[row, first]| originals[row as usize] = first);
    let cause = Cause::of(guess, &content, &originals, job.keys.distinct() - n).await?;

    let why = match cause {
        Cause::SecondLoad => "That looks like a file that was loaded twice, and numbered afresh.",
        _ => "They may have been entered twice, or be separate records that look alike.",
    };
    let title = format!("{} an earlier one in all but {}", agreeing(n, "row", "equals", "equal"), case.name(id));
    let text = format!("{} {why} This key keeps both.", contrast(table, &content, &[id], pair));
    let severity = if cause == Cause::Unknown { Severity::Note } else { Severity::Warning };
    let fix = case.rekey(&content).filter(|_| cause != Cause::Unknown);
    let fix = fix.map(|fix| fix.change.labelled(format!("Compare the rows without {}", case.name(id))));
    let twins = Rc::new(KeyIds::of_repeats(&twins, table.rows).await);
    let rows = evidence.keys(&twins.clone(), move |key| twins.sizes[key] > 1);
    Some(Finding::new(FreshIds, severity, n, rows).saying(title, text).fixed_by(fix))
}
