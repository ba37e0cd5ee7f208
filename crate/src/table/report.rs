//! How a file was read, and which of its lines were left out.

use std::rc::Rc;

use serde::Serialize;
use ts_rs::TS;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum FileFormat {
    Csv,
    JsonLines,
    Json,
    Arrow,
    Parquet,
    /// An xlsx, xls or ods file.
    Workbook,
}

/// How one file was read.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReadReport {
    pub name: String,
    pub format: FileFormat,
    pub rows: usize,
    pub gzip: bool,
    /// Null for binary formats.
    pub encoding: Option<&'static str>,
    pub csv: Option<CsvReport>,
    /// Where the rows are a list inside a JSON object: that list, as the option of this name takes it.
    pub records: Option<String>,
    /// Of a workbook: the name of the sheet that was read. Lines are that sheet's rows.
    pub sheet: Option<String>,
    /// Of several files: the table's columns that this one lacks, which are null in its rows.
    pub lacked_columns: Vec<String>,
    /// Lines that held no row.
    pub blank: Lines,
    /// JSON records that are `null`. Each is a row of nulls.
    pub tombstones: Lines,
    /// Bad rows, and lines among the rows that are not data.
    pub set_aside: Lines,
    /// The rows set aside as they were written, each on its own line.
    #[serde(skip)]
    pub set_aside_text: String,
    /// Why no option makes Spark read these rows from this file, so that a generated job reads our export.
    #[serde(skip)]
    pub beyond_spark: Option<&'static str>,
    /// All of a CSV or JSON file, which code may read in another way than we did.
    #[serde(skip)]
    pub text: Option<Rc<String>>,
}

impl ReadReport {
    pub(crate) fn new(format: FileFormat) -> Self {
        Self {
            name: String::new(),
            format,
            rows: 0,
            gzip: false,
            encoding: None,
            csv: None,
            records: None,
            sheet: None,
            lacked_columns: Vec::new(),
            blank: Lines::default(),
            tombstones: Lines::default(),
            set_aside: Lines::default(),
            set_aside_text: String::new(),
            beyond_spark: None,
            text: None,
        }
    }

    pub(crate) fn set_aside(&mut self, line: usize, text: &str) {
        self.set_aside.add(|| line);
        self.set_aside_text.extend([text, "\n"]);
    }
}

/// The choices made in reading a CSV file. Each has an option of the same name.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CsvReport {
    pub delimiter: char,
    pub header: bool,
    pub skip_lines: usize,
    pub footer_lines: usize,
    pub space_after_delimiter: bool,
    pub backslash_escapes: bool,
    /// Rows with too few fields, padded with nulls.
    pub short_rows: usize,
    /// How many of the lines set aside are comments, repeated headers or footers. `keepNotes` reads them as rows.
    pub notes: usize,
    /// What only generated jobs need to know.
    #[serde(skip)]
    pub trailing_delimiter: bool,
    /// None where they are mixed.
    #[serde(skip)]
    pub line_end: Option<&'static str>,
}

/// A count of lines, with the numbers of the first few, counted from 1.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
pub struct Lines {
    pub count: usize,
    pub first: Vec<usize>,
}

impl Lines {
    pub(crate) fn add(&mut self, line: impl FnOnce() -> usize) {
        self.count += 1;
        if self.first.len() < 20 {
            self.first.push(line());
        }
    }
}
