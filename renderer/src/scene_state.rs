//! What the renderer keeps for each scene that it has drawn.

use std::sync::{Arc, Weak};

use hitofude_scene::sync::{NodeIndex, SceneView};
use rustc_hash::FxHashMap;

use crate::cull::{LayerContents, PageBounds, ViewSet};
use crate::device::Gpu;
use crate::gpu::{SceneBuffers, ViewBuffers};
use crate::lights::LightScene;
use crate::retained::RetainedScene;

pub(crate) struct SceneState {
    pub retained: RetainedScene,
    pub page_bounds: PageBounds,
    pub layer_contents: LayerContents,
    pub lights: LightScene,
    pub buffers: SceneBuffers,
    pub views: ViewSet<ViewBuffers>,
    /// For the profiler: the nodes that moved or faded in the latest frame, if that is to get a report.
    pub animated: Vec<NodeIndex>,
    /// The scene's revision after the last frame that succeeded.
    pub revision: u64,
    identity: Weak<()>,
    /// The epoch of the texture array that its quads refer to.
    atlas_epoch: u32,
}

/// The address of a scene's identity. A state's weak reference keeps it from being reused.
fn key_of(scene: SceneView<'_>) -> usize {
    Arc::as_ptr(scene.identity()).addr()
}

#[derive(Default)]
pub(crate) struct SceneStates(FxHashMap<usize, Box<SceneState>>);

impl SceneStates {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &SceneState> {
        self.0.values().map(Box::as_ref)
    }

    pub fn get(&self, scene: SceneView<'_>) -> Option<&SceneState> {
        self.0.get(&key_of(scene)).map(Box::as_ref)
    }

    #[cfg(feature = "window")]
    pub fn get_mut(&mut self, scene: SceneView<'_>) -> Option<&mut SceneState> {
        self.0.get_mut(&key_of(scene)).map(Box::as_mut)
    }

    /// Frees the states of scenes that have been dropped.
    #[inline]
    pub fn sweep(&mut self) {
        self.0.retain(|_, state| state.identity.strong_count() > 0);
    }

    /// The state of `scene`. It is a new one, which rebuilds everything, if the old one has missed any
    /// change.
    pub fn find_or_add(
        &mut self,
        gpu: &Gpu,
        scene: SceneView<'_>,
        atlas_epoch: u32,
    ) -> &mut SceneState {
        let create = || {
            Box::new(SceneState {
                retained: RetainedScene::new(gpu.has_dual_source),
                page_bounds: PageBounds::default(),
                layer_contents: LayerContents::default(),
                lights: LightScene::default(),
                buffers: SceneBuffers::new(gpu),
                views: ViewSet::default(),
                animated: Vec::new(),
                revision: scene.revision(),
                identity: Arc::downgrade(scene.identity()),
                atlas_epoch,
            })
        };
        let state = self.0.entry(key_of(scene)).or_insert_with(create);
        if (state.atlas_epoch, state.revision) != (atlas_epoch, scene.revision()) {
            *state = create();
        }
        state
    }
}
