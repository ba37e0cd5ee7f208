use super::Strategy;
use super::form::{Form, Need, Support};
use crate::plan::Step;
use crate::plan::lower::Bound;
use crate::plan::recipe::WindowFunction;

pub static STRATEGY: Strategy = Strategy {
    name: "fillGaps",
    form: Form {
        label: "fillGaps",
        summary: "Keeps the best row of each key, and fills its nulls from the key's other rows, best first.",
        stream: Support::Refused(
            "fillGaps needs a window over all of a key's rows, which Spark doesn't allow on a stream. Run it as a \
             batch, or use mapGroupsWithState with keep \"latest\".",
        ),
        ordering: Need::Required("fillGaps needs an ordering, to know which row is best. Add a column to orderBy."),
        ..Form::PLAIN
    },
    resolve: |_, shared| shared,
    lower: |Bound { key, order, .. }| {
        let fill = Step::Fill { key: key.clone(), order: order.clone() };
        Ok(vec![fill, Step::Rank { key, order, function: WindowFunction::RowNumber }])
    },
};
