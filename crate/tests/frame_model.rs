//! The executor keeps row numbers, sorts late or never, and shares work. It is checked against a plain model that
//! copies and sorts whole rows at each step, and against the recipes that say the same.

use std::cmp::Ordering;

use dedup_engine::code::read::CodeRun;
use dedup_engine::engine::run::Run;
use dedup_engine::engine::verdicts::{ARBITRARY, Fate};
use dedup_engine::error::ErrorCode;
use dedup_engine::work::finish;
use proptest::prelude::*;
use serde_json::json;

use crate::support;

/// The columns `id`, `k`, `v` and `x`. The id is the row's number in the table.
type Row = [Option<i64>; 4];
const K: usize = 1;
const V: usize = 2;
const X: usize = 3;

#[derive(Debug, Clone, Copy)]
enum Step {
    Filter,
    DropDuplicates,
    Best { has_ties: bool, most: usize },
    SortAndDrop,
    Lag,
    Sliding { from: i64, to: i64, is_sum: bool },
    GroupByMax,
    JoinBack,
    AntiJoin,
    Union,
    Limit(usize),
}

const BY_V: &str = "Window.partitionBy('k').orderBy(F.desc('v'))";

impl Step {
    fn code(self) -> String {
        match self {
            Self::Filter => "df.filter('x > 0')".into(),
            Self::DropDuplicates => "df.dropDuplicates(['v'])".into(),
            Self::Best { has_ties, most } => {
                let rank = if has_ties { "rank" } else { "row_number" };
                format!("df.withColumn('n', F.{rank}().over({BY_V})).filter('n <= {most}').drop('n')")
            }
            Self::SortAndDrop => "df.orderBy('x', F.desc('id')).dropDuplicates(['k'])".into(),
            Self::Lag => format!("df.withColumn('x', F.lag('x').over({BY_V}))"),
            Self::Sliding { from, to, is_sum } => {
                format!(
                    "df.withColumn('x', F.{}('x').over({BY_V}.rowsBetween({from}, {to})))",
                    ["min", "sum"][usize::from(is_sum)]
                )
            }
            Self::GroupByMax => {
                "df.groupBy('k').agg(F.max(F.struct('v', 'id', 'x')).alias('s')).select('s.id', 'k', 's.v', 's.x')"
                    .into()
            }
            Self::JoinBack => {
                "df.join(df.groupBy('k').agg(F.max('v').alias('v')), ['k', 'v'], 'semi').select('id', 'k', 'v', 'x')"
                    .into()
            }
            Self::AntiJoin => "df.join(t.filter('x = 0'), 'v', 'anti').select('id', 'k', 'v', 'x')".into(),
            Self::Union => "df.union(t.filter('v = 1'))".into(),
            Self::Limit(most) => format!("df.limit({most})"),
        }
    }

