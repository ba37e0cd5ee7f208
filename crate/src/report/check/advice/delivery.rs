//! Whether values bear out names: that an id names one event, and that a column is about its delivery.
//!
//! A bus has an arrival time, an exam an attempt, and a word in a text an offset.

use super::is_among;
use super::roles::Role;
use super::sample::Sample;
use super::shape::{Shape, instant};
use crate::table::Table;
use crate::values::interval::HOUR;
use crate::values::number::leading_digits;
use crate::values::trimmed;

/// What only a pipeline does to a row.
const LOADING: &str = "ingested ingest ingestion loaded load inserted consumed enqueued synced extracted imported \
                       kafka etl";
const PLACEHOLDERS: &str = "-1 unknown undefined missing unset empty default pending tbd test";
const TIMED_ROWS: usize = 32;
/// From an event to its arrival, in microseconds: in a stream, and at the most, as with a weekend's load.
const USUAL_LAG: i64 = HOUR / 12;
pub const LONGEST_LAG: i64 = 72 * HOUR;

/// What an id's name says that it identifies.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Event,
    Transaction,
    /// `id` or `uuid`.
    Row,
    Other,
}

/// What is written where the real id is not known, or what a spreadsheet leaves of one: `1.23457E+17`.
pub fn is_placeholder(id: &str) -> bool {
    let is_filler = id.bytes().all(|it| matches!(it, b'0' | b'-' | b'.')) || id.starts_with("ffffffff-");
    is_filler || is_rounded(id) || PLACEHOLDERS.split_ascii_whitespace().any(|word| id.eq_ignore_ascii_case(word))
}

/// `1.23457E+17`, as a spreadsheet shows a number of twelve digits or more, and saves it.
pub fn is_rounded(text: &str) -> bool {
    let text = trimmed(text);
    if !matches!(text.as_bytes(), [b'0'..=b'9', b'.' | b',' | b'E' | b'e', ..]) {
        return false;
    }
    let Some((digits, power)) = text.split_once("E+").or_else(|| text.split_once("e+")) else { return false };
    let (whole, rest) = leading_digits(digits);
    let (fraction, rest) = leading_digits(rest.strip_prefix(['.', ',']).unwrap_or(rest));
    whole.len() == 1 && rest.is_empty() && power.parse().is_ok_and(|power: usize| power > fraction.len().max(10))
}

/// The most rows that one event can have, given how many each id has. Retries thin out gradually, so an id
/// beyond a wide gap is a stand-in for many events.
#[inline(never)]
pub fn most_deliveries(sizes: &[u32], rows: usize) -> u32 {
    let mut usual = rows.div_ceil(sizes.len().max(1)) as u32;
    loop {
        match sizes.iter().copied().filter(|&size| size <= 2 * usual + 1).max() {
            Some(next) if next > usual => usual = next,
            _ => return 2 * usual + 1,
        }
    }
}

#[inline(never)]
pub fn time_at(table: &Table, column: usize, row: u32) -> Option<i64> {
    instant(table.fields[column].cells.text(row as usize)?.trim())
}

/// Whether, in most of the first rows, one time comes with or after the other and within `lags` of it.
#[inline(never)]
pub fn follows(table: &Table, [earlier, later]: [usize; 2], lags: std::ops::Range<i64>) -> bool {
    let rows = table.rows.min(TIMED_ROWS);
    let lag = |row| time_at(table, later, row)?.checked_sub(time_at(table, earlier, row)?);
    (0..rows as u32).filter_map(lag).filter(|it| lags.contains(it)).count() * 3 > rows * 2
}

/// Whether the column mostly rises, or mostly falls, from each id's first row to the next one's.
#[inline(never)]
fn is_in_order(table: &Table, sample: &Sample, id: usize, column: usize) -> bool {
    let number = |row: u32| Some(table.fields[column].cells.text(row as usize)?.trim().parse::<u64>().ok()? as i64);
    let (mut last, mut rises, mut falls) = (None, 0, 0);
    for &at in sample.distinct(&[id]).iter().take(TIMED_ROWS) {
        let row = sample.rows[at as usize];
        let value = number(row).or_else(|| time_at(table, column, row));
        rises += usize::from(last.is_some() && value > last);
        falls += usize::from(value < last);
        last = value;
    }
    rises.min(falls) * 4 <= rises.max(falls)
}

/// How long after its first delivery an event can come again, going by the columns in which its rows differ.
/// None if one of them may be data.
pub fn longest_wait(table: &Table, sample: &Sample, id: usize, subject: Subject, differing: &[usize]) -> Option<i64> {
    let (departure, partition) = (sample.named("departure departed"), sample.named("partition shard"));
    let is_event = subject == Subject::Event;
    let (mut wait, mut is_shown) = (None, is_event);
    for &column in differing {
        let it = &sample.columns[column];
        let trails = |lag: i64| {
            let is_own = |time: usize| sample.columns[time].shape == Shape::Instant && !is_among(differing, time);
            (0..sample.columns.len()).any(|time| is_own(time) && follows(table, [time, column], 0..lag + 1))
        };
        let is_ordered = is_in_order(table, sample, id, column);
        if it.role.is_time() {
            wait = wait.max(Some(match subject {
                _ if it.name.has(LOADING) => i64::MAX,
                _ if it.name.has("arrival arrived") && departure.is_some() => return None,
                _ if trails(if is_event && is_ordered { LONGEST_LAG } else { USUAL_LAG }) => i64::MAX,
                Subject::Event | Subject::Transaction if is_ordered => HOUR,
                Subject::Row if is_ordered => USUAL_LAG,
                // It may still go with a time of loading.
                _ => 0,
            }));
        } else if it.name.has("offset") || it.role == Role::DeliveryId && !it.name.names_an_id() && it.shape.is_whole()
        {
            let places = sample.distinct(&[column, partition.unwrap_or(column)]).len();
            let is_unique = places * 10 >= sample.columns[id].values * 9;
            if !is_unique || partition.is_none() && !it.name.has(LOADING) && !is_ordered {
                return None;
            }
        } else if it.role == Role::DeliveryDetail || it.name.has("delivery") {
            // An attempt, a batch or a delivery's id shows nothing by itself.
            continue;
        }
        is_shown = true;
    }
    is_shown.then_some(wait.unwrap_or(i64::MAX))
}
