//! The sort for long lists. It is stable, can pause, and orders only the places that are wanted.
//!
//! It compares no cells. A run of items that tie so far gets a number for each: the whole of a numeric value, or the
//! next seven bytes of a text. A radix sort splits the run by those, and what still ties reads on.

use std::ops::Range;

use crate::table::bytes::{first_eight, shared_length};
use crate::table::column::Value;
use crate::work::{SLICE, Slices, pause};

const STAGE: &str = "Sorting";
/// The bytes of text in one digit. Its last byte counts them, and is one more if the text goes on.
const TEXT_BYTES: usize = 7;
/// Up to this length, a run is sorted by insertion.
const SHORT_RUN: usize = 24;
const MOST_BUCKET_BITS: u32 = 11;

/// The values of some items. Apart from nulls, all are numbers or all are bytes.
pub type ReadValues<'a> = Box<dyn Fn(&[u32]) -> Vec<Value<'a>> + 'a>;

pub struct SortTerm<'a> {
    pub read: ReadValues<'a>,
    pub descending: bool,
    pub nulls_first: bool,
}

impl<'a> SortTerm<'a> {
    pub fn ascending(read: impl Fn(&[u32]) -> Vec<Value<'a>> + 'a) -> Self {
        Self { read: Box::new(read), descending: false, nulls_first: true }
    }

    /// What turns a digit into one that ascends, and back.
    fn flip(&self) -> u64 {
        if self.descending { u64::MAX } else { 0 }
    }
}

pub async fn sort(items: &mut [u32], terms: &[SortTerm<'_>]) {
    let all = 0..items.len();
    sort_within(items, terms, &mut std::iter::once(all.clone()), all).await;
}

/// The places of these numbers, from that of the least.
pub async fn places_by_number(numbers: &[i64]) -> Vec<u32> {
    let mut places = Vec::from_iter(0..numbers.len() as u32);
    let read = |places: &[u32]| places.iter().map(|&place| Value::Int(numbers[place as usize])).collect();
    sort(&mut places, &[SortTerm::ascending(read)]).await;
    places
}

/// Sorts each of the `spans` by itself, as far as it takes to put the right items in the `wanted` places.
pub async fn sort_within(
    items: &mut [u32],
    terms: &[SortTerm<'_>],
    spans: &mut dyn Iterator<Item = Range<usize>>,
    wanted: Range<usize>,
) {
    let mut sorter = Sorter { digits: vec![0; items.len()], items, terms, wanted, open: Vec::new() };
    let mut unpaused = 0;
    for places in spans {
        sorter.add(Run::unread(places, 0));
        while let Some(run) = sorter.open.pop() {
            unpaused += run.places.len();
            if unpaused > SLICE {
                unpaused = 0;
                pause(STAGE, run.places.start, sorter.items.len()).await;
            }
            match run.is_read {
                false => sorter.read(run).await,
                true if run.places.len() <= SHORT_RUN => sorter.insert_each(run),
                true => sorter.deal(run).await,
            }
        }
    }
}

/// Items that tie so far.
struct Run {
    places: Range<usize>,
    term: usize,
    /// Where to read their text next. Numbers leave it at 0.
    offset: usize,
    /// Whether they have digits that are yet to be sorted.
    is_read: bool,
}

impl Run {
    fn unread(places: Range<usize>, term: usize) -> Self {
        Self { places, term, offset: 0, is_read: false }
    }
}

struct Sorter<'s, 'a> {
    items: &'s mut [u32],
    /// By place, as `items` is.
    digits: Vec<u64>,
    terms: &'s [SortTerm<'a>],
    wanted: Range<usize>,
    open: Vec<Run>,
}

/// What reading a run has found so far.
#[derive(Default)]
struct Found<'a> {
    /// The place after the last item with a value.
    end: usize,
    nulls: Vec<u32>,
    /// One of the texts, and the length of the start that all share. So long equal texts take few reads.
    shared: Option<(Value<'a>, usize)>,
}

impl<'a> Sorter<'_, 'a> {
    #[inline]
    fn add(&mut self, run: Run) {
        let is_wanted = run.places.start < self.wanted.end && self.wanted.start < run.places.end;
        if run.places.len() > 1 && is_wanted && run.term < self.terms.len() {
            self.open.push(run);
        }
    }

    /// Gives each item its digit, and sets the nulls apart.
    async fn read(&mut self, run: Run) {
        let mut found = Found { end: run.places.start, ..Found::default() };
        let mut slices = Slices::of(STAGE, run.places.clone()).costing(16);
        while let Some(slice) = slices.next().await {
            self.read_slice(&run, slice, &mut found);
        }
        let Range { start, end } = run.places;
        let (mut valued, mut nulls) = (start..found.end, found.end..end);
        if self.terms[run.term].nulls_first && !nulls.is_empty() {
            nulls = start..start + nulls.len();
            self.items.copy_within(valued.clone(), nulls.end);
            self.digits.copy_within(valued, nulls.end);
            valued = nulls.end..end;
        }
        self.items[nulls.clone()].copy_from_slice(&found.nulls);
        self.add(Run::unread(nulls, run.term + 1));
        let offset = found.shared.map_or(0, |(_, length)| length.max(run.offset + TEXT_BYTES));
        self.add(Run { places: valued, offset, is_read: true, ..run });
    }

    #[inline(never)]
    fn read_slice(&mut self, &Run { term, offset, .. }: &Run, slice: Range<usize>, found: &mut Found<'a>) {
        let term = &self.terms[term];
        for (place, value) in slice.clone().zip((term.read)(&self.items[slice])) {
            let digit = match &value {
                Value::Null => {
                    found.nulls.push(self.items[place]);
                    continue;
                }
                Value::Int(number) => (number ^ i64::MIN) as u64,
                Value::Bytes(text) => {
                    let (digit, length) = (text_digit(&text[offset..]), text.len());
                    match &mut found.shared {
                        Some((Value::Bytes(first), shared)) if *shared > offset + TEXT_BYTES => {
                            *shared = offset + shared_length(&first[offset..*shared], &text[offset..]);
                        }
                        Some(_) => {}
                        None => found.shared = Some((value, length)),
                    }
                    digit
                }
            };
            (self.items[found.end], self.digits[found.end]) = (self.items[place], digit ^ term.flip());
            found.end += 1;
        }
    }

    /// Goes on with items whose digits are equal.
    #[inline]
    fn break_tie(&mut self, run: Run) {
        let length = (self.digits[run.places.start] ^ self.terms[run.term].flip()) as u8;
        let goes_on = run.offset > 0 && usize::from(length) > TEXT_BYTES;
        self.add(if goes_on { Run { is_read: false, ..run } } else { Run::unread(run.places, run.term + 1) });
    }

    #[inline(never)]
    fn insert_each(&mut self, run: Run) {
        let (items, digits) = (&mut self.items[run.places.clone()], &mut self.digits[run.places.clone()]);
        for mut place in 1..items.len() {
            let (item, digit) = (items[place], digits[place]);
            while place > 0 && digits[place - 1] > digit {
                (items[place], digits[place]) = (items[place - 1], digits[place - 1]);
                place -= 1;
            }
            (items[place], digits[place]) = (item, digit);
        }
        let mut end = run.places.end;
        for start in run.places.clone().rev() {
            if start == run.places.start || self.digits[start - 1] != self.digits[start] {
                self.break_tie(Run { places: start..end, ..run });
                end = start;
            }
        }
    }

    /// Deals a run into buckets, by the highest bits in which its digits differ.
    async fn deal(&mut self, run: Run) {
        let (items, digits) = (&mut self.items[run.places.clone()], &mut self.digits[run.places.clone()]);
        let (least, most) = digits.iter().fold((u64::MAX, 0), |(least, most), &it| (it.min(least), it.max(most)));
        let Some(top_bit) = (most - least).checked_ilog2() else { return self.break_tie(run) };
        let shift = (top_bit + 1).saturating_sub((items.len().ilog2() - 1).min(MOST_BUCKET_BITS));
        let bucket = |digit: u64| ((digit - least) >> shift) as usize;
        let (mut starts, mut undealt) = (vec![0; bucket(most) + 1], Vec::with_capacity(items.len()));
        let count = |place: usize| {
            starts[bucket(digits[place])] += 1;
            undealt.push((digits[place], items[place]));
        };
        Slices::new(STAGE, items.len()).for_each(count).await;
        starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let mut ends = starts.clone();
        let put = |place: usize| {
            let end = &mut ends[bucket(undealt[place].0)];
            (digits[*end], items[*end]) = undealt[place];
            *end += 1;
        };
        Slices::new(STAGE, undealt.len()).for_each(put).await;
        for (start, end) in starts.into_iter().zip(ends).rev() {
            self.add(Run { places: run.places.start + start..run.places.start + end, ..run });
        }
    }
}

