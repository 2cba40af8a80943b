//! Cameras: which part of the world appears in which part of the screen.

use std::sync::{Arc, OnceLock};

use glam::{Mat2, Vec2};

use crate::graph::{Placement, Stride};
use crate::motion::Follow;
use crate::{Color, Effect, LightQuality, Rect};

/// The axes on which off-screen quads are left out. Culling never changes the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Culling {
    /// The world's X axis, which is all that a side-scroller needs. A render texture's camera starts
    /// with this.
    X,
    /// Both axes.
    #[default]
    Both,
    /// Everything is drawn.
    None,
}

/// A view of the world.
///
/// screen = viewport centre + zoom × rotate(−rotation) × (world − center − offset)
///
/// Screen coordinates are the design resolution's pixels in a window, and the target's pixels
/// elsewhere. Drawing fails with an error if a value is not finite or the zoom is not above 0.
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::Camera;
///
/// let mut camera = Camera::new([640.0, 360.0]).with_zoom(2.0);
/// camera.set_center([1000.0, 0.0]);
/// assert_eq!(camera.world_to_screen([1010.0, 0.0]).to_array(), [340.0, 180.0]);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    center: Vec2,
    zoom: f32,
    rotation: f32,
    viewport: Rect,
    background: Color,
    culling: Culling,
    light_quality: LightQuality,
    follow: Option<Follow>,
    offset: Vec2,
    mask: u32,
    snap: bool,
    low_resolution: bool,
    effects: Option<Arc<[Effect]>>,
    identity: Identity,
    pub(super) step: Step,
    /// Whether a window has fitted its viewport to the screen, and is to go on doing so.
    fills_screen: bool,
}

/// Lets a renderer recognise a camera from one frame to the next, and notice when it is dropped.
/// It is no part of the camera's value, and a clone gets its own.
#[derive(Debug, Default)]
struct Identity(OnceLock<Arc<()>>);

impl Clone for Identity {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Identity {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A camera's last fixed step. It is no part of the camera's value, and a clone has none.
#[derive(Debug, Default)]
pub(super) struct Step {
    pub start: Option<Placement>,
    pub stride: Stride,
}

impl Clone for Step {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Step {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Camera {
    /// A camera that fills a screen of `size` pixels, on which world and screen coordinates agree.
    pub fn new(size: impl Into<Vec2>) -> Self {
        let size = size.into();
        Self {
            center: size * 0.5,
            zoom: 1.0,
            rotation: 0.0,
            viewport: Rect { min: Vec2::ZERO, max: size },
            background: Color::BLACK,
            culling: Culling::default(),
            light_quality: LightQuality::EXACT,
            follow: None,
            offset: Vec2::ZERO,
            mask: u32::MAX,
            snap: false,
            low_resolution: false,
            effects: None,
            identity: Identity::default(),
            step: Step::default(),
            fills_screen: false,
        }
    }

    pub(crate) fn identity(&self) -> &Arc<()> {
        self.identity.0.get_or_init(Arc::default)
    }

    /// Sets [`center`](Self::center).
    #[must_use]
    pub fn with_center(mut self, center: impl Into<Vec2>) -> Self {
        self.set_center(center);
        self
    }

    /// Sets [`zoom`](Self::zoom).
    #[must_use]
    pub fn with_zoom(mut self, zoom: f32) -> Self {
        self.set_zoom(zoom);
        self
    }

    /// Sets [`rotation`](Self::rotation).
    #[must_use]
    pub fn with_rotation(mut self, radians: f32) -> Self {
        self.set_rotation(radians);
        self
    }

    /// Sets [`viewport`](Self::viewport).
    #[must_use]
    pub fn with_viewport(mut self, viewport: Rect) -> Self {
        self.set_viewport(viewport);
        self
    }

    /// Sets [`background`](Self::background).
    #[must_use]
    pub fn with_background(mut self, background: Color) -> Self {
        self.set_background(background);
        self
    }

    /// Sets [`culling`](Self::culling).
    #[must_use]
    pub fn with_culling(mut self, culling: Culling) -> Self {
        self.set_culling(culling);
        self
    }

