//! Dates and times compare as instants. A date is its midnight, and a time without a zone is in UTC.

use std::rc::Rc;

use hashbrown::HashSet;

use super::{Side, Written};
use crate::table::Table;
use crate::table::column::{ColumnRef, Value};
use crate::values::casts::CommonType;
use crate::values::{ColumnValues, MISSING, Purpose, Unreadable, ValueFormat, ValueOptions, Values};
use crate::work::count_where;

const MILLISECOND: i64 = 1000;
/// So many rows of each side settle whether days or months come first, where no cell does.
const TELLING_ROWS: usize = 50_000;

pub struct Times {
    /// By side.
    instants: [ColumnRef; 2],
    /// Whether the output stops at milliseconds, as the CSV and JSON that Spark writes do.
    is_cut: bool,
}

/// One way to read a column.
struct Reading {
    instants: ColumnRef,
    rows: usize,
    stops_at_milliseconds: bool,
}

pub fn cut(instant: i64) -> i64 {
    instant - instant.rem_euclid(MILLISECOND)
}

impl Times {
    /// None unless both sides hold times.
    pub async fn of([input, output]: [Written<'_>; 2], format: Option<ValueFormat>) -> Option<Self> {
        let (inputs, outputs) = (readings(input, format).await, readings(output, format).await);
        let pairs = Vec::from_iter(inputs.iter().flat_map(|input| outputs.iter().map(move |output| [input, output])));
        let [input, output] = match pairs[..] {
            [only] => only,
            _ => pairs.into_iter().rev().max_by_key(|[input, output]| {
                let known = HashSet::<i64>::from_iter(input.first_instants());
                output.first_instants().filter(|instant| known.contains(instant)).count()
            })?,
        };
        Some(Self { instants: [input, output].map(|it| it.instants.clone()), is_cut: output.stops_at_milliseconds })
    }

    /// `MISSING` where a cell is no time.
    pub fn instants(&self, side: Side, rows: &[u32]) -> impl Iterator<Item = i64> {
        self.instants[side as usize].values(rows).into_iter().map(|value| match value {
            Value::Int(instant) if self.is_cut => cut(instant),
            Value::Int(instant) => instant,
            _ => MISSING,
        })
    }
}

impl Reading {
    fn first_instants(&self) -> impl Iterator<Item = i64> {
        let instant = |row| if let Value::Int(instant) = self.instants.value(row) { Some(cut(instant)) } else { None };
        (0..self.rows.min(TELLING_ROWS)).filter_map(instant)
    }
}

/// The likeliest first.
async fn readings(Written { field, table }: Written<'_>, format: Option<ValueFormat>) -> Vec<Reading> {
    let rows = table.rows;
    if let Some(tick_nanos) = field.tick_nanos {
        let instants = CommonType::Timestamp.cast(field);
        return vec![Reading { instants, rows, stops_at_milliseconds: tick_nanos >= MILLISECOND * 1000 }];
    }
    let (alone, mut all) = (Table::new(vec![field.clone()], rows, Vec::new()), Vec::new());
    for format in format.map(Some).into_iter().chain([None]) {
        let options = ValueOptions { kind: None, format, unreadable: Some(Unreadable::Null) };
        if let Ok(ColumnValues { values, doubt, .. }) = ColumnValues::read(&alone, 0, Purpose::Time, options).await {
            all.extend([values].into_iter().chain(doubt.into_iter().flat_map(|(others, _)| others)));
        }
    }
    let reading = |read: Values| {
        let Values::Integers { values, .. } = &read else { return None };
        let has_times = count_where(values, |instant| instant != MISSING) > 0;
        let stops_at_milliseconds = values.iter().all(|&instant| instant == MISSING || instant % MILLISECOND == 0);
        has_times.then(|| Reading { instants: Rc::new(read), rows, stops_at_milliseconds })
    };
    all.into_iter().filter_map(reading).collect()
}
