//! Saves and loads Ricochet replays.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use hitofude_shooter_net::{Client, Outcome};
use hitofude_shooter_server::write_private_file;
use hitofude_shooter_sim::ricochet::{COUNTDOWN, Replay};

use crate::error::BoxError;
use crate::options::Options;

/// Saves a replay in the state folder under a new name that starts with `kind`, and returns its
/// path.
pub fn save_in_state_folder(
    replay: &Replay,
    options: &Options,
    kind: &str,
) -> Result<PathBuf, BoxError> {
    let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let name = format!(
        "{kind}-{seconds}-{:08x}-{}.replay",
        replay.final_hash().hash as u32,
        replay.side as u8 + 1
    );
    let path = options.state_folder().join("replays").join(name);
    save(replay, &path).map(|()| path)
}

fn save(replay: &Replay, path: &Path) -> Result<(), BoxError> {
    let written =
        std::path::absolute(path).and_then(|path| write_private_file(&path, &replay.to_bytes()));
    Ok(written.map_err(|cause| format!("{}: {cause}", path.display()))?)
}

/// Whether the match got past its countdown. One that did not must not overwrite an earlier replay.
pub fn has_begun(replay: &Replay) -> bool {
    replay.final_hash().tick > COUNTDOWN
}

fn record(replay: &Replay, options: &Options) -> Result<(), BoxError> {
    options.record.iter().filter(|_| has_begun(replay)).try_for_each(|path| save(replay, path))
}

/// With `--record`, saves an unfinished Ricochet match that the player is about to leave.
pub fn record_unfinished(client: &Client, options: &Options) -> Result<(), BoxError> {
    let unfinished = client.lockstep().filter(|it| it.outcome().is_none());
    unfinished.map_or(Ok(()), |lockstep| record(&lockstep.replay(), options))
}

/// Saves a match that has stopped: to the `--record` file, and after a desync also to the state
/// folder.
///
/// # Errors
/// If the match stopped early or could not be saved. The message is for the player.
pub fn handle_match_end(
    outcome: Outcome,
    replay: &Replay,
    options: &Options,
) -> Result<(), BoxError> {
    let recorded = record(replay, options);
    let error_message = match outcome {
        Outcome::Finished => return recorded,
        Outcome::TimedOut => "Nothing came from the other player, or the server, for 5 s.".into(),
        Outcome::Abandoned => {
            "The match was broken off: the other player or the server has left.".into()
        }
        Outcome::Desync(remote) => {
            let saved = match save_in_state_folder(replay, options, "mismatch") {
                Ok(path) => format!("It is saved as {}", path.display()),
                Err(error) => format!("It could not be saved: {error}"),
            };
            format!("The two games no longer agreed at tick {}. {saved}", remote.tick)
        }
    };
    Err(match recorded {
        Ok(()) => error_message.into(),
        Err(error) => format!("{error_message} It could not be recorded: {error}").into(),
    })
}

pub fn load(path: &Path) -> Result<Replay, BoxError> {
    // Check before opening, because opening a named pipe can block for ever.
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

#[cfg(test)]
mod tests {
    use clap::Parser;
    use hitofude_shooter_sim::ricochet::{MatchRecord, ShipInput, Side};

    use super::*;

    fn idle_for(ticks: u32) -> Replay {
        let mut record = MatchRecord::default();
        (0..ticks).for_each(|_| record.step([ShipInput::default(); 2]));
        Replay::new(&record, Side::First, None)
    }

    #[test]
    fn a_match_that_breaks_off_is_recorded_unless_it_never_began() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("last.replay");
        let options = Options::parse_from(["shooter", "--record", path.to_str().unwrap()]);
        for ticks in [COUNTDOWN + 1, COUNTDOWN] {
            assert!(handle_match_end(Outcome::Abandoned, &idle_for(ticks), &options).is_err());
        }
        assert_eq!(load(&path).unwrap(), idle_for(COUNTDOWN + 1));

        std::fs::remove_file(&path).unwrap();
        std::fs::create_dir(&path).unwrap();
        let error_message =
            handle_match_end(Outcome::TimedOut, &idle_for(999), &options).unwrap_err().to_string();
        assert!(
            error_message.contains("for 5 s") && error_message.contains("last.replay"),
            "{error_message}"
        );
    }
}
