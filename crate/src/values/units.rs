//! Amounts with units or other words around them: `900 KB`, `1h 30m`, `EUR 9,50`.
//!
//! The words must be the same in every cell, but for units of one family. `code/orders.rs` does this in Spark.

use super::number::{self, DecimalMark, leading_digits};

/// Each unit's spellings, then its size. `m` and `b` mean what the column's other units allow.
const FAMILIES: [&[(&str, f64)]; 5] = [
    &[
        (" b byte", 1.0),
        ("k kb", 1e3),
        ("m mb", 1e6),
        ("g gb", 1e9),
        ("t tb", 1e12),
        ("ki kib", 1024.0),
        ("mi mib", 1_048_576.0),
        ("gi gib", 1_073_741_824.0),
        ("ti tib", 1_099_511_627_776.0),
    ],
    &[("", 1.0), ("k", 1e3), ("m million", 1e6), ("b bn billion", 1e9)],
    &[
        ("ns", 1.0),
        ("us µs", 1e3),
        ("ms", 1e6),
        ("s sec second", 1e9),
        ("m min minute", 60e9),
        ("h hr hour", 3600e9),
        ("d day", 86_400e9),
        ("w wk week", 604_800e9),
        ("mo month", 2_629_800e9),
        ("y yr year", 31_557_600e9),
    ],
    &[("mg", 1.0), ("g", 1e3), ("kg", 1e6), ("t", 1e9)],
    &[("mm", 1.0), ("cm", 10.0), ("m", 1e3), ("km", 1e6)],
];
/// A float tells no longer numbers apart.
const MAX_DIGITS: usize = 15;

pub struct Amount<'a> {
    pub is_negative: bool,
    /// Each number with its unit.
    pub parts: Vec<(&'a str, &'a str)>,
    /// The text before and after them.
    frame: [&'a str; 2],
}

impl<'a> Amount<'a> {
    pub fn split(text: &'a str) -> Option<Self> {
        let (before, mut rest) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
        // The dash of SKU-5 is no sign.
        let after_words = before.strip_suffix('-').filter(|words| !words.ends_with(char::is_alphabetic));
        let unsigned = before.strip_prefix(['-', '−']).or(after_words);
        let mut parts = Vec::new();
        while rest.starts_with(|c: char| c.is_ascii_digit()) {
            let mut after = leading_digits(rest).1;
            while let Some((digits, next)) =
                after.strip_prefix(['.', ',', ' ', '\'', '\u{a0}', '\u{202f}']).map(leading_digits)
                && (digits.len() == 3 || !digits.is_empty() && after.starts_with(['.', ',']))
            {
                after = next;
            }
            let word = after.trim_start();
            let end = word.trim_start_matches(char::is_alphabetic);
            parts.push((&rest[..rest.len() - after.len()], &word[..word.len() - end.len()]));
            rest = end.trim_start();
        }
        let is_whole = !rest.contains(|c: char| c.is_ascii_digit());
        is_whole.then(|| Self {
            is_negative: unsigned.is_some(),
            parts,
            frame: [unsigned.unwrap_or(before).trim(), rest],
        })
    }
}

/// What a column's cells have in common.
pub struct Units {
    mark: DecimalMark,
    /// The first cell's frame and unit.
    first: Option<[String; 3]>,
    /// A bit for each family that has all the units so far.
    families: u8,
}

impl Units {
    pub fn new(mark: DecimalMark) -> Self {
        Self { mark, first: None, families: u8::MAX }
    }

    /// Takes in a cell, unless it doesn't fit those before it.
    pub fn learn(&mut self, text: &str) -> bool {
        let Some(amount) = Amount::split(text) else { return false };
        let has_all = |family: &usize| amount.parts.iter().all(|(_, unit)| size_in(*family, unit).is_some());
        let families = self.families & (0..FAMILIES.len()).filter(has_all).fold(0, |bits, family| bits | 1 << family);
        if self.first.is_none() && amount.parts.iter().all(|(digits, _)| self.number(digits).is_some()) {
            self.first = Some([amount.frame[0], amount.frame[1], amount.parts[0].1].map(String::from));
            self.families = families;
        }
        let fits = self.total(&amount, families).is_some();
        if fits {
            self.families = families;
        }
        fits
    }

    pub fn amount(&self, text: &str) -> Option<f64> {
        self.total(&Amount::split(text)?, self.families)
    }

    /// A unit's size, where the column's units are of one family.
    pub fn size(&self, unit: &str) -> Option<f64> {
        size_in(self.families.trailing_zeros() as usize, unit)
    }

    fn total(&self, amount: &Amount, families: u8) -> Option<f64> {
        let [.., own_unit] = self.first.as_ref().filter(|first| first[..2] == amount.frame)?;
        let mut total = 0.0;
        for &(digits, unit) in &amount.parts {
            let size = match families {
                _ if unit.is_empty() && amount.parts.len() > 1 => None,
                0 => (self.families == 0 && unit == own_unit && amount.parts.len() == 1).then_some(1.0),
                _ => size_in(families.trailing_zeros() as usize, unit),
            };
            total += self.number(digits)? * size?;
        }
        Some(if amount.is_negative { -total } else { total })
    }

    fn number(&self, digits: &str) -> Option<f64> {
        let number = number::parse(digits, self.mark)?;
        let scaled = number.scaled(number.decimals()).filter(|&scaled| scaled < 10i64.pow(MAX_DIGITS as u32))?;
        Some(scaled as f64 / 10i64.checked_pow(number.decimals() as u32)? as f64)
    }
}

fn size_in(family: usize, unit: &str) -> Option<f64> {
    let singular = unit.strip_suffix('s').filter(|singular| singular.len() > 1).unwrap_or(unit);
    let is_named = |(names, _): &&(&str, f64)| names.split(' ').any(|name| name.eq_ignore_ascii_case(singular));
    FAMILIES.get(family)?.iter().find(is_named).map(|(_, size)| *size)
}
