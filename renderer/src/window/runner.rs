//! The event loop: events, then updates, then a frame.

use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::UVec2;
use hitofude_scene::{Camera, Scene, sync};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};

use super::clock::Clock;
use super::display::{Display, Outcome};
use super::profiler::Profiler;
use super::{App, Input, KeyCode, Stage};
use crate::RenderError;
use crate::target::Letterbox;

/// A driver reset takes seconds, and no adapter can be opened during it.
const RECOVERY_PAUSE: Duration = Duration::from_millis(500);
const RECOVERY_TRIES: u32 = 20;

/// The scene advances once a frame, or when this much time has passed without one.
const MAX_TIME_TO_ADVANCE: Duration = Duration::from_millis(50);

/// The most different warnings that are printed. A fault that repeats every frame is printed once.
const MAX_PRINTED_WARNINGS: usize = 100;

#[derive(Clone, Debug)]
pub(super) struct Settings {
    pub title: String,
    pub screen_size: UVec2,
    pub camera: Camera,
    pub updates_per_second: u32,
    pub vsync: bool,
    pub has_whole_scale: bool,
    pub profiler_key: Option<KeyCode>,
}

pub(super) fn run(settings: Settings, scene: Scene, app: &mut impl App) -> Result<(), RenderError> {
    if settings.screen_size.min_element() == 0 {
        return Err(RenderError::window(format!(
            "the screen size {} has no area",
            settings.screen_size
        )));
    }
    let event_loop = EventLoop::new().map_err(|error| {
        let advice = "Run it on a desktop. On Linux, DISPLAY or WAYLAND_DISPLAY must name one, and X11 \
                      needs the packages libx11-xcb1, libxcursor1, libxi6 and libxkbcommon-x11-0.";
        match error {
            winit::error::EventLoopError::Os(_) | winit::error::EventLoopError::NotSupported(_) => {
                RenderError::window(format!("no display could be opened.\n{advice}"))
            }
            other => RenderError::window(other),
        }
    })?;
    let mut runner = Runner { settings, scene: Some(scene), app, running: None, result: Ok(()) };
    event_loop.run_app(&mut runner).map_err(RenderError::window)?;
    runner.result
}

struct Runner<'a, A> {
    settings: Settings,
    /// The scene waits here until the window opens.
    scene: Option<Scene>,
    app: &'a mut A,
    running: Option<Running>,
    result: Result<(), RenderError>,
}

struct Running {
    /// `None` while it is being replaced.
    display: Option<Display>,
    stage: Stage,
    instance: wgpu::Instance,
    vsync: bool,
    /// In physical pixels.
    size: UVec2,
    occluded: bool,
    last_update: Instant,
    /// The earliest time for the next frame. Without it, skipped frames would spin.
    next_frame: Instant,
    /// The shortest time between frames, for drivers whose vsync does not block.
    frame_pause: Duration,
    /// Losses and failed openings since a frame was last shown.
    failures: u32,
    /// Time that has passed since the scene last advanced.
    time_to_advance: Duration,
    printed: Vec<String>,
}

impl<A: App> ApplicationHandler for Runner<'_, A> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(scene) = self.scene.take() {
            let opened = Running::open(event_loop, &self.settings, scene);
            let result = opened.map(|running| self.running = Some(running));
            self.stop_on_error(event_loop, result);
        }
    }

    fn window_event(
        &mut self,
        event_loop: &ActiveEventLoop,
        _: winit::window::WindowId,
        event: WindowEvent,
    ) {
        let Some(running) = &mut self.running else { return };
        running.stage.input.handle(&event);
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            // A change of scale factor arrives as a resize too.
            WindowEvent::Resized(size) => running.resize(UVec2::new(size.width, size.height)),
            WindowEvent::Occluded(occluded) => running.occluded = occluded,
            WindowEvent::RedrawRequested => {
                running.update(self.app);
                let result = running.frame(self.app);
                self.stop_on_error(event_loop, result);
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(running) = &mut self.running else { return };
        // A hidden window may get no redraws, and its game must go on.
        running.update(self.app);
        if running.stage.exiting {
            return event_loop.exit();
        }
        let now = Instant::now();
        let next_step = now + running.stage.clock.step();
        if now >= running.next_frame {
            running.stage.window.request_redraw();
            event_loop.set_control_flow(ControlFlow::WaitUntil(next_step));
        } else {
            event_loop.set_control_flow(ControlFlow::WaitUntil(next_step.min(running.next_frame)));
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the connection to the display still exists.
        if let Some(mut running) = self.running.take() {
            self.app.on_exit(&mut running.stage);
        }
    }
}

impl<A> Runner<'_, A> {
    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result<(), RenderError>) {
        if result.is_err() {
            (self.result, self.running) = (result, None);
            event_loop.exit();
        }
    }
}

impl Running {
    fn open(
        event_loop: &ActiveEventLoop,
        settings: &Settings,
        scene: Scene,
    ) -> Result<Self, RenderError> {
        let screen_size = settings.screen_size.as_vec2();
        let monitor =
            event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let room = monitor.map(|monitor| monitor.size().to_logical::<f32>(monitor.scale_factor()));
        let fit =
            room.map_or(1.0, |room| (room.width / screen_size.x).min(room.height / screen_size.y));
        let scale = match fit {
            _ if fit > 0.0 && fit < 1.0 => fit * 0.9,
            _ if settings.has_whole_scale => (fit * 0.75).floor().max(1.0),
            _ => 1.0,
        };
        let logical = (screen_size * scale).max(glam::Vec2::ONE);
        let attributes = winit::window::Window::default_attributes()
            .with_title(&settings.title)
            .with_inner_size(LogicalSize::new(logical.x, logical.y));
        let window = Arc::new(event_loop.create_window(attributes).map_err(RenderError::window)?);
        let handle = Box::new(event_loop.owned_display_handle());
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(handle));
        let (display, renderer) = Display::open(&instance, &window, settings.vsync)?;

