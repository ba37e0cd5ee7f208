//! Computed columns, filters, null keys, deletes and filled gaps, against models that do one thing at a time.

use std::rc::Rc;

use dedup_engine::engine::run::Run;
use dedup_engine::engine::verdicts::Verdict;
use dedup_engine::read::ReadOptions;
use dedup_engine::table::Table;
use dedup_engine::work::finish;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::support::{open, open_with, run, seeded};

/// A key, a rank, and two more cells.
type Row = [Option<u8>; 4];

fn spelled(cell: Option<u8>) -> String {
    cell.map_or("\"\"".into(), |cell| cell.to_string())
}

fn table(rows: &[Row]) -> Rc<Table> {
    let lines = String::from_iter(rows.iter().map(|row| row.map(spelled).join(",") + "\n"));
    open_with(format!("k,n,a,b\n{lines}"), &ReadOptions { footer_lines: Some(0), ..Default::default() }).unwrap()
}

fn rows() -> impl Strategy<Value = Vec<Row>> {
    prop::collection::vec(prop::array::uniform4(prop::option::weighted(0.7, 1..4u8)), 1..16)
}

fn verdicts(run: &Run) -> Vec<Verdict> {
    let checked =
        |row| Some(finish(run.explain(row)).unwrap()).filter(|why| why.text.ends_with('.')).unwrap().badge.verdict;
    (0..run.job.table.rows).map(checked).collect()
}

fn with(mut recipe: Value, more: Value) -> Value {
    recipe.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    recipe
}

/// `where`, `nullKeys` and `deleteWhen`: each is there or not.
#[derive(Debug, Clone, Copy)]
struct Conditions([bool; 3]);

impl Conditions {
    fn settings(self) -> Value {
        let [filters, passes, deletes] = self.0;
        json!({
            "computed": { "is_last": "b = '3'" }, "where": filters.then_some("a <> '1'"),
            "nullKeys": if passes { "keep" } else { "group" }, "deleteWhen": deletes.then_some("is_last"),
        })
    }

    fn filters(self, row: &Row) -> bool {
        self.0[0] && row[2].is_none_or(|cell| cell == 1)
    }

    fn takes_part(self, row: &Row) -> bool {
        !self.filters(row) && (!self.0[1] || row[0].is_some())
    }

    /// `plain` is the row's verdict among those that take part.
    fn verdict(self, row: &Row, plain: impl FnOnce() -> Verdict) -> Verdict {
        match if self.takes_part(row) { plain() } else { Verdict::Kept } {
            _ if self.filters(row) => Verdict::Filtered,
            Verdict::Kept if self.0[2] && row[3] == Some(3) => Verdict::Deleted,
            verdict => verdict,
        }
    }
}

