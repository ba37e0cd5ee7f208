//! The Arrow types in which a Parquet file's columns are read.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_schema::{DataType, Field, FieldRef, TimeUnit};
use parquet::arrow::arrow_reader::ArrowReaderMetadata;
use parquet::arrow::{FieldLevels, ProjectionMask, parquet_to_arrow_field_levels};
use parquet::basic::Type as Physical;
use parquet::schema::types::{SchemaDescriptor, Type, TypePtr};

use super::{Changes, damaged};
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
    /// From `stored` to `read`, where a table's log has a say.
    pub convert: Option<Box<Convert>>,
    /// Its column chunks in each row group: one, unless it is nested.
    pub leaves: Range<usize>,
    parquet_type: TypePtr,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Strings {
    AsDeclared,
    /// So that a value that a dictionary repeats is not copied for each row.
    Views,
}

/// What a table's log makes of a file's column.
pub struct Recast {
    pub read: FieldRef,
    pub declared: FieldRef,
    pub convert: Box<Convert>,
}

type Convert = dyn Fn(&ArrayRef) -> Result<ArrayRef>;

impl Root {
    pub fn all(footer: &ArrowReaderMetadata, changes: &Changes) -> Result<Vec<Rc<Self>>> {
        let (parquet, mut roots, mut end) = (footer.parquet_schema(), Vec::new(), 0);
        for own in footer.schema().fields() {
            let leaves = end..end + leaf_count(own);
            end = leaves.end;
            let columns = parquet.columns().get(leaves.clone()).filter(|columns| !columns.is_empty());
            let columns = columns.ok_or_else(|| damaged("its schema has a column with no values"))?;
            let typed = |strings| retype(own, &mut columns.iter().map(|leaf| leaf.physical_type()), strings);
            let stored = typed(Strings::Views);
            let (read, declared, convert) = match changes.recast.map(|recast| recast(&stored)) {
                None => (stored.clone(), typed(Strings::AsDeclared), None),
                Some(Some(Recast { read, declared, convert })) => (read, declared, Some(convert)),
                Some(None) => continue,
            };
            let parquet_type = parquet.get_column_root_ptr(leaves.start);
            roots.push(Rc::new(Self { stored, read, declared, convert, leaves, parquet_type }));
        }
        Ok(roots)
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
}

pub fn leaf_count(field: &FieldRef) -> usize {
    if field.data_type().is_nested() { children(field.data_type()).into_iter().map(leaf_count).sum() } else { 1 }
}

/// A field with two changes.
///
/// INT96 times are instants in microseconds, as Spark reads them: nanoseconds overflow after the year 2262. Strings may
/// become views.
fn retype(field: &FieldRef, leaves: &mut dyn Iterator<Item = Physical>, strings: Strings) -> FieldRef {
    use DataType::*;
    let data_type = match field.data_type() {
        List(item) => List(retype(item, leaves, strings)),
        LargeList(item) => LargeList(retype(item, leaves, strings)),
        ListView(item) => ListView(retype(item, leaves, strings)),
        LargeListView(item) => LargeListView(retype(item, leaves, strings)),
        FixedSizeList(item, size) => FixedSizeList(retype(item, leaves, strings), *size),
        Map(entries, sorted) => Map(retype(entries, leaves, strings), *sorted),
        Struct(members) => Struct(members.iter().map(|member| retype(member, leaves, strings)).collect()),
        leaf => match (leaf, leaves.next()) {
            (Timestamp(_, zone), Some(Physical::INT96)) => {
                Timestamp(TimeUnit::Microsecond, zone.clone().or(Some("UTC".into())))
            }
            (Utf8 | LargeUtf8, _) if strings == Strings::Views => Utf8View,
            (Binary | LargeBinary, _) if strings == Strings::Views => BinaryView,
            _ => leaf.clone(),
        },
    };
    Arc::new(Field::clone(field).with_data_type(data_type))
}