        let size = window.inner_size();
        let stage = Stage {
            scene,
            camera: settings.camera.clone(),
            extra_cameras: Vec::new(),
            overlay: None,
            splits: Vec::new(),
            input: Input::new(Letterbox::fit(screen_size, settings.screen_size, false)),
            screen_size,
            has_whole_scale: settings.has_whole_scale,
            clock: Clock::new(settings.updates_per_second),
            steps: 0,
            frames: 0,
            stats: Default::default(),
            window,
            renderer,
            format: display.format(),
            profiler: Profiler::new(settings.profiler_key),
            exiting: false,
        };
        let mut running = Self {
            display: Some(display),
            stage,
            instance,
            vsync: settings.vsync,
            size: UVec2::ZERO,
            occluded: false,
            last_update: Instant::now(),
            next_frame: Instant::now(),
            frame_pause: if settings.vsync { Duration::from_millis(2) } else { Duration::ZERO },
            failures: 0,
            time_to_advance: Duration::ZERO,
            printed: Vec::new(),
        };
        running.resize(UVec2::new(size.width, size.height));
        Ok(running)
    }

    fn resize(&mut self, size: UVec2) {
        self.size = size;
        if size.min_element() > 0 {
            self.stage.input.letterbox =
                Letterbox::fit(self.stage.screen_size, size, self.stage.has_whole_scale);
        }
    }

    fn update(&mut self, app: &mut impl App) {
        let now = Instant::now();
        self.time_to_advance +=
            self.stage.clock.advance(now - std::mem::replace(&mut self.last_update, now));
        while !self.stage.exiting && self.stage.clock.take_step() {
            let started = Instant::now();
            self.stage.scenes().for_each(sync::begin_update);
            app.update(&mut self.stage);
            self.stage.scenes().for_each(sync::end_update);
            self.stage.profiler.add_application_time(started);
            self.stage.profiler.take_input(&self.stage.input);
            self.stage.input.end_step();
            self.stage.steps += 1;
            // Warnings are printed after the update, so that the application can take them first.
            let overlay = self.stage.overlay.as_mut().map(|(scene, _)| scene.take_warnings());
            for warning in
                self.stage.scene.take_warnings().into_iter().chain(overlay.unwrap_or_default())
            {
                self.print_once(warning.to_string());
            }
        }
        if self.time_to_advance > MAX_TIME_TO_ADVANCE {
            self.stage.advance(std::mem::take(&mut self.time_to_advance).as_secs_f32());
        }
    }

    fn frame(&mut self, app: &mut impl App) -> Result<(), RenderError> {
        let started = Instant::now();
        if self.stage.exiting || self.display.is_none() && started < self.next_frame {
            return Ok(());
        }
        let pause = match self.show(app)? {
            Outcome::Shown(stats) => {
                (self.stage.stats, self.failures) = (stats, 0);
                self.stage.frames += 1;
                self.frame_pause
            }
            Outcome::Skipped => Duration::from_millis(15),
            Outcome::Lost(cause) if self.failures >= RECOVERY_TRIES => {
                return Err(RenderError::device(cause));
            }
            Outcome::Lost(cause) => {
                self.print_once(format!("going on with a new device: {cause}"));
                // A window can have only one surface at a time, so the old one goes first.
                self.display = None;
                self.failures += 1;
                if self.failures == 1 { Duration::ZERO } else { RECOVERY_PAUSE }
            }
        };
        self.next_frame = started + pause;
        Ok(())
    }

    fn show(&mut self, app: &mut impl App) -> Result<Outcome, RenderError> {
        if self.occluded {
            return Ok(Outcome::Skipped);
        }
        let display = match &mut self.display {
            Some(display) => display,
            None => match Display::open(&self.instance, &self.stage.window, self.vsync) {
                Ok((display, renderer)) => {
                    (self.stage.renderer, self.stage.format) = (renderer, display.format());
                    self.display.insert(display)
                }
                Err(error) => return Ok(Outcome::Lost(error.to_string())),
            },
        };
        let largest = UVec2::splat(display.device().limits().max_texture_dimension_2d);
        self.stage.advance(std::mem::take(&mut self.time_to_advance).as_secs_f32());
        let started = Instant::now();
        app.before_draw(&mut self.stage);
        self.stage.profiler.add_application_time(started);
        match display.show(&mut self.stage, self.size.min(largest)) {
            Err(error @ RenderError::Camera { .. }) => {
                self.print_once(format!("frames are skipped while {error}"));
                Ok(Outcome::Skipped)
            }
            outcome => outcome,
        }
    }

    fn print_once(&mut self, message: String) {
        if self.printed.len() < MAX_PRINTED_WARNINGS && !self.printed.contains(&message) {
            // Standard error may be closed.
            _ = writeln!(std::io::stderr(), "hitofude: {message}");
            self.printed.push(message);
        }
    }
}
