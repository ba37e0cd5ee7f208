//! Lines below a table that are plainly not its rows. Whatever could be a row stays one, as in Spark.

use super::cells::CsvIndex;
use super::header::is_gap;
use crate::values::number::{self, DecimalMark};
use crate::work::Slices;

const MAX_FOOTER_LINES: usize = 12;
/// How many of a totals row's numbers are checked.
const MAX_SUMS: usize = 4;

/// How many of the index's rows remain without the footer.
pub async fn rows_above_footer(index: &CsvIndex, width: usize, short_rows: usize) -> usize {
    let all = index.row_count();
    let last_lines = |end: usize| (1..end).rev().take(MAX_FOOTER_LINES);
    let mut rows = all - last_lines(all).take_while(|&row| is_closing_line(index.line(row))).count();

    let is_sentence = |&row: &usize| {
        let line = index.line(row);
        index.is_one_field(row) && (line.split(' ').count() > 2 || line.contains(": "))
    };
    let apart = last_lines(rows).take_while(is_sentence).find(|&row| is_gap(index.text_above(row)));
    // Where rows above are short too, these may be more of them.
    rows = apart.filter(|&row| width > 1 && short_rows <= all - row).unwrap_or(rows);
    if rows > 2 && is_totals(index, rows - 1, width).await { rows - 1 } else { rows }
}

/// A code fence, or a database client's `(3 rows)`.
fn is_closing_line(line: &str) -> bool {
    let inner = line.trim_end().strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let (count, rest) = number::leading_digits(inner.unwrap_or(""));
    line.trim_end() == "```" || !count.is_empty() && rest.starts_with(" row")
}

/// A row that says "Total", and has a number that is the sum of those above it.
async fn is_totals(index: &CsvIndex, last: usize, width: usize) -> bool {
    let label = (0..width).find_map(|column| index.cell(last, column)).unwrap_or_default().to_lowercase();
    if !["total", "totals", "grand total", "sum", "summe", "gesamt"].contains(&label.trim().trim_end_matches(':')) {
        return false;
    }
    let amount = |row, column, mark| number::parse(index.cell(row, column)?.trim(), mark)?.scaled(4).map(i128::from);
    let readings = (0..width).flat_map(|column| [(column, DecimalMark::Point), (column, DecimalMark::Comma)]);
    let totals = readings.filter_map(|(column, mark)| Some((column, mark, amount(last, column, mark)?)));
    for (column, mark, total) in totals.filter(|&(.., total)| total != 0).take(2 * MAX_SUMS) {
        let mut sum = 0;
        Slices::new("Checking the totals", last).for_each(|row| sum += amount(row, column, mark).unwrap_or(0)).await;
        // Cells are often rounded, and their total not.
        if (sum - total).abs() * 1000 <= total.abs() {
            return true;
        }
    }
    false
}
