//! The stream simulator, against a model that keeps a map as its state and runs one batch after another.

mod delays;

use std::collections::{BTreeMap, BTreeSet};

use dedup_engine::engine::stream::timeline::Totals;
use dedup_engine::engine::verdicts::{FIRST_LOST, LEAKED};
use dedup_engine::report::stream::step::{StateChange, Step};
use dedup_engine::values::time::{spell, spell_watermark};
use dedup_engine::work::finish;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

/// Times are microseconds.
const MS: i64 = 1000;

#[derive(Debug, Clone, Copy, PartialEq)]
struct Row {
    id: Option<u8>,
    part: u8,
    time: Option<i64>,
    arrival: i64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    NoWatermark,
    DropDuplicates,
    TimeInKey,
    WithinWatermark,
    GroupByFirst,
    KeepFirst,
    KeepLatest,
    AntiJoin { dedupe: bool, null_safe: bool, retains: bool },
}
use Kind::*;

use crate::support;
use crate::support::{open, run, seeded};

#[derive(Debug, Clone)]
struct Case {
    rows: Vec<Row>,
    kind: Kind,
    /// Milliseconds. The delay is also the retention.
    delay: i64,
    timeout: i64,
    idle: bool,
    /// Rows in a batch, or none for batches by arrival time.
    size: Option<usize>,
    judged_by_part: bool,
    preloaded: u8,
}

#[derive(Debug, Default, PartialEq)]
struct Batch {
    input: usize,
    watermark: Option<String>,
    emitted: Vec<u32>,
    late: u32,
    evicted: u32,
    /// The rows that the entries stand for.
    state: BTreeSet<u32>,
}

struct Entry {
    row: usize,
    time: Option<i64>,
    deadline: i64,
}

#[derive(Default)]
struct Model {
    state: BTreeMap<(Option<u8>, Option<i64>), Entry>,
    batches: Vec<Batch>,
    /// Each emitted row, and whether it only updates a key in state.
    emissions: Vec<(usize, bool)>,
    arbitrary: BTreeSet<usize>,
    previous_watermark: i64,
    newest: Option<i64>,
}

fn floor_ms(time: i64) -> i64 {
    time.div_euclid(MS) * MS
}

impl Case {
    fn arrivals(&self) -> Vec<Vec<usize>> {
        let mut order = Vec::from_iter(0..self.rows.len());
        if let Some(size) = self.size {
            return order.chunks(size).map(<[usize]>::to_vec).collect();
        }
        order.sort_by_key(|&row| self.rows[row].arrival);
        order.chunk_by(|&a, &b| self.rows[a].arrival / 2 == self.rows[b].arrival / 2).map(<[usize]>::to_vec).collect()
    }

    fn has_watermark(&self) -> bool {
        !matches!(self.kind, NoWatermark | AntiJoin { .. })
    }

    fn is_preloaded(&self, row: &Row) -> bool {
        matches!(self.kind, AntiJoin { .. }) && row.id == Some(self.preloaded)
    }

    fn model(&self) -> Model {
        let (mut model, mut watermark, arrivals) = (Model::default(), 0, self.arrivals());
        for (index, rows) in arrivals.iter().enumerate() {
            model.run_batch(self, rows, watermark);
            let next = model.newest.map_or(0, |newest| floor_ms(newest) - self.delay * MS);
            if self.has_watermark() && next > watermark {
                watermark = next;
                if self.idle || index + 1 == arrivals.len() {
                    model.run_batch(self, &[], watermark);
                }
            }
        }
        model
    }

    fn recipe(&self) -> serde_json::Value {
        let span = |millis| format!("{millis} milliseconds");
        let by_time = json!({ "arrivalTime": "arrival", "every": "2 seconds" });
        let mut recipe = json!({
            "strategy": match self.kind {
                NoWatermark | DropDuplicates | TimeInKey => "dropDuplicates",
                WithinWatermark => "dropDuplicatesWithinWatermark",
                GroupByFirst => "groupByFirst",
                KeepFirst | KeepLatest => "mapGroupsWithState",
                AntiJoin { .. } => "antiJoin",
            },
            "keys": if self.kind == TimeInKey { vec!["id", "time"] } else { vec!["id"] },
            "businessKey": if self.judged_by_part { vec!["id", "part"] } else { vec!["id"] },
            "keep": if self.kind == KeepLatest { "latest" } else { "first" },
            "timeout": span(self.timeout),
            "stream": {
                "batches": self.size.map_or(by_time, |size| json!({ "rows": size })),
                "eventTime": (self.kind != NoWatermark).then_some("time"),
                "delay": self.has_watermark().then(|| span(self.delay)),
                "idleBatches": self.idle,
            },
        });
        if let AntiJoin { dedupe, null_safe, retains } = self.kind {
            (recipe["dedupeNew"], recipe["nullSafe"]) = (dedupe.into(), null_safe.into());
            recipe["retention"] = retains.then(|| span(self.delay)).into();
        }
        recipe
    }

