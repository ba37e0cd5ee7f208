//! A recipe bound to its tables: columns found, keys hashed, values read.

use std::rc::Rc;

use crate::engine::batch::ranking::Ranking;
use crate::error::{Error, Result};
use crate::plan::recipe::{Recipe, invalid};
use crate::table::keys::{KeyIds, KeySpec};
use crate::table::matching::match_keys;
use crate::table::{NO_ROW, Table, some_row};
use crate::words::counted;
use crate::work::count_where;

#[derive(Clone)]
pub struct Job {
    /// With its defaults spelled out.
    pub recipe: Recipe,
    pub table: Rc<Table>,
    pub key_spec: KeySpec,
    pub keys: Rc<KeyIds>,
    pub business_spec: KeySpec,
    pub business: Rc<KeyIds>,
    pub ranking: Ranking,
    pub processed: Option<Rc<Processed>>,
}

/// An anti-join's table of processed ids, matched with the job's keys.
pub struct Processed {
    pub table: Rc<Table>,
    pub columns: Vec<usize>,
    /// By key: the first row of `table` that matches it, or `NO_ROW`.
    pub matches: Vec<u32>,
    pub distinct_ids: usize,
    pub matched_ids: usize,
}

impl Job {
    pub async fn new(table: Rc<Table>, processed: Option<Rc<Table>>, recipe: Recipe) -> Result<Self> {
        let recipe = recipe.resolved()?;
        let mut event_time = None;
        if let Some(stream) = &recipe.stream
            && let Some(name) = &stream.event_time
        {
            event_time = Some((table.find(name)?, stream.value_options())).filter(|_| stream.delay.is_some());
        }
        let spec = |names: &[String]| -> Result<KeySpec> {
            let columns = table.find_keys(names)?;
            let event_time = event_time.filter(|(column, _)| columns.contains(column));
            Ok(KeySpec { columns, matching: recipe.matching.unwrap_or_default(), event_time })
        };
        let key_spec = spec(&recipe.keys)?;
        let business_spec = spec(recipe.business_key.as_ref().unwrap_or(&recipe.keys))?;
        let ranking = Ranking::new(&table, recipe.order_by.as_deref().unwrap_or_default()).await?;
        let (keys, business) = (table.key_ids(&key_spec).await?, table.key_ids(&business_spec).await?);
        let mut job = Self { recipe, table, key_spec, keys, business_spec, business, ranking, processed: None };
        match processed {
            _ if !job.is_anti_join() => {}
            Some(processed) => job.processed = Some(Rc::new(job.match_processed(processed).await?)),
            None if job.recipe.stream.is_some() => {}
            None => return Err(invalid("An anti-join needs a second table, of the ids that were already processed.")),
        }
        Ok(job)
    }

    pub fn is_anti_join(&self) -> bool {
        self.recipe.strategy == crate::plan::recipe::Strategy::AntiJoin
    }

    /// Whether every row of a new key passes, as in an anti-join with nothing after it.
    pub fn passes_copies(&self) -> bool {
        self.recipe.dedupe_new == Some(false)
    }

    /// In a join, null equals nothing.
    pub fn can_match(&self, key: usize) -> bool {
        self.recipe.null_safe == Some(true) || !self.keys.has_null[key]
    }

    #[inline]
    pub fn processed_row(&self, key: usize) -> Option<u32> {
        some_row(self.processed.as_ref()?.matches[key])
    }

    async fn match_processed(&self, table: Rc<Table>) -> Result<Processed> {
        let own_names = || self.key_spec.columns.iter().map(|&column| self.table.fields[column].name.clone()).collect();
        // A bare list of ids has no name to match, on whichever side it is.
        let by_position = is_bare_list(&table) || is_bare_list(&self.table) && table.own_columns().len() == 1;
        let default_names = || if by_position { Vec::new() } else { own_names() };
        let names: Vec<String> = self.recipe.processed_keys.clone().unwrap_or_else(default_names);
        let columns = (table.find_keys(&names))
            .map_err(|error| Error { message: format!("In the table of processed ids: {error}"), ..error })?;
        if columns.len() != self.key_spec.columns.len() {
            return Err(invalid(format!(
                "The key has {}, but processedKeys has {}. Name one processed column for each key column.",
                counted(self.key_spec.columns.len(), "column"),
                columns.len()
            )));
        }
        let found = match_keys(&self.table, &self.key_spec, &self.keys, &table, &columns).await;
        let mut matches = found.right_rows;
        self.keys.with_null().filter(|&key| !self.can_match(key)).for_each(|key| matches[key] = NO_ROW);
        let unusable = if self.recipe.null_safe == Some(true) { 0 } else { found.right.with_null().count() };
        let distinct_ids = found.right.count() - unusable;
        Ok(Processed { table, columns, matched_ids: count_where(&matches, |row| row != NO_ROW), matches, distinct_ids })
    }
}

fn is_bare_list(table: &Table) -> bool {
    table.own_columns().len() == 1 && table.reports.iter().any(|file| file.csv.as_ref().is_some_and(|csv| !csv.header))
}
