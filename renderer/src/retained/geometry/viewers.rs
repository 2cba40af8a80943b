//! What the drawables that depend on the view know of the cameras.

use crate::camera::CullRect;
use crate::retained::transforms::{LocalBox, Palette};

/// All the cameras that take turns to draw a scene. They share its quads, so work may be skipped
/// only for what none of them sees.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewers<'a> {
    /// What each sees.
    pub rects: &'a [CullRect],
    /// The most target pixels that any of them gives to a unit of the world.
    pub scale: f32,
    /// Whether `scale` now comes from another camera than before, and so is no step of a zoom.
    pub scale_jumped: bool,
    /// Whether the camera whose turn it is sees something else than in its last turn.
    pub camera_moved: bool,
}

impl<'a> Viewers<'a> {
    /// The same for cameras that each see `by` further on every side. Their rectangles are kept in `rects`.
    #[inline]
    pub(in crate::retained) fn widened(&self, by: f32, rects: &'a mut Vec<CullRect>) -> Self {
        if by == 0.0 {
            return *self;
        }
        rects.clear();
        rects.extend(self.rects.iter().map(|rect| rect.widened(by)));
        Self { rects, ..*self }
    }

    /// Whether every camera would cull `local`.
    pub(super) fn all_cull(&self, palette: &Palette, local: &LocalBox) -> bool {
        self.all(|rect| rect.misses(palette.apparent_bounds(local, rect.center())))
    }

    /// Whether `local` is off every camera's screen, even if it is not culled.
    pub(super) fn all_hide(&self, palette: &Palette, local: &LocalBox) -> bool {
        self.all(|rect| rect.hides(palette.apparent_bounds(local, rect.center())))
    }

    fn all(&self, test: impl Fn(&CullRect) -> bool) -> bool {
        self.rects.iter().all(test)
    }
}

/// What the cameras saw when work was last skipped for them.
#[derive(Debug, Default)]
pub(super) struct PreviousViewers(Vec<CullRect>);

impl PreviousViewers {
    /// Whether any camera may now see something that none saw then.
    #[inline]
    pub fn differ_from(&self, viewers: &Viewers<'_>) -> bool {
        !viewers.rects.iter().all(|rect| self.0.contains(rect))
    }

    #[inline]
    pub fn remember(&mut self, viewers: &Viewers<'_>) {
        self.0.clear();
        self.0.extend_from_slice(viewers.rects);
    }
}
