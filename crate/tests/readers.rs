//! Readers on tables that recorded programs can't have: edited ones, several files, and other formats than the code's.

use std::rc::Rc;
use std::sync::Arc;

use arrow_array::{ArrayRef, Decimal128Array, RecordBatch, StringArray, TimestampMillisecondArray};
use dedup_engine::code::read::CodeRun;
use dedup_engine::code::read::inputs::{self, Reader};
use dedup_engine::error::Place;
use dedup_engine::plan::frame::Input;
use dedup_engine::read::{File, ReadOptions};
use dedup_engine::table::Table;
use dedup_engine::work::finish;
use proptest::prelude::*;
use serde_json::json;

use crate::support;
use crate::support::open;

fn output(table: &Rc<Table>, frame: &str) -> String {
    let options = serde_json::from_value(json!({ "language": "pyspark" })).unwrap();
    let code = finish(CodeRun::new(format!("df = {frame}"), &[("t".into(), table.clone())], &options));
    match &code.error {
        Some(error) => format!("{:?}: {error}", error.code()),
        None => support::shown(&finish(code.output_table()).unwrap()),
    }
}

fn check(table: &Rc<Table>, cases: &[(&str, &str)]) {
    for (frame, expected) in cases {
        assert_eq!(output(table, frame), *expected, "{frame}");
    }
}

fn csv(table: &Rc<Table>, options: &[(&str, &str)]) -> Option<Rc<dyn Input>> {
    let options = options.iter().map(|&(name, value)| (name.into(), value.into(), Place::START)).collect();
    let reader = Reader { format: Some("csv".into()), options, ..Reader::default() };
    finish(inputs::read(table.clone(), reader, 0, Place::START)).ok()
}

#[test]
fn the_open_table_serves_wherever_spark_finds_its_rows() {
    let table = open("id,code,note\n1,007,\"a, b\"\n2,7,NA\n").unwrap();
    let are_stored = |input: &dyn Input| [0, 1, 2].map(|column| finish(input.compares_as_stored(column)).unwrap());

    let plain = csv(&table, &[("header", "true")]).unwrap();
    assert!(Rc::ptr_eq(plain.table(), &table));
    assert!(Rc::ptr_eq(&finish(plain.field(2)).unwrap().cells, &table.fields[2].cells));

    let typed = csv(&table, &[("header", "true"), ("inferSchema", "true"), ("nullValue", "NA")]).unwrap();
    assert!(Rc::ptr_eq(typed.table(), &table));
    assert_eq!(are_stored(&*typed), [true, false, false]);

    assert_eq!(csv(&table, &[]).unwrap().table().rows, 3);
}

#[test]
fn a_column_is_typed_once_for_all_readings() {
    let table = open("id,at\n1,2024-03-01 10:00:00\n2,\n").unwrap();
    let options = [("header", "true"), ("inferSchema", "true")];
    let [first, second] = [(); 2].map(|()| finish(csv(&table, &options).unwrap().field(1)).unwrap());
    assert!(Rc::ptr_eq(&first.cells, &second.cells));
}

#[test]
fn an_edited_table_stands_for_a_file_with_its_cells() {
    let changes = serde_json::from_value::<Vec<_>>(json!([{ "set": { "row": 0, "column": "v", "value": " NA" } }]));
    let table = finish(dedup_engine::edit::apply(open("id;v\n01;a\n02;b\n").unwrap(), &changes.unwrap())).unwrap();
    check(
        &table.into(),
        &[
            ("spark.read.csv('t', header=True, sep=';', inferSchema=True)", "id¦v / 1¦ NA / 2¦b"),
            ("spark.read.csv('t', sep=';')", "_c0¦_c1 / id¦v / 01¦ NA / 02¦b"),
            ("spark.read.csv('t', header=True, nullValue='NA', ignoreLeadingWhiteSpace=True)", "id¦v / 01¦∅ / 02¦b"),
            ("spark.read.schema('v STRING, id STRING').parquet('t')", "v¦id /  NA¦01 / b¦02"),
        ],
    );
}

#[test]
fn several_files_meet_by_position_as_in_spark() {
    let read = |second: &str| {
        let files =
            [("a.csv", "id,v\n1,x\n"), ("b.csv", second)].map(|(name, text)| File::new(name.into(), text.into()));
        let table = finish(dedup_engine::read::read(files.into(), &Default::default())).unwrap();
        output(&table.into(), "spark.read.csv('t', header=True)")
    };
    assert_eq!(read("id,v\n2,y\n"), "id¦v / 1¦x / 2¦y");
    assert_eq!(read("v,id\ny,2\n"), "id¦v / 1¦x / y¦2");
}