fn conditions() -> impl Strategy<Value = Conditions> {
    any::<[bool; 3]>().prop_map(Conditions)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_batch_treats_the_rows_that_take_part_as_if_they_were_alone(
        (rows, done, conditions) in (rows(), rows(), conditions()),
        strategy in select(vec![
            json!({ "strategy": "dropDuplicates" }),
            json!({ "strategy": "window", "function": "rank" }),
            json!({ "strategy": "window", "businessKey": ["n"] }),
            json!({ "strategy": "antiJoin", "nullSafe": true }),
            json!({ "strategy": "antiJoin", "dedupeNew": true }),
        ]),
    ) {
        let (recipe, done) = (with(strategy, json!({ "keys": ["k"], "orderBy": [{ "column": "n" }] })), table(&done[..1]));
        let found = run(&table(&rows), Some(&done), with(recipe.clone(), conditions.settings()))?;
        let alone = run(&table(&Vec::from_iter(rows.iter().copied().filter(|row| conditions.takes_part(row)))), Some(&done), recipe)?;
        let mut plain = verdicts(&alone).into_iter();
        let expected = Vec::from_iter(rows.iter().map(|row| conditions.verdict(row, || plain.next().unwrap())));
        prop_assert_eq!(verdicts(&found), expected);
        let [found, alone] = [found, alone].map(|run| run.summary()).map(|it| (it.keys, it.repeated_keys, it.lost_keys, it.matched_ids));
        prop_assert_eq!(found, alone);
    }

    #[test]
    fn in_a_stream_the_other_rows_touch_neither_state_nor_the_watermark(
        (rows, conditions, size) in (rows(), conditions(), 1..4usize),
        strategy in select(vec![
            json!({ "strategy": "dropDuplicates" }),
            json!({ "strategy": "dropDuplicatesWithinWatermark" }),
            json!({ "strategy": "groupByFirst" }),
            json!({ "strategy": "mapGroupsWithState", "keep": "latest", "timeout": "0 seconds" }),
            json!({ "strategy": "antiJoin", "retention": "1 second" }),
        ]),
    ) {
        let stream = json!({ "batches": { "rows": size }, "eventTime": "n", "format": "epochSeconds", "delay": "0 seconds" });
        let recipe = with(strategy, json!({ "keys": ["k"], "stream": stream }));
        let found = run(&table(&rows), None, with(recipe.clone(), conditions.settings()))?;
        // A row with a key of its own and no time holds a place in its batch, and sways nothing.
        let inert = |(at, row): (usize, &Row)| if conditions.takes_part(row) { *row } else { [Some(100 + at as u8), None, None, None] };
        let plain = verdicts(&run(&table(&Vec::from_iter(rows.iter().enumerate().map(inert))), None, recipe)?);
        let expected = Vec::from_iter(rows.iter().zip(plain).map(|(row, plain)| conditions.verdict(row, || plain)));
        prop_assert_eq!(verdicts(&found), expected);
        let timeline = found.timeline()?;
        let mut emitted = Vec::from_iter((0..timeline.figures.len()).flat_map(|batch| timeline.emitted_rows(&found.verdicts, batch)));
        emitted.sort_unstable();
        emitted.dedup();
        prop_assert_eq!(emitted, found.verdicts.kept_rows());
    }

    #[test]
    fn a_gap_takes_the_first_value_in_the_sorted_window(rows in rows(), conditions in conditions()) {
        let recipe = json!({ "strategy": "fillGaps", "keys": ["k"], "orderBy": [{ "column": "n", "direction": "desc" }] });
        let settings = with(conditions.settings(), json!({ "deleteWhen": conditions.0[2].then_some("b = '3'") }));
        let found = run(&table(&rows), None, with(recipe, settings))?;
        for (at, row) in rows.iter().enumerate().filter(|(_, row)| conditions.takes_part(row)) {
            let mut window = Vec::from_iter((0..rows.len()).filter(|&it| rows[it][0] == row[0] && conditions.takes_part(&rows[it])));
            window.sort_by_key(|&it| std::cmp::Reverse(rows[it][1]));
            let why = finish(found.explain(at)).unwrap();
            if window[0] != at {
                prop_assert_eq!((why.related_row, why.filled), (Some(window[0]), Vec::new()));
                continue;
            }
            let donors = [0, 1, 2, 3].map(|column| *window.iter().find(|&&it| rows[it][column].is_some()).unwrap_or(&at));
            let filled: Row = std::array::from_fn(|column| rows[donors[column]][column]);
            let is_tied = |column: usize| window.iter().any(|&it| {
                rows[it][1] == rows[donors[column]][1] && rows[it][column].is_some() && rows[it][column] != filled[column]
            });
            let deleted = conditions.0[2] && filled[3] == Some(3);
            prop_assert_eq!(why.badge.verdict, if deleted { Verdict::Deleted } else { Verdict::Kept });
            prop_assert_eq!(why.badge.arbitrary, (0..4).any(is_tied));
            let named = Vec::from_iter(why.filled.iter().filter(|cell| cell.column != "is_last").map(|cell| (&*cell.column, cell.row)));
            prop_assert_eq!(named, Vec::from_iter(["k", "n", "a", "b"].into_iter().zip(donors).filter(|&(_, donor)| donor != at)));
        }
    }
}

const ORDERS: &str =
    "id,amount,at,op\nA,5,2024-03-01,u\nA,n/a?,never,beat\nA,7,2024-03-02,u\nB,9,2024-03-01,u\nB,x,2024-03-02,d\n";

fn kept(settings: Value) -> Result<Vec<u32>, String> {
    let recipe = with(json!({ "strategy": "dropDuplicates", "keys": ["id"] }), settings);
    let at =
        |error: dedup_engine::error::Error| format!("{}: {error}", error.position().setting.as_deref().unwrap_or("?"));
    run(&open(ORDERS).unwrap(), None, recipe).map(|run| run.verdicts.kept_rows()).map_err(at)
}

