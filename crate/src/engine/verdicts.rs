//! A small code and a related row, for every row. Sentences are made from these on request.

use std::hint::select_unpredictable;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::Result;
use crate::table::keys::KeyIds;
use crate::table::{NO_ROW, Table, some_row};
use crate::work::{BLOCK, Slices, count_where, rows_where};

/// What a strategy did with a row. The comments say what the related row is.
///
/// Those that are tested together stand together, so that each test is one comparison and no branch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// If it leaked, the key's emission before it.
    Kept,
    /// The row that it replaced in state.
    Update,
    /// None: it passed untouched, for a null in its key.
    Unkeyed,
    /// The row in state, which this row made the operator emit again.
    Trigger,
    /// The row that won by coming first, where Spark could have chosen either.
    Tied,
    /// The row in state from an earlier batch.
    Duplicate,
    /// The better row.
    Superseded,
    /// The row that put the key in the anti-join's store.
    Stored,
    /// An emission of its key, if there is one.
    Late,
    /// The matching row of the processed table.
    Processed,
    /// None: the filter dropped it.
    Filtered,
    /// None: it came through, and `Delete` dropped it.
    Deleted,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    Kept,
    Duplicate,
    Superseded,
    Processed,
    Late,
    Filtered,
    Deleted,
}

/// A verdict weighed against the business key: what a view draws.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Mark {
    Kept,
    Duplicate,
    Processed,
    /// Late, but another row of its key came out.
    Late,
    /// No row of its key came out.
    Lost,
    /// Its key had come out before.
    Leaked,
    Filtered,
    Deleted,
}

impl Fate {
    pub const ALL: [Self; 12] = {
        use Fate::*;
        [Kept, Update, Tied, Duplicate, Trigger, Superseded, Processed, Stored, Late, Filtered, Unkeyed, Deleted]
    };

    pub fn verdict(self) -> Verdict {
        match self {
            Self::Kept | Self::Update | Self::Unkeyed => Verdict::Kept,
            Self::Tied | Self::Duplicate | Self::Trigger => Verdict::Duplicate,
            Self::Superseded => Verdict::Superseded,
            Self::Processed | Self::Stored => Verdict::Processed,
            Self::Late => Verdict::Late,
            Self::Filtered => Verdict::Filtered,
            Self::Deleted => Verdict::Deleted,
        }
    }

    pub fn is_kept(self) -> bool {
        matches!(self, Self::Kept | Self::Update | Self::Unkeyed)
    }

    /// Whether the row's key is meant not to come out, and so is not lost.
    fn excuses_key(self) -> bool {
        matches!(self, Self::Processed | Self::Filtered | Self::Deleted)
    }

    pub fn emits(self) -> bool {
        self.is_kept() || self == Self::Trigger
    }
}

pub const ARBITRARY: u8 = 1;
pub const LEAKED: u8 = 2;
pub const LOST: u8 = 4;
/// The first row of a lost key, so that counting these counts keys.
pub const FIRST_LOST: u8 = 8;
/// An arbitrary row whose rivals were not read, and so may be exact copies of it.
pub const UNCOMPARED: u8 = 16;

#[derive(Clone)]
pub struct Verdicts {
    pub fates: Vec<Fate>,
    pub related: Vec<u32>,
    pub flags: Vec<u8>,
}

impl Verdicts {
    pub fn all_kept(rows: usize) -> Self {
        Self { fates: vec![Fate::Kept; rows], related: vec![NO_ROW; rows], flags: vec![0; rows] }
    }

    #[inline]
    pub fn set(&mut self, row: usize, fate: Fate, related: u32) {
        self.fates[row] = fate;
        self.related[row] = related;
    }

    pub fn related_row(&self, row: usize) -> Option<usize> {
        some_row(self.related[row]).map(|related| related as usize)
    }

    pub fn has(&self, row: usize, flag: u8) -> bool {
        self.flags[row] & flag != 0
    }

    pub fn count(&self, flag: u8) -> usize {
        count_where(&self.flags, |flags| flags & flag != 0)
    }

    #[cfg(feature = "code")]
    pub fn has_ties(&self) -> bool {
        count_where(&self.fates, |fate| fate == Fate::Tied) > 0
    }

    pub fn mark(&self, row: usize) -> Mark {
        match self.fates[row].verdict() {
            _ if self.has(row, LEAKED) => Mark::Leaked,
            _ if self.has(row, LOST) => Mark::Lost,
            Verdict::Kept => Mark::Kept,
            Verdict::Duplicate | Verdict::Superseded => Mark::Duplicate,
            Verdict::Processed => Mark::Processed,
            Verdict::Late => Mark::Late,
            Verdict::Filtered => Mark::Filtered,
            Verdict::Deleted => Mark::Deleted,
        }
    }

    /// The row that came out when `row` arrived.
    pub fn emission(&self, row: usize) -> Option<u32> {
        let fate = self.fates[row];
        fate.emits().then_some(if fate == Fate::Trigger { self.related[row] } else { row as u32 })
    }

