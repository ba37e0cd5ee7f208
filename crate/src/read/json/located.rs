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
    first: u32,
}

pub struct Located {
    /// By name.
    pub entries: Box<[Entry]>,
    /// A start that counts from `base`, and a length. What needs more is `LONG`, and a place in `long`.
    spans: Box<[u32]>,
    long: Box<[Span]>,
    base: u32,
}

impl Located {
    /// `hint` is where the name was among the last block's entries, which is mostly where it is here.
    #[inline(always)]
    pub fn packed(&self, row: usize, name: u32, hint: &mut usize) -> Option<u32> {
        if self.entries.get(*hint).is_none_or(|entry| entry.name != name) {
            *hint = self.place_of(name)?;
        }
        let Entry { rows, first, .. } = self.entries[*hint];
        (rows >> row & 1 == 1).then(|| self.spans[(first + (rows & !(!0 << row)).count_ones()) as usize])
    }

    #[inline(always)]
    pub fn unpack(&self, packed: u32) -> Span {
        if packed >= LONG {
            return self.long[(packed - LONG) as usize];
        }
        let start = self.base + (packed >> LENGTH_BITS);
        Span { start, end: start + packed % (1 << LENGTH_BITS), has_escapes: false }
    }

    #[inline(never)]
    fn place_of(&self, name: u32) -> Option<usize> {
        self.entries.binary_search_by_key(&name, |entry| entry.name).ok()
    }
}

/// A block that is being read.
#[derive(Default)]
pub struct Notes {
    /// By name.
    columns: Vec<Noted>,
    /// The names that it has, in the order in which they were met.
    pub names: Vec<u32>,
    long: Vec<Span>,
    base: u32,
    row: u32,
}

#[derive(Clone, Default)]
struct Noted {
    rows: u64,
    spans: Vec<u32>,
}

impl Notes {
    /// `start` is where the row's object starts.
    #[inline(always)]
    pub fn start_row(&mut self, start: usize) {
        if self.names.is_empty() {
            self.base = start as u32;
        }
    }

    /// Returns whether the row had the name already. The last one counts, as in Spark.
    #[inline(always)]
    pub fn add(&mut self, name: u32, span: Span) -> bool {
        let (start, length) = (span.start.wrapping_sub(self.base), span.end - span.start);
        let fits = start < LONG >> LENGTH_BITS && length < 1 << LENGTH_BITS && !span.has_escapes;
        let (packed, row) = (start << LENGTH_BITS | length, 1 << self.row);
        match self.columns.get_mut(name as usize) {
            // Earlier rows have it, and this one doesn't yet.
            Some(noted) if fits && (1..row).contains(&noted.rows) => {
                noted.rows |= row;
                noted.spans.push(packed);
                false
            }
            _ => self.add_any(name, fits.then_some(packed), span),
        }
    }

    #[inline(never)]
    fn add_any(&mut self, name: u32, packed: Option<u32>, span: Span) -> bool {
        self.columns.resize(self.columns.len().max(name as usize + 1), Noted::default());
        let (noted, row) = (&mut self.columns[name as usize], 1 << self.row);
        let is_repeated = noted.rows >= row;
        if noted.rows == 0 {
            self.names.push(name);
        } else if is_repeated {
            noted.spans.pop();
        }
        noted.rows |= row;
        noted.spans.push(packed.unwrap_or(LONG | self.long.len() as u32));
        self.long.extend(packed.is_none().then_some(span));
        is_repeated
    }

    pub fn end_row(&mut self) {
        self.row += 1;
    }

    /// Takes back what was added since the last row ended.
    #[cold]
    pub fn clear_row(&mut self) {
        self.names.retain(|&name| {
            let noted = &mut self.columns[name as usize];
            noted.rows &= !(1 << self.row);
            noted.spans.truncate(noted.rows.count_ones() as usize);
            noted.rows != 0
        });
    }

    /// Ends the block, which has at most `MOST_ROWS`, and starts the next.
    pub fn take(&mut self) -> Located {
        self.names.sort_unstable();
        let mut spans =
            Vec::with_capacity(self.names.iter().map(|&name| self.columns[name as usize].spans.len()).sum());
        let entry = |name| {
            let (noted, first) = (&mut self.columns[name as usize], spans.len() as u32);
            spans.append(&mut noted.spans);
            Entry { name, rows: std::mem::take(&mut noted.rows), first }
        };
        let entries = self.names.drain(..).map(entry).collect();
        self.row = 0;
        Located { entries, spans: spans.into(), long: self.long.drain(..).collect(), base: self.base }
    }
}
