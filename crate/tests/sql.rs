//! What recordings from plain Spark can't show of the SQL reader: lines, dbt, notebooks, Delta's statements and limits.

use dedup_engine::code::read::{CodeRun, Use};
use dedup_engine::error::ErrorCode::{self, InvalidCode, MissingArgument, UnsupportedCode};
use dedup_engine::work::finish;
use serde_json::{Value, json};

use crate::support;

const TABLES: [(&str, &str); 2] = [("orders", "id,v\nA,1\nA,2\nB,3\nC,\n"), ("seen", "id\nB\n")];

fn run_with(source: &str, arguments: Value) -> CodeRun {
    support::run_code(source, &TABLES, json!({ "language": "sql", "arguments": arguments }))
}

fn run(source: &str) -> CodeRun {
    run_with(source, json!({}))
}

fn output(code: &CodeRun) -> String {
    assert_eq!(code.error, None, "{}", code.source);
    support::shown(&finish(code.output_table()).unwrap())
}

fn failure(source: &str) -> (ErrorCode, usize) {
    let error = run(source).error.unwrap_or_else(|| panic!("{source} ran"));
    (error.code(), error.position().place.unwrap().line())
}

#[test]
fn a_dropped_row_names_its_clause() {
    for (source, lines) in [
        ("SELECT *\nFROM orders\nWHERE\n  id NOT IN (\n SELECT id FROM seen)", [0, 0, 3, 0]),
        ("SELECT *\nFROM orders o\nWHERE v > 1\nAND NOT EXISTS (SELECT 1 FROM seen WHERE id = o.id)", [3, 0, 3, 3]),
        ("SELECT *\nFROM orders a\nWHERE v =\n (SELECT max(v) FROM orders b\n WHERE b.id = a.id)", [3, 0, 0, 3]),
        ("SELECT *\nFROM orders o,\nseen s\nWHERE o.id = s.id", [4, 4, 0, 4]),
        ("SELECT *\nFROM orders\nLEFT ANTI\nJOIN seen USING (id)\nORDER BY v DESC\nLIMIT 1", [6, 0, 3, 6]),
        ("SELECT\nDISTINCT id FROM orders\nEXCEPT\nSELECT id FROM seen", [0, 2, 3, 0]),
        ("{{ config(\n  a='b'\n) }}\n{# x\n#}\nSELECT * FROM {{ ref('orders') }}\nWHERE v > 1", [7, 0, 0, 7]),
        ("SET least = 1;\nSELECT *\nFROM orders WHERE\nv > ${least} LIMIT 1", [3, 0, 4, 3]),
        ("-- COMMAND ----------\n-- MAGIC %sql\n-- MAGIC DELETE FROM orders\n-- MAGIC WHERE v < 3", [4, 4, 0, 0]),
    ] {
        let code = run(source);
        let line = |row| json!(finish(code.output().unwrap().run.explain(row)).unwrap());
        let line = |row| Some(line(row)).filter(|it| it["verdict"] != "kept").map_or(json!(0), |it| it["line"].clone());
        assert_eq!(json!([0, 1, 2, 3].map(line)), json!(lines), "{source}");
    }
}

#[test]
fn an_expression_lies_where_it_is_written() {
    for item in [
        "(v + 1) * 2",
        "CAST(v AS decimal(5, 2))",
        "v::decimal(5, 2)",
        "NOT v IS NOT NULL",
        "v IN (1, (2))",
        "CASE WHEN v > 1 THEN 'a' END",
        "concat(trim(BOTH 'x' FROM id), array(id)[0])",
        "date_add(DATE '2024-01-01', -v)",
        "now() - INTERVAL 1 DAY",
    ] {
        let code = run(&format!("SELECT * FROM orders ORDER BY {item} DESC NULLS FIRST"));
        let written = |at: dedup_engine::error::Place| code.source[at.start[1] - 1..at.end[1] - 1].to_owned();
        let order = code.frames.iter().find_map(|frame| match &frame.op {
            dedup_engine::plan::frame::Op::Sort { order, .. } => Some([order[0].value.at(), order[0].at].map(written)),
            _ => None,
        });
        assert_eq!(order, Some([item.into(), format!("{item} DESC NULLS FIRST")]));
    }
}

