//! A Parquet file, compressed with Snappy as Spark's are.

use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;

use super::arrays::{Batches, Target};
use super::parts::Parts;
use super::sheet::Sheet;
use crate::error::Result;

/// A row group stays in memory until it is whole.
const ROW_GROUP_BYTES: usize = 64 << 20;

pub async fn write(sheet: &Sheet, out: &Parts) -> Result<()> {
    let refused = |cause| Target::Parquet.refused(cause);
    let mut batches = Batches::new(sheet, Target::Parquet).await?;
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_max_row_group_bytes(Some(ROW_GROUP_BYTES))
        // Dates and the names inside lists and maps then follow Parquet's rules, where Arrow has its own.
        .set_coerce_types(true)
        .build();
    let mut writer = ArrowWriter::try_new(out.clone(), batches.schema.clone(), Some(properties)).map_err(refused)?;
    while let Some(batch) = batches.next().await? {
        writer.write(&batch).map_err(refused)?;
    }
    writer.close().map(drop).map_err(refused)
}
