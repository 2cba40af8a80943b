//! Where a scene's lights and occluders are in the world. Only those that moved are looked at.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Affine2, Vec2};
use hitofude_scene::sync::{Dirty, LightData, NodeFlags, NodeIndex, PolygonInfo, SceneView};
use hitofude_scene::{Light, Occluder, Rect};
use rustc_hash::FxHashSet;

use super::index::{Caster, Placed, SpatialIndex};
use super::tile_casters::TileCasters;
use crate::bounds::enclose;
use crate::diagnostics::Diagnostics;

/// The changes that move, hide or replace the lights and occluders of a subtree.
const AFFECTS_SUBTREE: Dirty =
    Dirty::TRANSLATION.union(Dirty::LINEAR).union(Dirty::SUBTREE).union(Dirty::LIGHTING);

#[derive(Debug, Default)]
pub(crate) struct LightScene {
    pub(super) lights: SpatialIndex<NodeIndex, Arc<Light>>,
    pub(super) occluders: SpatialIndex<Caster, Occluder>,
    tiles: TileCasters,
    /// Rises whenever any of them may have changed. It is 0 until the whole scene has been read.
    pub(super) version: u64,
    /// Nodes to read, each with its parent's matrix; `None` if that is hidden.
    stack: Vec<(NodeIndex, Option<Affine2>)>,
    /// The centre of the camera that they were placed for, and the nodes whose parallax makes that matter.
    camera: Vec2,
    parallax_nodes: FxHashSet<NodeIndex>,
}

/// The direction that a light's cone points.
pub(super) fn axis(world: Affine2) -> Vec2 {
    world.matrix2.x_axis.normalize_or(Vec2::X)
}

/// A box around all that a sample at the origin reaches.
fn reach(light: &Light, world: Affine2) -> Rect {
    let (axis, half) = (axis(world), (light.cone / 2.0 + 0.01).min(PI));
    let sides = [-half, half].map(|angle| Vec2::from_angle(angle).rotate(axis));
    let ways = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y]
        .into_iter()
        .filter(|way| way.dot(axis) >= half.cos() - 1e-3);
    let ends = ways.chain(sides).map(|way| way * light.range);
    Rect::around(ends.chain([Vec2::ZERO]))
}

impl LightScene {
    pub fn is_empty(&self) -> bool {
        self.lights.placed.is_empty() && self.occluders.placed.is_empty() && self.tiles.is_empty()
    }

    /// Panics unless it holds what reading the whole scene afresh gives.
    #[cfg(test)]
    pub fn debug_validate(&self, scene: SceneView<'_>) {
        fn places<K: Copy + Ord, T>(
            index: &SpatialIndex<K, T>,
        ) -> std::collections::BTreeMap<K, (Affine2, &T)> {
            index.placed.iter().map(|(&node, it)| (node, (it.world, &it.value))).collect()
        }
        let mut fresh = Self::default();
        fresh.update(scene, self.camera, &mut Diagnostics::default());
        assert_eq!(places(&self.lights), places(&fresh.lights));
        let mut of_nodes = places(&self.occluders);
        let of_tiles = of_nodes.split_off(&Caster::of_tiles(0));
        assert_eq!(of_nodes, places(&fresh.occluders));
        self.tiles.debug_validate(scene, &fresh.tiles, of_tiles);
    }

    /// Has tile layers make their occluders wherever a light in `view` may need them. Call it after [`update`](Self::update).
    #[inline]
    pub fn cover(&mut self, scene: SceneView<'_>, view: Rect, diagnostics: &mut Diagnostics) {
        if !self.tiles.is_empty() {
            let has_changed = self.tiles.cover(
                scene,
                (view, self.version),
                (&self.lights, &mut self.occluders),
                diagnostics,
            );
            self.version += u64::from(has_changed);
        }
    }

