//! A cell's text as one of Excel's values, which are text, booleans and doubles. A time is a count of days.

use crate::table::column::ColumnType;
use crate::values::interval::{DAY, MILLISECOND};
use crate::values::number::{exact_double, significant_digits};
use crate::values::time::plain_instant;

/// Excel shows no more digits than this, and drops the rest when a cell is edited.
const MAX_DIGITS: usize = 15;
const MAX_DECIMALS: usize = 30;
/// Excel's count on 1 January 1970.
const DAYS_BEFORE_1970: f64 = 25_569.0;
/// 1 March 1900. Before it, spreadsheets disagree by a day.
const FIRST_DAY: f64 = 61.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cell {
    Text,
    Boolean(bool),
    Number(f64, Look),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Look {
    General,
    Text,
    Decimals(usize),
    Date,
    Timestamp {
        has_fraction: bool,
    },
    /// Of day, or else a duration.
    Time {
        has_fraction: bool,
        is_long: bool,
    },
}

impl Look {
    pub fn number_format(self) -> String {
        let fraction = |has_fraction| if has_fraction { ".000" } else { "" };
        match self {
            Self::General => "General".into(),
            Self::Text => "@".into(),
            Self::Decimals(decimals) => format!("{:.decimals$}", 0.0),
            Self::Date => "yyyy-mm-dd".into(),
            Self::Timestamp { has_fraction } => format!("yyyy-mm-dd hh:mm:ss{}", fraction(has_fraction)),
            Self::Time { has_fraction, is_long } => {
                format!("{}:mm:ss{}", if is_long { "[hh]" } else { "hh" }, fraction(has_fraction))
            }
        }
    }
}

impl Cell {
    /// None where Excel would round it. A value that Excel has nothing like, such as NaN or the year 1, is text.
    pub fn of(text: &str, kind: ColumnType) -> Option<Self> {
        match kind {
            ColumnType::Boolean => Some(Self::Boolean(text == "true")),
            ColumnType::Integer | ColumnType::Decimal => decimal(text),
            ColumnType::Float => {
                exact_double(text).map(|it| if it.is_finite() { Self::Number(it, Look::General) } else { Self::Text })
            }
            ColumnType::Date => instant(&format!("{text} 00:00:00"), Look::Date),
            ColumnType::Timestamp => instant(text, Look::Timestamp { has_fraction: text.contains('.') }),
            ColumnType::Other => duration(text).filter(|_| !is_finer_than_excel(text)).or(Some(Self::Text)),
            ColumnType::Text | ColumnType::Binary | ColumnType::Nested => Some(Self::Text),
        }
    }

    pub fn look(self) -> Look {
        match self {
            Self::Text => Look::Text,
            Self::Boolean(_) => Look::General,
            Self::Number(_, look) => look,
        }
    }
}

/// Shown with as many decimals as it is written with.
fn decimal(text: &str) -> Option<Cell> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let digits = significant_digits(text).count().max(whole.trim_start_matches('-').len());
    let number = text.parse().ok().filter(|_| digits <= MAX_DIGITS && fraction.len() <= MAX_DECIMALS)?;
    Some(Cell::Number(number, Look::Decimals(fraction.len())))
}

fn is_finer_than_excel(time: &str) -> bool {
    time.split_once('.').is_some_and(|(_, fraction)| fraction.trim_end_matches(['0', 'Z']).len() > 3)
}

fn instant(text: &str, look: Look) -> Option<Cell> {
    let days =
        |micros: i64| micros.div_euclid(DAY) as f64 + DAYS_BEFORE_1970 + micros.rem_euclid(DAY) as f64 / DAY as f64;
    match plain_instant(text).map(days).filter(|&days| days >= FIRST_DAY) {
        Some(days) => (!is_finer_than_excel(text)).then_some(Cell::Number(days, look)),
        None => Some(Cell::Text),
    }
}

/// `36:00:00.250`.
fn duration(text: &str) -> Option<Cell> {
    let [hours, minutes, seconds] = Vec::from_iter(text.split(':'))[..] else { return None };
    let minutes = f64::from(hours.parse::<u32>().ok()?) * 60.0 + f64::from(minutes.parse::<u8>().ok()?);
    let millis = (minutes * 60.0 + seconds.parse::<f64>().ok()?) * 1000.0;
    let days = millis / (DAY / MILLISECOND) as f64;
    Some(Cell::Number(days, Look::Time { has_fraction: text.contains('.'), is_long: days >= 1.0 }))
}

#[cfg(test)]
mod tests {
    use ColumnType::*;

    use super::*;

    #[test]
    fn a_value_is_a_number_only_if_excel_holds_all_of_it() {
        let number = |number, look| Some(Cell::Number(number, look));
        for (text, kind, expected) in [
            ("-999999999999999", Integer, number(-999_999_999_999_999.0, Look::Decimals(0))),
            ("1000000000000000", Integer, None),
            ("1.50", Decimal, number(1.5, Look::Decimals(2))),
            ("12345678901234.56", Decimal, None),
            ("0.30000000000000004", Float, number(0.1 + 0.2, Look::General)),
            ("0.12345678901234567891", Float, None),
            ("1e300", Float, number(1e300, Look::General)),
            ("1e999", Float, None),
            ("NaN", Float, Some(Cell::Text)),
            ("2024-03-01", Date, number(45_352.0, Look::Date)),
            ("1900-02-28", Date, Some(Cell::Text)),
            ("2024-03-01T18:00:00Z", Timestamp, number(45_352.75, Look::Timestamp { has_fraction: false })),
            ("2024-03-01 18:00:00.000001", Timestamp, None),
            ("36:00:00", Other, number(1.5, Look::Time { has_fraction: false, is_long: true })),
            ("-00:30:00", Other, Some(Cell::Text)),
            ("007", Text, Some(Cell::Text)),
        ] {
            assert_eq!(Cell::of(text, kind), expected, "{text}");
        }
    }
}
