//! RFC 4180 in UTF-8. A null is an empty field, and an empty string is `""`.

use std::borrow::Cow;

use csv::ByteRecord;
use csv_core::QuoteStyle;

use super::pace::Pace;
use super::parts::Parts;
use super::sheet::Sheet;
use super::text_buffer::Texts;
use crate::error::{CallError, Result};
use crate::table::block::with_texts;
use crate::table::bytes::holds_any;
use crate::values::number::{self, DecimalMark};

#[derive(Clone, Copy)]
pub struct Dialect {
    delimiter: u8,
    for_spreadsheet: bool,
}

impl Dialect {
    pub const PLAIN: Self = Self { delimiter: b',', for_spreadsheet: false };

    pub fn new(delimiter: Option<char>, for_spreadsheet: bool) -> Result<Self> {
        let delimiter = Some(delimiter.unwrap_or(',')).filter(|it| it.is_ascii() && !['"', '\n', '\r'].contains(it));
        Ok(Self { delimiter: delimiter.ok_or(CallError::BadDelimiter)? as u8, for_spreadsheet })
    }

    /// Excel starts a new cell at its own list separator, which may not be the file's.
    fn other_separators(self) -> [u8; 2] {
        if self.delimiter == b',' { *b";;" } else { *b";," }
    }

    /// An apostrophe before each formula.
    fn defused(self, text: &str) -> Cow<'_, str> {
        if !self.runs_in_spreadsheet(text) {
            return text.into();
        }
        self.pieces(text).flat_map(|piece| [if is_formula(piece) { "'" } else { "" }, piece]).collect()
    }

    fn runs_in_spreadsheet(self, text: &str) -> bool {
        let is_plain = text.starts_with(|c: char| c.is_ascii_alphanumeric());
        (!is_plain || holds_any(text.as_bytes(), self.other_separators())) && self.pieces(text).any(is_formula)
    }

    fn pieces(self, text: &str) -> impl Iterator<Item = &str> {
        text.split_inclusive(self.other_separators().map(char::from))
    }
}

pub async fn write(sheet: &Sheet, dialect: Dialect, out: &Parts) -> Result<()> {
    let (mut file, mut pace) = (CsvFile::new(dialect, out), Pace::new("CSV", sheet.rows.len()));
    file.write_row(sheet.names().map(|name| Some(name.into())));
    for rows in sheet.rows.chunks(sheet.block_size()) {
        let columns = sheet.cells(rows)?;
        let columns = Vec::from_iter(columns.iter().map(|cells| Texts::of(&**cells, rows.len())));
        pace.each_row(rows.len(), |row| file.write_row(columns.iter().map(|texts| texts.get(row)))).await?;
    }
    file.finish();
    Ok(())
}

/// A `csv::Writer` has one rule for quotes, and none of its rules tells a null from an empty string. So it writes the
/// fields as they come, and a second writer puts the quotes on those that need them.
struct CsvFile {
    dialect: Dialect,
    writer: csv::Writer<Parts>,
    quoter: csv_core::Writer,
    record: ByteRecord,
    quoted: Vec<u8>,
}

impl CsvFile {
    fn new(dialect: Dialect, out: &Parts) -> Self {
        // Without a BOM, Excel reads a file in the system's code page.
        out.push(if dialect.for_spreadsheet { "\u{feff}" } else { "" }.as_bytes());
        let mut writer = csv::WriterBuilder::new();
        writer.delimiter(dialect.delimiter).quote_style(csv::QuoteStyle::Never).buffer_capacity(1 << 16);
        Self {
            dialect,
            writer: writer.from_writer(out.clone()),
            quoter: csv_core::WriterBuilder::new().quote_style(QuoteStyle::Always).build(),
            record: ByteRecord::new(),
            quoted: Vec::new(),
        }
    }

    /// Returns its length.
    fn write_row<'a>(&mut self, cells: impl Iterator<Item = Option<Cow<'a, str>>>) -> usize {
        self.record.clear();
        for cell in cells {
            match cell {
                Some(text) if self.dialect.for_spreadsheet => self.push_text(&self.dialect.defused(&text)),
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
        self.record.as_slice().len() + self.record.len()
    }

    /// Quotes also go around whatever could mislead a reader that guesses the dialect.
    fn push_text(&mut self, text: &str) {
        let special = [self.dialect.delimiter, b'"', b'\n', b'\r', b';', b'\t', b'|'];
        if !text.is_empty() && !text.starts_with([' ', '\u{feff}']) && !holds_any(text.as_bytes(), special) {
            return self.record.push_field(text.as_bytes());
        }
        self.quoted.resize(2 * text.len() + 2, 0);
        let (_, _, written) = self.quoter.field(text.as_bytes(), &mut self.quoted);
        let (_, closing) = self.quoter.finish(&mut self.quoted[written..]);
        self.record.push_field(&self.quoted[..written + closing]);
    }

    fn finish(mut self) {
        self.writer.flush().expect("rows go to memory");
    }
}

fn is_formula(text: &str) -> bool {
    let text = text.trim_end_matches([';', ',']).trim();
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

pub async fn count_formulas(sheet: &Sheet, dialect: Dialect) -> Result<usize> {
    let mut count = sheet.names().filter(|name| dialect.runs_in_spreadsheet(name)).count();
    let mut pace = Pace::new("CSV", sheet.rows.len()).in_stage("Looking for formulas");
    for rows in sheet.rows.chunks(sheet.block_size()) {
        let (places, mut bytes) = (Vec::from_iter(0..rows.len() as u32), 0usize);
        for cells in sheet.cells(rows)? {
            with_texts(&*cells, &places, |texts| {
                count += texts.iter().flatten().filter(|text| dialect.runs_in_spreadsheet(text)).count();
                bytes = texts.iter().fold(bytes, |bytes, text| bytes.saturating_add(1 + text.map_or(0, str::len)));
            });
        }
        pace.advance(rows.len(), bytes).await?;
    }
    Ok(count)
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
            assert_eq!(Dialect::PLAIN.defused(text), expected);
        }
        let semicolons = Dialect::new(Some(';'), true).unwrap();
        assert_eq!(["a,=1", "-1.234,5"].map(|text| semicolons.defused(text)), ["a,'=1", "-1.234,5"]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn another_reader_gets_the_cells_back(row in prop::collection::vec(prop::option::of("[a ,;\"\r\n\\\\é]{0,4}"), 1..5)) {
            let out = Parts::default();
            let mut file = CsvFile::new(Dialect::PLAIN, &out);
            file.write_row(row.iter().map(|cell| cell.as_deref().map(Cow::from)));
            file.finish();
            let out = out.take().concat();
            let read = ::csv::ReaderBuilder::new().has_headers(false).from_reader(&out[..]).into_records().next();
            prop_assert_eq!(read.unwrap().unwrap(), Vec::from_iter(row.into_iter().map(Option::unwrap_or_default)));
        }
    }
}
