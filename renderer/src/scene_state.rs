//! What the renderer keeps for each scene that it has drawn.

use std::sync::{Arc, Weak};

use hitofude_scene::sync::{NodeIndex, SceneView};

use crate::cull::{PageBounds, ViewSet};
use crate::device::Gpu;
use crate::gpu::{SceneBuffers, ViewBuffers};
use crate::lights::LightScene;
use crate::retained::RetainedScene;

pub(crate) struct SceneState {
    pub retained: RetainedScene,
    pub page_bounds: PageBounds,
    pub lights: LightScene,
    pub buffers: SceneBuffers,
    pub views: ViewSet<ViewBuffers>,
    /// For the profiler: the nodes that moved or faded in the latest frame, if that was timed.
    pub animated: Vec<NodeIndex>,
    /// The scene's revision after the last frame that succeeded.
    pub revision: u64,
    identity: Weak<()>,
    /// The epoch of the texture array that its quads refer to.
    atlas_epoch: u32,
}

impl SceneState {
    fn belongs_to(&self, scene: SceneView<'_>) -> bool {
        self.identity.as_ptr() == Arc::as_ptr(scene.identity())
    }
}

#[derive(Default)]
pub(crate) struct SceneStates(Vec<SceneState>);

impl SceneStates {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn get(&self, scene: SceneView<'_>) -> Option<&SceneState> {
        self.0.iter().find(|state| state.belongs_to(scene))
    }

    #[cfg(feature = "window")]
    pub fn get_mut(&mut self, scene: SceneView<'_>) -> Option<&mut SceneState> {
        self.0.iter_mut().find(|state| state.belongs_to(scene))
    }

    /// The state of `scene`. It is a new one, which rebuilds everything, if the old one has missed any
    /// change. The states of dropped scenes are freed on the way.
    pub fn find_or_add(
        &mut self,
        gpu: &Gpu,
        scene: SceneView<'_>,
        atlas_epoch: u32,
    ) -> &mut SceneState {
        self.0.retain(|state| {
            state.identity.strong_count() > 0
                && state.atlas_epoch == atlas_epoch
                && (!state.belongs_to(scene) || state.revision == scene.revision())
        });
        match self.0.iter().position(|state| state.belongs_to(scene)) {
            Some(index) => &mut self.0[index],
            None => self.0.push_mut(SceneState {
                retained: RetainedScene::default(),
                page_bounds: PageBounds::default(),
                lights: LightScene::default(),
                buffers: SceneBuffers::new(gpu),
                views: ViewSet::default(),
                animated: Vec::new(),
                revision: scene.revision(),
                identity: Arc::downgrade(scene.identity()),
                atlas_epoch,
            }),
        }
    }
}
