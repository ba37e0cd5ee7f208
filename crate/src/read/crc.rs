//! CRC-32 at several times a table's speed. WebAssembly has no carry-less multiply, so the libraries use tables there.
//!
//! x³⁰⁰ + x¹⁵⁵ + x¹¹⁷ + x⁸⁹ + 1 is a multiple of the CRC's polynomial, and so is its 128th power (Sam Russell's
//! "Chorba"). So a 16-byte word can be dropped once it is added to four later ones, and only the last 300 need a table.

use crc32fast::Hasher;
use wide::u8x16;

const SPAN: usize = 300;
/// How many words later each is added.
const LAGS: [usize; 4] = [SPAN - 155, SPAN - 117, SPAN - 89, SPAN];
const RING: usize = SPAN.next_power_of_two();

/// The checksum of `bytes` and what came before them, whose own is `earlier`.
pub fn crc32(earlier: u32, bytes: &[u8]) -> u32 {
    let (words, tail) = bytes.as_chunks::<16>();
    let Some((dropped, last)) = words.split_last_chunk::<SPAN>() else { return by_table(earlier, bytes) };
    let mut ring = [u8x16::ZERO; RING];
    // The CRC's state is added to the first word.
    ring[RING - SPAN] = u8x16::from_array(u128::from(!earlier).to_le_bytes());
    let with_earlier = |ring: &[u8x16; RING], at: usize, word: &[u8; 16]| {
        LAGS.iter().fold(u8x16::from_array(*word), |sum, &lag| sum ^ ring[at.wrapping_sub(lag) % RING])
    };
    for (at, word) in dropped.iter().enumerate() {
        ring[at % RING] = with_earlier(&ring, at, word);
    }
    let mut rest = *last;
    for (at, word) in (dropped.len()..).zip(&mut rest) {
        *word = with_earlier(&ring, at, word).to_array();
        ring[at % RING] = u8x16::ZERO;
    }
    by_table(by_table(!0, rest.as_flattened()), tail)
}

fn by_table(earlier: u32, bytes: &[u8]) -> u32 {
    let mut hasher = Hasher::new_with_initial(earlier);
    hasher.update(bytes);
    hasher.finalize()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn is_the_librarys_checksum(earlier: u32, length in prop_oneof![4790..4830usize, 0..20_000usize], step: u32) {
            let bytes = Vec::from_iter((0..length as u32).map(|at| ((at * at).wrapping_mul(step) >> 24) as u8));
            prop_assert_eq!(super::crc32(earlier, &bytes), super::by_table(earlier, &bytes));
        }
    }
}
