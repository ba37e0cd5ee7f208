//! Long work in slices.
//!
//! Engine functions are `async` only so that they can stop between slices. Whoever polls them decides when to go on,
//! serves other calls in between, and cancels by dropping the future.

use std::cell::Cell;
use std::cmp::Ordering;
use std::ops::Range;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

/// Cells, or steps of like cost, in one slice: about a millisecond.
pub const SLICE: usize = 1 << 14;

/// Rows that are read together: enough for their cache misses to overlap, and few enough to stay in the cache.
pub const BLOCK: usize = 512;

#[derive(Debug, Clone, Copy, Default)]
pub struct Progress {
    pub stage: &'static str,
    pub fraction: f64,
}

thread_local! {
    static PROGRESS: Cell<Progress> = Cell::default();
    static HAS_PAUSED: Cell<bool> = Cell::default();
}

/// Where the work that paused last has got to.
pub fn progress() -> Progress {
    PROGRESS.get()
}

pub async fn pause(stage: &'static str, done: usize, total: usize) {
    PROGRESS.set(Progress { stage, fraction: done as f64 / total.max(1) as f64 });
    HAS_PAUSED.set(true);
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
            in_own_function(|| slice.for_each(&mut visit));
        }
    }

    pub async fn for_each_block(mut self, mut visit: impl FnMut(&[u32])) {
        while let Some(slice) = self.next().await {
            in_own_function(|| Vec::from_iter(slice.start as u32..slice.end as u32).chunks(BLOCK).for_each(&mut visit));
        }
    }
}

/// Keeps a loop in a function of its own. Browsers optimise a small function sooner, and give it their registers.
#[inline(never)]
pub fn in_own_function(run: impl FnOnce()) {
    run();
}

/// Brings what `reads` reads into the cache. WebAssembly has no prefetch, but reads that nothing waits on do as well.
#[inline(always)]
pub fn prefetch<T: Into<u64>>(reads: impl Iterator<Item = T>) {
    std::hint::black_box(reads.fold(0, |all, read| all ^ read.into()));
}

/// The items at `places`. In a loop that does nothing else, their cache misses overlap.
#[inline(never)]
pub fn gather<T: Copy>(items: &[T], places: &[u32]) -> Vec<T> {
    places.iter().map(|&place| items[place as usize]).collect()
}

/// The places of `count` items in order, and of equal ones as they were. Each use of the library's sort adds
/// 2 KB to the download, so those that needn't be fast share this one.
#[inline(never)]
fn places_in_order(count: usize, order: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places = Vec::from_iter(0..count);
    places.sort_unstable_by(|&a, &b| order(a, b).then(a.cmp(&b)));
    places
}

pub fn sorted_by<T: Copy>(items: &[T], order: impl Fn(&T, &T) -> Ordering) -> Vec<T> {
    places_in_order(items.len(), &|a, b| order(&items[a], &items[b])).into_iter().map(|place| items[place]).collect()
}

/// Branch-free, for tests whose outcome is as good as random.
#[inline(never)]
pub fn rows_where(rows: Range<usize>, test: impl Fn(usize) -> bool) -> Vec<u32> {
    let (mut found, mut count) = (vec![0; rows.len()], 0);
    for row in rows {
        found[count] = row as u32;
        count += usize::from(test(row));
    }
    found.truncate(count);
    found
}

/// As `rows_where`, and the other rows too.
#[inline]
pub fn split_rows(rows: Range<usize>, test: impl Fn(usize) -> bool) -> (Vec<u32>, Vec<u32>) {
    (rows_where(rows.clone(), &test), rows_where(rows, |row| !test(row)))
}

/// Counts in bytes, so that one SIMD instruction takes sixteen items.
#[inline(never)]
pub fn count_where<T: Copy>(items: &[T], test: impl Fn(T) -> bool) -> usize {
    let in_part = |part: &[T]| part.iter().fold(0u8, |count, &item| count.wrapping_add(test(item).into()));
    items.chunks(224).map(|part| usize::from(in_part(part))).sum()
}

#[derive(Debug, PartialEq)]
pub enum Polled<T> {
    Done(T),
    Paused,
    /// For other work to make something that both need.
    Waiting,
}

/// Runs work until its next pause.
pub fn step<F: Future + ?Sized>(work: std::pin::Pin<&mut F>) -> Polled<F::Output> {
    match (work.poll(&mut Context::from_waker(Waker::noop())), HAS_PAUSED.take()) {
        (Poll::Ready(output), _) => Polled::Done(output),
        (Poll::Pending, true) => Polled::Paused,
        (Poll::Pending, false) => Polled::Waiting,
    }
}

/// Runs work to its end.
pub fn finish<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Polled::Done(output) = step(work.as_mut()) {
            return output;
        }
    }
}
