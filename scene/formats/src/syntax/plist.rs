//! Apple property lists.

use std::cell::Cell;

use roxmltree::Node;
use serde::de::DeserializeSeed;
use serde::{Deserialize, Deserializer};

use super::tree::{Value, ValueSeed};
use super::{compression, text, xml};
use crate::error::Context;
use crate::{Error, limits};

/// Reads the value inside a `<plist>` element.
///
/// The `plist` crate reads XML too, but it reports no line numbers, and it refuses the blank
/// numbers and the reals in `<integer>` that game tools write.
pub fn from_xml(root: Node) -> Result<Value, Error> {
    let top = root.first_element_child();
    element(top.ok_or_else(|| Error::Damaged("the <plist> is empty".to_owned()))?, 0)
}

thread_local! {
    /// The memory that the binary plist being read may take. `plist` offers no stable way to hand
    /// a seed to its deserializer.
    static MEMORY_BUDGET: Cell<usize> = const { Cell::new(0) };
}

struct Bounded(Value);

impl<'de> Deserialize<'de> for Bounded {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        MEMORY_BUDGET.with(|budget| ValueSeed::new(budget).deserialize(reader)).map(Self)
    }
}

pub fn from_binary(bytes: &[u8]) -> Result<Value, Error> {
    if !bytes.starts_with(b"bplist00") {
        let cause = "only version 00 of binary plists is supported; save it as XML";
        return Err(Error::Unsupported(cause.to_owned()));
    }
    MEMORY_BUDGET.set(bytes.len().saturating_mul(limits::PLIST_GROWTH).min(limits::TREE_BYTES));
    match plist::from_bytes(bytes) {
        Ok(Bounded(value)) => Ok(value),
        Err(error) => Err(Error::Damaged(format!("the binary plist is broken: {error}"))),
    }
}

fn element(node: Node, depth: usize) -> Result<Value, Error> {
    let damaged = |node, cause: &str| Error::Damaged(format!("{}: {cause}", xml::line(node)));
    limits::check(depth, limits::DEPTH, "levels of nesting").at(|| xml::line(node))?;
    let mut children = node.children().filter(Node::is_element);
    Ok(match node.tag_name().name() {
        "true" => Value::Flag(true),
        "false" => Value::Flag(false),
        "string" | "date" => Value::Text(xml::content(node).into_owned()),
        // A number stays text until its key is known, so that an error can name it.
        "integer" | "real" => Value::Text(xml::content(node).trim().to_owned()),
        "data" => Value::Bytes(compression::base64(&xml::content(node)).at(|| xml::line(node))?),
        "array" => {
            Value::List(children.map(|item| element(item, depth + 1)).collect::<Result<_, _>>()?)
        }
        "dict" => {
            let mut entries = Vec::new();
            while let Some(key) = children.next() {
                if !key.has_tag_name("key") {
                    return Err(damaged(key, "a value in a <dict> has no <key>"));
                }
                let name = xml::content(key).into_owned();
                let Some(value) = children.next().filter(|value| !value.has_tag_name("key")) else {
                    return Err(damaged(
                        key,
                        &format!("the key {} has no value", text::quote(&name)),
                    ));
                };
                entries.push((name, element(value, depth + 1)?));
            }
            Value::Table(entries)
        }
        other => return Err(damaged(node, &format!("{} is not a plist type", text::quote(other)))),
    })
}
