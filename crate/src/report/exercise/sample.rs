//! A given table as plain rows, and other rows as a table like it.

use std::borrow::Cow;
use std::rc::Rc;

use crate::code::read::inputs::{FixedTypes, column_types};
use crate::error::{ExerciseError, Result};
use crate::expr::Type;
use crate::table::column::{Column, ColumnType};
use crate::table::report::FileFormat;
use crate::table::{Field, Origin, Table};

const MAX_ROWS: usize = 500;
/// With one for the batches, they fit in `Columns`.
const MAX_COLUMNS: usize = 60;

/// A bit for each column of a table.
pub type Columns = u64;

pub fn has(columns: Columns, column: usize) -> bool {
    columns >> column & 1 == 1
}

pub fn is_within(some: Columns, all: Columns) -> bool {
    some & !all == 0
}

pub fn columns_where(count: usize, mut test: impl FnMut(usize) -> bool) -> Columns {
    (0..count).fold(0, |columns, column| columns | Columns::from(test(column)) << column)
}

/// A column of one of the tables.
#[derive(Clone, Copy, PartialEq)]
pub struct Spot {
    pub table: usize,
    pub column: usize,
}

#[derive(Clone)]
pub struct Cell {
    pub text: Rc<str>,
    written_as: ColumnType,
}

impl Cell {
    pub fn number(number: usize) -> Self {
        Self { text: number.to_string().into(), written_as: ColumnType::Integer }
    }

    pub fn with_text(&self, text: String) -> Self {
        Self { text: text.into(), written_as: self.written_as }
    }
}

impl PartialEq for Cell {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

pub type Row = Vec<Option<Cell>>;

pub fn cells(rows: &[Row], column: usize) -> impl Iterator<Item = &Cell> {
    rows.iter().filter_map(move |row| row[column].as_ref())
}

pub struct Sample {
    pub name: String,
    /// After the table's own there may be one that numbers a stream's batches, which code doesn't see.
    pub columns: Vec<String>,
    /// Of its own columns.
    pub types: Rc<[Type]>,
    pub rows: Vec<Row>,
    json_format: Option<FileFormat>,
}

impl Sample {
    pub async fn of(name: &str, table: &Rc<Table>) -> Result<Self> {
        let fields = Vec::from_iter(table.fields.iter().filter(|field| field.is_own()));
        for (of, found, most) in [("rows", table.rows, MAX_ROWS), ("columns", fields.len(), MAX_COLUMNS)] {
            if found > most {
                return Err(ExerciseError::TooLarge { table: name.into(), of, found, most }.into());
            }
        }
        let cell = |field: &Field, row| {
            Some(Cell { text: field.cells.text(row)?.into(), written_as: field.cells.written_as(row) })
        };
        Ok(Self {
            name: name.into(),
            columns: fields.iter().map(|field| field.name.clone()).collect(),
            types: column_types(table).await?,
            rows: (0..table.rows).map(|row| fields.iter().map(|field| cell(field, row)).collect()).collect(),
            json_format: table.format.filter(|format| matches!(format, FileFormat::Json | FileFormat::JsonLines)),
        })
    }

    pub fn column_named(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|own| own.eq_ignore_ascii_case(name))
    }

    /// It has the sample's types, whichever Spark would infer from so few rows.
    pub fn table_of(&self, rows: &[Row]) -> Rc<Table> {
        let field = |(column, name): (usize, &String)| Field {
            origin: if column < self.types.len() { Origin::File } else { Origin::Computed },
            ..Field::text(name, Rc::new(Cells(rows.iter().map(|row| row[column].clone()).collect())))
        };
        let mut table = Table::new(self.columns.iter().enumerate().map(field).collect(), rows.len(), Vec::new());
        table.format = self.json_format;
        table.cache::<FixedTypes>().0.get_or_init(|| self.types.clone());
        Rc::new(table)
    }
}

struct Cells(Vec<Option<Cell>>);

impl Column for Cells {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.0[row].as_ref().map(|cell| Cow::Borrowed(&*cell.text))
    }

    fn written_as(&self, row: usize) -> ColumnType {
        self.0[row].as_ref().map_or(ColumnType::Text, |cell| cell.written_as)
    }
}
