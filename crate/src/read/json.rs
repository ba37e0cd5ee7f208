//! JSON Lines, or one array of objects. Each top-level member is a column of text.
//!
//! Numbers stay as written, like CSV cells. Nested values show as written, but compare regardless of spacing and
//! member order.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use hashbrown::HashMap;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::text::{LineCounter, below_comments, is_comment, without_bom};
use super::{FileFormat, ReadOptions, ReadReport, limits, unique_names};
use crate::error::{ErrorCode, Result};
use crate::table::column::{Column, Value};
use crate::table::{Field, Table};
use crate::work::pause;

const SLICE_BYTES: usize = 1 << 18;
/// Deeper values compare as written, so that a hostile file can't exhaust the stack.
const MAX_DEPTH: usize = 32;

struct Member {
    column: u32,
    value: Range<u32>,
}

/// Only the members that each row has, so that sparse files stay small.
#[derive(Default)]
struct Objects {
    members: Vec<Member>,
    row_ends: Vec<u32>,
    names: Vec<String>,
    columns: HashMap<String, u32>,
}

pub async fn read(text: String, options: &ReadOptions) -> Result<Table> {
    let body = without_bom(&text);
    let start = below_comments(body);
    let is_array = start.starts_with('[');
    let mut report = ReadReport::new(if is_array { FileFormat::Json } else { FileFormat::JsonLines });
    // `jq` prints each object on several lines.
    let records: Box<dyn Iterator<Item = &str>> = if is_array || start.lines().next().map(str::trim) == Some("{") {
        let document = start.trim_end().trim_end_matches("```");
        report.loose_json = !is_array || document.len() < body.trim().len();
        let items = items(document, is_array).map_err(|error| {
            let lines_above = LineCounter::default().line_at(&text, offset_in(&text, start)) - 1;
            let (line, cause) = (error.line() + lines_above, cause(&error));
            ErrorCode::Damaged.because(format!("The JSON is damaged or truncated on line {line} ({cause})."))
        })?;
        Box::new(items.into_iter().map(move |item| &document[item]))
    } else {
        Box::new(body.lines().flat_map(|line| line.split('\r')))
    };
    let (mut objects, mut lines, mut paused_at) = (Objects::default(), LineCounter::default(), 0);
    for record in records {
        let position = offset_in(&text, record);
        if record.trim().is_empty() {
            report.blank.add(|| lines.line_at(&text, position));
        } else if is_comment(record) {
            report.set_aside(lines.line_at(&text, position), record);
        } else if let Err(error) =
            leniently(without_bom(record), |json| objects.push(json, position + record.len() - json.len()))
        {
            let problem = || format!("is not a JSON object ({})", cause(&error));
            report.bad_row(options, lines.line_at(&text, position), record, problem)?;
        }
        limits::check_shape(objects.row_ends.len(), objects.names.len())?;
        if position - paused_at > SLICE_BYTES {
            paused_at = position;
            pause("Reading rows", position, text.len()).await;
        }
    }
    if objects.names.is_empty() {
        return Err(ErrorCode::Empty.because("The file is empty: it has no JSON object with a member."));
    }
    let (names, rows) = (unique_names(std::mem::take(&mut objects.names)), objects.row_ends.len());
    let data = Rc::new((text, objects));
    let field = |(name, column)| Field::text(name, Rc::new(JsonColumn { data: data.clone(), column }));
    Ok(Table::new(names.into_iter().zip(0..).map(field).collect(), rows, vec![report]))
}

/// Where the items of one array lie, or the values of a sequence.
fn items(document: &str, is_array: bool) -> serde_json::Result<Vec<Range<usize>>> {
    leniently(document, |json| {
        let items: Vec<&RawValue> = match is_array {
            true => serde_json::from_str(json)?,
            false => serde_json::Deserializer::from_str(json).into_iter().collect::<serde_json::Result<_>>()?,
        };
        let place = |item: &str| offset_in(json, item)..offset_in(json, item) + item.len();
        Ok(items.into_iter().map(|item| place(item.get())).collect())
    })
}

