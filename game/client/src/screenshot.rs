//! A match between bots with no window.

use std::error::Error;
use std::path::Path;

use hitofude::{Camera, Renderer, Scene, Target};

use hitofude_shooter_sim::TICKS_A_SECOND;

use crate::local_match::LocalMatch;
use crate::view::{SCREEN, View};

/// Draws every frame, saves the last, and returns a report.
pub fn run(mut game: LocalMatch, frames: u32, path: &Path) -> Result<String, Box<dyn Error>> {
    let mut scene = Scene::new();
    let mut view = View::new(&mut scene)?;
    let (mut renderer, camera) = (Renderer::headless()?, Camera::new(SCREEN));
    // Nobody sees the earlier frames, so they are small, which spares a software rasteriser.
    let preview = renderer.create_texture((SCREEN / 10.0).as_uvec2())?;
    let preview = preview.create_view(&Default::default());
    let mut most_calls = 0;
    for _ in 0..frames {
        let hits = game.step(Default::default());
        view.step(&mut scene, &hits);
        scene.advance(1.0 / TICKS_A_SECOND as f32);
        view.show(&mut scene, &game, 1.0, None);
        let target = Target::new(&preview).with_letterbox(SCREEN);
        most_calls = most_calls.max(renderer.render(&mut scene, &camera, &target)?.draw_calls);
        // Without a window, nothing else stops frames from queueing faster than they are drawn.
        renderer.device().poll(hitofude::wgpu::PollType::wait_indefinitely())?;
    }
    let (picture, last) = renderer.capture(&mut scene, &camera, SCREEN.as_uvec2())?;
    picture.save_png(path)?;
    Ok(format!(
        "{}\ndraw calls: {} (the most in any of {frames} frames)\nlast frame: {} nodes, {} quads, saved as {}",
        game.summary(),
        most_calls.max(last.draw_calls),
        scene.node_count(),
        last.quads_drawn,
        path.display(),
    ))
}
