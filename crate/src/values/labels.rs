//! The order in which a report lists groups.

use std::cmp::Ordering;

use super::number::{self, DecimalMark};
use crate::table::column::{ColumnRef, Value};

/// Compares two rows by their values, except that text which is a number comes first, in the order of the numbers.
pub fn by_label(columns: &[ColumnRef], [a, b]: [usize; 2]) -> Ordering {
    let in_column = |cells: &ColumnRef| match (cells.value(a), cells.value(b)) {
        (Value::Bytes(a), Value::Bytes(b)) => compare(&a, &b).then_with(|| a.cmp(&b)),
        (a, b) => a.cmp(&b),
    };
    columns.iter().map(in_column).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

fn compare(a: &[u8], b: &[u8]) -> Ordering {
    // Ids can make millions of groups, and need no parsing.
    let is_plain = |text: &[u8]| matches!(text, [b'1'..=b'9', ..]) && text.iter().all(u8::is_ascii_digit);
    if is_plain(a) && is_plain(b) {
        return a.len().cmp(&b.len());
    }
    let number = |text| Some(number::parse(str::from_utf8(text).ok()?.trim(), DecimalMark::Point)?.sort_key());
    let [a, b] = [a, b].map(number);
    (a.is_none(), a).cmp(&(b.is_none(), b))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn numbers_order_by_value_on_the_fast_path_and_off_it(a in -20..1200i32, b in -20..1200i32, width in 0..4usize) {
            let (plain, padded) = (a.to_string(), format!("{b:0width$}"));
            let order = compare(plain.as_bytes(), padded.as_bytes()).then_with(|| plain.cmp(&padded));
            prop_assert!(a == b || order == a.cmp(&b));
        }
    }
}
