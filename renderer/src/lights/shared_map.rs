//! One set of bins for all the samples of a light.
//!
//! The samples lie in a disc. A ray from any of them stays within the disc's radius of the ray from its
//! centre, so a bin lists every edge that comes that near to it. This costs no more than one sample's
//! [`sweep`](super::sweep), but it pays only while the lists stay short.

use glam::Vec2;
use hitofude_scene::Rect;

use super::layout::{Texel, texel};
use super::sweep::{Casting, Polygon, angle_of, edges};

/// The bins are not shared if their lists would be longer than this on average, or one longer than this.
const MEAN_LIST: usize = 24;
const LONGEST_LIST: u32 = 256;

/// An edge that casts a shadow from the samples that see it run in order of angle.
#[derive(Clone, Copy, Debug)]
struct Edge {
    ends: [Vec2; 2],
    /// From the disc's centre. It is 0 if the edge touches the disc.
    distance: f32,
    /// Its first bin, and how many follow in a ring.
    bins: (u32, u32),
}

/// Its lists keep their capacity between lights.
#[derive(Debug, Default)]
pub(super) struct SharedMap {
    edges: Vec<Edge>,
    /// By bin: the length of its list.
    lengths: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Disc {
    center: Vec2,
    radius: f32,
}

impl SharedMap {
    /// Appends the disc, the bins and their lists to `texels`, and returns the length of the longest list.
    /// It returns `None`, and appends nothing, if the samples need bins of their own.
    pub fn build(
        &mut self,
        samples: impl Iterator<Item = Vec2> + Clone,
        (points, polygons): (&[Vec2], &[Polygon]),
        bins: usize,
        texels: &mut Vec<Texel>,
    ) -> Option<u32> {
        let center = Rect::around(samples.clone()).center();
        let farthest = samples.map(|it| it.distance_squared(center)).fold(0.0, f32::max).sqrt();
        // The slack covers the GPU's rounding.
        let disc = Disc { center, radius: farthest * 1.001 + 1e-3 };
        self.find_edges(disc, points, polygons, bins)?;
        self.lengths.clear();
        self.lengths.resize(bins, 0);
        for edge in &self.edges {
            for run in edge.runs(bins) {
                self.lengths[run].iter_mut().for_each(|length| *length += 1);
            }
        }
        let longest = self.lengths.iter().copied().max().filter(|&it| it <= LONGEST_LIST)?;

        texels.push(texel([center.x, center.y, disc.radius, 0.0]));
        let (first_bin, mut start) = (texels.len(), (texels.len() + bins) as u32);
        for length in &self.lengths {
            texels.push([f32::MAX.to_bits(), start, start, 0]);
            start += length;
        }
        texels.resize(start as usize, [0; 4]);
        // The nearest come first, since a pixel stops at an edge that hides all the disc.
        self.edges.sort_unstable_by_key(|edge| edge.distance.to_bits());
        for edge in &self.edges {
            let ends = bytemuck::cast(edge.ends);
            for bin in edge.runs(bins).into_iter().flatten() {
                let [nearest, start, end, _] = texels[first_bin + bin];
                texels[first_bin + bin] = [nearest.min(edge.distance.to_bits()), start, end + 1, 0];
                texels[end as usize] = ends;
            }
        }
        Some(longest)
    }

    fn find_edges(
        &mut self,
        disc: Disc,
        points: &[Vec2],
        polygons: &[Polygon],
        bins: usize,
    ) -> Option<()> {
        self.edges.clear();
        let mut room = MEAN_LIST * bins;
        for polygon in polygons {
            let Rect { min, max } = Rect::around(points[polygon.points.clone()].iter().copied());
            let gap = (min - disc.center).max(disc.center - max).max(Vec2::ZERO);
            let sides: &[f32] = match polygon.casting {
                Casting::NoSelfShadow => return None,
                Casting::Facing(_) if gap.length_squared() <= disc.radius.powi(2) => &[1.0, -1.0],
                Casting::Facing(side) | Casting::Averted(side) => &[side],
                Casting::Always => &[1.0, -1.0],
            };
            for [from, to] in edges(polygon.points.clone()).map(|ids| ids.map(|id| points[id])) {
                let both =
                    sides.iter().map(|&side| if side > 0.0 { [from, to] } else { [to, from] });
                for edge in both.filter_map(|ends| Edge::new(ends, disc, bins as u32)) {
                    room = room.checked_sub(edge.bins.1 as usize)?;
                    self.edges.push(edge);
                }
            }
        }
        Some(())
    }
}

impl Edge {
    /// `None` if no sample in the disc sees it run in order of angle.
    #[inline]
    fn new(ends: [Vec2; 2], Disc { center, radius }: Disc, bins: u32) -> Option<Self> {
        let ([from, to], along) = (ends.map(|end| end - center), ends[1] - ends[0]);
        if along == Vec2::ZERO || from.perp_dot(along) < -radius * along.length() {
            return None;
        }
        let share = (-from.dot(along) / along.length_squared()).clamp(0.0, 1.0);
        let distance = (from + along * share).length() * 0.999;
        if distance.is_nan() || distance <= radius {
            return Some(Self { ends, distance: 0.0, bins: (0, bins) });
        }
        let tangents = |end: Vec2| {
            let ahead = end * (end.length_squared() - radius * radius).sqrt();
            [ahead - end.perp() * radius, ahead + end.perp() * radius]
                .map(|it| it / end.length_squared())
        };
        let ([first, second], [third, last]) = (tangents(from), tangents(to));
        let first = if first.perp_dot(third) < 0.0 { third } else { first };
        let last = if second.perp_dot(last) < 0.0 { second } else { last };
        let bin_at = |angle: f32| ((angle + 4.0) * (bins / 4) as f32) as u32;
        let (start, end) = (angle_of(first) - 1e-4, angle_of(last) + 1e-4);
        let (start, end) = (bin_at(start), bin_at(if end < start { end + 4.0 } else { end }));
        Some(Self { ends, distance, bins: (start % bins, (end - start + 1).min(bins)) })
    }

    /// Its bins, before and after the ring closes.
    #[inline]
    fn runs(&self, bins: usize) -> [std::ops::Range<usize>; 2] {
        let (start, end) = (self.bins.0 as usize, (self.bins.0 + self.bins.1) as usize);
        [start..end.min(bins), 0..end.saturating_sub(bins)]
    }
}
