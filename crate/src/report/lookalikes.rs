//! Keys that Spark keeps apart, though people would take them for the same.

use std::borrow::Cow;

use serde::Serialize;
use ts_rs::TS;

use crate::error::Result;
use crate::table::Table;
use crate::table::column::{ColumnRef, ColumnType, Picked, respelled};
use crate::table::keys::{KeyIds, KeySpec};
use crate::unicode::nfc;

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
    let keys = table.key_ids(spec).await?;
    let first_rows = std::rc::Rc::new(Vec::from_iter(
        keys.first_rows.iter().copied().filter(|&row| table.is_in_scope(row as usize)),
    ));
    let loosened = |(cells, &column): (ColumnRef, &usize)| {
        let cells = if table.fields[column].kind == ColumnType::Text { respelled(&cells, loosen) } else { cells };
        Picked::of(cells, &first_rows)
    };
    let columns: Vec<ColumnRef> = spec.cells(table).await?.into_iter().zip(&spec.columns).map(loosened).collect();
    let loose = KeyIds::of(&columns, keys.distinct()).await;
    let first_of = |key: usize| loose.first_rows[loose.of_row(key)] as usize;
    let merged = (0..keys.distinct()).find(|&key| first_of(key) != key);
    Ok(Lookalikes {
        keys: keys.distinct() - loose.count(),
        example: merged.map(|key| [first_rows[first_of(key)], first_rows[key]]),
    })
}

pub fn loosen(text: Cow<'_, str>) -> Cow<'_, str> {
    if !text.is_ascii() {
        return Cow::Owned(nfc(&text.trim().to_lowercase()));
    }
    let is_loose = text.trim().len() == text.len() && !text.bytes().any(|byte| byte.is_ascii_uppercase());
    if is_loose { text } else { Cow::Owned(text.trim().to_ascii_lowercase()) }
}
