//! A glyph's outline as closed polygons: flattening, growing and filling it.

use std::ops::Range;

use ab_glyph_rasterizer::{Rasterizer, point};
use glam::{Affine2, Vec2};
use harfrust::font::glyph::outline::PathSink;

use super::mask::Mask;
use crate::Rect;

/// How far a polygon may stray from the curve that it stands for, in texels.
const TOLERANCE: f32 = 0.04;

/// These bound the work that a damaged font can ask for.
const MOST_STEPS: f32 = 64.0;
const MOST_POINTS: usize = 1 << 16;
const MOST_COMPARED_CONTOURS: usize = 256;

/// It takes a path through [`PathSink`], and holds it in texels with y down.
#[derive(Default)]
pub(super) struct Polygons {
    /// From the path's units.
    to_texels: Affine2,
    points: Vec<Vec2>,
    /// Each contour's part of `points`. No two neighbours in one are the same.
    contours: Vec<Range<usize>>,
}

impl Polygons {
    pub fn start(&mut self, to_texels: Affine2) {
        self.to_texels = to_texels;
        self.points.clear();
        self.contours.clear();
    }

    /// A box around it, or `None` if it is empty.
    pub fn bounds(&self) -> Option<Rect> {
        self.contours.last().map(|last| Rect::around(self.points[..last.end].iter().copied()))
    }

    /// Replaces `grown` with a shape that covers all within `spread` of this one.
    ///
    /// Each contour is moved outwards, and goes back through its old corner wherever it would cross
    /// itself. That makes it the sum of the shape and a band along each edge, which all wind the same way,
    /// so no part can cancel another however thin the shape is.
    pub fn grow(&self, spread: f32, grown: &mut Self) {
        grown.start(Affine2::IDENTITY);
        let step_angle = 2.0 * (1.0 - TOLERANCE / spread).max(0.7).acos();
        let step = Vec2::from_angle(step_angle);
        for (contour, is_reversed) in self.contours.iter().zip(self.reversed_contours()) {
            let points = &self.points[contour.clone()];
            let corner = |at: usize| {
                let at = if at >= points.len() { at - points.len() } else { at };
                points[if is_reversed { points.len() - 1 - at } else { at }]
            };
            let edge = |at: usize| (corner(at + 1) - corner(at)).normalize_and_length();
            let mut arriving = edge(points.len() - 1);
            for at in 0..points.len() {
                let (corner, leaving) = (corner(at), edge(at));
                let [from, to] = [arriving.0, leaving.0].map(|along| -along.perp());
                let (sine, cosine) = (from.perp_dot(to), from.dot(to));
                let mut add = |normal: Vec2| grown.add(corner + normal * spread);
                let shortest = arriving.1.min(leaving.1);
                let can_mitre = match sine >= 0.0 {
                    true => cosine >= step.x,
                    false => -sine * spread <= (1.0 + cosine) * shortest / 2.0 && cosine > -0.9,
                };
                if can_mitre {
                    add((from + to) / (1.0 + cosine));
                } else if sine < 0.0 && cosine > -0.999 {
                    [from, Vec2::ZERO, to].into_iter().for_each(add);
                } else {
                    let steps = (cosine.clamp(-1.0, 1.0).acos() / step_angle) as usize;
                    let turns = std::iter::successors(Some(from), |&it| Some(step.rotate(it)));
                    turns.take(steps + 1).chain([to]).for_each(add);
                }
                arriving = leaving;
            }
            grown.close();
        }
    }

