//! The primary key of each table in a change log. The log doesn't name it, but shows it: a delete keeps it, an update
//! leaves it alone, and no two rows that exist at once share it.

use std::borrow::Cow;

use hashbrown::{HashMap, HashSet};

use super::debezium::ChangeLog;
use crate::report::check::advice::nesting::member_name;
use crate::report::check::advice::roles::names_an_id;
use crate::report::check::sql;
use crate::table::name::Name;
use crate::table::{Origin, Table};
use crate::work::{Slices, pause};

/// Of each kind of change, for each table.
const EXAMINED: usize = 400;
const TRIED: usize = 8;
const LONGEST: usize = 4;

/// One column of the source's rows.
#[derive(Clone, Copy, PartialEq)]
pub struct RowMember {
    pub after: usize,
    pub before: Option<usize>,
}

impl RowMember {
    pub fn columns(&self) -> impl Iterator<Item = usize> + use<> {
        [self.after].into_iter().chain(self.before)
    }

    pub fn sql(&self, table: &Table) -> String {
        let after = sql::column(table, self.after);
        self.before.map_or(after.clone(), |before| format!("coalesce({after}, {})", sql::column(table, before)))
    }

    fn text<'a>(&self, table: &'a Table, row: usize) -> Option<Cow<'a, str>> {
        self.columns().find_map(|column| table.fields[column].cells.text(row))
    }
}

#[derive(Default)]
pub struct SourceTable {
    pub first_row: usize,
    /// Empty if none shows.
    pub key: Vec<RowMember>,
    /// The row of its last truncate.
    pub truncate: Option<usize>,
    /// The first rows that a snapshot read, and that were created, updated and deleted.
    examined: [Vec<usize>; 4],
}

impl SourceTable {
    /// The tables that `rows` change. `message_key` is the column of Kafka's key, which holds a row's primary key.
    pub async fn all(table: &Table, log: &ChangeLog, message_key: Option<usize>, rows: &[u32]) -> Vec<Self> {
        let (mut sources, mut places) = (Vec::<Self>::new(), HashMap::new());
        // Digits and codes of one width both order by their length, and then as text.
        let position =
            |row| Vec::from_iter(texts(table, &log.position, row).into_iter().flatten().map(|it| (it.len(), it)));
        let visit = |index: usize| {
            let row = rows[index] as usize;
            let Some(op) = log.op_of(table, row).filter(|op| !op.is_empty()) else { return };
            let place = *places.entry(texts(table, &log.origin, row)).or_insert_with(|| {
                sources.push(Self { first_row: row, ..Self::default() });
                sources.len() - 1
            });
            let source = &mut sources[place];
            match "rcud".find(op) {
                Some(kind) if source.examined[kind].len() < EXAMINED => source.examined[kind].push(row),
                None if source.truncate.is_none_or(|last| position(row) > position(last)) => {
                    source.truncate = Some(row)
                }
                _ => {}
            }
        };
        Slices::new("Reading the change log", rows.len()).costing(8).for_each(visit).await;
        let count = sources.len();
        for (done, source) in sources.iter_mut().enumerate() {
            source.key = source.find_key(table, log, message_key);
            pause("Looking for primary keys", done, count).await;
        }
        sources
    }

    fn find_key(&self, table: &Table, log: &ChangeLog, message_key: Option<usize>) -> Vec<RowMember> {
        let [_, _, updates, _] = &self.examined;
        let rows = self.examined.concat();
        let is_in_every_row = |member: &RowMember| rows.iter().all(|&row| member.text(table, row).is_some());
        let is_left_alone = |member: &RowMember| {
            let before = |row| table.fields[member.before?].cells.text(row);
            updates.iter().all(|&row| before(row).is_none_or(|before| Some(before) == member.text(table, row)))
        };
        let mut members =
            Vec::from_iter(log.members.iter().copied().filter(|it| is_in_every_row(it) && is_left_alone(it)));

        let whole_key = message_key.map(|after| RowMember { after, before: None }).filter(is_in_every_row);
        if let Some(whole_key) = whole_key {
            let names = key_members(table, whole_key.after, self.first_row);
            members.retain(|member| names.contains(&member_name(table, member.after)));
            // MongoDB's deletes have the key nowhere else.
            return if members.is_empty() || members.len() < names.len() { vec![whole_key] } else { members };
        }
        let table_name = log.table_name.and_then(|column| table.fields[column].cells.text(self.first_row));
        let table_name = table_name.unwrap_or_default().to_lowercase();
        let doubt = |member: &RowMember| {
            let own = member_name(table, member.after).to_lowercase();
            let stem = own.strip_suffix("id").unwrap_or("?").trim_end_matches(['_', 'y']);
            match () {
                () if stem.is_empty() => 0,
                () if table_name.starts_with(stem) && table_name.len() <= stem.len() + 3 => 1,
                () => 3 - usize::from(names_an_id(&Name::new(member_name(table, member.after)))),
            }
        };
        // The first column is often a key's, whatever its name.
        let first = members.first().copied();
        members.sort_by_key(|member| doubt(member).min(if Some(*member) == first { 2 } else { 3 }));
        let (mut key, mut shared) = (Vec::new(), usize::MAX);
        for member in members.into_iter().take(TRIED) {
            let left = self.shared_keys(table, log, &[&key[..], &[member]].concat());
            if left < shared && key.len() < LONGEST {
                key.push(member);
                shared = left;
            }
            if shared == 0 {
                return key;
            }
        }
        Vec::new()
    }

    /// How often a row appears under a key that another row has, and that nothing deleted or truncated.
    fn shared_keys(&self, table: &Table, log: &ChangeLog, key: &[RowMember]) -> usize {
        let [read, created, _, deleted] = &self.examined;
        let key_of = |row| Vec::from_iter(key.iter().map(|member| member.text(table, row)));
        let freed = HashSet::<_>::from_iter(deleted.iter().map(|&row| key_of(row)));
        let may_be_freed = |row| freed.contains(&key_of(row)) || self.truncate.is_some();
        let columns = Vec::from_iter(log.members.iter().map(|member| member.after));
        let (mut rows, mut keys) = (HashSet::new(), HashSet::new());
        // A second snapshot has a position of its own, and reads each row again.
        let reads = read.iter().map(|&row| (row, texts(table, &log.position, row)));
        let creates = created.iter().filter(|&&row| !may_be_freed(row)).map(|&row| (row, Vec::new()));
        for (row, snapshot) in reads.chain(creates) {
            rows.insert((snapshot.clone(), texts(table, &columns, row)));
            keys.insert((snapshot, key_of(row)));
        }
        rows.len().saturating_sub(keys.len())
    }
}

fn texts<'a>(table: &'a Table, columns: &[usize], row: usize) -> Vec<Option<Cow<'a, str>>> {
    columns.iter().map(|&column| table.fields[column].cells.text(row)).collect()
}

/// The names in a message's key, which Kafka Connect may have wrapped in `{ schema, payload }`.
fn key_members(table: &Table, key: usize, row: usize) -> Vec<&str> {
    let names = table.fields.iter().filter_map(|field| match &field.origin {
        Origin::Path { column, members } if *column == key && field.cells.text(row).is_some() => match &members[..] {
            [name] if name != "schema" && name != "payload" => Some(&**name),
            [wrapper, name] if wrapper == "payload" => Some(&**name),
            _ => None,
        },
        _ => None,
    });
    names.collect()
}
