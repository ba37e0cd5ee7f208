//! Nested fields as columns, and tombstones.

use std::rc::Rc;
use std::sync::Arc;

use arrow_array::builder::{Int64Builder, MapBuilder, StringBuilder};
use arrow_array::{ArrayRef, BinaryArray, Float64Array, RecordBatch, StringArray, StructArray, TimestampSecondArray};
use dedup_engine::api::Argument;
use dedup_engine::edit;
use dedup_engine::read::paths::{self, Container};
use dedup_engine::read::{self, File};
use dedup_engine::table::Table;
use dedup_engine::table::column::ColumnType::{self, *};
use dedup_engine::work::finish;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support;
use crate::support::{names, seeded, shown};

fn open(bytes: impl AsRef<[u8]>) -> Rc<Table> {
    finish(paths::discover(support::open(bytes).unwrap()))
}

fn open_all(files: &[&[u8]]) -> Rc<Table> {
    let files = files.iter().map(|bytes| File::new(String::new(), bytes.to_vec())).collect();
    finish(paths::discover(Rc::new(finish(read::read(files, &Default::default())).unwrap())))
}

fn edited(table: &Rc<Table>, changes: Value) -> Rc<Table> {
    let changes: Vec<_> = serde_json::from_value::<Argument>(changes).unwrap().read("changes").unwrap();
    finish(paths::discover(Rc::new(finish(edit::apply(table.clone(), &changes)).unwrap())))
}

fn reached(table: &Rc<Table>, name: &str) -> Result<(Rc<Table>, usize), String> {
    let table = finish(paths::reach(table, &[name.into()])).unwrap();
    table.find(name).map(|column| (table, column)).map_err(|error| error.to_string())
}

/// `1 ∅ x`, or the error.
fn cells(table: &Rc<Table>, name: &str) -> String {
    reached(table, name).map_or_else(String::from, |(table, column)| {
        Vec::from_iter((0..table.rows).map(|row| table.fields[column].cells.text(row).unwrap_or("∅".into()))).join(" ")
    })
}

fn written(table: &Table, name: &str) -> Vec<ColumnType> {
    (0..table.rows).map(|row| table.fields[table.find(name).unwrap()].cells.written_as(row)).collect()
}

/// A CSV file whose column `v` has these cells.
fn in_csv(cells: &[&str]) -> String {
    let lines = cells.iter().enumerate().map(|(row, cell)| format!("{row},\"{}\"\n", cell.replace('"', "\"\"")));
    format!("n,v\n{}", String::from_iter(lines))
}

