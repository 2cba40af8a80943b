//! Reads and writes `tile_map` and `tile_layer`.

use hitofude_formats::map::{Grid, Orientation};
use serde::{Deserialize, Serialize};

use super::asset_cache::AssetCache;
use super::asset_names::AssetNames;
use super::enum_names::FilterName;
use super::error::ValueError;
use super::tile_cells::CellKeys;
use super::tilesets::tileset_name;
use super::values::{Count, Integer, List, Number, Object, Pair, non_default};
use crate::{Error, TileGrid, TileLayer, TileMap};

keys! { TileMapKeys { file: String; level: String, filter: FilterName } }
keys! {
    TileLayerKeys {
        file: String,
        layer: Integer,
        path: String,
        tileset: String,
        grid: Object<GridKeys>,
        filter: FilterName,
        y_sort_origin: Number,
        solid: Vec<Count<u32>>,
        cells: Vec<Object<CellKeys>>,
    }
}
keys! {
    GridKeys {
        cell_size: List<Count<u32>, 2>;
        orientation: OrientationName,
        side: Count<u32>,
        shifted_columns: bool,
        even_shifted: bool,
        skew: Pair,
        origin_x: Number,
        leftwards: bool,
        upwards: bool,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum OrientationName {
    Orthogonal,
    Isometric,
    Staggered,
    Hexagonal,
}

const ORIENTATIONS: [(OrientationName, Orientation); 4] = [
    (OrientationName::Orthogonal, Orientation::Orthogonal),
    (OrientationName::Isometric, Orientation::Isometric),
    (OrientationName::Staggered, Orientation::Staggered),
    (OrientationName::Hexagonal, Orientation::Hexagonal),
];

impl TileMapKeys {
    pub fn read(self, assets: &mut AssetCache<'_>) -> Result<TileMap, ValueError> {
        let whole = assets.map(&self.file)?;
        let map = self.level.map(|name| whole.level(&name)).transpose()?.unwrap_or(whole);
        Ok(self.filter.map(Into::into).into_iter().fold(map, TileMap::with_filter))
    }
}

impl TileLayerKeys {
    pub fn read(self, assets: &mut AssetCache<'_>) -> Result<TileLayer, ValueError> {
        let mut layer = match (self.file, self.layer, self.tileset, self.grid) {
            (Some(file), index, None, None) if let Some(path) = &self.path => {
                let map = assets.map(&file)?;
                let layer = map.layer_called(path, index.map_or(0, |it| it.0 as usize)).cloned();
                layer.ok_or_else(|| format!("{file} has no layer of tiles called {path:?}"))?
            }
            (Some(file), Some(Integer(index)), None, None) => {
                let map = assets.map(&file)?;
                let layer = usize::try_from(index).ok().and_then(|index| map.any_layer_at(index));
                layer.ok_or_else(|| format!("{file} has no layer {index}"))?
            }
            (None, None, Some(name), Some(Object(grid))) => {
                let known = assets.tilesets.keys().map(String::as_str);
                let tileset = assets
                    .tilesets
                    .get(&name)
                    .ok_or_else(|| Error::not_found("`tilesets` has none called", &name, known))?;
                TileLayer::new(tileset, grid.read().map_err(|cause| cause.under("grid"))?)
            }
            _ => {
                return Err(
                    "it needs either a `file` and a `layer` or a `path`, or a `tileset` and a `grid`".into()
                );
            }
        };
        layer
            .set_filter(self.filter.map(Into::into))
            .set_y_sort_origin(self.y_sort_origin.map(|it| it.0));
        if let Some(ids) = self.solid {
            layer.set_solid_tiles(ids.into_iter().map(|id| id.0));
        }
        if let Some(cells) = self.cells {
            layer.clear(.., ..);
            for Object(keys) in cells {
                keys.add_to(&mut layer, &mut assets.totals)
                    .map_err(|cause| cause.under("cells"))?;
            }
        }
        Ok(layer)
    }

    pub fn write(layer: &TileLayer, names: &mut AssetNames<'_>) -> Result<Self, ValueError> {
        let keys = match layer.source() {
            Some(source) => Self {
                file: Some(names.file(&source.file)?),
                layer: Some(Integer(source.index as i32)),
                path: Some(source.path.to_string()),
                ..Self::default()
            },
            None => Self {
                tileset: Some(tileset_name(names.list_tileset(layer.tileset()))),
                grid: Some(GridKeys::write(&layer.grid().0).into()),
                ..Self::default()
            },
        };
        let has_own_cells = layer.source().is_none_or(|it| it.is_edited);
        Ok(Self {
            filter: layer.filter().map(Into::into),
            y_sort_origin: layer.y_sort_origin().map(Number),
            solid: layer.solid_tiles().map(|ids| ids.iter().copied().map(Count).collect()),
            cells: has_own_cells
                .then(|| CellKeys::write_all(layer, &mut names.totals))
                .transpose()?,
            ..keys
        })
    }
}

impl GridKeys {
    fn read(self) -> Result<TileGrid, ValueError> {
        let (cell, skew) = (
            self.cell_size.0.map(|side| side.0),
            self.skew.map_or([0.0; 2], |it| it.0.map(|it| f64::from(it.0))),
        );
        let top_corner_x = self.origin_x.map_or(0.0, |it| f64::from(it.0));
        if cell.contains(&0) {
            return Err(format!("`cell_size` {cell:?} is not above 0").into());
        } else if f64::from(cell[0]) * f64::from(cell[1]) - skew[0] * skew[1] < 1.0
            || skew.iter().any(|it| it.abs() > 5e9)
        {
            return Err(format!("`skew` {skew:?} is too large for its cells").into());
        }
        let named = ORIENTATIONS.into_iter().find(|it| Some(it.0) == self.orientation);
        let grid = Grid {
            side: self.side.map_or(0, |it| it.0),
            direction: [self.leftwards, self.upwards]
                .map(|it| if it == Some(true) { -1 } else { 1 }),
            skew,
            top_corner_x,
            ..Grid::new(named.map_or(Orientation::Orthogonal, |it| it.1), cell)
        };
        Ok(TileGrid(grid)
            .with_shifted_columns(self.shifted_columns == Some(true))
            .with_even_shifted(self.even_shifted == Some(true)))
    }

    fn write(grid: &Grid) -> Self {
        Self {
            cell_size: List(grid.cell.map(Count)),
            orientation: ORIENTATIONS[1..]
                .iter()
                .find(|it| it.1 == grid.orientation)
                .map(|it| it.0),
            side: non_default(grid.side, 0).map(Count),
            shifted_columns: non_default(grid.stagger_axis == 0, false),
            even_shifted: non_default(grid.shifted_parity == 0, false),
            skew: non_default(grid.skew, [0.0; 2]).map(|it| List(it.map(|it| Number(it as f32)))),
            origin_x: non_default(grid.top_corner_x, 0.0).map(|it| Number(it as f32)),
            leftwards: non_default(grid.direction[0] < 0, false),
            upwards: non_default(grid.direction[1] < 0, false),
        }
    }
}
