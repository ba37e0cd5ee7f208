//! One column of one row group, decoded as far as calls need it.

use std::any::Any;
use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Range;
use std::rc::{Rc, Weak};

use arrow_array::ArrayRef;

use super::Total;
use super::memory::{self, Call};
use crate::error::{Result, abandon_call};
use crate::table::block::BorrowedTexts;
use crate::table::column::{Chunked, Column, ColumnRef, Value};
use crate::work::{finish, pause};

/// The least and the most rows in a piece.
const PIECE_ROWS: [u64; 2] = [64, 8192];
/// A decoder keeps about this much in pages, and so may the first piece that it gives.
const PAGE_BYTES: u64 = 1 << 20;
/// Up to so many pieces ahead, decoding those between is cheaper than starting again.
const NEAR_PIECES: usize = 4;
/// A small table's chunk is held after so many glances, and a large one's after at least so many turns back.
const FEW_GLANCES: usize = 3;
const FEW_TURNS: usize = 8;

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
    /// Reads these bytes of its file in one request. They serve its whole row group while the answer lives.
    fn fetch(&self, bytes: Range<u64>) -> Result<Rc<dyn Any>>;
    fn decode(&self, first_row: usize, piece_rows: usize, extent: Extent) -> Result<Pieces>;
    fn member(&self, name: &str) -> Option<Box<dyn Encoded>>;
}

pub struct Chunk {
    this: Weak<Self>,
    pub(super) encoded: Box<dyn Encoded>,
    total: Rc<Total>,
    weight: u64,
    /// A piece has `1 << shift` rows.
    shift: u32,
    /// In a small table, once it is held: all its cells, and their pieces. They stay, so they can be lent.
    kept: OnceCell<(ColumnRef, Vec<Piece>)>,
    /// Otherwise, the pieces that are decoded just now.
    pieces: RefCell<Vec<Option<Piece>>>,
    is_held: Cell<bool>,
    /// The piece after the one decoded last, and a decoder that may stand there.
    next: Cell<usize>,
    decoder: RefCell<Option<Pieces>>,
    /// The call that wanted it last.
    claimed_by: RefCell<Weak<Call>>,
    /// What speaks for holding it: glances in a small table, and that call's turns back in a large one.
    misses: Cell<usize>,
}

impl Chunk {
    /// A piece takes about `piece_bytes`.
    pub fn new(encoded: Box<dyn Encoded>, total: &Rc<Total>, piece_bytes: u64) -> Rc<Self> {
        let row_bytes = encoded.weight() / (encoded.rows() as u64).max(1);
        Self::with_shift(encoded, total, (piece_bytes / row_bytes.max(1)).clamp(PIECE_ROWS[0], PIECE_ROWS[1]).ilog2())
    }

