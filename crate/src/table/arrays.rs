//! A column's Arrow arrays, so that an export can write the type that the file had.

use std::rc::Rc;

use arrow_array::{ArrayRef, UInt32Array, new_null_array};
use arrow_schema::{DataType, FieldRef};
use arrow_select::take::take;

use super::column::ColumnType;
use super::lazy::Chunk;
use super::{Field, Table};
use crate::error::Result;

/// How many copies of a repeated value are made at a time.
const REPEATS: usize = 1 << 13;

#[derive(Clone)]
pub enum Part {
    Decoded(ArrayRef),
    /// An array of one row, and how many rows hold it.
    Repeated(ArrayRef, usize),
    InFile(Rc<Chunk>),
}

impl Part {
    fn rows(&self) -> usize {
        match self {
            Self::Decoded(array) => array.len(),
            Self::Repeated(_, rows) => *rows,
            Self::InFile(chunk) => chunk.rows(),
        }
    }
}

pub struct Arrays {
    /// As the file declares it. Parquet strings are held as views all the same.
    pub declared: FieldRef,
    /// Each after its first row.
    parts: Vec<(usize, Part)>,
    pub rows: usize,
}

impl Arrays {
    pub fn new(declared: FieldRef, parts: impl IntoIterator<Item = Part>) -> Self {
        let mut arrays = Self { declared, parts: Vec::new(), rows: 0 };
        for part in parts.into_iter().filter(|part| part.rows() > 0) {
            let first_row = arrays.rows;
            arrays.rows += part.rows();
            arrays.parts.push((first_row, part));
        }
        arrays
    }

    /// Columns end to end, each with its count of rows, if all have one type. An absent column is null.
    pub fn join<'a>(columns: impl Iterator<Item = (Option<&'a Field>, usize)> + Clone) -> Option<Rc<Self>> {
        let first = columns.clone().find_map(|(field, _)| field)?.arrays.as_ref()?;
        let data_type = first.declared.data_type();
        let mut parts = Vec::new();
        for (field, rows) in columns {
            match field.map(|field| field.arrays.as_ref()) {
                None => parts.push(Part::Repeated(new_null_array(data_type, 1), rows)),
                Some(Some(own)) if own.declared.data_type() == data_type => {
                    parts.extend(own.parts.iter().map(|(_, part)| part.clone()));
                }
                Some(_) => return None,
            }
        }
        Some(Rc::new(Self::new(first.declared.as_ref().clone().with_nullable(true).into(), parts)))
    }

    /// An array that holds `row`, and that array's first row. Rows in ascending order are decoded once, and not held.
    pub fn part_at(&self, row: usize) -> Result<(ArrayRef, usize)> {
        let (start, part) = &self.parts[self.parts.partition_point(|(start, _)| *start <= row) - 1];
        let (array, offset) = match part {
            Part::Decoded(array) => (array.clone(), 0),
            Part::Repeated(value, rows) => {
                let places = UInt32Array::from(vec![0; REPEATS.min(start + rows - row)]);
                (take(value, &places, None).expect("the array has a first row"), row - start)
            }
            Part::InFile(chunk) => chunk.array_at(row - start)?,
        };
        Ok((array, start + offset))
    }
}

impl Table {
    /// False if it is a typed file's column, and `lowercase` has a letter that no value of its type is spelled with.
    pub fn may_spell(&self, column: usize, lowercase: &str) -> bool {
        let field = &self.fields[column];
        let letters = match field.kind {
            _ if field.arrays.is_none() || self.reports.is_empty() => return true,
            ColumnType::Integer | ColumnType::Decimal => "-.",
            ColumnType::Float => "-.e inf nan",
            ColumnType::Timestamp | ColumnType::Date => "-:. day",
            _ => return true,
        };
        lowercase.chars().all(|letter| letter.is_ascii_digit() || letters.contains(letter))
    }
}

/// The fields that a type is made of.
pub fn children(data_type: &DataType) -> Vec<&FieldRef> {
    use DataType::*;
    match data_type {
        List(item) | LargeList(item) | ListView(item) | LargeListView(item) | FixedSizeList(item, _) | Map(item, _) => {
            vec![item]
        }
        Struct(members) => members.iter().collect(),
        Union(members, _) => members.iter().map(|(_, member)| member).collect(),
        RunEndEncoded(ends, values) => vec![ends, values],
        _ => Vec::new(),
    }
}
