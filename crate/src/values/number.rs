//! Numbers as people write them, read exactly.

use std::borrow::Cow;

use super::MISSING;
use crate::table::bytes::digits_value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

/// A number as its digits, so that no length loses precision.
#[derive(Debug, Clone, PartialEq)]
pub struct Number<'a> {
    negative: bool,
    whole: Cow<'a, str>,
    /// Without trailing zeros.
    fraction: &'a str,
    exponent: i32,
    /// A currency or percent sign. Numbers compare only with others of the same unit.
    pub unit: Option<char>,
}

const UNITS: [char; 6] = ['$', '€', '£', '¥', '₹', '%'];
const INFINITE: i32 = 1 << 30;

pub fn parse(text: &str, mark: DecimalMark) -> Option<Number<'_>> {
    let (point, group) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let (negative, unit, body) = sign_and_unit(text);
    let (whole, rest) = whole_digits(body, group)?;
    let (fraction, rest) = rest.strip_prefix(point).map_or(("", rest), leading_digits);
    if whole.is_empty() && fraction.is_empty() {
        let infinite = ["inf", "infinity"].iter().any(|name| body.eq_ignore_ascii_case(name));
        return infinite.then(|| Number { negative, whole: "1".into(), fraction, exponent: INFINITE, unit });
    }
    let exponent = if rest.is_empty() { 0 } else { rest.strip_prefix(['e', 'E'])?.parse::<i16>().ok()?.into() };
    Some(Number { negative, whole, fraction: fraction.trim_end_matches('0'), exponent, unit })
}

/// Many cells times `10^scale`, if each is null or like `-12.50` and that leaves no fraction. Without a `mark`, if
/// each is whole.
#[inline(never)]
pub fn plain_numbers(texts: &[Option<&str>], mark: Option<DecimalMark>, scale: i32) -> Option<Vec<i64>> {
    let point = mark.map(|mark| if mark == DecimalMark::Point { b'.' } else { b',' });
    let (mut numbers, scale) = (vec![MISSING; texts.len()], usize::try_from(scale).ok()?);
    for (number, text) in numbers.iter_mut().zip(texts) {
        let Some(text) = text.map(str::as_bytes) else { continue };
        let is_negative = text.first() == Some(&b'-');
        let size = plain_number(&text[usize::from(is_negative)..], point, scale)?;
        *number = if is_negative { -size } else { size };
    }
    Some(numbers)
}

#[inline(always)]
fn plain_number(text: &[u8], point: Option<u8>, scale: usize) -> Option<i64> {
    const POWERS: [i64; 10] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000];
    let power = POWERS.get(scale)?;
    let (whole, fraction) = match point.and_then(|point| text.iter().rposition(|&byte| byte == point)) {
        None => (text, 0),
        // A whole number as a float.
        Some(at) if text[at + 1..] == *b"0" => (&text[..at], 0),
        Some(at) => {
            let digits = &text[at + 1..];
            (&text[..at], digits_value(digits)? * POWERS[scale.checked_sub(digits.len())?])
        }
    };
    digits_value(whole).filter(|_| whole.len() + scale <= 18).map(|whole| whole * power + fraction)
}

fn sign_and_unit(text: &str) -> (bool, Option<char>, &str) {
    if text.starts_with(|c: char| c.is_ascii_digit()) && text.ends_with(|c: char| c.is_ascii_digit()) {
        return (false, None, text);
    }
    let bracketed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let (minus, text) = sign(bracketed.unwrap_or(text));
    let unit = text.chars().next().into_iter().chain(text.chars().next_back()).find(|c| UNITS.contains(c));
    let Some(unit) = unit else { return (minus || bracketed.is_some(), None, text) };
    let (minus_after_unit, text) = sign(text.trim_matches(unit).trim());
    (minus || minus_after_unit || bracketed.is_some(), Some(unit), text)
}

fn sign(text: &str) -> (bool, &str) {
    text.strip_prefix(['-', '−']).map_or_else(|| (false, text.strip_prefix('+').unwrap_or(text)), |rest| (true, rest))
}

