//! RFC 4180 in UTF-8. A null is an empty field, and an empty string is `""`.

use std::borrow::Cow;

use csv::ByteRecord;
use csv_core::QuoteStyle;

use super::sheet::Sheet;
use crate::table::block::with_texts;
use crate::table::search::holds_any;
use crate::values::number::{self, DecimalMark};
use crate::work::{Slices, gather};

const PART_BYTES: usize = 1 << 20;

pub async fn write(sheet: &Sheet, for_spreadsheet: bool) -> Vec<Vec<u8>> {
    // Without a BOM, Excel reads a file in the system's code page.
    let mut file = CsvFile::new(if for_spreadsheet { "\u{feff}" } else { "" });
    file.write_row(sheet.fields.iter().map(|field| Some(Cow::from(&field.name))), for_spreadsheet);
    let write = |indices: &[u32]| {
        let rows = gather(&sheet.rows, indices);
        let borrowed = Vec::from_iter(sheet.fields.iter().map(|field| field.cells.borrow_texts(&rows)));
        for (place, &row) in rows.iter().enumerate() {
            let cells = sheet.fields.iter().zip(&borrowed).map(|(field, borrowed)| match borrowed {
                Some(texts) => texts[place].map(Cow::Borrowed),
                None => field.cells.text(row as usize),
            });
            file.write_row(cells, for_spreadsheet);
        }
    };
    Slices::new("Writing rows", sheet.rows.len()).costing(sheet.fields.len()).for_each_block(write).await;
    file.into_parts()
}

/// A `csv::Writer` has one rule for quotes, and none of its rules tells a null from an empty string. So it writes the
/// fields as they come, and a second writer puts the quotes on those that need them.
struct CsvFile {
    writer: csv::Writer<Parts>,
    quoter: csv_core::Writer,
    record: ByteRecord,
    quoted: Vec<u8>,
}

impl CsvFile {
    fn new(start: &str) -> Self {
        let mut dialect = csv::WriterBuilder::new();
        dialect.quote_style(csv::QuoteStyle::Never).buffer_capacity(PART_BYTES);
        Self {
            writer: dialect.from_writer(Parts(vec![start.into()])),
            quoter: csv_core::WriterBuilder::new().quote_style(QuoteStyle::Always).build(),
            record: ByteRecord::new(),
            quoted: Vec::new(),
        }
    }

    fn write_row<'a>(&mut self, cells: impl Iterator<Item = Option<Cow<'a, str>>>, for_spreadsheet: bool) {
        self.record.clear();
        for cell in cells {
            match cell {
                Some(text) if for_spreadsheet => self.push_text(&defused(&text)),
                Some(text) => self.push_text(&text),
                None => self.record.push_field(b""),
            }
        }
        // A line of only separators is no row.
        if self.record.as_slice().is_empty() {
            let nulls = self.record.len();
            self.record.clear();
            self.push_text("");
            self.record.extend(std::iter::repeat_n("", nulls.saturating_sub(1)));
        }
        self.writer.write_byte_record(&self.record).expect("rows are of one length, and go to memory");
    }

    /// Quotes also go around whatever could mislead a reader that guesses the dialect.
    fn push_text(&mut self, text: &str) {
        if !text.is_empty() && !text.starts_with([' ', '\u{feff}']) && !holds_any(text.as_bytes(), *b",\"\n\r;\t|") {
            return self.record.push_field(text.as_bytes());
        }
        self.quoted.resize(2 * text.len() + 2, 0);
        let (_, _, written) = self.quoter.field(text.as_bytes(), &mut self.quoted);
        let (_, closing) = self.quoter.finish(&mut self.quoted[written..]);
        self.record.push_field(&self.quoted[..written + closing]);
    }

    fn into_parts(self) -> Vec<Vec<u8>> {
        self.writer.into_inner().expect("rows go to memory").0
    }
}

/// Takes each full buffer as a part, so that no part is ever moved to grow.
#[derive(Debug)]
struct Parts(Vec<Vec<u8>>);

impl std::io::Write for Parts {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.push(bytes.into());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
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
            let mut file = CsvFile::new("");
            file.write_row(row.iter().map(|cell| cell.as_deref().map(Cow::from)), false);
            let out = file.into_parts().concat();
            let read = ::csv::ReaderBuilder::new().has_headers(false).from_reader(&out[..]).into_records().next();
            prop_assert_eq!(read.unwrap().unwrap(), Vec::from_iter(row.into_iter().map(Option::unwrap_or_default)));
        }
    }
}
