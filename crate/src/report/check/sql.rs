//! The expressions that advice and fixes propose. Users' names and values stay names and values in them.

use crate::expr;
use crate::plan::computed::Computed;
use crate::table::{Origin, Table};

/// Without backticks where the parser reads it as this name anyway.
pub fn column(table: &Table, column: usize) -> String {
    match &table.fields[column].origin {
        Origin::Path { column: root, members } => path([&table.fields[*root].name].into_iter().chain(members)),
        _ => path([&table.fields[column].name].into_iter()),
    }
}

fn path<'a>(parts: impl Iterator<Item = &'a String>) -> String {
    let quoted = |part: &String| format!("`{}`", part.replace('`', "``"));
    let is_word = |part: &str| {
        part.starts_with(|c: char| !c.is_ascii_digit()) && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let parts = Vec::from_iter(parts);
    let plain = Vec::from_iter(parts.iter().map(|&it| if is_word(it) { it.clone() } else { quoted(it) })).join(".");
    let is_name = |text: String| expr::parse(&text).is_ok_and(|parsed| parsed.names().len() == 1);
    match is_name(format!("{plain} IS NULL")) && is_name(format!("CASE {plain} WHEN 1 THEN trim({plain}) END")) {
        true => plain,
        false => Vec::from_iter(parts.into_iter().map(quoted)).join("."),
    }
}

pub use expr::string;

pub fn strings<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    Vec::from_iter(texts.into_iter().map(string)).join(", ")
}

impl Computed {
    /// Adds a column under `name`, or one like it that is free, and returns that name.
    pub(super) fn add(&mut self, table: &Table, name: &str, expression: String) -> String {
        let is_taken = |name: &String| {
            let is_real = |it: &&crate::table::Field| it.origin != Origin::Computed;
            let real = table.fields.iter().filter(is_real).map(|field| &field.name);
            real.chain(self.0.iter().map(|(name, _)| name)).any(|other| other.trim().eq_ignore_ascii_case(name))
        };
        let mut name = name.replace(|c: char| !c.is_alphanumeric(), "_");
        while is_taken(&name) {
            name.push('_');
        }
        self.0.push((name.clone(), expression));
        name
    }
}
