//! RFC 4180 in UTF-8. A null is an empty field, and an empty string is `""`.

use std::borrow::Cow;

use super::pace::Pace;
use super::parts::Parts;
use super::sheet::Sheet;
use super::text_buffer::{TextBuffer, Texts, any_of};
use crate::error::{CallError, Result};
use crate::table::block::with_texts;
use crate::table::search::holds_any;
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
    file.buffer.flush();
    Ok(())
}

/// None of a `csv::Writer`'s rules for quotes tells a null from an empty string.
struct CsvFile {
    dialect: Dialect,
    buffer: TextBuffer,
}

impl CsvFile {
    fn new(dialect: Dialect, out: &Parts) -> Self {
        // Without a BOM, Excel reads a file in the system's code page.
        out.push(if dialect.for_spreadsheet { "\u{feff}" } else { "" }.as_bytes());
        Self { dialect, buffer: TextBuffer::new(out) }
    }

    /// Returns its length.
    #[inline(never)]
    fn write_row<'a>(&mut self, cells: impl Iterator<Item = Option<Cow<'a, str>>>) -> usize {
        // Separators wait for the next value, in case there is none.
        let (mut bytes, mut separated, mut last) = (0, 0, 0);
        for (place, cell) in cells.enumerate() {
            last = place;
            let Some(text) = cell else { continue };
            self.separate(place - std::mem::replace(&mut separated, place));
            bytes += match self.dialect.for_spreadsheet {
                true => self.push_text(&self.dialect.defused(&text)),
                false => self.push_text(&text),
            };
        }
        // A line of only separators is no row.
        if bytes == 0 {
            bytes = self.push_quoted("");
        }
        self.separate(last - separated);
        self.buffer.push_byte(b'\n');
        bytes + last + 1
    }

    #[inline(always)]
    fn separate(&mut self, times: usize) {
        (0..times).for_each(|_| self.buffer.push_byte(self.dialect.delimiter));
    }

    /// Quotes also go around whatever could mislead a reader that guesses the dialect. Returns the field's length.
    #[inline(always)]
    fn push_text(&mut self, text: &str) -> usize {
        let special = [self.dialect.delimiter, b'"', b'\n', b'\r', b';', b'\t', b'|'];
        let starts_well = !matches!(text.as_bytes(), [] | [b' ', ..] | [0xef, 0xbb, 0xbf, ..]);
        let is_plain = starts_well && self.buffer.push_if_plain(text, |lanes| any_of(lanes, special));
        if is_plain { text.len() } else { self.push_quoted(text) }
    }

    fn push_quoted(&mut self, text: &str) -> usize {
        let room = self.buffer.room(2 * text.len() + 2);
        let (_, _, written) = csv_core::quote(text.as_bytes(), &mut room[1..], b'"', b'"', true);
        (room[0], room[written + 1]) = (b'"', b'"');
        self.buffer.advance(written + 2);
        written + 2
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
            file.buffer.flush();
            let out = out.take().concat();
            let read = ::csv::ReaderBuilder::new().has_headers(false).from_reader(&out[..]).into_records().next();
            prop_assert_eq!(read.unwrap().unwrap(), Vec::from_iter(row.into_iter().map(Option::unwrap_or_default)));
        }
    }
}
