//! The interactive game, in a window.

mod choice;
mod choices;
mod connection_flow;
mod input;
mod last_replay;
mod match_events;
mod pages;
mod settings_pages;

use std::io::Write;
use std::time::{Duration, Instant};

use hitofude::window::{App, Stage, Window};
use hitofude::winit::event::WindowEvent;
use hitofude::{Image, Node, NodeId, Scene};
use hitofude_assets::duel;
use hitofude_shooter_net::protocol::{ClientMessage, MAX_NAME};

use self::choice::{Choice, Submenu};
use self::connection_flow::ConnectionFlow;
use self::last_replay::LastReplay;
use self::pages::PageContext;
use crate::audio::{Audio, Cues, Track};
use crate::autopilot::Autopilot;
use crate::connection::ServerChoice;
use crate::controls::{Navigator, SantaControls, ShipControls};
use crate::error::BoxError;
use crate::lights::LightSetting;
use crate::options::Options;
use crate::replays;
use crate::score::{is_over, score_summary};
use crate::settings::{Settings, SettingsFile};
use crate::ui::{Chat, Clipboard, Menu, NetGraph, Page, ScreenKeyboard, TextField};
use crate::view::{Art, Hints, RicochetFrame, SCREEN, View, screen_layer};

const MAX_ADDRESS: usize = 300;

/// A window that has had no frame after this many updates is taken to be hidden.
const HIDDEN_STEPS: u64 = 60;

struct GameApp {
    options: Options,
    settings: Settings,
    /// The settings as they last were in the file, or as the flags left them. Only a change is saved.
    saved_settings: Settings,
    settings_file: SettingsFile,
    audio: Audio,
    cues: Cues,
    /// The server that the command line names, until the game has started to connect.
    first_server: Option<ServerChoice>,
    flow: ConnectionFlow,
    controls: SantaControls,
    ship_controls: ShipControls,
    last_replay: Option<LastReplay>,
    autopilot: Option<Autopilot>,
    view: View,
    menu: Menu<Choice>,
    submenu: Option<Submenu>,
    navigator: Navigator,
    keyboard: ScreenKeyboard,
    chat: Chat,
    graph: NetGraph,
    crosshair: NodeId,
    name: TextField,
    address: TextField,
    clipboard: Clipboard,
    /// Whether Esc has opened the menu over a match.
    /// The settings that the game started with, before the flags were applied.
    unflagged: Settings,
    in_menu: bool,
    shows_scores: bool,
    /// Whether the last device that the player used is a gamepad.
    uses_pad: bool,
    /// Whether the player was typing and whether the pointer was hidden when the window's input method and
    /// pointer were last set up. They are set up again only when this changes.
    window_state: Option<[bool; 2]>,
    /// The art, until the first update sends it to the GPU. Otherwise a match's first frame would have to.
    unsent_images: Vec<Image>,
    /// Whether the profile was saved as the window closed.
    saved: Result<(), hitofude::Error>,
}

/// Plays until the window closes. Prints the score if a match was under way at that point.
pub fn run(options: Options) -> Result<(), BoxError> {
    let (mut scene, mut art) = (Scene::new(), Art::default());
    let view = View::new(&mut scene, &mut art)?;
    let (settings_file, settings) = SettingsFile::open(&options.state_folder());
    settings_file.error.iter().for_each(|error| eprintln!("shooter: {error}"));
    let (unflagged, mut settings) = (settings.clone(), options.applied_to(settings));
    let (name, address) =
        (TextField::new(&settings.name, MAX_NAME), TextField::new(&settings.address, MAX_ADDRESS));
    (settings.name, settings.address) = (name.text().to_owned(), address.text().to_owned());
    let joined = options.connect.clone().map(ServerChoice::Join);
    let window =
        Window::new("Santa shooter", SCREEN.as_uvec2()).with_fullscreen(settings.fullscreen);
    let mut play = GameApp {
        first_server: joined.or(options.bots.then_some(ServerChoice::Solo)),
        graph: NetGraph::new(&mut scene, &mut art, view.world)?,
        chat: Chat::new(&mut scene, &mut art)?,
        menu: Menu::new(&mut scene, &mut art)?,
        keyboard: ScreenKeyboard::new(&mut scene, &mut art)?,
        crosshair: {
            let layer = screen_layer(&mut scene, "crosshair");
            scene.add(layer, Node::sprite(art.sprite(duel::CROSSHAIR)?))
        },
        view,
        saved_settings: settings.clone(),
        unflagged,
        settings,
        settings_file,
        audio: Audio::start(),
        cues: Cues::default(),
        flow: ConnectionFlow::default(),
        controls: SantaControls::default(),
        ship_controls: ShipControls::default(),
        last_replay: None,
        autopilot: options
            .bots
            .then(|| Autopilot::new(options.seed.unwrap_or_else(|| fastrand::u64(..)))),
        submenu: None,
        navigator: Navigator::default(),
        name,
        address,
        clipboard: Clipboard::default(),
        in_menu: false,
        shows_scores: false,
        uses_pad: false,
        window_state: None,
        saved: Ok(()),
        unsent_images: art.into_images(),
        options,
    };
    window.run_app(scene, &mut play)?;
    Ok(play.saved?)
}

impl GameApp {
    fn start(&mut self, server_choice: ServerChoice) {
        self.save_settings();
        self.last_replay = None;
        self.flow.start(server_choice, self.options.clone(), self.settings.clone());
    }

    fn leave(&mut self) {
        if let Some(Err(error)) =
            self.flow.client().map(|it| replays::record_unfinished(it, &self.options))
        {
            eprintln!("shooter: {error}");
        }
        self.last_replay = None;
        self.flow.stop();
    }

