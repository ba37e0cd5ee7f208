//! The replay audit: for each group, deliveries = unique events + replays + unkeyed rows.

mod amounts;
mod tallies;

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use ts_rs::TS;

use crate::error::Result;
use crate::table::Table;
use crate::table::block::with_texts;
use crate::table::keys::{KeyIds, KeySpec};
use crate::values::list::{List, Names, Page};
use crate::values::{Unreadable, ValueFormat, ValueOptions};
use crate::work::Slices;
use amounts::Amounts;
use tallies::{Tallies, Tally};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct AuditOptions {
    /// The columns to group by. Empty means one group of all rows.
    #[serde(default)]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub by: Vec<String>,
    /// The columns that identify an event. Empty means every column.
    pub keys: Vec<String>,
    /// A second identity, to count by as well. With a limit, a group ranks by its replays under either.
    pub other_keys: Option<Vec<String>>,
    /// A column to total with and without the replays.
    pub amount: Option<String>,
    /// How to read `amount`.
    pub format: Option<ValueFormat>,
    pub unreadable: Option<Unreadable>,
}

impl AuditOptions {
    /// The columns that it names.
    pub fn names(&self) -> Vec<String> {
        [&self.by, &self.keys, self.other_keys.as_deref().unwrap_or_default(), self.amount.as_slice()].concat()
    }
}

/// Exact decimal sums. `after` counts each event's first delivery and every unkeyed row.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct AmountTotals {
    pub before: String,
    pub after: String,
    pub replayed: String,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct AuditCounts {
    pub deliveries: u32,
    pub unique_events: u32,
    pub replays: u32,
    pub unkeyed_rows: u32,
    pub amount: Option<AmountTotals>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(optional_fields)]
pub struct AuditGroup {
    pub group: Vec<String>,
    #[serde(flatten)]
    pub counts: AuditCounts,
    /// By `otherKeys`.
    pub other: Option<AuditCounts>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct AuditSummary {
    /// Of all groups, also those past the limit.
    pub group_count: usize,
    pub total: AuditCounts,
    pub other_total: Option<AuditCounts>,
    /// Rows left out because their group is null.
    pub ungrouped_rows: usize,
}

pub struct Audit {
    table: Rc<Table>,
    by: Vec<usize>,
    groups: Rc<KeyIds>,
    amounts: Option<Amounts>,
    tallies: Tallies,
    other_tallies: Option<Tallies>,
    /// The page's groups: in the order of their values or, with a limit, the most replays first.
    listed: Vec<usize>,
}

impl Audit {
    pub async fn new(table: Rc<Table>, options: &AuditOptions, page: &Page) -> Result<Self> {
        let (by, identity) = (table.find_all(&options.by)?, table.find_keys(&options.keys)?);
        let groups = table.key_ids(&KeySpec::exact(by.clone())).await?;
        let keys = table.key_ids(&KeySpec::exact(identity)).await?;
        let reading = ValueOptions { kind: None, format: options.format, unreadable: options.unreadable };
        let amounts = match &options.amount {
            Some(name) => Some(Amounts::read(&table, name, reading).await?),
            None => None,
        };
        let mut other_tallies = None;
        if let Some(names) = &options.other_keys {
            let keys = table.key_ids(&KeySpec::exact(table.find_keys(names)?)).await?;
            other_tallies = Some(Tallies::new(&groups, &keys, amounts.as_ref()).await);
        }
        let tallies = Tallies::new(&groups, &keys, amounts.as_ref()).await;
        let audit = Self { table, by, groups, amounts, tallies, other_tallies, listed: Vec::new() };
        Ok(Self { listed: audit.list(page).await?, ..audit })
    }

    fn named_groups(&self) -> impl Iterator<Item = usize> {
        (0..self.groups.count()).filter(|&group| !self.groups.has_null[group])
    }

    async fn list(&self, page: &Page) -> Result<Vec<usize>> {
        let (tallies, others) = (&self.tallies, self.other_tallies.as_ref());
        let replays = |group| tallies.of(group).replays.max(others.map_or(0, |others| others.of(group).replays));
        self.groups.has_null.find().await;
        let is_ranked = page.limit.is_some() || page.sort_by.is_some();
        let list = List {
            entries: &Vec::from_iter(self.named_groups()),
            names: Names {
                columns: self.table.cells_of(&self.by),
                rows: &self.groups.first_rows,
                are_labels: is_ranked,
            },
            breaks_ties_by_name: true,
            severity: &|group| if is_ranked { replays(group).into() } else { 0.0 },
            figure: &|group, name| match name.strip_prefix("other.") {
                Some(name) => others?.of(group).figure(name),
                None => tallies.of(group).figure(name),
            },
        };
        list.page(page).await
    }

    pub fn summary(&self) -> AuditSummary {
        let total_of = |tallies: &Tallies| {
            let total = self.named_groups().map(|group| tallies.of(group)).fold(Tally::default(), Tally::plus);
            total.counts(self.amounts.as_ref())
        };
        let total = total_of(&self.tallies);
        AuditSummary {
            group_count: self.named_groups().count(),
            ungrouped_rows: self.table.rows - total.deliveries as usize,
            total,
            other_total: self.other_tallies.as_ref().map(total_of),
        }
    }

    /// Those at these places on its page, as far as that goes.
    pub async fn groups(&self, places: Range<usize>) -> Result<Vec<AuditGroup>> {
        let listed = self.listed.get(places.start..places.end.min(self.listed.len())).unwrap_or_default();
        let counts = |tallies: &Tallies, group| tallies.of(group).counts(self.amounts.as_ref());
        let mut groups = Vec::from_iter(listed.iter().map(|&group| AuditGroup {
            group: Vec::with_capacity(self.by.len()),
            counts: counts(&self.tallies, group),
            other: self.other_tallies.as_ref().map(|others| counts(others, group)),
        }));
        let rows = Vec::from_iter(listed.iter().map(|&group| self.groups.first_rows[group]));
        self.table.hold(&self.by).await?;
        let name = |place: usize| {
            with_texts(&*self.table.fields[self.by[place]].cells, &rows, |texts| {
                groups.iter_mut().zip(texts).for_each(|(it, text)| it.group.push(text.unwrap_or_default().into()));
            })
        };
        Slices::new("Naming groups", self.by.len()).costing(rows.len()).for_each(name).await;
        Ok(groups)
    }
}
