//! Mistakes in the key.

use std::collections::{BTreeMap, BTreeSet};

use super::{Case, Suspect, WITNESSES};
use crate::plan::recipe::{NullKeys, Recipe};
use crate::report::check::sql;
use crate::report::output::Comparison;
use crate::report::output::reply::DifferenceKind::{LeakedRows, LostKeys};
use crate::report::output::reply::MistakeKind::{self, ExtraKeyColumn, KeySpelling, MissingKeyColumn};
use crate::table::keys::KeyMatch;
use crate::work::{Slices, sorted_by};

/// Each column that is tried costs a pass over the key.
const MOST_COLUMNS: usize = 8;
const MOST_EXTRA_COLUMNS: usize = 4;

pub async fn suspects(case: &Case<'_>) -> Vec<Suspect> {
    let tally = &case.comparison.tally;
    let mut all = Vec::new();
    if tally.count(LostKeys) > 0 {
        all.extend(missing_columns(case));
    }
    if tally.count(LeakedRows) > 0 {
        all.extend(extra_columns(case).await);
    }
    all.extend(null_keys(case).await);
    all.extend(spellings(case));
    all
}

fn key_columns(case: &Case) -> Vec<usize> {
    case.table.find_keys(&case.recipe.keys).unwrap_or_default()
}

fn missing_columns(case: &Case) -> Vec<Suspect> {
    let names = Vec::from_iter(key_columns(case).iter().map(|&column| case.table.fields[column].name.clone()));
    let without = |place: usize| {
        case.suspect(MissingKeyColumn, format!("leaves {} out of the key", names[place]), |recipe| {
            recipe.keys = names.clone();
            recipe.keys.remove(place);
            recipe.processed_keys.as_mut().map(|keys| keys.remove(place));
        })
    };
    (0..names.len()).filter(|_| (2..=MOST_COLUMNS).contains(&names.len())).map(without).collect()
}

async fn extra_columns(case: &Case<'_>) -> Vec<Suspect> {
    if case.recipe.keys.is_empty() {
        return Vec::new();
    }
    // A key has a row in the output for each value that its rows have in the extra column.
    let leaking = leaking_keys(case.comparison).await;
    let fitting_keys = |column: usize| {
        let cells = &case.table.fields[column].cells;
        leaking.iter().filter(|(rows, written)| BTreeSet::from_iter(cells.values(rows)).len() == *written).count()
    };
    let keys = key_columns(case);
    let scored = case.columns().into_iter().filter(|column| !keys.contains(column)).map(|it| (fitting_keys(it), it));
    let likeliest = sorted_by(&Vec::from_iter(scored), |a, b| b.0.cmp(&a.0));
    let with = |&(_, column): &(usize, usize)| {
        let name = &case.table.fields[column].name;
        case.suspect(ExtraKeyColumn, format!("also has {name} in its key"), |recipe| recipe.keys.push(name.clone()))
    };
    let whole_rows = case.suspect(ExtraKeyColumn, "drops only exact copies, with every column in its key,", |recipe| {
        recipe.keys.clear();
    });
    let whole_rows = (!case.table.is_too_large_to_hold() && likeliest.len() > 1).then_some(whole_rows);
    whole_rows.into_iter().chain(likeliest.iter().take(MOST_EXTRA_COLUMNS).map(with)).collect()
}

/// For some keys that leak: their first rows in the input, and how many they have in the output.
async fn leaking_keys(comparison: &Comparison) -> Vec<(Vec<u32>, usize)> {
    let key_of = |row: usize| Some(comparison.keys.of_row(comparison.likeness.origin(row)?));
    let leaks = comparison.tally.rows(LeakedRows).take(WITNESSES).filter_map(key_of);
    let mut written = BTreeMap::from_iter(leaks.map(|key| (key, 0)));
    let count = |row| key_of(row).and_then(|key| written.get_mut(&key)).into_iter().for_each(|rows| *rows += 1);
    Slices::new("Counting rows", comparison.output.rows).for_each(count).await;
    let groups = comparison.keys.groups().await;
    let in_scope =
        |key| groups.of_key(key).iter().copied().filter(|&row| comparison.run.job.table.is_in_scope(row as usize));
    written.into_iter().map(|(key, rows)| (in_scope(key).take(WITNESSES).collect(), rows)).collect()
}

async fn null_keys(case: &Case<'_>) -> Vec<Suspect> {
    if case.comparison.keys.with_null().await.next().is_none() {
        return Vec::new();
    }
    let tests = key_columns(case).into_iter().map(|column| format!("{} IS NOT NULL", sql::column(case.table, column)));
    let dropped = case.suspect(MistakeKind::NullKeys, "drops the rows with a null in their key", |recipe| {
        recipe.and_where(Vec::from_iter(tests).join(" AND "));
    });
    let (other, deed) = match case.recipe.null_keys {
        Some(NullKeys::Keep) => (NullKeys::Group, "takes all null keys for one key"),
        _ => (NullKeys::Keep, "lets every row with a null in its key pass"),
    };
    vec![dropped, case.suspect(MistakeKind::NullKeys, deed, |recipe| recipe.null_keys = Some(other))]
}

/// Only those that make more keys or fewer, as the output has.
pub fn spellings(case: &Case) -> Vec<Suspect> {
    let (own, tally) = (case.recipe.matching.unwrap_or_default(), &case.comparison.tally);
    let is_likely = |is_loose: bool| tally.count(if is_loose { LeakedRows } else { LostKeys }) > 0;
    let verb = |is_loose: bool| if is_loose { "heeds" } else { "ignores" };
    let (case_deed, space_deed) =
        (format!("{} letter case", verb(own.ignore_case)), format!("{} outer spaces", verb(own.trim)));
    let changes = [
        (KeyMatch { ignore_case: !own.ignore_case, ..own }, is_likely(own.ignore_case), case_deed.clone()),
        (KeyMatch { trim: !own.trim, ..own }, is_likely(own.trim), space_deed.clone()),
    ];
    let both = KeyMatch { trim: !own.trim, ignore_case: !own.ignore_case };
    let both = (both, changes[0].1 && changes[1].1, format!("{case_deed} and {space_deed}"));
    let suspect = |(matching, _, deed): (KeyMatch, bool, String)| {
        case.suspect(KeySpelling, format!("{deed} in the key"), |recipe| recipe.matching = Some(matching))
    };
    changes.into_iter().chain([both]).filter(|(_, is_likely, _)| *is_likely).map(suspect).collect()
}

impl Recipe {
    pub(super) fn and_where(&mut self, condition: String) {
        // The line end closes a comment in the user's condition.
        self.filter = Some(self.filter.take().map_or(condition.clone(), |own| format!("({own}\n) AND {condition}")));
    }
}
