//! Findings about which row of a key comes out: any of several, one for all the null keys, or more than one.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::FindingKind::{ArbitrarySurvivors, LeakedRows, NullKeys};
use super::{Case, Finding, Fix, RecipeChange, Severity};
use crate::engine::job::Survivors;
use crate::engine::verdicts::{ARBITRARY, Fate, LEAKED, UNCOMPARED, Verdict};
use crate::plan::recipe::{Direction, OrderTerm, WindowFunction};
use crate::plan::strategies;
use crate::report::check::evidence::Evidence;
use crate::report::check::phrases::{agreeing, contrast, names};
use crate::report::check::{best, ids_among, sql};
use crate::table::column::ColumnType;
use crate::values::{ColumnValues, Purpose, ValueType};
use crate::words::{count, counted, row_number};
use crate::work::{Slices, count_where, rows_where};

/// Columns read in full to see whether they break the ties.
const TRIED_COLUMNS: usize = 5;

pub async fn findings(case: &Case<'_>, evidence: &mut Evidence) -> Vec<Finding> {
    let found = [null_keys(case, evidence).await, arbitrary(case, evidence).await, kept_again(case, evidence)];
    found.into_iter().flatten().collect()
}

async fn null_keys(case: &Case<'_>, evidence: &mut Evidence) -> Option<Finding> {
    let (job, table, verdicts) = (&case.run.job, case.table, &case.run.verdicts);
    let (keys, own) = (&job.keys, &job.key_spec.columns);
    let gave_way = |row: usize| matches!(verdicts.fates[row].verdict(), Verdict::Duplicate | Verdict::Superseded);
    let losers = rows_where(0..table.rows, |row| gave_way(row) & !case.repeats.is_copy(row));
    let are_blank = case.are_blank(own, &losers).await;
    let mut blank_losers =
        losers.iter().zip(are_blank).filter_map(|(&row, is_blank)| is_blank.then_some(row)).peekable();
    if blank_losers.peek().is_none() && verdicts.count(LEAKED) == 0 {
        return None;
    }
    let (mut collapsed, mut lost, mut again, mut pair) = (vec![false; keys.count()], 0, 0, None);
    let visit = |row: usize| {
        let other = verdicts.related[row] as usize;
        let is_dropped = blank_losers.next_if_eq(&(row as u32)).is_some()
            && case.repeats.originals[other] as usize != row
            && !(case.guess.has_own_id(table, row) && case.is_redelivery([other, row]));
        if is_dropped || case.came_again(row) && case.is_keyless(row) {
            collapsed[keys.of_row(row)] = true;
            *if is_dropped { &mut lost } else { &mut again } += 1;
            pair.get_or_insert([other, row]);
        }
    };
    Slices::new("Finding null keys", table.rows).costing(own.len()).for_each(visit).await;
    let pair = pair?;

    let blank: Vec<usize> = own.iter().copied().filter(|&column| case.is_blank(column, pair[0])).collect();
    let text = format!(
        "{} Spark groups missing keys like any other value, so they collapse into one row{}. Set the rows without {} \
         aside, or use a key that they have.",
        contrast(table, own, &[], pair),
        if again > 0 { " whenever they meet in state" } else { "" },
        names(table, &blank),
    );
    let rows = Rc::new((0..table.rows as u32).filter(|&row| collapsed[keys.of_row(row as usize)]).collect::<Vec<_>>());
    let fix = separating_column(case, &rows).await.and_then(|column| case.rekey(&[&own[..], &[column]].concat()));
    let (severity, n, title) = match lost {
        0 => (Severity::Warning, again, agreeing(again, "row", "passes", "pass") + " by luck, with no key"),
        _ => (Severity::Problem, lost, agreeing(lost, "row", "is dropped", "are dropped") + " for having no key"),
    };
    let finding = Finding::new(NullKeys, severity, n, evidence.keys(keys, move |key| collapsed[key]));
    Some(finding.saying(title, text).fixed_by(fix).fixed_by([setting_aside(case, &rows)]))
}