    /// Sets [`light_quality`](Self::light_quality).
    #[must_use]
    pub fn with_light_quality(mut self, quality: LightQuality) -> Self {
        self.set_light_quality(quality);
        self
    }

    /// Sets [`follow`](Self::follow).
    #[must_use]
    pub fn with_follow(mut self, follow: Follow) -> Self {
        self.set_follow(follow);
        self
    }

    /// Sets [`offset`](Self::offset).
    #[must_use]
    pub fn with_offset(mut self, offset: impl Into<Vec2>) -> Self {
        self.set_offset(offset);
        self
    }

    /// Sets [`mask`](Self::mask).
    #[must_use]
    pub fn with_mask(mut self, mask: u32) -> Self {
        self.set_mask(mask);
        self
    }

    /// Sets [`snap`](Self::snap).
    #[must_use]
    pub fn with_snap(mut self, snap: bool) -> Self {
        self.set_snap(snap);
        self
    }

    /// Sets [`low_resolution`](Self::low_resolution).
    #[must_use]
    pub fn with_low_resolution(mut self, low_resolution: bool) -> Self {
        self.set_low_resolution(low_resolution);
        self
    }

    /// Sets [`effects`](Self::effects).
    #[must_use]
    pub fn with_effects(mut self, effects: impl IntoIterator<Item = Effect>) -> Self {
        self.set_effects(effects);
        self
    }

    /// The world point at the middle of the viewport, but for the [`offset`](Self::offset).
    pub fn center(&self) -> Vec2 {
        self.center
    }

    /// Sets [`center`](Self::center).
    pub fn set_center(&mut self, center: impl Into<Vec2>) -> &mut Self {
        self.center = center.into();
        self
    }

    /// Screen pixels per world pixel.
    pub fn zoom(&self) -> f32 {
        self.zoom
    }

    /// Sets [`zoom`](Self::zoom).
    pub fn set_zoom(&mut self, zoom: f32) -> &mut Self {
        self.zoom = zoom;
        self
    }

    /// The camera's clockwise turn in radians. The world appears to turn the other way.
    pub fn rotation(&self) -> f32 {
        self.rotation
    }

    /// Sets [`rotation`](Self::rotation).
    pub fn set_rotation(&mut self, radians: f32) -> &mut Self {
        self.rotation = radians;
        self
    }

    /// The part of the screen that the camera draws in.
    pub fn viewport(&self) -> Rect {
        self.viewport
    }

    /// Sets [`viewport`](Self::viewport).
    pub fn set_viewport(&mut self, viewport: Rect) -> &mut Self {
        (self.viewport, self.fills_screen) = (viewport, false);
        self
    }

    /// Makes `screen` its viewport, if that was one of `earlier` or was set in this way. It keeps either the
    /// centre of its view or the top left.
    pub(crate) fn fit_screen(&mut self, earlier: [Rect; 2], screen: Rect, keeps_corner: bool) {
        if self.viewport != screen && (self.fills_screen || earlier.contains(&self.viewport)) {
            let corner = self.screen_to_world(Vec2::ZERO);
            (self.viewport, self.fills_screen) = (screen, true);
            let shift = corner - self.screen_to_world(Vec2::ZERO);
            if keeps_corner && shift.is_finite() {
                self.center += shift;
            }
        }
    }

    /// The colour behind the scene; black at first. An overlay wants [`Color::TRANSPARENT`].
    pub fn background(&self) -> Color {
        self.background
    }

    /// Sets [`background`](Self::background).
    pub fn set_background(&mut self, background: Color) -> &mut Self {
        self.background = background;
        self
    }

    /// The axes on which this camera culls.
    pub fn culling(&self) -> Culling {
        self.culling
    }

    /// Sets [`culling`](Self::culling).
    pub fn set_culling(&mut self, culling: Culling) -> &mut Self {
        self.culling = culling;
        self
    }

    /// How much work it spends on lights and shadows.
    pub fn light_quality(&self) -> LightQuality {
        self.light_quality
    }