    /// Applies the scene's changes without acknowledging them, and places what has a parallax for a
    /// camera centred on `camera`.
    pub fn update(&mut self, scene: SceneView<'_>, camera: Vec2, diagnostics: &mut Diagnostics) {
        // Many edits deep in one tree would each pay for its depth. Once they have cost as much as a
        // walk of the whole tree, that is done instead, which keeps the total linear.
        let mut budget = if self.version == 0 { 0 } else { 4096 + 2 * scene.rows() };
        let shifted = match std::mem::replace(&mut self.camera, camera) != camera {
            true => Vec::from_iter(self.parallax_nodes.drain()),
            false => Vec::new(),
        };
        let edited = scene.changed().iter().map(|&node| (node, scene.dirty(node)));
        for (node, dirty) in edited.chain(shifted.into_iter().map(|it| (it, Dirty::TRANSLATION))) {
            let flags = scene.flags(node);
            if dirty.intersects(Dirty::REMOVED | Dirty::LIGHTING)
                && !flags.contains(NodeFlags::LIGHTING)
            {
                self.version += u64::from(
                    self.lights.placed.contains_key(&node)
                        || self.occluders.placed.contains_key(&Caster::of_node(node))
                        || self.tiles.has(node),
                );
                self.lights.set(node, None);
                self.occluders.set(Caster::of_node(node), None);
                self.tiles.place(node, None, self.version, &mut self.occluders);
            }
            if budget > 0
                && flags.contains(NodeFlags::SUBTREE_LIGHTING)
                && dirty.intersects(AFFECTS_SUBTREE)
            {
                budget = budget.saturating_sub(self.read_subtree(scene, node, diagnostics));
            }
        }
        if budget == 0 {
            self.read_subtree(scene, NodeIndex::ROOT, diagnostics);
        }
    }

    /// Places the lights and occluders at and below `top`, and returns the number of nodes that it read.
    fn read_subtree(
        &mut self,
        scene: SceneView<'_>,
        top: NodeIndex,
        diagnostics: &mut Diagnostics,
    ) -> usize {
        self.version += 1;
        // The product starts at the root, so that a matrix has the same bits whichever ancestor moved.
        self.stack.extend(scene.ancestors(top).skip(1).map(|node| (node, None)));
        let (mut steps, mut above) = (self.stack.len(), Some(Affine2::IDENTITY));
        while let Some((node, _)) = self.stack.pop() {
            above = self.enter(scene, node, above);
        }
        self.stack.push((top, above));
        while let Some((node, above)) = self.stack.pop() {
            let world = self.enter(scene, node, above);
            self.stack.extend(scene.lighting_children(node).map(|child| (child, world)));
            if scene.flags(node).contains(NodeFlags::LIGHTING) {
                self.read_node(scene, node, world, diagnostics);
            }
            steps += 1;
        }
        steps
    }

    /// The world matrix of `node` from its parent's. It is `None` if either is hidden.
    fn enter(
        &mut self,
        scene: SceneView<'_>,
        node: NodeIndex,
        above: Option<Affine2>,
    ) -> Option<Affine2> {
        let above = above.filter(|_| scene.flags(node).contains(NodeFlags::VISIBLE))?;
        if scene.flags(node).contains(NodeFlags::PARALLAX) {
            self.parallax_nodes.insert(node);
        }
        Some(above * scene.apparent_matrix(node, self.camera))
    }

    fn read_node(
        &mut self,
        scene: SceneView<'_>,
        node: NodeIndex,
        world: Option<Affine2>,
        diagnostics: &mut Diagnostics,
    ) {
        let (extras, version) = (scene.extras(node), self.version);
        let mut accept = |name: &str, checked: Result<(), String>, bounds: Rect| {
            // Lengths are squared later on.
            let overflows = !bounds.size().length_squared().is_finite();
            let problem =
                checked.err().or_else(|| overflows.then(|| "its size overflows".to_owned()));
            problem
                .inspect(|it| diagnostics.warn(node, || format!("its {name} is left out: {it}")))
                .is_none()
        };
        let light = extras.light.clone().zip(world).and_then(|(value, world)| {
            let shape = enclose(world, LightData(&value).sample_bounds());
            let reach = reach(&value, world);
            let bounds = Rect { min: shape.min + reach.min, max: shape.max + reach.max };
            let shines = value.range > 0.0 && value.intensity > 0.0 && value.cone > 0.0;
            (accept("light", LightData(&value).check(), shape) && shines).then_some(Placed {
                value,
                world,
                bounds,
                version,
            })
        });
        let occluder = extras.occluder.clone().zip(world).and_then(|(value, world)| {
            let bounds = enclose(world, PolygonInfo::from(&value).bounds);
            accept("occluder", Ok(()), bounds).then_some(Placed { value, world, bounds, version })
        });
        self.lights.set(node, light);
        self.occluders.set(Caster::of_node(node), occluder);
        self.tiles.place(node, world.zip(extras.tile_shadows), version, &mut self.occluders);
    }
}
