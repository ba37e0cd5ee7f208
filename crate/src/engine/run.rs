//! Runs a recipe and sums up what happened.

use std::rc::Rc;

use serde::Serialize;
use serde_with::skip_serializing_none;
use ts_rs::TS;

use crate::engine::batch::fill::Fills;
use crate::engine::batch::ranking::Ranking;
use crate::engine::job::Job;
use crate::engine::stream::timeline::Timeline;
use crate::engine::verdicts::{ARBITRARY, FIRST_LOST, Fate, LEAKED, UNCOMPARED, Verdict, Verdicts};
use crate::engine::{batch, stream};
use crate::error::{CallError, Result};
use crate::plan::Plan;
use crate::plan::recipe::Recipe;
use crate::table::Table;
use crate::values::Reading;
use crate::work::count_where;

pub struct Run {
    /// What the plan was lowered from, with its defaults spelled out. It is for handing back, not for deciding by.
    pub recipe: Recipe,
    pub job: Job,
    pub verdicts: Verdicts,
    pub fills: Option<Fills>,
    pub timeline: Option<Timeline>,
    /// For code: the step at which each row ended.
    #[cfg(feature = "code")]
    pub trace: Option<super::frame::Trace>,
    /// If it has put off comparing its ties: the same run once that is done.
    #[cfg(feature = "full")]
    pub(crate) compared: Option<async_lock::OnceCell<Rc<Run>>>,
}

/// When rows that tie are compared. It takes every column to find an exact copy, and no kept row depends on that.
#[derive(Clone, Copy)]
pub enum Ties {
    Now,
    /// Where much of a file has yet to be decoded, it is left to `Run::compared`.
    WhenCheap,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Summary {
    pub rows: usize,
    /// Rows by verdict. These seven add up to `rows`.
    pub kept: usize,
    pub duplicate: usize,
    pub superseded: usize,
    pub processed: usize,
    pub late: usize,
    pub filtered: usize,
    pub deleted: usize,
    pub keys: usize,
    pub repeated_keys: usize,
    /// Kept rows in whose place Spark could keep a different row.
    pub arbitrary_rows: usize,
    /// True if rows that tie were not compared, so that `arbitraryRows` counts exact copies too.
    pub ties_uncompared: Option<bool>,
    /// Business keys of which no row came out, and that the processed table doesn't hold.
    pub lost_keys: usize,
    /// Emissions of a business key after its first.
    pub leaked_rows: usize,
    /// Anti-join: the distinct ids in the processed table, and how many of the keys matched one.
    pub processed_ids: Option<usize>,
    pub matched_ids: Option<usize>,
    /// Streams: the count of batches, empty ones too, and the most rows that state held after one.
    pub batches: Option<usize>,
    pub peak_state_rows: Option<usize>,
    /// Streams with a watermark: its delay, as it was read.
    pub delay_ms: Option<i64>,
    /// How the ordering and time columns were read.
    pub readings: Vec<Reading>,
}

impl Run {
    pub async fn new(table: Rc<Table>, processed: Option<Rc<Table>>, recipe: Recipe) -> Result<Self> {
        Self::decide(table, processed, recipe, Ties::Now).await
    }

    pub async fn decide(table: Rc<Table>, processed: Option<Rc<Table>>, recipe: Recipe, ties: Ties) -> Result<Self> {
        let (plan, recipe) = Plan::lower(recipe, &table, processed).await?;
        let mut run = Self::of(recipe, Job::new(plan).await?).await?;
        for (ranking, term) in run.job.ranking.alternatives()? {
            if let Some(&pair) = run.upsets(ranking).await?.first() {
                return Err(run.job.ranking.question(term, &run.job.table, pair));
            }
        }
        // Filling has marked its own: rows that tie may differ in their gaps and still give one answer.
        if run.fills.is_some() {
            return Ok(run);
        }
        match ties {
            #[cfg(feature = "full")]
            Ties::WhenCheap if run.timeline.is_none() && table.has_much_to_decode() && run.verdicts.has_ties() => {
                run.verdicts.flag_every_tie();
                run.compared = Some(Default::default());
            }
            _ => run.flag_arbitrary().await?,
        }
        Ok(run)
    }

    async fn flag_arbitrary(&mut self) -> Result<()> {
        self.verdicts.flag_arbitrary(&self.job.table, &self.job.key_spec.columns).await
    }

    /// As it would be with `Ties::Now`.
    pub async fn compared(self: Rc<Self>) -> Result<Rc<Self>> {
        #[cfg(feature = "full")]
        if let Some(compared) = &self.compared {
            let compare = async || {
                let mut run = Self::plain(self.recipe.clone(), self.job.clone(), self.verdicts.clone());
                run.verdicts.flags.iter_mut().for_each(|flags| *flags &= !(ARBITRARY | UNCOMPARED));
                run.flag_arbitrary().await.map(|()| Rc::new(run))
            };
            return compared.get_or_try_init(compare).await.cloned();
        }
        Ok(self)
    }

