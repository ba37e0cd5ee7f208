//! The batch strategies and the audit, against models that sort and search.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use dedup_engine::engine::batch::audit::Audit;
use dedup_engine::engine::verdicts::Verdict;
use dedup_engine::table::Table;
use dedup_engine::work::finish;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::json;

use crate::support::{open, run, seeded};

const NAMES: [&str; 4] = ["a", "b", "c", "d"];
type Row = [Option<u8>; 4];

fn table(rows: &[Row]) -> Rc<Table> {
    let line = |row: &Row| row.map(|cell| cell.map_or("\"\"".into(), |cell| cell.to_string())).join(",") + "\n";
    open(format!("{}\n{}", NAMES.join(","), String::from_iter(rows.iter().map(line)))).unwrap()
}

fn rows() -> impl Strategy<Value = Vec<Row>> {
    prop::collection::vec(prop::array::uniform4(prop::option::weighted(0.8, 9..12u8)), 0..20)
}

fn columns() -> impl Strategy<Value = Vec<usize>> {
    subsequence(vec![0, 1, 2, 3], 0..3)
}

fn named(columns: &[usize]) -> Vec<&'static str> {
    columns.iter().map(|&column| NAMES[column]).collect()
}

fn key(row: &Row, columns: &[usize]) -> Vec<Option<u8>> {
    if columns.is_empty() { row.to_vec() } else { columns.iter().map(|&column| row[column]).collect() }
}

/// A column, or completeness; descending; nulls first.
type Term = (Option<usize>, bool, bool);

fn compare(a: &Row, b: &Row, terms: &[Term]) -> Ordering {
    let by = |&(column, descending, nulls_first): &Term| {
        let place = |row: &Row| match column.map_or(Some(row.iter().flatten().count() as u8), |column| row[column]) {
            None if nulls_first => i32::MIN,
            None => i32::MAX,
            Some(value) if descending => -i32::from(value),
            Some(value) => value.into(),
        };
        place(a).cmp(&place(b))
    };
    terms.iter().map(by).fold(Ordering::Equal, Ordering::then)
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn strategies_keep_what_a_sort_would(
        (rows, done, keys, business) in (rows(), rows(), columns(), columns()),
        strategy in select(vec!["dropDuplicates", "row_number", "rank", "antiJoin", "antiJoin and dedupe"]),
        terms in prop::collection::vec((prop::option::weighted(0.8, 0..4usize), any::<bool>(), any::<bool>()), 1..3),
        null_safe: bool,
    ) {
        let order_by = terms.iter().map(|&(column, descending, nulls_first)| {
            let (direction, nulls) = (if descending { "desc" } else { "asc" }, if nulls_first { "first" } else { "last" });
            match column {
                Some(column) => json!({ "column": NAMES[column], "direction": direction, "nulls": nulls }),
                None => json!({ "completeness": [], "direction": direction }),
            }
        });
        let (is_window, is_join) = (strategy.starts_with('r'), strategy.starts_with("antiJoin"));
        let recipe = json!({
            "strategy": if is_window { "window" } else if is_join { "antiJoin" } else { strategy },
            "function": is_window.then_some(strategy), "orderBy": Vec::from_iter(order_by),
            "keys": named(&keys), "businessKey": named(&business),
            "nullSafe": null_safe, "dedupeNew": strategy.ends_with("dedupe"),
        });
        let result = run(&table(&rows), Some(&table(&done)), recipe)?;

        let terms = if strategy == "dropDuplicates" { &[] } else { &terms[..] };
        let (mut kept, mut accounted_for) = (Vec::new(), BTreeSet::new());
        for (index, row) in rows.iter().enumerate() {
            let own = key(row, &keys);
            let mut group = Vec::from_iter((0..rows.len()).filter(|&other| key(&rows[other], &keys) == own));
            group.sort_by(|&a, &b| compare(&rows[a], &rows[b], terms));
            let ties = Vec::from_iter(group.iter().filter(|&&other| compare(&rows[other], &rows[group[0]], terms).is_eq()));
            let is_done = (null_safe || !own.contains(&None)) && done.iter().any(|id| key(id, &keys) == own);
            let (verdict, arbitrary) = match strategy {
                _ if is_join && is_done => (Verdict::Processed, false),
                "antiJoin" => (Verdict::Kept, false),
                _ if !ties.contains(&&index) => (Verdict::Superseded, false),
                "rank" => (Verdict::Kept, false),
                _ if group[0] == index => (Verdict::Kept, ties.iter().any(|&&other| rows[other] != *row)),
                _ => (Verdict::Duplicate, false),
            };
            let explanation = finish(result.explain(index)).unwrap();
            prop_assert_eq!((explanation.badge.verdict, explanation.badge.arbitrary), (verdict, arbitrary));
            prop_assert!(explanation.text.ends_with('.'));
            kept.extend((verdict == Verdict::Kept).then_some(index as u32));
            accounted_for.extend(matches!(verdict, Verdict::Kept | Verdict::Processed).then(|| key(row, &business)));
        }
        let all = BTreeSet::from_iter(rows.iter().map(|row| key(row, &business)));
        let emitted = BTreeSet::from_iter(kept.iter().map(|&row| key(&rows[row as usize], &business)));
        let summary = result.summary();
        prop_assert_eq!((summary.lost_keys, summary.leaked_rows), (all.len() - accounted_for.len(), kept.len() - emitted.len()));
        prop_assert_eq!(result.verdicts.kept_rows(), kept);
    }

    #[test]
    fn the_audit_counts_what_sets_would(rows in rows(), by in subsequence(vec![0, 1, 2, 3], 1..3), keys in columns()) {
        let mut groups = BTreeMap::<Vec<String>, Vec<_>>::new();
        for row in &rows {
            if let Some(group) = key(row, &by).into_iter().map(|cell| Some(cell?.to_string())).collect() {
                groups.entry(group).or_default().push(key(row, &keys));
            }
        }
        let expected = groups.into_iter().map(|(group, all)| {
            let keyed = Vec::from_iter(all.iter().filter(|key| !key.contains(&None)));
            let unique = BTreeSet::from_iter(&keyed).len();
            (group, [all.len(), unique, keyed.len() - unique, all.len() - keyed.len()].map(|count| count as u32))
        });
        let options = serde_json::from_value(json!({ "by": named(&by), "keys": named(&keys) }))?;
        let found = finish(finish(Audit::new(table(&rows), &options, &Default::default()))?.groups(0..usize::MAX))?.into_iter().map(|found| {
            let counts = found.counts;
            (found.group, [counts.deliveries, counts.unique_events, counts.replays, counts.unkeyed_rows])
        });
        prop_assert_eq!(Vec::from_iter(found), Vec::from_iter(expected));
    }
}
