//! The attached layers and backdrops, and when the picture of each last changed.
//!
//! A layer's quads stay in the one paint order, where they make one run. Each camera decides for itself which
//! pictures to draw again, from the versions that are kept here.

mod backdrops;
mod dependencies;

use hitofude_scene::limits::{BACKDROPS, EFFECTS, LAYER_DEPTH};
use hitofude_scene::sync::{Dirty, EffectData, ImageData, NodeFlags, NodeIndex, SceneView};
use rustc_hash::FxHashSet;

pub(crate) use self::backdrops::Backdrop;
use self::backdrops::Backdrops;
pub(crate) use self::dependencies::Dependencies;
use self::dependencies::Tally;
use super::attachments::{Attachments, LayerId};
use super::batch_keys::{BatchKeyId, BatchKeys};
use super::changes::MOTION;
use super::geometry::{QuadChanges, Quads};
use super::transforms::Palette;
use crate::diagnostics::Diagnostics;
use crate::layout::ClipIndex;

/// The changes of a layer's own node that leave its picture as it is. A camera notices a turn or a new scale itself.
const OUTSIDE: Dirty =
    MOTION.union(Dirty::ORDER).union(Dirty::CLIP).union(Dirty::VISIBILITY).union(Dirty::LIGHTING);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Layer {
    /// `NONE` for a free row.
    pub node: NodeIndex,
    pub outer: LayerId,
    /// The innermost clip that cuts its finished picture.
    pub clip: ClipIndex,
    pub batch_key: BatchKeyId,
    /// The latest update that changed anything in it.
    pub version: u64,
    /// Over all the nodes in it, those of inner layers too.
    tally: Tally,
    /// What its node adds to the tally of the layer around it only.
    outside: Dependencies,
    /// How far its effects can carry a pixel, in its node's units.
    reach: f32,
    depth: usize,
}

impl Layer {
    const FREE: Self = Self {
        node: NodeIndex::NONE,
        outer: LayerId::NONE,
        clip: ClipIndex(0),
        batch_key: BatchKeyId::PLAIN,
        version: 0,
        tally: Tally::ZERO,
        outside: Dependencies::empty(),
        reach: 0.0,
        depth: 0,
    };

    pub fn dependencies(&self) -> Dependencies {
        self.tally.present()
    }
}

/// # Invariants
/// An attached node with a layer or a backdrop has a row, unless it is past a limit. The row of [`LayerId::NONE`] has
/// no node, and tallies the nodes that are in any layer or have a backdrop.
#[derive(Debug)]
pub(crate) struct Layers {
    rows: Vec<Layer>,
    free: Vec<LayerId>,
    backdrops: Backdrops,
    /// By node, as far as the last that has had any: what it adds to its layer's tally.
    tallied: Vec<Dependencies>,
    /// The nodes whose dependencies this update may have changed.
    edited: Vec<NodeIndex>,
    changing_images: FxHashSet<usize>,
    reach: f32,
    /// That of the present update.
    version: u64,
}

impl Default for Layers {
    fn default() -> Self {
        Self {
            rows: vec![Layer::FREE],
            free: Vec::new(),
            backdrops: Backdrops::default(),
            tallied: Vec::new(),
            edited: Vec::new(),
            changing_images: FxHashSet::default(),
            reach: 0.0,
            version: 0,
        }
    }
}

/// # Reading
impl Layers {
    /// Whether any layer or backdrop is attached.
    #[inline]
    pub fn any(&self) -> bool {
        self.rows.len() > self.free.len() + 1 || !self.backdrops.rows.is_empty()
    }

    /// The number of rows, free ones included.
    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    #[inline]
    pub fn get(&self, id: LayerId) -> &Layer {
        &self.rows[id.row()]
    }

    pub fn backdrop(&self, node: NodeIndex) -> Backdrop {
        self.backdrops.rows[&node]
    }

    /// The addresses of the images whose texels can change, among all that effects have read.
    pub fn changing_images(&self) -> impl Iterator<Item = usize> {
        self.changing_images.iter().copied()
    }

    /// How far from the view a node may lie and still show through an effect, in the world.
    #[inline]
    pub(super) fn reach(&self) -> f32 {
        self.reach
    }
}

/// # Updating
impl Layers {
    /// Starts the update with `version`. Call it before the scene's changes are taken.
    #[inline]
    pub(super) fn begin(&mut self, scene: SceneView<'_>, attachments: &Attachments, version: u64) {
        self.version = version;
        for &node in if self.any() { scene.changed() } else { &[] } {
            let dirty = scene.dirty(node);
            if attachments.contains(node) && !Dirty::LIGHTING.contains(dirty) {
                self.note_edit(scene, attachments, node, dirty);
            }
        }
    }