/// Python writes `NaN` and `Infinity`, and Spark reads them. To find where values lie, as many digits can stand in.
fn leniently<T>(json: &str, mut parse: impl FnMut(&str) -> serde_json::Result<T>) -> serde_json::Result<T> {
    parse(json).or_else(|error| {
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

fn cause(error: &serde_json::Error) -> String {
    error.to_string().replace(&format!(" line {} ", error.line()), " ")
}

fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr() as usize - text.as_ptr() as usize
}

impl Objects {
    /// Adds a row whose text starts at `position` in the file.
    fn push(&mut self, record: &str, position: usize) -> serde_json::Result<()> {
        let Members(members) = serde_json::from_str(record)?;
        let row_start = self.members.len();
        for (index, (Name(name), value)) in members.into_iter().enumerate() {
            // Most rows list their members in the order of the first.
            let column = match self.names.get(index) {
                Some(expected) if *expected == name => index as u32,
                _ => *self.columns.entry_ref(&*name).or_insert_with(|| {
                    self.names.push(name.to_string());
                    self.names.len() as u32 - 1
                }),
            };
            let start = (position + offset_in(record, value.get())) as u32;
            self.members.push(Member { column, value: start..start + value.get().len() as u32 });
        }
        self.members[row_start..].sort_by_key(|member| member.column);
        self.row_ends.push(self.members.len() as u32);
        Ok(())
    }
}

#[derive(serde::Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

struct Members<'a>(Vec<(Name<'a>, &'a RawValue)>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::with_capacity(16)))
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> std::result::Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

struct JsonColumn {
    data: Rc<(String, Objects)>,
    column: u32,
}

impl JsonColumn {
    /// Of repeated names the last counts, as in Spark.
    fn raw(&self, row: usize) -> Option<&str> {
        let (text, Objects { members, row_ends, .. }) = &*self.data;
        let members = &members[row.checked_sub(1).map_or(0, |above| row_ends[above] as usize)..row_ends[row] as usize];
        let last = members.partition_point(|member| member.column <= self.column).checked_sub(1)?;
        let Member { column, value } = &members[last];
        Some(&text[value.start as usize..value.end as usize]).filter(|raw| *column == self.column && *raw != "null")
    }
}

impl Column for JsonColumn {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.raw(row).map(unquoted)
    }

    fn value(&self, row: usize) -> Value<'_> {
        Value::of_text(
            self.raw(row).map(|raw| if raw.starts_with(['{', '[']) { canonical(raw, 0).into() } else { unquoted(raw) }),
        )
    }
}

fn unquoted(raw: &str) -> Cow<'_, str> {
    match raw.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        // Half a surrogate pair has no UTF-8 form, so it stays escaped.
        Some(inner) if inner.contains('\\') => serde_json::from_str::<String>(raw).map_or(inner.into(), Cow::Owned),
        inner => inner.unwrap_or(raw).into(),
    }
}

fn canonical(raw: &str, depth: usize) -> String {
    let inner = |value: &RawValue| canonical(value.get(), depth + 1);
    let spelled = match raw.as_bytes()[0] {
        _ if depth > MAX_DEPTH => None,
        b'"' => Some(format!("{:?}", unquoted(raw))),
        b'[' => (serde_json::from_str::<Vec<&RawValue>>(raw).ok())
            .map(|items| format!("[{}]", Vec::from_iter(items.into_iter().map(inner)).join(","))),
        b'{' => serde_json::from_str::<BTreeMap<String, &RawValue>>(raw).ok().map(|members| {
            let members = members.into_iter().map(|(name, value)| format!("{name:?}:{}", inner(value)));
            format!("{{{}}}", Vec::from_iter(members).join(","))
        }),
        _ => None,
    };
    spelled.unwrap_or_else(|| raw.to_owned())
}
