//! An argument on its way from the host to its type.
//!
//! Read straight from a JavaScript object, a struct would not see a misspelt field. `serde_json::Value` would sort the
//! members, and with `serde_path_to_error` it makes the download 30 KB larger.

use std::fmt::Formatter;

use serde::de::value::StrDeserializer;
use serde::de::{
    DeserializeOwned, DeserializeSeed, EnumAccess, Error as _, MapAccess, SeqAccess, Unexpected, VariantAccess, Visitor,
};
use serde::{Deserialize, Deserializer};

use crate::error::{ArgumentError, Error, Result};

#[derive(Debug, Clone, Default)]
pub enum Argument {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Argument>),
    Object(Vec<(String, Argument)>),
}

impl Argument {
    pub fn read<T: DeserializeOwned>(&self, name: &'static str) -> Result<T> {
        T::deserialize(self).map_err(|error| error.in_argument(name))
    }

    #[inline(never)]
    fn is_not(&self, expected: &str) -> Error {
        let found = if let Self::Text(text) = self { Some(text.clone()) } else { None };
        ArgumentError::Mistyped { expected: expected.into(), found }.into()
    }

    #[inline(never)]
    fn count(&self) -> Result<u32> {
        match *self {
            Self::Number(number) if f64::from(number as u32) == number => Ok(number as u32),
            _ => Err(ArgumentError::NotACount.into()),
        }
    }

    /// As an enum: the variant's name, its content, and the member that holds the content, if one does.
    #[inline(never)]
    fn variant(&self) -> Result<(&str, Self, &str)> {
        let members = match self {
            Self::Text(name) => return Ok((name, Self::Null, "")),
            Self::Object(members) => &members[..],
            _ => &[],
        };
        match (members.iter().find(|(name, _)| name == "kind"), members) {
            (Some((_, Self::Text(kind))), _) => {
                Ok((kind, Self::Object(members.iter().filter(|(name, _)| name != "kind").cloned().collect()), ""))
            }
            (None, [(name, content)]) => Ok((name, content.clone(), name)),
            _ => Err(self.is_not("the name of a value or a kind")),
        }
    }
}

impl<'de> Deserialize<'de> for Argument {
    fn deserialize<D: Deserializer<'de>>(host: D) -> std::result::Result<Self, D::Error> {
        host.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Argument;

    fn expecting(&self, f: &mut Formatter) -> std::fmt::Result {
        f.write_str("plain data")
    }

    fn visit_unit<E>(self) -> std::result::Result<Argument, E> {
        Ok(Argument::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> std::result::Result<Argument, E> {
        Ok(Argument::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> std::result::Result<Argument, E> {
        Ok(Argument::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> std::result::Result<Argument, E> {
        Ok(Argument::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> std::result::Result<Argument, E> {
        Ok(Argument::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> std::result::Result<Argument, E> {
        Ok(Argument::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> std::result::Result<Argument, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            items.push(item);
        }
        Ok(Argument::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> std::result::Result<Argument, A::Error> {
        let mut members = Vec::new();
        while let Some(member) = object.next_entry()? {
            members.push(member);
        }
        Ok(Argument::Object(members))
    }
}

/// Each method shows a type only the one shape that it asked for, so no code is made for the others.
impl<'de> Deserializer<'de> for &Argument {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self {
            Argument::Null => visitor.visit_unit(),
            Argument::Bool(flag) => visitor.visit_bool(*flag),
            Argument::Number(number) => visitor.visit_f64(*number),
            Argument::Text(text) => visitor.visit_str(text),
            Argument::List(_) => self.deserialize_seq(visitor),
            Argument::Object(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Argument::Bool(flag) = self else { return Err(self.is_not("true or false")) };
        visitor.visit_bool(*flag)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_u32(self.count()?)
    }

    /// For `usize`, which has 32 bits in WebAssembly.
    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_u32(visitor)
    }

    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match *self {
            Argument::Number(number) if number as i64 as f64 == number => visitor.visit_i64(number as i64),
            _ => Err(self.is_not("a whole number")),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Argument::Number(number) = self else { return Err(self.is_not("a number")) };
        visitor.visit_f64(*number)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Argument::Text(text) = self else { return Err(self.is_not("a string")) };
        visitor.visit_str(text)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if matches!(self, Argument::Null) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Argument::List(items) = self else { return Err(self.is_not("an array")) };
        visitor.visit_seq(Items(items.iter().enumerate()))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        match self {
            Argument::List(items) if items.len() != length => Err(Error::invalid_type(Unexpected::Seq, &visitor)),
            _ => self.deserialize_seq(visitor),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Argument::Object(members) = self else { return Err(self.is_not("an object")) };
        visitor.visit_map(Members(members))
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        self.deserialize_map(visitor)
    }

    /// `"name"`, `{ name: content }`, or `{ kind: "name", ...content }`. Serde's own `tag` takes 9 KB for the last.
    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        let (name, content, member) = self.variant()?;
        visitor.visit_enum(Variant(name, &content)).map_err(|error| error.under_member(member))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 u8 u16 f32 char bytes byte_buf unit unit_struct tuple_struct identifier ignored_any
    }
}

struct Items<'a>(std::iter::Enumerate<std::slice::Iter<'a, Argument>>);

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some((index, item)) = self.0.next() else { return Ok(None) };
        seed.deserialize(item).map(Some).map_err(|error| error.under_item(index))
    }
}

/// Those still to be read.
struct Members<'a>(&'a [(String, Argument)]);

impl<'de> MapAccess<'de> for Members<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.0.first().map(|(name, _)| seed.deserialize(StrDeserializer::new(name))).transpose()
    }

    #[inline(never)]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let (name, value) = self.0.split_off_first().expect("its name was read");
        seed.deserialize(value).map_err(|error| error.under_member(name))
    }
}

/// A name and its content.
struct Variant<'a>(&'a str, &'a Argument);

impl<'de> EnumAccess<'de> for Variant<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((seed.deserialize(StrDeserializer::<Error>::new(self.0))?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        <()>::deserialize(self.1)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.1)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.1.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value> {
        self.1.deserialize_map(visitor)
    }
}
