//! Workbooks that other programs saved (tests/api/files/workbooks/make.py), and ones that are made here.

use std::io::{Cursor, Read, Write};
use std::rc::Rc;

use dedup_engine::error::{Choice, Error, ErrorCode};
use dedup_engine::read::ReadOptions;
use dedup_engine::table::Table;
use dedup_engine::table::column::ColumnType::*;
use rust_xlsxwriter::Workbook;
use serde_json::json;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::support::{open, open_with, shown};

fn file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../tests/api/files/workbooks/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn options(json: serde_json::Value) -> ReadOptions {
    serde_json::from_value(json).unwrap()
}

fn question(bytes: &[u8]) -> Error {
    open(bytes).err().expect("it asks")
}

fn labels(question: &Error) -> Vec<&str> {
    question.choices().iter().map(|(Choice::Read { label, .. } | Choice::Values { label, .. })| &**label).collect()
}

fn answered(bytes: &[u8], question: &Error, choice: usize) -> Rc<Table> {
    let Choice::Read { options, .. } = &question.choices()[choice] else { panic!("it is about the file") };
    open_with(bytes, options).unwrap()
}

/// A sheet for each text of comma-separated cells, which start in the third column.
fn xlsx(sheets: &[&str]) -> Vec<u8> {
    let mut book = Workbook::new();
    for text in sheets {
        let sheet = book.add_worksheet();
        for (row, line) in (0..).zip(text.lines()) {
            for (column, cell) in (2..).zip(line.split(',')) {
                match cell.parse::<f64>() {
                    Ok(number) => sheet.write(row, column, number).unwrap(),
                    Err(_) if cell.starts_with('=') => sheet.write_formula(row, column, cell).unwrap(),
                    Err(_) => sheet.write(row, column, cell).unwrap(),
                };
            }
        }
    }
    book.save_to_buffer().unwrap()
}

/// The zip with a text replaced in its entries and their names.
fn replacing(bytes: &[u8], changes: &[(&str, &str)]) -> Vec<u8> {
    let change = |text: String| changes.iter().fold(text, |text, (old, new)| text.replace(old, new));
    let (mut old, mut new) = (ZipArchive::new(Cursor::new(bytes)).unwrap(), ZipWriter::new(Cursor::new(Vec::new())));
    for index in 0..old.len() {
        let (mut entry, mut text) = (old.by_index(index).unwrap(), String::new());
        entry.read_to_string(&mut text).unwrap();
        new.start_file(change(entry.name().unwrap().into()), SimpleFileOptions::default()).unwrap();
        new.write_all(change(text).as_bytes()).unwrap();
    }
    new.finish().unwrap().into_inner()
}

#[test]
fn every_program_gives_the_same_cells_and_types() {
    let expected = "code¦count¦price¦paid¦day¦changed¦at¦mixed / \
        007¦1¦0.3¦true¦2024-03-01¦2024-03-01 10:00:01¦09:30:00¦7 / \
        1e5¦123456789012345¦2.0¦false¦1999-12-31¦2024-03-02 00:00:00¦23:59:59¦7 / \
        2024-01-01¦∅¦-1.5¦true¦∅¦2024-03-01 23:59:59.250¦∅¦2024-03-01 /  \
        a,  \"b\" &\nc¦-4¦∅¦∅¦2024-02-29¦∅¦00:00:01¦true";
    for name in
        ["openpyxl.xlsx", "xlsxwriter-1904.xlsx", "xlwt.xls", "libreoffice.xlsx", "libreoffice.xls", "libreoffice.ods"]
    {
        let table = open(file(&format!("kinds-{name}"))).unwrap();
        assert_eq!(shown(&table), expected, "{name}");
        let kinds = Vec::from_iter(table.fields.iter().map(|field| field.kind));
        assert_eq!(kinds, [Text, Integer, Float, Boolean, Date, Timestamp, Text, Text], "{name}");
        let written = |column: usize| [0, 1, 2, 3].map(|row| table.fields[column].cells.written_as(row));
        assert_eq!([0, 7].map(written), [[Text; 4], [Integer, Text, Date, Boolean]], "{name}");
    }
}