    fn apply(self, mut rows: Vec<Row>, table: &[Row]) -> Vec<Row> {
        let firsts = |rows: &[Row], key: usize| {
            let is_first = |(place, row): &(usize, &Row)| rows[..*place].iter().all(|other| other[key] != row[key]);
            Vec::from_iter(rows.iter().enumerate().filter(is_first).map(|(_, row)| *row))
        };
        let windowed = |mut rows: Vec<Row>, each: &dyn Fn(&[Row], usize) -> Option<Row>| {
            rows.sort_by(|a, b| a[K].cmp(&b[K]).then(b[V].cmp(&a[V])));
            let partitions = rows.chunk_by(|a, b| a[K] == b[K]);
            Vec::from_iter(partitions.flat_map(|rows| (0..rows.len()).filter_map(move |place| each(rows, place))))
        };
        let null_last = |mut rows: Vec<Row>, key: usize| {
            rows.sort_by_key(|row| row[key].is_none());
            rows
        };
        let with_x = |[id, k, v, _]: Row, x| Some([id, k, v, x]);
        let best_v = |rows: &[Row], key| rows.iter().filter(|row| row[K] == key).filter_map(|row| row[V]).max();
        match self {
            Self::Filter => rows.into_iter().filter(|row| row[X] > Some(0)).collect(),
            Self::DropDuplicates => null_last(firsts(&rows, V), V),
            Self::Best { has_ties, most } => windowed(rows, &|rows, place| {
                let before = if has_ties { rows.iter().filter(|row| row[V] > rows[place][V]).count() } else { place };
                (before < most).then_some(rows[place])
            }),
            Self::SortAndDrop => {
                rows.sort_by(|a, b| a[X].cmp(&b[X]).then(b[0].cmp(&a[0])));
                null_last(firsts(&rows, K), K)
            }
            Self::Lag => {
                windowed(rows, &|rows, place| with_x(rows[place], place.checked_sub(1).and_then(|it| rows[it][X])))
            }
            Self::Sliding { from, to, is_sum } => windowed(rows, &|rows, place| {
                let frame = (from..=to).filter_map(|offset| rows.get(place.checked_add_signed(offset as isize)?)?[X]);
                with_x(rows[place], frame.reduce(|a, b| if is_sum { a + b } else { a.min(b) }))
            }),
            Self::GroupByMax => {
                let best_first = |a: &Row, b: &Row| -> Ordering { (b[V], b[0], b[X]).cmp(&(a[V], a[0], a[X])) };
                rows.sort_by(|a, b| a[K].cmp(&b[K]).then(best_first(a, b)));
                firsts(&rows, K)
            }
            Self::JoinBack => rows
                .iter()
                .copied()
                .filter(|row| row[K].is_some() && row[V].is_some() && row[V] == best_v(&rows, row[K]))
                .collect(),
            Self::AntiJoin => {
                let is_processed =
                    |row: &Row| table.iter().any(|it| it[X] == Some(0) && it[V].is_some() && it[V] == row[V]);
                rows.into_iter().filter(|row| !is_processed(row)).collect()
            }
            Self::Union => rows.into_iter().chain(table.iter().copied().filter(|row| row[V] == Some(1))).collect(),
            Self::Limit(most) => rows.into_iter().take(most).collect(),
        }
    }
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    use Step::*;
    let plain = [Filter, DropDuplicates, SortAndDrop, Lag, GroupByMax, JoinBack, AntiJoin, Union, Limit(5)];
    let step = prop_oneof![
        5 => prop::sample::select(plain.to_vec()),
        1 => (any::<bool>(), 1..3usize).prop_map(|(has_ties, most)| Best { has_ties, most }),
        1 => (-3..3i64, 0..3i64, any::<bool>()).prop_map(|(from, width, is_sum)| Sliding { from, to: from + width, is_sum }),
    ];
    prop::collection::vec(step, 1..5)
}

/// The first row has no null, so that each column is of whole numbers.
fn tables() -> impl Strategy<Value = Vec<Row>> {
    let cells = prop::array::uniform3(prop::option::weighted(0.85, 0..4i64));
    prop::collection::vec(cells, 0..24).prop_map(|rows| {
        (0..).zip([[Some(1); 3]].into_iter().chain(rows)).map(|(id, [k, v, x])| [Some(id), k, v, x]).collect()
    })
}

fn csv(rows: &[Row]) -> String {
    let line = |row: &Row| row.map(|cell| cell.map_or(String::new(), |number| number.to_string())).join(",") + "\n";
    format!("id,k,v,x\n{}", String::from_iter(rows.iter().map(line)))
}

fn pyspark(code: &str, table: &str) -> CodeRun {
    support::run_code(code, &[("t", table)], json!({ "language": "pyspark" }))
}

fn run_of(code: &CodeRun) -> &Run {
    assert_eq!(code.error.as_ref().map(ToString::to_string), None);
    &code.output().unwrap().run
}