    #[inline]
    pub(super) fn release(&mut self, detached: &[NodeIndex], attachments: &Attachments) {
        for &node in if self.any() { detached } else { &[] } {
            self.set_dependencies(node, attachments.layer(node), Dependencies::empty());
            if attachments.has_backdrop(node) {
                self.backdrops.rows.remove(&node);
            }
            if attachments.has_layer(node) {
                let id = attachments.layer(node);
                self.add_to_tallies(self.get(id).outer, self.get(id).outside, -1);
                self.rows[id.row()].node = NodeIndex::NONE;
                self.free.push(id);
            }
        }
    }

    /// Takes in a node that has just been attached, before its children are.
    #[inline]
    pub(super) fn attach(
        &mut self,
        scene: SceneView<'_>,
        attachments: &mut Attachments,
        node: NodeIndex,
        diagnostics: &mut Diagnostics,
    ) {
        if scene.has_pictures(node) {
            self.open(scene, attachments, node, diagnostics);
        }
        if is_tallied(attachments, node) {
            self.edited.push(node);
        }
    }

    /// Reads the effects and the dependencies of what is new or edited, once the palette is up to date.
    #[inline]
    pub(super) fn read_edited(
        &mut self,
        (scene, attachments, palette): (SceneView<'_>, &Attachments, &Palette),
        batch_keys: &mut BatchKeys,
        diagnostics: &mut Diagnostics,
    ) {
        while let Some(node) = self.edited.pop() {
            if attachments.contains(node) && is_tallied(attachments, node) {
                let dependencies = Dependencies::of(scene, attachments, node);
                self.set_dependencies(node, attachments.layer(node), dependencies);
                self.read_effects(scene, attachments, node, (batch_keys, diagnostics));
            }
        }
        let (mut reach, mut depth) = (0.0_f32, 0);
        for layer in self.rows.iter().filter(|it| it.reach > 0.0) {
            if let Some(entry) = palette.entry_of(layer.node) {
                reach = reach.max(layer.reach * palette.basis(entry).determinant().abs().sqrt());
                depth = depth.max(layer.depth);
            }
        }
        // Outer layers add their reach to that of inner ones. It is rounded up, so that it seldom changes.
        self.reach = if depth == 0 { 0.0 } else { (reach * depth as f32).log2().ceil().exp2() };
    }

    /// Ends the update, once all its quads are written. `arrived` has the tops of the subtrees that it attached.
    #[inline]
    pub(super) fn finish(
        &mut self,
        scene: SceneView<'_>,
        attachments: &Attachments,
        (quads, changes): (&Quads, &QuadChanges),
        arrived: &[NodeIndex],
    ) {
        if self.any() {
            let rewritten = changes.rewritten.iter().map(|&id| quads.node(id));
            let rewritten = rewritten.chain(changes.tile_runs.iter().map(|it| it.node));
            let changed = arrived.iter().chain(&changes.reallocated).copied().chain(rewritten);
            for node in changed.filter(|&node| attachments.contains(node)) {
                self.touch(attachments.layer(node));
                self.backdrops.note(node);
            }
        }
        self.backdrops.finish(scene, self.version);
    }

    fn note_edit(
        &mut self,
        scene: SceneView<'_>,
        attachments: &Attachments,
        node: NodeIndex,
        dirty: Dirty,
    ) {
        let own = attachments.layer(node);
        let is_outside = attachments.has_layer(node) && OUTSIDE.contains(dirty);
        self.touch(if is_outside { self.get(own).outer } else { own });
        self.backdrops.note_edit(scene, node, dirty);
        if !(MOTION | Dirty::ORDER).contains(dirty) && is_tallied(attachments, node) {
            self.edited.push(node);
        }
        if dirty.contains(Dirty::MATERIAL) && scene.material(node).is_some_and(|it| it.inherited())
        {
            for id in (1..self.rows.len() as u32).map(LayerId) {
                let inner = self
                    .get(id)
                    .node
                    .get()
                    .filter(|&it| attachments.material_owner(it) == Some(node));
                inner.inspect(|_| self.touch(id));
                self.edited.extend(inner);
            }
        }
    }

    #[cold]
    fn open(
        &mut self,
        scene: SceneView<'_>,
        attachments: &mut Attachments,
        node: NodeIndex,
        diagnostics: &mut Diagnostics,
    ) {
        let ([has_layer, has_backdrop], clip) =
            (scene.extras(node).pictures(), attachments.inherited(node).clip());
        if has_backdrop && self.backdrops.rows.len() == BACKDROPS {
            diagnostics
                .warn(node, || format!("its backdrop is left out: at most {BACKDROPS} are shown"));
        } else if has_backdrop {
            self.backdrops.rows.insert(node, Backdrop { clip, version: self.version });
            attachments.add_backdrop(node);
        }
        let outer = attachments.layer(node);
        let depth = self.get(outer).depth + 1;
        if has_layer && depth > LAYER_DEPTH {
            diagnostics.warn(node, || format!("its layer is ignored: at most {LAYER_DEPTH} nest"));
        } else if has_layer {
            let id = self.free.pop().unwrap_or(LayerId(self.rows.len() as u32));
            self.rows.resize(self.rows.len().max(id.row() + 1), Layer::FREE);
            let outside =
                Dependencies::PLACE.only_if(scene.flags(node).contains(NodeFlags::PARALLAX));
            self.rows[id.row()] = Layer { node, outer, clip, outside, depth, ..Layer::FREE };
            self.add_to_tallies(outer, outside, 1);
            self.touch(id);
            attachments.open_layer(node, id);
        }
    }

    fn read_effects(
        &mut self,
        scene: SceneView<'_>,
        attachments: &Attachments,
        node: NodeIndex,
        (batch_keys, diagnostics): (&mut BatchKeys, &mut Diagnostics),
    ) {
        let extras = scene.extras(node);
        let images = extras.effects().flat_map(|it| EffectData(it).images()).map(ImageData);
        self.changing_images.extend(images.filter(|it| !it.is_fixed()).map(ImageData::address));
        if attachments.has_backdrop(node) && !scene.takes_backdrop(node) {
            diagnostics.advise(
                node,
                "its backdrop shows only in a rectangle, a shape, a sprite or a nine-slice",
            );
        }
        if let Some(effects) = extras.layer.as_ref().filter(|_| attachments.has_layer(node)) {
            let reach =
                |it: EffectData<'_>| it.length() * it.spread() + it.offset().abs().max_element();
            let layer = &mut self.rows[attachments.layer(node).row()];
            layer.reach = effects.iter().take(EFFECTS).map(EffectData).map(reach).sum();
            layer.batch_key = batch_keys.for_layer(scene.blend(node));
        }
    }

    /// Notes a change in a layer, which is one in those around it too.
    #[inline]
    fn touch(&mut self, mut id: LayerId) {
        while std::mem::replace(&mut self.rows[id.row()].version, self.version) != self.version {
            id = self.get(id).outer;
        }
    }

    fn set_dependencies(&mut self, node: NodeIndex, layer: LayerId, new: Dependencies) {
        let old = self.tallied.get(node.row()).copied().unwrap_or_default();
        if old != new {
            self.tallied.resize(self.tallied.len().max(node.row() + 1), Dependencies::empty());
            self.tallied[node.row()] = new;
            self.add_to_tallies(layer, old, -1);
            self.add_to_tallies(layer, new, 1);
        }
    }

    fn add_to_tallies(&mut self, mut id: LayerId, dependencies: Dependencies, nodes: i32) {
        while id != LayerId::NONE {
            self.rows[id.row()].tally.add(dependencies, nodes);
            id = self.get(id).outer;
        }
        self.rows[0].tally.add(dependencies, nodes);
    }

    #[cfg(test)]
    pub(super) fn debug_validate(&self, scene: SceneView<'_>, attachments: &Attachments) {
        let (mut tallies, mut found) = (vec![Tally::ZERO; self.rows.len()], [0; 2]);
        for node in (0..scene.rows() as u32).map(NodeIndex).filter(|&it| attachments.contains(it)) {
            let layer = attachments.layer(node);
            let mut add = |from: LayerId, dependencies| {
                let outer = |&id: &LayerId| (id != LayerId::NONE).then(|| self.get(id).outer);
                std::iter::successors(Some(from), outer)
                    .for_each(|id| tallies[id.row()].add(dependencies, 1));
            };
            if is_tallied(attachments, node) {
                add(layer, Dependencies::of(scene, attachments, node));
            }
            if attachments.has_layer(node) {
                assert_eq!(self.get(layer).node, node);
                add(self.get(layer).outer, self.get(layer).outside);
            }
            found[0] += usize::from(attachments.has_layer(node));
            found[1] += usize::from(attachments.has_backdrop(node));
        }
        assert_eq!(found, [self.rows.len() - self.free.len() - 1, self.backdrops.rows.len()]);
        assert_eq!(Vec::from_iter(self.rows.iter().map(|it| it.tally)), tallies);
    }
}

#[inline]
fn is_tallied(attachments: &Attachments, node: NodeIndex) -> bool {
    attachments.layer(node) != LayerId::NONE || attachments.has_backdrop(node)
}
