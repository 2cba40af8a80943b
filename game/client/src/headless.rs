//! `--screenshot`: a bot plays a match with no window, and the last frame is saved.

use std::path::Path;
use std::time::{Duration, Instant};

use hitofude::profile::Recording;
use hitofude::{Camera, Renderer, Scene, Target, wgpu};
use hitofude_shooter_net::protocol::ClientMessage;
use hitofude_shooter_net::{Client, Event, Outcome, Status};
use hitofude_shooter_server::{Settings as ServerSettings, SimulatedNetwork};
use hitofude_shooter_sim::{TICK_DURATION, TICKS_PER_SECOND};

use crate::autopilot::Autopilot;
use crate::connection::{Connection, ServerChoice};
use crate::error::BoxError;
use crate::lights::LightSetting;
use crate::options::Options;
use crate::replays;
use crate::score::{is_over, score_summary};
use crate::settings::Settings;
use crate::view::{Art, RicochetFrame, SCREEN, View};

/// How many frames the bot stays for after a round, so that the others get the result before it
/// leaves.
const LINGER_FRAMES: u32 = 2 * TICKS_PER_SECOND;

/// The bot gives up if it has found no opponent on a server within this time.
const MATCHMAKING_TIMEOUT: Duration = Duration::from_secs(60);

struct OffscreenGame {
    scene: Scene,
    camera: Camera,
    view: View,
    renderer: Renderer,
    /// The target of every frame except the screenshot.
    target_view: wgpu::TextureView,
    recording: Recording,
    /// The score when a match was last shown, to print at the end.
    score_summary: Option<String>,
}

/// Plays the match, saves its last frame at `path`, and returns the text to print.
pub fn run(options: &Options, path: &Path) -> Result<String, BoxError> {
    // The player's saved settings are not read, so that the same flags always give the same run.
    let (mut scene, settings) = (Scene::new(), options.applied_to(Settings::default()));
    let view = View::new(&mut scene, &mut Art::default())?;
    let mut renderer = Renderer::headless()?;
    renderer.set_timing(options.profile.is_some());
    // Nobody sees these frames, so they are small to spare a software rasteriser, unless they are
    // being profiled.
    let size = if options.profile.is_some() { SCREEN } else { SCREEN / 10.0 };
    let target_view = renderer.create_texture(size.as_uvec2())?.create_view(&Default::default());
    let lights = settings.lights.unwrap_or_else(|| LightSetting::default_for(renderer.device()));
    let camera = Camera::new(SCREEN).with_light_quality(lights.quality());
    let mut game = OffscreenGame {
        scene,
        camera,
        view,
        renderer,
        target_view,
        recording: Recording::new(),
        score_summary: None,
    };
    match &options.connect {
        Some(address) => {
            let mut connection =
                Connection::open(ServerChoice::Join(address.clone()), options, &settings)?;
            let played = play_online(&mut game, &mut connection, options);
            linger_after_desync(&mut connection);
            connection.close();
            played?;
            game.draw(options, true)?;
        }
        None => play_alone(&mut game, options, &settings)?,
    }
    let (picture, last) =
        game.renderer.capture(&mut game.scene, &game.camera, SCREEN.as_uvec2())?;
    picture.save_png(path)?;
    options.save_profile(&game.recording)?;
    Ok(format!(
        "{}\ndraw calls: {} (the most in any of {} frames)\nlast frame: {} nodes, {} quads, saved as {}",
        game.score_summary.as_deref().unwrap_or("no match was played"),
        game.recording.most_draw_calls().max(last.draw_calls),
        game.recording.frame_count(),
        game.scene.node_count(),
        last.quads_drawn,
        path.display(),
    ))
}

/// Plays against bots and draws every frame. The clock is simulated, so the same seed gives the
/// same match.
fn play_alone(
    game: &mut OffscreenGame,
    options: &Options,
    settings: &Settings,
) -> Result<(), BoxError> {
    let (seed, frames) = (options.seed.unwrap_or(1), options.frames.unwrap_or(600));
    let (mut network, mut autopilot) = (
        SimulatedNetwork::new(ServerSettings { seed, ..ServerSettings::default() })?,
        Autopilot::new(seed),
    );
    network.connect(&settings.name, options.link.conditions())?;
    network.players[0].client.set_sync_mode(settings.sync_mode());
    let (mut played, mut asked) = (0, false);
    while played < frames {
        // The simulated clock counts whole milliseconds, and these three frames average 1/60 s.
        network.run(Duration::from_millis([17, 17, 16][played as usize % 3]), |_, it| {
            autopilot.decide(it)
        });
        let player = &mut network.players[0];
        match player.client.status() {
            Status::Closed(error) => return Err(error.clone().into()),
            Status::Lobby if !std::mem::replace(&mut asked, true) => {
                player.client.send_message(player.now, &ClientMessage::PlayBots(settings.mode));
            }
            _ if played % (5 * TICKS_PER_SECOND) == 1 && is_over(&player.client) => {
                player.client.send_message(player.now, &ClientMessage::Rematch)
            }
            _ => {}
        }
        autopilot.control_ship(&mut player.client);
        let events = std::mem::take(&mut player.events);
        if game.show(player.now, &player.client, &events, options)? {
            game.draw(options, played % TICKS_PER_SECOND == 0 || played + 1 == frames)?;
            played += 1;
        } else if events.iter().any(|event| matches!(event, Event::MatchAbandoned)) {
            return Err("the match was lost with the connection".into());
        }
    }
    replays::record_unfinished(&network.players[0].client, options)
}

