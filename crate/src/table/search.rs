//! Looks for the few bytes that must be treated with care.

use wide::u8x16;

/// Eight bytes at a time, with no call: most cells are too short for a search to pay.
#[inline(always)]
pub fn holds_any<const N: usize>(bytes: &[u8], wanted: [u8; N]) -> bool {
    let Some(last) = bytes.last_chunk::<8>() else {
        return bytes.iter().any(|&byte| wanted.iter().fold(false, |is, &other| is | (other == byte)));
    };
    let holds = |part: &[u8; 8]| {
        let lanes: u8x16 = wide::bytemuck::cast([*part; 2]);
        wanted.iter().fold(u8x16::ZERO, |found, &byte| found | lanes.simd_eq(u8x16::splat(byte))).to_bitmask() != 0
    };
    holds(last) || bytes.as_chunks().0.iter().any(holds)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn finds_a_byte_wherever_it_stands(text in "[aé]{0,20}[;,]?a{0,20}") {
            prop_assert_eq!(holds_any(text.as_bytes(), *b";|"), text.contains([';', '|']));
        }
    }
}
