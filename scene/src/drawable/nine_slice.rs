//! Images that stretch without distorting their borders.

use glam::{BVec2, Vec2};

use crate::primitive::{PatternRect, PrimitiveSink, TexturedRect};
use crate::rect::{CENTER, anchored};
use crate::shape_row::{ShapeFlags, ShapeRow};
use crate::{Filter, Image, Rect};

/// An image whose corners keep their size while its edges and middle stretch: a panel or a gauge.
///
/// ```
/// # use hitofude_scene as hitofude;
/// # std::env::set_current_dir("../assets/art").unwrap();
/// use hitofude::{Image, NineSlice, Node, Scene};
///
/// let panel = NineSlice::new(&Image::load("duel/panel.png")?, [200.0, 60.0]).with_insets([8.0; 4]);
/// let mut scene = Scene::new();
/// let gauge = scene.add(scene.root(), Node::new(panel));
/// scene.node_mut(gauge).set_size([120.0, 60.0]);
/// # Ok::<(), hitofude::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct NineSlice(Box<Settings>);

#[derive(Clone, Debug, PartialEq)]
struct Settings {
    image: Image,
    size: Vec2,
    anchor: Vec2,
    insets: [f32; 4],
    border_scale: f32,
    filter: Option<Filter>,
    repeats: bool,
}

impl NineSlice {
    /// `image` stretched to `size`. Its insets are those in its atlas, or else a third of each side.
    pub fn new(image: &Image, size: impl Into<Vec2>) -> Self {
        let third = (image.size() / 3).as_vec2();
        Self(Box::new(Settings {
            image: image.clone(),
            size: size.into(),
            anchor: image.pivot().unwrap_or(CENTER),
            insets: image.insets().unwrap_or([third.x, third.y, third.x, third.y]),
            border_scale: 1.0,
            filter: None,
            repeats: false,
        }))
    }

    /// Shows another image and keeps every other setting.
    #[must_use]
    pub fn with_image(mut self, image: &Image) -> Self {
        self.0.image = image.clone();
        self
    }

    /// Sets the border's left, top, right and bottom, in texels from the untrimmed edges.
    /// On an axis too short for them, they shrink in proportion.
    #[must_use]
    pub fn with_insets(mut self, insets: [f32; 4]) -> Self {
        self.0.insets = insets;
        self
    }

    /// Sets the pixels that each texel of the border covers: 0.5 for art drawn at twice its size.
    /// A value that is not a number above 0 is taken as 1.
    #[must_use]
    pub fn with_border_scale(mut self, scale: f32) -> Self {
        self.0.border_scale = if scale.is_finite() && scale > 0.0 { scale } else { 1.0 };
        self
    }

    /// Sets the size. A size of 0 or less draws nothing.
    #[must_use]
    pub fn with_size(mut self, size: impl Into<Vec2>) -> Self {
        self.0.size = size.into();
        self
    }

    /// Sets the fraction of the size that lies at the node's origin.
    #[must_use]
    pub fn with_anchor(mut self, anchor: impl Into<Vec2>) -> Self {
        self.0.anchor = anchor.into();
        self
    }

    /// Sets how texels are sampled, whatever the scene or the atlas of this or any later image says.
    #[must_use]
    pub fn with_filter(mut self, filter: Filter) -> Self {
        self.0.filter = Some(filter);
        self
    }

    /// Sets whether its edges and its middle are tiled, in place of being stretched.
    #[must_use]
    pub fn with_repeat(mut self, repeats: bool) -> Self {
        self.0.repeats = repeats;
        self
    }

    /// Whether its edges and its middle are tiled.
    pub fn repeat(&self) -> bool {
        self.0.repeats
    }

    /// The image.
    pub fn image(&self) -> &Image {
        &self.0.image
    }

    /// The size in the node's space.
    pub fn size(&self) -> Vec2 {
        self.0.size
    }

    /// The fraction of the size that lies at the node's origin.
    pub fn anchor(&self) -> Vec2 {
        self.0.anchor
    }

    /// Left, top, right and bottom, in texels.
    pub fn insets(&self) -> [f32; 4] {
        self.0.insets
    }

    /// The pixels that each texel of the border covers.
    pub fn border_scale(&self) -> f32 {
        self.0.border_scale
    }

    /// How texels are sampled: as was set, or else as the image's atlas says, or else linearly.
    pub fn filter(&self) -> Filter {
        self.0.filter.or(Filter::of_atlas(&self.0.image)).unwrap_or_default()
    }

    pub(crate) fn explicit_filter(&self) -> Option<Filter> {
        self.0.filter
    }

    pub(super) fn send(&self, sink: &mut impl PrimitiveSink) {
        let Settings { ref image, size, anchor, insets, border_scale, filter, repeats } = *self.0;
        let filter = filter.or(Filter::of_atlas(image));
        let [left, top, right, bottom] = insets.map(|inset| inset.max(0.0));
        let (start, end) = (Vec2::new(left, top), Vec2::new(right, bottom));
        let texels = cuts(image.area(), start, end);
        let (start, end) = (texels[1] * border_scale, (texels[3] - texels[2]) * border_scale);
        let pixels = cuts(anchored(size, anchor), start, end);
        for slice in 0..9 {
            let corner = |cuts: &[Vec2; 4], step: usize| {
                Vec2::new(cuts[slice % 3 + step].x, cuts[slice / 3 + step].y)
            };
            let (from, to) = (corner(&pixels, 0), corner(&pixels, 1));
            let (min, max) = (corner(&texels, 0), corner(&texels, 1));
            // Where the insets meet, the middle is the line between them.
            let margin = Vec2::select(min.cmplt(max), Vec2::ZERO, Vec2::splat(0.5));
            let region = Rect { min: min - margin, max: max + margin }.intersection(image.area());
            if !from.cmplt(to).all() {
                continue;
            }
            let rect = TexturedRect { region, filter, ..TexturedRect::new(Some(image), from, to) };
            let tiled = BVec2::new(slice % 3 == 1, slice / 3 == 1);
            if repeats && tiled.any() {
                let mut row = ShapeRow::new((to - from) / 2.0, ShapeFlags::PATTERN);
                row.flags.set(ShapeFlags::REPEAT_X, tiled.x);
                row.flags.set(ShapeFlags::REPEAT_Y, tiled.y);
                let end = Vec2::select(tiled, (to - from) / border_scale, region.size());
                sink.pattern(PatternRect { rect, texels: [Vec2::ZERO, end], row });
            } else {
                sink.rect(rect);
            }
        }
    }
}

/// The four lines that cut `area` into three on each axis.
fn cuts(area: Rect, start: Vec2, end: Vec2) -> [Vec2; 4] {
    let fits = (start + end).cmple(area.size());
    let first = area.min + Vec2::select(fits, start, area.size() * start / (start + end));
    [area.min, first, Vec2::select(fits, (area.max - end).max(first), first), area.max]
}
