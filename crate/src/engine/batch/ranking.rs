//! Spark's `ORDER BY`, as a comparison of two rows. Nothing is sorted.

use std::cmp::Ordering;
use std::rc::Rc;

use crate::error::{Choice, Error, Result};
use crate::plan::{ReadColumn, SortBy, SortKey};
use crate::table::Table;
use crate::table::block::Block;
use crate::table::column::Value;
use crate::values::{ColumnValues, MISSING, Purpose, Reading, Values};
use crate::words::row_number;
use crate::work::{Slices, gather, rows_where};

/// With more ways to read the columns, asking is quicker than trying every combination.
const MAX_ALTERNATIVES: usize = 32;

#[derive(Clone, Default)]
pub struct Ranking {
    pub terms: Vec<Term>,
}

#[derive(Clone)]
pub struct Term {
    pub criterion: Criterion,
    pub values: Values,
    pub descending: bool,
    pub nulls_first: bool,
}

#[derive(Clone)]
pub enum Criterion {
    Column(usize, Rc<ColumnValues>),
    Completeness(Vec<usize>),
}

#[cfg(feature = "full")]
impl Criterion {
    pub fn column(&self) -> Option<usize> {
        if let Self::Column(column, _) = self { Some(*column) } else { None }
    }
}

impl Ranking {
    pub async fn new(table: &Table, order: &[SortKey]) -> Result<Self> {
        let mut terms = Vec::new();
        for &SortKey { ref by, descending, nulls_first } in order {
            let (values, criterion) = match by {
                &SortBy::Column(ReadColumn { column, options }) => {
                    let read = table.values(column, Purpose::Ordering, options).await?;
                    (read.values.clone(), Criterion::Column(column, read))
                }
                SortBy::Completeness(columns) => {
                    (completeness(table, columns).await, Criterion::Completeness(columns.clone()))
                }
            };
            terms.push(Term { criterion, values, descending, nulls_first });
        }
        Ok(Self { terms })
    }

    /// `Less` if row `a` is the better one.
    #[inline]
    pub fn compare(&self, a: usize, b: usize) -> Ordering {
        self.deciding(a, b).map_or(Ordering::Equal, |(_, ordering)| ordering)
    }

    /// As `compare`, for each of `rows` and the one of `rivals` beside it.
    pub fn compare_each(&self, rows: &[u32], rivals: &[u32]) -> Vec<Ordering> {
        let Some((first, later)) = self.terms.split_first() else { return vec![Ordering::Equal; rows.len()] };
        let mut orderings = first.compare_each(rows, rivals);
        for term in later {
            let tied = rows_where(0..rows.len(), |place| orderings[place].is_eq());
            for (&place, ordering) in tied.iter().zip(term.compare_each(&gather(rows, &tied), &gather(rivals, &tied))) {
                orderings[place as usize] = ordering;
            }
        }
        orderings
    }

    /// The index of the first term on which two rows differ.
    #[inline]
    pub fn deciding(&self, a: usize, b: usize) -> Option<(usize, Ordering)> {
        self.terms.iter().map(|term| term.compare(a, b)).enumerate().find(|(_, ordering)| ordering.is_ne())
    }

    fn columns(&self) -> impl Iterator<Item = (usize, &ColumnValues)> {
        self.terms.iter().enumerate().filter_map(|(index, term)| match &term.criterion {
            Criterion::Column(_, read) => Some((index, &**read)),
            Criterion::Completeness(_) => None,
        })
    }

    pub fn readings(&self) -> impl Iterator<Item = Reading> {
        self.columns().map(|(_, read)| read.reading.clone())
    }

