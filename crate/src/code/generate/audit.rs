//! The replay audit in Spark.

use std::rc::Rc;

use super::columns::{Columns, check_keys};
use super::expr::{Expr, sql_list};
use super::session::Session;
use super::source::{Inputs, Mode};
use super::template::{fill, returning, wrapped};
use super::{Code, CodeForm, CodeOptions, Language, StreamSource, python_job, sql_job};
use crate::engine::batch::audit::AuditOptions;
use crate::error::{JobError, Result};
use crate::table::Table;
use crate::table::keys::KeySpec;
use crate::table::unused_name;

const JOB: &str = include_str!("templates/audit.py");
const QUERY: &str = include_str!("templates/audit.sql");

pub async fn audit_code(
    table: &Rc<Table>,
    audit: &AuditOptions,
    language: Language,
    options: CodeOptions,
) -> Result<Code> {
    if !matches!(options.form, CodeForm::Job | CodeForm::Snippet) || options.source == StreamSource::Kafka {
        return Err(JobError::AuditForm.into());
    }
    let (by, keys) = (table.find_all(&audit.by)?, table.find_keys(&audit.keys)?);
    let read = KeySpec::exact([&by[..], &keys].concat());
    check_keys(table, &read).await?;
    let (columns, session) = (Columns::new(table).inlining(), Session::of_tables(vec![table.clone()]));
    let (shown, by, keys) = (columns.named_cells(&by).await?, columns.cells(&by).await?, columns.cells(&keys).await?);
    let all_present = |columns: &[Expr]| Expr::joined("&", &Vec::from_iter(columns.iter().map(Expr::is_not_null)));
    let keyed = all_present(&keys);
    let [deliveries, unique, replays, unkeyed] =
        ["deliveries", "unique_events", "replays", "unkeyed_rows"].map(|name| unused_name(table, name));

    if language == Language::Sql {
        let (groups, grouping) = match by.is_empty() {
            true => Default::default(),
            false => (sql_list(&shown) + ",", format!("\nWHERE {}\nGROUP BY {}", all_present(&by).sql, sql_list(&by))),
        };
        let query = fill(
            QUERY,
            &[
                ("groups", &groups),
                ("keys", &sql_list(&keys)),
                ("keyed", &keyed.sql),
                ("grouping", &grouping),
                ("deliveries", &deliveries),
                ("unique", &unique),
                ("replays", &replays),
                ("unkeyed", &unkeyed),
            ],
        );
        return match options.form {
            CodeForm::Snippet => sql_job::snippet(&query, &session),
            _ => sql_job::job("audit", &query, &Inputs::of_table(table, &read.columns, Mode::Sql).await?),
        };
    }

    let mut lines = vec![
        format!("keyed = {}", keyed.python),
        wrapped("unique = F.count_distinct(", keys.iter().map(Expr::argument), ")"),
    ];
    if !by.is_empty() {
        lines.push(format!("df = df.where({})", all_present(&by).python));
    }
    let counts = [
        format!("F.count(\"*\").alias(\"{deliveries}\")"),
        format!("unique.alias(\"{unique}\")"),
        format!("(F.count_if(keyed) - unique).alias(\"{replays}\")"),
        format!("F.count_if(~keyed).alias(\"{unkeyed}\")"),
    ];
    lines.push(wrapped("groups = df.groupBy(", shown.iter().map(Expr::argument), ")"));
    lines.push(wrapped("df = groups.agg(", counts, ")"));
    if options.form == CodeForm::Snippet {
        return Ok(python_job::snippet(&lines.join("\n"), &session));
    }
    let inputs = Inputs::of_table(table, &read.columns, Mode::Batch).await?;
    let (notices, read) = (inputs.input.notice("INPUT"), inputs.input.batch_function("read"));
    let text = python_job::program(
        JOB,
        &inputs.session,
        &[("notices", &notices), ("read", &read), ("body", &returning(&lines))],
    );
    Ok(Code::job(text, &inputs))
}