    fn csv(&self) -> String {
        let line = |row: &Row| {
            let (id, time) = (row.id.map(|id| id.to_string()), row.time.map(spell));
            format!(
                "{},{},{},{}\n",
                id.unwrap_or_default(),
                row.part,
                time.unwrap_or_default(),
                1_700_000_000 + row.arrival
            )
        };
        format!("id,part,time,arrival\n{}", String::from_iter(self.rows.iter().map(line)))
    }
}

impl Model {
    fn run_batch(&mut self, case: &Case, rows: &[usize], watermark: i64) {
        let shown = case.has_watermark().then(|| spell_watermark(watermark));
        let mut batch = Batch { input: rows.len(), watermark: shown, ..Batch::default() };
        let mut groups = Vec::<(_, Vec<usize>)>::new();
        for &index in rows {
            let row = &case.rows[index];
            self.newest = self.newest.max(row.time);
            let key = (row.id, row.time.filter(|_| case.kind == TimeInKey));
            let is_late = row.time.is_some_and(|time| time <= self.previous_watermark);
            if case.has_watermark() && case.kind != GroupByFirst && is_late {
                batch.late += 1;
            } else if let Some((_, group)) = groups.iter_mut().find(|(known, _)| *known == key) {
                group.push(index);
            } else if !case.is_preloaded(row) {
                groups.push((key, vec![index]));
            }
        }
        let emitted_before = self.emissions.len();
        for (key, group) in groups {
            self.meet_state(case, key, &group, watermark);
        }
        batch.emitted = self.emissions[emitted_before..].iter().map(|&(row, _)| row as u32).collect();
        batch.emitted.sort();

        let (held, delay) = (self.state.len(), case.delay * MS);
        self.state.retain(|_, entry| match case.kind {
            TimeInKey => entry.time.is_none_or(|time| time > watermark),
            WithinWatermark => entry.time.unwrap_or(0) + delay > watermark,
            KeepFirst | KeepLatest => entry.deadline >= watermark,
            AntiJoin { retains: true, .. } => entry.time.is_none_or(|time| time > self.newest.unwrap() - delay),
            _ => true,
        });
        batch.evicted = (held - self.state.len()) as u32;
        batch.state = self.state.values().map(|entry| entry.row as u32).collect();
        self.batches.push(batch);
        self.previous_watermark = watermark;
    }

    fn meet_state(&mut self, case: &Case, key: (Option<u8>, Option<i64>), group: &[usize], watermark: i64) {
        let counted = |row: usize| case.rows[row].time.unwrap_or(0);
        let newest = group.iter().map(|&row| counted(row)).max().unwrap();
        let ties =
            Vec::from_iter(group.iter().copied().filter(|&row| case.kind != KeepLatest || counted(row) == newest));
        let (best, known) = (ties[0], self.state.remove(&key));
        let updates = case.kind == KeepLatest && known.as_ref().is_some_and(|entry| Some(newest) > entry.time);
        let passes_copies = matches!(case.kind, AntiJoin { dedupe: false, .. });
        match &known {
            None if passes_copies => self.emissions.extend(group.iter().map(|&row| (row, false))),
            Some(entry) if case.kind == GroupByFirst => self.emissions.push((entry.row, false)),
            Some(_) if !updates => {}
            _ => {
                self.emissions.push((best, updates));
                self.arbitrary.extend(ties.iter().any(|&row| case.rows[row] != case.rows[best]).then_some(best));
            }
        }
        let mut entry = known.unwrap_or_else(|| {
            // Every copy is stored, so the id stays until the last of them expires.
            let last = group.iter().map(|&row| case.rows[row].time).max_by_key(|time| time.unwrap_or(i64::MAX));
            Entry { row: best, time: if passes_copies { last.unwrap() } else { case.rows[best].time }, deadline: 0 }
        });
        if matches!(case.kind, KeepFirst | KeepLatest) {
            entry.time = entry.time.max(Some(newest));
            entry.deadline = (floor_ms(entry.time.unwrap()) + case.timeout * MS).max(watermark);
            entry.row = if updates { best } else { entry.row };
        }
        if key.0.is_some() || !matches!(case.kind, AntiJoin { null_safe: false, .. }) {
            self.state.insert(key, entry);
        }
    }
}

