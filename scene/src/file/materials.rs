//! Reads and writes `material`.

use std::collections::BTreeMap;

use super::asset_cache::AssetCache;
use super::asset_names::AssetNames;
use super::checks::check_not_negative;
use super::enum_names::FilterName;
use super::error::ValueError;
use super::image_source::image_keys;
use super::parameters::ParameterValue;
use super::values::{Number, Object, non_default};
use crate::{Material, limits};

keys! {
    MaterialKeys {
        shader: String,
        wgsl: String,
        parameters: BTreeMap<String, ParameterValue>,
        images: BTreeMap<String, Object<MaterialImageKeys>>,
        padding: Number,
        inherited: bool,
    }
}

image_keys! { MaterialImageKeys { filter: FilterName } }

impl MaterialKeys {
    pub fn read(self, assets: &mut AssetCache<'_>) -> Result<Material, ValueError> {
        let mut material = match (self.shader, self.wgsl) {
            (Some(written), None) => assets.shader(&written)?,
            (None, Some(wgsl)) => Material::new("wgsl", &wgsl),
            _ => return Err("it needs either `shader`, a file, or `wgsl`, the text".into()),
        };
        let (parameters, images) =
            (self.parameters.unwrap_or_default(), self.images.unwrap_or_default());
        check_counts(parameters.len(), images.len())?;
        for (name, Object(mut keys)) in images {
            let image = assets
                .image(keys.take_source())
                .map_err(|cause| cause.under(&name).under("images"))?;
            material = material.with_image(&name, &image, FilterName::read(keys.filter));
        }
        let padding = check_not_negative("padding", self.padding.unwrap_or(Number(0.0)))?;
        let material = material.with_padding(padding).with_inherited(self.inherited == Some(true));
        let parameters = parameters.into_iter();
        Ok(parameters.fold(material, |all, (name, value)| all.with_parameter(&name, value.read())))
    }

    pub fn write(material: &Material, names: &mut AssetNames<'_>) -> Result<Self, ValueError> {
        check_counts(material.parameters().len(), material.images().len())?;
        let images = material.images().map(|(name, image, filter)| {
            let keys = MaterialImageKeys::from_source(names.image(image)?);
            Ok((
                name.to_owned(),
                MaterialImageKeys { filter: FilterName::write(filter), ..keys }.into(),
            ))
        });
        let images = images.collect::<Result<BTreeMap<_, _>, ValueError>>()?;
        let parameters =
            material.parameters().map(|(name, it)| (name.to_owned(), ParameterValue::write(it)));
        Ok(Self {
            shader: material.file().map(|file| names.file(file)).transpose()?,
            wgsl: material.file().is_none().then(|| material.wgsl().to_owned()),
            parameters: Some(parameters.collect::<BTreeMap<_, _>>()).filter(|all| !all.is_empty()),
            images: Some(images).filter(|all| !all.is_empty()),
            padding: non_default(material.padding(), 0.0).map(Number),
            inherited: non_default(material.inherited(), false),
        })
    }
}

fn check_counts(parameters: usize, images: usize) -> Result<(), ValueError> {
    let counts = [
        ("parameters", parameters, limits::MATERIAL_PARAMETERS),
        ("images", images, limits::MATERIAL_IMAGES),
    ];
    match counts.into_iter().find(|(_, count, limit)| count > limit) {
        Some((what, count, limit)) => {
            Err(format!("it has {count} {what}; the limit is {limit}").into())
        }
        None => Ok(()),
    }
}
