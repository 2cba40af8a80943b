//! The profiler in a window: the overlay that F3 opens, the frame debugger, and recordings.
//!
//! The overlay has a renderer of its own, so none of the figures count it.

mod debugger;
mod graph;
mod outlines;
mod page;
mod panel;
#[cfg(feature = "text")]
mod readout;
#[cfg(feature = "text")]
mod text_cursor;

use std::time::Duration;

use hitofude_scene::sync::LayoutTime;
use hitofude_scene::{Camera, Scene};
use web_time::Instant;
use winit::event::WindowEvent;

use self::debugger::{Command, Debugger};
use self::page::Page;
use self::panel::Panel;
use super::cameras::Cameras;
use super::{Input, KeyCode};
use crate::profile::{Recording, Report, WorstFrames};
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
    /// While there is one, the game is paused.
    debugger: Option<Debugger>,
    /// Since the overlay opened: the frames, and the slowest of them.
    worst: (u64, WorstFrames),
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
        let (overlay, debugger, worst, recording, draft) = Default::default();
        Self { key, overlay, debugger, worst, recording, game_time, next_report, draft }
    }

    pub fn is_active(&self) -> bool {
        self.overlay.is_some() || self.recording.is_some() || self.is_paused()
    }

    pub fn is_paused(&self) -> bool {
        self.debugger.is_some()
    }

    /// Returns whether `event` is for the frame debugger alone.
    pub fn takes(&mut self, event: &WindowEvent) -> bool {
        self.debugger.as_mut().is_some_and(|it| it.handle(event))
    }

    /// Call it when an update is due. It returns whether the game may have that.
    pub fn allows_update(&mut self) -> bool {
        let command = self.debugger.as_mut().map(Debugger::update);
        self.debugger.take_if(|_| command == Some(Command::Resume));
        command != Some(Command::Wait)
    }

    /// Call it when the scene, the window's size or its device has changed.
    pub fn forget_frame(&mut self) {
        self.debugger.iter_mut().for_each(Debugger::forget_frame);
    }

    /// Whether its page draws the scene's quads again, in place of the picture.
    pub fn paints_quads(&self) -> bool {
        matches!(self.overlay, Some((Page::Diagram(_) | Page::Culling, _))) && !self.is_paused()
    }

    pub fn take_input(&mut self, input: &Input) {
        let Some(key) = self.key.filter(|&key| input.key_pressed(key)) else { return };
        let is_held = |keys: [KeyCode; 2]| keys.iter().any(|&it| input.key_down(it));
        if is_held([KeyCode::ControlLeft, KeyCode::ControlRight]) {
            return self.debugger = Some(Debugger::new(key, input));
        }
        self.overlay = match self.overlay.take() {
            Some(_) if is_held([KeyCode::ShiftLeft, KeyCode::ShiftRight]) => None,
            Some((page, panel)) => page.next().map(|next| (next, panel)),
            None => {
                self.worst = Default::default();
                Some((Page::Picture, Panel::new(key)))
            }
        };
        self.next_report = Instant::now();
    }

    /// Draws the frame if the game is paused, and says whether it is.
    pub fn draw_paused(
        &mut self,
        renderer: &mut Renderer,
        cameras: &mut Cameras<'_>,
        target: &Target<'_>,
    ) -> Result<bool, RenderError> {
        let drawn = self.debugger.as_mut().map(|it| it.draw(renderer, cameras, target));
        Ok(drawn.transpose()?.is_some())
    }

    /// Counts the time from `started` until now as the application's.
    pub fn add_application_time(&mut self, started: Instant) {
        self.game_time += started.elapsed();
    }

    pub fn begin_frame(&mut self, renderer: &mut Renderer) {
        renderer.set_timing(self.is_active());
        self.draft =
            (self.is_active() && Instant::now() >= self.next_report).then(Default::default);
        renderer.resources.stopwatch.is_examined = self.draft.is_some();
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
                Some(name) => draft.append(report, Some(name), SplitReason::Camera),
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
        own.take_if(|_| self.overlay.is_none() && !self.is_paused());
        if !self.is_active() {
            return Ok(());
        }
        let frame = (!self.is_paused()).then(|| {
            let timings = renderer.take_timings().with_time_outside(game);
            self.worst.0 += 1;
            self.worst.1.add(self.worst.0, (stats, timings), renderer.costs());
            let report = self.draft.take().map(|(report, spent)| {
                self.next_report = Instant::now() + REPORT_PAUSE.max(spent * REPORT_REST);
                Report { stats, ..report }.timed(timings, renderer.costs())
            });
            (timings, report)
        });
        if self.overlay.is_some() || self.is_paused() {
            let own = match own {
                Some(own) => own,
                None => own.insert(Renderer::new(renderer.device(), renderer.queue())?),
            };
            // The overlay's own text is not the game's.
            let layout_time = LayoutTime::get();
            if let Some(debugger) = &mut self.debugger {
                debugger.update_panel(own, target.pass.size.as_vec2())?;
                debugger.panel.draw(own, target, scale_factor)?;
            } else if let Some(((page, panel), (timings, report))) =
                self.overlay.as_mut().zip(frame.as_ref())
            {
                panel.show(*page, *timings, report.as_ref().map(|it| (it, &*self.worst.1.0)));
                panel.draw(own, target, scale_factor)?;
            }
            layout_time.set();
        }
        match self.recording.as_mut().zip(frame) {
            Some((recording, (_, Some(report)))) => recording.add_report(report),
            Some((recording, (timings, None))) => {
                recording.add_frame_with_costs(stats, timings, renderer.costs())
            }
            None => {}
        }
        Ok(())
    }
}
