//! JSON objects as rows, and their members as columns. The objects are a file's records, or the cells of a column.

#[cfg(feature = "code")]
mod canonical;
pub mod cell;
#[cfg(feature = "code")]
pub mod column;
#[cfg(feature = "code")]
mod damage;
#[cfg(feature = "code")]
mod file;
#[cfg(feature = "code")]
mod leads;
#[cfg(feature = "code")]
pub mod located;
#[cfg(feature = "code")]
pub mod locator;
#[cfg(feature = "code")]
pub mod names;
#[cfg(feature = "code")]
mod parts;
#[cfg(feature = "code")]
mod records;
pub mod scan;
mod tokens;
#[cfg(feature = "code")]
pub mod tree;
#[cfg(feature = "code")]
mod wrapper;

#[cfg(feature = "code")]
pub use {file::read, records::Records};
