//! JSON as typed values, and back.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use bumpalo::Bump;

use super::datum::{Datum, Outcome, Row};
use super::mistake::Problem;
use super::time_pattern::TimeFormats;
use super::types::Type;
use super::{cast, spell};
use crate::values::json::cell::{is_nested, unquoted};
use crate::values::json::scan::{children, is_literal};
use crate::values::json::tree::{Node, Tree};

/// Deeper values are refused, so that a file can't exhaust the stack.
const MAX_DEPTH: usize = 64;
pub const MISFIT: Problem = Problem::Fails("does not fit the schema");

/// One level of a value. What lies inside stays text until it is wanted.
pub enum Json<'a> {
    Null,
    /// A number, `true` or `false`.
    Word(&'a str),
    Text(Cow<'a, str>),
    Array(Vec<&'a str>),
    /// In the order written, and with any repeated names.
    Object(Vec<(Cow<'a, str>, &'a str)>),
}

impl<'a> Json<'a> {
    /// The first value in a cell, or `None` where Spark finds none either.
    pub fn first_in(text: &'a str) -> Result<Option<&'a str>, Problem> {
        let text = text.trim_ascii();
        if !text.starts_with(['{', '[']) {
            let is_string = text.starts_with('"') && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
            let word = text.split_ascii_whitespace().next().filter(|&word| is_literal(word) || word == "null");
            return Ok(if is_string { Some(text) } else { word });
        }
        match children(text, &mut |_, _| {}) {
            Some(rest) => Ok(Some(&text[..text.len() - rest.len()])),
            None if text.ends_with(['}', ']']) && text.contains(|c: char| c == '\'' || c.is_ascii_control()) => {
                Err(Problem::Unsupported("has JSON with single quotes or raw control characters"))
            }
            None => Ok(None),
        }
    }

    /// `raw` is valid JSON.
    pub fn parse(raw: &'a str) -> Self {
        let (mut items, mut members) = (Vec::new(), Vec::new());
        match raw.as_bytes() {
            b"null" => Self::Null,
            [b'"', ..] => Self::Text(unquoted(raw)),
            [b'[', ..] => {
                children(raw, &mut |_, item| items.push(item));
                Self::Array(items)
            }
            [b'{', ..] => {
                children(raw, &mut |name, value| members.push((unquoted(name), value)));
                Self::Object(members)
            }
            _ => Self::Word(raw),
        }
    }
}

pub fn quoted(text: &str) -> String {
    let mut json = String::with_capacity(text.len() + 2);
    push_quoted(&mut json, text);
    json
}

fn push_quoted(json: &mut String, text: &str) {
    if text.bytes().any(|byte| matches!(byte, b'"' | b'\\' | ..b' ')) {
        return json.push_str(&serde_json::to_string(text).expect("a string is valid JSON"));
    }
    json.push('"');
    json.push_str(text);
    json.push('"');
}

pub fn as_spark_quotes(text: &str) -> Result<String, Problem> {
    // Their escapes have a letter, which Spark writes as a capital.
    match text.contains(|c| matches!(c, '\x0b' | '\x0e' | '\x0f' | '\x1a'..='\x1f')) {
        true => Err(Problem::Unsupported("has JSON with a rare control character")),
        false => Ok(quoted(text)),
    }
}

/// As Spark writes a value that it has parsed: without spaces, and with each fraction as a double.
pub fn rewritten(raw: &str) -> Result<String, Problem> {
    let mut json = String::with_capacity(raw.len());
    rewrite(Tree::default().parse(raw).ok_or(MISFIT)?, 0, &mut json).map(|()| json)
}

fn rewrite(node: Node, depth: usize, json: &mut String) -> Result<(), Problem> {
    let raw = node.raw();
    match node.bracket() {
        _ if depth > MAX_DEPTH => return Err(Problem::Unsupported("has JSON of more than 64 levels")),
        Some(bracket) => {
            json.push(bracket.into());
            for (place, child) in node.children().enumerate() {
                json.extend((place > 0).then_some(','));
                if bracket == b'{' {
                    push_quoted(json, &child.name());
                    json.push(':');
                }
                rewrite(child, depth + 1, json)?;
            }
            json.push_str(&raw[raw.len() - 1..]);
        }
        None if is_nested(raw) => rewrite(Tree::default().parse(raw).ok_or(MISFIT)?, depth, json)?,
        None if raw.starts_with('"') => json.push_str(&as_spark_quotes(&unquoted(raw))?),
        None if raw.contains(['.', 'e', 'E']) && raw.parse::<f64>().is_ok() => {
            push_cell(json, cast::of_text(raw, &Type::Double)?, &Type::Double);
        }
        None => json.push_str(if raw == "-0" { "0" } else { raw }),
    }
    Ok(())
}

/// Reads as `from_json` does, in which a member that doesn't fit its type is null.
pub fn read<'a>(raw: &'a str, data_type: &Type, arena: &'a Bump) -> Outcome<'a> {
    read_by(raw, data_type, &Rules::default(), arena)
}

/// What a reader's options change.
#[derive(Default)]
pub struct Rules<'f> {
    pub times: Option<&'f TimeFormats>,
    /// Whether a value that is wanted as a string stays as it is written, as it does in a file.
    pub keeps_spelling: bool,
    /// Whether a member that doesn't fit its type fails the whole value.
    pub is_strict: bool,
}

pub fn read_by<'a>(raw: &'a str, data_type: &Type, rules: &Rules, arena: &'a Bump) -> Outcome<'a> {
    match data_type {
        _ if raw == "null" => Ok(Datum::Null),
        Type::Opaque => Ok(Datum::Text(raw)),
        _ if raw.starts_with('"') => read_string(&unquoted(raw), data_type, rules, arena),
        Type::String if rules.keeps_spelling => Ok(Datum::Text(raw)),
        Type::String => Row { values: &[], arena }.new_text(&rewritten(raw)?),
        _ if is_nested(raw) => read_nested(Tree::default().parse(raw).ok_or(MISFIT)?, data_type, rules, arena),
        Type::Boolean if matches!(raw, "true" | "false") => Ok(Datum::Bool(raw == "true")),
        _ if data_type.is_number() => cast::of_text(raw, data_type),
        Type::Timestamp => cast::cast(cast::of_text(raw, &Type::Bigint)?, &Type::Bigint, data_type, arena),
        Type::Interval(..) => raw.parse().map(Datum::Int).map_err(|_| MISFIT),
        _ => Err(MISFIT),
    }
}

/// As `read_by`, of what a JSON string says.
pub fn read_string<'a>(text: &str, data_type: &Type, rules: &Rules, arena: &'a Bump) -> Outcome<'a> {
    let row = Row { values: &[], arena };
    match data_type {
        Type::String | Type::Opaque => row.new_text(text),
        Type::Float | Type::Double => match text {
            "NaN" | "Infinity" | "+Infinity" | "-Infinity" | "+INF" | "-INF" => {
                cast::of_text(arena.alloc_str(text), data_type)
            }
            _ => Err(MISFIT),
        },
        Type::Decimal(..) => cast::of_text(arena.alloc_str(&text.replace(',', "")), data_type),
        Type::Date | Type::Timestamp => rules.times.unwrap_or(&TimeFormats::default()).read(text, data_type),
        Type::Binary => row.new_bytes(&BASE64_STANDARD.decode(text).map_err(|_| MISFIT)?),
        _ => Err(MISFIT),
    }
}

