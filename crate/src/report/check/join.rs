//! What joining two tables would produce. Rows are counted from the sizes of the keys, never built.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::best;
use super::evidence::{Evidence, ListEntry, RowSet};
use super::findings::FindingKind::{Casts, FanOut, NearMisses, Unmatched};
use super::findings::casts::CastColumn;
use super::findings::spelling::{folding_fix, loose_matches};
use super::findings::{Finding, FindingKind, Severity};
use super::phrases::{agreeing, values};
use super::profile::{key_names, key_values};
use super::repeats::Repeats;
use crate::error::{CallError, OtherTable, Result};
use crate::table::Table;
use crate::table::keys::{KeyIds, KeyMatch, KeySpec};
use crate::values::casts::CommonType;
use crate::values::list::{List, Page};
use crate::values::matching::join_keys;
use crate::words::{counted, row_number};
use crate::work::{Slices, finish};

const WORST_KEYS: usize = 8;

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct JoinOptions {
    pub keys: Vec<String>,
    /// The right table's columns, where their names differ.
    pub right_keys: Option<Vec<String>>,
    #[serde(rename = "match")]
    pub matching: Option<KeyMatch>,
}

/// Left to right, among the keys that match.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
pub enum Relation {
    #[serde(rename = "1:1")]
    OneToOne,
    #[serde(rename = "1:n")]
    OneToMany,
    #[serde(rename = "n:1")]
    ManyToOne,
    #[serde(rename = "n:m")]
    ManyToMany,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct JoinReport {
    pub relation: Relation,
    pub matched_keys: u64,
    pub left: JoinSide,
    pub right: JoinSide,
    pub inner_rows: u64,
    pub left_join_rows: u64,
    /// The inner join's rows when duplicates are dropped before or after it.
    pub deduplicated: Deduplicated,
    /// The keys that multiply rows, the most first.
    pub worst_keys: Vec<JoinKey>,
    pub findings: Vec<Finding>,
    /// The findings whose rows are the right table's.
    pub right_findings: Vec<FindingKind>,
}

#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct JoinSide {
    pub rows: u64,
    pub matched_rows: u64,
}

#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Deduplicated {
    /// One row to a key on the right, or on the left, before the join.
    pub right_before: u64,
    pub left_before: u64,
    /// `dropDuplicates()` on every column of the joined rows.
    pub whole_rows_after: u64,
    /// `dropDuplicates` on the join key, after it.
    pub key_after: u64,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct JoinKey {
    pub values: Vec<Option<String>>,
    pub left_count: u64,
    pub right_count: u64,
    pub joined_count: u64,
    pub left_rows: RowSet,
    pub right_rows: RowSet,
}

#[derive(Clone)]
struct Side {
    table: Rc<Table>,
    columns: Vec<usize>,
    keys: Rc<KeyIds>,
}

#[derive(Clone)]
struct Join {
    left: Side,
    right: Side,
    /// By left key: the right key that it joins.
    partners: Rc<Vec<Option<u32>>>,
}

