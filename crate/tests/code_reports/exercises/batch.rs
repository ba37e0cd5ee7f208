use dedup_engine::report::exercise::{MarkingOutcome, VariantKind};
use serde_json::json;

use super::{Exercise, best, each};

/// Each id's newest row comes first.
const ORDERS: &str =
    "id,version,status / a1,3,sent / a1,2,paid / a2,2,paid / a1,1,new / a3,1,new / a2,1,new / a4,4,lost";
const JOINED: &str = "SELECT * FROM t JOIN (SELECT id, max(version) AS version FROM t GROUP BY id) USING (id, version)";

#[test]
fn a_solution_and_data_are_enough() {
    let solution = best("row_number", "version DESC");
    let exercise = Exercise::new(&[ORDERS], &solution);
    exercise.accepts(&[
        JOINED,
        &best("rank", "-version"),
        "SELECT max_by(status, version) AS STATUS, id, max(version) * 1.0 AS version FROM t GROUP BY id",
        "spark.read.csv('t.csv', header=True).groupBy('id').agg(F.max(F.col('version').cast('int')).alias('version'), \
         F.max_by('status', F.col('version').cast('int')).alias('status'))",
    ]);
    exercise.sees_through(&[
        ("t.dropDuplicates(['id'])", "arbitrarySurvivor", 2),
        ("t.orderBy(F.desc('version')).dropDuplicates(['id'])", "arbitrarySurvivor", 2),
        (&best("row_number", "string(version) DESC"), "textOrder", 2),
        (&(solution.clone() + " AND id IN ('a1', 'a2', 'a3', 'a4')"), "dropsRows", 1),
        (
            "SELECT * FROM VALUES ('a1',3,'sent'), ('a2',2,'paid'), ('a3',1,'new'), ('a4',4,'lost') v(id, version, status)",
            "readsNoTable",
            1,
        ),
    ]);
}

#[test]
fn ties_and_nulls_come_where_the_problem_has_them() {
    let solution = best("row_number", "version DESC, status DESC");
    let by_rank = best("rank", "version DESC");
    Exercise::new(&[ORDERS], &solution).sees_through(&[
        (&by_rank, "rankTies", 2),
        (&best("row_number", "version DESC"), "arbitrarySurvivor", 2),
        (&best("row_number", "version DESC, status"), "wrongSurvivor", 2),
    ]);
    let promising = |promises| Exercise::new(&[ORDERS], &solution).with(json!({ "data": { "t": promises } }));
    promising(json!({ "unique": [["id", "version"]] })).accepts(&[&by_rank, JOINED]);
    let nulls_first = best("row_number", "version DESC NULLS FIRST, status DESC");
    promising(json!({})).accepts(&[&nulls_first]);
    promising(json!({ "nullable": ["version"] })).sees_through(&[(&nulls_first, "wrongSurvivor", 2)]);
}

#[test]
fn any_row_of_a_tie_is_right_where_the_solution_takes_any() {
    let exercise = Exercise::new(&[ORDERS], "t.dropDuplicates(['id'])");
    exercise.accepts(&[&best("row_number", "version"), &best("row_number", "status"), JOINED]);
    for wrong in ["SELECT * FROM t", "SELECT id, max(version) AS version, min(status) AS status FROM t GROUP BY id"] {
        assert_eq!(exercise.submit(wrong).outcome, MarkingOutcome::Wrong, "{wrong}");
    }
    let joined = |other| format!("t.select('id').distinct().join({other}, 'id')");
    let (any, least) =
        ("t.select('id', 'status').dropDuplicates(['id'])", "t.groupBy('id').agg(F.min('status').alias('status'))");
    Exercise::new(&[ORDERS], &joined(any)).accepts(&[&joined(least)]);
    // Here the order of the rows is the data.
    let [first, last] = ["", " DESC"].map(|direction| {
        format!("SELECT * EXCEPT (n) FROM ({})", best("row_number", &format!("n{direction}")))
            .replace("FROM t", "FROM (SELECT *, monotonically_increasing_id() AS n FROM t)")
    });
    assert!(!Exercise::new(&[ORDERS], &first).submit(&last).passed);
}

#[test]
fn a_tie_that_the_problem_never_has_fails_nobody() {
    let tables = ["id,at,v / 1,1,a / 2,1,b / 3,2,c", "id,at,v / 1,3,x / 3,1,y / 4,4,z"];
    let solution = best("row_number", "at DESC").replace("FROM t", "FROM (SELECT * FROM t UNION ALL SELECT * FROM u)");
    let newer = |a, b| format!("SELECT * FROM {a} ANTI JOIN {b} ON t.id = u.id AND {b}.at > {a}.at");
    Exercise::new(&tables, &solution).accepts(&[&format!("{} UNION ALL {}", newer("t", "u"), newer("u", "t"))]);
}

#[test]
fn collected_items_count_in_order_only_if_the_solution_sorts_them() {
    let collecting = |items| format!("SELECT id, {items} AS versions FROM t GROUP BY id");
    let [any, up, down] =
        ["collect_set(version)", "sort_array(collect_set(version))", "sort_array(collect_set(version), false)"]
            .map(collecting);
    Exercise::new(&[ORDERS], &any).accepts(&[&up, &down]);
    assert!(!Exercise::new(&[ORDERS], &up).submit(&down).passed);
}

