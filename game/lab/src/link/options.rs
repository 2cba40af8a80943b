//! The flags of `shooter-lab link`.

use hitofude_shooter_sim::Game;

#[derive(clap::Args)]
pub struct Options {
    /// duel or ricochet, with two players, or snowfield, with eight
    #[arg(long, default_value = "duel")]
    pub mode: Game,
    /// The round trip between each client and the server, in ms
    #[arg(long, default_value_t = 150, value_parser = clap::value_parser!(u16).range(..=2000))]
    pub rtt: u16,
    /// Each packet is up to this many ms sooner or later
    #[arg(long, default_value_t = 15, value_parser = clap::value_parser!(u16).range(..=1000))]
    pub jitter: u16,
    /// The percentage of packets that are lost, each way
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(..=100))]
    pub loss: u8,
    /// Decides the link's luck and what the players do
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// How long to play, in simulated seconds
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..=36_000))]
    pub seconds: u32,
    /// Have the server judge shots against where their targets are now
    #[arg(long)]
    pub no_lag_compensation: bool,
    /// In ricochet: corrupt one client's state after this many seconds
    #[arg(long, value_name = "SECONDS")]
    pub diverge_at: Option<u32>,
}
