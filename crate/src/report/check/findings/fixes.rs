//! Changes to a recipe that put a finding right. Each adds to what the recipe already has.

use serde::Serialize;
use serde_with::skip_serializing_none;
use ts_rs::TS;

use super::Case;
use crate::plan::Step;
use crate::plan::computed::{ByName, Computed};
use crate::plan::recipe::{Keep, NullKeys, OrderTerm, StreamOptions, WindowFunction};
use crate::plan::strategies::Strategy;
use crate::report::check::advice::nesting::member_name;
use crate::report::check::phrases::key_name;
use crate::report::check::{key_names, names_of};
use crate::table::keys::KeyMatch;

#[derive(Debug, Serialize, TS)]
pub struct Fix {
    pub label: String,
    pub change: RecipeChange,
}

/// Fields that replace the recipe's: `{ ...recipe, ...change }`.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct RecipeChange {
    pub strategy: Option<&'static Strategy>,
    pub computed: Option<Computed>,
    #[serde(rename = "where")]
    pub filter: Option<String>,
    pub keys: Option<Vec<String>>,
    pub business_key: Option<Vec<String>>,
    #[serde(rename = "match")]
    pub matching: Option<KeyMatch>,
    pub null_keys: Option<NullKeys>,
    pub function: Option<WindowFunction>,
    pub order_by: Option<Vec<OrderTerm>>,
    pub keep: Option<Keep>,
    pub timeout: Option<String>,
    pub processed_keys: Option<Vec<String>>,
    pub null_safe: Option<bool>,
    pub dedupe_new: Option<bool>,
    pub retention: Option<String>,
    pub delete_when: Option<String>,
    pub stream: Option<StreamOptions>,
}

impl RecipeChange {
    pub(super) fn labelled(self, label: impl Into<String>) -> Fix {
        Fix { label: label.into(), change: self }
    }

    pub(super) fn keeping_null_keys(self) -> Self {
        Self { null_keys: Some(NullKeys::Keep), ..self }
    }
}

impl Case<'_> {
    /// The fix that makes `columns` the key, unless the table of processed ids couldn't follow.
    pub(super) fn rekey(&self, columns: &[usize]) -> Option<Fix> {
        let (job, keys) = (&self.run.job, key_names(self.table, columns));
        let mut processed_keys = None;
        if let Some(processed) = &job.processed {
            let partner = |&column: &usize| match job.key_spec.columns.iter().position(|&own| own == column) {
                Some(place) => Some(processed.columns[place]),
                None => processed.table.find(self.name(column)).ok(),
            };
            processed_keys =
                Some(names_of(&processed.table, &columns.iter().map(partner).collect::<Option<Vec<_>>>()?));
        }
        let business_key = self.run.recipe.business_key.as_ref().map(|_| keys.clone());
        let change = RecipeChange { keys: Some(keys), business_key, processed_keys, ..Default::default() };
        Some(change.labelled(format!("Use {} as the key", key_name(self.table, columns))))
    }

    /// Puts a computed column in the place of each key column for which `expression` has one, named with `suffix`.
    pub(super) fn computing_keys(&self, suffix: &str, expression: impl Fn(usize) -> Option<String>) -> RecipeChange {
        let (job, table) = (&self.run.job, self.table);
        let known = job.plan.steps.iter().filter_map(|step| match step {
            Step::Compute { column, expression } => Some((self.name(*column).into(), expression.text().into())),
            _ => None,
        });
        let (mut computed, mut replaced) = (ByName(known.collect()), Vec::new());
        for &column in &job.key_spec.columns {
            let name = format!("{}_{suffix}", member_name(table, column));
            replaced.extend(expression(column).map(|sql| (column, computed.add(table, &name, sql))));
        }
        if replaced.is_empty() {
            return RecipeChange::default();
        }
        let name = |column: &usize| match replaced.iter().find(|(old, _)| old == column) {
            Some((_, name)) => name.clone(),
            None => self.name(*column).into(),
        };
        RecipeChange {
            keys: Some(job.key_spec.columns.iter().map(name).collect()),
            business_key: (self.run.recipe.business_key.as_ref())
                .map(|_| job.business_spec.columns.iter().map(name).collect()),
            processed_keys: job.processed.as_ref().map(|ids| names_of(&ids.table, &ids.columns)),
            computed: Some(computed),
            ..Default::default()
        }
    }

    /// Goes on only with the rows for which `condition` holds too. It has no `OR` outside brackets.
    pub(super) fn filtering(&self, condition: String) -> RecipeChange {
        let filter = match &self.run.job.filter {
            // The user's condition may end in a comment.
            Some((own, _)) if own.text().contains("--") => format!("({}\n) AND {condition}", own.text()),
            Some((own, _)) => format!("({}) AND {condition}", own.text()),
            None => condition,
        };
        RecipeChange { filter: Some(filter), ..Default::default() }
    }
}
