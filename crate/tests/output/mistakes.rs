//! A mistake is named only where it gives the output.

use dedup_engine::report::output::reply::MistakeKind::{self, *};

use super::*;

const HEADER: &str = "id,shop,at,seen,op";
/// Each mistake keeps other rows of these, but for a tie-break that is missing and one that is reversed.
const ROWS: [&str; 16] = [
    "A,x,9,3,u",
    "A,x,10,1,u",
    "A,y,2,2,u",
    "A,y,3,9,u",
    "a,x,1,1,u",
    "B,x,5,2,u",
    "B,x,5,1,d",
    "B,x,,3,u",
    "B,x,4,0,u",
    "C,y,1,5,u",
    "C,y,7,4,d",
    "C,y,7,4,d",
    ",x,1,1,u",
    ",x,2,2,u",
    "D,x,1,1,u",
    "D ,x,2,1,u",
];

fn lines(rows: impl IntoIterator<Item = u32>) -> String {
    rows.into_iter().fold(HEADER.into(), |all, row| all + " / " + ROWS[row as usize])
}

fn named(recipe: Value, output: &str) -> Vec<MistakeKind> {
    compare(&run(&lines(0..16), recipe), output).mistakes.iter().map(|mistake| mistake.kind).collect()
}

#[test]
fn each_mistake_is_told_by_its_output() {
    let by = |term: Value| json!({ "orderBy": [term] });
    let then_seen = json!({ "orderBy": [{ "column": "at", "direction": "desc" }, { "column": "seen" }] });
    let (plain, deletes) = (json!({}), json!({ "deleteWhen": "op = 'd'" }));
    for (meant, made, expected) in [
        (json!({ "keys": ["id", "shop"] }), plain.clone(), MissingKeyColumn),
        (plain.clone(), json!({ "keys": ["id", "shop"] }), ExtraKeyColumn),
        (plain.clone(), json!({ "keys": [] }), ExtraKeyColumn),
        (plain.clone(), by(json!({ "column": "at" })), Direction),
        (plain.clone(), by(json!({ "column": "at", "nulls": "last" })), Direction),
        (plain.clone(), by(json!({ "column": "at", "direction": "desc", "type": "text" })), TextOrder),
        (plain.clone(), by(json!({ "column": "at", "direction": "desc", "nulls": "first" })), NullOrder),
        (plain.clone(), by(json!({ "column": "seen", "direction": "desc" })), OtherOrder),
        (plain.clone(), json!({ "strategy": "dropDuplicates" }), NoOrder),
        (then_seen, plain.clone(), MissingTieBreak),
        (plain.clone(), json!({ "function": "rank" }), Ties),
        (json!({ "function": "rank" }), plain.clone(), Ties),
        (plain.clone(), json!({ "where": "id IS NOT NULL" }), NullKeys),
        (json!({ "nullKeys": "keep" }), plain.clone(), NullKeys),
        (plain.clone(), json!({ "match": { "ignoreCase": true } }), KeySpelling),
        (json!({ "match": { "trim": true } }), plain.clone(), KeySpelling),
        (json!({ "where": "shop = 'x'" }), plain.clone(), MissingStep),
        (deletes.clone(), plain.clone(), MissingStep),
        (deletes, json!({ "where": "op <> 'd'" }), EarlyDelete),
    ] {
        let output = lines(run(&lines(0..16), latest(made.clone())).verdicts.kept_rows());
        assert_eq!(named(latest(meant), &output).last(), Some(&expected), "{made}");
    }
}

#[test]
fn the_input_and_a_doubled_output_are_told_by_counting() {
    let kept = run(&lines(0..16), latest(json!({}))).verdicts.kept_rows();
    assert_eq!(named(latest(json!({})), &lines((0..16).rev())), [NoDedup]);
    assert_eq!(named(latest(json!({})), &lines(kept.repeat(2))), [Appended]);
}

#[test]
fn an_output_that_only_resembles_a_mistake_has_none() {
    let ascending = run(&lines(0..16), latest(json!({ "orderBy": [{ "column": "at" }] }))).verdicts.kept_rows();
    assert_eq!(named(latest(json!({})), &lines(ascending[1..].to_vec())), []);
}

#[test]
fn a_mistake_comes_with_its_words_and_its_recipe() {
    let report = compare(&run("id,at / A,1 / A,2", latest(json!({}))), "id,at / A,1");
    assert_eq!(report.mistakes[0].text, "A job that orders at ascending, not descending, gives this output.");
    let recipe = serde_json::to_value(&report.mistakes[0].recipe).unwrap();
    assert!(compare(&run("id,at / A,1 / A,2", recipe), "id,at / A,1").matches);
}
