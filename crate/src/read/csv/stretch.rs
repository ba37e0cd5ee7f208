//! The scan's fast path: a few thousand bytes whose quotes are as RFC 4180 has them, with hardly a branch.
//!
//! There a byte is quoted just if an odd number of quotes come before it. Where that may not hold, some quote touches
//! a byte that is neither quoted nor a separator.

use wide::u8x16;

use crate::table::bytes::any_of;

pub const MOST_BLOCKS: usize = 64;

/// A bit for each of 64 bytes.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    /// Delimiters and line ends.
    pub separators: u64,
    pub line_ends: u64,
    pub quotes: u64,
}

impl Marks {
    #[inline(always)]
    pub fn of(block: &[u8; 64], delimiter: u8) -> Self {
        let line_ends = positions(block, *b"\n\r");
        Self { separators: positions(block, [delimiter]) | line_ends, line_ends, quotes: positions(block, *b"\"") }
    }

    #[inline(always)]
    pub fn keep(&mut self, bits: u64) {
        (self.separators, self.line_ends, self.quotes) =
            (self.separators & bits, self.line_ends & bits, self.quotes & bits);
    }
}

#[inline(always)]
fn positions<const N: usize>(block: &[u8; 64], wanted: [u8; N]) -> u64 {
    let mut bits = 0;
    for (index, lane) in block.as_chunks::<16>().0.iter().enumerate() {
        bits |= u64::from(any_of(u8x16::from_array(*lane), wanted).to_bitmask()) << (16 * index);
    }
    bits
}

/// Its buffers serve one stretch after another.
#[derive(Default)]
pub struct Stretch {
    /// By block, without what is quoted.
    pub marks: Vec<Marks>,
    /// Whether its last byte is a quote, or is quoted.
    pub ends_quoted: bool,
    line_ends: Vec<LineEnd>,
}

#[derive(Clone, Copy, Default)]
pub struct LineEnd {
    pub offset: u32,
    /// In the stretch, up to and with this one.
    pub separators: u32,
}

impl Stretch {
    /// Answers whether its quotes are plain. It starts at the first block's `visible` bits, outside quotes and perhaps
    /// `in_a_field`.
    #[inline(never)]
    pub fn read(&mut self, blocks: &[[u8; 64]], delimiter: u8, visible: u64, in_a_field: bool) -> bool {
        self.marks.resize(blocks.len(), Marks::default());
        let mut any_quotes = 0;
        for (marks, block) in self.marks.iter_mut().zip(blocks) {
            *marks = Marks::of(block, delimiter);
            any_quotes |= marks.quotes;
        }
        self.marks[0].keep(visible);
        self.ends_quoted = false;
        any_quotes == 0 || self.hide_quoted(visible, in_a_field)
    }

    #[inline(never)]
    fn hide_quoted(&mut self, mut visible: u64, in_a_field: bool) -> bool {
        // These three tell of the byte before the block.
        let (mut was_inside, mut was_quote, mut was_bare, mut unusual) = (0, 0, u64::from(in_a_field), 0);
        for marks in &mut self.marks {
            let Marks { separators, quotes, .. } = *marks;
            let inside = [1, 2, 4, 8, 16, 32].iter().fold(quotes ^ was_inside, |odd, shift| odd ^ odd << shift);
            let bare = !(inside | quotes | separators) & visible;
            unusual |= quotes & (bare << 1 | was_bare) | bare & (quotes << 1 | was_quote);
            (was_inside, was_quote, was_bare, visible) = (inside >> 63, quotes >> 63, bare >> 63, !0);
            marks.keep(!inside);
        }
        self.ends_quoted = was_inside | was_quote != 0;
        unusual == 0
    }

    /// The offset after its last separator.
    pub fn last_field(&self) -> Option<usize> {
        let block = self.marks.iter().rposition(|marks| marks.separators != 0)?;
        Some(64 * (block + 1) - self.marks[block].separators.leading_zeros() as usize)
    }

    /// Its line ends, and the count of all its separators.
    #[inline(never)]
    pub fn line_ends(&mut self) -> (&[LineEnd], u32) {
        self.line_ends.resize(self.line_ends.len().max(64 * self.marks.len() + 2), LineEnd::default());
        let (found, mut count, mut earlier) = (&mut self.line_ends[..], 0, 0);
        for (base, &Marks { separators, mut line_ends, .. }) in (0..).step_by(64).zip(&self.marks) {
            let mut next = count;
            count += line_ends.count_ones() as usize;
            // Whether a block has none, one or two is as good as random. So two are written, and later ones replace them.
            loop {
                for place in &mut found[next..next + 2] {
                    let up_to = line_ends ^ line_ends.wrapping_sub(1);
                    let separators = earlier + (separators & up_to).count_ones();
                    *place = LineEnd { offset: base + line_ends.trailing_zeros(), separators };
                    line_ends &= !up_to;
                }
                next += 2;
                if line_ends == 0 {
                    break;
                }
            }
            earlier += separators.count_ones();
        }
        (&found[..count], earlier)
    }
}
