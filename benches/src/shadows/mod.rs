//! Shadows: their speed beside a shader that tests every edge, and their pixels beside older methods.

mod brute_force;
mod methods;
mod test_scene;

use std::time::{Duration, Instant};

use hitofude::profile::Phase;
use hitofude::{Picture, Renderer, Target, wgpu};
use hitofude_workloads::worker::BoxError;

use self::brute_force::BruteForce;
pub(crate) use self::methods::draw_methods;
use self::test_scene::{SIZE, ShadowScene};

/// Rounds in which the two take turns, and the engine's frames in each.
const ROUNDS: usize = 5;
const FRAMES_PER_ROUND: usize = 12;

/// Pixels that are not within 2 levels of each other.
fn count_different_pixels(a: &Picture, b: &Picture) -> usize {
    let pixels = a.rgba().chunks(4).zip(b.rgba().chunks(4));
    pixels.filter(|(a, b)| a[0].abs_diff(b[0]) > 2).count()
}

fn median_ms(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}

/// Times whole frames, edits and waiting included, with every box and the light moving.
pub(crate) fn compare_speed() -> Result<String, BoxError> {
    let mut renderer = Renderer::headless()?;
    renderer.set_timing(true);
    let textures =
        [renderer.create_texture(SIZE.as_uvec2())?, renderer.create_texture(SIZE.as_uvec2())?];
    let [ours, theirs] = textures.each_ref().map(|it| it.create_view(&Default::default()));
    let (mut test_scene, baseline) = (ShadowScene::boxes()?, BruteForce::new(&renderer));
    let wait = |renderer: &Renderer| renderer.device().poll(wgpu::PollType::wait_indefinitely());
    let (mut frames, mut maps, mut baselines, mut wrong) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for _ in 0..ROUNDS {
        for _ in 0..FRAMES_PER_ROUND {
            let started = Instant::now();
            test_scene.step();
            renderer.render(&mut test_scene.scene, &test_scene.camera, &Target::new(&ours))?;
            wait(&renderer)?;
            frames.push(started.elapsed());
            maps.push(renderer.take_timings().phase(Phase::Lights));
        }
        let started = Instant::now();
        baseline.draw(&renderer, &test_scene, &theirs);
        wait(&renderer)?;
        baselines.push(started.elapsed());
        wrong += count_different_pixels(
            &renderer.read_texture(&textures[0])?,
            &renderer.read_texture(&textures[1])?,
        );
    }
    // Rounding decides the pixels that lie exactly on a shadow's edge.
    let compared = ROUNDS * SIZE.element_product() as usize;
    if wrong * 1000 > compared {
        return Err(
            format!("{wrong} of {compared} pixels differ, so the times mean nothing").into()
        );
    }
    let (info, [frame, map, baseline]) =
        (renderer.device().adapter_info(), [frames, maps, baselines].map(median_ms));
    Ok(format!(
        "{} edges and {} samples, all moving, at {} x {} on {} ({:?})\n\
         every edge: {baseline:.1} ms a frame\n\
         Hitofude:   {frame:.1} ms a frame, of which {map:.2} ms on the CPU for lights\n\
         {:.1}x faster; {wrong} of {compared} pixels differ",
        test_scene.edges().len(),
        test_scene.samples().len(),
        SIZE.x,
        SIZE.y,
        info.name,
        info.backend,
        baseline / frame,
    ))
}
