//! The fields of entities and of levels, as custom properties.

use super::state::Project;
use crate::error::Context;
use crate::map::color::Color;
use crate::map::{Property, PropertyKind};
use crate::syntax::fields::Fields;
use crate::syntax::text::quote;
use crate::syntax::tree::Value;
use crate::{Error, limits};

/// A list's name is repeated for each of its items, so it must be short.
const NAME_BYTES: usize = 256;

impl Project<'_, '_> {
    /// A field or an item with no value is left out.
    pub(super) fn fields(&mut self, owner: &Value) -> Result<Vec<Property>, Error> {
        let mut properties = Vec::new();
        for field in owner.list("fieldInstances")? {
            let (name, kind): (String, String) =
                (field.required("__identifier")?, field.or("__type", String::new())?);
            limits::check(name.len(), NAME_BYTES, "bytes in a field's name")?;
            let mut add = |name: String, value: &Value| {
                let kind = kind.trim_start_matches("Array<").trim_end_matches('>');
                let (kind, text) =
                    self.value(kind, value).at(|| format!("field {}", quote(&name)))?;
                properties.push(Property { name, text, kind });
                Ok::<(), Error>(())
            };
            match field.get("__value") {
                Some(Value::List(items)) => {
                    let mut items = items.iter().filter(|it| **it != Value::Null).enumerate();
                    items.try_for_each(|(index, item)| add(format!("{name}.{index}"), item))?;
                }
                Some(value) => add(name, value)?,
                None => {}
            }
        }
        Ok(properties)
    }

    fn value(&mut self, kind: &str, value: &Value) -> Result<(PropertyKind, String), Error> {
        let joined = |numbers: &[i64]| Vec::from_iter(numbers.iter().map(i64::to_string)).join(",");
        let text = || value.as_scalar().read::<String>("__value");
        Ok(match kind {
            "Int" => (PropertyKind::Int, text()?),
            "Float" => (PropertyKind::Float, text()?),
            "Bool" => (PropertyKind::Bool, value.as_scalar().read::<bool>("__value")?.to_string()),
            "Color" => (PropertyKind::Color, value.as_scalar().read::<Color>("__value")?.text()),
            "FilePath" => (PropertyKind::File, text()?),
            "Point" => (PropertyKind::Cell, joined(&value.required_each(["cx", "cy"])?)),
            "Tile" => (PropertyKind::Text, joined(&value.each_or(["x", "y", "w", "h"], 0)?)),
            "EntityRef" => {
                (PropertyKind::Object, self.entity_id(value.required("entityIid")?).to_string())
            }
            // A later version may have types that are not text.
            _ => (PropertyKind::Text, text().unwrap_or_default()),
        })
    }
}
