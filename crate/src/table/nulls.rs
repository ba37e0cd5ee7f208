//! Which keys hold a null. For a wide key that takes reading every column, so it waits until someone asks.

use std::cell::OnceCell;
use std::ops::Deref;

use super::block::Block;
use super::column::ColumnRef;
use super::sieve::Repeat;
use crate::work::{Slices, finish};

/// By key. Reading it may make the pass without a pause, so long work awaits `find` first.
#[derive(Default)]
pub struct HasNull {
    by_key: OnceCell<Vec<bool>>,
    columns: Vec<ColumnRef>,
    rows: usize,
    repeats: Vec<Repeat>,
}

impl HasNull {
    pub fn unread(columns: Vec<ColumnRef>, rows: usize, repeats: Vec<Repeat>) -> Self {
        Self { by_key: OnceCell::new(), columns, rows, repeats }
    }

    pub async fn find(&self) -> &[bool] {
        let (mut by_key, mut repeats) = (Vec::new(), self.repeats.iter().peekable());
        let visit = |rows: &[u32]| {
            let mut has_null = vec![false; rows.len()];
            for cells in self.columns.iter().map(|column| Block::read(&**column, rows)) {
                has_null.iter_mut().enumerate().for_each(|(place, has_null)| *has_null |= cells.get(place).is_null());
            }
            for (&row, has_null) in rows.iter().zip(has_null) {
                if repeats.next_if(|[repeat, _]| *repeat == row).is_none() {
                    by_key.push(has_null);
                }
            }
        };
        let unread = if self.by_key.get().is_some() { 0 } else { self.rows };
        Slices::new("Finding null keys", unread).costing(self.columns.len()).for_each_block(visit).await;
        self.by_key.get_or_init(|| by_key)
    }

    #[cold]
    fn find_at_once(&self) -> &[bool] {
        finish(self.find())
    }
}

impl From<Vec<bool>> for HasNull {
    fn from(by_key: Vec<bool>) -> Self {
        Self { by_key: by_key.into(), ..Self::default() }
    }
}

impl Deref for HasNull {
    type Target = [bool];

    #[inline]
    fn deref(&self) -> &[bool] {
        self.by_key.get().map_or_else(|| self.find_at_once(), Vec::as_slice)
    }
}
