//! Instants as dates and clocks in UTC.

use chrono::{DateTime, Datelike, Months, NaiveDateTime};

use crate::expr::cast::OTHER_YEARS;
use crate::expr::mistake::Problem;
use crate::values::interval::{DAY, HOUR, MILLISECOND, MINUTE, SECOND};

pub fn civil(micros: i64) -> NaiveDateTime {
    DateTime::from_timestamp_micros(micros).expect("every time lies in the years 0 to 9999").naive_utc()
}

/// A day that the month lacks becomes its last.
pub fn add_months(micros: i64, months: i128) -> Result<i128, Problem> {
    let count = Months::new(months.unsigned_abs().try_into().map_err(|_| OTHER_YEARS)?);
    let moved =
        if months < 0 { civil(micros).checked_sub_months(count) } else { civil(micros).checked_add_months(count) };
    Ok(moved.ok_or(OTHER_YEARS)?.and_utc().timestamp_micros().into())
}

#[derive(Clone, Copy, PartialEq)]
pub enum Period {
    Months(u32),
    /// A week, or a length that divides a day.
    Micros(i64),
}

impl Period {
    pub fn named(name: &str) -> Option<Self> {
        Some(match &*name.to_lowercase() {
            "year" | "yyyy" | "yy" => Self::Months(12),
            "quarter" => Self::Months(3),
            "month" | "mon" | "mm" => Self::Months(1),
            "week" => Self::Micros(7 * DAY),
            "day" | "dd" => Self::Micros(DAY),
            "hour" => Self::Micros(HOUR),
            "minute" => Self::Micros(MINUTE),
            "second" => Self::Micros(SECOND),
            "millisecond" => Self::Micros(MILLISECOND),
            "microsecond" => Self::Micros(1),
            _ => return None,
        })
    }

    /// The start of the period that holds an instant.
    pub fn start(self, micros: i64) -> Result<i128, Problem> {
        const A_MONDAY: i64 = 4 * DAY;
        match self {
            Self::Micros(length) => Ok((micros - (micros - A_MONDAY).rem_euclid(length)).into()),
            Self::Months(count) => {
                let first_day = (micros.div_euclid(DAY) - i64::from(civil(micros).day0())) * DAY;
                add_months(first_day, -i128::from(civil(micros).month0() % count))
            }
        }
    }

    /// How many whole periods lie between two instants.
    pub fn between(self, start: i64, end: i64) -> i64 {
        match self {
            Self::Micros(length) => (end - start) / length,
            Self::Months(count) => {
                let [start, end] = [start, end].map(civil);
                let within = |at: NaiveDateTime| (at.day(), at.time());
                let months = month_number(end) - month_number(start);
                let is_short = within(end).cmp(&within(start)) as i64 == -months.signum();
                (months - if is_short { months.signum() } else { 0 }) / i64::from(count)
            }
        }
    }
}

pub fn month_number(at: NaiveDateTime) -> i64 {
    i64::from(at.year()) * 12 + i64::from(at.month())
}
