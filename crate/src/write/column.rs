//! One column of an export: what is known of its type, and where its cells lie.

use std::borrow::Cow;
use std::rc::Rc;

use arrow_array::{ArrayRef, UInt32Array};
use arrow_select::take::take;

use crate::engine::run::Run;
use crate::error::Result;
use crate::expr::Type;
use crate::expr::columns::stored_type;
use crate::read::arrow::cells;
use crate::table::arrays::Arrays;
use crate::table::column::{Chunked, Column, ColumnRef, ColumnType, Picked};
use crate::table::report::FileFormat;
use crate::table::{Field, Origin, Table};

#[derive(Clone, PartialEq)]
pub enum Typing {
    /// One type for all its cells, so that text is known to be text.
    Declared(Type),
    /// Each of the column's `rows` says how it was written, as in JSON and in a workbook.
    ByCell { rows: usize, may_be_absent: bool },
    /// Text that may stand for anything, as in CSV. Beside semicolons, `1.250` may be 1,250.
    Unstated { points_may_group: bool },
}

#[derive(Clone)]
pub struct SheetColumn {
    /// Its `arrays`, if it has any, hold its rows.
    pub field: Field,
    pub typing: Typing,
    /// The run that filled its gaps, and its place in that run's table.
    pub filler: Option<(Rc<Run>, usize)>,
    pub has_several_files: bool,
}

impl SheetColumn {
    pub fn of(table: &Table, column: usize) -> Self {
        use FileFormat::*;
        let field = table.fields[column].clone();
        let is_read = matches!(field.origin, Origin::File | Origin::Path { .. });
        let mut dialects = table.reports.iter().filter_map(|file| file.csv.as_ref());
        let typing = match table.format {
            _ if field.kind != ColumnType::Text || field.arrays.is_some() || !is_read => {
                Typing::Declared(stored_type(&field))
            }
            Some(Csv) | None => Typing::Unstated { points_may_group: dialects.any(|csv| csv.delimiter == ';') },
            Some(format) => Typing::ByCell { rows: table.rows, may_be_absent: matches!(format, Json | JsonLines) },
        };
        // An edited table has other rows than its arrays, and a member of a struct has only their type.
        let arrays = field.arrays.clone().filter(|_| field.is_own() && !table.reports.is_empty());
        Self { field: Field { arrays, ..field }, typing, filler: None, has_several_files: table.reports.len() > 1 }
    }

    /// A column that is made here or by code.
    pub fn made(field: Field, data_type: Type) -> Self {
        Self {
            field: Field { arrays: None, ..field },
            typing: Typing::Declared(data_type),
            filler: None,
            has_several_files: false,
        }
    }

    /// The cells of these rows, counted from 0. Of a file that is read by ranges, no more stays in memory.
    pub fn cells(&self, rows: &[u32]) -> Result<ColumnRef> {
        let Some(arrays) = &self.field.arrays else {
            return Ok(Picked::of(self.field.cells.clone(), &Rc::new(rows.into())));
        };
        let pieces = self.pieces(arrays, rows)?;
        Ok(Chunked::join(pieces.iter().map(|piece| (cells::of_field(&arrays.declared, piece), piece.len()))))
    }

    /// These rows of its arrays, in a piece for each part that they lie in. Views and dictionaries are not spelled out.
    pub fn pieces(&self, arrays: &Arrays, rows: &[u32]) -> Result<Vec<ArrayRef>> {
        let places = self.places(rows);
        let (mut places, mut pieces) = (&places[..], Vec::new());
        while let Some(&first) = places.first() {
            let (part, start) = arrays.part_at(first as usize)?;
            let span = start as u32..(start + part.len()) as u32;
            let own;
            (own, places) = places.split_at(places.iter().take_while(|place| span.contains(place)).count());
            let indices = UInt32Array::from_iter_values(own.iter().map(|place| place - span.start));
            pieces.push(take(&part, &indices, None).expect("the rows lie in this part"));
        }
        Ok(pieces)
    }

    /// Where these rows' cells lie in its arrays.
    fn places<'a>(&self, rows: &'a [u32]) -> Cow<'a, [u32]> {
        match self.filler.as_ref().and_then(|(run, column)| Some((run.fills.as_ref()?, *column))) {
            Some((fills, column)) => rows.iter().map(|&row| fills.donor(column, row as usize) as u32).collect(),
            None => rows.into(),
        }
    }
}

/// Cells that are spelled when they are asked for.
pub fn spelled(spell: impl Fn(usize) -> Option<String> + 'static) -> ColumnRef {
    struct Spelled<F>(F);

    impl<F: Fn(usize) -> Option<String>> Column for Spelled<F> {
        fn text(&self, row: usize) -> Option<Cow<'_, str>> {
            self.0(row).map(Cow::Owned)
        }
    }

    Rc::new(Spelled(spell))
}
