//! The lights that one camera sees, each with a map that is kept for as long as it is right.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::Affine2;
use hitofude_scene::sync::{Activity, ImageData, LightData, NodeIndex};
use hitofude_scene::{Light, LightQuality, Rect};
use rustc_hash::FxHashMap;

use super::caster_map::{Limit, MapBuilder, MapInfo, Sampling};
use super::heap::{Block, Heap, MAX_TEXELS};
use super::index::{Caster, Placed};
use super::layout::{TILE_SIZE, Texel, texel};
use super::scene::{LightScene, axis};
use super::tiles::{LightWindow, Tiles};
use crate::atlas::ImageStore;
use crate::bounds::enclose;
use crate::diagnostics::Diagnostics;

/// The most rays in one frame. Even a fast GPU takes seconds for more.
const MAX_RAYS: u64 = 1 << 35;

/// Against that limit a light counts as at least this many samples, since being listed costs too.
const LEAST_SAMPLES: u32 = 8;

/// Texels of the heap that are left for a block's slack.
const SPARE: usize = 1 << 16;

/// The texels of each light in the frame's block.
const LIGHT_TEXELS: usize = 5;

/// A light's map, and all that it was built from.
#[derive(Debug)]
struct ShadowMap {
    /// Its occluders are those that touch this.
    region: Rect,
    /// Each occluder, with the version in which it last changed.
    occluders: Vec<(Caster, u64)>,
    source: Option<(Arc<Light>, Affine2, Sampling)>,
    block: Block,
    info: Result<MapInfo, Limit>,
    /// If there was no room for it: how many texels were free then.
    lacked: Option<usize>,
}

/// What the tiles need to know of a light.
#[derive(Clone, Copy, Debug, PartialEq)]
struct TiledLight {
    bounds: Rect,
    shape: Rect,
    range: f32,
    samples: u32,
    steps: u32,
}

#[derive(Debug, Default)]
pub(crate) struct LightList {
    pub heap: Heap,
    pub tiles: Tiles,
    pub lights: u64,
    /// Whether the shader needs its code for concave occluders that are lit inside.
    pub has_no_self_shadow: bool,
    /// The addresses of the cookies of the lights.
    pub cookies: Vec<usize>,
    maps: FxHashMap<NodeIndex, ShadowMap>,
    made_for: Option<(u64, LightWindow, LightQuality)>,
    frame: Block,
    /// The lights that `tiles` was made for, and those of this update.
    tiled: [Vec<TiledLight>; 2],
    builder: MapBuilder,
    seen: Vec<NodeIndex>,
    near: Vec<Caster>,
    /// How many more texels may be built in this frame. It bounds the time spent on lights that fail.
    allowance: usize,
    texels: Vec<Texel>,
}

