//! Classes and custom properties.

use std::collections::HashMap;

use roxmltree::Node;

use super::element::Element;
use crate::map::color::Color;
use crate::map::{Property, PropertyKind};
use crate::syntax::fields::{Fields, FromScalar, Scalar};
use crate::syntax::tree::Value;
use crate::syntax::xml;
use crate::{Error, limits};

/// In the file's order.
pub type Properties = Vec<Property>;

/// A nested property's name repeats those of its parents, so the names could take far more memory than the file. Each
/// may take this many bytes, and what one does not take is left to the next.
const BYTES_A_NAME: usize = 256;

/// Returns an element's class. Tiled has called the attribute `type`, then `class`, then `type`
/// again.
pub fn class(owner: Element) -> Option<String> {
    owner.word("class").or(owner.word("type")).map(str::to_owned)
}

pub fn read(owner: Element) -> Result<Properties, Error> {
    let mut list = Collector { properties: Vec::new(), remaining: 16 * limits::NAME_BYTES };
    match owner {
        Element::Xml(node) => list.add_elements(node, "", 0)?,
        Element::Json(member) => match member.value.get("properties") {
            Some(Value::List(members)) => list.add_typed(members, "")?,
            // Before Tiled 1.2, the types had an object of their own.
            _ => {
                for (name, value) in member.value.entries("properties") {
                    let kind =
                        member.value.get("propertytypes").map(|it| it.optional::<String>(name));
                    list.add_value(name, kind.transpose()?.flatten().as_deref(), value)?;
                }
            }
        },
    }
    Ok(list.properties)
}

struct Collector {
    properties: Properties,
    /// The bytes that are left for names.
    remaining: usize,
}

impl Collector {
    fn add_elements(&mut self, owner: Node, prefix: &str, depth: usize) -> Result<(), Error> {
        limits::check(depth, limits::DEPTH, "nested properties")?;
        let members =
            xml::children(owner, "properties").flat_map(|list| xml::children(list, "property"));
        for (index, member) in members.chain(xml::children(owner, "item")).enumerate() {
            let name = match member.attribute("name") {
                Some(name) => format!("{prefix}{name}"),
                None => format!("{prefix}{index}"),
            };
            self.count(&name)?;
            if member.first_element_child().is_some() {
                self.add_elements(member, &format!("{name}."), depth + 1)?;
            } else {
                // A value of several lines is the element's text.
                let text =
                    member.attribute("value").map_or_else(|| xml::content(member), Into::into);
                self.push(name, member.attribute("type").unwrap_or_default(), text.into_owned());
            }
        }
        Ok(())
    }

    /// Adds objects that each have a `type` and a `value`, and perhaps a `name`.
    fn add_typed(&mut self, members: &[Value], prefix: &str) -> Result<(), Error> {
        for (index, member) in members.iter().enumerate() {
            let name = format!("{prefix}{}", member.or("name", index.to_string())?);
            let kind = member.optional::<String>("type")?;
            self.add_value(&name, kind.as_deref(), member.get("value").unwrap_or(&Value::Null))?;
        }
        Ok(())
    }

    /// The members of a class have no stated `kind`.
    fn add_value(&mut self, name: &str, kind: Option<&str>, value: &Value) -> Result<(), Error> {
        self.count(name)?;
        let (implied, text) = match value {
            Value::List(items) => return self.add_typed(items, &format!("{name}.")),
            Value::Table(members) => {
                return members
                    .iter()
                    .try_for_each(|(key, it)| self.add_value(&format!("{name}.{key}"), None, it));
            }
            Value::Flag(flag) => ("bool", flag.to_string()),
            Value::Number(number) if number.fract() == 0.0 => ("int", number.to_string()),
            Value::Number(number) => ("float", number.to_string()),
            Value::Text(text) => ("string", text.clone()),
            Value::Null | Value::Bytes(_) => ("string", String::new()),
        };
        self.push(name.to_owned(), kind.unwrap_or(implied), text);
        Ok(())
    }

    fn count(&mut self, name: &str) -> Result<(), Error> {
        limits::check(name.len(), limits::NAME_BYTES, "bytes in a property's name")?;
        self.remaining =
            (self.remaining + BYTES_A_NAME).checked_sub(name.len()).ok_or_else(|| {
                Error::Damaged("the full names of its nested properties are too long".to_owned())
            })?;
        Ok(())
    }

    fn push(&mut self, name: String, kind: &str, text: String) {
        let kind = match kind {
            "bool" => PropertyKind::Bool,
            "int" => PropertyKind::Int,
            "float" => PropertyKind::Float,
            "color" => PropertyKind::Color,
            "file" => PropertyKind::File,
            "object" => PropertyKind::Object,
            _ => PropertyKind::Text,
        };
        let color = (kind == PropertyKind::Color)
            .then(|| Color::from_scalar(Scalar::Text(&text)))
            .flatten();
        self.properties.push(Property { name, text: color.map_or(text, Color::text), kind });
    }
}

/// Merges lists of properties. A later value overrides an earlier one, and keeps the earlier one's
/// place.
pub fn merge<'a>(sources: impl Iterator<Item = &'a Properties>) -> Properties {
    let (mut merged, mut places) = (Properties::new(), HashMap::new());
    for property in sources.flatten() {
        let place = *places.entry(&property.name).or_insert(merged.len());
        match merged.get_mut(place) {
            Some(old) => old.clone_from(property),
            None => merged.push(property.clone()),
        }
    }
    merged
}

/// Returns the bytes of memory that `properties` take.
pub fn bytes(properties: &Properties) -> usize {
    properties.iter().map(|it| size_of::<Property>() + it.name.len() + it.text.len()).sum()
}
