//! What a camera sees, as boxes to test against.

use glam::{BVec2, Vec2};
use hitofude_scene::sync::{DEFAULT_CAMERA_MASK, Overviews, TilePlace};
use hitofude_scene::{Camera, Culling, Rect};

use crate::bounds::{EVERYWHERE, grown, translated};

/// Which cameras draw a quad.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Audience {
    /// Its node's camera mask.
    pub mask: u32,
    /// For a quad of a tile layer that has several levels: how a camera chooses one, and the quad's own.
    pub detail: Option<(Overviews, u8)>,
}

impl Audience {
    pub const DEFAULT: Self = Self { mask: DEFAULT_CAMERA_MASK, detail: None };
}

/// The part of the world that a camera must draw. A test of a box that holds NaN errs towards drawing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CullRect {
    /// Whatever touches this is drawn. It is endless along an axis that is not culled.
    bounds: Rect,
    /// `bounds` with a quarter of the view added on each side.
    near: Rect,
    /// What the camera really sees, whichever axes it culls on.
    seen: Rect,
    /// The camera's centre, from which parallax shifts follow.
    center: Vec2,
    /// How far `bounds` reach beyond what is seen.
    margin: Vec2,
    /// The camera's mask.
    mask: u32,
    pixels_per_unit: f32,
}

impl CullRect {
    pub fn new(camera: &Camera, pixels_per_unit: f32) -> Self {
        let seen = camera.world_bounds();
        // The margin has a pixel for the rounded scissor and one for smooth edges or snapping. It has a few
        // ulps more, because the GPU adds the same numbers in another order.
        let margin = 2.0 / pixels_per_unit + seen.min.abs().max(seen.max.abs()) * 1e-6;
        let culled = match camera.culling() {
            Culling::None => BVec2::FALSE,
            Culling::Both => BVec2::TRUE,
            _ => BVec2::new(true, false),
        };
        let grown = |by: Vec2| Rect {
            min: Vec2::select(culled, seen.min - by, EVERYWHERE.min),
            max: Vec2::select(culled, seen.max + by, EVERYWHERE.max),
        };
        let near = grown(margin + seen.size() * 0.25);
        Self {
            bounds: grown(margin),
            near,
            seen,
            center: camera.view_center(),
            margin,
            mask: camera.mask(),
            pixels_per_unit,
        }
    }

    #[inline]
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    #[inline]
    pub fn center(&self) -> Vec2 {
        self.center
    }

    /// All that a pixel may show, whichever axes it culls on.
    pub fn reach(&self) -> Rect {
        Rect { min: self.seen.min - self.margin, max: self.seen.max + self.margin }
    }

    pub fn pixels_per_unit(&self) -> f32 {
        self.pixels_per_unit
    }

    /// Whether it draws the nodes that have `camera_mask`.
    #[inline]
    pub fn chooses_mask(&self, camera_mask: u32) -> bool {
        self.mask & camera_mask != 0
    }

    /// Whether it is in `audience`.
    #[inline]
    pub fn chooses(&self, Audience { mask, detail }: Audience) -> bool {
        let suits = |(overviews, level): (Overviews, u8)| {
            level == TilePlace::LOOSE
                || level == overviews.level(self.pixels_per_unit).unwrap_or(TilePlace::CELLS)
        };
        self.chooses_mask(mask) && detail.is_none_or(suits)
    }

    /// The same for a camera that stands `by` further on.
    pub fn translated(&self, by: Vec2) -> Self {
        let [bounds, near, seen] = [self.bounds, self.near, self.seen].map(|it| translated(it, by));
        Self { bounds, near, seen, center: self.center + by, ..*self }
    }

    /// The same for a camera that sees `by` further on every side.
    pub fn widened(&self, by: f32) -> Self {
        let [bounds, near, seen] = [self.bounds, self.near, self.seen].map(|it| grown(it, by));
        Self { bounds, near, seen, ..*self }
    }

    /// The same camera, for a picture that holds `seen`.
    pub fn over(&self, seen: Rect) -> Self {
        let bounds = Rect { min: seen.min - self.margin, max: seen.max + self.margin };
        Self { bounds, near: grown(bounds, seen.size().min_element() * 0.25), seen, ..*self }
    }

    /// The camera's mask.
    pub fn mask(&self) -> u32 {
        self.mask
    }

    /// The same for what shows only within `window`. It stays endless if the camera culls nothing.
    pub fn through(&self, window: Rect) -> Self {
        if self.bounds == EVERYWHERE {
            return *self;
        }
        let grown = |by: Vec2| Rect { min: window.min - by, max: window.max + by };
        let near =
            self.near.intersection(grown(self.margin + window.size().max(Vec2::ZERO) * 0.25));
        Self { bounds: self.bounds.intersection(grown(self.margin)), near, ..*self }
    }

    /// Whether `world` can be culled.
    #[inline]
    pub fn misses(&self, world: Rect) -> bool {
        are_apart(world, self.bounds)
    }

    /// Whether no pixel can show any of `world`, even if it is drawn.
    pub fn hides(&self, world: Rect) -> bool {
        are_apart(world, self.seen)
    }

    /// Whether `world` is off screen, but only along an axis that is not culled.
    pub fn could_cull(&self, world: Rect) -> bool {
        let apart = world.max.cmplt(self.seen.min) | world.min.cmpgt(self.seen.max);
        (apart & self.bounds.min.cmpeq(EVERYWHERE.min)).any() && !self.misses(world)
    }

    /// Whether any of `world` is in or near the view.
    #[inline]
    pub fn approaches(&self, world: Rect) -> bool {
        !are_apart(world, self.near)
    }

    /// Whether all of `world` is in or near the view, so that culling parts of it would gain little.
    #[inline]
    pub fn is_near(&self, world: Rect) -> bool {
        (world.min.cmpge(self.near.min) & world.max.cmple(self.near.max)).all()
    }
}

#[inline]
fn are_apart(a: Rect, b: Rect) -> bool {
    (a.max.cmplt(b.min) | a.min.cmpgt(b.max)).any()
}
