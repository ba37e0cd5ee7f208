//! A column of amounts as whole numbers of its smallest decimal, so that sums are exact.

use crate::error::{ColumnError, Error, Result};
use crate::table::Table;
use crate::values::number::{self, DecimalMark};
use crate::values::{MISSING, Purpose, ValueFormat, ValueOptions, ValueType, Values, is_missing_marker};
use crate::work::Slices;

pub struct Amounts {
    /// By row. A missing amount is 0, as `sum` skips nulls.
    pub units: Vec<i128>,
    decimals: usize,
}

impl Amounts {
    pub async fn read(table: &Table, name: &str, options: ValueOptions) -> Result<Self> {
        let column = table.find(name)?;
        let options = ValueOptions { kind: Some(ValueType::Number), ..options };
        let read = table.values(column, Purpose::Ordering, options).await.map_err(without_ordering)?;
        if let Some((_, question)) = &read.doubt {
            return Err(question.clone());
        }
        if let Values::Integers { values, scale } = &read.values {
            let units = values.iter().map(|&value| if value == MISSING { 0 } else { value.into() }).collect();
            return Ok(Self { units, decimals: *scale as usize });
        }

        // Typed cells, and numbers too long for an i64.
        let cells = &table.fields[column].cells;
        let is_comma = read.reading.format == Some(ValueFormat::DecimalComma);
        let marks = if is_comma { [DecimalMark::Comma; 2] } else { [DecimalMark::Point, DecimalMark::Comma] };
        let (mut units, mut decimals, mut size, mut fits) = (vec![0; table.rows], 0, 0u128, true);
        for is_scaling in [false, true] {
            let visit = |row: usize| {
                let Some(text) = cells.text(row).filter(|_| !read.values.get(row).is_null()) else { return };
                if is_missing_marker(text.trim()) {
                    return;
                }
                match marks.iter().find_map(|&mark| number::parse(text.trim(), mark)) {
                    None => fits = false,
                    Some(number) if is_scaling => {
                        units[row] = number.scaled_wide(decimals).unwrap_or(i128::MAX);
                        size = size.saturating_add(units[row].unsigned_abs());
                    }
                    Some(number) => decimals = decimals.max(number.decimals()),
                }
            };
            Slices::new("Reading amounts", table.rows).for_each(visit).await;
        }
        if !fits || size >= 10u128.pow(38) {
            return Err(Error::new(ColumnError::TooLongToSum).in_column(name));
        }
        Ok(Self { units, decimals: decimals as usize })
    }

    /// `-1234.50`, with the column's decimals.
    pub fn spell(&self, units: i128) -> String {
        let mut digits = format!("{:0>1$}", units.unsigned_abs().to_string(), self.decimals + 1);
        if self.decimals > 0 {
            digits.insert(digits.len() - self.decimals, '.');
        }
        if units < 0 { format!("-{digits}") } else { digits }
    }
}

/// Text has an order but no sum.
fn without_ordering(error: Error) -> Error {
    error.without_choices(|options| options.kind == Some(ValueType::Text))
}