/// Lets the rows without a key pass untouched. The markers that `rows` have for a missing value become nulls first.
fn setting_aside(case: &Case, rows: &[u32]) -> Fix {
    let or_null = |column: usize| {
        let blanks = rows.iter().map(|&row| row as usize).filter(|&row| case.is_blank(column, row));
        let markers = BTreeSet::from_iter(blanks.filter_map(|row| case.table.fields[column].cells.text(row)));
        let (name, list) = (sql::column(case.table, column), sql::strings(markers.iter().map(|text| &**text)));
        (!markers.is_empty()).then(|| format!("CASE WHEN CAST({name} AS STRING) IN ({list}) THEN NULL ELSE {name} END"))
    };
    case.computing_keys("or_null", or_null).keeping_null_keys().labelled("Keep every row that has no key")
}

/// The column that best tells `rows` apart while it splits none of the other keys.
async fn separating_column(case: &Case<'_>, rows: &Rc<Vec<u32>>) -> Option<usize> {
    let (own, mut harmless) = (&case.run.job.key_spec.columns, Vec::new());
    let keys = &case.run.job.keys;
    let affected: hashbrown::HashSet<usize> = rows.iter().map(|&row| keys.of_row(row as usize)).collect();
    let rarest = case.varying.iter().rev().filter(|(column, _)| !case.guess.role(*column).is_per_delivery());
    for &(column, _) in rarest.take(TRIED_COLUMNS) {
        let (cells, mut splits) = (&case.table.fields[column].cells, false);
        let visit = |row| {
            let first = keys.first_rows[keys.of_row(row)] as usize;
            splits |= first != row && cells.value(row) != cells.value(first) && !affected.contains(&keys.of_row(row));
        };
        Slices::new("Comparing keys", case.table.rows).for_each(visit).await;
        if !splits {
            harmless.push((column, ids_among(case.table, &[&own[..], &[column]].concat(), rows).await.count()));
        }
    }
    harmless.into_iter().max_by_key(|&(_, keys)| keys).map(|(column, _)| column)
}

/// A column that, largest first, settles ties.
pub struct TieBreak {
    pub column: usize,
    pub is_time: bool,
    /// The ties that it leaves.
    pub left: usize,
}

impl TieBreak {
    pub fn term(&self, case: &Case) -> OrderTerm {
        OrderTerm {
            column: Some(case.name(self.column).into()),
            direction: Some(Direction::Desc),
            ..Default::default()
        }
    }

    /// `contests` pairs a tie's first row with each of its other rows, tie by tie.
    pub async fn find(case: &Case<'_>, contests: &[[u32; 2]]) -> Option<Self> {
        let varies = |column: &usize| case.varying.iter().any(|(varying, _)| varying == column);
        let advised = case.guess.order_by.iter().copied().filter(varies);
        let others = case.varying.iter().map(|&(column, _)| column);
        let others = others.filter(|column| !case.guess.order_by.contains(column));
        // Spark can't order by a map.
        let usable = |&column: &usize| case.table.fields[column].kind != ColumnType::Nested;
        let (mut tried, ties) = (Vec::new(), contests.chunk_by(|a, b| a[0] == b[0]).count());
        for column in advised.chain(others).filter(usable).take(TRIED_COLUMNS) {
            // A column that means "later" is worth more than one that merely differs.
            let is_advised = |column: usize| case.guess.order_by.contains(&column);
            if !is_advised(column) && tried.iter().any(|it: &Self| is_advised(it.column) && it.left < ties) {
                break;
            }
            // Either reading of a doubtful column tells its values apart. Ordering by it asks which is meant.
            let Ok(read) = case.run.job.table.values(column, Purpose::Ordering, Default::default()).await else {
                continue;
            };
            let left = ties_left(case, contests, &read).await;
            tried.push(Self { column, is_time: read.reading.kind == ValueType::Time, left });
            if left == 0 {
                break;
            }
        }
        let score = |it: &Self| (case.guess.order_by.contains(&it.column), std::cmp::Reverse(it.left));
        best(tried.into_iter().filter(|it| it.left < ties), 1, score).pop()
    }
}

