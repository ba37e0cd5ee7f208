//! One column of one row group, decoded as far as calls need it.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

use arrow_array::ArrayRef;

use super::memory::{self, Call};
use super::whole::Whole;
use super::{Encoded, Extent, Piece, Pieces, Total};
use crate::error::{Result, abandon_call};
use crate::table::block::{BorrowedTexts, Spans};
use crate::table::column::{Column, ColumnRef, Value};
use crate::work::finish;

/// The least and the most rows in a piece.
const PIECE_ROWS: [u64; 2] = [64, 8192];
/// A chunk that is decoded whole has so many times fewer pieces, so that scattered rows fall in few of them.
const PIECES_JOINED: u32 = 16;
/// A decoder keeps about this much in pages, and so may the first piece that it gives.
const PAGE_BYTES: u64 = 1 << 20;
/// Up to so many pieces ahead, decoding those between is cheaper than starting again.
const NEAR_PIECES: usize = 4;
/// A small table's chunk is held after so many glances, and a large one's after at least so many turns back.
pub(super) const FEW_GLANCES: usize = 3;
const FEW_TURNS: usize = 8;

pub struct Chunk {
    this: Weak<Self>,
    pub(super) encoded: Box<dyn Encoded>,
    total: Rc<Total>,
    weight: u64,
    /// A piece has `1 << shift` rows.
    shift: u32,
    /// Its rows, once it is held in a small table. They stay, so they can be lent.
    kept: OnceCell<Rc<Whole>>,
    /// Its rows, while it is held in a large table.
    held: RefCell<Option<Rc<Whole>>>,
    /// Either of those, or the rows that a call has for one visit.
    whole: RefCell<Weak<Whole>>,
    pub(super) was_visited: Cell<bool>,
    /// Otherwise, the pieces that were glanced at.
    pieces: RefCell<Vec<Option<Piece>>>,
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
            held: RefCell::default(),
            whole: RefCell::default(),
            was_visited: Cell::new(false),
            pieces: RefCell::default(),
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
        self.kept.get().is_some() || self.held.borrow().is_some()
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

    pub(super) fn whole_shift(&self) -> u32 {
        self.shift + PIECES_JOINED.ilog2()
    }

    pub(super) fn whole(&self) -> Option<Rc<Whole>> {
        self.whole.borrow().upgrade()
    }

    /// It reads from these rows for as long as someone has them.
    pub(super) fn note_whole(&self, whole: Whole) -> Rc<Whole> {
        let whole = Rc::new(whole);
        self.whole.replace(Rc::downgrade(&whole));
        whole
    }

    pub(super) fn hold(&self, whole: Rc<Whole>) {
        if self.is_held() {
            return;
        }
        self.let_go();
        if self.total.is_large() {
            self.held.replace(Some(whole));
            memory::note_held(self.this.clone());
        } else {
            self.kept.get_or_init(|| whole);
        }
    }

    pub(super) fn let_go(&self) {
        self.held.take();
        self.pieces.take();
        self.decoder.take();
        self.misses.set(0);
    }

    /// Drops a piece that was only glanced at.
    pub(super) fn forget(&self, piece: usize) {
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
            if let Some(whole) = self.whole() {
                let (piece, place) = whole.locate(row);
                return Ok(read(piece, place));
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
        finish(Whole::of(self, &mut 0, self.rows() as u64)).map(|whole| self.hold(whole))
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

    /// None unless it is whole, or all `rows` lie in one piece.
    fn copied_block<T>(&self, rows: &[u32], copy: impl FnOnce(&dyn Column, &[u32]) -> Option<T>) -> Option<T> {
        if let Some(whole) = self.whole() {
            return copy(&*whole.cells, rows);
        }
        let first = *rows.first()?;
        if rows.iter().any(|row| row >> self.shift != first >> self.shift) {
            return None;
        }
        self.copied(first as usize, |cells, place| {
            copy(cells, &Vec::from_iter(rows.iter().map(|row| row + place as u32 - first)))
        })
    }
}

impl Column for Chunk {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        match self.kept.get().map(|whole| whole.locate(row)) {
            Some((piece, place)) => piece.cells.text(place),
            None => self.copied(row, |cells, row| Some(cells.text(row)?.into_owned().into())),
        }
    }

    fn value(&self, row: usize) -> Value<'_> {
        match self.kept.get().map(|whole| whole.locate(row)) {
            Some((piece, place)) => piece.cells.value(place),
            None => self.copied(row, |cells, row| cells.value(row).into_owned()),
        }
    }

    fn values(&self, rows: &[u32]) -> Vec<Value<'_>> {
        match self.kept.get() {
            Some(whole) => whole.cells.values(rows),
            None => rows.iter().map(|&row| self.value(row as usize)).collect(),
        }
    }

    fn borrow_texts(&self, rows: &[u32]) -> Option<BorrowedTexts<'_>> {
        self.kept.get()?.cells.borrow_texts(rows)
    }

    fn numbers(&self, rows: &[u32]) -> Option<Vec<i64>> {
        self.copied_block(rows, |cells, rows| cells.numbers(rows))
    }

    fn spell(&self, rows: &[u32], out: &mut String) -> Option<Spans> {
        self.copied_block(rows, |cells, rows| cells.spell(rows, out))
    }

    fn member(&self, name: &str) -> Option<ColumnRef> {
        Some(Self::with_shift(self.encoded.member(name)?, &self.total, self.shift))
    }

    fn list_chunks(&self, chunks: &mut Vec<Rc<Chunk>>) {
        chunks.extend(self.this.upgrade());
    }

    fn pinned(&self) -> Option<ColumnRef> {
        Some(self.whole()?.cells.clone())
    }
}
