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
    /// Of a workbook. Its rows are the lines.
    #[cfg(feature = "full")]
    pub sheet: Option<String>,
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
    /// In the user's code. `span` then counts in that code.
    pub place: Option<Place>,
    /// The table or the argument that code needs, and was not given.
    pub missing: Option<String>,
}

/// Where a part starts and ends, each as a line and a character in it, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
pub struct Place {
    pub start: [usize; 2],
    pub end: [usize; 2],
}

impl Place {
    pub const START: Self = Self { start: [1, 1], end: [1, 1] };

    pub fn line(self) -> usize {
        self.start[0]
    }

    pub fn through(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// In UTF-16 code units, as editors count.
    pub fn span_in(self, source: &str) -> [usize; 2] {
        [self.start, self.end].map(|[line, column]| {
            let mut lines = source.split_inclusive('\n');
            let before: usize = lines.by_ref().take(line.saturating_sub(1)).map(|it| it.encode_utf16().count()).sum();
            let own = lines.next().unwrap_or_default().chars().take(column.saturating_sub(1));
            before + own.map(char::len_utf16).sum::<usize>()
        })
    }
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

    #[cfg(feature = "full")]
    pub fn in_sheet(mut self, name: &str) -> Self {
        self.0.position.sheet = Some(name.into());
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

    /// In the user's code. The innermost place is kept.
    pub fn at(mut self, place: Place) -> Self {
        self.0.position.place.get_or_insert(place);
        self
    }

    pub fn missing(mut self, name: &str) -> Self {
        self.0.position.missing = Some(name.into());
        self
    }

    pub fn in_span(mut self, span: [usize; 2]) -> Self {
        self.0.position.span = Some(span);
        self
    }
}