fn check_against_model(table: &[Row], steps: &[Step]) {
    let lines = String::from_iter(steps.iter().map(|step| format!("df = {}\n", step.code())));
    let code = pyspark(&format!("df = t\n{lines}"), &csv(table));
    let (run, expected) = (run_of(&code), steps.iter().fold(table.to_vec(), |rows, step| step.apply(rows, table)));
    let spelled = |row: &Row| row.map(|cell| cell.map(|number| number.to_string())).to_vec();
    assert_eq!(support::rows(&finish(code.output_table()).unwrap()), Vec::from_iter(expected.iter().map(spelled)));
    for row in 0..table.len() {
        let is_kept = expected.iter().any(|kept| kept[0] == Some(row as i64));
        assert_eq!(run.verdicts.fates[row].is_kept(), is_kept, "row {row}");
        let place = finish(run.trace.as_ref().unwrap().output_row(row)).unwrap();
        assert!(!is_kept || expected[place.unwrap()][0] == Some(row as i64), "row {row}");
    }
}

proptest! {
    #![proptest_config(support::seeded(150))]

    #[test]
    fn steps_give_the_rows_of_the_model_in_its_order(table in tables(), steps in steps()) {
        check_against_model(&table, &steps);
    }

    #[test]
    fn code_gives_the_verdicts_of_its_recipe(table in tables(), which in 0..4usize) {
        let order = json!([{ "column": "v", "direction": "desc" }]);
        let (code, recipe) = [
            ("df.dropDuplicates(['k'])".into(), json!({ "strategy": "dropDuplicates", "keys": ["k"] })),
            ("df.filter('x > 0').dropDuplicates(['k'])".into(), json!({ "strategy": "dropDuplicates", "keys": ["k"], "where": "x > 0" })),
            (Step::Best { has_ties: false, most: 1 }.code(), json!({ "strategy": "window", "keys": ["k"], "orderBy": order })),
            (Step::Best { has_ties: true, most: 1 }.code(), json!({ "strategy": "window", "function": "rank", "keys": ["k"], "orderBy": order })),
        ][which].clone();
        let code = pyspark(&format!("df = t\ndf = {code}"), &csv(&table));
        let (own, other) = (run_of(&code), support::run(&support::open(csv(&table)).unwrap(), None, recipe).unwrap());
        prop_assert_eq!(own.summary(), other.summary());
        let [own, other] = [&own.verdicts, &other.verdicts].map(|it| (&it.fates, &it.related, &it.flags));
        prop_assert_eq!(own, other);
    }
}

#[test]
fn a_table_of_many_slices_sorts_as_the_model_does() {
    let table = Vec::from_iter((0..9_000).map(|id| [id, id % 2, id * 7919 % 1009, id % 5].map(Some)));
    check_against_model(&table, &[Step::Lag, Step::Filter, Step::Limit(4_500)]);
}

const ORDERS: &str = "k,v,x\na,1,p\na,2,q\nb,5,r\nb,5,s\n,3,t\n";

/// Each row's fate, with its related row, and `?` for an arbitrary survivor.
fn fates(code: &str) -> String {
    let code = pyspark(code, ORDERS);
    let verdicts = &run_of(&code).verdicts;
    let word = |(row, fate): (usize, &Fate)| {
        let related = verdicts.related_row(row).map(|row| format!(":{row}")).unwrap_or_default();
        format!("{fate:?}{related}{}", if verdicts.has(row, ARBITRARY) { "?" } else { "" })
    };
    Vec::from_iter(verdicts.fates.iter().enumerate().map(word)).join(" ")
}

