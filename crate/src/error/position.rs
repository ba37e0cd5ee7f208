//! Where an error lies. Each caller on the way out adds what it knows.

use serde::Serialize;
use serde_with::skip_serializing_none;
use ts_rs::TS;

use super::Error;

/// Where an error lies, as far as that is known.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
#[ts(optional_fields)]
pub struct Position {
    /// Where it is not the call's own table.
    pub table: Option<OtherTable>,
    /// Of several files, the one that could not be read.
    pub file: Option<String>,
    /// Of the file, from 1.
    pub line: Option<usize>,
    /// Of the table, from 0.
    pub row: Option<usize>,
    pub column: Option<String>,
    /// The name of an argument that is not of its type.
    pub argument: Option<&'static str>,
    /// The path of a member of the recipe or the options, such as `stream.delay` or `computed.id`.
    pub setting: Option<String>,
    /// The start and end of a part of an expression, in UTF-16 code units from 0.
    pub span: Option<[usize; 2]>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum OtherTable {
    Processed,
    Right,
}

/// A file's first and last lines, and those around the one in doubt.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Excerpt {
    /// The number of the line in doubt, from 1.
    pub line: usize,
    /// Each line's number, and the start of its text. The last is the file's last that is not blank.
    pub lines: Vec<(usize, String)>,
}

impl Error {
    pub fn in_table(mut self, table: OtherTable) -> Self {
        self.0.position.table = Some(table);
        self
    }

    pub fn in_file(mut self, name: &str) -> Self {
        self.0.position.file = Some(name.into());
        self
    }

    pub fn on_line(mut self, line: usize) -> Self {
        self.0.position.line = Some(line);
        self
    }

    pub fn showing(mut self, excerpt: Excerpt) -> Self {
        self.0.excerpt = Some(excerpt);
        self
    }

    pub fn in_row(mut self, row: usize) -> Self {
        self.0.position.row = Some(row);
        self
    }

    pub fn in_column(mut self, name: &str) -> Self {
        self.0.position.column = Some(name.into());
        self
    }

    pub fn in_setting(mut self, path: &str) -> Self {
        self.0.position.setting = Some(path.into());
        self
    }

    pub fn in_argument(mut self, name: &'static str) -> Self {
        self.0.position.argument = Some(name);
        self
    }

    /// Puts a step before the path of the setting.
    #[inline(never)]
    pub fn under_member(self, name: &str) -> Self {
        if name.is_empty() {
            return self;
        }
        let rest = self.position().setting.as_deref().unwrap_or_default();
        let path = [name, rest].join(if rest.is_empty() || rest.starts_with('[') { "" } else { "." });
        self.in_setting(&path)
    }

    #[inline(never)]
    pub fn under_item(self, index: usize) -> Self {
        self.under_member(&format!("[{index}]"))
    }

    pub fn in_span(mut self, span: [usize; 2]) -> Self {
        self.0.position.span = Some(span);
        self
    }
}
