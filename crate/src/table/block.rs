//! Many cells of a column at once, so that a pass over a table makes one dynamic call for hundreds of rows.

use std::borrow::Cow;
use std::hint::select_unpredictable;

use super::bytes::{hash_bytes, hash_number, same_bytes};
use super::column::{Column, Value};
use crate::work::prefetch;

/// Text cells that are read where they lie.
pub type BorrowedTexts<'a> = Vec<Option<&'a str>>;

/// Where each cell's text lies in a string.
#[cfg(feature = "full")]
pub type Spans = Vec<Option<std::ops::Range<usize>>>;

pub enum Block<'a> {
    BorrowedTexts(BorrowedTexts<'a>),
    Numbers(Vec<i64>),
    Values(Vec<Value<'a>>),
}

impl<'a> Block<'a> {
    pub fn read(column: &'a dyn Column, rows: &[u32]) -> Self {
        let quick = column.borrow_texts(rows).map(Self::BorrowedTexts);
        quick.or_else(|| column.numbers(rows).map(Self::Numbers)).unwrap_or_else(|| Self::Values(column.values(rows)))
    }

    #[inline(always)]
    pub fn get(&self, place: usize) -> Value<'_> {
        match self {
            Self::BorrowedTexts(texts) => Value::of_text(texts[place].map(Cow::Borrowed)),
            Self::Numbers(numbers) => Value::of_number(numbers[place]),
            Self::Values(values) => values[place].borrowed(),
        }
    }

    #[inline(never)]
    pub fn into_values(self) -> Vec<Value<'a>> {
        match self {
            Self::BorrowedTexts(texts) => texts.iter().map(|text| Value::of_text(text.map(Cow::Borrowed))).collect(),
            Self::Numbers(numbers) => numbers.iter().map(|&number| Value::of_number(number)).collect(),
            Self::Values(values) => values,
        }
    }

    /// For texts that lie all over a table.
    #[inline(never)]
    pub fn prefetch(&self) {
        if let Self::BorrowedTexts(texts) = self {
            prefetch(texts.iter().map(|&text| or_stand_in(text).last().copied().unwrap_or(0)));
        }
    }

    /// Mixes each cell into its row's hash, and notes the nulls.
    #[inline(never)]
    pub fn mix_into(&self, hashes: &mut [u32], has_null: &mut [bool]) {
        let rows = hashes.iter_mut().zip(has_null);
        match self {
            Self::BorrowedTexts(texts) => rows.zip(texts).for_each(|((hash, has_null), &text)| {
                (*hash, *has_null) = (hash_bytes(*hash, or_stand_in(text)), *has_null | text.is_none());
            }),
            _ => rows.enumerate().for_each(|(place, (hash, has_null))| {
                let cell = self.get(place);
                *has_null |= cell.is_null();
                *hash = match &cell {
                    Value::Int(number) => hash_number(*hash, *number),
                    Value::Bytes(bytes) => hash_bytes(*hash, bytes),
                    Value::Null => hash_bytes(*hash, or_stand_in(None)),
                };
            }),
        }
    }

    /// Of these pairs of a place here and a place in `other`, the indices of those whose cells differ.
    #[inline(never)]
    pub fn differences(&self, other: &Self, pairs: impl Iterator<Item = (usize, usize)>) -> Vec<usize> {
        let mut differing = Vec::new();
        let mut note = |index, is_same: bool| differing.extend((!is_same).then_some(index));
        match (self, other) {
            (Self::BorrowedTexts(own), Self::BorrowedTexts(others)) => {
                pairs
                    .enumerate()
                    .for_each(|(index, (a, b))| note(index, same_bytes(or_stand_in(own[a]), or_stand_in(others[b]))));
            }
            (Self::Numbers(own), Self::Numbers(others)) => {
                pairs.enumerate().for_each(|(index, (a, b))| note(index, own[a] == others[b]));
            }
            _ => pairs.enumerate().for_each(|(index, (a, b))| note(index, self.get(a) == other.get(b))),
        }
        differing
    }
}

/// Reads the cells at those `places` that there are, and puts `null` for the others.
#[cfg(feature = "code")]
pub fn with_gaps<T: Clone>(places: &[u32], null: T, read: impl FnOnce(&[u32]) -> Option<Vec<T>>) -> Option<Vec<T>> {
    let mut cells = read(&Vec::from_iter(places.iter().copied().filter_map(super::some_row)))?.into_iter();
    places.iter().map(|&place| if place == super::NO_ROW { Some(null.clone()) } else { cells.next() }).collect()
}

/// A null becomes bytes that no text holds. Nulls come at random, so a branch on them would often be guessed wrong.
#[inline(always)]
fn or_stand_in(text: Option<&str>) -> &[u8] {
    select_unpredictable(text.is_none(), &[0xff; 4], text.unwrap_or_default().as_bytes())
}

/// Of these pairs of rows, the indices of those whose cells differ, ascending.
pub fn differing_pairs(column: &dyn Column, pairs: &[[u32; 2]]) -> Vec<usize> {
    let cells = Block::read(column, pairs.as_flattened());
    cells.differences(&cells, (0..pairs.len()).map(|index| (2 * index, 2 * index + 1)))
}

/// Shows `visit` the text of each of `rows`.
pub fn with_texts<T>(column: &dyn Column, rows: &[u32], visit: impl FnOnce(&[Option<&str>]) -> T) -> T {
    let borrowed = column.borrow_texts(rows);
    #[cfg(feature = "full")]
    let mut spelled = String::new();
    #[cfg(feature = "full")]
    let borrowed = match borrowed {
        None => column.spell(rows, &mut spelled).map(|spans| spans.into_iter().map(|it| Some(&spelled[it?])).collect()),
        texts => texts,
    };
    let made =
        if borrowed.is_some() { Vec::new() } else { rows.iter().map(|&row| column.text(row as usize)).collect() };
    visit(&borrowed.unwrap_or_else(|| made.iter().map(Option::as_deref).collect()))
}
