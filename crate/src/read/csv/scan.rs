//! Finds where fields end, 64 bytes at a time, and copies nothing.
//!
//! The result is one bit per byte of text, set at each separator or line end outside quotes. A quote opens only at
//! the start of a field, so `5" nail` is plain text.

use wide::u8x16;

use crate::table::bytes::any_of;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Dialect {
    pub delimiter: u8,
    pub space_after_delimiter: bool,
    pub backslash_escapes: bool,
}

/// One record. It ends at a line end outside quotes; between the halves of a CRLF lies an empty one.
#[derive(Debug, Clone, Copy)]
pub struct Record {
    pub start: usize,
    pub end: usize,
    pub fields: usize,
    pub quoting: Quoting,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quoting {
    Sound,
    /// A field goes on after its closing quote, as in `"Big" Joe`. Spark keeps such a field as written.
    Stray,
    /// A quote that is never closed, or only by accident on a later line. The record ends with its own line.
    Unclosed,
}

/// Holds no text, so that the text may grow between one advance and the next.
pub struct Scanner {
    dialect: Dialect,
    pub field_ends: Vec<u64>,
    /// Bytes before this position are inside quotes, or above the table.
    hidden_until: usize,
    /// The record being read.
    record: Record,
    /// Whether the text ended inside quotes.
    pub ran_out: bool,
}

impl Scanner {
    pub fn new(start: usize, dialect: Dialect) -> Self {
        let record = Record { start, end: start, fields: 1, quoting: Quoting::Sound };
        Self { dialect, field_ends: Vec::new(), hidden_until: start, record, ran_out: false }
    }

    pub fn position(&self) -> usize {
        self.field_ends.len() * 64
    }

    pub fn is_done(&self, text: &str) -> bool {
        self.position() > text.len()
    }

    /// Reads about `bytes` more, and appends the records that end there.
    pub fn advance(&mut self, text: &str, bytes: usize, records: &mut Vec<Record>) {
        let text = text.as_bytes();
        let until = (self.position() + bytes).min(text.len() + 1);
        while self.position() < until {
            let rest = &text[self.position()..];
            match rest.first_chunk() {
                Some(block) => self.read_block(text, block, records),
                None => {
                    // The text's end closes its last record.
                    let mut block = [0xff; 64];
                    block[..rest.len()].copy_from_slice(rest);
                    block[rest.len()] = b'\n';
                    self.read_block(text, &block, records);
                }
            }
        }
    }

    #[inline(always)]
    fn read_block(&mut self, text: &[u8], block: &[u8; 64], records: &mut Vec<Record>) {
        let base = self.position();
        let mut delimiters = positions(block, [self.dialect.delimiter]);
        let (line_ends, quotes) = (positions(block, *b"\n\r"), positions(block, *b"\""));
        let mut visible = bits_from(self.hidden_until.saturating_sub(base));
        if quotes != 0 && !self.dialect.backslash_escapes {
            let starts_field = self.field_ends.last().map_or(0, |ends| ends >> 63);
            visible &= !plainly_quoted(quotes & visible, (delimiters | line_ends) & visible, starts_field);
        }
        let mut field_ends = 0;
        let mut events = (line_ends | quotes) & visible;
        while events != 0 {
            let bit = events.trailing_zeros() as usize;
            let before = !(!0 << bit);
            events &= events - 1;
            if quotes >> bit & 1 == 1 {
                self.read_quote(text, base + bit);
                visible &= before | bits_from(self.hidden_until.saturating_sub(base));
                events &= visible;
            } else {
                let own = delimiters & visible & before;
                delimiters &= !before;
                field_ends |= own | 1 << bit;
                let next = Record { start: base + bit + 1, end: 0, fields: 1, quoting: Quoting::Sound };
                let record = std::mem::replace(&mut self.record, next);
                records.push(Record { end: base + bit, fields: record.fields + own.count_ones() as usize, ..record });
            }
        }
        self.record.fields += (delimiters & visible).count_ones() as usize;
        self.field_ends.push(field_ends | delimiters & visible);
    }

