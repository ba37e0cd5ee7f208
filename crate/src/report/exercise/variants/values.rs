//! Values that a column doesn't have but could: other ids, numbers with another count of digits, and nearby times.
//!
//! A column of a few codes or words gets none, since a right answer may list them all.

use crate::expr::{Type, cast};
use crate::report::exercise::clock::Clock;
use crate::report::exercise::roles::TableRoles;
use crate::report::exercise::sample::{Cell, Sample, cells, has};
use crate::values::interval::MINUTE;
use crate::values::number::leading_digits;
use crate::values::time;

/// With more values than this, a column may be more than a list of codes.
const FEW: usize = 3;

/// By column.
pub fn new_values(sample: &Sample, roles: &TableRoles) -> Vec<Vec<Cell>> {
    let of_column = |column: usize| {
        let mut own = Vec::<&Cell>::new();
        for cell in cells(&sample.rows, column) {
            if !own.contains(&cell) {
                own.push(cell);
            }
        }
        let is_term = roles.contests.iter().any(|contest| contest.order.contains(&(1 << column)));
        let (is_id, is_flag) = (has(roles.ids, column), own.iter().all(|cell| ["0", "1"].contains(&&*cell.text)));
        let is_open = (is_id || is_term) && !is_flag && own.len() > 1 || own.len() > FEW.max(sample.rows.len() / 2);
        let mut new = match sample.types.get(column).filter(|_| is_open) {
            None => Vec::new(),
            Some(_) if let Some(times) = later_times(&own) => times,
            Some(kind) if let Some(numbers) = other_numbers(&own, kind) => numbers,
            Some(Type::String) if is_id && own.len() > FEW && own.iter().all(is_word) => {
                own.iter().map(|cell| cell.with_text(format!("{}2", cell.text))).collect()
            }
            Some(_) => Vec::new(),
        };
        new.retain(|cell| !own.contains(&cell));
        new
    };
    (0..sample.columns.len()).map(of_column).collect()
}

fn is_word(cell: &&Cell) -> bool {
    cell.text.chars().all(char::is_alphanumeric)
}

fn later_times(own: &[&Cell]) -> Option<Vec<Cell>> {
    let later = |clock: Clock| clock.after((MINUTE / clock.grain).max(1));
    own.iter().map(|cell| Clock::iso(cell).map(later)).collect()
}

/// For cells that each hold one number, such as `7`, `12.50` or `A-017`.
fn other_numbers(own: &[&Cell], kind: &Type) -> Option<Vec<Cell>> {
    let mut all = Vec::new();
    for cell in own {
        let (before, rest) = cell.text.split_at(cell.text.find(|c: char| c.is_ascii_digit())?);
        let (digits, after) = leading_digits(rest);
        let is_one_number = kind.is_number() || !after.contains(|c: char| c.is_ascii_digit());
        // One more than a date such as 20240131 is no date.
        (is_one_number && !kind.is_nested() && time::parse_compact(digits).is_none()).then_some(())?;
        all.push((digits.parse::<u64>().ok().filter(|_| digits.len() < 19)?, digits, before, after, cell));
    }
    let &(most, digits, before, after, cell) = all.iter().max_by_key(|(number, ..)| *number)?;
    let is_padded = all.iter().any(|(_, digits, ..)| digits.len() > 1 && digits.starts_with('0'));
    let (width, longer) = (if is_padded { digits.len() } else { 0 }, 10u64.pow(digits.len() as u32));
    // As text, 9 comes after 10.
    let across = [longer - 1, longer, longer + 1].into_iter().filter(|_| !is_padded && digits.len() < 9);
    let numbers = (most + 1..most + 4).filter(|&number| !is_padded || number < longer).chain(across);
    let fits = |text: &String| !kind.is_number() || cast::of_text(text, kind).is_ok();
    Some(
        numbers
            .map(|number| format!("{before}{number:0width$}{after}"))
            .filter(fits)
            .map(|text| cell.with_text(text))
            .collect(),
    )
}
