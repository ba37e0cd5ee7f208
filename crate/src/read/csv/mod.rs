//! Delimited text. A table is the text itself plus an index; no cell is copied or converted.

mod cells;
mod head_start;
mod header;
mod layout;
mod notes;
mod rows;
mod sample;
mod scan;

use std::rc::Rc;

use serde::Serialize;
use ts_rs::TS;

use super::text::LineCounter;
use super::{ReadOptions, unique_names};
use crate::error::Result;
use crate::table::{Field, Table};
use crate::work::pause;
use cells::{CsvColumn, CsvIndex};
pub use head_start::HeadStart;
use rows::{RowReader, Rows};

/// The choices made in reading a CSV file. Each has an option of the same name.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CsvReport {
    pub delimiter: char,
    pub header: bool,
    pub skip_lines: usize,
    pub space_after_delimiter: bool,
    pub backslash_escapes: bool,
    /// Rows with too few fields, padded with nulls.
    pub short_rows: usize,
    /// How many of the lines set aside are comments, repeated headers or footers. `keepNotes` reads them as rows.
    pub notes: usize,
    /// What only generated jobs need to know.
    #[serde(skip)]
    pub trailing_delimiter: bool,
    #[serde(skip)]
    pub mixed_line_ends: bool,
}

pub async fn read(text: String, options: &ReadOptions, head_start: HeadStart) -> Result<Table> {
    let mut reader = head_start.or(RowReader::new(&text, text.len(), options)?);
    while !reader.scanner.is_done(&text) {
        if reader.scanner.position() > 0 {
            pause("Reading rows", reader.scanner.position(), text.len()).await;
        }
        reader.read_slice(&text)?;
        if let Some(corrected) = &reader.rows.correction {
            reader = RowReader::new(&text, text.len(), corrected)?;
        }
    }
    let RowReader { layout, scanner, rows: Rows { spans, mut report, mut short_rows, mut notes, crlfs, .. }, .. } =
        reader;
    let lines = spans.len() + usize::from(layout.header.is_some()) + report.blank.count + report.set_aside.count;
    let mixed_line_ends = crlfs > 0 && crlfs + usize::from(!text.ends_with(['\r', '\n'])) < lines;
    let skip_lines = LineCounter::default().line_at(&text, layout.start) - 1;
    let mut index = CsvIndex::new(text, scanner.field_ends, layout.dialect, spans);
    if options.keep_notes != Some(true) {
        let rows = notes::rows_above_footer(&index, layout.width, short_rows).await;
        short_rows -= (rows..index.row_count()).filter(|&row| layout.width > 1 && index.is_one_field(row)).count();
        notes += index.row_count() - rows;
        index.remove_from(rows, |line, text| report.set_aside(line, text));
    }
    report.csv = Some(CsvReport {
        delimiter: layout.dialect.delimiter.into(),
        header: layout.header.is_some(),
        skip_lines,
        space_after_delimiter: layout.dialect.space_after_delimiter,
        backslash_escapes: layout.dialect.backslash_escapes,
        short_rows,
        notes,
        trailing_delimiter: layout.trailing_delimiter,
        mixed_line_ends,
    });
    let (row_count, index) = (index.row_count(), Rc::new(index));
    let names = unique_names(layout.header.unwrap_or_else(|| vec![String::new(); layout.width]));
    let field = |(column, name)| Field::text(name, Rc::new(CsvColumn(index.clone(), column)));
    Ok(Table::new(names.into_iter().enumerate().map(field).collect(), row_count, vec![report]))
}
