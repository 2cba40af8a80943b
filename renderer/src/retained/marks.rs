//! Debug marks. They need no nodes and no quads: their rows go straight to the track table, and each draw list
//! ends with them.

use glam::Vec2;
use hitofude_scene::sync::{
    self, DebugMarks, PrimitiveSink, Resolution, ShapeFlags, TexturedRect, Triangle,
};
use hitofude_scene::{Filter, Image};

use super::geometry::{Block, Output, TrackTable};
use crate::atlas::ImageStore;
use crate::layout::{PAGE_SIZE, PageId, TableTexel, pack_color};

/// The texels of one mark.
const TEXELS: u32 = 2;

#[derive(Debug, Default)]
pub(crate) struct Marks {
    block: Option<Block>,
    count: u32,
    /// The version of the marks that were written, and the scale of their glyphs.
    written: (u64, f32),
    glyphs: Vec<[TableTexel; TEXELS as usize]>,
    /// Holding a glyph's image keeps it in the glyph cache and the texture store.
    images: Vec<Image>,
}

impl Marks {
    #[inline]
    pub fn count(&self) -> u32 {
        self.count
    }

    /// Whether there have ever been any.
    #[inline]
    pub fn were_drawn(&self) -> bool {
        self.block.is_some()
    }

    /// The entries that end a draw list, each with its number of marks.
    #[inline]
    pub fn pages(&self) -> impl Iterator<Item = (PageId, u32)> {
        let first = self.block.as_ref().map_or(0, |block| block.first);
        (0..self.count).step_by(PAGE_SIZE).map(move |at| {
            let count = (self.count - at).min(PAGE_SIZE as u32);
            (PageId::of_marks(first + TEXELS * at, count), count)
        })
    }

    /// Writes the marks for a target with `scale` pixels to each of the screen's. Returns whether they changed.
    #[inline]
    pub(super) fn write<S>(
        &mut self,
        marks: DebugMarks<'_>,
        scale: f32,
        table: &mut TrackTable,
        out: &mut Output<'_, S>,
    ) -> bool {
        let wanted = (marks.version, if marks.texts.is_empty() { 0.0 } else { scale });
        if std::mem::replace(&mut self.written, wanted) == wanted {
            return false;
        }
        let earlier_images = self.images.len();
        self.glyphs.clear();
        for &(place, ref text) in marks.texts {
            let mut sink = GlyphSink { marks: self, store: out.images, place, scale };
            sync::text_primitives(text, out.glyphs, Resolution::exact(scale), &mut sink);
        }
        self.images.drain(..earlier_images);

        let earlier_count =
            std::mem::replace(&mut self.count, (marks.rows.len() + self.glyphs.len()) as u32);
        if self.count > 0 {
            if let Some(small) = self.block.take_if(|block| block.len < TEXELS * self.count) {
                table.give_back(small);
            }
            let first = self.block.get_or_insert_with(|| table.take(TEXELS * self.count)).first;
            table.write(first, marks.rows);
            table.write(first + TEXELS * marks.rows.len() as u32, &self.glyphs);
        }
        self.count + earlier_count > 0
    }

    #[cfg(test)]
    pub(super) fn block(&self) -> Option<&Block> {
        self.block.as_ref()
    }
}

/// Makes the rows that `mark_quad` in `expand_looks.wgsl` reads.
struct GlyphSink<'a> {
    marks: &'a mut Marks,
    store: &'a mut ImageStore,
    place: Vec2,
    scale: f32,
}

impl PrimitiveSink for GlyphSink<'_> {
    fn rect(&mut self, rect: TexturedRect<'_>) {
        let Some(image) = rect.image else { return };
        let Some(&[part]) = self.store.parts(image, rect.region, Filter::Nearest) else { return };
        let offset = (rect.from * self.scale).round().to_array().map(|it| it as i16);
        let [start, end] =
            [part.area.min, part.area.max].map(|it| bytemuck::cast(part.uv_packing.pack(it)));
        let flags = (ShapeFlags::MARK | ShapeFlags::GLYPH).bits();
        let [x, y] = self.place.to_array().map(f32::to_bits);
        let (color, frame) =
            (bytemuck::cast(pack_color(rect.color)), part.frame.0 | part.uv_packing.bits);
        self.marks.glyphs.push([[bytemuck::cast(offset), start, end, flags], [color, frame, x, y]]);
        self.marks.images.push(image.clone());
    }

    fn triangle(&mut self, _: Triangle<'_>) {}
}
