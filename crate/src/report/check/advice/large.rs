//! Advice on a table whose whole rows can't be compared. It is drawn from an excerpt, so it proves nothing.

use super::first_settings::{any_row, best_row, largest_first};
use super::{KeyAdvice, Offer};
use crate::error::Result;
use crate::plan::recipe::{NullKeys, Recipe};
use crate::report::check::duplicates;
use crate::table::Table;
use crate::table::keys::KeySpec;

/// Each takes a pass over its columns.
const COUNTED_KEYS: usize = 2;

/// The other rows may differ where the excerpt's don't, and may have no key.
pub fn unproved(offer: Offer) -> Offer {
    Offer { removes_only_copies: false, recipe: Recipe { null_keys: Some(NullKeys::Keep), ..offer.recipe }, ..offer }
}

/// Makes each key but the first an answer to "what is one record?".
pub async fn with_answers(mut advice: KeyAdvice, table: &Table, exact: bool) -> Result<KeyAdvice> {
    let mut counted = 0;
    for mut key in advice.keys.split_off(1) {
        let columns = table.find_keys(&key.columns)?;
        if !table.can_hold(&columns) {
            continue;
        }
        // A record's versions seldom meet in an excerpt.
        let latest = advice.order_by.iter().map(|it| &it.column).find(|column| !key.columns.contains(column));
        let keep_latest = |column: &String| best_row(any_row(key.columns.clone()), vec![largest_first(column.clone())]);
        key.keep_latest = key.keep_latest.take().or_else(|| latest.map(keep_latest));
        if exact && counted < COUNTED_KEYS && table.are_light(&columns) {
            counted += 1;
            key.duplicate_rows_in_table = Some(duplicates(&table.trial_key_ids(&KeySpec::exact(columns)).await?));
        }
        advice.keys.push(key);
    }
    Ok(advice)
}