    /// The rows that only one of this run and a run in another order keeps, each after a row that beat it in the other.
    /// If they keep the same rows but fill a gap differently, the two rows that fill it.
    pub async fn upsets(&self, ranking: Ranking) -> Result<Vec<[usize; 2]>> {
        let other = Self::of(self.recipe.clone(), Job { ranking, ..self.job.clone() }).await?;
        let is_kept = |run: &Self, row: usize| run.verdicts.fates[row].is_kept();
        let rows = (0..self.job.table.rows).filter(|&row| is_kept(self, row) != is_kept(&other, row));
        let winner = |row| if is_kept(self, row) { &other } else { self }.verdicts.related_row(row).unwrap_or(row);
        let mut upsets = Vec::from_iter(rows.map(|row| [winner(row), row]));
        if let (true, Some(own), Some(others)) = (upsets.is_empty(), &self.fills, &other.fills) {
            upsets.extend(own.first_difference(others, &self.job.table));
        }
        Ok(upsets)
    }

    async fn of(recipe: Recipe, job: Job) -> Result<Self> {
        let Some(source) = &job.plan.stream else {
            let (verdicts, fills) = batch::run(&job).await?;
            return Ok(Self { fills, ..Self::plain(recipe, job, verdicts) });
        };
        let (verdicts, timeline) = stream::simulate(&job, stream::Stream::new(&job, source).await?).await;
        // Only now is it known in which rows the condition has to work.
        job.deletes(&job.plan.table, Some(&verdicts)).await?;
        Ok(Self { timeline: Some(timeline), ..Self::plain(recipe, job, verdicts) })
    }

    /// A batch that fills no gaps.
    pub fn plain(recipe: Recipe, job: Job, verdicts: Verdicts) -> Self {
        Self {
            recipe,
            job,
            verdicts,
            fills: None,
            timeline: None,
            #[cfg(feature = "code")]
            trace: None,
            #[cfg(feature = "full")]
            compared: None,
        }
    }

    pub fn timeline(&self) -> Result<&Timeline> {
        Ok(self.timeline.as_ref().ok_or(CallError::NotAStream)?)
    }

    /// The job of a run of code is only its main step, so nothing may be written from it as if it were all.
    #[cfg(feature = "full")]
    pub fn check_is_recipe(&self) -> Result<()> {
        if self.trace.is_none() { Ok(()) } else { Err(CallError::NotARecipe.into()) }
    }

    pub fn check_row(&self, row: usize) -> Result<usize> {
        let rows = self.job.table.rows;
        if row < rows { Ok(row) } else { Err(CallError::NoSuchRow { row, rows }.into()) }
    }

    pub fn summary(&self) -> Summary {
        let Self { job, verdicts, timeline, .. } = self;
        let mut by_verdict = [0; 7];
        for wanted in Fate::ALL {
            by_verdict[wanted.verdict() as usize] += count_where(&verdicts.fates, |fate| fate == wanted);
        }
        let time_readings = timeline.iter().flat_map(|timeline| timeline.stream.readings.clone());
        Summary {
            rows: job.table.rows,
            kept: by_verdict[Verdict::Kept as usize],
            duplicate: by_verdict[Verdict::Duplicate as usize],
            superseded: by_verdict[Verdict::Superseded as usize],
            processed: by_verdict[Verdict::Processed as usize],
            late: by_verdict[Verdict::Late as usize],
            filtered: by_verdict[Verdict::Filtered as usize],
            deleted: by_verdict[Verdict::Deleted as usize],
            keys: job.keys.distinct(),
            repeated_keys: job.keys.repeated(),
            arbitrary_rows: verdicts.count(ARBITRARY),
            ties_uncompared: (cfg!(feature = "full") && verdicts.count(UNCOMPARED) > 0).then_some(true),
            lost_keys: verdicts.count(FIRST_LOST),
            leaked_rows: verdicts.count(LEAKED),
            processed_ids: job.processed.as_ref().map(|processed| processed.distinct_ids),
            matched_ids: job.processed.as_ref().map(|processed| processed.matched_ids),
            batches: timeline.as_ref().map(|timeline| timeline.figures.len()),
            peak_state_rows: timeline.as_ref().map(Timeline::peak_state_rows),
            delay_ms: timeline.as_ref().and_then(|timeline| Some(timeline.stream.delay()? / 1000)),
            readings: job.ranking.readings().chain(time_readings).collect(),
        }
    }
}
