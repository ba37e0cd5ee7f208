//! An Arrow IPC file. Columns keep the types that they have, and those from CSV or JSON are text.

use arrow_ipc::writer::FileWriter;

use super::arrays::{Batches, Target};
use super::parts::Parts;
use super::sheet::Sheet;
use crate::error::Result;

pub async fn write(sheet: &Sheet, out: &Parts) -> Result<()> {
    let refused = |cause| Target::Arrow.refused(cause);
    let mut batches = Batches::new(sheet, Target::Arrow).await?;
    let mut writer = FileWriter::try_new(out.clone(), &batches.schema).map_err(refused)?;
    while let Some(batch) = batches.next().await? {
        writer.write(&batch).map_err(refused)?;
    }
    writer.finish().map_err(refused)
}
