//! One direction of a simulated link.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use fastrand::Rng;

/// Packets on their way, at most. The rest are dropped, as by a router.
const CAPACITY: usize = 4096;

/// How bad a link is. The default is perfect.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LinkConditions {
    /// There and back.
    pub round_trip: Duration,
    /// Each packet is up to this much sooner or later, so they may change order.
    pub jitter: Duration,
    /// The share of packets that are lost, in each direction.
    pub loss: f64,
    /// The share of packets that arrive twice.
    pub duplication: f64,
}

impl LinkConditions {
    /// From milliseconds and a percentage, as the commands take them.
    pub fn new(round_trip: u16, jitter: u16, loss: u8) -> Self {
        let [round_trip, jitter] = [round_trip, jitter].map(|ms| Duration::from_millis(ms.into()));
        Self { round_trip, jitter, loss: f64::from(loss) / 100.0, duplication: 0.0 }
    }
}

/// Delays, shuffles and drops packets. The same seed does the same.
#[derive(Debug)]
pub struct SimulatedLink {
    /// They may be changed at any time.
    pub conditions: LinkConditions,
    rng: Rng,
    sent: u64,
    in_flight: BTreeMap<(Instant, u64), Vec<u8>>,
}

impl SimulatedLink {
    /// An empty link.
    pub fn new(conditions: LinkConditions, seed: u64) -> Self {
        Self { conditions, rng: Rng::with_seed(seed), sent: 0, in_flight: BTreeMap::new() }
    }

    /// Puts a packet in.
    pub fn send(&mut self, now: Instant, packet: Vec<u8>) {
        let LinkConditions { round_trip, jitter, loss, duplication } = self.conditions;
        if self.rng.f64() < loss || self.in_flight.len() >= CAPACITY {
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

    /// Takes out a packet that has arrived.
    pub fn receive(&mut self, now: Instant) -> Option<Vec<u8>> {
        self.in_flight
            .first_entry()
            .filter(|first| first.key().0 <= now)
            .map(|first| first.remove())
    }
}
