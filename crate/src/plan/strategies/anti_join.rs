use std::rc::Rc;

use super::Strategy;
use super::form::{Control, Form, Need, Preset};
use crate::error::{OtherTable, RecipeError, Result};
use crate::plan::lower::Bound;
use crate::plan::recipe::{Recipe, WindowFunction};
use crate::plan::{ProcessedIds, Step};
use crate::table::Table;
use crate::values::interval;

const ONE_ROW: Preset = Preset::new("the first row", r#"{ "dedupeNew": true }"#).noted("one row per new key");

pub static STRATEGY: Strategy = Strategy {
    name: "antiJoin",
    form: Form {
        label: "anti-join",
        summary: "Drops the rows whose key was already processed.",
        ordering: Need::Optional,
        watermark: Need::Unused,
        processed: Need::Required("An anti-join needs a second table, of the ids that were already processed."),
        controls: &[
            Control::Choice {
                label: "Of a new key, keep",
                options: &[
                    Preset::new("every row", r#"{ "dedupeNew": false }"#),
                    ONE_ROW,
                    Preset { label: "the best row", ordered: true, ..ONE_ROW },
                ],
            },
            Control::Toggle { label: "Null matches null", setting: "nullSafe" },
            Control::Interval { label: "Retention", setting: "retention", initial: None, unset: Some("for ever") },
        ],
        ..Form::PLAIN
    },
    resolve,
    lower,
};

fn resolve(given: Recipe, shared: Recipe) -> Recipe {
    let dedupe_new = given.dedupe_new.unwrap_or(false);
    Recipe {
        order_by: shared.order_by.filter(|_| dedupe_new),
        processed_keys: given.processed_keys,
        null_safe: Some(given.null_safe.unwrap_or(false)),
        dedupe_new: Some(dedupe_new),
        retention: given.retention.filter(|_| given.stream.is_some()),
        ..shared
    }
}

fn lower(bound: Bound) -> Result<Vec<Step>> {
    let processed = bound.processed.clone().map(|ids| paired(&bound, ids)).transpose()?;
    let Bound { recipe, key, order, .. } = bound;
    let retention = recipe.retention.as_deref().map(|text| interval::parse("retention", text)).transpose()?;
    if retention.is_some() && recipe.stream.as_ref().is_some_and(|stream| stream.event_time.is_none()) {
        let why =
            "A retention counts from event time. Choose the stream's event-time column, or leave the retention out.";
        return Err(RecipeError::Strategy(why).at("retention"));
    }
    let null_safe = recipe.null_safe == Some(true);
    let mut steps = vec![Step::AntiJoin { key: key.clone(), processed, null_safe, retention }];
    steps.extend((recipe.dedupe_new == Some(true)).then_some(match order.is_empty() {
        true => Step::DropDuplicates { key, within_watermark: false },
        false => Step::Rank { key, order, function: WindowFunction::RowNumber },
    }));
    Ok(steps)
}

fn paired(Bound { recipe, table, key, .. }: &Bound, ids: Rc<Table>) -> Result<ProcessedIds> {
    let own_names = || key.columns.iter().map(|&column| table.fields[column].name.clone()).collect();
    // A bare list of ids has no name to match, on whichever side it is.
    let by_position = ids.is_bare_list() || table.is_bare_list() && ids.own_columns().len() == 1;
    let default_names = || if by_position { Vec::new() } else { own_names() };
    let names: Vec<String> = recipe.processed_keys.clone().unwrap_or_else(default_names);
    let columns =
        (ids.find_keys(&names)).map_err(|error| error.in_table(OtherTable::Processed).in_setting("processedKeys"))?;
    if columns.len() != key.columns.len() {
        let (keys, processed) = (key.columns.len(), columns.len());
        return Err(RecipeError::UnpairedProcessedKeys { keys, processed }.at("processedKeys"));
    }
    Ok(ProcessedIds { table: ids, columns })
}
