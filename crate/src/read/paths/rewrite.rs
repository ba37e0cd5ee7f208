//! One cell's JSON with a path read or changed, for edits and faults. The rest stays as it is written.

use crate::read::text::offset_in;
use crate::table::column::ColumnType;
use crate::values::json::cell::{unquoted, written_as};
use crate::values::json::scan::{children, is_literal, is_object};

pub fn text_at(cell: &str, members: &[String]) -> Option<String> {
    let inner = |text: String, name: &String| {
        let (raw, _) = find(&text, name)?;
        raw.filter(|&raw| raw != "null").map(|raw| unquoted(raw).into_owned())
    };
    members.iter().try_fold(cell.to_owned(), inner)
}

/// A missing parent becomes an object. One that is no object stays as it is.
pub fn with_text_at(cell: Option<&str>, members: &[String], text: Option<&str>) -> Option<String> {
    let Some((name, deeper)) = members.split_first() else { return text.map(str::to_owned) };
    let object = cell.or(text.map(|_| "{}"))?;
    let Some((raw, closer)) = find(object, name) else { return Some(object.to_owned()) };
    let old = raw.filter(|&raw| raw != "null");
    let json = match with_text_at(old.map(unquoted).as_deref(), deeper, text) {
        None if old.is_none() => return Some(object.to_owned()),
        None => "null".to_owned(),
        Some(new) if old.map(written_as) == Some(ColumnType::Text) => json_string(&new),
        Some(new) if is_literal(&new) || children(&new, &mut |_, _| ()) == Some("") => new,
        Some(new) => json_string(&new),
    };
    Some(match raw {
        Some(raw) => [&object[..offset_in(object, raw)], &json, &object[offset_in(object, raw) + raw.len()..]].concat(),
        None => {
            let (before, after) = object.split_at(closer);
            let comma = if before.trim_end().ends_with('{') { "" } else { "," };
            format!("{before}{comma}{}:{json}{after}", json_string(name))
        }
    })
}

/// In a sound object: the member's JSON, and the place of the closing brace.
fn find<'a>(object: &'a str, name: &str) -> Option<(Option<&'a str>, usize)> {
    let mut found = None;
    let rest = children(object, &mut |own, value| found = (unquoted(own) == name).then_some(value).or(found))?;
    is_object(object).then(|| (found, offset_in(object, rest) - 1))
}

fn json_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
