//! Finds one table's keys in another, as a join does.

use std::rc::Rc;

#[cfg(feature = "full")]
use super::casts::CommonType;
use crate::table::column::{ColumnRef, Picked};
use crate::table::index::{KeyBlock, KeyIndex};
use crate::table::keys::{KeyIds, KeyMatch, KeySpec};
use crate::table::{Field, NO_ROW, Table, some_row};
use crate::work::{gather, split_rows};

pub struct Matches {
    /// By key of the left table: the first row of the right one with an equal key, or `NO_ROW`. Nulls are equal
    /// here; callers apply Spark's rule.
    pub right_rows: Vec<u32>,
    pub right: KeyIds,
}

impl Matches {
    pub fn right_row(&self, key: usize) -> Option<u32> {
        some_row(self.right_rows[key])
    }

    /// As `right_row`, by a join's rule that null equals nothing.
    pub fn joined_row(&self, left: &KeyIds, key: usize) -> Option<u32> {
        self.right_row(key).filter(|_| !left.has_null[key])
    }
}

/// For an anti-join, whose code we write. It casts as Spark does, but never rounds an id.
pub async fn match_keys(left: &Table, spec: &KeySpec, keys: &KeyIds, right: &Table, columns: &[usize]) -> Matches {
    let (left_cells, right_cells): (Vec<_>, Vec<_>) = (spec.columns.iter().zip(columns))
        .map(|(&l, &r)| comparable([&left.fields[l], &right.fields[r]], spec.matching).into())
        .unzip();
    match_cells(keys, left_cells, &right_cells, right.rows).await
}

/// `keys` are those of `left_cells`, or finer. The right cells are in the same form.
pub async fn match_cells(keys: &KeyIds, left_cells: Vec<ColumnRef>, right_cells: &[ColumnRef], rows: usize) -> Matches {
    if keys.has_index_of(&left_cells) {
        return look_up(keys, right_cells, rows).await;
    }
    // In the form in which they meet the right table's, the left keys are other cells, and some may merge.
    let first_rows = Rc::new(keys.first_rows.clone());
    let left_cells = Vec::from_iter(left_cells.into_iter().map(|cells| Picked::of(cells, &first_rows)));
    let merged = KeyIds::of(&left_cells, keys.count()).await;
    let found = look_up(&merged, right_cells, rows).await;
    Matches { right_rows: gather(&found.right_rows, &merged.ids), ..found }
}

/// For a join that is written as `left = right`. Gives the left keys too, since those that a cast merges are one.
#[cfg(feature = "full")]
pub async fn join_keys(
    left: &Table,
    spec: &KeySpec,
    right: &Table,
    columns: &[usize],
) -> crate::error::Result<(Rc<KeyIds>, Matches)> {
    let pairs = || spec.columns.iter().zip(columns).map(|(&l, &r)| [&left.fields[l], &right.fields[r]]);
    if pairs().all(|[l, r]| CommonType::of(l, r).is_none()) {
        let keys = left.key_ids(spec).await?;
        let found = match_keys(left, spec, &keys, right, columns).await;
        return Ok((keys, found));
    }
    let (left_cells, right_cells): (Vec<_>, Vec<_>) =
        pairs().map(|[l, r]| [l, r].map(|field| cast(field, CommonType::of(l, r), spec.matching)).into()).unzip();
    let keys = KeyIds::of(&left_cells, left.rows).await;
    let found = look_up(&keys, &right_cells, right.rows).await;
    Ok((Rc::new(keys), found))
}

/// One pass over the right table. The left index tells its matching keys apart, and its own index only the others.
async fn look_up(left: &KeyIds, cells: &[ColumnRef], rows: usize) -> Matches {
    let (mut right_rows, mut unmatched) = (vec![NO_ROW; left.count()], KeyIndex::new(cells, rows));
    let mut firsts = |block: &KeyBlock, rows: &[u32]| {
        let mut firsts = left.find(block);
        let (missed, matched) = split_rows(0..rows.len(), |place| firsts[place] == NO_ROW);
        for (&place, key) in matched.iter().zip(gather(&firsts, &matched)) {
            let first = &mut right_rows[key as usize];
            *first = rows[place as usize].min(*first);
            firsts[place as usize] = *first;
        }
        let missed_rows = gather(rows, &missed);
        for (&place, first) in missed.iter().zip(unmatched.add(&KeyBlock::read(cells, &missed_rows), &missed_rows)) {
            firsts[place as usize] = first;
        }
        firsts
    };
    let right = KeyIds::by_first_rows(cells, rows, &mut firsts).await;
    Matches { right_rows, right }
}

/// Two columns in one form.
fn comparable(fields: [&Field; 2], matching: KeyMatch) -> [ColumnRef; 2] {
    // Only the full build has typed columns.
    #[cfg(not(feature = "full"))]
    return fields.map(|field| matching.apply_to(field));
    #[cfg(feature = "full")]
    fields.map(|field| cast(field, CommonType::without_rounding(fields[0], fields[1]), matching))
}

#[cfg(feature = "full")]
fn cast(field: &Field, to: Option<CommonType>, matching: KeyMatch) -> ColumnRef {
    match to {
        Some(to) if to != CommonType::String || field.kind != crate::table::column::ColumnType::Text => to.cast(field),
        _ => matching.apply_to(field),
    }
}
