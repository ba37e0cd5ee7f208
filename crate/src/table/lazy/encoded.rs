//! What a file's reader gives for each column of each row group.

use std::any::Any;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use arrow_array::ArrayRef;

use crate::error::Result;
use crate::table::column::ColumnRef;

pub struct Piece {
    pub array: ArrayRef,
    pub cells: ColumnRef,
}

/// Gives every row up to the chunk's end, or an error.
pub type Pieces = Box<dyn Iterator<Item = Result<Piece>>>;

/// How much of a chunk is going to be read.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Glance,
    Whole,
}

/// A chunk as its file has it.
pub trait Encoded {
    fn rows(&self) -> usize;
    /// The bytes that it takes once it is decoded.
    fn weight(&self) -> u64;
    /// What tells its row group from others, and its bytes in that group's file.
    fn place(&self) -> (usize, Range<u64>);
    /// What the first byte of a cell can be, if it is text and the footer tells.
    fn first_bytes(&self) -> Option<RangeInclusive<u8>>;
    /// Says that these bytes of its file will be read soon.
    fn announce(&self, bytes: Range<u64>);
    /// Reads these bytes of its file in one request. They serve its whole row group while the answer lives.
    fn fetch(&self, bytes: Range<u64>) -> Result<Rc<dyn Any>>;
    fn decode(&self, first_row: usize, piece_rows: usize, extent: Extent) -> Result<Pieces>;
    fn member(&self, name: &str) -> Option<Box<dyn Encoded>>;
}
