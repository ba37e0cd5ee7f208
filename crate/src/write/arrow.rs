//! An Arrow IPC file. Columns that came from Arrow or Parquet keep their types, and the rest are text.

use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::cast::AsArray;
use arrow_array::*;
use arrow_ipc::writer::FileWriter;
use arrow_schema::{ArrowError, DataType, Schema};
use arrow_select::concat::concat;
use arrow_select::take::take;

use super::sheet::Sheet;
use crate::error::{FormatError, Result};
use crate::table::Field;
use crate::table::arrays::{Arrays, children};
use crate::table::block::with_texts;
use crate::table::column::ColumnType;
use crate::work::pause;

const CELLS_A_BATCH: usize = 1 << 18;

type Arrow<T> = std::result::Result<T, ArrowError>;

pub async fn write(sheet: &Sheet) -> Result<Vec<Vec<u8>>> {
    write_batches(sheet).await.map_err(|cause| FormatError::NotWritableAsArrow { cause: cause.to_string() }.into())
}

async fn write_batches(sheet: &Sheet) -> Arrow<Vec<Vec<u8>>> {
    let mut columns = Vec::new();
    for (index, field) in sheet.fields.iter().enumerate() {
        columns.push(match &field.arrays {
            Some(arrays) => Source::typed(arrays)?,
            None if index >= sheet.first_added => Source::Spelled(field, field.kind),
            None => Source::Spelled(field, ColumnType::Text),
        });
    }
    let schema_field = |(field, source): (&Field, &Source)| {
        Ok(match &field.arrays {
            Some(arrays) => arrays.declared.as_ref().clone().with_name(&field.name),
            None => arrow_schema::Field::new(&field.name, source.pick(&[])?.data_type().clone(), true),
        })
    };
    let schema = Arc::new(Schema::new(sheet.fields.iter().zip(&columns).map(schema_field).collect::<Arrow<Vec<_>>>()?));

    let (mut writer, mut parts) = (FileWriter::try_new(Vec::new(), &schema)?, Vec::new());
    let size = (CELLS_A_BATCH / columns.len()).max(64);
    for (index, rows) in sheet.rows.chunks(size).enumerate() {
        let pick = |(column, source): (usize, &Source)| source.pick(&sheet.places(column, rows));
        let arrays = columns.iter().enumerate().map(pick).collect::<Arrow<_>>()?;
        writer.write(&RecordBatch::try_new(schema.clone(), arrays)?)?;
        // A copy is no larger than it must be, and the next batch finds its room ready.
        parts.push(writer.get_ref().clone());
        writer.get_mut().clear();
        pause("Writing rows", index * size, sheet.rows.len()).await;
    }
    parts.push(writer.into_inner()?);
    Ok(parts)
}

enum Source<'a> {
    Spelled(&'a Field, ColumnType),
    /// The declared type, and the arrays, each with the row after its last.
    Typed(&'a DataType, Vec<(ArrayRef, usize)>),
}

impl<'a> Source<'a> {
    fn typed(arrays: &'a Arrays) -> Arrow<Self> {
        let data_type = arrays.declared.data_type();
        let (mut parts, mut row) = (vec![new_empty_array(data_type)], 0);
        while row < arrays.rows {
            let (part, _) = arrays.part_at(row).unwrap_or_else(|error| crate::error::abandon_call(error));
            row += part.len();
            parts.push(part);
        }
        // A file has one dictionary for each column, where its source may have had one for each batch.
        if has_dictionary(data_type) {
            parts = vec![joined(parts.iter().map(|part| as_declared(part, data_type)))?];
        }
        let with_ends = parts.into_iter().scan(0, |end, part| {
            *end += part.len();
            Some((part, *end))
        });
        Ok(Self::Typed(data_type, with_ends.collect()))
    }

    fn pick(&self, mut rows: &[u32]) -> Arrow<ArrayRef> {
        let (data_type, parts) = match self {
            Self::Spelled(field, kind) => return Ok(with_texts(&*field.cells, rows, |cells| spelled(cells, *kind))),
            Self::Typed(data_type, parts) => (data_type, parts),
        };
        let mut pieces = Vec::new();
        while pieces.is_empty() || !rows.is_empty() {
            let at = rows.first().map_or(0, |&first| parts.partition_point(|(_, end)| *end <= first as usize));
            let (part, end) = (&parts[at].0, parts[at].1);
            let span = (end - part.len()) as u32..end as u32;
            let own;
            (own, rows) = rows.split_at(rows.iter().take_while(|row| span.contains(row)).count());
            let indices = UInt32Array::from_iter_values(own.iter().map(|row| row - span.start));
            pieces.push(as_declared(&take(part, &indices, None)?, data_type));
        }
        joined(pieces.into_iter())
    }
}

fn joined(pieces: impl Iterator<Item = Arrow<ArrayRef>>) -> Arrow<ArrayRef> {
    let pieces = pieces.collect::<Arrow<Vec<_>>>()?;
    concat(&Vec::from_iter(pieces.iter().map(AsRef::as_ref)))
}

fn spelled(cells: &[Option<&str>], kind: ColumnType) -> ArrayRef {
    let cells = cells.iter().copied();
    match kind {
        ColumnType::Integer => Arc::new(Int64Array::from_iter(cells.map(|cell| cell?.parse().ok()))),
        ColumnType::Boolean => Arc::new(BooleanArray::from_iter(cells.map(|cell| Some(cell? == "true")))),
        _ => {
            let mut texts = StringBuilder::with_capacity(cells.len(), cells.clone().flatten().map(str::len).sum());
            texts.extend(cells);
            Arc::new(texts.finish())
        }
    }
}

fn has_dictionary(data_type: &DataType) -> bool {
    matches!(data_type, DataType::Dictionary(..))
        || children(data_type).iter().any(|child| has_dictionary(child.data_type()))
}

/// Turns views back into the declared type. Views that stay are compacted, or they would bring every row's bytes.
fn as_declared(array: &ArrayRef, declared: &DataType) -> Arrow<ArrayRef> {
    use DataType::*;
    Ok(match (array.data_type(), declared) {
        (Utf8View, Utf8) => Arc::new(StringArray::from_iter(array.as_string_view())),
        (Utf8View, LargeUtf8) => Arc::new(LargeStringArray::from_iter(array.as_string_view())),
        (Utf8View, _) => Arc::new(array.as_string_view().gc()),
        (BinaryView, Binary) => Arc::new(BinaryArray::from_iter(array.as_binary_view())),
        (BinaryView, LargeBinary) => Arc::new(LargeBinaryArray::from_iter(array.as_binary_view())),
        (BinaryView, _) => Arc::new(array.as_binary_view().gc()),
        _ if children(declared).is_empty() => array.clone(),
        _ => {
            let data = array.to_data();
            let restored = data.child_data().iter().zip(children(declared)).map(|(child, field)| {
                as_declared(&make_array(child.clone()), field.data_type()).map(|child| child.to_data())
            });
            let restored = restored.collect::<Arrow<_>>()?;
            make_array(data.into_builder().data_type(declared.clone()).child_data(restored).build()?)
        }
    })
}
