//! Long work in slices.
//!
//! Engine functions are `async` only so that they can stop between slices. Whoever polls them decides when to go on,
//! serves other calls in between, and cancels by dropping the future.

use std::cell::Cell;
use std::ops::Range;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

/// Cells, or steps of like cost, in one slice: about a millisecond.
pub const SLICE: usize = 1 << 14;

#[derive(Debug, Clone, Copy, Default)]
pub struct Progress {
    pub stage: &'static str,
    pub fraction: f64,
}

thread_local! {
    static PROGRESS: Cell<Progress> = Cell::default();
}

/// Where the work that paused last has got to.
pub fn progress() -> Progress {
    PROGRESS.get()
}

pub async fn pause(stage: &'static str, done: usize, total: usize) {
    PROGRESS.set(Progress { stage, fraction: done as f64 / total.max(1) as f64 });
    let mut resumed = false;
    std::future::poll_fn(|_| if std::mem::replace(&mut resumed, true) { Poll::Ready(()) } else { Poll::Pending }).await;
}

/// Hands out a range piece by piece, pausing between the pieces.
pub struct Slices {
    stage: &'static str,
    range: Range<usize>,
    next: usize,
    size: usize,
}

impl Slices {
    pub fn new(stage: &'static str, len: usize) -> Self {
        Self::of(stage, 0..len)
    }

    pub fn of(stage: &'static str, range: Range<usize>) -> Self {
        Self { stage, next: range.start, range, size: SLICE }
    }

    /// Makes the pieces smaller, for items that each touch `cells` cells.
    pub fn costing(self, cells: usize) -> Self {
        Self { size: (SLICE / cells.max(1)).max(1), ..self }
    }

    pub async fn next(&mut self) -> Option<Range<usize>> {
        let start = self.next;
        if start >= self.range.end {
            return None;
        }
        if start > self.range.start {
            pause(self.stage, start, self.range.end).await;
        }
        self.next = self.range.end.min(start + self.size);
        Some(start..self.next)
    }

    pub async fn for_each(mut self, mut visit: impl FnMut(usize)) {
        while let Some(slice) = self.next().await {
            slice.for_each(&mut visit);
        }
    }
}

/// Runs work until its next pause.
pub fn step<F: Future + ?Sized>(work: std::pin::Pin<&mut F>) -> Poll<F::Output> {
    work.poll(&mut Context::from_waker(Waker::noop()))
}

/// Runs work to its end.
pub fn finish<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Poll::Ready(output) = step(work.as_mut()) {
            return output;
        }
    }
}
