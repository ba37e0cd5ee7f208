//! Which rows are copies: equal rows, and rows that share an event's own id and differ only in how they came.
//!
//! A sample suggests the id. Whether a key removes only copies is then proved on the whole table.

use super::delivery::{self, LONGEST_LAG, Subject, follows, is_placeholder, most_deliveries, time_at};
use super::roles::Role;
use super::sample::{Sample, SampledColumn};
use super::shape::Shape;
use super::{Guess, is_among, ranked, such_that};
use crate::report::check::share;
use crate::table::Table;
use crate::table::block::differing_pairs;
use crate::table::keys::{KeyIds, KeySpec};
use crate::table::name::{PARTY, RECORD};
use crate::values::is_missing_marker;
use crate::work::Slices;

const EVENT: &str = "event evt message msg idempotency";
const EVENT_STEMS: &str = "ereignis evento énement enement событ 事件 イベント nachricht mensaje mensagem сообщен 消息";
/// An event's own id, or the broker's, which is new when the event is sent again.
const MESSAGE: &str = "msg message request trace";
/// What lasts, and is listed again and again.
const THING: &str = "employee staff member student patient sku item article card badge vehicle meter machine asset";
/// The largest share of the rows that can repeat an id: one that is named for an event, and any other.
const EVENT_REPEATS: f64 = 0.7;
const OTHER_REPEATS: f64 = 0.35;
const TRIED_IDS: usize = 4;
const TRIED_TIMES: usize = 4;
/// A time whose name we can't read is an arrival if it follows another by this many microseconds at the most:
/// beside an event's id, and beside any other, where it may be a runner's split time.
const EVENT_LAG: i64 = 300_000_000;
const OTHER_LAG: i64 = 10_000_000;

/// What names one event, however often it is delivered.
pub struct OwnId {
    pub columns: Vec<usize>,
    /// Of the sampled rows that repeat it: those that differ only in how they came, and those that differ in more.
    pub redeliveries: usize,
    conflicts: usize,
    most_repeats: f64,
    /// Columns that only this id shows to be about the delivery.
    carriers: Vec<usize>,
    /// The rows agree on the event's own time of day.
    is_timed: bool,
    /// Arrival times, and the microseconds by which they can differ between two deliveries.
    arrivals: Vec<usize>,
    longest_wait: i64,
    /// The columns that a redelivery would change may be data.
    is_doubted: bool,
}

impl OwnId {
    #[inline(never)]
    pub fn is_set(&self, table: &Table, row: u32) -> bool {
        let is_set =
            |&id: &usize| table.fields[id].cells.text(row as usize).is_some_and(|it| !is_missing_marker(it.trim()));
        self.columns.iter().all(is_set)
    }

    /// Whether two rows that share the id can be deliveries of one event.
    #[inline(never)]
    fn allows(&self, table: &Table, [row, first]: [u32; 2]) -> bool {
        let is_soon = |&column: &usize| {
            let times = time_at(table, column, row).zip(time_at(table, column, first));
            times.is_some_and(|(again, first)| again.abs_diff(first) <= self.longest_wait as u64)
        };
        // Counters start at 0, and so do partitions and offsets.
        let is_real = |id: &str| self.columns.len() > 1 || id == "0" && self.is_timed || !is_placeholder(id);
        !self.is_doubted
            && table.fields[self.columns[0]].cells.text(row as usize).is_some_and(|id| is_real(id.trim()))
            && (self.longest_wait == i64::MAX || self.arrivals.iter().all(is_soon))
    }
}

