//! What an anti-join drops that it shouldn't, and passes on every run.

use super::FindingKind::{DroppedUpdates, NearMisses, NullKeys};
use super::casts::CastColumn;
use super::spelling::{folding_fix, loose_matches};
use super::{Case, Finding, RecipeChange, Severity};
use crate::engine::job::Processed;
use crate::engine::verdicts::Verdict;
use crate::plan::recipe::{Direction, OrderTerm};
use crate::plan::strategies;
use crate::report::check::evidence::Evidence;
use crate::report::check::phrases::{agreeing, cell, contrast, values};
use crate::report::check::sql;
use crate::table::keys::{KeyIds, KeySpec};
use crate::values::casts::CommonType;
use crate::values::matching::match_keys;
use crate::words::{counted, row_number};
use crate::work::Slices;

pub async fn findings(case: &Case<'_>, evidence: &mut Evidence) -> Vec<Finding> {
    let job = &case.run.job;
    if !job.is_anti_join() {
        return Vec::new();
    }
    let mut findings = Vec::from_iter(null_keys(case, evidence));
    findings.extend(dropped_updates(case, evidence).await);
    if let Some(processed) = &job.processed {
        findings.extend(near_misses(case, processed, evidence).await);
        findings.extend(failed_casts(case, processed, evidence).await);
    }
    findings
}

async fn failed_casts(case: &Case<'_>, processed: &Processed, evidence: &mut Evidence) -> Option<Finding> {
    const PASS: &str = "These rows match no processed id, so they pass on every run. The exported code uses try_cast, \
                        because Spark 4 would fail a plain join on them.";
    let job = &case.run.job;
    for (&ours, &theirs) in job.key_spec.columns.iter().zip(&processed.columns) {
        let to = CommonType::without_rounding(&job.table.fields[ours], &processed.table.fields[theirs]);
        let cast = CastColumn::of(&job.table, &job.keys, ours, to).await;
        if let Some(finding) = cast.and_then(|cast| cast.failures(Severity::Warning, PASS, evidence)) {
            return Some(finding);
        }
    }
    None
}

fn null_keys(case: &Case, evidence: &mut Evidence) -> Option<Finding> {
    let (run, job) = (case.run.clone(), &case.run.job);
    let passes = move |row: usize| {
        run.job.table.is_in_scope(row)
            && !run.job.can_match(run.job.keys.of_row(row))
            && run.verdicts.fates[row].is_kept()
    };
    let row = (0..case.table.rows).find(|&row| passes(row))?;
    let n = (row..case.table.rows).filter(|&row| passes(row)).count();
    let text = format!(
        "Row {} has {}. In a join, null equals nothing, so the row is never found among the processed ids. Matching \
         nulls stops that, but then takes all rows with that key for one record.",
        row_number(row),
        values(case.table, &job.key_spec.columns, row),
    );
    let fix = RecipeChange { null_safe: Some(true), ..Default::default() }.labelled("Match null keys");
    let is_set = |&column: &usize| format!("{} IS NOT NULL", sql::column(case.table, column));
    let keyed = case.filtering(Vec::from_iter(job.key_spec.columns.iter().map(is_set)).join(" AND "));
    let fixes =
        [fix].into_iter().chain(case.has_named_key().then(|| keyed.labelled("Filter out the rows with no key")));
    let title = agreeing(n, "row", "with a null key passes on every run", "with a null key pass on every run");
    Some(Finding::new(NullKeys, Severity::Warning, n, evidence.rows(passes)).saying(title, text).fixed_by(fixes))
}

/// Pairs of columns, outside the key, that both tables have and that say something about the record.
fn shared_columns(case: &Case, processed: &Processed) -> Vec<(usize, usize)> {
    let key: hashbrown::HashSet<_> = case.run.job.key_spec.columns.iter().collect();
    let is_content = |column: &usize| !key.contains(column) && !case.guess.role(*column).is_per_delivery();
    let content = case.guess.leaves(case.table).into_iter().filter(is_content);
    content.filter_map(|column| Some((column, processed.table.column_named(case.name(column))?))).collect()
}

