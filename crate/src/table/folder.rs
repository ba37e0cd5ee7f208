//! A folder's table, taken apart again: what its files hold, and what their paths add.

use std::cell::OnceCell;
use std::rc::Rc;

use super::Table;

struct FileColumns(Rc<Table>);

impl Table {
    /// From the outermost folder to the innermost.
    pub fn partition_columns(&self) -> Vec<usize> {
        let names = self.folder.iter().flat_map(|folder| &folder.partition_columns);
        names.filter_map(|name| self.column_named(name)).collect()
    }

    pub fn path_below_root<'n>(&self, name: &'n str) -> &'n str {
        let below = self.folder.as_ref().and_then(|folder| name.strip_prefix(&folder.root)?.strip_prefix('/'));
        below.unwrap_or(name)
    }

    /// The same rows and reports, with only the columns that the files themselves hold.
    pub fn file_columns(&self) -> &Rc<Table> {
        let make = || {
            let partitions = self.partition_columns();
            let held = self.own_columns().into_iter().filter(|column| !partitions.contains(column));
            let fields = held.map(|column| self.fields[column].clone()).collect();
            FileColumns(Rc::new(Table::new(fields, self.rows, self.reports.clone())))
        };
        &self.cache::<OnceCell<FileColumns>>().get_or_init(make).0
    }
}
