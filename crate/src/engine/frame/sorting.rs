//! Rankings of a frame's rows.

use std::rc::Rc;

use super::Executor;
use super::cells::gathered_cells;
use super::columns::type_of;
use crate::engine::batch::ranking::{Criterion, Ranking, Term};
use crate::error::Result;
use crate::plan::frame::{Formula, Frame, Order};
use crate::table::NO_ROW;
use crate::table::block::Block;
use crate::values::sort::SortTerm;
use crate::values::{ColumnValues, Reading, ValueType, Values};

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
            let values = Values::Cells(field.cells);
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

pub fn sort_terms(ranking: &Ranking) -> Vec<SortTerm<'_>> {
    fn of(&Term { ref values, descending, nulls_first, .. }: &Term) -> SortTerm<'_> {
        SortTerm { read: Box::new(|rows| Block::read(values, rows).into_values()), descending, nulls_first }
    }
    ranking.terms.iter().map(of).collect()
}

/// The same order, for rows that point at those which it ranks.
pub fn lifted(order: &Ranking, sources: &Rc<Vec<u32>>) -> Vec<Term> {
    let lift = |term: &Term| Values::Cells(gathered_cells(Rc::new(term.values.clone()), sources));
    order.terms.iter().map(|term| Term { values: lift(term), ..term.clone() }).collect()
}
