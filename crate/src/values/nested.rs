//! JSON objects and arrays, ordered as Spark orders the structs and arrays that it infers from them: members by name,
//! items by place, a missing one first. A member that is of two kinds anywhere in the column is text everywhere.

use std::collections::BTreeMap;

use super::json::cell::unquoted;
use super::json::tree::{Node, Tree};
use super::number::{self, DecimalMark};
use crate::table::column::Value;

#[derive(Debug, Default, PartialEq)]
pub enum Shape {
    /// Only nulls so far.
    #[default]
    Unknown,
    Boolean,
    Long,
    /// Whole numbers of up to 38 digits.
    Decimal,
    Double,
    Text,
    List(Box<Shape>),
    Struct(BTreeMap<String, Shape>),
}

impl Shape {
    /// Takes in a cell, unless it isn't an object or an array like those before it.
    pub fn learn(&mut self, cell: &str) -> bool {
        self.admits(cell) && Tree::default().parse(cell).map(|node| self.widen(node)).is_some()
    }

    /// Of one value, with nothing known of what lies inside it. What lies too deep is text.
    fn of(node: Node) -> Self {
        let raw = node.raw();
        match (node.bracket(), raw.as_bytes()) {
            (Some(b'{'), _) => Self::Struct(BTreeMap::new()),
            (Some(_), _) => Self::List(Box::default()),
            (_, b"null" | b"\"\"") => Self::Unknown,
            (_, [b'"' | b'{' | b'[', ..]) => Self::Text,
            (_, b"true" | b"false") => Self::Boolean,
            _ if raw.parse::<i64>().is_ok() => Self::Long,
            (_, [b'-', digits @ ..] | digits) if digits.len() <= 38 && digits.iter().all(u8::is_ascii_digit) => {
                Self::Decimal
            }
            _ => Self::Double,
        }
    }

    fn admits(&self, cell: &str) -> bool {
        matches!(
            (self, cell.as_bytes()),
            (Self::Unknown | Self::Struct(_), [b'{', ..]) | (Self::Unknown | Self::List(_), [b'[', ..])
        )
    }

    fn widen(&mut self, node: Node) {
        use Shape::*;
        if matches!(self, Unknown) {
            *self = Self::of(node);
        }
        match (&mut *self, node.bracket()) {
            (Text, _) => {}
            (Struct(shapes), Some(b'{')) => {
                for (name, member) in node.members() {
                    match shapes.get_mut(&*name) {
                        Some(shape) => shape.widen(member),
                        None => shapes.entry(name.into()).or_default().widen(member),
                    }
                }
            }
            (List(shape), Some(b'[')) => node.children().for_each(|item| shape.widen(item)),
            (own, _) => match (&*own, Self::of(node)) {
                (_, Unknown) | (Boolean, Boolean) | (Long | Decimal | Double, Long) | (Double, Decimal | Double) => {}
                (Long | Decimal, wider @ (Decimal | Double)) => *own = wider,
                _ => *own = Text,
            },
        }
    }

    /// Spark leaves out a struct that never has a member.
    pub fn is_hollow(&self) -> bool {
        match self {
            Self::Struct(members) => members.values().all(Self::is_hollow),
            Self::List(item) => item.is_hollow(),
            _ => false,
        }
    }

    /// Bytes that order as the cell does.
    pub fn key(&self, cell: &str) -> Option<Vec<u8>> {
        let mut key = Vec::new();
        self.write(Tree::default().parse(cell).filter(|_| self.admits(cell))?, &mut key)?;
        Some(key)
    }

    /// Writes nothing for a null.
    fn write(&self, node: Node, key: &mut Vec<u8>) -> Option<()> {
        const END: u8 = 0;
        const NULL: u8 = 1;
        const PRESENT: u8 = 2;
        let bytes = |key: &mut Vec<u8>, bytes: &[u8]| {
            key.extend(bytes.iter().flat_map(|&byte| [PRESENT, byte]).chain([END]));
        };
        let raw = node.raw();
        match (self, node.bracket()) {
            _ if raw == "null" => return None,
            (Self::Text | Self::Unknown, _) => bytes(key, unquoted(raw).as_bytes()),
            _ if raw == "\"\"" => return None,
            (Self::Struct(shapes), Some(b'{')) => {
                // Only the members that are there. Having the earlier name wins, so names are written inverted.
                for (name, member) in node.members() {
                    let (shape, start) = (shapes.get(&*name)?, key.len());
                    key.push(PRESENT);
                    key.extend(name.bytes().flat_map(|byte| [NULL, !byte]).chain([PRESENT]));
                    if shape.is_hollow() || shape.write(member, key).is_none() {
                        key.truncate(start);
                    }
                }
                key.push(END);
            }
            (Self::List(shape), Some(b'[')) => {
                for item in node.children() {
                    key.push(PRESENT);
                    if shape.write(item, key).is_none() {
                        *key.last_mut()? = NULL;
                    }
                }
                key.push(END);
            }
            (Self::Boolean, None) => key.push((raw == "true").into()),
            (Self::Double, None) => {
                let Value::Int(bits) = Value::of_float(raw.parse().ok()?) else { return None };
                key.extend((bits ^ i64::MIN).to_be_bytes());
            }
            (_, None) => bytes(key, &number::parse(raw, DecimalMark::Point)?.sort_key()),
            _ => return None,
        }
        Some(())
    }
}
