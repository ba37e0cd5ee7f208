//! Arrays as JSON, in the spellings that Spark's JSON reader takes back into their types.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, ListLikeArray};
use arrow_schema::{DataType, Field};
use base64::prelude::{BASE64_STANDARD, Engine};

use crate::expr::json::quoted;
use crate::read::arrow::{cells, column_type, is_uuid, plain_type};
use crate::table::column::{ColumnRef, ColumnType, Value, respelled};
use crate::write::column::spelled;

/// Cells whose text is their JSON.
pub fn as_json(field: &Field, array: &ArrayRef) -> ColumnRef {
    match array.data_type() {
        DataType::List(item) => lists(item, array.as_list::<i32>().clone()),
        DataType::LargeList(item) => lists(item, array.as_list::<i64>().clone()),
        DataType::ListView(item) => lists(item, array.as_list_view::<i32>().clone()),
        DataType::LargeListView(item) => lists(item, array.as_list_view::<i64>().clone()),
        DataType::FixedSizeList(item, _) => lists(item, array.as_fixed_size_list().clone()),
        DataType::Struct(fields) => {
            let members = fields.iter().zip(array.as_struct().columns());
            let members = Vec::from_iter(members.map(|(field, own)| (quoted(field.name()), as_json(field, own))));
            let count = members.len();
            let member = move |row, at: usize| format!("{}:{}", members[at].0, or_null(&members[at].1, row));
            bracketed(array, ['{', '}'], Box::new(move |_| 0..count), Box::new(member))
        }
        DataType::Map(..) => {
            let map = array.as_map().clone();
            let (keys, values) = (cells::of(map.keys()), as_json(map.entries_fields().1, map.values()));
            let entry = move |_, at| format!("{}:{}", quoted(&keys.text(at).unwrap_or_default()), or_null(&values, at));
            let entries = move |row: usize| map.offsets()[row] as usize..map.offsets()[row + 1] as usize;
            bracketed(array, ['{', '}'], Box::new(entries), Box::new(entry))
        }
        other => {
            scalars(cells::of_field(field, array), if is_uuid(field) { &DataType::Utf8 } else { plain_type(other) })
        }
    }
}

fn scalars(cells: ColumnRef, data_type: &DataType) -> ColumnRef {
    match column_type(data_type) {
        ColumnType::Integer | ColumnType::Decimal | ColumnType::Boolean => cells,
        ColumnType::Float => respelled(&cells, |text| match &*text {
            "NaN" => "\"NaN\"".into(),
            "inf" => "\"Infinity\"".into(),
            "-inf" => "\"-Infinity\"".into(),
            _ => text,
        }),
        ColumnType::Timestamp => {
            let zone = if matches!(data_type, DataType::Timestamp(_, Some(_))) { "Z" } else { "" };
            respelled(&cells, move |text| format!("\"{}{zone}\"", text.replacen(' ', "T", 1)).into())
        }
        ColumnType::Binary => spelled(move |row| match cells.value(row) {
            Value::Bytes(bytes) => Some(quoted(&BASE64_STANDARD.encode(bytes))),
            _ => None,
        }),
        _ => respelled(&cells, |text| quoted(&text).into()),
    }
}

fn or_null(cells: &ColumnRef, row: usize) -> String {
    cells.text(row).map_or("null".into(), String::from)
}

fn lists(item: &Field, lists: impl ListLikeArray + Clone + 'static) -> ColumnRef {
    let (items, own) = (as_json(item, lists.values()), lists.clone());
    bracketed(
        &lists,
        ['[', ']'],
        Box::new(move |row| own.element_range(row)),
        Box::new(move |_, at| or_null(&items, at)),
    )
}

/// `parts` numbers the parts of a row's value, and `spell` is given the row and such a number.
fn bracketed(
    array: &dyn Array,
    [opening, closing]: [char; 2],
    parts: Box<dyn Fn(usize) -> Range<usize>>,
    spell: Box<dyn Fn(usize, usize) -> String>,
) -> ColumnRef {
    let nulls = array.nulls().cloned();
    spelled(move |row| {
        let inside = || Vec::from_iter(parts(row).map(|part| spell(row, part))).join(",");
        cells::is_valid(&nulls, row).then(|| format!("{opening}{}{closing}", inside()))
    })
}
