//! Weighs and decodes one column of one row group.

use std::any::Any;
use std::cell::RefCell;
use std::ops::{Range, RangeInclusive};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_schema::{DataType, FieldRef};
use parquet::arrow::arrow_reader::{ParquetRecordBatchReader, RowGroups, RowSelection};
use parquet::basic::{Encoding, Type};
use parquet::column::page::{PageIterator, PageReader};
use parquet::errors::Result as Parquet;
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData, RowGroupMetaData};
use parquet::file::serialized_reader::SerializedPageReader;

use super::damaged;
use super::schema::{Root, leaf_count};
use crate::error::{Error, Result};
use crate::read::Source;
use crate::read::arrow::cells;
use crate::read::arrow::members::map_values;
use crate::table::lazy::{Encoded, Extent, Piece, Pieces};

/// What each request to the host brings beyond a page: the next one's header, or many more pages.
const AHEAD_OF_A_GLANCE: u64 = 1 << 10;
const AHEAD_OF_THE_WHOLE: u64 = 4 << 20;
/// A string's view, or a decimal.
const WIDE_VALUE_BYTES: u64 = 16;

pub struct Group {
    pub source: Source,
    pub file: Arc<ParquetMetaData>,
    pub index: usize,
    /// Ascending.
    pub deleted: Vec<u32>,
    /// Without the deleted ones.
    pub rows: usize,
    /// The file, with these of its bytes at hand.
    pub fetched: RefCell<Weak<(Source, Range<u64>)>>,
}

impl Group {
    fn metadata(&self) -> &RowGroupMetaData {
        self.file.row_group(self.index)
    }

    /// The rows that are left, from the one that is `first_row` among them. None if that is all rows.
    fn selection(&self, first_row: usize) -> Option<RowSelection> {
        let written = self.rows + self.deleted.len();
        let passed = self.deleted.iter().enumerate().take_while(|&(before, &row)| row as usize - before <= first_row);
        let passed = passed.count();
        let mut start = first_row + passed;
        let ends = self.deleted[passed..].iter().map(|&row| row as usize).chain([written]);
        let runs = ends.map(|end| std::mem::replace(&mut start, end + 1)..end);
        (first_row > 0 || self.rows < written).then(|| RowSelection::from_consecutive_ranges(runs, written))
    }

    fn failure(&self, cause: impl std::fmt::Display) -> Error {
        self.source.blame(self.source.in_file(damaged(cause)))
    }
}

/// A column at the top of the schema, or a member of one.
#[derive(Clone)]
pub struct ColumnChunk {
    group: Rc<Group>,
    root: Rc<Root>,
    /// The names that lead from the root to `field`.
    path: Vec<String>,
    field: FieldRef,
    /// Those of the root's leaves that are read, counted from its first.
    leaves: Range<usize>,
}

impl ColumnChunk {
    pub fn new(group: &Rc<Group>, root: &Rc<Root>) -> Self {
        let (field, leaves) = (root.read.clone(), 0..root.leaves.len());
        Self { group: group.clone(), root: root.clone(), path: Vec::new(), field, leaves }
    }

    fn leaves(&self) -> &[ColumnChunkMetaData] {
        &self.group.metadata().columns()[self.root.leaves.clone()][self.leaves.clone()]
    }

    fn piece(&self, mut array: ArrayRef) -> Result<Piece> {
        if let Some(convert) = &self.root.convert {
            array = convert(&array).map_err(|error| self.group.source.in_file(error))?;
        }
        let root = cells::of_field(&self.root.read, &array);
        let cells = self.path.iter().try_fold(root, |cells, name| cells.member(name));
        Ok(Piece { array, cells: cells.ok_or_else(|| self.group.failure("a member is missing"))? })
    }
}

impl Encoded for ColumnChunk {
    fn rows(&self) -> usize {
        self.group.rows
    }

    fn weight(&self) -> u64 {
        self.leaves().iter().fold(0, |bytes, leaf| bytes.saturating_add(leaf_weight(leaf)))
    }

    fn place(&self) -> (usize, Range<u64>) {
        let bytes = self.leaves().iter().map(bytes_of).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        (Rc::as_ptr(&self.group).addr(), bytes.unwrap_or_default())
    }

    fn first_bytes(&self) -> Option<RangeInclusive<u8>> {
        let ([leaf], DataType::Utf8View | DataType::BinaryView) = (self.leaves(), self.field.data_type()) else {
            return None;
        };
        // Old writers compared signed bytes.
        let statistics = leaf.statistics().filter(|statistics| !statistics.is_min_max_deprecated())?;
        Some(statistics.min_bytes_opt()?.first().map_or(0, |&byte| byte)..=*statistics.max_bytes_opt()?.first()?)
    }

    fn announce(&self, bytes: Range<u64>) {
        self.group.source.announce(bytes);
    }