/// Finds the id, and settles the roles that depend on it.
pub fn find_own_id(table: &Table, sample: &mut Sample) -> Option<OwnId> {
    let ids = ranked(sample.columns.len(), TRIED_IDS, &|id| {
        let it = &sample.columns[id];
        let is_tried = it.role == Role::Id && !it.name.has(PARTY) && !it.name.has(THING);
        let by_name = f64::from(names_an_event(sample, id)) * if it.name.has(MESSAGE) { 1.0 } else { 2.0 };
        is_tried.then_some(by_name - it.place as f64 / 1000.0)
    });
    let (mut found, mut doubted) = (None::<OwnId>, Vec::new());
    for own in ids.into_iter().filter_map(|id| try_id(table, sample, id, &mut doubted)) {
        if found.as_ref().is_none_or(|other| own.redeliveries > other.redeliveries) {
            found = Some(own);
        }
    }

    if let Some(own) = &found {
        for &column in &own.carriers {
            let role = &mut sample.columns[column].role;
            *role = if role.is_time() { Role::ArrivalTime } else { Role::DeliveryId };
        }
        return found;
    }
    if let Some(columns) = log_position(sample) {
        columns.iter().for_each(|&column| sample.columns[column].role = Role::Id);
        return Some(compare_repeats(sample, columns, Vec::new()));
    }
    for column in doubted {
        let role = &mut sample.columns[column].role;
        *role = if role.is_time() { Role::Time } else { Role::Id };
    }
    // With no id and no other time, as with a door's readings, the time of arrival is what tells rows apart.
    if sample.with_role(|role| role == Role::Time || role.is_version()).is_empty() {
        sample.columns.iter_mut().filter(|it| it.role == Role::ArrivalTime).for_each(|it| it.role = Role::Time);
    }
    None
}

/// A Kafka record's partition and offset, and its topic if there are several.
pub fn log_position(sample: &Sample) -> Option<Vec<usize>> {
    let named = |word| sample.columns.iter().position(|it| it.name.has(word) && it.name.is_short());
    let topic = named("topic").filter(|&topic| sample.columns[topic].ids.iter().any(|&id| id > 0));
    let pair = [named("partition")?, named("offset")?];
    let columns = such_that(sample.columns.len(), &|column| is_among(&pair, column) || topic == Some(column));
    sample.columns[pair[1]].shape.is_whole().then_some(columns)
}

fn names_an_event(sample: &Sample, id: usize) -> bool {
    let name = &sample.columns[id].name;
    (name.has(EVENT) || name.mentions(EVENT_STEMS)) && !name.has("code type name kind")
}

/// Adds to `doubted` the columns that are named like details of a delivery, and turn out to tell records apart.
fn try_id(table: &Table, sample: &Sample, id: usize, doubted: &mut Vec<usize>) -> Option<OwnId> {
    let (own, is_event) = (&sample.columns[id], names_an_event(sample, id));
    let brokers = such_that(sample.columns.len(), &|other| {
        let other = &sample.columns[other];
        other.role == Role::Id && other.name.has(MESSAGE) && !own.name.has(MESSAGE) && other.repeats <= own.repeats
    });
    let lagging = lagging_times(table, sample, if is_event { EVENT_LAG } else { OTHER_LAG });
    let mut found = compare_repeats(sample, vec![id], [&brokers[..], &lagging].concat());
    if found.redeliveries == 0 {
        found.carriers = if is_event { brokers } else { Vec::new() };
    }
    // A customer can do the same thing twice, but hardly in the same second. The time has to be the event's, though:
    // a ticket that was bought long ago can be scanned twice.
    let arrival = sample.with_role(|role| role == Role::ArrivalTime).first().copied();
    let is_recent = |time: usize| arrival.is_none_or(|arrival| follows(table, [time, arrival], 1..LONGEST_LAG));
    let is_timed = (sample.columns.iter().enumerate()).any(|(column, it)| {
        it.shape == Shape::Instant
            && !it.role.is_per_delivery()
            && !is_among(&found.carriers, column)
            && is_recent(column)
    });
    let is_transaction = own.name.has("transaction txn tx payment record request") && !own.name.has("ref reference");
    let is_named = is_transaction || own.name.is("id uuid guid");
    let fits = is_event
        || is_timed && found.conflicts <= found.redeliveries
        || is_named && found.conflicts * 4 <= found.redeliveries;
    // Most rows of a second snapshot are as they were in the first, and are not its redeliveries.
    // A part of the table can't show how many they are, but it shows a time that whole loads share.
    let is_partial = sample.rows.len() < sample.table_rows;
    let is_stamped = is_partial && sample.columns.iter().any(|it| it.role == Role::ArrivalTime && it.repeats > 0.98);
    found.most_repeats = match () {
        () if is_event || is_transaction => EVENT_REPEATS,
        () if is_stamped && !own.name.has(RECORD) => return None,
        () => OTHER_REPEATS,
    };
    if !fits || own.repeats > found.most_repeats {
        return None;
    }
    let subject = match () {
        () if is_event => Subject::Event,
        () if is_transaction => Subject::Transaction,
        () if is_named => Subject::Row,
        () => Subject::Other,
    };
    found.is_timed = is_timed;
    confirm(table, sample, found, subject, doubted)
}

