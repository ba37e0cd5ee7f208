//! Each story is told when the rows prove it, and not otherwise.

use std::ops::Range;
use std::rc::Rc;

use dedup_engine::report::check::advice::advise;
use dedup_engine::report::check::findings::{CheckReport, FindingKind, Severity, check};
use dedup_engine::work::finish;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{folder, support};

type Files = Vec<(String, String)>;

/// Those whose id is a multiple of seven have a status that goes with `version`.
fn orders(ids: impl IntoIterator<Item = u32>, version: u32) -> String {
    let row =
        |id| format!("o-{id},{},{}.50\n", if id % 7 == 0 { format!("step {version}") } else { "new".into() }, id % 9);
    "order_id,status,amount\n".to_owned() + &String::from_iter(ids.into_iter().map(row))
}

fn day(day: u32) -> Range<u32> {
    day * 100..day * 100 + 40
}

fn part(folder: &str, task: u32, job: u32, text: String) -> (String, String) {
    (format!("{folder}/part-{task:05}-{job:08x}-ab1a-4d17-b721-c144c422dd9f.c000.csv"), text)
}

fn on(day: u32, job: u32, text: String) -> (String, String) {
    part(&format!("dt=2024-03-{day:02}"), 0, job, text)
}

/// Each of these days has its own orders, and then come `more`.
fn days(count: u32, more: impl IntoIterator<Item = (String, String)>) -> Files {
    (1..=count).map(|at| on(at, 1, orders(day(at), 0))).chain(more).collect()
}

fn snapshots(count: u32, more: impl IntoIterator<Item = (String, String)>) -> Files {
    (1..=count).map(|at| on(at, 1, orders(0..40 + at, at))).chain(more).collect()
}

fn checked(files: &Files, recipe: Value) -> CheckReport {
    finish(check(&Rc::new(support::run(&folder(files), None, recipe).unwrap()))).unwrap().0
}

fn on_key(files: &Files, keys: &[&str]) -> CheckReport {
    checked(files, json!({ "strategy": "dropDuplicates", "keys": keys }))
}

/// The story is the same whichever key the user has come to.
#[track_caller]
fn assert_tells(files: Files, sentence: &str) {
    let is_dated = files[0].0.contains("dt=");
    for keys in [&[][..], &["order_id"], &["order_id", "dt"]].into_iter().take(if is_dated { 3 } else { 2 }) {
        assert_eq!(on_key(&files, keys).what_happened.unwrap(), sentence, "{keys:?}");
    }
}

#[test]
fn a_partition_written_again() {
    let again = |at, job| on(at, job, orders(day(at), 0));
    assert_tells(days(3, []), "Nothing was written twice in these 3 partitions.");
    assert_tells(days(3, [again(2, 2)]), "dt=2024-03-02 was written twice.");
    assert_tells(days(3, [again(2, 2), again(2, 3)]), "dt=2024-03-02 was written 3 times.");
    assert_tells(days(3, [again(1, 2), again(3, 2)]), "dt=2024-03-01 and dt=2024-03-03 were written twice.");
    assert_tells(days(3, (1..=3).map(|at| again(at, 2))), "The whole table was written twice.");
    let backfill = "5 partitions between dt=2024-03-02 and dt=2024-03-06 were written twice.";
    assert_tells(days(9, (2..=6).map(|at| again(at, 2))), backfill);
    let both = "dt=2024-03-01 was written twice, and dt=2024-03-02 was written 3 times.";
    assert_tells(days(3, [again(1, 2), again(2, 2), again(2, 3)]), both);
}

#[test]
fn a_second_run_may_cut_its_files_otherwise_and_find_rows_changed() {
    let half = |task| part("dt=2024-03-02", task, 2, orders(day(2).filter(|id| id % 2 == task), 1));
    let files = days(3, [half(0), half(1)]);
    assert_tells(files.clone(), "dt=2024-03-02 was written twice.");
    let finding = on_key(&files, &["order_id"]).findings.into_iter().find(|it| it.kind == FindingKind::WrittenAgain);
    let finding = finding.unwrap();
    assert_eq!(finding.count, 40);
    assert!(finding.text.contains("6 rows have other values") && finding.text.contains("2 Spark jobs"), "{finding:?}");
}

#[test]
fn a_second_run_may_stamp_its_rows() {
    let stamped = |(path, text): (String, String), hour: u32| {
        (path, text.replace(".50\n", &format!(".50,2024-03-09 {hour}:00:00\n")).replace("amount", "amount,loaded_at"))
    };
    let mut files = Vec::from_iter(days(3, []).into_iter().map(|file| stamped(file, 10)));
    files.push(stamped(on(2, 2, orders(day(2), 0)), 11));
    assert_tells(files, "dt=2024-03-02 was written twice.");
}

