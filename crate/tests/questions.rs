//! A line that could be a row is never left out without a question, and every question has a right answer.

use dedup_engine::error::{Choice, Error, ErrorCode};
use dedup_engine::read::{self, File, ReadOptions};
use dedup_engine::work::finish;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{open, open_with, seeded, shown};

fn answers(error: &Error) -> Vec<&ReadOptions> {
    assert!(error.choices().len() <= 6, "{error}");
    let options = error.choices().iter().map(|choice| match choice {
        Choice::Read { options, .. } => options,
        other => panic!("{other:?}"),
    });
    options.collect()
}

/// Every table that so many questions can lead to.
fn readings(text: &[u8], options: &ReadOptions, questions: usize) -> Vec<String> {
    match open_with(text, options) {
        Ok(table) => vec![shown(&table)],
        Err(_) if questions == 0 => Vec::new(),
        Err(error) => answers(&error).into_iter().flat_map(|answer| readings(text, answer, questions - 1)).collect(),
    }
}

fn check_asks(cases: &[(&str, &str)]) {
    let fault = |&(text, meant): &(&str, &str)| match open(text) {
        Ok(table) => Some(format!("{text:?} was read as {:?}", shown(&table))),
        Err(error) => {
            let all = readings(text.as_bytes(), &ReadOptions::default(), 2);
            (!all.iter().any(|table| table == meant)).then(|| format!("{text:?}: {error} leads to {all:?}"))
        }
    };
    let faults = Vec::from_iter(cases.iter().filter_map(fault));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn asks_where_the_table_starts() {
    check_asks(&[
        ("name\nLee, Ann\nNg, Bo\n", "name / Lee, Ann / Ng, Bo"),
        ("tag\nx\na|b\nc|d\n", "tag / x / a|b / c|d"),
        ("amount\n1,234,567\n12\n", "amount / 1,234,567 / 12"),
        ("key\na|b|c\nd|e|f\n", "key / a|b|c / d|e|f"),
        ("Source,CRM\nid,v,w\nA,x,y\n", "id¦v¦w / A¦x¦y"),
        ("Orders, March\nid,v\nA,1\n", "id¦v / A¦1"),
        ("Exported,2024-03-01\nBy,Ann\nid,v\nA,1\n", "id¦v / A¦1"),
        ("Report,Orders\nExported,2024-03-01\nid,v\nA,1\n", "id¦v / A¦1"),
        ("Report,Orders\n\nid,v\nA,1\n", "id¦v / A¦1"),
        ("Who,,,What\nid,name,city,v\nA,x,y,1\n", "id¦name¦city¦v / A¦x¦y¦1"),
        ("# from shop, web\nid,v\nA,x\n", "id¦v / A¦x"),
        ("Processed ids\nid\nA\nB\n", "id / A / B"),
        ("Export\n\nemail\nann\nbo\n", "email / ann / bo"),
        ("Export\nid\n7\n8\n", "id / 7 / 8"),
        ("User Name\nalice\nbob1\ncarl2\n", "User Name / alice / bob1 / carl2"),
        ("Bestellungen im März\nNummer\nA-1\nB-2\n", "Nummer / A-1 / B-2"),
        ("id,v\n1,5\n\nsku,name,qty\nA0,x,0\nA1,x,1\n", "id¦v / 1¦5"),
        ("id,v\n1,5\n\nsku,name,qty\nA0,x,0\nA1,x,1\n", "sku¦name¦qty / A0¦x¦0 / A1¦x¦1"),
        (
            "LOG,St1,CR1,123,T1\nat,t\nTS,Deg C\n2024-01-01,1.5\n2024-01-02,1.6\n2024-01-03,2\n",
            "at¦t / 2024-01-01¦1.5 / 2024-01-02¦1.6 / 2024-01-03¦2",
        ),
        ("Ann,,\nBo,1,2\nCy,3,4\n", "_c0¦_c1¦_c2 / Ann¦∅¦∅ / Bo¦1¦2 / Cy¦3¦4"),
        ("id,v\nA,1\nid;v\nB;2\nC;3\n", "id¦v / A¦1"),
    ]);
}

#[test]
fn asks_whether_there_is_a_header() {
    check_asks(&[
        ("1,Ann\n2,Bo\n1,Ann\n", "_c0¦_c1 / 1¦Ann / 2¦Bo / 1¦Ann"),
        ("Ann,2000\nBo,3500\n", "_c0¦_c1 / Ann¦2000 / Bo¦3500"),
        ("Ann,1,2,3\nBo,4,5,6\n", "_c0¦_c1¦_c2¦_c3 / Ann¦1¦2¦3 / Bo¦4¦5¦6"),
        ("A,pending,5\nB,1,6\nC,2,7\n", "_c0¦_c1¦_c2 / A¦pending¦5 / B¦1¦6 / C¦2¦7"),
        ("Ann,Oslo\nBo,Riga\nCy,Oslo\n", "_c0¦_c1 / Ann¦Oslo / Bo¦Riga / Cy¦Oslo"),
        ("name,city\nAnn,Oslo\nname,city\nBo,Riga\n", "name¦city / Ann¦Oslo / Bo¦Riga"),
        (
            "Jan 1 10:00:10 web started\nJan 1 10:00:12 db is up\n",
            "_c0 / Jan 1 10:00:10 web started / Jan 1 10:00:12 db is up",
        ),
        ("cus_NffrFeUfNVHib\ncus_KpqzLmWxyTTab\n", "_c0 / cus_NffrFeUfNVHib / cus_KpqzLmWxyTTab"),
        ("Ann,NULL\nBo,31\nCy,40\n", "_c0¦_c1 / Ann¦NULL / Bo¦31 / Cy¦40"),
        ("report.pdf,12 KB\na.png,3 MB\n", "_c0¦_c1 / report.pdf¦12 KB / a.png¦3 MB"),
        ("k1\nk2\nk3\n", "_c0 / k1 / k2 / k3"),
        ("3f25-04e0a\n7c9e-6679b\n16fd-2706c\n", "_c0 / 3f25-04e0a / 7c9e-6679b / 16fd-2706c"),
        ("a@x.org,Ann\nb@x.org,Bo\n", "_c0¦_c1 / a@x.org¦Ann / b@x.org¦Bo"),
        ("x,2024-03-01\ny,2024-03-02\n", "_c0¦_c1 / x¦2024-03-01 / y¦2024-03-02"),
        ("id,t,wind\n,degC,m/s\ns1,4.5,3\ns2,6,5\n", "id¦t¦wind / s1¦4.5¦3 / s2¦6¦5"),
        ("name,qty\ntext,integer\npen,4\nink,5\n", "name¦qty / pen¦4 / ink¦5"),
        ("name,city\nstring,string\nAnn,Oslo\n", "name¦city / Ann¦Oslo"),
        ("┌───────┬───┐\n│  id   │ n │\n│ int32 │ int │\n├───────┼───┤\n│     1 │ 2 │\n└───────┴───┘\n", "id¦n / 1¦2"),
        ("a,b\nm,kg\nAvg,Max\n1,2\n3,4\n", "a¦b / 1¦2 / 3¦4"),
        ("a,b\nopen,late\n1,2\n3,4\n", "a¦b / open¦late / 1¦2 / 3¦4"),
    ]);
    let late_copy = format!("Ann,Oslo\n{}Ann,Oslo\n", "Bo,Riga\n".repeat(2000));
    assert!(open(late_copy).err().unwrap().to_string().contains("comes again on line 2002"));
}

#[test]
fn asks_about_wider_rows() {
    check_asks(&[
        ("id,v\nA,1\nid,v,via\nC,3,web\nD,4,app\n", "id¦v¦via / A¦1¦∅ / C¦3¦web / D¦4¦app"),
        ("id,v\nA,1\n\nid,v,via\nC,3,web\nD,4,app\n", "id¦v¦via / A¦1¦∅ / C¦3¦web / D¦4¦app"),
        ("id,v\nA,1\nC,pending,web\nD,4,5\n", "id¦v¦_c2 / A¦1¦∅ / C¦pending¦web / D¦4¦5"),
        ("id,v\nC,pending,web\nD,4,5\n", "id¦v¦_c2 / C¦pending¦web / D¦4¦5"),
        ("id,v\n\nA,1,x\nB,2,y\n", "id¦v¦_c2 / A¦1¦x / B¦2¦y"),
        ("id,v\nA,1\nB,2\nC,3\nD,4,x\nE,5,x,y\n", "id¦v¦_c2¦_c3 / A¦1¦∅¦∅ / B¦2¦∅¦∅ / C¦3¦∅¦∅ / D¦4¦x¦∅ / E¦5¦x¦y"),
        ("id\n1\n2\nid,v\n3,x\n4,y\n", "id¦v / 1¦∅ / 2¦∅ / 3¦x / 4¦y"),
    ]);
    assert!(open("id,v\nA,1\nB,2\nC,3\nD,4\nE,5\nv,id\n6,F\n").err().unwrap().to_string().contains("another order"));
}

#[test]
fn asks_where_the_table_ends() {
    check_asks(&[
        ("firm,late,v\nShell,1,5\nBP,0,7\nTotal,1,9\n", "firm¦late¦v / Shell¦1¦5 / BP¦0¦7 / Total¦1¦9"),
        ("firm,land,v\nShell,UK,5\nBP,UK,7\nTotal,FR,12\n", "firm¦land¦v / Shell¦UK¦5 / BP¦UK¦7 / Total¦FR¦12"),
        ("firm,v\nShell,5\nBP,7\nTotal SA,12\n", "firm¦v / Shell¦5 / BP¦7 / Total SA¦12"),
        ("id,a,n\n1,x,2\n2,y,3\n3,Total,5\n", "id¦a¦n / 1¦x¦2 / 2¦y¦3 / 3¦Total¦5"),
        ("id,v\nA,1\nB,2\n,3\n", "id¦v / A¦1 / B¦2"),
        ("id,v\n1,1\n2,2\nYhteensä,3\n", "id¦v / 1¦1 / 2¦2"),
        ("id,v\nA,1\nB,2\nTotal,3\n\nSource: shop\nNot for print\n", "id¦v / A¦1 / B¦2"),
        ("id,v\n1,x\n\n(1 row affected)\n\nCompletion time: 10:00\n", "id¦v / 1¦x"),
        ("id,v\nA,x\n\nOpen deals\nMade by Pat, 5 May, for staff only\n\n", "id¦v / A¦x"),
        ("id,v\n1,x\nEnd of report,\n,\n", "id¦v / 1¦x"),
        ("id,v\nA,1\n\nMary Ann Lee,\n", "id¦v / A¦1 / Mary Ann Lee¦∅"),
    ]);
}

#[test]
fn asks_which_list_holds_the_records() {
    let lists = r#"{"users":[{"a":1}],"page":{"orders":[{"b":1},{"b":2}]}}"#;
    check_asks(&[
        (lists, "a / 1"),
        (lists, "b / 1 / 2"),
        (r#"{"orderNo":1,"l":[{"a":1}]}"#, r#"orderNo¦l / 1¦[{"a":1}]"#),
    ]);
    let pages = ReadOptions { records: Some("/l".into()), ..Default::default() };
    assert_eq!(
        shown(&open_with("{\"l\":[{\"a\":1}]}\n{\"l\":[{\"a\":2}]}{\"l\":[{\"a\":3}]}", &pages).unwrap()),
        "a / 1 / 2 / 3"
    );
}

#[test]
fn a_question_shows_the_first_and_last_lines_and_the_one_in_doubt() {
    let text = format!("id,v\r\n{0}B,2,x\r\n{0}\r\n", "A,1\r\n".repeat(50));
    let excerpt = open(text).err().unwrap().excerpt().unwrap().clone();
    let numbers = Vec::from_iter(excerpt.lines.iter().map(|(number, _)| *number));
    assert_eq!(numbers, Vec::from_iter((1..=8).chain(50..=54).chain(97..=102)));
    assert_eq!((excerpt.line, &*excerpt.lines[10].1), (52, "B,2,x"));
}

#[test]
fn an_answer_is_for_the_files_that_raised_the_question() {
    let files: [(&str, &[u8]); 4] = [
        ("a", b"n,v\nZo\xeb,1\n"),
        ("b", "n,v\nÅsa,2\n".as_bytes()),
        ("a", b"n,v\nRen\xe9,3\n"),
        ("c", b"Bo,4\nCy,5\n"),
    ];
    let read =
        |options| finish(read::read(files.map(|(name, bytes)| File::new(name.into(), bytes.into())).into(), options));
    let default = ReadOptions::default();
    let encoding = read(&default).err().unwrap();
    assert_eq!((encoding.code(), encoding.position().file.as_deref()), (ErrorCode::Encoding, Some("a")));
    assert!(matches!(&encoding.choices()[0], Choice::Read { label, .. } if label == "Read as windows-1252: Zoë"));
    let header = read(answers(&encoding)[0]).err().unwrap();
    assert_eq!(header.position().file.as_deref(), Some("c"));
    assert_eq!(
        shown(&read(answers(&header)[0]).unwrap()),
        "n¦v¦_c0¦_c1¦source / Zoë¦1¦∅¦∅¦a / Åsa¦2¦∅¦∅¦b / René¦3¦∅¦∅¦a (2) / ∅¦∅¦Bo¦4¦c / ∅¦∅¦Cy¦5¦c"
    );
}

#[test]
fn an_encoding_question_reaches_text_of_any_length() {
    let text = format!("id,name\n{}", "1,Привет\n".repeat(60_000));
    let (bytes, ..) = encoding_rs::WINDOWS_1251.encode(&text);
    let utf16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes));
    for bytes in [&*bytes, &utf16] {
        assert!(readings(bytes, &ReadOptions::default(), 1).contains(&shown(&open(&text).unwrap())));
    }
}