#[test]
fn a_sample_may_have_another_format_than_the_code_names() {
    check(
        &open("n,at\n1,2024-03-01T10:00:00Z\n").unwrap(),
        &[("spark.read.json('t').selectExpr('*', 'typeof(n) AS t')", "at¦n¦t / 2024-03-01T10:00:00Z¦1¦bigint")],
    );
    check(
        &open("{\"n\":1.50,\"a\":{\"b\":2}}\n{\"n\":2}\n").unwrap(),
        &[("spark.read.csv('t', header=True)", "n¦a / 1.50¦{\"b\":2} / 2¦∅")],
    );
}

#[test]
fn a_typed_file_keeps_its_types() {
    let columns: [(&str, ArrayRef); 3] = [
        ("id", Arc::new(StringArray::from(vec!["007"]))),
        ("at", Arc::new(TimestampMillisecondArray::from(vec![1500]))),
        ("sum", Arc::new(Decimal128Array::from(vec![150]).with_precision_and_scale(5, 2).unwrap())),
    ];
    let (batch, mut bytes) = (RecordBatch::try_from_iter(columns).unwrap(), Vec::new());
    let mut writer = parquet::arrow::ArrowWriter::try_new(&mut bytes, batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();
    writer.close().unwrap();
    let computed = "spark.sql(\"SELECT timestamp_millis(1500) AS at, cast(1.5 AS decimal(5,2)) AS sum\")";
    check(
        &open(bytes).unwrap(),
        &[
            (
                "spark.read.format('delta').option('versionAsOf', 3).load('t')",
                "id¦at¦sum / 007¦1970-01-01 00:00:01.5¦1.50",
            ),
            (&format!("t.join({computed}, ['at', 'sum']).select('id')"), "id / 007"),
            ("spark.read.csv('t', header=True, inferSchema=True).select('id', 'sum')", "id¦sum / 7¦1.5"),
            ("spark.read.schema('ID STRING, more INT').parquet('t')", "ID¦more / 007¦∅"),
        ],
    );
}

#[test]
fn a_table_can_be_a_topic_a_landing_folder_or_lines() {
    let kafka = "spark.read.format('kafka').option('kafka.bootstrap.servers', 'b:1').option('subscribe', 't').load()";
    let loader = "spark.readStream.format('cloudFiles').option('cloudFiles.format', 'csv').load('t')";
    check(
        &open("id,n\n8,\n007,1\nx,2\n").unwrap(),
        &[
            (
                &format!("{kafka}.selectExpr('cast(value AS string) AS v', 'topic', 'offset')"),
                r#"v¦topic¦offset / {"id":"8"}¦t¦0 / {"id":"007","n":1}¦t¦1 / {"id":"x","n":2}¦t¦2"#,
            ),
            (loader, "id¦n¦_rescued_data / 8¦∅¦∅ / 007¦1¦∅ / x¦2¦∅"),
            ("spark.read.text('t')", "value / id,n / 8, / 007,1 / x,2"),
        ],
    );
    check(&open("{\"key\":1,\"value\":{\"a\":2}}\n").unwrap(), &[(kafka, "key¦value / 1¦{\"a\":2}")]);
}

#[test]
fn an_option_that_we_do_not_follow_is_refused_at_its_line() {
    let table = open("id,v\n1,x\n").unwrap();
    let error = output(&table, "(spark.read\n  .option('skipRows', 2)\n  .csv('t'))");
    assert!(error.starts_with("UnsupportedCode: Line 2: The option skipRows"), "{error}");
}

proptest! {
    #![proptest_config(support::seeded(400))]

    #[test]
    fn the_shortcut_finds_the_cells_that_parsing_does(
        rows in prop::collection::vec(prop::collection::vec(r#"(x|NA| y|"x,y"|""|"a""b"|"\\"|"x\ny"|#|x"|)"#, 1..4), 1..4),
        options in prop::sample::subsequence(vec![
            ("escape", "\""), ("multiLine", "true"), ("nullValue", "NA"), ("comment", "#"), ("ignoreLeadingWhiteSpace", "true"),
        ], 0..3),
    ) {
        let text = String::from_iter(rows.iter().map(|row| row.join(",") + "\n"));
        let cells = |text: String, header: bool| {
            let opened = ReadOptions { header: Some(header), delimiter: Some(','), ..ReadOptions::default() };
            let input = csv(&support::open_with(text, &opened).ok()?, &[&options[..], &[("header", "true")]].concat())?;
            let fields = (0..input.names().len()).map(|column| finish(input.field(column)).unwrap());
            Some(support::rows(&Table::new(fields.collect(), input.table().rows, Vec::new())))
        };
        // A table that was opened without its header is always read again.
        if let [Some(short), Some(parsed)] = [true, false].map(|header| cells(format!("a,b,c\n{text}"), header)) {
            prop_assert_eq!(short, parsed);
        }
    }
}
