//! The replay audit: for each group, deliveries = unique events + replays + unkeyed rows.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use ts_rs::TS;

use super::amounts::Amounts;
use crate::error::Result;
use crate::table::Table;
use crate::table::keys::{KeyIds, KeySpec};
use crate::values::labels::by_label;
use crate::values::list::{List, Page};
use crate::values::{Unreadable, ValueFormat, ValueOptions, Values};
use crate::work::{Slices, gather};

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
pub struct AuditReport {
    /// In the order of their values or, with a limit, the most replays first.
    pub groups: Vec<AuditGroup>,
    /// Of all groups, also those past the limit.
    pub group_count: usize,
    pub total: AuditCounts,
    pub other_total: Option<AuditCounts>,
    /// Rows left out because their group is null.
    pub ungrouped_rows: usize,
}

#[derive(Clone, Default)]
struct Tally {
    deliveries: u32,
    replays: u32,
    unkeyed_rows: u32,
    amount: i128,
    replayed: i128,
}

impl Tally {
    fn plus(self, other: &Self) -> Self {
        Self {
            deliveries: self.deliveries + other.deliveries,
            replays: self.replays + other.replays,
            unkeyed_rows: self.unkeyed_rows + other.unkeyed_rows,
            amount: self.amount + other.amount,
            replayed: self.replayed + other.replayed,
        }
    }

    /// Only its order counts, so an amount stays in its smallest unit.
    fn figure(&self, name: &str) -> Option<f64> {
        let after = (self.amount - self.replayed) as f64;
        Some(match name {
            "deliveries" => self.deliveries.into(),
            "uniqueEvents" => self.unique_events().into(),
            "replays" => self.replays.into(),
            "unkeyedRows" => self.unkeyed_rows.into(),
            "amount.before" => self.amount as f64,
            "amount.after" => after,
            "amount.replayed" => self.replayed as f64,
            "amount.inflation" if after == 0.0 || self.replayed == 0 => 0.0,
            "amount.inflation" => self.replayed as f64 / after,
            _ => return None,
        })
    }

    fn unique_events(&self) -> u32 {
        self.deliveries - self.replays - self.unkeyed_rows
    }

    fn counts(&self, amounts: Option<&Amounts>) -> AuditCounts {
        let Self { deliveries, replays, unkeyed_rows, .. } = *self;
        let amount = amounts.map(|amounts| AmountTotals {
            before: amounts.spell(self.amount),
            after: amounts.spell(self.amount - self.replayed),
            replayed: amounts.spell(self.replayed),
        });
        AuditCounts { deliveries, unique_events: self.unique_events(), replays, unkeyed_rows, amount }
    }
}

/// By group. A key's first row is never a replay, so only the repeats need a look.
async fn tallies(groups: &KeyIds, keys: &KeyIds, amounts: Option<&Amounts>) -> Vec<Tally> {
    let mut tallies = Vec::from_iter(groups.sizes.iter().map(|&deliveries| Tally { deliveries, ..Tally::default() }));
    if let Some(Amounts { units, .. }) = amounts {
        Slices::new("Adding amounts", units.len())
            .for_each(|row| tallies[groups.of_row(row)].amount += units[row])
            .await;
    }
    for key in keys.with_null() {
        tallies[groups.of_row(keys.first_rows[key] as usize)].unkeyed_rows += 1;
    }
    let replay = |tallies: &mut [Tally], row: u32| {
        let tally = &mut tallies[groups.of_row(row as usize)];
        tally.replays += 1;
        tally.replayed += amounts.map_or(0, |amounts| amounts.units[row as usize]);
    };
    // Repeats outside the group of their key's first row, with their key and group as one number.
    let (mut strays, mut pairs) = (Vec::new(), Vec::new());
    let sort = |rows: &[u32], ids: &[u32]| {
        let (own, first) = (gather(&groups.ids, rows), gather(&groups.ids, &gather(&keys.first_rows, ids)));
        for (place, has_null) in gather(&keys.has_null, ids).into_iter().enumerate() {
            if has_null {
                tallies[own[place] as usize].unkeyed_rows += 1;
            } else if own[place] == first[place] {
                replay(&mut tallies, rows[place]);
            } else {
                strays.push(rows[place]);
                pairs.push(i64::from(ids[place]) << 32 | i64::from(own[place]));
            }
        }
    };
    keys.each_repeat("Counting replays", sort).await;
    let again = KeyIds::of(&[Rc::new(Values::Integers { values: pairs.into(), scale: 0 })], strays.len()).await.repeats;
    Slices::new("Counting replays", again.len())
        .for_each(|index| replay(&mut tallies, strays[again[index] as usize]))
        .await;
    tallies
}

pub async fn audit(table: &Table, options: &AuditOptions, page: &Page) -> Result<AuditReport> {
    let (by, identity) = (table.find_all(&options.by)?, table.find_keys(&options.keys)?);
    let groups = table.key_ids(&KeySpec::exact(by.clone())).await?;
    let keys = table.key_ids(&KeySpec::exact(identity)).await?;
    let reading = ValueOptions { kind: None, format: options.format, unreadable: options.unreadable };
    let amounts = match &options.amount {
        Some(name) => Some(Amounts::read(table, name, reading).await?),
        None => None,
    };
    let mut other_tallies = None;
    if let Some(names) = &options.other_keys {
        let keys = table.key_ids(&KeySpec::exact(table.find_keys(names)?)).await?;
        other_tallies = Some(tallies(&groups, &keys, amounts.as_ref()).await);
    }
    let (tallies, others) = (tallies(&groups, &keys, amounts.as_ref()).await, other_tallies.as_deref());

    let cells = Vec::from_iter(by.iter().map(|&column| table.fields[column].cells.clone()));
    let row = |group: usize| groups.first_rows[group] as usize;
    let values = |group: usize| cells.iter().map(move |cells| cells.value(row(group)));
    let replays = |group: usize| tallies[group].replays.max(others.map_or(0, |others| others[group].replays));
    let named = Vec::from_iter((0..groups.count()).filter(|&group| !groups.has_null[group]));
    let is_ranked = page.limit.is_some() || page.sort_by.is_some();
    let list = List {
        entries: &named,
        by_name: &|a, b| if is_ranked { by_label(&cells, [row(a), row(b)]) } else { values(a).cmp(values(b)) },
        breaks_ties_by_name: true,
        severity: &|group| if is_ranked { replays(group).into() } else { 0.0 },
        figure: &|group, name| match name.strip_prefix("other.") {
            Some(name) => others?[group].figure(name),
            None => tallies[group].figure(name),
        },
    };
    let report = |group: usize| AuditGroup {
        group: cells.iter().map(|cells| cells.text(row(group)).unwrap_or_default().into_owned()).collect(),
        counts: tallies[group].counts(amounts.as_ref()),
        other: others.map(|others| others[group].counts(amounts.as_ref())),
    };
    let total_of = |tallies: &[Tally]| {
        named.iter().map(|&group| &tallies[group]).fold(Tally::default(), Tally::plus).counts(amounts.as_ref())
    };
    let total = total_of(&tallies);
    Ok(AuditReport {
        groups: list.page(page)?.into_iter().map(report).collect(),
        group_count: named.len(),
        ungrouped_rows: table.rows - total.deliveries as usize,
        total,
        other_total: others.map(total_of),
    })
}
