//! Values that the code holds, to a table and back.

use std::rc::Rc;

use bumpalo::Bump;

use super::Schema;
use super::scan::{Column, Rule, Scan};
use crate::error::{Error, Place, Result};
use crate::expr::datum::Datum;
use crate::expr::output::Output;
use crate::expr::syntax::Literal;
use crate::expr::{Type, convert};
use crate::plan::frame::Input;
use crate::read::unique_names;
use crate::table::{Field, Origin, Table};

/// A value that is written in the code, or collected from a frame. A struct is a list, and a map a list of pairs.
#[derive(Debug, Clone)]
pub enum Cell {
    Plain(Literal),
    List(Vec<Cell>),
}

impl Cell {
    fn datum<'a>(&'a self, arena: &'a Bump) -> Datum<'a> {
        match self {
            Self::Plain(literal) => literal.datum(),
            Self::List(items) => Datum::List(arena.alloc_slice_fill_iter(items.iter().map(|item| item.datum(arena)))),
        }
    }

    fn of(datum: Datum) -> Self {
        Self::Plain(match datum {
            Datum::List(items) => return Self::List(items.iter().copied().map(Self::of).collect()),
            Datum::Text(text) => Literal::Text(text.into()),
            Datum::Bytes(bytes) => Literal::Bytes(bytes.into()),
            Datum::Bool(flag) => Literal::Scalar(Datum::Bool(flag)),
            Datum::Int(number) => Literal::Scalar(Datum::Int(number)),
            Datum::Float(number) => Literal::Scalar(Datum::Float(number)),
            Datum::Decimal(digits) => Literal::Scalar(Datum::Decimal(digits)),
            Datum::Null | Datum::Failed(_) => Literal::Scalar(Datum::Null),
        })
    }
}

/// Each cell is null, or already of its column's type.
pub fn inline(schema: &Schema, rows: &[Vec<Cell>], at: Place) -> Result<Rc<dyn Input>> {
    // A frame may repeat a name, and a table may not.
    let (names, mut fields) = (unique_names(schema.iter().map(|(name, _)| name.clone()).collect()), Vec::new());
    for (place, (_, data_type)) in schema.iter().enumerate() {
        let (mut output, arena) = (Output::new(data_type, rows.len()), Bump::new());
        let values = Vec::from_iter(rows.iter().map(|row| row[place].datum(&arena)));
        output.extend(&values).map_err(|_| Error::unsupported("A column of more than 1 GB", at))?;
        fields.push(Field { origin: Origin::File, ..output.into_field(&names[place]) });
    }
    let table = Rc::new(Table::new(fields, rows.len(), Vec::new()));
    let column = |(place, (name, data_type)): (usize, &(String, Type))| Column {
        name: name.clone(),
        rule: Rule::computed(data_type),
        ..Column::of(&table, place)
    };
    Ok(Rc::new(Scan::new(&table, schema.iter().enumerate().map(column).collect())))
}

/// The rows of `Executor::table`, whose columns have these types.
pub fn cells(table: &Table, types: &[Type]) -> Result<Vec<Vec<Cell>>> {
    let (mut rows, numbers) = (vec![Vec::new(); table.rows], Vec::from_iter(0..table.rows as u32));
    for (field, data_type) in table.fields.iter().zip(types) {
        let arena = Bump::new();
        let values = convert::values(field, data_type, &numbers, &arena)?;
        rows.iter_mut().zip(values).for_each(|(row, value)| row.push(Cell::of(value)));
    }
    Ok(rows)
}

/// A column of `Executor::table`, as Spark casts it to a string. What comes from a large table is spelled as it is read.
#[cfg_attr(not(feature = "full"), expect(unused_variables))]
pub async fn as_strings(table: &Table, position: usize, data_type: &Type, source: &Table) -> Result<Field> {
    match (&table.fields[position], data_type) {
        (field, Type::String | Type::Null | Type::Opaque) => Ok(field.clone()),
        #[cfg(feature = "full")]
        (field, _) if source.is_too_large_to_hold() => Ok(crate::expr::on_demand::spelled(field, data_type)),
        (field, _) => convert::spelled(field, table.rows, data_type).await,
    }
}
