//! Parquet files. Opening one reads its footer, and leaves each column chunk to be decoded when a call needs it.

mod chunk;
mod schema;

use std::rc::Rc;

use arrow_schema::Field;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions};
use parquet::basic::Compression;
use parquet::file::metadata::{ParquetMetaData, ParquetStatisticsPolicy, RowGroupMetaData};
use roaring::RoaringTreemap;

use crate::error::{Error, FormatError, Result};
use crate::read::limits::Budget;
use crate::read::{FileFormat, Source};
use crate::table::Table;
use crate::table::arrays::Part;
use crate::table::lazy::Chunk;
use chunk::{ColumnChunk, Group};
use schema::Root;
pub use schema::{Recast, Strings};

/// Most footers lie within this much of the end, and so take one request.
const TAIL_BYTES: u64 = 16 << 10;
/// A piece of every column must fit in the cache at once, so that a pass row by row decodes each only once.
const PIECE_BYTES: u64 = 256 << 10;
const ROW_OF_PIECES_BYTES: u64 = 32 << 20;

/// What a table's log says of one of its files.
#[derive(Default)]
pub struct Changes<'a> {
    /// Rows to leave out, by their position in the file.
    pub deleted: Option<&'a RoaringTreemap>,
    pub recast: Option<Recaster<'a>>,
}

/// Is shown each column as it is stored, and gives None for one that the table no longer has.
type Recaster<'a> = &'a dyn Fn(&Field) -> Option<Recast>;

fn damaged(cause: impl std::fmt::Display) -> Error {
    super::damaged("Parquet", cause)
}

pub fn read(source: Source, changes: &Changes, budget: &mut Budget) -> Result<Table> {
    let footer = read_footer(&source)?;
    let groups = groups(&source, &footer, changes.deleted)?;
    let rows = groups.iter().fold(0usize, |rows, group| rows.saturating_add(group.rows));
    budget.unread.add(0, rows as u64);
    budget.check_shape(budget.unread.rows(), footer.schema().fields().len())?;

    let roots = Root::all(&footer, changes)?;
    let piece_bytes = PIECE_BYTES.min(ROW_OF_PIECES_BYTES / (roots.len() as u64).max(1));
    let column = |root: Rc<Root>| {
        let part = |group: &Rc<Group>| {
            let chunk = Chunk::new(Box::new(ColumnChunk::new(group, &root)), &budget.unread, piece_bytes);
            budget.unread.add(chunk.weight(), 0);
            Part::InFile(chunk)
        };
        (root.read.clone(), root.declared.clone(), groups.iter().map(part).collect())
    };
    super::table(roots.into_iter().map(column).collect(), rows, FileFormat::Parquet)
}

/// The program that wrote a file, as it names itself.
pub fn writer(source: &Source) -> Option<String> {
    read_footer(source).ok()?.metadata().file_metadata().created_by().map(Into::into)
}

fn read_footer(source: &Source) -> Result<ArrowReaderMetadata> {
    let tail = source.with_at_hand(source.len().saturating_sub(TAIL_BYTES)..source.len())?;
    let load = |policy| ArrowReaderMetadata::load(&tail, ArrowReaderOptions::new().with_column_stats_policy(policy));
    // Statistics only save work, so faulty ones are no reason to refuse a file.
    let footer = load(ParquetStatisticsPolicy::KeepAll).or_else(|_| load(ParquetStatisticsPolicy::SkipAll));
    footer.map_err(|cause| source.blame(damaged(cause)))
}

/// The row groups that have rows left.
fn groups(source: &Source, footer: &ArrowReaderMetadata, deleted: Option<&RoaringTreemap>) -> Result<Vec<Rc<Group>>> {
    let metadata: &ParquetMetaData = footer.metadata();
    let mut deleted = deleted.into_iter().flatten().peekable();
    let (mut groups, mut start) = (Vec::new(), 0);
    for (index, group) in metadata.row_groups().iter().enumerate() {
        check(group, source.len())?;
        let written = usize::try_from(group.num_rows().min(u32::MAX.into())).map_err(damaged)?;
        let end = start + written as u64;
        let own = std::iter::from_fn(|| deleted.next_if(|&row| row < end));
        let deleted = Vec::from_iter(own.map(|row| (row - start) as u32));
        let rows = written - deleted.len();
        if rows > 0 {
            groups.push(Rc::new(Group {
                source: source.clone(),
                file: footer.metadata().clone(),
                index,
                deleted,
                rows,
                fetched: Default::default(),
            }));
        }
        start = end;
    }
    Ok(groups)
}

/// Refuses now what the footer shows could never be decoded.
fn check(group: &RowGroupMetaData, file_size: u64) -> Result<()> {
    for chunk in group.columns() {
        if matches!(chunk.compression(), Compression::BROTLI(_) | Compression::LZO) {
            return Err(FormatError::ParquetCodec.into());
        }
        let start = chunk.dictionary_page_offset().unwrap_or(chunk.data_page_offset());
        let sizes = [start, chunk.compressed_size(), chunk.uncompressed_size(), chunk.num_values()];
        if sizes.iter().any(|&size| size < 0) || start as u64 + chunk.compressed_size() as u64 > file_size {
            return Err(damaged("a column lies outside the file"));
        }
        if chunk.num_values() < group.num_rows() {
            return Err(damaged(format!("it lists {} rows but holds {}", group.num_rows(), chunk.num_values())));
        }
    }
    Ok(())
}
