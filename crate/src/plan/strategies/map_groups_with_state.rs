use super::Strategy;
use super::form::{Control, Form, Need, Preset, Support};
use crate::error::{RecipeError, Result};
use crate::plan::Step;
use crate::plan::lower::Bound;
use crate::plan::recipe::Recipe;
use crate::values::interval;

pub static STRATEGY: Strategy = Strategy {
    name: "mapGroupsWithState",
    form: Form {
        label: "mapGroupsWithState",
        summary: "Keeps a key's first or latest row in state of your own, until a timeout.",
        batch: Support::Refused(
            "mapGroupsWithState needs a stream with a watermark. For a batch, use dropDuplicates or a row_number window.",
        ),
        watermark: Need::Required(
            "Spark needs a watermark for an event-time timeout in mapGroupsWithState. Choose an event-time column and \
             a delay, or use dropDuplicates.",
        ),
        controls: &[
            Control::Choice {
                label: "Keep",
                options: &[
                    Preset::new("the first row", r#"{ "keep": "first" }"#).noted("keep first"),
                    Preset::new("the latest row", r#"{ "keep": "latest" }"#).noted("keep latest"),
                ],
            },
            Control::Interval { label: "Timeout", setting: "timeout", initial: Some("30 minutes"), unset: None },
        ],
        ..Form::PLAIN
    },
    resolve: |given, shared| Recipe { keep: Some(given.keep.unwrap_or_default()), timeout: given.timeout, ..shared },
    lower,
};

fn lower(Bound { recipe, key, .. }: Bound) -> Result<Vec<Step>> {
    let lacks_timeout =
        || RecipeError::Strategy("mapGroupsWithState needs a timeout, such as \"30 minutes\".").at("timeout");
    let timeout = interval::parse("timeout", recipe.timeout.as_deref().ok_or_else(lacks_timeout)?)?;
    Ok(vec![Step::KeyedState { key, keep: recipe.keep.unwrap_or_default(), timeout }])
}
