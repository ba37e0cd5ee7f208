//! Which columns two tables join on, going by the values that match.
//!
//! A join has a side whose values name its rows, and a side that refers to them. So each column that could name rows
//! is searched for a sample of every column of the other table. The best few pairings are then counted exactly.

use std::rc::Rc;

use hashbrown::{HashMap, HashSet};
use serde::Serialize;
use ts_rs::TS;

use super::advice::Guess;
use super::advice::nesting::Nesting;
use super::{best, key_names, names_of, share};
use crate::error::Result;
use crate::table::column::ColumnType;
use crate::table::keys::KeySpec;
use crate::table::{Table, loose_name};
use crate::values::casts;
use crate::values::matching::join_keys;
use crate::values::time;
use crate::work::{Slices, pause};

const OFFERED: usize = 4;
const COLUMNS: usize = 256;
const SAMPLED_ROWS: usize = 1000;
/// A table is searched in as many columns as fit in this many cells, but in no fewer than `OFFERED`.
const SEARCHED_CELLS: usize = 2_000_000;
/// The first pairing is taken without a question if it scores this much, and this many times the second.
const SURE_SCORE: f64 = 0.4;
const SURE_LEAD: f64 = 1.8;
/// A pairing that the first outscores this many times is a coincidence.
const IDLE_LEAD: f64 = 100.0;

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct JoinAdvice {
    /// The likeliest first. Empty if no values match.
    pub pairings: Vec<Pairing>,
    /// Whether the first stands out. If not, ask the user.
    pub is_sure: bool,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Pairing {
    pub keys: Vec<String>,
    pub right_keys: Vec<String>,
    /// The left rows that meet a right row.
    pub matched_rows: usize,
}

struct Sampled {
    column: usize,
    /// The name's letters and digits, in lower case.
    name: String,
    /// How many of the sampled cells have each value.
    values: HashMap<String, usize>,
    cells: usize,
    /// The lowest and the highest value, if all are whole numbers.
    range: Option<[f64; 2]>,
    /// Amounts and times coincide between tables without one referring to the other.
    is_measure: bool,
}

struct Side<'a> {
    table: &'a Table,
    columns: Vec<Sampled>,
}

struct Candidate {
    /// The left columns and the right ones.
    columns: [Vec<usize>; 2],
    /// How much the matches and the names say for it. About 1 where every value is found.
    evidence: f64,
    /// The share of distinct keys on the side that has more.
    uniqueness: f64,
}

impl Candidate {
    fn score(&self) -> f64 {
        self.evidence * self.uniqueness.powi(2)
    }
}

pub async fn advise_join(left: &Rc<Table>, right: &Rc<Table>) -> Result<JoinAdvice> {
    let (ours, theirs) = (Side::of(left).await, Side::of(right).await);
    let mut singles = references(&ours, &theirs).await;
    for mut reverse in references(&theirs, &ours).await {
        reverse.columns.reverse();
        singles.push(reverse);
    }
    singles.sort_by(|a, b| b.score().total_cmp(&a.score()));
    let mut seen = HashSet::new();
    let finalists = singles.into_iter().filter(|it| seen.insert(it.columns.clone())).take(OFFERED);

    let mut counted = Vec::new();
    for mut candidate in Vec::from_iter(finalists.chain(shared_composite(left, right).await)) {
        let [columns, partners] = &candidate.columns;
        let (keys, found) = join_keys(left, &KeySpec::exact(columns.clone()), right, partners).await?;
        let joined = (0..keys.count()).filter(|&key| found.joined_row(&keys, key).is_some());
        let (matched_keys, matched_rows) = joined.fold((0, 0), |(n, rows), key| (n + 1, rows + keys.sizes[key]));
        if columns.len() > 1 {
            candidate.evidence *= share(matched_keys, keys.count().min(found.right.count()));
        }
        candidate.uniqueness = share(keys.count(), left.rows).max(share(found.right.count(), right.rows));
        let (keys, right_keys) = (names_of(left, columns), names_of(right, partners));
        counted.push((candidate.score(), Pairing { keys, right_keys, matched_rows: matched_rows as usize }));
    }
    let floor = counted.iter().map(|it| it.0).fold(0.0, f64::max) / IDLE_LEAD;
    let (scores, pairings): (Vec<f64>, _) =
        best(counted.into_iter().filter(|it| it.0 > floor), OFFERED, |it| it.0).into_iter().unzip();
    let is_sure =
        scores.first().is_some_and(|&first| first >= SURE_SCORE.max(SURE_LEAD * scores.get(1).unwrap_or(&0.0)));
    Ok(JoinAdvice { pairings, is_sure })
}

/// The columns of `from` whose values are found in a column of `to`.
async fn references(from: &Side<'_>, to: &Side<'_>) -> Vec<Candidate> {
    let mut holders: HashMap<&str, Vec<(usize, usize)>> = HashMap::new();
    for (source, sampled) in from.columns.iter().enumerate() {
        sampled.values.iter().for_each(|(value, &cells)| holders.entry(value).or_default().push((source, cells)));
    }
    let promise = |target: &&Sampled| {
        let by_name = from.columns.iter().map(|source| name_weight(source, target, to.table)).fold(1.0, f64::max);
        target.uniqueness() * by_name * if target.is_measure { 0.5 } else { 1.0 }
    };
    let promises = to.columns.iter().map(|target| (target, promise(&target)));
    let mut candidates = Vec::new();
    for (target, _) in best(promises, (SEARCHED_CELLS / to.table.rows.max(1)).max(OFFERED), |it| it.1) {
        let (cells, mut found) = (&to.table.fields[target.column].cells, HashSet::new());
        let mut value = String::new();
        let search = |row| {
            let Some(text) = cells.text(row) else { return };
            loosen(&text, &mut value);
            found.extend(holders.get_key_value(&*value).map(|(value, _)| *value));
        };
        Slices::new("Looking for matching columns", to.table.rows).for_each(search).await;
        let mut hits = vec![0; from.columns.len()];
        found.iter().flat_map(|value| &holders[value]).for_each(|&(source, cells)| hits[source] += cells);
        for (source, hits) in from.columns.iter().zip(hits).filter(|&(_, hits)| hits > 0) {
            let weight = name_weight(source, target, to.table) * value_weight((source, from.table), (target, to.table));
            candidates.push(Candidate {
                columns: [vec![source.column], vec![target.column]],
                evidence: share(hits, source.cells) * weight,
                uniqueness: source.uniqueness().max(target.uniqueness()),
            });
        }
    }
    candidates
}