#[test]
fn text_is_read_as_from_json_reads_it() {
    for (cell, member) in [
        (r#" { "a" : "x\u00e9" } "#, "xé"),
        (r#"{"a":1,"a":2}"#, "2"),
        (r#"{"a":1,"a":null}"#, "∅"),
        (r#"{"\u0061":1}"#, "1"),
        (r#"{"A":1}"#, "∅"),
        (r#"{"a":""}"#, ""),
        (r#"{"a":1} and more"#, "1"),
        (r#"{"a":1,"b":"#, "∅"),
        (r#"{"a":1,"b":tru}"#, "∅"),
        (r#"[{"a":1}]"#, "∅"),
        ("null", "∅"),
        ("", "∅"),
        // As at the top level, where Spark would round them.
        (r#"{"a":1.10}"#, "1.10"),
        (r#"{"a":-Infinity}"#, "-Infinity"),
    ] {
        assert_eq!(cells(&open(in_csv(&[r#"{"a":0}"#, cell])), "v.a"), format!("0 {member}"), "{cell}");
    }
}

#[test]
fn names_are_spelled_as_in_spark_and_a_real_column_wins() {
    let table = open(r#"{"v":{"id":1,"a.b":2,"t`k":3,"Up":4,"up":5},"v.id":6,"w.x":{"y":7}}"#);
    assert_eq!(names(&table)[3..], ["v.`id`", "v.`a.b`", "v.`t``k`", "v.Up", "v.up", "`w.x`.y"]);
    for (name, expected) in [
        ("v.id", "6"),
        ("v.`id`", "1"),
        ("v.a.b", "2"),
        ("`V`.`A.B`", "2"),
        ("v.Up", "4"),
        ("w.x.y", "7"),
        ("v.UP", r#"The name "v.UP" fits the columns "v.Up" and "v.up". Spell one of them exactly."#),
        ("w.x.z.z", r#"There is no column "w.x.z.z". The columns are "`w.x`.y"."#),
        ("u.id", r#"There is no column "u.id". The columns are "v", "v.id" and "w.x"."#),
    ] {
        assert_eq!(cells(&table, name), expected);
    }
}

#[test]
fn a_member_that_the_sample_missed_can_be_named() {
    let line = |row| match row {
        2_030 => "{\"v\":{\"ID\":2,\"late\":{\"x\":3}},\"w\":{\"y\":4}}\n",
        _ => "{\"v\":{\"id\":1}}\n",
    };
    let table =
        open(String::from_iter((0..2_048).map(line)).replacen("}}", "},\"w\":null}", 1) + &line(0).repeat(9_000));
    assert_eq!(names(&table), ["v", "w", "v.id"]);
    for (name, expected) in [("v.late.x", "3"), ("w.Y", "4"), ("v.ID", "2")] {
        assert_eq!(cells(&table, name).replace(['∅', ' '], ""), expected);
    }
    assert_eq!(cells(&table, "v.lat"), r#"There is no column "v.lat". The columns are "v.id", "v.ID" and "v.late"."#);
}

#[test]
fn what_is_shown_is_bounded_and_more_can_be_named() {
    let deep = open(format!("{}1{}", "{\"a\":".repeat(1000), "}".repeat(1000)));
    assert_eq!(deep.fields.len(), 1 + 8);
    assert!(reached(&deep, &["a"; 12].join(".")).is_ok());

    let by_user = open(String::from_iter((0..200).map(|row| format!("{{\"seen\":{{\"user{row}\":{row}}}}}\n"))));
    assert_eq!(names(&by_user), ["seen"]);
    assert_eq!(cells(&by_user, "seen.user150").replace(['∅', ' '], ""), "150");

    let wide = json!({ "v": serde_json::Map::from_iter((0..1001).map(|at| (format!("m{at}"), json!(at)))) });
    assert_eq!(names(&open(format!("{wide}\n").repeat(3))), ["v"]);
}

#[test]
fn a_flat_table_is_left_as_it_is() {
    let table = support::open("id,note\n1,{not json\n2,[1]\n").unwrap();
    assert!(Rc::ptr_eq(&finish(paths::discover(table.clone())), &table));
}

/// Three rows, of which the second is null, over children that are not.
fn typed_file() -> Vec<u8> {
    let mut tags = MapBuilder::new(None, StringBuilder::new(), Int64Builder::new());
    for (key, value) in [("a", 1), ("a", 2), ("b", 3)] {
        tags.keys().append_value(key);
        tags.values().append_value(value);
        tags.append(true).unwrap();
    }
    let members: [(&str, ArrayRef); 5] = [
        ("id", Arc::new(StringArray::from(vec!["x", "hidden", "z"]))),
        ("at", Arc::new(TimestampSecondArray::from(vec![0, 1, 60]))),
        ("zero", Arc::new(Float64Array::from(vec![0.0, 1.0, -0.0]))),
        ("tags", Arc::new(tags.finish())),
        ("raw", Arc::new(BinaryArray::from_vec(vec![br#"{"n":1}"#, br#"{"n":2}"#, b"\xff"]))),
    ];
    let (fields, children, _) = StructArray::try_from(members.to_vec()).unwrap().into_parts();
    let column: ArrayRef = Arc::new(StructArray::new(fields, children, Some(vec![true, false, true].into())));
    let batch = RecordBatch::try_from_iter([("s", column)]).unwrap();
    let mut writer = arrow_ipc::writer::StreamWriter::try_new(Vec::new(), &batch.schema()).unwrap();
    [batch.slice(0, 1), batch.slice(1, 2)].iter().for_each(|part| writer.write(part).unwrap());
    writer.into_inner().unwrap()
}

#[test]
fn structs_and_maps_have_typed_members_through_files_and_edits() {
    let file = typed_file();
    let one = open(&file);
    let stacked = open_all(&[&file, b"other\nx\n"]);
    let longer = edited(&one, json!([{ "kind": "add" }]));
    for (table, more) in [(one.clone(), ""), (stacked, " ∅"), (longer, " ∅")] {
        for (name, kind, expected) in [
            ("s.id", Text, "x ∅ z"),
            ("s.at", Timestamp, "1970-01-01 00:00:00 ∅ 1970-01-01 00:01:00"),
            ("s.tags.a", Integer, "1 ∅ ∅"),
            ("s.tags.b", Integer, "∅ ∅ 3"),
            ("s.raw.n", Text, "1 ∅ ∅"),
        ] {
            assert_eq!(table.fields[table.find(name).unwrap()].kind, kind, "{name}");
            assert_eq!(cells(&table, name), format!("{expected}{more}"));
        }
        let kept = |key| support::run(&table, None, json!({ "strategy": "dropDuplicates", "keys": [key] })).unwrap();
        assert_eq!(kept("s.zero").verdicts.kept_rows(), [0, 1]);
        assert_eq!(kept("s.id").verdicts.kept_rows(), [0, 1, 2]);
    }
    let steps = |name| paths::steps(&one, one.find(name).unwrap());
    assert_eq!(steps("s.tags.a"), [(Container::Struct, "tags"), (Container::Map, "a")]);
    assert_eq!(steps("s.raw.n"), [(Container::Struct, "raw"), (Container::Text, "n")]);
    assert_eq!(cells(&open_all(&[&file, br#"{"s":{"tags":{"a":9}}}"#]), "s.tags.a"), "1 ∅ ∅ 9");
}

#[test]
fn how_json_was_written_survives_files_and_edits() {
    let table =
        open_all(&[b"{\"n\":1,\"v\":{\"a\":1}}\n{\"n\":2,\"v\":{\"a\":\"1\"}}", br#"{"n":1.5,"v":{"a":[true]}}"#]);
    assert_eq!(written(&table, "n"), [Integer, Integer, Float]);
    assert_eq!(written(&table, "v.a"), [Integer, Text, Nested]);
    let set = |row, column, value| json!({ "kind": "set", "row": row, "column": column, "value": value });
    let table = edited(&table, json!([set(0, "n", "2.5"), set(1, "n", "x"), set(0, "v.a", "7"), set(1, "v.a", "7")]));
    assert_eq!(written(&table, "n"), [Float, Text, Float]);
    assert_eq!(written(&table, "v.a"), [Integer, Text, Nested]);
}

#[test]
fn a_change_to_a_path_rewrites_only_its_part_of_the_stored_cell() {
    for (cell, value, expected) in [
        (r#"{ "a": {"b": 1} , "c": 1.10 }"#, json!("2"), r#"{ "a": {"b": 2} , "c": 1.10 }"#),
        (r#"{"a":{"b":1}}"#, json!("x\"y"), r#"{"a":{"b":"x\"y"}}"#),
        (r#"{"a":{"b":1}}"#, json!(null), r#"{"a":{"b":null}}"#),
        (r#"{"a":"{\"b\":\"1\"}"}"#, json!("2"), r#"{"a":"{\"b\":\"2\"}"}"#),
        (r#"{"c":1}"#, json!("2"), r#"{"c":1,"a":{"b":2}}"#),
        ("", json!("2"), r#"{"a":{"b":2}}"#),
        ("", json!(null), "∅"),
        ("{oops", json!("2"), "{oops"),
    ] {
        let changes =
            json!([{ "kind": "delete", "row": 0 }, { "kind": "set", "row": 0, "column": "v.a.b", "value": value }]);
        let table = edited(&open(in_csv(&[r#"{"a":{"b":0}}"#, cell])), changes);
        assert_eq!(shown(table.stored()), format!("n¦v / 1¦{expected}"));
    }
}

#[test]
fn a_tombstone_is_a_row_of_nulls_and_is_reported() {
    for (text, rows, lines, is_for_spark) in [
        ("{\"a\":1}\nnull\n\n null \n{\"a\":2}\n", "a / 1 / ∅ / ∅ / 2", vec![2, 4], true),
        ("null\nnull\n{\"a\":1}\n", "a / ∅ / ∅ / 1", vec![1, 2], true),
        ("[null,\n{\"a\":1},\nnull]", "a / ∅ / 1 / ∅", vec![1, 3], false),
        ("{\n\"a\":1\n}\nnull\n", "a / 1 / ∅", vec![4], false),
        ("null\n{\n\"a\":1\n}\n", "a / ∅ / 1", vec![1], false),
    ] {
        let table = open(text);
        let report = &table.reports[0];
        assert_eq!((&*shown(&table), &report.tombstones.first), (rows, &lines), "{text}");
        assert_eq!(report.beyond_spark.is_none(), is_for_spark, "{text}");
    }
}

/// Objects with the members `a` and `b`, some of them held as text.
fn documents() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![Just(json!(null)), (0..3).prop_map(Value::from), "[x\"\\\\é]{0,2}".prop_map(Value::from)];
    leaf.prop_recursive(3, 12, 2, |inner| {
        (prop::collection::btree_map("[ab]", inner, 0..3), any::<bool>())
            .prop_map(|(members, as_text)| if as_text { json!(json!(members).to_string()) } else { json!(members) })
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_path_has_what_parsing_each_row_finds(rows in prop::collection::vec(documents(), 1..40), path in "[ab]{1,3}") {
        let step = |value: Value, name: char| {
            let parsed = value.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or(value);
            parsed.get(name.to_string()).cloned().unwrap_or_default()
        };
        let model = Vec::from_iter(rows.iter().map(|row| match path.chars().fold(row.clone(), step) {
            Value::Null => None,
            Value::String(text) => Some(text),
            other => Some(other.to_string()),
        }));
        let table = open(String::from_iter(rows.iter().map(|row| format!("{}\n", json!({ "v": row })))));
        match reached(&table, &path.chars().fold("v".to_owned(), |name, step| format!("{name}.{step}"))) {
            Ok((table, column)) => {
                let all = Vec::from_iter(0..table.rows as u32);
                dedup_engine::table::block::with_texts(&*table.fields[column].cells, &all, |texts| {
                    assert_eq!(texts, Vec::from_iter(model.iter().map(Option::as_deref)));
                });
            }
            Err(_) => prop_assert!(model.iter().all(Option::is_none)),
        }
    }
}
