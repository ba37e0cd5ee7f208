//! How each repeated key's rows differ from one another.

use std::borrow::Cow;
use std::rc::Rc;

use super::repeating;
use crate::table::Table;
use crate::table::block::Block;
use crate::table::column::{Column, Value};
use crate::table::keys::KeyIds;
use crate::work::{BLOCK, SLICE, Slices, gather, in_own_function, pause};

pub struct Repeats {
    pub keys: Rc<KeyIds>,
    /// By row: the first row that has its key, and equals it in the columns compared.
    pub originals: Vec<u32>,
    /// By key: how many different rows it has.
    pub variants: Vec<u32>,
}

/// Rows are equal in it where they share a key.
impl Column for KeyIds {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        Some(self.ids[row].to_string().into())
    }

    fn value(&self, row: usize) -> Value<'_> {
        Value::Int(self.ids[row].into())
    }
}

impl Repeats {
    pub async fn of(table: &Table, keys: &Rc<KeyIds>, compared: &[usize]) -> Self {
        let mut cells = table.cells_of(compared);
        cells.push(keys.clone());
        let copies = table.repeats_among(&cells, repeating(keys).await).await;
        let (mut originals, mut variants) = (Vec::from_iter(0..table.rows as u32), keys.sizes.clone());
        let note = |index: usize| {
            let [row, original] = copies[index];
            originals[row as usize] = original;
            variants[keys.of_row(row as usize)] -= 1;
        };
        Slices::new("Finding copies", copies.len()).for_each(note).await;
        Self { keys: keys.clone(), originals, variants }
    }

    /// Those of `columns` that differ within a key, with the count of such keys, the most first. Marks in `has_gap` the
    /// keys whose first row has a value where another has a null, or the reverse, in one of the file's own columns.
    pub async fn varying(&self, table: &Table, columns: &[usize], has_gap: &mut [bool]) -> Vec<(usize, usize)> {
        if self.versions() == 0 {
            return Vec::new();
        }
        // A bit for each key and column, so that rows can be read in file order and a key still counts once.
        let (keys, stride) = (&self.keys, columns.len().div_ceil(8));
        let (mut is_counted, mut counts) = (vec![0u8; keys.count() * stride], vec![0; columns.len()]);
        // `both` has some rows, then their keys' first rows.
        let mut compare = |place: usize, both: &[u32], ids: &[u32]| {
            let field = &table.fields[columns[place]];
            let (cells, is_own) = (Block::read(&*field.cells, both), field.is_own());
            for index in cells.differences(&cells, (0..ids.len()).map(|index| (index, ids.len() + index))) {
                let (key, bit) = (ids[index] as usize, 1 << (place % 8));
                let bits = &mut is_counted[key * stride + place / 8];
                counts[place] += usize::from(*bits & bit == 0);
                *bits |= bit;
                if is_own && (cells.get(index).is_null() || cells.get(ids.len() + index).is_null()) {
                    has_gap[key] = true;
                }
            }
        };
        // A few rows of text stay in the cache from column to column. A Parquet column lies in thousands of pieces,
        // and a block must be long to take several rows from each.
        let block = if table.lies_in_files() || table.is_too_large_to_hold() { SLICE } else { BLOCK / 2 };
        let mut since_pause = 0;
        for (done, repeats) in keys.repeats.chunks(block).enumerate() {
            let rows = Vec::from_iter(repeats.iter().copied().filter(|&row| !self.is_copy(row as usize)));
            let ids = gather(&keys.ids, &rows);
            let both = [rows, gather(&keys.first_rows, &ids)].concat();
            for place in 0..columns.len() {
                in_own_function(|| compare(place, &both, &ids));
                since_pause += repeats.len();
                if since_pause >= SLICE {
                    since_pause = 0;
                    pause("Comparing versions", done * block, keys.repeats.len()).await;
                }
            }
        }
        let mut varying: Vec<_> = columns.iter().copied().zip(counts).collect();
        varying.retain(|&(_, keys)| keys > 0);
        varying.sort_by_key(|&(_, keys)| std::cmp::Reverse(keys));
        varying
    }

    pub fn versions(&self) -> usize {
        self.variants.iter().map(|&variants| variants as usize - 1).sum()
    }

    /// The rows that repeat a key, ascending.
    pub fn rows(&self) -> impl Iterator<Item = usize> {
        self.keys.repeats.iter().map(|&row| row as usize)
    }

    pub fn is_copy(&self, row: usize) -> bool {
        self.originals[row] as usize != row
    }

    pub fn first_of(&self, row: usize) -> usize {
        self.keys.first_rows[self.keys.of_row(row)] as usize
    }
}
