//! Says what is wrong with text that the scanner has refused, in the words of `serde_json`.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde_json::Deserializer;

use crate::error::{Error, FormatError, RowProblem};
use crate::read::text::{line_at, offset_in};
use crate::values::json::scan::Scanner;

/// The first fault in values that follow each other.
pub fn fault(values: &str) -> Option<serde_json::Error> {
    let parse = |json: &str| Deserializer::from_str(json).into_iter::<IgnoredAny>().try_for_each(|it| it.map(drop));
    leniently(values, parse).err()
}

/// `part` lies in the file's `text`.
pub fn damaged(text: &str, part: &str, fault: Option<serde_json::Error>) -> Error {
    let line = fault.as_ref().map_or(0, |fault| fault.line() - 1) + line_at(text, offset_in(text, part));
    Error::new(FormatError::DamagedJson { cause: cause(fault) }).on_line(line)
}

pub fn no_array(text: &str, value: &str) -> Error {
    damaged(text, value, leniently(value, |json| serde_json::from_str::<Vec<IgnoredAny>>(json)).err())
}

pub fn why_no_object(record: &str) -> RowProblem {
    let mut scanner = Scanner::new(record, 0);
    if scanner.value().is_none() && scanner.is_too_deep {
        return RowProblem::TooDeep;
    }
    let parsed = leniently(record, |json| serde_json::from_str::<BTreeMap<String, IgnoredAny>>(json));
    RowProblem::NotAnObject(cause(parsed.err()).replace("expected a map", "expected an object"))
}

/// `serde_json` finds no fault where a stand-in has joined a number, as in `1NaN`.
fn cause(fault: Option<serde_json::Error>) -> String {
    fault.map_or("invalid number".into(), |fault| fault.to_string().replace(&format!(" line {} ", fault.line()), " "))
}

/// Python writes `NaN` and `Infinity`, and Spark reads them. As many digits can stand in.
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
