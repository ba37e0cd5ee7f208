//! A file that is read while it arrives gives the same table, or the same error, as one that is read whole.

mod support;

use dedup_engine::error::Result;
use dedup_engine::read::{self, BadRows, File, ReadOptions};
use dedup_engine::table::Table;
use dedup_engine::work::finish;
use proptest::prelude::*;
use proptest::sample::select;
use support::{names, open_with, seeded};

const PLAIN_ROWS: usize = 7000;

/// Lines that change how the rows before or after them are read.
fn surprises() -> Vec<Vec<u8>> {
    let long_cell = format!("A,\"{}\",1\n", "a line\n".repeat(40_000));
    let lines: [&[u8]; 9] = [
        long_cell.as_bytes(),
        b"A,\"never closed,1\n",
        b"A,\"say \\\"hi\\\", twice\",1\n",
        b"A,caf\xe9,1\n",
        b"A,1,2,3\n",
        b"A,x,1\r\n",
        b"id,note,n\n",
        b"# a comment\n\n",
        b"A",
    ];
    lines.map(Vec::from).into()
}

fn arriving(bytes: &[u8], chunk_bytes: usize, options: &ReadOptions) -> Result<Table> {
    let mut file = File::arriving(String::new(), bytes.len(), Some(options.clone()))?;
    for chunk in bytes.chunks(chunk_bytes) {
        file.extend(chunk.len(), |room| room.write_copy_of_slice(chunk));
    }
    finish(read::read(vec![file], options))
}

fn described(table: &Table) -> (Vec<String>, support::Rows, String, String) {
    let report = &table.reports[0];
    (names(table), support::rows(table), serde_json::to_string(report).unwrap(), report.set_aside_text.clone())
}

/// Cells hold line ends and characters of several bytes, so chunks end inside both.
fn reads_alike(
    separator: &str,
    surprises: Vec<(usize, Vec<u8>)>,
    chunk_bytes: usize,
    bad_rows: Option<BadRows>,
) -> bool {
    let note = format!("\"{}\n\"", "é€".repeat(20));
    let line = |cells: [&str; 3]| (cells.join(separator) + "\n").into_bytes();
    let mut lines = Vec::from_iter((0..PLAIN_ROWS).map(|row| line(["A", &note, &row.to_string()])));
    for (row, surprise) in surprises {
        lines[row] = surprise;
    }
    let bytes = [line(["id", "note", "n"]), lines.concat()].concat();
    let options = ReadOptions { bad_rows, ..Default::default() };
    let whole = open_with(&bytes, &options).map(|table| described(&table));
    let in_chunks = arriving(&bytes, chunk_bytes, &options).map(|table| described(&table));
    in_chunks.map_err(|error| error.to_string()) == whole.map_err(|error| error.to_string())
}

#[test]
fn each_surprise_in_the_first_slice_is_read_alike() {
    for (index, surprise) in surprises().into_iter().enumerate() {
        assert!(reads_alike(",", vec![(2000, surprise)], 30_001, Some(BadRows::SetAside)), "surprise {index}");
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn chunks_change_nothing(
        separator in select(vec![",", ", ", ";"]),
        surprises in prop::collection::vec((0..PLAIN_ROWS, select(surprises())), 0..3),
        chunk_bytes in 50_000..400_000usize,
        bad_rows in prop::option::of(Just(BadRows::SetAside)),
    ) {
        prop_assert!(reads_alike(separator, surprises, chunk_bytes, bad_rows));
    }
}
