//! The replay audit: for each group, deliveries = unique events + replays + unkeyed rows.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use ts_rs::TS;

use super::amounts::Amounts;
use crate::error::Result;
use crate::table::keys::KeySpec;
use crate::table::{NO_ROW, Table};
use crate::values::{Unreadable, ValueFormat, ValueOptions};
use crate::work::Slices;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct AuditOptions {
    /// The columns to group by. Empty means one group of all rows.
    #[serde(default)]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub by: Vec<String>,
    /// The columns that identify an event. Empty means every column.
    pub keys: Vec<String>,
    /// A column to total with and without the replays.
    pub amount: Option<String>,
    /// How to read `amount`.
    pub format: Option<ValueFormat>,
    pub unreadable: Option<Unreadable>,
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

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct AuditGroup {
    pub group: Vec<String>,
    #[serde(flatten)]
    pub counts: AuditCounts,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AuditReport {
    /// In the order of their values.
    pub groups: Vec<AuditGroup>,
    /// Of all groups, also those past the limit.
    pub group_count: usize,
    pub total: AuditCounts,
    /// Rows left out because their group is null.
    pub ungrouped_rows: usize,
}

/// What a row is to the audit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Delivery {
    Unique,
    Replay,
    Unkeyed,
}

#[derive(Clone, Default)]
struct Tally {
    /// By `Delivery`.
    rows: [u32; 3],
    amount: i128,
    replayed: i128,
}

impl Tally {
    fn add(&mut self, delivery: Delivery, amount: i128) {
        self.rows[delivery as usize] += 1;
        self.amount += amount;
        self.replayed += if delivery == Delivery::Replay { amount } else { 0 };
    }

    fn counts(&self, amounts: Option<&Amounts>) -> AuditCounts {
        let [unique_events, replays, unkeyed_rows] = self.rows;
        let amount = amounts.map(|amounts| AmountTotals {
            before: amounts.spell(self.amount),
            after: amounts.spell(self.amount - self.replayed),
            replayed: amounts.spell(self.replayed),
        });
        AuditCounts { deliveries: self.rows.iter().sum(), unique_events, replays, unkeyed_rows, amount }
    }
}

pub async fn audit(table: &Table, options: &AuditOptions, limit: Option<usize>) -> Result<AuditReport> {
    let (by, identity) = (table.find_all(&options.by)?, table.find_keys(&options.keys)?);
    let groups = table.key_ids(&KeySpec::exact(by.clone())).await?;
    let keys = table.key_ids(&KeySpec::exact(identity)).await?;
    let members = groups.groups().await;
    let reading = ValueOptions { kind: None, format: options.format, unreadable: options.unreadable };
    let amounts = match &options.amount {
        Some(name) => Some(Amounts::read(table, name, reading).await?),
        None => None,
    };

    // Rows come group by group, so a key is new to a group unless that group saw it last.
    let mut last_group = vec![NO_ROW; keys.count()];
    let (mut counts, mut total) = (vec![Tally::default(); groups.count()], Tally::default());
    let count = |position| {
        let row = members.rows[position] as usize;
        let (group, key) = (groups.of_row(row), keys.of_row(row));
        let delivery = match std::mem::replace(&mut last_group[key], group as u32) {
            _ if groups.has_null[group] => return,
            _ if keys.has_null[key] => Delivery::Unkeyed,
            last if last == group as u32 => Delivery::Replay,
            _ => Delivery::Unique,
        };
        let amount = amounts.as_ref().map_or(0, |amounts| amounts.units[row]);
        counts[group].add(delivery, amount);
        total.add(delivery, amount);
    };
    Slices::new("Counting replays", table.rows).for_each(count).await;

    let cells = || by.iter().map(|&column| &table.fields[column].cells);
    let values = |group: usize| {
        let row = groups.first_rows[group] as usize;
        cells().map(move |cells| cells.value(row))
    };
    let by_value = |a: &usize, b: &usize| values(*a).cmp(values(*b));
    let mut named: Vec<usize> = (0..groups.count()).filter(|&group| !groups.has_null[group]).collect();
    let group_count = named.len();
    if let Some(limit) = limit.filter(|&limit| limit < group_count) {
        named.select_nth_unstable_by(limit, by_value);
        named.truncate(limit);
    }
    named.sort_unstable_by(by_value);
    let report = |group: usize| AuditGroup {
        group: cells()
            .map(|cells| cells.text(groups.first_rows[group] as usize).unwrap_or_default().into_owned())
            .collect(),
        counts: counts[group].counts(amounts.as_ref()),
    };
    let total = total.counts(amounts.as_ref());
    let ungrouped_rows = table.rows - total.deliveries as usize;
    Ok(AuditReport { groups: named.into_iter().map(report).collect(), group_count, total, ungrouped_rows })
}