#[test]
fn a_report_is_read_without_its_title_its_total_and_its_other_sheets() {
    for extension in ["xlsx", "xls", "ods"] {
        let bytes = file(&format!("report-libreoffice.{extension}"));
        let table = open(&bytes).unwrap();
        assert_eq!(
            shown(&table),
            "shop¦order id¦units¦each¦took / North¦A-1¦2¦5¦108:15:00 / North¦A-2¦0¦#DIV/0!¦09:00:00 / South¦A-1¦5¦∅¦36:00:00",
            "{extension}"
        );
        let (report, workbook) = (&table.reports[0], table.reports[0].workbook.as_ref().unwrap());
        assert_eq!((report.sheet.as_deref(), workbook.skip_lines), (Some("Orders"), 2));
        assert_eq!([&report.blank.first, &report.set_aside.first], [&[6], &[8]]);
        let hidden = open_with(&bytes, &options(json!({ "sheet": "lists" }))).unwrap();
        assert_eq!(shown(&hidden), "shop¦staff / North¦3 / South¦4");
        let refusal = |sheet| open_with(&bytes, &options(json!({ "sheet": sheet }))).err().unwrap().to_string();
        assert_eq!(refusal("Empty"), "The sheet \"Empty\" is empty.");
        assert!(refusal("Sales").contains("It has \"Cover\", \"Orders\", \"Lists\""));
    }
}

#[test]
fn a_sheet_raises_the_questions_that_its_csv_would() {
    for csv in [
        "Sales of March,\n,\nid,amount\nA,1\nB,2\nTotal,3",
        "id,amount\nA,1\nB,2\nTotal,4\n,\nSource: the shop's tills,",
        "id,weight,length\ntext,kg,m\nA,1,2\nB,3,4",
        "A-1,North,1\nA-2,South,2\nA-3,North,3",
        "1,2\n3,4",
        "id,amount\nA,1\nid,amount\nB,2",
        "id,amount\nA,1\namount,id\n2,B",
        "id,,id\nA,1,x\nB,2,y",
        "id,amount",
    ] {
        let outcome = |bytes: &[u8]| match open(bytes) {
            Ok(table) => Ok((shown(&table), table.reports[0].set_aside.clone())),
            Err(error) => Err((error.code(), error.position().line, error.choices().to_vec())),
        };
        assert_eq!(outcome(&xlsx(&[csv])), outcome(csv.as_bytes()), "{csv}");
    }
}

#[test]
fn several_sheets_of_data_are_a_question_that_offers_the_longest() {
    let bytes = file("sheets-pandas.ods");
    let asked = question(&bytes);
    assert_eq!(labels(&asked), ["Orders (4 rows, 2 columns)", "Shops & staff (2 rows, 3 columns)"]);
    assert_eq!(shown(&answered(&bytes, &asked, 1)), "shop¦staff¦open / North¦3¦true");

    let (short, long) = ("id\nA", "id\nA\nB");
    let asked = question(&xlsx(&[short, long, long, short, long, long, long, long]));
    assert!(asked.to_string().contains("\"Sheet4\""));
    assert_eq!(String::from_iter(labels(&asked).iter().map(|label| &label[5..6])), "235678");
    assert_eq!(question(&xlsx(&["", ""])).code(), ErrorCode::Empty);
}

#[test]
fn long_numbers_keep_every_digit_that_the_file_has() {
    let pandas = open_with(file("sheets-pandas.ods"), &options(json!({ "sheet": "Orders" }))).unwrap();
    assert_eq!(
        shown(&pandas),
        "id¦changed / 1234567890123456789¦2024-03-01 10:00:00.000001 / \
         1234567890123456788¦2024-03-01 10:00:00.000002 / 1234567890123456789¦2024-03-02 00:00:00"
    );

    let long = [
        (">101<", ">1234567890123456789<"),
        (">102<", ">-9007199254740993<"),
        (">103<", ">1.23456789012346E+18<"),
        (">104<", ">12345678901234567890123<"),
    ];
    // The Open XML SDK may number the workbook's own part.
    let long = [&long[..], &[("workbook.xml", "workbook2.xml")]].concat();
    let table = open(replacing(&xlsx(&["101", "id,code\n101,104\n102,101\n103,0.5"]), &long)).unwrap();
    assert_eq!(
        shown(&table),
        "id¦code / 1234567890123456789¦12345678901234567890123 / -9007199254740993¦1234567890123456789 / \
         1234567890123460000¦0.5"
    );
    assert_eq!(table.fields[0].kind, Integer);
    assert_eq!(table.reports[0].workbook.as_ref().unwrap().rounded_numbers.first, [4]);
}

