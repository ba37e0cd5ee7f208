use dedup_engine::error::ErrorCode;

use super::*;

#[test]
fn names_and_partition_values_read_as_in_spark() {
    for line in std::fs::read_to_string(format!("{CASES}/layouts.jsonl")).unwrap().lines() {
        let recorded: Value = serde_json::from_str(line).unwrap();
        let file = |(place, path): (usize, &Value)| {
            let path = format!("t/{}", path.as_str().unwrap());
            let text = if path.ends_with("_SUCCESS") { String::new() } else { format!(r#"{{"id":"{place}"}}"#) };
            (path, text.into())
        };
        match open(&recorded["paths"].as_array().unwrap().iter().enumerate().map(file).collect()) {
            Ok(table) => assert_as_recorded(&table, &recorded),
            Err(error) => assert!(recorded["error"].is_string(), "{line}: {error}"),
        }
    }
}

#[test]
fn folders_read_as_their_users_mean_them() {
    for (files, expected) in [
        // What lies beside the data.
        ("t/README.md: # a | t/a.csv: id / 1 | t/Thumbs.db: x | t/.DS_Store: x | t/~$a.xlsx: x | t/b.PNG: x", "id / 1"),
        ("t/k=1/a.csv: id / 1 | t/k=2/a.csv: ", "id¦k / 1¦1"),
        // A file named alone.
        ("/me/.data/_a.md: id / 1", "id / 1"),
        // One partition's folder, and partitions side by side.
        ("k=1/j=2/a.csv: id / 1 | k=1/j=3/a.csv: id / 2", "id¦k¦j / 1¦1¦2 / 2¦1¦3"),
        ("k=10/a.csv: id / 1 | k=9/a.csv: id / 2 | _SUCCESS: ", "id¦k / 2¦9 / 1¦10"),
        ("/env=prod/t/a.csv: id / 1 | /env=prod/t/b.csv: id / 2", "id / 1 / 2"),
        // What other writers spell, and Spark refuses or garbles.
        ("t/k=/a.csv: id / 1 | t/k=Z%C3%BCrich/a.csv: id / 2", "id¦k / 1¦ / 2¦Zürich"),
        // A column that the files hold too, and one that only a later file has.
        ("t/k=1/a.csv: k,id / 5,1 | t/k=2/a.csv: id,k / 2,5", "k¦id / 1¦1 / 2¦2"),
        (r#"t/k=1/a.json: {"a":1} | t/k=2/a.json: {"b":2}"#, "a¦b¦k / 1¦∅¦1 / ∅¦2¦2"),
        // Plain subfolders, and mixed formats.
        ("t/2024/02/a.csv: id / 2 | t/2024/01/a.csv: id / 1", "id / 1 / 2"),
        (r#"t/jan/a.csv: id / 1 | t/feb/a.json: {"id":2}"#, "id / 2 / 1"),
        ("a.csv: id / 1 | t/b.csv: v / 2", "id¦v / 1¦∅ / ∅¦2"),
        // Loose files keep their order, and lose only what is plainly no data.
        ("b.csv: id / 1 | .b.csv.crc: crc | _SUCCESS: {} | _a.csv: id / 2", "id / 1 / 2"),
        // A job's short parts.
        (r#"t/part-00000.json: {"items":[{"a":1}]} | t/_SUCCESS: "#, r#"items / [{"a":1}]"#),
        ("t/part-00000.csv: 1,a|b|c | t/part-00001.csv: 2,d / 3,e / 4,f", "_c0¦_c1 / 1¦a|b|c / 2¦d / 3¦e / 4¦f"),
        // Headers.
        (
            "t/0.csv: ann,Oslo / bob,Rome | t/1.csv: cy,Lima / di,Bern",
            "_c0¦_c1 / ann¦Oslo / bob¦Rome / cy¦Lima / di¦Bern",
        ),
        ("t/0.csv: ann,NA / bob,Rome | t/1.csv: 1,2 / 3,4", "_c0¦_c1 / ann¦NA / bob¦Rome / 1¦2 / 3¦4"),
        ("t/0.csv: name,city / bob,Rome | t/1.csv: city,name / Bern,di", "name¦city / bob¦Rome / di¦Bern"),
        ("t/0.csv: id,v / 1,2 | t/1.csv: id,v | t/2.csv: id,v / id,x", "id¦v / 1¦2 / id¦x"),
    ] {
        assert_eq!(open(&texts(files)).map(|table| shown(&table)), Ok(expected.into()), "{files}");
    }
}

#[test]
fn parts_that_disagree_about_headers_are_one_question() {
    let files = texts("t/k=1/a.csv: id,v / 1,2 | t/k=2/a.csv: 3,4 / 5,6");
    assert_eq!(refusal(&files).code(), ErrorCode::AmbiguousHeader);
    assert_eq!(answers(&files)[0].1, "_c0¦_c1¦k / id¦v¦1 / 1¦2¦1 / 3¦4¦2 / 5¦6¦2");
}

#[test]
fn two_tables_are_a_question() {
    for (files, expected) in [
        (
            "t/orders.csv: id,n / 1,2 | t/users.csv: name / a",
            [("t/orders.csv", "id¦n / 1¦2"), ("t/users.csv", "name / a"), ("t/**", "id¦n¦name / 1¦2¦∅ / ∅¦∅¦a")],
        ),
        (
            "t/a/k=1/x.csv: id / 1 | t/b/k=2/x.csv: id / 2",
            [("t/a", "id¦k / 1¦1"), ("t/b", "id¦k / 2¦2"), ("t/**", "id¦k / 1¦1 / 2¦2")],
        ),
        ("t/a.csv: id / 1 | t/old/a.csv: id / 2", [("t/*", "id / 1"), ("t/old", "id / 2"), ("t/**", "id / 1 / 2")]),
        (
            r#"t/1.csv: id / 1 | t/2.csv: id / 2 | t/schema.json: {"a":1}"#,
            [("t/*.csv", "id / 1 / 2"), ("t/schema.json", "a / 1"), ("t/**", "id¦a / 1¦∅ / 2¦∅ / ∅¦1")],
        ),
        (
            "t/k=1/a.csv: id / 1 | t/k=2/a.csv: id / 2 | t/old/a.csv: id / 3",
            [("t/k=*", "id¦k / 1¦1 / 2¦2"), ("t/old", "id / 3"), ("t/**", "id¦k / 1¦1 / 2¦2 / 3¦∅")],
        ),
    ] {
        assert_eq!(answers(&texts(files)), expected.map(|(path, table)| (path.to_string(), table.to_string())));
    }
}

#[test]
fn a_file_of_another_kind_that_cannot_be_read_is_a_question_too() {
    let files = texts("t/orders.csv: id / 1 / 2 / 3 | t/model.bin: Obj\x01");
    assert_eq!(answers(&files)[0], ("t/orders.csv".into(), "id / 1 / 2 / 3".into()));
}

#[test]
fn refusals_name_their_cause() {
    for (files, words) in [
        ("t/_SUCCESS: ", "no data: 1 file skipped"),
        ("t/_temporary/0/a.csv: id / 1 | t/_temporary/1/a.csv: id / 1", "no data: 2 files skipped"),
        (
            "t/k=1/a: id / 1 | t/k=2/j=1/a: id / 1",
            r#"t/k=2/j=1/a: This file is partitioned by "k/j", but t/k=1/a by "k""#,
        ),
        ("t/part-0.orc: ORC\x11\0\0 | t/_SUCCESS: ", "ORC file"),
        ("t/data/a.csv: id / 1 | t/metadata/00001-a.metadata.json: {}", "Iceberg"),
        ("t/k=1/a.csv: id / 1 | t/.hoodie/hoodie.properties: a", "Hudi"),
        ("k=1/a.csv: id / 1 | k=1/.hoodie_partition_metadata: a", "Hudi"),
        ("t/a.csv: id / 1 | t/_spark_metadata/1: v1", r#""t/_spark_metadata/0", which is missing"#),
        (r#"t/a.csv: id / 1 | t/_spark_metadata/0: v1 / {"path":"file:///t/b.csv"}"#, r#""b.csv", which is missing"#),
    ] {
        let message = refusal(&texts(files)).to_string();
        assert!(message.contains(words), "{files}: {message}");
    }
}

#[test]
fn the_report_sums_the_folder_up() {
    let files = "a/t/k=1/j=x%2F/a.csv: id / 1 | a/t/k=1/j=x%2F/b.csv: id / 1 | a/t/k=2/j=y/a.csv: id / 1 \
                 | a/t/_SUCCESS:  | a/t/.a.crc: x | a/t/export.csv: id / 1";
    let table = open(&texts(files)).unwrap();
    let expected = read::FolderReport {
        root: "a/t".into(),
        partition_columns: vec!["k".into(), "j".into()],
        partitions: 2,
        skipped_files: 3,
        stray_files: vec!["a/t/export.csv".into()],
        ..Default::default()
    };
    assert_eq!(table.folder.as_deref(), Some(&expected));
    assert_eq!(table.reports[1].partition.as_deref(), Some("k=1/j=x%2F"));
    assert!(open(&texts("t/1/a.csv: id / 1 | t/2/a.csv: id / 1")).unwrap().folder.unwrap().recursive);
    assert_eq!(open(&texts("t/a.csv: id / 1")).unwrap().folder, None);
}
