use std::io::Write;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::*;

fn zipped(files: &Files, options: SimpleFileOptions) -> (String, Vec<u8>) {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(name, options).unwrap();
        writer.write_all(bytes).unwrap();
    }
    ("it.zip".into(), writer.finish().unwrap().into_inner())
}

fn stored() -> SimpleFileOptions {
    SimpleFileOptions::default().compression_method(CompressionMethod::Stored)
}

#[test]
fn stored_and_zip64_archives_read_as_their_folder() {
    for name in ["delta-deletion-vectors", "bare-csv"] {
        let files = folder(name);
        for options in [stored(), stored().large_file(true)] {
            assert_eq!(shown(&open(&vec![zipped(&files, options)]).unwrap()), shown(&open(&files).unwrap()));
        }
    }
}

#[test]
fn a_zip_is_its_files() {
    let zip = |files: &str| zipped(&texts(files), SimpleFileOptions::default());
    for (files, expected) in [
        (vec![zip("_a.md: id / 1")], "id / 1"),
        (vec![zip("a.csv: id / 1 | __MACOSX/._a.csv: x")], "id / 1"),
        (vec![zip("_t/k=1/a.csv: id / 1 | __MACOSX/_t/._a: x")], "id¦k / 1¦1"),
        (vec![zip("b.csv: id / 2 | _SUCCESS:  | a.csv: id / 1")], "id¦source / 1¦a.csv / 2¦b.csv"),
        (vec![zip("b.csv: id / 2"), texts("a.csv: id / 1").remove(0)], "id¦source / 2¦it.zip / 1¦a.csv"),
    ] {
        assert_eq!(support::shown(&open(&files).unwrap()), expected);
    }
}

#[test]
fn a_zip_that_cannot_be_read_says_why() {
    let (name, whole) = zipped(&texts("a.csv: id / 12345"), stored());
    let directory = whole.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    let cell = whole.windows(5).position(|it| it == b"12345").unwrap();
    let changed = |at: usize, byte: u8| [&whole[..at], &[byte], &whole[at + 1..]].concat();
    for (bytes, words) in [
        (changed(directory + 8, 1), "is encrypted"),
        (changed(directory + 10, 12), "another method"),
        (changed(directory + 24, 3), "damaged"),
        (changed(directory + 27, 0x7f), "limit"),
        (changed(cell, b'9'), "damaged"),
        (whole[..directory].to_vec(), "damaged"),
        (zipped(&vec![(name.clone(), whole.clone())], stored()).1, "inside another"),
        (zipped(&Vec::new(), stored()).1, "no data"),
    ] {
        let message = refusal(&vec![(name.clone(), bytes)]).to_string();
        assert!(message.contains(words), "{words}: {message}");
    }
}
