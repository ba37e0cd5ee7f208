//! JSON objects as rows, and their members as columns. The objects are a file's records, or the cells of a column.

pub mod cell;
#[cfg(feature = "full")]
mod file;
#[cfg(feature = "full")]
pub mod objects;
#[cfg(feature = "full")]
mod parts;
pub mod scan;
#[cfg(feature = "full")]
mod wrapper;

#[cfg(feature = "full")]
pub use file::read;
