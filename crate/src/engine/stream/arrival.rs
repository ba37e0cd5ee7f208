//! The order in which rows arrive, and where micro-batches begin.

use std::ops::Range;
use std::rc::Rc;

use crate::error::{ColumnError, Error, Result};
use crate::plan::{Batches, ReadColumn};
use crate::table::Table;
use crate::values::sort::places_by_number;
use crate::values::{MISSING, Purpose, Reading};
use crate::work::Slices;

/// A position is a row's place in the order of arrival.
pub struct Arrival {
    /// The row at each position, unless that is file order.
    order: Option<Vec<u32>>,
    /// The arrival times by row, if they give the order.
    times: Option<Rc<Vec<i64>>>,
    /// The first position of each batch that has rows, then the count of rows.
    starts: Vec<u32>,
    pub reading: Option<Reading>,
}

impl Arrival {
    pub async fn new(table: &Table, batches: Batches) -> Result<Self> {
        let starts = match batches {
            Batches::Column(column) => {
                let cells = &table.fields[column].cells;
                starts_where(table.rows, |row| cells.value(row) != cells.value(row - 1)).await
            }
            Batches::Rows(size) => (0..table.rows).step_by(size).chain([table.rows]).map(|row| row as u32).collect(),
            Batches::Trigger { time, every } => return Self::by_time(table, time, every).await,
        };
        Ok(Self { order: None, times: None, starts, reading: None })
    }

    /// Like Spark's processing-time trigger, batches start at multiples of `every` since 1970.
    async fn by_time(table: &Table, ReadColumn { column, options }: ReadColumn, every: i64) -> Result<Self> {
        let name = &table.fields[column].name;
        let read = table.values(column, Purpose::Time, options).await;
        // A row without an arrival time has no place in the stream, so "count as missing" is no way out.
        let read = read.map_err(|error| error.without_choices(|options| options.unreadable.is_some()))?;
        let times = read.instants()?;
        if let Some(row) = times.iter().position(|&time| time == MISSING) {
            return Err(Error::new(ColumnError::NoArrivalTime { row }).in_column(name).in_row(row));
        }
        let order = if times.is_sorted() { None } else { Some(places_by_number(&times).await) };
        let mut arrival =
            Self { order, times: Some(times.clone()), starts: Vec::new(), reading: Some(read.reading.clone()) };
        let trigger = |position| times[arrival.row_at(position)].div_euclid(every);
        arrival.starts = starts_where(table.rows, |position| trigger(position) != trigger(position - 1)).await;
        Ok(arrival)
    }

    pub fn row_count(&self) -> usize {
        self.starts.last().map_or(0, |&rows| rows as usize)
    }

    #[inline]
    pub fn row_at(&self, position: usize) -> usize {
        self.order.as_ref().map_or(position, |order| order[position] as usize)
    }

    pub fn position_of(&self, row: usize) -> usize {
        let place = |row: usize| (self.times.as_ref().map(|times| times[row]), row);
        self.order.as_ref().map_or(row, |order| order.partition_point(|&other| place(other as usize) < place(row)))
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
