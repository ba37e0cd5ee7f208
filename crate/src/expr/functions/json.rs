//! JSON that is held as text.

use super::Function;
use super::Operands::Written;
use super::call::{Bound, Call};
use super::text::{TEXT, count};
use crate::expr::datum::Datum::{self, Null};
use crate::expr::datum::{Outcome, Row};
use crate::expr::json::{self, Json};
use crate::expr::mistake::{Checked, Mistake, Problem};
use crate::expr::sql::parse_type;
use crate::expr::types::Type;

pub const FUNCTIONS: &[Function] = &[
    Function::new("get_json_object(json, path)", "The text at a path such as '$.items[0].sku', or null.", |call| {
        let call = call.takes(&[TEXT])?;
        let path = call.prepared(1, steps)?;
        call.gives(TEXT, move |row| path.get(row)?.as_deref().map_or(Ok(Null), |path| get(row, path)))
    })
    .on(Written),
    Function::new(
        "from_json(json, schema)",
        "Parsed with a schema such as 'id BIGINT, tags ARRAY<STRING>'.",
        from_json,
    )
    .on(Written),
    Function::new("json_array_length(json)", "How many items a JSON array has, or null.", |call| {
        call.takes(&[TEXT])?.gives(Type::Int, |row| match strict_json(row)?.map(Json::parse) {
            Some(Json::Array(items)) => Ok(count(items.len())),
            _ => Ok(Null),
        })
    })
    .on(Written),
];

enum Step {
    Member(String),
    Item(usize),
}

/// `None` for a path that Spark can't read, which finds nothing.
fn steps(path: &str) -> Checked<Option<Vec<Step>>> {
    if [".*", "[*]", "['*']", ".."].iter().any(|wildcard| path.contains(wildcard)) {
        return Err(Mistake::unsupported("A JSON path with a wildcard"));
    }
    let read = || {
        let (mut steps, mut rest) = (Vec::new(), path.strip_prefix('$')?);
        while !rest.is_empty() {
            let (name, after) = if let Some(name) = rest.strip_prefix('.') {
                name.split_at(name.find(['.', '[']).unwrap_or(name.len()))
            } else if let Some(name) = rest.strip_prefix("['") {
                name.split_once("']").filter(|(name, _)| !name.contains('\''))?
            } else {
                let (index, after) = rest.strip_prefix('[')?.split_once(']')?;
                steps.push(Step::Item(index.parse().ok().filter(|_| !index.starts_with('+'))?));
                rest = after;
                continue;
            };
            steps.push(Step::Member(Some(name.trim_start()).filter(|name| !name.is_empty())?.into()));
            rest = after;
        }
        Some(steps)
    };
    Ok(read())
}

/// Of these functions, only `from_json` takes NaN and Infinity.
fn strict_json<'a>(row: Row<'_, 'a>) -> Result<Option<&'a str>, Problem> {
    let may_be_lax = |raw: &str| raw.contains("NaN") || raw.contains("Infinity");
    let is_strict = |raw: &&str| !may_be_lax(raw) || serde_json::from_str::<serde::de::IgnoredAny>(raw).is_ok();
    Ok(Json::first_in(row[0].text())?.filter(is_strict))
}

fn get<'a>(row: Row<'_, 'a>, path: &[Step]) -> Outcome<'a> {
    let Some(raw) = strict_json(row)?.and_then(|raw| follow(raw, path)) else { return Ok(Null) };
    match Json::parse(raw) {
        Json::Text(text) => row.new_text(&text),
        _ => row.new_text(&json::rewritten(raw, 0)?),
    }
}

/// Of repeated names, the first that leads somewhere counts. A member that is null leads nowhere.
fn follow<'a>(raw: &'a str, path: &[Step]) -> Option<&'a str> {
    let Some((step, rest)) = path.split_first() else { return Some(raw) };
    match (Json::parse(raw), step) {
        (Json::Array(items), Step::Item(index)) => follow(items.get(*index)?, rest),
        (Json::Object(members), Step::Member(name)) => members
            .into_iter()
            .filter(|(own, raw)| own == name && *raw != "null")
            .find_map(|(_, raw)| follow(raw, rest)),
        _ => None,
    }
}

fn from_json(call: Call) -> Bound {
    let call = call.takes(&[TEXT])?;
    let schema = parse_type(&call.constant_text(1)?)?;
    let is_unread = |part: &Type| match part {
        Type::Map(entry) => entry[0] != TEXT,
        other => matches!(other, Type::Null | Type::Binary | Type::Interval(..)),
    };
    if !schema.is_nested() || schema.contains(&is_unread) {
        return Err(Mistake::unsupported(format!("from_json to {schema}")));
    }
    call.gives(schema.clone(), move |row| {
        let (text, raw) = (row[0].text(), Json::first_in(row[0].text())?);
        let read = match (raw, &schema) {
            _ if text.trim_ascii().is_empty() => Ok(Null),
            (Some(raw), Type::Array(item)) if raw.starts_with('{') && matches!(**item, Type::Struct(_)) => {
                json::read(raw, item, row.arena).and_then(|only| row.new_list(&[only]))
            }
            (Some(raw), _) if raw != "null" => json::read(raw, &schema, row.arena),
            _ => Err(json::MISFIT),
        };
        match (read, &schema) {
            (Err(Problem::Fails(_)), Type::Struct(members)) => row.new_list(&vec![Datum::Null; members.len()]),
            (Err(Problem::Fails(_)), _) => Ok(Null),
            (read, _) => read,
        }
    })
}