#[test]
fn statements_give_their_rows() {
    for (source, expected) in [
        ("CREATE OR REPLACE TABLE a.b USING delta CLUSTER BY (id) AS SELECT DISTINCT id FROM orders", "id / A / B / C"),
        ("USE CATALOG main; INSERT OVERWRITE TABLE b PARTITION (day = 1) SELECT * FROM seen; OPTIMIZE b", "id / B"),
        ("INSERT INTO b (id) WITH c AS (SELECT * FROM seen) SELECT * FROM c; VACUUM b", "id / B"),
        ("DELETE FROM orders o WHERE v < (SELECT max(v) FROM orders WHERE id = o.id)", "id¦v / A¦2 / B¦3 / C¦∅"),
        ("DELETE FROM orders WHERE id NOT IN (SELECT id FROM seen); SELECT v FROM orders", "v / 3"),
        ("MERGE INTO b USING (SELECT * FROM seen) s ON b.id = s.id WHEN NOT MATCHED THEN INSERT *", "id / B"),
        ("MERGE INTO b AS t USING seen ON t.id = seen.id WHEN MATCHED THEN DELETE", "id / B"),
        ("SELECT * FROM csv.`/in/seen.csv`", "_c0 / id / B"),
        ("SELECT * FROM delta.`/in/seen`", "id / B"),
        ("CREATE TEMP VIEW v (k STRING) USING csv OPTIONS (path 'seen.csv', header TRUE); TABLE v", "k / B"),
        ("CREATE TABLE IF NOT EXISTS seen (id STRING); SELECT * FROM seen", "id / B"),
        ("CREATE TABLE b LIKE seen; INSERT INTO b TABLE seen; ALTER TABLE b RENAME TO orders; TABLE orders", "id / B"),
        ("USE CATALOG c; USE s; CREATE TABLE orders AS TABLE seen; USE other; TABLE s.orders", "id / B"),
        ("CREATE TABLE c.s.orders AS TABLE seen; TABLE s.orders", "id / B"),
        ("CACHE TABLE c AS SELECT * FROM seen; SELECT * FROM c", "id / B"),
        ("SELECT * FROM ${catalog}.raw.seen -- ${nothing}\nLIMIT 1", "id / B"),
        ("CREATE WIDGET TEXT k DEFAULT 'B'; SELECT v FROM orders WHERE id = :k AND id = '${k}'", "v / 3"),
        ("%md\nIt's a note\n-- COMMAND ----------\n%sql\nSELECT 1\n-- COMMAND ----------\nTABLE seen", "id / B"),
        ("SELECT '{{ x }}' AS a FROM seen WHERE id NOT LIKE '{%'", "a / {{ x }}"),
    ] {
        assert_eq!(output(&run(source)), expected, "{source}");
    }
}

#[test]
fn dbt_models_render() {
    for (source, expected) in [
        ("{{ config(meta={'a': {'b': 1}}) }} select * from {{ source('raw', 'seen') }}", "id / B"),
        ("with seen as (select 1) select seen.id from {{ ref(\"seen\") }}", "id / B"),
        ("select v from {{ ref('orders') }} where v > {{ var('least', 2) }}", "v / 3"),
        ("select * from seen {% if is_incremental() %} where id > (select id from {{ this }}) {% endif %}", "id / B"),
        ("select {% if false %} 1 {% elif 'a' in ['a'] %} 2 {% else %} 3 {% endif %} as n", "n / 2"),
        ("{% set keys = ['id', 'v'] %} select {{ keys | join(', ') }} from orders limit 1", "id¦v / A¦1"),
        (
            "select {% for c in ['id', 'v'] -%} max({{ c }}) max_ {{- c }}{{ ',' if not loop.last }} {% endfor %} from orders",
            "max_id¦max_v / C¦3",
        ),
        (
            "select {{ dbt_utils.generate_surrogate_key(['id', 'v']) }} = md5('C-_dbt_utils_surrogate_key_null_') as n \
             from orders where id = 'C'",
            "n / true",
        ),
        (
            "with d as ({{ dbt_utils.deduplicate(relation=ref('orders'), partition_by='id', order_by='v desc') }}) \
             select v from d where id = 'A'",
            "v / 2",
        ),
        (
            "select {{ dbt_utils.star(ref('orders'), except=['V']) }} from orders {{ dbt_utils.group_by(1) }}",
            "id / A / B / C",
        ),
    ] {
        assert_eq!(output(&run(source)), expected, "{source}");
    }
    let first_run = run("select * from seen\n{% if is_incremental() %} where false {% endif %}");
    assert_eq!(first_run.record.notes[0].line, 2);
}

#[test]
fn arguments_give_variables_their_values() {
    let source = "SELECT v FROM IDENTIFIER(:name) WHERE v > :least AND id = '${key}' AND {{ var('go') }}";
    let arguments = json!({ "name": "'orders'", "least": "1", "key": "'A'", "go": "True" });
    assert_eq!(output(&run_with(source, arguments)), "v / 2");
    for source in ["SELECT\n:a", "SELECT\n'${a}'", "SELECT\n{{ var('a') }}"] {
        assert_eq!(failure(source), (MissingArgument, 2), "{source}");
    }
}

