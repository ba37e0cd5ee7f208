//! Columns that plainly have one order. Most are such, and they need neither `rivals` nor the full build.

use wide::u8x16;

use super::{ValueType, Values, date_words, hint, is_missing_marker, is_number_or_time, time, trimmed};
use crate::table::Field;
use crate::table::block::with_texts;
use crate::table::bytes::at_most;
use crate::table::column::range;
use crate::work::Slices;

/// 1989 to 2103, in seconds.
pub const EPOCH_SECONDS: [i64; 2] = [600_000_000, 4_200_000_000];

/// Words, codes that differ only in their last four digits (`o-1001`), or long hashes and UUIDs, with any prefix.
pub async fn is_plain_text(field: &Field, rows: usize) -> bool {
    let Some(first) = first_cell(field, rows) else { return true };
    if is_number_or_time(&first) || date_words::has_other_digits(&first) {
        return false;
    }
    let first = first.as_bytes();
    let stem = first.len() - first.iter().rev().take(4).take_while(|byte| byte.is_ascii_digit()).count();
    let is_hex = |byte: &u8| byte.is_ascii_digit() | (byte.wrapping_sub(b'a') < 6);
    let hash = &first[first.len() - first.iter().rev().take_while(|byte| is_hex(byte) || **byte == b'-').count()..];
    let test: &dyn Fn(&[u8]) -> bool = match first {
        [b'{' | b'[' | b'-', ..] => return false,
        _ if !first.iter().any(u8::is_ascii_digit) => match str::from_utf8(first).ok().and_then(date_words::month) {
            Some(_) => return false,
            None => &|text| !text.iter().any(u8::is_ascii_digit),
        },
        _ if hash.len() >= 32 || hash.len() >= 16 && hash.iter().any(u8::is_ascii_alphabetic) => {
            &|text| text.len() == first.len() && differ_only_in_hex(text, first)
        }
        _ if first[..stem].iter().any(|byte| matches!(byte, b'1'..=b'9' | b' ')) => return false,
        _ => &|text| {
            text.len() == first.len() && text[..stem] == first[..stem] && text[stem..].iter().all(u8::is_ascii_digit)
        },
    };
    let mut is_plain = true;
    let visit = |rows: &[u32]| {
        let fits = |text: &&str| test(text.as_bytes()) || is_missing_marker(text.trim());
        is_plain = is_plain && with_texts(&*field.cells, rows, |texts| texts.iter().flatten().all(fits));
    };
    Slices::new("Reading values", rows).for_each_block(visit).await;
    is_plain
}

/// For texts of one length, which is at least sixteen.
fn differ_only_in_hex(a: &[u8], b: &[u8]) -> bool {
    let is_hex = |it: u8x16| at_most(it - u8x16::splat(b'0'), 9) | at_most(it - u8x16::splat(b'a'), 5);
    let fits = |(a, b): (&[u8; 16], &[u8; 16])| {
        let (a, b) = (u8x16::from_array(*a), u8x16::from_array(*b));
        (a.simd_eq(b) | is_hex(a) & is_hex(b)).to_bitmask() == 0xffff
    };
    a.last_chunk().zip(b.last_chunk()).is_some_and(fits) && a.as_chunks().0.iter().zip(b.as_chunks().0).all(fits)
}

/// Whether most cells are no number or time in any format, which spares trying each format on all of them.
pub async fn is_mostly_text(field: &Field, rows: usize) -> bool {
    if first_cell(field, rows).is_none_or(|first| is_number_or_time(&first)) {
        return false;
    }
    // The rows that are still to come count as values.
    let (mut texts, mut values) = (0, rows);
    let visit = |rows: &[u32]| {
        if texts > values {
            return;
        }
        with_texts(&*field.cells, rows, |cells| {
            for cell in cells.iter().map(|cell| trimmed(cell.unwrap_or_default())) {
                if !is_number_or_time(cell) {
                    (texts, values) = (texts + usize::from(!is_missing_marker(cell)), values - 1);
                }
            }
        });
    };
    Slices::new("Reading values", rows).for_each_block(visit).await;
    texts > values
}

/// For a column that was read as numbers or times.
pub fn are_plain_values(field: &Field, rows: usize, kind: ValueType, values: &Values) -> bool {
    let Some(first) = first_cell(field, rows) else { return true };
    if kind == ValueType::Time {
        // Only a year of two digits can stand elsewhere.
        return !matches!(
            first.as_bytes(),
            [b'0'..=b'9', b'-' | b'/' | b'.', ..] | [b'0'..=b'9', _, b'-' | b'/' | b'.', ..]
        ) || first.split(|c: char| !c.is_ascii_digit()).take(3).any(|number| number.len() == 4);
    }
    let is_hinted_time = hint::TIME.fits(&field.name);
    let Values::Integers { values, scale: 0 } = values else {
        return !is_hinted_time && !hint::VERSION.fits(&field.name);
    };
    !is_hinted_time || {
        let [least, most] = range(values);
        let is_epoch = |unit: i64| (EPOCH_SECONDS[0] * unit..EPOCH_SECONDS[1] * unit).contains(&least);
        let is_dated =
            time::parse_compact(&first).is_some() || [1, 1000, 1_000_000, 1_000_000_000].into_iter().any(is_epoch);
        most < 10_000 || is_dated && least > most / 4
    }
}

fn first_cell(field: &Field, rows: usize) -> Option<String> {
    (0..rows).find_map(|row| Some(field.cells.text(row)?.trim().to_owned()).filter(|text| !is_missing_marker(text)))
}
