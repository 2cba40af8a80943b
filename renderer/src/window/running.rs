//! An open window: events, then updates, then a frame.

use std::sync::Arc;
use std::time::Duration;

use glam::UVec2;
use web_time::Instant;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::CustomCursor;

use super::changes::Changes;
use super::display::{Display, Miss, Opening};
use super::input::GamepadSource;
use super::messages::Messages;
use super::motion::Motion;
use super::painter::Painter;
use super::reloader::Reloader;
use super::{App, Cursor, Stage, pacing, platform};
use crate::{FrameStats, RenderError};

/// A driver reset takes seconds, and no adapter can be opened during it.
const RECOVERY_PAUSE: Duration = Duration::from_millis(500);
const RECOVERY_TRIES: u32 = 20;

/// Without this pause, skipped frames would spin.
const SKIP_PAUSE: Duration = Duration::from_millis(15);

/// The scene advances once a frame, or when this much time has passed without one.
const MAX_TIME_TO_ADVANCE: Duration = Duration::from_millis(50);

pub(super) struct Running {
    /// `None` while it is being replaced.
    painter: Option<Painter>,
    opening: Option<Opening>,
    pub stage: Stage,
    instance: wgpu::Instance,
    occluded: bool,
    last_update: Instant,
    /// The earliest time for the next frame.
    next_frame: Instant,
    /// Losses and failed openings since a frame was last shown.
    failures: u32,
    motion: Motion,
    /// Each of these three is there only once it is wanted.
    changes: Option<Changes>,
    reloader: Option<Reloader>,
    gamepads: Option<GamepadSource>,
    messages: Messages,
}

impl Running {
    pub fn new(stage: Stage, instance: wgpu::Instance, display: Display) -> Self {
        Self {
            painter: Some(Painter::new(display)),
            opening: None,
            instance,
            occluded: false,
            last_update: Instant::now(),
            next_frame: Instant::now(),
            failures: 0,
            motion: Motion::default(),
            changes: stage.settings.draws_on_change.then(Changes::default),
            reloader: stage.settings.reloads.then(Reloader::new),
            gamepads: None,
            messages: Messages::default(),
            stage,
        }
    }

    pub fn handle(&mut self, event: &WindowEvent, app: &mut dyn App) -> Result<(), RenderError> {
        let is_taken = self.stage.profiler.takes(event) || app.on_event(&mut self.stage, event);
        self.stage.input.handle(event, is_taken);
        match *event {
            WindowEvent::CloseRequested => self.stage.exiting |= !is_taken,
            WindowEvent::Destroyed => self.stage.exiting = true,
            WindowEvent::Resized(size) => self.stage.size = UVec2::new(size.width, size.height),
            WindowEvent::Occluded(occluded) => self.occluded = occluded,
            WindowEvent::RedrawRequested => {
                self.update(app);
                return self.frame(app);
            }
            WindowEvent::ScaleFactorChanged { .. } => {}
            _ => return Ok(()),
        }
        self.stage.fit_screen();
        self.stage.profiler.forget_frame();
        self.changes.iter_mut().for_each(Changes::forget);
        Ok(())
    }

    /// Runs the updates that are due, and asks for a frame if one is. Returns when to turn again.
    pub fn turn(&mut self, app: &mut dyn App) -> Instant {
        // A hidden window may get no redraws, and its game must go on.
        self.update(app);
        let (now, next_step) =
            (Instant::now(), self.last_update + self.stage.clock.time_to_next_step());
        if now < self.next_frame {
            return next_step.min(self.next_frame);
        }
        let needs_frame = self.changes.as_mut().is_none_or(|changes| {
            self.motion.advance(&mut self.stage);
            changes.needs_frame(&self.stage)
        });
        if needs_frame {
            self.stage.window.request_redraw();
        }
        next_step
    }

    /// Shows the cursor that the application has set since the last call, if any.
    pub fn show_cursor(&mut self, event_loop: &ActiveEventLoop) {
        let (Some(cursor), window) = (self.stage.new_cursor.take(), &self.stage.window) else {
            return;
        };
        window.set_cursor_visible(cursor != Cursor::Hidden);
        match cursor {
            Cursor::Hidden => {}
            Cursor::System(icon) => window.set_cursor(icon),
            Cursor::Picture(picture, hotspot) => {
                let [[width, height], [x, y]] = [picture.size(), hotspot]
                    .map(|it| it.to_array().map(|it| it.min(u16::MAX.into()) as u16));
                match CustomCursor::from_rgba(picture.into_rgba(), width, height, x, y) {
                    Ok(source) => window.set_cursor(event_loop.create_custom_cursor(source)),
                    Err(error) => {
                        self.messages.print_once(format!("the cursor stays as it was: {error}"))
                    }
                }
            }
        }
    }

