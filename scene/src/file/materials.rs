//! Reads and writes `material`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::asset_cache::AssetCache;
use super::asset_names::AssetNames;
use super::error::ValueError;
use super::values::{Hex, List, Number, Pair};
use crate::{Material, Parameter, limits};

keys! { MaterialKeys { shader: String, wgsl: String, parameters: BTreeMap<String, ParameterValue> } }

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

impl MaterialKeys {
    pub fn read(self, assets: &mut AssetCache<'_>) -> Result<Material, ValueError> {
        let material = match (self.shader, self.wgsl) {
            (Some(written), None) => assets.shader(&written)?,
            (None, Some(wgsl)) => Material::new("wgsl", &wgsl),
            _ => return Err("it needs either `shader`, a file, or `wgsl`, the text".into()),
        };
        let parameters = self.parameters.unwrap_or_default();
        check_count(parameters.len())?;
        Ok(parameters.into_iter().fold(material, |material, (name, value)| match value {
            ParameterValue::Number(number) => material.with_parameter(&name, number.0),
            ParameterValue::Vec2(list) => {
                material.with_parameter(&name, list.0.map(|number| number.0))
            }
            ParameterValue::Vec4(list) => {
                material.with_parameter(&name, list.0.map(|number| number.0))
            }
            ParameterValue::Color(hex) => material.with_parameter(&name, hex.0),
        }))
    }

    pub fn write(material: &Material, names: &mut AssetNames<'_>) -> Result<Self, ValueError> {
        check_count(material.parameters().len())?;
        let parameters = material.parameters().map(|(name, value)| {
            let value = match value {
                Parameter::Number(number) => ParameterValue::Number(Number(number)),
                Parameter::Vec2(vector) => ParameterValue::Vec2(vector.into()),
                Parameter::Vec4(vector) => {
                    ParameterValue::Vec4(List(vector.to_array().map(Number)))
                }
                Parameter::Color(color) => ParameterValue::Color(Hex(color)),
            };
            (name.to_owned(), value)
        });
        Ok(Self {
            shader: material.file().map(|file| names.file(file)).transpose()?,
            wgsl: material.file().is_none().then(|| material.wgsl().to_owned()),
            parameters: Some(parameters.collect::<BTreeMap<_, _>>()).filter(|all| !all.is_empty()),
        })
    }
}

fn check_count(count: usize) -> Result<(), ValueError> {
    match count > limits::MATERIAL_PARAMETERS {
        true => {
            Err(format!("it has {count} parameters; the limit is {}", limits::MATERIAL_PARAMETERS)
                .into())
        }
        false => Ok(()),
    }
}