#[test]
fn a_second_run_may_change_every_row() {
    let by_run = |(path, text): (String, String), run: &str| {
        (path, text.replace(".50\n", &format!(".50,{run}\n")).replace("amount", "amount,run_id"))
    };
    let mut files = Vec::from_iter(days(3, []).into_iter().map(|file| by_run(file, "f3a1")));
    files.push(by_run(on(2, 2, orders(day(2), 0)), "9c7e"));
    assert_tells(files, "dt=2024-03-02 was written twice.");
    assert_tells(days(3, [on(2, 2, orders(day(2), 0).replace(".50", ".75"))]), "dt=2024-03-02 was written twice.");
}

#[test]
fn part_of_a_partition() {
    assert_tells(days(3, [on(2, 2, orders(200..210, 0))]), "Part of dt=2024-03-02 was written again.");
    assert_tells(days(3, [on(2, 2, orders(200..242, 0))]), "Most of dt=2024-03-02 was written again.");
    let more = |job| part("dt=2024-03-02", 1, job, orders(250..260, 0));
    assert_tells(days(3, [more(1), more(2)]), "One file of dt=2024-03-02 is a copy of another.");
}

#[test]
fn job_ids_prove_nothing() {
    assert_tells(days(3, [on(2, 2, orders(250..290, 0))]), "Nothing was written twice in these 3 partitions.");
    let same_job = part("dt=2024-03-02", 1, 1, orders(day(2), 0));
    assert_tells(days(3, [same_job]), "dt=2024-03-02 holds every row twice.");
    let retries = days(3, [on(4, 1, orders([400, 401, 400, 402, 403], 0))]);
    assert_tells(retries, "All the repeated rows are in dt=2024-03-04, with no sign of a second write.");
}

#[test]
fn rows_of_few_values_are_in_every_file_by_chance() {
    let text = |seed: u32| {
        "door,state\n".to_owned() + &String::from_iter((seed..seed + 60).map(|n| format!("d{},s{}\n", n % 3, n % 2)))
    };
    let files = Vec::from_iter(
        (0..6)
            .map(|at| part(&format!("dt=2024-03-0{}", at / 2 + 1), at, at, text(at) + &"d0,s0\n".repeat(at as usize))),
    );
    let told = on_key(&files, &[]).what_happened.unwrap();
    assert_eq!(told, "Repeated rows are scattered over 3 of 3 partitions, with no sign of a second write.");
}

#[test]
fn rows_under_another_day_or_in_another_file() {
    let moved = "The rows of dt=2024-03-02 were loaded again under dt=2024-03-04.";
    assert_tells(days(3, [on(4, 2, orders(day(2), 0))]), moved);
    assert_tells(days(4, [on(4, 2, orders(day(2), 0))]), moved);
    let file = |name: &str, ids| (name.to_owned(), orders(ids, 0));
    assert_tells(
        vec![file("a.csv", day(1)), file("b.csv", day(2)), file("c.csv", day(1))],
        "c.csv is a copy of a.csv.",
    );
    assert_tells(vec![file("a.csv", day(1)), file("b.csv", day(1))], "b.csv is a copy of a.csv.");
    assert_tells(vec![file("a.csv", 0..40), file("b.csv", 35..80)], "b.csv overlaps a.csv by 5 rows.");
    let flat = |job| part(".", 0, job, orders(day(1), 0));
    assert_tells(
        [flat(1), flat(2)].map(|(path, text)| (path[2..].into(), text)).into(),
        "The whole table was written twice.",
    );
}

#[test]
fn overlaps_and_updates() {
    let overlap = "The extracts overlap: each partition repeats part of the one before.";
    assert_tells((1..5).map(|at| on(at, at, orders(at * 30..at * 30 + 40, 0))).collect(), overlap);
    assert_tells((1..9).map(|at| on(at, at, orders(at * 10..at * 10 + 40, 0))).collect(), overlap);
    let updates = days(3, [on(4, 1, orders(day(4).chain([105, 112, 203]), 1))]);
    assert_tells(updates, "Records were updated: 3 keys come again in a later partition with other values.");
}

#[test]
fn snapshots_are_no_fault() {
    let files = snapshots(4, []);
    assert_tells(files.clone(), "These are 4 clean daily snapshots.");
    for keys in [&[][..], &["order_id", "dt"]] {
        assert!(on_key(&files, keys).findings.iter().all(|it| it.severity == Severity::Note), "{keys:?}");
    }
    let report = on_key(&files, &["order_id"]);
    assert!(report.headline.starts_with("No duplicates on order_id within a snapshot."));
    // To keep any one row of each key is a fault of the job, and the only one.
    let kinds = Vec::from_iter(report.findings.iter().map(|it| it.kind));
    assert_eq!(kinds, [FindingKind::ArbitrarySurvivors, FindingKind::Snapshots]);
    let kept = report.findings[1].fixes.iter().map(|fix| {
        let mut recipe = serde_json::to_value(&fix.change).unwrap();
        recipe.as_object_mut().unwrap().entry("strategy").or_insert("dropDuplicates".into());
        support::run(&folder(&files), None, recipe).unwrap().summary()
    });
    assert_eq!(Vec::from_iter(kept.map(|it| (it.kept, it.arbitrary_rows))), [(170, 0), (44, 0)]);
    let by_file = (1..4).map(|at| (format!("orders-{at}.csv"), orders(0..40, at)));
    assert_tells(by_file.collect(), "These are 3 clean snapshots.");
}

