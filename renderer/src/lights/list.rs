//! The lights that one camera sees, each with a map that is kept for as long as it is right.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::Affine2;
use hitofude_scene::raw::{self, NodeIndex, Tables};
use hitofude_scene::{Light, LightQuality, Rect};
use rustc_hash::FxHashMap;

use super::caster_map::{MapBuilder, Sampling, Shape, too_large};
use super::heap::{Block, Heap};
use super::layout::{TILE_SIZE, Texel, texel};
use super::optics::{Optics, Placed, enclose};
use super::tiles::{Tiles, Window};

/// Rays in one frame. Even a fast GPU takes seconds for more.
const MAX_RAYS: u64 = 1 << 35;

/// Lights on tiles in one frame.
const MAX_PARTS: usize = 1 << 22;

/// A light's map, and all that it was built from.
#[derive(Debug)]
struct Map {
    /// Its occluders are those that touch this.
    region: Rect,
    /// Each with its stamp.
    occluders: Vec<(NodeIndex, u64)>,
    source: Option<(Arc<Light>, Affine2, Sampling)>,
    block: Block,
    shape: Result<Shape, String>,
}

#[derive(Debug, Default)]
pub(crate) struct LightList {
    pub heap: Heap,
    pub tiles: Tiles,
    pub lights: u64,
    /// Whether the shader needs its code for concave occluders that are lit inside.
    pub has_sparing: bool,
    maps: FxHashMap<NodeIndex, Map>,
    made_for: Option<(u64, Window, LightQuality)>,
    frame: Block,
    builder: MapBuilder,
    seen: Vec<NodeIndex>,
    near: Vec<NodeIndex>,
    texels: Vec<Texel>,
}

impl LightList {
    /// Gives the number of maps that it built; `None` if it was up to date.
    pub fn update(
        &mut self,
        optics: &Optics,
        tables: &mut Tables,
        window: Window,
        quality: LightQuality,
    ) -> Option<u64> {
        let purpose = (optics.version, window, quality);
        if self.made_for.replace(purpose) == Some(purpose) {
            return None;
        }
        let mut seen = std::mem::take(&mut self.seen);
        optics.lights.find(window.bounds(), &mut seen);
        self.maps.retain(|node, _| seen.binary_search_by_key(&node.0, |it| it.0).is_ok());
        let held = self.maps.values().map(|map| map.block.capacity()).sum::<usize>()
            + self.frame.capacity();
        self.heap.compact(
            held,
            self.maps.values_mut().map(|map| &mut map.block).chain([&mut self.frame]),
        );

        self.tiles.clear();
        self.texels.clear();
        (self.lights, self.has_sparing) = (0, false);
        let (mut built, mut rays) = (0, 0);
        for &node in &seen {
            let light = &optics.lights.placed[&node];
            let (sampling, shape) = (
                Sampling::new(&light.what, &quality),
                enclose(light.world, raw::shape_bounds(&light.what.shape)),
            );
            let tiles = window.tiles_near(shape, light.what.range);
            let own_rays =
                tiles.clone().count() as u64 * u64::from(TILE_SIZE * TILE_SIZE * sampling.count);
            let outcome = if own_rays == 0 {
                continue;
            } else if rays + own_rays > MAX_RAYS || self.tiles.len() > MAX_PARTS {
                Err(format!(
                    "the frame would test over {MAX_RAYS} rays; use fewer samples, lights or pixels"
                ))
            } else {
                built +=
                    u64::from(self.refresh_map(optics, node, sampling, shape, window.bounds()));
                self.maps[&node].shape.clone()
            };
            match outcome {
                Ok(map) => {
                    self.tiles.add(tiles, self.texels.len() as u32, sampling.count, map.most_steps);
                    let stride = if sampling.phases > 1 { sampling.count } else { 0 };
                    self.texels.extend(header(light, sampling, &window));
                    self.texels.push([self.maps[&node].block.start as u32, map.bins, stride, 0]);
                    (self.lights, rays) = (self.lights + 1, rays + own_rays);
                    self.has_sparing |= map.has_sparing;
                }
                Err(limit) => tables.warn(node, format!("its light is left out: {limit}")),
            }
        }
        self.builder.shrink();
        if self.heap.fit(&mut self.frame, self.texels.len() + self.tiles.len()) {
            self.tiles.finish(&mut self.texels, self.frame.start as u32);
            self.heap.write(self.frame, &self.texels);
        } else {
            tables.warn(seen[0], format!("all lights are left out: {}", too_large()));
            self.lights = 0;
        }
        self.seen = seen;
        Some(built)
    }

