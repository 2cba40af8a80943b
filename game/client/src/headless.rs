//! A bot's match with no window.

use std::path::Path;
use std::time::{Duration, Instant};

use hitofude::profile::Recording;
use hitofude::{Camera, Renderer, Scene, Target, wgpu};
use hitofude_shooter_net::protocol::ClientMessage;
use hitofude_shooter_net::{Client, Event, Outcome, Status};
use hitofude_shooter_server::{Rig, Settings};
use hitofude_shooter_sim::{TICK_DURATION, TICKS_PER_SECOND};

use crate::autopilot::Autopilot;
use crate::connection::{Connection, Route};
use crate::lights::Lights;
use crate::standing::{is_over, standing};
use crate::view::{Art, Bout, SCREEN, View};
use crate::{Failure, Options, replays};

/// Frames that it stays for after a round, so that the others hear the result before it leaves.
const BOW: u32 = 2 * TICKS_PER_SECOND;

/// Alone for this long on a server, it gives up.
const PATIENCE: Duration = Duration::from_secs(60);

struct Stage {
    scene: Scene,
    camera: Camera,
    view: View,
    renderer: Renderer,
    /// What the frames before the last are drawn to.
    canvas: wgpu::TextureView,
    recording: Recording,
    /// How the match last stood.
    standing: Option<String>,
}

/// Saves the last frame, and returns a report.
pub fn run(options: &Options, path: &Path) -> Result<String, Failure> {
    let mut scene = Scene::new();
    let view = View::new(&mut scene, &mut Art::default())?;
    let mut renderer = Renderer::headless()?;
    renderer.set_timing(options.profile.is_some());
    // Unless they are profiled, these frames are small, which spares a software rasteriser.
    let size = if options.profile.is_some() { SCREEN } else { SCREEN / 10.0 };
    let canvas = renderer.create_texture(size.as_uvec2())?.create_view(&Default::default());
    let lights = options.lights.unwrap_or_else(|| Lights::default_for(renderer.device()));
    let camera = Camera::new(SCREEN).with_light_quality(lights.quality());
    let mut stage = Stage {
        scene,
        camera,
        view,
        renderer,
        canvas,
        recording: Recording::new(),
        standing: None,
    };
    match &options.connect {
        Some(address) => {
            let mut connection = Connection::open(Route::Join(address.clone()), options)?;
            let played = play_online(&mut stage, &mut connection, options);
            tell_of_mismatch(&mut connection);
            connection.close();
            played?;
            stage.draw(options, true)?;
        }
        None => play_alone(&mut stage, options)?,
    }
    let (picture, last) =
        stage.renderer.capture(&mut stage.scene, &stage.camera, SCREEN.as_uvec2())?;
    picture.save_png(path)?;
    options.profile.iter().try_for_each(|path| stage.recording.save_json(path))?;
    Ok(format!(
        "{}\ndraw calls: {} (the most in any of {} frames)\nlast frame: {} nodes, {} quads, saved as {}",
        stage.standing.as_deref().unwrap_or("no match was played"),
        stage.recording.most_draw_calls().max(last.draw_calls),
        stage.recording.frame_count(),
        stage.scene.node_count(),
        last.quads_drawn,
        path.display(),
    ))
}