    fn fetch(&self, bytes: Range<u64>) -> Result<Rc<dyn Any>> {
        let fetched = Rc::new((self.group.source.with_at_hand(bytes.clone())?, bytes));
        self.group.fetched.replace(Rc::downgrade(&fetched));
        Ok(fetched)
    }

    fn decode(&self, first_row: usize, piece_rows: usize, extent: Extent) -> Result<Pieces> {
        let (this, group) = (self.clone(), &self.group);
        let ahead = if extent == Extent::Whole { AHEAD_OF_THE_WHOLE } else { AHEAD_OF_A_GLANCE };
        let pages = PageSource { group, first_leaf: self.root.leaves.start, ahead };
        let open = |levels| {
            ParquetRecordBatchReader::try_new_with_row_groups(&levels, &pages, piece_rows, group.selection(first_row))
        };
        let mut batches = self.root.levels(self.leaves.clone()).and_then(open).map_err(|cause| group.failure(cause))?;
        Ok(Box::new((first_row..group.rows).step_by(piece_rows).map(move |start| {
            let batch = batches.next().transpose().map_err(|cause| this.group.failure(cause))?;
            let batch = batch.filter(|batch| batch.num_rows() == piece_rows.min(this.group.rows - start));
            let batch = batch.ok_or_else(|| this.group.failure("a column has more or fewer rows than it lists"))?;
            this.piece(batch.column(0).clone())
        })))
    }

    fn member(&self, name: &str) -> Option<Box<dyn Encoded>> {
        let mut member = self.clone();
        member.path.push(name.into());
        if let DataType::Struct(members) = self.field.data_type() {
            let (place, field) = members.find(name)?;
            member.field = field.clone();
            // Below a map, the keys are needed too.
            if self.leaves.len() == leaf_count(&self.field) && self.root.convert.is_none() {
                let start = self.leaves.start + members[..place].iter().map(leaf_count).sum::<usize>();
                member.leaves = start..start + leaf_count(field);
            }
        } else {
            member.field = map_values(self.field.data_type())?.clone();
        }
        Some(Box::new(member))
    }
}

fn bytes_of(leaf: &ColumnChunkMetaData) -> Range<u64> {
    let (start, length) = leaf.byte_range();
    start..start + length
}

/// The footer was checked for sizes below zero.
fn leaf_weight(leaf: &ColumnChunkMetaData) -> u64 {
    let (values, column) = (leaf.num_values() as u64, leaf.column_descr());
    let shares_prefixes = leaf.encodings().any(|encoding| encoding == Encoding::DELTA_BYTE_ARRAY);
    let spelled_out = leaf.unencoded_byte_array_data_bytes().filter(|_| shares_prefixes).unwrap_or(0);
    let (value_bytes, text_bytes) = match leaf.column_type() {
        _ if column.type_precision() > 0 => (WIDE_VALUE_BYTES, 0),
        Type::BYTE_ARRAY => (WIDE_VALUE_BYTES, leaf.uncompressed_size().max(spelled_out) as u64),
        Type::BOOLEAN => return values / 4,
        Type::INT32 | Type::FLOAT => (4, 0),
        Type::FIXED_LEN_BYTE_ARRAY => (column.type_length().unsigned_abs().into(), 0),
        Type::INT64 | Type::INT96 | Type::DOUBLE => (8, 0),
    };
    values.saturating_mul(value_bytes).saturating_add(text_bytes)
}

/// Gives each leaf its own buffer, since the leaves of a nested column are read in turns.
struct PageSource<'a> {
    group: &'a Group,
    first_leaf: usize,
    ahead: u64,
}

impl RowGroups for PageSource<'_> {
    fn num_rows(&self) -> usize {
        self.group.rows + self.group.deleted.len()
    }

    fn column_chunks(&self, leaf: usize) -> Parquet<Box<dyn PageIterator>> {
        let chunk = self.group.metadata().column(self.first_leaf + leaf);
        let (bytes, fetched) = (bytes_of(chunk), self.group.fetched.borrow().upgrade());
        let source = match fetched.as_deref() {
            Some((source, at_hand)) if at_hand.start <= bytes.start && bytes.end <= at_hand.end => source,
            _ => &self.group.source,
        };
        let source = source.slice(0..bytes.end).reading_ahead(self.ahead);
        let pages = SerializedPageReader::new(source.into(), chunk, self.num_rows(), None)?;
        Ok(Box::new(OneChunk(Some(Box::new(pages)))))
    }

    fn row_groups(&self) -> Box<dyn Iterator<Item = &RowGroupMetaData> + '_> {
        Box::new(std::iter::once(self.group.metadata()))
    }

    fn metadata(&self) -> &ParquetMetaData {
        &self.group.file
    }
}

struct OneChunk(Option<Box<dyn PageReader>>);

impl Iterator for OneChunk {
    type Item = Parquet<Box<dyn PageReader>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.take().map(Ok)
    }
}

impl PageIterator for OneChunk {}
