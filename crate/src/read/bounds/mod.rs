//! Where a table starts and ends among a file's lines, whatever cut them into cells.
//!
//! A line is left out only if it can't be a row. Where it could be one, the answer is a question.

mod footer;
mod header;
mod line;
mod titles;
mod totals;

pub use footer::{count_rows, lines_to_end};
pub use header::{Heading, header_or_row, starting_on};
pub use line::{Line, is_stroke, is_trimming};
#[cfg(feature = "full")]
pub use line::{is_corner, is_rule};
pub use titles::{LeadingLines, is_remark};