#[test]
fn a_row_that_never_gets_to_a_step_cannot_fail_it() {
    let latest = json!({ "strategy": "window", "orderBy": [{ "column": "at", "direction": "desc" }] });
    let number = json!({ "n": "cast(amount AS int)" });
    assert_eq!(kept(with(latest, json!({ "where": "op <> 'beat'" }))), Ok(vec![2, 4]));
    assert_eq!(kept(json!({ "computed": number, "where": "op = 'u'", "keys": ["n"] })), Ok(vec![0, 2, 3]));
    assert_eq!(kept(json!({ "computed": number, "where": "op = 'u' AND n > 5" })), Ok(vec![2, 3]));
    assert_eq!(kept(json!({ "deleteWhen": "cast(amount AS int) > 5" })), Ok(vec![0]));
    let stream = json!({ "batches": { "rows": 2 } });
    assert_eq!(kept(json!({ "deleteWhen": "cast(amount AS int) > 5", "stream": stream })), Ok(vec![0]));
}

#[test]
fn computed_columns_may_come_in_any_order() {
    assert_eq!(kept(json!({ "computed": { "a": "coalesce(z, id)", "z": "op" }, "keys": ["a"] })), Ok(vec![0, 1, 4]));
}

#[test]
fn a_question_about_a_condition_has_a_place_for_its_answer() {
    let table = open("id,day\nA,01/02/2024\nB,02/01/2024\n").unwrap();
    let kept = |settings| {
        let recipe = json!({ "strategy": "window", "keys": ["id"], "orderBy": [{ "column": "id" }], "where": "day > date '2024-01-15'" });
        run(&table, None, with(recipe, settings))
            .map(|run| run.verdicts.kept_rows())
            .map_err(|error| error.choices().len())
    };
    assert_eq!(kept(json!({})), Err(2));
    assert_eq!(kept(json!({ "readAs": { "day": { "format": "dayFirst" } } })), Ok(vec![0]));
    assert_eq!(kept(json!({ "orderBy": [{ "column": "day", "format": "monthFirst" }] })), Ok(vec![1]));
}

#[test]
fn an_error_names_its_setting() {
    let stream = json!({ "batches": { "rows": 2 } });
    for (settings, start, part) in [
        (json!({ "computed": { "n": "cast(amount AS int)" } }), "computed.n", "ow 2"),
        (json!({ "computed": { "ID": "op" } }), "computed.ID", "has the name of the column \"id\""),
        (json!({ "computed": { " ": "op" } }), "computed. ", "needs a name"),
        (json!({ "computed": { "a": "b", "b": "a" } }), "computed.a", "may not use itself"),
        (json!({ "where": "opp = 'u'" }), "where", "opp"),
        (json!({ "deleteWhen": "cast(id AS int) > 5" }), "deleteWhen", "ow 1"),
        (json!({ "deleteWhen": "cast(id AS int) > 5", "stream": stream }), "deleteWhen", "ow 1"),
    ] {
        let error = kept(settings).unwrap_err();
        assert!(error.starts_with(&format!("{start}: ")) && error.contains(part), "{error}");
    }
}

#[test]
fn reasons_quote_the_condition_and_its_cells() {
    let recipe = json!({
        "strategy": "fillGaps", "keys": ["id"], "orderBy": [{ "column": "n", "direction": "desc" }],
        "where": "n > 0", "nullKeys": "keep", "deleteWhen": "op = 'd'",
    });
    let run =
        run(&open("id,n,mail,op\nA,1,a@x,u\nA,2,,u\nA,0,,u\n,1,,u\nB,1,,u\nB,2,,d\n").unwrap(), None, recipe).unwrap();
    let endings = [
        "It gives row 2 its mail.",
        "Row 1 gives it mail.",
        "Filtered out. n > 0 is not true for n \"0\".",
        "a row with a null in its key is compared with no other.",
        "Row 6 is itself deleted.",
        "op = 'd' is true for op \"d\".",
    ];
    for (row, ending) in endings.into_iter().enumerate() {
        assert!(finish(run.explain(row)).unwrap().text.ends_with(ending), "{}", finish(run.explain(row)).unwrap().text);
    }
}
