//! The counts, the columns and the reasons, for each kind of run.

use super::*;

const ORDERS: &str = "id,at,v / A,1,a / A,2,b / A,2,c / B,1,d / C,5,e";

#[track_caller]
fn assert_counts(run: &Rc<Run>, header: &str, cases: &[(&str, [usize; 5])]) {
    for &(rows, expected) in cases {
        let report = compare(run, &format!("{header} / {rows}"));
        assert_eq!(counts(&report), expected, "{rows}: {report:#?}");
        assert_eq!(report.matches, expected == [0; 5]);
    }
}

#[test]
fn each_fault_has_its_count_and_a_reason() {
    let report = compare(&run(ORDERS, latest(json!({}))), "id,at,v / A,1,a / B,1,d / B,1,d / D,5,e / B,1,x");
    assert_eq!(report.verdict, "The output differs: 1 lost key, 2 leaked rows, 1 wrong survivor and 2 foreign rows.");
    let reasons = report.differences.iter().flat_map(|difference| &difference.examples).map(|example| &example.reason);
    assert_eq!(
        Vec::from_iter(reasons),
        [
            r#"No output row has id "C". Input row 5 should be there."#,
            r#"Output row 3 repeats output row 2: id "B" should have 1 row."#,
            r#"Output row 5 has the key of output row 2: id "B" should have 1 row."#,
            r#"Output row 1 is input row 1, which should have lost. Input row 2 also has id "A" and has a larger at: "2" against "1"."#,
            r#"Output row 4 has id "D", which no input row has. The nearest is input row 5, which has id "C" rather than "D"."#,
            r#"Output row 5 is not in the input. The nearest is input row 4, which has v "d" rather than "x"."#,
        ]
    );
}

#[test]
fn any_side_of_a_tie_is_right_and_rank_needs_them_all() {
    let cases = [
        ("A,2,c / B,1,d / C,5,e", [0; 5]),
        ("A,2,b / A,2,c / B,1,d / C,5,e", [0, 1, 0, 0, 0]),
        ("A,2,b / A,1,a / B,1,d / C,5,e", [0, 1, 1, 0, 0]),
        ("A,2,x / B,1,d / C,5,e", [0, 0, 0, 1, 0]),
    ];
    assert_counts(&run(ORDERS, latest(json!({}))), "id,at,v", &cases);
    let cases = [("A,2,c / B,1,d / C,5,e", [0, 0, 0, 0, 1]), ("A,2,c / A,2,c / B,1,d / C,5,e", [0, 1, 0, 0, 1])];
    assert_counts(&run(ORDERS, latest(json!({ "function": "rank" }))), "id,at,v", &cases);
}

#[test]
fn a_gap_may_be_filled_from_any_row_that_ties() {
    let run = run("id,at,v,w / A,3,, / A,2,b,x / A,2,c,y / A,1,d,z", latest(json!({ "strategy": "fillGaps" })));
    let cases = [("A,3,b,x", [0; 5]), ("A,3,c,x", [0; 5]), ("A,3,d,x", [0, 0, 0, 1, 0]), ("A,3,,", [0, 0, 1, 0, 0])];
    assert_counts(&run, "id,at,v,w", &cases);
}

#[test]
fn a_processed_key_is_a_leak() {
    let recipe = json!({ "strategy": "antiJoin", "keys": ["id"] });
    let run = Rc::new(support::run(&table(ORDERS), Some(&table("id / A")), recipe).unwrap());
    assert_counts(&run, "id,at,v", &[("B,1,d / C,5,e", [0; 5]), ("A,1,a / C,5,e", [1, 1, 0, 0, 0])]);
}

#[test]
fn a_stream_may_emit_a_key_twice_or_never() {
    let stream = json!({ "batches": { "column": "batch" }, "eventTime": "at", "delay": "1 minute" });
    let recipe = json!({ "strategy": "dropDuplicatesWithinWatermark", "keys": ["id"], "stream": stream });
    let lines = [
        (0, "A", "10:00", "x"),
        (0, "A", "10:00", "y"),
        (1, "B", "11:00", "b"),
        (2, "A", "11:00", "x"),
        (3, "C", "09:00", "c"),
    ];
    let input = lines.map(|(batch, id, at, v)| format!(" / {batch},{id},2024-03-01 {at}:00,{v}")).concat();
    // The first `x` must give its seat to `y`, which fits no other.
    let cases =
        [("A,x / A,y / B,b", [0; 5]), ("A,y / A,y / B,b", [0, 1, 0, 0, 1]), ("A,x / A,x / B,b / C,c", [0, 1, 0, 0, 0])];
    assert_counts(&run(&format!("batch,id,at,v{input}"), recipe), "id,v", &cases);

    let updates = json!({ "strategy": "groupByFirst", "keys": ["id"], "stream": { "batches": { "rows": 1 } } });
    let cases =
        [("A,a", [0; 5]), ("A,a / A,a", [0; 5]), ("A,a / A,a / A,a", [0, 1, 0, 0, 0]), ("A,b", [0, 0, 1, 0, 0])];
    assert_counts(&run("id,v / A,a / A,b", updates), "id,v", &cases);
}

