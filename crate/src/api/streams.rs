use std::rc::Rc;

use serde::Serialize;
use ts_rs::TS;

use super::{Id, RowList, Session};
use crate::engine::job::Job;
use crate::engine::run::Run;
use crate::engine::stream::timeline::Batch;
use crate::error::{CallError, Result};
use crate::plan::Plan;
use crate::plan::recipe::Recipe;
use crate::report::stream::diagnosis::Diagnosis;
use crate::report::stream::picture::Picture;
use crate::report::stream::safe_delay::{SafeDelay, safe_delay};
use crate::report::stream::step::{Snapshot, StateRow, Step};
use crate::report::stream::what_if::{DelayAdvice, DelayOutcome, DelayRange};

/// Where a row stands in a stream, and its key's stays in state.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RowPlace {
    row: usize,
    /// The step at which it has just arrived.
    step: Step,
    position: usize,
    /// Its batch, plus how far into that batch it comes.
    lane: f64,
    time: Option<f64>,
    life: Vec<StateRow>,
}

fn place_at(run: &Run, position: usize) -> Result<RowPlace> {
    let timeline = run.timeline()?;
    let (row, step) = (timeline.stream.arrival.row_at(position), timeline.step_after(position));
    let lane = timeline.schedule.lane(step.batch, position);
    Ok(RowPlace { row, step, position, lane, time: timeline.drawn_time(position), life: run.life(row)? })
}

impl Session {
    pub(super) async fn batches(&self, result: Id, [start, end]: [usize; 2]) -> Result<Vec<Batch>> {
        let run = self.get::<Run>(result)?;
        let timeline = run.timeline()?;
        Ok((start..end.min(timeline.figures.len())).map(|id| timeline.batch(&run.verdicts, id)).collect())
    }

    pub(super) async fn emitted_rows(&self, result: Id, batch: usize) -> Result<RowList> {
        let run = self.get::<Run>(result)?;
        let timeline = run.timeline()?;
        Ok(RowList(timeline.emitted_rows(&run.verdicts, timeline.check_batch(batch)?)))
    }

    /// With a `leader`, `step` is that result's, and this one keeps pace with it.
    pub(super) async fn snapshot(
        &self,
        result: Id,
        mut step: Step,
        leader: Option<Id>,
        listed: usize,
    ) -> Result<Snapshot> {
        let run = self.get::<Run>(result)?;
        if let Some(leader) = leader {
            let leader = self.get::<Run>(leader)?;
            if !Rc::ptr_eq(leader.job.table.stored(), run.job.table.stored()) {
                return Err(CallError::LeaderOfAnotherTable.into());
            }
            step = run.timeline()?.follow(leader.timeline()?, leader.timeline()?.clamp(step)?);
        }
        run.snapshot(step, listed)
    }

    pub(super) async fn place(&self, result: Id, row: usize) -> Result<RowPlace> {
        let run = self.get::<Run>(result)?;
        place_at(&run, run.timeline()?.stream.arrival.position_of(run.check_row(row)?))
    }

    pub(super) async fn next_problem(&self, result: Id, position: usize) -> Result<Option<RowPlace>> {
        let run = self.get::<Run>(result)?;
        run.next_problem(position)?.map(|position| place_at(&run, position)).transpose()
    }

    pub(super) async fn picture(&self, result: Id, span: Option<[f64; 2]>) -> Result<Picture> {
        self.get::<Run>(result)?.picture(span).await
    }

    pub(super) async fn state_sizes(&self, result: Id, points: usize) -> Result<Vec<u32>> {
        self.get::<Run>(result)?.state_sizes(points)
    }

    pub(super) async fn diagnose(&self, result: Id) -> Result<Diagnosis> {
        self.get::<Run>(result)?.diagnose().await
    }

    pub(super) async fn safe_delay(&self, table: Id, recipe: Recipe) -> Result<SafeDelay> {
        safe_delay(&Job::new(Plan::lower(recipe, &self.get(table)?, None).await?.0).await?).await
    }

    pub(super) async fn delay_range(&self, result: Id) -> Result<DelayRange> {
        self.get::<Run>(result)?.delay_range().await
    }

    pub(super) async fn try_delay(&self, result: Id, delay: String) -> Result<DelayOutcome> {
        self.get::<Run>(result)?.try_delay(&delay).await
    }

    pub(super) async fn advise_delay(&self, result: Id, resolution: Option<String>) -> Result<DelayAdvice> {
        self.get::<Run>(result)?.advise_delay(resolution.as_deref()).await
    }
}
