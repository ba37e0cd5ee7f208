use super::Strategy;
use super::form::{Form, Need, Support};
use crate::plan::Step;

pub static STRATEGY: Strategy = Strategy {
    name: "dropDuplicatesWithinWatermark",
    form: Form {
        label: "dropDuplicatesWithinWatermark",
        summary: "Keeps a key's first row, and forgets the key after the delay.",
        batch: Support::Refused(
            "Spark allows dropDuplicatesWithinWatermark only on a stream with a watermark. Add a stream, or use \
             dropDuplicates.",
        ),
        watermark: Need::Required(
            "Spark needs a watermark for dropDuplicatesWithinWatermark. Choose an event-time column and a delay, or \
             use dropDuplicates.",
        ),
        ..Form::PLAIN
    },
    resolve: |_, shared| shared,
    lower: |bound| Ok(vec![Step::DropDuplicates { key: bound.key, within_watermark: true }]),
};
