//! What the test files share.

use std::rc::Rc;

use dedup_engine::code::read::CodeRun;
use dedup_engine::engine::run::Run;
use dedup_engine::error::Result;
use dedup_engine::read::{self, File, ReadOptions};
use dedup_engine::table::Table;
use dedup_engine::work::finish;
use proptest::test_runner::{Config, RngSeed};

pub type Rows = Vec<Vec<Option<String>>>;

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn open_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Rc<Table>> {
    finish(read::read(vec![File::new(String::new(), bytes.as_ref().to_vec())], options)).map(Rc::new)
}

pub fn open(bytes: impl AsRef<[u8]>) -> Result<Rc<Table>> {
    open_with(bytes, &ReadOptions::default())
}

pub fn run(table: &Rc<Table>, processed: Option<&Rc<Table>>, recipe: serde_json::Value) -> Result<Run> {
    finish(Run::new(table.clone(), processed.cloned(), serde_json::from_value(recipe).unwrap()))
}

/// `tables` are names and the text of files. `options` are those of `runCode`.
pub fn run_code(source: &str, tables: &[(&str, &str)], options: serde_json::Value) -> CodeRun {
    let tables = Vec::from_iter(tables.iter().map(|(name, text)| (name.to_string(), open(text).unwrap())));
    finish(CodeRun::new(source.into(), &tables, &serde_json::from_value(options).unwrap()))
}

pub fn names(table: &Table) -> Vec<String> {
    table.fields.iter().map(|field| field.name.clone()).collect()
}

pub fn rows(table: &Table) -> Rows {
    let row = |row| table.fields.iter().map(|field| field.cells.text(row).map(String::from)).collect();
    (0..table.rows).map(row).collect()
}

/// `id¦v / A¦1 / B¦∅`.
pub fn shown(table: &Table) -> String {
    let cells = |row: Vec<Option<String>>| row.into_iter().map(|cell| cell.unwrap_or("∅".into())).collect();
    let lines = [names(table)].into_iter().chain(rows(table).into_iter().map(cells));
    Vec::from_iter(lines.map(|line: Vec<String>| line.join("¦"))).join(" / ")
}
