//! Instants as text, in UTC.

use chrono::{DateTime, Datelike};

use crate::values::interval::{DAY, MINUTE, SECOND};

/// `2024-03-01`.
pub fn spell_date(micros: i64) -> String {
    let mut text = String::new();
    write_date(micros, &mut text);
    text
}

pub fn write_date(micros: i64, out: &mut String) {
    let Some(date) = DateTime::from_timestamp_micros(micros).map(|at| at.naive_utc().date()) else {
        return out.push_str(&format!("day {}", micros.div_euclid(DAY)));
    };
    match date.year() as u32 {
        year @ ..10_000 => write_pairs(&[year / 100, year % 100], None, out),
        _ => out.push_str(&format!("{:04}", date.year())),
    }
    out.push('-');
    write_pairs(&[date.month(), date.day()], Some('-'), out);
}

/// `10:00:00`, with a fraction only if there is one.
pub fn spell_clock(nanos_of_day: i64) -> String {
    let mut text = String::new();
    write_clock(nanos_of_day, &mut text);
    text
}

pub fn write_clock(nanos_of_day: i64, out: &mut String) {
    let nanos = nanos_of_day.rem_euclid(DAY * 1000);
    let (seconds, mut fraction) = ((nanos / 1_000_000_000) as u32, (nanos % 1_000_000_000) as u32);
    write_pairs(&[seconds / 3600, seconds / 60 % 60, seconds % 60], Some(':'), out);
    out.extend((fraction > 0).then_some('.'));
    while fraction > 0 {
        let thousandths = fraction / 1_000_000;
        out.push(last_digit(thousandths / 100));
        write_pairs(&[thousandths % 100], None, out);
        fraction = fraction % 1_000_000 * 1000;
    }
}

/// Two digits for each number. `format!` takes ten times as long, which a search through a typed column would feel.
fn write_pairs(numbers: &[u32], between: Option<char>, out: &mut String) {
    for (place, &number) in numbers.iter().enumerate() {
        if let Some(between) = between.filter(|_| place > 0) {
            out.push(between);
        }
        out.push(last_digit(number / 10));
        out.push(last_digit(number));
    }
}

fn last_digit(number: u32) -> char {
    char::from(b'0' + (number % 10) as u8)
}

pub fn spell(micros: i64) -> String {
    let mut text = String::new();
    write(micros, &mut text);
    text
}

pub fn write(micros: i64, out: &mut String) {
    write_date(micros, out);
    out.push(' ');
    write_clock(micros.rem_euclid(DAY) * 1000, out);
}

/// As Spark prints a watermark: `2024-03-01T10:00:00.000Z`.
pub fn spell_watermark(micros: i64) -> String {
    let clock = spell_clock((micros.rem_euclid(DAY) - micros.rem_euclid(SECOND)) * 1000);
    format!("{}T{clock}.{:03}Z", spell_date(micros), micros.rem_euclid(MINUTE) / 1000 % 1000)
}
