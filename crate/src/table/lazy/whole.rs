//! Decodes chunks whole: to hold them, or for one visit.

use std::rc::Rc;

use super::{Chunk, Extent, Piece};
use crate::error::Result;
use crate::table::column::{Chunked, ColumnRef};
use crate::work::{pause, sorted_by};

/// Chunks share a request if they lie in one such stretch of a file, with no more than a chunk's own metadata between.
const REQUEST_BYTES: u64 = 4 << 20;
const GAP_BYTES: u64 = 1 << 10;

/// All of a chunk's rows.
pub struct Whole {
    pub cells: ColumnRef,
    pieces: Vec<Piece>,
    /// A piece has `1 << shift` rows.
    shift: u32,
}

impl Whole {
    /// `done` counts the rows decoded, of the `total` that progress is shown for.
    pub async fn of(chunk: &Chunk, done: &mut u64, total: u64) -> Result<Rc<Self>> {
        let (shift, mut pieces) = (chunk.whole_shift(), Vec::new());
        let mut decoder = chunk.encoded.decode(0, 1 << shift, Extent::Whole)?;
        // Another call may be quicker.
        while chunk.whole().is_none()
            && let Some(piece) = decoder.next()
        {
            *done += pieces.push_mut(piece?).array.len() as u64;
            pause("Reading columns", (*done >> 8) as usize, (total.max(*done) >> 8) as usize).await;
        }
        Ok(chunk.whole().unwrap_or_else(|| {
            let cells = Chunked::join(pieces.iter().map(|piece| (piece.cells.clone(), piece.array.len())));
            chunk.note_whole(Self { cells, pieces, shift })
        }))
    }

    /// The piece that has `row`, and the row's place in it.
    #[inline]
    pub fn locate(&self, row: usize) -> (&Piece, usize) {
        (&self.pieces[row >> self.shift], row & ((1 << self.shift) - 1))
    }
}

/// Hands each chunk's rows to `take`. In the order of their files, so that small neighbours share one request.
pub async fn decode(mut chunks: Vec<Rc<Chunk>>, take: &mut dyn FnMut(&Chunk, Rc<Whole>)) -> Result<()> {
    chunks.retain(|chunk| chunk.whole().map(|whole| take(chunk, whole)).is_none());
    let (mut done, rows) = (0, chunks.iter().map(|chunk| chunk.rows() as u64).sum());
    let places = Vec::from_iter(chunks.iter().map(|chunk| chunk.encoded.place()));
    let order = sorted_by(&Vec::from_iter(0..chunks.len()), |&a, &b| {
        (places[a].0, places[a].1.start).cmp(&(places[b].0, places[b].1.start))
    });
    let share_request = |&a: &usize, &b: &usize| {
        let [(group, first), (next_group, next)] = [&places[a], &places[b]];
        group == next_group
            && next.start <= first.end + GAP_BYTES
            && first.start / REQUEST_BYTES == next.end / REQUEST_BYTES
    };
    let bytes = |run: &[usize]| places[run[0]].1.start..places[run[run.len() - 1]].1.end;
    // The host reads one run while the one before it is decoded.
    let announce = |run: &&[usize]| chunks[run[0]].encoded.announce(bytes(run));
    let mut runs = order.chunk_by(share_request).inspect(announce).peekable();
    while let Some(run) = runs.next() {
        runs.peek();
        let _fetched = if run.len() > 1 { Some(chunks[run[0]].encoded.fetch(bytes(run))?) } else { None };
        for &chunk in run {
            take(&chunks[chunk], Whole::of(&chunks[chunk], &mut done, rows).await?);
        }
    }
    Ok(())
}
