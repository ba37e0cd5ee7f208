//! A plan's steps as a `MERGE`, which applies each run's surviving rows to a table that holds the current ones.

use super::columns::Columns;
use super::expr::{Expr, backticked};
use super::query::Query;
use super::source::Inputs;
use super::sql::{Ranks, Steps};
use super::template::fill;
use super::terms::{Order, Terms};
use super::{Code, sql_job};
use crate::error::{CodeError, Result};
use crate::plan::Step;
use crate::plan::recipe::WindowFunction;
use crate::read::paths;
use crate::table::{Field, Origin};

const MERGE: &str = include_str!("templates/merge.sql");

pub async fn statements(terms: &Terms<'_>) -> Result<Code> {
    let mut steps = Steps::new(terms, Ranks::Column, "df");
    let (mut key, mut order, mut is_delete, mut equals) = (Vec::new(), Vec::new(), None, "<=>");
    for step in &terms.plan.steps {
        match step {
            Step::Filter { .. } | Step::Compute { .. } => {}
            Step::PassNullKeys { .. } => equals = "=",
            Step::DropDuplicates { key: spec, .. } | Step::First { key: spec } => key = terms.columns.key(spec).await?,
            Step::Rank { key: spec, order: by, function: WindowFunction::RowNumber } => {
                (key, order) = (terms.columns.key(spec).await?, terms.order(by).await?);
            }
            Step::Delete { condition } => {
                is_delete = Some(terms.expression(condition).await?.sql);
                continue;
            }
            Step::Rank { function: WindowFunction::Rank, .. } => return Err(CodeError::MergeOfTies.into()),
            Step::Fill { .. } => return Err(CodeError::MergeOfFilledRows.into()),
            Step::AntiJoin { .. } => return Err(CodeError::MergeWithProcessedIds.into()),
            Step::Watermark { .. } | Step::KeyedState { .. } => return Err(CodeError::StreamInSql.into()),
        }
        steps.add(step).await?;
    }
    steps.rejoin();

    let mut target = Target::of(terms).await?;
    let same_key = target.hold("_key", key).into_iter().map(|name| format!("target.{name} {equals} changes.{name}"));
    let order_names = target.hold("_order", order.iter().map(|term| term.value.clone()).collect());
    let mut empty = Query::on("changes");
    empty.columns = target.columns.iter().map(|(name, _)| backticked(name)).collect();
    empty.conditions.push("false".into());
    let flag = is_delete
        .map(|condition| target.hold("_is_delete", vec![Expr::of_sql(format!("({condition}) IS TRUE"))]).concat());
    steps.select(target.select_list());

    let mut matched = Vec::new();
    if let Some(is_newer) = is_newer(&order, &order_names) {
        matched
            .extend(flag.iter().map(|flag| format!("WHEN MATCHED AND {is_newer}\n  AND changes.{flag} THEN DELETE")));
        matched.push(format!("WHEN MATCHED AND {is_newer} THEN UPDATE SET *"));
    }
    let values = [
        ("changes", steps.query.text(&[])),
        ("empty", empty.select()),
        ("same_key", Vec::from_iter(same_key).join("\n  AND ")),
        ("matched", matched.join("\n")),
        ("is_live", flag.map(|flag| format!(" AND NOT changes.{flag}")).unwrap_or_default()),
    ];
    let merge = fill(MERGE, &values.each_ref().map(|(name, value)| (*name, &**value)));
    let Some(Inputs { input, session, .. }) = Inputs::of_folder(terms.run).await else {
        return sql_job::snippet(&merge, &terms.session().await);
    };
    let usage = sql_job::commented(&["spark-sql -d input=INPUT -f merge.sql".into(), input.notice("INPUT")]);
    sql_job::snippet(&format!("{usage}\n{}\n\n{merge}", input.sql_view("df", "${input}")), &session)
}

/// Whether the change comes before the target's row in the ordering. Of two that tie, the earlier stays.
fn is_newer(order: &[Order], names: &[String]) -> Option<String> {
    order.iter().zip(names).rev().fold(None, |rest, (term, name)| {
        let (change, held) = (format!("changes.{name}"), format!("target.{name}"));
        let sign = if term.descending { ">" } else { "<" };
        let (null, value) = if term.nulls_first { (&change, &held) } else { (&held, &change) };
        let tie = rest.map(|rest| format!("\n  OR {change} <=> {held} AND {rest}")).unwrap_or_default();
        Some(format!("({change} {sign} {held}\n  OR {null} IS NULL AND {value} IS NOT NULL{tie})"))
    })
}

/// The target's columns, each with its value in a change.
struct Target {
    columns: Vec<(String, Expr)>,
}

impl Target {
    /// A change log's `after` image, or else the file's own columns.
    async fn of(terms: &Terms<'_>) -> Result<Self> {
        let table = &terms.plan.table;
        let has = |name: &str| table.fields.iter().any(|field| field.name == name);
        let is_image = |field: &Field| {
            let envelope = field.name.strip_suffix("after").filter(|start| start.is_empty() || start.ends_with('.'));
            envelope.is_some_and(|start| has(&format!("{start}op")))
        };
        let mut columns = Vec::new();
        if let Some(image) = table.fields.iter().position(is_image) {
            let (table, members) = paths::members(table, image).await;
            for column in members {
                if let Origin::Path { members, .. } = &table.fields[column].origin {
                    columns.push((members[members.len() - 1].clone(), Columns::new(&table).cell(column).await?));
                }
            }
        }
        if columns.is_empty() {
            columns.extend(terms.stored_names().map(|name| (name.into(), Expr::column(name))));
        }
        Ok(Self { columns })
    }

    /// The names under which the target has these values. It gains those that it lacks, since later runs compare them.
    fn hold(&mut self, stem: &str, values: Vec<Expr>) -> Vec<String> {
        let mut name_of = |value: Expr| {
            if let Some((name, _)) = self.columns.iter().find(|(_, held)| held.sql == value.sql) {
                return backticked(name);
            }
            let is_free = |name: &String| !self.columns.iter().any(|(taken, _)| taken.eq_ignore_ascii_case(name));
            let mut names = [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
            let name = names.find(is_free).expect("numbers don't run out");
            self.columns.push((name.clone(), value));
            backticked(&name)
        };
        values.into_iter().map(&mut name_of).collect()
    }

    fn select_list(&self) -> Vec<String> {
        let item = |(name, value): &(String, Expr)| match value.column.as_ref() == Some(name) {
            true => value.sql.clone(),
            false => format!("{} AS {}", value.sql, backticked(name)),
        };
        self.columns.iter().map(item).collect()
    }
}
