//! Names the mistake that explains an output. Each suspect is a recipe, and is named only if it is run and gives
//! that very output.

mod keys;
mod ordering;
mod steps;

use std::rc::Rc;

use super::likeness::Likeness;
use super::reply::DifferenceKind::*;
use super::reply::{Mistake, MistakeKind};
use super::seating::Seating;
use super::{Comparison, all_keys};
use crate::code::read::recipe_of;
use crate::engine::run::Run;
use crate::engine::verdicts::{ARBITRARY, Fate};
use crate::plan::recipe::Recipe;
use crate::table::{Table, some_row};
use crate::work::{Slices, count_where};

/// Small data fits many mistakes, and a long list helps nobody.
const MOST_NAMED: usize = 3;
/// So many differing rows rule out columns before a recipe is run for each.
const WITNESSES: usize = 100;

struct Suspect {
    kind: MistakeKind,
    /// What the job does, to follow "a job that".
    deed: String,
    recipe: Recipe,
}

/// What the rules make their suspects from.
struct Case<'a> {
    comparison: &'a Comparison,
    recipe: &'a Recipe,
    table: &'a Rc<Table>,
}

impl MistakeKind {
    /// Whether two of this kind are two suspects, not two forms of one.
    fn names_any_column(self) -> bool {
        matches!(self, Self::MissingKeyColumn | Self::ExtraKeyColumn | Self::OtherOrder)
    }
}

impl Case<'_> {
    fn suspect(&self, kind: MistakeKind, deed: impl Into<String>, change: impl FnOnce(&mut Recipe)) -> Suspect {
        let mut recipe = Recipe { business_key: None, expected_rate: None, ..self.recipe.clone() };
        change(&mut recipe);
        Suspect { kind, deed: deed.into(), recipe }
    }

    /// The file's columns that a job could have used. Of a large table, only those that are read anyway.
    fn columns(&self) -> Vec<usize> {
        let pairs = &self.comparison.columns.pairs;
        let is_compared = |column: usize| pairs.iter().any(|pair| pair.input.name == self.table.fields[column].name);
        let is_large = self.table.is_too_large_to_hold();
        self.table.own_columns().into_iter().filter(|&column| !is_large || is_compared(column)).collect()
    }

    async fn tried(&self, suspects: Vec<Suspect>) -> Vec<Mistake> {
        let mut found = Vec::new();
        for Suspect { kind, deed, recipe } in suspects {
            let is_new = found.iter().all(|it: &Mistake| it.kind != kind || kind.names_any_column());
            if is_new && found.len() < MOST_NAMED && self.gives_output(kind, &recipe).await == Some(true) {
                found.push(Mistake {
                    kind,
                    text: format!("A job that {deed} gives this output."),
                    recipe: Some(recipe),
                });
            }
        }
        found
    }

    /// None if the recipe can't be run on this data.
    async fn gives_output(&self, kind: MistakeKind, recipe: &Recipe) -> Option<bool> {
        let Comparison { run, output, columns, likeness, .. } = self.comparison;
        let processed = run.job.processed.as_ref().map(|processed| processed.table.clone());
        let tried = Run::new(self.table.clone(), processed, recipe.clone()).await.ok()?;
        let kept = count_where(&tried.verdicts.fates, Fate::is_kept);
        // Another column that leaves many ties would explain any output.
        let is_vague =
            kind == MistakeKind::OtherOrder && tried.verdicts.count(ARBITRARY) * 2 > tried.job.keys.repeated();
        if is_vague || kept != output.rows && tried.job.delete.is_none() && tried.timeline.is_none() {
            return Some(false);
        }
        // Filled cells and the spelling of keys change what a row looks like.
        let own = match tried.fills.is_some() || tried.job.key_spec.matching != run.job.key_spec.matching {
            true => {
                Some(Likeness::of(&tried, &*all_keys(&tried).await, &Vec::from_iter(&columns.pairs), output.rows).await)
            }
            false => None,
        };
        let classes = own.as_ref().map_or(&likeness.rows, Likeness::as_written);
        Some(Seating::of(&tried, classes).await.ok()?.is_exact())
    }
}

