//! Ribbons along a list of points: ropes, and the trails that moving nodes leave.

use std::collections::VecDeque;

use glam::{Affine2, Vec2, Vec4};

use crate::primitive::Triangle;
use crate::{Color, Filter, Image, Rect, Vertex};

/// A trail remembers this many places, evenly spread in time.
const TRAIL_STEPS: usize = 32;

/// At a sharp bend the ribbon is at most this many times as wide.
const MOST_WIDENING: f32 = 2.0;

/// A ribbon of triangles through some points, or behind a moving node.
///
/// Its width and its colour go evenly from its start to its end. An image is stretched over it, with its left
/// edge at the start. Without an image, its sides are antialiased.
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::{Color, Node, Rope, Scene};
///
/// let mut scene = Scene::new();
/// let rope = scene.add(scene.root(), Node::new(Rope::new([[0.0, 0.0], [50.0, 0.0]], 4.0)));
/// scene.node_mut(rope).set_points([[0.0, 0.0], [25.0, 10.0], [50.0, 0.0]]);
///
/// let trail = Rope::trail(0.3, 12.0).with_colors(Color::WHITE, Color::WHITE.with_alpha(0));
/// let comet = scene.add(scene.root(), Node::new(trail));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Rope(Box<Settings>);

#[derive(Clone, Debug, PartialEq)]
struct Settings {
    points: Vec<Vec2>,
    widths: [f32; 2],
    colors: [Color; 2],
    image: Option<Image>,
    filter: Option<Filter>,
    trail: Option<Trail>,
}

#[derive(Clone, Debug, PartialEq)]
struct Trail {
    seconds: f32,
    /// Where the node was in the world at the latest advance. `None` before the first.
    head: Option<Vec2>,
    /// Where it was at each of the latest steps, newest first.
    steps: VecDeque<Vec2>,
    /// How much of a step has passed since the newest.
    share: f32,
}

impl Rope {
    /// A white ribbon of `width` through points of the node's space.
    pub fn new(points: impl IntoIterator<Item = impl Into<Vec2>>, width: f32) -> Self {
        Self(Box::new(Settings {
            points: points.into_iter().map(Into::into).collect(),
            widths: [width; 2],
            colors: [Color::WHITE; 2],
            image: None,
            filter: None,
            trail: None,
        }))
    }

    /// A white ribbon through the places in the world where its node has been in the last `seconds`. It
    /// starts at the node with `width`, narrows to nothing, and moves as the scene advances.
    pub fn trail(seconds: f32, width: f32) -> Self {
        let mut rope = Self::new([Vec2::ZERO; TRAIL_STEPS + 2], width).with_widths(width, 0.0);
        let steps = VecDeque::with_capacity(TRAIL_STEPS + 1);
        rope.0.trail = Some(Trail { seconds, head: None, steps, share: 0.0 });
        rope
    }

    /// Sets the width at its start and at its end.
    #[must_use]
    pub fn with_widths(mut self, start: f32, end: f32) -> Self {
        self.0.widths = [start, end];
        self
    }

    /// Sets the colour at its start and at its end, which multiply any image.
    #[must_use]
    pub fn with_colors(mut self, start: Color, end: Color) -> Self {
        self.0.colors = [start, end];
        self
    }

    /// Textures it with `image`.
    #[must_use]
    pub fn with_image(mut self, image: &Image) -> Self {
        self.0.image = Some(image.clone());
        self
    }

    /// Sets how texels are sampled, whatever the scene or the image's atlas says.
    #[must_use]
    pub fn with_filter(mut self, filter: Filter) -> Self {
        self.0.filter = Some(filter);
        self
    }

    /// Its points in the node's space, from its start.
    pub fn points(&self) -> &[Vec2] {
        &self.0.points
    }

    /// The width at its start and at its end.
    pub fn widths(&self) -> [f32; 2] {
        self.0.widths
    }

    /// The colour at its start and at its end.
    pub fn colors(&self) -> [Color; 2] {
        self.0.colors
    }

    /// The texture, if it has one.
    pub fn image(&self) -> Option<&Image> {
        self.0.image.as_ref()
    }

    /// How long a trail lasts; `None` for a rope.
    pub fn trail_seconds(&self) -> Option<f32> {
        self.0.trail.as_ref().map(|trail| trail.seconds)
    }

    pub(crate) fn explicit_filter(&self) -> Option<Filter> {
        self.0.filter
    }

    /// Returns whether they differ from its own.
    pub(crate) fn set_points(&mut self, points: &[Vec2]) -> bool {
        let differs = self.0.trail.is_none() && self.0.points != points;
        if differs {
            points.clone_into(&mut self.0.points);
        }
        differs
    }

    /// Has a trail forget where its node has been.
    pub(crate) fn clear_trail(&mut self) {
        if let Some(trail) = &mut self.0.trail {
            trail.head = None;
            self.0.points.fill(Vec2::ZERO);
        }
    }

