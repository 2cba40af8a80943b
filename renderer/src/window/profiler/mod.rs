//! The profiler in a window: the overlay that F3 opens, and recordings.
//!
//! The overlay has a renderer of its own, so none of the figures count it.

mod graph;
mod outlines;
mod page;
mod panel;
#[cfg(feature = "text")]
mod readout;

use std::time::Duration;

use hitofude_scene::{Camera, Scene};
use web_time::Instant;

use self::graph::Sample;
use self::page::Page;
use self::panel::Panel;
use super::{Input, KeyCode};
use crate::profile::{Finding, Recording, Report};
use crate::renderer::Frame;
use crate::{FrameStats, RenderError, Renderer, SplitReason, Target};

/// After a report, the next one waits for this long, and for this many times as long as it took.
const REPORT_PAUSE: Duration = Duration::from_millis(500);
const REPORT_REST: u32 = 20;

/// How small the scene is drawn, to show what lies around the screen.
const ZOOMED_OUT: f32 = 1.0 / 3.0;

#[derive(Debug)]
pub(super) struct Profiler {
    key: Option<KeyCode>,
    overlay: Option<(Page, Panel)>,
    pub recording: Option<Recording>,
    /// The application's own time since the last frame.
    game_time: Duration,
    next_report: Instant,
    /// The report on the frame under way, if one is due, and the time spent on it.
    draft: Option<(Report, Duration)>,
}

impl Profiler {
    pub fn new(key: Option<KeyCode>) -> Self {
        let (game_time, next_report) = (Duration::ZERO, Instant::now());
        Self { key, overlay: None, recording: None, game_time, next_report, draft: None }
    }

    pub fn is_active(&self) -> bool {
        self.overlay.is_some() || self.recording.is_some()
    }

    /// Whether its page draws the scene's quads again, in place of the picture.
    pub fn paints_quads(&self) -> bool {
        self.overlay.as_ref().is_some_and(|(page, _)| *page != Page::Picture)
    }

    pub fn take_input(&mut self, input: &Input) {
        if let Some(key) = self.key.filter(|&key| input.key_pressed(key)) {
            let closes = input.key_down(KeyCode::ShiftLeft) || input.key_down(KeyCode::ShiftRight);
            self.overlay = match self.overlay.take() {
                Some(_) if closes => None,
                Some((page, panel)) => page.next().map(|next| (next, panel)),
                None => Some((Page::Picture, Panel::new(key))),
            };
            self.next_report = Instant::now();
        }
    }

    /// Counts the time from `started` until now as the application's.
    pub fn add_application_time(&mut self, started: Instant) {
        self.game_time += started.elapsed();
    }

    pub fn begin_frame(&mut self, renderer: &mut Renderer) {
        renderer.set_timing(self.is_active());
        self.draft =
            (self.is_active() && Instant::now() >= self.next_report).then(Default::default);
    }

    /// Call it right after each camera has drawn. `name` is `None` for the main one.
    pub fn after_camera(
        &mut self,
        renderer: &mut Renderer,
        frame: &Frame,
        (scene, camera, name): (&Scene, &Camera, Option<&str>),
        target: &Target<'_>,
    ) -> Result<(), RenderError> {
        if let Some((draft, spent)) = &mut self.draft {
            let started = Instant::now();
            let report = renderer.report(frame, scene, camera, target);
            match name {
                Some(name) => draft.append(report, name, SplitReason::Camera),
                None => *draft = report,
            }
            *spent += started.elapsed();
        }
        match self.overlay.as_mut().filter(|_| name.is_none()) {
            Some((Page::Diagram(diagram), _)) => renderer.paint_diagram(frame, target, *diagram)?,
            Some((Page::Culling, panel)) => {
                let boxes =
                    renderer.paint_zoomed_out(frame, (scene, camera), target, ZOOMED_OUT)?;
                panel.outlines.show(
                    &mut panel.scene,
                    &boxes,
                    camera,
                    ZOOMED_OUT,
                    target.pass.letterbox(),
                );
            }
            _ => {}
        }
        Ok(())
    }

    /// Takes the frame's figures, and draws the overlay with `own`, a renderer that it keeps there.
    pub fn end_frame(
        &mut self,
        (renderer, own): (&mut Renderer, &mut Option<Renderer>),
        stats: FrameStats,
        target: &Target<'_>,
        scale_factor: f32,
    ) -> Result<(), RenderError> {
        let game = std::mem::take(&mut self.game_time);
        own.take_if(|_| self.overlay.is_none());
        if !self.is_active() {
            return Ok(());
        }
        let timings = renderer.take_timings();
        let report = self.draft.take().map(|(mut report, spent)| {
            self.next_report = Instant::now() + REPORT_PAUSE.max(spent * REPORT_REST);
            Finding::rank(&mut report.findings);
            Report { stats, timings, ..report }
        });
        if let Some((page, panel)) = &mut self.overlay {
            panel.show(*page, Sample { game, timings }, report.as_ref());
            let own = match own {
                Some(own) => own,
                None => own.insert(Renderer::new(renderer.device(), renderer.queue())?),
            };
            panel.draw(own, target, scale_factor)?;
        }
        match (&mut self.recording, report) {
            (Some(recording), Some(report)) => recording.add_report(report),
            (Some(recording), None) => recording.add_frame(stats, timings),
            (None, _) => {}
        }
        Ok(())
    }
}
