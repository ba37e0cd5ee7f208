use super::Strategy;
use super::form::{Form, Support};
use crate::plan::Step;

pub static STRATEGY: Strategy = Strategy {
    name: "groupByFirst",
    form: Form {
        label: "groupBy + first",
        summary: "Keeps a key's first row, and emits it again in each batch that holds the key.",
        batch: Support::Allowed,
        ..Form::PLAIN
    },
    resolve: |_, shared| shared,
    lower: |bound| Ok(vec![Step::First { key: bound.key }]),
};
