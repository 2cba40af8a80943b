//! A first pass over a scene file's JSON, which checks the limits before anything is built.
//!
//! Building nodes takes much memory, and laying out text takes seconds. This pass only counts, so
//! a file that is over a limit is refused quickly.

use std::collections::HashSet;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::checks::{check_text_length, too_deep, too_many};
use super::error::{LocatedError, ValueError};
use super::totals::Totals;
use crate::limits;

/// How deep objects and lists may nest. Each level of nodes takes one of each, and the rest is for
/// actions and render textures.
const MAX_DEPTH: usize = 2 * limits::FILE_DEPTH + 64;

/// Checks the limits, and returns the value of every `image` key. It must run on a deep stack.
///
/// A syntax error ends the pass without failing it. The typed parser stops at the same place or
/// earlier, and can name the key there.
pub(super) fn prescan(json: &[u8]) -> Result<HashSet<String>, LocatedError> {
    let mut counts = Counts { nodes: 1, ..Counts::default() };
    let mut json = serde_json::Deserializer::from_slice(json);
    json.disable_recursion_limit();
    let result = Scan { counts: &mut counts, depth: 0, role: Role::Other }.deserialize(&mut json);
    match (result, counts.exceeded) {
        (Err(error), Some(cause)) => Err(LocatedError::new(line_and_column(&error), cause)),
        _ => Ok(counts.images),
    }
}

/// Returns the place of `error`, for a message.
pub(super) fn line_and_column(error: &serde_json::Error) -> String {
    format!("line {}, column {}", error.line(), error.column())
}

#[derive(Default)]
struct Counts {
    /// Objects in lists: nodes, actions, timelines, tracks and keys. The root counts too.
    nodes: usize,
    /// Lists in lists: points, uvs and triangles.
    points: usize,
    texts: Totals,
    images: HashSet<String>,
    /// The limit that stopped the pass.
    exceeded: Option<ValueError>,
}

/// Where a value stands in its parent, which decides what it counts as.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    ListItem,
    Key,
    /// The value of a `string` or a `ruby` key.
    Text,
    /// The value of an `image` key.
    Image,
    Other,
}

/// Visits one value. For a key, it returns the role of the key's value.
struct Scan<'a> {
    counts: &'a mut Counts,
    depth: usize,
    role: Role,
}

impl Scan<'_> {
    fn child(&mut self, role: Role) -> Scan<'_> {
        Scan { counts: self.counts, depth: self.depth + 1, role }
    }

    /// Checks the limits at the start of an object or a list.
    fn check<E: de::Error>(&mut self) -> Result<(), E> {
        if self.depth >= MAX_DEPTH {
            Err(self.stop(too_deep()))
        } else if self.counts.nodes > limits::FILE_NODES {
            Err(self.stop(too_many()))
        } else if self.counts.points > limits::FILE_POINTS {
            Err(self.stop(format!("there are more than {} points", limits::FILE_POINTS)))
        } else {
            Ok(())
        }
    }

    /// Records `cause`, and returns an error to which serde_json adds the line and column.
    fn stop<E: de::Error>(&mut self, cause: impl Into<ValueError>) -> E {
        E::custom(self.counts.exceeded.insert(cause.into()))
    }
}

impl<'de> DeserializeSeed<'de> for Scan<'_> {
    type Value = Role;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Role, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Scan<'_> {
    type Value = Role;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Role, A::Error> {
        self.counts.nodes += usize::from(self.role == Role::ListItem);
        self.check()?;
        while let Some(role) = map.next_key_seed(self.child(Role::Key))? {
            map.next_value_seed(self.child(role))?;
        }
        Ok(Role::Other)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Role, A::Error> {
        self.counts.points += usize::from(self.role == Role::ListItem);
        self.check()?;
        while list.next_element_seed(self.child(Role::ListItem))?.is_some() {}
        Ok(Role::Other)
    }

    fn visit_str<E: de::Error>(mut self, text: &str) -> Result<Role, E> {
        match (self.role, text) {
            (Role::Key, "string" | "ruby") => return Ok(Role::Text),
            (Role::Key, "image") => return Ok(Role::Image),
            (Role::Image, _) => _ = self.counts.images.insert(text.to_owned()),
            (Role::Text, _) => {
                check_text_length(text).map_err(|cause| self.stop(cause))?;
                self.counts.texts.add_text(text.len()).map_err(|cause| self.stop(cause))?;
            }
            _ => {}
        }
        Ok(Role::Other)
    }

    fn visit_unit<E>(self) -> Result<Role, E> {
        Ok(Role::Other)
    }

    fn visit_bool<E>(self, _: bool) -> Result<Role, E> {
        Ok(Role::Other)
    }

    fn visit_i64<E>(self, _: i64) -> Result<Role, E> {
        Ok(Role::Other)
    }

    fn visit_u64<E>(self, _: u64) -> Result<Role, E> {
        Ok(Role::Other)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Role, E> {
        Ok(Role::Other)
    }
}