/// The id, if the sampled rows that differ only in how they came look like redeliveries.
fn confirm(
    table: &Table,
    sample: &Sample,
    mut own: OwnId,
    subject: Subject,
    doubted: &mut Vec<usize>,
) -> Option<OwnId> {
    let (id, columns) = (own.columns[0], &sample.columns);
    let is_carrier = |column: usize| columns[column].role.is_per_delivery() || is_among(&own.carriers, column);
    let content = such_that(columns.len(), &|column| !is_carrier(column));
    let originals = sample.firsts(&content);
    let differs = |column: usize, at: usize| {
        let it = &columns[column];
        it.role != Role::Added && it.ids[at] != it.ids[originals[at] as usize]
    };
    let again = such_that(originals.len(), &|at| {
        originals[at] as usize != at
            && (0..columns.len()).any(|it| differs(it, at))
            && own.is_set(table, sample.rows[at])
    });
    let mut differing = such_that(columns.len(), &|column| again.iter().any(|&at| differs(column, at)));
    if again.is_empty() {
        // The rest of a large table may have some.
        differing = such_that(columns.len(), &|column| is_carrier(column) && columns[column].role != Role::Added);
    }
    let wait = delivery::longest_wait(table, sample, id, subject, &differing);
    own.arrivals = such_that(columns.len(), &|column| is_among(&differing, column) && columns[column].role.is_time());
    own.longest_wait = wait.unwrap_or(0);
    own.is_doubted = wait.is_none();

    let mut sizes = vec![0; columns[id].values];
    columns[id].ids.iter().for_each(|&id| sizes[id as usize] += 1);
    let most = most_deliveries(&sizes, sample.rows.len());
    let is_redelivery = |&at: &usize| {
        let pair = [at, originals[at] as usize].map(|at| sample.rows[at]);
        sizes[columns[id].ids[at] as usize] <= most && own.allows(table, pair)
    };
    if again.iter().all(is_redelivery) {
        return Some(own);
    }
    doubted.extend(differing);
    None
}

#[inline(never)]
pub fn compare_repeats(sample: &Sample, columns: Vec<usize>, carriers: Vec<usize>) -> OwnId {
    let is_content = |column: usize| !sample.columns[column].role.is_per_delivery() && !is_among(&carriers, column);
    let content = such_that(sample.columns.len(), &is_content);
    let [ids, records] = [&columns, &content].map(|columns| sample.distinct(columns).len());
    let (redeliveries, conflicts) = (sample.different_rows() - records, records.saturating_sub(ids));
    OwnId {
        columns,
        redeliveries,
        conflicts,
        most_repeats: EVENT_REPEATS,
        carriers,
        is_timed: false,
        arrivals: Vec::new(),
        longest_wait: i64::MAX,
        is_doubted: false,
    }
}

/// Times that follow another time of their row by moments, as an arrival follows its event.
fn lagging_times(table: &Table, sample: &Sample, lag: i64) -> Vec<usize> {
    let is_instant = |it: &SampledColumn| it.role == Role::Time && it.shape == Shape::Instant;
    let mut times = such_that(sample.columns.len(), &|column| is_instant(&sample.columns[column]));
    times.truncate(TRIED_TIMES);
    // A name that we can read, and that says nothing of arriving, is believed.
    let is_unread = |column: usize| !sample.columns[column].name.has("at time timestamp ts end ended finished");
    let lags = |later: usize| times.iter().any(|&earlier| follows(table, [earlier, later], 1..lag + 1));
    such_that(sample.columns.len(), &|column| is_among(&times, column) && is_unread(column) && lags(column))
}

