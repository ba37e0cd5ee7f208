//! The workbook libraries switch on all of `zip`'s deflaters. Zopfli serves only levels that nothing here asks for,
//! and would add 180 KB to the download. With this in its place, writing at those levels is an error.

use std::io::{ErrorKind, Result, Write};
use std::num::NonZeroU64;

pub struct Options {
    pub iteration_count: NonZeroU64,
}

impl Default for Options {
    fn default() -> Self {
        Self { iteration_count: NonZeroU64::MIN }
    }
}

pub struct DeflateEncoder<W>(W);

impl<W> DeflateEncoder<W> {
    pub fn new(_options: Options, _block_type: (), sink: W) -> Self {
        Self(sink)
    }

    pub fn get_ref(&self) -> &W {
        &self.0
    }

    pub fn get_mut(&mut self) -> &mut W {
        &mut self.0
    }

    pub fn finish(self) -> Result<W> {
        Err(ErrorKind::Unsupported.into())
    }
}

impl<W> Write for DeflateEncoder<W> {
    fn write(&mut self, _bytes: &[u8]) -> Result<usize> {
        Err(ErrorKind::Unsupported.into())
    }

    fn flush(&mut self) -> Result<()> {
        Ok(())
    }
}
