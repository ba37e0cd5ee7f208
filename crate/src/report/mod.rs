//! What is said about a table or a run: explanations, the grid, advice and findings.

pub mod check;
#[cfg(feature = "code")]
pub mod code;
#[cfg(feature = "code")]
pub mod exercise;
pub mod explain;
pub mod grid;
pub mod lookalikes;
#[cfg(feature = "full")]
pub mod output;
pub mod stream;
