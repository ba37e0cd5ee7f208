//! How a stream's rows arrive, and how late they may be.

use super::{Agreement, broken};
use crate::engine::frame::Terms;
use crate::engine::stream::Stream;
use crate::error::{ExerciseError, Result};
use crate::report::exercise::answer::{Answer, Inputs};
use crate::report::exercise::clock::Clock;
use crate::report::exercise::options::TablePromises;
use crate::report::exercise::roles::columns_read;
use crate::report::exercise::sample::{Cell, Columns, Row, Sample, cells, is_within};
use crate::table::unused_name;
use crate::values::{MISSING, interval};

/// The table that is a stream. Its rows are in the order of arrival.
pub struct Feed {
    pub table: usize,
    /// The column whose value changes where a batch begins.
    pub batch: usize,
    /// None where we can't write the event time, or there is none.
    pub timing: Option<Timing>,
}

pub struct Timing {
    pub column: usize,
    pub clock: Clock,
    pub key: Columns,
    pub most: Lateness,
}

/// In microseconds.
#[derive(Clone, Copy, Default)]
pub struct Lateness {
    /// Of a key's first row, behind the newest time of earlier batches.
    pub first: i64,
    /// The same for any row.
    pub any: i64,
    /// Between the times of a key's rows.
    pub gap: i64,
}

impl Feed {
    /// Puts the sample's rows in the order of arrival, and numbers their batches unless a column does.
    pub fn of(solution: &Answer, inputs: &Inputs, samples: &mut [Sample]) -> Option<Self> {
        let (stream, step) = (&solution.run().timeline.as_ref()?.stream, solution.main_step()?);
        let table = inputs.place_of(solution.frame().main_input().table())?;
        let (sample, given) = (&mut samples[table], inputs.stream.as_ref());
        let key = columns_read(inputs, table, step.inputs()[0], &Terms::of(step).keys);
        let timing = event_time(sample, stream);
        let named = given.and_then(|given| sample.column_named(given.batches.column.as_ref()?));
        let batch = named.filter(|&column| sample.types[column].is_whole()).unwrap_or_else(|| {
            let mut rows = Vec::new();
            for (number, positions) in (1..).zip(stream.arrival.batches()) {
                let numbered =
                    |at| [&sample.rows[stream.arrival.row_at(at)][..], &[Some(Cell::number(number))]].concat();
                rows.extend(positions.map(numbered));
            }
            sample.rows = rows;
            sample.columns.push(unused_name(&inputs.tables[table].1, "batch"));
            sample.types.len()
        });
        let timing = timing.map(|(column, clock)| Timing { column, clock, key, most: Lateness::default() });
        Some(Self { table, batch, timing })
    }

    /// Each row's batch, from 0.
    pub fn batches(&self, rows: &[Row]) -> Vec<usize> {
        let batches = rows.chunk_by(|a, b| a[self.batch] == b[self.batch]);
        batches.enumerate().flat_map(|(number, rows)| std::iter::repeat_n(number, rows.len())).collect()
    }

    /// Sets the limits to those that are stated, or else to the sample's worst.
    pub fn limit(feed: &mut Option<Self>, table: usize, sample: &Sample, stated: &TablePromises) -> Result<()> {
        let read = |name, text: &Option<String>| text.as_ref().map(|text| interval::parse(name, text)).transpose();
        let (late, gap) = (read("lateness", &stated.lateness)?, read("copiesWithin", &stated.copies_within)?);
        let own = feed.as_mut().filter(|feed| feed.table == table);
        let Some((all, timing)) = own.and_then(|feed| Some((feed.lateness(&sample.rows), feed.timing.as_mut()?)))
        else {
            return late
                .or(gap)
                .map_or(Ok(()), |_| Err(ExerciseError::NoEventTime { table: sample.name.clone() }.into()));
        };
        let most = |stated: Option<i64>, promise, part: fn(&Lateness) -> i64| {
            let most = stated.unwrap_or(all.iter().map(part).max().unwrap_or(0));
            all.iter().position(|own| part(own) > most).map_or(Ok(most), |row| Err(broken(sample, promise, &[row])))
        };
        timing.most = Lateness {
            first: most(late, "lateness", |own| own.first)?,
            any: most(late, "lateness", |own| own.any)?,
            gap: most(gap, "copiesWithin", |own| own.gap)?,
        };
        Ok(())
    }

    pub fn allows(&self, rows: &[Row]) -> bool {
        let Some(Timing { most, .. }) = &self.timing else { return true };
        self.lateness(rows).iter().all(|own| own.first <= most.first && own.any <= most.any && own.gap <= most.gap)
    }

    /// By row.
    fn lateness(&self, rows: &[Row]) -> Vec<Lateness> {
        let Some(Timing { column, clock, key, .. }) = &self.timing else { return Vec::new() };
        let times = Vec::from_iter(rows.iter().map(|row| clock.read(row[*column].as_ref()?)));
        let batches = self.batches(rows);
        let of_row = |row: usize| {
            let (time, mut own, mut is_first) = (times[row]?, Lateness::default(), true);
            for (earlier, before) in (0..row).filter_map(|earlier| Some((earlier, times[earlier]?))) {
                if batches[earlier] < batches[row] {
                    own.any = own.any.max(before - time);
                }
                if is_within(*key, Agreement::of(&rows[earlier], &rows[row]).equal) {
                    (own.gap, is_first) = (own.gap.max((time - before).abs()), false);
                }
            }
            Some(Lateness { first: if is_first { own.any } else { 0 }, ..own })
        };
        (0..rows.len()).map(|row| of_row(row).unwrap_or_default()).collect()
    }
}

/// The column that holds the times which the solution's watermark follows.
fn event_time(sample: &Sample, stream: &Stream) -> Option<(usize, Clock)> {
    let timed = || (0..sample.rows.len()).filter(|&row| stream.time(row) != MISSING);
    timed().next()?;
    (0..sample.columns.len()).find_map(|column| {
        let first = cells(&sample.rows, column).next()?;
        let time = |clock: &Clock, row: usize| clock.read(sample.rows[row][column].as_ref()?);
        let mut clocks = Clock::iso(first).into_iter().chain(Clock::epochs(first));
        Some((column, clocks.find(|clock| timed().all(|row| time(clock, row) == Some(stream.time(row))))?))
    })
}
