//! The Arrow types in which a Parquet file's columns are read.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use arrow_array::{Array, ArrayRef, make_array};
use arrow_schema::{ArrowError, DataType, Field, FieldRef, Schema, TimeUnit};
use parquet::arrow::arrow_reader::ArrowReaderMetadata;
use parquet::arrow::{FieldLevels, ProjectionMask, parquet_to_arrow_field_levels};
use parquet::basic::Type as Physical;
use parquet::schema::types::{SchemaDescriptor, Type, TypePtr};

use super::damaged;
use crate::error::Result;
use crate::table::arrays::children;

/// A column at the top of a file's schema.
pub struct Root {
    /// As it is decoded, under the file's own names.
    pub stored: FieldRef,
    /// As the table has it.
    pub read: FieldRef,
    /// As an export writes it.
    pub declared: FieldRef,
    /// Its column chunks in each row group: one, unless it is nested.
    pub leaves: Range<usize>,
    parquet_type: TypePtr,
}

impl Root {
    pub fn all(footer: &ArrowReaderMetadata, rename: Option<&dyn Fn(&Schema) -> Schema>) -> Result<Vec<Rc<Self>>> {
        let (own, parquet) = (footer.schema(), footer.parquet_schema());
        let renamed = rename.map(|rename| rename(own));
        let mut end = 0;
        let root = |(own, named): (&FieldRef, &FieldRef)| {
            let leaves = end..end + leaf_count(own);
            end = leaves.end;
            let columns = parquet.columns().get(leaves.clone()).filter(|columns| !columns.is_empty());
            let columns = columns.ok_or_else(|| damaged("its schema has a column with no values"))?;
            let typed = |field, views| retype(field, &mut columns.iter().map(|leaf| leaf.physical_type()), views);
            Ok(Rc::new(Self {
                stored: typed(own, true),
                read: typed(named, true),
                declared: typed(named, false),
                parquet_type: parquet.get_column_root_ptr(leaves.start),
                leaves,
            }))
        };
        own.fields().iter().zip(renamed.as_ref().unwrap_or(own).fields()).map(root).collect()
    }

    /// How to put some of its `leaves` together. They count from its first, in a schema of this column alone, so that
    /// the cost doesn't grow with the table's width.
    pub fn levels(&self, leaves: Range<usize>) -> parquet::errors::Result<FieldLevels> {
        let alone = Type::group_type_builder("schema").with_fields(vec![self.parquet_type.clone()]).build()?;
        let schema = SchemaDescriptor::new(alone.into());
        parquet_to_arrow_field_levels(
            &schema,
            ProjectionMask::leaves(&schema, leaves),
            Some(&[self.stored.clone()].into()),
        )
    }

    pub fn renames_members(&self) -> bool {
        self.stored.data_type() != self.read.data_type()
    }
}

pub fn leaf_count(field: &FieldRef) -> usize {
    if field.data_type().is_nested() { children(field.data_type()).into_iter().map(leaf_count).sum() } else { 1 }
}

/// The same values under the names that `data_type` gives their members.
pub fn renamed(array: ArrayRef, data_type: &DataType) -> std::result::Result<ArrayRef, ArrowError> {
    if array.data_type() == data_type {
        return Ok(array);
    }
    let data = array.to_data();
    let mut members = Vec::new();
    for (member, field) in data.child_data().iter().zip(children(data_type)) {
        members.push(renamed(make_array(member.clone()), field.data_type())?.to_data());
    }
    data.into_builder().data_type(data_type.clone()).child_data(members).build().map(make_array)
}

/// A field with two changes.
///
/// INT96 times are instants in microseconds, as Spark reads them: nanoseconds overflow after the year 2262. Strings are
/// read as `views`, so that a value that a dictionary repeats is not copied for each row.
fn retype(field: &FieldRef, leaves: &mut dyn Iterator<Item = Physical>, views: bool) -> FieldRef {
    use DataType::*;
    let data_type = match field.data_type() {
        List(item) => List(retype(item, leaves, views)),
        LargeList(item) => LargeList(retype(item, leaves, views)),
        ListView(item) => ListView(retype(item, leaves, views)),
        LargeListView(item) => LargeListView(retype(item, leaves, views)),
        FixedSizeList(item, size) => FixedSizeList(retype(item, leaves, views), *size),
        Map(entries, sorted) => Map(retype(entries, leaves, views), *sorted),
        Struct(members) => Struct(members.iter().map(|member| retype(member, leaves, views)).collect()),
        leaf => match (leaf, leaves.next()) {
            (Timestamp(_, zone), Some(Physical::INT96)) => {
                Timestamp(TimeUnit::Microsecond, zone.clone().or(Some("UTC".into())))
            }
            (Utf8 | LargeUtf8, _) if views => Utf8View,
            (Binary | LargeBinary, _) if views => BinaryView,
            _ => leaf.clone(),
        },
    };
    Arc::new(Field::clone(field).with_data_type(data_type))
}
