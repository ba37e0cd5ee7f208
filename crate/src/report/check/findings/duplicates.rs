//! Findings that describe the duplicates.

use super::FindingKind::{Cluster, ExactCopies, Replays, Versions};
use super::{Case, Finding, Severity};
use crate::engine::verdicts::Fate;
use crate::report::check::evidence::Evidence;
use crate::report::check::phrases::{agreeing, contrast, key_name, names, percent, values};
use crate::report::check::profile::{Profile, Stretch};
use crate::report::check::repeating;
use crate::values::time;
use crate::words::{count, counted, listed, row_number};
use crate::work::{Slices, count_where};

/// Fewer duplicates than this may lie together by chance.
const LEAST_CLUSTER: usize = 10;

pub fn headline(case: &Case, profile: &Profile, is_clean_snapshots: bool) -> String {
    let mut headline = duplication(case, profile, is_clean_snapshots);
    for (fate, noun, singular, plural) in [
        (Fate::Deleted, "row", "is deleted", "are deleted"),
        (Fate::Filtered, "other row", "is filtered out", "are filtered out"),
        (Fate::Unkeyed, "other row", "has no key, and passes", "have no key, and pass"),
    ] {
        match count_where(&case.run.verdicts.fates, |other| other == fate) {
            0 => {}
            n => headline += &format!(" {}.", agreeing(n, noun, singular, plural)),
        }
    }
    if !case.left_out.is_empty() && profile.keys < profile.rows {
        let all = case.table.own_columns().len();
        let compared = count(all - case.left_out.len());
        headline += &format!(" The table is large, so rows were compared in {compared} of its {} columns.", count(all));
    }
    headline
}

fn duplication(case: &Case, profile: &Profile, is_clean_snapshots: bool) -> String {
    let key = key_name(case.table, &case.run.job.business_spec.columns);
    let (copies, versions, rows) = (profile.exact_copies, profile.versions, profile.rows);
    let repeats = copies + versions;
    let kinds = match (copies, versions) {
        (0, 0) => return format!("No duplicates on {key} in {}.", counted(rows, "row")),
        _ if is_clean_snapshots => {
            let rows = format!("{} of {}", count(repeats), counted(rows, "row"));
            return format!("No duplicates on {key} within a snapshot. {rows} have the key of an earlier one.");
        }
        (_, 0) if !case.left_out.is_empty() => "the rows seem to be copies".into(),
        (1, 0) => "an exact copy".into(),
        (_, 0) => "all exact copies".into(),
        (0, _) => "the key repeats, but the rows differ".into(),
        _ => format!("{} and {}", exact_copies(copies), agreeing(versions, "row", "that differs", "that differ")),
    };
    let are = if repeats == 1 { "is a duplicate" } else { "are duplicates" };
    format!("{} of {} ({}) {are} on {key}: {kinds}.", count(repeats), counted(rows, "row"), percent(repeats, rows))
}

fn exact_copies(n: usize) -> String {
    format!("{} exact {}", count(n), if n == 1 { "copy" } else { "copies" })
}

pub async fn findings(case: &Case<'_>, profile: &Profile, evidence: &mut Evidence) -> Vec<Finding> {
    let found = [
        copies(case, profile, evidence),
        replays(case, evidence).await,
        versions(case, profile, evidence),
        cluster(case, profile, evidence).await,
    ];
    found.into_iter().flatten().collect()
}

/// Among versions that differ, the rows that are only an event delivered again.
async fn replays(case: &Case<'_>, evidence: &mut Evidence) -> Option<Finding> {
    let own_id = case.guess.own_id().filter(|_| !case.has_only_redeliveries())?;
    let rows = repeating(&case.repeats.keys).await;
    let lack_ids = case.are_blank(own_id, &rows).await;
    let rows = rows.into_iter().zip(lack_ids).filter_map(|(row, lacks_id)| (!lacks_id).then_some(row)).collect();
    let again = case.table.repeats_among(&case.table.cells_of(&case.content), rows).await;
    let &[row, first] = again.iter().find(|&&[row, _]| !case.repeats.is_copy(row as usize))?;
    let pair = [first, row].map(|row| row as usize);
    let text = format!(
        "{} Such rows are equal in all but how they were delivered, so they are no new versions.",
        contrast(case.table, own_id, &case.guess.leaves(case.table), pair),
    );
    let (n, title) = (again.len(), agreeing(again.len(), "row", "is a replay", "are replays"));
    let rows = evidence.rows(move |row| again.binary_search_by_key(&(row as u32), |&[row, _]| row).is_ok());
    Some(Finding::new(Replays, Severity::Note, n, rows).saying(title, text))
}

fn copies(case: &Case, profile: &Profile, evidence: &mut Evidence) -> Option<Finding> {
    let (repeats, n) = (case.repeats.clone(), profile.exact_copies);
    let is_proved = case.left_out.is_empty();
    let row = repeats.rows().find(|&row| repeats.is_copy(row))?;
    let text = format!(
        "Row {} repeats row {} in every column{}, with {}. {}",
        row_number(row),
        row_number(repeats.originals[row] as usize),
        if is_proved { "" } else { " that was compared" },
        values(case.table, &case.run.job.business_spec.columns, row),
        match is_proved {
            true => "Whichever copy is kept, the result is the same. If two real records can look alike, only an id \
                     can tell them from a copy."
                .into(),
            false => format!("They may differ in {}.", names(case.table, &case.left_out)),
        },
    );
    let rows = evidence.keys(&case.repeats.keys, move |key| repeats.variants[key] < repeats.keys.sizes[key]);
    let title = match is_proved {
        true => agreeing(n, "row", "is an exact copy", "are exact copies"),
        false => agreeing(n, "row", "seems to be a copy", "seem to be copies"),
    };
    Some(Finding::new(ExactCopies, Severity::Note, n, rows).saying(title, text))
}