#[test]
fn snapshots_with_a_bad_day() {
    let others = "and the other 4 daily snapshots are clean.";
    assert_tells(snapshots(5, [on(2, 2, orders(0..42, 2))]), &format!("dt=2024-03-02 was written twice, {others}"));
    let mut files = snapshots(5, []);
    files[2].1 = orders((0..43).chain([3, 4]), 3);
    assert_tells(files.clone(), &format!("dt=2024-03-03 has 2 duplicates, {others}"));
    files[2].1 = orders(0..9, 3);
    assert_tells(files, &format!("dt=2024-03-03 lacks most keys of the snapshot before, {others}"));
}

#[test]
fn nested_partitions_go_by_the_fewest_names() {
    for path in
        [|day, shop| format!("dt=2024-03-0{day}/shop={shop}"), |day, shop| format!("shop={shop}/dt=2024-03-0{day}")]
    {
        let leaf = |at: u32, shop: u32, job| part(&path(at, shop), 0, job, orders(day(at * 2 + shop), 0));
        let once = Vec::from_iter((1..4).flat_map(|at| [leaf(at, 0, 1), leaf(at, 1, 1)]));
        assert_tells([&once[..], &[leaf(2, 0, 2), leaf(2, 1, 2)]].concat(), "dt=2024-03-02 was written twice.");
        assert_tells([&once[..], &[leaf(2, 1, 2)]].concat(), &format!("{} was written twice.", path(2, 1)));
        let shot = |at: u32, shop: u32| part(&path(at, shop), 0, 1, orders(day(shop), at));
        assert_tells((1..4).flat_map(|at| [shot(at, 0), shot(at, 1)]).collect(), "These are 3 clean daily snapshots.");
    }
}

#[test]
fn advice_takes_no_partition_for_a_detail_of_delivery() {
    let rows = String::from_iter((0..50).map(|n| format!("e-{n},2024-03-01 10:{n:02}:00,{}\n", n % 4)));
    let file = |at| (format!("load_date=2024-03-0{at}/a.csv"), format!("event_id,event_time,kind\n{rows}"));
    let advice = finish(advise(&folder(&[file(1), file(2), file(3)]), true)).unwrap();
    assert_eq!((advice.keys[0].duplicate_rows, advice.delivery_columns.len()), (0, 0));
    assert!(advice.keys.iter().any(|key| key.columns == ["event_id", "load_date"]));
}

#[test]
fn a_key_with_versions_may_be_written_again_too() {
    let versions = orders(day(2), 0) + orders([203, 210, 217], 1).split_once('\n').unwrap().1;
    let files = vec![
        on(2, 1, versions.clone()),
        on(2, 2, versions.replace("201,new", "201,void")),
        on(3, 1, orders(day(3), 0)),
    ];
    assert_eq!(on_key(&files, &["order_id"]).what_happened.unwrap(), "dt=2024-03-02 was written twice.");
}

#[test]
fn an_emptied_delta_table_has_advice_and_no_story() {
    let table = support::open(include_bytes!("../../../tests/cases/folders/delta-emptied.zip")).unwrap();
    assert_eq!(finish(advise(&table, true)).unwrap().counted_rows, 0);
    let run = support::run(&table, None, json!({ "strategy": "dropDuplicates", "keys": [] })).unwrap();
    assert_eq!(finish(check(&Rc::new(run))).unwrap().0.what_happened, None);
}

proptest! {
    #![proptest_config(support::seeded(48))]

    #[test]
    fn counts_are_those_of_a_plain_model(drawn in prop::collection::vec((1..5u32, prop::collection::vec(0..25u32, 1..12)), 2..7)) {
        let mut drawn = drawn;
        drawn.sort_by_key(|(day, _)| *day);
        let files = Vec::from_iter((0..).zip(&drawn).map(|(job, (day, ids))| on(*day, job, orders(ids.clone(), job))));
        let report = on_key(&files, &["order_id"]);
        let (mut seen, spread) = (Vec::new(), report.spread.unwrap());
        for ((day, ids), file) in drawn.iter().zip(&spread.files) {
            let (mut duplicates, mut recurring) = (0, 0);
            for id in ids {
                match seen.contains(&(day, id)) {
                    true => duplicates += 1,
                    false => recurring += usize::from(seen.iter().any(|(_, other)| *other == id)),
                }
                seen.push((day, id));
            }
            prop_assert_eq!((file.row_count, file.duplicates, file.recurring), (ids.len(), duplicates, recurring));
        }
        let repeats: usize = spread.files.iter().map(|file| file.duplicates + file.recurring).sum();
        prop_assert_eq!(repeats, report.profile.rows - report.profile.keys);
    }
}
