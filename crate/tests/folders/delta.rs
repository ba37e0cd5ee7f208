use super::*;

fn without(mut files: Files, part: &str) -> Files {
    files.retain(|(path, _)| !path.contains(part));
    files
}

/// The table of two files in `delta-widened`, with other words in its log.
fn reworded(from: &str, to: &str) -> Files {
    let mut files = folder("delta-widened");
    let (_, log) = files.iter_mut().find(|(path, _)| path.ends_with("0.json")).unwrap();
    assert!(str::from_utf8(log).unwrap().contains(from));
    *log = str::from_utf8(log).unwrap().replace(from, to).into();
    files
}

#[test]
fn a_table_whose_live_rows_are_in_doubt_is_refused() {
    let mut damaged_vector = folder("delta-deletion-vectors");
    damaged_vector.iter_mut().find(|(path, _)| path.ends_with(".bin")).unwrap().1[33] ^= 1;
    for (files, words) in [
        (without(folder("delta-changed-schema"), "1.json"), "lacks version 1"),
        (without(folder("delta-checkpoint-in-parts"), "0000000002.0000000002"), "lacks version 0"),
        (without(without(folder("delta-typed-partitions"), "1.json"), "1.checkpoint"), "lacks version 1"),
        (without(folder("delta-checkpoint-with-sidecar"), "_sidecars"), "_sidecars/s.parquet\", which is missing"),
        (without(folder("delta-widened"), "b.parquet"), "\"b.parquet\", which is missing"),
        (without(folder("delta-deletion-vectors"), ".bin"), ".bin\", which is missing"),
        (damaged_vector, "checksum"),
        (reworded(r#""readerFeatures": []"#, r#""readerFeatures": ["catalogManaged"]"#), "\"catalogManaged\""),
        (reworded(r#""minReaderVersion": 3"#, r#""minReaderVersion": 4"#), "reader version 4"),
        (reworded("double", "variant"), "variant columns"),
        (reworded("b.parquet", "s3://other/c.parquet"), "shallow clone"),
        (reworded("true, ", "tr, "), "log file is damaged"),
        (without(folder("delta-changed-schema"), "_delta_log"), "only its _delta_log"),
        (without(folder("delta-deletion-vectors"), "_delta_log"), "only its _delta_log"),
    ] {
        let message = refusal(&files).to_string();
        assert!(message.contains(words), "{words}: {message}");
    }
}

#[test]
fn loose_files_of_a_table_are_read_only_on_request() {
    let mut files = without(folder("delta-checkpoint-in-parts"), "_delta_log");
    files.iter_mut().for_each(|(path, _)| *path = path.split_once('/').unwrap().1.into());
    let [(path, table)] = &answers(&files)[..] else { panic!() };
    assert_eq!((&**path, table.matches(" / ").count()), ("**", 4));
}

#[test]
fn a_table_is_found_wherever_it_lies() {
    let expected = shown(&open(&folder("delta-widened")).unwrap());
    let inside = |files: Files| Vec::from_iter(files.into_iter().map(|(path, bytes)| (format!("lake/{path}"), bytes)));
    let beside = |more: &str| [inside(folder("delta-widened")), texts(more)].concat();
    for files in [
        beside("lake/README.md: a | lake/_old/_delta_log/0.json: a"),
        beside("lake/delta-widened/metadata/v1.metadata.json: {} | lake/delta-widened/.hoodie/a: a"),
        reworded("b.parquet", "file:///old%20home/t/b.parquet"),
        folder("delta-widened").into_iter().map(|(path, bytes)| (path.replace("delta-widened/", ""), bytes)).collect(),
    ] {
        assert_eq!(shown(&open(&files).unwrap()), expected);
    }
    let choices = [("lake/delta-widened".into(), expected), ("lake/*".into(), "id / 1".into())];
    assert_eq!(answers(&beside("lake/a.csv: id / 1")), choices);
}

#[test]
fn a_partition_of_a_table_is_its_live_files() {
    let path = Some("delta-typed-partitions/day=2024-03-01".into());
    let table = open_with(&folder("delta-typed-partitions"), &ReadOptions { path, ..Default::default() }).unwrap();
    let partition = "day=2024-03-01/shop=a%2Fb/at=2024-03-01T10%3A00%3A00.123456Z/price=1.50/paid=true";
    assert_eq!((table.rows, table.reports[0].partition.as_deref()), (1, Some(partition)));
    assert_eq!(table.folder.unwrap().removed_files, 1);
}

#[test]
fn the_report_counts_what_the_log_takes_out() {
    let counts = |name| {
        let report = open(&folder(name)).unwrap().folder.unwrap();
        (report.kind, report.delta_version, report.removed_files, report.deleted_rows)
    };
    assert_eq!(counts("delta-deletion-vectors"), (read::FolderKind::Delta, Some(2), 0, 8));
    assert_eq!(counts("delta-checkpoint-in-parts"), (read::FolderKind::Delta, Some(3), 1, 0));
}
