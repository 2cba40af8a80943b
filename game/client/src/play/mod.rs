//! The game in a window.

mod input;
mod pages;
mod session;

use std::time::Instant;

use hitofude::profile::Recording;
use hitofude::window::{App, KeyCode, Stage, Window};
use hitofude::{Node, NodeId, Scene};
use hitofude_assets::duel;
use hitofude_shooter_net::protocol::{ClientMessage, MAX_NAME};
use hitofude_shooter_net::{Event, Outcome};
use hitofude_shooter_sim::ricochet::Replay;

use self::pages::Choice;
use self::session::Session;
use crate::autopilot::Autopilot;
use crate::connection::Route;
use crate::controls::Controls;
use crate::lights::Lights;
use crate::standing::{is_over, standing};
use crate::tiller::Tiller;
use crate::ui::{Chat, Clipboard, Field, Menu, NetGraph};
use crate::view::{Art, Bout, SCREEN, View};
use crate::{Failure, Options, replays};

const MAX_ADDRESS: usize = 300;

/// The latest Ricochet match.
struct Latest {
    replay: Replay,
    is_saved: bool,
    /// What came of saving it.
    news: String,
}

struct Play {
    options: Options,
    session: Session,
    controls: Controls,
    tiller: Tiller,
    replay: Option<Latest>,
    autopilot: Option<Autopilot>,
    view: View,
    menu: Menu<Choice>,
    chat: Chat,
    graph: NetGraph,
    crosshair: NodeId,
    name: Field,
    address: Field,
    clipboard: Clipboard,
    /// Esc has opened the menu over a match.
    in_menu: bool,
    /// Whether the window has been told to take text, and to show its pointer.
    told: Option<[bool; 2]>,
    report: Option<String>,
    recording: Option<Recording>,
}

/// Plays until the window closes, and gives the score of a match that was under way.
pub fn run(options: Options) -> Result<Option<String>, Failure> {
    let (mut scene, mut art) = (Scene::new(), Art::default());
    let view = View::new(&mut scene, &mut art)?;
    let address = options.connect.as_ref().map(ToString::to_string).unwrap_or_default();
    let mut play = Play {
        graph: NetGraph::new(&mut scene, &mut art, view.world)?,
        chat: Chat::new(&mut scene, &mut art)?,
        menu: Menu::new(&mut scene, &mut art)?,
        crosshair: scene
            .add(scene.root(), Node::sprite(art.sprite(duel::CROSSHAIR)?).named("crosshair")),
        view,
        session: Session::default(),
        controls: Controls::default(),
        tiller: Tiller::default(),
        replay: None,
        autopilot: options
            .bots
            .then(|| Autopilot::new(options.seed.unwrap_or_else(|| fastrand::u64(..)))),
        name: Field::new(&options.name, MAX_NAME),
        address: Field::new(&address, MAX_ADDRESS),
        clipboard: Clipboard::default(),
        in_menu: false,
        told: None,
        report: None,
        recording: None,
        options,
    };
    let route = play.options.connect.clone().map(Route::Join);
    if let Some(route) = route.or(play.options.bots.then_some(Route::Solo)) {
        play.start(route);
    }
    Window::new("Santa shooter", SCREEN.as_uvec2()).run_app(scene, &mut play)?;
    if let Some((path, recording)) = play.options.profile.zip(play.recording) {
        recording.save_json(path)?;
    }
    Ok(play.report)
}

impl Play {
    fn start(&mut self, route: Route) {
        self.options.name = self.name.text().to_owned();
        self.replay = None;
        self.session.start(route, self.options.clone());
    }

