//! Values as Spark casts them to strings, and as SQL literals.

use std::borrow::Cow;

use super::datum::Datum;
use super::decimal;
use super::types::{Type, Unit};
use crate::values::interval::{DAY, SECOND};
use crate::values::time;

/// As `CAST(… AS STRING)` gives it. Inside a nested value, null is `null`.
pub fn plain<'a>(datum: Datum<'a>, data_type: &Type) -> Cow<'a, str> {
    let listed = |parts: Vec<Cow<str>>, [open, close]: [char; 2]| format!("{open}{}{close}", parts.join(", "));
    Cow::Owned(match (datum, data_type) {
        (Datum::Null | Datum::Failed(_), _) => return "null".into(),
        (Datum::Text(text), _) => return text.into(),
        (Datum::Bytes(bytes), _) => return String::from_utf8_lossy(bytes),
        (Datum::Bool(flag), _) => flag.to_string(),
        (Datum::Int(days), Type::Date) => time::spell_date(days * DAY),
        (Datum::Int(micros), Type::Timestamp) => without_idle_zeros(time::spell(micros)),
        (Datum::Int(amount), &Type::Interval(from, to)) => interval(amount, from, to),
        (Datum::Int(number), _) => number.to_string(),
        (Datum::Float(number), Type::Float) => floating(number, &format!("{:e}", number as f32)),
        (Datum::Float(number), _)
            if (1e-3..1e7).contains(&number.abs())
                && let Some((digits, scale)) = decimal::of_short_double(number) =>
        {
            decimal::spell(if scale == 0 { digits * 10 } else { digits }.into(), scale.max(1))
        }
        (Datum::Float(number), _) => floating(number, &format!("{number:e}")),
        (Datum::Decimal(digits), _) => decimal::spell(digits, data_type.scale()),
        (Datum::List(items), Type::Array(item)) => {
            listed(items.iter().map(|&it| plain(it, item)).collect(), ['[', ']'])
        }
        (Datum::List(entries), Type::Map(types)) => {
            let part = |entry: &Datum<'a>, at: usize| plain(entry.list()[at], &types[at]);
            listed(entries.iter().map(|it| format!("{} -> {}", part(it, 0), part(it, 1)).into()).collect(), ['{', '}'])
        }
        (Datum::List(values), Type::Struct(members)) => {
            listed(values.iter().zip(members.iter()).map(|(&it, (_, member))| plain(it, member)).collect(), ['{', '}'])
        }
        (Datum::List(_), _) => unreachable!("a list has a nested type"),
    })
}

fn without_idle_zeros(mut text: String) -> String {
    if text.contains('.') {
        text.truncate(text.trim_end_matches('0').trim_end_matches('.').len());
    }
    text
}

/// As Java prints it. `shortest` has its digits in scientific notation.
fn floating(number: f64, shortest: &str) -> String {
    let with_point = |digits: &str| format!("{digits}{}", if digits.contains('.') { "" } else { ".0" });
    match shortest.split_once('e') {
        None if number.is_nan() => "NaN".into(),
        None => shortest.replace("inf", "Infinity"),
        Some((_, "-3" | "-2" | "-1" | "0" | "1" | "2" | "3" | "4" | "5" | "6")) => {
            with_point(&shortest.parse::<f64>().expect("it is a number").to_string())
        }
        Some((digits, exponent)) => format!("{}E{exponent}", with_point(digits)),
    }
}

/// `INTERVAL '1 02:03' DAY TO MINUTE`.
fn interval(amount: i64, from: Unit, to: Unit) -> String {
    let (mut text, mut rest) = (String::from(if amount < 0 { "-" } else { "" }), amount.unsigned_abs());
    for &unit in &Unit::ALL[from as usize..=to as usize] {
        let separator = if unit == from { "" } else { ["", "-", "", " ", ":", ":"][unit as usize] };
        let width = if unit > Unit::Day { 2 } else { 1 };
        text += &format!("{separator}{:0width$}", rest / unit.size() as u64);
        rest %= unit.size() as u64;
    }
    if to == Unit::Second {
        text = without_idle_zeros(format!("{text}.{:06}", rest % SECOND as u64));
    }
    Type::Interval(from, to).to_string().replacen(' ', &format!(" '{text}' "), 1)
}

/// SQL for the value, in its type.
pub fn literal(datum: Datum, data_type: &Type) -> String {
    let text = plain(datum, data_type);
    match (datum, data_type) {
        (Datum::Null, _) => "NULL".into(),
        (Datum::Bytes(bytes), _) => format!("X'{}'", hex(bytes).to_uppercase()),
        (_, Type::Boolean) => text.to_uppercase(),
        (_, Type::String) => string(&text),
        (_, Type::Date | Type::Timestamp) => format!("{data_type} '{text}'"),
        (_, Type::Tinyint) => format!("{text}Y"),
        (_, Type::Smallint) => format!("{text}S"),
        (_, Type::Bigint) => format!("{text}L"),
        (_, Type::Float) => format!("{text}F"),
        (_, Type::Double) => format!("{text}D"),
        (_, Type::Decimal(_, 0)) => format!("{text}BD"),
        _ => text.into_owned(),
    }
}

/// Enough of a value for an error.
pub fn shown(datum: Datum, data_type: &Type) -> String {
    const SHOWN: usize = 60;
    let text = if data_type.is_number() { plain(datum, data_type).into_owned() } else { literal(datum, data_type) };
    text.char_indices().nth(SHOWN).map_or(text.clone(), |(cut, _)| format!("{}…", &text[..cut]))
}

/// Spark SQL puts its variables into `${…}`, and dbt its templates into `{{…}}`, so neither may appear.
pub fn string(text: &str) -> String {
    let mut sql = String::from("'");
    for c in text.chars() {
        let opens_template = c == '{' && sql.ends_with('$') || "{%#".contains(c) && sql.ends_with('{');
        match c {
            '\'' | '\\' => sql.extend(['\\', c]),
            _ if c.is_control() || opens_template => sql += &format!("\\u{:04X}", u32::from(c)),
            _ => sql.push(c),
        }
    }
    sql + "'"
}

/// A member's name in a type.
pub fn name(name: &str) -> String {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if is_plain { name.into() } else { format!("`{}`", name.replace('`', "``")) }
}

pub fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])).collect()
}
