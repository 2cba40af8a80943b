//! Where each tile that a layer has held lies in its cell, with each set of flips.

use glam::{Affine2, UVec2, Vec2};
use hitofude_formats::map::Placement;
use rustc_hash::FxHashMap;

use super::grid::TileGrid;
use super::tile::Tile;
use super::tileset::Tileset;
use super::values::MapValue;
use crate::{Color, Error, Image, Rect};

/// A tile where it is drawn.
#[derive(Clone, Copy, Debug)]
pub struct PlacedTile {
    /// Its place among the tiles of its tileset.
    pub index: u32,
    /// From the unit square of its picture to its layer's space.
    pub transform: Affine2,
    /// Its tint.
    pub tint: Color,
    /// See [`TexturedRect::has_firm_edges`](crate::primitive::TexturedRect::has_firm_edges).
    pub has_firm_edges: bool,
}

impl PlacedTile {
    pub(super) fn of(placement: &Placement) -> Self {
        let Placement { tile, corner, across, down, opacity } = *placement;
        let transform = Affine2::from_cols(across.into(), down.into(), corner.into());
        Self { index: tile, transform, tint: with_opacity(opacity), has_firm_edges: false }
    }

    /// The box around its picture, clear texels included.
    #[inline]
    pub fn bounds(&self) -> Rect {
        let Affine2 { matrix2, translation } = self.transform;
        let (x, y) = (matrix2.x_axis, matrix2.y_axis);
        Rect {
            min: translation + x.min(Vec2::ZERO) + y.min(Vec2::ZERO),
            max: translation + x.max(Vec2::ZERO) + y.max(Vec2::ZERO),
        }
    }
}

/// White, with an opacity from 0 to 1.
pub(super) fn with_opacity(opacity: f32) -> Color {
    Color::WHITE.with_alpha((opacity * 255.0).round() as u8)
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Look {
    /// From its cell's anchor.
    pub placed: PlacedTile,
    /// False if its tileset says so.
    pub is_solid: bool,
}

/// They stay when their tiles are taken away, so what follows from them only grows.
#[derive(Clone, Debug, Default)]
pub(super) struct Looks {
    by_word: FxHashMap<u32, Look>,
    /// A box around every one, from its cell's anchor.
    reach: Option<Rect>,
    /// The indices of those that are animated.
    pub animated: Vec<u32>,
}

impl Looks {
    /// Adds the look of `word` if it is new, and returns it.
    #[inline]
    pub fn find_or_add(
        &mut self,
        tile: Tile,
        tileset: &Tileset,
        grid: &TileGrid,
    ) -> Result<&Look, Error> {
        if !self.by_word.contains_key(&tile.word()) {
            self.add(tile, tileset, grid)?;
        }
        Ok(self.get(tile.word()))
    }

    /// `word` must have been added.
    #[inline]
    pub fn get(&self, word: u32) -> &Look {
        &self.by_word[&word]
    }

    pub fn iter(&self) -> impl Iterator<Item = &Look> {
        self.by_word.values()
    }

    #[inline]
    pub fn reach(&self) -> Rect {
        self.reach.unwrap_or(Rect::new(0.0, 0.0, 0.0, 0.0))
    }

    /// Whether the tiles of two cells can overlap, so that their order matters.
    #[inline]
    pub fn can_overlap(&self, grid: &TileGrid) -> bool {
        !grid.0.is_rectangular() || self.reach().size().cmpgt(grid.cell_size().as_vec2()).any()
    }

    pub fn add_animated(&mut self, index: u32, tileset: &Tileset) {
        if let (Err(place), Some(_)) =
            (self.animated.binary_search(&index), tileset.timing_at(index))
        {
            self.animated.insert(place, index);
        }
    }

    #[cold]
    fn add(&mut self, tile: Tile, tileset: &Tileset, grid: &TileGrid) -> Result<(), Error> {
        let index = tileset.index_of(tile.id())?;
        let mut placed =
            PlacedTile::of(&tileset.tile_at(index).in_cell(index, &grid.0, tile.word()));
        placed.has_firm_edges = !grid.0.is_rectangular()
            && tileset
                .image_at(index)
                .is_some_and(|image| is_ground(image, placed.transform, grid));
        self.reach = Some(self.reach.map_or(placed.bounds(), |reach| reach.union(placed.bounds())));
        self.add_animated(index, tileset);
        let is_solid = !matches!(
            tileset.value(tile.id(), "solid"),
            Some(MapValue::Bool(false) | MapValue::Text("false"))
        );
        self.by_word.insert(tile.word(), Look { placed, is_solid });
        Ok(())
    }
}

/// Whether a tile covers its cell, and has only texels that are opaque or clear. Such tiles are drawn to fit together.
fn is_ground(image: &Image, from_anchor: Affine2, grid: &TileGrid) -> bool {
    let (size, center) = (image.size(), grid.center([0, 0]));
    let to_texels = Affine2::from_scale(size.as_vec2()) * from_anchor.inverse();
    let mut near_corners =
        grid.corners([0, 0]).map(|corner| center.lerp(corner, 0.7) - grid.anchor([0, 0].into()));
    let mut texels = (0..size.element_product()).map(|at| UVec2::new(at % size.x, at / size.x));
    near_corners.all(|point| image.is_solid_at(to_texels.transform_point2(point)))
        && image.read(|rows| texels.all(|at| matches!(rows.get(at)[3], 0 | 255)))
}
