//! Pauses a writer by the bytes that it has handled, and stops one whose file would be too large.
//!
//! A table's size says little about an export's: a dictionary holds a value once, and a file may spell it for each row.

use crate::error::{ExportError, Result};
use crate::work::pause;

/// Browsers hold a download until it is saved.
const MAX_BYTES: u64 = 2 << 30;
/// The first rows are taken to be like the rest once they amount to this.
const TELLING_BYTES: u64 = 32 << 20;
const SLICE_BYTES: u64 = 1 << 17;

pub struct Pace {
    stage: &'static str,
    format: &'static str,
    limit: u64,
    total_rows: usize,
    rows: usize,
    bytes: u64,
    paused_at: u64,
}

impl Pace {
    pub fn new(format: &'static str, total_rows: usize) -> Self {
        Self { stage: "Writing rows", format, limit: MAX_BYTES, total_rows, rows: 0, bytes: 0, paused_at: 0 }
    }

    pub fn in_stage(self, stage: &'static str) -> Self {
        Self { stage, ..self }
    }

    /// For a format that packs its cells.
    pub fn allowing(self, more_bytes: u64) -> Self {
        Self { limit: self.limit + more_bytes, ..self }
    }

    /// `write` is given each number below `rows`, and answers with that row's bytes.
    pub async fn each_row(&mut self, rows: usize, mut write: impl FnMut(usize) -> usize) -> Result<()> {
        let mut done = 0;
        while done < rows {
            let (start, mut bytes) = (done, 0);
            while done < rows && (bytes as u64) < SLICE_BYTES {
                (bytes, done) = (bytes + write(done), done + 1);
            }
            self.advance(done - start, bytes).await?;
        }
        Ok(())
    }

    pub async fn advance(&mut self, rows: usize, bytes: usize) -> Result<()> {
        self.rows += rows;
        self.bytes += bytes as u64;
        if self.bytes < self.paused_at + SLICE_BYTES {
            return Ok(());
        }
        let expected = (self.bytes as f64 * self.total_rows as f64 / self.rows.max(1) as f64) as u64;
        if self.bytes >= TELLING_BYTES && expected > self.limit {
            return Err(ExportError::TooLarge { format: self.format, bytes: expected, limit: self.limit }.into());
        }
        self.paused_at = self.bytes;
        pause(self.stage, self.rows, self.total_rows).await;
        Ok(())
    }
}