impl LightList {
    /// Brings the list up to date, and returns the number of maps that it built. It returns `None` if
    /// nothing had changed.
    pub fn update(
        &mut self,
        scene: &LightScene,
        window: LightWindow,
        quality: LightQuality,
        (images, diagnostics): (&mut ImageStore, &mut Diagnostics),
    ) -> Option<u64> {
        let purpose = (scene.version, window, quality);
        let earlier = self.made_for.replace(purpose);
        if earlier == Some(purpose) {
            return None;
        }
        let (same_window, frame_start) =
            (earlier.is_some_and(|it| it.1 == window), self.frame.start);
        let mut seen = std::mem::take(&mut self.seen);
        scene.lights.find(window.bounds(), &mut seen);
        let light = |node: NodeIndex| &scene.lights.placed[&node];
        let sampling = |node| Sampling::new(&light(node).value, &quality);
        let tiles = |node| {
            window.tiles_near(light(node).bounds, shape_of(light(node)), light(node).value.range)
        };
        let mut rays = 0;
        seen.retain(|&node| {
            let texels = if rays > MAX_RAYS {
                0
            } else {
                tiles(node).count() as u64 * u64::from(TILE_SIZE.pow(2))
            };
            rays += texels * u64::from(sampling(node).count.max(LEAST_SAMPLES));
            texels > 0
        });
        if let Some(&last) = seen.last().filter(|_| rays > MAX_RAYS) {
            let advice = "use fewer samples, lights or pixels";
            diagnostics.warn(last, || format!("all lights are left out: with its light, the frame would test over {MAX_RAYS} rays; {advice}"));
            seen.clear();
        }

        self.maps.retain(|node, _| seen.binary_search_by_key(&node.0, |it| it.0).is_ok());
        if self.heap.is_fragmented(self.held()) {
            self.compact();
        }
        self.allowance = MAX_TEXELS;
        let built = seen
            .iter()
            .filter(|&&node| self.refresh_map(scene, node, sampling(node), window.bounds()))
            .inspect(|&&node| diagnostics.ledger.note(Activity::ShadowMaps, node, 1))
            .count();
        self.builder.shrink();

        let [tiled, lights] = &mut self.tiled;
        lights.clear();
        self.texels.clear();
        self.has_no_self_shadow = false;
        self.cookies.clear();
        for &node in &seen {
            let (ShadowMap { info, block, .. }, sampling) = (&self.maps[&node], sampling(node));
            match info {
                Ok(map) => {
                    let (Placed { bounds, value, .. }, shape) =
                        (light(node), shape_of(light(node)));
                    let (samples, steps) = (sampling.count, map.most_steps);
                    lights.push(TiledLight {
                        bounds: *bounds,
                        shape,
                        range: value.range,
                        samples,
                        steps,
                    });
                    let stride = if sampling.phases > 1 { sampling.count } else { 0 };
                    self.texels.extend(header(light(node), sampling, &window));
                    self.texels.push([block.start as u32, map.bins, stride, map.shared]);
                    let cookie = value.cookie.as_ref();
                    self.texels.push([
                        cookie.and_then(|it| images.whole_frame(it)).map_or(0, |it| it.0),
                        0,
                        0,
                        0,
                    ]);
                    self.cookies.extend(cookie.map(|it| ImageData(it).address()));
                    self.has_no_self_shadow |= map.has_no_self_shadow;
                }
                Err(limit) => diagnostics.warn(node, || format!("its light is left out: {limit}")),
            }
        }
        self.lights = lights.len() as u64;
        std::mem::swap(tiled, lights);
        if same_window && tiled == lights && self.frame.start == frame_start {
            self.heap.write(self.frame, &self.texels);
        } else if !self.write_tiles(&window) {
            diagnostics.warn(seen[0], || format!("all lights are left out: {}", Limit::Memory));
            self.tiled[0].clear();
            self.lights = 0;
        }
        self.seen = seen;
        Some(built as u64)
    }

    /// Writes the frame's block from the lights' texels on, and returns whether there was room.
    fn write_tiles(&mut self, window: &LightWindow) -> bool {
        self.tiles.clear();
        for (address, light) in (0..).step_by(LIGHT_TEXELS).zip(&self.tiled[0]) {
            let tiles = window.tiles_near(light.bounds, light.shape, light.range);
            self.tiles.add(tiles, address, light.samples, light.steps);
        }
        let fits = self.heap.fit(&mut self.frame, self.texels.len() + self.tiles.len());
        if fits {
            self.tiles.finish(&mut self.texels, self.frame.start as u32);
            self.heap.write(self.frame, &self.texels);
        }
        fits
    }

    /// The texels in all blocks.
    fn held(&self) -> usize {
        self.maps.values().map(|map| map.block.capacity()).sum::<usize>() + self.frame.capacity()
    }

    fn compact(&mut self) {
        self.heap
            .compact(self.maps.values_mut().map(|map| &mut map.block).chain([&mut self.frame]));
    }