    /// The coverage of its texels, or `None` if it is empty.
    pub fn fill(&self, rasterizer: &mut Rasterizer) -> Option<Mask> {
        let bounds = self.bounds()?;
        let corner = bounds.min.floor() - 1.0;
        let size = (bounds.max.ceil() + 1.0 - corner).as_uvec2();
        rasterizer.reset(size.x as usize, size.y as usize);
        for contour in &self.contours {
            let place =
                |at: usize| point(self.points[at].x - corner.x, self.points[at].y - corner.y);
            let mut from = place(contour.end - 1);
            for to in contour.clone().map(place) {
                rasterizer.draw_line(std::mem::replace(&mut from, to), to);
            }
        }
        let mut alpha = vec![0; size.element_product() as usize];
        rasterizer.for_each_pixel(|at, coverage| {
            // Adding 2²³ leaves the rounded value in the low bits, which is quicker than a cast.
            let level = if coverage < 1.0 { coverage * 255.0 } else { 255.0 };
            alpha[at] = (level + 8_388_608.0).to_bits() as u8;
        });
        Some(Mask { corner: corner.as_ivec2(), size, alpha })
    }

    /// Whether each contour must be walked backwards to have its inside on the right. Fonts wind either
    /// way, and a mirrored part of a glyph winds against the rest, so the contour around it decides.
    fn reversed_contours(&self) -> impl Iterator<Item = bool> {
        let measure = |contour: &Range<usize>| {
            let points = &self.points[contour.clone()];
            let area = points.windows(2).map(|it| (it[0] - points[0]).perp_dot(it[1] - points[0]));
            (Rect::around(points.iter().copied()), area.sum::<f32>())
        };
        let measured: Vec<_> = self.contours.iter().map(measure).collect();
        (0..measured.len()).map(move |at| {
            let (own, area) = measured[at];
            let around =
                measured.iter().take(MOST_COMPARED_CONTOURS).filter(|it| it.0.union(own) == it.0);
            around.fold(area, |widest, it| if it.1.abs() > widest.abs() { it.1 } else { widest })
                < 0.0
        })
    }

    fn open_start(&self) -> usize {
        self.contours.last().map_or(0, |last| last.end)
    }

    #[inline]
    fn add(&mut self, point: Vec2) {
        let open = &self.points[self.open_start()..];
        let is_new = open.last().is_none_or(|last| last.distance_squared(point) > 1e-8);
        if is_new && self.points.len() < MOST_POINTS {
            self.points.push(point);
        }
    }

    fn texel(&self, x: f32, y: f32) -> Vec2 {
        self.to_texels.transform_point2(Vec2::new(x, y))
    }

    /// Adds a cubic curve from the latest point.
    fn add_curve(&mut self, controls: impl FnOnce(Vec2) -> [Vec2; 2], end: Vec2) {
        let start = self.points.last().copied().unwrap_or(end);
        let [first, second] = controls(start);
        let bends = [start - 2.0 * first + second, first - 2.0 * second + end];
        let bend = bends[0].length_squared().max(bends[1].length_squared()).sqrt();
        let steps = (0.75 * bend / TOLERANCE).sqrt().min(MOST_STEPS) as u32 + 1;
        for step in 1..steps {
            let (t, rest) = (step as f32 / steps as f32, (steps - step) as f32 / steps as f32);
            let inner = 3.0 * t * rest * (first * rest + second * t);
            self.add(start * rest.powi(3) + inner + end * t.powi(3));
        }
        self.add(end);
    }
}

impl PathSink for Polygons {
    fn move_to(&mut self, x: f32, y: f32) {
        self.close();
        self.line_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.add(self.texel(x, y));
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        let (control, end) = (self.texel(control_x, control_y), self.texel(x, y));
        self.add_curve(|start| [start, end].map(|it| it.lerp(control, 2.0 / 3.0)), end);
    }

    fn curve_to(&mut self, x0: f32, y0: f32, x1: f32, y1: f32, x: f32, y: f32) {
        let controls = [self.texel(x0, y0), self.texel(x1, y1)];
        self.add_curve(|_| controls, self.texel(x, y));
    }

    fn close(&mut self) {
        let start = self.open_start();
        while let [first, .., last] = self.points[start..]
            && first.distance_squared(last) <= 1e-8
        {
            self.points.pop();
        }
        match self.points.len() - start {
            ..3 => self.points.truncate(start),
            _ => self.contours.push(start..self.points.len()),
        }
    }
}