    pub fn kept_rows(&self) -> Vec<u32> {
        rows_where(0..self.fates.len(), |row| self.fates[row].is_kept())
    }

    /// Drops the kept rows that `deletes` marks. A deleted row in state is not emitted again either.
    pub fn delete(&mut self, deletes: &[bool]) {
        for row in 0..self.fates.len() {
            match self.fates[row] {
                fate if fate.is_kept() && deletes[row] => self.set(row, Fate::Deleted, NO_ROW),
                Fate::Trigger if deletes[self.related[row] as usize] => self.fates[row] = Fate::Duplicate,
                _ => {}
            }
        }
    }

    /// Marks each kept row that won only by coming first, over a row that differs from it. Where that would
    /// take reading a large table far beyond the `keys`, it marks every row that won a tie.
    #[cfg_attr(not(feature = "full"), expect(unused_variables))]
    pub async fn flag_arbitrary(&mut self, table: &Table, keys: &[usize]) -> Result<()> {
        #[cfg(feature = "full")]
        if table.is_too_large_to_hold() && self.has_ties() {
            let own = table.own_columns();
            let others = Vec::from_iter(own.iter().copied().filter(|column| !keys.contains(column)));
            if !(table.are_light(&others) && table.can_hold(&own)) {
                self.flag_every_tie();
                return Ok(());
            }
        }
        #[cfg(feature = "full")]
        if table.lies_in_files() && self.has_ties() {
            let rivals = self.fates.iter().zip(&self.related).zip(0..).filter(|((fate, _), _)| **fate == Fate::Tied);
            let pairs = rivals.map(|((_, &winner), row)| [row, winner]).collect();
            for [_, winner] in table.unequal_pairs_in_files(pairs).await? {
                self.flags[winner as usize] |= ARBITRARY;
            }
            return Ok(());
        }
        let mut slices = Slices::new("Comparing ties", table.rows).costing(table.fields.len() / 8);
        while let Some(slice) = slices.next().await {
            for rivals in rows_where(slice, |row| self.fates[row] == Fate::Tied).chunks(BLOCK / 2) {
                let pairs = rivals.iter().map(|&row| [row, self.related[row as usize]]);
                let open = pairs.filter(|&[_, winner]| !self.has(winner as usize, ARBITRARY)).collect();
                for [_, winner] in table.unequal_pairs(open) {
                    self.flags[winner as usize] |= ARBITRARY;
                }
            }
        }
        Ok(())
    }

    /// Marks each row that won a tie, without a look at its rivals.
    #[cfg(feature = "full")]
    pub fn flag_every_tie(&mut self) {
        let rivals = self.fates.iter().zip(&self.related).filter(|(fate, _)| **fate == Fate::Tied);
        rivals.for_each(|(_, &winner)| self.flags[winner as usize] |= ARBITRARY | UNCOMPARED);
    }

    /// Flags the business keys that came out again or never. `arrived` gives each of the `rows` in turn.
    pub async fn flag_leaks_and_losses(&mut self, business: &KeyIds, rows: usize, arrived: impl Fn(usize) -> usize) {
        // In place of a row: a key that is excused, and one already counted as lost.
        const EXCUSED: u32 = NO_ROW - 1;
        const COUNTED: u32 = NO_ROW - 2;
        let mut emitted = vec![NO_ROW; business.count()];
        let (fates, related, flags) = (&self.fates[..], &mut self.related[..], &mut self.flags[..]);
        let (ids, lasts, arrived) = (&business.ids[..], &mut emitted[..], &arrived);
        // Fates are as good as random, so nothing branches on them.
        let find_leak = move |position| {
            let row = arrived(position);
            let (fate, last) = (fates[row], &mut lasts[ids[row] as usize]);
            let is_again = (fate == Fate::Kept) & (*last < COUNTED);
            flags[row] |= LEAKED * u8::from(is_again | (fate == Fate::Trigger));
            related[row] = select_unpredictable(is_again, *last, related[row]);
            let unemitted = select_unpredictable(fate.excuses_key(), EXCUSED.min(*last), *last);
            *last = select_unpredictable(fate.is_kept(), row as u32, unemitted);
        };
        Slices::new("Checking the output", rows).for_each(find_leak).await;
        if !emitted.contains(&NO_ROW) && !self.fates.contains(&Fate::Late) {
            return;
        }
        let find_loss = |position| {
            let row = arrived(position);
            let last = &mut emitted[business.of_row(row)];
            match *last {
                NO_ROW => (self.flags[row], *last) = (self.flags[row] | LOST | FIRST_LOST, COUNTED),
                COUNTED => self.flags[row] |= LOST,
                emission if self.fates[row] == Fate::Late && emission != EXCUSED => self.related[row] = emission,
                _ => {}
            }
        };
        Slices::new("Checking the output", rows).for_each(find_loss).await;
    }
}
