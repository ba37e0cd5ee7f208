//! What the planner says of code that Spark rejects, the plans that it makes, and its limits. The answers themselves
//! are among the recorded programs.

use dedup_engine::code::read::CodeRun;
use dedup_engine::error::ErrorCode::{self, InvalidCode, UnsupportedCode};
use dedup_engine::plan::frame::{Op, Typing};
use serde_json::json;

use crate::support;

const ORDERS: &str = "id,version,name,ts\n1,1,a,2024-01-01 10:00:00\n1,2,b,2024-01-01 11:00:00\n";
const STREAM: &str = "s = spark.readStream.table('orders')";

fn run(language: &str, code: &str) -> CodeRun {
    support::run_code(code, &[("orders", ORDERS)], json!({ "language": language }))
}

#[track_caller]
fn assert_fails(code: &str, expected: ErrorCode, line: usize, words: &str) {
    let error = run("pyspark", code).error.unwrap_or_else(|| panic!("it ran: {code}"));
    assert_eq!((error.code(), error.position().place.unwrap().line()), (expected, line), "{error}");
    assert!(error.to_string().contains(words), "{error}");
}

#[test]
fn a_missing_column_comes_with_what_became_of_it() {
    for (first, words) in [
        ("orders.withColumnRenamed('version', 'v')", "Line 1 renames it to \"v\""),
        ("orders.drop('version')", "Line 1 leaves it out"),
        ("orders.groupBy('id').count()", "The grouping on line 1"),
        ("spark.read.csv('orders.csv')", "Without header=True"),
    ] {
        assert_fails(&format!("df = {first}\nout = df.select('version')"), InvalidCode, 2, words);
    }
    assert_fails("out = orders.dropDuplicates(['id',\n'verison'])", InvalidCode, 2, "names are \"version\", ");
}

#[test]
fn a_mistake_comes_with_its_repair() {
    for (code, words) in [
        ("orders.filter(F.row_number().over(Window.orderBy('id')) == 1)", "Make it a column first and filter on that"),
        ("orders.withColumn('n', F.rank().over(Window.partitionBy('id')))", "Add orderBy"),
        ("orders.groupBy('id').agg(F.col('name'))", "put it in an aggregate"),
        ("orders.join(orders, 'id').select(orders.name)", "Give each side an alias"),
        ("orders.unionByName(orders.drop('ts'))", "allowMissingColumns=True"),
        ("orders.dropDuplicatesWithinWatermark(['id'])", "works only on a stream"),
    ] {
        assert_fails(&format!("out = {code}"), InvalidCode, 1, words);
    }
}

/// Spark 4.3 fails to start each of these.
#[test]
fn a_stream_rejects_what_spark_does() {
    for (code, words) in [
        ("s.withColumn('n', F.row_number().over(Window.orderBy('ts')))", "can't run row_number over a window"),
        ("s.orderBy('id')", "can't be sorted"),
        ("s.withColumn('n', F.monotonically_increasing_id())", "no monotonically_increasing_id"),
        ("s.withWatermark('name', '1 hour')", "needs a timestamp, but \"name\" is STRING"),
        ("s.select(F.struct('ts').alias('r')).withWatermark('r.ts', '1 hour')", "a column of its own"),
        ("s.withWatermark('ts', '10 min')", "is not a delay"),
        ("s.dropDuplicatesWithinWatermark(['id'])", "needs a watermark"),
        ("s.withWatermark('ts', '1 hour').drop('ts').dropDuplicatesWithinWatermark(['id'])", "keep its column"),
        ("s.union(orders)", "union"),
        ("s.intersect(orders)", "can't be intersected"),
        ("orders.subtract(s)", "on the right"),
        ("orders.join(s, 'id', 'left_anti')", "on the right"),
        ("orders.join(s, 'id', 'left')", "Put the stream on the side that is kept"),
        ("s.join(orders, 'id', 'full')", "Put the stream on the side that is kept"),
    ] {
        assert_fails(&format!("{STREAM}\nout = {code}"), InvalidCode, 2, words);
    }
}

#[test]
fn a_value_that_only_the_real_run_knows_is_never_read_or_shown() {
    let start = "df = orders.withColumn('token', F.concat(F.lit('a'), F.expr('uuid()')))";
    for end in ["df", "df.distinct().select('id')", "df.agg(F.count('token'))", "df.union(df).select('id')"] {
        assert_fails(&format!("{start}\nout = {end}"), UnsupportedCode, 1, "depends on uuid()");
    }
    assert_fails(&format!("{start}\nrows = df.collect()"), UnsupportedCode, 1, "depends on uuid()");
    assert_eq!(run("pyspark", &format!("{start}\nout = df.drop('token')")).error, None);
}

#[test]
fn equalities_in_where_become_the_keys_of_a_comma_join() {
    let code = run("sql", "select a.id from orders a, orders b, orders c where a.id = b.id and c.name = b.name");
    let keys = |step: &&dedup_engine::plan::frame::Node| match &step.op {
        Op::Join { keys, .. } => Some(keys.len()),
        _ => None,
    };
    assert_eq!(Vec::from_iter(code.output().unwrap().frame.steps().iter().filter_map(keys)), [1, 1]);
}

#[test]
fn a_column_that_is_only_passed_on_is_not_typed() {
    let code = run("pyspark", "out = orders.filter('id > 0').withColumnRenamed('name', 'n').select('*').union(orders)");
    assert!(code.output().unwrap().frame.attributes.iter().all(|column| matches!(column.typing, Typing::Of(..))));
}

#[test]
fn plans_have_limits() {
    let chain = |steps| format!("df = orders\nfor n in range({steps}):\n  df = df.withColumn('id', F.col('id') + 1)");
    assert_eq!(run("pyspark", &chain(390)).error, None);
    assert_fails(&chain(500), UnsupportedCode, 3, "400 chained steps");
    assert_fails("for n in range(6000):\n  df = orders.limit(n)", UnsupportedCode, 2, "5,000 steps");
    assert_fails("df = orders\nfor n in range(20):\n  df = df.select('*', '*')", UnsupportedCode, 3, "5,000 columns");
    let doubling = (1..40).map(|n| format!(", c{0} + c{0} AS c{n}", n - 1));
    let error = run("sql", &format!("SELECT id AS c0{} FROM orders", String::from_iter(doubling))).error.unwrap();
    assert!(error.to_string().contains("20,000 expression parts"), "{error}");
}
