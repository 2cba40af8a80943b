//! One light's block of the heap: its samples, and bins of edges that they share or that each has to itself.

use std::fmt;
use std::ops::Range;

use glam::Vec2;
use hitofude_scene::sync::{LightData, PolygonInfo};
use hitofude_scene::{Light, LightQuality, LightShape, Occluder, Rect, limits};

use super::heap::MAX_TEXELS;
use super::index::Placed;
use super::layout::{Texel, texel};
use super::shared_map::SharedMap;
use super::sweep::{Candidate, Casting, Polygon, Sweep, edges};

/// Unless the camera names a number, a sample has this many bins for each edge, within these bounds.
const BINS_AN_EDGE: usize = 4;
const BINS: std::ops::RangeInclusive<usize> = 64..=1024;

/// Bins that are shared are wider, since each edge is widened by the light's size anyway.
const SHARED_BINS: std::ops::RangeInclusive<usize> = 64..=512;

/// The bins of all a light's samples together are then also kept near this number.
const BINS_A_LIGHT: usize = 1 << 18;

/// The most iterations of the shader's loops for one sample. Mesa's software drivers stop at 65,535.
const MAX_STEPS: u64 = 64_000;

/// The most of each thing in any of a light's bins. Pixels that run in step may be in different bins.
#[derive(Clone, Copy, Debug, Default)]
struct Longest {
    plain: usize,
    no_self_shadow: usize,
    polygons: usize,
}

/// How a light is sampled.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Sampling {
    /// The samples that one pixel tests.
    pub count: u32,
    /// The sets of that many: one for each texel of a smoothing square, unless all would be alike.
    pub phases: u32,
    bins: Option<u32>,
}

impl Sampling {
    pub fn new(light: &Light, quality: &LightQuality) -> Self {
        let exact = match &light.shape {
            LightShape::Point => Some(1),
            LightShape::Points(points) => Some(points.len() as u32),
            _ => None,
        };
        let count = exact.unwrap_or(light.samples).min(quality.max_samples);
        let phases = if exact == Some(count) { 1 } else { quality.smoothing.pow(2) };
        Self { count, phases, bins: quality.bins }
    }
}

/// What a frame needs to know of a map.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MapInfo {
    pub bins: u32,
    /// The address of the disc before the bins that the samples share, or 0 if they do not.
    pub shared: u32,
    /// The most iterations that the shader's loops take for one sample.
    pub most_steps: u32,
    pub has_no_self_shadow: bool,
}

/// Its lists keep their capacity between lights.
#[derive(Debug, Default)]
pub(super) struct MapBuilder {
    /// The latest map.
    pub texels: Vec<Texel>,
    /// Both of these are relative to the light's origin.
    samples: Vec<Vec2>,
    points: Vec<Vec2>,
    polygons: Vec<Polygon>,
    /// The polygons that bound tiles, each with the side of its edges that is solid.
    outlines: Vec<(Range<usize>, f32)>,
    /// By polygon: where its edges are in `texels`, if it is [`Casting::NoSelfShadow`].
    addresses: Vec<[u32; 2]>,
    sweep: Sweep,
    shared: SharedMap,
}

