//! An expression as it was written, in whichever language: names, literals and calls, with no types yet.

use super::datum::Datum;
use super::types::Type;

/// Where a part starts and ends, each as a line and a character in it, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Place {
    pub start: [usize; 2],
    pub end: [usize; 2],
}

impl Place {
    pub fn through(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// In UTF-16 code units, as editors count.
    pub fn span_in(self, source: &str) -> [usize; 2] {
        [self.start, self.end].map(|[line, column]| {
            let mut lines = source.split_inclusive('\n');
            let before: usize = lines.by_ref().take(line.saturating_sub(1)).map(|it| it.encode_utf16().count()).sum();
            let own = lines.next().unwrap_or_default().chars().take(column.saturating_sub(1));
            before + own.map(char::len_utf16).sum::<usize>()
        })
    }
}

#[derive(Debug, Clone)]
pub struct Syntax {
    pub at: Place,
    pub term: Term,
}

#[derive(Debug, Clone)]
pub enum Term {
    Literal(Literal, Type),
    /// A column, and the members that lead into it.
    Name(Vec<String>),
    Call(String, Vec<Syntax>),
    /// As `Call`, for the entries that only syntax can reach, and so always with the right number of operands.
    Operator(&'static str, Vec<Syntax>),
    Cast {
        value: Box<Syntax>,
        to: Type,
        is_try: bool,
    },
}

#[derive(Debug, Clone)]
pub enum Literal {
    Scalar(Datum<'static>),
    Text(String),
    Bytes(Vec<u8>),
}

impl Literal {
    pub fn datum(&self) -> Datum<'_> {
        match self {
            Self::Scalar(datum) => *datum,
            Self::Text(text) => Datum::Text(text),
            Self::Bytes(bytes) => Datum::Bytes(bytes),
        }
    }
}

/// A path's name. A real column's own name may have dots, and needs no quotes.
pub fn dotted(parts: &[String]) -> String {
    let quoted = |part: &String| match parts.len() > 1 && part.contains(['.', '`']) {
        true => format!("`{}`", part.replace('`', "``")),
        false => part.clone(),
    };
    Vec::from_iter(parts.iter().map(quoted)).join(".")
}

impl Syntax {
    pub(super) fn add_names(&self, names: &mut Vec<String>) {
        match &self.term {
            Term::Literal(..) => {}
            Term::Name(parts) => names.extend(Some(dotted(parts)).filter(|name| !names.contains(name))),
            Term::Call(_, inner) | Term::Operator(_, inner) => inner.iter().for_each(|inner| inner.add_names(names)),
            Term::Cast { value, .. } => value.add_names(names),
        }
    }
}
