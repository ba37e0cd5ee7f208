//! Steps that a job lacks, or takes in the wrong order.

use super::{Case, Suspect};
use crate::plan::strategies::{drop_duplicates, window};
use crate::report::output::reply::MistakeKind::{EarlyDelete, MissingStep};

pub fn suspects(case: &Case) -> Vec<Suspect> {
    let (own, mut all) = (case.recipe, Vec::new());
    if own.filter.is_some() {
        all.push(case.suspect(MissingStep, "lacks the filter", |recipe| recipe.filter = None));
    }
    if let Some(condition) = &own.delete_when {
        all.push(case.suspect(MissingStep, "keeps the rows that mark a delete", |recipe| recipe.delete_when = None));
        let deed = "drops deletes before it picks each key's row, so that older rows come back,";
        all.push(case.suspect(EarlyDelete, deed, |recipe| {
            recipe.delete_when = None;
            recipe.and_where(format!("NOT coalesce({condition}\n, false)"));
        }));
    }
    if case.comparison.run.fills.is_some() {
        all.push(case.suspect(MissingStep, "fills no gaps", |recipe| recipe.strategy = &window::STRATEGY));
    }
    if own.dedupe_new == Some(true) {
        let deed = "doesn't compare new rows with each other";
        all.push(case.suspect(MissingStep, deed, |recipe| recipe.dedupe_new = Some(false)));
        let is_ordered = own.order_by.as_ref().is_some_and(|terms| !terms.is_empty());
        all.push(case.suspect(MissingStep, "doesn't look at the processed ids", |recipe| {
            recipe.strategy = if is_ordered { &window::STRATEGY } else { &drop_duplicates::STRATEGY };
        }));
    }
    all
}
