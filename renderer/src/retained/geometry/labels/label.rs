//! What the renderer keeps of one text node.

use glam::Vec2;
use hitofude_scene::sync::{self, NodeIndex};
use hitofude_scene::{Rect, Text};

use super::glyphs::ShownGlyphs;
use super::sharpness::Sharpness;
use crate::retained::geometry::viewers::Viewers;
use crate::retained::transforms::{LocalBox, Palette, Space};

/// What has happened to a label since it was last looked at. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    Nothing,
    /// Its string, its reveal or its effects are new.
    Glyphs,
    /// Its settings or its space may be new too.
    Everything,
}

#[derive(Debug)]
pub(super) struct Label {
    pub node: NodeIndex,
    pub change: Change,
    /// Whether it is in the list of labels that need looking at.
    pub is_pending: bool,
    /// The frame of its latest change, or 0 until it is first looked at.
    pub changed_at: u64,
    /// Whether its quads do not show its text. It has none while it waits so.
    pub is_unwritten: bool,
    /// Whether some of its glyphs are not yet of the resolution that it should have.
    pub is_blurred: bool,
    /// `None` until it is first written.
    pub sharpness: Option<Sharpness>,
    /// `None` if it has only a bitmap font, which is never rasterised.
    pub font_size: Option<f32>,
    pub glyphs: ShownGlyphs,
    space: Space,
    bounds: LocalBox,
    /// Whether a layout could give closer bounds.
    has_rough_bounds: bool,
    /// Where it was in the world when it was last looked at.
    place: Vec2,
}

impl Label {
    pub fn new(node: NodeIndex, glyphs: ShownGlyphs) -> Self {
        Self {
            node,
            change: Change::Everything,
            is_pending: false,
            changed_at: 0,
            is_unwritten: true,
            is_blurred: false,
            sharpness: None,
            font_size: None,
            glyphs,
            space: Space::WORLD,
            bounds: LocalBox::EMPTY,
            has_rough_bounds: true,
            place: Vec2::ZERO,
        }
    }

    pub fn set_space(&mut self, space: &Space, text: &Text) {
        self.space = *space;
        let is_rasterised = text.font().native_size().is_none() || !text.spans().is_empty();
        self.font_size = is_rasterised.then(|| text.font_size());
        self.glyphs.set_tint(space.tint);
    }

    #[inline]
    pub fn set_text(&mut self, text: &Text, frame: u64) {
        self.bounds = self.space.enclose(sync::rough_bounds(text));
        (self.has_rough_bounds, self.is_unwritten, self.changed_at) = (true, true, frame);
    }

    /// Whether no camera can show any of it. One whose origin is in sight counts as shown. The text is
    /// laid out only if its rough bounds leave a doubt.
    #[inline]
    pub fn is_hidden<'a>(
        &mut self,
        text: impl FnOnce() -> Option<&'a Text>,
        palette: &Palette,
        viewers: &Viewers<'_>,
    ) -> bool {
        let is_hidden = |bounds: &LocalBox| viewers.all_hide(palette, bounds);
        if !self.has_rough_bounds {
            return is_hidden(&self.bounds);
        }
        if !is_hidden(&self.space.enclose(Rect::new(0.0, 0.0, 0.0, 0.0))) {
            return false;
        }
        is_hidden(&self.bounds)
            || text().is_some_and(|text| {
                self.bounds = self.space.enclose(sync::close_bounds(text));
                self.has_rough_bounds = false;
                is_hidden(&self.bounds)
            })
    }

    /// Target pixels for each unit of its space.
    #[inline]
    pub fn scale(&self, palette: &Palette, view_scale: f32) -> f32 {
        let world = palette.basis(self.space.matrix) * self.space.transform.matrix2;
        let longest = world.x_axis.length_squared().max(world.y_axis.length_squared()).sqrt();
        // `min` also turns NaN into a number.
        if self.font_size.is_some() { f32::min(longest * view_scale, 1e9) } else { 1.0 }
    }

    /// Whether its palette entry has turned or changed its scale in this update.
    #[inline]
    pub fn has_new_basis(&self, palette: &Palette) -> bool {
        palette.has_new_basis(self.space.matrix)
    }

    /// Whether it has moved since this was last asked.
    #[inline]
    pub fn has_moved(&mut self, palette: &Palette) -> bool {
        let place = palette.offset(self.space.matrix);
        std::mem::replace(&mut self.place, place) != place
    }
}
