//! Delimited text. A table is the text itself plus an index; no cell is copied or converted.

mod cells;
mod layout;
mod sample;
mod scan;

use std::rc::Rc;

use serde::Serialize;
use ts_rs::TS;

use super::text::{LineCounter, is_second_half_of_crlf};
use super::{FileFormat, ReadOptions, ReadReport, limits, unique_names};
use crate::error::{ErrorCode, Result};
use crate::table::{Field, Table};
use crate::work::pause;
use cells::{CsvColumn, CsvIndex, Fields};
use layout::Layout;
use scan::{Quoting, Record, Scanner};

const SLICE_BYTES: usize = 1 << 18;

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
    /// What only generated jobs need to know.
    #[serde(skip)]
    pub trailing_delimiter: bool,
    #[serde(skip)]
    pub mixed_line_ends: bool,
}

pub async fn read(text: String, options: &ReadOptions) -> Result<Table> {
    let mut layout = layout::find(&text, options)?;
    limits::check_shape(0, layout.width)?;
    let mut rows = Rows::read(&text, &layout, options).await?;
    if rows.lacks_a_space {
        let options = ReadOptions { space_after_delimiter: Some(false), ..options.clone() };
        layout = layout::find(&text, &options)?;
        rows = Rows::read(&text, &layout, &options).await?;
    }
    let Rows { spans, field_ends, mut report, short_rows, crlfs, .. } = rows;
    let lines = spans.len() + usize::from(layout.header.is_some()) + report.blank.count + report.set_aside.count;
    report.csv = Some(CsvReport {
        delimiter: layout.dialect.delimiter.into(),
        header: layout.header.is_some(),
        skip_lines: LineCounter::default().line_at(&text, layout.start) - 1,
        space_after_delimiter: layout.dialect.space_after_delimiter,
        backslash_escapes: layout.dialect.backslash_escapes,
        short_rows,
        trailing_delimiter: layout.trailing_delimiter,
        mixed_line_ends: crlfs > 0 && crlfs + usize::from(!text.ends_with(['\r', '\n'])) < lines,
    });
    let row_count = spans.len();
    let index = CsvIndex::new(text, field_ends, layout.dialect, spans);
    let names = unique_names(layout.header.unwrap_or_else(|| vec![String::new(); layout.width]));
    let field = |(column, name)| Field::text(name, Rc::new(CsvColumn(index.clone(), column)));
    Ok(Table::new(names.into_iter().enumerate().map(field).collect(), row_count, vec![report]))
}

/// Sorts records into rows, blank lines and bad rows.
struct Rows {
    spans: Vec<[u32; 2]>,
    field_ends: Vec<u64>,
    report: ReadReport,
    lines: LineCounter,
    short_rows: usize,
    crlfs: usize,
    /// The first lines had a space after every separator, but a later one does not.
    lacks_a_space: bool,
}

impl Rows {
    async fn read(text: &str, layout: &Layout, options: &ReadOptions) -> Result<Self> {
        let mut rows = Self {
            spans: Vec::new(),
            field_ends: Vec::new(),
            report: ReadReport::new(FileFormat::Csv),
            lines: LineCounter::default(),
            short_rows: 0,
            crlfs: 0,
            lacks_a_space: false,
        };
        let mut scanner = Scanner::new(text, layout.start, layout.dialect);
        scanner.field_ends.reserve_exact(text.len() / 64 + 1);
        let mut records = Vec::new();
        while !scanner.is_done() && !rows.lacks_a_space {
            if scanner.position() > 0 {
                pause("Reading rows", scanner.position(), text.len()).await;
            }
            records.clear();
            scanner.advance(SLICE_BYTES, &mut records);
            let fields = Fields { text, field_ends: &scanner.field_ends, dialect: layout.dialect };
            for record in &records {
                rows.add(record, fields, layout, options)?;
            }
            limits::check_shape(rows.spans.len(), 0)?;
        }
        rows.field_ends = scanner.field_ends;
        Ok(rows)
    }

    #[inline]
    fn add(&mut self, record: &Record, fields: Fields, layout: &Layout, options: &ReadOptions) -> Result<()> {
        let text = fields.text;
        if fields.is_blank(record) {
            if is_second_half_of_crlf(text, record.start) {
                self.crlfs += 1;
            } else if record.start < text.len() {
                self.report.blank.add(|| self.lines.line_at(text, record.start));
            }
            return Ok(());
        }
        if layout.dialect.space_after_delimiter && options.space_after_delimiter.is_none() && !fields.is_spaced(record)
        {
            self.lacks_a_space = true;
        }
        if self.lacks_a_space {
            return Ok(());
        }
        let is_header = record.start == layout.start && layout.header.is_some();
        if record.fields != layout.width || record.quoting == Quoting::Unclosed {
            if let Some(problem) = problem(record, fields, layout) {
                let line = self.lines.line_at(text, record.start);
                if is_header {
                    return Err(ErrorCode::BadRow.because(format!("The header on line {line} {problem}.")));
                }
                return self.report.bad_row(options, line, &text[record.start..record.end], || problem);
            }
            self.short_rows += usize::from(record.fields < layout.width);
        }
        if !is_header {
            self.spans.push([record.start as u32, record.end as u32]);
        }
        Ok(())
    }
}

fn problem(record: &Record, fields: Fields, layout: &Layout) -> Option<String> {
    // In a short row, a stray quote has most likely swallowed a separator.
    if record.quoting == Quoting::Unclosed || record.quoting == Quoting::Stray && record.fields < layout.width {
        return Some("has a quote that is not closed".into());
    }
    let only_trails = || {
        layout.trailing_delimiter
            && record.fields == layout.width + 1
            && fields.raw(record).last().is_some_and(|last| last.trim().is_empty())
    };
    (record.fields > layout.width && !only_trails())
        .then(|| format!("has {} fields where the table has {}", record.fields, layout.width))
}
