//! The actions in a Parquet checkpoint, as a commit would spell them.

use serde_json::{Map, Value};

use super::log::damaged;
use crate::error::Result;
use crate::read::arrow::{members, parquet};
use crate::read::folder::entry::Entry;
use crate::read::limits::Budget;
use crate::table::Field;
use crate::table::column::ColumnType;
use crate::work::Slices;

/// What is read of each kind of action. The first member is never null.
const MEMBERS: [(&str, &[&str]); 4] = [
    ("add", &["path", "partitionValues", "size", "modificationTime", "deletionVector"]),
    ("sidecar", &["path"]),
    ("metaData", &["schemaString", "partitionColumns", "configuration"]),
    ("protocol", &["minReaderVersion", "readerFeatures"]),
];
/// Making JSON of a row is about as much work as reading so many cells.
const ROW_COST: usize = 32;

pub async fn actions(entry: Entry) -> Result<Vec<(String, Value)>> {
    let mut budget = Budget::default();
    let source = entry.open(&mut budget).await?.source();
    let table = parquet::read(source, &parquet::Changes::default(), &mut budget)?;
    let mut actions = Vec::new();
    for (kind, names) in MEMBERS {
        let Some(column) = table.column_named(kind) else { continue };
        let members = Vec::from_iter(names.iter().filter_map(|name| members::member(&table.fields[column], name)));
        let Some(first) = members.first() else { continue };
        let mut slices = Slices::new("Reading the log", table.rows).costing(ROW_COST);
        while let Some(rows) = slices.next().await {
            for row in rows.filter(|&row| !first.cells.value(row).is_null()) {
                let mut action = Map::new();
                for member in &members {
                    action.insert(member.name.clone(), json(member, row)?);
                }
                actions.push((kind.into(), action.into()));
            }
        }
    }
    Ok(actions)
}

fn json(member: &Field, row: usize) -> Result<Value> {
    match member.cells.text(row) {
        None => Ok(Value::Null),
        Some(text) if member.kind == ColumnType::Text => Ok(text.into()),
        Some(text) => serde_json::from_str(&text).map_err(damaged),
    }
}