#[inline]
fn text_digit(text: &[u8]) -> u64 {
    first_eight(text) & !0xff | text.len().min(TEXT_BYTES + 1) as u64
}

#[cfg(test)]
mod tests {
    use proptest::option::weighted;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn orders_as_a_stable_sort_by_comparison_does(
            rows in prop::collection::vec(
                (
                    weighted(0.9, "(abcdef|abcdefghijklmnopqrs)?[\0ab]{0,3}"),
                    weighted(0.9, prop_oneof![-2..2i64, 0..5000i64, Just(i64::MIN), any::<i64>()]),
                ),
                0..150,
            ),
            ways in prop::collection::vec(any::<[bool; 3]>(), 0..3),
            cuts in [0..150usize, 0..150usize, 0..200usize],
        ) {
            let value = |item: u32, is_text: bool| match &rows[item as usize] {
                (text, _) if is_text => Value::of_text(text.as_deref().map(Into::into)),
                (_, number) => number.map_or(Value::Null, Value::Int),
            };
            let terms = Vec::from_iter(ways.iter().map(|&[is_text, descending, nulls_first]| SortTerm {
                read: Box::new(move |items| items.iter().map(|&item| value(item, is_text)).collect()),
                descending,
                nulls_first,
            }));
            let compare = |&a: &u32, &b: &u32| {
                let by_way = ways.iter().map(|&[is_text, descending, nulls_first]| {
                    let (a, b) = (value(a, is_text), value(b, is_text));
                    let is_reversed = if a.is_null() || b.is_null() { !nulls_first } else { descending };
                    if is_reversed { b.cmp(&a) } else { a.cmp(&b) }
                });
                by_way.fold(std::cmp::Ordering::Equal, std::cmp::Ordering::then)
            };
            let [split, start, end] = [cuts[0], cuts[1].min(cuts[2]), cuts[2]].map(|cut| cut.min(rows.len()));
            let mut expected = Vec::from_iter(0..rows.len() as u32);
            let (mut found, spans) = (expected.clone(), [0..split, split..rows.len()]);
            spans.iter().for_each(|span| expected[span.clone()].sort_by(compare));
            crate::work::finish(sort_within(&mut found, &terms, &mut spans.into_iter(), start..end));
            prop_assert_eq!(&found[start..end], &expected[start..end]);
        }
    }
}
