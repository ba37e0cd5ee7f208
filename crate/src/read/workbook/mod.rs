//! One sheet of an xlsx, xls or ods workbook.
//!
//! A format's reader gives each sheet's filled cells. `lines` writes them out as CSV, a line to a row, so that the
//! rules of CSV files say where the table lies. `columns` then takes the table from the cells, which know their kinds.

mod cell;
mod choice;
mod columns;
mod lines;
mod ods;
mod package;
mod sheet;
mod xls;
mod xlsx;

use std::fmt::Display;

use super::ReadOptions;
use super::limits::Budget;
use crate::error::{Error, FormatError, Result, WorkbookError};
use crate::table::Table;
use cell::Content;
use choice::SheetChoice;
use package::Package;

const OFFICE_MANIFEST: &str = "[Content_Types].xml";
const OPEN_MANIFEST: &str = "META-INF/manifest.xml";

/// Whether a zip with these entries is one document, and no folder. `read` names those that are no workbooks.
pub fn is_workbook(entries: impl IntoIterator<Item = impl AsRef<str>>) -> bool {
    entries.into_iter().any(|name| [OFFICE_MANIFEST, OPEN_MANIFEST].contains(&name.as_ref()))
}

pub async fn read(bytes: &[u8], options: &ReadOptions, budget: &mut Budget) -> Result<Table> {
    let mut choice = SheetChoice::new(options.sheet.as_deref());
    if bytes.starts_with(b"PK") {
        let package = Package::open(bytes)?;
        match () {
            () if package.has("workbook.bin") => return Err(WorkbookError::Binary.into()),
            () if package.has(OFFICE_MANIFEST) => xlsx::read(bytes, package, &mut choice, budget).await?,
            () => ods::read(package, &mut choice, budget).await?,
        }
    } else {
        xls::read(bytes, &mut choice, budget).await?;
    }
    let (sheet, names) = choice.settle()?;
    budget.check(sheet.bytes())?;
    budget.spend(sheet.texts.len() as u64)?;
    let found = lines::find_table(&sheet, names, options, budget).await;
    let (place, report) = found.map_err(|error| error.in_sheet(&sheet.name))?;
    budget.spend(place.rows.len() as u64 * (place.columns.len() * size_of::<Content>()) as u64)?;
    Ok(Table::new(columns::build(sheet, &place).await, place.rows.len(), vec![report]))
}

fn damaged(cause: impl Display) -> Error {
    FormatError::Damaged { format: "workbook", cause: cause.to_string() }.into()
}
