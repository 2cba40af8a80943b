//! `hitofude profile`: what a scene's first frame and a later one cost, and why.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::value_parser;
use hitofude::profile::{Diagram, FindingKind, Recording, Trace};
use hitofude::{Renderer, Target, wgpu};

use crate::budget::{self, Budget};
use crate::input::{STEPS_PER_SECOND, check_frame, open, seconds};
use crate::messages::{self, CommandResult};
use crate::output;
use crate::saved_profile::SavedProfile;

#[derive(clap::Args)]
pub struct Options {
    /// The scene file or asset
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Save the last frame's overdraw as a picture
    #[arg(long, value_name = "OUT.png", value_parser = output::png)]
    heatmap: Option<PathBuf>,
    /// Save one page with the picture, the heat map, the draws and the findings
    #[arg(long, value_name = "OUT.html", value_parser = output::html)]
    html: Option<PathBuf>,
    /// Save the phases of each frame as a trace, for Perfetto
    #[arg(long, value_name = "OUT.json", value_parser = output::json)]
    trace: Option<PathBuf>,
    /// List what painted this pixel of the last frame, in place of the report
    #[arg(long, value_name = "X,Y", value_parser = pixel, conflicts_with = "json")]
    pixel: Option<[u32; 2]>,
    /// Draw this many frames, 1/60 s apart
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u32).range(3..=36_000))]
    frames: u32,
    /// Start this long after the scene does
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = seconds)]
    time: f64,
    #[command(flatten)]
    budget: Budget,
}

fn pixel(text: &str) -> Result<[u32; 2], &'static str> {
    let parse = |(x, y): (&str, &str)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]);
    text.split_once(',').and_then(parse).ok_or("give two whole numbers, such as 120,45")
}

/// The first frame, the last, and one in this many get a full report. With `--max-draw-calls`,
/// every frame does.
const FRAMES_PER_REPORT: u32 = 30;

pub fn run(options: &Options) -> CommandResult<ExitCode> {
    let path = &options.file;
    let mut file = open(path, options.time)?;
    let mut outputs = options.heatmap.iter().chain(&options.html).chain(&options.trace);
    outputs.try_for_each(|output| output::check_not_a_source(output, path, &file))?;
    if let Some([x, y]) = options.pixel.filter(|it| it[0] >= file.size.x || it[1] >= file.size.y) {
        let (path, [width, height]) = (path.display(), file.size.to_array());
        return Err(
            format!("{path}: it is {width}×{height}, and so has no pixel at {x},{y}").into()
        );
    }
    let trace = options.trace.is_some().then(Trace::start).transpose()?;
    let mut renderer = Renderer::headless()?;
    let texture = renderer.create_texture(file.size)?;
    let view = texture.create_view(&Default::default());
    let (target, mut recording) = (Target::new(&view), Recording::new());
    let mut worst_draws = Vec::new();
    renderer.set_timing(true);
    for frame in 0..options.frames {
        file.advance(if frame == 0 { 0.0 } else { STEPS_PER_SECOND.recip() as f32 });
        if frame % FRAMES_PER_REPORT == 0
            || frame + 1 == options.frames
            || options.budget.max_draw_calls.is_some()
        {
            let report = renderer.profile(&mut file.scene, &file.camera, &target);
            let report = check_frame(path, &mut file, report)?;
            if report.stats.draw_calls > recording.most_draw_calls() {
                worst_draws.clone_from(&report.draws);
            }
            recording.add_report(report);
        } else {
            let stats = renderer.render(&mut file.scene, &file.camera, &target);
            let (stats, timings) = (check_frame(path, &mut file, stats)?, renderer.take_timings());
            recording.add_frame_with_costs(stats, timings, renderer.costs());
        }
        // Wait for the GPU, or frames would queue up and their timings would never arrive.
        renderer.device().poll(wgpu::PollType::wait_indefinitely())?;
    }
    // A window warms up for its scene, which these few frames skip. So compiling is no fault of the file.
    recording.retain_findings(|it| it.kind != FindingKind::Pipelines);

    if options.heatmap.is_some() || options.html.is_some() {
        let picture = renderer.read_texture(&texture)?;
        renderer.render_diagram(&mut file.scene, &file.camera, &target, Diagram::Overdraw)?;
        let heat_map = renderer.read_texture(&texture)?;
        options.heatmap.iter().try_for_each(|output| heat_map.save_png(output))?;
        if let Some(output) = &options.html {
            recording.save_html(
                output,
                &path.display().to_string(),
                Some([&picture, &heat_map]),
            )?;
        }
    }
    options.trace.iter().zip(trace).try_for_each(|(output, trace)| trace.save(output))?;
    messages::print_result(&match options.pixel {
        Some(pixel) => {
            let history = renderer.pixel_history(&mut file.scene, &file.camera, file.size, pixel);
            let history = history.map_err(|cause| format!("{}: {cause}", path.display()))?;
            let none = history.is_empty().then(|| "No node painted that pixel.\n".to_owned());
            history.iter().map(|it| format!("{it}\n")).chain(none).collect()
        }
        None if options.json => recording.to_json(),
        None => format!("{}: {recording}", path.display()),
    })?;
    if options.budget == Budget::default() {
        return Ok(ExitCode::SUCCESS);
    }
    let profile = SavedProfile::parse(&recording.to_json())?;
    Ok(budget::report(path, &options.budget.breaches(&profile, &worst_draws)))
}
