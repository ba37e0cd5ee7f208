//! Several files as one table. Columns meet by name, and a column that a file lacks is null there.

use std::rc::Rc;

use hashbrown::HashMap;

use super::ReadReport;
use super::limits::check_shape;
use crate::error::Result;
use crate::table::column::{Chunked, ColumnRef, Constant, Nulls};
use crate::table::{Field, Origin, Table, loose_name};

pub fn union(tables: Vec<Table>) -> Result<Table> {
    // For each column of the union, the field that each file has for it.
    let mut columns: Vec<Vec<Option<&Field>>> = Vec::new();
    let (mut exact, mut loose) = (HashMap::new(), HashMap::new());
    for (file, table) in tables.iter().enumerate() {
        let (known, new): (Vec<_>, Vec<_>) = table.fields.iter().partition(|field| exact.contains_key(&field.name));
        for field in known.into_iter().chain(new) {
            let named = exact.get(&field.name).or_else(|| loose.get(&loose_name(&field.name))).copied();
            let column = named.filter(|&column: &usize| columns[column][file].is_none()).unwrap_or_else(|| {
                exact.insert(field.name.clone(), columns.len());
                loose.insert(loose_name(&field.name), columns.len());
                columns.push(vec![None; tables.len()]);
                columns.len() - 1
            });
            columns[column][file] = Some(field);
        }
        check_shape(0, columns.len())?;
    }
    let mut fields: Vec<Field> = columns.iter().map(|parts| join(parts, &tables)).collect();

    let mut name = String::from("source");
    while loose.contains_key(&name) {
        name.insert(0, '_');
    }
    let sources =
        tables.iter().map(|table| (Rc::new(Constant(table.reports[0].name.clone())) as ColumnRef, table.rows));
    fields.push(Field { origin: Origin::FileName, ..Field::text(name, Chunked::join(sources)) });
    let rows = tables.iter().fold(0usize, |rows, table| rows.saturating_add(table.rows));
    let report = |(file, table): (usize, &Table)| {
        let lacked = columns.iter().zip(&fields).filter(|(parts, _)| parts[file].is_none());
        ReadReport { lacked_columns: lacked.map(|(_, field)| field.name.clone()).collect(), ..table.reports[0].clone() }
    };
    let reports = tables.iter().enumerate().map(report).collect();
    Ok(Table::new(fields, rows, reports))
}

/// A column whose type differs between files becomes text. Equal values, such as `7` and `7.0`, get one spelling.
fn join(parts: &[Option<&Field>], tables: &[Table]) -> Field {
    let first = parts.iter().flatten().next().expect("a column comes from some file");
    let same_type = parts.iter().flatten().all(|field| field.exact_type == first.exact_type);
    // Only the full build has typed columns.
    #[cfg(feature = "full")]
    let spelling = super::spelling::Spelling::of(&Vec::from_iter(
        parts.iter().zip(tables).filter_map(|(part, table)| Some(((*part)?, table))),
    ));
    let cells = Chunked::join(parts.iter().zip(tables).map(|(part, table)| {
        #[cfg(feature = "full")]
        if let Some((field, spelling)) = part.zip(spelling) {
            return (spelling.apply(field, table), table.rows);
        }
        (part.map_or_else(|| Rc::new(Nulls) as ColumnRef, |field| field.cells.clone()), table.rows)
    }));
    Field {
        #[cfg(feature = "full")]
        arrays: crate::table::arrays::Arrays::join(parts.iter().copied().zip(tables.iter().map(|table| table.rows))),
        #[cfg(feature = "full")]
        file_types: if same_type { Vec::new() } else { declared_types(parts).unwrap_or_default() },
        ..if same_type { Field { cells, ..(*first).clone() } } else { Field::text(&first.name, cells) }
    }
}

/// None if some file has the column as text.
#[cfg(feature = "full")]
fn declared_types(parts: &[Option<&Field>]) -> Option<Vec<arrow_schema::DataType>> {
    let types = parts.iter().flatten().map(|field| Some(field.arrays.as_ref()?.declared.data_type().clone()));
    let mut types: Vec<_> = types.collect::<Option<_>>()?;
    types.dedup();
    Some(types)
}
