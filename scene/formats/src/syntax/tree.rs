//! The values of JSON files and property lists, with keys in the file's order.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::fields::{Fields, FromScalar, Scalar};
use super::text;
use crate::error::Context;
use crate::{Error, limits};

/// The keys of a rectangle in a JSON atlas, for [`Value::parts`].
pub const RECTANGLE: [&str; 4] = ["x", "y", "w", "h"];

/// It nests no deeper than [`limits::DEPTH`], so it is safe to drop and compare by recursion.
#[derive(PartialEq)]
pub enum Value {
    Null,
    Flag(bool),
    Number(f64),
    Text(String),
    Bytes(Vec<u8>),
    List(Vec<Value>),
    Table(Vec<(String, Value)>),
}

impl Value {
    /// `None` for null, and in anything but a table.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Self::Table(entries) = self else { return None };
        let (_, value) = entries.iter().find(|(name, _)| name == key)?;
        Some(value).filter(|value| !matches!(value, Self::Null))
    }

    /// Empty if the key is absent.
    pub fn list(&self, key: &str) -> Result<&[Self], Error> {
        match self.get(key) {
            None => Ok(&[]),
            Some(Self::List(items)) => Ok(items),
            Some(_) => Err(Error::Damaged(format!("`{key}` must be a list"))),
        }
    }

    /// The named numbers of the table at `key`, such as a rectangle's.
    pub fn parts<T: FromScalar + Copy + Default, const N: usize>(
        &self,
        key: &str,
        names: [&str; N],
    ) -> Result<Option<[T; N]>, Error> {
        self.get(key).map(|table| table.required_each(names).at(|| format!("`{key}`"))).transpose()
    }

    pub fn as_scalar(&self) -> Scalar<'_> {
        match self {
            Self::Flag(flag) => Scalar::Flag(*flag),
            Self::Number(number) => Scalar::Number(*number),
            Self::Text(text) => Scalar::Text(text),
            Self::Null => Scalar::Compound("null"),
            Self::Bytes(_) => Scalar::Compound("binary data"),
            Self::List(_) => Scalar::Compound("a list"),
            Self::Table(_) => Scalar::Compound("a set of keys"),
        }
    }
}

impl Fields for Value {
    fn scalar(&self, key: &str) -> Option<Scalar<'_>> {
        self.get(key).map(Self::as_scalar)
    }
}

pub fn json(bytes: &[u8]) -> Result<Value, Error> {
    let text = text::decode(bytes)?;
    let mut reader = serde_json::Deserializer::from_str(&text);
    build(&mut reader, limits::TREE_BYTES)
        .and_then(|value| reader.end().map(|()| value))
        .map_err(|error| Error::Damaged(format!("the JSON is broken: {error}")))
}

/// Reads a value that takes at most `room` bytes of memory.
pub fn build<'de, D: Deserializer<'de>>(reader: D, budget: usize) -> Result<Value, D::Error> {
    ValueSeed { depth: 0, budget: &Cell::new(budget) }.deserialize(reader)
}

#[derive(Clone, Copy)]
struct ValueSeed<'a> {
    depth: usize,
    budget: &'a Cell<usize>,
}

impl ValueSeed<'_> {
    fn reserve<E: de::Error>(self, bytes: usize) -> Result<(), E> {
        let left = self.budget.get().checked_sub(bytes);
        self.budget.set(left.ok_or_else(|| E::custom("its values expand past the memory limit"))?);
        Ok(())
    }

    fn deeper<E: de::Error>(self) -> Result<Self, E> {
        limits::check(self.depth + 1, limits::DEPTH, "levels of nesting").map_err(E::custom)?;
        Ok(Self { depth: self.depth + 1, ..self })
    }
}

impl<'de> DeserializeSeed<'de> for ValueSeed<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<Value, D::Error> {
        self.reserve(size_of::<Value>())?;
        reader.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for ValueSeed<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Flag(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Number(number))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        self.reserve(text.len()).map(|()| Value::Text(text.to_owned()))
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Value, E> {
        self.reserve(bytes.len()).map(|()| Value::Bytes(bytes.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let (inner, mut items) = (self.deeper()?, Vec::new());
        while let Some(item) = list.next_element_seed(inner)? {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<Value, A::Error> {
        let (inner, mut entries) = (self.deeper()?, Vec::new());
        while let Some(key) = table.next_key_seed(inner)? {
            let Value::Text(key) = key else { return Err(de::Error::custom("a key is not text")) };
            entries.push((key, table.next_value_seed(inner)?));
        }
        Ok(Value::Table(entries))
    }
}
