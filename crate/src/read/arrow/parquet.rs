use std::sync::Arc;

use arrow_schema::{DataType, Field, FieldRef, Schema, TimeUnit};
use bytes::Bytes;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder};
use parquet::basic::{Compression, Encoding, Type};

use crate::error::{Error, FormatError, Result};
use crate::read::FileFormat;
use crate::read::limits::{Budget, check_shape};
use crate::table::Table;
use crate::work::pause;

const CELLS_A_BATCH: usize = 1 << 18;
/// What a string takes in memory besides its bytes, and no less than most other values take.
const BYTES_A_STRING: u64 = 16;

fn damaged(cause: impl std::fmt::Display) -> Error {
    super::damaged("Parquet", cause)
}

pub async fn read(bytes: Vec<u8>, budget: &mut Budget) -> Result<Table> {
    let file = Bytes::from(bytes);
    let metadata = ArrowReaderMetadata::load(&file, ArrowReaderOptions::new()).map_err(damaged)?;
    let rows = weigh(&metadata, budget)?;
    let declared = reading_schema(&metadata, false);
    let schema = Arc::new(reading_schema(&metadata, true));
    let options = ArrowReaderOptions::new().with_schema(schema.clone());
    let metadata = ArrowReaderMetadata::try_new(metadata.metadata().clone(), options).map_err(damaged)?;
    let batch_size = (CELLS_A_BATCH / schema.fields().len().max(1)).max(1024);
    let reader = ParquetRecordBatchReaderBuilder::new_with_metadata(file, metadata).with_batch_size(batch_size);

    let (mut batches, mut done) = (Vec::new(), 0);
    for batch in reader.build().map_err(damaged)? {
        let batch = batch.map_err(damaged)?;
        done += batch.num_rows();
        batches.push(batch);
        check_shape(done, 0)?;
        pause("Reading rows", done, rows).await;
    }
    if done != rows {
        return Err(damaged(format!("it lists {rows} rows but holds {done}")));
    }
    super::table(&schema, &declared, &batches, FileFormat::Parquet)
}

/// Refuses from the footer alone what would not fit once decoded, and returns the count of rows.
fn weigh(metadata: &ArrowReaderMetadata, budget: &mut Budget) -> Result<usize> {
    let groups = metadata.metadata().row_groups();
    let rows = groups.iter().fold(0i64, |rows, group| rows.saturating_add(group.num_rows()));
    let rows = usize::try_from(rows.min(u32::MAX.into())).map_err(damaged)?;
    check_shape(rows, metadata.schema().fields().len())?;
    for chunk in groups.iter().flat_map(|group| group.columns()) {
        if matches!(chunk.compression(), Compression::BROTLI(_) | Compression::LZO) {
            return Err(FormatError::ParquetCodec.into());
        }
        let size = |size: i64| u64::try_from(size).map_err(damaged);
        let (values, pages) = (size(chunk.num_values())?, size(chunk.uncompressed_size())?);
        size(chunk.compressed_size().min(chunk.data_page_offset()).min(chunk.dictionary_page_offset().unwrap_or(0)))?;
        let shares_prefixes = chunk.encodings().any(|encoding| encoding == Encoding::DELTA_BYTE_ARRAY);
        let strings = size(chunk.unencoded_byte_array_data_bytes().filter(|_| shares_prefixes).unwrap_or(0))?;
        budget.spend(match chunk.column_type() {
            // Half the views' weight, so that a file whose CSV form fits, fits.
            Type::BYTE_ARRAY => pages.max(strings).max(values.saturating_mul(BYTES_A_STRING / 2)),
            Type::BOOLEAN => values / 4,
            Type::INT32 | Type::FLOAT => values.saturating_mul(4),
            Type::FIXED_LEN_BYTE_ARRAY => values.saturating_mul(size(chunk.column_descr().type_length().into())?),
            _ => values.saturating_mul(8),
        })?;
    }
    Ok(rows)
}

/// The file's schema with two changes.
///
/// INT96 times are read as microseconds, as Spark reads them: nanoseconds overflow after the year 2262. Strings are
/// read as `views`, so that a value that a dictionary repeats is not copied for each row.
fn reading_schema(metadata: &ArrowReaderMetadata, views: bool) -> Schema {
    let mut leaves = metadata.parquet_schema().columns().iter().map(|column| column.physical_type());
    Schema::new(Vec::from_iter(metadata.schema().fields().iter().map(|field| retype(field, &mut leaves, views))))
}

fn retype(field: &FieldRef, leaves: &mut dyn Iterator<Item = Type>, views: bool) -> FieldRef {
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
            (Timestamp(_, zone), Some(Type::INT96)) => Timestamp(TimeUnit::Microsecond, zone.clone()),
            (Utf8 | LargeUtf8, _) if views => Utf8View,
            (Binary | LargeBinary, _) if views => BinaryView,
            _ => leaf.clone(),
        },
    };
    Arc::new(Field::clone(field).with_data_type(data_type))
}