#[test]
fn keys_may_be_computed_nested_or_normalised() {
    let people = "mail,v / Ann@x,a / ann@x,b / bo@x,c";
    let computed = json!({ "strategy": "dropDuplicates", "computed": { "key": "lower(mail)" }, "keys": ["key"] });
    let cases = [("ann@x,b / bo@x,c", [0; 5]), ("Ann@x,a / ann@x,b", [1, 1, 0, 0, 0])];
    assert_counts(&run(people, computed.clone()), "mail,v", &cases);
    assert_counts(&run(people, computed), "key,v", &[("ann@x,a / bo@x,c", [0; 5])]);
    let folded = json!({ "strategy": "dropDuplicates", "keys": ["mail"], "match": { "ignoreCase": true } });
    assert_counts(&run(people, folded), "mail,v", &[("ann@x,a / bo@x,c", [0; 5]), cases[1]]);

    let nested = run(r#"{"after":{"id":1,"v":"a"}} / {"after":{"id":2,"v":"b"}}"#, any_row(&["after.id"]));
    assert_eq!(
        counts(&compare(&nested, r#"{"after":{"v":"a","id":1}} / {"after":{"id":2,"v":"x"}}"#)),
        [0, 0, 0, 1, 0]
    );
    assert_counts(&nested, "id,v", &[("1,a / 2,b", [0; 5]), ("1,a / 2,x", [0, 0, 0, 1, 0])]);
}

#[test]
fn code_is_compared_by_the_columns_that_it_writes() {
    let of_code = |code: &str| {
        let input = ORDERS.replace(" / ", "\n");
        support::run_code(code, &[("t", &input)], json!({ "language": "sql" })).output().unwrap().run.clone()
    };
    let ranked =
        "SELECT id AS k, upper(v) AS v FROM t QUALIFY row_number() OVER (PARTITION BY id ORDER BY at DESC) = 1";
    assert_counts(&of_code(ranked), "k,v", &[("A,C / B,D / C,E", [0; 5]), ("A,A / B,D / C,e", [0, 0, 1, 1, 0])]);
    let picked = of_code("SELECT id, max_by(v, at) AS v FROM t GROUP BY id");
    assert_counts(
        &picked,
        "id,v",
        &[("A,b / B,d / C,e", [0; 5]), ("A,c / B,d / C,e", [0; 5]), ("A,a / B,d", [1, 0, 1, 0, 0])],
    );
    let summed = of_code("SELECT id, sum(at) AS total FROM t GROUP BY id");
    assert_counts(&summed, "id,total", &[("A,5 / B,1 / C,5", [0; 5]), ("A,2 / B,1 / C,5", [0, 0, 0, 1, 0])]);
    let live = of_code(
        "SELECT * FROM (SELECT * FROM t QUALIFY row_number() OVER (PARTITION BY id ORDER BY at DESC) = 1) WHERE v <> 'b'",
    );
    let cases =
        [("B,1,d / C,5,e", [0; 5]), ("A,2,c / B,1,d / C,5,e", [0; 5]), ("A,2,b / B,1,d / C,5,e", [0, 0, 1, 0, 0])];
    assert_counts(&live, "id,at,v", &cases);
    let doubled = try_compare(&of_code("SELECT * FROM t UNION ALL SELECT * FROM t"), &table(ORDERS));
    assert!(doubled.unwrap_err().to_string().starts_with("This code multiplies rows"));
}

#[test]
fn columns_meet_by_name_and_the_rest_are_named() {
    let run = run(ORDERS, latest(json!({})));
    let report = compare(&run, ",AT,Id,rn / 0,2,A,1 / 1,1,B,1 / 2,5,C,1");
    assert_eq!(report.verdict, "The output is right in the 2 columns compared: it has the 3 rows that it should.");
    let notes = [
        "Only in the input, so not compared: v.",
        "Only in the output, so not compared: rn.",
        "An index from pandas, so not compared: _c0.",
    ];
    assert_eq!(report.notes, notes);

    let headless =
        support::open_with("A,2,b\nB,1,d\nC,5,e", &serde_json::from_value(json!({ "header": false })).unwrap());
    assert!(try_compare(&run, &headless.unwrap()).unwrap().matches);
    for (output, words) in [("at,v / 2,b", r#"no column "id""#), ("x,y / 1,2", "no column to compare")] {
        assert!(try_compare(&run, &table(output)).unwrap_err().to_string().contains(words), "{output}");
    }
}

#[test]
fn a_column_that_differs_everywhere_is_named_and_can_be_left_out() {
    let (run, output) = (run(ORDERS, latest(json!({}))), table("id,at,v / A,2,now / B,1,now / C,5,now"));
    let report = try_compare(&run, &output).unwrap();
    assert_eq!(report.differing_columns, ["v"]);
    assert_eq!(
        report.notes,
        ["Every row of the output differs from the input only in v. Apart from that, the output is right."]
    );
    let without =
        |column: &str| finish(compare_output(&run, &output, &OutputOptions { ignore: Some(vec![column.into()]) }));
    assert!(without("id").is_err_and(|error| error.to_string().contains("part of the key")));
    let (report, _) = without("v").unwrap();
    assert!(report.matches);
}
