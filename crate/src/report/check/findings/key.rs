//! Findings about the key itself: too wide, too narrow, or on a clock that repeats.

use std::rc::Rc;

use chrono::{DateTime, Datelike};

use super::FindingKind::{ClockChange, DeliveryId, IdleKeyColumns, NarrowKey, WideKey};
use super::{Case, Finding, Severity, instants};
use crate::error::Result;
use crate::report::check::advice::roles::Role;
use crate::report::check::evidence::Evidence;
use crate::report::check::phrases::{agreeing, contrast, key_name, names, percent};
use crate::report::check::{duplicates, ids_among};
use crate::table::Origin;
use crate::table::keys::{KeyIds, KeySpec};
use crate::table::sieve::Repeat;
use crate::values::interval::HOUR;
use crate::values::{MISSING, time};
use crate::words::{count, counted};
use crate::work::Slices;

/// Each column of a key takes a pass over the table to try without it.
const MOST_TRIALS: usize = 8;

pub async fn findings(case: &Case<'_>, evidence: &mut Evidence) -> Result<Vec<Finding>> {
    let own = &case.run.job.key_spec.columns;
    if let Some(finding) = clock_change(case, own, evidence).await? {
        return Ok(vec![finding]);
    }
    let mut findings = Vec::from_iter(too_wide(case, evidence).await?);
    if findings.is_empty() {
        findings.extend(too_narrow(case, evidence).await?);
        findings.extend(idle_columns(case, evidence).await?);
    }
    if let Some(tempting) = &case.guess.calendar_key() {
        findings.extend(clock_change(case, tempting, evidence).await?);
    }
    Ok(findings)
}

impl Case<'_> {
    /// The ids that the job would have with this key.
    pub(super) async fn try_key(&self, columns: &[usize]) -> Result<Rc<KeyIds>> {
        let job = &self.run.job;
        for (spec, ids) in [(&job.key_spec, &job.keys), (&job.business_spec, &job.business)] {
            if spec.columns.len() == columns.len() && is_within(columns, &spec.columns) {
                return Ok(ids.clone());
            }
        }
        let spec = KeySpec { columns: columns.to_vec(), ..job.key_spec.clone() };
        Ok(Rc::new(self.table.trial_key_ids(&spec).await?))
    }

    /// Whether the advice lists this key, other than as the whole row.
    pub(super) fn is_offered(&self, columns: &[usize]) -> bool {
        let is_same = |key: &Vec<usize>| key.len() == columns.len() && is_within(key, columns);
        !self.table.is_whole_row(columns) && self.guess.keys.iter().any(is_same)
    }

    /// The first row of each of the job's keys that `narrower` puts with an earlier row, and that row.
    fn merged_by(&self, narrower: &KeyIds) -> Vec<Repeat> {
        let keys = &self.run.job.keys;
        let firsts = narrower.repeats.iter().filter(|&&row| keys.first_rows[keys.of_row(row as usize)] == row);
        firsts.map(|&row| [row, narrower.first_rows[narrower.of_row(row as usize)]]).collect()
    }
}

fn is_within(columns: &[usize], others: &[usize]) -> bool {
    let others: hashbrown::HashSet<_> = others.iter().collect();
    columns.iter().all(|column| others.contains(column))
}

/// The keys of `coarse` whose rows `fine` keeps apart, and two such rows. Only rows that `counts` are looked at.
async fn split_keys(coarse: &KeyIds, fine: &KeyIds, counts: impl Fn(usize) -> bool) -> Option<(Vec<bool>, [usize; 2])> {
    let (mut split, mut example) = (vec![false; coarse.count()], None);
    let visit = |index: usize| {
        let row = coarse.repeats[index] as usize;
        let first = coarse.first_rows[coarse.of_row(row)] as usize;
        if fine.ids[row] != fine.ids[first] && counts(row) {
            split[coarse.of_row(row)] = true;
            example.get_or_insert([first, row]);
        }
    };
    Slices::new("Comparing keys", coarse.repeats.len()).for_each(visit).await;
    Some((split, example?))
}