fn read_nested<'a>(node: Node<'_, 'a>, data_type: &Type, rules: &Rules, arena: &'a Bump) -> Outcome<'a> {
    let read = |node: Node<'_, 'a>, data_type: &Type| match node.bracket() {
        Some(_) if data_type.is_nested() => read_nested(node, data_type, rules, arena),
        _ => read_by(node.raw(), data_type, rules, arena),
    };
    let row = Row { values: &[], arena };
    let list = |items: &mut dyn Iterator<Item = Outcome<'a>>| row.new_list(&items.collect::<Result<Vec<_>, _>>()?);
    match (node.bracket(), data_type) {
        (Some(b'['), Type::Array(item)) => list(&mut node.children().map(|child| read(child, item))),
        (Some(b'{'), Type::Struct(members)) => {
            let found = node.members();
            list(&mut members.iter().map(|(name, member)| {
                match found.binary_search_by(|(own, _)| (**own).cmp(name)).map(|at| read(found[at].1, member)) {
                    Err(_) => Ok(Datum::Null),
                    Ok(Err(Problem::Fails(_))) if !rules.is_strict => Ok(Datum::Null),
                    Ok(outcome) => outcome,
                }
            }))
        }
        (Some(b'{'), Type::Map(entry)) => {
            list(&mut node.children().map(|it| row.new_list(&[row.new_text(&it.name())?, read(it, &entry[1])?])))
        }
        _ => Err(MISFIT),
    }
}

