//! The order in which a report lists groups.

use super::number::{self, DecimalMark};
use crate::table::column::Value;

/// What orders as the value does, except that text which is a number comes first, in the order of the numbers.
pub fn label_key(value: Value) -> Value {
    let Value::Bytes(text) = value else { return value };
    let number = str::from_utf8(&text).ok().and_then(|text| number::parse(text.trim(), DecimalMark::Point));
    let key = number.map(|number| number.sort_key());
    Value::Bytes([key.as_deref().unwrap_or(&[u8::MAX]), &text].concat().into())
}

/// Compares two rows by their labels.
#[cfg(feature = "full")]
pub fn by_label(columns: &[crate::table::column::ColumnRef], rows: [usize; 2]) -> std::cmp::Ordering {
    let [a, b] = rows.map(|row| columns.iter().map(move |cells| label_key(cells.value(row))));
    a.cmp(b)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn numbers_order_by_value_and_before_text(a in -20..1200i32, b in -20..1200i32, width in 0..4usize) {
            let key = |text: String| label_key(Value::of_text(Some(text.into())));
            let (plain, padded) = (key(a.to_string()), key(format!("{b:0width$}")));
            prop_assert!(a == b || plain.cmp(&padded) == a.cmp(&b));
            prop_assert!(plain < key("#".into()));
        }
    }
}