async fn ties_left(case: &Case<'_>, contests: &[[u32; 2]], read: &ColumnValues) -> usize {
    let (mut left, mut leader, mut is_tied) = (0, 0, false);
    let visit = |index: usize| {
        let [first, row] = contests[index].map(|row| row as usize);
        if index == 0 || contests[index - 1][0] as usize != first {
            left += usize::from(is_tied);
            (leader, is_tied) = (first, false);
        }
        match read.values.get(row).cmp(&read.values.get(leader)) {
            Ordering::Greater => (leader, is_tied) = (row, false),
            Ordering::Equal => is_tied |= case.repeats.originals[row] != case.repeats.originals[leader],
            Ordering::Less => {}
        }
    };
    Slices::new("Breaking ties", contests.len()).for_each(visit).await;
    left + usize::from(is_tied)
}

async fn arbitrary(case: &Case<'_>, evidence: &mut Evidence) -> Option<Finding> {
    let (job, verdicts) = (&case.run.job, &case.run.verdicts);
    let mut n = verdicts.count(ARBITRARY);
    if n == 0 {
        return None;
    }
    let (groups, mut contests, mut tied) = (job.keys.groups().await, Vec::new(), vec![false; job.keys.count()]);
    let visit = |position: usize| {
        let row = groups.rows[position] as usize;
        if verdicts.fates[row] == Fate::Tied && verdicts.has(verdicts.related[row] as usize, ARBITRARY) {
            contests.push([verdicts.related[row], row as u32]);
            tied[job.keys.of_row(row)] = true;
        }
    };
    Slices::new("Finding ties", case.table.rows).for_each(visit).await;
    // In a large table every tie is flagged, so only those count whose rows differ in a column that is held.
    if verdicts.count(UNCOMPARED) > 0 {
        tied.fill(false);
        for [winner, row] in contests.iter().map(|pair| pair.map(|row| row as usize)) {
            tied[job.keys.of_row(row)] |= case.repeats.originals[row] != case.repeats.originals[winner];
        }
        contests.retain(|&[_, row]| tied[job.keys.of_row(row as usize)]);
        n = count_where(&tied, |is_tied| is_tied);
    }
    let (own, mut conflict) = (&job.key_spec.columns, None);
    let pair_at = |index: usize| contests[index].map(|row| row as usize);
    let mut slices = Slices::new("Comparing ties", contests.len()).costing(case.content.len());
    while conflict.is_none()
        && let Some(slice) = slices.next().await
    {
        let mut alike = case.redeliveries(&contests[slice.clone()]).await.into_iter();
        conflict = slice.into_iter().find(|&index| alike.next() != Some(contests[index])).map(pair_at);
    }
    let differ = |[a, b]: &[usize; 2]| case.repeats.originals[*a] != case.repeats.originals[*b];
    let pair = conflict.or_else(|| (0..contests.len()).map(pair_at).find(differ))?;

    let differences = Vec::from_iter(case.differences(pair));
    let mut text = contrast(case.table, own, &differences, pair);
    let (severity, what) = if conflict.is_some() {
        let cause =
            if job.ranking.terms.is_empty() { "Nothing says which to keep" } else { "They tie in the ordering" };
        text += &format!(" {cause}, so the result can change from one run to the next.");
        (Severity::Problem, "any of several different rows")
    } else {
        text += " The rows differ only in how they were delivered, so any of them will do.";
        (Severity::Note, "any delivery of the same record")
    };
    let mut fixes = Vec::new();
    let can_order = job.plan.stream.is_none() || job.is_anti_join();
    if (can_order || conflict.is_some())
        && let Some(tie_break) = TieBreak::find(case, &contests).await
    {
        // Unless the column means "later", ordering by it deletes what may be separate records.
        let means_later = tie_break.is_time || case.guess.order_by.contains(&tie_break.column);
        let is_content = !case.guess.role(tie_break.column).is_per_delivery();
        let mut candidates = is_content.then_some(tie_break.column).into_iter().chain(differences);
        let wider = candidates.find(|column| !own.contains(column));
        // A stream that keys on a time lets every retry through.
        let may_widen = !case.guess.order_by.contains(&tie_break.column) && (can_order || !tie_break.is_time);
        if let Some(column) = wider.filter(|_| conflict.is_some() && may_widen) {
            text += &format!(" If such rows are separate records, {} belongs in the key.", case.name(column));
            fixes.extend(case.rekey(&[&own[..], &[column]].concat()));
        }
        if can_order {
            let (name, settled) = (case.name(tie_break.column), n - tie_break.left.min(n));
            let how_many =
                if settled == n { "every tie".into() } else { format!("{} of the {} ties", count(settled), count(n)) };
            let cost = if means_later || conflict.is_none() { "" } else { ", but drops the other rows" };
            text += &format!(" Ordering by {name} settles {how_many}{cost}.");
            fixes.insert(if means_later { 0 } else { fixes.len() }, order_by(case, &tie_break));
        }
    }
    let title = format!("For {}, Spark may keep {what}", counted(n, "key"));
    let finding = Finding::new(ArbitrarySurvivors, severity, n, evidence.keys(&job.keys, move |key| tied[key]));
    Some(finding.saying(title, text).fixed_by(fixes))
}

