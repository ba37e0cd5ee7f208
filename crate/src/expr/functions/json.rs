//! JSON that is held as text.

use super::call::{Bound, Call};
use super::text::{TEXT, count};
use super::to_json::to_json;
use super::{Function, Operands};
use crate::expr::datum::Datum::{self, Null};
use crate::expr::datum::{Outcome, Row};
use crate::expr::inference::json::of_shape;
use crate::expr::json::{self, Json, Rules};
use crate::expr::mistake::{Checked, Mistake, Problem};
use crate::expr::sql::parse_type;
use crate::expr::time_pattern::{TimeFormats, TimePattern};
use crate::expr::tree::Node;
use crate::expr::types::Type;
use crate::values::nested::Shape;

pub const FUNCTIONS: &[Function] = &[
    Function::new("get_json_object(json, path)", "The text at a path such as '$.items[0].sku', or null.", |call| {
        let call = call.takes_exactly(&[TEXT])?;
        let path = call.prepared(1, steps)?;
        call.gives(TEXT, move |row| path.get(row)?.as_deref().map_or(Ok(Null), |path| get(row, path)))
    })
    .on(Operands::Json),
    Function::new(
        "from_json(json, schema[, options])",
        "Parsed with a schema such as 'id BIGINT, tags ARRAY<STRING>'.",
        from_json,
    )
    .on(Operands::Json),
    Function::new("to_json(value[, options])", "A struct, a map or an array as JSON, without null members.", to_json),
    Function::new("schema_of_json(json)", "The schema that Spark infers from a constant.", |call| {
        let mut shape = Shape::default();
        match shape.learn(call.takes_exactly(&[TEXT])?.constant_text(0)?.trim()) {
            true => Ok(Node::text(&of_shape(&shape).to_string())),
            false => Err(Mistake::unsupported("schema_of_json of anything but an object or an array")),
        }
    }),
    Function::operator("json_member", "json_tuple(json, name, …)", "In code: a column for each member.", |call| {
        call.takes_exactly(&[TEXT])?.gives(TEXT, |row| match strict_json(row)?.map(Json::parse) {
            Some(Json::Object(members)) => {
                let found = members.iter().rfind(|(name, raw)| name == row[1].text() && *raw != "null");
                found.map_or(Ok(Null), |(_, raw)| as_text(row, raw))
            }
            _ => Ok(Null),
        })
    }),
    Function::new("json_object_keys(json)", "The names of a JSON object's members, or null.", |call| {
        call.takes_exactly(&[TEXT])?.gives(Type::array_of(TEXT), |row| match strict_json(row)?.map(Json::parse) {
            Some(Json::Object(members)) => {
                row.new_list(&members.iter().map(|(name, _)| row.new_text(name)).collect::<Result<Vec<_>, _>>()?)
            }
            _ => Ok(Null),
        })
    })
    .on(Operands::Json),
    Function::new("json_array_length(json)", "How many items a JSON array has, or null.", |call| {
        call.takes_exactly(&[TEXT])?.gives(Type::Int, |row| match strict_json(row)?.map(Json::parse) {
            Some(Json::Array(items)) => Ok(count(items.len())),
            _ => Ok(Null),
        })
    })
    .on(Operands::Json),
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
    strict_json(row)?.and_then(|raw| follow(raw, path)).map_or(Ok(Null), |raw| as_text(row, raw))
}

fn as_text<'a>(row: Row<'_, 'a>, raw: &str) -> Outcome<'a> {
    match Json::parse(raw) {
        Json::Text(text) => row.new_text(&text),
        _ => row.new_text(&json::rewritten(raw)?),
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
    let [mode, date, timestamp, _] = call.options(2, ["mode", "dateFormat", "timestampFormat", "multiLine"])?;
    let is_strict = match mode.map(|mode| mode.to_uppercase()).as_deref() {
        Some("DROPMALFORMED") => return Err(Mistake::bad_literal("DROPMALFORMED", "a mode that from_json has")),
        mode => mode == Some("FAILFAST"),
    };
    let [date, timestamp] = [date, timestamp].map(|pattern| pattern.as_deref().map(TimePattern::new).transpose());
    let times = TimeFormats { date: date?, timestamp: timestamp?, today: None };
    if !matches!(call.type_of(0), Type::String | Type::Null) {
        return Err(call.misfit(0, "cast to STRING"));
    }
    let call = call.take(0, &TEXT)?.take(1, &TEXT)?;
    let schema = parse_type(&call.constant_text(1)?)?;
    let is_unread = |part: &Type| match part {
        Type::Map(entry) => entry[0] != TEXT,
        other => matches!(other, Type::Null | Type::Interval(..)),
    };
    if !schema.is_nested() || schema.contains(&is_unread) {
        return Err(Mistake::unsupported(format!("from_json to {schema}")));
    }
    if matches!(&schema, Type::Struct(members) if members.iter().any(|(name, _)| name == "_corrupt_record")) {
        return Err(Mistake::unsupported("_corrupt_record in from_json"));
    }
    let own = schema.clone();
    match is_strict {
        true => call.tries(own, move |row| parse(row, &schema, &times, true)),
        false => call.gives(own, move |row| match (parse(row, &schema, &times, false), &schema) {
            (Err(Problem::Fails(_)), Type::Struct(members)) => row.new_list(&vec![Datum::Null; members.len()]),
            (Err(Problem::Fails(_)), _) => Ok(Null),
            (read, _) => read,
        }),
    }
}

fn parse<'a>(row: Row<'_, 'a>, schema: &Type, times: &TimeFormats, is_strict: bool) -> Outcome<'a> {
    let rules = Rules { times: Some(times), keeps_spelling: false, is_strict };
    let read = |raw, to: &Type| json::read_by(raw, to, &rules, row.arena);
    match (Json::first_in(row[0].text())?, schema) {
        _ if row[0].text().trim_ascii().is_empty() => Ok(Null),
        (Some(raw), Type::Array(item)) if raw.starts_with('{') && matches!(**item, Type::Struct(_)) => {
            row.new_list(&[read(raw, item)?])
        }
        (Some(raw), _) if raw != "null" => read(raw, schema),
        _ => Err(json::MISFIT),
    }
}
