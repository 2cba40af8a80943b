//! Saving Ricochet matches, and playing them back.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use hitofude::window::{KeyCode, Window};
use hitofude::{Camera, RenderError, Renderer, Scene};
use hitofude_shooter_net::{Client, Outcome};
use hitofude_shooter_server::write_privately;
use hitofude_shooter_sim::TICKS_A_SECOND;
use hitofude_shooter_sim::ricochet::{Arena, COUNTDOWN, Checkpoint, Replay};

use crate::view::{Art, Bout, SCREEN, View};
use crate::{Failure, Options, health_line};

/// Ticks that the window stays for after the end.
const BOW: usize = 3 * TICKS_A_SECOND as usize;

/// Saves it under a new name in the state folder, and gives that.
pub fn keep(replay: &Replay, options: &Options, kind: &str) -> Result<PathBuf, Failure> {
    let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let name = format!(
        "{kind}-{seconds}-{:08x}-{}.replay",
        replay.last().hash as u32,
        replay.side as u8 + 1
    );
    let path = options.state_folder().join("replays").join(name);
    save(replay, &path).map(|()| path)
}

fn save(replay: &Replay, path: &Path) -> Result<(), Failure> {
    let whole =
        std::path::absolute(path).and_then(|path| write_privately(&path, &replay.to_bytes()));
    Ok(whole.map_err(|cause| format!("{}: {cause}", path.display()))?)
}

/// A match that stopped in its countdown must not replace one that was played.
pub fn has_begun(replay: &Replay) -> bool {
    replay.last().tick > COUNTDOWN
}

fn record(replay: &Replay, options: &Options) -> Result<(), Failure> {
    options.record.iter().filter(|_| has_begun(replay)).try_for_each(|path| save(replay, path))
}

/// With `--record`, saves a Ricochet match that the player is about to leave half played.
pub fn record_unfinished(client: &Client, options: &Options) -> Result<(), Failure> {
    let unfinished = client.lockstep().filter(|it| it.outcome().is_none());
    unfinished.map_or(Ok(()), |lockstep| record(&lockstep.replay(), options))
}

/// Saves what must be saved when a match stops.
///
/// # Errors
/// With what to tell the player, if it broke off or could not be saved.
pub fn conclude(outcome: Outcome, replay: &Replay, options: &Options) -> Result<(), Failure> {
    let recorded = record(replay, options);
    let trouble = match outcome {
        Outcome::Finished => return recorded,
        Outcome::TimedOut => "Nothing came from the other player, or the server, for 5 s.".into(),
        Outcome::Deserted => {
            "The match was broken off: the other player or the server has left.".into()
        }
        Outcome::Mismatch(theirs) => {
            let kept = match keep(replay, options, "mismatch") {
                Ok(path) => format!("It is saved as {}", path.display()),
                Err(error) => format!("It could not be saved: {error}"),
            };
            format!("The two games no longer agreed at tick {}. {kept}", theirs.tick)
        }
    };
    Err(match recorded {
        Ok(()) => trouble.into(),
        Err(error) => format!("{trouble} It could not be recorded: {error}").into(),
    })
}

fn load(path: &Path) -> Result<Replay, Failure> {
    // Checked before opening, since opening a pipe can block for ever.
    if !path.metadata()?.is_file() {
        return Err("it is not a regular file".into());
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(Replay::MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > Replay::MAX_BYTES {
        return Err("it is larger than any replay that this game reads".into());
    }
    Ok(Replay::from_bytes(&bytes)?)
}

/// Checks a replay and prints how it ends. Then it shows it, if there is a display.
pub fn play_back(path: &Path, options: &Options) -> Result<(), Failure> {
    let named = |error: Failure| format!("{}: {error}", path.display());
    let replay = load(path).map_err(named)?;
    let (record, mut out) = (replay.play(), std::io::stdout());
    if let Some(rival) = replay.rival {
        let verdict = match record.agrees_with(rival) {
            None => "past the end of these inputs",
            Some(false) if rival != record.latest() => "not what the inputs give here",
            Some(_) => "the same as what the inputs give here",
        };
        let Checkpoint { tick, hash } = rival;
        _ = writeln!(out, "saved by build {:?}", replay.build);
        _ = writeln!(out, "at tick {tick} the other player had {hash:016x}, which is {verdict}");
    }
    replay.verify(&record).map_err(|error| named(error.into()))?;
    _ = writeln!(out, "{}, as saved", health_line(&record));

    let mut scene = Scene::new();
    let mut view = View::new(&mut scene, &mut Art::default())?;
    let (mut arenas, mut played) = ([Arena::default(), Arena::default()], 0);
    let last = options.frames.map(|frames| frames as usize);
    let mut step = |scene: &mut Scene| {
        arenas[0] = arenas[1].clone();
        replay.inputs().get(played).into_iter().for_each(|&helms| arenas[1].step(helms));
        played += 1;
        view.show(scene, None, false);
        view.show_bout(scene, Some(&Bout::of_replay(arenas.each_ref(), replay.side)));
        played
    };
    if let Some(picture) = &options.screenshot {
        while step(&mut scene) < last.unwrap_or(usize::MAX).min(replay.inputs().len()) {
            scene.advance(1.0 / TICKS_A_SECOND as f32);
        }
        let (drawn, _) =
            Renderer::headless()?.capture(&mut scene, &Camera::new(SCREEN), SCREEN.as_uvec2())?;
        return Ok(drawn.save_png(picture)?);
    }
    let shown = Window::new("Ricochet replay", SCREEN.as_uvec2()).run(scene, |stage| {
        if step(&mut stage.scene) >= last.unwrap_or(replay.inputs().len() + BOW)
            || stage.input.key_pressed(KeyCode::Escape)
        {
            stage.exit();
        }
    });
    match shown {
        Err(RenderError::Window { .. }) => {
            _ = writeln!(out, "It is not shown, since no window could be opened.")
        }
        other => other?,
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use clap::Parser;
    use hitofude_shooter_sim::ricochet::{Helm, Record, Side};

    use super::*;

    fn idle_for(ticks: u32) -> Replay {
        let mut record = Record::default();
        (0..ticks).for_each(|_| record.step([Helm::default(); 2]));
        Replay::new(&record, Side::First, None)
    }

    #[test]
    fn a_match_that_breaks_off_is_recorded_unless_it_never_began() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("last.replay");
        let options = Options::parse_from(["shooter", "--record", path.to_str().unwrap()]);
        for ticks in [COUNTDOWN + 1, COUNTDOWN] {
            assert!(conclude(Outcome::Deserted, &idle_for(ticks), &options).is_err());
        }
        assert_eq!(load(&path).unwrap(), idle_for(COUNTDOWN + 1));

        std::fs::remove_file(&path).unwrap();
        std::fs::create_dir(&path).unwrap();
        let trouble =
            conclude(Outcome::TimedOut, &idle_for(999), &options).unwrap_err().to_string();
        assert!(trouble.contains("for 5 s") && trouble.contains("last.replay"), "{trouble}");
    }
}
