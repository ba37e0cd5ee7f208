//! A table's columns and partitions, as its log gives them.

use std::rc::Rc;

use arrow_array::new_null_array;
use hashbrown::HashMap;
use serde_json::Value;

use super::column::{self, Column, Mapping};
use super::log::{Snapshot, damaged};
use crate::error::{FolderError, Result};
use crate::read::arrow::parquet::{Recast, Strings};
use crate::read::arrow::{constant, parsed};
use crate::read::folder::partition::{folder_name, set_column};
use crate::table::{Field, Table};

/// The reader features that are honoured, or ask nothing of us. Variants are refused where a column holds them.
const FEATURES: &str = "columnMapping deletionVectors timestampNtz typeWidening typeWidening-preview v2Checkpoint \
                        vacuumProtocolCheck variantShredding variantShredding-preview variantType variantType-preview";

pub struct Schema {
    columns: Vec<Rc<Column>>,
    pub partitioned_by: Vec<Rc<Column>>,
}

impl Schema {
    pub fn of(Snapshot { protocol, metadata, .. }: &Snapshot) -> Result<Self> {
        let texts = |list: &Value| Vec::from_iter(list.as_array().into_iter().flatten().map(text_of));
        let features = texts(&protocol["readerFeatures"]);
        let version = protocol["minReaderVersion"].as_u64().ok_or_else(|| damaged("it has no protocol"))?;
        let unknown = features.iter().find(|feature| !FEATURES.split(' ').any(|known| known == *feature)).cloned();
        if let Some(name) = unknown.or_else(|| (version > 3).then(|| format!("reader version {version}"))) {
            return Err(FolderError::DeltaFeature(name).into());
        }
        let may_map = version == 2 || features.iter().any(|feature| feature == "columnMapping");
        let mapping = match &*text_of(&metadata["configuration"]["delta.columnMapping.mode"]).to_ascii_lowercase() {
            "name" if may_map => Mapping::Name,
            "id" if may_map => Mapping::Id,
            _ => Mapping::None,
        };
        let spelled = serde_json::from_str(&text_of(&metadata["schemaString"])).unwrap_or_default();
        let columns = Vec::from_iter(column::columns(&spelled, mapping)?.into_iter().map(Rc::new));
        let named = |name: &String| columns.iter().find(|column| column.name.eq_ignore_ascii_case(name)).cloned();
        let partitioned_by = texts(&metadata["partitionColumns"]).iter().map(named).collect::<Option<_>>();
        Ok(Self { partitioned_by: partitioned_by.ok_or_else(|| damaged("a partition column has no type"))?, columns })
    }

    pub fn recast(&self, stored: &arrow_schema::Field) -> Option<Recast> {
        let column = self.columns.iter().find(|column| column.is_stored_as(stored))?.clone();
        let [read, declared] = [Strings::Views, Strings::AsDeclared].map(|strings| column.field(strings));
        let convert = move |array: &_| {
            column.conform(array).ok_or_else(|| FolderError::DeltaType { column: column.name.clone() }.into())
        };
        Some(Recast { read, declared, convert: Box::new(convert) })
    }

    /// An empty value is null, except that Delta's readers keep an empty string.
    fn partition_values<'a>(&'a self, add: &'a Value) -> impl Iterator<Item = (&'a Column, Option<&'a str>)> {
        self.partitioned_by.iter().map(move |column| {
            let value = add["partitionValues"][&column.physical_name].as_str();
            (&**column, value.filter(|value| !value.is_empty() || column.is_text()))
        })
    }

    /// A file's own path needn't say its partition.
    pub fn partition(&self, add: &Value) -> Option<String> {
        let folders =
            Vec::from_iter(self.partition_values(add).map(|(column, value)| folder_name(&column.name, value)));
        (!folders.is_empty()).then(|| folders.join("/"))
    }

    /// Gives a file's table its partition.
    pub fn complete(&self, mut table: Table, add: &Value) -> Result<Table> {
        for (column, value) in self.partition_values(add) {
            let value = parsed::array(column.field(Strings::AsDeclared).data_type(), &[value.map(Into::into)]);
            set_column(
                &mut table,
                &column.name,
                value.ok_or_else(|| FolderError::DeltaType { column: column.name.clone() })?,
            );
        }
        table.reports[0].partition = self.partition(add);
        Ok(table)
    }

    /// Puts the columns in the log's order, and adds those that no file has.
    pub fn arrange(&self, table: &mut Table) {
        let added = Vec::from_iter(table.fields.extract_if(.., |field| !field.is_own()));
        let mut fields: HashMap<String, Field> = table.fields.drain(..).map(|it| (it.name.clone(), it)).collect();
        for column in &self.columns {
            let nulls = || new_null_array(column.field(Strings::AsDeclared).data_type(), 1);
            table
                .fields
                .push(fields.remove(&column.name).unwrap_or_else(|| constant(&column.name, nulls(), table.rows)));
        }
        for mut field in added {
            while self.columns.iter().any(|column| column.name.eq_ignore_ascii_case(&field.name)) {
                field.name.insert(0, '_');
            }
            table.fields.push(field);
        }
    }
}

fn text_of(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}
