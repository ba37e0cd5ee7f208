//! What one record is, whichever partition it lies in, and the changes to a recipe that follow from that.

use super::each_of;
use super::layout::Layout;
use super::sharing::{Likeness, Sharing};
use crate::error::Result;
use crate::plan::strategies;
use crate::report::check::advice::first_settings::largest_first;
use crate::report::check::advice::roles::{Role, names_a_period};
use crate::report::check::findings::{Case, Fix, RecipeChange};
use crate::report::check::phrases::names;
use crate::report::check::repeats::Repeats;
use crate::table::Origin;

/// Each takes a pass over the table.
const TRIED_KEYS: usize = 2;

pub struct Inquiry<'a> {
    pub case: &'a Case<'a>,
    pub layout: Layout<'a>,
    /// What one record is, in whichever period it lies. Unless `has_key`, that is all of its content.
    pub key: Vec<usize>,
    pub has_key: bool,
    /// By that key. A copy may differ from its original in the period's columns and in `stamps`.
    pub records: Repeats,
    /// Columns that say when or how a row was written.
    pub stamps: Vec<usize>,
}

impl<'a> Inquiry<'a> {
    /// None if the table has no columns but those that date its partitions.
    pub async fn of(case: &'a Case<'a>, layout: Layout<'a>) -> Result<Option<Self>> {
        let (table, guess, chosen) = (case.table, &case.guess, &case.run.job.business_spec.columns);
        let is_stamp = |&column: &usize| {
            let mut ends = layout.spans.iter().filter(|span| !span.is_empty()).map(|span| [span.start, span.end - 1]);
            let is_left_out = guess.role(column) == Role::DeliveryId && !chosen.contains(&column);
            guess.role(column).is_per_delivery()
                && (guess.own_id().is_some() || is_left_out || !ends.any(|pair| case.differ_in(column, pair)))
        };
        let is_undated = |column: &usize| {
            !layout.period_columns.contains(column) && table.fields[*column].origin != Origin::FileName
        };
        let (stamps, content): (Vec<_>, Vec<_>) = guess.parts(table).into_iter().filter(is_undated).partition(is_stamp);
        if content.is_empty() {
            return Ok(None);
        }
        let undated = |key: &Vec<usize>| {
            let rest = Vec::from_iter(key.iter().copied().filter(|it| is_undated(it) && !stamps.contains(it)));
            (!rest.is_empty() && !table.is_whole_row(key)).then_some(rest)
        };
        let stated = undated(chosen);
        let mut keys = Vec::from_iter(stated.clone());
        if stated.is_none() {
            // Rows that come again with other values make the advice widen its keys, so their id goes first.
            let id = guess.keys.iter().flatten().find(|it| guess.role(**it) == Role::Id && is_undated(it));
            keys.extend(id.map(|&id| vec![id]).iter().chain(&guess.keys).filter_map(undated));
            keys.dedup();
            keys.truncate(TRIED_KEYS);
        }
        for key in keys {
            let records = Repeats::of(table, &case.try_key(&key).await?, &content).await;
            // A key that we guessed counts only if the files bear it out: within one, it names one row.
            let files = each_of(&layout.files);
            let items = async |likeness| Sharing::of(&layout, &files, &records, likeness).await.sum(|file| file.items);
            if stated.is_some() || items(Likeness::Key).await * 20 >= items(Likeness::Content).await * 19 {
                return Ok(Some(Self { case, layout, key, has_key: true, records, stamps }));
            }
        }
        let records = Repeats::of(table, &case.try_key(&content).await?, &[]).await;
        Ok(Some(Self { case, layout, key: content, has_key: false, records, stamps }))
    }

    pub async fn sharing(&self, parts: &[&[usize]], likeness: Likeness) -> Sharing {
        Sharing::of(&self.layout, parts, &self.records, likeness).await
    }

    pub fn key(&self) -> String {
        if self.has_key { names(self.case.table, &self.key) } else { "whole row".into() }
    }

    pub fn period_noun(&self) -> &'static str {
        if self.layout.has_files_as_periods { "file" } else { self.layout.noun() }
    }

    pub fn is_period_column(&self, column: usize) -> bool {
        self.layout.period_columns.contains(&column)
    }

    /// Whether one period comes after another, as against `country=DE` and `country=FR`.
    pub fn has_ordered_periods(&self) -> bool {
        let (table, columns) = (self.case.table, &self.layout.period_columns);
        columns.iter().all(|&column| !table.fields[column].is_own() || names_a_period(table, column))
    }

    /// `, but for loaded_at`, where copies may differ in that.
    pub fn but_stamps(&self) -> String {
        self.but_for(&self.stamps)
    }

    pub fn but_period(&self) -> String {
        let own = self.layout.period_columns.iter().filter(|&&column| self.case.table.fields[column].is_own());
        self.but_for(&Vec::from_iter(own.chain(&self.stamps).copied()))
    }

    fn but_for(&self, columns: &[usize]) -> String {
        if columns.is_empty() { String::new() } else { format!(", but for {}", names(self.case.table, columns)) }
    }

    /// Whether the job's key keeps the periods apart.
    fn keeps_periods(&self) -> bool {
        self.layout.period_columns.iter().all(|column| self.case.run.job.key_spec.columns.contains(column))
    }

    /// The fix that keeps a record once in each period.
    pub fn within_periods(&self) -> Option<Fix> {
        let key = [&self.key[..], &self.layout.period_columns].concat();
        self.case.rekey(&key).filter(|_| !self.keeps_periods() && self.has_key)
    }

    /// The fix that removes a copy in another period, if the job doesn't yet.
    pub fn across_periods(&self) -> Option<Fix> {
        let own = &self.case.run.job.key_spec.columns;
        let dated =
            Vec::from_iter(own.iter().copied().filter(|it| self.is_period_column(*it) || self.stamps.contains(it)));
        let mut content = self.case.guess.parts(self.case.table);
        content.retain(|column| !self.is_period_column(*column) && !self.stamps.contains(column));
        let fix = self.case.rekey(&content).filter(|_| !dated.is_empty() && self.case.left_out.is_empty())?;
        Some(fix.change.labelled(format!("Compare the rows without {}", names(self.case.table, &dated))))
    }

    /// The fix that keeps each record's row of the last period, unless the job already ranks a record's rows.
    pub fn latest(&self) -> Option<Fix> {
        let (job, columns) = (&self.case.run.job, &self.layout.period_columns);
        let is_done = !job.ranking.terms.is_empty() && !self.keeps_periods();
        let can_rank = job.plan.stream.is_none() && !job.is_anti_join() && !columns.is_empty();
        let change = self
            .case
            .rekey(&self.key)
            .filter(|_| self.has_key && can_rank && !is_done && self.has_ordered_periods())?
            .change;
        // A record's own time says more than the partition that it landed in.
        let version = self.case.guess.order_by.first().filter(|&&it| self.case.guess.role(it).is_version());
        let version = version.filter(|it| !columns.contains(it) && !self.key.contains(it));
        let order = version.into_iter().chain(columns).map(|&column| largest_first(self.case.name(column).into()));
        let change =
            RecipeChange { strategy: Some(&strategies::window::STRATEGY), order_by: Some(order.collect()), ..change };
        Some(change.labelled(format!("Keep the latest row of each {}", self.key())))
    }
}
