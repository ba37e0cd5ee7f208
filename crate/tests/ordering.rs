//! Which orders are taken in silence, which are asked about, and that a choice gives the right one.

use std::rc::Rc;

use dedup_engine::error::{Choice, ErrorCode, Result};
use dedup_engine::table::Table;
use dedup_engine::values::pattern::Pattern;
use dedup_engine::values::{natural, time};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support;
use crate::support::{open, run, seeded};

/// Each list ascends. Every two of its values share a key, so one that is misread shows.
fn contests(name: &str, ascending: &str) -> (Rc<Table>, Vec<u32>) {
    let values = Vec::from_iter(ascending.split(" < ").map(|value| value.replace('"', "\"\"")));
    let pairs = Vec::from_iter((0..values.len()).flat_map(|high| (0..high).map(move |low| [low, high])));
    let lines = pairs.iter().enumerate().flat_map(|(id, pair)| pair.map(|at| format!("k{id},\"{}\"\n", values[at])));
    let options = serde_json::from_value(json!({ "header": true, "skipLines": 0, "delimiter": "," })).unwrap();
    let table = support::open_with(format!("id,{name}\n{}", String::from_iter(lines)), &options).unwrap();
    (table, (0..pairs.len() as u32).map(|id| 2 * id + 1).collect())
}

fn largest(table: &Rc<Table>, mut term: Value) -> Result<Vec<u32>> {
    term["column"] = table.fields[1].name.clone().into();
    term["direction"] = "desc".into();
    let recipe = json!({ "strategy": "window", "function": "rank", "keys": ["id"], "orderBy": [term] });
    Ok(run(table, None, recipe)?.verdicts.kept_rows())
}

/// The formats or types that give `expected`, after at most one more question.
fn right_choices(table: &Rc<Table>, choices: &[Choice], expected: &[u32], may_ask: bool) -> Vec<String> {
    assert!(choices.len() <= 6, "{choices:?}");
    let right = |choice: &Choice| {
        let Choice::Values { options, .. } = choice else { return None };
        let term = serde_json::to_value(options).unwrap();
        let is_right = match largest(table, term.clone()) {
            Ok(kept) => kept == expected,
            Err(error) => may_ask && !right_choices(table, error.choices(), expected, false).is_empty(),
        };
        let names = [&term["format"]["pattern"], &term["format"], &term["type"]];
        names.into_iter().find_map(Value::as_str).filter(|_| is_right).map(String::from)
    };
    choices.iter().filter_map(right).collect()
}

