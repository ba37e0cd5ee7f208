//! Decimals: whole digits, with the scale held elsewhere. Steps between are taken in 256 bits.

use arrow_buffer::i256;

use super::datum::{Datum, Outcome};
use super::mistake::Problem;
use super::types::Type;
use crate::values::number::{self, DecimalMark};

pub const MAX_DIGITS: u8 = 38;

/// The digits of 1 at this scale.
pub fn unit(scale: u8) -> i128 {
    const UNITS: [i128; MAX_DIGITS as usize + 1] = {
        let (mut units, mut scale) = ([1; MAX_DIGITS as usize + 1], 1);
        while scale < units.len() {
            (units[scale], scale) = (units[scale - 1] * 10, scale + 1);
        }
        units
    };
    UNITS[usize::from(scale)]
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    HalfUp,
    HalfEven,
    Floor,
    Ceiling,
}

/// Most digits fit in a word, where dividing takes one instruction.
fn narrow(digits: i256) -> Option<i64> {
    i64::try_from(digits.to_i128()?).ok().filter(|&digits| digits != i64::MIN)
}

pub fn divide(dividend: i256, divisor: i256, rounding: Rounding) -> i256 {
    let (quotient, rest): (i256, i256) = match narrow(dividend).zip(narrow(divisor)) {
        Some((dividend, divisor)) => ((dividend / divisor).into(), (dividend % divisor).into()),
        None => (dividend / divisor, dividend % divisor),
    };
    let is_negative = dividend.is_negative() != divisor.is_negative();
    let to_half = rest.wrapping_abs().cmp(&(divisor.wrapping_abs() - rest.wrapping_abs()));
    let goes_outward = match rounding {
        _ if rest == i256::ZERO => false,
        Rounding::HalfUp => to_half.is_ge(),
        Rounding::HalfEven => to_half.is_gt() || to_half.is_eq() && quotient & i256::ONE == i256::ONE,
        Rounding::Floor => is_negative,
        Rounding::Ceiling => !is_negative,
    };
    quotient + i256::from_i128(i128::from(goes_outward) * if is_negative { -1 } else { 1 })
}

/// `digits` times `10^places`, unless that overflows.
pub fn shift(digits: i256, places: i32, rounding: Rounding) -> Option<i256> {
    let factor = match places.unsigned_abs() {
        places if places <= MAX_DIGITS.into() => i256::from_i128(unit(places as u8)),
        places => i256::from_i128(10).checked_pow(places.min(76))?,
    };
    match places {
        0 => Some(digits),
        1.. => digits.checked_mul(factor),
        _ => Some(divide(digits, factor, rounding)),
    }
}

/// Digits at the scale `from` as a value of the decimal type `to`.
pub fn fit(digits: Option<i256>, from: i32, to: &Type) -> Outcome<'static> {
    let (precision, scale) = to.digits().expect("the type is a decimal");
    let digits = digits.and_then(|digits| shift(digits, i32::from(scale) - from, Rounding::HalfUp)?.to_i128());
    let fits = |digits: &i128| digits.unsigned_abs() < unit(precision) as u128;
    digits.filter(fits).map(Datum::Decimal).ok_or(Problem::OVERFLOW)
}

/// The type of a result that needs these digits. Past 38, Spark gives up decimals, but keeps at least six.
pub fn adjusted(precision: u8, scale: u8) -> Type {
    match precision <= MAX_DIGITS {
        true => Type::Decimal(precision, scale),
        false => Type::Decimal(MAX_DIGITS, MAX_DIGITS.saturating_sub(precision - scale).max(scale.min(6))),
    }
}

/// As Java's `BigDecimal` reads it, rounded to `scale`.
pub fn parse(text: &str, scale: u8) -> Option<i128> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
    number::parse(text, DecimalMark::Point).filter(|_| is_plain)?.rounded_wide(scale.into())
}

pub fn spell(digits: i128, scale: u8) -> String {
    crate::values::number::spell_decimal(digits.to_string(), scale as i8)
}

pub fn to_double(digits: i128, scale: u8) -> f64 {
    // Both are exact as doubles, so their quotient is rounded once.
    if digits.unsigned_abs() < 1 << 53 && scale <= 22 {
        return digits as i64 as f64 / unit(scale) as f64;
    }
    spell(digits, scale).parse().expect("it is a number")
}

/// The digits and the scale of a double that a decimal of up to 15 digits gives. Only one does, so that is its
/// shortest spelling.
pub fn of_short_double(number: f64) -> Option<(i64, u8)> {
    let mut unit = 1.0;
    for scale in 0..=15 {
        let digits = Some((number * unit).round_ties_even()).filter(|digits| digits.abs() < 1e15)?;
        if digits / unit == number {
            return Some((digits as i64, scale));
        }
        unit *= 10.0;
    }
    None
}

/// The digits and the scale of a finite double's shortest spelling, from which Spark makes its decimal.
pub fn of_double(number: f64) -> (i256, i32) {
    of_short_double(number).map_or_else(|| of_spelling(number), |(digits, scale)| (digits.into(), scale.into()))
}

fn of_spelling(number: f64) -> (i256, i32) {
    let spelled = format!("{number:e}");
    let (digits, exponent) = spelled.split_once('e').expect("it has an exponent");
    let decimals = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
    let whole = |text: &str| text.parse::<i64>().expect("a double has at most 17 digits");
    (whole(&digits.replace('.', "")).into(), decimals - whole(exponent) as i32)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_short_double_has_the_digits_of_its_spelling(digits in prop_oneof![-999..999i64, any::<i64>()], cut in 0..19u32, scale in -3..20i32) {
            let number: f64 = format!("{}e{}", digits / 10i64.pow(cut), -scale).parse()?;
            let [quick, plain] = [of_double(number), of_spelling(number)].map(|(digits, scale): (i256, i32)| shift(digits, 40 - scale, Rounding::Floor));
            prop_assert_eq!(quick, plain);
        }

        #[test]
        fn narrow_digits_divide_as_wide_ones_do(
            dividend in prop_oneof![-99..99i64, Just(i64::MIN), any::<i64>()],
            divisor in prop_oneof![-9..0i64, 1..i64::MAX],
            rounding in 0..4usize,
        ) {
            let rounding = [Rounding::HalfUp, Rounding::HalfEven, Rounding::Floor, Rounding::Ceiling][rounding];
            let times = |factor: i128| divide(i256::from(dividend) * i256::from_i128(factor), i256::from(divisor) * i256::from_i128(factor), rounding);
            prop_assert_eq!(times(1), times(1 << 70));
        }
    }
}
