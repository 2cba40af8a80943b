//! Small pictures of a layer, which stand in for its tiles when there are many and each is only a few pixels.
//!
//! Each *level* of overview is half as fine as the one before: at level 0 a cell has 4 × 4 texels, and at
//! level 4 a texel has 4 × 4 cells. Each tile adds its colours to the texels that it covers, weighted by area.

use std::ops::Range;

use glam::{DVec2, IVec2, UVec2, Vec2, Vec4};
use rustc_hash::FxHashMap;

use super::chunks::{CellRange, index_of};
use super::layer::TileLayer;
use super::tile::Tile;
use crate::color::Texel;
use crate::primitive::TexturedRect;
use crate::{Filter, Image, Rect};

/// A layer with no more tiles than this in its cells is always drawn tile by tile.
const FEW_TILES: usize = 1 << 16;

/// Overviews are used where a cell covers fewer pixels than this.
const CELL_PIXELS: f32 = 16.0;

/// The level at which a texel is one period of the grid.
const CELL_LEVEL: u8 = 2;
const HIGHEST_LEVEL: f32 = 24.0;

/// An overview is cut into pieces of 2 to this power texels a side.
const PIECE_SHIFT: i32 = 8;
const PIECE_SIDE: u32 = 1 << PIECE_SHIFT;

/// A tile that spans more steps than this is painted in whole texels.
const FINE_STEPS: f32 = 8.0;

/// A tile hides at most this many dots of those below it in its cell.
const FINE_DOTS: usize = 64;

/// Which overview of a layer suits each scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overviews {
    /// The square roots of the areas of a cell and of the grid's period, in the world.
    cell: f32,
    period: f32,
}

impl Overviews {
    /// For a layer whose units are `scale` long in the world. It is `None` if the layer has too few tiles to need them.
    #[inline]
    pub fn of(layer: &TileLayer, scale: f32) -> Option<Self> {
        (layer.state.chunks.tile_count() > FEW_TILES).then(|| {
            let grid = layer.grid().0;
            let period = grid.period()[0] * grid.period()[1];
            let cell = match grid.orientation {
                hitofude_formats::map::Orientation::Orthogonal => {
                    period - grid.skew[0] * grid.skew[1]
                }
                _ => period / 2.0,
            };
            Self { cell: cell.sqrt() as f32 * scale, period: period.sqrt() as f32 * scale }
        })
    }

    /// The level whose texels are closest to the pixels of a camera. It is `None` if that camera is near enough for tiles.
    #[inline]
    pub fn level(self, pixels_per_unit: f32) -> Option<u8> {
        let level = || (f32::from(CELL_LEVEL) - (self.period * pixels_per_unit).log2()).round();
        ((self.cell * pixels_per_unit).powi(2) < CELL_PIXELS)
            .then(|| level().clamp(0.0, HIGHEST_LEVEL) as u8)
    }
}

/// Paints the overviews of one layer. It must be made anew when the layer's tileset or grid may have changed.
#[derive(Debug, Default)]
pub struct OverviewPainter {
    /// By level and word: the part of `dots` that a tile adds.
    stamps: FxHashMap<(u8, u32), Range<usize>>,
    /// Each is some steps from a cell's anchor, and what it adds there. A *step* is a texel, or a period if that is smaller.
    dots: Vec<(IVec2, Vec4)>,
    blended: Vec<(IVec2, Vec4)>,
    sums: Vec<Vec4>,
    texels: Vec<Texel>,
}

impl OverviewPainter {
    /// The pieces of an overview that touch `area`.
    pub fn pieces_in(layer: &TileLayer, level: u8, area: Rect) -> Option<CellRange> {
        Some(texels_in(layer, level, layer.within_cells(area)?).coarser([PIECE_SHIFT; 2]))
    }

