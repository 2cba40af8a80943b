//! Runs a workload in Hitofude.

use hitofude::profile::Recording;
use hitofude::{FrameStats, Target};
use hitofude_workload_player::Player;
use hitofude_workloads::SceneSpec;
use hitofude_workloads::worker::{BenchRenderer, BoxError, Counts};

use super::offscreen::Offscreen;

/// A workload's scene, with its own renderer and render target.
pub struct Engine {
    offscreen: Offscreen,
    player: Player,
    recording: Option<Box<Recording>>,
}

impl Engine {
    /// Builds the scene, for a real adapter or for the noop device.
    ///
    /// # Errors
    /// If `real_adapter` is set and no adapter is found.
    pub fn new(spec: SceneSpec, real_adapter: bool) -> Result<Self, BoxError> {
        Ok(Self {
            player: Player::new(spec)?,
            offscreen: Offscreen::new(real_adapter)?,
            recording: None,
        })
    }

    /// Has the profiler time and record every frame.
    pub(crate) fn with_recording(mut self) -> Self {
        self.offscreen.renderer.set_timing(true);
        Self { recording: Some(Box::default()), ..self }
    }

    pub(crate) fn renderer(&mut self) -> &mut hitofude::Renderer {
        &mut self.offscreen.renderer
    }

    /// Makes one frame's edits.
    pub fn edit(&mut self) {
        self.player.edit();
    }

    /// Draws, and on a real adapter waits for the picture.
    ///
    /// # Errors
    /// If drawing fails.
    pub fn draw(&mut self) -> Result<FrameStats, BoxError> {
        let Offscreen { renderer, view, .. } = &mut self.offscreen;
        let stats =
            renderer.render(&mut self.player.scene, &self.player.camera, &Target::new(view))?;
        if let Some(recording) = &mut self.recording {
            let timings = renderer.take_timings();
            recording.add_frame_with_costs(stats, timings, renderer.costs());
        }
        self.offscreen.wait()?;
        Ok(stats)
    }
}

impl BenchRenderer for Engine {
    fn first_draw(&mut self) -> Result<(), BoxError> {
        self.draw().map(drop)
    }

    fn frame(&mut self) -> Result<(), BoxError> {
        self.edit();
        self.first_draw()
    }

    fn counted_frame(&mut self) -> Result<Counts, BoxError> {
        self.edit();
        let stats = self.draw()?;
        Ok(Counts {
            draw_calls: stats.draw_calls,
            quads: stats.quads_drawn,
            bytes: Some(stats.bytes_uploaded),
            nodes_visited: Some(stats.nodes_visited),
        })
    }

    fn picture(&mut self) -> Result<Vec<u8>, BoxError> {
        self.offscreen.picture()
    }

    fn adapter(&self) -> String {
        self.offscreen.adapter()
    }
}