pub async fn check_join(left: &Rc<Table>, right: &Rc<Table>, options: &JoinOptions) -> Result<(JoinReport, Evidence)> {
    let join = Join::new(left, right, options).await?;
    let ours = Repeats::of(left, &join.left.keys, &left.own_columns()).await;
    let theirs = Repeats::of(right, &join.right.keys, &right.own_columns()).await;
    let (mut inner_rows, mut deduplicated) = (0, Deduplicated::default());
    let add = |key: usize| {
        let Some(partner) = join.partners[key] else { return };
        let [left_count, right_count] = join.counts(key);
        inner_rows += left_count * right_count;
        deduplicated.right_before += left_count;
        deduplicated.left_before += right_count;
        deduplicated.whole_rows_after += u64::from(ours.variants[key]) * u64::from(theirs.variants[partner as usize]);
        deduplicated.key_after += 1;
    };
    Slices::new("Counting joined rows", join.partners.len()).for_each(add).await;

    let Deduplicated { right_before: matched_left, left_before: matched_right, key_after: matched_keys, .. } =
        deduplicated;
    let relation = match (matched_left > matched_keys, matched_right > matched_keys) {
        (false, false) => Relation::OneToOne,
        (false, true) => Relation::OneToMany,
        (true, false) => Relation::ManyToOne,
        (true, true) => Relation::ManyToMany,
    };
    let mut evidence = Evidence::of_table(left);
    let (worst, worst_keys) = join.list_multiplying_keys(&mut evidence)?;
    let (casts, is_right_cast) = join.casts(&mut evidence).await.unzip();
    let findings = [
        casts,
        worst.map(|key| join.fan_out(key, &mut evidence)),
        join.near_misses(&mut evidence).await,
        join.unmatched(left.rows - matched_left as usize, &mut evidence),
    ];
    let mut findings = Vec::from_iter(findings.into_iter().flatten());
    findings.sort_by_key(|finding| finding.severity);
    let report = JoinReport {
        relation,
        matched_keys,
        left: JoinSide { rows: left.rows as u64, matched_rows: matched_left },
        right: JoinSide { rows: right.rows as u64, matched_rows: matched_right },
        inner_rows,
        left_join_rows: inner_rows + left.rows as u64 - matched_left,
        deduplicated,
        worst_keys,
        findings,
        right_findings: [FanOut].into_iter().chain((is_right_cast == Some(true)).then_some(Casts)).collect(),
    };
    Ok((report, evidence))
}

impl Join {
    async fn new(left: &Rc<Table>, right: &Rc<Table>, options: &JoinOptions) -> Result<Self> {
        let columns = left.find_all(&options.keys)?;
        let partners = (right.find_all(options.right_keys.as_ref().unwrap_or(&options.keys)))
            .map_err(|error| error.in_table(OtherTable::Right))?;
        if columns.is_empty() || columns.len() != partners.len() {
            return Err(CallError::UnpairedJoinKeys.into());
        }
        let spec = KeySpec { columns, matching: options.matching.unwrap_or_default(), event_time: None };
        let (keys, found) = join_keys(left, &spec, right, &partners).await?;
        let joined = (0..keys.count()).map(|key| Some(found.right.ids[found.joined_row(&keys, key)? as usize]));
        Ok(Self {
            partners: Rc::new(joined.collect()),
            left: Side { table: left.clone(), columns: spec.columns, keys },
            right: Side { table: right.clone(), columns: partners, keys: Rc::new(found.right) },
        })
    }

    /// A left key's rows on each side.
    fn counts(&self, key: usize) -> [u64; 2] {
        let right = self.partners[key].map_or(0, |partner| self.right.keys.sizes[partner as usize]);
        [self.left.keys.sizes[key], right].map(u64::from)
    }

    fn key(&self, key: usize) -> String {
        values(&self.left.table, &self.left.columns, self.left.keys.first_rows[key] as usize)
    }

    /// Makes them the report's list, and gives the very worst and the first few.
    fn list_multiplying_keys(&self, evidence: &mut Evidence) -> Result<(Option<usize>, Vec<JoinKey>)> {
        let [left_sets, right_sets] =
            [&self.left, &self.right].map(|side| evidence.each_key_in(&side.table, &side.keys));
        let multiplying = Vec::from_iter((0..self.partners.len()).filter(|&key| self.counts(key)[1] > 1));
        let worst = best(multiplying.iter().copied(), 1, |&key| self.added_rows(key)).pop();
        let (count, join) = (multiplying.len(), self.clone());
        let page = move |page: &Page| {
            let Side { table, columns, keys } = &join.left;
            let list = List {
                entries: &multiplying,
                names: key_names(table, columns, keys),
                breaks_ties_by_name: false,
                severity: &|key| join.added_rows(key) as f64,
                figure: &|key, name| match (name, join.counts(key)) {
                    ("leftCount", [rows, _]) | ("rightCount", [_, rows]) => Some(rows as f64),
                    ("joinedCount", [left, right]) => Some((left * right) as f64),
                    _ => None,
                },
            };
            let describe = |key: usize| {
                let [left_count, right_count] = join.counts(key);
                Some(JoinKey {
                    values: key_values(table, columns, keys.first_rows[key] as usize),
                    left_count,
                    right_count,
                    joined_count: left_count * right_count,
                    left_rows: left_sets.nth(key),
                    right_rows: right_sets.nth(join.partners[key]? as usize),
                })
            };
            Ok(finish(list.page(page))?.into_iter().filter_map(describe).collect())
        };
        let first = page(&Page::first(WORST_KEYS));
        evidence.list(count, ListEntry::JoinKey, page);
        Ok((worst, first?))
    }

