//! Excel 97 to 2003. calamine reads such a file whole, which its 65,536 rows a sheet keep short.

use std::io::Cursor;

use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Xls, XlsError, XlsOptions};

use super::cell::Content;
use super::choice::SheetChoice;
use super::damaged;
use crate::error::{Error, FileError, Result, WorkbookError};
use crate::read::limits::Budget;

pub async fn read(bytes: &[u8], choice: &mut SheetChoice<'_>, budget: &Budget) -> Result<()> {
    let mut options = XlsOptions::default();
    // It holds each sheet's whole rectangle, and gives a copy.
    options.max_cells = budget.left() / (2 * size_of::<Data>());
    let mut book = Xls::new_with_options(Cursor::new(bytes), options).map_err(|error| refusal(error, bytes))?;
    let mut entries = book.sheets_metadata().to_vec();
    entries.retain(|entry| entry.typ == SheetType::WorkSheet);
    for (at, entry) in entries.iter().enumerate() {
        let Some(mut sheet) = choice.meet(&entry.name, entry.visible != SheetVisible::Visible) else { continue };
        sheet.pause(budget, at, entries.len()).await?;
        let values = book.worksheet_range(&entry.name).map_err(damaged)?;
        let formulas = book.worksheet_formula(&entry.name).map_err(damaged)?;
        let has_formula = |place| formulas.get_value(place).is_some_and(|formula| !formula.is_empty());
        let (top, left) = values.start().unwrap_or_default();
        let cells = values.used_cells().map(|(row, column, value)| ((top + row as u32, left + column as u32), value));
        // xlwt saves an empty text for every formula.
        let is_calculated = cells.clone().any(|(place, value)| has_formula(place) && *value != "");
        for (place, value) in cells {
            let content = sheet.content(&borrowed(value), book.has_1904_epoch());
            sheet.add(place, if !is_calculated && has_formula(place) { Some(Content::Uncalculated) } else { content });
        }
        sheet.add_merges(book.merge_cells_by_sheet_name(&entry.name).map_err(damaged)?);
        choice.offer(sheet);
    }
    Ok(())
}

fn borrowed(value: &Data) -> DataRef<'_> {
    match value {
        Data::Empty => DataRef::Empty,
        Data::Int(number) => DataRef::Int(*number),
        Data::Float(number) => DataRef::Float(*number),
        Data::Bool(flag) => DataRef::Bool(*flag),
        Data::DateTime(at) => DataRef::DateTime(*at),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => DataRef::SharedString(text),
        Data::Error(error) => DataRef::Error(error.clone()),
    }
}

/// Other Office files come in the same container, as does an xlsx file with a password. Each has its own stream.
fn refusal(error: XlsError, bytes: &[u8]) -> Error {
    let has_stream = |name: &str| {
        memchr::memmem::find(bytes, &Vec::from_iter(name.encode_utf16().flat_map(u16::to_le_bytes))).is_some()
    };
    match error {
        XlsError::Password => WorkbookError::Password.into(),
        XlsError::CellLimitExceeded { .. } => FileError::TooManyBytes.into(),
        _ if has_stream("EncryptedPackage") => WorkbookError::Password.into(),
        _ if ["WordDocument", "PowerPoint Document"].into_iter().any(has_stream) => WorkbookError::OtherDocument.into(),
        error => damaged(error),
    }
}
