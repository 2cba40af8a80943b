//! The event loop: it opens the window, and passes events on to it.

use std::sync::Arc;
use std::time::Duration;

use hitofude_scene::Scene;
use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Fullscreen, Icon, WindowAttributes, WindowId};

use super::display::{Display, Opening};
use super::nudger::Nudger;
use super::running::Running;
use super::settings::Settings;
use super::{App, Stage, platform};
use crate::RenderError;

/// How often a browser is asked whether the device has opened.
const OPENING_PAUSE: Duration = Duration::from_millis(10);

pub(super) fn run(settings: Settings, scene: Scene, app: &mut dyn App) -> Result<(), RenderError> {
    platform::start();
    let event_loop = event_loop(&settings).inspect_err(platform::show_error)?;
    let nudger = cfg!(windows).then(|| {
        let (proxy, rate) = (event_loop.create_proxy(), settings.updates_per_second.min(250));
        Nudger::start(Duration::from_secs(1) / rate, move || _ = proxy.send_event(()))
    });
    let mut runner = Runner { app, state: State::Waiting(Box::new((settings, scene))), nudger };
    event_loop.run_app(&mut runner).map_err(RenderError::window)?;
    if let State::Failed(error) = runner.state { Err(error) } else { Ok(()) }
}

fn event_loop(settings: &Settings) -> Result<EventLoop<()>, RenderError> {
    if settings.design_size.min_element() == 0 {
        return Err(RenderError::window(format!(
            "the screen size {} has no area",
            settings.design_size
        )));
    }
    EventLoop::new().map_err(|error| {
        let advice = "Run it on a desktop. On Linux, DISPLAY or WAYLAND_DISPLAY must name one, and X11 \
                      needs the packages libx11-xcb1, libxcursor1, libxi6 and libxkbcommon-x11-0.";
        match error {
            winit::error::EventLoopError::Os(_) | winit::error::EventLoopError::NotSupported(_) => {
                RenderError::window(format!("no display could be opened.\n{advice}"))
            }
            other => RenderError::window(other),
        }
    })
}

struct Runner<'a> {
    app: &'a mut dyn App,
    state: State,
    nudger: Option<Nudger>,
}

enum State {
    Waiting(Box<(Settings, Scene)>),
    /// The window is there, but not yet its device.
    Opening(Box<(Settings, Scene)>, Arc<winit::window::Window>, wgpu::Instance, Opening),
    Running(Box<Running>),
    Closed,
    Failed(RenderError),
}

impl ApplicationHandler for Runner<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.open(event_loop);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let State::Running(running) = &mut self.state
            && let Err(error) = running.handle(&event, self.app)
        {
            self.fail(event_loop, error);
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let State::Running(running) = &mut self.state {
            self.app.on_device_event(&mut running.stage, &event);
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, (): ()) {
        self.nudger.iter().for_each(Nudger::note_nudge);
        self.turn(event_loop);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.nudger.iter().for_each(Nudger::note_turn);
        if matches!(self.state, State::Opening(..)) {
            self.open(event_loop);
        }
        self.turn(event_loop);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the connection to the display still exists.
        match std::mem::replace(&mut self.state, State::Closed) {
            State::Running(mut running) => self.app.on_exit(&mut running.stage),
            failed @ State::Failed(_) => self.state = failed,
            _ => {}
        }
    }
}

impl Runner<'_> {
    /// Goes as far towards running as it can now.
    fn open(&mut self, event_loop: &ActiveEventLoop) {
        match std::mem::replace(&mut self.state, State::Closed) {
            State::Waiting(given) => match event_loop
                .create_window(attributes(event_loop, &given.0))
            {
                Ok(window) => {
                    let (window, handle) =
                        (Arc::new(window), Box::new(event_loop.owned_display_handle()));
                    let instance = wgpu::Instance::new(
                        wgpu::InstanceDescriptor::new_with_display_handle_from_env(handle),
                    );
                    let opening = Box::pin(Display::open(instance.clone(), Arc::clone(&window)));
                    self.state = State::Opening(given, window, instance, opening);
                    self.open(event_loop);
                }
                Err(error) => self.fail(event_loop, RenderError::window(error)),
            },
            State::Opening(given, window, instance, mut opening) => {
                match platform::poll(opening.as_mut()) {
                    Some(Ok((display, renderer))) => {
                        let mut stage = Stage::new(*given, window, renderer, display.format());
                        self.app.on_start(&mut stage);
                        stage.fit_screen();
                        self.state =
                            State::Running(Box::new(Running::new(stage, instance, display)));
                    }
                    Some(Err(error)) => self.fail(event_loop, error),
                    None => {
                        self.state = State::Opening(given, window, instance, opening);
                        event_loop.set_control_flow(ControlFlow::WaitUntil(
                            Instant::now() + OPENING_PAUSE,
                        ));
                    }
                }
            }
            other => self.state = other,
        }
    }

    fn turn(&mut self, event_loop: &ActiveEventLoop) {
        let State::Running(running) = &mut self.state else { return };
        let next_turn = running.turn(self.app);
        running.show_cursor(event_loop);
        match running.stage.exiting {
            true => event_loop.exit(),
            false => event_loop.set_control_flow(ControlFlow::WaitUntil(next_turn)),
        }
    }

    fn fail(&mut self, event_loop: &ActiveEventLoop, error: RenderError) {
        platform::show_error(&error);
        self.state = State::Failed(error);
        event_loop.exit();
    }
}

fn attributes(event_loop: &ActiveEventLoop, settings: &Settings) -> WindowAttributes {
    let size = settings.design_size.as_vec2();
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    let room = monitor.map(|monitor| monitor.size().to_logical::<f32>(monitor.scale_factor()));
    let fit = room.map_or(1.0, |room| (room.width / size.x).min(room.height / size.y));
    let scale = match fit {
        _ if fit > 0.0 && fit < 1.0 => fit * 0.9,
        _ if settings.has_whole_scale => (fit * 0.75).floor().max(1.0),
        _ => 1.0,
    };
    let logical = (size * scale).max(glam::Vec2::ONE);
    // A picture always has as many bytes as its size asks for, which is all that an icon checks.
    let icon = settings
        .icon
        .as_ref()
        .and_then(|it| Icon::from_rgba(it.rgba().to_vec(), it.size().x, it.size().y).ok());
    platform::place(
        WindowAttributes::default()
            .with_title(&settings.title)
            .with_inner_size(LogicalSize::new(logical.x, logical.y))
            .with_window_icon(icon)
            .with_fullscreen(settings.is_fullscreen.then_some(Fullscreen::Borderless(None))),
    )
}
