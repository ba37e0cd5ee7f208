//! CSV and JSON: any text is read or refused, and the choices that the report lists read it the same way again.
#![no_main]

use dedup_engine::error::{Choice, Result};
use dedup_engine::read::{BadRows, File, ReadOptions, read};
use dedup_engine::table::Table;
use dedup_engine::work::finish;

fn open(bytes: &[u8], options: &ReadOptions) -> Result<Table> {
    finish(read(vec![File::new(String::new(), bytes.into())], options))
}

fn assert_same(a: &Table, b: &Table) {
    assert_eq!((a.rows, a.fields.len()), (b.rows, b.fields.len()));
    for (a_field, b_field) in a.fields.iter().zip(&b.fields) {
        assert!((0..a.rows).all(|row| a_field.cells.value(row) == b_field.cells.value(row)));
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut options = ReadOptions { bad_rows: Some(BadRows::SetAside), ..Default::default() };
    if let Err(error) = open(text.as_bytes(), &options)
        && let Some(Choice::Read { options: chosen, .. }) = error.choices().last()
    {
        options = chosen.clone();
    }
    let Ok(table) = open(text.as_bytes(), &options) else { return };
    if let Some(csv) = &table.reports[0].csv {
        options.delimiter = Some(csv.delimiter);
        options.header = Some(csv.header);
        options.skip_lines = Some(csv.skip_lines);
        options.footer_lines = Some(csv.footer_lines);
        options.space_after_delimiter = Some(csv.space_after_delimiter);
        options.backslash_escapes = Some(csv.backslash_escapes);
    }
    assert_same(&table, &open(text.as_bytes(), &options).unwrap());
});
