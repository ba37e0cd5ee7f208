//! A recipe's expressions. They are evaluated as they are bound, since what follows is typed by their columns.

use std::rc::Rc;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use ts_rs::TS;

use super::Step;
use crate::error::{Error, Result};
use crate::table::Table;

/// Columns by name, in the order written. Each is a Spark SQL expression that may use the others.
#[derive(Debug, Clone, Default, PartialEq, TS)]
#[ts(type = "Record<string, string>")]
pub struct Computed(pub Vec<(String, String)>);

impl Serialize for Computed {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, text)| (name, text)))
    }
}

impl<'de> Deserialize<'de> for Computed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Computed {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object of names and expressions")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> std::result::Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

#[derive(Clone)]
pub enum Expr {}

impl Expr {
    pub fn text(&self) -> &str {
        match *self {}
    }

    pub fn columns(&self) -> Vec<usize> {
        match *self {}
    }

    pub async fn holds(&self, _: &Table, _: Option<&[bool]>) -> Result<Vec<bool>> {
        match *self {}
    }
}

pub struct Derived {
    pub table: Rc<Table>,
    pub steps: Vec<Step>,
}

impl Derived {
    pub async fn new(table: &Rc<Table>, computed: Option<&Computed>, filter: Option<&str>) -> Result<Self> {
        match (computed, filter) {
            (None, None) => Ok(Self { table: table.clone(), steps: Vec::new() }),
            _ => Err(Error::needs_full_engine()),
        }
    }

    pub async fn delete_step(&mut self, condition: Option<&str>) -> Result<Option<Step>> {
        condition.map_or(Ok(None), |_| Err(Error::needs_full_engine()))
    }
}
