//! Finds where fields end, 64 bytes at a time, and copies nothing.
//!
//! The result is one bit per byte of text, set at each separator or line end outside quotes. A quote opens only at
//! the start of a field, so `5" nail` is plain text.

use super::stretch::{MOST_BLOCKS, Marks, Stretch};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Dialect {
    pub delimiter: u8,
    pub space_after_delimiter: bool,
    pub backslash_escapes: bool,
}

/// One record. It ends at a line end outside quotes; between the halves of a CRLF lies an empty one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Record {
    pub start: usize,
    pub end: usize,
    pub fields: usize,
    pub quoting: Quoting,
}

impl Record {
    #[inline(always)]
    fn starting_at(start: usize) -> Self {
        Self { start, end: start, fields: 1, quoting: Quoting::Sound }
    }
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
        Self {
            dialect,
            field_ends: Vec::new(),
            hidden_until: start,
            record: Record::starting_at(start),
            ran_out: false,
        }
    }

    pub fn position(&self) -> usize {
        self.field_ends.len() * 64
    }

    pub fn is_done(&self, text: &str) -> bool {
        self.position() > text.len()
    }

    /// Reads about `bytes` more, and appends the records that end there.
    pub fn advance(&mut self, text: &str, bytes: usize, records: &mut Vec<Record>) {
        let (text, mut stretch) = (text.as_bytes(), Stretch::default());
        let until = (self.position() + bytes).min(text.len() + 1);
        while self.position() < until {
            let wanted = (until - self.position()).div_ceil(64).min(MOST_BLOCKS);
            match text[self.position()..].as_chunks() {
                ([], rest) => {
                    // The text's end closes its last record.
                    let mut block = [0xff; 64];
                    block[..rest.len()].copy_from_slice(rest);
                    block[rest.len()] = b'\n';
                    self.read_blocks(text, &[block], records);
                }
                (blocks, _) => {
                    let blocks = &blocks[..blocks.len().min(wanted)];
                    if self.read_stretch(text, blocks, &mut stretch, records).is_none() {
                        self.read_blocks(text, blocks, records);
                    }
                }
            }
        }
    }

    /// Reads all the blocks, or nothing if some quote needs a look of its own.
    #[inline(never)]
    fn read_stretch(
        &mut self,
        text: &[u8],
        blocks: &[[u8; 64]],
        stretch: &mut Stretch,
        records: &mut Vec<Record>,
    ) -> Option<()> {
        let (base, visible) = (self.position(), self.visible());
        let has_escapes = self.dialect.backslash_escapes && memchr::memchr(b'\\', blocks.as_flattened()).is_some();
        let in_a_field = self.hidden_until < base && self.field_ends.last().is_some_and(|ends| ends >> 63 == 0);
        (visible != 0 && !has_escapes && stretch.read(blocks, self.dialect.delimiter, visible, in_a_field))
            .then_some(())?;
        if stretch.ends_quoted {
            let (end, quoting) = self.quoted_field(text, base + stretch.last_field()?)?;
            self.hidden_until = (quoting == Quoting::Sound).then_some(end)?;
        }
        self.field_ends.extend(stretch.marks.iter().map(|marks| marks.separators));

        let (line_ends, separators) = stretch.line_ends();
        let (mut record, mut counted) = (self.record, 0);
        records.extend(line_ends.iter().map(|line_end| {
            let (end, own) = (base + line_end.offset as usize, line_end.separators - counted);
            let ended = Record { end, fields: record.fields + own as usize - 1, ..record };
            (record, counted) = (Record::starting_at(end + 1), line_end.separators);
            ended
        }));
        self.record = Record { fields: record.fields + (separators - counted) as usize, ..record };
        Some(())
    }

    /// The next block's bytes that are not hidden.
    #[inline(always)]
    fn visible(&self) -> u64 {
        u64::MAX.unbounded_shl(self.hidden_until.saturating_sub(self.position()) as u32)
    }

    /// With a look at each quote.
    #[inline(never)]
    fn read_blocks(&mut self, text: &[u8], blocks: &[[u8; 64]], records: &mut Vec<Record>) {
        for block in blocks {
            let (base, mut marks, mut counted) = (self.position(), Marks::of(block, self.dialect.delimiter), 0);
            marks.keep(self.visible());
            let mut events = marks.line_ends | marks.quotes;
            while events != 0 {
                let (bit, up_to) = (events.trailing_zeros() as usize, events ^ (events - 1));
                if marks.quotes >> bit & 1 == 1 {
                    self.read_quote(text, base + bit);
                    marks.keep(up_to | self.visible());
                } else {
                    let record = std::mem::replace(&mut self.record, Record::starting_at(base + bit + 1));
                    let own = (marks.separators & up_to & !counted).count_ones() as usize;
                    records.push(Record { end: base + bit, fields: record.fields + own - 1, ..record });
                    counted = up_to;
                }
                events = (marks.line_ends | marks.quotes) & !up_to;
            }
            self.record.fields += (marks.separators & !counted).count_ones() as usize;
            self.field_ends.push(marks.separators);
        }
    }

    fn read_quote(&mut self, text: &[u8], open: usize) {
        let Dialect { delimiter, space_after_delimiter, .. } = self.dialect;
        let opens = match &text[self.record.start..open] {
            [] => true,
            [.., before, b' '] if space_after_delimiter => *before == delimiter,
            [.., before] => *before == delimiter,
        };
        if !opens {
            return;
        }
        let field = self.quoted_field(text, open);
        let (end, quoting) = field.unwrap_or((open, Quoting::Unclosed));
        self.ran_out |= field.is_none();
        self.record.quoting = self.record.quoting.max(quoting);
        if quoting != Quoting::Unclosed {
            self.hidden_until = end;
        }
    }

    /// The position after the quote that closes the one at `open`, if any does.
    #[inline(never)]
    fn quoted_field(&self, text: &[u8], open: usize) -> Option<(usize, Quoting)> {
        let (inside, delimiter) = (&text[open + 1..], self.dialect.delimiter);
        let close = closing_quote(inside, self.dialect.backslash_escapes)?;
        let quoting = match inside[close + 1..].iter().find(|&&byte| byte != b' ' || byte == delimiter) {
            None | Some(b'\n' | b'\r') => Quoting::Sound,
            Some(&next) if next == delimiter => Quoting::Sound,
            _ if memchr::memchr2(b'\n', b'\r', &inside[..close]).is_some() => Quoting::Unclosed,
            _ => Quoting::Stray,
        };
        Some((open + close + 2, quoting))
    }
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1000, ..crate::testing::seeded() })]

        #[test]
        fn stretches_find_what_a_look_at_each_quote_does(
            text in r#"(((a{0,9}|"([a,\n]|""){0,9}"|"[a,]{60,70}")[,\n]){0,30}[a ,"\r\n\\]{0,3}){0,6}"#,
            start in 0..90usize,
            step in 1..400usize,
            space_after_delimiter: bool,
            backslash_escapes: bool,
        ) {
            let dialect = Dialect { delimiter: b',', space_after_delimiter, backslash_escapes };
            let [mut quick, mut plain] = [start.saturating_sub(20); 2].map(|at| Scanner::new(at.min(text.len()), dialect));
            let (mut found, mut expected) = (Vec::new(), Vec::new());
            while !quick.is_done(&text) {
                quick.advance(&text, step, &mut found);
            }
            plain.read_blocks(text.as_bytes(), text.as_bytes().as_chunks().0, &mut expected);
            plain.advance(&text, 64, &mut expected);
            prop_assert_eq!((quick.field_ends, quick.ran_out, found), (plain.field_ends, plain.ran_out, expected));
        }
    }
}
