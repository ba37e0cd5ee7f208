//! The share of rows that a job removes, overall and period by period, against the range that was expected.

use std::cmp::Ordering;
use std::rc::Rc;

use serde::Serialize;
use ts_rs::TS;

use super::evidence::{Evidence, ListEntry, RowSet, RowSets};
use super::share;
use crate::engine::run::Run;
use crate::engine::stream::timeline::Timeline;
use crate::engine::verdicts::Fate;
use crate::error::Result;
use crate::plan::recipe::{ExpectedRate, Period};
use crate::read::paths::reach;
use crate::table::Table;
use crate::table::column::ColumnRef;
use crate::table::keys::KeyIds;
use crate::values::interval::DAY;
use crate::values::labels::by_label;
use crate::values::list::{List, Names, Page};
use crate::values::{MISSING, Purpose, Values, time};
use crate::words::{percent, percent_beside, shortened};
use crate::work::{Slices, count_where, finish};

/// Past this many periods, those outside the range are listed before the others.
const LISTED: usize = 1000;

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RateReport {
    pub overall: Rate,
    /// In the order of their batch, day or values.
    pub periods: Vec<PeriodRate>,
    /// Of all periods, also those not listed.
    pub period_count: usize,
    pub outside_count: usize,
    pub median_rate: Option<f64>,
    pub median_percent: Option<String>,
    /// How often a streaming `groupBy` emits a kept row again. `rowsOut` counts each kept row once, as exports do.
    pub emitted_again: usize,
    /// The rows of the periods outside the range, if there are periods.
    #[serde(skip)]
    pub outside_rows: Option<RowSet>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Rate {
    /// The rows that pass the filter.
    pub rows_in: usize,
    pub rows_out: usize,
    /// The share removed.
    pub rate: f64,
    /// With the decimals that show on which side of a limit it is: 10.04%, not "10%, above 10%".
    pub percent: String,
    pub outside: Option<Side>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Side {
    Below,
    Above,
}

#[derive(Debug, Serialize, TS)]
pub struct PeriodRate {
    /// The batch id, the day, or the group's values.
    pub period: Vec<Option<String>>,
    #[serde(flatten)]
    pub rate: Rate,
    pub rows: RowSet,
}

impl Side {
    fn of(rate: f64, expected: Option<&ExpectedRate>) -> Option<Self> {
        match expected? {
            expected if rate < expected.min => Some(Self::Below),
            expected => (rate > expected.max).then_some(Self::Above),
        }
    }
}

impl Rate {
    fn new(rows_in: usize, rows_out: usize, expected: Option<&ExpectedRate>) -> Self {
        let rate = share(rows_in - rows_out, rows_in);
        let outside = Side::of(rate, expected);
        Self { rows_in, rows_out, rate, percent: spelled(rate, expected), outside }
    }
}

fn spelled(rate: f64, expected: Option<&ExpectedRate>) -> String {
    expected.and_then(|expected| percent_beside(rate, [expected.min, expected.max])).unwrap_or_else(|| percent(rate, 1))
}

/// `expected` stands in for the recipe's.
pub async fn rates(run: &Rc<Run>, expected: Option<ExpectedRate>) -> Result<(RateReport, Evidence)> {
    let mut evidence = Evidence::of_run(run);
    let (report, periods) = measure(run, expected, &mut evidence).await?;
    if let Some(periods) = periods {
        evidence.list(report.period_count, ListEntry::Period, move |page| Ok(periods.describe(periods.page(page)?)));
    }
    Ok((report, evidence))
}

pub(super) async fn measure(
    run: &Run,
    expected: Option<ExpectedRate>,
    evidence: &mut Evidence,
) -> Result<(RateReport, Option<Periods>)> {
    let (table, expected) = (filtered_table(run), expected.or_else(|| run.recipe.expected_rate.clone()));
    let expected = expected.map(|rate| rate.resolved(run.timeline.is_some())).transpose()?;
    let expected = expected.as_ref();
    let rows_out = count_where(&run.verdicts.fates, Fate::is_kept);
    let overall = Rate::new(count_where(&run.verdicts.fates, |fate| fate != Fate::Filtered), rows_out, expected);
    let mut report = RateReport {
        overall,
        periods: Vec::new(),
        period_count: 0,
        outside_count: 0,
        median_rate: None,
        median_percent: None,
        emitted_again: count_where(&run.verdicts.fates, |fate| fate == Fate::Trigger),
        outside_rows: None,
    };
    let Some(range @ ExpectedRate { per: Some(per), .. }) = expected else { return Ok((report, None)) };

    let columns = period_columns(run, &table, per, range).await?;
    let periods = Rc::new(KeyIds::of(&columns, table.rows).await);
    let (mut into, mut out) = (vec![0; periods.count()], vec![0; periods.count()]);
    let visit = |row: usize| {
        into[periods.of_row(row)] += usize::from(table.is_in_scope(row));
        out[periods.of_row(row)] += usize::from(run.verdicts.fates[row].is_kept());
    };
    Slices::new("Measuring rates", table.rows).for_each(visit).await;
    let rate = |period: usize| share(into[period] - out[period], into[period]);

    let listed = Vec::from_iter((0..periods.count()).filter(|&period| into[period] > 0));
    report.period_count = listed.len();
    let is_outside = |period: usize| into[period] > 0 && Side::of(rate(period), expected).is_some();
    let (ids, outside, passing) = (periods.clone(), Vec::from_iter((0..into.len()).map(is_outside)), table.clone());
    report.outside_count = count_where(&outside, |is_outside| is_outside);
    report.outside_rows = Some(evidence.rows(move |row| outside[ids.of_row(row)] && passing.is_in_scope(row)));
    // Rows without a time are a period, but no day.
    let is_counted = |&&period: &&usize| !(matches!(per, Period::Day(_)) && periods.has_null[period]);
    report.median_rate = median(listed.iter().filter(is_counted).map(|&period| rate(period)).collect());
    report.median_percent = report.median_rate.map(|rate| spelled(rate, expected));
    let (ids, passing) = (periods.clone(), table.clone());
    let sets = evidence.sets(periods.count(), move |row| passing.is_in_scope(row).then(|| ids.of_row(row)));
    let are_days = matches!(per, Period::Day(_));
    let periods = Periods { listed, keys: periods, columns, into, out, expected: range.clone(), are_days, sets };
    let mut first = periods.page(&Page::first(LISTED))?;
    first.sort_unstable_by(|&a, &b| periods.by_name(a, b));
    report.periods = periods.describe(first);
    Ok((report, Some(periods)))
}

/// Every period that has rows.
pub(super) struct Periods {
    listed: Vec<usize>,
    keys: Rc<KeyIds>,
    columns: Vec<ColumnRef>,
    /// By period: its rows.
    into: Vec<usize>,
    out: Vec<usize>,
    expected: ExpectedRate,
    are_days: bool,
    sets: RowSets,
}

impl Periods {
    fn by_name(&self, a: usize, b: usize) -> Ordering {
        by_label(&self.columns, [a, b].map(|period| self.keys.first_rows[period] as usize))
    }

    fn page(&self, page: &Page) -> Result<Vec<usize>> {
        let rate = |period: usize| share(self.into[period] - self.out[period], self.into[period]);
        let list = List {
            entries: &self.listed,
            names: Names { columns: self.columns.clone(), rows: &self.keys.first_rows, are_labels: true },
            breaks_ties_by_name: true,
            severity: &|period| Side::of(rate(period), Some(&self.expected)).is_some().into(),
            figure: &|period, name| match name {
                "rowsIn" => Some(self.into[period] as f64),
                "rowsOut" => Some(self.out[period] as f64),
                "rate" => Some(rate(period)),
                _ => None,
            },
        };
        finish(list.page(page))
    }

    fn describe(&self, periods: Vec<usize>) -> Vec<PeriodRate> {
        let describe = |period: usize| {
            let label = |cells: &ColumnRef| {
                let text = cells.text(self.keys.first_rows[period] as usize)?;
                Some(if self.are_days { time::spell_date(text.parse().ok()?) } else { shortened(text) })
            };
            let rate = Rate::new(self.into[period], self.out[period], Some(&self.expected));
            PeriodRate { period: self.columns.iter().map(label).collect(), rate, rows: self.sets.nth(period) }
        };
        periods.into_iter().map(describe).collect()
    }
}

fn median(mut rates: Vec<f64>) -> Option<f64> {
    let (last, half) = (rates.len().checked_sub(1)?, rates.len() / 2);
    let [low, high] = [last / 2, half].map(|at| *rates.select_nth_unstable_by(at, f64::total_cmp).1);
    Some(low.midpoint(high))
}

/// Its scope is the rows that pass the filter, those without a key too.
fn filtered_table(run: &Run) -> Rc<Table> {
    let all = &run.job.plan.table;
    run.job.filter.as_ref().map_or(all.clone(), |(_, passes)| Rc::new(all.within(passes.clone())))
}

/// Columns that are equal within a period.
async fn period_columns(run: &Run, table: &Rc<Table>, per: &Period, expected: &ExpectedRate) -> Result<Vec<ColumnRef>> {
    let numbers = match per {
        Period::Group(names) => {
            let table = reach(table, names).await?;
            return Ok(table.find_all(names)?.into_iter().map(|column| table.fields[column].cells.clone()).collect());
        }
        Period::Batch => batch_by_row(run.timeline()?, table.rows).await.into_iter().map(i64::from).collect(),
        Period::Day(name) => {
            let table = reach(table, std::slice::from_ref(name)).await?;
            let column = table.find(name)?;
            let times =
                table.values(column, Purpose::Time, run.job.plan.day_options(column, expected)).await?.instants()?;
            times.iter().map(|&time| if time == MISSING { time } else { time.div_euclid(DAY) * DAY }).collect()
        }
    };
    Ok(vec![Rc::new(Values::Integers { values: Rc::new(numbers), scale: 0 })])
}

pub(super) async fn batch_by_row(timeline: &Timeline, rows: usize) -> Vec<u32> {
    let (mut batches, mut batch) = (vec![0; rows], 0);
    let visit = |position| {
        while timeline.schedule.positions(batch).end <= position {
            batch += 1;
        }
        batches[timeline.stream.arrival.row_at(position)] = batch as u32;
    };
    Slices::new("Finding batches", rows).for_each(visit).await;
    batches
}