/// Below 1 where values would match even in tables that have nothing to do with each other.
fn value_weight((source, from): (&Sampled, &Table), (target, to): (&Sampled, &Table)) -> f64 {
    if source.is_measure || target.is_measure {
        return 0.3;
    }
    let (Some([low, high]), Some([first, last])) = (source.range, target.range) else { return 1.0 };
    let span = last - first + 1.0;
    if span > 5.0 * to.rows as f64 {
        return 1.0;
    }
    // Any small number is some row's number. A reference ranges over them all, and doesn't count its own rows.
    let covered = (high.min(last) - low.max(first) + 1.0).max(1.0) / span;
    let counts_rows = source.uniqueness() >= 0.8 && (0.8..=1.5).contains(&(from.rows as f64 / (high - low + 1.0)));
    covered * if counts_rows { 0.3 } else { 1.0 }
}

/// Above 1 where the names agree. Every table has its own `id`, so that name says nothing.
fn name_weight(source: &Sampled, target: &Sampled, to: &Table) -> f64 {
    let stem = source.name.strip_suffix(&target.name).unwrap_or(&source.name);
    // Without its last letter, `company` is in `companies` too.
    let root = stem.char_indices().next_back().map_or("", |(last, _)| &stem[..last]);
    match () {
        () if root.len() >= 3 && to.reports.iter().any(|file| letters(&file.name).contains(root)) => 4.0,
        () if stem.is_empty() && source.name.len() > 2 && !["key", "index", "c0"].contains(&&*source.name) => 2.0,
        () if !stem.is_empty() && stem.len() < source.name.len() => 1.5,
        () => 1.0,
    }
}

/// A likely key of several columns that both tables have, such as a shop and a day.
async fn shared_composite(left: &Table, right: &Table) -> Option<Candidate> {
    let mut keys = Vec::new();
    for table in [right, left] {
        keys.extend(Guess::of(table).await.keys.iter().map(|key| key_names(table, key)).filter(|key| key.len() > 1));
    }
    let columns = keys.iter().find_map(|key| Some([left.find_all(key).ok()?, right.find_all(key).ok()?]))?;
    Some(Candidate { columns, evidence: 2.0, uniqueness: 1.0 })
}

fn letters(name: &str) -> String {
    loose_name(name).chars().filter(|c| c.is_alphanumeric()).collect()
}

/// A spelling that is the same wherever a cast, trimming or ignoring case would make two cells match.
fn loosen(text: &str, into: &mut String) {
    let text = text.trim();
    let may_have_idle_zeros = text.starts_with('0') || text.ends_with('0') && text.contains('.');
    into.clear();
    match may_have_idle_zeros.then(|| casts::decimal(text)).flatten() {
        Some(number) => into.push_str(&number),
        None => into.push_str(text),
    }
    into.make_ascii_lowercase();
}

impl<'a> Side<'a> {
    async fn of(table: &'a Table) -> Self {
        let can_join = |&column: &usize| !matches!(table.fields[column].kind, ColumnType::Boolean | ColumnType::Nested);
        let mut columns = Vec::new();
        for column in Nesting::of(table).parts(table, &|_| true).into_iter().filter(can_join).take(COLUMNS) {
            columns.push(Sampled::of(table, column));
            pause("Looking for matching columns", column, table.fields.len()).await;
        }
        Self { table, columns }
    }
}

impl Sampled {
    fn of(table: &Table, column: usize) -> Self {
        let (field, size) = (&table.fields[column], table.rows.min(SAMPLED_ROWS));
        // One row from each stretch, at a varying place, so as not to fall in step with a periodic file.
        let start = |stretch: usize| (stretch as u64 * table.rows as u64 / size as u64) as usize;
        let rows = (0..size).map(|at| start(at) + (at * at * 31 + at) % (start(at + 1) - start(at)));
        let (mut values, mut value) = (HashMap::<String, usize>::new(), String::new());
        for text in rows.filter_map(|row| field.cells.text(row)).filter(|text| !text.trim().is_empty()) {
            loosen(&text, &mut value);
            *values.entry_ref(&value).or_default() += 1;
        }
        let most = |test: fn(&str) -> bool| 2 * values.keys().filter(|value| test(value)).count() > values.len();
        let wholes = || values.keys().filter_map(|value| value.parse::<i64>().ok());
        let range = wholes().min().zip(wholes().max()).filter(|_| most(|value| value.parse::<i64>().is_ok()));
        Self {
            column,
            name: letters(&field.name),
            cells: values.values().sum(),
            range: range.map(|(low, high)| [low as f64, high as f64]),
            is_measure: most(|value| match casts::decimal(value) {
                Some(number) => number.contains('.'),
                None => time::parse(value).is_some(),
            }),
            values,
        }
    }

    fn uniqueness(&self) -> f64 {
        share(self.values.len(), self.cells)
    }
}
