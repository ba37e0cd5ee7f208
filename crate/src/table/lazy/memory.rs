//! Decides which decoded cells stay. All tables share one memory, so they share these books.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::pin;
use std::rc::{Rc, Weak};
use std::task::Poll;

use hashbrown::HashSet;

use super::{Chunk, weight};
use crate::error::{LargeError, Result, abandoned_for};

/// For the pieces that were glanced at.
const GLANCE_BYTES: u64 = 192 << 20;
/// While all that is held fits in this, the columns of earlier calls stay, in case they are wanted again.
const SPARE_BYTES: u64 = 512 << 20;

/// A call in progress.
#[derive(Default)]
pub struct Call {
    /// What its chunks have held of their own accord.
    held_unasked: Cell<u64>,
}

/// A piece in the cache: its chunk, its place there and its bytes.
type Glance = (Weak<Chunk>, usize, u64);

thread_local! {
    static CALL: RefCell<Weak<Call>> = RefCell::default();
    /// Oldest first, and their bytes.
    static GLANCES: RefCell<(VecDeque<Glance>, u64)> = RefCell::default();
    /// The chunks of large tables that are held, oldest first.
    static HELD: RefCell<Vec<Weak<Chunk>>> = RefCell::default();
}

/// Runs a call. Other calls leave its columns alone while they can, and a cell that can't be read ends it.
pub async fn as_one_call<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let (mut work, call) = (pin!(work), Rc::new(Call::default()));
    std::future::poll_fn(|context| {
        CALL.set(Rc::downgrade(&call));
        catch_unwind(AssertUnwindSafe(|| work.as_mut().poll(context)))
            .unwrap_or_else(|panic| Poll::Ready(Err(abandoned_for().unwrap_or_else(|| resume_unwind(panic)))))
    })
    .await
}

pub fn current_call() -> Weak<Call> {
    CALL.with_borrow(Weak::clone)
}

/// Books a piece that is about to be decoded, and forgets the oldest to make room.
pub fn note_glance(chunk: Weak<Chunk>, piece: usize, bytes: u64) {
    GLANCES.with_borrow_mut(|(glances, total)| {
        *total += bytes;
        while *total > GLANCE_BYTES
            && let Some((chunk, piece, bytes)) = glances.pop_front()
        {
            *total -= bytes;
            chunk.upgrade().inspect(|chunk| chunk.forget(piece));
        }
        glances.push_back((chunk, piece, bytes));
    });
}

pub fn note_held(chunk: Weak<Chunk>) {
    HELD.with_borrow_mut(|held| held.push(chunk));
}

/// Lets go of other chunks so that `wanted` fit: those of finished calls readily, and the rest only past the `limit`.
pub fn make_room(wanted: &[Rc<Chunk>], limit: u64) {
    wanted.iter().for_each(|chunk| chunk.claim());
    if wanted.iter().all(|chunk| chunk.is_held()) {
        return;
    }
    let is_wanted: HashSet<_> = wanted.iter().map(Rc::as_ptr).collect();
    HELD.with_borrow_mut(|held| {
        let others = held.iter().filter(|chunk| !is_wanted.contains(&chunk.as_ptr()));
        let others = Vec::from_iter(others.filter_map(Weak::upgrade));
        let mut total = weight(wanted) + weight(&others);
        for (room, spares_claimed) in [(SPARE_BYTES, true), (limit, false)] {
            for chunk in others.iter().filter(|chunk| chunk.is_held() && !(spares_claimed && chunk.is_claimed())) {
                if total > room {
                    total -= chunk.weight();
                    chunk.let_go();
                }
            }
        }
        held.retain(|chunk| chunk.upgrade().is_some_and(|chunk| chunk.is_held()));
    });
}

/// As `make_room`, for a chunk that holds itself. Past the limit a call would only decode the same chunks for ever.
pub fn make_room_unasked(chunk: Rc<Chunk>) -> Result<()> {
    let limit = chunk.total().limit();
    let call = current_call().upgrade().unwrap_or_default();
    call.held_unasked.update(|bytes| bytes.saturating_add(chunk.weight()));
    if call.held_unasked.get() > limit {
        return Err(LargeError::TooScattered.into());
    }
    make_room(&[chunk], limit);
    Ok(())
}
