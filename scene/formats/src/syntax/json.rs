//! JSON files whose top level is an object.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, Deserializer, MapAccess, Visitor};

use super::tree::{Value, ValueSeed};
use crate::{Error, limits};

/// The top-level key that holds a scene file's nodes. Parsing stops there, since scene files are
/// read by another crate.
pub const SCENE_KEY: &str = "root";

/// As much of the top-level object as could be read.
pub struct Object {
    /// A table of the keys that were reached. The value is null for a key where parsing stopped.
    pub value: Value,
    /// Why the file is invalid, if it is.
    pub error: Option<String>,
}

impl Object {
    /// Returns an object with no keys, for a file that `error` kept from being parsed.
    pub fn unread(error: &Error) -> Self {
        Self { value: Value::Null, error: Some(error.to_string()) }
    }

    /// Returns the table, or the error if the file is invalid.
    pub fn valid(&self) -> Result<&Value, Error> {
        self.error.clone().map_or(Ok(&self.value), |cause| Err(Error::Damaged(cause)))
    }
}

pub fn parse(text: &str) -> Object {
    let (mut entries, mut json) = (Vec::new(), serde_json::Deserializer::from_str(text));
    let result = json.deserialize_map(TopLevel(&mut entries)).and_then(|()| json.end());
    let is_scene = entries.last().is_some_and(|(key, _)| key == SCENE_KEY);
    let error = result.err().filter(|_| !is_scene);
    Object {
        value: Value::Table(entries),
        error: error.map(|error| format!("the JSON is broken: {error}")),
    }
}

/// Collects entries outside the deserializer, so that they outlive an error.
struct TopLevel<'a>(&'a mut Vec<(String, Value)>);

impl<'de> Visitor<'de> for TopLevel<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<(), A::Error> {
        let budget = Cell::new(limits::TREE_BYTES);
        let seed = ValueSeed::new(&budget).deeper()?;
        while let Some(key) = seed.next_key(&mut table)? {
            let is_scene = key == SCENE_KEY;
            let (_, value) = self.0.push_mut((key, Value::Null));
            if is_scene {
                return Err(de::Error::custom("it is a scene file"));
            }
            *value = table.next_value_seed(seed)?;
        }
        Ok(())
    }
}
