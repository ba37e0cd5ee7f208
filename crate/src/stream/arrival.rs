//! The order in which rows arrive, and where micro-batches begin.

use std::ops::Range;

use crate::error::{ErrorCode, Result};
use crate::recipe::{BatchCut, invalid};
use crate::table::Table;
use crate::values::{MISSING, Purpose, Reading, ValueOptions, interval};
use crate::words::{quoted, row_number};
use crate::work::Slices;

/// A position is a row's place in the order of arrival.
pub struct Arrival {
    /// The row at each position, unless that is file order.
    order: Option<Vec<u32>>,
    /// The first position of each batch that has rows, then the count of rows.
    starts: Vec<u32>,
    pub reading: Option<Reading>,
}

impl Arrival {
    pub async fn new(table: &Table, cut: &BatchCut) -> Result<Self> {
        match cut {
            BatchCut { column: Some(name), rows: None, arrival_time: None, every: None, .. } => {
                let cells = &table.fields[table.find(name)?].cells;
                let starts = starts_where(table.rows, |row| cells.value(row) != cells.value(row - 1)).await;
                Ok(Self { order: None, starts, reading: None })
            }
            BatchCut { column: None, rows: Some(size @ 1..), arrival_time: None, every: None, .. } => {
                let starts = (0..table.rows).step_by(*size).chain([table.rows]).map(|start| start as u32).collect();
                Ok(Self { order: None, starts, reading: None })
            }
            BatchCut { column: None, rows: None, arrival_time: Some(name), every: Some(every), format } => {
                Self::by_time(
                    table,
                    name,
                    interval::parse("trigger interval", every)?,
                    ValueOptions { format: *format, ..Default::default() },
                )
                .await
            }
            _ => Err(invalid(
                "The stream's batches need one of: a column, a count of rows from 1 up, or arrivalTime with every.",
            )),
        }
    }

    /// Like Spark's processing-time trigger, batches start at multiples of `every` since 1970.
    async fn by_time(table: &Table, name: &str, every: i64, options: ValueOptions) -> Result<Self> {
        if every == 0 {
            return Err(invalid("The trigger interval must be at least 1 millisecond."));
        }
        let read = table.values(table.find(name)?, Purpose::Time, options).await.map_err(|mut error| {
            // A row without an arrival time has no place in the stream, so "count as missing" is no way out.
            error.choices.retain(|choice| !choice.sets_unreadable());
            error.message = error.message.replace(", or set unreadable to \"null\"", "");
            error
        })?;
        let times = read.instants()?;
        if let Some(row) = times.iter().position(|&time| time == MISSING) {
            let message =
                format!("Row {} has no {}, so its place in the stream is unknown.", row_number(row), quoted(name));
            return Err(ErrorCode::UnreadableValues.because(message));
        }
        let order = (!times.is_sorted()).then(|| {
            let mut order: Vec<u32> = (0..table.rows as u32).collect();
            order.sort_by_key(|&row| times[row as usize]);
            order
        });
        let mut arrival = Self { order, starts: Vec::new(), reading: Some(read.reading.clone()) };
        let trigger = |position| times[arrival.row_at(position)].div_euclid(every);
        arrival.starts = starts_where(table.rows, |position| trigger(position) != trigger(position - 1)).await;
        Ok(arrival)
    }

    #[inline]
    pub fn row_at(&self, position: usize) -> usize {
        self.order.as_ref().map_or(position, |order| order[position] as usize)
    }

    pub fn position_of(&self, row: usize) -> usize {
        self.order.as_ref().and_then(|order| order.iter().position(|&at| at as usize == row)).unwrap_or(row)
    }

    pub fn batches(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        self.starts.windows(2).map(|pair| pair[0] as usize..pair[1] as usize)
    }
}

async fn starts_where(rows: usize, differs_from_previous: impl Fn(usize) -> bool) -> Vec<u32> {
    let mut starts = Vec::new();
    let visit = |position| {
        if position == 0 || differs_from_previous(position) {
            starts.push(position as u32);
        }
    };
    Slices::new("Cutting batches", rows).for_each(visit).await;
    starts.push(rows as u32);
    starts
}
