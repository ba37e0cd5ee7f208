//! A list of records inside one object, as APIs send them.

use super::parts::{Cutter, items};
use crate::error::{Error, FormatError, Result};
use crate::read::ReadOptions;
use crate::table::name::Name;
use crate::values::json::cell::unquoted;
use crate::words::counted;

const MAX_DEPTH: usize = 4;
const LISTS_OFFERED: usize = 5;

/// The JSON Pointer of the list that holds the rows, or `""` if the object is a row itself.
pub async fn find(object: &str) -> Result<String> {
    let mut lists = Vec::new();
    let has_id = collect(object, "", 0, &mut lists).await;
    if lists.is_empty() || lists.len() == 1 && !has_id {
        return Ok(lists.pop().map_or_else(String::new, |(pointer, _)| pointer));
    }
    let mut sized = Vec::new();
    for (pointer, list) in lists {
        sized.push((pointer, items(list).await.map_or(0, |items| items.len())));
    }
    sized.sort_by_key(|&(_, rows)| std::cmp::Reverse(rows));
    let (count, offered) = (sized.len(), &sized[..sized.len().min(LISTS_OFFERED)]);
    let pointers = offered.iter().map(|(pointer, _)| pointer.clone()).collect();
    let error = Error::new(FormatError::SeveralLists { pointers, count });
    let from = |pointer: &str| ReadOptions { records: Some(pointer.into()), ..ReadOptions::default() };
    let question = offered.iter().fold(error, |question, (pointer, rows)| {
        question.or_read(format!("Read {} from {}", counted(*rows, "row"), &pointer[1..]), from(pointer))
    });
    Err(question.or_read("The whole object is one row", from("")))
}

/// Adds each list of objects. Returns whether the object has an id of its own, as a record does.
async fn collect<'a>(object: &'a str, pointer: &str, depth: usize, lists: &mut Vec<(String, &'a str)>) -> bool {
    let members = members(object).await;
    for (name, value) in &members {
        let pointer = format!("{pointer}/{}", escaped(name));
        if value.starts_with('{') && depth < MAX_DEPTH {
            Box::pin(collect(value, &pointer, depth + 1, lists)).await;
        } else if value.strip_prefix('[').is_some_and(|items| items.trim_start().starts_with('{')) {
            lists.push((pointer, value));
        }
    }
    members
        .iter()
        .map(|(name, _)| Name::new(name))
        .any(|name| name.names_an_id() && !name.has("code request trace next last"))
}

/// Empty if it is no object.
async fn members(object: &str) -> Vec<(String, &str)> {
    let members = Cutter::new(object, 0).children(b'}').await.unwrap_or_default();
    members.into_iter().map(|(name, value)| (unquoted(name).into_owned(), value)).collect()
}

fn escaped(name: &str) -> String {
    name.replace('~', "~0").replace('/', "~1")
}

/// The items of the list at `pointer`.
pub async fn records<'a>(mut value: &'a str, pointer: &str) -> Option<Vec<&'a str>> {
    for step in pointer.strip_prefix('/').unwrap_or(pointer).split('/') {
        value = members(value).await.into_iter().rfind(|(name, _)| escaped(name) == step)?.1;
    }
    items(value).await
}
