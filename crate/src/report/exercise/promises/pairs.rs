//! Which two rows may stand in one table: what is unique, and what depends on what.
//!
//! Both are statements about pairs. So the columns in which the sample's pairs agree say all that holds for it, and no
//! keys need be searched for.

use hashbrown::HashSet;

use super::{broken, columns_named};
use crate::error::Result;
use crate::report::exercise::options::{Dependency, TablePromises};
use crate::report::exercise::roles::Contest;
use crate::report::exercise::sample::{Columns, Row, Sample, columns_where, is_within};
use crate::words::words_of;
use crate::work::{Slices, sorted_by};

/// Of a wide table's many agreements, only the widest are kept.
const MOST_SEEN: usize = 100;

/// The last word in the name of a column that is unique on purpose, if it is unique.
const ID_WORDS: [&str; 12] =
    ["code", "guid", "id", "key", "lsn", "no", "number", "offset", "ref", "seq", "sequence", "uuid"];

/// The columns in which two rows are equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Agreement {
    /// Without those in which both are null. As in SQL, such rows don't share a key.
    pub known: Columns,
    pub equal: Columns,
}

impl Agreement {
    pub fn of(one: &Row, other: &Row) -> Self {
        let equal = columns_where(one.len(), |column| one[column] == other[column]);
        Self { equal, known: equal & columns_where(one.len(), |column| one[column].is_some()) }
    }

    fn with(self, columns: Columns) -> Self {
        Self { known: self.known | columns, equal: self.equal | columns }
    }
}

pub struct PairRules {
    pub nullable: Columns,
    /// Those that the exercise calls nullable, of whose nulls the sample so says nothing.
    stated_nullable: Columns,
    pub seen: Vec<Agreement>,
    /// Those about which nothing is taken from the sample, such as a stream's batch.
    free: Columns,
    unique: Option<Vec<Columns>>,
    /// Each is a key, and the columns that depend on it.
    dependencies: Option<Vec<[Columns; 2]>>,
}

impl PairRules {
    pub async fn of(sample: &Sample, stated: &TablePromises, contests: &[Contest], free: Columns) -> Result<Self> {
        let named = |names: &Vec<String>| columns_named(sample, names);
        let both = |Dependency { key, columns }: &Dependency| Ok([named(key)?, named(columns)?]);
        let stated_nullable = stated.nullable.as_ref().map_or(Ok(0), named)?;
        let has_null = |column: usize| sample.rows.iter().any(|row| row[column].is_none());
        let mut rules = Self {
            nullable: stated_nullable | columns_where(sample.columns.len(), has_null),
            stated_nullable,
            seen: Vec::new(),
            free,
            unique: stated.unique.as_ref().map(|all| all.iter().map(named).collect()).transpose()?,
            dependencies: stated
                .dependencies
                .as_ref()
                .map(|all| all.iter().map(both).collect::<Result<_>>())
                .transpose()?,
        };
        rules.learn(sample).await?;
        rules.expect_coincidences(sample, contests);
        contests.iter().for_each(|contest| rules.expect_ties(contest));
        Ok(rules)
    }

    async fn learn(&mut self, sample: &Sample) -> Result<()> {
        let (rows, mut known) = (&sample.rows, HashSet::new());
        let mut slices = Slices::new("Studying the tables", rows.len()).costing(rows.len() * sample.columns.len());
        while let Some(slice) = slices.next().await {
            for pair in slice.flat_map(|later| (0..later).map(move |earlier| [earlier, later])) {
                let agreement = Agreement::of(&rows[pair[0]], &rows[pair[1]]);
                if let Some(promise) = self.stated_against(agreement) {
                    return Err(broken(sample, promise, &pair));
                }
                self.seen.extend(Some(agreement.with(self.free)).filter(|&it| known.insert(it)));
            }
        }
        self.seen = sorted_by(&self.seen, |a, b| b.known.count_ones().cmp(&a.known.count_ones()));
        self.seen.truncate(MOST_SEEN);
        Ok(())
    }

    /// In a few rows, amounts, names and times are unique by accident. Rows of different keys may share them.
    fn expect_coincidences(&mut self, sample: &Sample, contests: &[Contest]) {
        let (names, all) = (&sample.columns, columns_where(sample.columns.len(), |_| true) & !self.free);
        let is_id = |name: &str| words_of(name).last().is_some_and(|word| ID_WORDS.contains(&word.as_str()));
        let ids = columns_where(names.len(), |column| is_id(&names[column])) & all;
        // A whole row as the key says nothing of what tells records apart.
        let contests = Vec::from_iter(contests.iter().filter(|contest| !is_within(all, contest.key)));
        let keys = contests.iter().fold(0, |keys, contest| keys | contest.key);
        let (plain, telling) = (all & !ids & !keys, if keys == 0 { ids } else { keys });
        let strangers = Agreement { known: self.free, equal: self.free };
        for pair in self.seen.clone().into_iter().chain([strangers]).filter(|pair| !is_within(telling, pair.equal)) {
            let shared = contests.iter().filter(|contest| is_within(contest.key, pair.equal));
            let untied = shared.flat_map(|contest| &contest.order).fold(0, |all, term| all | term);
            let coincidence = pair.with(plain & !untied);
            if !self.seen.contains(&coincidence) {
                self.seen.push(coincidence);
            }
        }
    }

    /// A solution that breaks ties says that there are some, even if the sample has none.
    fn expect_ties(&mut self, Contest { key, order }: &Contest) {
        let mut tied = *key;
        for [term, breaker] in order.array_windows() {
            tied |= term | self.free;
            if !is_within(*breaker, tied) {
                let equal = tied | self.dependents(tied) & !breaker;
                self.seen.push(Agreement { known: equal, equal });
            }
        }
    }

    /// The stated promise that such a pair breaks.
    fn stated_against(&self, Agreement { known, equal }: Agreement) -> Option<&'static str> {
        let is_broken = |&[key, columns]: &[Columns; 2]| is_within(key, known) && !is_within(columns, equal);
        if self.unique.iter().flatten().any(|&key| is_within(key, known)) {
            return Some("unique");
        }
        self.dependencies.iter().flatten().any(is_broken).then_some("dependencies")
    }

    /// The columns in which rows must be equal if they are in these.
    pub fn dependents(&self, known: Columns) -> Columns {
        if let Some(stated) = &self.dependencies {
            return stated.iter().filter(|[key, _]| is_within(*key, known)).fold(0, |all, [_, columns]| all | columns);
        }
        let always_with = |key: Columns| {
            self.seen.iter().filter(|pair| is_within(key, pair.known)).fold(Columns::MAX, |all, pair| all & pair.equal)
        };
        // Only a key that some pair shares shows what depends on it.
        self.seen.iter().fold(0, |all, pair| all | always_with(known & pair.known)) & !self.free
    }

    pub fn allow(&self, one: &Row, other: &Row) -> bool {
        let agreement = Agreement::of(one, other);
        let repeated = agreement.known | agreement.equal & !self.stated_nullable;
        self.stated_against(agreement).is_none()
            && (self.unique.is_some() || self.seen.iter().any(|pair| is_within(repeated, pair.equal)))
            && is_within(self.dependents(agreement.known), agreement.equal)
    }
}
