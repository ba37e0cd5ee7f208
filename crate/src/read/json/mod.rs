//! JSON objects as rows, and their members as columns. The objects are a file's records, or the cells of a column.

mod canonical;
pub mod column;
mod damage;
mod file;
mod leads;
pub mod located;
pub mod locator;
pub mod names;
mod parts;
mod records;
#[cfg(test)]
mod tests;
mod wrapper;

pub use file::read;
pub use records::Records;
