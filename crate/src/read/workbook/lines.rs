//! Where a sheet's table lies, by the rules of CSV files. Each row of the sheet is the line of the same number.

use super::cell::Content;
use super::sheet::{Cell, Sheet};
use crate::error::{Error, Result, WorkbookError};
use crate::read::bounds::lines_to_end;
use crate::read::csv::{self, HeadStart};
use crate::read::limits::{Budget, check_shape};
use crate::read::question::about_line;
use crate::read::text::LineCounter;
use crate::read::{FileFormat, Lines, ReadOptions, ReadReport};
use crate::table::bytes::holds_any;
use crate::table::report::WorkbookReport;
use crate::work::{SLICE, pause};

/// As many rows as the search for a header looks at.
const TOP_ROWS: usize = 500;

/// The sheet's rows and columns that a table takes.
pub struct Place {
    pub header: Option<u32>,
    pub rows: Vec<u32>,
    pub columns: Vec<u32>,
}

pub async fn find_table(
    sheet: &Sheet,
    sheets: Vec<String>,
    given: &ReadOptions,
    budget: &Budget,
) -> Result<(Place, ReadReport)> {
    let mut options = ReadOptions {
        delimiter: Some(','),
        space_after_delimiter: Some(false),
        backslash_escapes: Some(false),
        ..given.clone()
    };
    // A title may stand in the table's margin, so the columns are known only once the first line is. If that is in
    // doubt, the whole text raises the question.
    let top = write(sheet, TOP_ROWS, 0, &sheet.columns_from(0), budget).await?;
    options.skip_lines = csv::lines_above_table(&top, &options).or(given.skip_lines);
    let first_row = options.skip_lines.map_or(0, |lines| lines as u32);
    let columns = sheet.columns_from(first_row);
    check_shape(0, columns.len())?;

    let text = write(sheet, usize::MAX, first_row, &columns, budget).await?;
    let (_, index, mut report) = csv::find_rows(text, &options, HeadStart::GivenUp).await?;
    let (text, csv) = report.text.take().zip(report.csv.take()).expect("a CSV file has both");
    let mut counter = LineCounter::default();
    let rows = Vec::from_iter(index.rows.iter().map(|&[start, _]| counter.line_at(&text, start as usize) as u32 - 1));
    let in_table = |test: fn(Content) -> bool| {
        let found = sheet.rows().filter_map(move |cells| cells.iter().find(|cell| test(cell.content)));
        found.filter_map(|cell| Some((cell, rows.binary_search(&cell.row).ok()?)))
    };
    let uncalculated = in_table(|content| content == Content::Uncalculated).next();
    if let Some((cell, at)) = uncalculated.filter(|_| given.empty_formulas != Some(true)) {
        return Err(no_value(cell, &text, index.rows[at][0] as usize, at > 0 && at + 1 == rows.len()));
    }
    let mut rounded_numbers = Lines::default();
    in_table(Content::is_rounded).for_each(|(cell, _)| rounded_numbers.add(|| cell.row as usize + 1));

    report.format = FileFormat::Workbook;
    report.sheet = Some(sheet.name.clone());
    report.beyond_spark = Some("the rows are in a workbook");
    report.workbook = Some(WorkbookReport {
        sheets,
        header: csv.header,
        skip_lines: csv.skip_lines,
        footer_lines: csv.footer_lines,
        notes: csv.notes,
        rounded_numbers,
    });
    Ok((Place { header: csv.header.then_some(csv.skip_lines as u32), rows, columns }, report))
}

/// The question about a formula without a value, in the line at `start`. In the last row it is likely a total.
fn no_value(cell: &Cell, text: &str, start: usize, is_last_row: bool) -> Error {
    let question = about_line(WorkbookError::Uncalculated { column: cell.column }.into(), text, start);
    let as_empty = ReadOptions { empty_formulas: Some(true), ..ReadOptions::default() };
    let as_footer = ReadOptions { footer_lines: Some(lines_to_end(text, start)), ..ReadOptions::default() };
    let question = if is_last_row { question.or_read("That line is a footer", as_footer) } else { question };
    question.or_read("Read such formulas as empty cells", as_empty)
}

/// The first `count` filled rows. From `first_row` on each has a field for each of the `columns`.
async fn write(sheet: &Sheet, count: usize, first_row: u32, columns: &[u32], budget: &Budget) -> Result<String> {
    let (mut text, mut line, mut fields) = (String::new(), 0, Vec::<Option<&Cell>>::new());
    let (mut done, mut work) = (0, 0);
    for cells in sheet.rows().take(count) {
        let row = cells[0].row;
        fields.clear();
        if row < first_row {
            fields.extend(cells.iter().map(Some));
        } else {
            fields.resize(columns.len(), None);
            cells.iter().for_each(|cell| fields[columns.partition_point(|&column| column < cell.column)] = Some(cell));
        }
        budget.check(text.len() as u64 + u64::from(row - line))?;
        text.extend((line..row).map(|_| '\n'));
        for (at, cell) in fields.iter().enumerate() {
            text.extend((at > 0).then_some(','));
            let start = text.len();
            cell.inspect(|cell| cell.content.spell(&sheet.texts, &mut text));
            if holds_any(&text.as_bytes()[start..], *b",\"\r\n") {
                let field = text.split_off(start).replace(['\r', '\n'], " ").replace('"', "\"\"");
                text.extend(["\"", &field, "\""]);
            } else if cell.is_some_and(|cell| cell.content == Content::Uncalculated) {
                // A row of nothing else is no blank line.
                text.push_str("\"\"");
            }
        }
        (line, done, work) = (row, done + cells.len(), work + fields.len());
        if work >= SLICE {
            work = 0;
            pause("Finding the table", done, sheet.cells.len()).await;
        }
    }
    Ok(text)
}