/// A cell of a nested column, whose maps are lists of entries.
pub fn read_cell<'a>(text: &'a str, data_type: &Type, arena: &'a Bump) -> Option<Datum<'a>> {
    read_part(Tree::default().parse(text)?, data_type, arena)
}

fn read_part<'a>(node: Node<'_, 'a>, data_type: &Type, arena: &'a Bump) -> Option<Datum<'a>> {
    let list = |items: &mut dyn Iterator<Item = Option<Datum<'a>>>| {
        Some(Datum::List(arena.alloc_slice_copy(&items.collect::<Option<Vec<_>>>()?)))
    };
    let parts = |node: Node<'_, 'a>, types: &mut dyn Iterator<Item = &Type>| {
        list(&mut node.children().zip(types).map(|(child, part)| read_part(child, part, arena)))
    };
    match (node.bracket(), data_type) {
        (Some(b'['), Type::Array(item)) => parts(node, &mut std::iter::repeat(&**item)),
        (Some(b'{'), Type::Struct(members)) => parts(node, &mut members.iter().map(|(_, member)| member)),
        (Some(b'['), Type::Map(types)) => list(&mut node.children().map(|entry| match entry.bracket() {
            Some(b'{') => parts(entry, &mut types.iter()),
            _ => None,
        })),
        (None, _) if is_nested(node.raw()) => read_cell(node.raw(), data_type, arena),
        _ => read(node.raw(), data_type, arena).ok(),
    }
}

/// What `read_cell` reads.
pub fn spell_cell(datum: Datum, data_type: &Type) -> String {
    let mut json = String::new();
    push_cell(&mut json, datum, data_type);
    json
}

pub fn push_cell(json: &mut String, datum: Datum, data_type: &Type) {
    match (datum, data_type) {
        (Datum::List(items), Type::Array(item)) => push_array(json, items, &|json, it| push_cell(json, it, item)),
        (Datum::List(values), Type::Struct(members)) => {
            push_object(json, values, &mut members.iter().map(|(name, member)| (&**name, member)));
        }
        (Datum::List(entries), Type::Map(types)) => push_array(json, entries, &|json, entry| {
            push_object(json, entry.list(), &mut ["key", "value"].into_iter().zip(types.iter()));
        }),
        (Datum::Bytes(bytes), _) => push_quoted(json, &BASE64_STANDARD.encode(bytes)),
        (Datum::Int(amount), Type::Interval(..)) => json.push_str(&amount.to_string()),
        (Datum::Float(number), _) if !number.is_finite() => push_quoted(json, &spell::plain(datum, data_type)),
        _ if datum.is_null() || data_type.is_number() || *data_type == Type::Boolean => {
            json.push_str(&spell::plain(datum, data_type));
        }
        _ => push_quoted(json, &spell::plain(datum, data_type)),
    }
}

fn push_array(json: &mut String, items: &[Datum], push_item: &dyn Fn(&mut String, Datum)) {
    json.push('[');
    for (place, &item) in items.iter().enumerate() {
        json.extend((place > 0).then_some(','));
        push_item(json, item);
    }
    json.push(']');
}

fn push_object(json: &mut String, values: &[Datum], members: &mut dyn Iterator<Item = (&str, &Type)>) {
    json.push('{');
    for (place, ((name, member), &value)) in members.zip(values).enumerate() {
        json.extend((place > 0).then_some(','));
        push_quoted(json, name);
        json.push(':');
        push_cell(json, value, member);
    }
    json.push('}');
}
