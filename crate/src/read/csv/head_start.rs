//! Reads a file's rows while the rest of it is still on its way.
//!
//! This is only ever a saving. At anything unusual it gives up, and the file is read from the top once it is whole.

use super::rows::{RowReader, SLICE_BYTES};
use crate::read::ReadOptions;

/// How far reading stays behind the text, so that a quoted cell finds its end.
const MARGIN: usize = 1 << 16;

#[derive(Default)]
pub enum HeadStart {
    #[default]
    Waiting,
    Reading(Box<RowReader>),
    GivenUp,
}

impl HeadStart {
    /// `text` is the start of a file of `size` bytes, up to a line's end.
    pub fn advance(&mut self, text: &str, size: usize, options: &ReadOptions) {
        // Nothing is saved on a file that arrives at once, and its layout would be found twice.
        if matches!(self, Self::Waiting) && (SLICE_BYTES + MARGIN..size.saturating_sub(MARGIN)).contains(&text.len()) {
            *self = RowReader::new(text, size, options).map_or(Self::GivenUp, |reader| Self::Reading(reader.into()));
        }
        while let Self::Reading(reader) = self
            && reader.scanner.position() + SLICE_BYTES + MARGIN <= text.len()
        {
            if reader.read_slice(text).is_err() || reader.rows.correction.is_some() || reader.scanner.ran_out {
                *self = Self::GivenUp;
            }
        }
    }

    /// Goes on, if the whole file is to be read in the way that its start was.
    pub(super) fn or(self, fresh: RowReader) -> RowReader {
        match self {
            Self::Reading(reader) if reader.layout == fresh.layout && sorted_alike(&reader, &fresh.options) => {
                let mut reader = *reader;
                reader.options = fresh.options;
                reader
            }
            _ => fresh,
        }
    }
}

/// Whether `options` would have given the same rows so far. A folder settles some only once all its files are there.
fn sorted_alike(reader: &RowReader, options: &ReadOptions) -> bool {
    let dialect = |options: &ReadOptions| (options.space_after_delimiter, options.backslash_escapes);
    let notes_agree =
        options.keeps_notes() == reader.options.keeps_notes() || options.keeps_notes() && reader.rows.notes.is_empty();
    dialect(options) == dialect(&reader.options) && notes_agree
}