async fn too_wide(case: &Case<'_>, evidence: &mut Evidence) -> Result<Option<Finding>> {
    let (job, table, likeliest) = (&case.run.job, case.table, &case.guess.keys[0]);
    let own = &job.key_spec.columns;
    let is_file_name = |&column: &usize| table.fields[column].origin == Origin::FileName;
    let (carried, rest): (Vec<usize>, Vec<usize>) =
        own.iter().partition(|&&column| case.guess.role(column).is_per_delivery() && !is_file_name(&column));
    let is_stated = job.business_spec.columns != *own;
    // Only an event's own id can show that one of our own answers is wrong.
    let is_chosen = case.is_offered(own) && (carried.is_empty() || case.guess.own_id().is_none() && !rest.is_empty());
    let narrower = match () {
        () if is_stated => &job.business_spec.columns,
        () if own.iter().any(is_file_name) => return Ok(None),
        () if likeliest.iter().all(|&it| case.guess.is_covered(it, &rest)) || rest.is_empty() => likeliest,
        () if !carried.is_empty() => &rest,
        () => return Ok(None),
    };
    let ids = case.try_key(narrower).await?;
    // What is left may be no key at all: a sensor without the time at which its reading came.
    if narrower == &rest && narrower != likeliest && !is_stated && duplicates(&ids) * 3 > case.rows * 2 {
        return Ok(None);
    }
    // Rows that lack the narrower key don't share it, unless they are one record delivered again.
    let merged = case.merged_by(&ids);
    let are_blank = case.are_blank(narrower, &Vec::from_iter(merged.iter().map(|&[row, _]| row))).await;
    let blank = Vec::from_iter(merged.iter().zip(are_blank).filter_map(|(&pair, is_blank)| is_blank.then_some(pair)));
    let (replayed, mut is_unkeyed) = (case.redeliveries(&blank).await, vec![false; job.keys.count()]);
    for (pairs, mark) in [(&blank, true), (&replayed, false)] {
        pairs.iter().for_each(|&[row, _]| is_unkeyed[job.keys.of_row(row as usize)] = mark);
    }
    let unkeyed = blank.len() - replayed.len();
    let hidden = job.keys.count().saturating_sub(ids.count() + unkeyed);
    let is_keyed = |row| !is_unkeyed[job.keys.of_row(row)];
    let Some((split, pair)) = split_keys(&ids, &job.keys, is_keyed).await.filter(|_| hidden > 0) else {
        return Ok(None);
    };

    // The narrower key is urged only if the rows that it would drop are replays, or versions that this key misses.
    let is_version = |column: usize| case.guess.role(column).is_version();
    let misses_versions = !own.iter().any(|&column| is_version(column)) && case.differences(pair).any(is_version);
    let hides_replays = !carried.is_empty()
        && (is_stated || !is_chosen)
        && (is_stated || case.guess.own_id() == Some(narrower) || case.redeliveries(&merged).await.len() * 2 >= hidden);
    let (kind, severity, cause) = match () {
        () if is_chosen && !is_stated => (WideKey, Severity::Note, String::new()),
        () if hides_replays => {
            (DeliveryId, Severity::Problem, format!("holds {}, which a replay changes", names(table, &carried)))
        }
        () if is_stated => (WideKey, Severity::Problem, "has too many columns".into()),
        () => (WideKey, if misses_versions { Severity::Warning } else { Severity::Note }, String::new()),
    };
    let title = match severity {
        Severity::Problem => format!("{}: the key {cause}", agreeing(hidden, "duplicate", "passes", "pass")),
        _ => format!("{} on {} alone", agreeing(hidden, "more row", "repeats", "repeat"), key_name(table, narrower)),
    };
    let text = format!(
        "{} Spark takes them for two records. This key finds {}; {} finds {}.{}",
        contrast(table, narrower, &[&carried[..], own].concat(), pair),
        counted(duplicates(&job.keys), "duplicate"),
        key_name(table, narrower),
        count(duplicates(&job.keys) + hidden),
        if severity == Severity::Problem { "" } else { " If they are two records, this key is right." },
    );
    let finding = Finding::new(kind, severity, hidden, evidence.keys(&ids, move |key| split[key]));
    Ok(Some(finding.saying(title, text).fixed_by(case.rekey(narrower).filter(|_| severity != Severity::Note))))
}

