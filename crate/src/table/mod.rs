//! A table is named columns, plus caches of what is derived from them.

#[cfg(feature = "full")]
pub mod arrays;
pub mod block;
pub(crate) mod bytes;
pub(crate) mod cache;
mod chunked;
pub mod column;
mod dense;
#[cfg(feature = "full")]
mod folder;
pub(crate) mod index;
pub mod keys;
#[cfg(feature = "full")]
pub mod lazy;
mod lookup;
pub mod name;
mod nulls;
pub mod report;
pub mod sieve;
mod value;

use std::rc::Rc;

use crate::error::{Cell, ColumnError, Error, Result};
use block::differing_pairs;
use cache::{ByType, Cache};
use column::{ColumnRef, ColumnType, Masked};
use lookup::NameIndex;
pub use lookup::{loose_name, loose_path};
use report::{FileFormat, FolderReport, ReadReport};

/// "No row" in a list of rows. Lists hold `u32`s, to halve their memory in native builds.
pub const NO_ROW: u32 = u32::MAX;

#[inline]
pub fn some_row(row: u32) -> Option<u32> {
    (row != NO_ROW).then_some(row)
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub kind: ColumnType,
    /// The file's exact type. Cells of two columns can be compared only where this is equal.
    pub exact_type: String,
    /// For timestamps and dates: the nanoseconds in one step of `Value::Int`.
    pub tick_nanos: Option<i64>,
    pub cells: ColumnRef,
    pub origin: Origin,
    /// The arrays behind `cells`. Only a table with `reports` vouches for them; a derived one has other rows.
    #[cfg(feature = "full")]
    pub arrays: Option<Rc<arrays::Arrays>>,
    /// Where it is text only because typed files disagree on its type: their types.
    #[cfg(feature = "full")]
    pub file_types: Vec<arrow_schema::DataType>,
}

/// Where a column comes from. Any can be named, but only a file's own count as "every column".
#[derive(Debug, Clone, PartialEq)]
pub enum Origin {
    File,
    /// The name of each row's file, where there are several.
    FileName,
    /// What lies at these member names inside another column.
    Path {
        column: usize,
        members: Vec<String>,
    },
    Computed,
}

impl Field {
    pub fn is_own(&self) -> bool {
        self.origin == Origin::File
    }

    /// A cell as an error shows it.
    pub fn cell(&self, row: usize) -> Cell {
        Cell { row, text: self.cells.text(row).map(Into::into) }
    }

    pub fn text(name: impl Into<String>, cells: ColumnRef) -> Self {
        Self {
            name: name.into(),
            kind: ColumnType::Text,
            exact_type: "text".into(),
            tick_nanos: None,
            cells,
            origin: Origin::File,
            #[cfg(feature = "full")]
            arrays: None,
            #[cfg(feature = "full")]
            file_types: Vec::new(),
        }
    }
}

pub struct Table {
    pub fields: Vec<Field>,
    pub rows: usize,
    /// How each file was read.
    pub reports: Vec<ReadReport>,
    /// Where the files are a folder's or a zip's.
    pub folder: Option<Rc<FolderReport>>,
    /// The format of the files that it came from, which edits don't change. Of several formats, the first.
    pub format: Option<FileFormat>,
    /// Each row as its file spells it, where rows that are spelled alike hold the same cells.
    pub records: Option<ColumnRef>,
    /// The table that this one adds columns or a scope to. It has the same rows, and its columns come first.
    pub(crate) base: Option<Rc<Table>>,
    /// By row: whether keys and values take it in. A job's scope leaves out the rows that it filters or passes by.
    pub(crate) scope: Option<Rc<Vec<bool>>>,
    caches: ByType,
}

impl Table {
    pub fn new(fields: Vec<Field>, rows: usize, reports: Vec<ReadReport>) -> Self {
        let format = reports.first().map(|file| file.format);
        let caches = ByType::default();
        Self { fields, rows, reports, folder: None, format, records: None, base: None, scope: None, caches }
    }

