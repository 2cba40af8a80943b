//! The interactive game, in a window.

mod connection_flow;
mod input;
mod last_replay;
mod pages;

use std::io::Write;
use std::time::Instant;

use hitofude::window::{App, KeyCode, Stage, Window};
use hitofude::{Node, NodeId, Scene};
use hitofude_assets::duel;
use hitofude_shooter_net::protocol::{ClientMessage, MAX_NAME};
use hitofude_shooter_net::{Event, Outcome};
use hitofude_shooter_sim::ricochet::Replay;

use self::connection_flow::ConnectionFlow;
use self::last_replay::LastReplay;
use self::pages::{Choice, PageContext};
use crate::autopilot::Autopilot;
use crate::connection::ServerChoice;
use crate::controls::{SantaControls, ShipControls};
use crate::error::BoxError;
use crate::lights::LightSetting;
use crate::options::Options;
use crate::replays;
use crate::score::{is_over, score_summary};
use crate::ui::{Chat, Clipboard, Menu, NetGraph, TextField};
use crate::view::{Art, RicochetFrame, SCREEN, View};

const MAX_ADDRESS: usize = 300;

/// A window that has had no frame after this many updates is taken to be hidden.
const HIDDEN_STEPS: u64 = 60;

struct GameApp {
    options: Options,
    /// The server that the command line names, until the game has started to connect.
    first_server: Option<ServerChoice>,
    flow: ConnectionFlow,
    controls: SantaControls,
    ship_controls: ShipControls,
    last_replay: Option<LastReplay>,
    autopilot: Option<Autopilot>,
    view: View,
    menu: Menu<Choice>,
    chat: Chat,
    graph: NetGraph,
    crosshair: NodeId,
    name: TextField,
    address: TextField,
    clipboard: Clipboard,
    /// Whether Esc has opened the menu over a match.
    in_menu: bool,
    /// Whether the player was typing and whether he was aiming when the window's input method and
    /// pointer were last set up. They are set up again only when this changes.
    window_state: Option<[bool; 2]>,
    /// Whether the profile was saved as the window closed.
    saved: Result<(), hitofude::Error>,
}

/// Plays until the window closes. Prints the score if a match was under way at that point.
pub fn run(options: Options) -> Result<(), BoxError> {
    let (mut scene, mut art) = (Scene::new(), Art::default());
    let view = View::new(&mut scene, &mut art)?;
    let address = options.connect.as_ref().map(ToString::to_string).unwrap_or_default();
    let joined = options.connect.clone().map(ServerChoice::Join);
    let mut play = GameApp {
        first_server: joined.or(options.bots.then_some(ServerChoice::Solo)),
        graph: NetGraph::new(&mut scene, &mut art, view.world)?,
        chat: Chat::new(&mut scene, &mut art)?,
        menu: Menu::new(&mut scene, &mut art)?,
        crosshair: scene
            .add(scene.root(), Node::sprite(art.sprite(duel::CROSSHAIR)?).named("crosshair")),
        view,
        flow: ConnectionFlow::default(),
        controls: SantaControls::default(),
        ship_controls: ShipControls::default(),
        last_replay: None,
        autopilot: options
            .bots
            .then(|| Autopilot::new(options.seed.unwrap_or_else(|| fastrand::u64(..)))),
        name: TextField::new(&options.name, MAX_NAME),
        address: TextField::new(&address, MAX_ADDRESS),
        clipboard: Clipboard::default(),
        in_menu: false,
        window_state: None,
        saved: Ok(()),
        options,
    };
    Window::new("Santa shooter", SCREEN.as_uvec2()).run_app(scene, &mut play)?;
    Ok(play.saved?)
}

impl GameApp {
    fn start(&mut self, server_choice: ServerChoice) {
        self.options.name = self.name.text().to_owned();
        self.last_replay = None;
        self.flow.start(server_choice, self.options.clone());
    }

    fn update_network(&mut self, scene: &mut Scene, now: Instant) {
        if let Some((autopilot, client)) = self.autopilot.as_mut().zip(self.flow.client_mut()) {
            autopilot.control_ship(client);
        }
        let events = self.flow.update_network(now, |frame| match &mut self.autopilot {
            Some(autopilot) => autopilot.decide(frame),
            None => self.controls.decide(frame),
        });
        for event in events {
            match (event, self.flow.client()) {
                (Event::Hit(hit), _) => self.view.hit(scene, &hit),
                (Event::Chat(seat, text), Some(client)) => {
                    self.chat.add_message(now, client.roster(), seat, &text)
                }
                (Event::Ended(outcome, replay), _) => self.handle_match_end(now, outcome, *replay),
                (Event::ChatRateLimited, _) => {
                    self.chat.add_notice(now, "Not sent: you are chatting too fast.")
                }
                (Event::Welcomed { resumed: true, .. }, _) => {
                    self.chat.add_notice(now, "You are back.")
                }
                _ => {}
            }
        }
    }

