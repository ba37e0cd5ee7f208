//! Keys that Spark keeps apart, though people would take them for the same.

use std::borrow::Cow;

use serde::Serialize;
use ts_rs::TS;

use crate::error::Result;
use crate::table::Table;
use crate::table::cache::Cache;
use crate::table::column::{ColumnRef, ColumnType, respelled};
use crate::table::keys::KeySpec;
use crate::unicode::nfc;
use crate::values::trimmed;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Lookalikes {
    /// How many keys would merge into others if outer spaces, letter case and Unicode form were ignored.
    pub keys: usize,
    /// Two rows with such keys.
    pub example: Option<[u32; 2]>,
}

pub async fn lookalikes(table: &Table, spec: &KeySpec) -> Result<Lookalikes> {
    if spec.columns.iter().all(|&column| table.fields[column].kind != ColumnType::Text) {
        return Ok(Lookalikes { keys: 0, example: None });
    }
    // Every view asks, and for each result, of which several may have this key.
    let known: &Cache<KeySpec, Lookalikes> = table.owner(&spec.columns).cache();
    Ok((*known.get_or_make(spec.clone(), async || count(table, spec).await).await?).clone())
}

async fn count(table: &Table, spec: &KeySpec) -> Result<Lookalikes> {
    let keys = table.key_ids(spec).await?;
    let loosened = |(cells, &column): (ColumnRef, &usize)| {
        if table.fields[column].kind == ColumnType::Text { respelled(&cells, loosen) } else { cells }
    };
    let columns: Vec<ColumnRef> = spec.cells(table).await?.into_iter().zip(&spec.columns).map(loosened).collect();
    let merged = table.repeats_among(&columns, keys.first_rows.clone()).await;
    Ok(Lookalikes { keys: merged.len(), example: merged.first().map(|&[row, first]| [first, row]) })
}

pub fn loosen(text: Cow<'_, str>) -> Cow<'_, str> {
    match trimmed(&text) {
        inner if inner.len() == text.len() && !inner.bytes().any(|byte| matches!(byte, b'A'..=b'Z' | 128..)) => text,
        inner if inner.is_ascii() => Cow::Owned(inner.to_ascii_lowercase()),
        inner => Cow::Owned(nfc(&inner.to_lowercase())),
    }
}
