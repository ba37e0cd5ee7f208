//! A table that is reached by name, or in a format that has its own names and types: it is read as we opened it.

use std::rc::Rc;

use super::Schema;
use super::options::Options;
use super::scan::{Cells, Column, Scan};
use crate::error::{Error, ReaderError, Result};
use crate::expr::Type;
use crate::expr::columns::stored_type;
use crate::table::Table;
use crate::values::nested::Shape;
use crate::work::sorted_by;

/// People give these to any reader, and only those of text look at them.
const OF_TEXT: &str = "header inferSchema sep delimiter multiLine quote escape mode encoding nullValue";

pub async fn read(table: &Rc<Table>, options: &Options<'_>, schema: Option<&Schema>) -> Result<Scan> {
    options.pass(OF_TEXT);
    // The sample stands for the feed if it has the feed's columns.
    if table.column_named("_change_type").is_some() {
        options.pass("readChangeFeed readChangeData endingVersion");
    }
    let columns = columns(table, options)?;
    let columns = match schema {
        Some(schema) => by_name(&columns, schema, table.rows, str::eq_ignore_ascii_case)?,
        None if columns.iter().any(|column| column.rule.cells == Cells::Json) => {
            // Partition columns stay at the end.
            let is_partition = |column: &&Column| table.folder.is_some() && column.rule.cells == Cells::Typed;
            let (own, partitions) =
                columns.split_at(columns.len() - columns.iter().rev().take_while(is_partition).count());
            [&as_in_json(own).await?, partitions].concat()
        }
        None => columns,
    };
    Ok(Scan::new(table, columns))
}

pub fn columns(table: &Rc<Table>, options: &Options) -> Result<Vec<Column>> {
    let (mut columns, of_cells) = (Column::all_of(table), options.of_cells()?);
    columns.iter_mut().for_each(|column| column.rule.options = of_cells.clone());
    Ok(columns)
}

/// In alphabetical order, and without those that hold only objects with no members.
pub async fn as_in_json(columns: &[Column]) -> Result<Vec<Column>> {
    let mut kept = Vec::new();
    for column in sorted_by(&Vec::from_iter(columns), |a, b| a.name.encode_utf16().cmp(b.name.encode_utf16())) {
        let first = (0..column.holder.rows).find_map(|row| column.stored().cells.text(row)).unwrap_or_default();
        let mut shape = Shape::default();
        let may_be_hollow = shape.learn(&first) && (shape.is_hollow() || shape == Shape::List(Box::default()));
        let is_hollow = |own: &Type| matches!(own, Type::Struct(members) if members.is_empty());
        if !(may_be_hollow && column.typed().await?.data_type.contains(&is_hollow)) {
            kept.push(column.clone());
        }
    }
    Ok(kept)
}

/// A column that the table lacks is null.
pub fn by_name(
    columns: &[Column],
    schema: &Schema,
    rows: usize,
    is_same: fn(&str, &str) -> bool,
) -> Result<Vec<Column>> {
    let find = |(name, wanted): &(String, Type)| {
        let exact = columns.iter().find(|column| column.name == *name);
        let Some(column) = exact.or_else(|| columns.iter().find(|column| is_same(&column.name, name))) else {
            return Ok(Column::of_nulls(name, wanted, rows));
        };
        let own = stored_type(column.stored());
        // Spark's readers widen a few types and fail on others, by rules that differ for each format.
        if column.rule.cells == Cells::Typed && own != *wanted && !(own.is_whole() && wanted.bits() > own.bits()) {
            let [own, wanted] = [&own, wanted].map(Type::to_string);
            return Err(Error::new(ReaderError::OtherType { column: name.clone(), own, wanted }));
        }
        Ok(column.clone().with_type(name, wanted))
    };
    schema.iter().map(find).collect()
}
