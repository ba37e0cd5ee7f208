//! Cuts JSON text into its values, without building them.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::cell::unquoted;
use super::scan::{children, is_object};
use crate::read::text::offset_in;

/// The items of an array.
pub fn items(array: &str) -> serde_json::Result<Vec<&str>> {
    leniently(array, |json| Ok(within(array, json, serde_json::from_str(json)?)))
}

/// Values that follow each other, with or without space between them.
pub fn sequence(text: &str) -> serde_json::Result<Vec<&str>> {
    leniently(text, |json| {
        Ok(within(text, json, serde_json::Deserializer::from_str(json).into_iter().collect::<serde_json::Result<_>>()?))
    })
}

/// None if it is no object.
pub fn members(object: &str) -> Vec<(String, &str)> {
    let mut members = Vec::new();
    let rest = children(object, &mut |name, value| members.push((unquoted(name).into_owned(), value)));
    if is_object(object) && rest.is_some() { members } else { Vec::new() }
}

pub fn why_no_object(record: &str) -> String {
    let parsed = leniently(record, |json| serde_json::from_str::<BTreeMap<String, IgnoredAny>>(json));
    parsed.err().map_or_else(String::new, |error| cause(&error).replace("expected a map", "expected an object"))
}

/// The same places in `text` that `values` have in its stand-in.
fn within<'a>(text: &'a str, stand_in: &str, values: Vec<&RawValue>) -> Vec<&'a str> {
    values.into_iter().map(|value| &text[offset_in(stand_in, value.get())..][..value.get().len()]).collect()
}

/// Python writes `NaN` and `Infinity`, and Spark reads them. To find where values lie, as many digits can stand in.
fn leniently<T>(json: &str, mut parse: impl FnMut(&str) -> serde_json::Result<T>) -> serde_json::Result<T> {
    parse(json).or_else(|error| {
        if !json.contains("NaN") && !json.contains("Infinity") {
            return Err(error);
        }
        let mut plain = String::with_capacity(json.len());
        let mut in_string = false;
        for part in json.split_inclusive('"') {
            if in_string {
                plain.push_str(part);
                in_string = part.bytes().rev().skip(1).take_while(|&byte| byte == b'\\').count() % 2 == 1;
            } else {
                plain.push_str(&part.replace("NaN", "111").replace("Infinity", "11111111"));
                in_string = true;
            }
        }
        if plain == json { Err(error) } else { parse(&plain) }
    })
}

pub fn cause(error: &serde_json::Error) -> String {
    error.to_string().replace(&format!(" line {} ", error.line()), " ")
}
