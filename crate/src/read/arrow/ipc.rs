//! Arrow IPC files and streams.
//!
//! The messages are walked here, not by arrow's readers, to weigh compressed buffers before unpacking them and to
//! leave uncompressed ones where they lie.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_buffer::Buffer;
use arrow_ipc::convert::try_fb_to_schema;
use arrow_ipc::reader::{read_dictionary, read_record_batch};
use arrow_ipc::{Endianness, Message, root_as_footer, root_as_message};
use arrow_schema::FieldRef;

use crate::error::{Error, FormatError, Result};
use crate::read::FileFormat;
use crate::read::limits::{Budget, check_shape};
use crate::table::Table;
use crate::table::arrays::Part;
use crate::work::pause;

const MAGIC: &[u8] = b"ARROW1";

fn damaged(cause: impl std::fmt::Display) -> Error {
    super::damaged("Arrow", cause)
}

pub async fn read(bytes: Vec<u8>, budget: &mut Budget) -> Result<Table> {
    let file = Buffer::from_vec(bytes);
    let (schema, frames) = if file.starts_with(MAGIC) { file_contents(&file)? } else { stream_contents(&file)? };
    if schema.endianness() != Endianness::Little {
        return Err(FormatError::BigEndianArrow.into());
    }
    let schema = Arc::new(try_fb_to_schema(schema).map_err(damaged)?);
    let mut rows = 0usize;
    for frame in &frames {
        budget.spend(frame.unpacked_size()?)?;
        let length = frame.message.header_as_record_batch().map_or(0, |batch| batch.length());
        rows = rows.saturating_add(usize::try_from(length).unwrap_or(usize::MAX));
    }
    check_shape(rows, schema.fields().len())?;

    let (mut dictionaries, mut batches) = (HashMap::new(), Vec::new());
    for (done, Frame { message, body, .. }) in frames.iter().enumerate() {
        let version = message.version();
        if let Some(dictionary) = message.header_as_dictionary_batch() {
            read_dictionary(body, dictionary, &schema, &mut dictionaries, &version).map_err(damaged)?;
        } else if let Some(batch) = message.header_as_record_batch() {
            batches
                .push(read_record_batch(body, batch, schema.clone(), &dictionaries, None, &version).map_err(damaged)?);
        } else {
            return Err(damaged("a message is neither rows nor a dictionary"));
        }
        pause("Reading rows", done, frames.len()).await;
    }
    let column = |(column, field): (usize, &FieldRef)| {
        (
            field.clone(),
            field.clone(),
            batches.iter().map(|batch| Part::Decoded(batch.column(column).clone())).collect(),
        )
    };
    super::table(schema.fields().iter().enumerate().map(column).collect(), rows, FileFormat::Arrow)
}

type Contents<'a> = (arrow_ipc::Schema<'a>, Vec<Frame<'a>>);

fn file_contents(file: &Buffer) -> Result<Contents<'_>> {
    let footer = file
        .strip_suffix(MAGIC)
        .and_then(<[u8]>::split_last_chunk)
        .and_then(|(rest, size)| rest.get(rest.len().checked_sub(u32::from_le_bytes(*size) as usize)?..));
    let footer = root_as_footer(footer.ok_or_else(|| damaged("its footer is missing"))?).map_err(damaged)?;
    let blocks = footer.dictionaries().into_iter().chain(footer.recordBatches()).flatten();
    let frames = blocks.map(|block| {
        let frame = Frame::at(file, usize::try_from(block.offset()).map_err(damaged)?)?;
        frame.ok_or_else(|| damaged("its footer points at no message"))
    });
    Ok((footer.schema().ok_or_else(|| damaged("it has no schema"))?, frames.collect::<Result<_>>()?))
}

fn stream_contents(file: &Buffer) -> Result<Contents<'_>> {
    let (mut frames, mut position) = (Vec::new(), 0);
    while let Some(frame) = Frame::at(file, position)? {
        position = frame.end;
        frames.push(frame);
    }
    if file.len() > position + 8 {
        return Err(damaged("there is more data after the stream's end"));
    }
    let schema = frames.first().and_then(|frame| frame.message.header_as_schema());
    Ok((schema.ok_or_else(|| damaged("it has no schema"))?, frames.split_off(1)))
}

struct Frame<'a> {
    message: Message<'a>,
    body: Buffer,
    end: usize,
}

impl<'a> Frame<'a> {
    /// The message at `position`, or none at the stream's end.
    fn at(file: &'a Buffer, position: usize) -> Result<Option<Self>> {
        let cut_short = || damaged("it ends in the middle of a message");
        let rest = file.get(position..).ok_or_else(cut_short)?;
        if rest.is_empty() {
            return Ok(None);
        }
        let (size, rest) = rest.strip_prefix(&[0xff; 4]).unwrap_or(rest).split_first_chunk().ok_or_else(cut_short)?;
        let (metadata, rest) = rest.split_at_checked(u32::from_le_bytes(*size) as usize).ok_or_else(cut_short)?;
        if metadata.is_empty() {
            return Ok(None);
        }
        let message = root_as_message(metadata).map_err(damaged)?;
        let length =
            usize::try_from(message.bodyLength()).ok().filter(|&length| length <= rest.len()).ok_or_else(cut_short)?;
        let start = file.len() - rest.len();
        Ok(Some(Self { message, body: file.slice_with_length(start, length), end: start + length }))
    }

    fn unpacked_size(&self) -> Result<u64> {
        let dictionary = self.message.header_as_dictionary_batch().and_then(|dictionary| dictionary.data());
        let Some(batch) = self.message.header_as_record_batch().or(dictionary) else { return Ok(0) };
        batch.buffers().into_iter().flatten().try_fold(0u64, |total, buffer| {
            let range = usize::try_from(buffer.offset()).ok().zip(usize::try_from(buffer.length()).ok());
            let bytes = range.and_then(|(start, length)| self.body.get(start..)?.get(..length));
            let bytes = bytes.ok_or_else(|| damaged("a buffer lies outside its message"))?;
            // A compressed buffer starts with its full size, or with -1 if it was stored as it is.
            let declared = batch.compression().and(bytes.first_chunk()).map(|size| i64::from_le_bytes(*size));
            Ok(total.saturating_add(declared.and_then(|size| u64::try_from(size).ok()).unwrap_or(bytes.len() as u64)))
        })
    }
}