impl Comparison {
    pub(super) async fn mistakes(&self) -> Vec<Mistake> {
        if self.tally.is_clean() || self.output.rows == 0 {
            return Vec::new();
        }
        if let Some((kind, text)) = self.wholesale_mistake().await {
            return vec![Mistake { kind, text, recipe: None }];
        }
        let (recipe, table) = match &self.run.trace {
            Some(trace) => (recipe_of(trace.output(), &self.run).await, trace.output().main_input().table()),
            None => (Some(self.run.recipe.clone()), &self.run.job.plan.table),
        };
        let Some(recipe) = &recipe else { return Vec::new() };
        let case = Case { comparison: self, recipe, table };
        // No other key or order makes rows of its own, but a job that trims its keys or fills gaps does.
        if self.tally.count(ForeignRows) > 0 && self.run.fills.is_none() {
            return case.tried(keys::spellings(&case)).await;
        }
        let likely = [keys::suspects(&case).await, ordering::suspects(&case), steps::suspects(&case)];
        let mut found = case.tried(likely.into_iter().flatten().collect()).await;
        if found.is_empty() {
            found = case.tried(ordering::other_columns(&case).await).await;
        }
        if found.is_empty() {
            found = case.tried(ordering::no_order(&case)).await;
        }
        found
    }

    /// The two that no recipe makes, which counting proves.
    async fn wholesale_mistake(&self) -> Option<(MistakeKind, String)> {
        let (fates, classes) = (&self.run.verdicts.fates, &self.likeness.rows);
        let is_input = |is_taken: fn(Fate) -> bool| async move {
            let has_size = count_where(fates, is_taken) == self.output.rows;
            let input = |row: usize| is_taken(fates[row]).then(|| classes.input[row] as usize);
            let output = |row: usize| some_row(classes.output[row]).map(|class| class as usize);
            has_size && self.balances(&input, &output, 1).await
        };
        if is_input(|_| true).await || is_input(|fate| fate != Fate::Filtered).await {
            return Some((MistakeKind::NoDedup, "The job removed no duplicates: the output is its input.".into()));
        }
        let times = self.output.rows.checked_div(count_where(fates, Fate::is_kept))?;
        let only_leaks = [WrongSurvivors, ForeignRows, MissingRows].iter().all(|&kind| self.tally.count(kind) == 0);
        let input = |row: usize| fates[row].is_kept().then(|| self.keys.of_row(row));
        let output = |row: usize| Some(self.keys.of_row(self.likeness.origin(row)?));
        if times < 2 || !only_leaks || !self.balances(&input, &output, times as i32).await {
            return None;
        }
        let often = if times == 2 { "twice".into() } else { format!("{times} times") };
        let text = format!("The right output is there {often}, as when a job that appends is run again.");
        Some((MistakeKind::Appended, text))
    }

    /// Whether each group has `times` as many output rows as input rows. Every output row must be in one.
    async fn balances(
        &self,
        input: &dyn Fn(usize) -> Option<usize>,
        output: &dyn Fn(usize) -> Option<usize>,
        times: i32,
    ) -> bool {
        let (rows, mut is_grouped) = (self.keys.ids.len(), true);
        let mut balances = vec![0; rows];
        Slices::new("Counting rows", rows)
            .for_each(|row| input(row).into_iter().for_each(|group| balances[group] += times))
            .await;
        let take = |row| match output(row) {
            Some(group) => balances[group] -= 1,
            None => is_grouped = false,
        };
        Slices::new("Counting rows", self.output.rows).for_each(take).await;
        is_grouped && balances.iter().all(|&balance| balance == 0)
    }
}
