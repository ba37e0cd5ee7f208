//! What fits in a 32-bit WebAssembly memory, with room to work.

use crate::error::{FileError, Result};

pub const MAX_BYTES: u64 = 1 << 30;
pub const MAX_ROWS: usize = 10_000_000;
pub const MAX_COLUMNS: usize = 10_000;

/// The bytes, after decompression, that one table may still take.
pub struct Budget(u64);

impl Default for Budget {
    fn default() -> Self {
        Self(MAX_BYTES)
    }
}

impl Budget {
    pub fn check(&self, bytes: u64) -> Result<()> {
        if bytes > self.0 {
            return Err(FileError::TooManyBytes.into());
        }
        Ok(())
    }

    #[cfg(feature = "full")]
    pub fn left(&self) -> usize {
        self.0 as usize
    }

    pub fn spend(&mut self, bytes: u64) -> Result<()> {
        self.check(bytes)?;
        self.0 -= bytes;
        Ok(())
    }
}

pub fn check_shape(rows: usize, columns: usize) -> Result<()> {
    if rows > MAX_ROWS {
        return Err(FileError::TooManyRows { limit: MAX_ROWS }.into());
    }
    if columns > MAX_COLUMNS {
        return Err(FileError::TooManyColumns { limit: MAX_COLUMNS }.into());
    }
    Ok(())
}