    fn exchange(&mut self, scene: &mut Scene, now: Instant) {
        if let Some((autopilot, client)) = self.autopilot.as_mut().zip(self.session.client_mut()) {
            autopilot.steer(client);
        }
        let events = self.session.exchange(now, |frame| match &mut self.autopilot {
            Some(autopilot) => autopilot.decide(frame),
            None => self.controls.decide(frame),
        });
        for event in events {
            match (event, self.session.client()) {
                (Event::Hit(hit), _) => self.view.hit(scene, &hit),
                (Event::Chat(seat, text), Some(client)) => {
                    self.chat.hear(now, client.roster(), seat, &text)
                }
                (Event::Ended(outcome, replay), _) => self.conclude(now, outcome, *replay),
                (Event::ChatRateLimited, _) => {
                    self.chat.note(now, "Not sent: you are chatting too fast.")
                }
                (Event::Welcomed { resumed: true, .. }, _) => self.chat.note(now, "You are back."),
                _ => {}
            }
        }
    }

    fn conclude(&mut self, now: Instant, outcome: Outcome, replay: Replay) {
        if let Err(trouble) = replays::conclude(outcome, &replay, &self.options) {
            eprintln!("shooter: {trouble}");
            self.chat.note(now, &trouble.to_string());
            self.session.trouble = (outcome != Outcome::Finished).then(|| trouble.to_string());
        }
        self.tiller = Tiller::default();
        if replays::has_begun(&replay) {
            self.replay = Some(Latest { replay, is_saved: false, news: String::new() });
        }
    }

    fn leave(&mut self) {
        if let Some(Err(error)) =
            self.session.client().map(|it| replays::record_unfinished(it, &self.options))
        {
            eprintln!("shooter: {error}");
        }
        self.replay = None;
        self.session.stop();
    }

    fn save_replay(&mut self, now: Instant) {
        if let Some(Latest { replay, is_saved: is_saved @ false, news }) = &mut self.replay {
            let kept = replays::keep(replay, &self.options, "match");
            *is_saved = kept.is_ok();
            *news = kept.map_or_else(
                |error| error.to_string(),
                |path| format!("Saved as {}", path.display()),
            );
            eprintln!("shooter: {news}");
            self.chat.note(now, news);
        }
    }
}

impl App for Play {
    fn update(&mut self, stage: &mut Stage) {
        let now = Instant::now();
        if self.options.profile.is_some() {
            stage.start_recording();
        }
        let lights = self.options.lights.get_or_insert_with(|| Lights::default_for(stage.device()));
        stage.camera.set_light_quality(lights.quality());
        self.take_input(stage, now);
        self.exchange(&mut stage.scene, now);
        let composition = stage.input.composition();
        let page = pages::page(self, composition);
        self.menu.show(&mut stage.scene, page, now);
        let is_over = self.session.client().is_some_and(is_over);
        if self.autopilot.is_some() && is_over && stage.steps().is_multiple_of(300) {
            self.session.send_message(now, &ClientMessage::Rematch);
        }
        if Some(stage.steps() + 1) == self.options.frames.map(u64::from) {
            stage.exit();
        }
    }

    fn before_draw(&mut self, stage: &mut Stage) {
        // A tick may have fallen due since the update, and the frame must not wait for it.
        let now = Instant::now();
        self.exchange(&mut stage.scene, now);
        let (scene, input, client) = (&mut stage.scene, &stage.input, self.session.client());
        let frame = client.and_then(|client| client.frame(now));
        let scoreboard = input.key_down(KeyCode::Tab) && !self.menu.is_modal();
        self.view.show(scene, frame.as_ref().zip(client.map(|it| it.roster())), scoreboard);
        self.view.show_bout(scene, client.and_then(Bout::of_client).as_ref());
        self.chat.show(scene, now, client.map(|it| it.roster()), input.composition());
        self.graph.show(scene, now, client, frame.as_ref());
        let aim = input
            .pointer()
            .filter(|_| frame.is_some() && !self.menu.is_open() && self.autopilot.is_none());
        scene
            .node_mut(self.crosshair)
            .set_visible(aim.is_some())
            .set_position(aim.unwrap_or_default());
        self.tell_window(stage, aim.is_some());
    }

    fn on_exit(&mut self, stage: &mut Stage) {
        self.recording = stage.stop_recording();
        self.report = self.session.client().and_then(standing);
        self.leave();
    }
}
