//! Cells that stand for a cell of another array: dictionaries, runs, unions and members.

use std::borrow::Cow;
use std::rc::Rc;

use arrow_array::ArrayRef;
use arrow_array::cast::AsArray;
use arrow_array::types::RunEndIndexType;

use super::cells;
use crate::table::NO_ROW;
use crate::table::block::{BorrowedTexts, Spans, with_gaps};
use crate::table::column::{Column, ColumnRef, MISSING, Value, tuple};

struct Indirect {
    targets: Vec<ColumnRef>,
    locate: Rc<Locate>,
}

/// A row's target, and its row there.
type Locate = dyn Fn(usize) -> Option<(usize, usize)>;

pub fn indirect(targets: Vec<ColumnRef>, locate: impl Fn(usize) -> Option<(usize, usize)> + 'static) -> ColumnRef {
    Rc::new(Indirect { targets, locate: Rc::new(locate) })
}

impl Indirect {
    /// What `read` makes of the rows that these stand for, if there is only one target.
    fn block<'a, T: Clone>(
        &'a self,
        rows: &[u32],
        null: T,
        read: impl FnOnce(&'a dyn Column, &[u32]) -> Option<Vec<T>>,
    ) -> Option<Vec<T>> {
        let [target] = &self.targets[..] else { return None };
        let place = |&row: &u32| (self.locate)(row as usize).map_or(NO_ROW, |(_, row)| row as u32);
        with_gaps(&Vec::from_iter(rows.iter().map(place)), null, |places| read(&**target, places))
    }
}

impl Column for Indirect {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        (self.locate)(row).and_then(|(target, row)| self.targets[target].text(row))
    }

    fn value(&self, row: usize) -> Value<'_> {
        (self.locate)(row).map_or(Value::Null, |(target, row)| self.targets[target].value(row))
    }

    fn borrow_texts(&self, rows: &[u32]) -> Option<BorrowedTexts<'_>> {
        self.block(rows, None, |target, rows| target.borrow_texts(rows))
    }

    fn numbers(&self, rows: &[u32]) -> Option<Vec<i64>> {
        self.block(rows, MISSING, |target, rows| target.numbers(rows))
    }

    fn spell(&self, rows: &[u32], out: &mut String) -> Option<Spans> {
        self.block(rows, None, |target, rows| target.spell(rows, out))
    }

    fn member(&self, name: &str) -> Option<ColumnRef> {
        let targets = self.targets.iter().map(|target| target.member(name)).collect::<Option<_>>()?;
        Some(Rc::new(Self { targets, locate: self.locate.clone() }))
    }
}

pub fn runs<R: RunEndIndexType>(array: &ArrayRef) -> ColumnRef {
    let (runs, ends) = (array.as_run::<R>(), array.as_run::<R>().run_ends().clone());
    indirect(vec![cells::of(runs.values())], move |row| Some((0, ends.get_physical_index(row))))
}

/// One member of a union. Values of different members are never equal.
pub struct Tagged(pub i8, pub ColumnRef);

impl Column for Tagged {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.1.text(row)
    }

    fn value(&self, row: usize) -> Value<'_> {
        match self.1.value(row) {
            Value::Null => Value::Null,
            value => tuple([Value::Int(self.0.into()), value]),
        }
    }
}