async fn too_narrow(case: &Case<'_>, evidence: &mut Evidence) -> Result<Option<Finding>> {
    let (job, table, likeliest) = (&case.run.job, case.table, &case.guess.keys[0]);
    let (own, removed) = (&job.key_spec.columns, duplicates(&job.keys));
    let is_stated = !is_within(own, &job.business_spec.columns) || !is_within(&job.business_spec.columns, own);
    let wider = if is_stated { &job.business_spec.columns } else { likeliest };
    let is_part = is_within(own, wider) && !table.is_whole_row(wider);
    // One row for each thing is a choice, if an ordering or a column of versions says that its rows compete.
    let has_versions = case.varying.iter().any(|&(column, _)| case.guess.role(column).is_version());
    let is_ranked = !job.ranking.terms.is_empty();
    // Whoever computes a key means to merge what it merges.
    let is_chosen = case.is_offered(own) && (has_versions || is_ranked)
        || is_ranked && case.guess.is_envelope()
        || own.iter().any(|&column| case.is_computed(column));
    if !is_stated && (is_chosen || case.has_only_redeliveries() || !is_part && removed * 3 < case.rows) {
        return Ok(None);
    }
    let ids = case.try_key(wider).await?;
    let merged = ids.count().saturating_sub(job.keys.count());
    let Some((split, pair)) = split_keys(&job.keys, &ids, |_| true).await.filter(|_| merged > 0) else {
        return Ok(None);
    };
    // Ranking the rows of a key says that they are meant to compete.
    let severity = if is_stated || !is_ranked && is_within(own, wider) { Severity::Problem } else { Severity::Warning };
    let title = format!("{} under this key", agreeing(merged, "row", "may be a record lost", "may be records lost"));
    let text = format!(
        "{} This key takes {} of the rows for duplicates; on {} it is {}.",
        contrast(table, own, wider, pair),
        percent(removed, case.rows),
        key_name(table, wider),
        percent(duplicates(&ids), case.rows),
    );
    let finding = Finding::new(NarrowKey, severity, merged, evidence.keys(&job.keys, move |key| split[key]));
    Ok(Some(finding.saying(title, text).fixed_by(case.rekey(wider))))
}

async fn idle_columns(case: &Case<'_>, evidence: &mut Evidence) -> Result<Option<Finding>> {
    let (job, table) = (&case.run.job, case.table);
    let own = &job.key_spec.columns;
    if own.len() < 2 || !case.has_named_key() || job.keys.distinct() < 2 || case.guess.is_envelope() {
        return Ok(None);
    }
    // In a stream, the event time is in the key so that state can be evicted.
    let evicts = |column| job.key_spec.event_time.is_some_and(|(time, _)| time == column);
    let mut suspects: Vec<usize> = job.key_spec.columns.iter().rev().copied().filter(|&it| !evicts(it)).collect();
    suspects.sort_by_key(|column| (case.guess.keys[0].contains(column), case.guess.role(*column) == Role::Id));
    let (mut needed, mut idle) = (job.key_spec.columns.clone(), Vec::new());
    for suspect in suspects.into_iter().take(MOST_TRIALS) {
        let rest: Vec<usize> = needed.iter().copied().filter(|&column| column != suspect).collect();
        // Most columns show that they are needed within the first keys.
        let head = Rc::new(job.keys.first_rows[..job.keys.count().min(4096)].to_vec());
        if !rest.is_empty()
            && duplicates(&ids_among(table, &rest, &head).await) == 0
            && case.try_key(&rest).await?.count() == job.keys.count()
        {
            idle.insert(0, suspect);
            needed = rest;
        }
    }
    // A time or a name that happens to be unique here would not stay so.
    if idle.is_empty() || !needed.iter().any(|&column| case.guess.role(column) == Role::Id) || case.is_offered(own) {
        return Ok(None);
    }
    let title = format!("{} nothing: {}", agreeing(idle.len(), "key column", "adds", "add"), names(table, &idle));
    let text = format!(
        "In this file, {} alone gives the same {}. Each extra column widens the shuffle and the state, and lets a \
         duplicate through on the day that it differs.",
        names(table, &needed),
        counted(job.keys.distinct(), "key"),
    );
    let finding = Finding::new(IdleKeyColumns, Severity::Note, idle.len(), evidence.keys(&job.keys, |_| true));
    Ok(Some(finding.saying(title, text).fixed_by(case.rekey(&needed))))
}

