//! Text files as people have them: each is read as its clean form is, or gets a message that names the cause.

use dedup_engine::error::ErrorCode;
use dedup_engine::read::{self, BadRows, File, ReadOptions};
use dedup_engine::work::finish;

use crate::support;
use crate::support::{open, open_with, shown};

fn check(cases: &[(&str, &str)]) {
    let read = |text| open(text).map_or_else(|error| error.to_string(), |table| shown(&table));
    let wrong = cases.iter().filter(|(text, expected)| read(text) != *expected);
    let wrong: Vec<_> = wrong.map(|(text, _)| format!("{text:?} gave {:?}", read(text))).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn finds_the_delimiter() {
    check(&[
        ("id,tags\nA,x;y\nB,x;z\n", "id¦tags / A¦x;y / B¦x;z"),
        ("id,tags\nA,x|y|z\nB,x|z|y\n", "id¦tags / A¦x|y|z / B¦x|z|y"),
        (
            "id,tags,n\nA,x;y\nB,x;y\nC,x;y\nD,x;y,1\nE,x;y,2\n",
            "id¦tags¦n / A¦x;y¦∅ / B¦x;y¦∅ / C¦x;y¦∅ / D¦x;y¦1 / E¦x;y¦2",
        ),
        ("id;net, EUR\nA;1,5\nB;2,5\n", "id¦net, EUR / A¦1,5 / B¦2,5"),
        ("id|last, first\nA|Lee, Ann\n", "id¦last, first / A¦Lee, Ann"),
        ("Export,March\nBy,Ann\nid;v\nA;1,5\nB;2,5\n", "id¦v / A¦1,5 / B¦2,5"),
        ("id;note\nA;\"a,b\nc,d\ne,f\ng,h\"\n", "id¦note / A¦a,b\nc,d\ne,f\ng,h"),
        ("id\tv\rA\t1,5\rB\t2\r", "id¦v / A¦1,5 / B¦2"),
        ("\u{feff}\"id\";\"v\"\r\n\"A\";\"1\"", "id¦v / A¦1"),
        ("sep=|\nid|a,b,c\nA|1,2,3\n", "id¦a,b,c / A¦1,2,3"),
        ("id, tags\nA, x;y\nB, \"p, q\"\n", "id¦tags / A¦x;y / B¦p, q"),
        ("id,v\nA, x\nB, y\n", "id¦v / A¦ x / B¦ y"),
        ("id, v\nA,x\nB,y\n", "id¦ v / A¦x / B¦y"),
        ("[id],[v]\nA,[1]", "[id]¦[v] / A¦[1]"),
    ]);
}

#[test]
fn reads_one_column() {
    check(&[
        ("id", "id"),
        ("id\nA\n\nB\n\"\"\n", "id / A / B / ∅"),
        ("id\n7\nid\n8\n(2 rows)\n", "id / 7 / 8"),
        ("amount\n1\n2\npending\n", "amount / 1 / 2 / pending"),
        ("id\n\nA\nB\n", "id / A / B"),
        ("7\n8\n", "_c0 / 7 / 8"),
        ("name\nAnn\nLee, Bo\nCy\nDi\n", "name / Ann / Lee, Bo / Cy / Di"),
        ("name\n\"Lee, Ann\"\n\"Ng, Bo\"\n", "name / Lee, Ann / Ng, Bo"),
        ("# processed ids\nid\nA\n", "id / A"),
        ("Processed ids\n\nid\n7\n8\n", "id / 7 / 8"),
        ("Processed ids\n\nid\nA\nB\n", "id / A / B"),
        ("Orders export\nemail\na@x.org\nb@x.org\n", "email / a@x.org / b@x.org"),
        ("channel\n\nemail\nsms\n", "channel / email / sms"),
        ("Country\nDE\nNO\nSE\n", "Country / DE / NO / SE"),
        ("Product\nUSB key\nMouse\n", "Product / USB key / Mouse"),
        ("serial\nABC-NO\nA100\nB200\n", "serial / ABC-NO / A100 / B200"),
        ("Order ID\nTEST\nA-100\nA-101\n", "Order ID / TEST / A-100 / A-101"),
        ("icd10code\nS72001A12\nS72001B13\n", "icd10code / S72001A12 / S72001B13"),
        ("Full name\nAnn\nBo Lee\n", "Full name / Ann / Bo Lee"),
        ("column\nid\nemail\nqty\n", "column / id / email / qty"),
        ("Processed, all\n\nid\n7\n8\n", "id / 7 / 8"),
        ("```\nid\nA\n```\n", "id / A"),
    ]);
}

#[test]
fn skips_what_stands_above_the_header() {
    let titles = [
        "Orders export\n",
        "Orders\n\n",
        "Orders, March\n",
        "Orders, March, all shops, by day\n\n",
        "Orders export,,\n,,\n",
        "\"Orders, March\",,\n",
        "Orders; all | March\n",
        "Exported,2024-03-01\n",
        "Exported:,2024-03-01,\nBy:,Ann,\n,,\n",
        "# Exported: 2024-03-01\n# Source: shop, web, app, phone\n",
        "5\" nails\n",
        "```csv\n",
    ];
    for title in titles {
        check(&[
            (&format!("{title}id,v,w\nA,1,x\nB,2,y\n"), "id¦v¦w / A¦1¦x / B¦2¦y"),
            (&format!("{title}id,v,w\nA,p,x\nB,q,y\n"), "id¦v¦w / A¦p¦x / B¦q¦y"),
        ]);
    }
    check(&[
        ("Orders, March\n\nid,v\nA,1\n", "id¦v / A¦1"),
        ("Customers\nname,city\nAnn,Oslo\n", "name¦city / Ann¦Oslo"),
        ("Customers,,\nName,City,Land\nAnn,Oslo,Norway\n", "Name¦City¦Land / Ann¦Oslo¦Norway"),
        ("Orders\n======\nid,v\nA,x\n", "id¦v / A¦x"),
        ("Sales report\nAcme Ltd\n2024-05-01\n\nday,v\n2024-04-01,1\n", "day¦v / 2024-04-01¦1"),
        ("# written each night, do not edit\nname,qty\npen,4\n", "name¦qty / pen¦4"),
        (
            "Konto;DE00 0000\nZeitraum;Mai 2024\n\nDatum;Text;Betrag\n13.05.2024;Miete;-7,00\n",
            "Datum¦Text¦Betrag / 13.05.2024¦Miete¦-7,00",
        ),
        ("Report,Sales\nMade by,Ann Lee\n\nCustomer,Region,Sum\nAcme,North,4\n", "Customer¦Region¦Sum / Acme¦North¦4"),
        ("Account,12\nPeriod,May\nDate,Text,Sum\n2024-05-13,Rent,7\n", "Date¦Text¦Sum / 2024-05-13¦Rent¦7"),
        (
            "Source,Census,\n\nUpdated,2024-05-01,\n\nland,code,1960,1961,\nChad,TCD,4.5,4.6,\n",
            "land¦code¦1960¦1961¦_c4 / Chad¦TCD¦4.5¦4.6¦∅",
        ),
        ("Exported,2024-03-01\n\nid,v\nA,1\n", "id¦v / A¦1"),
        (",Orders,\n,,\n,id,v\n,A,x\n", "_c0¦id¦v / ∅¦A¦x"),
        ("Sales by year,,\n,,\nland,2023,2024\nFR,1,2\n", "land¦2023¦2024 / FR¦1¦2"),
        ("Exported:,2024-03-01\nBy:,Ann\nid,v\nA,x\n", "id¦v / A¦x"),
        ("Exported:,2024-03-01\nBy:,Ann\nid\nA\n", "id / A"),
        ("Exported,2024-03-01\nBy,Ann\n\nid,v\nA,1\n", "id¦v / A¦1"),
        ("Orders,,\n,,\nid, v, w\nA, 1, x\n", "id¦v¦w / A¦1¦x"),
        ("Exported:;2024-03-01\nBy:;Ann\nid; v\nA; x\n", "id¦v / A¦x"),
        ("Exported:;2024-03-01\n1", "_c0 / 1"),
        ("Exported:,2024-03-01\nBy:,Ann\nid,v\nA,1,\n", "id¦v / A¦1"),
        ("Sensor log\n\n1,2\n3,4\n", "_c0¦_c1 / 1¦2 / 3¦4"),
    ]);
}

#[test]
fn keeps_headers_and_rows_that_look_odd() {
    check(&[
        (",v\n0,x\n1,y\n", "_c0¦v / 0¦x / 1¦y"),
        (",name\nr,x\ns,y\n", "_c0¦name / r¦x / s¦y"),
        (",0,1\n0,5,6\n", "_c0¦0¦1 / 0¦5¦6"),
        ("id,,id\nA,1,2\n", "id0¦_c1¦id2 / A¦1¦2"),
        ("land,2023,2024\nFR,1,2\n", "land¦2023¦2024 / FR¦1¦2"),
        ("shop,2024-03-01\nA,1\n", "shop¦2024-03-01 / A¦1"),
        ("# id,v\n1,2\n", "# id¦v / 1¦2"),
        ("id, v\nA,pending\nB,1\nC,2\n", "id¦ v / A¦pending / B¦1 / C¦2"),
        ("#id,v\nA,pending\nB,1\nA,2\n", "#id¦v / A¦pending / B¦1 / A¦2"),
        ("id,v,w\nA,pending,open\nB,1,2\nC,2,3\n", "id¦v¦w / A¦pending¦open / B¦1¦2 / C¦2¦3"),
        ("# code,label,\nx,pen\ny,ink\n", "# code¦label¦_c2 / x¦pen¦∅ / y¦ink¦∅"),
        ("land,2021,2022\nFR,1500,1810\n", "land¦2021¦2022 / FR¦1500¦1810"),
        ("who,2024-01-08,2024-01-09\nAnn,P,A\n", "who¦2024-01-08¦2024-01-09 / Ann¦P¦A"),
        ("id,v\n1,x\nID,V\n2,y\n", "id¦v / 1¦x / 2¦y"),
        ("word,n\nthe,9\nword,3\n", "word¦n / the¦9 / word¦3"),
        ("id,v\n-,-\nA,4\nB,--\n---,---\n", "id¦v / -¦- / A¦4 / B¦-- / ---¦---"),
        ("id,name,note\n1,Ann,ok\n3\n", "id¦name¦note / 1¦Ann¦ok / 3¦∅¦∅"),
        ("id,body\n1,\"a\n|x|y|\n|---|---|\n|1|2|\"\n", "id¦body / 1¦a\n|x|y|\n|---|---|\n|1|2|"),
        ("<TICKER>,<CLOSE>\nA,1\n", "<TICKER>¦<CLOSE> / A¦1"),
        ("#,v\n#1,x\n#2\n", "#¦v / #1¦x / #2¦∅"),
        ("id,v\nA,pending\nB,1\nC,2\n", "id¦v / A¦pending / B¦1 / C¦2"),
        ("id,v,w\nA\nB\nC,1\n", "id¦v¦w / A¦∅¦∅ / B¦∅¦∅ / C¦1¦∅"),
        ("id,v\nA,1,\nB,2,\n", "id¦v / A¦1 / B¦2"),
        ("id,v\n# 1,1,\n# b,2,\n# 3\n", "id¦v / # 1¦1 / # b¦2 / # 3¦∅"),
        ("n;v\n1,5\n2,5;x\n3,5;y\n", "n¦v / 1,5¦∅ / 2,5¦x / 3,5¦y"),
        ("id,v,w\nA,x;y;z\nB,x,1\n", "id¦v¦w / A¦x;y;z¦∅ / B¦x¦1"),
        ("id,v,\nA,1,\n", "id¦v¦_c2 / A¦1¦∅"),
        ("1,NA,3\n4,5,6\n", "_c0¦_c1¦_c2 / 1¦NA¦3 / 4¦5¦6"),
        ("1,2\n3,4,5\n6,7,8\n", "_c0¦_c1¦_c2 / 1¦2¦∅ / 3¦4¦5 / 6¦7¦8"),
        ("id,v\nA,5\" nail\nB,\"Big\" Joe\n", "id¦v / A¦5\" nail / B¦\"Big\" Joe"),
        ("id,v\nA,\"say \\\"hi\\\", ok\"\n", "id¦v / A¦say \"hi\", ok"),
        ("id,v\nA,\"C:\\dir\\\"\n", "id¦v / A¦C:\\dir\\"),
        ("id,v\nA,x\0\0\0\n", "id¦v / A¦x\0\0\0"),
        ("id,v\nA,1\nB,2\nTotal,7\n", "id¦v / A¦1 / B¦2 / Total¦7"),
        ("id,v\nAnn Ek,1\n\nMary Ann Lee,\n", "id¦v / Ann Ek¦1 / Mary Ann Lee¦∅"),
    ]);
}

#[test]
fn sets_notes_aside_and_reports_them() {
    for (text, lines) in [
        ("id,v\nA,1\nid,v\nB,2\n", vec![3]),
        ("\u{feff}id,v\nA,1\n\u{feff}id,v\nB,2\n", vec![3]),
        ("Orders\nid,v\nA,1\n\nid,v\nB,2\n", vec![5]),
        ("id,v\nA,1\n# restarted\nB,2\n", vec![3]),
        ("id,v\nA,1\nB,2\n(2 rows)\n", vec![4]),
        ("id,v\nA,1\nB,2\n\n2 rows selected.\n", vec![5]),
        ("id,v\nA,1\nB,2\n-----\nGrand total:,3\n", vec![4, 5]),
    ] {
        let table = open(text).unwrap();
        let (report, csv) = (&table.reports[0], table.reports[0].csv.as_ref().unwrap());
        assert_eq!(shown(&table), "id¦v / A¦1 / B¦2", "{text:?}");
        assert_eq!((&report.set_aside.first, csv.notes, csv.short_rows), (&lines, lines.len(), 0), "{text:?}");
        let kept = open_with(text, &ReadOptions { keep_notes: Some(true), ..Default::default() }).unwrap();
        assert_eq!(kept.rows, 2 + lines.len());
    }
}

#[test]
fn names_a_bad_row_or_sets_it_aside() {
    for (bad, cause) in [("X,1,2,3", "4 fields"), ("X,\"half,1", "not closed"), ("X;1,5;2", "';'")] {
        let text = format!("id,v,w\r\nA,\"two\r\nlines\",1\r\n{bad}\r\nB,\"x\",2\r\nC,y,3\r\n");
        let error = open(&text).err().unwrap();
        assert!(error.to_string().contains("line 4") && error.to_string().contains(cause), "{error}");
        let table = open_with(&text, &ReadOptions { bad_rows: Some(BadRows::SetAside), ..Default::default() }).unwrap();
        assert_eq!((table.rows, &*table.reports[0].set_aside_text), (3, &*format!("{bad}\n")));
    }
}

#[test]
fn a_late_line_corrects_the_dialect() {
    let last_cell = |text: String| support::rows(&open(text).unwrap()).pop().unwrap().pop().unwrap().unwrap();
    assert_eq!(last_cell(format!("id,v\n{}B,\"a \\\"b\\\", c\"\n", "A,x\n".repeat(2000))), "a \"b\", c");
    assert_eq!(last_cell(format!("id, v\n{}B,y\nC, z\n", "A, x\n".repeat(2000))), " z");
}

#[test]
fn reads_utf16_by_its_bom_and_asks_without_one() {
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(shown(&open(utf16("\u{feff}id\tv\r\nZoë\t1\r\n")).unwrap()), "id¦v / Zoë¦1");
    assert_eq!(open(utf16("id\tv\r\nA\t1\r\n")).err().unwrap().code(), ErrorCode::Encoding);
    assert_eq!(open(utf16("\u{feff}")).err().unwrap().code(), ErrorCode::Empty);
}

#[test]
fn reads_tables_that_were_drawn() {
    for text in [
        " id | note \n----+------\n  1 | a|b\n 22 | \n(2 rows)\n\n",
        "shop=# select * from \"t\";\n id | note\n----+------\n  1 | a|b\n 22 |\n(2 rows)\n",
        "+---+----+\n| id|note|\n+---+----+\n|  1| a|b|\n| 22|    |\n+---+----+\nonly showing top 2 rows\n",
        "+----+------+\r\n| id | note |\r\n+----+------+\r\n|  1 | a|b  |\r\n| 22 |      |\r\n+----+------+\r\n2 rows in set (0.00 sec)",
        "# Notes\n\n| id | note |\n|--:|:-|\n| 1 | a\\|b |\n| 22 | |\n",
        "id | note\n--- | ---\n1 | a\\|b\n22 |\n",
        "id,note\r\n--,----\r\n1,a|b\r\n22,\r\n\r\n(2 rows affected)\r\n",
        "id   ,note \n-----,-----\n    1,a|b  \n   22,     \n",
        "id    note\n----- --------\n    1 a|b\n   22\n\n(2 rows affected)\n",
        "┌────┬──────┐\n│ id │ note │\n├────┼──────┤\n│ 1  │ a|b  │\n│ 22 │      │\n└────┴──────┘\n",
    ] {
        check(&[(text, "id¦note / 1¦a|b / 22¦∅")]);
        assert!(open(text).unwrap().reports[0].beyond_spark.is_some());
    }
    check(&[
        (" name \n------\n Lee, Ann\n \"Bo\"\n(2 rows)\n", "name / Lee, Ann / \"Bo\""),
        ("+---+\n| id|\n+---+\n|  7|\n|   |\n+---+\n", "id / 7 / ∅"),
        ("| a | b |\n|---|---|\n| - | - |\n| 東京 | x |\n", "a¦b / -¦- / 東京¦x"),
    ]);
}

#[test]
fn refuses_by_name_what_is_no_table() {
    for (bytes, name) in [
        (&b"\n<!DOCTYPE html>\n<html><body>Forbidden</body></html>"[..], "web page"),
        (b"<?xml version=\"1.0\"?>\n<Error><Code>AccessDenied</Code></Error>", "XML"),
        (b"<Error><Code>NoSuchKey</Code></Error>\n", "XML"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n", "Git LFS"),
        (b"%PDF-1.7\n%\xe2\xe3\n", "PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "picture"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "picture"),
    ] {
        let error = open(bytes).err().unwrap();
        assert!(error.code() == ErrorCode::UnsupportedFormat && error.to_string().contains(name), "{error}");
    }
}

#[test]
fn reads_json() {
    check(&[
        ("{\"a\":\"}{\"}{\"a\":2} {\"a\":NaN}", "a / }{ / 2 / NaN"),
        ("{\"a\":1}\n{\"a\":2}{\"a\":3}\n", "a / 1 / 2 / 3"),
        ("{\"data\":[{\"a\":1},{\"a\":2}],\"more\":false}\n", "a / 1 / 2"),
        ("{\"hits\":{\"n\":2,\"a/b\":[\n{\"a\":1},\n{\"a\":NaN}\n]}}", "a / 1 / NaN"),
        ("{\"a\":1},\n{\"a\":2}\n", "a / 1 / 2"),
        ("[{\"a\":1},{\"a\":2}]\n[{\"a\":3}]", "a / 1 / 2 / 3"),
        ("{\"n\":1,\"tags\":[\"x\"]}", "n¦tags / 1¦[\"x\"]"),
        ("{\"l\":[{\"a\":1}]}\n{\"l\":[{\"a\":2}]}", "l / [{\"a\":1}] / [{\"a\":2}]"),
        ("{\"id\":\"A\",\"v\":1.50}\r\n\r\n{\"w\":[1, 2],\"id\":null}", "id¦v¦w / A¦1.50¦∅ / ∅¦∅¦[1, 2]"),
        ("{\"a\":NaN,\"NaN\\\"\":\"NaN\\\\\",\"c\":-Infinity}", "a¦NaN\"¦c / NaN¦NaN\\¦-Infinity"),
        ("// dump\n{\"a\":1}\n\u{feff}{\"a\":2}\n", "a / 1 / 2"),
        ("```json\n[{\"a\":1},\n {\"a\":NaN}]\n```\n", "a / 1 / NaN"),
        ("{\n \"a\": 1\n}\n{\n \"a\": 2\n}\n", "a / 1 / 2"),
    ]);
    for (text, line) in
        [("\":1}\n{\"a\":2}", 1), ("{\"a\":1}\n{\"a\":", 2), ("{\n\"a\":1\n}\n{\n\"a", 5), ("[[1],[2]]", 1)]
    {
        let error = open(text).err().unwrap();
        assert!(error.to_string().contains("JSON") && error.to_string().contains(&format!("line {line} ")), "{error}");
    }
}

#[test]
fn joins_files_of_any_dialect_and_format() {
    let files = [("a", "id,v\nA,1\n"), ("_SUCCESS", ""), ("a", "V;ID\n2;B\n"), ("c", "{\"id\":\"C\",\"source\":3}")];
    let files = files.map(|(name, text)| File::new(name.into(), text.into()));
    let table = finish(read::read(files.into(), &ReadOptions::default())).unwrap();
    assert_eq!(shown(&table), "id¦v¦source¦_source / A¦1¦∅¦a / B¦2¦∅¦a (2) / C¦∅¦3¦c");
}

#[test]
fn a_row_of_nulls_below_a_gap_is_no_footer() {
    assert_eq!(open("id,v\na,1\n,\n\"\",\n").unwrap().rows, 2);
}
