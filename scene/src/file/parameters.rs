//! Reads and writes the parameters of materials, and the keys by which actions and timelines change parameters.

use serde::{Deserialize, Serialize};

use super::checks::at_most_one;
use super::error::ValueError;
use super::values::{Count, Hex, List, Number, Pair};
use crate::Parameter;
use crate::graph::Owner;
use crate::motion::{NamedValue, Property};

#[derive(Debug, Deserialize, Serialize)]
#[serde(
    untagged,
    expecting = "a parameter must be a number, a list of 2 or 4 numbers, or a colour"
)]
pub(super) enum ParameterValue {
    Number(Number),
    Vec2(Pair),
    Vec4(List<Number, 4>),
    Color(Hex),
}

impl ParameterValue {
    pub fn read(self) -> Parameter {
        match self {
            Self::Number(number) => number.0.into(),
            Self::Vec2(list) => list.0.map(|number| number.0).into(),
            Self::Vec4(list) => list.0.map(|number| number.0).into(),
            Self::Color(hex) => hex.0.into(),
        }
    }

    pub fn write(value: Parameter) -> Self {
        match value {
            Parameter::Number(number) => Self::Number(Number(number)),
            Parameter::Vec2(vector) => Self::Vec2(vector.into()),
            Parameter::Vec4(vector) => Self::Vec4(List(vector.to_array().map(Number))),
            Parameter::Color(color) => Self::Color(Hex(color)),
        }
    }
}

keys! {
    /// With neither `layer` nor `backdrop`, it is a parameter of the node's material.
    NamedValueKeys { name: String, value: ParameterValue; layer: Count<u8>, backdrop: Count<u8> }
}

impl NamedValueKeys {
    pub fn read(self) -> Result<Property, ValueError> {
        let owners = [
            ("layer", self.layer.map(|at| Owner::Layer(at.0))),
            ("backdrop", self.backdrop.map(|at| Owner::Backdrop(at.0))),
        ];
        let owner = at_most_one(owners, "keep one")?.unwrap_or(Owner::Material);
        Ok(Property::Parameter(NamedValue::new(owner, &self.name, self.value.read())))
    }

    pub fn write(named: NamedValue) -> Self {
        let (layer, backdrop) = match named.address.owner {
            Owner::Material => (None, None),
            Owner::Layer(at) => (Some(Count(at)), None),
            Owner::Backdrop(at) => (None, Some(Count(at))),
        };
        let (name, value) = (named.name().to_owned(), ParameterValue::write(named.value()));
        Self { name, value, layer, backdrop }
    }
}
