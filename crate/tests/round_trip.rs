//! A recipe's short code, read back, keeps the same rows. So does the recipe that is made from that code.

use std::rc::Rc;

use dedup_engine::code::Language;
use dedup_engine::code::generate::{self, CodeForm, CodeOptions};
use dedup_engine::code::read::CodeRun;
use dedup_engine::engine::run::Run;
use dedup_engine::table::Table;
use dedup_engine::work::finish;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::support;

const HEADER: [&str; 6] = ["id", "from", "version", "seen at", "price", "op"];

fn file() -> impl Strategy<Value = String> {
    let cells = [
        &["A", "a ", "B", "007", "7", ""][..],
        &["web", "app", "say \"hi\", then", ""],
        &["9", "10", "-1", "2", ""],
        &["2024-03-01 10:00:00", "2024-03-01 10:00:30", "2024-03-01 10:05:00", "2024-03-01 09:59:00"],
        &["1.5", "10.25", "2", ""],
        &["c", "u", "d"],
    ];
    let rows = prop::collection::vec(cells.map(select), 2..12);
    (rows, 0..4).prop_map(|(rows, form)| {
        let quoted = |cell: &&str| {
            if cell.contains('"') { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell.to_string() }
        };
        let line = |row: &[&str; 6]| Vec::from_iter(row.iter().map(quoted)).join(if form == 1 { ";" } else { "," });
        let object = |row: &[&str; 6]| {
            let member =
                |(name, cell): (&&str, &&str)| (name.to_string(), json!(Some(cell).filter(|it| !it.is_empty())));
            Value::Object(HEADER.iter().zip(row).map(member).collect()).to_string()
        };
        let lines = match form {
            2 => Vec::from_iter(rows.iter().map(object)),
            _ => [HEADER].iter().chain(&rows).map(line).collect(),
        };
        format!("{}{}\n", if form == 3 { "Orders of March\n\n" } else { "" }, lines.join("\n"))
    })
}

fn recipe() -> impl Strategy<Value = Value> {
    let orders = [
        json!([{ "column": "version", "direction": "desc" }]),
        json!([{ "column": "seen at", "direction": "desc" }, { "column": "price", "nulls": "last" }]),
        json!([{ "column": "version", "type": "text" }]),
        json!([{ "completeness": [], "direction": "desc" }]),
    ];
    let stream = json!({ "batches": { "rows": 2 }, "eventTime": "seen at", "delay": "1 minute" });
    let ways = [
        json!({ "strategy": "dropDuplicates" }),
        json!({ "strategy": "window" }),
        json!({ "strategy": "window", "function": "rank" }),
        json!({ "strategy": "fillGaps" }),
        json!({ "strategy": "groupByFirst" }),
        json!({ "strategy": "antiJoin", "keys": ["id"] }),
        json!({ "strategy": "antiJoin", "keys": ["id"], "dedupeNew": true, "nullSafe": true }),
        json!({ "strategy": "dropDuplicates", "stream": stream }),
        json!({ "strategy": "dropDuplicatesWithinWatermark", "stream": stream }),
        json!({ "strategy": "groupByFirst", "stream": { "batches": { "rows": 3 } } }),
    ];
    let keys = [
        json!({ "keys": ["id"] }),
        json!({ "keys": ["id", "from"] }),
        json!({ "keys": ["id", "seen at"] }),
        json!({ "keys": [] }),
        json!({ "keys": ["id"], "match": { "trim": true, "ignoreCase": true } }),
        json!({ "keys": ["id"], "nullKeys": "keep" }),
        json!({ "keys": ["short"], "computed": { "short": "upper(left(id, 1))" } }),
    ];
    let conditions =
        [json!({}), json!({}), json!({ "where": "version > 1 OR op = 'c'" }), json!({ "deleteWhen": "op = 'd'" })];
    let parts = (select(orders.to_vec()), select(keys.to_vec()), select(conditions.to_vec()), select(ways.to_vec()));
    parts.prop_map(|(order, keys, conditions, way)| {
        let parts = [json!({ "orderBy": order }), keys, conditions, way];
        Value::Object(parts.iter().flat_map(|part| part.as_object().unwrap().clone()).collect())
    })
}

fn check(run: &Run, tables: &[(String, Rc<Table>)], language: Language) -> Result<(), TestCaseError> {
    let (input_name, processed_name) = (Some("orders".into()), Some("done".into()));
    let options = CodeOptions { form: CodeForm::Short, input_name, processed_name, ..CodeOptions::default() };
    let text = finish(generate::code(run, language, options)).unwrap().text;
    let options = json!({ "language": format!("{language:?}").to_lowercase(), "ifStream": run.recipe.stream });
    let code = finish(CodeRun::new(text.clone(), tables, &serde_json::from_value(options).unwrap()));
    prop_assert!(code.error.is_none(), "{}\n{text}", code.error.unwrap());
    let read = &code.output().unwrap().run;
    prop_assert!(Rc::ptr_eq(read.job.table.stored(), tables[0].1.stored()), "it reads other rows\n{text}");
    prop_assert_eq!(read.verdicts.kept_rows(), run.verdicts.kept_rows(), "\n{}", text);

    // After a groupBy, the code's columns are no longer the table's.
    let is_regrouped = run.recipe.strategy.name == "groupByFirst" && run.recipe.delete_when.is_some();
    let Some(recipe) = finish(code.recipe()) else {
        prop_assert!(is_regrouped, "it gives no recipe\n{text}");
        return Ok(());
    };
    let again = finish(Run::new(tables[0].1.clone(), Some(tables[1].1.clone()), recipe)).unwrap();
    prop_assert_eq!(again.verdicts.kept_rows(), run.verdicts.kept_rows(), "\n{}", text);
    Ok(())
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { max_shrink_iters: 50, ..support::seeded(400) })]

    #[test]
    fn a_recipe_and_its_code_keep_the_same_rows(file in file(), recipe in recipe()) {
        let tables = [("orders", &*file), ("done", "id,by\nB,x\n7,y\n,z\n")];
        let tables = tables.map(|(name, text)| Some((name.to_string(), support::open(text).ok()?)));
        let [Some(orders), Some(done)] = tables else { return Err(TestCaseError::reject("opening it asks")) };
        let run = support::run(&orders.1, Some(&done.1), recipe).map_err(|_| TestCaseError::reject("it asks"))?;
        let tables = [orders, done];
        check(&run, &tables, Language::Pyspark)?;
        if run.timeline.is_none() {
            check(&run, &tables, Language::Sql)?;
        }
    }
}
