//! A table in the making: an order of records, and the cells that differ from the base table's.

use std::borrow::Cow;
use std::rc::Rc;

use hashbrown::HashMap;

use crate::error::{CallError, Result};
use crate::read::paths;
use crate::table::column::{Column, ColumnRef, ColumnType, Value};
use crate::table::{Field, NO_ROW, Origin, Table};
#[cfg(feature = "code")]
use crate::values::json;
use crate::values::{ValueFormat, time};

/// A row's identity, which stays the same wherever it is moved. The base table's rows are the first records.
pub type Record = u32;

type Overrides = HashMap<Record, Option<String>>;

pub struct Draft {
    /// With the paths that changes have named. A change to one is made to its stored column.
    pub base: Rc<Table>,
    pub order: Vec<Record>,
    /// By record: the base row that it starts from, or `NO_ROW`.
    origins: Vec<u32>,
    /// By column.
    overrides: HashMap<usize, Overrides>,
}

impl Draft {
    pub fn new(base: Rc<Table>) -> Self {
        let rows: Vec<u32> = (0..base.rows as u32).collect();
        Self { base, order: rows.clone(), origins: rows, overrides: HashMap::new() }
    }

    pub async fn find(&mut self, names: &[String]) -> Result<Vec<usize>> {
        self.base = paths::reach(&self.base, names).await?;
        self.base.find_all(names)
    }

    pub fn record_at(&self, row: usize) -> Result<Record> {
        self.order.get(row).copied().ok_or_else(|| CallError::NoRowToEdit(row).into())
    }

    pub fn text(&self, record: Record, column: usize) -> Option<String> {
        #[cfg(feature = "code")]
        if let Origin::Path { column, members } = &self.base.fields[column].origin {
            return paths::rewrite::text_at(&self.text(record, *column)?, members);
        }
        match self.overrides.get(&column).and_then(|cells| cells.get(&record)) {
            Some(text) => text.clone(),
            None if self.origins[record as usize] == NO_ROW => None,
            None => self.base.fields[column].cells.text(self.origins[record as usize] as usize).map(Cow::into_owned),
        }
    }

    pub fn set(&mut self, record: Record, column: usize, text: Option<String>) {
        #[cfg(feature = "code")]
        if let Origin::Path { column, members } = &self.base.fields[column].origin {
            let cell = paths::rewrite::with_text_at(self.text(record, *column).as_deref(), members, text.as_deref());
            return self.set(record, *column, cell);
        }
        self.overrides.entry(column).or_default().insert(record, text);
    }

    pub fn set_time(&mut self, record: Record, column: usize, micros: i64, format: Option<ValueFormat>) {
        let text = match format {
            Some(ValueFormat::EpochSeconds) => (micros / 1_000_000).to_string(),
            Some(ValueFormat::EpochMilliseconds | ValueFormat::EpochMixed) => (micros / 1000).to_string(),
            Some(ValueFormat::EpochMicroseconds) => micros.to_string(),
            Some(ValueFormat::EpochNanoseconds) => format!("{micros}000"),
            Some(ValueFormat::CompactDate) => {
                time::spell(micros).chars().filter(char::is_ascii_digit).take(14).collect()
            }
            _ => time::spell(micros),
        };
        self.set(record, column, Some(text));
    }

    /// Gives `record` the cells that `from` has in these columns.
    pub fn carry(&mut self, record: Record, from: Record, columns: &[usize]) {
        for &column in columns {
            self.set(record, column, self.text(from, column));
        }
    }

    /// A new record, like `original` or else empty. It has no place in the order yet.
    pub fn copy(&mut self, original: Option<Record>) -> Record {
        let record = self.origins.len() as Record;
        self.origins.push(original.map_or(NO_ROW, |original| self.origins[original as usize]));
        for cells in self.overrides.values_mut() {
            if let Some(text) = original.and_then(|original| cells.get(&original)).cloned() {
                cells.insert(record, text);
            }
        }
        record
    }

    /// A typed column with a changed cell becomes text. The table has no read reports, since no file holds it.
    pub fn finish(mut self) -> Table {
        let rows =
            Rc::new(self.order.iter().map(|&record| (record, self.origins[record as usize])).collect::<Vec<_>>());
        let field = |(column, field): (usize, &Field)| {
            let overrides = self.overrides.remove(&column).unwrap_or_default();
            let is_changed = !overrides.is_empty();
            let written = (0..self.base.rows).find(|&row| is_changed && field.cells.text(row).is_some());
            let has_literals = written.is_some_and(|row| field.cells.written_as(row) != ColumnType::Text);
            let cells = Rc::new(Drafted { base: field.cells.clone(), rows: rows.clone(), overrides, has_literals });
            let drafted = if is_changed { Field::text(&field.name, cells) } else { Field { cells, ..field.clone() } };
            Field { origin: field.origin.clone(), ..drafted }
        };
        let is_stored = |(_, field): &(usize, &Field)| !matches!(field.origin, Origin::Path { .. });
        self.base.edited(self.base.fields.iter().enumerate().filter(is_stored).map(field).collect(), rows.len())
    }
}

struct Drafted {
    base: ColumnRef,
    /// Each row's record and base row.
    rows: Rc<Vec<(Record, u32)>>,
    overrides: Overrides,
    /// Whether the base is JSON numbers or booleans, so that a changed cell is one too if it can be.
    #[cfg_attr(not(feature = "code"), expect(dead_code))]
    has_literals: bool,
}

impl Column for Drafted {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        let (record, origin) = self.rows[row];
        match self.overrides.get(&record) {
            Some(text) => text.as_deref().map(Cow::Borrowed),
            None if origin == NO_ROW => None,
            None => self.base.text(origin as usize),
        }
    }

    fn value(&self, row: usize) -> Value<'_> {
        match self.rows[row] {
            (_, origin) if origin != NO_ROW && self.overrides.is_empty() => self.base.value(origin as usize),
            _ => Value::of_text(self.text(row)),
        }
    }

    #[cfg(feature = "code")]
    fn written_as(&self, row: usize) -> ColumnType {
        let (record, origin) = self.rows[row];
        match self.overrides.get(&record) {
            Some(Some(text)) if self.has_literals && json::scan::is_literal(text) => json::cell::written_as(text),
            None if origin != NO_ROW => self.base.written_as(origin as usize),
            _ => ColumnType::Text,
        }
    }

    #[cfg(feature = "full")]
    fn json(&self, row: usize) -> Option<(usize, &str)> {
        let (record, origin) = self.rows[row];
        (origin != NO_ROW && !self.overrides.contains_key(&record)).then(|| self.base.json(origin as usize))?
    }

    #[cfg(feature = "code")]
    fn member(&self, name: &str) -> Option<ColumnRef> {
        let base = self.base.member(name).filter(|_| self.overrides.is_empty())?;
        Some(Rc::new(Self { base, rows: self.rows.clone(), overrides: Overrides::new(), has_literals: false }))
    }
}
