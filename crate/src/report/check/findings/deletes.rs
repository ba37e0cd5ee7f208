//! The finding that a key's latest row is kept though it says that the record was deleted.

use super::FindingKind::KeptDeletes;
use super::{Case, Finding, RecipeChange, Severity};
use crate::engine::verdicts::Fate;
use crate::report::check::evidence::Evidence;
use crate::report::check::phrases::{agreeing, cell, values};
use crate::report::check::sql;
use crate::table::block::with_texts;
use crate::table::name::Name;
use crate::words::row_number;
use crate::work::Slices;

/// How a column marks a delete.
#[derive(Clone, Copy, PartialEq)]
enum Marker {
    /// By one of these values, in any case.
    Value(&'static [&'static str]),
    /// By a time of deletion.
    Present,
    /// A tombstone has no payload.
    Absent,
}

impl Marker {
    fn of(case: &Case, column: usize) -> Option<Self> {
        let name = Name::new(case.table.fields[column].name.rsplit('.').next()?);
        match () {
            () if case.guess.payload() == Some(column) => Some(Self::Absent),
            () if !name.is_short() => None,
            () if name.has("deleted") && name.has("at on time timestamp ts date") => Some(Self::Present),
            () if name.has("deleted") && !name.has("by count") => Some(Self::Value(&["true", "t", "1", "y", "yes"])),
            () if name.has("op operation") => Some(Self::Value(&["d", "delete", "deleted", "remove"])),
            () if name.has("action change event") => Some(Self::Value(&["delete", "deleted"])),
            () => None,
        }
    }

    fn marks(self, text: Option<&str>) -> bool {
        match self {
            Self::Value(words) => text.is_some_and(|text| words.iter().any(|word| text.eq_ignore_ascii_case(word))),
            Self::Present => text.is_some_and(|text| text.contains(|c| ('1'..='9').contains(&c))),
            Self::Absent => text.is_none(),
        }
    }
}

pub async fn finding(case: &Case<'_>, evidence: &mut Evidence) -> Option<Finding> {
    let (job, table, fates) = (&case.run.job, case.table, &case.run.verdicts.fates);
    // A job that keeps each event keeps its deletes on purpose.
    let keeps_latest = !job.ranking.terms.is_empty() || fates.contains(&Fate::Update);
    if job.delete.is_some() || !keeps_latest || case.has_only_redeliveries() {
        return None;
    }
    for (column, marker) in (0..table.fields.len()).filter_map(|column| Some((column, Marker::of(case, column)?))) {
        let (cells, mut rows, mut kept) = (&table.fields[column].cells, Vec::new(), 0);
        let visit = |block: &[u32]| {
            let is_kept = |&row: &usize| fates[row].is_kept() && table.is_in_scope(row);
            with_texts(&**cells, block, |texts| {
                for (row, &text) in (block[0] as usize..).zip(texts).filter(|(row, _)| is_kept(row)) {
                    kept += 1;
                    rows.extend(marker.marks(text).then_some(row));
                }
            });
        };
        Slices::new("Looking for deletes", table.rows).for_each_block(visit).await;
        // A time that every row has is a stand-in for "never", such as the year 9999.
        let Some(&row) = rows.first().filter(|_| marker != Marker::Present || rows.len() < kept) else { continue };

        let name = sql::column(table, column);
        let condition = match marker {
            Marker::Value(_) => {
                let spellings = std::collections::BTreeSet::from_iter(rows.iter().filter_map(|&row| cells.text(row)));
                format!("CAST({name} AS STRING) IN ({})", sql::strings(spellings.iter().map(|text| &**text)))
            }
            Marker::Present => format!("CAST({name} AS STRING) RLIKE '[1-9]'"),
            Marker::Absent => format!("{name} IS NULL"),
        };
        let text = format!(
            "Row {} is the latest with {}, and has {} {}. Keeping it keeps a record that its source no longer has. A \
             filter would bring back the row before it, so deletes must go last.",
            row_number(row),
            values(table, &job.key_spec.columns, row),
            case.name(column),
            cell(table, column, row),
        );
        let title = agreeing(rows.len(), "kept row", "looks like a delete", "look like deletes");
        let severity = if case.guess.is_change_log() { Severity::Problem } else { Severity::Warning };
        let fix = RecipeChange { delete_when: Some(condition), ..Default::default() }.labelled("Apply the deletes");
        let mut is_deleted = vec![false; job.keys.count()];
        rows.iter().for_each(|&row| is_deleted[job.keys.of_row(row)] = true);
        let shown = evidence.keys(&job.keys, move |key| is_deleted[key]);
        return Some(Finding::new(KeptDeletes, severity, rows.len(), shown).saying(title, text).fixed_by([fix]));
    }
    None
}
