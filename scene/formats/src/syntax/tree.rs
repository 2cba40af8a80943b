//! The values of JSON files and property lists, with keys in the file's order.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::fields::{Fields, FromScalar, Scalar};
use crate::error::Context;
use crate::{Error, limits};

/// The keys of a rectangle in a JSON atlas, for [`Value::parts`].
pub const RECTANGLE: [&str; 4] = ["x", "y", "w", "h"];

/// A value of a JSON file or a plist. It nests no deeper than [`limits::DEPTH`], so it is safe to
/// drop and compare by recursion.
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
    /// Returns the value at `key`. Returns `None` if that is absent or null, or if this is not a
    /// table.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Self::Table(entries) = self else { return None };
        let (_, value) = entries.iter().find(|(name, _)| name == key)?;
        Some(value).filter(|value| !matches!(value, Self::Null))
    }

    /// Returns a table's keys. Any other value has none.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.own_entries().iter().map(|(key, _)| key.as_str())
    }

    /// Returns the keys and values of the table at `key`, if there is one.
    pub fn entries(&self, key: &str) -> &[(String, Self)] {
        self.get(key).map_or(&[], Self::own_entries)
    }

    fn own_entries(&self) -> &[(String, Self)] {
        if let Self::Table(entries) = self { entries } else { &[] }
    }

    /// Returns the numbers or texts in the list at `key`.
    pub fn scalars<T: FromScalar>(&self, key: &str) -> Result<Vec<T>, Error> {
        self.list(key)?.iter().map(|item| item.as_scalar().read(key)).collect()
    }

    /// Returns the list at `key`, or an empty one if the key is absent.
    pub fn list(&self, key: &str) -> Result<&[Self], Error> {
        match self.get(key) {
            None => Ok(&[]),
            Some(Self::List(items)) => Ok(items),
            Some(_) => Err(Error::Damaged(format!("`{key}` must be a list"))),
        }
    }

    /// Returns the numbers called `names` from the table at `key`, such as a rectangle's sides.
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

/// Deserializes a [`Value`] within the depth limit and a memory budget.
#[derive(Clone, Copy)]
pub struct ValueSeed<'a> {
    depth: usize,
    /// The bytes of memory that the rest of the file may take.
    budget: &'a Cell<usize>,
}

impl<'a> ValueSeed<'a> {
    pub fn new(budget: &'a Cell<usize>) -> Self {
        Self { depth: 0, budget }
    }

    /// Returns the seed for the members of a list or a table.
    pub fn deeper<E: de::Error>(self) -> Result<Self, E> {
        limits::check(self.depth + 1, limits::DEPTH, "levels of nesting").map_err(E::custom)?;
        Ok(Self { depth: self.depth + 1, ..self })
    }

    pub fn next_key<'de, A: MapAccess<'de>>(
        self,
        table: &mut A,
    ) -> Result<Option<String>, A::Error> {
        match table.next_key_seed(self)? {
            Some(Value::Text(key)) => Ok(Some(key)),
            Some(_) => Err(de::Error::custom("a key is not text")),
            None => Ok(None),
        }
    }

    fn reserve<E: de::Error>(self, bytes: usize) -> Result<(), E> {
        let left = self.budget.get().checked_sub(bytes);
        self.budget.set(left.ok_or_else(|| E::custom("its values expand past the memory limit"))?);
        Ok(())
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
        while let Some(key) = inner.next_key(&mut table)? {
            entries.push((key, table.next_value_seed(inner)?));
        }
        Ok(Value::Table(entries))
    }
}
