//! Sprites whose image is swapped for another of the same size.
//!
//! The quad of such a sprite is *fitted*: its corners are those of the whole image, and the GPU trims it.
//! All that depends on the image is then in one texel of the quad's row, and a swap sends 8 bytes.

use hitofude_scene::sync::{self, ImageData, NodeIndex, SceneView};
use hitofude_scene::{Drawable, Filter, Rect, Sprite};
use rustc_hash::FxHashMap;

use super::writer::QuadSink;
use crate::atlas::{ImageStore, Part};
use crate::layout::{FITTED, QuadId, TRIMMED_SHIFT, TableTexel};

/// The swaps of one update.
#[derive(Debug, Default)]
pub(super) struct Swaps {
    /// Each quad, with its place in `texels`.
    quads: Vec<[u32; 2]>,
    texels: Vec<TableTexel>,
    /// By an image's address, which is odd for nearest filtering: its place in `texels`.
    places: FxHashMap<usize, Option<u32>>,
    latest: (usize, Option<u32>),
    /// Whether any fitted quad has ever needed trimming.
    pub any_trimmed: bool,
}

/// The sprite of `node`, if it shows a whole image.
#[inline]
pub(super) fn whole_sprite(scene: SceneView<'_>, node: NodeIndex) -> Option<&Sprite> {
    match scene.drawable(node)? {
        Drawable::Sprite(sprite) if sync::shows_whole_image(sprite) => Some(sprite),
        _ => None,
    }
}

impl Swaps {
    /// The texel of a fitted quad that shows the image of `sprite`. It is `None` if one quad cannot do that.
    pub fn texel(&mut self, sprite: &Sprite, images: &mut ImageStore) -> Option<TableTexel> {
        let image = Some(sprite.image()).filter(|it| ImageData(it).is_fixed())?;
        let &[part] = images.parts(image, sprite.region(), sprite.filter())? else { return None };
        let Part { frame, trimmed: Rect { min, max }, trimmed_sides, uv_packing, .. } = part;
        if part.is_region || part.area != sprite.region() || part.trimmed.is_empty() {
            return None;
        }
        let is_trimmed = part.trimmed != part.area;
        self.any_trimmed |= is_trimmed;
        let [start, end] = [min, max].map(|it| bytemuck::cast(uv_packing.pack(it - part.origin)));
        let size = if is_trimmed { FITTED | image.size().y << 16 | image.size().x } else { 0 };
        Some([start, end, frame.0 | uv_packing.bits | trimmed_sides << TRIMMED_SHIFT, size])
    }

    /// Has a fitted quad show the image of `sprite`, and returns whether it can.
    #[inline]
    pub fn add(&mut self, id: QuadId, sprite: &Sprite, images: &mut ImageStore) -> bool {
        let key =
            ImageData(sprite.image()).address() | usize::from(sprite.filter() == Filter::Nearest);
        if self.latest.0 != key {
            let place = self.places.get(&key).copied();
            self.latest = (key, place.unwrap_or_else(|| self.add_texel(key, sprite, images)));
        }
        self.latest.1.inspect(|&place| self.quads.push([id.0, place])).is_some()
    }

    pub fn send(&mut self, sink: &mut impl QuadSink) {
        if !self.quads.is_empty() {
            sink.swap_images(&self.quads, &self.texels);
        }
        self.quads.clear();
        self.texels.clear();
        self.places.clear();
        self.latest = (0, None);
    }

    #[inline(never)]
    fn add_texel(&mut self, key: usize, sprite: &Sprite, images: &mut ImageStore) -> Option<u32> {
        let texel = self.texel(sprite, images);
        let place = texel.map(|_| self.texels.len() as u32);
        self.texels.extend(texel);
        self.places.insert(key, place);
        place
    }
}
