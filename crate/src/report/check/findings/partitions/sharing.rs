//! What some parts of a table have in common. One pass, in which only the rows that repeat somewhere are looked up.

use std::cmp::Reverse;

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

use super::layout::Layout;
use crate::report::check::repeats::Repeats;

/// What makes two rows one item.
#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    Key,
    Content,
}

/// One part's share in the items.
#[derive(Default)]
pub struct Share {
    pub rows: usize,
    pub items: usize,
    /// Its first row of each item that an earlier part has.
    pub again: Vec<u32>,
    /// How many of its items the part just before it has.
    pub from_previous: usize,
    /// The earlier part that was the first to have most of those, and how many.
    pub source: Option<(usize, usize)>,
    /// How many of its items any other part has.
    pub shared: usize,
}

pub struct Sharing {
    pub parts: Vec<Share>,
    /// The largest number that divides each item's count of rows.
    pub multiple: usize,
    /// The fewest parts that an item is in.
    pub fewest_parts: usize,
    /// How many items are in several parts.
    pub shared: usize,
}

struct Seen {
    first_part: u32,
    last_part: u32,
    parts: u32,
    rows: u32,
}

impl Sharing {
    /// Each part is a list of files.
    pub async fn of(layout: &Layout<'_>, parts: &[&[usize]], records: &Repeats, likeness: Likeness) -> Self {
        let (mut seen, mut shares, mut has_singles) = (HashMap::<u32, Seen>::new(), Vec::<Share>::new(), false);
        let keys = &records.keys;
        for (part, files) in (0u32..).zip(parts) {
            let (mut share, mut sources) = (Share::default(), HashMap::<u32, usize>::new());
            let visit = |row: usize| {
                share.rows += 1;
                if keys.sizes[keys.of_row(row)] == 1 {
                    (share.items, has_singles) = (share.items + 1, true);
                    return;
                }
                let item = if likeness == Likeness::Key { keys.ids[row] } else { records.originals[row] };
                let known = match seen.entry(item) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => {
                        share.items += 1;
                        new.insert(Seen { first_part: part, last_part: part, parts: 1, rows: 0 })
                    }
                };
                known.rows += 1;
                if known.last_part != part {
                    share.again.push(row as u32);
                    share.from_previous += usize::from(known.last_part + 1 == part);
                    (share.items, share.shared) = (share.items + 1, share.shared + 1);
                    shares[known.first_part as usize].shared += usize::from(known.parts == 1);
                    *sources.entry(known.first_part).or_default() += 1;
                    (known.last_part, known.parts) = (part, known.parts + 1);
                }
            };
            layout.each_row(files, visit).await;
            let likeliest = sources.into_iter().max_by_key(|&(source, items)| (items, Reverse(source)));
            shares.push(Share { source: likeliest.map(|(source, items)| (source as usize, items)), ..share });
        }
        let counts = || seen.values().map(|it| [it.rows, it.parts]).chain(has_singles.then_some([1, 1]));
        Self {
            parts: shares,
            multiple: counts().fold(0, |multiple, [rows, _]| common_divisor(multiple, rows)) as usize,
            fewest_parts: counts().map(|[_, parts]| parts as usize).min().unwrap_or(0),
            shared: counts().filter(|&[_, parts]| parts > 1).count(),
        }
    }

    pub fn sum(&self, of: impl Fn(&Share) -> usize) -> usize {
        self.parts.iter().map(of).sum()
    }

    pub fn are_telling(&self) -> bool {
        self.sum(|part| part.items) * 2 > self.sum(|part| part.rows)
    }

    /// How often an item of an earlier part comes again.
    pub fn again(&self) -> usize {
        self.sum(|part| part.again.len())
    }

    /// How many different items there are.
    pub fn items(&self) -> usize {
        self.sum(|part| part.items) - self.again()
    }

    /// The earlier part whose items this one has, every one. Rows of a few values are in every part by chance.
    pub fn repeated_by(&self, part: usize) -> Option<usize> {
        let (source, items) = self.parts[part].source?;
        (items == self.parts[source].items && self.parts[source].is_telling()).then_some(source)
    }

    /// The earlier part that this one is a copy of.
    pub fn copied_by(&self, part: usize) -> Option<usize> {
        let size = |part: usize| (self.parts[part].rows, self.parts[part].items);
        self.repeated_by(part).filter(|&source| size(source) == size(part))
    }
}

impl Share {
    /// Whether its rows mostly differ, so that it is no chance to meet them all again.
    pub fn is_telling(&self) -> bool {
        self.items * 2 > self.rows
    }
}

fn common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}