    fn with_shift(encoded: Box<dyn Encoded>, total: &Rc<Total>, shift: u32) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            this: this.clone(),
            weight: encoded.weight(),
            encoded,
            total: total.clone(),
            shift,
            kept: OnceCell::new(),
            pieces: RefCell::default(),
            is_held: Cell::new(false),
            next: Cell::new(0),
            decoder: RefCell::default(),
            claimed_by: RefCell::default(),
            misses: Cell::new(0),
        })
    }

    pub fn rows(&self) -> usize {
        self.encoded.rows()
    }

    pub fn weight(&self) -> u64 {
        self.weight
    }

    pub(super) fn total(&self) -> &Total {
        &self.total
    }

    pub(super) fn is_held(&self) -> bool {
        self.is_held.get()
    }

    /// Whether a call that is still running wants it.
    pub(super) fn is_claimed(&self) -> bool {
        self.claimed_by.borrow().strong_count() > 0
    }

    pub(super) fn claim(&self) {
        let call = memory::current_call();
        if !self.claimed_by.replace(call.clone()).ptr_eq(&call) && self.total.is_large() {
            self.misses.set(0);
        }
    }

    /// Decodes all of it. `done` counts the rows decoded, of the `total` that progress is shown for.
    pub(super) async fn hold(&self, done: &mut u64, total: u64) -> Result<()> {
        if self.is_held() {
            return Ok(());
        }
        let mut pieces = Vec::with_capacity(self.piece_count());
        for piece in self.encoded.decode(0, 1 << self.shift, Extent::Whole)? {
            *done += pieces.push_mut(piece?).array.len() as u64;
            pause("Reading columns", (*done >> 8) as usize, (total.max(*done) >> 8) as usize).await;
            // Another call may have been quicker.
            if self.is_held() {
                return Ok(());
            }
        }
        self.let_go();
        self.is_held.set(true);
        if self.total.is_large() {
            self.pieces.replace(pieces.into_iter().map(Some).collect());
            memory::note_held(self.this.clone());
        } else {
            self.kept.get_or_init(|| (joined(pieces.iter()), pieces));
        }
        Ok(())
    }

    pub(super) fn let_go(&self) {
        self.is_held.set(false);
        self.pieces.take();
        self.decoder.take();
        self.misses.set(0);
    }

    /// Drops a piece that was only glanced at.
    pub(super) fn forget(&self, piece: usize) {
        if self.is_held() {
            return;
        }
        self.pieces.borrow_mut().get_mut(piece).map(Option::take);
        if self.next.get() == piece + 1 {
            self.decoder.take();
        }
    }

    /// The piece that has `row`, and its first row.
    pub(in crate::table) fn array_at(&self, row: usize) -> Result<(ArrayRef, usize)> {
        self.with_piece(row, |piece, place| (piece.array.clone(), row - place))
    }

    fn piece_count(&self) -> usize {
        self.rows().div_ceil(1 << self.shift)
    }

    /// Shows `read` the piece that has `row`, and the row's place in it.
    #[inline]
    fn with_piece<T>(&self, row: usize, read: impl FnOnce(&Piece, usize) -> T) -> Result<T> {
        let (index, place) = (row >> self.shift, row & ((1 << self.shift) - 1));
        loop {
            if let Some((_, pieces)) = self.kept.get() {
                return Ok(read(&pieces[index], place));
            }
            if let Some(Some(piece)) = self.pieces.borrow().get(index) {
                return Ok(read(piece, place));
            }
            self.decode_piece(index)?;
        }
    }

    #[cold]
    fn decode_piece(&self, piece: usize) -> Result<()> {
        self.claim();
        let is_large = self.total.is_large();
        self.misses.update(|misses| misses + usize::from(!is_large || piece < self.next.get()));
        let patience = if is_large { self.piece_count().max(FEW_TURNS) } else { FEW_GLANCES };
        if self.misses.get() <= patience && (is_large || self.piece_count() > 1) {
            return self.glance(piece);
        }
        if is_large && let Some(this) = self.this.upgrade() {
            memory::make_room_unasked(this)?;
        }
        finish(self.hold(&mut 0, self.rows() as u64))
    }

    fn glance(&self, index: usize) -> Result<()> {
        let between = index.checked_sub(self.next.get()).filter(|&between| between <= NEAR_PIECES);
        let near = self.decoder.take().zip(between);
        let bytes = self.weight / self.piece_count() as u64 + if near.is_some() { 0 } else { PAGE_BYTES };
        memory::note_glance(self.this.clone(), index, bytes.min(self.weight));
        let (mut decoder, between) = match near {
            Some(near) => near,
            None => (self.encoded.decode(index << self.shift, 1 << self.shift, Extent::Glance)?, 0),
        };
        decoder.by_ref().take(between).try_for_each(|piece| piece.map(drop))?;
        let piece = decoder.next().expect("the row is in the chunk")?;
        let mut pieces = self.pieces.borrow_mut();
        pieces.resize_with(self.piece_count(), || None);
        pieces[index] = Some(piece);
        self.next.set(index + 1);
        self.decoder.replace((index + 1 < pieces.len()).then_some(decoder));
        Ok(())
    }

    #[inline]
    fn copied<T>(&self, row: usize, copy: impl FnOnce(&dyn Column, usize) -> T) -> T {
        self.with_piece(row, |piece, place| copy(&*piece.cells, place)).unwrap_or_else(|error| abandon_call(error))
    }
}

fn joined<'a>(pieces: impl Iterator<Item = &'a Piece>) -> ColumnRef {
    Chunked::join(pieces.map(|piece| (piece.cells.clone(), piece.array.len())))
}

impl Column for Chunk {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        match self.kept.get() {
            Some((cells, _)) => cells.text(row),
            None => self.copied(row, |cells, row| Some(cells.text(row)?.into_owned().into())),
        }
    }

    fn value(&self, row: usize) -> Value<'_> {
        match self.kept.get() {
            Some((_, pieces)) => pieces[row >> self.shift].cells.value(row & ((1 << self.shift) - 1)),
            None => self.copied(row, |cells, row| cells.value(row).into_owned()),
        }
    }

    fn values(&self, rows: &[u32]) -> Vec<Value<'_>> {
        match self.kept.get() {
            Some((cells, _)) => cells.values(rows),
            None => rows.iter().map(|&row| self.value(row as usize)).collect(),
        }
    }

    fn borrow_texts(&self, rows: &[u32]) -> Option<BorrowedTexts<'_>> {
        self.kept.get()?.0.borrow_texts(rows)
    }

    fn member(&self, name: &str) -> Option<ColumnRef> {
        Some(Self::with_shift(self.encoded.member(name)?, &self.total, self.shift))
    }

    fn list_chunks(&self, chunks: &mut Vec<Rc<Chunk>>) {
        chunks.extend(self.this.upgrade());
    }

    fn pinned(&self) -> Option<ColumnRef> {
        (self.is_held() && self.kept.get().is_none()).then(|| joined(self.pieces.borrow().iter().flatten()))
    }
}
