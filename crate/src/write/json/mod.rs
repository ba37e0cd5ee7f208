//! An object for each row. Members that came from JSON are written as they came: in their order and their spelling,
//! and absent where they were absent.

mod typed;

use std::borrow::Cow;

use super::arrays::Built;
use super::column::{SheetColumn, Typing};
use super::pace::Pace;
use super::parts::Parts;
use super::sheet::Sheet;
use crate::error::Result;
use crate::expr::Type;
use crate::expr::json::quoted;
use crate::table::column::{Chunked, Column, ColumnRef, ColumnType};
use crate::values::json::scan::is_literal;

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Lines,
    Array,
}

pub async fn write(sheet: &Sheet, layout: Layout, out: &Parts) -> Result<()> {
    let [opening, separator, closing] = match layout {
        Layout::Lines => ["", "\n", if sheet.rows.is_empty() { "" } else { "\n" }],
        Layout::Array => ["[\n", ",\n", "\n]\n"],
    };
    let names = Vec::from_iter(sheet.names().map(quoted));
    let (mut pace, mut line, mut before) = (Pace::new("JSON", sheet.rows.len()), String::new(), "");
    out.push(opening.as_bytes());
    for rows in sheet.rows.chunks(sheet.block_size()) {
        let columns = sheet.columns.iter().map(|column| Members::of(column, rows)).collect::<Result<Vec<_>>>()?;
        let mut members = Vec::new();
        for row in 0..rows.len() {
            members.extend(columns.iter().zip(&names).filter_map(|(column, name)| Some((column.get(row)?, name))));
            members.sort_by_key(|((place, _), _)| *place);
            line.replace_range(.., std::mem::replace(&mut before, separator));
            line.push('{');
            for (index, ((_, value), name)) in members.drain(..).enumerate() {
                line.extend([if index > 0 { "," } else { "" }, name, ":", &value]);
            }
            line.push('}');
            out.push(line.as_bytes());
            pace.advance(1, line.len()).await?;
        }
    }
    out.push(closing.as_bytes());
    Ok(())
}

/// One column's cells in a block of rows.
enum Members {
    /// Each cell's text is its JSON.
    Typed(ColumnRef),
    Text(ColumnRef),
    AsWritten {
        cells: ColumnRef,
        may_be_absent: bool,
    },
}

/// Where a member stands that no JSON file gave a place.
const LAST: usize = usize::MAX;

impl Members {
    fn of(column: &SheetColumn, rows: &[u32]) -> Result<Self> {
        let (field, pieces) = match (&column.field.arrays, &column.typing) {
            (Some(arrays), _) => (arrays.declared.clone(), column.pieces(arrays, rows)?),
            (None, Typing::Declared(Type::String)) => return Ok(Self::Text(column.cells(rows)?)),
            (None, Typing::Declared(data_type)) => {
                let built = Built::new(&column.field, data_type.clone());
                (built.field()?, Vec::from_iter(built.array(rows, usize::MAX)?.map(|(array, _)| array)))
            }
            (None, typing) => {
                let may_be_absent = matches!(typing, Typing::ByCell { may_be_absent: true, .. });
                return Ok(Self::AsWritten { cells: column.cells(rows)?, may_be_absent });
            }
        };
        Ok(Self::Typed(Chunked::join(pieces.iter().map(|piece| (typed::as_json(&field, piece), piece.len())))))
    }

    /// The member's place in its object and its JSON, unless the object lacks it.
    fn get(&self, row: usize) -> Option<(usize, Cow<'_, str>)> {
        let json = match self {
            Self::Typed(cells) => cells.text(row),
            Self::Text(cells) => cells.text(row).map(|text| quoted(&text).into()),
            Self::AsWritten { cells, may_be_absent } => match (cells.json(row), *may_be_absent) {
                (Some((place, json)), _) => return Some((place, on_one_line(json))),
                (None, true) => Some(written(&**cells, row)?),
                (None, false) => written(&**cells, row),
            },
        };
        Some((LAST, json.unwrap_or("null".into())))
    }
}

fn written(cells: &dyn Column, row: usize) -> Option<Cow<'_, str>> {
    use ColumnType::*;
    let text = cells.text(row)?;
    Some(match cells.written_as(row) {
        Integer | Decimal | Float | Boolean if is_literal(&text) => text,
        Nested => on_one_line(&text).into_owned().into(),
        Timestamp => quoted(&text.replacen(' ', "T", 1)).into(),
        _ => quoted(&text).into(),
    })
}

/// No string in JSON holds a bare line end, so the space around one lies between values.
fn on_one_line(json: &str) -> Cow<'_, str> {
    match json.starts_with(['{', '[']) && json.contains(['\n', '\r']) {
        true => json.split(['\n', '\r']).map(str::trim_ascii).collect(),
        false => json.into(),
    }
}
