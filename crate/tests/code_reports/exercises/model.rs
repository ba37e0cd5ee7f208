//! On random samples, with nothing but a solution and data.

use std::collections::BTreeSet;

use proptest::prelude::*;
use serde_json::json;

use super::{Exercise, best};
use crate::support::{self, Rows};

fn sample() -> impl Strategy<Value = Rows> {
    let cell = |nulls: f64, most: u8, prefix: &'static str| {
        prop::option::weighted(1.0 - nulls, (2..most).prop_map(move |number| format!("{prefix}{number}")))
    };
    let row = (cell(0.03, 6, "k"), (2..14u8).prop_map(|number| Some(number.to_string())), cell(0.1, 5, "v"));
    prop::collection::vec(row.prop_map(|(id, version, value)| vec![id, version, value]), 2..9)
}

fn csv(rows: &[Vec<Option<String>>]) -> String {
    let line =
        |row: &Vec<Option<String>>| Vec::from_iter(row.iter().map(|cell| cell.as_deref().unwrap_or(""))).join(",");
    rows.iter().fold("id,version,value\n".into(), |text, row| text + &line(row) + "\n")
}

/// Without the marker: the rows that SQL gives, sorted.
fn output(code: &str, rows: &[Vec<Option<String>>]) -> Rows {
    let run = support::run_code(code, &[("t", &csv(rows))], json!({ "language": "sql" }));
    let mut rows = support::rows(&dedup_engine::work::finish(run.output_table()).unwrap());
    rows.sort();
    rows
}

proptest! {
    #![proptest_config(support::seeded(8))]

    #[test]
    fn answers_that_are_right_for_what_the_sample_promises_pass(rows in sample()) {
        let (table, solution) = (csv(&rows), best("row_number", "version DESC"));
        let mut answers = vec![
            best("row_number", "version DESC, value"),
            "SELECT id, top.* FROM (SELECT id, max(struct(version, value)) AS top FROM t GROUP BY id)".into(),
        ];
        let has_ties = BTreeSet::from_iter(rows.iter().map(|row| &row[..2])).len() < rows.len();
        if !has_ties && rows.iter().all(|row| row[0].is_some()) {
            answers.push("SELECT * FROM t a WHERE version = (SELECT max(version) FROM t b WHERE b.id = a.id)".into());
        }
        Exercise::new(&[&table], &solution).accepts(&Vec::from_iter(answers.iter().map(String::as_str)));
    }

    #[test]
    fn the_smallest_rows_go_wrong_and_none_can_be_left_out(rows in sample(), wrong in 0..3usize) {
        let (table, solution) = (csv(&rows), best("row_number", "version DESC, value"));
        let wrong = [
            best("row_number", "string(version) DESC, value"),
            best("dense_rank", "version DESC"),
            solution.replace("FROM t", "FROM t WHERE value <> 'v3'"),
        ][wrong].clone();
        let marking = Exercise::new(&[&table], &solution).submit(&wrong);
        prop_assume!(!marking.passed);
        let smallest = &marking.smallest.unwrap().tables[0].rows;
        prop_assert_ne!(output(&wrong, smallest), output(&solution, smallest));
        for row in (0..smallest.len()).filter(|_| smallest.len() > 1) {
            let fewer = [&smallest[..row], &smallest[row + 1..]].concat();
            prop_assert_eq!(output(&wrong, &fewer), output(&solution, &fewer));
        }
    }
}
