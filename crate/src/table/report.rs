//! How a file or a folder was read, and what was left out.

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
    /// Its `dt=2024-03-01/shop=a%2Fb` folders, as Spark spells them on disk.
    pub partition: Option<String>,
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
    #[cfg(feature = "full")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub workbook: Option<WorkbookReport>,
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
            partition: None,
            format,
            rows: 0,
            gzip: false,
            encoding: None,
            csv: None,
            records: None,
            sheet: None,
            #[cfg(feature = "full")]
            workbook: None,
            lacked_columns: Vec::new(),
            blank: Lines::default(),
            tombstones: Lines::default(),
            set_aside: Lines::default(),
            set_aside_text: String::new(),
            beyond_spark: None,
            text: None,
        }
    }

    pub fn lacks_header(&self) -> bool {
        #[cfg(feature = "full")]
        if let Some(workbook) = &self.workbook {
            return !workbook.header;
        }
        self.csv.as_ref().is_some_and(|csv| !csv.header)
    }

    pub(crate) fn set_aside(&mut self, line: usize, text: &str) {
        self.set_aside.add(|| line);
        self.set_aside_text.extend([text, "\n"]);
    }
}

#[cfg(feature = "full")]
pub const STRAYS_LISTED: usize = 20;

/// How a folder, or a zip archive, was read.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FolderReport {
    /// The table's folder, above its partitions, as the files' names spell it. Empty if they start below it.
    pub root: String,
    pub kind: FolderKind,
    /// The name of the archive that holds it.
    pub zip: Option<String>,
    /// From the outermost folder to the innermost.
    pub partition_columns: Vec<String>,
    /// How many partitions have a file that was read.
    pub partitions: usize,
    /// Whether files lie in plain subfolders, which Spark enters only with `recursiveFileLookup`.
    pub recursive: bool,
    /// Hidden, empty and stray files. A Delta table's log and removed files don't count.
    pub skipped_files: usize,
    /// The first 20 skipped files that are neither hidden nor empty, such as a README or another table.
    pub stray_files: Vec<String>,
    pub delta_version: Option<u64>,
    /// Data files in a Delta table's folder that are no part of this version.
    pub removed_files: usize,
    /// Rows of live files that deletion vectors take out.
    pub deleted_rows: usize,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum FolderKind {
    #[default]
    Files,
    Delta,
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

/// What else a workbook holds, and where the table lies in its sheet, as for a CSV file.
#[cfg(feature = "full")]
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WorkbookReport {
    /// The names of all its sheets of cells, hidden and empty ones too.
    pub sheets: Vec<String>,
    pub header: bool,
    pub skip_lines: usize,
    pub footer_lines: usize,
    pub notes: usize,
    /// Those with a number of 16 to 21 digits that was saved without its last ones.
    pub rounded_numbers: Lines,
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