    /// What an edit makes of it. No file holds that, so it has no reports.
    pub fn edited(&self, fields: Vec<Field>, rows: usize) -> Self {
        Self { format: self.format, ..Self::new(fields, rows, Vec::new()) }
    }

    pub fn with_fields(self: &Rc<Self>, more: impl IntoIterator<Item = Field>) -> Self {
        let fields = self.fields.iter().cloned().chain(more).collect();
        Self {
            base: Some(self.clone()),
            scope: self.scope.clone(),
            folder: self.folder.clone(),
            format: self.format,
            records: self.records.clone(),
            ..Self::new(fields, self.rows, self.reports.clone())
        }
    }

    /// The same table, in which each row outside `scope` has a key of its own and no values.
    pub fn within(self: &Rc<Self>, scope: Rc<Vec<bool>>) -> Self {
        Self { scope: Some(scope), ..self.with_fields([]) }
    }

    /// The table without its paths, computed columns and scope.
    pub fn stored(self: &Rc<Self>) -> &Rc<Self> {
        self.base.as_ref().map_or(self, |base| base.stored())
    }

    pub fn unscoped(self: &Rc<Self>) -> &Rc<Self> {
        self.base.as_ref().filter(|_| self.scope.is_some()).map_or(self, |base| base.unscoped())
    }

    #[inline]
    pub fn is_in_scope(&self, row: usize) -> bool {
        self.scope.as_ref().is_none_or(|scope| scope[row])
    }

    /// None if there is no scope.
    pub fn rows_in_scope(&self) -> Option<Vec<u32>> {
        self.scope.as_ref().map(|scope| crate::work::rows_where(0..self.rows, |row| scope[row]))
    }

    pub fn cells_of(&self, columns: &[usize]) -> Vec<ColumnRef> {
        columns.iter().map(|&column| self.fields[column].cells.clone()).collect()
    }

    /// A column with nulls outside the scope.
    pub fn scoped_field(&self, column: usize) -> Field {
        let field = self.fields[column].clone();
        let Some(scope) = &self.scope else { return field };
        Field { cells: Rc::new(Masked(field.cells.clone(), scope.clone())), ..field }
    }

    /// The earliest table that has these columns, and this one's scope. Its caches serve all that build on it.
    pub(crate) fn owner(&self, columns: &[usize]) -> &Self {
        let has_all = |base: &&Self| columns.iter().all(|&column| column < base.fields.len());
        let base = self.base.as_deref().filter(has_all).filter(|base| base.scope.is_some() == self.scope.is_some());
        base.map_or(self, |base| base.owner(columns))
    }

    /// The table's one cache of this type, for whatever a later layer derives from it.
    pub fn cache<T: std::any::Any + Default>(&self) -> &T {
        self.caches.get()
    }

    /// Its cache of values that are as long as it is. Of a large table's, fewer fit in memory.
    pub(crate) fn long_values<K: 'static, V: 'static>(&self) -> &Cache<K, V> {
        let cache: &Cache<K, V> = self.cache();
        if self.is_too_large_to_hold() {
            cache.keep_fewer();
        }
        cache
    }

    /// One column without a header, which so has no name to be matched by.
    pub fn is_bare_list(&self) -> bool {
        self.own_columns().len() == 1 && self.reports.iter().any(ReadReport::lacks_header)
    }

    /// Spark infers types and nested values from JSON, where any other text stays text.
    pub fn is_from_json(&self) -> bool {
        self.reports.iter().any(|file| matches!(file.format, FileFormat::Json | FileFormat::JsonLines))
    }

    /// The column with exactly this name or, failing that, the only one that differs in case, outer spaces or backticks.
    pub fn column_named(&self, name: &str) -> Option<usize> {
        self.cache::<std::cell::OnceCell<NameIndex>>().get_or_init(|| NameIndex::of(&self.fields)).find(name)
    }

