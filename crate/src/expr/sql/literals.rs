//! The values and types of SQL's literals.

use crate::expr::cast;
use crate::expr::datum::Datum;
use crate::expr::decimal::{self, MAX_DIGITS};
use crate::expr::mistake::{Checked, Mistake};
use crate::expr::syntax::{Literal, Term};
use crate::expr::types::{Type, Unit};
use crate::values::interval::{DAY, MILLISECOND, SECOND};

pub fn scalar(datum: Datum<'static>, data_type: Type) -> Term {
    Term::Literal(Literal::Scalar(datum), data_type)
}

pub fn text(text: impl Into<String>) -> Term {
    Term::Literal(Literal::Text(text.into()), Type::String)
}

/// Reads text as a cast would, to any type that borrows nothing.
pub fn typed(text: &str, data_type: Type) -> Checked<Term> {
    let datum = match cast::of_text(text, &data_type) {
        Ok(Datum::Int(number)) => Datum::Int(number),
        Ok(Datum::Float(number)) if number.is_finite() => Datum::Float(number),
        Ok(Datum::Decimal(digits)) => Datum::Decimal(digits),
        _ => return Err(Mistake::bad_literal(text, format!("a value of {data_type}"))),
    };
    Ok(scalar(datum, data_type))
}

pub fn number(text: &str) -> Checked<Term> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let data_type = match &*text[digits.len()..].to_uppercase() {
        "Y" => Type::Tinyint,
        "S" => Type::Smallint,
        "L" => Type::Bigint,
        "F" => Type::Float,
        "D" => Type::Double,
        "" if digits.contains(['e', 'E']) => Type::Double,
        "" if digits.parse::<i32>().is_ok() => Type::Int,
        "" if digits.parse::<i64>().is_ok() => Type::Bigint,
        "" | "BD" if !digits.contains(['e', 'E']) => {
            let scale = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len());
            let precision = digits.replace('.', "").trim_start_matches(['-', '0']).len().max(scale).max(1);
            if precision > MAX_DIGITS.into() {
                return Err(Mistake::bad_literal(text, "a number of at most 38 digits"));
            }
            Type::Decimal(precision as u8, scale as u8)
        }
        _ => return Err(Mistake::bad_literal(text, "a number. Put a column of that name in `backticks`")),
    };
    typed(digits, data_type)
}

pub fn binary(hex: &str) -> Checked<Term> {
    let bytes = crate::expr::functions::unhex(hex);
    let bytes = bytes.ok_or_else(|| Mistake::bad_literal(hex, "hexadecimal"))?;
    Ok(Term::Literal(Literal::Bytes(bytes), Type::Binary))
}

/// The unit in which a word counts, and its size in months or microseconds.
pub fn interval_unit(word: &str) -> Option<(Unit, i64)> {
    let word = word.to_lowercase();
    match word.strip_suffix('s').unwrap_or(&word) {
        "week" => Some((Unit::Day, 7 * DAY)),
        "millisecond" => Some((Unit::Second, MILLISECOND)),
        "microsecond" => Some((Unit::Second, 1)),
        word => Unit::named(word).map(|unit| (unit, unit.size())),
    }
}

/// `1 02:03` from `day` to `minute`, as `1 day 02 hour 03 minute`.
fn worded(fields: &str, from: &str, to: &str) -> Option<String> {
    let (sign, fields) = fields.strip_prefix('-').map_or(("", fields), |fields| ("-", fields));
    let units = Unit::ALL.get(Unit::named(from)? as usize..=Unit::named(to)? as usize)?;
    let fields = Vec::from_iter(fields.split([' ', ':', '-']));
    let words = fields.iter().zip(units).map(|(field, unit)| format!("{sign}{field} {} ", unit.name()));
    (fields.len() == units.len()).then(|| words.collect())
}

/// Amounts and their units, such as `1 hour 30 minutes`.
pub fn interval(text: &str) -> Checked<Term> {
    let text = text.to_lowercase().replace("- ", "-").replace("+ ", "");
    let words = Vec::from_iter(text.split_whitespace().skip_while(|word| *word == "interval"));
    if let [_, .., from, "to", to] = words[..] {
        let fields = text.rsplit_once(from).map_or("", |(fields, _)| fields.trim());
        return interval(&worded(fields, from, to).ok_or_else(|| Mistake::bad_literal(&text, "an interval"))?);
    }
    let part = |pair: &[&str]| {
        let (unit, size) = interval_unit(pair.get(1)?)?;
        let amount = match size {
            SECOND => decimal::parse(pair[0], 6)?.try_into().ok()?,
            _ => pair[0].parse::<i64>().ok()?.checked_mul(size)?,
        };
        Some((amount, Type::Interval(unit, unit)))
    };
    let total = words.chunks(2).try_fold((0i64, Type::Null), |(total, all), pair| {
        let (amount, own) = part(pair)?;
        Some((total.checked_add(amount)?, all.wider(&own)?))
    });
    let kind = "an interval. Write it like 1 hour 30 minutes, and keep months and years apart from the rest";
    let (total, data_type) =
        total.filter(|(_, data_type)| *data_type != Type::Null).ok_or_else(|| Mistake::bad_literal(&text, kind))?;
    Ok(scalar(Datum::Int(total), data_type))
}

/// The text between a string's quotes, by Spark's rules: an unknown escape such as `\d` is just its letter.
pub fn unescaped(raw: &str, quote: char) -> String {
    let (mut units, mut rest) = (Vec::new(), raw);
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        let code = |skipped: usize, digits: usize, radix: u32| {
            let text = rest.get(skipped..skipped + digits).filter(|text| text.chars().all(|c| c.is_digit(radix)))?;
            Some((u32::from_str_radix(text, radix).ok()?, skipped + digits))
        };
        let (code, length) = match (c, rest.chars().next()) {
            ('\\', Some(next)) => {
                let long = match next {
                    'u' => code(1, 4, 16),
                    'U' => code(1, 8, 16),
                    '0' | '1' => code(0, 3, 8),
                    _ => None,
                };
                let short = match next {
                    '0' => '\0',
                    'b' => '\u{8}',
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    'Z' => '\u{1a}',
                    other => other,
                };
                // These keep their backslash, for LIKE.
                long.unwrap_or(if "%_".contains(next) { (c.into(), 0) } else { (short.into(), next.len_utf8()) })
            }
            (_, next) => (c.into(), usize::from(c == quote && next == Some(quote))),
        };
        rest = &rest[length..];
        match char::from_u32(code) {
            Some(c) => units.extend_from_slice(c.encode_utf16(&mut [0; 2])),
            None => units.push(code as u16),
        }
    }
    String::from_utf16_lossy(&units)
}
