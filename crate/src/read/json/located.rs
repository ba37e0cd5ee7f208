//! Where the members of a block of rows lie, name by name. It takes four bytes for each member that a row has.

/// A bit for each row.
pub const MOST_ROWS: usize = u64::BITS as usize;

const LENGTH_BITS: u32 = 11;
const LONG: u32 = 1 << 31;

/// A value in the text.
#[derive(Clone, Copy)]
pub struct Span {
    pub start: u32,
    pub end: u32,
    pub has_escapes: bool,
}

/// A name that some of the block's rows have.
#[derive(Clone, Copy)]
pub struct Entry {
    pub name: u32,
    pub rows: u64,
    /// The place of its first row's span.
    pub first: u32,
}

impl Entry {
    #[inline(always)]
    fn place_of(&self, row: usize) -> usize {
        (self.first + (self.rows & !(!0 << row)).count_ones()) as usize
    }
}

pub struct Located {
    /// By name.
    pub entries: Box<[Entry]>,
    /// A start that counts from `base`, and a length. What needs more is `LONG`, and a place in `long`.
    spans: Box<[u32]>,
    long: Vec<Span>,
    base: u32,
}

impl Located {
    /// With room for `members` spans that start from `base`.
    pub fn new(entries: Box<[Entry]>, members: usize, base: u32) -> Self {
        Self { entries, spans: vec![0; members].into(), long: Vec::new(), base }
    }

    #[inline(always)]
    pub fn set(&mut self, entry: &Entry, row: usize, span: Span) {
        let (start, length) = (span.start.wrapping_sub(self.base), span.end - span.start);
        let fits = start < LONG >> LENGTH_BITS && length < 1 << LENGTH_BITS && !span.has_escapes;
        self.spans[entry.place_of(row)] = if fits {
            start << LENGTH_BITS | length
        } else {
            self.long.push(span);
            LONG | (self.long.len() - 1) as u32
        };
    }

    /// `hint` is where the name was among the last block's entries, which is mostly where it is here.
    #[inline(always)]
    pub fn find(&self, row: usize, name: u32, hint: &mut usize) -> Option<Span> {
        if self.entries.get(*hint).is_none_or(|entry| entry.name != name) {
            *hint = self.entries.binary_search_by_key(&name, |entry| entry.name).ok()?;
        }
        let entry = Some(&self.entries[*hint]).filter(|entry| entry.rows >> row & 1 == 1)?;
        let packed = self.spans[entry.place_of(row)];
        if packed >= LONG {
            return Some(self.long[(packed - LONG) as usize]);
        }
        let start = self.base + (packed >> LENGTH_BITS);
        Some(Span { start, end: start + packed % (1 << LENGTH_BITS), has_escapes: false })
    }
}
