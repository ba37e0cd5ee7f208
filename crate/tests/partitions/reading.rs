//! Code that reads a folder. `tests/spark/folders.test.mjs` holds the answers against Spark's, and these the refusals.

use std::rc::Rc;

use dedup_engine::code::generate::{Language, code};
use dedup_engine::code::read::CodeRun;
use dedup_engine::table::Table;
use dedup_engine::work::finish;
use serde_json::json;

use super::{folder, support};

fn run(table: &Rc<Table>, source: &str, language: &str) -> CodeRun {
    let options = serde_json::from_value(json!({ "language": language })).unwrap();
    finish(CodeRun::new(source.into(), &[("orders".into(), table.clone())], &options))
}

fn shown(code: &CodeRun) -> String {
    match &code.error {
        Some(error) => format!("{:?}: {error}", error.code()),
        None => support::shown(&finish(code.output_table()).unwrap()),
    }
}

#[track_caller]
fn check(table: &Rc<Table>, cases: &[(&str, &str)]) {
    for (read, expected) in cases {
        let output = shown(&run(table, &format!("df = spark.read.{read}"), "pyspark"));
        assert!(output == *expected || output.contains("Code: ") && output.contains(expected), "{read}: {output}");
    }
}

fn by_hour() -> Rc<Table> {
    folder(&[("dt=2024-03-01/h=01/a.csv", "id,v\n1,a\n"), ("dt=2024-03-02/h=02/a.csv", "id,v\n1,b\n2,c\n")])
}

#[test]
fn a_path_gives_the_partitions_below_it() {
    let all = "id¦v¦dt¦h / 1¦a¦2024-03-01¦1 / 1¦b¦2024-03-02¦2 / 2¦c¦2024-03-02¦2";
    let cases = [
        ("csv('orders', header=True)", all),
        ("parquet('s3://lake/orders/')", all),
        ("parquet('s3://lake/raw_data')", all),
        ("format('delta').load('/mnt/orders')", all),
        ("table('sales.orders')", all),
        ("csv('orders/dt=2024-03-01')", "_c0¦_c1¦h / id¦v¦1 / 1¦a¦1"),
        ("parquet('s3://lake/raw/dt=2024-03-01/h=01/')", "id¦v / 1¦a"),
        ("option('basePath', 'orders').parquet('orders/dt=*1')", "id¦v¦dt¦h / 1¦a¦2024-03-01¦1"),
        ("csv('orders/dt=2024-03-01', 'h string, id int', header=True)", "id¦h / 1¦01"),
        ("parquet('orders/dt=2025-01-01')", "The open folder has no file at"),
        ("parquet('orders/*.parquet')", "The open folder has no file at"),
        ("parquet('orders/dt=*')", "Set the option basePath"),
        ("parquet('orders/dt=2024-03-0[12]')", "The pattern"),
        ("format('delta').load('orders/dt=2024-03-01')", "Delta Lake takes no path to a partition"),
        ("option('modifiedAfter', '2024-01-01T00:00:00').parquet('orders')", "The option modifiedAfter"),
        ("parquet('orders').select('_metadata.file_path')", "The hidden column _metadata is not supported"),
        ("parquet('orders').withColumn('f', F.input_file_name())", "depends on input_file_name()"),
        ("parquet('orders').orderBy(F.monotonically_increasing_id())", "depends on monotonically_increasing_id()"),
    ];
    check(&by_hour(), &cases);
}

#[test]
fn sql_reaches_a_partition_too() {
    let table = by_hour();
    let code = run(&table, "SELECT DISTINCT id FROM parquet.`orders/dt=2024-03-02`", "sql");
    assert_eq!(shown(&code), "id / 1 / 2");
}

#[test]
fn subfolders_and_stray_files_are_named() {
    let nested = folder(&[("a/1.csv", "id,v\n1,a\n"), ("b/1.csv", "id,v\n2,b\n")]);
    check(&nested, &[("csv('orders')", "recursiveFileLookup"), ("csv('orders/b', header=True)", "id¦v / 2¦b")]);
    let stray = folder(&[("1.csv", "id,v\n1,a\n"), ("2.csv", "id,v\n2,b\n"), ("README.md", "# Orders\n")]);
    check(&stray, &[("csv('orders')", "README.md"), ("csv('orders/*.csv', header=True)", "id¦v / 1¦a / 2¦b")]);
}

fn generated(table: &Rc<Table>, language: Language, form: &str) -> dedup_engine::code::generate::Code {
    let run = support::run(table, None, json!({ "strategy": "dropDuplicates", "keys": ["id"] })).unwrap();
    finish(code(&run, language, serde_json::from_value(json!({ "form": form })).unwrap())).unwrap()
}

#[test]
fn the_short_form_reads_back() {
    let stray = folder(&[("a/1.csv", "id;v\n007;a\n"), ("b/1.csv", "id;v\n7;b\n7;b\n"), ("a/README.md", "# Orders\n")]);
    let unlike = folder(&[("h=1/1.csv", "id,v\n007,a\n"), ("h=2/1.csv", "v,id\nb,7\n")]);
    let cases = [
        (by_hour(), "id¦v¦dt¦h / 1¦a¦2024-03-01¦1 / 2¦c¦2024-03-02¦2"),
        (stray, "id¦v / 007¦a / 7¦b"),
        (unlike, "id¦v¦h / 007¦a¦1 / 7¦b¦2"),
    ];
    for (table, expected) in cases {
        for (language, name) in [(Language::Pyspark, "pyspark"), (Language::Sql, "sql")] {
            let text = generated(&table, language, "short").text;
            assert_eq!(shown(&run(&table, &text, name)), expected, "{text}");
        }
    }
}

#[test]
fn a_job_reads_the_export_only_where_no_reader_gives_our_rows() {
    for (second, reason) in [
        ("id,v\n2,b\n", None),
        ("v,id\nb,2\n", Some("the files differ in their columns, which Spark matches by position")),
        ("id;v\n2;b\n", Some("the files differ in their columns, which Spark matches by position")),
    ] {
        let table = folder(&[("h=1/1.csv", "id,v\n1,a\n"), ("h=2/1.csv", second)]);
        assert_eq!(generated(&table, Language::Pyspark, "job").reads_export, reason);
    }
}
