//! The rows in which paths are looked for: blocks that are evenly spread over the table.

use crate::table::{Field, Table};
use crate::values::json::scan::is_object;

/// Rows that are parsed together. Few, because a grid or a sample reads rows here and there.
pub const BLOCK_ROWS: usize = 16;
const BLOCKS: usize = 64;
/// In a large table, each block costs a page.
const BLOCKS_IN_FILES: usize = 16;
/// A wide table gets fewer blocks.
const CELLS: usize = 1 << 16;
/// A column whose first sampled values hold no object is flat.
const PROBED_VALUES: usize = 16;

/// From one sampled block to the next.
pub fn stride(table: &Table) -> usize {
    let most = if table.is_too_large_to_hold() { BLOCKS_IN_FILES } else { BLOCKS };
    let blocks = (CELLS / BLOCK_ROWS / table.fields.len().max(1)).clamp(1, most);
    table.rows.div_ceil(BLOCK_ROWS * blocks).max(1)
}

pub fn holds_json(field: &Field, table: &Table) -> bool {
    #[cfg(feature = "full")]
    if !field.may_start_with(b"{ \t\n\x0c\r", table.rows) {
        return false;
    }
    let step = stride(table) * BLOCK_ROWS;
    let rows = (0..).map(|place| place / BLOCK_ROWS * step + place % BLOCK_ROWS).take_while(|&row| row < table.rows);
    rows.filter_map(|row| field.cells.text(row)).take(PROBED_VALUES).any(|text| is_object(&text))
}
