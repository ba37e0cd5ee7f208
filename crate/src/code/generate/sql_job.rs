//! What surrounds a query in Spark SQL: a whole script that reads, runs and writes, or a snippet's opening lines.

use super::Code;
use super::expr::backticked;
use super::session::Session;
use super::source::Inputs;
use super::template::{fill, stacked};
use crate::error::{JobError, Result};
use crate::table::Origin;

const JOB: &str = include_str!("templates/job.sql");

pub fn snippet(query: &str, session: &Session) -> Result<Code> {
    check_names(query, session)?;
    Ok(Code::snippet(stacked(&[session.sql(), format!("{query};\n")], "\n\n")))
}

pub fn job(name: &str, query: &str, inputs: &Inputs) -> Result<Code> {
    let Inputs { input, processed, session } = inputs;
    let (mut notices, mut views) = (vec![input.notice("INPUT")], vec![input.sql_view("df", "${input}")]);
    if let Some(source) = processed {
        notices.push(source.notice("PATH"));
        views.push(source.sql_view("processed", "${processed}"));
    }
    let text = fill(
        JOB,
        &[
            ("processed", if processed.is_some() { " -d processed=PATH" } else { "" }),
            ("notices", &commented(&notices)),
            ("settings", &session.sql()),
            ("views", &views.join("\n\n")),
            ("name", name),
            ("query", query),
        ],
    );
    check_names(&stacked(&[&*views.concat(), query], "\n"), session)?;
    Ok(Code::job(text + "\n", inputs))
}

pub fn commented(notices: &[String]) -> String {
    Vec::from_iter(stacked(notices, "\n").lines().map(|line| format!("-- {line}"))).join("\n")
}

/// Before parsing, Spark expands `${…}`, and its shell cuts a script at lines and semicolons by the quotes alone. A
/// name, unlike a string, has no escapes to hide those behind.
pub fn is_unsafe_name(name: &str) -> bool {
    name.contains(|c: char| c.is_control() || ";'\"\\".contains(c))
        || ["${", "--", "/*"].iter().any(|mark| name.contains(mark))
}

pub fn check_names(code: &str, session: &Session) -> Result<()> {
    // Templates indent the lines of a name with line breaks, so only its first is looked for.
    let is_used = |name: &str| code.contains(backticked(name).lines().next().unwrap_or_default());
    let mut names = session.fields().flat_map(|field| match &field.origin {
        Origin::Path { members, .. } => &members[..],
        _ => std::slice::from_ref(&field.name),
    });
    let unsafe_name = names.find(|name| is_unsafe_name(name) && is_used(name));
    unsafe_name.map_or(Ok(()), |name| Err(JobError::UnsafeSqlName(name.clone()).into()))
}
