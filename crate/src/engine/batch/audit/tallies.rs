//! Each group's deliveries, replays and amounts.

use std::rc::Rc;

use super::amounts::Amounts;
use super::{AmountTotals, AuditCounts};
use crate::table::keys::KeyIds;
use crate::values::Values;
use crate::work::{Slices, gather};

#[derive(Clone, Default)]
pub struct Tally {
    pub deliveries: u32,
    pub replays: u32,
    unkeyed_rows: u32,
    amount: i128,
    replayed: i128,
}

impl Tally {
    pub fn plus(self, other: Self) -> Self {
        Self {
            deliveries: self.deliveries + other.deliveries,
            replays: self.replays + other.replays,
            unkeyed_rows: self.unkeyed_rows + other.unkeyed_rows,
            amount: self.amount + other.amount,
            replayed: self.replayed + other.replayed,
        }
    }

    /// Only its order counts, so an amount stays in its smallest unit.
    pub fn figure(&self, name: &str) -> Option<f64> {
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

    pub fn counts(&self, amounts: Option<&Amounts>) -> AuditCounts {
        let Self { deliveries, replays, unkeyed_rows, .. } = *self;
        let amount = amounts.map(|amounts| AmountTotals {
            before: amounts.spell(self.amount),
            after: amounts.spell(self.amount - self.replayed),
            replayed: amounts.spell(self.replayed),
        });
        AuditCounts { deliveries, unique_events: self.unique_events(), replays, unkeyed_rows, amount }
    }
}

/// By group. There may be one for each row, so amounts take room only if there are any.
pub struct Tallies {
    groups: Rc<KeyIds>,
    replays: Vec<u32>,
    unkeyed_rows: Vec<u32>,
    /// Of all deliveries, and of the replays.
    amounts: Vec<[i128; 2]>,
}

impl Tallies {
    /// A key's first row is never a replay, so only the repeats need a look.
    pub async fn new(groups: &Rc<KeyIds>, keys: &KeyIds, amounts: Option<&Amounts>) -> Self {
        let [mut replays, mut unkeyed_rows] = [0, 0].map(|none| vec![none; groups.count()]);
        let mut sums = Vec::new();
        if let Some(amounts) = amounts {
            sums = vec![[0; 2]; groups.count()];
            let add = |row| sums[groups.of_row(row)][0] += amounts.units(row);
            Slices::new("Adding amounts", groups.ids.len()).for_each(add).await;
        }
        keys.with_null().await.for_each(|key| unkeyed_rows[groups.of_row(keys.first_rows[key] as usize)] += 1);
        let mut replay = |row: u32| {
            let group = groups.of_row(row as usize);
            replays[group] += 1;
            if let Some(amounts) = amounts {
                sums[group][1] += amounts.units(row as usize);
            }
        };
        // Repeats outside the group of their key's first row, with their key and group as one number.
        let (mut strays, mut pairs) = (Vec::new(), Vec::new());
        let sort = |rows: &[u32], ids: &[u32]| {
            let (own, first) = (gather(&groups.ids, rows), gather(&groups.ids, &gather(&keys.first_rows, ids)));
            for (place, has_null) in gather(&keys.has_null, ids).into_iter().enumerate() {
                if has_null {
                    unkeyed_rows[own[place] as usize] += 1;
                } else if own[place] == first[place] {
                    replay(rows[place]);
                } else {
                    strays.push(rows[place]);
                    pairs.push(i64::from(ids[place]) << 32 | i64::from(own[place]));
                }
            }
        };
        keys.each_repeat("Counting replays", sort).await;
        let pairs = Rc::new(Values::Integers { values: pairs.into(), scale: 0 });
        let again = KeyIds::of(&[pairs], strays.len()).await.repeats;
        Slices::new("Counting replays", again.len()).for_each(|index| replay(strays[again[index] as usize])).await;
        Self { groups: groups.clone(), replays, unkeyed_rows, amounts: sums }
    }

    #[inline]
    pub fn of(&self, group: usize) -> Tally {
        let (deliveries, [amount, replayed]) = (self.groups.sizes[group], *self.amounts.get(group).unwrap_or(&[0; 2]));
        Tally { deliveries, replays: self.replays[group], unkeyed_rows: self.unkeyed_rows[group], amount, replayed }
    }
}