fn cell(kind: u8) -> BoxedStrategy<String> {
    let usual = ["[1-9][0-9]{0,2}", "2024-0[1-9]-1[0-9]", "[A-Z][a-z]{2,5}( [A-Z][a-z]{2})?", "[a-c]-[0-9]{3}"];
    prop_oneof![12 => usual[usize::from(kind)], 1 => "pending|Total|"].boxed()
}

proptest! {
    #![proptest_config(seeded(600))]

    /// The first `narrow` rows lack the last column, and so does the header above them.
    #[test]
    fn no_row_is_left_out_without_a_question(
        mut rows in prop::collection::vec(0..4u8, 3..6).prop_flat_map(|kinds| {
            prop::collection::vec(Vec::from_iter(kinds.into_iter().map(cell)), 4..50)
        }),
        narrow in select(vec![0, 0, 1, 2, 3, 40]),
        title in select(vec!["", "Orders of March\n", "Orders\n\n", "# made at night\n"]),
        footer in select(vec!["", "(9 rows)\n", "\nPrinted for the board on the first of May\n"]),
    ) {
        let width = rows[0].len() - usize::from(narrow > 0);
        rows.iter_mut().take(narrow).for_each(|row| row.truncate(width));
        rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        let header = ["kind", "place", "when", "size", "who"][..width].join(",");
        let text = format!("{title}{header}\n{}{footer}", String::from_iter(rows.iter().map(|row| row.join(",") + "\n")));
        let is_whole = |table: &String| table.starts_with("kind¦") && table.matches(" / ").count() == rows.len();
        match open(&text) {
            Ok(table) => prop_assert!(table.rows >= rows.len() && shown(&table).starts_with("kind¦"), "{text}"),
            Err(error) => prop_assert!(readings(text.as_bytes(), &ReadOptions::default(), 4).iter().any(is_whole), "{text}{error}"),
        }
    }
}
