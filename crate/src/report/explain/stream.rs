//! Sentences about watermarks and state.

use super::{Subject, batch, conditions};
use crate::engine::stream::operator::{Expiry, FOREVER, OnKnownKey};
use crate::engine::stream::timeline::{Entry, Timeline};
use crate::engine::stream::watermark::Clock;
use crate::engine::verdicts::{ARBITRARY, Fate, LEAKED, LOST};
use crate::table::NO_ROW;
use crate::values::{MISSING, interval, time};
use crate::words::{count, row_number};

struct Story<'a> {
    subject: &'a Subject<'a>,
    timeline: &'a Timeline,
    batch: usize,
}

pub(super) fn sentence(subject: &Subject, timeline: &Timeline, batch: usize) -> String {
    let story = Story { subject, timeline, batch };
    let (key, other) = (subject.others_key(), row_number(subject.other));
    let by_time = timeline.stream.operator.on_known_key == OnKnownKey::EmitIfNewer;
    match subject.fate {
        Fate::Kept if subject.has(LEAKED) => story.leaked(),
        Fate::Kept => story.emitted(),
        Fate::Late => story.late(),
        Fate::Filtered => conditions::filtered(subject),
        Fate::Unkeyed => conditions::unkeyed(subject),
        Fate::Deleted => conditions::deleted(subject),
        Fate::Update => format!(
            "Emitted as an update. Its time, {}, is newer than that of row {other}, {}, which was in state for {key}.{}",
            story.time_of(subject.row),
            story.time_of(subject.other),
            story.caveat(),
        ),
        Fate::Superseded if by_time => format!(
            "Dropped. Row {other} also has {key} and a newer time: {} against {}.",
            story.time_of(subject.other),
            story.time_of(subject.row),
        ),
        Fate::Superseded => batch::superseded(subject),
        Fate::Tied => format!("{} Both are in batch {}.", batch::tied(subject), count(batch)),
        Fate::Processed => batch::processed(subject),
        Fate::Trigger => format!(
            "Not emitted, but it makes Spark emit row {other} again. In update mode an aggregation puts out its result \
             for {key} in every batch where that key appears."
        ),
        Fate::Duplicate | Fate::Stored => story.duplicate(),
    }
}

impl Story<'_> {
    fn time_of(&self, row: usize) -> String {
        match self.timeline.stream.time(row) {
            MISSING => "no time".into(),
            micros => time::spell(micros),
        }
    }

    fn store(&self) -> &'static str {
        if self.subject.run.job.is_anti_join() { "the store" } else { "state" }
    }

    /// The key's last entry that was written before `batch`.
    fn entry_before(&self, batch: usize) -> Option<&Entry> {
        self.subject.run.entries_of(self.timeline, self.subject.row).rfind(|entry| (entry.from as usize) < batch)
    }

    fn stay(&self, entry: &Entry) -> String {
        let (expires, expiry) = (self.timeline.expiry(entry), time::spell(self.timeline.shown_expiry(entry)));
        match (self.timeline.stream.operator.expiry, self.timeline.stream.clock) {
            _ if expires == FOREVER => "for ever".into(),
            (_, Clock::Retention(retention)) => {
                format!("until event time reaches {}", time::spell(expires + retention))
            }
            (Expiry::Timeout(_), _) => format!("until the watermark passes {expiry}"),
            _ if self.timeline.stream.time(entry.timed_by as usize) == MISSING => {
                format!("until the watermark reaches {expiry}, since a missing time counts as 1970")
            }
            _ => format!("until the watermark reaches {expiry}"),
        }
    }

    fn caveat(&self) -> &'static str {
        if self.subject.has(ARBITRARY) {
            self.subject.as_compared(
                " This batch holds a different row with an equal claim, and Spark may emit either.",
                " This batch holds another row with an equal claim, and Spark may emit either.",
            )
        } else {
            ""
        }
    }

    fn emitted(&self) -> String {
        let (subject, batch) = (self.subject, count(self.batch));
        match self.entry_before(self.batch + 1) {
            Some(entry) => format!(
                "Emitted in batch {batch}. {} was not in {}; it now stays there {}.{}",
                subject.key(),
                self.store(),
                self.stay(entry),
                self.caveat(),
            ),
            None => format!("Emitted in batch {batch}, with {}. {}", subject.key(), batch::NULL_NEVER_MATCHES),
        }
    }

    fn duplicate(&self) -> String {
        let (subject, entry) = (self.subject, self.entry_before(self.batch).expect("a duplicate met an entry"));
        let born = self.timeline.batch_of_row(subject.other);
        let is_last_chance = entry.until as usize == self.batch && !entry.replaced;
        format!(
            "Dropped. Row {} put {} in {} in batch {}, where it stays {}.{}",
            row_number(subject.other),
            subject.others_key(),
            self.store(),
            count(born),
            self.stay(entry),
            if is_last_chance { " This batch evicts the key, but only after reading its rows." } else { "" },
        )
    }

    fn leaked(&self) -> String {
        let (subject, other) = (self.subject, row_number(self.subject.other));
        let in_same_batch = self.timeline.batch_of_row(subject.other) == self.batch;
        let cause = match self.entry_before(self.batch) {
            _ if !subject.shares_key_with_other() => subject.key_differs(),
            Some(entry) if !in_same_batch => format!(
                "Row {other} put {} in {} {}, and batch {} evicted it. This row, at {}, {}looks new.",
                subject.others_key(),
                self.store(),
                self.stay(entry),
                count(entry.until as usize),
                self.time_of(subject.row),
                if self.timeline.stream.operator.drops_late_rows { "is not late, so it " } else { "" },
            ),
            _ if subject.is_unmatchable() => {
                format!("Row {other} also has {}. {}", subject.others_key(), batch::NULL_NEVER_MATCHES)
            }
            _ => format!(
                "Row {other} also has {}, but is in the same batch, and the join sees only earlier batches.",
                subject.others_key()
            ),
        };
        format!("A duplicate leaked. {cause}{}", self.caveat())
    }

    fn late(&self) -> String {
        let (subject, schedule) = (self.subject, &self.timeline.schedule);
        let origin = match schedule.level(self.batch.saturating_sub(1)).source {
            NO_ROW => "where every watermark starts".into(),
            source => format!(
                "row {}'s time, {}, minus {}",
                row_number(source as usize),
                self.time_of(source as usize),
                interval::spell(self.timeline.stream.delay().unwrap_or(0)),
            ),
        };
        let cost = match subject.has(LOST) {
            true => format!("No row with {} is ever emitted, so that record is lost.", subject.business_key()),
            false if subject.other == subject.row => "That record is deleted, so none is lost.".into(),
            false => format!(
                "Row {} is emitted for {}, so no record is lost.",
                row_number(subject.other),
                subject.others_business_key()
            ),
        };
        format!(
            "Dropped as late. Its time, {}, is at or before batch {}'s cut-off, {}: {origin}. {cost}",
            self.time_of(subject.row),
            count(self.batch),
            time::spell(schedule.late_cutoff(self.batch)),
        )
    }
}
