//! What fits in a 32-bit WebAssembly memory, with room to work.

#[cfg(feature = "full")]
use std::rc::Rc;

use crate::error::{FileError, Result};

pub const MAX_BYTES: u64 = 1 << 30;
pub const MAX_ROWS: usize = 10_000_000;
/// Parquet stays in its files, so its rows have the memory to themselves.
#[cfg(feature = "full")]
const MAX_PARQUET_ROWS: usize = 50_000_000;
pub const MAX_COLUMNS: usize = 10_000;

/// What one table may still take.
#[derive(Default)]
pub struct Budget {
    /// Bytes in memory, after decompression.
    spent: u64,
    /// What stays in Parquet files. It counts only as far as a job holds it.
    #[cfg(feature = "full")]
    pub(super) unread: Rc<crate::table::lazy::Total>,
}

impl Budget {
    pub fn check(&self, bytes: u64) -> Result<()> {
        if bytes > MAX_BYTES - self.spent {
            return Err(FileError::TooManyBytes.into());
        }
        Ok(())
    }

    #[cfg(feature = "full")]
    pub fn left(&self) -> usize {
        (MAX_BYTES - self.spent) as usize
    }

    pub fn spend(&mut self, bytes: u64) -> Result<()> {
        self.check(bytes)?;
        self.spent += bytes;
        Ok(())
    }

    /// For the whole table.
    pub fn check_shape(&self, rows: usize, columns: usize) -> Result<()> {
        #[cfg(feature = "full")]
        if rows > MAX_PARQUET_ROWS && self.unread.rows() > 0 {
            return Err(FileError::TooManyRows { limit: MAX_PARQUET_ROWS }.into());
        }
        #[cfg(feature = "full")]
        let rows = rows.saturating_sub(self.unread.rows());
        check_shape(rows, columns)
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
