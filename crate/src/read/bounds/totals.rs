//! Whether a table's last line is the sum of its rows.

use std::ops::Range;

use super::line::{Kind, Line};
use crate::values::number::{self, DecimalMark};
use crate::work::Slices;

const TOTALS: &str =
    "total totals totale totaal totalt totaux sum summe suma summa gesamt gesamtergebnis razem итого всего 合计 合計";

#[derive(PartialEq)]
pub enum Total {
    No,
    /// It starts with "Total" and says nothing else, and its every number is its column's sum.
    Sure,
    Maybe,
}

/// `line` comes below so many `rows`, which `lines` gives, and which end in the `examples`.
pub async fn judge<'a>(
    line: &Line<'_>,
    examples: &[Line<'_>],
    rows: usize,
    lines: &dyn Fn(Range<usize>) -> Vec<Line<'a>>,
) -> Total {
    let label = String::from_iter(
        line.filled()
            .filter(|cell| !matches!(Kind::of(cell), Kind::Number | Kind::Missing))
            .flat_map(|cell| [cell, " "]),
    )
    .to_lowercase();
    let mut words = label.split([' ', ':']).filter(|word| !["", "grand"].contains(word));
    let says_total = |word: &str| TOTALS.split(' ').any(|total| total == word);
    let is_named = words.clone().any(says_total);
    // In another language, or with no label at all, it still differs from the rows in its first cell.
    let is_odd = label.is_empty() && line.cell(0).is_empty() && examples.iter().all(|row| !row.cell(0).is_empty())
        || line.kind(0) == Kind::Words && line.misfit(examples, 0).is_some();
    if !is_named && !is_odd {
        return Total::No;
    }
    let mut numbers = Vec::new();
    for column in 0..line.cells.len() {
        let readings = MARKS.map(|mark| amount(line.cell(column), mark));
        numbers.extend((readings != [None; 2]).then_some((column, readings, [0; 2])));
    }
    let mut slices =
        Slices::new("Checking the totals", if numbers.is_empty() { 0 } else { rows }).costing(line.cells.len() * 4);
    while let Some(slice) = slices.next().await {
        for row in lines(slice) {
            for (column, _, sums) in &mut numbers {
                *sums = [0, 1].map(|mark| sums[mark] + amount(row.cell(*column), MARKS[mark]).unwrap_or(0));
            }
        }
    }
    // For each number, how far it is from its column's sum, and its size.
    let misses = Vec::from_iter(numbers.iter().filter_map(|(_, readings, sums)| {
        (0..2).filter_map(|mark| readings[mark].map(|total| ((total - sums[mark]).abs(), total.abs()))).min()
    }));
    // Cells are often rounded, and their total not.
    let is_near = |&(miss, size): &(i128, i128)| miss * 1000 <= size;
    // A number that only repeats one above it is no sign of a sum.
    let is_sum = |&(column, ..): &(usize, _, _)| examples.iter().all(|row| row.cell(column) != line.cell(column));
    let adds_up = misses.iter().any(|miss| miss.1 > 0 && is_near(miss))
        && (is_named || misses.iter().all(is_near) && numbers.iter().any(is_sum));
    match () {
        () if adds_up
            && is_named
            && words.all(says_total)
            && !line.filled().next().is_some_and(|first| Kind::of(first).is_value())
            && rows > 1
            && misses.iter().all(|&(miss, _)| miss == 0) =>
        {
            Total::Sure
        }
        () if adds_up || is_named && is_odd => Total::Maybe,
        () => Total::No,
    }
}

const MARKS: [DecimalMark; 2] = [DecimalMark::Point, DecimalMark::Comma];

fn amount(cell: &str, mark: DecimalMark) -> Option<i128> {
    number::parse(cell, mark)?.scaled(4).map(i128::from)
}
