//! What goes wrong with a file that stays on the disk, and is read as calls need it.

use std::cell::Cell;

use super::ErrorCode::{FileChanged, TooLarge};
use super::{Error, Wording};
use crate::words::{count, listed, quoted};

const NAMED_COLUMNS: usize = 3;

#[derive(Debug, PartialEq)]
pub enum LargeError {
    FileChanged,
    /// `columns` has each one's name and bytes in memory, heaviest first.
    TooHeavy {
        columns: Vec<(String, u64)>,
        is_whole_row: bool,
        rows: usize,
        limit: u64,
    },
    /// A call went back and forth in more of a table than can be held.
    TooScattered,
}

fn size(bytes: u64) -> String {
    let mebibytes = bytes.div_ceil(1 << 20) as usize;
    if mebibytes < 1024 { format!("{mebibytes} MiB") } else { format!("{:.1} GiB", mebibytes as f64 / 1024.0) }
}

impl LargeError {
    pub(super) fn wording(&self, _: &Error) -> Wording {
        match self {
            Self::FileChanged => FileChanged
                .says("The file can't be read any more. It has been changed, moved or deleted. Open it again."),
            Self::TooHeavy { columns, is_whole_row, rows, limit } => {
                let needed = size(columns.iter().map(|(_, bytes)| bytes).sum());
                let (task, repair) = match columns.len() {
                    1 => (format!("The column {}", quoted(&columns[0].0)), "Choose a lighter column"),
                    _ if *is_whole_row => ("Comparing whole rows".into(), "Choose the columns that identify a record"),
                    many => (format!("Holding these {many} columns"), "Use fewer columns in the key and the ordering"),
                };
                let weighed = |(name, bytes): &(String, u64)| format!("{} ({})", quoted(name), size(*bytes));
                let named = columns.len().min(NAMED_COLUMNS);
                let heaviest = match named {
                    1 => String::new(),
                    _ => format!(" The heaviest are {}.", listed(columns[..named].iter().map(weighed), named)),
                };
                TooLarge.says(format!(
                    "{task} would take {needed} of memory, and the limit for {} rows is {}.{heaviest} {repair}, or \
                     open fewer partitions.",
                    count(*rows),
                    size(*limit)
                ))
            }
            Self::TooScattered => TooLarge.says(
                "This needs more of the table at once than fits in memory. Use fewer columns, or open fewer partitions.",
            ),
        }
    }
}

thread_local! {
    static ABANDONED_FOR: Cell<Option<Error>> = const { Cell::new(None) };
}

/// Ends the call where no error can be returned. Nothing goes on with a stand-in for a cell, so no wrong answer can
/// reach a reply or a cache. WebAssembly can't unwind, so there it traps, and the client replaces the worker.
#[cold]
pub fn abandon_call(error: Error) -> ! {
    ABANDONED_FOR.set(Some(error));
    std::panic::resume_unwind(Box::new(()))
}

/// The error for which a call has just been abandoned, if it has.
pub fn abandoned_for() -> Option<Error> {
    ABANDONED_FOR.take()
}