/// On a simulated clock, so that the same seed gives the same match. It draws every frame.
fn play_alone(stage: &mut Stage, options: &Options) -> Result<(), Failure> {
    let (seed, frames) = (options.seed.unwrap_or(1), options.frames.unwrap_or(600));
    let (mut rig, mut pilot) =
        (Rig::new(Settings { seed, ..Settings::default() })?, Autopilot::new(seed));
    rig.connect(&options.name, options.conditions())?;
    let (mut played, mut asked) = (0, false);
    while played < frames {
        // Three frames make 50 ms.
        rig.run(Duration::from_millis([17, 17, 16][played as usize % 3]), |_, it| pilot.decide(it));
        let player = &mut rig.players[0];
        match player.client.status() {
            Status::Closed(error) => return Err(error.clone().into()),
            Status::Lobby if !std::mem::replace(&mut asked, true) => {
                player.client.send_message(player.now, &ClientMessage::PlayBots(options.mode));
            }
            _ if played % (5 * TICKS_PER_SECOND) == 1 && is_over(&player.client) => {
                player.client.send_message(player.now, &ClientMessage::Rematch)
            }
            _ => {}
        }
        pilot.steer(&mut player.client);
        let events = std::mem::take(&mut player.events);
        if stage.show(player.now, &player.client, &events, options)? {
            stage.draw(options, played % TICKS_PER_SECOND == 0 || played + 1 == frames)?;
            played += 1;
        } else if events.iter().any(|event| matches!(event, Event::MatchAbandoned)) {
            return Err("the match was lost with the connection".into());
        }
    }
    replays::record_unfinished(&rig.players[0].client, options)
}

/// In real time, for one round. It draws only the last frame.
fn play_online(
    stage: &mut Stage,
    connection: &mut Connection,
    options: &Options,
) -> Result<(), Failure> {
    let (mut pilot, started) = (Autopilot::new(options.seed.unwrap_or(1)), Instant::now());
    let (mut played, mut bowed) = (0, 0);
    while bowed < BOW && options.frames.is_none_or(|frames| played < frames) {
        let now = Instant::now();
        pilot.steer(&mut connection.client);
        let events = connection.exchange(now, |frame| pilot.decide(frame));
        played += u32::from(stage.show(now, &connection.client, &events, options)?);
        bowed += u32::from(bowed > 0 || is_over(&connection.client));
        match connection.client.status() {
            Status::Closed(_) | Status::Lobby if bowed > 0 => break,
            Status::Closed(error) => return Err(error.clone().into()),
            Status::Lobby if played > 0 => {
                return Err("the match ended before its round did".into());
            }
            _ if played == 0 && now > started + PATIENCE => {
                return Err("nobody came to play".into());
            }
            _ => std::thread::sleep(TICK_DURATION.saturating_sub(now.elapsed())),
        }
    }
    replays::record_unfinished(&connection.client, options)
}

/// Stays until the other player has had the time to see that the hashes differ.
fn tell_of_mismatch(connection: &mut Connection) {
    for _ in 0..BOW {
        let outcome = connection.client.lockstep().and_then(|lockstep| lockstep.outcome());
        if !matches!(outcome, Some(Outcome::Desync(_))) {
            break;
        }
        connection.exchange(Instant::now(), |_| Default::default());
        std::thread::sleep(TICK_DURATION);
    }
}

impl Stage {
    /// With `closely`, a frame that is being profiled is searched for findings too.
    fn draw(&mut self, options: &Options, closely: bool) -> Result<(), Failure> {
        let Self { scene, camera, renderer, recording, .. } = self;
        let target = Target::new(&self.canvas).with_letterbox(SCREEN);
        if closely && options.profile.is_some() {
            recording.add_report(renderer.profile(scene, camera, &target)?);
        } else {
            recording.add_frame(renderer.render(scene, camera, &target)?, renderer.take_timings());
        }
        // Without a window, nothing else stops frames from queueing faster than they are drawn.
        renderer.device().poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }

    /// Returns whether there was a match to show.
    fn show(
        &mut self,
        now: Instant,
        client: &Client,
        events: &[Event],
        options: &Options,
    ) -> Result<bool, Failure> {
        for event in events {
            match event {
                Event::Hit(hit) => self.view.hit(&mut self.scene, hit),
                Event::Ended(outcome, replay) => replays::conclude(*outcome, replay, options)?,
                _ => {}
            }
        }
        let (frame, bout) = (client.frame(now), Bout::of_client(client));
        if frame.is_none() && bout.is_none() {
            return Ok(false);
        }
        self.scene.advance(TICK_DURATION.as_secs_f32());
        self.view.show(&mut self.scene, frame.as_ref().map(|it| (it, client.roster())), false);
        self.view.show_bout(&mut self.scene, bout.as_ref());
        self.standing = standing(client);
        Ok(true)
    }
}
