//! The batch strategies in Spark SQL, over the views `df` and `processed`.

use super::expr::{Expr, backticked, sql_list};
use super::plan::Plan;
use super::reader::{session_settings, sql_setting};
use super::source::{Mode, Source};
use super::template::{fill, stacked};
use super::{Code, CodeForm, refusal};
use crate::error::Result;
use crate::plan::recipe::{Strategy, WindowFunction};
use crate::table::Table;
use crate::words::quoted;

const JOB: &str = include_str!("templates/job.sql");
const WINDOW: &str = include_str!("templates/window.sql");

pub async fn code(plan: &Plan<'_>, form: CodeForm) -> Result<Code> {
    let query = query(plan);
    if form == CodeForm::Snippet {
        return snippet(&query, plan.tables());
    }
    let input = (plan.input(Mode::Sql).await?, &*plan.run.job.table);
    job("deduplicated", &query, input, plan.processed(Mode::Sql).await?)
}

pub fn snippet<'a>(query: &str, tables: impl IntoIterator<Item = &'a Table>) -> Result<Code> {
    check_names(query, tables)?;
    Ok(Code::snippet(format!("{query};\n")))
}

pub fn job(name: &str, query: &str, input: (Source, &Table), processed: Option<(Source, &Table)>) -> Result<Code> {
    let tables = || [input.1].into_iter().chain(processed.as_ref().map(|(_, table)| *table));
    let (mut notices, mut views) = (vec![input.0.notice("INPUT")], vec![input.0.sql_view("df", "input", input.1)]);
    if let Some((source, table)) = &processed {
        notices.push(source.notice("PATH"));
        views.push(source.sql_view("processed", "processed", table));
    }
    let notices = Vec::from_iter(stacked(&notices, "\n").lines().map(|line| format!("-- {line}")));
    let text = fill(
        JOB,
        &[
            ("processed", if processed.is_some() { " -d processed=PATH" } else { "" }),
            ("notices", &notices.join("\n")),
            ("settings", &Vec::from_iter(session_settings(tables()).iter().map(sql_setting)).join("\n")),
            ("views", &views.join("\n\n")),
            ("name", name),
            ("query", query),
        ],
    );
    check_names(&stacked(&[&*views.concat(), query], "\n"), tables())?;
    Ok(Code::job(text + "\n", &input.0, processed.as_ref().map(|(source, _)| source)))
}

/// Before parsing, Spark expands `${…}`, and its shell cuts a script at lines and semicolons by the quotes alone. A
/// name, unlike a string, has no escapes to hide those behind.
fn check_names<'a>(code: &str, tables: impl IntoIterator<Item = &'a Table>) -> Result<()> {
    let is_unsafe = |name: &str| {
        name.contains(|c: char| c.is_control() || ";'\"\\".contains(c))
            || ["${", "--", "/*"].iter().any(|mark| name.contains(mark))
    };
    // Templates indent the lines of a name with line breaks, so only its first is looked for.
    let is_used = |name: &str| code.contains(backticked(name).lines().next().unwrap_or_default());
    let mut names = tables.into_iter().flat_map(|table| &table.fields).map(|field| &field.name);
    names.find(|name| is_unsafe(name) && is_used(name)).map_or(Ok(()), |name| {
        Err(refusal(format!(
            "A Spark SQL script can't safely hold the column name {}. Use PySpark, or rename the column.",
            quoted(name)
        )))
    })
}

fn query(plan: &Plan) -> String {
    let recipe = &plan.run.job.recipe;
    let from = match recipe.strategy {
        Strategy::AntiJoin => {
            let conditions = Vec::from_iter(plan.join.iter().map(|condition| &*condition.sql));
            format!("df\nLEFT ANTI JOIN processed ON {}", conditions.join("\n  AND "))
        }
        _ => "df".into(),
    };
    let keys = sql_list(&plan.keys);
    match recipe.strategy {
        Strategy::AntiJoin if recipe.dedupe_new != Some(true) => format!("SELECT * FROM {from}"),
        Strategy::GroupByFirst => {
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
