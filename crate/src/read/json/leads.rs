//! Guesses each member from the one before it.
//!
//! A member's *lead* is the text from the end of the value before it, or from its object's brace, to its own value:
//! `, "id": `. Most rows repeat the leads of earlier ones. One comparison then checks the punctuation and finds the name.

use wide::u8x16;

use crate::table::bytes::lanes;
use crate::values::json::tokens::byte;

/// Members that a row may lack in a run, and still be guessed.
const SKIPPED: usize = 3;
const MOST_SLOTS: usize = 1 << 15;

/// Where a lead is expected.
#[derive(Clone, Copy)]
pub struct Slot(usize);

impl Slot {
    pub fn first_in(parent: u32) -> Self {
        Self(2 * parent as usize)
    }

    pub fn after(name: u32) -> Self {
        Self(2 * name as usize + 1)
    }
}

#[derive(Clone, Copy)]
struct Lead {
    /// A lead that is longer is never found.
    text: [u8x16; 3],
    length: usize,
    name: u32,
}

const UNKNOWN: Lead = Lead { text: [u8x16::ZERO; 3], length: usize::MAX, name: 0 };

impl Lead {
    #[inline(always)]
    fn is_at(&self, bytes: &[u8], at: usize) -> bool {
        let same = |part: usize| lanes(bytes, at + 16 * part).simd_eq(self.text[part]).to_bitmask();
        match self.length {
            ..=16 => same(0).trailing_ones() as usize >= self.length,
            17..=32 => (same(0) | same(1) << 16).trailing_ones() as usize >= self.length,
            _ => same(0) & same(1) == 0xffff && 32 + same(2).trailing_ones() as usize >= self.length,
        }
    }
}

#[derive(Default)]
pub struct Leads(Vec<Lead>);

impl Leads {
    /// The name whose lead is at `at`, and where its value starts.
    #[inline(always)]
    pub fn guess(&self, slot: Slot, bytes: &[u8], at: usize) -> Option<(u32, usize)> {
        let lead = self.0.get(slot.0).filter(|lead| lead.is_at(bytes, at))?;
        // More space than last time is no part of the value.
        Some((lead.name, at + lead.length)).filter(|&(_, start)| byte(bytes, start) > b' ')
    }

    /// As `guess`, for a row that lacks the members that come next.
    pub fn guess_later(&self, mut slot: Slot, bytes: &[u8], at: usize) -> Option<(u32, usize)> {
        (0..SKIPPED).find_map(|_| {
            slot = Slot::after(self.0.get(slot.0)?.name);
            self.guess(slot, bytes, at)
        })
    }

    pub fn learn(&mut self, slot: Slot, name: u32, bytes: &[u8], start: usize, end: usize) {
        if slot.0 < MOST_SLOTS {
            self.0.resize(self.0.len().max(slot.0 + 1), UNKNOWN);
            let text = [0, 16, 32].map(|offset| lanes(bytes, start + offset));
            self.0[slot.0] = Lead { text, length: end - start, name };
        }
    }
}
