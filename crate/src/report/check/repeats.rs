//! How each repeated key's rows differ from one another.

use std::rc::Rc;

use super::{labels, repeating};
use crate::table::block::differing_pairs;
use crate::table::column::Picked;
use crate::table::keys::KeyIds;
use crate::table::{NO_ROW, Table};
use crate::work::{Slices, gather};

pub struct Repeats {
    pub keys: Rc<KeyIds>,
    /// By row: the first row that has its key, and equals it in the columns compared.
    pub originals: Vec<u32>,
    /// By key: how many different rows it has.
    pub variants: Vec<u32>,
}

impl Repeats {
    pub async fn of(table: &Table, keys: &Rc<KeyIds>, compared: &[usize]) -> Self {
        let rows = Rc::new(repeating(keys).await);
        let cells =
            compared.iter().map(|&column| table.fields[column].cells.clone()).chain([labels(keys.ids.iter().copied())]);
        let wholes = KeyIds::of(&Vec::from_iter(cells.map(|cells| Picked::of(cells, &rows))), rows.len()).await;
        let (mut originals, mut variants) = (Vec::from_iter(0..table.rows as u32), vec![1; keys.count()]);
        let note = |position: usize| {
            let (row, original) = (rows[position], rows[wholes.first_rows[wholes.of_row(position)] as usize]);
            let key = keys.of_row(row as usize);
            originals[row as usize] = original;
            variants[key] += u32::from(row == original && row != keys.first_rows[key]);
        };
        Slices::new("Finding copies", rows.len()).for_each(note).await;
        Self { keys: keys.clone(), originals, variants }
    }

    /// Those of `columns` that differ within a key, with the count of such keys, the most first.
    pub async fn varying(&self, table: &Table, columns: &[usize]) -> Vec<(usize, usize)> {
        let (groups, width) = (self.keys.groups().await, columns.len());
        // Rows come key by key, so a column is counted once for a key by noting the last key that it differed in.
        let (mut counts, mut last_firsts) = (vec![0; width], vec![NO_ROW; width]);
        let compare = |positions: &[u32]| {
            let pair = |row: u32| [row, self.first_of(row as usize) as u32];
            let pairs = gather(&groups.rows, positions).into_iter().map(pair);
            let versions = Vec::from_iter(pairs.filter(|&[row, first]| row != first && !self.is_copy(row as usize)));
            for ((&column, count), last_first) in columns.iter().zip(&mut counts).zip(&mut last_firsts) {
                let open = &versions[versions.iter().take_while(|[_, first]| first == last_first).count()..];
                for index in differing_pairs(&*table.fields[column].cells, open) {
                    *count += usize::from(std::mem::replace(last_first, open[index][1]) != open[index][1]);
                }
            }
        };
        Slices::new("Comparing versions", table.rows).costing(width / 4).for_each_block(compare).await;
        let mut varying: Vec<_> = columns.iter().copied().zip(counts).collect();
        varying.retain(|&(_, keys)| keys > 0);
        varying.sort_by_key(|&(_, keys)| std::cmp::Reverse(keys));
        varying
    }

    pub fn versions(&self) -> usize {
        self.variants.iter().map(|&variants| variants as usize - 1).sum()
    }

    pub fn is_copy(&self, row: usize) -> bool {
        self.originals[row] as usize != row
    }

    pub fn first_of(&self, row: usize) -> usize {
        self.keys.first_rows[self.keys.of_row(row)] as usize
    }
}
