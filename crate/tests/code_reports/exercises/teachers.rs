//! What an exercise's author adds, and is told.

use dedup_engine::error::ErrorCode;
use serde_json::json;

use super::{Exercise, best};

const TABLE: &str = "id,version / a1,1 / a1,2 / a2,1 / a2,3 / a3,2";

#[test]
fn a_usual_mistake_is_known_by_what_it_does() {
    let mistake = |code: &str, name: &str| json!({ "code": code, "language": "sql", "name": name, "says": "So." });
    let mistakes = [mistake("SELECT * FROM t", "All"), mistake(&best("row_number", "version"), "Oldest")];
    let solution = best("row_number", "version DESC");
    let exercise = Exercise::new(&[TABLE], &solution).with(json!({ "mistakes": mistakes }));
    assert_eq!(exercise.says("t.groupBy('id').agg(F.min('version').alias('version'))"), "Oldest: So.");
    assert_eq!(exercise.says("t.distinct()"), "All: So.");
    // On the given rows it keeps the oldest too, but that is not its mistake.
    assert!(exercise.says("t.dropDuplicates(['id'])").starts_with("Line 1 leaves it to Spark"));
}

#[test]
fn a_fault_of_the_exercise_is_an_error() {
    let refusal = |table: &str, solution: &str, data| {
        let error = Exercise::new(&[table], solution).with(json!({ "data": data })).mark("t", false).unwrap_err();
        assert_eq!(error.code(), ErrorCode::InvalidExercise);
        error.to_string()
    };
    let large = (0..501).fold("id,version".to_owned(), |text, row| text + &format!(" / {row},1"));
    let by_id = json!([{ "key": ["id"], "columns": ["version"] }]);
    let to_version = json!([{ "column": "id", "table": "t", "key": "version" }]);
    crate::each(
        [
            (TABLE, " ", json!({}), "has no solution"),
            (TABLE, "SELECT nothing FROM t", json!({}), "own solution doesn't run. Line 1: "),
            (&large, "t", json!({}), "has 501 rows, and an exercise's table may have 500"),
            (TABLE, "SELECT * FROM t", json!({ "x": {} }), "about \"x\", and has no table of that name"),
            (TABLE, "SELECT * FROM t", json!({ "t": { "nullable": ["x"] } }), "the table \"t\" has no such column"),
            (TABLE, "SELECT * FROM t", json!({ "t": { "unique": [["version"]] } }), "\"unique\", in rows 1 and 3"),
            (TABLE, "SELECT * FROM t", json!({ "t": { "dependencies": by_id } }), "\"dependencies\", in rows 1 and 2"),
            (TABLE, "SELECT * FROM t", json!({ "t": { "references": to_version } }), "\"references\", in row 1."),
            (TABLE, "SELECT * FROM t", json!({ "t": { "lateness": "1 minute" } }), "needs a solution with a watermark"),
        ],
        |(table, solution, data, part)| {
            let message = refusal(table, solution, data);
            assert!(message.contains(part), "{message}");
        },
    );
}
