//! The batch strategies in Spark SQL, over the views `df` and `processed`.

use super::expr::{Expr, sql_list};
use super::plan::Plan;
use super::source::Mode;
use super::template::fill;
use super::{Code, CodeForm, sql_job};
use crate::error::Result;
use crate::plan::recipe::WindowFunction;

const WINDOW: &str = include_str!("templates/window.sql");

pub async fn code(plan: &Plan<'_>, form: CodeForm) -> Result<Code> {
    let query = query(plan);
    if form == CodeForm::Snippet {
        return sql_job::snippet(&query, plan.tables());
    }
    let input = (plan.input(Mode::Sql).await?, &*plan.run.job.table);
    sql_job::job("deduplicated", &query, input, plan.processed(Mode::Sql).await?)
}

fn query(plan: &Plan) -> String {
    let recipe = &plan.run.recipe;
    let from = match recipe.strategy.name {
        "antiJoin" => {
            let conditions = Vec::from_iter(plan.join.iter().map(|condition| &*condition.sql));
            format!("df\nLEFT ANTI JOIN processed ON {}", conditions.join("\n  AND "))
        }
        _ => "df".into(),
    };
    let keys = sql_list(&plan.keys);
    match recipe.strategy.name {
        "antiJoin" if recipe.dedupe_new != Some(true) => format!("SELECT * FROM {from}"),
        "groupByFirst" => {
            let row = plan.spare("first_row");
            format!("SELECT {row}.* FROM (\n  SELECT first(struct(*)) AS {row} FROM df GROUP BY {keys}\n)")
        }
        _ if plan.order.is_empty() && plan.is_whole_row() => format!("SELECT DISTINCT * FROM {from}"),
        _ => {
            // SQL has no dropDuplicates. With nothing to order by, row_number keeps any one row.
            let order = if plan.order.is_empty() { &[Expr::number("NULL")][..] } else { &plan.order };
            let function = if recipe.function == Some(WindowFunction::Rank) { "rank" } else { "row_number" };
            let order = Vec::from_iter(order.iter().map(|term| &*term.sql)).join(",\n  ");
            let rank = plan.spare("_rank");
            fill(
                WINDOW,
                &[
                    ("caution", &plan.caution("--")),
                    (
                        "columns",
                        &sql_list(&Vec::from_iter(
                            plan.run.job.table.fields.iter().map(|field| Expr::column(&field.name)),
                        )),
                    ),
                    ("rank", &rank),
                    ("function", function),
                    ("keys", &keys),
                    ("order", &order),
                    ("from", &from),
                ],
            )
        }
    }
}
