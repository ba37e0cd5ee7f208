//! An object for each row. Members that came from JSON are written as they came: in their order and their spelling,
//! and absent where they were absent.

mod typed;

use std::borrow::Cow;

use wide::u8x16;

use super::arrays::Built;
use super::column::{SheetColumn, Typing};
use super::pace::Pace;
use super::parts::Parts;
use super::sheet::Sheet;
use super::text_buffer::{TextBuffer, Texts};
use crate::error::Result;
use crate::expr::Type;
use crate::expr::json::quoted;
use crate::table::bytes::any_of;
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
    let names = Vec::from_iter(sheet.names().map(|name| format!(",{}:", quoted(name))));
    let (mut pace, mut buffer, mut before) = (Pace::new("JSON", sheet.rows.len()), TextBuffer::new(out), "");
    buffer.push(opening);
    for rows in sheet.rows.chunks(sheet.block_size()) {
        let columns = sheet.columns.iter().map(|column| Members::of(column, rows)).collect::<Result<Vec<_>>>()?;
        let texts = Vec::from_iter(columns.iter().map(|members| members.texts(rows.len())));
        let is_in_order = !columns.iter().any(|members| matches!(members, Members::AsWritten { .. }));
        let mut members = Vec::new();
        let write_row = |row| {
            buffer.push(std::mem::replace(&mut before, separator));
            let all = columns.iter().zip(&texts).zip(&names);
            let found = all.filter_map(|((column, texts), name)| Some((&**name, column.get(texts, row)?)));
            if is_in_order {
                return write_object(found, &mut buffer);
            }
            members.extend(found);
            members.sort_by_key(|(_, member)| member.place);
            write_object(members.drain(..), &mut buffer)
        };
        pace.each_row(rows.len(), write_row).await?;
    }
    buffer.push(closing);
    buffer.flush();
    Ok(())
}

struct Member<'a> {
    /// In its object.
    place: usize,
    text: Cow<'a, str>,
    /// Otherwise the text is JSON.
    needs_quotes: bool,
}

/// Each name comes between a comma and a colon. Returns about how long the object is.
#[inline(never)]
fn write_object<'a>(members: impl Iterator<Item = (&'a str, Member<'a>)>, buffer: &mut TextBuffer) -> usize {
    let is_escaped = |lanes: u8x16| any_of(lanes, *b"\"\\") | lanes.min(u8x16::splat(0x1f)).simd_eq(lanes);
    let mut bytes = 0;
    buffer.push_byte(b'{');
    for (name, Member { text, needs_quotes, .. }) in members {
        buffer.push(if bytes == 0 { &name[1..] } else { name });
        bytes += name.len() + text.len();
        if !needs_quotes {
            buffer.push(&text);
            continue;
        }
        buffer.push_byte(b'"');
        if buffer.push_if_plain(&text, is_escaped) {
            buffer.push_byte(b'"');
        } else {
            let escaped = quoted(&text);
            buffer.push(&escaped[1..]);
            bytes += escaped.len() - text.len();
        }
        bytes += 2;
    }
    buffer.push_byte(b'}');
    bytes + 2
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
                let cells = column.cells(rows)?;
                let is_text = |row| cells.json(row).is_none() && cells.written_as(row) == ColumnType::Text;
                let is_plain = !may_be_absent && (0..rows.len()).all(is_text);
                return Ok(if is_plain { Self::Text(cells) } else { Self::AsWritten { cells, may_be_absent } });
            }
        };
        Ok(Self::Typed(Chunked::join(pieces.iter().map(|piece| (typed::as_json(&field, piece), piece.len())))))
    }

    fn texts(&self, rows: usize) -> Texts<'_> {
        match self {
            Self::Typed(cells) | Self::Text(cells) => Texts::of(&**cells, rows),
            Self::AsWritten { cells, .. } => Texts::OneByOne(&**cells),
        }
    }

    /// None if the row's object lacks it.
    #[inline(always)]
    fn get<'a>(&'a self, texts: &'a Texts<'_>, row: usize) -> Option<Member<'a>> {
        let (place, text) = match self {
            Self::Typed(_) | Self::Text(_) => (LAST, texts.get(row)),
            Self::AsWritten { cells, may_be_absent } => match (cells.json(row), *may_be_absent) {
                (Some((place, json)), _) => (place, Some(on_one_line(json))),
                (None, true) => (LAST, Some(written(&**cells, row)?)),
                (None, false) => (LAST, written(&**cells, row)),
            },
        };
        let needs_quotes = text.is_some() && matches!(self, Self::Text(_));
        Some(Member { place, text: text.unwrap_or("null".into()), needs_quotes })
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
