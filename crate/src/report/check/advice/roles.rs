//! What each column seems to be for. Values say what it could be; a name that we know settles it.

use super::sample::SampledColumn;
use super::shape::Shape;
use crate::table::name::Name;

/// Given by whatever carried the row.
const TRANSPORT: &str = "offset row rownum index idx unnamed delivery ingest ingestion load kafka";
const VERSION: &str = "updated update modified changed edited version revision rev seq sequence lsn scn";
const ARRIVAL: &str = "ingested ingest ingestion received receive recv arrival arrived loaded load processed \
                       processing inserted delivered consumed enqueued synced extracted imported kafka etl";
const OCCURRENCE: &str = "event occurred happened created detected detection observed measured";
const CALENDAR: &str = "year quarter month week day hour minute";
const MEASURE: &str = "qty quantity amount price total count volume value cost salary gross balance score";

/// Stems in other languages.
const ID_STEMS: &str = "nummer numer númer numér código codigo codice matric номер код 号 码 コード 번호";
const VERSION_STEMS: &str =
    "änder geaender aktuali actualiz atualiz modif aggiorn wijzig обновл измен верси 更新 修改 版本";
const ARRIVAL_STEMS: &str = "empfang geladen recibid reçu recebid ricevut ontvang получен 接收 受信";
const ATTEMPT_STEMS: &str = "attempt retry retries redeliver versuch intento tentativ poging попыт 重试";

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
    /// A number that its name calls an amount.
    Measure,
    /// The name of the row's file, which we added.
    Added,
    /// Other numbers, and columns that are mostly empty.
    Other,
}

impl Role {
    pub fn is_time(self) -> bool {
        matches!(self, Self::Time | Self::ArrivalTime | Self::UpdateTime)
    }

    pub fn is_version(self) -> bool {
        matches!(self, Self::UpdateTime | Self::Version)
    }

    pub fn is_per_delivery(self) -> bool {
        matches!(self, Self::DeliveryId | Self::DeliveryDetail | Self::ArrivalTime | Self::Added)
    }
}

pub fn may_name_a_time(name: &Name) -> bool {
    name.has("time timestamp ts at date epoch ms millis") || name.has(VERSION) || name.has(ARRIVAL)
}

/// Whether a partition column says when its rows were loaded, as against where they belong.
#[cfg(feature = "full")]
pub fn names_a_period(table: &crate::table::Table, column: usize) -> bool {
    use crate::table::column::ColumnType::{Date, Timestamp};
    let (field, name) = (&table.fields[column], Name::new(&table.fields[column].name));
    matches!(field.kind, Date | Timestamp)
        || may_name_a_time(&name)
        || name.has(CALENDAR)
        || name.has("dt ds ymd yyyymmdd hr snapshot batch run period")
        || table.rows > 0 && field.cells.text(0).is_some_and(|first| super::shape::instant(&first).is_some())
}

pub fn names_an_id(name: &Name) -> bool {
    name.names_an_id() || name.mentions(ID_STEMS)
}

pub fn judge(name: &Name, shape: Shape, repeats: f64) -> Role {
    let (is_time, is_whole) = (shape.is_time(), shape.is_whole());
    let says_version = name.has(VERSION) || name.mentions(VERSION_STEMS);
    // The day on which a payment was received or a parcel delivered is a fact about it.
    let may_be_arrival = shape == Shape::Instant || !name.has("received arrival arrived processed delivered");
    match () {
        () if shape == Shape::Unusable => Role::Other,
        () if is_time && may_be_arrival && name.has(ARRIVAL) => Role::ArrivalTime,
        () if shape == Shape::Instant && name.mentions(ARRIVAL_STEMS) => Role::ArrivalTime,
        () if is_time && says_version => Role::UpdateTime,
        () if is_time => Role::Time,
        () if repeats == 0.0 && name.has(TRANSPORT) && (is_whole || name.names_an_id()) => Role::DeliveryId,
        () if is_whole && (name.has("offset partition") && name.is_short() || name.is("batch")) => Role::DeliveryDetail,
        () if is_whole && (name.mentions(ATTEMPT_STEMS) || name.has("delivery receive") && name.has("count")) => {
            Role::DeliveryDetail
        }
        () if name.has("receipt") && name.has("handle") => Role::DeliveryDetail,
        () if name.is_metadata() && name.has("file filename") => Role::DeliveryDetail,
        () if name.is("version revision") => Role::Version,
        () if is_whole && says_version && !name.has("time duration by") && name.is_short() => Role::Version,
        () if names_an_id(name) => Role::Id,
        () if is_whole && name.is(CALENDAR) => Role::Calendar,
        () if (is_whole || shape == Shape::Measure) && name.has(MEASURE) => Role::Measure,
        () if matches!(shape, Shape::Code | Shape::Serial) && repeats < 0.67 => Role::Id,
        () if is_whole || shape == Shape::Measure => Role::Other,
        () => Role::Label,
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
        Role::DeliveryDetail if column.shape.is_whole() => 0.9,
        Role::Id if column.name.is("offset") => 0.9,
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
