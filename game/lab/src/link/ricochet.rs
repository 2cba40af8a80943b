//! Plays Ricochet matches on a simulated link, one after another. Each client's results are
//! recorded separately, and compared only at the end.

use std::time::Duration;

use hitofude_shooter_net::protocol::ClientMessage;
use hitofude_shooter_net::{Event, Outcome};
use hitofude_shooter_server::{SimulatedMachine, SimulatedNetwork};
use hitofude_shooter_sim::ricochet::{ShipBot, StateHash};
use serde_json::json;

use super::Options;
use crate::metrics::Metrics;

const SAMPLES_PER_SECOND: u32 = 20;

#[derive(Default)]
struct LockstepStats {
    /// The final hash of each match that was played to its end.
    results: Vec<StateHash>,
    desync_at: Option<Duration>,
    /// The ticks played, the ticks stalled and the rollbacks, in the earlier matches and in the
    /// current one.
    earlier_matches: [u64; 3],
    current: [u64; 3],
    longest_rollback: u32,
    longest_delay: u32,
}

impl LockstepStats {
    fn sample(
        &mut self,
        machine: &mut SimulatedMachine,
        time: Duration,
    ) -> Result<(), &'static str> {
        for event in std::mem::take(&mut machine.events) {
            match event {
                Event::Ended(Outcome::Finished, replay) => {
                    self.results.push(replay.final_hash());
                    machine.client.send_message(machine.now, &ClientMessage::Rematch);
                }
                Event::Ended(Outcome::Desync(_), _) => self.desync_at = Some(time),
                Event::Ended(..) => return Err("on this link a match broke off"),
                _ => {}
            }
        }
        let Some(lockstep) = machine.client.lockstep() else {
            return self.desync_at.map(drop).ok_or("on this link a player lost his connection");
        };
        let now = [
            lockstep.record().arena.tick.into(),
            lockstep.stalled_ticks(),
            lockstep.rollbacks().count,
        ];
        self.longest_rollback = self.longest_rollback.max(lockstep.rollbacks().longest);
        if now[0] < self.current[0] {
            self.earlier_matches = self.totals();
        }
        (self.current, self.longest_delay) = (now, self.longest_delay.max(lockstep.input_delay()));
        Ok(())
    }

    fn totals(&self) -> [u64; 3] {
        [0, 1, 2].map(|at| self.earlier_matches[at] + self.current[at])
    }
}

pub fn run(options: &Options, mut network: SimulatedNetwork) -> Metrics {
    for (index, machine) in (0..).zip(&mut network.players) {
        (machine.ship_bot, machine.bytes) =
            (Some(ShipBot::new(options.seed.wrapping_mul(2) ^ index)), [0; 2]);
    }
    let (mut all_stats, mut time) =
        ([LockstepStats::default(), LockstepStats::default()], Duration::ZERO);
    let (sample_interval, mut injected_at) = (Duration::from_secs(1) / SAMPLES_PER_SECOND, None);
    while time.as_secs() < options.seconds.into()
        && all_stats.iter().any(|it| it.desync_at.is_none())
    {
        let is_due = injected_at.is_none()
            && options.diverge_at.is_some_and(|at| time.as_secs() >= at.into());
        if let Some(lockstep) =
            network.players[0].client.lockstep_mut().filter(|it| is_due && it.outcome().is_none())
        {
            lockstep.inject_desync();
            injected_at = Some(time);
        }
        network.idle(sample_interval);
        time += sample_interval;
        for (stats, machine) in all_stats.iter_mut().zip(&mut network.players) {
            stats.sample(machine, time)?;
        }
    }
    let [first, second] = &all_stats;
    let share = |stats: &LockstepStats| stats.totals()[1] as f64 / stats.totals()[0].max(1) as f64;
    let [up, down] = [0, 1].map(|direction| {
        network.players.iter().map(|it| it.bytes[direction]).max().unwrap_or(0) * 1000
            / time.as_millis() as u64
    });
    // The last match may have ended for only one of the two players so far.
    let agree = first.results.iter().zip(&second.results).all(|(a, b)| a == b)
        && first.results.len().abs_diff(second.results.len()) <= 1;
    let mut metrics = json!({
        "desyncs": u8::from(all_stats.iter().any(|it| it.desync_at.is_some())),
        "stalled_share": share(first).max(share(second)),
        "input_delay_ticks": first.longest_delay.max(second.longest_delay),
        "rollbacks_per_s": first.totals()[2].max(second.totals()[2]) as f64 / time.as_secs_f64(),
        "longest_rollback_ticks": first.longest_rollback.max(second.longest_rollback),
        "scores_agree": agree,
        "up_bytes_per_s": up,
        "down_bytes_per_s": down,
        "ticks": first.totals()[0],
        "rounds": first.results.len(),
        "last_hash": first.results.last().map(|it| format!("{:016x}", it.hash)),
    });
    if let Some(injected_at) = injected_at {
        let reported = first.desync_at.zip(second.desync_at).map(|(a, b)| a.max(b));
        metrics["divergence_reported_s"] =
            reported.map(|at| at.saturating_sub(injected_at).as_secs_f64()).into();
    }
    Ok(metrics)
}
