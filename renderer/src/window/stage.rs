//! What an application sees on each update.

use std::sync::Arc;

use glam::Vec2;
use hitofude_scene::{Camera, NodeId, Scene};

use super::Input;
use super::clock::Clock;
use super::profiler::Profiler;
use crate::profile::Recording;
use crate::{FrameStats, PassInfo, Renderer, Split};

/// The scene in a running window, and all that an update needs.
///
/// The parts that are often used together are fields, so that they can be borrowed separately.
#[derive(Debug)]
#[non_exhaustive]
pub struct Stage {
    /// What is drawn. It [advances](Scene::advance) by itself. Assign another to change screens.
    pub scene: Scene,
    /// The main camera.
    pub camera: Camera,
    /// Further cameras, drawn in order over the main one: a minimap, or a second player's half.
    /// Each is one more draw call.
    pub extra_cameras: Vec<Camera>,
    /// A second scene and its camera, drawn over everything: a HUD that no zoom or turn of the main
    /// camera affects. Give that camera a transparent background. It is one more draw call.
    pub overlay: Option<(Scene, Camera)>,
    /// The keyboard and the mouse.
    pub input: Input,
    /// What draws the window, for [preloading](Renderer::preload) and for textures of your own. If its
    /// device is lost, the window goes on with a new one.
    pub renderer: Renderer,
    pub(super) screen_size: Vec2,
    pub(super) has_whole_scale: bool,
    pub(super) clock: Clock,
    pub(super) steps: u64,
    pub(super) frames: u64,
    pub(super) stats: FrameStats,
    pub(super) splits: Vec<Split>,
    pub(super) window: Arc<winit::window::Window>,
    pub(super) format: wgpu::TextureFormat,
    pub(super) profiler: Profiler,
    pub(super) exiting: bool,
}

impl Stage {
    /// The design resolution.
    pub fn screen_size(&self) -> Vec2 {
        self.screen_size
    }

    /// The length of one fixed step.
    pub fn step_seconds(&self) -> f32 {
        self.clock.step().as_secs_f32()
    }

    /// Updates completed so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// In [`App::before_draw`](super::App::before_draw): how much of the next step has already
    /// passed, from 0 to 1.
    pub fn step_fraction(&self) -> f32 {
        self.clock.fraction()
    }

    /// Frames shown so far. While the window is minimised updates go on, but frames do not.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The counters of the last frame shown, for all cameras together.
    pub fn stats(&self) -> FrameStats {
        self.stats
    }

    /// What split the draws of the last frame shown.
    pub fn splits(&self) -> &[Split] {
        &self.splits
    }

    /// Starts to record every frame's figures, and findings about twice a second. It goes on with
    /// a recording that is under way.
    pub fn start_recording(&mut self) {
        self.profiler.recording.get_or_insert_default();
    }

    /// Stops recording, and gives what was recorded.
    pub fn stop_recording(&mut self) -> Option<Recording> {
        self.profiler.recording.take()
    }

    /// The node of the main scene under the pointer, as [`Camera::pick`] finds it for the main
    /// camera.
    pub fn pick(&self) -> Option<NodeId> {
        self.camera.pick(&self.scene, self.input.pointer()?)
    }

    /// The main scene, and the overlay's.
    pub(super) fn scenes(&mut self) -> impl Iterator<Item = &mut Scene> {
        [&mut self.scene].into_iter().chain(self.overlay.as_mut().map(|(scene, _)| scene))
    }

    pub(super) fn advance(&mut self, seconds: f32) {
        let started = std::time::Instant::now();
        self.scene.advance(seconds);
        for camera in [&mut self.camera].into_iter().chain(&mut self.extra_cameras) {
            camera.advance(&self.scene, seconds);
        }
        if let Some((scene, camera)) = &mut self.overlay {
            scene.advance(seconds);
            camera.advance(scene, seconds);
        }
        self.profiler.add_application_time(started);
    }

    /// The winit window, for its title, cursor or fullscreen mode.
    pub fn window(&self) -> &winit::window::Window {
        &self.window
    }

    /// The device in use. If it is lost, the window goes on with a new one.
    pub fn device(&self) -> &wgpu::Device {
        self.renderer.device()
    }

    /// Describes the window as a target, to [warm up](Renderer::warm_up) for a scene before it is shown.
    pub fn pass_info(&self) -> PassInfo {
        let size = self.window.inner_size();
        PassInfo::new(self.format, [size.width.max(1), size.height.max(1)])
            .with_letterbox(self.screen_size)
            .with_whole_scale(self.has_whole_scale)
    }

    /// Closes the window after this call to the application returns.
    pub fn exit(&mut self) {
        self.exiting = true;
    }
}
