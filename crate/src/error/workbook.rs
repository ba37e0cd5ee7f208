//! What keeps a workbook from giving a table. The position's line is a row of the sheet.

use super::ErrorCode::{AmbiguousRows, BadRow, Empty, InvalidArgument, UnsupportedFormat};
use super::{Error, Wording};
use crate::words::{listed, quoted};

const SHEETS_NAMED: usize = 20;

#[derive(Debug, PartialEq)]
pub enum WorkbookError {
    Password,
    /// An xlsb file.
    Binary,
    OtherDocument,
    /// In the `sheet` that the user named, or in any.
    NoCells {
        sheet: Option<String>,
    },
    SeveralSheets(Vec<String>),
    UnknownSheet {
        name: String,
        names: Vec<String>,
    },
    /// `column` counts from 0.
    Uncalculated {
        column: u32,
    },
}

impl WorkbookError {
    pub(super) fn wording(&self, error: &Error) -> Wording {
        let list = |names: &[String]| listed(names.iter().take(SHEETS_NAMED).map(|name| quoted(name)), names.len());
        match self {
            Self::Password => UnsupportedFormat
                .says("This file is protected by a password. Save a copy without the password, and open that."),
            Self::Binary => UnsupportedFormat.says("This is an Excel binary workbook (.xlsb). Save it as .xlsx."),
            Self::OtherDocument => UnsupportedFormat.says(
                "This is a text document or a presentation, such as a Word file, and not a workbook. Copy its table \
                 and paste it here.",
            ),
            Self::NoCells { sheet: None } => Empty.says("The workbook is empty: no sheet has a filled cell."),
            Self::NoCells { sheet: Some(name) } => Empty.says(format!("The sheet {} is empty.", quoted(name))),
            Self::SeveralSheets(names) => AmbiguousRows
                .says(format!("Which sheet is the table? The workbook has data in {}.", list(names)))
                .advising("Set sheet to one of them."),
            Self::UnknownSheet { name, names } => {
                InvalidArgument.says(format!("The workbook has no sheet {}. It has {}.", quoted(name), list(names)))
            }
            Self::Uncalculated { column } => BadRow
                .says(format!(
                    "The formula in {}{} was saved without its value, as programs that don't calculate save it. Open \
                     the workbook in Excel or LibreOffice, recalculate it and save it again.",
                    letters(*column),
                    error.position().line.unwrap_or(1),
                ))
                .advising("To read such formulas as empty cells, set emptyFormulas to true."),
        }
    }
}

/// `A` to `Z`, then `AA`.
fn letters(column: u32) -> String {
    let before = (column / 26).checked_sub(1).map(letters).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}