impl Guess {
    /// Whether the column is a parent that holds a detail of the delivery, so that only its members can be compared.
    fn is_mixed(&self, column: usize) -> bool {
        let is_detail = |it: usize| self.role(it).is_per_delivery() && self.sample.nesting.is_within(it, column);
        !self.role(column).is_per_delivery() && (0..self.sample.columns.len()).any(is_detail)
    }

    /// The fewest columns that make up a row, each of them either content or a detail of the delivery.
    pub fn parts(&self, table: &Table) -> Vec<usize> {
        self.sample.nesting.parts(table, &|column| self.is_mixed(column))
    }

    /// What two deliveries of one record share.
    pub fn content(&self, table: &Table) -> Vec<usize> {
        let mut parts = self.parts(table);
        parts.retain(|&column| !self.role(column).is_per_delivery());
        parts
    }

    /// The key of the first advice: the likeliest one that removes only copies, or else the whole row.
    pub async fn safe_key(&self, table: &Table) -> Vec<usize> {
        let (whole_row, content) = (table.own_columns(), self.content(table));
        let (mut trials, mut records) = (vec![self.keys[0].clone()], self.sample.different_rows());
        if let Some(own) = &self.own_id {
            records = self.sample.distinct(&self.sample.with_role(|role| !role.is_per_delivery())).len();
            if trials[0].iter().any(|&column| self.role(column).is_per_delivery()) {
                trials.clear();
            }
            for key in [&own.columns, &content] {
                if own.redeliveries > 0 && !trials.contains(key) {
                    trials.push(key.clone());
                }
            }
        }
        for key in trials {
            // The sample spares most wrong keys a pass over the table. The run that follows reuses a right one's.
            if key != whole_row
                && (key == content || self.sample.distinct(&key).len() == records)
                && let Ok(ids) = table.key_ids(&KeySpec::exact(key.clone())).await
                && self.removes_only_copies(table, &key, &ids).await
            {
                return key;
            }
        }
        whole_row
    }

    pub async fn removes_only_copies(&self, table: &Table, key: &[usize], ids: &KeyIds) -> bool {
        let mut others = self.parts(table);
        others.retain(|&column| !is_among(key, column));
        let nesting = &self.sample.nesting;
        let mixed = such_that(table.fields.len(), &|column| nesting.has_members(column) && self.is_mixed(column));
        // A sample of a large table hides how often an id repeats.
        let exact_copies = self.sample.rows.len() - self.sample.different_rows();
        let repeats = share(ids.repeats.len(), table.rows) - share(exact_copies, self.sample.rows.len());
        let own_id = self.own_id.as_ref().filter(|own| repeats <= own.most_repeats);
        let most = own_id.map_or(0, |_| most_deliveries(&ids.sizes, table.rows));
        let is_redelivery = |pair: [u32; 2]| {
            let is_usual = ids.sizes[ids.of_row(pair[0] as usize)] <= most;
            own_id.is_some_and(|own| is_usual && own.is_set(table, pair[0]) && own.allows(table, pair))
        };
        let mut slices = Slices::new("Comparing repeats", ids.repeats.len()).costing(others.len());
        while let Some(slice) = slices.next().await {
            let pair = |&row: &u32| [row, ids.first_rows[ids.of_row(row as usize)]];
            let pairs = Vec::from_iter(ids.repeats[slice].iter().map(pair));
            for &column in &others {
                let is_excused = |index: usize| self.role(column).is_per_delivery() && is_redelivery(pairs[index]);
                if !differing_pairs(&*table.fields[column].cells, &pairs).into_iter().all(is_excused) {
                    return false;
                }
            }
            if mixed.iter().any(|&parent| nesting.differ_elsewhere(table, parent, &pairs)) {
                return false;
            }
        }
        true
    }
}
