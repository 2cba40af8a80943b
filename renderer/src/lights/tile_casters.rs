//! The occluders of tile layers. They are traced in blocks, and only where a light in view can reach.

use std::sync::Arc;

use glam::{Affine2, IVec2};
use hitofude_scene::sync::{
    CellRange, LightData, NodeIndex, PolygonInfo, SceneView, TileData, TileStamp,
};
use hitofude_scene::{Light, Occluder, Rect};
use rustc_hash::FxHashMap;

use super::index::{Caster, Placed, SpatialIndex};
use crate::bounds::{enclose, grown};
use crate::diagnostics::Diagnostics;

/// A block has 2 to this power cells a side.
const SHIFT: [i32; 2] = [4; 2];

/// The most blocks of one layer that the lights of one view may need.
const MOST_BLOCKS: usize = 4096;

/// Once in this many searches, the blocks that none of them needed are dropped.
const KEPT_SEARCHES: u64 = 256;

/// An edit changes the occluders of cells up to this far away.
const EDIT_REACH: i32 = 2;

type Occluders = SpatialIndex<Caster, Occluder>;

#[derive(Debug)]
struct Block {
    casters: Vec<Caster>,
    /// The search that last needed it.
    needed: u64,
    is_current: bool,
}

#[derive(Debug)]
struct Layer {
    world: Affine2,
    rim: f32,
    stamp: TileStamp,
    blocks: FxHashMap<IVec2, Block>,
}

/// # Invariants
/// The occluders of the index that are no node's own are exactly those that the blocks list.
#[derive(Debug, Default)]
pub(super) struct TileCasters {
    layers: FxHashMap<NodeIndex, Layer>,
    /// The view and the version of the latest search.
    searched: Option<(Rect, u64)>,
    searches: u64,
    /// How many keys it has handed out.
    keys: u64,
    lights: Vec<NodeIndex>,
}

fn placed(value: Occluder, world: Affine2, version: u64) -> Option<Placed<Occluder>> {
    let bounds = enclose(world, PolygonInfo::from(&value).bounds);
    bounds.size().length_squared().is_finite().then_some(Placed { value, world, bounds, version })
}