    fn added_rows(&self, key: usize) -> u64 {
        let [left, right] = self.counts(key);
        left * (right - 1)
    }

    /// The gravest effect of casting a key column, and whether that column is the right table's.
    async fn casts(&self, evidence: &mut Evidence) -> Option<(Finding, bool)> {
        const FAILS: &str = "Spark 4 fails this join with CAST_INVALID_INPUT. The counts here are for a join on \
                             try_cast, in which these rows match nothing.";
        let mut findings = Vec::new();
        for (&left, &right) in self.left.columns.iter().zip(&self.right.columns) {
            let (ours, theirs) = (&self.left.table.fields[left], &self.right.table.fields[right]);
            for (side, column, is_right) in [(&self.left, left, false), (&self.right, right, true)] {
                if let Some(cast) = CastColumn::of(&side.table, &side.keys, column, CommonType::of(ours, theirs)).await
                {
                    let failures = cast.failures(Severity::Problem, FAILS, evidence);
                    let remark = || cast.remark(CommonType::rounds(ours, theirs), evidence);
                    findings.push((failures.unwrap_or_else(remark), is_right));
                }
            }
        }
        findings.into_iter().min_by_key(|(finding, _)| finding.severity)
    }

    fn fan_out(&self, worst: usize, evidence: &mut Evidence) -> Finding {
        let mut fanning = vec![false; self.right.keys.count()];
        for &partner in self.partners.iter().flatten() {
            fanning[partner as usize] = self.right.keys.sizes[partner as usize] > 1;
        }
        let n = fanning.iter().filter(|&&fanning| fanning).count();
        let [left_count, right_count] = self.counts(worst).map(|count| count as usize);
        let text = format!(
            "The worst is {}: {} on the left and {} on the right. Every sum over a left column grows with them. \
             Unless that is meant, keep one row to a key on the right before joining.",
            self.key(worst),
            counted(left_count, "row"),
            counted(right_count, "row"),
        );
        let rows = evidence.keys_in(&self.right.table, &self.right.keys, move |key| fanning[key]);
        let title = format!("{} on the right, so left rows are multiplied", agreeing(n, "key", "repeats", "repeat"));
        Finding::new(FanOut, Severity::Problem, n, rows).saying(title, text)
    }

    fn unmatched(&self, n: usize, evidence: &mut Evidence) -> Option<Finding> {
        let (key, partners) = (self.partners.iter().position(Option::is_none)?, self.partners.clone());
        let text = format!(
            "The first is row {}, with {}. An inner join drops them, and a left join fills in nulls. A null key \
             matches nothing.",
            row_number(self.left.keys.first_rows[key] as usize),
            self.key(key),
        );
        let rows = evidence.keys(&self.left.keys, move |key| partners[key].is_none());
        let title = agreeing(n, "left row", "has no match", "have no match");
        Some(Finding::new(Unmatched, Severity::Warning, n, rows).saying(title, text))
    }

    async fn near_misses(&self, evidence: &mut Evidence) -> Option<Finding> {
        let Self { left, right, partners } = self;
        partners.iter().position(Option::is_none)?;
        let loose = loose_matches((&left.table, &left.columns), &left.keys, (&right.table, &right.columns)).await;
        let missed: Vec<bool> = loose.iter().zip(&**partners).map(|(a, b)| a.is_some() && b.is_none()).collect();
        let (key, n) = (missed.iter().position(|&missed| missed)?, missed.iter().filter(|&&missed| missed).count());
        let theirs = values(&right.table, &right.columns, loose[key]? as usize);
        let text = format!("The left has {} and the right has {theirs}. Spark matches exactly.", self.key(key));
        let fix = folding_fix((&left.table, &left.columns), &left.keys, (&right.table, &right.columns), &missed).await;
        let title = format!("{} would match but for spelling", counted(n, "key"));
        let rows = evidence.keys(&left.keys, move |key| missed[key]);
        Some(Finding::new(NearMisses, Severity::Warning, n, rows).saying(title, text).fixed_by(fix))
    }
}
