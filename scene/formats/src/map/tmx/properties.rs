//! Classes and custom properties.

use std::collections::HashMap;

use roxmltree::Node;

use super::attributes::Color;
use crate::syntax::fields::{FromScalar, Scalar};
use crate::syntax::xml;
use crate::{Error, limits};

/// Names and values in the file's order. A member of a class or a list is named `outer.inner`.
pub type Properties = Vec<(String, String)>;

/// Returns an element's class. Tiled has called the attribute `type`, then `class`, then `type`
/// again.
pub fn class(owner: Node) -> Option<String> {
    let stated = |key| owner.attribute(key).filter(|class| !class.is_empty());
    stated("class").or(stated("type")).map(str::to_owned)
}

pub fn read(owner: Node) -> Result<Properties, Error> {
    let mut properties = Vec::new();
    // A nested property's name repeats those of its parents, so the names could take far more
    // memory than the file. Their total is limited to a multiple of the owner's text.
    let mut remaining = owner.range().len().saturating_mul(8);
    add_members(owner, "", 0, &mut remaining, &mut properties)?;
    Ok(properties)
}

fn add_members(
    owner: Node,
    prefix: &str,
    depth: usize,
    remaining: &mut usize,
    properties: &mut Properties,
) -> Result<(), Error> {
    limits::check(depth, limits::DEPTH, "nested properties")?;
    let members =
        xml::children(owner, "properties").flat_map(|list| xml::children(list, "property"));
    for (index, member) in members.chain(xml::children(owner, "item")).enumerate() {
        let name = match member.attribute("name") {
            Some(name) => format!("{prefix}{name}"),
            None => format!("{prefix}{index}"),
        };
        limits::check(name.len(), limits::NAME_BYTES, "bytes in a property's name")?;
        *remaining = remaining.checked_sub(name.len()).ok_or_else(|| {
            Error::Damaged("the full names of its nested properties are too long".to_owned())
        })?;
        if member.first_element_child().is_some() {
            add_members(member, &format!("{name}."), depth + 1, remaining, properties)?;
        } else {
            // A value of several lines is the element's text.
            let value = member.attribute("value").map_or_else(|| xml::content(member), Into::into);
            let is_color = member.attribute("type") == Some("color");
            let color = is_color.then(|| Color::from_scalar(Scalar::Text(&value))).flatten();
            let color = color.map(|Color(rgba)| format!("#{:08x}", u32::from_be_bytes(rgba)));
            properties.push((name, color.unwrap_or_else(|| value.into_owned())));
        }
    }
    Ok(())
}

/// Merges lists of properties. A later value overrides an earlier one, and keeps the earlier one's
/// place.
pub fn merge<'a>(sources: impl Iterator<Item = &'a Properties>) -> Properties {
    let (mut merged, mut places) = (Properties::new(), HashMap::new());
    for (name, value) in sources.flatten() {
        let place = *places.entry(name).or_insert(merged.len());
        match merged.get_mut(place) {
            Some((_, old)) => old.clone_from(value),
            None => merged.push((name.clone(), value.clone())),
        }
    }
    merged
}

/// Returns the bytes of memory that `properties` take.
pub fn bytes(properties: &Properties) -> usize {
    properties
        .iter()
        .map(|(name, value)| size_of::<(String, String)>() + name.len() + value.len())
        .sum()
}
