//! Reads and writes `tilesets`.

use super::asset_cache::AssetCache;
use super::asset_names::AssetNames;
use super::checks::at_most_one;
use super::error::ValueError;
use super::image_source::{ImageSource, image_keys};
use super::values::{Count, List, Number, Object, Pair, non_default, non_empty};
use crate::tile_map::TilesetSource;
use crate::{Error, Tileset};

image_keys! {
    TilesetKeys {
        name: String,
        file: String,
        identifier: String,
        index: Count<usize>,
        tile_size: List<Count<u32>, 2>,
        margin: Count<u32>,
        spacing: Count<u32>,
        images: Vec<Object<ImageSource>>,
        offset: Pair,
        animations: Vec<Object<TileAnimationKeys>>,
        terrains: Vec<Object<TerrainKeys>>,
    }
}
keys! { TileAnimationKeys { tile: Count<u32>, frames: Vec<(Count<u32>, Number)>; } }
keys! { TerrainKeys { name: String, tiles: Vec<(Count<u32>, Count<u8>)>; } }

/// The name that a saved file gives to the tileset at `index` of its list.
pub(super) fn tileset_name(index: usize) -> String {
    format!("tileset {}", index + 1)
}

/// Chooses among the tilesets of a file. Only an LDtk project has several.
fn choose(
    all: &[Tileset],
    identifier: Option<String>,
    index: Option<Count<usize>>,
) -> Result<Tileset, ValueError> {
    let names = all.iter().flat_map(Tileset::names);
    let chosen = match (identifier, index, all) {
        (Some(name), ..) => all
            .iter()
            .find(|it| it.first_id(&name).is_some())
            .ok_or_else(|| Error::not_found("it has no tileset", &name, names))?,
        (_, Some(Count(index)), _) => {
            all.get(index).ok_or_else(|| format!("it has no tileset {index}"))?
        }
        (.., [only]) => only,
        _ => return Err("it has several tilesets, so an `identifier` must name one".into()),
    };
    Ok(chosen.clone())
}

impl TilesetKeys {
    pub fn add_to(mut self, assets: &mut AssetCache<'_>) -> Result<(), ValueError> {
        let name = self.name.take().ok_or("missing key `name`")?;
        let sheet = assets.optional_image(self.take_source())?;
        let kinds = [
            ("file", self.file.is_some()),
            ("images", self.images.is_some()),
            ("image", sheet.is_some()),
        ];
        at_most_one(kinds.map(|(key, is_present)| (key, is_present.then_some(()))), "keep one")?;
        if sheet.is_none() && (self.tile_size.is_some() || self.margin.or(self.spacing).is_some()) {
            return Err("`tile_size`, `margin` and `spacing` need an `image` or a `frame`".into());
        }
        let mut tileset = match (self.file, self.images, sheet) {
            (Some(file), ..) => {
                let all = assets.file_of_tilesets(&file)?;
                choose(all.tilesets(), self.identifier, self.index)
                    .map_err(|cause| format!("{file}: {cause}"))?
            }
            _ if self.index.is_some() || self.identifier.is_some() => {
                return Err("`identifier` and `index` need a `file`".into());
            }
            (_, Some(sources), _) => {
                let images = sources.into_iter().map(|source| assets.image(*source.0));
                Tileset::from_images(&images.collect::<Result<Vec<_>, _>>()?)
            }
            (.., Some(sheet)) => {
                let size = self.tile_size.ok_or("missing key `tile_size`")?.0.map(|side| side.0);
                let [margin, spacing] =
                    [self.margin, self.spacing].map(|it| it.map_or(0, |it| it.0));
                Tileset::spaced(&sheet, size, margin, spacing)?
            }
            _ => return Err("it needs a `file`, an `image`, a `frame` or `images`".into()),
        };
        assets.totals.add_tiles(tileset.len())?;
        tileset = self.offset.into_iter().fold(tileset, Tileset::with_offset);
        for Object(keys) in self.animations.into_iter().flatten() {
            tileset = tileset.with_animation(
                keys.tile.0,
                keys.frames.iter().map(|(id, seconds)| (id.0, seconds.0)),
            )?;
        }
        for Object(keys) in self.terrains.into_iter().flatten() {
            tileset = tileset
                .with_terrain(&keys.name, keys.tiles.iter().map(|(id, bits)| (id.0, bits.0)))?;
        }
        assets
            .tilesets
            .insert(name, tileset)
            .map_or(Ok(()), |_| Err("another has the same name".into()))
    }

    pub fn write(
        index: usize,
        tileset: &Tileset,
        names: &mut AssetNames<'_>,
    ) -> Result<Self, ValueError> {
        names.totals.add_tiles(tileset.len())?;
        let (source, additions) = tileset.source();
        let keys = match source {
            TilesetSource::File(file, index) => Self {
                file: Some(names.file(file)?),
                index: Some(Count(*index)),
                ..Self::default()
            },
            TilesetSource::Sheet(sheet, layout) => Self {
                tile_size: Some(List(layout.tile_size.map(Count))),
                margin: non_default(layout.margin, 0).map(Count),
                spacing: non_default(layout.spacing, 0).map(Count),
                ..Self::from_source(names.image(sheet)?)
            },
            TilesetSource::Images(images) => {
                let images = images.iter().map(|image| names.image(image).map(Object::from));
                Self { images: Some(images.collect::<Result<_, _>>()?), ..Self::default() }
            }
        };
        let animations = additions.animations.iter().map(|(tile, frames)| {
            let frames = frames.iter().map(|&(id, seconds)| (Count(id), Number(seconds))).collect();
            TileAnimationKeys { tile: Count(*tile), frames }.into()
        });
        let terrains = additions.terrains.iter().map(|(name, tiles)| {
            TerrainKeys {
                name: name.clone(),
                tiles: tiles.iter().map(|&(id, bits)| (Count(id), Count(bits))).collect(),
            }
            .into()
        });
        Ok(Self {
            name: Some(tileset_name(index)),
            offset: additions.offset.map(Into::into),
            animations: non_empty(animations.collect()),
            terrains: non_empty(terrains.collect()),
            ..keys
        })
    }
}
