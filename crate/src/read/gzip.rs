//! Unpacks a gzip file straight into the buffer of the file in it, which reads each step while it is in the cache.

use std::fmt::Display;
use std::io::Read;

use flate2::bufread::GzDecoder;
use flate2::{Decompress, FlushDecompress, Status};

use super::crc::crc32;
use super::limits::Budget;
use super::{File, ReadOptions};
use crate::error::{Error, FileError, FormatError, Result};
use crate::work::pause;

/// Packed bytes in a step.
const STEP: usize = 1 << 16;
/// Enough unpacked bytes to tell how many the rest will give.
const FIRST_ROOM: usize = 1 << 18;
/// No deflate stream expands by more.
const MAX_RATIO: usize = 1032;
const CUT_SHORT: &str = "it is cut short";

pub async fn unpack(packed: Vec<u8>, options: &ReadOptions, budget: &Budget) -> Result<File> {
    // The trailer gives the last member's size modulo 4 GiB, and anything in a file cut short: only a hint.
    let hint = packed.last_chunk().map_or(0, |size| u32::from_le_bytes(*size) as usize);
    let mut members = Members::new(&packed);
    let room = if hint / MAX_RATIO <= packed.len() { hint } else { 0 };
    if let Some(file) = fill(&mut members, room, options, budget).await? {
        return Ok(file);
    }
    let size = count(members, budget).await?;
    fill(&mut Members::new(&packed), size, options, budget).await?.ok_or_else(|| FileError::OutOfMemory.into())
}

/// None once it seems that the file would take more than the budget, with the copy that growing makes.
async fn fill(members: &mut Members<'_>, room: usize, options: &ReadOptions, budget: &Budget) -> Result<Option<File>> {
    if room > budget.left() {
        return Ok(None);
    }
    // One byte more, to come to the end. A wrong hint must not be what exhausts the memory.
    let with_room = |room: usize| File::arriving(String::new(), room + 1, Some(options.clone()));
    let mut file = with_room(room).or_else(|_| with_room(0))?;
    while !members.is_done() {
        if file.append(|bytes| bytes.len() == bytes.capacity()) {
            let more = members.likely_rest();
            if more.saturating_add(2 * members.unpacked) > budget.left() && members.unpacked > 0 {
                return Ok(None);
            }
            file.append(|bytes| bytes.try_reserve_exact(more)).map_err(|_| FileError::OutOfMemory)?;
        }
        file.append(|bytes| members.step(bytes))?;
        members.pause(budget).await?;
    }
    Ok(Some(file))
}

/// The size of the whole, which takes no memory. A file that is too large or damaged fails here.
async fn count(mut members: Members<'_>, budget: &Budget) -> Result<usize> {
    let mut bytes = Vec::with_capacity(FIRST_ROOM);
    while !members.is_done() {
        bytes.clear();
        members.step(&mut bytes)?;
        members.pause(budget).await?;
    }
    Ok(members.unpacked)
}

/// A gzip file is one or more members, each a header, a deflate stream and a trailer. We check the trailers ourselves,
/// because the library's checksum takes a quarter of its time.
struct Members<'a> {
    size: usize,
    rest: &'a [u8],
    stream: Decompress,
    /// Of this member so far. None between members.
    checksum: Option<u32>,
    unpacked: usize,
}

impl<'a> Members<'a> {
    fn new(packed: &'a [u8]) -> Self {
        Self { size: packed.len(), rest: packed, stream: Decompress::new(false), checksum: None, unpacked: 0 }
    }

    fn is_done(&self) -> bool {
        self.rest.is_empty() && self.checksum.is_none()
    }

    /// With some to spare, and enough that growing again and again stays cheap.
    fn likely_rest(&self) -> usize {
        let ratio = self.unpacked as f64 / (self.size - self.rest.len()).max(1) as f64;
        let likely = if self.unpacked < FIRST_ROOM { 0.0 } else { self.rest.len() as f64 * ratio * 1.1 };
        (likely as usize).max(self.unpacked / 2).max(FIRST_ROOM)
    }

    async fn pause(&self, budget: &Budget) -> Result<()> {
        budget.check(self.unpacked as u64)?;
        pause("Unpacking", self.size - self.rest.len(), self.size).await;
        Ok(())
    }

    /// Unpacks some more into the spare capacity of `bytes`, which must have some.
    fn step(&mut self, bytes: &mut Vec<u8>) -> Result<()> {
        let earlier = self.checksum.map_or_else(|| self.start_member(), Ok)?;
        let (start, read) = (bytes.len(), self.stream.total_in());
        let input = &self.rest[..self.rest.len().min(STEP)];
        let status = self.stream.decompress_vec(input, bytes, FlushDecompress::None).map_err(damaged)?;
        self.rest = &self.rest[(self.stream.total_in() - read) as usize..];
        self.unpacked += bytes.len() - start;
        let checksum = crc32(earlier, &bytes[start..]);
        self.checksum = Some(checksum);
        match status {
            Status::Ok => Ok(()),
            Status::BufError => Err(damaged(CUT_SHORT)),
            Status::StreamEnd => self.end_member(checksum),
        }
    }

    /// Returns the checksum of no bytes.
    fn start_member(&mut self) -> Result<u32> {
        let mut decoder = GzDecoder::new(&mut self.rest);
        if decoder.header().is_none() {
            return Err(decoder.read(&mut [0]).map_or_else(damaged, |_| damaged(CUT_SHORT)));
        }
        self.stream.reset(false);
        Ok(0)
    }

    fn end_member(&mut self, checksum: u32) -> Result<()> {
        let trailer = self.rest.split_off(..8).ok_or_else(|| damaged(CUT_SHORT))?;
        if trailer != [checksum, self.stream.total_out() as u32].map(u32::to_le_bytes).as_flattened() {
            return Err(damaged("its checksum doesn't match"));
        }
        self.checksum = None;
        Ok(())
    }
}

fn damaged(cause: impl Display) -> Error {
    FormatError::Damaged { format: "gzip", cause: cause.to_string() }.into()
}
