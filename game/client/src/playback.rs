//! `--replay`: checks a saved Ricochet match and plays it back.

use std::io::Write;
use std::path::Path;

use hitofude::window::{KeyCode, Window};
use hitofude::{Camera, RenderError, Renderer, Scene};
use hitofude_shooter_sim::TICKS_PER_SECOND;
use hitofude_shooter_sim::ricochet::{Arena, StateHash};

use crate::error::BoxError;
use crate::options::Options;
use crate::replays;
use crate::score::health_line;
use crate::view::{Art, RicochetFrame, SCREEN, View};

/// How many ticks the window stays open for after the replay has ended.
const LINGER_TICKS: usize = 3 * TICKS_PER_SECOND as usize;

/// Verifies a replay and prints how it ends. Then it saves a screenshot, or shows the replay in a
/// window if one can be opened.
pub fn run(path: &Path, options: &Options) -> Result<(), BoxError> {
    let named = |error: BoxError| format!("{}: {error}", path.display());
    let replay = replays::load(path).map_err(named)?;
    let (record, mut out) = (replay.play(), std::io::stdout());
    if let Some(remote_hash) = replay.remote_hash {
        let verdict = match record.agrees_with(remote_hash) {
            None => "past the end of these inputs",
            Some(false) if remote_hash != record.latest_hash() => "not what the inputs give here",
            Some(_) => "the same as what the inputs give here",
        };
        let StateHash { tick, hash } = remote_hash;
        _ = writeln!(out, "saved by build {:?}", replay.build);
        _ = writeln!(out, "at tick {tick} the other player had {hash:016x}, which is {verdict}");
    }
    replay.verify(&record).map_err(|error| named(error.into()))?;
    _ = writeln!(out, "{}, as saved", health_line(&record));

    let mut scene = Scene::new();
    let mut view = View::new(&mut scene, &mut Art::default())?;
    let (mut arena, mut played) = (Arena::default(), 0);
    let last = options.frames.map(|frames| frames as usize);
    let mut step = |scene: &mut Scene, camera: &mut Camera| {
        if let Some(&inputs) = replay.inputs().get(played) {
            arena.step_with_hits(inputs, |bullet| view.bullet_hit(scene, &bullet, replay.side));
        }
        played += 1;
        view.show(scene, camera, None, false);
        view.show_ricochet(scene, Some(&RicochetFrame::from_replay(&arena, replay.side)));
        played
    };
    if let Some(picture) = &options.screenshot {
        let mut camera = Camera::new(SCREEN);
        while step(&mut scene, &mut camera) < last.unwrap_or(usize::MAX).min(replay.inputs().len())
        {
            scene.advance(1.0 / TICKS_PER_SECOND as f32);
        }
        let (drawn, _) = Renderer::headless()?.capture(&mut scene, &camera, SCREEN.as_uvec2())?;
        return Ok(drawn.save_png(picture)?);
    }
    let shown = Window::new("Ricochet replay", SCREEN.as_uvec2()).run(scene, |stage| {
        if step(&mut stage.scene, &mut stage.camera)
            >= last.unwrap_or(replay.inputs().len() + LINGER_TICKS)
            || stage.input.key_pressed(KeyCode::Escape)
        {
            stage.exit();
        }
    });
    match shown {
        Err(RenderError::Window { .. }) => {
            _ = writeln!(out, "It is not shown, since no window could be opened.")
        }
        other => other?,
    }
    Ok(())
}