/// Plays one round on a real server, in real time. It updates the scene but draws nothing.
fn play_online(
    game: &mut OffscreenGame,
    connection: &mut Connection,
    options: &Options,
) -> Result<(), BoxError> {
    let (mut autopilot, started) = (Autopilot::new(options.seed.unwrap_or(1)), Instant::now());
    let (mut played, mut lingered) = (0, 0);
    while lingered < LINGER_FRAMES && options.frames.is_none_or(|frames| played < frames) {
        let now = Instant::now();
        autopilot.control_ship(&mut connection.client);
        let events = connection.update_network(|frame| autopilot.decide(frame));
        played += u32::from(game.show(now, &connection.client, &events, options)?);
        lingered += u32::from(lingered > 0 || is_over(&connection.client));
        match connection.client.status() {
            Status::Closed(_) | Status::Lobby if lingered > 0 => break,
            Status::Closed(error) => return Err(error.clone().into()),
            Status::Lobby if played > 0 => {
                return Err("the match ended before its round did".into());
            }
            _ if played == 0 && now > started + MATCHMAKING_TIMEOUT => {
                return Err("nobody came to play".into());
            }
            _ => std::thread::sleep(TICK_DURATION.saturating_sub(now.elapsed())),
        }
    }
    replays::record_unfinished(&connection.client, options)
}

/// After a desync, keeps sending until the other player has had time to detect it too.
fn linger_after_desync(connection: &mut Connection) {
    for _ in 0..LINGER_FRAMES {
        let outcome = connection.client.lockstep().and_then(|lockstep| lockstep.outcome());
        if !matches!(outcome, Some(Outcome::Desync(_))) {
            break;
        }
        connection.update_network(|_| Default::default());
        std::thread::sleep(TICK_DURATION);
    }
}

impl OffscreenGame {
    /// Draws a frame and records its cost. With `with_findings` and `--profile`, it also runs the
    /// profiler's slower search for problems.
    fn draw(&mut self, options: &Options, with_findings: bool) -> Result<(), BoxError> {
        let Self { scene, camera, renderer, recording, .. } = self;
        let target = Target::new(&self.target_view).with_letterbox(SCREEN);
        if with_findings && options.profile.is_some() {
            recording.add_report(renderer.profile(scene, camera, &target)?);
        } else {
            let (stats, timings) =
                (renderer.render(scene, camera, &target)?, renderer.take_timings());
            recording.add_frame_with_costs(stats, timings, renderer.costs());
        }
        // Without a window, nothing else stops frames from queueing faster than they are drawn.
        renderer.device().poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }

    /// Handles the events and updates the scene. Returns whether there was a match to show.
    fn show(
        &mut self,
        now: Instant,
        client: &Client,
        events: &[Event],
        options: &Options,
    ) -> Result<bool, BoxError> {
        for event in events {
            match event {
                Event::Hit(hit) => self.view.hit(&mut self.scene, hit, client.seat()),
                Event::BulletHit(bullet) if let Some(lockstep) = client.lockstep() => {
                    self.view.bullet_hit(&mut self.scene, bullet, lockstep.side())
                }
                Event::Ended(outcome, replay) => {
                    replays::handle_match_end(*outcome, replay, options)?
                }
                _ => {}
            }
        }
        let (frame, ricochet) = (client.frame(now), RicochetFrame::from_client(client));
        if frame.is_none() && ricochet.is_none() {
            return Ok(false);
        }
        self.scene.advance(TICK_DURATION.as_secs_f32());
        self.view.show(
            &mut self.scene,
            &mut self.camera,
            frame.as_ref().map(|it| (it, client.roster())),
            false,
        );
        self.view.show_ricochet(&mut self.scene, ricochet.as_ref());
        self.score_summary = score_summary(client);
        Ok(true)
    }
}
