use super::Strategy;
use super::form::Form;
use crate::plan::Step;

pub static STRATEGY: Strategy = Strategy {
    name: "dropDuplicates",
    form: Form { label: "dropDuplicates", summary: "Keeps any one row of each key.", ..Form::PLAIN },
    resolve: |_, shared| shared,
    lower: |bound| Ok(vec![Step::DropDuplicates { key: bound.key, within_watermark: false }]),
};
