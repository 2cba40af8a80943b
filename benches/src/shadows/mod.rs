//! The shadow benchmarks. One compares the engine's speed with a brute-force shader, and the other
//! compares its accuracy with older methods.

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

/// In each round, the engine draws `FRAMES_PER_ROUND` frames and then the baseline draws one.
const ROUNDS: usize = 5;
const FRAMES_PER_ROUND: usize = 12;

/// Counts the pixels whose red channels differ by more than 2 levels. The pictures are grey.
fn count_different_pixels(a: &Picture, b: &Picture) -> usize {
    let pixels = a.rgba().chunks(4).zip(b.rgba().chunks(4));
    pixels.filter(|(a, b)| a[0].abs_diff(b[0]) > 2).count()
}

fn median_ms(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}

/// Times whole frames of the engine and of the baseline, and returns a report. The light and every
/// box move, and the engine's time includes those edits.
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
    // Allow one pixel in 1,000 to differ, because rounding decides those exactly on a shadow's
    // edge.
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
