//! What the user may say in place of what would be guessed. An error's choices are such options.

mod format;
mod read;
mod values;

pub use format::{PatternText, ValueFormat};
pub use read::{BadRows, ReadOptions};
pub use values::{Unreadable, ValueOptions, ValueType};
