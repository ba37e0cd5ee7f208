//! Folders, zips and Delta tables, against what Spark and delta-rs read from them (`tests/cases/folders`).

mod delta;
mod layouts;
mod log_model;
mod zips;

use std::io::{Cursor, Read};

use dedup_engine::error::{Choice, Error, Result};
use dedup_engine::read::{self, File, ReadOptions};
use dedup_engine::table::Table;
use dedup_engine::work::finish;
use serde_json::{Value, json};

use crate::support;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/cases/folders");

type Files = Vec<(String, Vec<u8>)>;

fn open_with(files: &Files, options: &ReadOptions) -> Result<Table> {
    finish(read::read(files.iter().map(|(name, bytes)| File::new(name.clone(), bytes.clone())).collect(), options))
}

fn open(files: &Files) -> Result<Table> {
    open_with(files, &ReadOptions::default())
}

fn refusal(files: &Files) -> Error {
    open(files).map(|table| support::shown(&table)).unwrap_err()
}

/// `a.csv: id / 1 | b.csv: id / 2`.
fn texts(spelled: &str) -> Files {
    let file =
        |file: &str| file.split_once(':').map(|(name, text)| (name.into(), text.trim().replace(" / ", "\n").into()));
    spelled.split(" | ").map(|it| file(it).unwrap()).collect()
}

/// As `support::shown`, without the column of file names.
fn shown(table: &Table) -> String {
    support::shown(&table.edited(table.fields.iter().filter(|field| field.is_own()).cloned().collect(), table.rows))
}

/// Each choice's `path`, and the table or the error that it leads to.
fn answers(files: &Files) -> Vec<(String, String)> {
    let answer = |choice: &Choice| {
        let Choice::Read { options, .. } = choice else { panic!("{choice:?}") };
        let outcome = open_with(files, options).map_or_else(|error| error.to_string(), |table| shown(&table));
        (options.path.clone().unwrap_or_default(), outcome)
    };
    refusal(files).choices().iter().map(answer).collect()
}

fn zip_of(name: &str) -> Vec<u8> {
    std::fs::read(format!("{CASES}/{name}.zip")).unwrap()
}

/// The files of a recorded folder.
fn folder(name: &str) -> Files {
    let mut archive = zip::ZipArchive::new(Cursor::new(zip_of(name))).unwrap();
    let file = |index| {
        let (mut file, mut bytes) = (archive.by_index(index).ok()?, Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        file.is_file().then(|| (file.name().unwrap().into(), bytes))
    };
    (0..100).filter_map(file).collect()
}

/// Types go by the names that Spark's SQL or a Delta log gives them.
fn assert_as_recorded(table: &Table, recorded: &Value) {
    let own = Vec::from_iter(table.fields.iter().filter(|field| field.is_own()));
    let columns = recorded["columns"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(own.iter().map(|it| json!(it.name))),
        Vec::from_iter(columns.iter().map(|it| it[0].clone()))
    );
    for (field, column) in own.iter().zip(columns) {
        let decimal = column[1].as_str().unwrap().replace("decimal", "Decimal128").replace(',', ", ");
        let expected = match &*decimal {
            "string" | "void" => "text",
            "int" => "Int32",
            "bigint" | "long" => "Int64",
            "double" => "Float64",
            "time(6)" => "Time64",
            "array" => "List",
            other => other,
        };
        assert!(
            field.exact_type.to_lowercase().starts_with(&expected.to_lowercase()),
            "{} in {recorded}",
            field.exact_type
        );
    }
    let sorted = |mut rows: Vec<String>| {
        rows.sort();
        rows
    };
    // We spell milliseconds in full.
    let cells = |row| json!(Vec::from_iter(own.iter().map(|field| field.cells.text(row))));
    let row = |row| cells(row).to_string().replace(":00.500", ":00.5");
    let expected = recorded["rows"].as_array().unwrap().iter().map(Value::to_string);
    assert_eq!(sorted((0..table.rows).map(row).collect()), sorted(expected.collect()), "{recorded}");
}

#[test]
fn a_folder_and_its_zip_read_as_recorded_in_any_order() {
    let paths = std::fs::read_dir(CASES).unwrap().map(|entry| entry.unwrap().path());
    let recorded = Vec::from_iter(paths.filter(|path| path.extension().is_some_and(|it| it == "json")));
    assert!(recorded.len() > 10);
    for path in recorded {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let mut files = folder(name);
        let table = open(&files).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_as_recorded(&table, &serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap());
        assert_eq!(table.folder.as_ref().unwrap().root, name);

        let zipped = open(&vec![("it.zip".into(), zip_of(name))]).unwrap();
        assert_eq!(support::shown(&zipped), support::shown(&table));
        assert_eq!(zipped.folder.unwrap().zip.as_deref(), Some("it.zip"));

        files.reverse();
        files.iter_mut().for_each(|(path, _)| *path = format!("C:/me/.data/_tmp/{path}").replace('/', "\\"));
        assert_eq!(shown(&open(&files).unwrap()), shown(&table));
    }
}