    /// A painted piece, where it lies in the layer's space.
    pub fn picture<'a>(
        layer: &TileLayer,
        level: u8,
        (piece, image): (IVec2, &'a Image),
    ) -> TexturedRect<'a> {
        let Rect { min, max } =
            area_of_texels(layer, level, CellRange::of_square(piece, [PIECE_SHIFT; 2]));
        TexturedRect { filter: Some(Filter::Linear), ..TexturedRect::new(Some(image), min, max) }
    }

    /// Paints a new piece. It is `None` if no tile is near it.
    pub fn paint(&mut self, layer: &TileLayer, level: u8, piece: IVec2) -> Option<Image> {
        let texels = CellRange::of_square(piece, [PIECE_SHIFT; 2]);
        layer.state.chunks.touching(cells_near(layer, level, texels)?).next()?;
        self.paint_texels(layer, level, texels);
        Some(Image::editable(
            "overview of tiles",
            UVec2::splat(PIECE_SIDE),
            self.texels.clone(),
            None,
        ))
    }

    /// Paints the part of a piece again that touches `area`.
    pub fn repaint(
        &mut self,
        layer: &TileLayer,
        level: u8,
        (piece, image): (IVec2, &Image),
        area: Rect,
    ) {
        let whole = CellRange::of_square(piece, [PIECE_SHIFT; 2]);
        let texels = texels_in(layer, level, area).intersection(whole);
        if texels.count() > 0 {
            self.paint_texels(layer, level, texels);
            let rectangle =
                ((texels.min - whole.min).as_uvec2(), (texels.max - texels.min + 1).as_uvec2());
            image.write(rectangle, &self.texels, <[Texel]>::copy_from_slice);
        }
    }

    fn paint_texels(&mut self, layer: &TileLayer, level: u8, texels: CellRange) {
        self.sums.clear();
        self.sums.resize(texels.count() as usize, Vec4::ZERO);
        let (grid, step) = (layer.grid().0, texel_size(layer, level.min(CELL_LEVEL)));
        let (finer, coarser) = (CELL_LEVEL.saturating_sub(level), level.saturating_sub(CELL_LEVEL));
        let (size, is_rectangular) =
            ((texels.max - texels.min + 1).as_uvec2(), grid.is_rectangular());
        let mut latest = (0, 0..0);
        let mut sums = std::mem::take(&mut self.sums);
        let mut add = |cell: IVec2, dots: &[(IVec2, Vec4)]| {
            let anchor = match is_rectangular {
                true => (cell + IVec2::Y) << finer,
                false => {
                    (DVec2::from(grid.bottom_left(cell.into())) / step + 0.25).floor().as_ivec2()
                }
            };
            for &(steps, color) in dots {
                let at =
                    (anchor.saturating_add(steps) >> coarser).wrapping_sub(texels.min).as_uvec2();
                if at.x < size.x && at.y < size.y {
                    sums[(at.y * size.x + at.x) as usize] += color;
                }
            }
        };
        for (part, chunk) in cells_near(layer, level, texels)
            .into_iter()
            .flat_map(|it| layer.state.chunks.touching(it))
        {
            for y in part.min.y..=part.max.y {
                let first = index_of(part.min.with_y(y));
                for (index, x) in (first..).zip(part.min.x..part.max.x + 1) {
                    match chunk.words[index] {
                        0 => {}
                        word if chunk.is_plain() => {
                            if latest.0 != word {
                                latest = (word, self.stamp(layer, level, word));
                            }
                            add(IVec2::new(x, y), &self.dots[latest.1.clone()]);
                        }
                        _ => add(IVec2::new(x, y), self.blend(layer, level, chunk.stack(index))),
                    }
                }
            }
        }
        // Tiles that reach over their neighbours add up to more than opaque, and their colours are averaged.
        let packed =
            |sum: &Vec4| (*sum * (255.0 / sum.w.max(1.0)) + 0.5).to_array().map(|it| it as u8);
        self.texels.clear();
        self.texels.extend(sums.iter().map(packed));
        self.sums = sums;
    }

    /// What the tiles of one cell add, each over those before it.
    fn blend(
        &mut self,
        layer: &TileLayer,
        level: u8,
        stack: impl Iterator<Item = Tile>,
    ) -> &[(IVec2, Vec4)] {
        let steps_a_texel = 4f32.powi(level.saturating_sub(CELL_LEVEL).into());
        self.blended.clear();
        for tile in stack {
            let (stamp, below) =
                (self.stamp(layer, level, tile.word()), self.blended.len().min(FINE_DOTS));
            for &(steps, color) in &self.dots[stamp] {
                let color = color * tile.tint().premultiplied();
                match self.blended[..below].iter_mut().find(|it| it.0 == steps) {
                    Some((_, sum)) => {
                        *sum = color + *sum * (1.0 - color.w * steps_a_texel).max(0.0)
                    }
                    None => self.blended.push((steps, color)),
                }
            }
        }
        &self.blended
    }

    #[inline]
    fn stamp(&mut self, layer: &TileLayer, level: u8, word: u32) -> Range<usize> {
        let dots = &mut self.dots;
        let make = || {
            let first = dots.len();
            dots.extend(dots_of(layer, level, word));
            first..dots.len()
        };
        self.stamps.entry((level, word)).or_insert_with(make).clone()
    }
}

