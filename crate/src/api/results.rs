use std::rc::Rc;

use serde::Serialize;
use ts_rs::TS;

use super::{Id, RowList, Session};
use crate::engine::run::{Run, Summary, Ties};
use crate::error::Result;
use crate::plan::recipe::Recipe;
use crate::report::explain::Explanation;
use crate::report::lookalikes::{Lookalikes, lookalikes};

#[derive(Serialize, TS)]
pub struct RunInfo {
    recipe: Recipe,
    summary: Summary,
}

impl RunInfo {
    pub(super) fn of(run: &Run) -> Self {
        Self { recipe: run.recipe.clone(), summary: run.summary() }
    }
}

impl Session {
    pub(super) async fn run(
        &self,
        id: Id,
        table: Id,
        processed: Option<Id>,
        recipe: Recipe,
        compares_ties: bool,
    ) -> Result<RunInfo> {
        let processed = processed.map(|id| self.get(id)).transpose()?;
        let ties = if compares_ties { Ties::Now } else { Ties::WhenCheap };
        Ok(RunInfo::of(&self.put(id, Run::decide(self.get(table)?, processed, recipe, ties).await?)))
    }

    /// For calls that show which rows are arbitrary.
    pub(super) async fn compared(&self, result: Id) -> Result<Rc<Run>> {
        self.get::<Run>(result)?.compared().await
    }

    pub(super) async fn kept_rows(&self, result: Id) -> Result<RowList> {
        Ok(RowList(self.get::<Run>(result)?.verdicts.kept_rows()))
    }

    pub(super) async fn explain(&self, result: Id, row: usize) -> Result<Explanation> {
        let run = self.compared(result).await?;
        run.explain(run.check_row(row)?).await
    }

    pub(super) async fn lookalikes(&self, result: Id) -> Result<Lookalikes> {
        let run = self.get::<Run>(result)?;
        lookalikes(&run.job.table, &run.job.key_spec).await
    }
}
