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
    /// A second identity. With a limit, a group ranks by its replays under either, so that two reports line up.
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

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct AuditGroup {
    pub group: Vec<String>,
    #[serde(flatten)]
    pub counts: AuditCounts,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AuditReport {
    /// In the order of their values or, with a limit, the most replays first.
    pub groups: Vec<AuditGroup>,
    /// Of all groups, also those past the limit.
    pub group_count: usize,
    pub total: AuditCounts,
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

    fn counts(&self, amounts: Option<&Amounts>) -> AuditCounts {
        let Self { deliveries, replays, unkeyed_rows, .. } = *self;
        let amount = amounts.map(|amounts| AmountTotals {
            before: amounts.spell(self.amount),
            after: amounts.spell(self.amount - self.replayed),
            replayed: amounts.spell(self.replayed),
        });
        AuditCounts { deliveries, unique_events: deliveries - replays - unkeyed_rows, replays, unkeyed_rows, amount }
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

pub async fn audit(table: &Table, options: &AuditOptions, limit: Option<usize>) -> Result<AuditReport> {
    let (by, identity) = (table.find_all(&options.by)?, table.find_keys(&options.keys)?);
    let groups = table.key_ids(&KeySpec::exact(by.clone())).await?;
    let keys = table.key_ids(&KeySpec::exact(identity)).await?;
    let reading = ValueOptions { kind: None, format: options.format, unreadable: options.unreadable };
    let amounts = match &options.amount {
        Some(name) => Some(Amounts::read(table, name, reading).await?),
        None => None,
    };
    let mut other_tallies = Vec::new();
    if let Some(names) = options.other_keys.as_ref().filter(|_| limit.is_some()) {
        other_tallies = tallies(&groups, &*table.key_ids(&KeySpec::exact(table.find_keys(names)?)).await?, None).await;
    }
    let tallies = tallies(&groups, &keys, amounts.as_ref()).await;

    let cells = Vec::from_iter(by.iter().map(|&column| table.fields[column].cells.clone()));
    let row = |group: usize| groups.first_rows[group] as usize;
    let values = |group: usize| cells.iter().map(move |cells| cells.value(row(group)));
    let replays = |group: usize| tallies[group].replays.max(other_tallies.get(group).map_or(0, |it| it.replays));
    let order = |&a: &usize, &b: &usize| match limit {
        Some(_) => replays(b).cmp(&replays(a)).then_with(|| by_label(&cells, [row(a), row(b)])),
        None => values(a).cmp(values(b)),
    };
    let mut named: Vec<usize> = (0..groups.count()).filter(|&group| !groups.has_null[group]).collect();
    let total = named.iter().map(|&group| &tallies[group]).fold(Tally::default(), Tally::plus).counts(amounts.as_ref());
    let group_count = named.len();
    if let Some(limit) = limit.filter(|&limit| limit < group_count) {
        named.select_nth_unstable_by(limit, order);
        named.truncate(limit);
    }
    let named = crate::work::sorted_by(&named, order);
    let report = |group: usize| AuditGroup {
        group: cells.iter().map(|cells| cells.text(row(group)).unwrap_or_default().into_owned()).collect(),
        counts: tallies[group].counts(amounts.as_ref()),
    };
    let ungrouped_rows = table.rows - total.deliveries as usize;
    Ok(AuditReport { groups: named.into_iter().map(report).collect(), group_count, total, ungrouped_rows })
}
