//! An Excel workbook. Text is written as text, so no cell is a formula or a link.

mod cell;
mod survey;

use hashbrown::HashMap;
use rust_xlsxwriter::{Format, FormatBorder, Workbook, Worksheet, XlsxError};

use super::pace::Pace;
use super::parts::Parts;
use super::sheet::Sheet;
use crate::error::{Error, ExportError, Result};
use cell::{Cell, Look};
use survey::Survey;

const FORMAT: &str = "an Excel workbook";
/// Below the header. Further rows go to further sheets.
const MAX_ROWS: usize = (1 << 20) - 1;
const MAX_COLUMNS: usize = 1 << 14;
const MAX_CELL_LENGTH: usize = 32_767;
/// The XML around a cell's value.
const BYTES_A_CELL: usize = 30;

/// Each sheet has its name. Where two have a column in one place, it is the same column.
pub async fn write(sheets: &[(&str, Sheet)], out: &Parts) -> Result<()> {
    let total_rows = sheets.iter().map(|(_, sheet)| sheet.rows.len()).sum();
    let mut surveys = Vec::new();
    let mut pace = Pace::new(FORMAT, total_rows).in_stage("Measuring columns");
    for (_, sheet) in sheets {
        survey(sheet, &mut surveys, &mut pace).await?;
    }

    let mut workbook = Workbook::new();
    workbook.set_zip_compression_level(2).save_to_writer_start(out.clone()).map_err(refused)?;
    let mut writer = Writer { surveys, formats: HashMap::new(), pace: Pace::new(FORMAT, total_rows) };
    for (name, sheet) in sheets {
        let pages = sheet.rows.chunks(MAX_ROWS).chain(sheet.rows.is_empty().then_some(&[][..]));
        for (number, rows) in (1..).zip(pages) {
            let page = workbook.add_worksheet_with_streaming().map_err(refused)?;
            page.set_name(if number == 1 { name.to_string() } else { format!("{name} {number}") }).map_err(refused)?;
            writer.write_header(page, sheet, rows.len()).map_err(refused)?;
            writer.write_rows(page, sheet, rows).await?;
        }
    }
    workbook.save_to_writer_finish().map_err(refused)
}

fn refused(cause: XlsxError) -> Error {
    ExportError::not_writable(FORMAT, cause)
}

/// Also refuses what Excel can't hold, before the slow work begins.
async fn survey(sheet: &Sheet, surveys: &mut Vec<Survey>, pace: &mut Pace) -> Result<()> {
    if sheet.columns.len() > MAX_COLUMNS {
        return Err(ExportError::TooManyColumnsForExcel { columns: sheet.columns.len(), limit: MAX_COLUMNS }.into());
    }
    sheet.names().try_for_each(|name| check_length(name, name, None))?;
    surveys.extend(sheet.columns.iter().skip(surveys.len()).map(Survey::new));
    for rows in sheet.rows.chunks(sheet.block_size()) {
        let columns = sheet.cells(rows)?;
        for (place, &row) in rows.iter().enumerate() {
            let mut bytes = BYTES_A_CELL;
            for ((cells, survey), name) in columns.iter().zip(&mut *surveys).zip(sheet.names()) {
                let Some(text) = cells.text(place).filter(|text| !text.is_empty()) else { continue };
                check_length(&text, name, Some(row as usize))?;
                survey.note(&text, &**cells, place);
                bytes += BYTES_A_CELL + text.len();
            }
            pace.advance(1, bytes).await?;
        }
    }
    Ok(())
}

fn check_length(text: &str, column: &str, row: Option<usize>) -> Result<()> {
    let length = if text.len() > MAX_CELL_LENGTH { text.encode_utf16().count() } else { 0 };
    if length > MAX_CELL_LENGTH {
        let (column, limit) = (column.into(), MAX_CELL_LENGTH);
        return Err(ExportError::CellTooLongForExcel { column, row, length, limit }.into());
    }
    Ok(())
}

struct Writer {
    surveys: Vec<Survey>,
    formats: HashMap<Look, Format>,
    pace: Pace,
}

type Written = std::result::Result<(), XlsxError>;

impl Writer {
    fn format(&mut self, look: Look) -> &Format {
        self.formats.entry(look).or_insert_with(|| Format::new().set_num_format(look.number_format()))
    }

    fn write_header(&mut self, page: &mut Worksheet, sheet: &Sheet, rows: usize) -> Written {
        page.set_freeze_panes(1, 0)?.set_used_range(0, 0, rows as u32, sheet.columns.len().saturating_sub(1) as u16)?;
        for column in 0..sheet.columns.len() {
            let (width, look) = (self.surveys[column].width(), self.surveys[column].look());
            page.set_column_width(column as u16, width)?.set_column_format(column as u16, self.format(look))?;
        }
        let bold = self.format(Look::Text).clone().set_bold().set_border_bottom(FormatBorder::Thin);
        (0..).zip(sheet.names()).try_for_each(|(at, name)| page.write_string_with_format(0, at, name, &bold).map(drop))
    }

    async fn write_rows(&mut self, page: &mut Worksheet, sheet: &Sheet, rows: &[u32]) -> Result<()> {
        let mut line = 0;
        for rows in rows.chunks(sheet.block_size()) {
            let columns = sheet.cells(rows)?;
            for place in 0..rows.len() {
                let mut bytes = BYTES_A_CELL;
                line += 1;
                for (column, cells) in columns.iter().enumerate() {
                    let Some(text) = cells.text(place).filter(|text| !text.is_empty()) else { continue };
                    let cell = self.surveys[column].cell(&text, &**cells, place);
                    self.write_cell(page, line, column as u16, cell, &text).map_err(refused)?;
                    bytes += BYTES_A_CELL + text.len();
                }
                self.pace.advance(1, bytes).await?;
            }
        }
        Ok(())
    }

    /// A cell without a format takes its column's, which is quicker than to look one up.
    fn write_cell(&mut self, page: &mut Worksheet, row: u32, column: u16, cell: Cell, text: &str) -> Written {
        let is_unusual = cell.look() != self.surveys[usize::from(column)].look();
        let written = match (cell, is_unusual.then(|| self.format(cell.look()))) {
            (Cell::Text, None) => page.write_string(row, column, text),
            (Cell::Text, Some(format)) => page.write_string_with_format(row, column, text, format),
            (Cell::Boolean(flag), None) => page.write_boolean(row, column, flag),
            (Cell::Boolean(flag), Some(format)) => page.write_boolean_with_format(row, column, flag, format),
            (Cell::Number(number, _), None) => page.write_number(row, column, number),
            (Cell::Number(number, _), Some(format)) => page.write_number_with_format(row, column, number, format),
        };
        written.map(drop)
    }
}
