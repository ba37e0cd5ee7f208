//! RFC 4180 in UTF-8. A null is an empty field, and an empty string is `""`.

use std::borrow::Cow;

use super::sheet::Sheet;
use crate::table::block::with_texts;
use crate::table::search::holds_any;
use crate::values::number::{self, DecimalMark};
use crate::work::{Slices, gather};

const PART_BYTES: usize = 1 << 20;

pub async fn write(sheet: &Sheet, for_spreadsheet: bool) -> Vec<Vec<u8>> {
    // Without a BOM, Excel reads a file in the system's code page.
    let mut part = Vec::from(if for_spreadsheet { "\u{feff}" } else { "" });
    write_row(&mut part, sheet.fields.iter().map(|field| Some(Cow::from(&field.name))), for_spreadsheet);
    let mut parts = Vec::new();
    let write = |indices: &[u32]| {
        let rows = gather(&sheet.rows, indices);
        let borrowed = Vec::from_iter(sheet.fields.iter().map(|field| field.cells.borrow_texts(&rows)));
        for (place, &row) in rows.iter().enumerate() {
            let cells = sheet.fields.iter().zip(&borrowed).map(|(field, borrowed)| match borrowed {
                Some(texts) => texts[place].map(Cow::Borrowed),
                None => field.cells.text(row as usize),
            });
            write_row(&mut part, cells, for_spreadsheet);
            if part.len() >= PART_BYTES {
                parts.push(std::mem::replace(&mut part, Vec::with_capacity(PART_BYTES + PART_BYTES / 16)));
            }
        }
    };
    Slices::new("Writing rows", sheet.rows.len()).costing(sheet.fields.len()).for_each_block(write).await;
    parts.push(part);
    parts
}

fn write_row<'a>(out: &mut Vec<u8>, cells: impl Iterator<Item = Option<Cow<'a, str>>>, for_spreadsheet: bool) {
    let (start, mut all_null) = (out.len(), true);
    for (column, cell) in cells.enumerate() {
        if column > 0 {
            out.push(b',');
        }
        let Some(text) = cell else { continue };
        all_null = false;
        write_cell(out, &if for_spreadsheet { defused(&text) } else { Cow::from(&*text) });
    }
    // A line of only separators is no row.
    if all_null {
        out.splice(start..start, *b"\"\"");
    }
    out.push(b'\n');
}

/// Quotes also go around whatever could mislead a reader that guesses the dialect.
fn write_cell(out: &mut Vec<u8>, text: &str) {
    if !text.is_empty() && !text.starts_with([' ', '\u{feff}']) && !holds_any(text.as_bytes(), *b",\"\n\r;\t|") {
        return out.extend_from_slice(text.as_bytes());
    }
    out.push(b'"');
    for byte in text.bytes() {
        if byte == b'"' {
            out.push(byte);
        }
        out.push(byte);
    }
    out.push(b'"');
}

/// An apostrophe before each formula. Where the list separator is `;`, Excel starts a new cell after one.
fn defused(text: &str) -> Cow<'_, str> {
    if !runs_in_spreadsheet(text) {
        return text.into();
    }
    text.split_inclusive(';').flat_map(|piece| [if is_formula(piece) { "'" } else { "" }, piece]).collect()
}

fn runs_in_spreadsheet(text: &str) -> bool {
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphanumeric()) && !holds_any(text.as_bytes(), *b";");
    !is_plain && text.split_inclusive(';').any(is_formula)
}

fn is_formula(text: &str) -> bool {
    let text = text.trim_end_matches(';').trim();
    let is_number = || {
        let reads = |mark| number::parse(text, mark).is_some();
        text.contains(|c: char| c.is_ascii_digit()) && (reads(DecimalMark::Point) || reads(DecimalMark::Comma))
    };
    match text.chars().next() {
        Some('=' | '@' | '＝' | '＠' | '＋' | '－') => true,
        Some('+' | '-') => text.len() > 1 && !is_number(),
        _ => false,
    }
}

pub async fn count_formulas(sheet: &Sheet) -> usize {
    let fields = &sheet.fields[..sheet.first_added];
    let mut count = fields.iter().filter(|field| runs_in_spreadsheet(&field.name)).count();
    let visit = |indices: &[u32]| {
        let rows = gather(&sheet.rows, indices);
        for field in fields {
            with_texts(&*field.cells, &rows, |texts| {
                count += texts.iter().flatten().filter(|text| runs_in_spreadsheet(text)).count()
            });
        }
    };
    Slices::new("Looking for formulas", sheet.rows.len()).costing(fields.len()).for_each_block(visit).await;
    count
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn formulas_become_text_and_numbers_stay() {
        for (text, expected) in [
            ("=1+1", "'=1+1"),
            ("\t@SUM(A1)", "'\t@SUM(A1)"),
            ("-2+3", "'-2+3"),
            ("+44 20 7946 0958", "'+44 20 7946 0958"),
            ("a;=cmd|x;b", "a;'=cmd|x;b"),
            ("-3.5", "-3.5"),
            ("-1.234,5", "-1.234,5"),
            ("-", "-"),
            ("a=b", "a=b"),
        ] {
            assert_eq!(defused(text), expected);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn another_reader_gets_the_cells_back(row in prop::collection::vec(prop::option::of("[a ,;\"\r\n\\\\é]{0,4}"), 1..5)) {
            let mut out = Vec::new();
            write_row(&mut out, row.iter().map(|cell| cell.as_deref().map(Cow::from)), false);
            let read = ::csv::ReaderBuilder::new().has_headers(false).from_reader(&out[..]).into_records().next();
            prop_assert_eq!(read.unwrap().unwrap(), Vec::from_iter(row.into_iter().map(Option::unwrap_or_default)));
        }
    }
}
