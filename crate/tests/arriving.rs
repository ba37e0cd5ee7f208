//! A file that is read while it arrives or is unpacked gives the same table, or the same error, as one that is read whole.

use std::io::{Read, Write};

use dedup_engine::error::{ErrorCode, Result};
use dedup_engine::read::{self, BadRows, File, ReadOptions};
use dedup_engine::table::Table;
use dedup_engine::work::finish;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support;
use crate::support::{names, open_with, seeded};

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

fn gzipped(bytes: &[u8], level: u32) -> Vec<u8> {
    let mut encoder = flate2::GzBuilder::new().filename("a.csv").write(Vec::new(), flate2::Compression::new(level));
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
}

fn numbered_rows(count: usize) -> Vec<u8> {
    String::from_iter(["id,note\n".into()].into_iter().chain((0..count).map(|row| format!("{row},{:é<30}\n", row % 7))))
        .into()
}

#[test]
fn a_gzip_file_with_any_byte_changed_or_cut_off_is_read_as_the_library_reads_it() {
    let text = numbered_rows(4);
    let packed = [gzipped(&text[..40], 6), gzipped(&text[40..], 6)].concat();
    let read = |bytes: &[u8]| open_with(bytes, &ReadOptions::default()).map(|table| support::rows(&table));
    for at in 2..packed.len() {
        let mut changed = packed.clone();
        changed[at] ^= 0x14;
        for packed in [&changed, &packed[..at]] {
            let mut unpacked = Vec::new();
            match flate2::bufread::MultiGzDecoder::new(packed).read_to_end(&mut unpacked) {
                Ok(_) => assert_eq!(read(packed).ok(), read(&unpacked).ok(), "byte {at}"),
                Err(_) => assert_eq!(read(packed).unwrap_err().code(), ErrorCode::Damaged, "byte {at}"),
            }
        }
    }
}

#[test]
fn a_character_may_lie_across_the_steps_of_a_long_line() {
    for padding in ["", "a", "aa", "aaa"] {
        let cell = padding.to_owned() + &"🦀".repeat(530_000);
        let file = File::new(String::new(), format!("note\n{cell}").into());
        let options = ReadOptions { header: Some(true), delimiter: Some(','), ..Default::default() };
        let table = finish(read::read(vec![file], &options)).unwrap();
        assert!(table.fields[0].cells.text(0).is_some_and(|text| text == cell));
    }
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
    fn gzip_members_are_read_as_their_text(
        rows in prop_oneof![1..100usize, 9000..12_000usize],
        cuts in prop::collection::vec(any::<prop::sample::Index>(), 0..4),
        level in 0..2u32,
    ) {
        let text = numbered_rows(rows);
        let mut cuts = Vec::from_iter(cuts.iter().map(|cut| cut.index(text.len())).chain([0, text.len()]));
        cuts.sort_unstable();
        let packed = Vec::from_iter(cuts.windows(2).flat_map(|ends| gzipped(&text[ends[0]..ends[1]], level)));
        let read = |bytes: &[u8]| support::rows(&open_with(bytes, &ReadOptions::default()).unwrap());
        prop_assert!(read(&packed) == read(&text));
    }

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
