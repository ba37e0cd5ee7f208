//! Text on its way into a file. Most cells are a few bytes, for which a call to copy or to search costs more than the
//! work. So a cell is copied in overlapping words, and those same words are tested for bytes that need escaping.

use std::borrow::Cow;

use wide::bytemuck::cast;
use wide::u8x16;

use super::parts::Parts;
use crate::table::block::{BorrowedTexts, Spans};
use crate::table::column::Column;

/// About as much as stays in the cache.
const HELD_BYTES: usize = 1 << 16;

pub struct TextBuffer {
    /// The first `len` are written.
    bytes: Vec<u8>,
    len: usize,
    out: Parts,
}

impl TextBuffer {
    pub fn new(out: &Parts) -> Self {
        Self { bytes: vec![0; HELD_BYTES], len: 0, out: out.clone() }
    }

    /// Room for so many bytes. `advance` says how many were used.
    #[inline(always)]
    fn room(&mut self, bytes: usize) -> &mut [u8] {
        if bytes > self.bytes.len() - self.len {
            self.flush();
            self.bytes.resize(bytes.max(HELD_BYTES), 0);
        }
        &mut self.bytes[self.len..][..bytes]
    }

    #[inline(always)]
    fn advance(&mut self, bytes: usize) {
        self.len += bytes;
    }

    #[inline(always)]
    pub fn push_byte(&mut self, byte: u8) {
        self.room(1)[0] = byte;
        self.advance(1);
    }

    #[inline(always)]
    pub fn push(&mut self, text: &str) {
        self.push_if_plain(text, |_| u8x16::ZERO);
    }

    /// Adds the text unless `special` marks one of its bytes, and answers whether it did.
    #[inline(always)]
    pub fn push_if_plain(&mut self, text: &str, special: impl Fn(u8x16) -> u8x16) -> bool {
        let (text, room) = (text.as_bytes(), self.room(text.len()));
        let marks = match text.len() {
            0 => u8x16::ZERO,
            1 => special(cast([copy_ends::<1>(text, room); 8])),
            2..4 => special(cast([copy_ends::<2>(text, room); 4])),
            4..8 => special(cast([copy_ends::<4>(text, room); 2])),
            8..16 => special(cast(copy_ends::<8>(text, room))),
            _ => {
                let mut marks = special(cast(copy_ends::<16>(text, room)[1]));
                for (part, room) in text.as_chunks::<16>().0.iter().zip(room.as_chunks_mut().0) {
                    *room = *part;
                    marks |= special(cast(*part));
                }
                marks
            }
        };
        let is_plain = marks.to_bitmask() == 0;
        self.advance(if is_plain { text.len() } else { 0 });
        is_plain
    }

    #[cold]
    pub fn flush(&mut self) {
        self.out.push(&self.bytes[..std::mem::take(&mut self.len)]);
    }
}

/// Copies the first and the last `N` bytes, and gives them.
#[inline(always)]
fn copy_ends<const N: usize>(text: &[u8], room: &mut [u8]) -> [[u8; N]; 2] {
    let (Some(&first), Some(&last)) = (text.first_chunk(), text.last_chunk()) else { unreachable!("it is as long") };
    room[..N].copy_from_slice(&first);
    room[text.len() - N..text.len()].copy_from_slice(&last);
    [first, last]
}

/// A column's texts in a block of rows, for a writer that goes row by row.
pub enum Texts<'a> {
    Borrowed(BorrowedTexts<'a>),
    Spelled(String, Spans),
    OneByOne(&'a dyn Column),
}

impl<'a> Texts<'a> {
    pub fn of(cells: &'a dyn Column, rows: usize) -> Self {
        let rows = Vec::from_iter(0..rows as u32);
        if let Some(texts) = cells.borrow_texts(&rows) {
            return Self::Borrowed(texts);
        }
        // Other cells may be so long that a block of them is more than a file may hold.
        let (are_short, mut text) = (cells.numbers(&rows).is_some(), String::new());
        match are_short.then(|| cells.spell(&rows, &mut text)).flatten() {
            Some(spans) => Self::Spelled(text, spans),
            None => Self::OneByOne(cells),
        }
    }

    #[inline(always)]
    pub fn get(&self, row: usize) -> Option<Cow<'_, str>> {
        match self {
            Self::Borrowed(texts) => texts[row].map(Cow::Borrowed),
            Self::Spelled(text, spans) => spans[row].clone().map(|span| text[span].into()),
            Self::OneByOne(cells) => cells.text(row),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::table::bytes::any_of;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn takes_just_the_plain_texts(texts in prop::collection::vec("[a-fé]{0,20};?[a-f]{0,20}|[ab;]{0,5}", 0..9), times in prop::sample::select(&[1, 1, 2, 1000][..])) {
            let out = Parts::default();
            let (mut buffer, mut expected) = (TextBuffer::new(&out), String::new());
            for text in texts.iter().chain([&texts.concat().replace(';', "").repeat(times)]).chain(&texts) {
                let is_plain = buffer.push_if_plain(text, |lanes| any_of(lanes, *b";"));
                prop_assert_eq!(is_plain, !text.contains(';'));
                expected += if is_plain { text } else { "" };
            }
            buffer.flush();
            prop_assert!(out.take().concat() == expected.as_bytes());
        }
    }
}