impl TileCasters {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.layers.is_empty()
    }

    pub fn has(&self, node: NodeIndex) -> bool {
        self.layers.contains_key(&node)
    }

    /// Notes the world matrix and the rim of a node whose tiles cast shadows, or that they cast none.
    #[inline]
    pub fn place(
        &mut self,
        node: NodeIndex,
        new: Option<(Affine2, f32)>,
        version: u64,
        occluders: &mut Occluders,
    ) {
        let old = self.layers.get(&node).map(|it| (it.world, it.rim));
        if old == new {
            return;
        }
        if old.map(|it| it.1) != new.map(|it| it.1) {
            self.layers.remove(&node).iter_mut().for_each(|it| it.drop_blocks(occluders, |_| true));
        }
        let Some((world, rim)) = new else { return };
        let blocks = FxHashMap::default();
        let layer = self.layers.entry(node).or_insert(Layer {
            world,
            rim,
            stamp: TileStamp::default(),
            blocks,
        });
        layer.world = world;
        for block in layer.blocks.values_mut() {
            for &caster in &block.casters {
                let moved = occluders
                    .placed
                    .get(&caster)
                    .and_then(|it| placed(it.value.clone(), world, version));
                block.is_current &= moved.is_some();
                occluders.set(caster, moved);
            }
        }
    }

    /// Follows the layers' edits, and traces the blocks that the lights in `view` need. Returns whether any occluder
    /// may have changed, which then has the version after `version`.
    pub fn cover(
        &mut self,
        scene: SceneView<'_>,
        (view, version): (Rect, u64),
        (lights, occluders): (&SpatialIndex<NodeIndex, Arc<Light>>, &mut Occluders),
        diagnostics: &mut Diagnostics,
    ) -> bool {
        let (mut is_edited, mut has_changed) = (false, false);
        for (&node, layer) in &mut self.layers {
            is_edited |= layer.follow_edits(scene.tiles(node), occluders);
        }
        if !is_edited && self.searched == Some((view, version)) {
            return false;
        }
        self.searches += 1;
        let wide = grown(view, view.size().max_element() / 4.0);
        lights.find(grown(view, view.size().max_element() / 16.0), &mut self.lights);
        for (&node, layer) in &mut self.layers {
            let Some(data) = scene.tiles(node) else { continue };
            let (to_layer, mut count) = (layer.world.inverse(), 0);
            let areas = self.lights.iter().map(|it| &lights.placed[it]).map(|light| {
                let shape = enclose(light.world, LightData(&light.value).sample_bounds());
                enclose(to_layer, wide.intersection(light.bounds).union(shape))
            });
            let cells = areas
                .filter(|it| (it.min + it.max).is_finite())
                .flat_map(|it| data.chunks_near(it));
            for key in cells.flat_map(|it| it.coarser(SHIFT).iter()) {
                let block = layer.blocks.entry(key).or_insert(Block {
                    casters: Vec::new(),
                    needed: 0,
                    is_current: false,
                });
                count += usize::from(
                    std::mem::replace(&mut block.needed, self.searches) != self.searches,
                );
                if count > MOST_BLOCKS {
                    let cells = MOST_BLOCKS << (SHIFT[0] + SHIFT[1]);
                    diagnostics.warn(node, || format!("some of its tiles cast no shadows: the lights in view reach over {cells} cells"));
                    break;
                }
                if !std::mem::replace(&mut block.is_current, true) {
                    let traced = data.occluders(CellRange::of_square(key, SHIFT), layer.rim);
                    block.replace(
                        traced.map(|it| placed(it, layer.world, version + 1)),
                        &mut self.keys,
                        occluders,
                    );
                    has_changed = true;
                }
            }
            let (searches, before) = (self.searches, layer.blocks.len());
            if is_edited || searches.is_multiple_of(KEPT_SEARCHES) || before > 2 * MOST_BLOCKS {
                let kept = if before > 2 * MOST_BLOCKS { 1 } else { KEPT_SEARCHES };
                layer.drop_blocks(occluders, |it| !it.is_current || it.needed + kept <= searches);
            }
            has_changed |= layer.blocks.len() < before;
        }
        has_changed |= is_edited;
        self.searched = Some((view, version + u64::from(has_changed)));
        has_changed
    }

    /// Panics unless it has the layers of `fresh`, and `actual` is what tracing its blocks afresh gives.
    #[cfg(test)]
    pub fn debug_validate(
        &self,
        scene: SceneView<'_>,
        fresh: &Self,
        mut actual: std::collections::BTreeMap<Caster, (Affine2, &Occluder)>,
    ) {
        assert_eq!(self.layers.len(), fresh.layers.len());
        for (node, layer) in &self.layers {
            assert_eq!(
                (layer.world, layer.rim),
                (fresh.layers[node].world, fresh.layers[node].rim)
            );
            for (&key, block) in &layer.blocks {
                let traced = Vec::from_iter(
                    scene
                        .tiles(*node)
                        .unwrap()
                        .occluders(CellRange::of_square(key, SHIFT), layer.rim),
                );
                let held = block.casters.iter().map(|it| actual.remove(it));
                assert!(held.eq(traced.iter().map(|it| Some((layer.world, it)))));
            }
        }
        assert!(actual.is_empty());
    }
}

impl Block {
    /// An occluder that is the same as before keeps its key and its version, so lights near it keep their maps.
    fn replace(
        &mut self,
        new: impl Iterator<Item = Option<Placed<Occluder>>>,
        keys: &mut u64,
        occluders: &mut Occluders,
    ) {
        let mut old = std::mem::take(&mut self.casters);
        for new in new {
            let value_of = |caster| occluders.placed.get(caster).map(|it| &it.value);
            let same = old.iter().position(|it| value_of(it) == new.as_ref().map(|it| &it.value));
            *keys += 1;
            let caster = same.map_or(Caster::of_tiles(*keys), |at| old.swap_remove(at));
            occluders.set(caster, new);
            self.casters.push(caster);
        }
        old.into_iter().for_each(|caster| occluders.set(caster, None));
    }
}

impl Layer {
    /// Marks the blocks that edits have outdated, and returns whether there were any edits.
    fn follow_edits(&mut self, data: Option<TileData<'_>>, occluders: &mut Occluders) -> bool {
        let stamp = data.map_or(TileStamp::default(), TileData::stamp);
        let known = std::mem::replace(&mut self.stamp, stamp);
        match data.and_then(|it| it.edits_since(known)) {
            _ if known == stamp => return false,
            None => self.drop_blocks(occluders, |_| true),
            Some(edits) => {
                for keys in edits.map(|it| it.grown(EDIT_REACH).coarser(SHIFT)) {
                    match keys.count() <= self.blocks.len() as u64 {
                        true => keys.iter().for_each(|key| {
                            _ = self.blocks.entry(key).and_modify(|it| it.is_current = false)
                        }),
                        false => self
                            .blocks
                            .iter_mut()
                            .for_each(|(&key, it)| it.is_current &= !keys.contains(key)),
                    }
                }
            }
        }
        true
    }

    fn drop_blocks(&mut self, occluders: &mut Occluders, drops: impl Fn(&Block) -> bool) {
        let dropped = self.blocks.extract_if(|_, block| drops(block));
        dropped.flat_map(|(_, block)| block.casters).for_each(|caster| occluders.set(caster, None));
    }
}
