//! Reads and writes the keys by which a text or a span names its font.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::asset_names::AssetNames;
use super::enum_names::FilterName;
use super::error::ValueError;
use super::values::{Number, non_default, non_empty};
use crate::Font;
use crate::text::{FaceSource, FontOrigin};

const MAX_FALLBACKS: usize = 32;

keys! { FaceKeys { file: String; face: u32, axes: BTreeMap<String, Number> } }

/// One face: the name of its file, or an object that also chooses from a collection or sets axes.
#[derive(Debug)]
pub(super) struct FaceName(pub FaceKeys);

/// The keys `font`, `fallbacks`, `system_fonts` and `filter` of one object.
#[derive(Debug, Default)]
pub(super) struct FontSource {
    pub font: Option<FaceName>,
    pub fallbacks: Option<Vec<FaceName>>,
    pub system_fonts: Option<bool>,
    pub filter: Option<FilterName>,
}

impl FontSource {
    pub fn is_empty(&self) -> bool {
        matches!(self, Self { font: None, fallbacks: None, system_fonts: None, filter: None })
    }

    /// `load` gives the font in one file.
    pub fn read(
        &self,
        mut load: impl FnMut(&str) -> Result<Font, ValueError>,
    ) -> Result<Font, ValueError> {
        self.check()?;
        let mut face = |FaceName(keys): &FaceName| {
            let font = load(&keys.file)?;
            let font = keys.face.map_or_else(|| Ok(font.clone()), |index| font.with_face(index))?;
            let mut axes = keys.axes.iter().flatten();
            Ok::<_, ValueError>(
                axes.try_fold(font, |font, (tag, value)| font.with_axis(tag, value.0))?,
            )
        };
        let mut font = match &self.font {
            Some(name) => face(name)?,
            #[cfg(feature = "text")]
            None => Font::bundled(),
            #[cfg(not(feature = "text"))]
            None => return Err("the bundled font needs the `text` feature".into()),
        };
        for fallback in self.fallbacks.iter().flatten() {
            font = font.with_fallback(&face(fallback)?)?;
        }
        if self.system_fonts == Some(true) {
            #[cfg(not(feature = "system-fonts"))]
            return Err("`system_fonts` needs the `system-fonts` feature".into());
            #[cfg(feature = "system-fonts")]
            (font = font.with_system_fallback()?);
        }
        Ok(self.filter.map(Into::into).into_iter().fold(font, Font::with_filter))
    }

    pub fn write(font: &Font, names: &mut AssetNames<'_>) -> Result<Self, ValueError> {
        let face = |FaceSource { origin, index, axes }| match origin {
            FontOrigin::Bundled => Ok(None),
            FontOrigin::Memory => {
                let name = font.name();
                Err(format!("the font {name:?} or a fallback has no file; use `Font::load`").into())
            }
            FontOrigin::File(file) => {
                let axes = non_empty(axes)
                    .map(|it| it.into_iter().map(|(tag, to)| (tag, Number(to))).collect());
                Ok(Some(FaceName(FaceKeys {
                    file: names.file(file)?,
                    face: non_default(index, 0),
                    axes,
                })))
            }
        };
        let mut faces =
            font.sources().map(face).collect::<Result<Vec<_>, ValueError>>()?.into_iter();
        let source = Self {
            font: faces.next().flatten(),
            fallbacks: non_empty(faces.flatten().collect()),
            system_fonts: non_default(font.uses_system(), false),
            filter: font.filter().map(Into::into),
        };
        source.check().map(|()| source)
    }

    fn check(&self) -> Result<(), ValueError> {
        match self.fallbacks.as_ref().is_some_and(|files| files.len() > MAX_FALLBACKS) {
            true => Err(format!("there are over {MAX_FALLBACKS} `fallbacks`").into()),
            false => Ok(()),
        }
    }
}

impl Serialize for FaceName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            FaceKeys { file, face: None, axes: None } => file.serialize(serializer),
            keys => keys.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for FaceName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = FaceName;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string that names a file, or an object with a `file`")
            }

            fn visit_str<E: de::Error>(self, file: &str) -> Result<FaceName, E> {
                Ok(FaceName(FaceKeys { file: file.to_owned(), face: None, axes: None }))
            }

            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<FaceName, A::Error> {
                FaceKeys::deserialize(MapAccessDeserializer::new(map)).map(FaceName)
            }
        }

        deserializer.deserialize_any(Visitor)
    }
}