fn order_by(case: &Case, tie_break: &TieBreak) -> Fix {
    let recipe = &case.run.recipe;
    let terms = recipe.order_by.iter().flatten().cloned().chain([tie_break.term(case)]).collect();
    let can_order = case.run.job.is_anti_join() || !case.run.job.ranking.terms.is_empty();
    let strategy = (!can_order).then_some(&strategies::window::STRATEGY);
    let most = if tie_break.is_time { "latest" } else { "largest" };
    RecipeChange { strategy, order_by: Some(terms), ..Default::default() }
        .labelled(format!("Keep the {most} {}", case.name(tie_break.column)))
}

/// What `rank` and a bare anti-join let through.
fn kept_again(case: &Case, evidence: &mut Evidence) -> Option<Finding> {
    let (run, job) = (case.run, &case.run.job);
    let (why, fix) = if job.passes_copies() {
        let change = RecipeChange { dedupe_new: Some(true), ..Default::default() };
        ("An anti-join doesn't compare new rows with each other.", change.labelled("Keep one row of each new key"))
    } else if job.survivors == Survivors::Ties {
        let change = RecipeChange { function: Some(WindowFunction::RowNumber), ..Default::default() };
        ("They tie, and rank keeps every tie.", change.labelled("Use row_number"))
    } else {
        return None;
    };
    let batch_of = |row| {
        run.timeline
            .as_ref()
            .filter(|_| job.join.is_some_and(|join| join.retention.is_some()))
            .map(|it| it.batch_of_row(row))
    };
    let twin = |row: usize| run.verdicts.related_row(row).filter(|&other| job.keys.ids[other] == job.keys.ids[row]);
    let leaks: Vec<usize> =
        (0..case.table.rows).filter(|&row| run.verdicts.has(row, LEAKED) && twin(row).is_some()).collect();
    // With a retention, a key may also come back after it expired, which `timing` reports.
    let row = *leaks.first().filter(|&&row| twin(row).map(batch_of) == Some(batch_of(row)))?;
    let mut leaking = vec![false; job.keys.count()];
    leaks.iter().for_each(|&row| leaking[job.keys.of_row(row)] = true);
    let text =
        format!("Rows {} and {} have one key, and both are kept. {why}", row_number(twin(row)?), row_number(row));
    let title = agreeing(leaks.len(), "duplicate", "leaks", "leak");
    let rows = evidence.keys(&job.keys, move |key| leaking[key]);
    Some(Finding::new(LeakedRows, Severity::Problem, leaks.len(), rows).saying(title, text).fixed_by([fix]))
}
