//! The cells that make up a key, and the key ids that a table keeps for them.

use std::rc::Rc;

use super::Purpose;
use crate::error::Result;
use crate::table::Table;
use crate::table::column::ColumnRef;
use crate::table::keys::{KeyIds, KeySpec};

impl KeySpec {
    pub async fn cells(&self, table: &Table) -> Result<Vec<ColumnRef>> {
        table.hold(&self.columns).await?;
        let mut cells = Vec::new();
        for &column in &self.columns {
            let field = &table.fields[column];
            cells.push(match self.event_time {
                Some((time, options)) if time == column => table.values(time, Purpose::Time, options).await?.cells(),
                #[cfg(feature = "full")]
                _ if table.is_too_large_to_hold()
                    && let Some(cells) = field.cells.pinned() =>
                {
                    self.matching.apply_to(&crate::table::Field { cells, ..field.clone() })
                }
                _ => self.matching.apply_to(field),
            });
        }
        Ok(cells)
    }
}

impl Table {
    pub async fn key_ids(&self, spec: &KeySpec) -> Result<Rc<KeyIds>> {
        let Some(scope) = &self.scope else { return self.owner(&spec.columns).all_key_ids(spec).await };
        let make = async || {
            let base = self.base.as_ref().map_or(self, |base| base.unscoped());
            // Another filter then costs no hashing. Only an event time is read within the scope.
            let is_shared = spec.event_time.is_none() && spec.columns.iter().all(|&column| column < base.fields.len());
            Ok(match is_shared {
                true => base.owner(&spec.columns).all_key_ids(spec).await?.within(scope).await,
                false => KeyIds::of(&spec.cells(self).await?, self.rows).await.within(scope).await,
            })
        };
        self.long_values().get_or_make(spec.clone(), make).await
    }

    /// As `key_ids`, but past the cache, which holds the user's keys.
    #[cfg(feature = "full")]
    pub async fn trial_key_ids(&self, spec: &KeySpec) -> Result<KeyIds> {
        let mut ids = KeyIds::of(&spec.cells(self).await?, self.rows).await;
        ids.index = None;
        Ok(match &self.scope {
            Some(scope) => ids.within(scope).await,
            None => ids,
        })
    }

    async fn all_key_ids(&self, spec: &KeySpec) -> Result<Rc<KeyIds>> {
        let make = async || {
            let cells = spec.cells(self).await?;
            if self.is_worth_sieving(&cells) {
                return Ok(KeyIds::sieved(cells, self.rows).await);
            }
            let mut ids = KeyIds::of(&cells, self.rows).await;
            // The index is as large as the table is long. For few keys, a join makes a small one in no time. In a
            // large table it would also keep the key's columns from being let go.
            ids.index.take_if(|_| ids.first_rows.len() < self.rows / 4 || self.is_too_large_to_hold());
            Ok(ids)
        };
        self.long_values().get_or_make(spec.clone(), make).await
    }
}
