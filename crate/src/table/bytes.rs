//! Hashes and compares cells sixteen bytes at a time. In WebAssembly, `==` on slices goes byte by byte.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;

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
    use super::*;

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
