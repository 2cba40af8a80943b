//! Lines, boxes, circles and text that show for one frame.

use glam::Vec2;

use crate::limits::DEBUG_MARKS;
use crate::shape_row::{ShapeFlags, ShapeRow, packed};
use crate::{Color, Rect, Text};

/// In the screen's pixels.
const LINE_WIDTH: f32 = 1.5;
#[cfg(feature = "text")]
const FONT_SIZE: f32 = 14.0;

/// Marks that are drawn over a scene for one frame, from [`Scene::debug`](crate::Scene::debug).
///
/// Places are in the world. Lines and letters keep their size on the screen at any zoom, and no light or
/// clip affects them. Each camera whose [mask](crate::Camera::mask) has the lowest bit shows the marks once, and
/// they are gone when any camera draws again. In a window, those of an update stay until the next update.
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::{Color, Scene};
///
/// let mut scene = Scene::new();
/// scene.debug().circle([100.0, 80.0], 16.0, Color::rgb(0, 255, 0));
/// ```
#[derive(Debug, Default)]
pub struct DebugDraw {
    pub(crate) rows: Vec<ShapeRow>,
    pub(crate) texts: Vec<(Vec2, Text)>,
    /// How many of the rows and the texts outlast a frame.
    kept: [usize; 2],
    /// Rises whenever the marks may have changed.
    pub(crate) version: u64,
    /// Whether any camera has drawn the present marks.
    pub(crate) is_shown: bool,
}

impl DebugDraw {
    /// Draws a line.
    #[inline]
    pub fn line(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>, color: Color) -> &mut Self {
        let (from, to) = (from.into(), to.into());
        self.outline(from.midpoint(to), (to - from) / 2.0, ShapeFlags::LINE, color)
    }

    /// Draws the outline of a rectangle.
    #[inline]
    pub fn rect(&mut self, rect: Rect, color: Color) -> &mut Self {
        self.outline(rect.center(), rect.size().abs() / 2.0, ShapeFlags::empty(), color)
    }

    /// Draws the outline of a circle.
    #[inline]
    pub fn circle(&mut self, center: impl Into<Vec2>, radius: f32, color: Color) -> &mut Self {
        self.outline(center.into(), Vec2::splat(radius.abs()), ShapeFlags::DISC, color)
    }

    /// Writes upright text in the bundled font, with its top left at a point.
    #[cfg(feature = "text")]
    pub fn text(&mut self, at: impl Into<Vec2>, string: impl ToString, color: Color) -> &mut Self {
        let at = at.into();
        if at.is_finite() && self.texts.len() < DEBUG_MARKS / 16 {
            let text = Text::new(string.to_string(), FONT_SIZE).with_color(color);
            self.texts.push((at, text.with_anchor(Vec2::ZERO)));
        }
        self
    }

    #[inline]
    fn outline(
        &mut self,
        place: Vec2,
        half_size: Vec2,
        kind: ShapeFlags,
        color: Color,
    ) -> &mut Self {
        if (place + half_size).element_sum().is_finite() && self.rows.len() < DEBUG_MARKS {
            let row = ShapeRow::new(half_size, kind | ShapeFlags::MARK);
            self.rows.push(ShapeRow {
                half_width: LINE_WIDTH / 2.0,
                stroke: packed(color),
                place,
                ..row
            });
        }
        self
    }

    /// Gets ready for more marks, which replace any that have been shown.
    #[inline]
    pub(crate) fn begin_edit(&mut self) {
        if self.is_shown {
            self.expire();
        }
        self.version += 1;
    }

    /// Drops the marks of a frame that has ended.
    pub(crate) fn expire(&mut self) {
        self.version += u64::from(self.counts() != self.kept);
        self.rows.truncate(self.kept[0]);
        self.texts.truncate(self.kept[1]);
        self.is_shown = false;
    }

    /// Drops all the marks.
    pub(crate) fn clear(&mut self) {
        self.kept = [0; 2];
        self.expire();
    }

    /// Has the present marks outlast their frame.
    pub(crate) fn keep(&mut self) {
        self.kept = self.counts();
    }

    fn counts(&self) -> [usize; 2] {
        [self.rows.len(), self.texts.len()]
    }
}
