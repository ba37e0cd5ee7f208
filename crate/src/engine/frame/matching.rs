//! The rows of one frame whose keys equal those of a row in another.

use std::rc::Rc;

use super::rows::check_count;
use super::{Executor, Rows};
use crate::error::Result;
use crate::plan::frame::{Frame, JoinKey};
use crate::table::column::{ColumnRef, Picked};
use crate::table::keys::KeyIds;
use crate::table::{NO_ROW, some_row};
use crate::values::matching::{Matches, match_cells};
use crate::work::Slices;

/// For the left side and the right: the row of each pair, or `NO_ROW`.
pub type Pairs = [Vec<u32>; 2];

pub struct Matching {
    /// Of every left number.
    pub keys: Rc<KeyIds>,
    /// It counts the right rows by their place in `listed`.
    pub found: Matches,
    /// The right rows that take part, unless all do.
    listed: Option<Rc<Vec<u32>>>,
}

impl Matching {
    fn right_row(&self, place: u32) -> u32 {
        self.listed.as_ref().map_or(place, |rows| rows[place as usize])
    }

    /// A left row's first match, or `NO_ROW`.
    #[inline]
    pub fn first(&self, row: usize) -> u32 {
        some_row(self.found.right_rows[self.keys.of_row(row)]).map_or(NO_ROW, |place| self.right_row(place))
    }

    fn right_key(&self, row: usize) -> Option<usize> {
        self.found.right_row(self.keys.of_row(row)).map(|place| self.found.right.of_row(place as usize))
    }

    pub fn count(&self, row: usize) -> u32 {
        self.right_key(row).map_or(0, |key| self.found.right.sizes[key])
    }

    /// Each of these left rows with each of its matches, both ascending. They are counted before they are made.
    pub async fn pairs(&self, rows: &Rows, step: &Frame) -> Result<Pairs> {
        let mut count = 0;
        let add = |row| count += if rows.has(row) { u64::from(self.count(row)) } else { 0 };
        Slices::new("Joining", rows.size).for_each(add).await;
        check_count(count, step)?;
        let groups = self.found.right.groups().await;
        let [mut left, mut right] = [(); 2].map(|()| Vec::with_capacity(count as usize));
        let add = |row: usize| {
            let matches = self.right_key(row).filter(|_| rows.has(row)).map_or(&[][..], |key| groups.of_key(key));
            right.extend(matches.iter().map(|&place| self.right_row(place)));
            left.resize(right.len(), row as u32);
        };
        Slices::new("Joining", rows.size).costing(count as usize / rows.size.max(1)).for_each(add).await;
        Ok([left, right])
    }
}

impl Executor {
    /// A key's cells on both sides of a step.
    pub(super) async fn key_cells(&self, step: &Frame, key: &JoinKey) -> Result<[ColumnRef; 2]> {
        let sides = step.inputs();
        let fields = [self.value(sides[0], &key.left).await?, self.value(sides[1], &key.right).await?];
        for field in &fields {
            field.hold().await?;
        }
        Ok(fields.map(|field| field.cells))
    }

    /// Matches the left input of a step with these rows of its right input.
    pub(super) async fn matching(&self, step: &Frame, keys: &[JoinKey], right_rows: &Rows) -> Result<Matching> {
        let (mut left_cells, mut right_cells) = (Vec::new(), Vec::new());
        let listed = right_rows.mask.is_some().then(|| Rc::new(right_rows.list()));
        for key in keys {
            let [left, right] = self.key_cells(step, key).await?;
            left_cells.push(left);
            right_cells.push(listed.as_ref().map_or(right.clone(), |rows| Picked::of(right, rows)));
        }
        let ids = self.hashed(step.inputs()[0], &left_cells).await?;
        let mut found = match_cells(&ids, left_cells.clone(), &right_cells, right_rows.count).await;
        for id in ids.with_null().await {
            let is_null = |cells: &ColumnRef| cells.value(ids.first_rows[id] as usize).is_null();
            if keys.iter().zip(&left_cells).any(|(key, cells)| !key.is_null_safe && is_null(cells)) {
                found.right_rows[id] = NO_ROW;
            }
        }
        Ok(Matching { keys: ids, found, listed })
    }
}
