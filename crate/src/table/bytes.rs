//! Hashes, compares and reads cells sixteen bytes at a time. In WebAssembly, `==` on slices goes byte by byte.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;
use wide::u8x16;

/// Up to sixteen bytes in a number. With their length, it tells them from all others.
///
/// Reads overlap, so that lengths from 4 to 16 take the same branch.
#[inline(always)]
fn packed(bytes: &[u8]) -> u128 {
    let len = bytes.len();
    if len < 4 {
        let byte = |at: usize| u128::from(bytes.get(at).copied().unwrap_or(0));
        return byte(0) | byte(len / 2) << 8 | byte(len.wrapping_sub(1)) << 16;
    }
    let four = |at: usize| u128::from(bytes[at..].first_chunk().map_or(0, |four| u32::from_le_bytes(*four)));
    let inward = len / 8 * 4;
    four(0) | four(inward) << 32 | four(len - 4 - inward) << 64 | four(len - 4) << 96
}

#[inline(always)]
pub fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    let same = |(a, b): (&[u8; 16], &[u8; 16])| u128::from_ne_bytes(*a) == u128::from_ne_bytes(*b);
    match a.last_chunk().zip(b.last_chunk()) {
        _ if a.len() != b.len() => false,
        Some(ends) => same(ends) && a.as_chunks().0.iter().zip(b.as_chunks().0).all(same),
        None => packed(a) == packed(b),
    }
}

/// How many bytes both start with.
#[inline(always)]
pub fn shared_length(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

/// As a number that orders as they do, with zeros past the end.
#[inline(always)]
pub fn first_eight(bytes: &[u8]) -> u64 {
    match bytes.first_chunk() {
        Some(&eight) => u64::from_be_bytes(eight),
        None => bytes.iter().rfold(0, |later, &byte| later >> 8 | u64::from(byte) << 56),
    }
}

/// The sixteen bytes from `at`, with zeros past the end.
#[inline(always)]
pub fn lanes(bytes: &[u8], at: usize) -> u8x16 {
    u8x16::from_array(match bytes.get(at..at + 16).and_then(<[u8]>::first_chunk) {
        Some(chunk) => *chunk,
        None => last_bytes(bytes, at).to_le_bytes(),
    })
}

#[cold]
#[inline(never)]
fn last_bytes(bytes: &[u8], at: usize) -> u128 {
    match bytes.last_chunk() {
        Some(last) => u128::from_le_bytes(*last).unbounded_shr(8 * (at + 16 - bytes.len()) as u32),
        None => bytes.iter().skip(at).rfold(0, |later, &byte| later << 8 | u128::from(byte)),
    }
}

/// Marks the lanes that hold one of these bytes.
#[inline(always)]
pub fn any_of<const N: usize>(lanes: u8x16, bytes: [u8; N]) -> u8x16 {
    bytes.iter().fold(u8x16::ZERO, |found, &byte| found | lanes.simd_eq(u8x16::splat(byte)))
}

/// Marks the lanes that hold no more than `most`.
#[inline(always)]
pub fn at_most(lanes: u8x16, most: u8) -> u8x16 {
    lanes.min(u8x16::splat(most)).simd_eq(lanes)
}

/// With no call: most cells are too short for a search to pay.
#[inline(always)]
pub fn holds_any<const N: usize>(bytes: &[u8], wanted: [u8; N]) -> bool {
    let holds = |part: &[u8; 16]| any_of(u8x16::from_array(*part), wanted).to_bitmask() != 0;
    match bytes.last_chunk() {
        Some(last) => holds(last) || bytes.as_chunks().0.iter().any(holds),
        None if bytes.len() >= 4 => holds(&packed(bytes).to_ne_bytes()),
        None => bytes.iter().any(|&byte| wanted.iter().fold(false, |is, &other| is | (other == byte))),
    }
}

/// The number that 1 to 16 digits spell.
#[inline(always)]
pub fn digits_value(digits: &[u8]) -> Option<i64> {
    match digits.len() {
        1..=8 => eight_digits(digits),
        len @ 9..=16 => Some(eight_digits(&digits[..len - 8])? * 100_000_000 + eight_digits(&digits[len - 8..])?),
        _ => None,
    }
}

/// Up to eight digits, one to a byte, join in pairs, then in fours, and then all.
#[inline(always)]
fn eight_digits(digits: &[u8]) -> Option<i64> {
    let less_zeros = |four: &[u8; 4]| u64::from(u32::from_le_bytes(*four) ^ u32::from_le_bytes(*b"0000"));
    let word = match digits.first_chunk().zip(digits.last_chunk()) {
        Some((first, last)) => less_zeros(first) << (64 - 8 * digits.len()) | less_zeros(last) << 32,
        None => digits.iter().fold(0, |word, digit| word >> 8 | u64::from(digit ^ b'0') << 56),
    };
    let are_digits = (word.wrapping_add(0x7676_7676_7676_7676) | word) & 0x8080_8080_8080_8080 == 0;
    let pairs = word.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    are_digits.then_some((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64)
}

#[inline(always)]
pub fn hash_bytes(earlier: u32, bytes: &[u8]) -> u32 {
    let mut hasher = FixedState::with_seed(u64::from(earlier) << 32 | bytes.len() as u64).build_hasher();
    let last = bytes.last_chunk().map_or_else(|| packed(bytes), |last| u128::from_le_bytes(*last));
    for part in bytes[..bytes.len().saturating_sub(1)].as_chunks().0 {
        hasher.write_u128(u128::from_le_bytes(*part));
    }
    hasher.write_u128(last);
    shortened(hasher.finish())
}

#[inline(always)]
pub fn hash_number(earlier: u32, number: i64) -> u32 {
    shortened(FixedState::with_seed(earlier.into()).hash_one(number))
}

/// Linear probing needs every bit of the hash to count in the ones that are kept.
#[inline(always)]
fn shortened(hash: u64) -> u32 {
    (hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn digits_read_as_they_parse(text in "[0-9]{0,9}[/:é ]?[0-9]{0,9}") {
            prop_assert_eq!(digits_value(text.as_bytes()), text.parse().ok().filter(|_| text.len() <= 16));
        }

        #[test]
        fn a_byte_is_found_wherever_it_lies(text in "[aé]{0,20}[b\0d]?a{0,20}|[ab\0]{0,3}") {
            prop_assert_eq!(holds_any(text.as_bytes(), *b"b\0"), text.contains(['b', '\0']));
        }
    }

    #[test]
    fn every_byte_and_the_length_count() {
        for len in 0..50 {
            let plain = vec![b'a'; len];
            assert!(same_bytes(&plain, &plain.clone()));
            let changed = (0..len).map(|at| [&plain[..at], b"b", &plain[at + 1..]].concat());
            for other in changed.chain([vec![b'a'; len + 1]]) {
                assert!(!same_bytes(&plain, &other), "{other:?}");
                assert_ne!(hash_bytes(0, &plain), hash_bytes(0, &other), "{other:?}");
            }
        }
    }
}
