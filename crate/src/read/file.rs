//! A file's bytes as they arrive. Text is checked and read as it comes, while it is still in the processor's cache.

use std::mem::MaybeUninit;

use super::csv::HeadStart;
use super::{Container, ReadOptions, container, is_delimited, text};
#[cfg(feature = "full")]
use super::{Source, limits::Budget};
use crate::error::{FileError, Result};

/// Enough to know a format by.
pub const HEAD_BYTES: usize = 64;

#[derive(Default)]
pub struct File {
    pub name: String,
    bytes: Vec<u8>,
    /// So many of the bytes are UTF-8.
    checked: usize,
    /// While the bytes look like UTF-8 CSV: the options that they will be read with.
    expected: Option<ReadOptions>,
    pub(super) head_start: HeadStart,
    /// Where the bytes lie, if they are not in `bytes`.
    #[cfg(feature = "full")]
    source: Option<Source>,
}

impl File {
    pub fn new(name: String, bytes: Vec<u8>) -> Self {
        Self { name, bytes, ..Self::default() }
    }

    /// Makes room for `size` bytes.
    pub fn arriving(name: String, size: usize, options: Option<ReadOptions>) -> Result<Self> {
        let expected = options.map(|options| options.for_file(&name)).filter(ReadOptions::may_be_utf8);
        let mut file = Self { name, expected, ..Self::default() };
        file.bytes.try_reserve_exact(size).map_err(|_| FileError::OutOfMemory)?;
        Ok(file)
    }

    /// Adds `count` bytes, which `write` puts straight in their place and returns.
    pub fn extend(&mut self, count: usize, write: impl FnOnce(&mut [MaybeUninit<u8>]) -> &mut [u8]) {
        self.bytes.reserve(count);
        let room = &mut self.bytes.spare_capacity_mut()[..count];
        let place = room.as_ptr().cast();
        let written = write(room);
        assert!(written.as_ptr() == place && written.len() == count);
        // A character may be cut in two at the end of a chunk, but not at the end of a line.
        let line_end = memchr::memrchr2(b'\n', b'\r', written);
        let start = self.bytes.len();
        // SAFETY: these bytes were written, as asserted above.
        unsafe { self.bytes.set_len(start + count) };
        if let Some(line_end) = line_end {
            self.read_ahead(start + line_end + 1);
        }
    }

    fn read_ahead(&mut self, end: usize) {
        let Some(options) = &self.expected else { return };
        let is_first = self.checked == 0;
        if !matches!(container(&self.bytes), Ok(Container::Text))
            || simdutf8::basic::from_utf8(&self.bytes[self.checked..end]).is_err()
        {
            return self.expected = None;
        }
        self.checked = end;
        // SAFETY: checked piece by piece, each of whole characters.
        let text = unsafe { str::from_utf8_unchecked(&self.bytes[..end]) };
        if is_first && !is_delimited(text, options) {
            self.head_start = HeadStart::GivenUp;
        }
        self.head_start.advance(text, self.bytes.capacity(), options);
    }

    pub fn head(&self) -> Result<Vec<u8>> {
        self.start(HEAD_BYTES)
    }

    /// Its first bytes, up to `count`.
    pub(super) fn start(&self, count: usize) -> Result<Vec<u8>> {
        #[cfg(feature = "full")]
        if let Some(source) = &self.source {
            return Ok(source.read(0..source.len().min(count as u64))?.to_vec());
        }
        Ok(self.bytes[..self.bytes.len().min(count)].to_vec())
    }

    /// Those in memory: none of a file that has a source and is not loaded.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// `String::from_utf8`, with SIMD, and without a second look at what is checked.
    pub(super) fn into_utf8(self, options: &ReadOptions) -> std::result::Result<String, Vec<u8>> {
        if !options.may_be_utf8() || !self.is_utf8() {
            return Err(self.bytes);
        }
        // SAFETY: the start was checked as it came, and the rest by `is_utf8`.
        Ok(unsafe { String::from_utf8_unchecked(self.bytes) })
    }

    pub(super) fn is_utf8(&self) -> bool {
        !text::starts_with_zeros(&self.bytes) && simdutf8::basic::from_utf8(&self.bytes[self.checked..]).is_ok()
    }
}

#[cfg(feature = "full")]
impl File {
    const LOADED_AT_ONCE: usize = 2 << 20;

    pub fn from_source(name: String, source: Source) -> Self {
        Self { source: Some(source.named(&name)), name, ..Self::default() }
    }

    pub(super) fn size(&self) -> u64 {
        self.source.as_ref().map_or(self.bytes.len() as u64, Source::len)
    }

    /// Bytes that are in memory move into it.
    pub fn source(&mut self) -> Source {
        if self.source.is_none() {
            *self = Self::from_source(self.name.clone(), std::mem::take(&mut self.bytes).into());
        }
        self.source.clone().expect("it was just set")
    }

    /// With all its bytes in memory.
    pub(super) async fn loaded(self, options: &ReadOptions, budget: &Budget) -> Result<Self> {
        let Some(source) = self.source else { return Ok(self) };
        budget.check(source.len())?;
        let size = source.len() as usize;
        let mut file = Self::arriving(self.name, size, Some(options.clone()))?;
        for start in (0..size).step_by(Self::LOADED_AT_ONCE) {
            let bytes = source.read(start as u64..size.min(start + Self::LOADED_AT_ONCE) as u64)?;
            file.extend(bytes.len(), |room| room.write_copy_of_slice(&bytes));
            crate::work::pause("Loading the file", start, size).await;
        }
        Ok(file)
    }
}

/// Whether a file can be left with its host, unseen: a table's log or Spark's rules may well pass it over.
#[cfg(feature = "full")]
fn may_go_unread(name: &str) -> bool {
    use super::folder::names::{is_hidden, is_stray, with_slashes};
    let path = with_slashes(name);
    path.ends_with(".parquet") || is_hidden(&path) || is_stray(&path)
}

/// Whether a file is best streamed into memory as it arrives. Any other stays with its host, and is read by ranges.
#[cfg(feature = "full")]
pub fn is_streamed(name: &str, head: impl FnOnce() -> Vec<u8>) -> bool {
    !may_go_unread(name) && matches!(container(&head()), Ok(Container::Text | Container::Gzip | Container::Arrow))
}
