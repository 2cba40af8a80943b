//! From a drawable to vertices.

use glam::{Vec2, Vec4};
use hitofude_scene::raw::{GUTTER, LAYER_SIZE, Packer};
use hitofude_scene::{Drawable, Filter, Image, Rect, Sprite};

use super::layout::{CELL_SIZE, GpuQuad, NEAREST, UV_STEPS, pack_color};
use super::quads::LocalBox;
use super::space::Space;

/// A packer whose first image is white, so that rectangles and backgrounds are sprites too.
pub(crate) struct Images {
    pub packer: Packer,
    /// Held so that its space is never reused.
    _white: Image,
}

/// Where the first image of layer 0 has its one texel.
const WHITE_TEXEL: Rect = Rect::new(GUTTER as f32, GUTTER as f32, 1.0, 1.0);

impl Images {
    pub fn new(max_layers: u32) -> Result<Self, hitofude_scene::Error> {
        let white = Image::from_rgba("white", [1, 1], vec![255; 4])?;
        let mut packer = Packer::new(max_layers);
        packer.tiles(&white);
        Ok(Self { packer, _white: white })
    }
}

/// One quad of a drawable, in its node's space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    /// Where the top left and the bottom right of `uv` lie. A flip swaps them.
    from: Vec2,
    to: Vec2,
    uv: [u16; 4],
    frame: [u16; 4],
    sampling: u32,
    color: Vec4,
}

/// Appends the quads of `drawable`. Fails with its image if there is no room to pack that.
#[inline]
pub(crate) fn cut<'a>(
    drawable: &'a Drawable,
    images: &mut Images,
    pieces: &mut Vec<Piece>,
) -> Result<(), &'a Image> {
    let bounds = drawable.bounds();
    match drawable {
        Drawable::Sprite(sprite) => return cut_sprite(sprite, bounds, images, pieces),
        Drawable::Rectangle(rectangle) => pieces.push(Piece {
            from: bounds.min,
            to: bounds.max,
            uv: pack_rect(Rect { min: WHITE_TEXEL.center(), max: WHITE_TEXEL.center() }, UV_STEPS),
            frame: pack_rect(WHITE_TEXEL, 1.0),
            sampling: NEAREST,
            color: rectangle.color().premultiplied(),
        }),
        _ => unreachable!("the scene crate of the same version has no other drawables"),
    }
    Ok(())
}

#[inline]
fn cut_sprite<'a>(
    sprite: &'a Sprite,
    bounds: Rect,
    images: &mut Images,
    pieces: &mut Vec<Piece>,
) -> Result<(), &'a Image> {
    let (image, region) = (sprite.image(), sprite.region());
    let flip = glam::BVec2::from_array(sprite.flip());
    let start = Vec2::select(flip, bounds.max, bounds.min);
    let end = Vec2::select(flip, bounds.min, bounds.max);
    let place = |texel: Vec2| {
        // Written so that the region's edges land exactly on the bounds.
        let share = (texel - region.min) / region.size();
        start * (1.0 - share) + end * share
    };
    // Where the region reaches the image's edge, the gutter already keeps other texels out.
    let frame = Rect {
        min: Vec2::select(region.min.cmpgt(Vec2::ZERO), region.min, Vec2::MIN),
        max: Vec2::select(region.max.cmplt(image.size().as_vec2()), region.max, Vec2::MAX),
    };
    let filter = if sprite.filter() == Filter::Nearest { NEAREST } else { 0 };
    for tile in images.packer.tiles(image).ok_or(image)? {
        let part = tile.area.intersection(region);
        if !part.is_empty() {
            let in_layer =
                |rect: Rect| Rect { min: rect.min + tile.shift, max: rect.max + tile.shift };
            let layer = Rect::new(0.0, 0.0, LAYER_SIZE as f32, LAYER_SIZE as f32);
            pieces.push(Piece {
                from: place(part.min),
                to: place(part.max),
                uv: pack_rect(in_layer(part), UV_STEPS),
                frame: pack_rect(in_layer(frame).intersection(layer), 1.0),
                sampling: tile.layer | filter,
                color: Vec4::ONE,
            });
        }
    }
    Ok(())
}

#[inline]
fn pack_rect(rect: Rect, steps: f32) -> [u16; 4] {
    [rect.min.x, rect.min.y, rect.max.x, rect.max.y].map(|texels| (texels * steps) as u16)
}

impl Piece {
    /// The vertices in `space`, and their bounds. `None` if they do not fit an `f32`.
    #[inline]
    pub fn bake(&self, space: &Space, additive: bool) -> Option<(GpuQuad, LocalBox)> {
        let (linear, translation) = (space.transform.matrix2, space.transform.translation);
        let cell = (translation / CELL_SIZE).to_array().map(|cells| cells as i16);
        let origin = Vec2::from_array(cell.map(f32::from)) * CELL_SIZE;
        let (from, to) = (self.from, self.to);
        let corners = [from, Vec2::new(to.x, from.y), Vec2::new(from.x, to.y), to]
            .map(|corner| translation - origin + linear * corner);
        let [a, b, c, d] = corners;
        let bounds =
            Rect { min: origin + a.min(b).min(c.min(d)), max: origin + a.max(b).max(c.max(d)) };

        let mut color = pack_color(self.color * space.tint);
        if additive {
            color[3] = 0;
        }
        let quad = GpuQuad {
            corners,
            uv: self.uv,
            frame: self.frame,
            cell: cell.map(|cells| cells.cast_unsigned() ^ 0x8000),
            color,
            matrix: space.matrix,
            sampling: self.sampling,
        };
        (a + b + c + d).is_finite().then(|| (quad, LocalBox::new(space.matrix, bounds)))
    }
}