#[test]
fn a_likely_order_that_keeps_other_rows_is_a_choice() {
    let mut faults = Vec::new();
    for (name, ascending, reading) in [
        ("v", "v2 < v9 < v10", "natural"),
        ("x", "NA < r9 < r10", "natural"),
        ("x", "1.0.9 < 1.0.12 < 1.10.0 < 2.0.0", "natural"),
        ("x", "1.9.10 < 1.10.9", "natural"),
        ("x", "1.0.0-alpha < 1.0.0-alpha.1 < 1.0.0-beta.2 < 1.0.0-beta.11 < 1.0.0-rc.1 < 1.0.0 < 1.0.1", "version"),
        ("x", "3.12.0a1 < 3.12.0rc2 < 3.12.0", "version"),
        ("x", "v1.2.0 < 1.3.0+build9 < v1.10.0", "version"),
        ("x", "2.0.0-SNAPSHOT < 2.0.0", "version"),
        ("appVersion", "3.1 < 3.9 < 3.10 < 3.11", "natural"),
        ("x", "3.9 < 3.10 < 3.10.2", "natural"),
        ("release", "10.11.12 < 11.10.11", "natural"),
        ("версия", "1.9 < 1.10", "natural"),
        ("ip", "10.0.0.9 < 10.0.0.10 < 192.168.100.200", "natural"),
        ("pos", "mysql-bin.000009:4 < mysql-bin.000009:950 < mysql-bin.000009:1200 < mysql-bin.000010:4", "natural"),
        ("id2", "1714557600000-9 < 1714557600000-10", "natural"),
        ("seq", "'9 < '10 < '999999999999999991 < '1000000000000000007", "natural"),
        ("x", "9th < 10th", "natural"),
        ("lsn", "0/F00010 < 0/FFFFA8 < 0/1000028 < F/A0 < 10/B0", "hexadecimal"),
        ("block", "0x9 < 0xff < 0x100", "hexadecimal"),
        ("x", "9 < 10 < 1F < 20 < FF < 100", "hexadecimal"),
        ("x", "0a < 0B < 0c", "hexadecimal"),
        ("size", "512 B < 900 KB < 1.25 MB < 1.5 MB < 2 GiB", "unitsDecimalPoint"),
        ("size", "900KB < 100MB", "unitsDecimalPoint"),
        ("views", "15 < 900 < 950 < 1.2K < 3M", "unitsDecimalPoint"),
        ("took", "900ms < 2s < 45m < 1h 30m < 2 days", "unitsDecimalPoint"),
        ("x", "-12 °C < -5 °C < 3 °C", "unitsDecimalPoint"),
        ("x", "USD 950.00 < USD 1,200.25 < USD 1,200.5", "unitsDecimalPoint"),
        ("x", "9,25 kr < 9,5 kr < 1 200 kr", "unitsDecimalComma"),
        ("x", "Q3 2022 < Q4 2023 < Q1 2024", "'Q'Q yyyy"),
        ("x", "4Q23 < 1Q24", "Q'Q'yy"),
        ("x", "Q4 FY23 < Q1 FY24", "'Q'Q 'FY'yy"),
        ("x", "Q4'23 < Q1'24", "'Q'Q''yy"),
        ("x", "H2 2023 < H1 2024", "'H'M yyyy"),
        ("x", "W52 2023 < W1 2024 < W10 2024", "'W'w yyyy"),
        ("x", "KW 52/2023 < KW 01/2024", "'KW' w/yyyy"),
        ("x", "2024-W9 < 2024-W10", "natural"),
        ("x", "11/2023 < 12/2023 < 01/2024", "M/yyyy"),
        ("x", "12/23 < 01/24", "M/yy"),
        ("x", "Dec-23 < Jan-24 < Feb-24", "MMM-yy"),
        ("month", "January < February < April < December", "MMM"),
        ("month", "12.2023 < 01.2024", "M.yyyy"),
        ("period", "122023 < 12024 < 22024", "Myyyy"),
        ("x", "Fall 2023 < Autumn 2024", "E yyyy"),
        ("x", "9am < 11am < 12pm < 1pm", "ha"),
        ("x", "Mar  9 10:00:00 < Mar 10 09:00:00 < Apr  1 08:00:00", "MMM d H:mm:ss"),
        ("x", "Mar 30, 2024 @ 10:15:00.000 < Apr 2, 2024 @ 08:00:00.000", "MMM d, yyyy @ H:mm:ss.SSS"),
        ("x", "[30/Mar/2024:10:15:00 +0200] < [30/Mar/2024:09:15:00 +0000]", "'['d/MMM/yyyy:HH:mm:ss XX']'"),
        ("x", "3/1/2024 9:00 CST < 3/1/2024 10:00 CST", "M/d/yyyy H:mm 'CST'"),
        ("x", "2024年9月30日 < 2024年10月1日 < 2024年10月1日 9時5分", "yyyy年M月d日[ H時m分]"),
        (
            "x",
            "2024. 3. 1. 오전 11:05:00 < 2024. 3. 1. 오후 1:05:00 < 2024. 10. 1. 오전 1:05:00",
            "yyyy. M. d. a h:mm:ss",
        ),
        ("x", "28. Februar 2024 < 1. März 2024 < 1. Mai 2024", "d. MMM yyyy"),
        ("x", "3 April 2024 < 1 Mei 2024 < 2 September 2024", "d MMM yyyy"),
        ("x", "mar. 30 janv. 2024 < ven. 1 mars 2024 < lun. 1 juil. 2024", "E d MMM yyyy"),
        ("x", "31 de diciembre de 2023 < 1 de enero de 2024", "d 'de' MMM 'de' yyyy"),
        ("x", "31 января 2024 г. < 1 февраля 2024 г.", "d MMM yyyy г."),
        ("x", "31/01/2024 9h30 < 01/02/2024 8h05", "d/M/yyyy H'h'm"),
        ("x", "01MAR2024:10:00:00.5Z! < 01APR2024:09:00:00.25Z!", "dMMMyyyy:HH:mm:ss.SSS'Z'!"),
        ("file", "sales_31012024.csv < sales_01022024.csv", "'sales'_ddMMyyyy.'csv'"),
        ("x", "23-12-31 < 24-01-02 < 24-03-01", "yy-M-d"),
        ("date", "31012024 < 01022024", "ddMMyyyy"),
        ("date", "31012024 < 1022024", "dMMyyyy"),
        ("OrderDate", "12312023 < 01012024", "MMddyyyy"),
        ("Datum", "311223 < 010124", "ddMMyy"),
        ("created", "31012024235900 < 01022024000100", "ddMMyyyyHHmmss"),
        ("updated", "20240501093000 < 20240502", "compactDate"),
        ("ts", "0 < 1714557600000 < 1714557601 < 1714557602000000000 < 1714557603000000", "epochMixed"),
        ("ts", "2024-05-01 09:00:00 < 1714557600 < 1714557601000 < 2024-05-02T09:00:00Z", "epochMixed"),
        ("updated", "2024050109 < 20240501093000123 < 20240502", "yyyyMMdd[HH[mm[ss[SSS]]]]"),
        ("x", "ff < 100", "hexadecimal"),
        ("x", "0XFF < 0X100", "hexadecimal"),
        ("x", "'-5 < '-3 < '2", "unitsDecimalPoint"),
        ("x", "4th quarter 2023 < 1st quarter 2024", "QE 'quarter' yyyy"),
        ("x", "30/04/2024 10:15 a. m. < 01/05/2024 08:00 p. m.", "d/M/yyyy h:mm a"),
        ("x", "30. huhtikuuta 2024 < 1. marraskuuta 2024", "d. MMM yyyy"),
        ("x", "1.7.2024 @ 10:00 Europe/Paris < 1.7.2024 @ 9:30 Europe/London", "d.M.yyyy @ H:mm VV"),
        ("updated_at", "1714557600000 < 1714557600.5", "epochMixed"),
        ("x", r#"{"n":9} < {"n":10}"#, "json"),
    ] {
        let (table, expected) = contests(name, ascending);
        match largest(&table, json!({})) {
            Err(error) if right_choices(&table, error.choices(), &expected, true).contains(&reading.into()) => {}
            other => faults.push(format!("{ascending}: {other:?}")),
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn words_codes_and_plain_values_ask_nothing() {
    let mut faults = Vec::new();
    for (name, ascending) in [
        ("status", "cancelled < new < paid < shipped"),
        ("name", "April < June < May"),
        ("x", "Ann < April < May < Zoe"),
        ("x", "bad < cafe < face"),
        ("sha", "0e1d2c3 < 10ab3c4 < 9fceb02 < a1b2c3d"),
        ("revision", "1234567 < 12e4567 < 2345678 < 9fceb02"),
        ("uuid", "10ab3c4d-0000-4000-8000-00000000000a < 9fceb02a-1111-4111-9111-111111111111"),
        ("event", "01HX10AAAA2222222222222222 < 01HX9BBBBB3333333333333333 < 01HXA000001111111111111111"),
        ("token", "10StGXR8_Z5jdHi6B-myT < 9V-StGXR8Z5jdHi6Bmy_T"),
        ("file", "bin.000009 < bin.000010 < bin.000100"),
        ("lsn", "00000027:00000ac0:0003 < 00000027:00000b10:0001"),
        ("sku", "AB-2024 < CD-2023"),
        ("invoice", "INV-2023-0912 < INV-2024-0001"),
        ("x", "v1 < v2 < v3.1"),
        ("version", "1.0 < 1.1 < 1.1.1"),
        ("x", "o-0999 < o-1001"),
        ("x", "2023-Q4 < 2024-Q1"),
        ("x", "2023-W52 < 2024-W01"),
        ("price", "2.10 < 2.5 < 3.11 < 3.9"),
        ("conversion_rate", "3.11 < 3.9"),
        ("bytes", "512 < 1714644000 < 1714557600000"),
        ("account", "01022024 < 31012024"),
        ("version", "2 < 9 < 10"),
        ("version", "1.0 < 1.5 < 2.0"),
        ("response_time", "1.5 < 2.3 < 10.25"),
        ("dep_time", "517 < 945 < 1030"),
        ("year", "1999 < 2011 < 2024"),
        ("month", "202312 < 202401"),
        ("date", "20111112 < 20121011 < 20240102"),
        ("date", "45292 < 45321"),
        ("ts", "1701011200 < 1702011100 < 1714557600"),
        ("ts", "0 < 1714557600000 < 1714644000000"),
        ("x", "25/03/24 < 01/04/24"),
        ("x", "9:00 AM < 12:30 PM < 1:00 PM"),
        ("x", "30/Mar/2024:10:15:00 +0200 < 30/Mar/2024:09:15:00 +0000"),
        (
            "x",
            "2024-07-01 10:00:00 Europe/Paris < 2024-07-01 09:30:00 Europe/London < 2024-07-01T05:00[America/New_York]",
        ),
        (
            "x",
            "2024-07-01T10:00:00Europe/Paris < 2024-07-01 09:30:00 (Europe/London) < 2024-07-01 9:00 America/Indiana/Knox",
        ),
        ("x", "2024-07-01 10:00:00 #0001 < 2024-07-01 10:00:00 #0002"),
        // The clocks show 02:30 twice, and skip it in March.
        ("x", "2024-10-27 02:30:00 Europe/Paris < 2024-10-27 00:45:00 UTC < 9999-12-31 23:59:59 Europe/Paris"),
        ("x", "2024-03-31 03:15:00 Europe/Paris < 2024-03-31 02:30:00 Europe/Paris"),
    ] {
        let (table, expected) = contests(name, ascending);
        let kept = largest(&table, json!({}));
        faults.extend((kept != Ok(expected)).then(|| format!("{ascending}: {kept:?}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_question_shows_what_each_choice_keeps() {
    let error = largest(&contests("v", "v9 < v10").0, json!({})).unwrap_err();
    assert!(error.to_string().contains(r#"between "v9" in row 1 and "v10" in row 2"#), "{error}");
    let label = |choice| if let Choice::Values { label, .. } = choice { label } else { unreachable!() };
    assert_eq!(
        Vec::from_iter(error.choices().iter().cloned().map(label)),
        [r#"Order as text: keeps "v9""#, r#"Digits as numbers (9 before 10): keeps "v10""#]
    );
}

#[test]
fn times_in_no_known_order_are_never_ordered_as_text() {
    for (name, ascending) in [
        ("x", "3/1/2024 9:00 IST < 3/1/2024 8:00 CST"),
        ("updated", "Mar 9 at 10:00 < yesterday, 09:00"),
        ("x", "28 Chwefror 2024 < 1 Mawrth 2024"),
        ("x", "5 days ago < 3 hours ago"),
        ("x", "２０２４年９月 < ２０２４年１０月"),
    ] {
        let error = largest(&contests(name, ascending).0, json!({})).expect_err(ascending);
        assert_eq!(error.code(), ErrorCode::UnreadableValues, "{error}");
    }
    let decides_nothing = open("id,x\na,5 days ago\nb,3 hours ago\n").unwrap();
    assert_eq!(largest(&decides_nothing, json!({})), Ok(vec![0, 1]));
}

#[test]
fn a_placeholder_among_dates_is_the_second_question() {
    let (table, expected) = contests("date", "00000000 < 30012024 < 31012024 < 01022024");
    let error = largest(&table, json!({})).unwrap_err();
    assert!(right_choices(&table, error.choices(), &expected, true).contains(&"ddMMyyyy".into()), "{error:?}");
}

#[test]
fn json_values_order_as_structs_and_arrays() {
    for ascending in [
        r#"null < {} < {"b":1} < {"a":-1} < {"b":5,"a":9} < {"a":10} < {"a":10,"b":0}"#,
        "[] < [null] < [9] < [9,1] < [9.5] < [1e1]",
        r#"{"a":{"b":[2]}} < {"a":{"b":[10]}}"#,
        r#"{"a":9007199254740992} < {"a":9007199254740993} < {"a":90071992547409930000000}"#,
        r#"{"a":10} < {"a":9} < {"a":"x"}"#,
        r#"{"ab":2} < {"a":false} < {"a":true}"#,
    ] {
        let values = Vec::from_iter(ascending.split(" < "));
        let lines = values
            .windows(2)
            .zip(0..)
            .flat_map(|(pair, id)| [0, 1].map(|at| format!("{{\"id\":{id},\"v\":{}}}\n", pair[at])));
        let expected = Vec::from_iter((1..values.len() as u32).map(|id| 2 * id - 1));
        assert_eq!(largest(&open(String::from_iter(lines)).unwrap(), json!({})), Ok(expected), "{ascending}");
    }
}

#[test]
fn typed_patterns_are_read_or_refused_with_a_reason() {
    for (pattern, text, expected) in [
        ("yyyy.DDD 'at' h 'o''clock' a", "2024.061 at 12 o'clock AM", Some("2024-03-01 00:00:00")),
        ("d.M.yy[ H:mm[:ss]]XXX", "1.3.24 9:30+01:00", Some("2024-03-01 08:30:00")),
        ("yyyyMMddHHmmssSSS VV", "20240301100000250 Asia/Tokyo", Some("2024-03-01 01:00:00.250")),
        ("'Q'Q yyyy", "Q4 2023", Some("2023-10-01 00:00:00")),
        ("'Q'Q yyyy", "Q5 2023", None),
        ("dd.MM.yyyy", "1.03.2024", None),
        ("d.M.yyyy", "30.2.2024", None),
        ("yyyy D", "2023 366", None),
    ] {
        assert_eq!(Pattern::new(pattern).unwrap().read(text).map(time::spell).as_deref(), expected, "{pattern}");
    }
    let (table, _) = contests("x", "a1 < a2");
    for pattern in ["", "YYYY-MM-dd", "yyyy-MM-DD", "yyyy-MM-dd HH:MM", "hh:mm", "yyyyMd", "yyyy 'at", "yyyy]", "[yyyy"]
    {
        let error = largest(&table, json!({ "format": { "pattern": pattern } })).unwrap_err();
        assert!(
            error.code() == ErrorCode::InvalidRecipe && error.to_string().contains("time pattern"),
            "{pattern}: {error}"
        );
    }
}

#[test]
fn an_event_time_is_offered_the_same_readings() {
    for (cells, second) in [
        (["30 März 2024 @ 10:15", "2 Mai 2024 @ 08:00"], "2024-05-02 08:00:00"),
        (["1714557600000", "1714557601"], "2024-05-01 10:00:01"),
    ] {
        let (table, _) = contests("x", &cells.join(" < "));
        let read = |options| dedup_engine::work::finish(table.values(1, dedup_engine::values::Purpose::Time, options));
        let Some(Choice::Values { options, .. }) = read(Default::default()).err().unwrap().choices().first().cloned()
        else {
            panic!("no choice for {cells:?}")
        };
        assert_eq!(time::spell(read(options).unwrap().instants().unwrap()[1]), second);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn keys_order_as_text_padded_with_zeros(parts in prop::array::uniform2(prop::collection::vec((0..300u32, "[ ./:xyZ]{1,2}"), 0..4))) {
        let spell = |part: fn(u32) -> String| parts.clone().map(|it| String::from_iter(it.iter().map(|(n, sign)| part(*n) + sign)));
        let ([a, b], [plain_a, plain_b]) = (spell(|n| format!("{n}")), spell(|n| format!("{n:09}")));
        prop_assert_eq!(natural::key(&a).cmp(&natural::key(&b)), plain_a.cmp(&plain_b));
    }

    #[test]
    fn no_cells_or_pattern_cause_a_panic(
        cells in prop::collection::vec("([0-9]{1,9}|[-+:./ ',\\[]|Mar|am|Q|é|月|kb|Z| Asia/Tokyo){1,9}", 2..4),
        pattern in "(yyyy|yy|M|MMM|dd|d|Q|w|D|E|H|mm|SSS|X|XXX|VV|[-+:. '\\[\\]é]){1,6}",
    ) {
        let (table, _) = contests("release date", &cells.join(" < "));
        for term in [json!({}), json!({ "format": { "pattern": pattern } })] {
            let choices = largest(&table, term).err().map_or(0, |error| error.choices().len());
            prop_assert!(choices <= 6);
        }
    }
}

#[test]
fn seasons_and_ledger_signs_decide_nothing_unasked() {
    for ascending in ["Spring 2024 < Fall 2024", "500.00 DR < 100.00 CR", "100.00- < 050.00- < 020.00"] {
        let error = largest(&contests("x", ascending).0, json!({})).unwrap_err();
        assert_eq!(error.code(), ErrorCode::UnreadableValues, "{ascending}");
    }
}