fn cases() -> impl Strategy<Value = Case> {
    // Half milliseconds from just before 1970, so that times often land on the watermark or next to it.
    let row = (prop::option::weighted(0.9, 0..4u8), 0..2u8, prop::option::weighted(0.9, -4..12i64), 0..12i64);
    let rows = prop::collection::vec(row, 0..24).prop_map(|rows| {
        let row = |(drift, (id, part, time, arrival)): (i64, (_, _, Option<i64>, _))| Row {
            id,
            part,
            time: time.map(|time| (time + drift) * MS / 2),
            arrival,
        };
        Vec::from_iter((0..).zip(rows).map(row))
    });
    let kinds = vec![NoWatermark, DropDuplicates, TimeInKey, WithinWatermark, GroupByFirst, KeepFirst, KeepLatest];
    let join = any::<[bool; 3]>().prop_map(|[dedupe, null_safe, retains]| AntiJoin { dedupe, null_safe, retains });
    let kind = prop_oneof![3 => select(kinds), 1 => join];
    (rows, kind, 0..5i64, 1..5i64, any::<[bool; 2]>(), prop::option::of(1..6usize), 0..6u8).prop_map(
        |(rows, kind, delay, timeout, [idle, judged_by_part], size, preloaded)| Case {
            rows,
            kind,
            delay,
            timeout,
            idle,
            size,
            judged_by_part,
            preloaded,
        },
    )
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn every_batch_agrees_with_the_model(case in cases()) {
        let (model, processed) = (case.model(), open(format!("id\n{}\n", case.preloaded))?);
        let result = run(&open(case.csv())?, Some(&processed), case.recipe())?;
        let (timeline, summary) = (result.timeline()?, result.summary());
        let preloaded = usize::from(matches!(case.kind, AntiJoin { .. }));
        prop_assert_eq!(summary.batches, Some(model.batches.len()));
        for (id, expected) in model.batches.iter().enumerate() {
            let snapshot = result.snapshot(Step { batch: id, rows: None }, 100)?;
            let held = snapshot.state.iter().filter(|entry| entry.change != StateChange::Evicted);
            let found = Batch {
                input: snapshot.batch.input_rows,
                watermark: snapshot.batch.watermark.clone(),
                emitted: timeline.emitted_rows(&result.verdicts, id),
                late: snapshot.batch.late_rows,
                evicted: snapshot.batch.evicted_rows,
                state: held.map(|entry| entry.row).collect(),
            };
            prop_assert_eq!(&found, expected, "batch {}", id);
            prop_assert_eq!(snapshot.batch.output_rows as usize, expected.emitted.len());
            prop_assert_eq!([snapshot.state_rows, snapshot.batch.state_rows as usize], [found.state.len() + preloaded; 2]);
            prop_assert_eq!(snapshot.state.len(), found.state.len() + found.evicted as usize);
            for rows in 0..found.input {
                let partial = result.snapshot(Step { batch: id, rows: Some(rows) }, 100)?;
                prop_assert_eq!(partial.state.len() + preloaded, partial.state_rows, "batch {}, {} rows", id, rows);
            }
        }

        let business = |row: &Row| (row.id, case.judged_by_part.then_some(row.part));
        let mut seen = BTreeSet::new();
        let leaks = model.emissions.iter().filter(|&&(row, updates)| !seen.insert(business(&case.rows[row])) && !updates);
        prop_assert_eq!(summary.leaked_rows, leaks.count());
        let all = BTreeSet::from_iter(case.rows.iter().filter(|row| !case.is_preloaded(row)).map(business));
        prop_assert_eq!(summary.lost_keys, all.difference(&seen).count());
        for row in 0..case.rows.len() {
            let explanation = finish(result.explain(row)).unwrap();
            prop_assert_eq!(explanation.badge.arbitrary, model.arbitrary.contains(&row), "row {}", row);
            prop_assert!(explanation.text.ends_with('.') && !explanation.text.contains("day -"), "{}", explanation.text);
        }
    }
}

#[test]
fn totals_so_far_are_the_sums_of_the_rows_so_far() {
    let lines = (0..300).map(|row| format!("k{},{}\n", row * 7 % 130, spell((row + row * row % 11) * 1000 * MS)));
    let stream = json!({ "batches": { "rows": 3 }, "eventTime": "time", "delay": "1 second" });
    let recipe = json!({ "strategy": "dropDuplicatesWithinWatermark", "keys": ["id"], "stream": stream });
    let result = run(&open(format!("id,time\n{}", String::from_iter(lines))).unwrap(), None, recipe).unwrap();
    let (timeline, verdicts, mut sums) = (result.timeline().unwrap(), &result.verdicts, Totals::default());
    for row in 0..300 {
        sums.emitted_rows += u32::from(verdicts.fates[row].emits());
        sums.lost_keys += u32::from(verdicts.has(row, FIRST_LOST));
        sums.leaked_rows += u32::from(verdicts.has(row, LEAKED));
        assert_eq!(result.snapshot(timeline.step_after(row), 0).unwrap().so_far, sums, "row {row}");
    }
    assert!(sums.lost_keys > 0 && sums.leaked_rows > 0, "{sums:?}");
}