    fn update(&mut self, app: &mut dyn App) {
        let (now, stage) = (Instant::now(), &mut self.stage);
        let elapsed = stage.clock.advance(now - std::mem::replace(&mut self.last_update, now));
        self.motion.pass_time(stage, elapsed);
        if stage.input.wants_gamepads() {
            let source = self.gamepads.get_or_insert_with(GamepadSource::open);
            std::iter::from_fn(|| source.next_event())
                .for_each(|(id, event)| stage.input.handle_gamepad(id, event));
        }
        self.painter.iter_mut().for_each(|it| it.deliver_screenshot(stage));
        while !stage.exiting && stage.clock.take_step() {
            if !stage.profiler.allows_update() {
                continue;
            }
            let started = Instant::now();
            Motion::step(stage, app);
            stage.profiler.add_application_time(started);
            stage.profiler.take_input(&stage.input);
            self.motion.prepare_paused_frame(stage, app);
            stage.input.end_step();
            stage.reloads.clear();
            stage.steps += 1;
            stage.fit_screen();
            self.reloader.iter_mut().for_each(|it| it.update(stage));
            // Warnings are printed after the update, so that the application can take them first.
            for warning in stage.parts().flat_map(|it| it.scene.take_warnings()) {
                self.messages.print_once(warning.to_string());
            }
        }
        if self.motion.owed > MAX_TIME_TO_ADVANCE {
            self.motion.advance(stage);
        }
    }

    fn frame(&mut self, app: &mut dyn App) -> Result<(), RenderError> {
        let started = Instant::now();
        if self.stage.exiting || self.painter.is_none() && started < self.next_frame {
            return Ok(());
        }
        let pause = match self.show(app) {
            Ok(stats) => {
                (self.stage.stats, self.failures) = (stats, 0);
                self.stage.frames += 1;
                let settings = &self.stage.settings;
                self.next_frame = pacing::next_frame(
                    self.next_frame,
                    started,
                    settings.vsync,
                    settings.frame_cap,
                );
                match (&mut self.changes, &mut self.painter) {
                    (Some(changes), _) => changes.note_frame(&self.stage),
                    (None, Some(painter)) if settings.vsync => painter.display.acquire_ahead(),
                    _ => {}
                }
                return Ok(());
            }
            Err(Miss::Skipped) => SKIP_PAUSE,
            Err(Miss::Failed(error @ RenderError::Camera { .. })) => {
                self.messages.print_once(format!("frames are skipped while {error}"));
                SKIP_PAUSE
            }
            Err(Miss::Failed(error)) => return Err(error),
            Err(Miss::Lost(cause)) if self.failures >= RECOVERY_TRIES => {
                return Err(RenderError::device(cause));
            }
            Err(Miss::Lost(cause)) => {
                self.messages.print_once(format!("going on with a new device: {cause}"));
                self.release_device(app);
                self.failures += 1;
                if self.failures == 1 { Duration::ZERO } else { RECOVERY_PAUSE }
            }
        };
        self.changes.iter_mut().for_each(Changes::forget);
        self.next_frame = started + pause;
        Ok(())
    }

    /// A window can have only one surface at a time. And Direct3D 12 hides a GPU for as long as its lost device is held.
    fn release_device(&mut self, app: &mut dyn App) {
        let Some(painter) = self.painter.take() else { return };
        self.stage.profiler.forget_frame();
        self.stage.screenshots.is_wanted |= painter.is_reading_screenshot();
        if let Some(stand_in) = platform::stand_in_renderer() {
            self.stage.renderer = stand_in;
            app.on_new_device(&mut self.stage);
        }
    }

    fn show(&mut self, app: &mut dyn App) -> Result<FrameStats, Miss> {
        if self.occluded {
            return Err(Miss::Skipped);
        }
        let painter = match &mut self.painter {
            Some(painter) => painter,
            None => {
                let open = || -> Opening {
                    Box::pin(Display::open(self.instance.clone(), Arc::clone(&self.stage.window)))
                };
                let opened = platform::poll(self.opening.get_or_insert_with(open).as_mut())
                    .ok_or(Miss::Skipped)?;
                self.opening = None;
                let (display, renderer) = opened.map_err(|error| Miss::Lost(error.to_string()))?;
                (self.stage.renderer, self.stage.format) = (renderer, display.format());
                app.on_new_device(&mut self.stage);
                self.painter.insert(Painter::new(display))
            }
        };
        self.motion.begin_frame(&mut self.stage, app);
        let shown = painter.show(&mut self.stage, app);
        Motion::end_frame(&mut self.stage);
        if shown.is_err() {
            painter.display.poll();
        }
        match painter.display.take_error() {
            _ if painter.display.is_lost() => Err(Miss::Lost("the device was lost".to_owned())),
            // A browser reports even a faulty shader in this way, and a new device would only fail again.
            Some(error) if cfg!(target_arch = "wasm32") => {
                self.messages.print_once(error);
                shown
            }
            Some(error) => Err(Miss::Lost(error)),
            None => shown,
        }
    }
}
