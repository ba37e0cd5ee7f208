//! Keys that are apart as text, and one key once `inferSchema` has given their columns a type.

use std::rc::Rc;

use super::FindingKind::InferredTypes;
use super::{Case, Finding, Severity};
use crate::error::Result;
use crate::report::check::evidence::Evidence;
use crate::report::check::inference::{inferred, plural};
use crate::report::check::phrases::{names, values};
use crate::report::check::{duplicates, labels};
use crate::table::keys::KeyIds;
use crate::table::sieve::most_varied_first;
use crate::words::{counted, row_number};
use crate::work::rows_where;

/// The job's keys as a job with `inferSchema` has them.
pub struct Merges {
    /// What the key's columns that get a type are read as.
    types: Vec<(usize, &'static str)>,
    /// By key of the job.
    ids: KeyIds,
}

impl Merges {
    /// None if no keys merge.
    pub async fn of(case: &Case<'_>) -> Result<Option<Self>> {
        let (job, table) = (&case.run.job, case.table);
        let (spec, mut suspects) = (&job.key_spec, job.keys.first_rows.clone());
        let (mut cells, mut types, mut may_merge) = (spec.cells(table).await?, vec![None; spec.columns.len()], false);
        // Typing a column takes a pass over it, and the first few mostly keep all keys apart.
        let mut places = most_varied_first(&cells, &suspects).await.into_iter().peekable();
        let mut last_two = Vec::new();
        while let Some(place) = places.next() {
            let column = spec.columns[place];
            if spec.event_time.is_none_or(|(time, _)| time != column)
                && let Some(typed) = inferred(table, column).await
            {
                may_merge |= !typed.compares_as_stored;
                (cells[place], types[place]) = (typed.field.cells, Some((column, plural(&typed.data_type))));
            }
            if places.peek().is_some() {
                let mut has_company = vec![false; table.rows];
                last_two.insert(0, cells[place].clone());
                last_two.truncate(2);
                let repeats = table.repeats_among(&last_two, suspects).await;
                repeats.as_flattened().iter().for_each(|&row| has_company[row as usize] = true);
                suspects = rows_where(0..table.rows, |row| has_company[row]);
            }
            if suspects.is_empty() {
                return Ok(None);
            }
        }
        let merged = if may_merge { case.keys_alike_in(&cells, suspects).await } else { Vec::new() };
        if merged.is_empty() {
            return Ok(None);
        }
        let ids = KeyIds::of_repeats(&merged, job.keys.count()).await;
        Ok(Some(Self { types: types.into_iter().flatten().collect(), ids }))
    }

    /// What happens to the keys of two rows, if they merge.
    pub fn sentence(&self, case: &Case, [a, b]: [usize; 2]) -> Option<String> {
        let merged = |row| self.ids.of_row(case.run.job.keys.of_row(row));
        let differs = |&&(column, _): &&(usize, &'static str)| case.differ_in(column, [a, b]);
        let &(column, kind) = self.types.iter().find(differs).filter(|_| merged(a) == merged(b))?;
        Some(format!(
            "Read as text, as here and in the exported code, they are two keys. With inferSchema, Spark reads {} as {} \
             and merges them.",
            names(case.table, &[column]),
            kind,
        ))
    }

    /// Unless another finding has told of them all: `loose` puts together the keys that those are about.
    pub async fn finding(&self, case: &Case<'_>, loose: &KeyIds, evidence: &mut Evidence) -> Option<Finding> {
        let (job, table) = (&case.run.job, case.table);
        let with_first = |&key: &u32| [self.ids.first_rows[self.ids.of_row(key as usize)] as usize, key as usize];
        let keys = self.ids.repeats.iter().map(with_first).find(|&[a, b]| loose.ids[a] != loose.ids[b])?;
        let [a, b] = keys.map(|key| job.keys.first_rows[key] as usize);
        let columns = Vec::from_iter(job.key_spec.columns.iter().copied().filter(|&it| case.differ_in(it, [a, b])));
        let text = format!(
            "Row {} has {} and row {} has {}. {}",
            row_number(a),
            values(table, &columns, a),
            row_number(b),
            values(table, &columns, b),
            self.sentence(case, [a, b])?,
        );
        let families = families(case, &self.ids).await;
        let sizes = self.ids.sizes.clone();
        let (n, rows) = (duplicates(&self.ids), evidence.keys(&families, move |family| sizes[family] > 1));
        let title = format!("With inferSchema, Spark finds {} fewer", counted(n, "key"));
        Some(Finding::new(InferredTypes, Severity::Warning, n, rows).saying(title, text))
    }
}

/// By row, what `merged` has by key of the job. Both number their groups alike.
pub async fn families(case: &Case<'_>, merged: &KeyIds) -> Rc<KeyIds> {
    let by_row = labels(case.run.job.keys.ids.iter().map(|&key| merged.ids[key as usize]));
    Rc::new(KeyIds::of(&[by_row], case.table.rows).await)
}
