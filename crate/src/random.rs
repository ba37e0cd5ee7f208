//! Numbers that look random, and are the same for the same seed.

use std::ops::Range;

/// SplitMix64, written out because stored Scenes hold only the seed: its sequence must never change.
pub struct Random(pub u64);

impl Random {
    pub fn within(&mut self, range: Range<usize>) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        range.start + ((mixed ^ (mixed >> 31)) % range.len().max(1) as u64) as usize
    }
}

#[cfg(feature = "code")]
impl Random {
    pub fn one_in(&mut self, count: usize) -> bool {
        self.within(0..count) == 0
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.within(0..items.len()))
    }
}
