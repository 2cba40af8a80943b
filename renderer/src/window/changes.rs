//! Telling whether a frame would differ from the last, for a window that draws only on change.

use std::sync::{Arc, Weak};

use hitofude_scene::sync::SceneView;
use hitofude_scene::{Camera, Color, Filter, Scene};

use super::Stage;

/// Text and layers are made sharp again once they have lain still for some frames. This many are enough.
const SETTLING_FRAMES: u32 = 10;

#[derive(Debug, Default)]
pub(super) struct Changes {
    drawn: Snapshot,
    frames_to_settle: u32,
}

/// All that a frame depends on, other than nodes and images.
#[derive(Debug, Default)]
struct Snapshot {
    cameras: Vec<Camera>,
    scenes: Vec<(Weak<()>, [u64; 3], Color, Filter)>,
    has_changed_nodes: bool,
}

impl Changes {
    pub fn needs_frame(&mut self, stage: &Stage) -> bool {
        if !Snapshot::of(stage).is_like(&self.drawn)
            || stage.renderer.resources.textures.images.has_unsent_edits()
        {
            self.frames_to_settle = SETTLING_FRAMES;
        }
        self.frames_to_settle > 0 || stage.profiler.is_active() || stage.screenshots.is_wanted
    }

    pub fn note_frame(&mut self, stage: &Stage) {
        self.drawn = Snapshot::of(stage);
        self.frames_to_settle = self.frames_to_settle.saturating_sub(1);
    }

    /// Has the next frames drawn, whatever they show.
    pub fn forget(&mut self) {
        self.frames_to_settle = SETTLING_FRAMES;
    }
}

impl Snapshot {
    fn of(stage: &Stage) -> Self {
        let mut snapshot = Self { cameras: stage.extra_cameras.clone(), ..Self::default() };
        snapshot.add(&stage.scene, &stage.camera);
        stage.overlay.iter().for_each(|(scene, camera)| snapshot.add(scene, camera));
        snapshot
    }

    /// It recurses as deep as render textures nest.
    fn add(&mut self, scene: &Scene, camera: &Camera) {
        let view = SceneView::new(scene);
        let versions = [view.revision(), view.flipbook_clock(), view.debug_marks().version];
        self.scenes.push((
            Arc::downgrade(view.identity()),
            versions,
            scene.ambient(),
            view.default_filter(),
        ));
        self.cameras.push(camera.clone());
        self.has_changed_nodes |= !view.changed().is_empty();
        scene
            .render_textures()
            .iter()
            .for_each(|texture| self.add(&texture.scene, &texture.camera));
    }

    fn is_like(&self, drawn: &Self) -> bool {
        let [now, before] =
            [self, drawn].map(|it| it.scenes.iter().map(|it| (it.0.as_ptr(), it.1, it.2, it.3)));
        !self.has_changed_nodes && self.cameras == drawn.cameras && now.eq(before)
    }
}