pub fn leading_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// From the first to the last that is not zero.
#[cfg(feature = "full")]
pub fn significant_digits(number: &str) -> impl Iterator<Item = u8> {
    let digits = number.split(['e', 'E']).next().unwrap_or_default();
    digits.trim_matches(['-', '0', '.']).bytes().filter(u8::is_ascii_digit)
}

/// The double that a plain number stands for, unless it would not give all the number's digits back.
#[cfg(feature = "full")]
pub fn exact_double(number: &str) -> Option<f64> {
    let double: f64 = number.parse().ok()?;
    let comes_back = |spelled: String| significant_digits(number).eq(significant_digits(&spelled));
    // Some programs print 17 digits where fewer would tell the double.
    let is_exact = double.is_normal() && number.len() <= f64::DIGITS as usize
        || comes_back(format!("{double:e}"))
        || comes_back(format!("{double:.16e}"));
    is_exact.then_some(double)
}

/// The digits before the decimal mark. Groups have three digits, or two before the last in India.
fn whole_digits(text: &str, group: char) -> Option<(Cow<'_, str>, &str)> {
    let (head, mut rest) = leading_digits(text);
    let is_separator = |c: &char| *c == group || [' ', '\'', '’', '\u{a0}', '\u{202f}'].contains(c);
    let Some(separator) = rest.chars().next().filter(is_separator) else { return Some((head.into(), rest)) };
    if !(1..=3).contains(&head.len()) || head.starts_with('0') {
        return None;
    }
    let mut whole = head.to_owned();
    while let Some(next) = rest.strip_prefix(separator) {
        let digits;
        (digits, rest) = leading_digits(next);
        if !(digits.len() == 3 || digits.len() == 2 && separator == ',' && rest.starts_with(separator)) {
            return None;
        }
        whole.push_str(digits);
    }
    Some((whole.into(), rest))
}

impl Number<'_> {
    pub fn digits(&self) -> impl Iterator<Item = u8> {
        self.whole.bytes().chain(self.fraction.bytes())
    }

    /// The digits after the decimal mark that the value needs.
    pub fn decimals(&self) -> i32 {
        (self.fraction.len() as i32 - self.exponent).max(0)
    }

    /// The value times `10^scale`, cut towards zero, if that fits.
    pub fn scaled(&self, scale: i32) -> Option<i64> {
        let shift = scale + self.exponent - self.fraction.len() as i32;
        let kept = (self.whole.len() + self.fraction.len()).saturating_sub((-shift).max(0) as usize);
        let push = |value: i64, digit: u8| (value < i64::MAX / 10).then(|| value * 10 + i64::from(digit - b'0'));
        let mut value = self.digits().take(kept).try_fold(0, push)?;
        if shift > 0 && value != 0 {
            value = value.checked_mul(10i64.checked_pow(shift as u32)?)?;
        }
        Some(if self.negative { -value } else { value })
    }

    /// As `scaled`, for sums. `scale` is at least `decimals`.
    pub fn scaled_wide(&self, scale: i32) -> Option<i128> {
        let push = |value: i128, digit: u8| (value < 10i128.pow(37)).then(|| value * 10 + i128::from(digit - b'0'));
        let zeros =
            std::iter::repeat_n(b'0', (scale + self.exponent - self.fraction.len() as i32).clamp(0, 40) as usize);
        let value = self.digits().chain(zeros).try_fold(0, push)?;
        Some(if self.negative { -value } else { value })
    }

    /// As `scaled_wide` at any scale, rounded half up, if that has at most 38 digits.
    #[cfg(feature = "code")]
    pub fn rounded_wide(&self, scale: i32) -> Option<i128> {
        let Ok(kept) = usize::try_from(self.whole.len() as i32 + self.exponent + scale) else { return Some(0) };
        let mut digits = self.digits().chain(std::iter::repeat(b'0'));
        let push = |value: i128, digit: u8| (value < 10i128.pow(37)).then(|| value * 10 + i128::from(digit - b'0'));
        let value = digits.by_ref().take(kept).try_fold(0, push)? + i128::from(digits.next() >= Some(b'5'));
        Some(if self.negative { -value } else { value })
    }

    /// The most digits that it has before the decimal mark.
    #[cfg(feature = "code")]
    pub fn whole_digits(&self) -> i32 {
        self.whole.len() as i32 + self.exponent
    }

    #[cfg(feature = "code")]
    pub fn nearest_double(&self) -> f64 {
        let sign = if self.negative { "-" } else { "" };
        format!("{sign}0{}.{}e{}", self.whole, self.fraction, self.exponent).parse().unwrap_or(f64::NAN)
    }

    /// Bytes that order as the numbers do: sign, magnitude, then digits.
    pub fn sort_key(&self) -> Vec<u8> {
        let zeros = self.digits().take_while(|&digit| digit == b'0').count();
        let mut digits: Vec<u8> = self.digits().skip(zeros).collect();
        while digits.pop_if(|digit| *digit == b'0').is_some() {}
        if digits.is_empty() {
            return vec![1];
        }
        let magnitude = self.whole.len() as i32 - zeros as i32 + self.exponent;
        let size = (magnitude ^ i32::MIN).to_be_bytes().into_iter().chain(digits).chain([0]);
        if self.negative {
            [0].into_iter().chain(size.map(|byte| !byte)).collect()
        } else {
            [2].into_iter().chain(size).collect()
        }
    }
}