    fn save_settings(&mut self) {
        (self.settings.name, self.settings.address) =
            (self.name.text().to_owned(), self.address.text().to_owned());
        if self.settings != self.saved_settings {
            self.settings_file.save(&self.options.taken_from(&self.settings, &self.unflagged));
            self.saved_settings.clone_from(&self.settings);
        }
    }

    fn lights(&self, stage: &Stage) -> LightSetting {
        self.settings.lights.unwrap_or_else(|| LightSetting::default_for(stage.device()))
    }

    fn apply_volumes(&mut self) {
        let track =
            if self.flow.is_playing() && !self.is_paused() { Track::Match } else { Track::Menu };
        self.audio.set(track, self.settings.volumes());
    }

    fn is_paused(&self) -> bool {
        self.in_menu && self.flow.is_solo()
    }

    fn apply_settings(&mut self, stage: &mut Stage) {
        let quality = self.lights(stage).quality();
        stage.camera.set_light_quality(quality);
        self.view.shakes = self.settings.shake && !self.is_paused();
        self.view.hints =
            if self.uses_pad { Hints::for_gamepad() } else { Hints::for_keys(&self.settings.keys) };
        self.flow
            .client_mut()
            .into_iter()
            .for_each(|it| it.set_sync_mode(self.settings.sync_mode()));
        self.apply_volumes();
    }

    fn page(&self, stage: &Stage) -> Option<Page<Choice>> {
        match self.submenu {
            Some(Submenu::Settings) => {
                let silence =
                    self.audio.failure().map(|cause| format!("There is no sound: {cause}."));
                let message = self.settings_file.error.clone().or(silence).unwrap_or_default();
                Some(settings_pages::settings(&self.settings, self.lights(stage), &message))
            }
            Some(Submenu::Keys(awaited)) => {
                Some(settings_pages::keys(&self.settings.keys, awaited))
            }
            None => pages::page(&PageContext {
                flow: &self.flow,
                settings: &self.settings,
                settings_error: self.settings_file.error.as_deref(),
                uses_pad: self.uses_pad,
                last_replay: self.last_replay.as_ref(),
                name: &self.name,
                address: &self.address,
                composition: stage.input.composition(),
                selected: self.menu.selected(),
                in_menu: self.in_menu,
            }),
        }
    }
}

impl App for GameApp {
    fn update(&mut self, stage: &mut Stage) {
        let now = Instant::now();
        if self.options.profile.is_some() {
            stage.start_recording();
        }
        if !self.unsent_images.is_empty() {
            // If the device has no room for them, the frames that show them say so.
            _ = stage.renderer.preload(&std::mem::take(&mut self.unsent_images), Duration::MAX);
        }
        // The first frame compiles the shaders, which can take longer than a server waits.
        let is_ready = stage.frames() > 0 || stage.steps() >= HIDDEN_STEPS;
        if let Some(server_choice) = self.first_server.take_if(|_| is_ready) {
            self.start(server_choice);
        }
        self.handle_input(stage, now);
        self.apply_settings(stage);
        self.flow.connection().into_iter().for_each(|it| it.set_paused(self.is_paused()));
        stage.scene.set_speed(if self.is_paused() { 0.0 } else { 1.0 });
        self.update_network(&mut stage.scene, now);
        self.cues.update(self.flow.client(), self.flow.frame().as_ref(), |effect, pan| {
            self.audio.play(effect, pan)
        });
        let page = self.page(stage);
        self.menu.show(&mut stage.scene, page, now);
        let is_over = self.flow.client().is_some_and(is_over);
        if self.autopilot.is_some() && is_over && stage.steps().is_multiple_of(300) {
            self.flow.send_message(&ClientMessage::Rematch);
        }
        if Some(stage.steps() + 1) == self.options.frames.map(u64::from) {
            stage.exit();
        }
    }

    fn on_event(&mut self, _: &mut Stage, event: &WindowEvent) -> bool {
        self.handle_event(event)
    }

    fn before_draw(&mut self, stage: &mut Stage) {
        // A tick may have become due since `update`. Run it now, or this frame would show a stale
        // one.
        let now = Instant::now();
        self.update_network(&mut stage.scene, now);
        let (scene, client, frame) = (&mut stage.scene, self.flow.client(), self.flow.frame());
        let (roster, composition) = (client.map(|it| it.roster()), stage.input.composition());
        self.view.show(scene, &mut stage.camera, frame.as_ref().zip(roster), self.shows_scores);
        self.view.show_ricochet(scene, client.and_then(RicochetFrame::from_client).as_ref());
        self.chat.show(scene, now, roster, composition);
        self.graph.show(scene, now, client, frame.as_ref());
        let field = match self.menu.selected() {
            Some(Choice::Name) => Some(self.name.shown(Some(""))),
            Some(Choice::Address) => Some(self.address.shown(Some(""))),
            _ => self.chat.draft(""),
        };
        self.keyboard.show(scene, field);
        let aim = frame
            .filter(|_| !self.menu.is_open() && self.autopilot.is_none())
            .and_then(|it| self.controls.crosshair(&it));
        scene
            .node_mut(self.crosshair)
            .set_visible(aim.is_some())
            .set_position(aim.unwrap_or_default());
        // While the player aims, the crosshair replaces the system's pointer.
        self.update_ime_and_cursor(stage, aim.is_some() || self.uses_pad);
    }

    /// After Cmd+Q on macOS, nothing runs after this.
    fn on_exit(&mut self, stage: &mut Stage) {
        if let Some(recording) = stage.stop_recording() {
            self.saved = self.options.save_profile(&recording);
        }
        if let Some(score) = self.flow.client().and_then(score_summary) {
            _ = writeln!(std::io::stdout(), "{score}");
        }
        self.leave();
        self.save_settings();
    }
}
