//! A server's load, and its text for monitoring systems.

use std::fmt::Write;
use std::time::Duration;

/// A tick counts as late if it starts more than this long after it was due.
const LATE_THRESHOLD: Duration = Duration::from_millis(4);

/// How busy a server is, and how well it has kept up since it started.
#[derive(Clone, Copy, Debug, Default)]
pub struct TickReport {
    /// The number of ticks that were run.
    pub ticks: u64,
    /// The number of ticks that started over 4 ms after they were due.
    pub late_ticks: u64,
    /// The longest that any tick started after it was due.
    pub worst_lateness: Duration,
    /// The processor time that the server's threads used together.
    pub cpu_time: Duration,
    /// The part of that which the thread used that runs the ticks. It cannot keep up once that thread is always busy.
    pub tick_thread_time: Duration,
    /// The wall time that the server ran for.
    pub elapsed: Duration,
    /// The most matches that were running at once.
    pub matches: usize,
    /// The matches that are running now.
    pub current_matches: usize,
    /// The players that it has now, including those whose seats are being held.
    pub players: usize,
    /// The UDP packets that were received and sent, in that order.
    pub packets: [u64; 2],
    /// Their bytes, without IP and UDP headers.
    pub bytes: [u64; 2],
    /// Whether it is waiting for its last matches to end.
    pub is_stopping: bool,
}

impl TickReport {
    /// The share of one core that the server has used since the `earlier` report, and the same for
    /// only the thread that runs the ticks.
    pub fn core_shares_since(&self, earlier: &Self) -> [f64; 2] {
        let elapsed = self.elapsed.saturating_sub(earlier.elapsed).max(Duration::from_millis(1));
        [(self.cpu_time, earlier.cpu_time), (self.tick_thread_time, earlier.tick_thread_time)]
            .map(|(now, before)| now.saturating_sub(before).div_duration_f64(elapsed))
    }

    /// The report in Prometheus's text format.
    pub fn to_prometheus(&self) -> String {
        let mut text = String::new();
        for (name, help, value) in [
            ("players", "Players, with those whose seats are held", self.players as f64),
            ("matches", "Running matches", self.current_matches as f64),
            ("stopping", "1 while the last matches end", u8::from(self.is_stopping).into()),
            ("uptime_seconds", "Time since the start", self.elapsed.as_secs_f64()),
            ("ticks_total", "Ticks run", self.ticks as f64),
            ("late_ticks_total", "Ticks that started over 4 ms late", self.late_ticks as f64),
            ("cpu_seconds_total", "Processor time of all threads", self.cpu_time.as_secs_f64()),
            (
                "tick_thread_seconds_total",
                "Processor time of the thread that runs the ticks",
                self.tick_thread_time.as_secs_f64(),
            ),
            ("received_packets_total", "UDP packets received", self.packets[0] as f64),
            ("sent_packets_total", "UDP packets sent", self.packets[1] as f64),
            ("received_bytes_total", "Bytes in the packets received", self.bytes[0] as f64),
            ("sent_bytes_total", "Bytes in the packets sent", self.bytes[1] as f64),
        ] {
            let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
            _ = writeln!(
                text,
                "# HELP shooter_{name} {help}.\n# TYPE shooter_{name} {kind}\nshooter_{name} {value}"
            );
        }
        text
    }

    pub(crate) fn add_tick(&mut self, lateness: Duration) {
        self.ticks += 1;
        self.late_ticks += u64::from(lateness > LATE_THRESHOLD);
        self.worst_lateness = self.worst_lateness.max(lateness);
    }

    pub(crate) fn add_packet(&mut self, is_sent: bool, packet: &[u8]) {
        self.packets[usize::from(is_sent)] += 1;
        self.bytes[usize::from(is_sent)] += packet.len() as u64;
    }
}
