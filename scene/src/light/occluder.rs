//! Polygons that cast shadows.

use std::sync::Arc;

use glam::{DVec2, Vec2};

use crate::{Error, Rect, limits};

/// Pairs of edges that are compared, for each edge, before a polygon is taken to cross itself.
const TRIES_AN_EDGE: usize = 64;

/// A polygon that casts shadows, for [`Node::with_occluder`](crate::Node::with_occluder). It follows
/// its node, and draws nothing itself. Cloning one is cheap.
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::{Color, Node, Occluder, Scene};
///
/// let shadow = Occluder::rect([40.0, 40.0])?.with_lit_inside(true);
/// let mut scene = Scene::new();
/// scene.add(scene.root(), Node::rect([40.0, 40.0], Color::WHITE).with_occluder(shadow));
/// # Ok::<(), hitofude::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Occluder {
    points: Arc<[Vec2]>,
    pub(crate) info: PolygonInfo,
    lit_inside: bool,
}

/// What is known of an occluder's points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PolygonInfo {
    /// The box around all the points.
    pub bounds: Rect,
    /// 1 if its inside is on the side of its edges where `perp_dot` is positive, and else -1.
    /// It is 0 if the polygon may cross itself, and so has no such side.
    pub winding: f32,
    /// Whether it is convex.
    pub is_convex: bool,
    /// Whether it bounds solid tiles, or a hole in them.
    pub is_of_tiles: bool,
}

impl Occluder {
    /// A closed polygon in the node's space, of either winding. It may be concave, or cross itself.
    ///
    /// # Errors
    /// If it has fewer than three points, more than the [limit](limits::LIGHT_EDGES), or a number
    /// that is not finite.
    pub fn new(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Result<Self, Error> {
        let points: Arc<[Vec2]> = points.into_iter().map(Into::into).collect();
        let bounds = Rect::around(points.iter().copied());
        let cause = if !(3..=limits::LIGHT_EDGES).contains(&points.len()) {
            format!(
                "an occluder needs from 3 to {} `points`, not {}",
                limits::LIGHT_EDGES,
                points.len()
            )
        } else if !points.iter().all(|point| point.is_finite()) || !bounds.size().is_finite() {
            "an occluder's `points` are not finite, or too far apart".to_owned()
        } else {
            let info = analyse(&points, bounds);
            return Ok(Self { points, info, lit_inside: false });
        };
        Err(Error::Geometry { cause })
    }

    /// A rectangle, centred on the node.
    ///
    /// # Errors
    /// If the size is not finite.
    pub fn rect(size: impl Into<Vec2>) -> Result<Self, Error> {
        let half = size.into() / 2.0;
        Self::new([-half, half.with_y(-half.y), half, half.with_x(-half.x)])
    }

    /// An outline of tiles, which has their solid side where `perp_dot` is positive even if it is that of a hole.
    pub(crate) fn of_outline(points: Vec<Vec2>) -> Self {
        let info = PolygonInfo {
            bounds: Rect::around(points.iter().copied()),
            winding: 1.0,
            is_convex: false,
            is_of_tiles: true,
        };
        Self { points: points.into(), info, lit_inside: false }
    }

    /// Sets whether its own inside is left out of its shadow, so that a sprite there stays lit.
    #[must_use]
    pub fn with_lit_inside(self, lit_inside: bool) -> Self {
        Self { lit_inside, ..self }
    }

    /// The corners.
    pub fn points(&self) -> &[Vec2] {
        &self.points
    }

    /// Whether its own inside is left out of its shadow.
    pub fn lit_inside(&self) -> bool {
        self.lit_inside
    }
}

fn analyse(points: &[Vec2], bounds: Rect) -> PolygonInfo {
    let mut corners: Vec<_> = points.iter().map(|point| point.as_dvec2()).collect();
    corners.dedup();
    if corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
    let corner = |at: usize| corners[at % corners.len()];
    let area: f64 = (0..corners.len()).map(|at| corner(at).perp_dot(corner(at + 1))).sum();
    let turn = |at: usize| (corner(at + 1) - corner(at)).perp_dot(corner(at + 2) - corner(at + 1));
    let is_simple = area != 0.0 && is_simple(&corners);
    PolygonInfo {
        bounds,
        winding: if is_simple { area.signum() as f32 } else { 0.0 },
        is_convex: is_simple && (0..corners.len()).all(|at| turn(at) * area >= 0.0),
        is_of_tiles: false,
    }
}

/// Whether no two edges meet, other than neighbours. It errs towards false, which only costs speed.
fn is_simple(corners: &[DVec2]) -> bool {
    let count = corners.len();
    let mut edges: Vec<_> =
        (0..count).map(|at| (at, corners[at], corners[(at + 1) % count])).collect();
    edges.sort_by(|a, b| a.1.x.min(a.2.x).total_cmp(&b.1.x.min(b.2.x)));
    let mut tries = 0;
    edges.iter().enumerate().all(|(place, &(at, a, b))| {
        let mut overlapping =
            edges[place + 1..].iter().take_while(|(_, c, d)| c.x.min(d.x) <= a.x.max(b.x));
        overlapping.all(|&(other, c, d)| {
            let parts = |a: DVec2, b: DVec2, c: DVec2, d: DVec2| {
                (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) <= 0.0
            };
            let boxes_meet = c.y.min(d.y) <= a.y.max(b.y) && a.y.min(b.y) <= c.y.max(d.y);
            let are_neighbours = [1, count - 1].contains(&at.abs_diff(other));
            tries += 1;
            tries <= TRIES_AN_EDGE * count
                && (are_neighbours || !(boxes_meet && parts(a, b, c, d) && parts(c, d, a, b)))
        })
    })
}
