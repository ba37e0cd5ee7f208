//! A column's arrays, kept so that an export can write the type that the file had.

use std::rc::Rc;

use arrow_array::{ArrayRef, new_null_array};
use arrow_schema::FieldRef;

use super::Field;

pub struct Arrays {
    /// As the file declares it. Parquet strings are held as views all the same.
    pub declared: FieldRef,
    pub parts: Vec<ArrayRef>,
}

impl Arrays {
    /// Columns end to end, each with its count of rows, if all have one type. An absent column is null.
    pub fn join<'a>(columns: impl Iterator<Item = (Option<&'a Field>, usize)> + Clone) -> Option<Rc<Self>> {
        let first = columns.clone().find_map(|(field, _)| field)?.arrays.as_ref()?;
        let data_type = first.declared.data_type();
        let mut parts = Vec::new();
        for (field, rows) in columns {
            match field.map(|field| field.arrays.as_ref()) {
                None => parts.push(new_null_array(data_type, rows)),
                Some(Some(own)) if own.declared.data_type() == data_type => parts.extend_from_slice(&own.parts),
                Some(_) => return None,
            }
        }
        Some(Rc::new(Self { declared: first.declared.as_ref().clone().with_nullable(true).into(), parts }))
    }
}
