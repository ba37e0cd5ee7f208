//! Says what became of a column that is not there.

use super::names::{self, same_name};
use super::{Attribute, Formula, Node, Op};
use crate::error::{Error, FrameError, Place, ProgramError, Whereabouts};
use crate::expr::syntax::dotted;

const NEAREST_SHOWN: usize = 3;

pub fn column(frame: &Node, parts: &[String]) -> Error {
    let has = |attributes: &[_]| !matches!(names::find(attributes, parts, Place::START), Ok(None));
    if is_hidden_on_right(frame, &has) {
        return beyond_reach(&dotted(parts));
    }
    if parts[0] == "_metadata" {
        return ProgramError::Unsupported { what: "The hidden column _metadata".into(), instead: None }.into();
    }
    // Spark's name for a column may be the one that is asked for.
    if let (true, Err(refusal)) =
        (parts[0].contains(['(', ' ']), frame.attributes.iter().try_for_each(Attribute::check_name))
    {
        return refusal;
    }
    let lacks_header = frame.steps().iter().any(|step| {
        matches!(step.op, Op::Scan(_)) && step.attributes.iter().zip(0..).all(|(it, at)| it.name == format!("_c{at}"))
    });
    let whereabouts = match parts {
        [name] if let Some(fate) = fate(frame, &|own| same_name(&own.name, name)) => fate,
        _ if lacks_header && frame.attributes.iter().any(|it| it.name.starts_with("_c")) => Whereabouts::NoHeader,
        _ => Whereabouts::Near(nearest(frame, parts)),
    };
    FrameError::UnknownColumn { name: dotted(parts), whereabouts }.into()
}

/// For a key of `dropDuplicates`, which is a whole name.
pub fn key(frame: &Node, name: &str) -> Error {
    let path = Vec::from_iter(name.split('.').map(|part| part.trim_matches('`').to_string()));
    match names::find(&frame.attributes, &path, Place::START) {
        Ok(None) => column(frame, &[name.into()]),
        _ => FrameError::PathAsKey { name: name.into() }.into(),
    }
}

/// For `df.name`, where the frame has no such column of `df`.
pub fn pinned(frame: &Node, attribute: u32, name: &str) -> Error {
    if is_hidden_on_right(frame, &|keys| keys.iter().any(|key| key.id == attribute)) {
        return beyond_reach(name);
    }
    match fate(frame, &|own| own.id == attribute) {
        Some(whereabouts) if !frame.attributes.iter().any(|own| same_name(&own.name, name)) => {
            FrameError::UnknownColumn { name: name.into(), whereabouts }.into()
        }
        _ => FrameError::OtherFrame { name: name.into() }.into(),
    }
}

fn is_hidden_on_right(frame: &Node, has: &dyn Fn(&[Attribute]) -> bool) -> bool {
    frame.earlier().any(|step| matches!(&step.op, Op::Join { right, .. } if has(&right.hidden())))
}

fn beyond_reach(name: &str) -> Error {
    let what = format!("Naming {name}, the key of a join within a join's right side,");
    ProgramError::Unsupported { what, instead: None }.into()
}

/// What the nearest step that was given such a column did with it.
fn fate(frame: &Node, is_it: &dyn Fn(&Attribute) -> bool) -> Option<Whereabouts> {
    frame.steps().into_iter().find_map(|step| {
        let position = step.inputs().first()?.attributes.iter().position(is_it)?;
        let (line, is_column) = (step.at.line(), |value: &Formula| value.position() == Some(position));
        match &step.op {
            _ if step.attributes.iter().any(is_it) => None,
            Op::Project { values, .. } if let Some(own) = values.iter().position(is_column) => {
                Some(Whereabouts::Renamed { line, to: step.attributes[own].name.clone() })
            }
            Op::Aggregate { .. } => Some(Whereabouts::Grouped { line }),
            _ => Some(Whereabouts::Dropped { line }),
        }
    })
}

fn nearest(frame: &Node, parts: &[String]) -> Vec<String> {
    let wanted = dotted(parts).to_lowercase();
    let shown = |it: &Attribute| match parts.len() {
        1 => it.name.clone(),
        _ if it.name.contains('.') => format!("`{}`", it.name),
        _ => it.full_name(),
    };
    let mut names = Vec::from_iter(frame.attributes.iter().map(shown));
    names.sort_by_cached_key(|name| strsim::damerau_levenshtein(&name.to_lowercase(), &wanted));
    names.truncate(NEAREST_SHOWN);
    names
}
