//! Columns that lie in a file until a call needs them.
//!
//! A [`Chunk`] is one column of one row group, and is decoded a piece at a time. A glance at a few cells leaves their
//! piece in a small cache, and so does a pass in file order. Work that jumps about asks the table to `hold` its
//! columns first. If it doesn't, each chunk holds itself once the jumps have cost as much.
//!
//! A table that fits in memory keeps what it holds. A large one gives it up to later calls (`memory.rs`), so its
//! cells are copied, not lent.

mod chunk;
mod encoded;
mod excerpt;
mod memory;
mod pairs;
mod whole;

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use hashbrown::HashSet;

use super::column::ColumnRef;
use super::{Field, Origin, Table};
use crate::error::{LargeError, Result};
pub use chunk::Chunk;
pub use encoded::{Encoded, Extent, Piece, Pieces};
pub use excerpt::at_hand;
pub use memory::as_one_call;

/// What a job may take of WebAssembly's 4 GiB. The rest is for caches, earlier results and the gaps between them.
const JOB_BYTES: u64 = 3 << 30;
/// A job's key ids, hash index and verdicts.
const JOB_BYTES_A_ROW: u64 = 40;
/// A table within these is held whole if need be, and every view works on all of it.
const SMALL_BYTES: u64 = 1 << 30;
const SMALL_ROWS: u64 = 10_000_000;
const TINY_BYTES: u64 = 2 << 20;
/// These take some tens of milliseconds to decode.
const MUCH_BYTES: u64 = 16 << 20;

/// What all the chunks of a table add up to. It grows while the table's files are opened.
#[derive(Default)]
pub struct Total {
    bytes: Cell<u64>,
    rows: Cell<u64>,
}

impl Total {
    pub fn add(&self, bytes: u64, rows: u64) {
        self.bytes.update(|total| total.saturating_add(bytes));
        self.rows.update(|total| total.saturating_add(rows));
    }

    pub fn rows(&self) -> usize {
        self.rows.get().try_into().unwrap_or(usize::MAX)
    }

    fn is_large(&self) -> bool {
        self.bytes.get() > SMALL_BYTES || self.rows.get() > SMALL_ROWS
    }

    /// The most that a job's columns may take.
    fn limit(&self) -> u64 {
        JOB_BYTES.saturating_sub(JOB_BYTES_A_ROW.saturating_mul(self.rows.get()))
    }
}

fn chunks_of(cells: &ColumnRef) -> Vec<Rc<Chunk>> {
    let mut chunks = Vec::new();
    cells.list_chunks(&mut chunks);
    chunks
}

fn weight(chunks: &[Rc<Chunk>]) -> u64 {
    chunks.iter().fold(0, |bytes, chunk| bytes.saturating_add(chunk.weight()))
}

/// The chunks behind some columns, each listed once, under the name of the first column that needs it.
struct Needed<'a>(Vec<(&'a str, Vec<Rc<Chunk>>)>);

impl<'a> Needed<'a> {
    fn of(columns: impl Iterator<Item = (&'a str, Vec<Rc<Chunk>>)>) -> Self {
        let mut seen = HashSet::new();
        let is_new = |(_, chunks): &(_, Vec<_>)| chunks.first().is_some_and(|first| seen.insert(Rc::as_ptr(first)));
        Self(columns.filter(is_new).collect())
    }

    fn bytes(&self) -> u64 {
        self.0.iter().fold(0, |bytes, (_, chunks)| bytes.saturating_add(weight(chunks)))
    }

    fn limit(&self) -> u64 {
        self.0.iter().map(|(_, chunks)| chunks[0].total().limit()).min().unwrap_or(JOB_BYTES)
    }

    async fn hold(self, is_whole_row: bool) -> Result<()> {
        let limit = self.limit();
        if self.bytes() > limit {
            let mut columns = Vec::from_iter(self.0.iter().map(|(name, chunks)| (name.to_string(), weight(chunks))));
            columns.sort_by_key(|(_, bytes)| std::cmp::Reverse(*bytes));
            let rows = self.0[0].1[0].total().rows();
            return Err(LargeError::TooHeavy { columns, is_whole_row, rows, limit }.into());
        }
        let chunks = Vec::from_iter(self.0.into_iter().flat_map(|(_, chunks)| chunks));
        memory::make_room(&chunks, limit);
        whole::decode(chunks, &mut Chunk::hold).await
    }
}

impl Field {
    /// As [`Table::hold`], for a column that is in no table.
    pub async fn hold(&self) -> Result<()> {
        Needed::of([(&*self.name, chunks_of(&self.cells))].into_iter()).hold(false).await
    }

    /// False if the footers show that none of its `rows` starts with one of these bytes.
    pub fn may_start_with(&self, bytes: &[u8], rows: usize) -> bool {
        let rules_out = |chunk: &&Rc<Chunk>| {
            chunk.encoded.first_bytes().is_some_and(|possible| !bytes.iter().any(|byte| possible.contains(byte)))
        };
        chunks_of(&self.cells).iter().take_while(rules_out).map(|chunk| chunk.rows()).sum::<usize>() != rows
    }
}

#[derive(Default)]
struct IsLarge(OnceCell<bool>);

impl Table {
    /// Whether its columns are too much to hold all at once, so that whatever passes over all of them must stream.
    pub fn is_too_large_to_hold(&self) -> bool {
        let is_large = |field: &Field| chunks_of(&field.cells).first().is_some_and(|chunk| chunk.total().is_large());
        let find =
            || self.base.as_ref().map_or_else(|| self.fields.iter().any(is_large), |it| it.is_too_large_to_hold());
        *self.cache::<IsLarge>().0.get_or_init(find)
    }

    /// From the footers alone.
    pub fn can_hold(&self, columns: &[usize]) -> bool {
        let needed = self.needed(columns);
        needed.bytes() <= needed.limit()
    }

    /// A tiny table is decoded as it opens. That costs nothing, and damage to its pages shows at once.
    pub async fn hold_if_tiny(&self) -> Result<()> {
        let needed = self.needed(&self.own_columns());
        if needed.bytes() <= TINY_BYTES { needed.hold(true).await } else { Ok(()) }
    }

    /// Whether it could be held whole, but only after a wait.
    pub fn has_much_to_decode(&self) -> bool {
        let chunks = self.needed(&self.own_columns()).0.into_iter().flat_map(|(_, chunks)| chunks);
        !self.is_too_large_to_hold() && weight(&Vec::from_iter(chunks.filter(|chunk| !chunk.is_held()))) > MUCH_BYTES
    }

    /// Whether holding them costs no more than a small table does.
    pub fn are_light(&self, columns: &[usize]) -> bool {
        self.needed(columns).bytes() <= SMALL_BYTES
    }

    /// Decodes these columns, for reading in any order, or refuses at once. They stay at least until the call ends,
    /// unless a later `hold` needs their room.
    pub async fn hold(&self, columns: &[usize]) -> Result<()> {
        let is_whole_row = self.own_columns().iter().all(|column| columns.contains(column));
        self.needed(columns).hold(is_whole_row).await
    }

    fn needed(&self, columns: &[usize]) -> Needed<'_> {
        Needed::of(columns.iter().map(|&column| match (&self.fields[column], chunks_of(&self.fields[column].cells)) {
            // A path into JSON is parsed from its stored column.
            (Field { origin: Origin::Path { column, .. }, name, .. }, own) if own.is_empty() => {
                (&**name, chunks_of(&self.fields[*column].cells))
            }
            (field, own) => (&*field.name, own),
        }))
    }
}