    fn handle_match_end(&mut self, now: Instant, outcome: Outcome, replay: Replay) {
        if let Err(error_message) = replays::handle_match_end(outcome, &replay, &self.options) {
            eprintln!("shooter: {error_message}");
            self.chat.add_notice(now, &error_message.to_string());
            self.flow.error_message =
                (outcome != Outcome::Finished).then(|| error_message.to_string());
        }
        self.ship_controls = ShipControls::default();
        if replays::has_begun(&replay) {
            self.last_replay =
                Some(LastReplay { replay, is_saved: false, save_message: String::new() });
        }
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

    fn save_replay(&mut self, now: Instant) {
        if let Some(LastReplay { replay, is_saved: is_saved @ false, save_message }) =
            &mut self.last_replay
        {
            let saved = replays::save_in_state_folder(replay, &self.options, "match");
            *is_saved = saved.is_ok();
            *save_message = saved.map_or_else(
                |error| error.to_string(),
                |path| format!("Saved as {}", path.display()),
            );
            eprintln!("shooter: {save_message}");
            self.chat.add_notice(now, save_message);
        }
    }
}

impl App for GameApp {
    fn update(&mut self, stage: &mut Stage) {
        let now = Instant::now();
        if self.options.profile.is_some() {
            stage.start_recording();
        }
        // The first frame compiles the shaders, which can take longer than a server waits.
        let is_ready = stage.frames() > 0 || stage.steps() >= HIDDEN_STEPS;
        if let Some(server_choice) = self.first_server.take_if(|_| is_ready) {
            self.start(server_choice);
        }
        let lights =
            self.options.lights.get_or_insert_with(|| LightSetting::default_for(stage.device()));
        stage.camera.set_light_quality(lights.quality());
        self.handle_input(stage, now);
        self.update_network(&mut stage.scene, now);
        let page = pages::page(&PageContext {
            flow: &self.flow,
            options: &self.options,
            last_replay: self.last_replay.as_ref(),
            name: &self.name,
            address: &self.address,
            composition: stage.input.composition(),
            selected: self.menu.selected(),
            in_menu: self.in_menu,
        });
        self.menu.show(&mut stage.scene, page, now);
        let is_over = self.flow.client().is_some_and(is_over);
        if self.autopilot.is_some() && is_over && stage.steps().is_multiple_of(300) {
            self.flow.send_message(now, &ClientMessage::Rematch);
        }
        if Some(stage.steps() + 1) == self.options.frames.map(u64::from) {
            stage.exit();
        }
    }

    fn before_draw(&mut self, stage: &mut Stage) {
        // A tick may have become due since `update`. Run it now, or this frame would show a stale
        // one.
        let now = Instant::now();
        self.update_network(&mut stage.scene, now);
        let (scene, input, client) = (&mut stage.scene, &stage.input, self.flow.client());
        let frame = client.and_then(|client| client.frame(now));
        let scoreboard = input.key_down(KeyCode::Tab) && !self.menu.is_modal();
        self.view.show(scene, frame.as_ref().zip(client.map(|it| it.roster())), scoreboard);
        self.view.show_ricochet(scene, client.and_then(RicochetFrame::from_client).as_ref());
        self.chat.show(scene, now, client.map(|it| it.roster()), input.composition());
        self.graph.show(scene, now, client, frame.as_ref());
        let aim = input
            .pointer()
            .filter(|_| frame.is_some() && !self.menu.is_open() && self.autopilot.is_none());
        scene
            .node_mut(self.crosshair)
            .set_visible(aim.is_some())
            .set_position(aim.unwrap_or_default());
        self.update_ime_and_cursor(stage, aim.is_some());
    }

    /// After Cmd+Q on macOS, nothing runs after this.
    fn on_exit(&mut self, stage: &mut Stage) {
        if let Some((path, recording)) = self.options.profile.as_ref().zip(stage.stop_recording()) {
            self.saved = recording.save_json(path);
        }
        if let Some(score) = self.flow.client().and_then(score_summary) {
            _ = writeln!(std::io::stdout(), "{score}");
        }
        self.leave();
    }
}
