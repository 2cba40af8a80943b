//! `hitofude profile`: what a scene's first frame and a later one cost, and why.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::value_parser;
use hitofude::profile::{Diagram, Recording};
use hitofude::{Renderer, Target, wgpu};

use crate::input::{STEPS_PER_SECOND, check_frame, open, seconds};
use crate::messages::{self, CommandResult};
use crate::output;

const OVER_BUDGET: u8 = 3;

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
    /// Exit with 3 if any frame takes more draw calls than this
    #[arg(long, value_name = "N")]
    max_draw_calls: Option<u64>,
    /// Draw this many frames, 1/60 s apart
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u32).range(3..=36_000))]
    frames: u32,
    /// Start this long after the scene does
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = seconds)]
    time: f64,
}

/// The first frame, the last, and one in this many get a full report. With `--max-draw-calls`,
/// every frame does.
const FRAMES_PER_REPORT: u32 = 30;

pub fn run(options: &Options) -> CommandResult<ExitCode> {
    let path = &options.file;
    let mut file = open(path, options.time)?;
    let mut outputs = options.heatmap.iter().chain(&options.html);
    outputs.try_for_each(|output| output::check_not_a_source(output, path, &file))?;
    let mut renderer = Renderer::headless()?;
    let texture = renderer.create_texture(file.size)?;
    let view = texture.create_view(&Default::default());
    let (target, mut recording) = (Target::new(&view), Recording::new());
    let mut worst = (0, Vec::new());
    renderer.set_timing(true);
    for frame in 0..options.frames {
        file.advance(if frame == 0 { 0.0 } else { STEPS_PER_SECOND.recip() as f32 });
        if frame % FRAMES_PER_REPORT == 0
            || frame + 1 == options.frames
            || options.max_draw_calls.is_some()
        {
            let report = renderer.profile(&mut file.scene, &file.camera, &target);
            let report = check_frame(path, &mut file, report)?;
            if report.stats.draw_calls > recording.most_draw_calls() {
                worst = (frame + 1, report.draws.clone());
            }
            recording.add_report(report);
        } else {
            let stats = renderer.render(&mut file.scene, &file.camera, &target);
            recording.add_frame(check_frame(path, &mut file, stats)?, renderer.take_timings());
        }
        // Wait for the GPU, or frames would queue up and their timings would never arrive.
        renderer.device().poll(wgpu::PollType::wait_indefinitely())?;
    }

    if options.heatmap.is_some() || options.html.is_some() {
        let picture = renderer.read_texture(&texture)?;
        renderer.render_diagram(&mut file.scene, &file.camera, &target, Diagram::Overdraw)?;
        let heat_map = renderer.read_texture(&texture)?;
        options.heatmap.iter().try_for_each(|output| heat_map.save_png(output))?;
        if let Some((output, last)) = options.html.as_ref().zip(recording.last_report()) {
            let mut report = last.clone();
            report.findings = recording.findings().to_vec();
            report.save_html(output, &path.display().to_string(), &picture, &heat_map)?;
        }
    }
    let text = match options.json {
        true => recording.to_json(),
        false => format!("{}: {recording}", path.display()),
    };
    if let Err(error) = io::stdout().write_all(text.as_bytes())
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        return Err(format!("standard output: {error}").into());
    }
    match (recording.most_draw_calls(), options.max_draw_calls) {
        (calls, Some(limit)) if calls > limit => {
            let (path, (frame, draws)) = (path.display(), worst);
            let draws =
                String::from_iter(draws.iter().take(20).map(|draw| format!("\n    {draw}")));
            messages::print(format_args!(
                "{path}: frame {frame} takes {calls} draw calls, over the limit of {limit}:{draws}"
            ));
            Ok(ExitCode::from(OVER_BUDGET))
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}