#[test]
fn what_could_change_the_rows_is_refused_at_its_line() {
    for source in [
        "SELECT 1;\nSET spark.sql.ansi.enabled = false",
        "SELECT 1;\nSET TIME ZONE 'Asia/Tokyo'",
        "SELECT 1;\nUPDATE orders SET v = 1",
        "SELECT 1;\nALTER TABLE orders DROP COLUMN v",
        "INSERT INTO orders SELECT * FROM seen;\nSELECT * FROM orders",
        "-- COMMAND ----------\n-- MAGIC %run ./setup",
        "select\n{{ my_macro('id') }} from orders",
        "select 1\n{% macro m() %}{% endmacro %}",
        "\n{{ config(pre_hook='SET spark.sql.caseSensitive = true') }} select 1",
        "SELECT *\nFROM orders VERSION AS OF 3",
    ] {
        assert_eq!(failure(source), (UnsupportedCode, 2), "{source}");
    }
}

#[test]
fn frames_are_reported_with_their_use() {
    let code = run("CREATE VIEW a AS TABLE seen; CREATE TABLE b AS WITH c AS (TABLE a) TABLE c; SELECT * FROM b");
    let uses = Vec::from_iter(code.record.uses.iter().map(|used| (&*used.name, used.how)));
    assert_eq!(uses, [("a", Use::Assigned), ("c", Use::Local), ("b", Use::Written), ("", Use::Shown)]);
}

#[test]
fn the_ctes_above_a_mistake_still_run() {
    for mistake in ["SELECT nope FROM a", "SELECT * FROM a WHERE id =", "SELECT TOP 1 * FROM a", "SELECT max(id FROM a"]
    {
        let code = run(&format!("WITH a AS (SELECT DISTINCT id FROM orders)\n{mistake}"));
        assert_eq!(
            code.error.as_ref().map(|it| (it.code(), it.position().place.unwrap().line())),
            Some((InvalidCode, 2))
        );
        assert_eq!(support::shown(&finish(code.output_table()).unwrap()), "id / A / B / C", "{mistake}");
    }
}

#[test]
fn long_and_deep_code_is_refused_before_the_stack_ends() {
    let shapes = [
        ("SELECT 1", " + 1", "", ""),
        ("SELECT 1", " UNION SELECT 1", "", ""),
        ("SELECT 1 FROM seen WHERE true", " OR id = 'a'", "", ""),
        ("SELECT 1 FROM seen", ", seen", "", ""),
        ("SELECT 1 FROM seen", " JOIN seen", "", ""),
        ("SELECT 1 FROM seen", " JOIN seen", "", " ON true"),
        ("SELECT 1", "::int", "", ""),
        ("SELECT ", "NOT ", "true", ""),
        ("SELECT ", "(", "1", ")"),
        ("SELECT ", "CASE WHEN true THEN ", "1", " END"),
        ("SELECT ", "(SELECT ", "1", ")"),
        ("SELECT * FROM ", "(SELECT * FROM ", "seen", ")"),
        ("SELECT * FROM ", "(", "seen", ")"),
        ("", "WITH a AS (", "SELECT 1", ") TABLE a"),
        ("SELECT 1 FROM seen WHERE ", "id IN (SELECT id FROM seen WHERE ", "true", ")"),
        ("SELECT ", "{% if true %}", "1", "{% endif %}"),
        ("SELECT ", "{% for a in [1, 2] %}", "", "{% endfor %}"),
        ("{% set a = 'a' %}", "{% set a = a ~ a %}", "SELECT 1", ""),
    ];
    let check = move || {
        for (start, opening, middle, closing) in shapes {
            let repeated = |count: usize| [start, &opening.repeat(count), middle, &closing.repeat(count)].concat();
            [12, 18, 38, 190].into_iter().for_each(|count| drop(run(&repeated(count))));
            assert_eq!(failure(&repeated(4000)).0, UnsupportedCode, "{opening}");
        }
    };
    // Unoptimised code takes many times the stack that the 1 MB of WebAssembly has to hold.
    std::thread::Builder::new().stack_size(8 << 20).spawn(check).unwrap().join().unwrap();
}

/// An editor sends every state that code passes through while it is typed.
#[test]
fn code_that_is_cut_or_lacks_a_word_gets_an_answer_or_an_error_with_a_place() {
    const STEP: usize = 41;
    let recorded =
        [include_str!("../../tests/programs/statements.jsonl"), include_str!("../../tests/programs/subqueries.jsonl")];
    for (number, line) in recorded.iter().flat_map(|file| file.lines()).enumerate() {
        let case: Value = serde_json::from_str(line).unwrap();
        let tables = case["tables"].as_object().unwrap().iter().map(|(name, text)| (&**name, text.as_str().unwrap()));
        let tables = Vec::from_iter(tables);
        let words = Vec::from_iter(case["code"].as_str().unwrap().split_inclusive([' ', '(', ',', '.']));
        for cut in (number % STEP..words.len()).step_by(STEP) {
            for source in [words[..cut].concat(), words[..cut].concat() + &words[cut + 1..].concat()] {
                let code = support::run_code(&source, &tables, json!({ "language": "sql" }));
                assert!(code.error.map_or(code.output.is_some(), |error| error.position().place.is_some()), "{source}");
            }
        }
    }
}