/// What a tile adds to an overview. An animated one adds its own picture.
#[cold]
fn dots_of(layer: &TileLayer, level: u8, word: u32) -> Vec<(IVec2, Vec4)> {
    let placed = layer.state.looks.get(word).placed;
    let Some(picture) = layer.picture(placed.index) else { return Vec::new() };
    let (step, matrix) =
        (texel_size(layer, level.min(CELL_LEVEL)).as_vec2(), placed.transform.matrix2);
    let steps = Vec2::new((matrix.x_axis / step).length(), (matrix.y_axis / step).length()).ceil();
    // Each step gets as many samples, so a tile that fills its cell stays exactly opaque.
    let samples = (steps * (32.0 / steps).ceil().max(Vec2::splat(4.0)))
        .clamp(Vec2::ONE, Vec2::splat(256.0))
        .as_uvec2();
    let weight = matrix.determinant().abs()
        / texel_size(layer, level).element_product() as f32
        / samples.element_product() as f32;
    let coarser =
        if steps.max_element() > FINE_STEPS { level.saturating_sub(CELL_LEVEL) } else { 0 };
    let mut dots = std::collections::BTreeMap::<[i32; 2], Vec4>::new();
    for sample in (CellRange { min: IVec2::ZERO, max: samples.as_ivec2() - 1 }).iter() {
        let share = (sample.as_vec2() + 0.5) / samples.as_vec2();
        let texel = picture
            .image
            .map_or([255; 4], |image| image.texel((share * image.size().as_vec2()).as_uvec2()));
        if texel != [0; 4] {
            let at = (placed.transform.transform_point2(share) / step).floor().as_ivec2()
                >> coarser
                << coarser;
            *dots.entry(at.into()).or_default() +=
                Vec4::from(texel.map(f32::from)) * picture.color * (weight / 255.0);
        }
    }
    dots.into_iter().map(|(at, color)| (at.into(), color)).collect()
}

fn texel_size(layer: &TileLayer, level: u8) -> DVec2 {
    DVec2::from(layer.grid().0.period()) * 2f64.powi(i32::from(level) - i32::from(CELL_LEVEL))
}

/// How far from its true place a tile may be painted.
fn slack(layer: &TileLayer, level: u8) -> Vec2 {
    let (step, reach) =
        (texel_size(layer, level.min(CELL_LEVEL)).as_vec2(), layer.state.looks.reach());
    if reach.size().length() > (FINE_STEPS - 1.0) * step.min_element() {
        step + texel_size(layer, level).as_vec2()
    } else {
        2.0 * step
    }
}

/// The texels that tiles within `area` may add to.
fn texels_in(layer: &TileLayer, level: u8, area: Rect) -> CellRange {
    let (size, slack) = (texel_size(layer, level), slack(layer, level));
    let [min, max] =
        [area.min - slack, area.max + slack].map(|it| (it.as_dvec2() / size).floor().as_ivec2());
    CellRange { min, max }.intersection(CellRange::ALL)
}

fn area_of_texels(layer: &TileLayer, level: u8, texels: CellRange) -> Rect {
    let [min, max] =
        [texels.min, texels.max + 1].map(|it| (it.as_dvec2() * texel_size(layer, level)).as_vec2());
    Rect { min, max }
}

/// The cells that may add to `texels`.
fn cells_near(layer: &TileLayer, level: u8, texels: CellRange) -> Option<CellRange> {
    let (Rect { min, max }, slack) = (area_of_texels(layer, level, texels), slack(layer, level));
    layer.cells_near(Rect { min: min - slack, max: max + slack })
}
