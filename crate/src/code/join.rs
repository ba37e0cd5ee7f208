//! An anti-join's conditions. Where the two sides' types differ, values meet as they do in `values::casts`.

use super::expr::Expr;
use super::plan::matched;
use crate::engine::job::Job;
use crate::table::column::ColumnType;
use crate::values::casts::CommonType;

/// On the frames `df` and `processed`.
pub fn conditions(job: &Job) -> Vec<Expr> {
    let Some(processed) = &job.processed else { return Vec::new() };
    let null_safe = job.is_null_safe();
    let mut conditions = Vec::new();
    for (&left, &right) in job.key_spec.columns.iter().zip(&processed.columns) {
        let common = CommonType::without_rounding(&job.table.fields[left], &processed.table.fields[right]);
        let sides = [("df", &*job.table, left), ("processed", &*processed.table, right)];
        let cells = sides.map(|(frame, table, column)| Expr::column_of(frame, &table.fields[column].name));
        let [ours, theirs] = [0, 1].map(|side| {
            let ((_, table, column), cell) = (sides[side], cells[side].clone());
            let is_text = table.fields[column].kind == ColumnType::Text;
            match common {
                None => matched(table, column, cell, job.key_spec.matching),
                Some(CommonType::String) if is_text => matched(table, column, cell, job.key_spec.matching),
                Some(CommonType::Decimal) => without_idle_zeros(if is_text { cell } else { cell.cast("string") }),
                // Spark's own cast would fail the job on one malformed id.
                Some(to) => cell.convert(if is_text { "try_cast" } else { "cast" }, &to.name()),
            }
        });
        conditions.push(ours.equals(&theirs, null_safe));
        if null_safe && common.is_some() {
            // A failed cast gives null, which must not match a null key.
            let [ours, theirs] = cells.map(|cell| cell.through("isnull", &[]));
            conditions.push(ours.equals(&theirs, false));
        }
    }
    conditions
}

fn without_idle_zeros(text: Expr) -> Expr {
    let number = Expr::string(r"^ *(?:\+|(-))?0*(\d+)(?:(\.\d*[1-9])0*|\.0*)? *$");
    text.through("regexp_replace", &[number, Expr::string("$1$2$3")])
}