    /// Every other way to read the columns that are in doubt, each with the term to ask about if it matters.
    pub fn alternatives(&self) -> Result<Vec<(Self, usize)>> {
        let mut alternatives: Vec<(Self, usize)> = Vec::new();
        for (index, read) in self.columns() {
            let Some((others, question)) = &read.doubt else { continue };
            let so_far = Vec::from_iter(alternatives.iter().map(|(ranking, _)| ranking.clone()));
            for ranking in [self].into_iter().chain(&so_far) {
                for values in others {
                    let mut ranking = ranking.clone();
                    ranking.terms[index].values = values.clone();
                    alternatives.push((ranking, index));
                }
            }
            if alternatives.len() > MAX_ALTERNATIVES {
                return Err(question.clone());
            }
        }
        Ok(alternatives)
    }

    /// Asks how to read a term that is in doubt. Each choice says which of two rival rows it would keep.
    pub fn question(&self, index: usize, table: &Table, [a, b]: [usize; 2]) -> Error {
        let term = &self.terms[index];
        let Criterion::Column(column, read) = &term.criterion else { unreachable!("only columns are in doubt") };
        let (others, mut question) = read.doubt.clone().expect("the term is in doubt");
        let field = &table.fields[*column];
        let cell = |row| field.cell(row).quoted();
        // "Day first" and "Month first" say it all, and the lean build asks nothing else.
        let has_rival = |choice: &Choice| choice.value_options().and_then(|it| it.format?.rival()).is_some();
        if cfg!(not(feature = "full")) || question.choices().iter().all(has_rival) {
            return question;
        }
        let is_long = [a, b].into_iter().any(|row| cell(row).chars().count() > 20);
        let keeps = |row| format!(": keeps {}", if is_long { format!("row {}", row_number(row)) } else { cell(row) });
        for (values, choice) in [term.values.clone()].into_iter().chain(others).zip(question.choices_mut()) {
            let Choice::Values { label, .. } = choice else { continue };
            *label += &match (Term { values, ..term.clone() }).compare(a, b) {
                Ordering::Less => keeps(a),
                Ordering::Greater => keeps(b),
                Ordering::Equal => ": a tie".into(),
            };
        }
        question.deciding([a.min(b), a.max(b)].map(|row| field.cell(row)))
    }
}

impl Term {
    #[inline]
    fn compare(&self, a: usize, b: usize) -> Ordering {
        match &self.values {
            Values::Integers { values, .. } => self.order_numbers(values[a], values[b]),
            Values::Cells(cells) => self.order_cells(cells.value(a), cells.value(b)),
        }
    }

    #[inline(never)]
    fn compare_each(&self, rows: &[u32], rivals: &[u32]) -> Vec<Ordering> {
        match [rows, rivals].map(|rows| Block::read(&self.values, rows)) {
            [Block::Numbers(a), Block::Numbers(b)] => a.iter().zip(b).map(|(&a, b)| self.order_numbers(a, b)).collect(),
            [a, b] => (0..rows.len()).map(|place| self.order_cells(a.get(place), b.get(place))).collect(),
        }
    }

    #[inline(always)]
    fn order_numbers(&self, a: i64, b: i64) -> Ordering {
        self.directed(a.cmp(&b), a.min(b) == MISSING)
    }

    #[inline(never)]
    fn order_cells(&self, a: Value, b: Value) -> Ordering {
        self.directed(a.cmp(&b), a.is_null() || b.is_null())
    }

    /// From an ascending order with nulls first.
    #[inline(always)]
    fn directed(&self, ordering: Ordering, has_null: bool) -> Ordering {
        let is_reversed = if has_null { !self.nulls_first } else { self.descending };
        if is_reversed { ordering.reverse() } else { ordering }
    }
}

async fn completeness(table: &Table, columns: &[usize]) -> Values {
    let mut counts = Vec::with_capacity(table.rows);
    let count = |row| {
        counts.push(columns.iter().filter(|&&column| !table.fields[column].cells.value(row).is_null()).count() as i64)
    };
    Slices::new("Counting filled cells", table.rows).costing(columns.len()).for_each(count).await;
    Values::Integers { values: Rc::new(counts), scale: 0 }
}
