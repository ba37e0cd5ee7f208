//! A column of text that is compared with a number or a time, read as an ordering would read it.

use std::rc::Rc;

use super::datum::{Datum, Outcome};
use super::decimal::{self, MAX_DIGITS};
use super::mistake::Problem;
use super::tree::{Kind, Node};
use super::types::Type;
use crate::error::{Error, Result};
use crate::table::Table;
use crate::table::column::ColumnRef;
use crate::values::number::{self, DecimalMark, Number};
use crate::values::{
    ColumnValues, MISSING, Purpose, Unreadable, ValueFormat, ValueOptions, ValueType, Values, is_missing_marker,
};
use crate::work::Slices;

pub struct Read {
    pub column: usize,
    pub purpose: Purpose,
    pub options: ValueOptions,
    /// Whether the user asked for unreadable cells to be null.
    is_lenient: bool,
    source: Source,
}

/// The column in one table.
#[derive(Clone)]
pub struct Source {
    cells: ColumnRef,
    read: Rc<ColumnValues>,
}

pub async fn read(table: &Table, column: usize, purpose: Purpose, chosen: ValueOptions) -> Result<Rc<Node>> {
    let kind = if purpose == Purpose::Time { ValueType::Time } else { ValueType::Number };
    let format = chosen.format.filter(|format| format.kind() == kind && !format.reads_spelling());
    let mut options = ValueOptions { kind: Some(kind), format, ..chosen };
    let read = match table.values(column, purpose, options).await {
        Ok(read) => read,
        // A cell that can't be read fails only where its value is used.
        Err(_) => {
            options.unreadable = Some(Unreadable::Null);
            table.values(column, purpose, options).await?
        }
    };
    let (cells, is_lenient) = (table.fields[column].cells.clone(), chosen.unreadable == Some(Unreadable::Null));
    let source = Source { cells, read };
    let data_type = if purpose == Purpose::Time { Type::Timestamp } else { source.number_type(table.rows).await };
    let read = Read { column, purpose, options, is_lenient, source };
    Ok(Node::new(data_type, Kind::Read(read)))
}

impl Read {
    pub fn is_same(&self, other: &Self) -> bool {
        (self.column, self.purpose) == (other.column, other.purpose)
    }

    /// A table with other cells than the bound one, such as filled ones, is read in the same format.
    pub async fn source_in(&self, table: &Table) -> Result<Source> {
        let cells = table.fields[self.column].cells.clone();
        if Rc::ptr_eq(&cells, &self.source.cells) {
            return Ok(self.source.clone());
        }
        let format = self.source.read.reading.format.filter(|_| !self.source.is_in_doubt());
        let options = ValueOptions { format, unreadable: Some(Unreadable::Null), ..self.options };
        Ok(Source { cells, read: table.values(self.column, self.purpose, options).await? })
    }

    pub fn get(&self, source: &Source, row: usize, data_type: &Type, is_rival: bool) -> Outcome<'static> {
        match source.get(row, data_type, is_rival) {
            Some(value) => Ok(value),
            None if self.is_lenient || source.cells.text(row).is_none_or(|text| is_missing_marker(text.trim())) => {
                Ok(Datum::Null)
            }
            None if self.purpose == Purpose::Time => {
                Err(Problem::Fails("is compared with a time, but is none. With try_cast it would count as null"))
            }
            None => Err(Problem::Fails("is compared with a number, but is none. With try_cast it would count as null")),
        }
    }
}

impl Source {
    pub fn is_in_doubt(&self) -> bool {
        self.read.doubt.is_some()
    }

    pub fn question(&self) -> Error {
        self.read.doubt.as_ref().expect("the column is in doubt").1.clone()
    }

    /// Where the type is given, a column has at most one other reading.
    fn values(&self, is_rival: bool) -> &Values {
        self.read.doubt.as_ref().filter(|_| is_rival).map_or(&self.read.values, |(others, _)| &others[0])
    }

    fn number<'t>(&self, text: &'t str, is_rival: bool) -> Option<Number<'t>> {
        let has_comma = (self.read.reading.format == Some(ValueFormat::DecimalComma)) != is_rival;
        number::parse(text.trim(), if has_comma { DecimalMark::Comma } else { DecimalMark::Point })
    }

    /// A decimal that holds every number in either reading, or else a double.
    async fn number_type(&self, rows: usize) -> Type {
        let (mut whole, mut scale) = (1, 0);
        for is_rival in [false, true].into_iter().take(1 + usize::from(self.is_in_doubt())) {
            if let Values::Integers { scale: own, .. } = self.values(is_rival) {
                (whole, scale) = (whole.max(19 - own), scale.max(*own));
                continue;
            }
            let measure = |row| {
                if let Some(number) = self.cells.text(row).as_deref().and_then(|text| self.number(text, is_rival)) {
                    (whole, scale) = (whole.max(number.whole_digits()), scale.max(number.decimals()));
                }
            };
            Slices::new("Reading values", rows).for_each(measure).await;
        }
        if whole + scale > MAX_DIGITS.into() { Type::Double } else { Type::Decimal((whole + scale) as u8, scale as u8) }
    }

    fn get(&self, row: usize, data_type: &Type, is_rival: bool) -> Option<Datum<'static>> {
        match (self.values(is_rival), data_type) {
            (Values::Integers { values, .. }, _) if values[row] == MISSING => None,
            (Values::Integers { values, .. }, Type::Timestamp) => Some(Datum::Int(values[row])),
            (Values::Integers { values, scale }, &Type::Decimal(_, wanted)) if *scale <= wanted.into() => {
                Some(Datum::Decimal(i128::from(values[row]) * decimal::unit(wanted - *scale as u8)))
            }
            _ => self.cells.text(row).and_then(|text| {
                let number = self.number(&text, is_rival)?;
                match *data_type {
                    Type::Decimal(_, scale) => number.rounded_wide(scale.into()).map(Datum::Decimal),
                    _ => Some(Datum::Float(number.nearest_double())),
                }
            }),
        }
    }
}
