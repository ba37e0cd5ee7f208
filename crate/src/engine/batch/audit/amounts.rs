//! A column of amounts as whole numbers of its smallest decimal, so that sums are exact.

use std::rc::Rc;

use crate::error::{ColumnError, Error, Result};
use crate::table::Table;
use crate::table::block::{Block, with_texts};
use crate::values::number::{self, DecimalMark};
use crate::values::{MISSING, Purpose, ValueFormat, ValueOptions, ValueType, Values, is_missing_marker};
use crate::work::Slices;

/// A sum has at most 38 digits, as Spark's decimals do.
const TOO_LARGE: u128 = 10u128.pow(38);

pub struct Amounts {
    units: Units,
    decimals: usize,
}

/// By row.
enum Units {
    Narrow(Rc<Vec<i64>>),
    Wide(Vec<i128>),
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
            return Ok(Self { units: Units::Narrow(values.clone()), decimals: *scale as usize });
        }

        // Typed cells, and numbers too long for an i64.
        let cells = &table.fields[column].cells;
        let is_comma = read.reading.format == Some(ValueFormat::DecimalComma);
        let marks = if is_comma { [DecimalMark::Comma; 2] } else { [DecimalMark::Point, DecimalMark::Comma] };
        let (mut units, mut decimals, mut size, mut fits) = (Vec::<i128>::with_capacity(table.rows), 0, 0u128, true);
        let add = |rows: &[u32]| {
            with_texts(&**cells, rows, |texts| {
                if let Some(block) = number::plain_numbers(texts, Some(marks[0]), decimals) {
                    let block = block.iter().map(|&own| if own == MISSING { 0 } else { i128::from(own) });
                    size = size.saturating_add(block.clone().map(i128::unsigned_abs).sum());
                    return units.extend(block);
                }
                for (text, value) in texts.iter().zip(Block::read(&read.values, rows).into_values()) {
                    let text = text.map(str::trim).filter(|text| !value.is_null() && !is_missing_marker(text));
                    let number = text.and_then(|text| marks.iter().find_map(|&mark| number::parse(text, mark)));
                    fits &= number.is_some() == text.is_some();
                    if let Some(own) = number.as_ref().map(|it| it.decimals()).filter(|&own| own > decimals) {
                        let factor = 10i128.saturating_pow((own - decimals) as u32);
                        (decimals, size) = (own, size.saturating_mul(factor as u128));
                        if (1..TOO_LARGE).contains(&size) {
                            units.iter_mut().for_each(|units| *units *= factor);
                        }
                    }
                    let own = number.map_or(0, |number| number.scaled_wide(decimals).unwrap_or(i128::MAX));
                    size = size.saturating_add(own.unsigned_abs());
                    units.push(own);
                }
            })
        };
        Slices::new("Reading amounts", table.rows).costing(2).for_each_block(add).await;
        if !fits || size >= TOO_LARGE {
            return Err(Error::new(ColumnError::TooLongToSum).in_column(name));
        }
        Ok(Self { units: Units::Wide(units), decimals: decimals as usize })
    }

    /// A missing amount is 0, as `sum` skips nulls.
    #[inline]
    pub fn units(&self, row: usize) -> i128 {
        match &self.units {
            Units::Narrow(units) if units[row] == MISSING => 0,
            Units::Narrow(units) => units[row].into(),
            Units::Wide(units) => units[row],
        }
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
