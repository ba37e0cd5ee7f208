//! Finds columns by name, in a time that doesn't grow with the table's width.

use hashbrown::HashMap;

use super::Field;

/// Stands for the column of a loose name that fits several.
const SEVERAL: usize = usize::MAX;

#[derive(Default)]
pub struct NameIndex {
    exact: HashMap<String, usize>,
    loose: HashMap<String, usize>,
}

impl NameIndex {
    pub fn of(fields: &[Field]) -> Self {
        let mut index = Self::default();
        for (column, field) in fields.iter().enumerate().rev() {
            let loose = loose_path(&field.name);
            let only = if index.loose.contains_key(&loose) { SEVERAL } else { column };
            index.loose.insert(loose, only);
            index.exact.insert(field.name.clone(), column);
        }
        index
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.exact.get(name).or_else(|| self.loose.get(&loose_path(name))).copied().filter(|&column| column != SEVERAL)
    }
}

/// Backticks are optional, as in Spark.
pub fn loose_path(name: &str) -> String {
    loose_name(&name.replace('`', ""))
}

pub fn loose_name(name: &str) -> String {
    name.trim().to_lowercase()
}
