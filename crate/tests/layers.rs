//! Imports run one way, so no two folders can depend on each other.

use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};

/// Each imports only those before it.
const LAYERS: [&str; 18] = [
    "testing", "unicode", "random", "words", "work", "options", "error", "table", "values", "read", "expr", "plan",
    "engine", "edit", "code", "report", "write", "api",
];

/// The crate's modules that `tokens` name by a path from the root. They stand `depth` modules below it.
fn named_modules(tokens: TokenStream, depth: usize) -> Vec<String> {
    let tokens = Vec::from_iter(tokens);
    let is = |at: usize, text: &str| tokens.get(at).is_some_and(|token| token.to_string() == text);
    let is_step = |at: usize, name: &str| is(at, name) && is(at + 1, ":") && is(at + 2, ":");
    let mut names = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        if let TokenTree::Group(group) = token {
            let is_module = at > 1 && is(at - 2, "mod");
            let climbed = (1..=at / 3).take_while(|steps| is_step(at - 3 * steps, "super")).count();
            names.extend(named_modules(group.stream(), depth + usize::from(is_module) - climbed));
            continue;
        }
        let climbs = (0..).take_while(|steps| is_step(at + 3 * steps, "super")).count();
        let steps = if is_step(at, "crate") { 1 } else { climbs * usize::from(climbs == depth) };
        match tokens.get(at + 3 * steps).filter(|_| steps > 0) {
            Some(TokenTree::Group(paths)) => {
                let paths = Vec::from_iter(paths.stream());
                let firsts = paths.split(|token| token.to_string() == ",").filter_map(|path| path.first());
                names.extend(firsts.map(ToString::to_string));
            }
            name => names.extend(name.map(ToString::to_string)),
        }
    }
    names
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|it| it == "rs")).collect()
}

#[test]
fn a_layer_imports_only_those_before_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let rank = |name: &str| LAYERS.iter().position(|layer| *layer == name);
    let mut upward = Vec::new();
    for path in files_under(&root) {
        let file = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        let modules = Vec::from_iter(file.trim_end_matches(".rs").trim_end_matches("/mod").split('/'));
        if ["lib", "wasm"].contains(&modules[0]) {
            continue;
        }
        let own = rank(modules[0]).unwrap_or_else(|| panic!("{file} is in no layer"));
        for name in named_modules(std::fs::read_to_string(&path).unwrap().parse().unwrap(), modules.len()) {
            if rank(&name).is_none_or(|other| other > own) {
                upward.push(format!("{file} imports {name}"));
            }
        }
    }
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn every_way_to_name_a_module_is_seen() {
    for (source, depth, expected) in [
        ("use crate::read::File; // crate::api", 2, "read"),
        ("use crate::{read::{File, csv}, code, };", 2, "read code"),
        ("use super::column; use super::super::read;", 2, "read"),
        ("use super::{column, super::read};", 2, "read"),
        ("use super::*;", 1, "*"),
        ("mod tests { use super::*; use super::super::read; }", 1, "read"),
        ("pub(crate) fn f() { g!(crate::code::f(\"crate::api\")) }", 1, "code"),
    ] {
        assert_eq!(named_modules(source.parse().unwrap(), depth).join(" "), expected, "{source}");
    }
}
