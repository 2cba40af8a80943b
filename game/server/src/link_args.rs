//! The `--rtt`, `--jitter`, `--loss` and `--burst` flags, which `shooter` and `shooter-lab` share.

use clap::value_parser;
use hitofude_shooter_net::LinkConditions;

/// Flags that make a client's link worse. By default they do nothing, which a command can change with
/// [`clap::Command::mut_arg`].
#[derive(Clone, Copy, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct LinkArgs {
    /// Add this many ms to the round trip
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = value_parser!(u16).range(..=2000))]
    rtt: u16,
    /// Make each packet up to this many ms sooner or later
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = value_parser!(u16).range(..=1000))]
    jitter: u16,
    /// Lose this percentage of packets, each way
    #[arg(long, value_name = "PERCENT", default_value_t = 0, value_parser = value_parser!(u8).range(..=100))]
    loss: u8,
    /// Make losses come in runs of this many packets on average, at the same percentage
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1000))]
    burst: u16,
}

impl LinkArgs {
    /// The link that the flags describe.
    pub fn conditions(self) -> LinkConditions {
        LinkConditions {
            burst: self.burst.into(),
            ..LinkConditions::new(self.rtt, self.jitter, self.loss)
        }
    }
}