    /// Sets [`light_quality`](Self::light_quality).
    pub fn set_light_quality(&mut self, quality: LightQuality) -> &mut Self {
        self.light_quality = quality;
        self
    }

    /// The node that it follows, and how.
    pub fn follow(&self) -> Option<Follow> {
        self.follow
    }

    /// Sets [`follow`](Self::follow). The camera moves when it [advances](Self::advance).
    pub fn set_follow(&mut self, follow: impl Into<Option<Follow>>) -> &mut Self {
        self.follow = follow.into();
        self
    }

    /// How far the view is moved from [`center`](Self::center), in the world. Set it for a shake or a look
    /// ahead: following a node neither reads nor changes it.
    pub fn offset(&self) -> Vec2 {
        self.offset
    }

    /// Sets [`offset`](Self::offset).
    pub fn set_offset(&mut self, offset: impl Into<Vec2>) -> &mut Self {
        self.offset = offset.into();
        self
    }

    /// It draws only the nodes whose [camera mask](crate::NodeRef::camera_mask) shares a bit with this. All bits
    /// are set at first. Lights and occluders work for every camera.
    pub fn mask(&self) -> u32 {
        self.mask
    }

    /// Sets [`mask`](Self::mask).
    pub fn set_mask(&mut self, mask: u32) -> &mut Self {
        self.mask = mask;
        self
    }

    /// Whether upright sprites, tiles and rectangles have their corners on whole pixels of the target. The
    /// camera then moves in whole pixels too, so that still nodes keep their distances. A turned camera does not snap.
    pub fn snap(&self) -> bool {
        self.snap
    }

    /// Sets [`snap`](Self::snap).
    pub fn set_snap(&mut self, snap: bool) -> &mut Self {
        self.snap = snap;
        self
    }

    /// Whether the scene is drawn with one pixel for each unit of the world, snapped, and then enlarged. Whatever
    /// turns, scales or shines then keeps to the grid of pixel art, while the camera still glides.
    ///
    /// It takes one more pass and draw call, unless a unit of the world is no larger than a pixel anyway.
    pub fn low_resolution(&self) -> bool {
        self.low_resolution
    }

    /// Sets [`low_resolution`](Self::low_resolution).
    pub fn set_low_resolution(&mut self, low_resolution: bool) -> &mut Self {
        self.low_resolution = low_resolution;
        self
    }

    /// What is done to its finished picture, in order. Their lengths are in the screen's pixels. With any, the
    /// picture is drawn elsewhere first, which takes one more pass and draw call.
    pub fn effects(&self) -> &[Effect] {
        self.effects.as_deref().unwrap_or_default()
    }

    /// Sets [`effects`](Self::effects).
    pub fn set_effects(&mut self, effects: impl IntoIterator<Item = Effect>) -> &mut Self {
        self.effects = Some(Arc::from_iter(effects)).filter(|all| !all.is_empty());
        self
    }

    pub(crate) fn shared_effects(&self) -> Option<&Arc<[Effect]>> {
        self.effects.as_ref()
    }

    /// The world point at the middle of the viewport: the centre plus the offset.
    pub fn view_center(&self) -> Vec2 {
        self.center + self.offset
    }

    /// Where a world point appears on the screen.
    pub fn world_to_screen(&self, point: impl Into<Vec2>) -> Vec2 {
        let from_center = Mat2::from_angle(-self.rotation) * (point.into() - self.view_center());
        self.viewport.center() + from_center * self.zoom
    }

    /// The world point under a screen point.
    pub fn screen_to_world(&self, point: impl Into<Vec2>) -> Vec2 {
        let from_center = (point.into() - self.viewport.center()) / self.zoom;
        self.view_center() + Mat2::from_angle(self.rotation) * from_center
    }

    /// The smallest axis-aligned part of the world that holds all the camera sees.
    pub fn world_bounds(&self) -> Rect {
        let half = Mat2::from_angle(self.rotation).abs() * self.viewport.size() * 0.5 / self.zoom;
        Rect { min: self.view_center() - half, max: self.view_center() + half }
    }
}
