//! Which of the given tables a name in the code stands for.

use std::cell::RefCell;
use std::rc::Rc;

use serde::Serialize;
use ts_rs::TS;

use crate::error::{Error, Place, ProgramError, Result};
use crate::table::Table;

pub type Given = [(String, Rc<Table>)];

/// A path, a table name or a variable that the code reads.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct CodeSource {
    pub name: String,
    /// The given table that it stands for.
    pub table: String,
    pub line: usize,
}

pub struct Tables<'a> {
    given: &'a Given,
    sources: RefCell<Vec<(CodeSource, Place)>>,
}

impl<'a> Tables<'a> {
    pub fn new(given: &'a Given) -> Self {
        Self { given, sources: RefCell::default() }
    }

    pub fn sources(&self) -> Vec<CodeSource> {
        self.sources.borrow().iter().map(|(source, _)| source.clone()).collect()
    }

    /// The last table that `source` names. Of two that end at the same place, the longer.
    pub fn named_in(&self, source: &str) -> Option<&'a (String, Rc<Table>)> {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let lower = source.to_lowercase();
        let end_of = |name: &str| {
            let stands_alone = |(start, found): &(usize, &str)| {
                // A partition's value names no table.
                !lower[..*start].ends_with(|c| is_word(c) || c == '=')
                    && !lower[start + found.len()..].starts_with(is_word)
            };
            lower.rmatch_indices(&name.to_lowercase()).find(stands_alone).map(|(start, found)| start + found.len())
        };
        let ranked =
            self.given.iter().filter_map(|it| Some(((end_of(&it.0)?, it.0.len(), source.contains(&it.0)), it)));
        ranked.max_by_key(|(rank, _)| *rank).map(|(_, table)| table)
    }

    /// A lone table serves code that has one source, whatever their names.
    pub fn find(&self, source: &str, at: Place) -> Result<Rc<Table>> {
        let missing = |name: &str, at| Err(Error::new(ProgramError::MissingTable).missing(name).at(at));
        let mut sources = self.sources.borrow_mut();
        let is_new = sources.iter().all(|(known, _)| !known.name.eq_ignore_ascii_case(source));
        let (name, table) = match (self.named_in(source), self.given) {
            (Some(named), _) => named,
            (None, [only]) if sources.is_empty() || !is_new => only,
            (None, _) => return missing(source, at),
        };
        if is_new {
            if let Some((guessed, at)) = sources.first().filter(|(first, _)| self.named_in(&first.name).is_none()) {
                return missing(&guessed.name, *at);
            }
            sources.push((CodeSource { name: source.into(), table: name.clone(), line: at.line() }, at));
        }
        Ok(table.clone())
    }
}
