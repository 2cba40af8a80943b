//! Ricochet matches on a simulated link, one after another. Each client's results are recorded
//! apart, and compared only at the end.

use std::time::Duration;

use hitofude_shooter_net::protocol::ClientMessage;
use hitofude_shooter_net::{Event, Outcome};
use hitofude_shooter_server::{Rig, Terminal};
use hitofude_shooter_sim::ricochet::{ShipBot, StateHash};
use serde_json::json;

use crate::Figures;
use crate::link::Options;

const GLANCES_A_SECOND: u32 = 20;

#[derive(Default)]
struct Tally {
    /// The end of each match that finished.
    results: Vec<StateHash>,
    mismatch_at: Option<Duration>,
    /// Ticks and stalled ticks: of the matches before, and of this one so far.
    earlier: [u64; 2],
    current: [u64; 2],
    longest_delay: u32,
}

impl Tally {
    fn glance(&mut self, terminal: &mut Terminal, time: Duration) -> Result<(), &'static str> {
        for event in std::mem::take(&mut terminal.events) {
            match event {
                Event::Ended(Outcome::Finished, replay) => {
                    self.results.push(replay.final_hash());
                    terminal.client.send_message(terminal.now, &ClientMessage::Rematch);
                }
                Event::Ended(Outcome::Desync(_), _) => self.mismatch_at = Some(time),
                Event::Ended(..) => return Err("on this link a match broke off"),
                _ => {}
            }
        }
        let Some(lockstep) = terminal.client.lockstep() else {
            return self.mismatch_at.map(drop).ok_or("on this link a player lost his connection");
        };
        let now = [lockstep.record().arena.tick.into(), lockstep.stalled_ticks()];
        if now[0] < self.current[0] {
            self.earlier = self.totals();
        }
        (self.current, self.longest_delay) = (now, self.longest_delay.max(lockstep.delay()));
        Ok(())
    }

    fn totals(&self) -> [u64; 2] {
        [0, 1].map(|at| self.earlier[at] + self.current[at])
    }
}

pub fn run(options: &Options, mut rig: Rig) -> Figures {
    for (index, terminal) in (0..).zip(&mut rig.players) {
        (terminal.pilot, terminal.bytes) =
            (Some(ShipBot::new(options.seed.wrapping_mul(2) ^ index)), [0; 2]);
    }
    let (mut tallies, mut time) = ([Tally::default(), Tally::default()], Duration::ZERO);
    let (glance, mut planted) = (Duration::from_secs(1) / GLANCES_A_SECOND, None);
    while time.as_secs() < options.seconds.into()
        && tallies.iter().any(|it| it.mismatch_at.is_none())
    {
        let is_due =
            planted.is_none() && options.diverge_at.is_some_and(|at| time.as_secs() >= at.into());
        if let Some(lockstep) =
            rig.players[0].client.lockstep_mut().filter(|it| is_due && it.outcome().is_none())
        {
            lockstep.inject_desync();
            planted = Some(time);
        }
        rig.idle(glance);
        time += glance;
        for (tally, terminal) in tallies.iter_mut().zip(&mut rig.players) {
            tally.glance(terminal, time)?;
        }
    }
    let [first, second] = &tallies;
    let share = |tally: &Tally| tally.totals()[1] as f64 / tally.totals()[0].max(1) as f64;
    let [up, down] = [0, 1].map(|way| {
        rig.players.iter().map(|it| it.bytes[way]).max().unwrap_or(0) * 1000
            / time.as_millis() as u64
    });
    // The last match may have ended for only one of them yet.
    let agree = first.results.iter().zip(&second.results).all(|(a, b)| a == b)
        && first.results.len().abs_diff(second.results.len()) <= 1;
    let mut figures = json!({
        "desyncs": u8::from(tallies.iter().any(|it| it.mismatch_at.is_some())),
        "stalled_share": share(first).max(share(second)),
        "input_delay_ticks": first.longest_delay.max(second.longest_delay),
        "scores_agree": agree,
        "up_bytes_per_s": up,
        "down_bytes_per_s": down,
        "ticks": first.totals()[0],
        "rounds": first.results.len(),
        "last_hash": first.results.last().map(|it| format!("{:016x}", it.hash)),
    });
    if let Some(planted) = planted {
        let reported = first.mismatch_at.zip(second.mismatch_at).map(|(a, b)| a.max(b));
        figures["divergence_reported_s"] =
            reported.map(|at| at.saturating_sub(planted).as_secs_f64()).into();
    }
    Ok(figures)
}
