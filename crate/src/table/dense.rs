//! Key ids without a hash, for keys that are numbers which lie close together, as in `1042` or `ORD-001042`.
//!
//! A key's slot is its number less the least one. Equal numbers mean equal cells, so no cell is read twice.

use std::hint::select_unpredictable;

use super::NO_ROW;
use super::block::Block;
use super::bytes::{digits_value, same_bytes};
use super::column::{Column, MISSING, Value};
use crate::work::{BLOCK, Slices, in_own_function};

/// What a cell is that has no number of its own.
const OTHER: i64 = i64::MAX;
const SLOTS_A_ROW: usize = 4;
const MOST_SLOTS: usize = 1 << 26;

/// How a column writes its numbers. No two cells that fit it give the same one.
enum Spelling {
    Typed,
    /// Zeros pad the digits to `width`, and no further.
    Text {
        prefix: Vec<u8>,
        width: usize,
    },
}

impl Spelling {
    fn of(cell: &Value) -> Self {
        let Value::Bytes(text) = cell else { return Self::Typed };
        let (prefix, digits) =
            text.split_at(text.len() - text.iter().rev().take_while(|it| it.is_ascii_digit()).count());
        Self::Text { prefix: prefix.into(), width: if digits.starts_with(b"0") { digits.len() } else { 1 } }
    }

    /// `MISSING` for a null, and `OTHER` for a cell that is spelled otherwise.
    #[inline(never)]
    fn numbers(&self, block: &Block, count: usize) -> Vec<i64> {
        match (self, block) {
            (Self::Typed, Block::Numbers(numbers)) => numbers.clone(),
            // Plain numbers get a loop of their own, which has few enough values to keep them in registers.
            (Self::Text { prefix, width: 1 }, Block::BorrowedTexts(texts)) if prefix.is_empty() => {
                each_spelled(texts, &[], 1)
            }
            (Self::Text { prefix, width }, Block::BorrowedTexts(texts)) => each_spelled(texts, prefix, *width),
            _ => (0..count).map(|place| self.number(&block.get(place))).collect(),
        }
    }

    #[inline(never)]
    fn number(&self, cell: &Value) -> i64 {
        match (self, cell) {
            (_, Value::Null) => MISSING,
            (Self::Typed, &Value::Int(number)) if number != MISSING => number,
            (Self::Text { prefix, width }, Value::Bytes(text)) => spelled(text, prefix, *width),
            _ => OTHER,
        }
    }
}

#[inline(always)]
fn each_spelled(texts: &[Option<&str>], prefix: &[u8], width: usize) -> Vec<i64> {
    let mut numbers = vec![MISSING; texts.len()];
    for (number, text) in numbers.iter_mut().zip(texts) {
        if let Some(text) = text {
            *number = spelled(text.as_bytes(), prefix, width);
        }
    }
    numbers
}

#[inline(always)]
fn spelled(text: &[u8], prefix: &[u8], width: usize) -> i64 {
    let Some((start, digits @ [first, ..])) = text.split_at_checked(prefix.len()) else { return OTHER };
    let is_padded_right = (digits.len() == width) | (digits.len() > width) & (*first != b'0');
    let fits = is_padded_right && (prefix.is_empty() || same_bytes(start, prefix));
    digits_value(digits).filter(|_| fits).unwrap_or(OTHER)
}

pub struct DenseIndex {
    spelling: Spelling,
    least: i64,
    /// Key ids, or `NO_ROW`: that of null, then one for each number from `least` up.
    slots: Vec<u32>,
    pub key_count: usize,
}

impl DenseIndex {
    /// With each row's key id. It gives up at the first block that shows other keys, mostly the very first.
    pub async fn of(column: &dyn Column, rows: usize) -> Option<(Self, Vec<u32>)> {
        let first = (0..rows.min(BLOCK)).map(|row| column.value(row)).find(|cell| !cell.is_null())?;
        let spelling = Spelling::of(&first);
        let mut span = Span::around(spelling.number(&first), (rows * SLOTS_A_ROW).min(MOST_SLOTS));
        // Numbers that count up in large steps show it in the last row.
        span.take_in(&[spelling.number(&column.value(rows - 1))])?;

        let (mut ids, mut slices) = (Vec::with_capacity(rows), Slices::new("Reading keys", rows));
        while let Some(slice) = slices.next().await {
            for rows in Vec::from_iter(slice.start as u32..slice.end as u32).chunks(BLOCK) {
                ids.extend(span.take_in(&spelling.numbers(&Block::read(column, rows), rows.len()))?);
            }
        }

        let slots = vec![NO_ROW; (span.most - span.least) as usize + 2];
        let mut index = Self { spelling, least: span.least, slots, key_count: 0 };
        let mut slices = Slices::new("Matching keys", rows);
        while let Some(slice) = slices.next().await {
            in_own_function(|| index.number_keys(&mut ids[slice], span.offset(span.least) - 1));
        }
        Some((index, ids))
    }

    /// Turns offsets into key ids. `before` is the offset that comes before the least number's.
    #[inline(always)]
    fn number_keys(&mut self, offsets: &mut [u32], before: u32) {
        let (slots, mut count) = (&mut self.slots[..], self.key_count as u32);
        for offset in offsets {
            let slot = &mut slots[offset.saturating_sub(before) as usize];
            // Whether a key is new is as good as random, so nothing branches on it.
            let is_new = *slot == NO_ROW;
            *slot = select_unpredictable(is_new, count, *slot);
            *offset = *slot;
            count += u32::from(is_new);
        }
        self.key_count = count as usize;
    }

    /// The id of null, or `NO_ROW`.
    pub fn null_key(&self) -> u32 {
        self.slots[0]
    }

    /// For `count` cells of any table: their key ids here, or `NO_ROW`.
    pub fn find(&self, block: &Block, count: usize) -> Vec<u32> {
        let id = |number: i64| match number {
            MISSING => Some(self.null_key()),
            _ => self.slots[1..].get(usize::try_from(number.checked_sub(self.least)?).ok()?).copied(),
        };
        self.spelling.numbers(block, count).into_iter().map(|number| id(number).unwrap_or(NO_ROW)).collect()
    }
}

/// The numbers seen so far. Until the least is known, each is noted as an offset: 0 for null, and `MIDDLE` for `first`.
struct Span {
    first: i64,
    least: i64,
    most: i64,
    limit: u64,
}

impl Span {
    const MIDDLE: u32 = 1 << 31;

    fn around(first: i64, limit: usize) -> Self {
        Self { first, least: first, most: first, limit: limit as u64 }
    }

    #[inline(always)]
    fn offset(&self, number: i64) -> u32 {
        if number == MISSING { 0 } else { (number.wrapping_sub(self.first) as u32).wrapping_add(Self::MIDDLE) }
    }

    /// The offsets of these numbers, unless they lie too far apart.
    #[inline(never)]
    fn take_in(&mut self, numbers: &[i64]) -> Option<Vec<u32>> {
        let [least, most] = super::column::range(numbers);
        (self.least, self.most) = (self.least.min(least), self.most.max(most));
        let is_dense = self.most != OTHER && self.most.abs_diff(self.least) < self.limit;
        is_dense.then(|| numbers.iter().map(|&number| self.offset(number)).collect())
    }
}