/// Dropped rows that differ from what was processed or, where only its ids are known, from their key's first row.
async fn dropped_updates(case: &Case<'_>, evidence: &mut Evidence) -> Option<Finding> {
    let (job, table, verdicts) = (&case.run.job, case.table, &case.run.verdicts);
    let shared = job.processed.as_ref().map(|processed| shared_columns(case, processed)).unwrap_or_default();
    let mut known = None;
    if let Some(processed) = job.processed.as_ref().filter(|_| !shared.is_empty()) {
        let (ours, theirs): (Vec<_>, Vec<_>) = shared.iter().copied().unzip();
        let spec = KeySpec { columns: [&job.key_spec.columns[..], &ours].concat(), ..job.key_spec.clone() };
        let ids = KeyIds::of(&spec.cells(table).await.ok()?, table.rows).await;
        let found = match_keys(table, &spec, &ids, &processed.table, &[&processed.columns[..], &theirs].concat()).await;
        known = Some((ids, found));
    }
    let content: Vec<usize> =
        case.varying.iter().map(|it| it.0).filter(|&it| !case.guess.role(it).is_per_delivery()).collect();
    let first_of = |row| job.keys.first_rows[job.keys.of_row(row)] as usize;
    let is_in_table = |row| known.is_some() && job.processed_row(job.keys.of_row(row)).is_some();
    // A cast sets the float 0.1 apart from the text "0.1", which is no update.
    let reads_alike = |row| {
        let Some((processed, other)) = job.processed.as_ref().zip(job.processed_row(job.keys.of_row(row))) else {
            return false;
        };
        let theirs = |column: usize| processed.table.fields[column].cells.text(other as usize);
        shared.iter().all(|&(ours, column)| table.fields[ours].cells.text(row) == theirs(column))
    };
    let (mut updated, mut n, mut example) = (vec![false; job.keys.count()], 0, None);
    let visit = |row| {
        let differs = |&at: &usize| table.fields[at].cells.value(row) != table.fields[at].cells.value(first_of(row));
        let is_update = verdicts.fates[row].verdict() == Verdict::Processed
            && match &known {
                Some((ids, matches)) if is_in_table(row) => {
                    matches.right_row(ids.of_row(row)).is_none() && !reads_alike(row)
                }
                _ => content.iter().any(differs),
            };
        if is_update {
            (updated[job.keys.of_row(row)], n) = (true, n + 1);
            example.get_or_insert(row);
        }
    };
    Slices::new("Looking for updates", table.rows).costing(content.len()).for_each(visit).await;
    let row = example?;

    let own = &job.key_spec.columns;
    let mut text = contrast(table, own, &content, [first_of(row), row]);
    if let (Some(processed), true) = (&job.processed, is_in_table(row)) {
        let other = job.processed_row(job.keys.of_row(row))? as usize;
        let pair =
            |&(ours, theirs): &(usize, usize)| (ours, cell(table, ours, row), cell(&processed.table, theirs, other));
        let (column, ours, theirs) = shared.iter().map(pair).find(|(_, a, b)| a != b).unwrap_or(pair(&shared[0]));
        let (key, name) = (values(table, own, row), case.name(column));
        text = format!("Row {} has {key} with {name} {ours}, but it was processed with {theirs}.", row_number(row));
    }
    text += " An anti-join compares only keys, so the change never arrives. To apply updates, merge the latest row of \
             each key into the target.";
    let version = case.guess.order_by.first().copied().filter(|column| !own.contains(column));
    let by_version = version.and_then(|column| case.rekey(&[&own[..], &[column]].concat()));
    let latest = version.filter(|_| job.plan.stream.is_none()).map(|column| {
        let name = case.name(column);
        let term = OrderTerm { column: Some(name.into()), direction: Some(Direction::Desc), ..Default::default() };
        RecipeChange { strategy: Some(&strategies::window::STRATEGY), order_by: Some(vec![term]), ..Default::default() }
            .labelled(format!("Keep the latest {name} instead"))
    });
    let title = agreeing(n, "dropped row", "looks like an update", "look like updates");
    let finding = Finding::new(DroppedUpdates, Severity::Problem, n, evidence.keys(&job.keys, move |key| updated[key]));
    Some(finding.saying(title, text).fixed_by(by_version).fixed_by(latest))
}

async fn near_misses(case: &Case<'_>, processed: &Processed, evidence: &mut Evidence) -> Option<Finding> {
    let (job, own) = (&case.run.job, &case.run.job.key_spec.columns);
    let loose = loose_matches((case.table, own), &job.keys, (&processed.table, &processed.columns)).await;
    let is_new =
        |key: usize| job.processed_row(key).is_none() && job.table.is_in_scope(job.keys.first_rows[key] as usize);
    let missed: Vec<bool> = loose.iter().enumerate().map(|(key, row)| row.is_some() && is_new(key)).collect();
    let key = missed.iter().position(|&missed| missed)?;
    let (n, row) = (missed.iter().filter(|&&missed| missed).count(), job.keys.first_rows[key] as usize);
    let text = format!(
        "Row {} has {}, and the processed table has {}. Spark matches exactly, so the row is processed again.",
        row_number(row),
        values(case.table, own, row),
        values(&processed.table, &processed.columns, loose[key]? as usize),
    );
    let fix = folding_fix((case.table, own), &job.keys, (&processed.table, &processed.columns), &missed).await;
    let title = format!("{} would match a processed id but for spelling", counted(n, "key"));
    let finding = Finding::new(NearMisses, Severity::Warning, n, evidence.keys(&job.keys, move |key| missed[key]));
    Some(finding.saying(title, text).fixed_by(fix))
}
