//! A Debezium change log: `{ before, after, source, op }`, or flattened, with members such as `__op` and `__deleted`.
//!
//! A change is known by its place in the database's log. A connector that restarts sends changes again, with a new
//! `ts_ms`. A table's current state is the last change of each of its rows, less the deletes.

use super::kafka::Topic;
use super::row_keys::{RowMember, SourceTable};
use super::{Members, has_nulls};
use crate::plan::computed::Computed;
use crate::plan::recipe::{NullKeys, OrderTerm, Recipe};
use crate::report::check::advice::Offer;
use crate::report::check::advice::first_settings::{FirstAudit, any_row, best_row, largest_first};
use crate::report::check::advice::nesting::member_name;
use crate::report::check::advice::roles::Role;
use crate::report::check::advice::sample::Sample;
use crate::report::check::{names_of, sql};
use crate::table::Table;
use crate::values::ValueType;
use crate::words::listed;

/// The members of `source` that say where in its log each database has a change. The first must be there.
const POSITIONS: [&[&str]; 5] = [
    &["lsn"],                                         // PostgreSQL
    &["file", "pos", "row"],                          // MySQL and MariaDB
    &["commit_lsn", "change_lsn", "event_serial_no"], // SQL Server and Db2
    &["scn"],                                         // Oracle
    &["ord"],                                         // MongoDB, within a second of `ts_ms`
];
/// Read in a snapshot, created, updated, deleted. The others are a truncate, `t`, and a message, `m`.
const ROW_CHANGES: [&str; 4] = ["r", "c", "u", "d"];

pub struct ChangeLog {
    /// `op`, or else `__deleted`.
    op: usize,
    has_op: bool,
    pub(super) members: Vec<RowMember>,
    /// The database, the schema and the table, as far as they are given.
    pub(super) origin: Vec<usize>,
    pub(super) table_name: Option<usize>,
    pub position: Vec<usize>,
    /// When the database made the change, and when the connector sent it.
    pub changed_at: Option<usize>,
    sent_at: Option<usize>,
}

impl ChangeLog {
    pub fn find(table: &Table, sample: &mut Sample) -> Option<Self> {
        let objects = Members::of_each_object(table, sample);
        let (log, source, details) = objects.iter().find_map(|members| Self::among(table, sample, members))?;
        // `source.version` is the connector's, and orders nothing.
        source.columns().for_each(|column| sample.set_role(column, Role::Other));
        // A row's own `loaded_at` or `attempts` is its data.
        for column in log.members.iter().flat_map(RowMember::columns) {
            if sample.columns.get(column).is_some_and(|it| it.role.is_per_delivery() && !it.name.has("kafka")) {
                sample.set_role(column, Role::Other);
            }
        }
        log.position.iter().for_each(|&column| sample.set_role(column, Role::Version));
        log.changed_at.into_iter().for_each(|column| sample.set_role(column, Role::UpdateTime));
        // Without a position, only these tell two equal changes apart.
        if !log.position.is_empty() {
            details.into_iter().for_each(|column| sample.set_role(column, Role::DeliveryDetail));
            log.sent_at.into_iter().for_each(|column| sample.set_role(column, Role::ArrivalTime));
        }
        Some(log)
    }

    /// The log, its facts about the source, and the columns that may differ when a change is sent again.
    fn among(table: &Table, sample: &Sample, members: &Members) -> Option<(Self, Members, Vec<usize>)> {
        let inside = |name| members.named(name).map(|it| Members::of(table, sample, Some(it))).unwrap_or_default();
        let with_prefix = |prefix: &'static str| {
            members.0.iter().filter_map(move |(name, column)| Some((name.strip_prefix(prefix)?.to_owned(), *column)))
        };
        let (flat, source, row): (Members, Members, Vec<RowMember>);
        let outer = if members.named("__op __deleted").is_some() {
            flat = Members(with_prefix("__").collect());
            source = Members(with_prefix("__source_").chain(with_prefix("__").filter(|it| it.0 != "ts_ms")).collect());
            let own = members.0.iter().filter(|(name, _)| !name.starts_with("__"));
            row = own.map(|&(_, after)| RowMember { after, before: None }).collect();
            &flat
        } else {
            let (before, after) = (inside("before"), inside("after"));
            let twin = |name: &str| before.0.iter().find(|it| it.0 == name).map(|it| it.1);
            row = after.0.iter().map(|(name, after)| RowMember { after: *after, before: twin(name) }).collect();
            source = inside("source");
            members
        };

