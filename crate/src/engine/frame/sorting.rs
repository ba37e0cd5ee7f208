//! Rankings of a frame's rows, and the sort for where a sequence is needed.

use std::rc::Rc;

use super::Executor;
use super::cells::gathered_cells;
use super::columns::type_of;
use crate::engine::batch::ranking::{Criterion, Ranking, Term};
use crate::error::Result;
use crate::plan::frame::{Formula, Frame, Order};
use crate::table::NO_ROW;
use crate::values::{ColumnValues, Reading, ValueType, Values};
use crate::work::{SLICE, Slices, sorted_by};

impl Executor {
    /// Each term's criterion has its own place as its column.
    pub(super) async fn ranking(&self, input: &Frame, order: &[Order]) -> Result<Ranking> {
        let mut terms = Vec::new();
        for Order { value, descending, nulls_first, .. } in order {
            let kind = match type_of(input, value).await? {
                own if own.is_time() => ValueType::Time,
                own if own.is_number() => ValueType::Number,
                _ => ValueType::Text,
            };
            let field = self.value(input, value).await?;
            field.hold().await?;
            let reading = Reading { column: field.name, kind, format: None };
            let whole = field.cells.integers().map(|values| Values::Integers { values, scale: 0 });
            let values = whole.unwrap_or(Values::Cells(field.cells));
            let read = Rc::new(ColumnValues { reading, values: values.clone(), doubt: None });
            let criterion = Criterion::Column(terms.len(), read);
            terms.push(Term { criterion, values, descending: *descending, nulls_first: *nulls_first });
        }
        Ok(Ranking { terms })
    }
}

/// A term that no sentence names.
pub fn by_values(values: Values) -> Term {
    Term { criterion: Criterion::Completeness(Vec::new()), values, descending: false, nulls_first: true }
}

/// Orders rows by the number that each is given.
pub fn by_number(numbers: impl Iterator<Item = u32>) -> Term {
    let values = Values::Integers { values: Rc::new(numbers.map(i64::from).collect()), scale: 0 };
    by_values(values)
}

pub fn ascending(formulas: &[Formula]) -> Vec<Order> {
    formulas
        .iter()
        .map(|value| Order { value: value.clone(), descending: false, nulls_first: true, at: value.at() })
        .collect()
}

/// By row number: its place in `rows`, or `NO_ROW`.
pub fn places(rows: &[u32], size: usize) -> Vec<u32> {
    let mut places = vec![NO_ROW; size];
    (0..).zip(rows).for_each(|(place, &row)| places[row as usize] = place);
    places
}

/// A stable merge sort, which can pause.
pub async fn sort(rows: &mut [u32], ranking: &Ranking) {
    const RUN: usize = SLICE / 8;
    let mut slices = Slices::new("Sorting", rows.len()).costing(SLICE / RUN);
    while let Some(run) = slices.next().await {
        sort_few(&mut rows[run], ranking);
    }
    for width in std::iter::successors(Some(RUN), |width| Some(width * 2))
        .take_while(|width| *width < rows.len())
        .collect::<Vec<_>>()
    {
        let (runs, mut left, mut right) = (rows.to_vec(), 0..0, 0..0);
        let merge = |place: usize| {
            if place.is_multiple_of(2 * width) {
                let [middle, end] = [width, 2 * width].map(|length| runs.len().min(place + length));
                (left, right) = (place..middle, middle..end);
            }
            let is_right_first = || ranking.compare(runs[right.start] as usize, runs[left.start] as usize).is_lt();
            let side = if left.is_empty() || !right.is_empty() && is_right_first() { &mut right } else { &mut left };
            rows[place] = runs[side.start];
            side.start += 1;
        };
        Slices::new("Sorting", runs.len()).for_each(merge).await;
    }
}

pub fn sort_few(rows: &mut [u32], ranking: &Ranking) {
    if rows.len() > 1 {
        rows.copy_from_slice(&sorted_by(rows, |&a, &b| ranking.compare(a as usize, b as usize)));
    }
}

/// The same order, for rows that point at those which it ranks.
pub fn lifted(order: &Ranking, sources: &Rc<Vec<u32>>) -> Vec<Term> {
    let lift = |term: &Term| Values::Cells(gathered_cells(Rc::new(term.values.clone()), sources));
    order.terms.iter().map(|term| Term { values: lift(term), ..term.clone() }).collect()
}