    fn read_quote(&mut self, text: &[u8], open: usize) {
        let Dialect { delimiter, space_after_delimiter, backslash_escapes } = self.dialect;
        let opens = match &text[self.record.start..open] {
            [] => true,
            [.., before, b' '] if space_after_delimiter => *before == delimiter,
            [.., before] => *before == delimiter,
        };
        if !opens {
            return;
        }
        let inside = &text[open + 1..];
        let quoting = match closing_quote(inside, backslash_escapes) {
            None => {
                self.ran_out = true;
                Quoting::Unclosed
            }
            Some(close) => {
                let next = inside[close + 1..].iter().find(|&&byte| byte != b' ' || byte == delimiter);
                let is_sound = next.is_none_or(|&byte| byte == delimiter || byte == b'\n' || byte == b'\r');
                if !is_sound && memchr::memchr2(b'\n', b'\r', &inside[..close]).is_some() {
                    Quoting::Unclosed
                } else {
                    self.hidden_until = open + close + 2;
                    if is_sound { Quoting::Sound } else { Quoting::Stray }
                }
            }
        };
        self.record.quoting = self.record.quoting.max(quoting);
    }
}

/// The bytes of a block's quoted fields, for as long as those are plain: a separator before the opening quote and after
/// the closing one, and no quote between. Only the quotes that follow need a look each.
#[inline(always)]
fn plainly_quoted(quotes: u64, separators: u64, starts_field: u64) -> u64 {
    let inside = [1, 2, 4, 8, 16, 32].iter().fold(quotes, |odd, shift| odd ^ odd << shift);
    let (opening, closing) = (quotes & inside, quotes & !inside);
    let unusual = opening & !(separators << 1 | starts_field) | closing & !(separators >> 1);
    let plain_closing = closing & unusual.wrapping_sub(1) & !unusual;
    (inside | closing) & !bits_from(64 - plain_closing.leading_zeros() as usize)
}

/// What stands before a quote that is text.
#[inline(always)]
pub fn escape(backslash_escapes: bool) -> u8 {
    if backslash_escapes { b'\\' } else { b'"' }
}

/// The first quote that is not escaped, in the bytes after an opening one.
#[inline]
fn closing_quote(bytes: &[u8], backslash_escapes: bool) -> Option<usize> {
    let (escape, mut at) = (escape(backslash_escapes), 0);
    loop {
        at += memchr::memchr2(b'"', escape, bytes.get(at..)?)?;
        match (bytes[at], bytes.get(at + 1)) {
            (b'"', Some(b'"')) | (b'\\', _) => at += 2,
            _ => return Some(at),
        }
    }
}

/// A bit for each byte of the block that is one of `wanted`.
#[inline(always)]
fn positions<const N: usize>(block: &[u8; 64], wanted: [u8; N]) -> u64 {
    let mut bits = 0;
    for (index, lane) in block.as_chunks::<16>().0.iter().enumerate() {
        let found = any_of(u8x16::from_array(*lane), wanted);
        bits |= u64::from(found.to_bitmask()) << (16 * index);
    }
    bits
}

#[inline(always)]
fn bits_from(bit: usize) -> u64 {
    if bit < 64 { !0 << bit } else { 0 }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        /// With backslash escapes, each quote gets a look of its own. These texts have no backslash.
        #[test]
        fn pairing_quotes_finds_what_a_look_at_each_does(
            text in r#"(("[a,\n]{0,9}"[,\n]){0,9}[a ,"\r\n]{0,3}){0,9}"#,
            start in 0..3usize,
            space_after_delimiter: bool,
        ) {
            let [paired, one_by_one] = [false, true].map(|backslash_escapes| {
                let dialect = Dialect { delimiter: b',', space_after_delimiter, backslash_escapes };
                let (mut scanner, mut records) = (Scanner::new(0, dialect), Vec::new());
                scanner.advance(&text[start.min(text.len())..], text.len() + 1, &mut records);
                (scanner.field_ends, scanner.ran_out, format!("{records:?}"))
            });
            prop_assert_eq!(paired, one_by_one);
        }
    }
}
