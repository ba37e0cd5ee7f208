//! A path in Spark: by dots through structs and maps, and then by JSON functions through text.
//!
//! `get_json_object` is what a person would write, but it doesn't read all JSON as we do. So the cells decide whether
//! it will serve.

use super::expr::{Expr, backticked};
use super::json_text;
use crate::read::paths::{self, Container};
use crate::table::column::ColumnType;
use crate::table::{Field, Origin, Table};
use crate::values::json::cell::unquoted;
use crate::values::json::scan::{children, is_object};
use crate::work::Slices;

pub async fn cell(table: &Table, frame: Option<&str>, root: usize, column: usize) -> Expr {
    let steps = paths::steps(table, column);
    let members = Vec::from_iter(steps.iter().map(|&(_, member)| member));
    let (typed, in_text) = members.split_at(steps.iter().take_while(|(holder, _)| *holder != Container::Text).count());
    let cell = Expr::nested(frame, &[&[&*table.fields[root].name], typed].concat());
    if in_text.is_empty() {
        return cell;
    }
    let origin = Origin::Path { column: root, members: typed.iter().map(|&member| member.into()).collect() };
    let holder = table.fields.iter().find(|field| field.origin == origin).unwrap_or(&table.fields[root]);
    let text = if holder.kind == ColumnType::Binary { cell.cast("string") } else { cell };
    Survey::of(holder, table.rows, in_text).await.extract(text, in_text)
}

/// What the JSON on the way to a path holds.
struct Survey {
    /// By member: whether it is ever a string, whose JSON only another call can go into.
    is_string: Vec<bool>,
    /// Whether the path leads to a number that Spark would print otherwise, as it does `1.10`.
    has_respelled_numbers: bool,
    /// Whether `get_json_object` would find other values: it takes the first of a repeated member, allows single
    /// quotes and raw control characters, and rejects `NaN`.
    is_irregular: bool,
}

impl Survey {
    async fn of(holder: &Field, rows: usize, members: &[&str]) -> Self {
        let is_irregular = members.iter().any(|name| name.is_empty() || name.contains(['\'', '?', '*']));
        let mut survey = Self { is_string: vec![false; members.len()], has_respelled_numbers: false, is_irregular };
        let see = |row| survey.see(&holder.cells.text(row).unwrap_or_default(), members, 0);
        Slices::new("Reading nested fields", rows).costing(8).for_each(see).await;
        survey
    }

    fn see(&mut self, text: &str, members: &[&str], level: usize) {
        let (mut found, mut count) = (None, 0);
        let mut visit = |name, value| {
            if unquoted(name) == members[level] {
                (found, count) = (Some(value), count + 1);
            }
        };
        if !is_object(text) || children(text, &mut visit).is_none() {
            self.is_irregular |= is_object(text) && text.contains(|c: char| c == '\'' || c.is_control());
            return;
        }
        self.is_irregular |= count > 1 || text.contains("NaN") || text.contains("Infinity");
        let Some(value) = found else { return };
        self.is_string[level] |= value.starts_with('"');
        if level + 1 < members.len() {
            self.see(&unquoted(value), members, level + 1);
        } else if !value.starts_with(['"', 't', 'f', 'n']) {
            self.has_respelled_numbers |= value.contains(['.', 'e', 'E']) || value.contains("-0");
        }
    }

    fn extract(&self, mut text: Expr, members: &[&str]) -> Expr {
        let mut start = 0;
        for end in
            (1..=members.len()).filter(|&end| self.is_irregular || self.is_string[end - 1] || end == members.len())
        {
            let names = &members[std::mem::replace(&mut start, end)..end];
            let take = |json| if self.is_irregular { strict_member(json, names[0]) } else { json_object(json, names) };
            text = if self.has_respelled_numbers { json_text::exact(text, take) } else { take(text) };
        }
        text
    }
}

fn json_object(json: Expr, members: &[&str]) -> Expr {
    let step = |name: &&str| match name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        true => format!(".{name}"),
        false => format!("['{name}']"),
    };
    json.through("get_json_object", &[Expr::string(&format!("${}", String::from_iter(members.iter().map(step))))])
}

fn strict_member(json: Expr, name: &str) -> Expr {
    let options = Expr::new(r#"{"allowSingleQuotes": "false"}"#, "map('allowSingleQuotes', 'false')");
    let object = json.through("from_json", &[Expr::string(&format!("{} string", backticked(name))), options]);
    let name = Expr::string(name);
    object.suffixed(&format!("[{}]", name.python), &format!("[{}]", name.sql))
}