fn versions(case: &Case, profile: &Profile, evidence: &mut Evidence) -> Option<Finding> {
    let (repeats, n) = (case.repeats.clone(), profile.versions);
    let row = repeats.rows().find(|&row| !repeats.is_copy(row))?;
    let suspects: Vec<usize> = case.varying.iter().map(|&(column, _)| column).collect();
    let often = profile.varying.iter().take(4).map(|it| format!("{} ({})", it.column, counted(it.keys, "key")));
    let text = format!(
        "{} What varies within a key: {}.",
        contrast(case.table, &case.run.job.business_spec.columns, &suspects, [repeats.first_of(row), row]),
        listed(often, suspects.len()),
    );
    let title = match case.has_only_redeliveries() {
        true => agreeing(n, "row", "is a record delivered again", "are records delivered again"),
        false => agreeing(n, "row", "repeats a key with other values", "repeat a key with other values"),
    };
    let rows = evidence.keys(&case.repeats.keys, move |key| repeats.variants[key] > 1);
    Some(Finding::new(Versions, Severity::Note, n, rows).saying(title, text))
}

impl Case<'_> {
    /// Whether a key's rows differ in nothing but how they were delivered.
    pub fn has_only_redeliveries(&self) -> bool {
        self.varying.iter().all(|&(column, _)| self.guess.role(column).is_per_delivery())
    }
}

async fn cluster(case: &Case<'_>, profile: &Profile, evidence: &mut Evidence) -> Option<Finding> {
    let total = profile.exact_copies + profile.versions;
    let in_file = densest(&profile.by_position, total, profile.rows).map(|run| (run, None));
    let in_time = || Some((densest(&profile.by_time, total, profile.rows)?, case.times.clone()));
    let (run, times) = in_file.or_else(in_time)?;
    let (repeats, mut start, mut end, mut n) =
        (case.repeats.clone(), run.first()?.span[0], run.last()?.span[1], sums(run).0);
    // A run of duplicates rarely starts or ends where a stretch does.
    let is_duplicate =
        |row: i64| (0..case.table.rows as i64).contains(&row) && repeats.first_of(row as usize) != row as usize;
    for (edge, step) in [(&mut start, -1), (&mut end, 1)] {
        while times.is_none() && is_duplicate(*edge + step) {
            (*edge, n) = (*edge + step, n + 1);
        }
    }
    let coarse = start..=end;
    let time_column = times.as_ref().map(|&(column, _)| column);
    let place_of = move |row: usize| times.as_ref().map_or(row as i64, |(_, times)| times[row]);
    let (mut from, mut to, mut copies, mut versions) = (i64::MAX, i64::MIN, 0, Vec::new());
    let visit = |index: usize| {
        let row = repeats.keys.repeats[index] as usize;
        let place = place_of(row);
        if coarse.contains(&place) {
            (from, to) = (from.min(place), to.max(place));
            match repeats.is_copy(row) {
                true => copies += 1,
                false => versions.push([row as u32, repeats.first_of(row) as u32]),
            }
        }
    };
    Slices::new("Locating duplicates", repeats.keys.repeats.len()).for_each(visit).await;
    copies += case.redeliveries(&versions).await.len();
    let span = from..=to;
    let size = (0..case.table.rows).filter(|&row| case.table.is_in_scope(row) && span.contains(&place_of(row))).count();
    let (place, cause) = match time_column {
        None => (
            format!("in rows {} to {}", row_number(from as usize), row_number(to as usize)),
            // A stray update among the copies doesn't change what happened.
            (copies * 10 >= n * 9).then_some("a replay or a file loaded twice"),
        ),
        Some(column) => (
            format!("at {} {} to {}", case.name(column), time::spell(from), time::spell(to)),
            Some("one incident or a backfill"),
        ),
    };
    let guess = cause.filter(|_| n * 2 >= size).map(|cause| format!(" That looks like {cause}.")).unwrap_or_default();
    let text = format!(
        "That stretch has {} of the rows and {} of the duplicates.{guess}",
        percent(size, profile.rows),
        percent(n, total),
    );
    let rows = evidence.rows(move |row| repeats.first_of(row) != row && span.contains(&place_of(row)));
    let title = format!("{} lie together, {place}", counted(n, "duplicate"));
    Some(Finding::new(Cluster, Severity::Note, n, rows).saying(title, text))
}

fn sums(run: &[Stretch]) -> (usize, usize) {
    run.iter().fold((0, 0), |(duplicates, rows), stretch| (duplicates + stretch.duplicates, rows + stretch.row_count))
}

/// The stretches that hold the most duplicates beyond their share, if that is most of them and far above the rest.
fn densest(stretches: &[Stretch], total: usize, rows: usize) -> Option<&[Stretch]> {
    let runs = (0..stretches.len()).flat_map(|from| (from..stretches.len()).map(move |to| &stretches[from..=to]));
    let excess = |run: &&[Stretch]| {
        let (duplicates, size) = sums(run);
        (duplicates as i64 * rows as i64 - size as i64 * total as i64, std::cmp::Reverse(run.len()))
    };
    let run = runs.max_by_key(excess)?;
    let [(inside, size), (total, rows)] = [sums(run), (total, rows)].map(|(a, b)| (a as u64, b as u64));
    let stands_out = inside * (rows - size) > 8 * (total - inside) * size;
    let is_compact = size * 4 <= rows || inside * 2 >= size;
    (inside >= LEAST_CLUSTER as u64 && inside * 2 > total && is_compact && stands_out).then_some(run)
}
