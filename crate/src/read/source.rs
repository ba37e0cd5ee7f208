//! A file's bytes, read by ranges from wherever they lie.

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use bytes::Bytes;
use parquet::errors::ParquetError;
use parquet::file::reader::{ChunkReader, Length};

use super::file::HEAD_BYTES;
use crate::error::{Error, FormatError, LargeError, Result};

/// A file up to this size is read once and kept, since each request to the host costs as much as these bytes do.
const TINY_BYTES: u64 = 32 << 10;
/// Enough for a Parquet page's header.
const SMALL_READ: usize = 512;

/// Whoever has the bytes.
pub trait Host: Send + Sync {
    /// None if the file has changed or is gone.
    fn read(&self, range: Range<u64>) -> Option<Bytes>;

    /// These bytes will be wanted soon, so a host that can may start to read them.
    fn announce(&self, _range: Range<u64>) {}
}

fn cut(bytes: &Bytes, range: Range<u64>) -> Bytes {
    bytes.slice(range.start as usize..range.end as usize)
}

impl Host for Bytes {
    fn read(&self, range: Range<u64>) -> Option<Bytes> {
        Some(cut(self, range))
    }
}

/// Asks its host only once for the first `length` bytes.
struct KeepsStart {
    host: Box<dyn Host>,
    length: u64,
    start: OnceLock<Option<Bytes>>,
}

impl Host for KeepsStart {
    fn read(&self, range: Range<u64>) -> Option<Bytes> {
        if range.end > self.length {
            return self.host.read(range);
        }
        let start = self.start.get_or_init(|| self.host.read(0..self.length)).as_ref()?;
        (start.len() as u64 == self.length).then(|| cut(start, range))
    }

    fn announce(&self, range: Range<u64>) {
        if range.end > self.length {
            self.host.announce(range);
        }
    }
}

struct ReadsAhead {
    source: Source,
    ahead: u64,
    /// What was read last, and where it starts.
    last: Mutex<(u64, Bytes)>,
}

impl Host for ReadsAhead {
    fn read(&self, range: Range<u64>) -> Option<Bytes> {
        let (start, bytes) = &mut *self.last.lock().ok()?;
        let end = *start + bytes.len() as u64;
        if range.start < *start || range.end > end {
            // In whole words, or Node would copy the next request through shared memory a byte at a time.
            let read_from = |from: u64| {
                let length = (range.end + self.ahead - from).next_multiple_of(8);
                self.source.read(from..self.source.len().min(from + length)).ok()
            };
            *bytes = match (*start..end).contains(&range.start) {
                true => [cut(bytes, range.start - *start..end - *start), read_from(end)?].concat().into(),
                false => read_from(range.start)?,
            };
            *start = range.start;
        }
        Some(cut(bytes, range.start - *start..range.end - *start))
    }
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Source {
    host: Arc<dyn Host>,
    /// Which of the host's bytes it is.
    range: Range<u64>,
    name: Arc<str>,
    has_changed: Arc<AtomicBool>,
}

impl From<Vec<u8>> for Source {
    fn from(bytes: Vec<u8>) -> Self {
        Self::new(bytes.len() as u64, Arc::new(Bytes::from(bytes)))
    }
}

impl Source {
    fn new(size: u64, host: Arc<dyn Host>) -> Self {
        Self { host, range: 0..size, name: "".into(), has_changed: Arc::default() }
    }

    pub fn hosted(size: u64, host: Box<dyn Host>) -> Self {
        let length = if size <= TINY_BYTES { size } else { HEAD_BYTES as u64 };
        Self::new(size, Arc::new(KeepsStart { host, length, start: OnceLock::new() }))
    }

    /// The name is for errors that come after the table has opened.
    pub(super) fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    pub fn len(&self) -> u64 {
        self.range.end - self.range.start
    }

    pub fn is_empty(&self) -> bool {
        self.range.is_empty()
    }

    pub fn read(&self, range: Range<u64>) -> Result<Bytes> {
        if range.start > range.end || range.end > self.len() {
            return Err(FormatError::Damaged { format: "data", cause: "it points past its own end".into() }.into());
        }
        let bytes = self.host.read(self.range.start + range.start..self.range.start + range.end);
        bytes.filter(|bytes| bytes.len() as u64 == range.end - range.start).ok_or_else(|| {
            self.has_changed.store(true, Relaxed);
            self.in_file(LargeError::FileChanged.into())
        })
    }

    pub fn announce(&self, range: Range<u64>) {
        self.host.announce(self.slice(range).range);
    }

    /// As much of `range` as there is.
    pub fn slice(&self, range: Range<u64>) -> Self {
        let [start, end] = [range.start, range.end.max(range.start)].map(|at| self.range.start + at.min(self.len()));
        Self { range: start..end, ..self.clone() }
    }

    /// The same bytes, of which each request to the host brings `ahead` more than were asked for.
    pub fn reading_ahead(&self, ahead: u64) -> Self {
        let host = Arc::new(ReadsAhead { source: self.clone(), ahead, last: Mutex::default() });
        Self { host, range: 0..self.len(), ..self.clone() }
    }

    /// The same bytes, of which `range` is read now, in one request.
    pub fn with_at_hand(&self, range: Range<u64>) -> Result<Self> {
        let source = self.reading_ahead(0);
        source.read(range).map(|_| source)
    }

    /// It has no buffer.
    pub fn reader(&self) -> SourceReader {
        SourceReader { source: self.clone(), position: 0 }
    }

    /// A library that reads for us passes on only an error's words. This gives the real cause, if the file changed.
    pub fn blame(&self, error: Error) -> Error {
        if self.has_changed.load(Relaxed) { self.in_file(LargeError::FileChanged.into()) } else { error }
    }

    pub(super) fn in_file(&self, error: Error) -> Error {
        if self.name.is_empty() { error } else { error.in_file(&self.name) }
    }
}

#[derive(Clone)]
pub struct SourceReader {
    source: Source,
    position: u64,
}

impl Read for SourceReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let rest = self.source.slice(self.position..self.position.saturating_add(buffer.len() as u64));
        let bytes = rest.read(0..rest.len()).map_err(|error| io::Error::other(error.to_string()))?;
        buffer[..bytes.len()].copy_from_slice(&bytes);
        self.position += bytes.len() as u64;
        Ok(bytes.len())
    }
}

impl Seek for SourceReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(step) => self.source.len().checked_add_signed(step),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

impl Length for Source {
    fn len(&self) -> u64 {
        self.len()
    }
}

impl ChunkReader for Source {
    type T = BufReader<SourceReader>;

    fn get_read(&self, position: u64) -> parquet::errors::Result<Self::T> {
        Ok(BufReader::with_capacity(SMALL_READ, SourceReader { source: self.clone(), position }))
    }

    fn get_bytes(&self, start: u64, length: usize) -> parquet::errors::Result<Bytes> {
        let bytes = self.read(start..start.saturating_add(length as u64));
        bytes.map_err(|_| ParquetError::EOF("a page lies past the end".into()))
    }
}
