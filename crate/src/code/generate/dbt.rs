//! A plan's steps as a dbt model, with the test that its key is unique.

use super::expr::{Expr, python_string, sql_list};
use super::session::Session;
use super::source::Inputs;
use super::sql::{Ranks, Steps};
use super::template::fill;
use super::terms::Terms;
use super::{Code, sql_job};
use crate::error::Result;
use crate::plan::Step;
use crate::plan::recipe::WindowFunction;

const MODEL: &str = include_str!("templates/dbt_model.sql");
const TEST: &str = include_str!("templates/dbt_test.sql");
const OF_MODELS: &str = "models/deduplicated.sql. Point each ref at your own model, with CSV and JSON columns as text.";
const OF_FOLDER: &str = "models/deduplicated.sql. Run it with: dbt build --vars 'input: INPUT'";
/// Stands for the folder's path until `as_jinja`.
const FOLDER: &str = "\u{1}";

pub async fn model(terms: &Terms<'_>) -> Result<Code> {
    let query = Steps::all(terms, Ranks::Qualify).await?;
    let session = &terms.session().await.for_job();
    let test = uniqueness_test(terms, session).await?;
    let inputs = [("df", "input"), ("processed", "processed")].into_iter().take(1 + usize::from(terms.has_processed()));
    let folder = Inputs::of_folder(terms.run).await.map(|inputs| inputs.input);
    let inputs = inputs.skip(folder.is_some().into());
    let inputs =
        Vec::from_iter(inputs.map(|(name, model)| (name.into(), format!("SELECT * FROM {}", reference(model)))));
    let (mut hooks, mut usage) = (session.sql() + "\n", vec![OF_MODELS.into()]);
    if let Some(source) = folder {
        hooks += &as_jinja(session, &source.sql_view("df", FOLDER))?;
        usage = vec![OF_FOLDER.into(), source.notice("INPUT")];
        usage.extend(terms.has_processed().then(|| "Point the ref at your own model.".into()));
    }
    let hooks = hooks.split(";\n").map(|hook| hook.trim().trim_end_matches(';')).filter(|hook| !hook.is_empty());
    let hooks = Vec::from_iter(hooks.map(|hook| python_string(hook) + ","));
    let no_test = "-- There is no uniqueness test, since this strategy can keep several rows of a key.";
    let values = [
        ("usage", &*sql_job::commented(&usage)),
        ("hooks", &*hooks.join("\n")),
        ("no_test", if test.is_some() { "" } else { no_test }),
        ("query", &as_jinja(session, &query.text(&inputs))?),
    ];
    Ok(Code { test, ..Code::snippet(fill(MODEL, &values) + "\n") })
}

/// Finds the keys that the model's table has twice, unless the plan allows that.
async fn uniqueness_test(terms: &Terms<'_>, session: &Session) -> Result<Option<String>> {
    let (mut steps, mut unique, mut keyed) =
        (Steps::new(terms, Ranks::Qualify, &reference("deduplicated")), None, None);
    for step in &terms.plan.steps {
        match step {
            Step::Compute { .. } => steps.add(step).await?,
            Step::PassNullKeys { key } => keyed = Some(terms.has_key(key).await?.sql),
            Step::DropDuplicates { key, .. }
            | Step::Rank { key, function: WindowFunction::RowNumber, .. }
            | Step::Fill { key, .. }
            | Step::First { key } => unique = Some(key),
            Step::Rank { function: WindowFunction::Rank, .. }
            | Step::Filter { .. }
            | Step::Watermark { .. }
            | Step::AntiJoin { .. }
            | Step::KeyedState { .. }
            | Step::Delete { .. } => {}
        }
    }
    let Some(key) = unique else { return Ok(None) };
    let key = terms.columns.key(key).await?;
    let named = |(index, part): (usize, &Expr)| match part.column {
        Some(_) => part.sql.clone(),
        None => format!("{} AS {}", part.sql, terms.spare(&format!("_key_{index}"))),
    };
    steps.select(key.iter().enumerate().map(named).chain([format!("count(*) AS {}", terms.spare("copies"))]).collect());
    steps.query.conditions.extend(keyed);
    steps.query.ending = format!("GROUP BY {}\nHAVING count(*) > 1", sql_list(&key));
    Ok(Some(fill(TEST, &[("query", &as_jinja(session, &steps.query.text(&[]))?)]) + "\n"))
}

/// Stands for `ref` until `as_jinja`. No name or literal holds a control character.
fn reference(model: &str) -> String {
    format!("\u{2}{model}\u{3}")
}

/// Jinja that renders as this query, whatever braces its names and literals hold.
fn as_jinja(session: &Session, query: &str) -> Result<String> {
    sql_job::check_names(query, session)?;
    let (mut jinja, mut chars) = (String::new(), query.chars().peekable());
    while let Some(c) = chars.next() {
        match c {
            '{' if matches!(chars.peek(), Some('{' | '%' | '#')) => jinja += "{{ '{' }}",
            '\u{1}' => jinja += "{{ var('input') }}",
            '\u{2}' => jinja += "{{ ref('",
            '\u{3}' => jinja += "') }}",
            _ => jinja.push(c),
        }
    }
    Ok(jinja)
}