/// Pairs of rows with one local time, which another column puts an hour apart on a weekend when clocks go back.
async fn clock_change(case: &Case<'_>, columns: &[usize], evidence: &mut Evidence) -> Result<Option<Finding>> {
    let is_clock = |&column: &usize| matches!(case.guess.role(column), Role::Calendar | Role::Time);
    let witness = case.guess.event_time.iter().find(|column| !columns.contains(column));
    let Some(&witness) = witness.filter(|it| columns.iter().any(is_clock) && !case.left_out.contains(it)) else {
        return Ok(None);
    };
    let ids = case.try_key(columns).await?;
    if duplicates(&ids) == 0 {
        return Ok(None);
    }
    let Some(times) = instants(case.table, witness).await else { return Ok(None) };
    let (mut faked, mut pair, mut others) = (vec![false; ids.count()], None, 0);
    let visit = |index: usize| {
        let row = ids.repeats[index] as usize;
        let first = ids.first_rows[ids.of_row(row)] as usize;
        if times[row].abs_diff(times[first]) == HOUR as u64 && clocks_may_go_back(times[row]) {
            faked[ids.of_row(row)] = true;
            pair.get_or_insert([first, row]);
        } else {
            others += usize::from(times[row] != times[first]);
        }
    };
    Slices::new("Comparing times", ids.repeats.len()).for_each(visit).await;
    let n = faked.iter().filter(|&&faked| faked).count();
    let Some(pair) = pair.filter(|_| n > others) else { return Ok(None) };

    let is_own = Rc::ptr_eq(&ids, &case.run.job.keys);
    let (severity, title) = match is_own {
        true => (Severity::Problem, format!("A clock change fakes {}", counted(n, "duplicate"))),
        false => (Severity::Warning, format!("A key on local time would drop {}", counted(n, "real row"))),
    };
    let text = format!(
        "{} Around {} clocks went back, so one local hour came twice. Keep {} in the key.",
        contrast(case.table, columns, &[witness], pair),
        time::spell_date(times[pair[0]]),
        case.name(witness),
    );
    let by_instant: Vec<usize> = columns.iter().copied().filter(|column| !is_clock(column)).chain([witness]).collect();
    let finding = Finding::new(ClockChange, severity, n, evidence.keys(&ids, move |key| faked[key]));
    Ok(Some(finding.saying(title, text).fixed_by(case.rekey(&by_instant).filter(|_| is_own))))
}

/// In autumn, north or south, early on a Sunday, which in UTC may still be Saturday.
fn clocks_may_go_back(instant: i64) -> bool {
    let day = DateTime::from_timestamp_micros(instant).filter(|_| instant != MISSING);
    day.is_some_and(|day| matches!(day.month(), 3 | 4 | 10 | 11) && day.weekday().number_from_monday() >= 6)
}
