//! One report on the machine at hand, for a user with a GPU to send to the project.

use hitofude::Renderer;
use hitofude_workloads::Workload;
use hitofude_workloads::worker::{BenchRenderer, BoxError, timed};

use crate::harness::{Comparison, RunOptions, median};
use crate::renderers::Engine;
use crate::report::{self, format_number, table};

/// The time of one frame at 60 Hz.
const FRAME_MS: f64 = 1000.0 / 60.0;

/// The frames that each figure here is the median of. A few more go first, to warm up.
const FRAMES: u32 = 31;
const WARM_UP_FRAMES: u32 = 4;

/// The search for the most sprites stops here, since the scene then takes gigabytes.
const MOST_SPRITES: usize = 4_096_000;

/// Returns the report as Markdown.
pub(crate) fn make(comparisons: &[Comparison], options: RunOptions) -> Result<String, BoxError> {
    let machine = describe_machine()?;
    let frames = FRAMES.min(options.frames);
    let gpu_row = |workload: &Workload| -> Result<_, BoxError> {
        let time = gpu_ms(Engine::new((workload.generate)(), true)?, frames)?;
        Ok(vec![workload.name.to_owned(), time.map_or("no timestamps".to_owned(), format_number)])
    };
    eprintln!("Timing the GPU, and searching for the most sprites.");
    let rows =
        comparisons.iter().map(|it| gpu_row(&it[0].workload)).collect::<Result<Vec<_>, _>>()?;
    let gpu = table("GPU time from timestamps, median ms", "workload|hitofude", rows.into_iter());

    let has_run = |peer| {
        comparisons.iter().flatten().any(|it| it.candidate.peer == Some(peer) && it.whole.is_some())
    };
    let absent = [
        ("bevy", "peer-bevy beside this program"),
        ("macroquad", "peer-macroquad beside this program, Linux and an X display"),
    ];
    let absent = absent.iter().filter(|(peer, _)| !has_run(peer));
    let notes = absent.map(|(peer, needs)| format!("{peer} was not measured. It needs {needs}."));
    let sections = [machine, most_sprites(frames)?, gpu, report::summary(comparisons)];
    Ok(Vec::from_iter(sections.into_iter().chain(notes)).join("\n\n"))
}

fn describe_machine() -> Result<String, BoxError> {
    let info = Renderer::headless()?.device().adapter_info();
    let threads = std::thread::available_parallelism().map_or(0, usize::from);
    let build = if cfg!(debug_assertions) { "debug, so its times mean nothing" } else { "release" };
    let rows = [
        ("Adapter", format!("{} ({:?})", info.name, info.device_type)),
        ("Driver", format!("{} {}, on {}", info.driver, info.driver_info, info.backend)),
        (
            "System",
            format!("{} on {}, {threads} threads", std::env::consts::OS, std::env::consts::ARCH),
        ),
        ("Build", format!("{}, {build}", env!("CARGO_PKG_VERSION"))),
    ];
    Ok(rows.iter().fold("# Hitofude benchmark report\n".to_owned(), |all, (name, value)| {
        format!("{all}\n- {name}: {}", value.trim())
    }))
}

/// The GPU's time in a frame's passes; `None` if the adapter cannot tell.
fn gpu_ms(mut engine: Engine, frames: u32) -> Result<Option<f64>, BoxError> {
    let mut times = Vec::new();
    engine.renderer().set_timing(true);
    for frame in 0..WARM_UP_FRAMES + frames {
        engine.frame()?;
        let time = engine.renderer().take_timings().gpu().filter(|_| frame >= WARM_UP_FRAMES);
        times.extend(time.map(|it| it.as_secs_f64() * 1000.0));
    }
    Ok((!times.is_empty()).then(|| median(times)))
}

/// Finds, to a twentieth, how many of the sprites of `bunnies` a whole frame can move and draw at 60 Hz.
fn most_sprites(frames: u32) -> Result<String, BoxError> {
    let holds = |count| -> Result<bool, BoxError> {
        let mut engine = Engine::new(hitofude_workloads::bunnies(count), true)?;
        (0..WARM_UP_FRAMES).try_for_each(|_| engine.frame())?;
        let times =
            (0..frames).map(|_| timed(|| engine.frame())).map(|(drawn, ms)| drawn.map(|()| ms));
        Ok(median(times.collect::<Result<_, _>>()?) <= FRAME_MS)
    };
    let (mut held, mut failed, mut limit) = (0, None, String::new());
    loop {
        let count = match failed {
            None if held == MOST_SPRITES => {
                break limit = ", which is the most that is tried".to_owned();
            }
            None => (2 * held).max(1000),
            Some(failed) if failed - held <= (held / 20).max(100) => break,
            Some(failed) => usize::midpoint(held, failed),
        };
        match holds(count) {
            Ok(true) => held = count,
            Ok(false) => (failed, limit) = (Some(count), String::new()),
            Err(error) => (failed, limit) = (Some(count), format!("; with more, {error}")),
        }
    }
    Ok(format!("Moving sprites at 60 Hz, waiting for each frame: {held}{limit}."))
}