#[test]
fn a_dropped_row_is_related_to_the_row_that_beat_it() {
    let latest = "latest = t.groupBy('k').agg(F.max('v').alias('v'))\n";
    for (code, expected) in [
        ("out = t.select('k', 'v').distinct()", "Kept Kept Kept Tied:2 Kept"),
        ("out = t.dropDuplicates(['k', 'v'])", "Kept Kept Kept? Tied:2 Kept"),
        ("out = t.select('k').distinct().join(t, 'k')", "Kept Kept Kept Kept Filtered"),
        ("out = t.groupBy('k').count()", "Kept Duplicate:0 Kept Duplicate:2 Kept"),
        ("out = t.groupBy('k').agg(F.max_by('x', 'v'))", "Superseded:1 Kept Tied:3 Kept? Kept"),
        (&format!("{latest}out = t.join(latest, ['k', 'v'])"), "Superseded:1 Kept Kept Kept Filtered"),
        (&format!("{latest}out = latest.join(t, ['k', 'v'])"), "Superseded:1 Kept Kept Kept Filtered"),
        (
            "out = t.withColumn('m', F.max('v').over(Window.partitionBy('k'))).filter('v = m')",
            "Superseded:1 Kept Kept Kept:2 Kept",
        ),
        (
            &format!("out = t.withColumn('n', F.row_number().over({BY_V})).filter('n > 1')"),
            "Kept Filtered Filtered Kept Filtered",
        ),
        (
            "out = t.filter('k IS NOT NULL').dropDuplicates(['k']).union(t.filter('k IS NULL'))",
            "Kept? Tied:0 Kept? Tied:2 Kept",
        ),
        ("out = t.select(F.explode(F.array('k', 'k'))).distinct()", "Kept Tied:0 Kept Tied:2 Kept"),
        (
            "out = t.alias('a').join(t.alias('b'), F.expr('a.k = b.k AND a.v < b.v'), 'anti')",
            "Superseded:1 Kept Kept Kept:2 Kept",
        ),
        ("out = t.join(t.filter('v = 2'), 'k', 'anti')", "Processed:1 Processed:1 Kept Kept:2 Kept"),
    ] {
        assert_eq!(fates(code), expected, "{code}");
    }
}

#[test]
fn the_job_has_the_key_and_the_order_of_the_main_step() {
    let best = format!("df.withColumn('n', F.row_number().over({BY_V})).filter('n = 1').groupBy('x').count()");
    for (source, key) in
        [("t.distinct()", "k"), ("t.union(t).join(t.select('v'), 'v')", "k"), ("t.withColumn('k', F.upper('k'))", "k_")]
    {
        let code = pyspark(&format!("df = {source}\nout = {best}"), ORDERS);
        let (run, summary) = (run_of(&code), run_of(&code).summary());
        assert_eq!((&run.recipe.keys[0][..], summary.keys, summary.repeated_keys), (key, 3, 2), "{source}");
        assert_eq!(summary.readings[0].column, "v");
    }
}

#[test]
fn the_longest_chains_run() {
    for step in [
        "withColumn('v', F.col('v') % 7)",
        "dropDuplicates(['x'])",
        "union(t)",
        &format!("withColumn('v', F.max('v').over({BY_V}))"),
    ] {
        let code = pyspark(&format!("df = t\nfor _ in range(190): df = df.{step}"), ORDERS);
        assert_eq!(run_of(&code).summary().kept, 5, "{step}");
        assert!(finish(code.output_table()).unwrap().rows >= 5, "{step}");
    }
}

#[test]
fn a_failing_value_names_its_line_and_its_row_in_the_table() {
    let code =
        pyspark("df = t.filter('v > 2').union(t.filter('v = 2'))\ndf = df.select(F.expr('1 / (v - 2)'))", ORDERS);
    let error = code.error.unwrap();
    let position = error.position();
    assert_eq!((error.code(), position.place.unwrap().line(), position.row), (ErrorCode::InvalidCode, 2, Some(1)));
}

#[test]
fn too_many_rows_are_refused() {
    let table = csv(&Vec::from_iter((0..5_000).map(|id| [Some(id), Some(1), None, None])));
    let refusal = |code, table| pyspark(code, table).error.unwrap().to_string();
    assert_eq!(refusal("out = t.join(t, 'k')", &table), "Line 1: This passes the limit of 20,000,000 rows.");
    assert_eq!(
        refusal("for _ in range(40): t = t.union(t)", ORDERS),
        "Line 1: This passes the limit of 1,000,000 rows."
    );
}