impl MapBuilder {
    /// Fails with the limit that the light is over, which may be the `room` in texels.
    pub fn build<'a>(
        &mut self,
        light: &Placed<impl AsRef<Light>>,
        sampling: Sampling,
        room: usize,
        occluders: impl Iterator<Item = &'a Placed<Occluder>>,
    ) -> Result<MapInfo, Limit> {
        self.texels.clear();
        self.take_polygons(light.world.translation, occluders)?;
        let (count, phases) = (sampling.count as usize, sampling.phases as usize);
        self.samples.clear();
        LightData(light.value.as_ref()).spread_samples(count * phases, &mut self.samples);
        self.samples.iter_mut().for_each(|it| *it = light.world.matrix2 * *it);
        self.move_buried_samples();
        let places =
            (0..count * phases).map(|slot| self.samples[slot % count * phases + slot / count]);
        self.texels.extend(places.map(|it| texel([it.x, it.y, 0.0, 0.0])));
        match self.share_bins(sampling) {
            Some(_) if self.texels.len() > room => Err(Limit::Memory),
            Some(info) => Ok(info),
            None => self.sweep_each_sample(sampling, room),
        }
    }

    /// Frees the memory that a huge map took.
    pub fn shrink(&mut self) {
        self.texels.clear();
        self.texels.shrink_to(1 << 18);
    }

    /// A sample inside solid tiles would light the rock up to the ends of its block. It joins the free sample that is nearest to the
    /// light's origin, and if none is free they are all shut in.
    fn move_buried_samples(&mut self) {
        let Self { samples, points, polygons, outlines, .. } = self;
        let reach = Rect::around(samples.iter().copied());
        outlines.retain(|(range, _)| {
            let Rect { min, max } = Rect::around(points[range.clone()].iter().copied());
            min.cmple(reach.max).all() && max.cmpge(reach.min).all()
        });
        let is_buried = |sample: Vec2| {
            let each =
                outlines.iter().map(|(range, side)| side * turns(&points[range.clone()], sample));
            each.sum::<f32>() > 0.0
        };
        if outlines.is_empty() || !samples.iter().any(|&it| is_buried(it)) {
            return;
        }
        let free = samples.iter().copied().filter(|&it| !is_buried(it));
        if let Some(nearest) = free.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
        {
            samples.iter_mut().filter(|it| is_buried(**it)).for_each(|it| *it = nearest);
        } else {
            samples.fill(Vec2::ZERO);
            points.clear();
            points.extend([Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|it| it * 0.01));
            polygons.clear();
            polygons.push(Polygon { points: 0..points.len(), casting: Casting::Always });
        }
    }

    fn share_bins(&mut self, sampling: Sampling) -> Option<MapInfo> {
        let Self { texels, samples, points, polygons, shared, .. } = self;
        samples.clear();
        samples.extend(texels.iter().map(|&[x, y, ..]| Vec2::from([x, y].map(f32::from_bits))));
        let address = Some(samples.len() as u32).filter(|&count| count > 1)?;
        let chosen = (points.len() / 2).clamp(*SHARED_BINS.start(), *SHARED_BINS.end());
        let bins = sampling.bins.map_or(chosen, |bins| bins as usize).next_multiple_of(4);
        let longest = shared.build(samples.iter().copied(), (points, polygons), bins, texels)?;
        let most_steps = longest + longest.div_ceil(sampling.count);
        Some(MapInfo { bins: bins as u32, shared: address, most_steps, has_no_self_shadow: false })
    }

    fn sweep_each_sample(&mut self, sampling: Sampling, room: usize) -> Result<MapInfo, Limit> {
        let wanted = (self.points.len() * BINS_AN_EDGE).clamp(*BINS.start(), *BINS.end());
        let chosen =
            if self.points.is_empty() { 4 } else { wanted.min(BINS_A_LIGHT / self.samples.len()) };
        let bins = sampling.bins.map_or(chosen, |bins| bins as usize).next_multiple_of(4);
        self.sweep.set_bins(bins);

        self.write_no_self_shadow_polygons();
        let has_no_self_shadow = self.texels.len() > self.samples.len();
        let mut longest = Longest::default();
        for slot in 0..self.samples.len() {
            let sample = self.samples[slot];
            self.texels[slot][2] = self.texels.len() as u32;
            let room = room.saturating_sub(self.texels.len() + bins);
            if room == 0 || !self.sweep.run(sample, &self.points, &self.polygons, room) {
                return Err(Limit::Memory);
            }
            self.write_bins(sample, &mut longest);
        }
        let largest = self.addresses.iter().map(|[first, end]| end - first).max().unwrap_or(0);
        let steps = longest.plain as u64
            + longest.polygons as u64 * (longest.no_self_shadow as u64 + u64::from(largest) + 3);
        if steps > MAX_STEPS {
            return Err(Limit::Steps);
        }
        Ok(MapInfo { bins: bins as u32, shared: 0, most_steps: steps as u32, has_no_self_shadow })
    }

    fn take_polygons<'a>(
        &mut self,
        origin: Vec2,
        occluders: impl Iterator<Item = &'a Placed<Occluder>>,
    ) -> Result<(), Limit> {
        self.points.clear();
        self.polygons.clear();
        self.outlines.clear();
        for Placed { value, world, .. } in occluders {
            let (start, offset) = (self.points.len(), world.translation - origin);
            self.points.extend(value.points().iter().map(|&point| offset + world.matrix2 * point));
            if self.points.len() > limits::LIGHT_EDGES {
                return Err(Limit::Edges);
            }
            // A mirror swaps the sides, and a polygon that is flattened has none.
            let (outline, determinant) = (PolygonInfo::from(value), world.matrix2.determinant());
            let inside =
                if determinant == 0.0 { 0.0 } else { outline.winding * determinant.signum() };
            let casting = match value.lit_inside() {
                true if !outline.is_convex => Casting::NoSelfShadow,
                _ if inside == 0.0 => Casting::Always,
                true => Casting::Averted(inside),
                false => Casting::Facing(-inside),
            };
            self.outlines.extend(outline.is_of_tiles.then_some((start..self.points.len(), inside)));
            self.polygons.push(Polygon { points: start..self.points.len(), casting });
        }
        Ok(())
    }

    fn write_no_self_shadow_polygons(&mut self) {
        self.addresses.clear();
        for polygon in &self.polygons {
            let start = self.texels.len() as u32;
            if polygon.casting == Casting::NoSelfShadow {
                let ends = edges(polygon.points.clone()).map(|ids| ids.map(|id| self.points[id]));
                self.texels.extend(ends.map(|[from, to]| texel([from.x, from.y, to.x, to.y])));
            }
            self.addresses.push([start, self.texels.len() as u32]);
        }
    }

    /// Writes what the sweep found.
    fn write_bins(&mut self, sample: Vec2, longest: &mut Longest) {
        let Self { texels, points, addresses, sweep, .. } = self;
        let first_bin = texels.len();
        texels.extend(sweep.farthest.iter().map(|far| [f32::MAX.to_bits(), far.to_bits(), 0, 0]));
        for list in sweep.candidates.chunk_by(|a, b| a.bin == b.bin) {
            let start = texels.len() as u32;
            for &Candidate { ends, no_self_shadow, .. } in list {
                let [from, to] = ends.map(|id| points[id as usize] - sample);
                texels.push(texel([from.x, from.y, to.x, to.y]));
                texels.extend(
                    no_self_shadow
                        .map(|it| addresses[usize::from(it)])
                        .map(|[first, end]| [first, end, 0, 0]),
                );
            }
            let (plain, no_self_shadow) =
                list.split_at(list.partition_point(|it| it.no_self_shadow.is_none()));
            let nearest = list.iter().map(|it| it.nearest).fold(f32::MAX, f32::min);
            let bin = &mut texels[first_bin + list[0].bin as usize];
            *bin = [
                nearest.to_bits(),
                bin[1],
                start,
                (plain.len() | no_self_shadow.len() << 16) as u32,
            ];
            *longest = Longest {
                plain: longest.plain.max(plain.len()),
                no_self_shadow: longest.no_self_shadow.max(no_self_shadow.len()),
                polygons: longest.polygons.max(
                    no_self_shadow.chunk_by(|a, b| a.no_self_shadow == b.no_self_shadow).count(),
                ),
            };
        }
    }
}

/// How often a polygon winds around `point`, counting turns from x to y as positive.
fn turns(polygon: &[Vec2], point: Vec2) -> f32 {
    let ends = edges(0..polygon.len()).map(|ids| ids.map(|id| polygon[id] - point));
    let crossing = ends.filter(|[from, to]| (from.y <= 0.0) != (to.y <= 0.0));
    crossing.map(|[from, to]| from.perp_dot(to).signum()).sum::<f32>() / 2.0
}

/// Why a light has no map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Limit {
    Memory,
    Edges,
    Steps,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Memory => write!(
                f,
                "the shadow maps in view would take over {} MiB; use fewer samples",
                (MAX_TEXELS * size_of::<Texel>()) >> 20
            ),
            Self::Edges => {
                write!(f, "over {} edges of occluders are within its range", limits::LIGHT_EDGES)
            }
            Self::Steps => {
                f.write_str("the concave occluders with `lit_inside` near it have too many points")
            }
        }
    }
}
