//! Formats that wrap a record in facts about its delivery, a file each. Their names are known, so nothing about them
//! is guessed: each gives its columns their roles, and offers whole recipes.

mod debezium;
mod kafka;
mod row_keys;

use std::rc::Rc;

use super::copies::{OwnId, compare_repeats};
use super::first_settings::{FirstSettings, any_row};
use super::nesting::member_name;
use super::roles::Role;
use super::sample::Sample;
use super::{Guess, KeyCandidate, Offer};
use crate::engine::job::Job;
use crate::error::Result;
use crate::plan::Plan;
use crate::plan::recipe::Recipe;
use crate::table::Table;
use debezium::ChangeLog;
use kafka::Topic;

/// A change log may lie inside a topic's messages.
#[derive(Default)]
pub struct Envelopes {
    pub topic: Option<Topic>,
    pub change_log: Option<ChangeLog>,
}

impl Envelopes {
    pub fn find(table: &Table, sample: &mut Sample) -> Self {
        // Kafka Connect writes each value as `{ schema, payload }`.
        for members in Members::of_each_object(table, sample) {
            if let Some(schema) = members.named("schema").filter(|_| members.named("payload").is_some()) {
                sample.set_role(schema, Role::Other);
            }
        }
        Self { topic: Topic::find(table, sample), change_log: ChangeLog::find(table, sample) }
    }

    pub fn own_id(&self, sample: &Sample) -> Option<OwnId> {
        Some(compare_repeats(sample, self.change_log.as_ref()?.own_id()?, Vec::new()))
    }
}

impl Guess {
    /// In a change log, what names an event, orders versions and tells the time is known.
    pub(super) async fn knowing_its_log(mut self, table: &Table) -> Self {
        let Some(log) = &self.envelopes.change_log else { return self };
        if !log.position.is_empty() {
            let key = log.change_key(table, &self.sample).await;
            self.keys.retain(|other| *other != key);
            self.keys.insert(0, key);
        }
        for (list, first) in
            [(&mut self.order_by, &log.position[..]), (&mut self.event_time, log.changed_at.as_slice())]
        {
            list.retain(|column| !first.contains(column));
            list.splice(0..0, first.iter().copied());
        }
        self
    }

    /// The column that holds a topic's messages.
    pub fn payload(&self) -> Option<usize> {
        self.envelopes.topic.as_ref().map(|topic| topic.payload)
    }

    pub fn is_envelope(&self) -> bool {
        self.envelopes.topic.is_some() || self.is_change_log()
    }

    pub fn is_change_log(&self) -> bool {
        self.envelopes.change_log.is_some()
    }

    /// The first is about one event or change. It is marked if it removes only copies.
    pub(super) async fn offers(&self, table: &Rc<Table>, keys: &[KeyCandidate]) -> Result<Vec<Offer>> {
        let Envelopes { topic, change_log } = &self.envelopes;
        let mut offers = match (change_log, topic) {
            (Some(log), _) => log.offers(table, topic.as_ref(), &keys[0].columns).await,
            (None, Some(topic)) => topic.offers(table, self, keys).await,
            (None, None) => Vec::new(),
        };
        // Of those that keep a latest row, one that applies the tombstones leads.
        let has_tombstones = match topic {
            Some(topic) => topic.has_tombstones(table).await,
            None => false,
        };
        offers.sort_by_key(|it| (it.recipe.order_by.is_some(), has_tombstones && it.recipe.delete_when.is_none()));
        if let Some(first) = offers.first_mut().filter(|first| first.recipe.order_by.is_none()) {
            first.removes_only_copies = first.recipe == any_row(keys[0].columns.clone())
                || self.proves(table, first.recipe.clone()).await == Some(true);
        }
        offers.extend(topic.as_ref().map(|topic| topic.delivery(table)));
        for offer in offers.iter_mut().filter(|it| has_tombstones && it.recipe.delete_when.is_none()) {
            offer.detail += " Tombstones stay, and delete nothing.";
        }
        Ok(offers)
    }

    pub(super) fn complete(&self, table: &Table, settings: &mut FirstSettings) {
        let Envelopes { topic, change_log } = &self.envelopes;
        topic.iter().for_each(|topic| topic.read_labelled_time(table, &self.sample, settings));
        match (change_log, topic) {
            (Some(log), _) => log.name_deliveries(table, &mut settings.audit),
            (None, Some(topic)) => topic.name_events(table, &self.sample, &mut settings.audit),
            (None, None) => {}
        }
    }

    async fn proves(&self, table: &Rc<Table>, recipe: Recipe) -> Option<bool> {
        let job = Job::new(Plan::lower(recipe, table, None).await.ok()?.0).await.ok()?;
        Some(self.removes_only_copies(table, &[], &job.keys).await)
    }
}

impl Offer {
    fn new(name: &'static str, detail: String, recipe: Recipe) -> Self {
        Self { name, detail, recipe, removes_only_copies: false }
    }
}

/// The members of one object, or a table's own columns.
#[derive(Default)]
struct Members(Vec<(String, usize)>);

impl Members {
    fn of(table: &Table, sample: &Sample, parent: Option<usize>) -> Self {
        let named = |column| (member_name(table, column).to_owned(), column);
        Self(sample.nesting.members(table, parent).into_iter().map(named).collect())
    }

    /// The outermost first.
    fn of_each_object(table: &Table, sample: &Sample) -> Vec<Self> {
        let parents = (0..table.fields.len()).filter(|&column| sample.nesting.has_members(column)).map(Some);
        [None].into_iter().chain(parents).map(|parent| Self::of(table, sample, parent)).collect()
    }

    /// The first of `names` that is there, in any case.
    fn named(&self, names: &str) -> Option<usize> {
        let find = |name: &str| self.0.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        names.split(' ').find_map(find).map(|&(_, column)| column)
    }

    fn columns(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|&(_, column)| column)
    }
}

impl Sample {
    /// For a column and all that lies inside it.
    fn set_role(&mut self, outer: usize, role: Role) {
        for (column, it) in self.columns.iter_mut().enumerate() {
            if self.nesting.is_within(column, outer) {
                it.role = role;
            }
        }
    }
}

/// Whether some row of the whole table has a null in these columns.
async fn has_nulls(table: &Table, columns: &[usize]) -> bool {
    let ids = table.key_ids(&crate::table::keys::KeySpec::exact(columns.to_vec())).await;
    if let Ok(ids) = ids { ids.with_null().await.next().is_some() } else { false }
}
