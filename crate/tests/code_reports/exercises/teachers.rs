//! What an exercise's author adds, and is told.

use dedup_engine::error::ErrorCode;
use serde_json::json;

use super::{Exercise, best, each};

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
    each(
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

#[test]
fn a_mistake_that_only_looks_alike_on_few_rows_is_not_named() {
    let tables = ["id,n / a,1 / b,2 / c,3 / d,4", "id / a / b"];
    let ignored = json!({ "code": "SELECT * FROM t", "language": "sql", "name": "Ignored", "says": "So." });
    let exercise =
        Exercise::new(&tables, "SELECT * FROM t LEFT ANTI JOIN u USING (id)").with(json!({ "mistakes": [ignored] }));
    assert_eq!(exercise.says("t.distinct()"), "Ignored: So.");
    assert!(!exercise.says("SELECT t.* FROM t JOIN u ON t.id <> u.id").starts_with("Ignored"));
}

#[test]
fn what_is_unique_by_accident_is_no_promise() {
    let payments = ["pay_id,shop,amount / p1,a,10 / p1,a,10 / p2,a,25 / p3,b,7 / p3,b,7 / p4,b,12"];
    let totals =
        Exercise::new(&payments, "t.dropDuplicates(['pay_id']).groupBy('shop').agg(F.sum('amount').alias('n'))");
    totals.accepts(&["SELECT shop, sum(amount) n FROM (SELECT DISTINCT * FROM t) GROUP BY shop"]);
    assert!(!totals.submit("SELECT shop, sum(DISTINCT amount) n FROM t GROUP BY shop").passed);

    let people = Exercise::new(&["id,name / 1,Ann / 2,Bob / 2,Bob / 3,Cy"], "SELECT DISTINCT * FROM t");
    people.accepts(&["t.dropDuplicates(['id'])"]);
    assert!(!people.submit("t.dropDuplicates(['name'])").passed);

    let among = |column| format!("SELECT * FROM t WHERE {column} IN (SELECT min({column}) FROM t GROUP BY id)");
    for (column, is_an_id) in [("day", false), ("entryId", true)] {
        let (table, solution) = (format!("id,{column} / a,1 / b,2 / a,3 / c,4 / b,5"), best("row_number", column));
        assert_eq!(Exercise::new(&[&table], &solution).submit(&among(column)).passed, is_an_id, "{column}");
    }
}

#[test]
fn a_frame_alone_on_the_last_line_is_the_answer() {
    let exercise = Exercise::new(&["id / a / a / b"], "SELECT DISTINCT * FROM t");
    exercise.accepts(&["rows = t\nrows.distinct()", "t.show()\n(t\n  .distinct())"]);
}
