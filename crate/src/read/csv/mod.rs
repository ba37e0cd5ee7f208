//! Delimited text. A table is the text itself plus an index; no cell is copied or converted.

mod cells;
mod head_start;
pub(super) mod layout;
mod misfits;
mod rows;
mod sample;
mod scan;
mod stretch;

use std::rc::Rc;

use super::text::{LineCounter, line_at};
use super::{FileFormat, ReadOptions, ReadReport, unique_names};
use crate::error::Result;
pub use crate::table::report::CsvReport;
use crate::table::{Field, Table};
use crate::work::{pause, sorted_by};
use cells::{CsvColumn, CsvIndex, Fields};
pub use head_start::HeadStart;
use rows::RowReader;

pub async fn read(text: String, options: &ReadOptions, head_start: HeadStart) -> Result<Table> {
    let (names, index, report) = find_rows(text, options, head_start).await?;
    let (rows, index) = (index.rows.len(), Rc::new(index));
    let field = |(column, name)| Field::text(name, Rc::new(CsvColumn(index.clone(), column)));
    let mut table = Table::new(unique_names(names).into_iter().enumerate().map(field).collect(), rows, vec![report]);
    table.records = Some(index);
    Ok(table)
}

/// What `skipLines` is for a file that starts with this text, unless that is a question.
#[cfg(feature = "full")]
pub fn lines_above_table(text: &str, options: &ReadOptions) -> Option<usize> {
    layout::find(text, options).ok().map(|layout| line_at(text, layout.first.start) - 1)
}

/// The names in the header, where the rows lie, and what was left out.
pub(super) async fn find_rows(
    text: String,
    options: &ReadOptions,
    head_start: HeadStart,
) -> Result<(Vec<String>, CsvIndex, ReadReport)> {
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
    let RowReader { layout, scanner, mut rows, .. } = reader;
    let lines = rows.spans.len() + usize::from(layout.header.is_some()) + rows.blank.count + rows.notes.len();
    let fields = Fields { text: &text, field_ends: &scanner.field_ends, dialect: layout.dialect };
    let footer_lines = rows.set_footer_aside(fields, layout.width, options).await?;
    let (names, mut left_out) = misfits::settle(&mut rows, fields, &layout, options)?;

    let mut report = ReadReport { blank: rows.blank, ..ReadReport::new(FileFormat::Csv) };
    report.beyond_spark = (names.len() > layout.width).then_some("some rows have more fields than the header");
    report.csv = Some(CsvReport {
        delimiter: layout.dialect.delimiter.into(),
        header: layout.header.is_some(),
        skip_lines: line_at(&text, layout.first.start) - 1,
        footer_lines,
        space_after_delimiter: layout.dialect.space_after_delimiter,
        backslash_escapes: layout.dialect.backslash_escapes,
        short_rows: rows.short_rows,
        notes: rows.notes.len(),
        trailing_delimiter: layout.trailing_delimiter,
        line_end: match rows.crlfs {
            0 => Some(if text[layout.first.end..].starts_with('\r') { "\r" } else { "\n" }),
            crlfs => (crlfs + usize::from(!text.ends_with(['\r', '\n'])) >= lines).then_some("\r\n"),
        },
    });
    left_out.append(&mut rows.notes);
    let mut lines = LineCounter::default();
    for [start, end] in sorted_by(&left_out, Ord::cmp) {
        report.set_aside(lines.line_at(&text, start as usize), &text[start as usize..end as usize]);
    }
    let text = report.text.insert(Rc::new(text)).clone();
    Ok((names, CsvIndex::new(text, scanner.field_ends, layout.dialect, rows.spans), report))
}
