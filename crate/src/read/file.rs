//! A file's bytes as they arrive. Text is checked and read as it comes, while it is still in the processor's cache.

use std::mem::MaybeUninit;

use super::csv::HeadStart;
use super::{Container, ReadOptions, container, is_delimited, text};
#[cfg(feature = "full")]
use super::{Source, limits::Budget};
use crate::error::{FileError, Result};
use crate::work::pause;

/// Enough to know a format by.
pub const HEAD_BYTES: usize = 64;
/// A smaller file costs less to take whole than to ask its host for a few parts of it.
pub const SMALL_BYTES: u64 = 1 << 20;
/// Bytes that are loaded or checked between two pauses.
const STEP: usize = 2 << 20;

#[derive(Default)]
pub struct File {
    pub name: String,
    bytes: Vec<u8>,
    /// So many of the bytes are UTF-8.
    checked: usize,
    /// While the bytes look like UTF-8: the options that they will be read with.
    expected: Option<ReadOptions>,
    pub(super) head_start: HeadStart,
    /// The head start, if the bytes are JSON.
    #[cfg(feature = "code")]
    pub(super) records: Option<super::json::Records>,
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
        let start = self.bytes.len();
        // SAFETY: these bytes were written, as asserted above.
        unsafe { self.bytes.set_len(start + count) };
        self.read_from(start);
    }

    /// Reads on in the bytes from `start`, which are new.
    fn read_from(&mut self, start: usize) {
        // A character may be cut in two at the end of a chunk, but not at the end of a line.
        let line_end = memchr::memrchr2(b'\n', b'\r', &self.bytes[start..]);
        // A JSON array is often all on one line.
        #[cfg(feature = "code")]
        let line_end =
            line_end.or_else(|| self.bytes.starts_with(b"[{").then(|| memchr::memrchr(b'}', &self.bytes[start..]))?);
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
            #[cfg(feature = "code")]
            self.records.replace(super::json::Records::new(text));
        }
        #[cfg(feature = "code")]
        if let Some(records) = &mut self.records {
            records.read_ahead(text);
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
    pub(super) async fn into_utf8(mut self, options: &ReadOptions) -> std::result::Result<String, Vec<u8>> {
        if !options.may_be_utf8() || text::starts_with_zeros(&self.bytes) {
            return Err(self.bytes);
        }
        while self.checked < self.bytes.len() {
            let Some(end) = self.check_step(self.checked) else { return Err(self.bytes) };
            self.checked = end;
            pause("Loading the file", end, self.bytes.len()).await;
        }
        // SAFETY: checked piece by piece, each of whole characters.
        Ok(unsafe { String::from_utf8_unchecked(self.bytes) })
    }

    pub(super) fn is_utf8(&self) -> bool {
        let mut ends = std::iter::successors(Some(self.checked), |&start| self.check_step(start));
        !text::starts_with_zeros(&self.bytes) && ends.any(|end| end == self.bytes.len())
    }

    /// The end of a step's worth of characters from `start`, if they are UTF-8.
    fn check_step(&self, start: usize) -> Option<usize> {
        let end = self.bytes.len().min(start + STEP);
        let end = end + self.bytes[end..].iter().take(3).take_while(|&&byte| byte & 0xc0 == 0x80).count();
        simdutf8::basic::from_utf8(&self.bytes[start..end]).is_ok().then_some(end)
    }
}

#[cfg(feature = "full")]
impl File {
    pub fn from_source(name: String, source: Source) -> Self {
        Self { source: Some(source.named(&name)), name, ..Self::default() }
    }

    /// Lets `append` add bytes at the end, or room for them.
    pub(super) fn append<T>(&mut self, append: impl FnOnce(&mut Vec<u8>) -> T) -> T {
        let start = self.bytes.len();
        let outcome = append(&mut self.bytes);
        self.read_from(start);
        outcome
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
        for start in (0..size).step_by(STEP) {
            let bytes = source.read(start as u64..size.min(start + STEP) as u64)?;
            file.extend(bytes.len(), |room| room.write_copy_of_slice(&bytes));
            pause("Loading the file", start, size).await;
        }
        Ok(file)
    }
}

/// Whether a file is best streamed into memory as it arrives, after `streamed` bytes of its table's other files. Any
/// other stays with its host, and is read by ranges.
#[cfg(feature = "full")]
pub fn is_streamed(name: &str, size: u64, streamed: u64, head: impl FnOnce() -> Vec<u8>) -> bool {
    use super::folder::names::{is_hidden, is_stray, with_slashes};
    /// From here on, the memory counts for more than the time.
    const SMALL_FILES_BYTES: u64 = 128 << 20;
    let path = with_slashes(name);
    match () {
        // A table's log or Spark's rules may well pass it over.
        () if is_hidden(&path) || is_stray(&path) => false,
        () if size < SMALL_BYTES && streamed < SMALL_FILES_BYTES => true,
        () if path.ends_with(".parquet") => false,
        () => matches!(container(&head()), Ok(Container::Text | Container::Gzip | Container::Arrow)),
    }
}
