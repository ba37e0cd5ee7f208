//! What surrounds a query in Spark SQL: a whole script that reads, runs and writes, or a snippet's opening lines.

use super::expr::backticked;
use super::reader::{session_settings, sql_setting};
use super::source::Source;
use super::template::{fill, stacked};
use super::{Code, refusal};
use crate::error::Result;
use crate::table::Table;
use crate::words::quoted;

const JOB: &str = include_str!("templates/job.sql");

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
pub fn is_unsafe_name(name: &str) -> bool {
    name.contains(|c: char| c.is_control() || ";'\"\\".contains(c))
        || ["${", "--", "/*"].iter().any(|mark| name.contains(mark))
}

pub fn check_names<'a>(code: &str, tables: impl IntoIterator<Item = &'a Table>) -> Result<()> {
    // Templates indent the lines of a name with line breaks, so only its first is looked for.
    let is_used = |name: &str| code.contains(backticked(name).lines().next().unwrap_or_default());
    let mut names = tables.into_iter().flat_map(|table| &table.fields).map(|field| &field.name);
    names.find(|name| is_unsafe_name(name) && is_used(name)).map_or(Ok(()), |name| {
        Err(refusal(format!(
            "A Spark SQL script can't safely hold the column name {}. Use PySpark, or rename the column.",
            quoted(name)
        )))
    })
}