#[test]
fn what_depends_on_a_key_goes_on_doing_so() {
    let deliveries = "n,id,payload / 1,e1,x / 2,e2,y / 3,e1,x / 4,e3,z / 5,e2,y / 6,e4,x";
    let (solution, distinct) =
        ("SELECT id, min(payload) AS payload FROM t GROUP BY id", "SELECT DISTINCT id, payload FROM t");
    let tables = [deliveries];
    let promising = |promises| Exercise::new(&tables, solution).with(json!({ "data": { "t": promises } }));
    promising(json!({})).accepts(&[distinct]);
    promising(json!({ "unique": [["n"]] })).accepts(&[distinct]);
    promising(json!({ "dependencies": [] })).sees_through(&[(distinct, "wrongKey", 2)]);
}

#[test]
fn two_tables_keep_their_references() {
    let tables = ["n,id / 1,c1 / 2,c2 / 3,c1", "id,region / c1,north / c2,south / c3,south"];
    let (solution, inner) =
        ("SELECT n, region FROM t LEFT JOIN u USING (id)", "SELECT n, region FROM t JOIN u USING (id)");
    Exercise::new(&tables, solution).accepts(&[inner]);
    let unreferenced = json!({ "data": { "t": { "references": [] } } });
    Exercise::new(&tables, solution).with(unreferenced).sees_through(&[(inner, "dropsRows", 2)]);

    let tables = ["id / e1 / e2 / e3", "id,run / e1,1 / e4,2"];
    let (solution, not_in) =
        ("SELECT * FROM t ANTI JOIN u USING (id)", "SELECT * FROM t WHERE id NOT IN (SELECT id FROM u)");
    Exercise::new(&tables, solution).accepts(&[not_in]);
    let nullable = json!({ "data": { "u": { "nullable": ["id"] } } });
    Exercise::new(&tables, solution).with(nullable).sees_through(&[(not_in, "notInNull", 2)]);
}

#[test]
fn few_rows_keep_the_types_of_all() {
    // Without its last row, `code` would be a number, and `7` the same as `07`.
    let solution = "SELECT code, length(code) AS size FROM t";
    let answer = "SELECT code || '' AS code, length(code) AS size FROM t WHERE typeof(code) = 'string'";
    Exercise::new(&["code,n / 7,1 / 07,2 / 8,3 / x,4"], solution).accepts(&[answer]);
    let json = r#"{"id":"7","user":{"age":3}} / {"id":"8","user":{"age":4}} / {"id":"7","user":null}"#;
    let exercise = Exercise::new(std::slice::from_ref(&json), "SELECT id, max(user.age) AS age FROM t GROUP BY id");
    exercise.accepts(&["spark.read.json('t').groupBy('id').agg(F.max('user.age').alias('age'))"]);
    assert!(!exercise.submit("SELECT id, first(user.age) AS age FROM t GROUP BY id").passed);
}

#[test]
fn order_counts_only_after_a_final_sort() {
    let counts = "SELECT id, count(*) AS n FROM t GROUP BY id";
    let solution = format!("{counts} ORDER BY n DESC");
    Exercise::new(&[ORDERS], counts).accepts(&[&solution]);
    let exercise = Exercise::new(&[ORDERS], &solution);
    exercise.accepts(&[&format!("{solution}, id DESC")]);
    let wanted = "They should be sorted by `n` descending.";
    assert_eq!(exercise.says(&format!("{counts} ORDER BY n")), format!("The right rows in another order: {wanted}"));
    assert!(exercise.says(counts).starts_with("The rows are not sorted"));
    Exercise::new(&[ORDERS], &format!("{solution} LIMIT 1")).accepts(&[&format!("{solution}, id DESC LIMIT 1")]);
}

#[test]
fn columns_get_a_sentence_of_their_own() {
    let exercise = Exercise::new(&[ORDERS], "SELECT id, count(*), max(version) AS top FROM t GROUP BY id");
    let selecting = |columns| format!("SELECT {columns} FROM t GROUP BY id");
    exercise.accepts(&[&selecting("max(version) AS top, count(id) AS n, id")]);
    each(
        [
            ("id, count(*)", "A column is missing: The output lacks `top`."),
            (
                "id, count(*), max(version) AS top, 1 AS rn",
                "One column too many: The output should not have `rn`. Drop it.",
            ),
            ("id, count(*), max(version) AS v", "A column has another name: The output has `v` in place of `top`."),
            ("id, count(*), max(version) + 1 AS top", "A row has wrong values: `top` is `5`, and should be `4`."),
        ],
        |(columns, sentence)| assert_eq!(exercise.says(&selecting(columns)), sentence),
    );
}

#[test]
fn errors_are_told_from_wrong_answers() {
    let exercise = Exercise::new(&[ORDERS], "SELECT id FROM t");
    let misspelled = exercise.submit("SELECT\n  idd FROM t");
    assert_eq!((misspelled.outcome, misspelled.expected.rows.len()), (MarkingOutcome::Error, 7));
    assert_eq!(misspelled.error.unwrap().position().place.unwrap().start, [2, 3]);
    assert_eq!(exercise.submit("t.mapInPandas(lambda rows: rows, 'id string')").outcome, MarkingOutcome::Unsupported);

    let tables = ["id,version / a1,1 / a2,2 / a3,3 / a4,4"];
    let hidden = Exercise::new(&tables, "SELECT id FROM t").submit("SELECT id FROM t WHERE 1 / (5 - version) <> 0");
    let smallest = hidden.smallest.unwrap();
    assert_eq!((hidden.outcome, smallest.tables[0].rows.len()), (MarkingOutcome::Error, 1));
    assert_eq!(smallest.tables[0].rows[0][1].as_deref(), Some("5"));
    assert_ne!(smallest.kind, VariantKind::Given);
}