    /// Has a trail that is new or has been cleared start from the point `place` of the world.
    pub(crate) fn start_trail(&mut self, place: Vec2) {
        if let Some(trail) = self.0.trail.as_mut().filter(|it| it.head.is_none()) {
            trail.head = Some(place);
            trail.steps.clear();
            trail.steps.resize(TRAIL_STEPS + 1, place);
        }
    }

    /// Moves a trail on by `seconds`, after which its node has the transform `world`. Returns whether any
    /// point moved.
    pub(crate) fn advance(&mut self, seconds: f32, world: Affine2) -> bool {
        let now = world.translation;
        self.start_trail(now);
        let Settings { points, trail: Some(trail), .. } = &mut *self.0 else { return false };
        let Trail { steps, share, .. } = trail;
        let before = trail.head.replace(now).unwrap_or(now);
        // The node is taken to have moved evenly since the last advance.
        let passed = (seconds / trail.seconds.max(0.0) * TRAIL_STEPS as f32).min(1e4);
        let (due, left) = ((*share + passed) as usize, (*share + passed).fract());
        for age in (0..due.min(TRAIL_STEPS + 1)).rev() {
            steps.pop_back();
            steps.push_front(now + (before - now) * ((left + age as f32) / passed).min(1.0));
        }
        *share = left;

        let (to_node, [inner, last]) =
            (world.matrix2.inverse(), [1, 0].map(|it| steps[TRAIL_STEPS - it]));
        let places = [now].into_iter().chain(steps.range(..TRAIL_STEPS).copied());
        let mut any_moved = false;
        for (point, place) in points.iter_mut().zip(places.chain([last + (inner - last) * left])) {
            let local =
                Some(to_node * (place - now)).filter(|it| it.is_finite()).unwrap_or_default();
            any_moved |= std::mem::replace(point, local) != local;
        }
        any_moved
    }

    pub(super) fn is_finite(&self) -> bool {
        self.0.points.iter().all(|point| point.is_finite())
            && Vec2::from(self.0.widths).is_finite()
            && self.trail_seconds().is_none_or(f32::is_finite)
    }

    pub(super) fn bounds(&self) -> Rect {
        Rect::around(self.rungs().flatten().map(|vertex| vertex.position))
    }

    pub(super) fn triangle_count(&self) -> usize {
        let is_thin = self.0.widths.iter().all(|&width| width <= 0.0);
        if is_thin { 0 } else { 2 * self.0.points.len().saturating_sub(1) }
    }

    pub(super) fn primitives(&self) -> impl Iterator<Item = Triangle<'_>> {
        let (image, mut rungs) = (self.image(), self.rungs());
        let filter = self.0.filter.or(image.and_then(Filter::of_atlas));
        let smooth_edges = u8::from(image.is_none());
        let mut before = rungs.next();
        rungs.filter_map(move |rung| before.replace(rung).map(|before| (before, rung))).flat_map(
            move |([a, b], [c, d])| {
                [[a, c, b], [b, d, c]].map(|vertices| Triangle {
                    image,
                    vertices,
                    filter,
                    smooth_edges,
                })
            },
        )
    }

    /// The two vertices on either side of each point.
    fn rungs(&self) -> impl Iterator<Item = [Vertex; 2]> {
        let Settings { ref points, widths, colors, .. } = *self.0;
        let segments = || points.windows(2).map(|pair| pair[1] - pair[0]);
        let length = segments().map(Vec2::length).sum::<f32>().max(f32::MIN_POSITIVE);
        // Repeated points take the direction of the next segment that has one.
        let directions =
            segments().enumerate().filter_map(|(at, it)| Some((at, it.try_normalize()?)));
        let (mut directions, mut before, mut covered) = (directions.peekable(), None, 0.0);
        let mut across = None;
        let [first, last] = colors.map(|color| Vec4::from(color.to_array().map(f32::from)));
        points.iter().enumerate().map(move |(at, &point)| {
            if let Some((_, passed)) = directions.next_if(|&(segment, _)| segment < at) {
                (before, across) = (Some(passed), None);
                covered += point.distance(points[at - 1]);
            }
            let after = directions.peek().map(|&(_, direction)| direction);
            let across = *across.get_or_insert_with(|| {
                let [before, after] =
                    [before.or(after), after.or(before)].map(Option::unwrap_or_default);
                let middle = (before + after).normalize_or(before);
                middle.perp() / middle.dot(before).max(1.0 / MOST_WIDENING)
            });
            let share = (covered / length).min(1.0);
            let [start, end] = widths.map(|width| width.max(0.0));
            // A triangle with no area would have no inside for its smooth edge to face away from.
            let reach = (start + (end - start) * share).max(start.max(end) / 256.0) / 2.0;
            let color =
                Color::from_array(first.lerp(last, share).to_array().map(|it| (it + 0.5) as u8));
            [(-reach, 0.0), (reach, 1.0)]
                .map(|(side, v)| Vertex::new(point + across * side, [share, v]).with_color(color))
        })
    }
}
