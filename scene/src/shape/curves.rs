//! The edge of a filled area, in the form that `shaders/src/paths.wgsl` reads.
//!
//! A pixel finds its winding number by following two rays, one along each axis, and counting the curves
//! that they cross. The area is cut into *bands* along each axis, so that a ray tests only the curves of one.

use glam::{Vec2, Vec2Swizzles};
use kurbo::{BezPath, ParamCurve, ParamCurveExtrema, PathEl, PathSeg, Point, QuadBez};

use crate::Rect;

const MOST_BANDS: usize = 256;

/// A curve is listed in each band that it crosses. There are fewer bands if that takes more than this many
/// entries for each curve.
const ENTRIES_A_CURVE: usize = 6;

/// A quadratic curve's start, control point and end. It never turns back along either axis.
type Curve = [Vec2; 3];

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Curves {
    /// The middle of its bounds, which the curves are relative to, and half their size.
    pub center: Vec2,
    pub half_size: Vec2,
    pub bands: u32,
    /// First a texel for each band: where its curves start and how many there are, for a ray along x and then
    /// for one along y. Then two texels for each of those curves: its ends, and its control point. The
    /// second kind have their axes swapped, and both are sorted by their greatest x, from the right.
    pub texels: Vec<[u32; 4]>,
}

impl Curves {
    /// Each part of `path` is closed, and its cubic curves are replaced to within `tolerance`.
    pub fn new(path: &BezPath, tolerance: f64) -> Self {
        let curves = monotonic_curves(path, tolerance);
        let bounds = Rect::around(curves.iter().flat_map(|&[start, _, end]| [start, end]));
        if bounds.is_empty() || !bounds.size().is_finite() {
            return Self::default();
        }
        let (center, half_size) = (bounds.center(), bounds.size() / 2.0);
        let sorted = |axes: fn(Vec2) -> Vec2| {
            let all = curves.iter().map(|curve| curve.map(|point| axes(point - center)));
            let mut crossed = Vec::from_iter(all.filter(|[start, _, end]| start.y != end.y));
            crossed.sort_by(|a, b| b[0].x.max(b[2].x).total_cmp(&a[0].x.max(a[2].x)));
            (crossed, axes(half_size).y)
        };
        let rays = [sorted(|point| point), sorted(|point| point.yx())];
        let entries = |bands: usize| -> usize {
            let each = rays.iter().flat_map(|(curves, half)| {
                curves.iter().map(move |curve| bands_of(curve, *half, bands).count())
            });
            each.sum()
        };
        let mut bands = curves.len().next_power_of_two().min(MOST_BANDS);
        while entries(bands) > 2 * ENTRIES_A_CURVE * curves.len() {
            bands /= 2;
        }

        let mut texels = vec![[0; 4]; bands];
        for (axis, (curves, half)) in rays.iter().enumerate() {
            let mut lists = vec![Vec::new(); bands];
            for curve @ &[start, control, end] in curves {
                let rows: [[u32; 4]; 2] = bytemuck::cast([start, end, control, Vec2::ZERO]);
                bands_of(curve, *half, bands).for_each(|band| lists[band].extend(rows));
            }
            for (band, list) in lists.into_iter().enumerate() {
                let place = [texels.len() as u32, list.len() as u32 / 2];
                texels[band][2 * axis..][..2].copy_from_slice(&place);
                texels.extend(list);
            }
        }
        Self { center, half_size, bands: bands as u32, texels }
    }

    pub fn bounds(&self) -> Rect {
        Rect::from_center(self.center, 2.0 * self.half_size)
    }

    /// Whether the nonzero rule fills `point`.
    pub fn contains(&self, point: Vec2) -> bool {
        if !self.bounds().contains(point) {
            return false;
        }
        let point = point - self.center;
        let band = band_at(point.y, self.half_size.y, self.bands as usize) as usize;
        let [first, count, ..] = self.texels[band.min(self.bands as usize - 1)];
        let rows = &self.texels[first as usize..][..2 * count as usize];
        let crossings = bytemuck::cast_slice::<_, [Vec2; 4]>(rows).iter().map(|curve| {
            let [start, end, control] = [0, 1, 2].map(|at| curve[at] - point);
            let sign = i32::from(end.y > 0.0) - i32::from(start.y > 0.0);
            let (a, b) = (start - 2.0 * control + end, control - start);
            let root = (b.y * b.y - a.y * start.y).max(0.0).sqrt();
            let t = (start.y.abs() / (b.y.abs() + root).max(1e-30)).min(1.0);
            if start.x + (2.0 * b.x + a.x * t) * t > 0.0 { sign } else { 0 }
        });
        crossings.sum::<i32>() != 0
    }
}

fn band_at(y: f32, half: f32, bands: usize) -> f32 {
    (y / half * 0.5 + 0.5) * bands as f32
}

/// It errs towards more bands, because the GPU may round in another way.
fn bands_of([start, _, end]: &Curve, half: f32, bands: usize) -> impl Iterator<Item = usize> {
    let first = band_at(start.y.min(end.y), half, bands) - 0.01;
    let last = band_at(start.y.max(end.y), half, bands) + 0.01;
    first as usize..=(last as usize).min(bands - 1)
}

/// Each curve starts at exactly the point where the one before it ends, so no ray slips between them.
fn monotonic_curves(path: &BezPath, tolerance: f64) -> Vec<Curve> {
    let narrow = |point: Point| Vec2::new(point.x as f32, point.y as f32);
    let mut curves = Vec::new();
    for part in path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))) {
        let Some(first) = part[0].end_point().map(narrow) else { continue };
        let mut start = first;
        let mut add = |control: Vec2, end: Vec2| {
            let control = control.max(start.min(end)).min(start.max(end));
            curves.extend((start != end).then_some([start, control, end]));
            start = end;
        };
        let mut add_quad = |quad: QuadBez| {
            for piece in quad.extrema_ranges().into_iter().map(|range| quad.subsegment(range)) {
                add(narrow(piece.p1), narrow(piece.p2));
            }
        };
        let line = |from: Point, to: Point| QuadBez::new(from, from.midpoint(to), to);
        for segment in kurbo::segments(part.iter().copied().chain([PathEl::ClosePath])) {
            match segment {
                PathSeg::Line(it) => add_quad(line(it.p0, it.p1)),
                PathSeg::Quad(it) => add_quad(it),
                PathSeg::Cubic(it) => it.to_quads(tolerance).for_each(|(.., quad)| add_quad(quad)),
            }
        }
        add(first, first);
    }
    curves
}
