//! Columns that are converted as they are read, for a table too large to convert whole.

use std::borrow::Cow;
use std::rc::Rc;

use bumpalo::Bump;

use super::convert::{Convert, convert_block, spelling};
use super::output::Output;
use super::types::Type;
use crate::error::abandon_call;
use crate::table::Field;
use crate::table::column::{Column, Value};
use crate::table::lazy::Chunk;

struct OnDemand {
    field: Field,
    from: Type,
    to: Type,
    convert: Box<Convert<'static>>,
}

/// As `convert::cast` to the column's own type, which gives its cells the form of computed ones.
pub fn as_computed(field: &Field, own: &Type) -> Field {
    converted(field, [own, own], Box::new(|value, _, _| Ok(value)))
}

/// As `convert::spelled`.
pub fn spelled(field: &Field, from: &Type) -> Field {
    converted(field, [from, &Type::String], spelling(from.clone()))
}

fn converted(field: &Field, [from, to]: [&Type; 2], convert: Box<Convert<'static>>) -> Field {
    let cells = Rc::new(OnDemand { field: field.clone(), from: from.clone(), to: to.clone(), convert });
    Field { cells, ..Output::new(to, 0).into_field(&field.name) }
}

impl OnDemand {
    fn block(&self, rows: &[u32]) -> Output {
        let mut output = Output::new(&self.to, rows.len());
        convert_block(&self.field, &self.from, rows, &*self.convert, &Bump::new(), &mut output)
            .unwrap_or_else(|error| abandon_call(error));
        output
    }
}

impl Column for OnDemand {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        Some(self.block(&[row as u32]).text(0)?.into_owned().into())
    }

    fn value(&self, row: usize) -> Value<'_> {
        self.block(&[row as u32]).value(0).into_owned()
    }

    fn values(&self, rows: &[u32]) -> Vec<Value<'_>> {
        let block = self.block(rows);
        (0..rows.len()).map(|place| block.value(place).into_owned()).collect()
    }

    fn list_chunks(&self, chunks: &mut Vec<Rc<Chunk>>) {
        self.field.cells.list_chunks(chunks);
    }
}