#[cfg(feature = "code")]
pub fn spell_decimal(digits: String, scale: i8) -> String {
    let (sign, digits) = digits.split_at(usize::from(digits.starts_with('-')));
    let places = usize::from(scale.unsigned_abs());
    if scale <= 0 {
        return format!("{sign}{digits}{}", "0".repeat(if digits == "0" { 0 } else { places }));
    }
    let padded = format!("{digits:0>width$}", width = places + 1);
    let (whole, fraction) = padded.split_at(padded.len() - places);
    format!("{sign}{whole}.{fraction}")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::DecimalMark::{Comma, Point};
    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, ..crate::testing::seeded() })]

        #[test]
        fn the_fast_path_agrees_with_the_general_one(
            text in "-?([0-9]{0,3}|9{9,17})([.,][0-9]{0,3}){0,2}",
            mark in prop::sample::select(vec![Point, Comma]),
            scale in 0..11,
        ) {
            let general = parse(&text, mark).filter(|it| it.decimals() <= scale).and_then(|it| it.scaled(scale));
            if let Some(quick) = plain_numbers(&[Some(&text)], Some(mark), scale) {
                prop_assert_eq!(Some(quick[0]), general);
            }
        }
    }

    #[test]
    fn the_fast_path_takes_plain_numbers() {
        let texts = [Some("-12.5"), None, Some("7"), Some("0.01")];
        assert_eq!(plain_numbers(&texts, Some(Point), 2), Some(vec![-1250, MISSING, 700, 1]));
    }

    #[test]
    fn reads_numbers_in_thousandths() {
        for (text, mark, expected) in [
            ("1,234.5", Point, Some(1_234_500)),
            ("1.234,5", Comma, Some(1_234_500)),
            ("1 234,5", Comma, Some(1_234_500)),
            ("1'234.5", Point, Some(1_234_500)),
            ("12,34,567", Point, Some(1_234_567_000)),
            ("-1.5E2", Point, Some(-150_000)),
            ("25e-3", Point, Some(25)),
            (".5", Point, Some(500)),
            ("($12.50)", Point, Some(-12_500)),
            ("−3,5 €", Comma, Some(-3500)),
            ("007", Point, Some(7000)),
            ("1,5", Point, None),
            ("0,123", Point, None),
            ("1.2.3", Point, None),
            ("2024-03-01", Point, None),
            ("-", Point, None),
        ] {
            assert_eq!(parse(text, mark).and_then(|number| number.scaled(3)), expected, "{text}");
        }
    }

    #[test]
    fn sort_keys_order_numbers_of_any_length() {
        let long = ["12345678901234567890123", "12345678901234567890124"];
        let ascending =
            ["-inf", "-1e30", "-10.01", "-10", "-0.5", "0", "1e-30", "9", "10", long[0], long[1], "Infinity"];
        let key = |text| parse(text, Point).unwrap().sort_key();
        assert!(ascending.map(key).is_sorted_by(|a, b| a < b));
        assert_eq!([key("100"), key("-0.0")], [key("1.00e2"), key("0")]);
    }
}
