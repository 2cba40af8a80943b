//! A simulated network link that adds latency, jitter and loss.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use fastrand::Rng;

/// The most packets in flight. Further ones are dropped, as a router with a full queue would do.
const CAPACITY: usize = 4096;

/// How bad a simulated link is. The default is a perfect link.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LinkConditions {
    /// The round trip. Each direction delays a packet by half of it.
    pub round_trip: Duration,
    /// Each packet arrives up to this much sooner or later, so packets can be reordered.
    pub jitter: Duration,
    /// The fraction of packets that are lost in each direction, from 0 to 1.
    pub loss: f64,
    /// The mean length of a run of lost packets. With 1 or less, each packet is lost by itself.
    pub burst: f64,
    /// The fraction of packets that arrive twice, from 0 to 1.
    pub duplication: f64,
}

impl LinkConditions {
    /// Takes the times in milliseconds and the loss as a percentage, as the command line does.
    pub fn new(round_trip: u16, jitter: u16, loss: u8) -> Self {
        let [round_trip, jitter] = [round_trip, jitter].map(|ms| Duration::from_millis(ms.into()));
        Self { round_trip, jitter, loss: f64::from(loss) / 100.0, ..Self::default() }
    }

    /// The chance that a packet is lost, given the fate of the one before (Gilbert's model).
    fn loss_chance(self, was_lost: bool) -> f64 {
        // With heavy loss, even independent losses come in longer runs than were asked for.
        let stays_lost = (1.0 - self.burst.max(1.0).recip()).max(self.loss);
        match was_lost {
            _ if self.loss <= 0.0 || self.loss >= 1.0 => self.loss,
            true => stays_lost,
            false => self.loss * (1.0 - stays_lost) / (1.0 - self.loss),
        }
    }
}

/// One direction of a link, which delays, reorders, duplicates and drops packets. The same seed
/// gives the same results.
#[derive(Debug)]
pub struct SimulatedLink {
    /// The link's conditions. A change applies to the packets that are sent after it.
    pub conditions: LinkConditions,
    rng: Rng,
    sent: u64,
    was_lost: bool,
    in_flight: BTreeMap<(Instant, u64), Vec<u8>>,
}

impl SimulatedLink {
    /// Creates a link with no packets in flight.
    pub fn new(conditions: LinkConditions, seed: u64) -> Self {
        Self {
            conditions,
            rng: Rng::with_seed(seed),
            sent: 0,
            was_lost: false,
            in_flight: BTreeMap::new(),
        }
    }

    /// Sends a packet, which the link may drop.
    pub fn send(&mut self, now: Instant, packet: Vec<u8>) {
        let LinkConditions { round_trip, jitter, duplication, .. } = self.conditions;
        self.was_lost = self.rng.f64() < self.conditions.loss_chance(self.was_lost);
        if self.was_lost || self.in_flight.len() >= CAPACITY {
            return;
        }
        let copies = 1 + usize::from(self.rng.f64() < duplication);
        for packet in std::iter::repeat_n(packet, copies) {
            let delay =
                (round_trip / 2 + jitter.mul_f64(2.0 * self.rng.f64())).saturating_sub(jitter);
            self.sent += 1;
            self.in_flight.insert((now + delay, self.sent), packet);
        }
    }

    /// Returns the next packet that has arrived by `now`.
    pub fn receive(&mut self, now: Instant) -> Option<Vec<u8>> {
        self.in_flight
            .first_entry()
            .filter(|first| first.key().0 <= now)
            .map(|first| first.remove())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bursts_lengthen_the_runs_and_keep_the_share() {
        for (loss, burst, mean_run) in [(5, 1.0, 1.0 / 0.95), (5, 4.0, 4.0), (30, 10.0, 10.0)] {
            let conditions = LinkConditions { burst, ..LinkConditions::new(0, 0, loss) };
            let (mut link, now) = (SimulatedLink::new(conditions, 1), Instant::now());
            let is_lost = |_| {
                link.send(now, Vec::new());
                link.receive(now).is_none()
            };
            let fates: Vec<_> = (0..400_000).map(is_lost).collect();
            let lost = fates.iter().filter(|&&it| it).count() as f64;
            let runs = fates.windows(2).filter(|it| *it == [false, true]).count() as f64;
            assert!((lost / 4000.0 / f64::from(loss) - 1.0).abs() < 0.05, "{lost} lost");
            assert!((lost / runs / mean_run - 1.0).abs() < 0.05, "{lost} in {runs} runs");
        }
    }
}