    /// Says whether it had to build it. `shape` is a box around the light's samples.
    fn refresh_map(
        &mut self,
        optics: &Optics,
        node: NodeIndex,
        sampling: Sampling,
        shape: Rect,
        view: Rect,
    ) -> bool {
        let light = &optics.lights.placed[&node];
        // Every ray runs from the shape to a point that is both in view and in range.
        let rays_to = |view: Rect| view.intersection(light.bounds).union(shape);
        let map = self.maps.entry(node).or_insert_with(|| Map {
            region: shape,
            occluders: Vec::new(),
            source: None,
            block: Block::default(),
            shape: Ok(Shape::default()),
        });
        // It has a margin, so that a pan seldom changes which occluders count.
        let wide = |by: f32| {
            rays_to(Rect { min: view.min - view.size() * by, max: view.max + view.size() * by })
        };
        let holds = |outer: Rect, inner: Rect| outer.union(inner) == outer;
        if !holds(map.region, rays_to(view)) || !holds(wide(1.0), map.region) {
            map.region = wide(0.25);
        }
        optics.occluders.find(map.region, &mut self.near);
        self.near.retain(|node| {
            let bounds = optics.occluders.placed[node].bounds;
            (bounds.min - shape.max).max(shape.min - bounds.max).max(glam::Vec2::ZERO).length()
                <= light.what.range
        });
        let stamped = self.near.iter().map(|node| (*node, optics.occluders.placed[node].stamp));
        let same_light = map.source.as_ref().is_some_and(|(what, world, sampled)| {
            (&what.shape, *world, *sampled) == (&light.what.shape, light.world, sampling)
        });
        if same_light && stamped.clone().eq(map.occluders.iter().copied()) {
            return false;
        }
        map.occluders.clear();
        map.occluders.extend(stamped);
        map.source = Some((Arc::clone(&light.what), light.world, sampling));
        let occluders = self.near.iter().map(|node| &optics.occluders.placed[node]);
        map.shape = self.builder.build(light, sampling, occluders).and_then(|shape| {
            self.heap
                .fit(&mut map.block, self.builder.texels.len())
                .then_some(shape)
                .ok_or_else(too_large)
        });
        if map.shape.is_ok() {
            self.heap.write(map.block, &self.builder.texels);
        }
        true
    }
}

/// A light's texels in the frame's block, but for its map's.
fn header(light: &Placed<Arc<Light>>, sampling: Sampling, window: &Window) -> [Texel; 3] {
    let Light { range, color, intensity, falloff, cone, cone_softness, .. } = *light.what;
    let origin = light.world.translation - window.center;
    let axis = light.world.matrix2.x_axis.normalize_or(glam::Vec2::X);
    let [outer, inner] = [1.0, 1.0 - cone_softness].map(|share| (cone * share / 2.0).cos());
    let (least, slope) =
        if cone >= TAU { (-2.0, 2.0) } else { (outer, (inner - outer).max(1e-7).recip()) };
    [
        [origin.x, origin.y, range.recip().min(1e18), falloff],
        (color.premultiplied() * (intensity / sampling.count as f32).min(1e6)).to_array(),
        [axis.x, axis.y, least, slope],
    ]
    .map(texel)
}
