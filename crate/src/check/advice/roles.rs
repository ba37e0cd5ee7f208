//! What each column seems to be for.

use super::sample::{Sample, SampledColumn};
use crate::table::Field;
use crate::table::column::ColumnType;
use crate::table::keys::KeyIds;
use crate::table::name::{Name, PARTY, RECORD};
use crate::values::number::leading_digits;
use crate::values::{is_missing_marker, is_number_or_time, is_token, time};

/// Distinct values read to tell a column's type.
const TASTED: usize = 24;

/// Given by whatever carried the row. A message's id may as well be the record's own.
const TRANSPORT: &str = "offset row rownum index idx unnamed delivery ingest ingestion load lsn kafka";
pub const MESSAGE: &str = "msg message request trace";
const VERSION: &str = "updated update modified changed edited version revision rev seq sequence";
const ARRIVAL: &str = "ingested ingest ingestion received arrival arrived loaded load processed processing inserted \
                       delivered synced extracted kafka etl";
const OCCURRENCE: &str = "event occurred happened created detected detection observed measured";
const CALENDAR: &str = "year month day hour minute";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Id,
    /// Different in every delivery, even of the same record.
    DeliveryId,
    /// Says how the row was delivered, without identifying the delivery.
    DeliveryDetail,
    /// Text that names a kind or a thing.
    Label,
    Time,
    /// When the row was delivered, as against when it happened.
    ArrivalTime,
    /// When the record last changed, or how often.
    UpdateTime,
    Version,
    /// A year, month, day, hour or minute in a column of its own.
    Calendar,
    /// Measures, and columns that are mostly empty.
    Other,
}

impl Role {
    pub fn is_time(self) -> bool {
        matches!(self, Self::Time | Self::ArrivalTime | Self::UpdateTime)
    }

    pub fn is_per_delivery(self) -> bool {
        matches!(self, Self::DeliveryId | Self::DeliveryDetail | Self::ArrivalTime)
    }
}

/// `keys` are the column's own, among `rows`.
pub fn judge(field: &Field, name: &Name, keys: &KeyIds, rows: &[u32]) -> Role {
    let nulls = keys.with_null().next().map_or(0, |key| keys.sizes[key] as usize);
    let spread = keys.first_rows.iter().step_by(keys.count() / TASTED + 1);
    let cells: Vec<_> = spread.filter_map(|&position| field.cells.text(rows[position as usize] as usize)).collect();
    let present = || cells.iter().map(|cell| cell.trim()).filter(|cell| !is_missing_marker(cell));
    if nulls * 2 > rows.len() || present().next().is_none() || field.kind == ColumnType::Nested {
        return Role::Other;
    }
    let all = |test: fn(&str) -> bool| present().all(test);
    let is_epoch = |cell: &str| cell.starts_with('1') && matches!(leading_digits(cell).0.len(), 10 | 13 | 16 | 19);
    let says_time = name.has("time timestamp ts at date epoch ms millis") || name.has(VERSION) || name.has(ARRIVAL);
    let is_time = field.tick_nanos.is_some()
        || all(|cell| time::parse(cell).is_some())
        || says_time && (all(is_epoch) || all(|cell| time::parse_compact(cell).is_some()));
    let is_whole = all(|cell| leading_digits(cell).1.is_empty());
    let is_unique = keys.count() == rows.len();
    match () {
        () if is_time && name.has(ARRIVAL) => Role::ArrivalTime,
        () if is_time && name.has(VERSION) => Role::UpdateTime,
        () if is_time => Role::Time,
        () if is_unique && name.has(TRANSPORT) && (is_whole || name.names_an_id()) => Role::DeliveryId,
        () if is_whole && (name.is("offset partition batch") || name.has("attempt retry retries")) => {
            Role::DeliveryDetail
        }
        () if is_whole && name.has(VERSION) && !name.has("time duration by") && name.is_short() => Role::Version,
        () if name.names_an_id() => Role::Id,
        () if is_whole && name.is(CALENDAR) => Role::Calendar,
        () if all(is_number_or_time) => Role::Other,
        () if all(is_token) && keys.count() * 3 > rows.len() => Role::Id,
        () => Role::Label,
    }
}

/// An id that never repeats numbers deliveries if another id shows that records do repeat.
pub fn find_delivery_ids(sample: &mut Sample) {
    let ids = sample.with_role(|role| role == Role::Id);
    let content = sample.with_role(|role| matches!(role, Role::Label | Role::Time | Role::Other));
    let repeated = ids.iter().filter(|&&id| {
        let column = &sample.columns[id];
        column.repeats > 0.0 && column.repeats <= 0.6 && !column.name.has(PARTY)
    });
    let (mut has_record_id, mut has_replays) = (false, false);
    for &id in repeated.take(4) {
        let column = &sample.columns[id];
        has_record_id |= column.name.has(RECORD) || column.name.is("id key");
        has_replays |= content.len() > 1 && sample.repeats(&[&content[..], &[id]].concat()) > column.repeats * 0.75;
    }
    for id in ids {
        let SampledColumn { name, role, repeats, .. } = &mut sample.columns[id];
        if *repeats == 0.0 && (has_replays && !name.has(RECORD) || has_record_id && name.has(MESSAGE)) {
            *role = Role::DeliveryId;
        }
    }
}

/// Where no id and no other time tells the rows apart, as with a sensor's readings, the time of arrival has to.
pub fn trust_arrival_times(sample: &mut Sample) {
    let identifies = |it: &SampledColumn| it.role == Role::Time || it.role == Role::Id && it.repeats <= 0.6;
    if !sample.columns.iter().any(identifies) {
        sample.columns.iter_mut().filter(|it| it.role == Role::ArrivalTime).for_each(|it| it.role = Role::Time);
    }
}

/// Above 0 if the column could order a record's versions.
pub fn as_ordering(column: &SampledColumn) -> f64 {
    let fit = match column.role {
        Role::UpdateTime => 8.0,
        Role::Version => 6.0,
        Role::Time => 3.0 + f64::from(column.name.has(OCCURRENCE)),
        Role::ArrivalTime => 2.0,
        Role::DeliveryId if column.name.has(TRANSPORT) && !column.name.names_an_id() => 1.0,
        Role::DeliveryDetail => 0.9,
        _ => return 0.0,
    };
    fit * (1.0 - column.repeats * 0.3)
}

/// Above 0 if the column could be a stream's event time.
pub fn as_event_time(column: &SampledColumn) -> f64 {
    let fit = match column.role {
        Role::Time => 4.0 + f64::from(column.name.has(OCCURRENCE)),
        Role::UpdateTime => 4.0,
        Role::ArrivalTime => 2.6,
        _ => return 0.0,
    };
    fit - column.repeats * 2.5
}
