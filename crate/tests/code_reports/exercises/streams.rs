use serde_json::{Value, json};

use super::Exercise;

/// `d4` is 6 minutes late, and copies lie up to 3 minutes apart.
const CLICKS: &str = "batch,id,at / 1,a1,2024-03-01 10:00:00 / 1,b2,2024-03-01 10:04:00 / 2,a1,2024-03-01 10:03:00 / \
                      2,c3,2024-03-01 10:12:00 / 3,d4,2024-03-01 10:06:00 / 4,e5,2024-03-01 10:55:00";

fn within(delay: &str) -> String {
    format!("t.withWatermark('at', '{delay}').dropDuplicatesWithinWatermark(['id'])")
}

fn by_column(promises: Value) -> Value {
    json!({ "stream": { "batches": { "column": "batch" } }, "data": { "t": promises } })
}

#[test]
fn rows_come_as_late_as_is_promised() {
    let solution = within("30 minutes");
    let exercise = |promises| Exercise::new(&[CLICKS], &solution).with(by_column(promises));
    exercise(json!({})).accepts(&[&within("361 seconds"), &within("1 day"), &within("30 days")]);
    exercise(json!({ "lateness": "20 minutes" })).accepts(&[&within("1201 seconds")]);
    exercise(json!({ "lateness": "20 minutes" })).sees_through(&[(&within("20 minutes"), "shortWatermark", 2)]);
    exercise(json!({ "lateness": "30 minutes" })).sees_through(&[(&within("29 minutes"), "shortWatermark", 2)]);
    exercise(json!({ "copiesWithin": "20 minutes" })).accepts(&[&within("20 minutes")]);
    exercise(json!({ "copiesWithin": "20 minutes" })).sees_through(&[(&within("12 minutes"), "shortWatermark", 3)]);
}

#[test]
fn state_must_be_bounded_if_the_solutions_is() {
    let solution = within("30 minutes");
    let exercise = Exercise::new(&[CLICKS], &solution).with(by_column(json!({})));
    exercise.sees_through(&[
        ("t.dropDuplicates(['id'])", "unboundedState", 6),
        ("t.withWatermark('at', '1 hour').dropDuplicates(['id'])", "neverEvicts", 6),
        (&within("36500 days"), "unboundedState", 6),
    ]);
    assert!(exercise.says("spark.table('t').dropDuplicates(['id'])").starts_with("This is a batch job"));
    let unbounded = Exercise::new(&[CLICKS], "t.dropDuplicates(['id'])").with(by_column(json!({})));
    unbounded.accepts(&[&within("36500 days"), &solution]);
}

#[test]
fn exact_copies_allow_the_time_in_the_key_however_batches_are_cut() {
    let table = "id,at / a1,1709287200 / b2,1709287500 / a1,1709287200 / c3,1709287380 / d4,1709288400 / c3,1709287380";
    let timed = |rest: &str| format!("t.withColumn('at', F.timestamp_seconds('at')).withWatermark('at', {rest}");
    let solution = timed("'1 hour').dropDuplicatesWithinWatermark(['id'])");
    let exercise = Exercise::new(std::slice::from_ref(&table), &solution);
    let exercise =
        exercise.with(json!({ "stream": { "batches": { "rows": 2 } }, "data": { "t": { "lateness": "20 minutes" } } }));
    exercise.accepts(&[&timed("'21 minutes').dropDuplicates(['id', 'at'])")]);
    exercise.sees_through(&[(&timed("'5 minutes').dropDuplicates(['id', 'at'])"), "shortWatermark", 2)]);
}
