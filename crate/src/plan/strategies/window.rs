use super::Strategy;
use super::form::{Form, Need, Preset, Support};
use crate::plan::Step;
use crate::plan::lower::Bound;
use crate::plan::recipe::Recipe;

pub static STRATEGY: Strategy = Strategy {
    name: "window",
    form: Form {
        label: "window",
        summary: "Keeps the best row of each key. rank keeps all that tie for best.",
        stream: Support::Refused(
            "Spark doesn't allow a row_number or rank window on a stream, because a better row could always come \
             later. Use mapGroupsWithState with keep \"latest\", or dropDuplicatesWithinWatermark.",
        ),
        ordering: Need::Required(
            "Spark needs an ordering for row_number and rank. Add a column to orderBy, or use dropDuplicates to keep \
             any one row.",
        ),
        variants: &[
            Preset::new("row_number", r#"{ "function": "row_number" }"#),
            Preset::new("rank", r#"{ "function": "rank" }"#),
        ],
        ..Form::PLAIN
    },
    resolve: |given, shared| Recipe { function: Some(given.function.unwrap_or_default()), ..shared },
    lower: |Bound { recipe, key, order, .. }| {
        Ok(vec![Step::Rank { key, order, function: recipe.function.unwrap_or_default() }])
    },
};
