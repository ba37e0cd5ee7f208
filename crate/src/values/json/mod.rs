//! JSON text: its tokens, a scanner that checks it, and a tree for work that goes into every level.

pub mod cell;
pub mod scan;
pub mod tokens;
#[cfg(feature = "code")]
pub mod tree;
