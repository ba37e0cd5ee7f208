//! Random histories of a Delta table, beside a plain map of its live files.

use std::collections::BTreeMap;

use proptest::prelude::*;
use roaring::RoaringTreemap;

use super::*;

/// The same seven rows are in every file, and each file is a partition of its own.
const FILES: u64 = 4;
const ROWS: u64 = 7;

/// By file: its deleted rows, as bits.
type Live = BTreeMap<u64, u8>;

#[derive(Debug, Clone)]
struct Commit {
    /// Files that it adds with these deleted rows, or removes.
    changes: BTreeMap<u64, Option<u8>>,
    adds_come_first: bool,
    has_checkpoint: bool,
    /// With a checkpoint: all that came before is cleaned up.
    cleans_up: bool,
}

fn commit() -> impl Strategy<Value = Commit> {
    let changes = prop::collection::btree_map(0..FILES, prop::option::of(prop_oneof![Just(0), 0..128u8]), 0..4);
    (changes, any::<[bool; 3]>()).prop_map(|(changes, [adds_come_first, has_checkpoint, cleans_up])| Commit {
        changes,
        adds_come_first,
        has_checkpoint,
        cleans_up,
    })
}

/// A removal spells the path with other escapes.
fn action(kind: &str, file: u64, deleted: u8) -> Value {
    let rows = RoaringTreemap::from_iter((0..ROWS).filter(|row| deleted >> row & 1 == 1));
    let mut bytes = 1_681_511_377u32.to_le_bytes().to_vec();
    rows.serialize_into(&mut bytes).unwrap();
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    let vector = json!({ "storageType": "i", "pathOrInlineDv": z85::encode(bytes), "cardinality": rows.len() });
    let path = format!("k{}{file}/a%20b", if kind == "add" { "=" } else { "%3D" });
    let partition = json!({ "k": file.to_string() });
    json!({ kind: { "path": path, "partitionValues": partition, "deletionVector": (deleted > 0).then_some(vector) } })
}

fn table_actions() -> Vec<Value> {
    let schema = json!({ "fields": [{ "name": "id", "type": "long" }, { "name": "k", "type": "long" }] });
    vec![
        json!({ "protocol": { "minReaderVersion": 3, "readerFeatures": ["deletionVectors", "v2Checkpoint"] } }),
        json!({ "metaData": { "schemaString": schema.to_string(), "partitionColumns": ["k"] } }),
    ]
}

fn write(history: &[Commit]) -> (Files, Live) {
    let (mut log, mut live, mut tombstones) = (Files::new(), Live::new(), Vec::new());
    for (version, commit) in history.iter().enumerate() {
        let log_file = |ending: &str, actions: &[Value]| {
            let lines = String::from_iter(actions.iter().map(|action| format!("{action}\n")));
            (format!("t/_delta_log/{version:020}.{ending}"), lines.into_bytes())
        };
        let mut actions = if version == 0 { table_actions() } else { vec![json!({ "commitInfo": {} })] };
        for (&file, &deleted) in &commit.changes {
            let old = live.remove(&file).filter(|&old| Some(old) != deleted).map(|old| action("remove", file, old));
            tombstones.extend(old.clone());
            actions.extend(old.into_iter().chain(deleted.map(|deleted| action("add", file, deleted))));
            live.extend(deleted.map(|deleted| (file, deleted)));
        }
        if commit.adds_come_first {
            actions.reverse();
        }
        log.push(log_file("json", &actions));
        if commit.has_checkpoint {
            log.retain(|_| !commit.cleans_up);
            let adds = live.iter().map(|(&file, &deleted)| action("add", file, deleted)).collect();
            log.push(log_file("checkpoint.id.json", &[table_actions(), adds, tombstones.clone()].concat()));
        }
    }
    (log, live)
}

proptest! {
    #![proptest_config(support::seeded(200))]

    #[test]
    fn a_table_has_the_rows_that_its_history_leaves(history in prop::collection::vec(commit(), 1..8)) {
        let (_, rows) = folder("delta-deletion-vectors").into_iter().find(|(it, _)| it.ends_with("/10.parquet")).unwrap();
        let (mut files, live) = write(&history);
        files.extend((0..FILES).map(|file| (format!("t/k={file}/a b"), rows.clone())));
        let left = live.iter().flat_map(|(file, deleted)| {
            (0..ROWS).filter(move |row| deleted >> row & 1 == 0).map(move |row| format!(" / {}¦{file}", 10 + row))
        });
        prop_assert_eq!(shown(&open(&files).unwrap()), format!("id¦k{}", String::from_iter(left)));
    }
}