        let (op, changed_at) = (outer.named("op deleted")?, source.named("ts_ms"));
        let named = |names: &[&str]| Vec::from_iter(names.iter().filter_map(|name| source.named(name)));
        let names = POSITIONS.into_iter().find(|names| source.named(names[0]).is_some()).unwrap_or_default();
        let log = Self {
            op,
            has_op: outer.named("op").is_some(),
            members: row,
            origin: named(&["db", "schema", "table collection"]),
            table_name: source.named("table collection"),
            position: changed_at.filter(|_| names == ["ord"]).into_iter().chain(named(names)).collect(),
            changed_at,
            sent_at: outer.named("ts_ms"),
        };
        let ops = Vec::from_iter(sample.rows.iter().filter_map(|&row| log.op_of(table, row as usize)));
        let is_log =
            !log.members.is_empty() && ops.iter().filter(|op| ROW_CHANGES.contains(op)).count() * 2 > ops.len();
        let details = ["ts_us", "ts_ns", "transaction"].iter().filter_map(|name| outer.named(name));
        let details = details.chain(source.named("sequence")).collect();
        is_log.then_some((log, source, details))
    }

    /// None for a tombstone, and empty for what is no change of a row or a truncate.
    pub(super) fn op_of(&self, table: &Table, row: usize) -> Option<&'static str> {
        let text = table.fields[self.op].cells.text(row)?;
        match self.has_op {
            true => ROW_CHANGES.into_iter().chain(["t"]).find(|op| *op == text).or(Some("")),
            false => Some(if text == "true" { "d" } else { "u" }),
        }
    }

    /// What every change has, and no tombstone.
    pub fn own_id(&self) -> Option<Vec<usize>> {
        Some(vec![*self.position.first()?, self.op])
    }

    /// Plain columns that name one change. A snapshot's rows share a position, so it may take their keys too.
    pub async fn change_key(&self, table: &Table, sample: &Sample) -> Vec<usize> {
        let changes = sample.distinct(&sample.with_role(|role| !role.is_per_delivery())).len();
        let mut key = self.position.clone();
        if sample.distinct(&key).len() < changes {
            let sources = SourceTable::all(table, self, None, &sample.rows).await;
            let row_keys = sources.iter().flat_map(|source| &source.key).flat_map(RowMember::columns);
            key.extend(row_keys.chain([self.op]).chain(self.table_name.filter(|_| sources.len() > 1)));
        }
        key.sort_unstable();
        key.dedup();
        key
    }

    /// Outside a topic, a delivery is a change and the time when it was sent. The whole row won't do: an audit skips
    /// rows with a null, and `before` or `after` mostly is one.
    pub fn name_deliveries(&self, table: &Table, audit: &mut FirstAudit) {
        let [delivery, change] = &mut audit.identities;
        if delivery.is_empty() && !change.is_empty() {
            let sent_at = names_of(table, self.sent_at.as_slice()).into_iter().filter(|it| !change.contains(it));
            *delivery = change.iter().cloned().chain(sent_at).collect();
        }
    }

    /// `safe` is the first key of the advice.
    pub async fn offers(&self, table: &Table, topic: Option<&Topic>, safe: &[String]) -> Vec<Offer> {
        let rows = Vec::from_iter(0..table.rows as u32);
        let sources = SourceTable::all(table, self, topic.and_then(|topic| topic.key), &rows).await;
        let Some(by_row) = self.by_row(table, &sources) else { return Vec::new() };
        let mut offers = Vec::new();
        if !self.position.is_empty() {
            let position = names_of(table, &self.position);
            let is_enough = position.len() == safe.len() && position.iter().all(|name| safe.contains(name));
            let recipe = match is_enough && !has_nulls(table, &self.position).await {
                true => any_row(safe.to_vec()),
                false => Recipe {
                    keys: [by_row.keys.clone(), position, names_of(table, &[self.op])].concat(),
                    null_keys: Some(NullKeys::Keep),
                    ..by_row.clone()
                },
            };
            offers.push(Offer::new("One change", "However often the connector sent it.".into(), recipe));
        }
        offers.extend(self.current_state(table, topic, &sources, by_row));
        offers
    }

    /// Keyed on a row of a source table. A delete has that key only in `before`.
    fn by_row(&self, table: &Table, sources: &[SourceTable]) -> Option<Recipe> {
        let varies = |&column: &usize| {
            let text = |source: &SourceTable| table.fields[column].cells.text(source.first_row);
            sources.iter().any(|source| text(source) != text(&sources[0]))
        };
        let mut keys = names_of(table, &Vec::from_iter(self.origin.iter().copied().filter(varies)));
        let (first, mut computed) = (sources.iter().find(|source| !source.key.is_empty())?, Computed::default());
        if sources.iter().all(|source| source.key == first.key) {
            for member in &first.key {
                keys.push(match member.before {
                    Some(_) => computed.add(table, member_name(table, member.after), member.sql(table)),
                    None => table.fields[member.after].name.clone(),
                });
            }
        } else {
            let case = |source: &SourceTable| {
                let parts = Vec::from_iter(source.key.iter().map(|it| format!("CAST({} AS STRING)", it.sql(table))));
                let key = match &parts[..] {
                    [] => return None,
                    [only] => only.clone(),
                    _ => format!("concat_ws('\\u001F', {})", parts.join(", ")),
                };
                Some(format!(" WHEN {} THEN {key}", self.is_from(table, source)?))
            };
            let cases = String::from_iter(sources.iter().filter_map(case));
            keys.push(computed.add(table, "row_key", format!("CASE{cases} END")));
        }
        let null_keys = sources.iter().any(|source| source.key.is_empty()).then_some(NullKeys::Keep);
        Some(Recipe { computed: Some(computed).filter(|it| !it.0.is_empty()), null_keys, ..any_row(keys) })
    }

    fn is_from(&self, table: &Table, source: &SourceTable) -> Option<String> {
        let name = table.fields[self.table_name?].cells.text(source.first_row)?;
        Some(format!("{} = {}", sql::column(table, self.table_name?), sql::string(&name)))
    }

    fn current_state(
        &self,
        table: &Table,
        topic: Option<&Topic>,
        sources: &[SourceTable],
        by_row: Recipe,
    ) -> Option<Offer> {
        let mut order = if self.position.is_empty() { Vec::from_iter(self.changed_at) } else { self.position.clone() };
        // The last to be sent settles a tie, as between a snapshot and the first change after it.
        order.extend(topic.and_then(|topic| topic.offset).or(self.sent_at));
        let term = |&column: &usize| {
            let is_text = matches!(member_name(table, column).rsplit('_').next(), Some("file"))
                || self.position.len() > 1 && member_name(table, column).ends_with("_lsn");
            OrderTerm { kind: is_text.then_some(ValueType::Text), ..largest_first(table.fields[column].name.clone()) }
        };
        let op = sql::column(table, self.op);
        let (filter, mut deletes) = match self.has_op {
            true => (format!("{op} IN ({})", sql::strings(ROW_CHANGES)), format!("{op} = 'd'")),
            false => (format!("{op} IS NOT NULL"), format!("CAST({op} AS STRING) = 'true'")),
        };
        let mut detail =
            format!("Each row's last change by {}, unless that deletes it.", table.fields[*order.first()?].name);
        for source in sources {
            let Some(earlier) = source.truncate.and_then(|row| earlier_than(table, &self.position, row)) else {
                continue;
            };
            let is_from = self.is_from(table, source).filter(|_| sources.len() > 1);
            deletes += &format!(" OR {}", is_from.map_or(earlier.clone(), |it| format!("{it} AND ({earlier})")));
        }
        if sources.iter().any(|source| source.truncate.is_some()) {
            detail += " What came before a truncate in this file is deleted too.";
        }
        let keyless = sources.iter().filter(|source| source.key.is_empty());
        let keyless = Vec::from_iter(keyless.filter_map(|it| table.fields[self.table_name?].cells.text(it.first_row)));
        if !keyless.is_empty() {
            let names = listed(keyless.iter().take(3).map(|name| name.to_string()), keyless.len());
            detail += &format!(" No key shows for {names}, whose changes all stay.");
        }
        let recipe = best_row(by_row, order.iter().map(term).collect());
        Some(Offer::new("Current state", detail, Recipe { filter: Some(filter), delete_when: Some(deletes), ..recipe }))
    }
}

/// True for the changes that the log has before `row`.
fn earlier_than(table: &Table, position: &[usize], row: usize) -> Option<String> {
    let (&column, rest) = position.split_first()?;
    let (name, text) = (sql::column(table, column), table.fields[column].cells.text(row)?);
    let value = if text.parse::<u64>().is_ok() { text.into_owned() } else { sql::string(&text) };
    Some(match earlier_than(table, rest, row) {
        Some(rest) => format!("{name} < {value} OR {name} = {value} AND ({rest})"),
        None => format!("{name} < {value}"),
    })
}
