//! The shape of a light, and the samples that stand for it.

use glam::Vec2;

use crate::{Rect, limits};

/// The part of a turn between the seeds of a sunflower. Its multiples never bunch up.
const GOLDEN: f64 = 0.618_033_988_749_895;

/// Lines across a polygon, to find how its area is spread.
const SLICES: usize = 256;

/// What a [`Light`](crate::Light) shines from, in its node's space.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum LightShape {
    /// The node's origin. Its shadows are hard.
    Point,
    /// A disc of this radius.
    Disc(f32),
    /// A line between two points.
    Segment([Vec2; 2]),
    /// The inside of a polygon, which may be concave.
    Polygon(Vec<Vec2>),
    /// Exactly these samples.
    Points(Vec<Vec2>),
}

impl LightShape {
    pub(crate) fn points(&self) -> &[Vec2] {
        match self {
            Self::Point | Self::Disc(_) => &[Vec2::ZERO],
            Self::Segment(ends) => ends,
            Self::Polygon(points) | Self::Points(points) => points,
        }
    }

    pub(crate) fn bounds(&self) -> Rect {
        match self {
            Self::Disc(radius) => Rect::new(-radius, -radius, 2.0 * radius, 2.0 * radius),
            _ => Rect::around(self.points().iter().copied()),
        }
    }

    pub(super) fn check(&self) -> Result<(), String> {
        let (name, least, points) = match self {
            Self::Disc(radius) if *radius < 0.0 => {
                return Err(format!("`disc` {radius} is negative"));
            }
            Self::Polygon(points) => ("polygon", 3, points.len()),
            Self::Points(points) => ("points", 1, points.len()),
            _ => return Ok(()),
        };
        match (least..=limits::LIGHT_SAMPLES as usize).contains(&points) {
            true => Ok(()),
            false => Err(format!(
                "`{name}` needs from {least} to {} points, not {points}",
                limits::LIGHT_SAMPLES
            )),
        }
    }

    /// Appends `count` samples, spread evenly. So is every nth of them.
    pub(crate) fn spread(&self, count: usize, samples: &mut Vec<Vec2>) {
        // Each is a stratum of one axis, and a golden step along the other.
        let pairs = (0..count).map(|at| {
            ((at as f32 + 0.5) / count as f32, (0.5 + at as f64 * GOLDEN).fract() as f32)
        });
        match self {
            Self::Disc(radius) if count > 1 => samples.extend(pairs.map(|(share, turn)| {
                Vec2::from_angle(turn * std::f32::consts::TAU) * radius * share.sqrt()
            })),
            Self::Point | Self::Disc(_) => samples.extend(pairs.map(|_| Vec2::ZERO)),
            Self::Segment([from, to]) => {
                samples.extend(pairs.map(|(share, _)| from.lerp(*to, share)))
            }
            Self::Points(points) => {
                samples.extend((0..count).map(|at| points[at * points.len() / count]))
            }
            Self::Polygon(corners) => {
                let Rect { min, max } = self.bounds();
                let height =
                    |slice: usize| min.y + (max.y - min.y) * (slice as f32 + 0.5) / SLICES as f32;
                let slices: Vec<_> =
                    (0..SLICES).map(|slice| spans(corners, height(slice))).collect();
                let widths: Vec<f32> =
                    slices.iter().map(|spans| spans.iter().map(|it| it.y - it.x).sum()).collect();
                samples.extend(pairs.map(|(down, across)| {
                    let inside = pick(widths.iter().copied(), down).and_then(|(slice, _)| {
                        let (span, share) =
                            pick(slices[slice].iter().map(|it| it.y - it.x), across)?;
                        let Vec2 { x: left, y: right } = slices[slice][span];
                        Some(Vec2::new(left + (right - left) * share, height(slice)))
                    });
                    // A polygon with no area is only its corners.
                    inside
                        .unwrap_or(corners[(down * corners.len() as f32) as usize % corners.len()])
                }));
            }
        }
    }
}

/// Where the line at `y` is inside a polygon, as pairs of a left and a right x.
fn spans(corners: &[Vec2], y: f32) -> Vec<Vec2> {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let crossing = edges.filter(|(from, to)| (from.y <= y) != (to.y <= y));
    let mut places: Vec<_> =
        crossing.map(|(from, to)| from.lerp(*to, (y - from.y) / (to.y - from.y)).x).collect();
    places.sort_by(f32::total_cmp);
    places.as_chunks().0.iter().map(|&pair| Vec2::from_array(pair)).collect()
}

/// The length in which `share` of their sum falls, and how far into it.
fn pick(lengths: impl Iterator<Item = f32> + Clone, share: f32) -> Option<(usize, f32)> {
    let mut left = lengths.clone().sum::<f32>() * share.min(0.9999);
    lengths.enumerate().find_map(|(at, length)| {
        left -= length;
        (left < 0.0).then(|| (at, 1.0 + left / length))
    })
}
