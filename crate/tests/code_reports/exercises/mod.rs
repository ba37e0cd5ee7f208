//! Marking: right answers pass, those that are right by luck fail, and the feedback names the cause.

mod batch;
mod model;
mod streams;
mod teachers;

use dedup_engine::error::Result;
use dedup_engine::report::exercise::{MarkingInfo, mark};
use dedup_engine::work::finish;
use serde_json::{Value, json};

use super::{each, language_of};
use crate::support;

/// `tables` are `t` and then `u`, with ` / ` between their lines.
struct Exercise<'a> {
    tables: &'a [&'a str],
    solution: &'a str,
    /// Its other members.
    rest: Value,
}

impl<'a> Exercise<'a> {
    fn new(tables: &'a [&'a str], solution: &'a str) -> Self {
        Self { tables, solution, rest: json!({}) }
    }

    fn with(self, rest: Value) -> Self {
        Self { rest, ..self }
    }

    fn mark(&self, answer: &str, hidden: bool) -> Result<MarkingInfo> {
        let open = |table: &&str| support::open(table.replace(" / ", "\n") + "\n").unwrap();
        let tables = Vec::from_iter(["t", "u"].map(String::from).into_iter().zip(self.tables.iter().map(open)));
        let mut exercise = self.rest.clone();
        exercise["solution"] = json!({ language_of(self.solution): self.solution });
        let options = json!({ "language": language_of(answer), "exercise": exercise, "hidden": hidden });
        finish(mark(answer, &tables, &serde_json::from_value(options).unwrap()))
    }

    fn submit(&self, answer: &str) -> MarkingInfo {
        self.mark(answer, true).unwrap()
    }

    fn accepts(&self, answers: &[&str]) {
        each(answers, |answer| {
            let marking = self.submit(answer);
            assert!(marking.passed, "{answer}\n{}", json!(marking));
        });
    }

    /// Each answer passes Run, and Submit names this kind of mistake with so many rows.
    fn sees_through(&self, answers: &[(&str, &str, usize)]) {
        each(answers, |&(answer, kind, rows)| {
            assert!(self.mark(answer, false).unwrap().passed, "{answer} fails on the given rows");
            let marking = self.submit(answer);
            let size = marking.smallest.as_ref().map(|it| it.tables.iter().map(|table| table.rows.len()).sum());
            let found = (marking.mistake.as_ref().map(|mistake| mistake.kind), size);
            assert_eq!(found, (Some(kind), Some(rows)), "{answer}\n{}", json!(marking));
        });
    }

    /// The title and the text of the mistake.
    fn says(&self, answer: &str) -> String {
        let mistake = self.submit(answer).mistake.unwrap_or_else(|| panic!("no mistake in {answer}"));
        format!("{}: {}", mistake.title, mistake.text)
    }
}

/// Each id's first row in this order.
fn best(function: &str, order: &str) -> String {
    format!("SELECT * FROM t QUALIFY {function}() OVER (PARTITION BY id ORDER BY {order}) = 1")
}
