use std::io::Read;

use flate2::bufread::MultiGzDecoder;

use super::limits::{Budget, MAX_BYTES};
use crate::error::{FormatError, Result};
use crate::work::pause;

const STEP: u64 = 1 << 20;
/// No deflate stream expands by more.
const MAX_RATIO: u64 = 1032;

pub async fn unpack(packed: Vec<u8>, budget: &Budget) -> Result<Vec<u8>> {
    // The trailer gives the last member's size modulo 4 GiB, and anything in a file cut short: only a hint.
    let hint = packed.last_chunk().map_or(0, |size| u64::from(u32::from_le_bytes(*size)));
    // If it is past the limit, the file is too large or damaged. Counting tells which, and takes no memory.
    let only_counts = hint > MAX_BYTES;
    let (mut bytes, mut size) = (Vec::new(), 0);
    if !only_counts && hint <= packed.len() as u64 * MAX_RATIO {
        // A wrong hint must not be what exhausts the memory.
        bytes.try_reserve_exact(hint as usize).ok();
    }
    let mut decoder = MultiGzDecoder::new(&packed[..]);
    let mut step = Vec::new();
    loop {
        step.clear();
        (&mut decoder)
            .take(STEP)
            .read_to_end(&mut step)
            .map_err(|error| FormatError::Damaged { format: "gzip", cause: error.to_string() })?;
        if step.is_empty() {
            return Ok(bytes);
        }
        size += step.len() as u64;
        budget.check(size)?;
        if !only_counts {
            bytes.extend_from_slice(&step);
        }
        pause("Unpacking", packed.len() - decoder.get_ref().len(), packed.len()).await;
    }
}
