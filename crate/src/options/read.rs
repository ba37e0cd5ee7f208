//! What the user may say about a file, in place of what would be guessed.

use serde::{Deserialize, Serialize};
use serde_with::{As, Map, Same, skip_serializing_none};
use ts_rs::TS;

#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ReadOptions {
    /// A label from the WHATWG Encoding standard, such as `windows-1252`. A BOM overrides it.
    pub encoding: Option<String>,
    pub delimiter: Option<char>,
    /// Whether the table's first line names its columns.
    pub header: Option<bool>,
    /// How many lines stand above the table.
    pub skip_lines: Option<usize>,
    /// How many lines the header takes. The first gives the names, and the others are set aside.
    pub header_lines: Option<usize>,
    /// How many lines stand below the table, not counting blank ones at the file's end.
    pub footer_lines: Option<usize>,
    /// Whether to add columns for rows that have more fields than the header.
    pub widen: Option<bool>,
    /// Whether to drop a space after each separator.
    pub space_after_delimiter: Option<bool>,
    /// Whether a quote inside quotes is written `\"`, as Spark writes it, instead of `""`.
    pub backslash_escapes: Option<bool>,
    pub bad_rows: Option<BadRows>,
    /// Whether to read comments, repeated headers and footers as rows, as Spark does, instead of setting them aside.
    pub keep_notes: Option<bool>,
    /// The list of rows inside a JSON object, as a JSON Pointer such as `/data`. With `""`, the object is a row.
    pub records: Option<String>,
    /// The name of a workbook's sheet.
    pub sheet: Option<String>,
    /// Of a folder or a zip, the part to read: a folder, a file, `shop/part-*`, or `shop/**` for all as one table.
    pub path: Option<String>,
    /// Whether a formula that was saved without its value is an empty cell, instead of a question.
    pub empty_formulas: Option<bool>,
    /// Options for single files, by name. They win over those above.
    #[ts(optional, type = "Record<string, ReadOptions>")]
    #[serde(default, with = "As::<Option<Map<Same, Same>>>")]
    pub files: Option<Vec<(String, ReadOptions)>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum BadRows {
    Error,
    SetAside,
}

impl ReadOptions {
    pub fn for_file(&self, name: &str) -> Self {
        Self { files: None, ..self.own_of(name).or(self) }
    }

    fn own_of(&self, name: &str) -> Self {
        self.files.iter().flatten().find(|(file, _)| file == name).map(|(_, own)| own.clone()).unwrap_or_default()
    }

    /// Lays `change` over the options of the file `name`.
    pub(crate) fn change_file(&mut self, name: &str, change: Self) {
        let files = self.files.get_or_insert_default();
        match files.iter_mut().find(|(file, _)| file == name) {
            Some((_, own)) => *own = change.or(own),
            None => files.push((name.into(), change)),
        }
    }

    /// These options, and `others` where these say nothing.
    pub(crate) fn or(self, others: &Self) -> Self {
        Self {
            encoding: self.encoding.or_else(|| others.encoding.clone()),
            delimiter: self.delimiter.or(others.delimiter),
            header: self.header.or(others.header),
            skip_lines: self.skip_lines.or(others.skip_lines),
            header_lines: self.header_lines.or(others.header_lines),
            footer_lines: self.footer_lines.or(others.footer_lines),
            widen: self.widen.or(others.widen),
            space_after_delimiter: self.space_after_delimiter.or(others.space_after_delimiter),
            backslash_escapes: self.backslash_escapes.or(others.backslash_escapes),
            bad_rows: self.bad_rows.or(others.bad_rows),
            keep_notes: self.keep_notes.or(others.keep_notes),
            records: self.records.or_else(|| others.records.clone()),
            sheet: self.sheet.or_else(|| others.sheet.clone()),
            path: self.path.or_else(|| others.path.clone()),
            empty_formulas: self.empty_formulas.or(others.empty_formulas),
            files: None,
        }
    }

    pub(crate) fn may_be_utf8(&self) -> bool {
        self.encoding.as_ref().is_none_or(|label| label.eq_ignore_ascii_case("utf-8"))
    }

    pub(crate) fn keeps_notes(&self) -> bool {
        self.keep_notes == Some(true)
    }

    pub(crate) fn sets_bad_rows_aside(&self) -> bool {
        self.bad_rows == Some(BadRows::SetAside)
    }
}
