//! Sprites whose image is swapped for another of the same size, and glyphs of a bitmap font likewise.
//!
//! The quad of such a sprite is *fitted*: its corners are those of the whole image, and the GPU trims it.
//! All that depends on the image is then in one texel of the quad's row, and a swap sends 8 bytes.

use hitofude_scene::sync::{self, ImageData, NodeIndex, SceneView, TexturedRect};
use hitofude_scene::{Drawable, Filter, Image, Rect, Sprite};
use rustc_hash::FxHashMap;

use super::context::QuadSink;
use crate::atlas::{FrameHold, ImageStore, Part};
use crate::layout::{FITTED, FrameId, QuadId, TRIMMED_SHIFT, TableTexel};

/// The swaps of one update.
#[derive(Debug, Default)]
pub(super) struct Swaps {
    /// Each quad, with its place in `texels`.
    quads: Vec<[u32; 2]>,
    texels: Vec<TableTexel>,
    /// By [`image_key`]: its place in `texels`.
    places: FxHashMap<usize, Option<u32>>,
    latest: (usize, Option<u32>),
    /// The same by a font page's key and a glyph's region of it.
    glyph_places: FxHashMap<(usize, u64), Option<u32>>,
    /// The frames of all the glyphs that have been swapped in, which spares each quad a hold of its own.
    /// They are freed with their pages.
    glyph_holds: FxHashMap<u32, FrameHold>,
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

#[inline]
fn filter_of(sprite: &Sprite, scene: SceneView<'_>) -> Filter {
    sync::own_filter(sprite).unwrap_or(scene.default_filter())
}

impl Swaps {
    /// The texel of a fitted quad that shows the image of `sprite`. It is `None` if one quad cannot do that.
    pub fn texel(
        &mut self,
        (sprite, scene): (&Sprite, SceneView<'_>),
        images: &mut ImageStore,
    ) -> Option<TableTexel> {
        let is_plain = |it: &&Image| ImageData(it).is_fixed() && ImageData(it).maps() == [None; 2];
        let image = Some(sprite.image()).filter(is_plain)?;
        let &[part] = images.parts(image, sprite.region(), filter_of(sprite, scene))? else {
            return None;
        };
        if part.is_region || part.area != sprite.region() || part.trimmed.is_empty() {
            return None;
        }
        let is_trimmed = part.trimmed != part.area;
        self.any_trimmed |= is_trimmed;
        let size = if is_trimmed { FITTED | image.size().y << 16 | image.size().x } else { 0 };
        Some(texel_of(&part, size))
    }

    /// Has a fitted quad show the image of `sprite`, and returns whether it can.
    #[inline]
    pub fn add(
        &mut self,
        id: QuadId,
        shown @ (sprite, scene): (&Sprite, SceneView<'_>),
        images: &mut ImageStore,
    ) -> bool {
        let key = image_key(sprite.image(), filter_of(sprite, scene));
        if self.latest.0 != key {
            let place = self.places.get(&key).copied();
            self.latest = (key, place.unwrap_or_else(|| self.add_texel(key, shown, images)));
        }
        self.latest.1.inspect(|&place| self.quads.push([id.0, place])).is_some()
    }

    /// The place of the texel that shows all of a glyph's region, which is packed as `region`. It is
    /// `None` if one quad cannot do that.
    #[inline]
    pub fn glyph_place(
        &mut self,
        (glyph, filter): (&TexturedRect<'_>, Filter),
        region: u64,
        images: &mut ImageStore,
    ) -> Option<u32> {
        let key = (image_key(glyph.image?, filter), region);
        self.glyph_places.get(&key).copied().unwrap_or_else(|| {
            let place = self.add_glyph_texel(glyph, filter, images);
            *self.glyph_places.entry(key).or_insert(place)
        })
    }

    /// Has a glyph's quad take the texel at `place`.
    #[inline]
    pub fn add_glyph(&mut self, id: QuadId, place: u32) {
        self.quads.push([id.0, place]);
    }

    pub fn send(&mut self, sink: &mut impl QuadSink) {
        if !self.quads.is_empty() {
            sink.swap_images(&self.quads, &self.texels);
        }
        self.quads.clear();
        self.texels.clear();
        self.places.clear();
        self.glyph_places.clear();
        self.latest = (0, None);
    }

    #[inline(never)]
    fn add_glyph_texel(
        &mut self,
        glyph: &TexturedRect<'_>,
        filter: Filter,
        images: &mut ImageStore,
    ) -> Option<u32> {
        let &[part] = images.parts(glyph.image?, glyph.region, filter)? else { return None };
        (part.trimmed == glyph.region).then(|| {
            let FrameId(frame) = part.frame;
            self.glyph_holds.insert(frame, images.hold(part.frame));
            self.texels.push(texel_of(&part, 0));
            self.texels.len() as u32 - 1
        })
    }

    #[inline(never)]
    fn add_texel(
        &mut self,
        key: usize,
        shown: (&Sprite, SceneView<'_>),
        images: &mut ImageStore,
    ) -> Option<u32> {
        let texel = self.texel(shown, images);
        let place = texel.map(|_| self.texels.len() as u32);
        self.texels.extend(texel);
        self.places.insert(key, place);
        place
    }
}

/// The third texel of a quad that shows the trimmed `part`. `last` is its last word.
fn texel_of(part: &Part, last: u32) -> TableTexel {
    let Part { frame, trimmed: Rect { min, max }, trimmed_sides, uv_packing, origin, .. } = *part;
    let [start, end] = [min, max].map(|it| bytemuck::cast(uv_packing.pack(it - origin)));
    [start, end, frame.0 | uv_packing.bits | trimmed_sides << TRIMMED_SHIFT, last]
}

/// The address of `image`, made odd for nearest filtering.
#[inline]
fn image_key(image: &Image, filter: Filter) -> usize {
    ImageData(image).address() | usize::from(filter == Filter::Nearest)
}