    /// Builds the map of a light unless it is up to date, and returns whether it built it.
    fn refresh_map(
        &mut self,
        scene: &LightScene,
        node: NodeIndex,
        sampling: Sampling,
        view: Rect,
    ) -> bool {
        let light = &scene.lights.placed[&node];
        let shape = shape_of(light);
        // Every ray runs from the shape to a point that is both in view and in range.
        let rays_to = |view: Rect| view.intersection(light.bounds).union(shape);
        let mut map = self.maps.remove(&node).unwrap_or_else(|| ShadowMap {
            region: shape,
            occluders: Vec::new(),
            source: None,
            block: Block::default(),
            info: Ok(MapInfo::default()),
            lacked: None,
        });
        // The region has a margin, so that a pan seldom changes which occluders count.
        let wide = |by: f32| {
            rays_to(Rect { min: view.min - view.size() * by, max: view.max + view.size() * by })
        };
        let holds = |outer: Rect, inner: Rect| outer.union(inner) == outer;
        if !holds(map.region, rays_to(view)) || !holds(wide(1.0), map.region) {
            map.region = wide(0.25);
        }
        scene.occluders.find(map.region, &mut self.near);
        self.near.retain(|caster| {
            let bounds = scene.occluders.placed[caster].bounds;
            (bounds.min - shape.max).max(shape.min - bounds.max).max(glam::Vec2::ZERO).length()
                <= light.value.range
        });
        let versions =
            self.near.iter().map(|caster| (*caster, scene.occluders.placed[caster].version));
        let same_light = map.source.as_ref().is_some_and(|(value, world, sampled)| {
            (&value.shape, *world, *sampled) == (&light.value.shape, light.world, sampling)
        });
        let is_current = same_light && versions.clone().eq(map.occluders.iter().copied());
        let builds = !is_current || map.lacked.is_some_and(|lacked| self.room() > lacked + SPARE);
        if builds {
            map.occluders.clear();
            map.occluders.extend(versions);
            map.source = Some((Arc::clone(&light.value), light.world, sampling));
            self.build(scene, light, sampling, &mut map);
        }
        self.maps.insert(node, map);
        builds
    }

    /// The texels that are free for a map which is not in `maps`.
    fn room(&self) -> usize {
        (MAX_TEXELS - SPARE).saturating_sub(self.held()).min(self.allowance)
    }

    /// Builds `map`, which has been taken out of `maps`, from the occluders in `near`.
    fn build(
        &mut self,
        scene: &LightScene,
        light: &Placed<Arc<Light>>,
        sampling: Sampling,
        map: &mut ShadowMap,
    ) {
        let occluders = self.near.iter().map(|caster| &scene.occluders.placed[caster]);
        let earlier_steps = map.info.map_or(0, |it| it.most_steps);
        map.info = self.builder.build(light, sampling, self.allowance, occluders);
        // A bound that seldom changes lets the tiles be kept.
        if let Some(info) = map.info.as_mut().ok().filter(|it| earlier_steps <= 2 * it.most_steps) {
            info.most_steps = info.most_steps.max(earlier_steps);
        }
        let len = self.builder.texels.len();
        let mut fits = map.info.is_ok() && self.heap.fit(&mut map.block, len);
        if !fits {
            map.block = Block::default();
            if map.info.is_ok() && len <= self.room() {
                self.compact();
                fits = self.heap.fit(&mut map.block, len);
            }
        }
        if fits {
            self.heap.write(map.block, &self.builder.texels);
        } else if map.info.is_ok() {
            map.info = Err(Limit::Memory);
        }
        map.lacked = matches!(map.info, Err(Limit::Memory)).then(|| self.room());
        self.allowance = self.allowance.saturating_sub(len);
    }
}

/// A box in the world around a light's samples.
fn shape_of(light: &Placed<Arc<Light>>) -> Rect {
    enclose(light.world, LightData(&light.value).sample_bounds())
}

/// The first three of a light's texels in the frame's block.
fn header(light: &Placed<Arc<Light>>, sampling: Sampling, window: &LightWindow) -> [Texel; 3] {
    let Light { range, color, intensity, falloff, cone, cone_softness, height, .. } = *light.value;
    let origin = light.world.translation - window.center;
    let axis = axis(light.world);
    let [outer, inner] = [1.0, 1.0 - cone_softness].map(|share| (cone * share / 2.0).cos());
    let (least, slope) =
        if cone >= TAU { (-2.0, 2.0) } else { (outer, (inner - outer).max(1e-7).recip()) };
    [
        [origin.x, origin.y, range.recip().min(1e18), falloff],
        (color.premultiplied() * (intensity / sampling.count as f32).min(1e6))
            .with_w(height.clamp(1e-3, 1e18))
            .to_array(),
        [axis.x, axis.y, least, slope],
    ]
    .map(texel)
}