#[test]
fn a_formula_without_its_value_is_a_question() {
    let asked = question(&file("report-openpyxl.xlsx"));
    assert!(
        asked.to_string().starts_with("Sheet \"Orders\": The formula in E4 was saved without its value"),
        "{asked}"
    );
    let xlwt = open_with(file("kinds-xlwt.xls"), &options(json!({ "sheet": "Formulas" })));
    assert!(xlwt.err().unwrap().to_string().contains("The formula in B2"));

    // Like XlsxWriter, this library saves 0 for every formula.
    let bytes = xlsx(&["id,amount\nA,1\nB,=D2*2\nC,3"]);
    assert_eq!(shown(&answered(&bytes, &question(&bytes), 0)), "id¦amount / A¦1 / B¦∅ / C¦3");
    let calculated = replacing(&bytes, &[(" fullCalcOnLoad=\"1\"", "")]);
    assert_eq!(shown(&open(calculated).unwrap()), "id¦amount / A¦1 / B¦0 / C¦3");
    assert_eq!(question(&xlsx(&["id,amount\n=A9,=B9\n=A10,=B10"])).position().line, Some(2));
    let bytes = xlsx(&["id,amount\nA,1\nB,2\nTotal,=SUM(D2:D3)"]);
    assert_eq!(shown(&answered(&bytes, &question(&bytes), 0)), "id¦amount / A¦1 / B¦2");
}

#[test]
fn a_stray_cell_in_the_last_corner_is_a_question() {
    let bytes = file("stray-odfpy.ods");
    let asked = question(&bytes);
    assert_eq!(labels(&asked), ["The last row is line 4", "The last row is line 1048576"]);
    assert_eq!(shown(&answered(&bytes, &asked, 0)), "id¦shop / A-1¦North / A-1¦North / A-1¦North");
}

#[test]
fn what_is_no_readable_workbook_is_refused_by_its_cause() {
    let (bytes, ods, xls) = (xlsx(&["id\nA"]), file("sheets-pandas.ods"), file("kinds-xlwt.xls"));
    let with_stream = |name: &str| {
        let wide = |name: &str| Vec::from_iter(name.encode_utf16().flat_map(u16::to_le_bytes));
        let (mut bytes, at) = (xls.clone(), memchr::memmem::find(&xls, &wide("Workbook")).unwrap());
        bytes[at..at + 2 * name.len()].copy_from_slice(&wide(name));
        bytes[at + 64] = 2 * name.len() as u8 + 2;
        bytes
    };
    for (bytes, cause) in [
        (replacing(&bytes, &[("workbook.xml", "workbook.bin")]), ".xlsb"),
        (replacing(&bytes, &[("xl/workbook", "word/document")]), "Word file"),
        (replacing(&ods, &[("opendocument.spreadsheet", "opendocument.text")]), "text document"),
        (with_stream("WordDocument"), "Word file"),
        (with_stream("EncryptedPackage"), "password"),
        (replacing(&ods, &[("</manifest:manifest>", "<manifest:encryption-data/></manifest:manifest>")]), "password"),
        (replacing(&bytes, &[("</sheetData>", "")]), "damaged"),
        (replacing(&ods, &[("</table:table>", "")]), "damaged"),
        (bytes[..bytes.len() / 2].to_vec(), "damaged"),
        (xls[..xls.len() / 2].to_vec(), "damaged"),
    ] {
        let refusal = question(&bytes).to_string();
        assert!(refusal.contains(cause), "{cause}: {refusal}");
    }
}