    /// As `column_named`, with an error that lists the names that may be meant.
    pub fn find(&self, name: &str) -> Result<usize> {
        if let Some(column) = self.column_named(name) {
            return Ok(column);
        }
        let wanted = loose_path(name);
        let all = 0..self.fields.len();
        let near: Vec<usize> = all.filter(|&column| loose_path(&self.fields[column].name) == wanted).collect();
        let names = |columns: &[usize]| columns.iter().map(|&column| self.fields[column].name.clone()).collect();
        let kind = match near[..] {
            [] => ColumnError::Unknown(names(&self.beside(&wanted))),
            _ => ColumnError::AmbiguousName(names(&near)),
        };
        Err(Error::new(kind).in_column(name))
    }

    /// The columns that an unknown name may have meant: the members of the last step that exists, or the top level.
    fn beside(&self, mut name: &str) -> Vec<usize> {
        loop {
            let parent = name.rsplit_once('.').map(|(parent, _)| parent);
            let is_beside = |field: &Field| match &field.origin {
                Origin::Path { members, .. } => parent.zip(members.last()).is_some_and(|(parent, member)| {
                    loose_path(&field.name) == loose_path(&[parent, ".", member].concat())
                }),
                _ => parent.is_none(),
            };
            let columns = Vec::from_iter((0..self.fields.len()).filter(|&column| is_beside(&self.fields[column])));
            match parent {
                Some(parent) if columns.is_empty() => name = parent,
                _ => return columns,
            }
        }
    }

    pub fn find_all(&self, names: &[String]) -> Result<Vec<usize>> {
        names.iter().map(|name| self.find(name)).collect()
    }

    /// As `find_all`, but no names stand for every column.
    pub fn find_keys(&self, names: &[String]) -> Result<Vec<usize>> {
        if names.is_empty() { Ok(self.own_columns()) } else { self.find_all(names) }
    }

    /// What "every column" means: those that came from the files.
    pub fn own_columns(&self) -> Vec<usize> {
        (0..self.fields.len()).filter(|&column| self.fields[column].is_own()).collect()
    }

    /// Whether these distinct columns are the table's own, all of them.
    pub fn is_whole_row(&self, columns: &[usize]) -> bool {
        columns.len() == self.own_columns().len() && columns.iter().all(|&column| self.fields[column].is_own())
    }

    /// Of these pairs of rows, those that differ in some column. Column by column, so that reads overlap.
    pub fn unequal_pairs(&self, mut pairs: Vec<[u32; 2]>) -> Vec<[u32; 2]> {
        if let Some(records) = &self.records {
            pairs = differing_pairs(&**records, &pairs).into_iter().map(|index| pairs[index]).collect();
        }
        let mut unequal = Vec::with_capacity(pairs.len());
        for field in self.fields.iter().filter(|field| field.is_own()) {
            if pairs.is_empty() {
                break;
            }
            // From the back, so that the indices still to come stay true.
            let differing = differing_pairs(&*field.cells, &pairs).into_iter().rev();
            unequal.extend(differing.map(|index| pairs.swap_remove(index)));
        }
        unequal
    }
}

/// The smaller builds read no Parquet, so their tables are held from the start.
#[cfg(not(feature = "full"))]
impl Table {
    pub fn is_too_large_to_hold(&self) -> bool {
        false
    }

    pub fn excerpt(&self) -> Option<&Rc<Self>> {
        None
    }

    pub fn may_spell(&self, _: usize, _: &str) -> bool {
        true
    }

    pub fn can_hold(&self, _: &[usize]) -> bool {
        true
    }

    pub async fn hold(&self, _: &[usize]) -> Result<()> {
        Ok(())
    }
}

#[cfg(all(feature = "code", not(feature = "full")))]
impl Field {
    pub async fn hold(&self) -> Result<()> {
        Ok(())
    }
}

/// `wanted`, with as many underscores after it as set it apart from the table's columns, even ignoring case.
pub fn unused_name(table: &Table, wanted: &str) -> String {
    let mut name = wanted.to_owned();
    while table.fields.iter().any(|field| field.name.eq_ignore_ascii_case(&name)) {
        name.push('_');
    }
    name
}
