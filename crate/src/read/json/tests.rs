//! Files and cells of JSON against `serde_json`, which parses each level anew.

use std::collections::BTreeMap;
use std::rc::Rc;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::value::RawValue;

use crate::error::Result;
use crate::read::{self, BadRows, File, ReadOptions, paths};
use crate::table::Table;
use crate::table::block::with_texts;
use crate::work::{Polled, finish, step};

const LONG_NAME: &str = "a_name_so_long_that_no_guess_has_the_room_to_hold_it";

fn open(text: &str, chunk_bytes: usize, bad_rows: Option<BadRows>) -> Result<Rc<Table>> {
    let options = ReadOptions { bad_rows, ..ReadOptions::default() };
    let mut file = File::arriving(String::new(), text.len(), Some(options.clone()))?;
    for chunk in text.as_bytes().chunks(chunk_bytes) {
        file.extend(chunk.len(), |room| room.write_copy_of_slice(chunk));
    }
    Ok(finish(paths::discover(Rc::new(finish(read::read(vec![file], &options))?))))
}

/// Read as a block, and one by one. A path that no row has is null.
fn cells(table: &Rc<Table>, path: &str) -> Vec<Option<String>> {
    let table = finish(paths::reach(table, &[path.into()])).unwrap();
    let Ok(column) = table.find(path) else { return vec![None; table.rows] };
    let (cells, rows) = (&*table.fields[column].cells, Vec::from_iter(0..table.rows as u32));
    let texts = with_texts(cells, &rows, |texts| Vec::from_iter(texts.iter().map(|text| text.map(String::from))));
    assert!(rows.iter().all(|&row| cells.text(row as usize).as_deref() == texts[row as usize].as_deref()));
    assert_eq!(cells.values(&rows), Vec::from_iter((0..table.rows).map(|row| cells.value(row))));
    texts
}

fn members(object: &str) -> Option<BTreeMap<String, &RawValue>> {
    serde_json::from_str(object).ok()
}

fn model(object: &str, path: &str) -> Option<String> {
    path.split('.').try_fold(object.to_owned(), |object, name| {
        let raw = members(&object)?.get(name)?.get();
        serde_json::from_str(raw).unwrap_or(Some(raw.to_owned()))
    })
}

fn object(value: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    let member = (select(vec!["a", "a", "b", "b", "\\u0061", LONG_NAME]), select(vec![":", ":", ": ", " :  "]), value);
    (vec(member, 0..4), select(vec![",", ", "])).prop_map(|(members, comma)| {
        let members = members.iter().map(|(name, colon, value)| format!("\"{name}\"{colon}{value}"));
        format!("{{{}}}", Vec::from_iter(members).join(comma))
    })
}

/// Rows come from a few layouts, so that guesses are both right and wrong. Some have a byte changed.
fn rows() -> impl Strategy<Value = Vec<String>> {
    let long = format!("\"{}\"", "é".repeat(1100));
    let scalars = r#"0|-12.5e+3|12345678901234567890|null|true|""|"x é"|"\"\n"|[]|[1, {"a":2}]|{ }|"{\"a\":1}""#;
    let value = select(Vec::from_iter(scalars.split('|').map(String::from).chain([long])));
    let layouts = vec(object(value.prop_recursive(3, 12, 3, object)), 1..5);
    let fault = prop::option::weighted(0.1, (1..60usize, select(vec!["", "\"", ",", "}", "0", "\t", "\\"])));
    (layouts, vec((0..4usize, fault), 1..150)).prop_map(|(layouts, picks)| {
        let row = |(pick, fault): (usize, Option<(usize, &str)>)| {
            let mut row = layouts[pick % layouts.len()].clone();
            if let Some((at, other)) = fault.filter(|(at, _)| row.get(*at..=*at).is_some() && at + 1 < row.len()) {
                row.replace_range(at..=at, other);
            }
            row
        };
        vec![r#"{"a":{}}"#.to_owned(); 2].into_iter().chain(picks.into_iter().map(row)).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, ..crate::testing::seeded() })]

    #[test]
    fn members_are_those_that_serde_json_finds(rows in rows(), chunk_bytes in 50..5000usize) {
        let sound = Vec::from_iter(rows.iter().map(String::as_str).filter(|row| members(row).is_some()));
        let in_cells = String::from_iter(sound.iter().map(|row| format!("1,\"{}\"\n", row.replace('"', "\"\""))));
        for (text, prefix) in [
            (rows.join("\n"), ""),
            (rows.join(" \r\n") + "\r\n", ""),
            (format!("[{}]", sound.join(",")), ""),
            (format!("[\n {}\n]\n", sound.join(",\n ")), ""),
            (format!("{{\"data\":[{}]}}\n", sound.join(",")), ""),
            (format!("n,v\n{in_cells}"), "v."),
        ] {
            let table = open(&text, chunk_bytes, Some(BadRows::SetAside)).unwrap();
            for path in ["a", "b", LONG_NAME, "a.a", "b.a", "a.b.a", "b.b.b.a"] {
                let expected = Vec::from_iter(sound.iter().map(|row| model(row, path)));
                prop_assert_eq!(cells(&table, &[prefix, path].concat()), expected, "{} in {}", path, text);
            }
        }
    }
}

#[test]
fn names_that_are_data_can_still_be_named() {
    let rows = Vec::from_iter((0..1500).map(|row| format!(r#"{{"a":{{"seen":{{"u{row}":{row}}},"n":1}}}}"#)));
    let in_strings = rows.iter().map(|row| serde_json::json!({ "v": row }).to_string());
    for (text, prefix) in [(rows.join("\n"), ""), (Vec::from_iter(in_strings).join("\n"), "v.")] {
        let table = open(&text, 1 << 20, None).unwrap();
        for path in ["a.seen.u3", "a.seen.u1499", "a.n"] {
            assert_eq!(cells(&table, &[prefix, path].concat()), Vec::from_iter(rows.iter().map(|it| model(it, path))));
        }
    }
}

#[test]
fn a_row_may_have_a_thousand_levels() {
    for [opener, closer] in [["{\"a\":", "}"], ["[", "]"]] {
        let row = |levels: usize| format!("{{\"a\":{}1{}}}", opener.repeat(levels - 1), closer.repeat(levels - 1));
        for [before, after] in [["{\"a\":1}\n", "\n"], ["[{\"a\":1},\n", "]"], ["{\n}", ""]] {
            let open = |levels| open(&[before, &row(levels), after].concat(), 1 << 20, None);
            assert_eq!(cells(&open(1000).unwrap(), "a").len(), 2);
            let error = open(1001).err().unwrap().to_string();
            assert!(error.contains("on line 2 has more than the limit of 1,000 levels"), "{error}");
        }
    }
}

#[test]
fn a_large_document_pauses_all_the_way() {
    let items = vec![format!("{{\"a\":\"{}\"}}", "x".repeat(1000)); 2100].join(",");
    for (text, passes) in
        [(format!("[{items}]"), 1), (format!("[null,{items}]"), 2), (format!("{{\"b\":[{items}]}}"), 3)]
    {
        let (slices, options) = (text.len() / super::records::SLICE_BYTES, ReadOptions::default());
        let mut work = std::pin::pin!(super::read(text, &options, None));
        let pauses = std::iter::repeat_with(|| step(work.as_mut())).take_while(|it| matches!(it, Polled::Paused));
        assert!(pauses.count() >= passes * (slices - 1));
    }
}
