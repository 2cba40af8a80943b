//! Timing small scenes that each show one feature, for a table with a row for each.

use hitofude::{Camera, FrameStats, Scene, Target};
use hitofude_workloads::SCREEN;
use hitofude_workloads::worker::{BoxError, timed};

use crate::harness::{RunOptions, median};
use crate::renderers::Offscreen;
use crate::report::{format_number, table};

const WARM_UP_FRAMES: u32 = 5;
const MOST_MS: f64 = 2000.0;

/// The edits of one frame. They get a share from 0 to 1 that changes in every frame.
pub(crate) type Edits = Box<dyn FnMut(&mut Scene, f32)>;

/// A name, and what builds its scene.
pub(crate) type Case = (String, Box<dyn Fn(&mut Scene, &mut Camera) -> Edits>);

/// Returns the table. `counts` gives the columns that `counted` names, from a case's last frame.
pub(crate) fn measure<const N: usize>(
    cases: &[Case],
    (counted, counts): (&str, fn(FrameStats) -> [u64; N]),
    options: RunOptions,
) -> Result<String, BoxError> {
    let row = |case: &Case| {
        let (ms, stats) = time(case, false, options.frames)?;
        let whole = options.whole_frames.then(|| time(case, true, options.frames)).transpose()?;
        let times = [ms].into_iter().chain(whole.map(|it| it.0)).map(format_number);
        Ok([case.0.clone()]
            .into_iter()
            .chain(counts(stats).map(|it| it.to_string()))
            .chain(times)
            .collect())
    };
    let rows = cases.iter().map(row).collect::<Result<Vec<_>, BoxError>>()?;
    let whole = if options.whole_frames { "|whole frame" } else { "" };
    Ok(table("Median ms", &format!("case|{counted}|noop device{whole}"), rows.into_iter()))
}

/// The median time from a frame's first edit to the end of its draw, and the last frame's counters.
fn time((_, build): &Case, is_real: bool, frames: u32) -> Result<(f64, FrameStats), BoxError> {
    let (mut offscreen, mut scene, mut camera) =
        (Offscreen::new(is_real)?, Scene::new(), Camera::new(SCREEN));
    let (mut edit, mut times, mut stats) =
        (build(&mut scene, &mut camera), Vec::new(), FrameStats::default());
    for frame in 0..WARM_UP_FRAMES + frames {
        let (drawn, ms) = timed(|| {
            edit(&mut scene, (frame % 60) as f32 / 60.0);
            scene.advance(1.0 / 60.0);
            stats =
                offscreen.renderer.render(&mut scene, &camera, &Target::new(&offscreen.view))?;
            offscreen.wait()
        });
        drawn?;
        times.extend((frame >= WARM_UP_FRAMES).then_some(ms));
        if times.iter().sum::<f64>() > MOST_MS {
            break;
        }
    }
    Ok((median(times), stats))
}
