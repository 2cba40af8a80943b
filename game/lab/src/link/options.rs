//! The flags of `shooter-lab link`.

use hitofude_shooter_server::LinkArgs;
use hitofude_shooter_sim::Game;

// The link defaults to the "bad link" of `docs/networking.md`.
#[derive(clap::Args)]
#[group(skip)]
#[command(mut_arg("rtt", |arg| arg.default_value("150")))]
#[command(mut_arg("jitter", |arg| arg.default_value("15")))]
#[command(mut_arg("loss", |arg| arg.default_value("5")))]
pub struct Options {
    /// duel or ricochet, with two players, or snowfield, with eight
    #[arg(long, default_value = "duel")]
    pub mode: Game,
    #[command(flatten)]
    pub link: LinkArgs,
    /// Decides the link's luck and what the players do
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// How long to play, in simulated seconds
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..=36_000))]
    pub seconds: u32,
    /// Have the server judge shots against where their targets are now
    #[arg(long)]
    pub no_lag_compensation: bool,
    /// In ricochet: wait for the other's inputs, and never roll back
    #[arg(long)]
    pub lockstep: bool,
    /// In ricochet: corrupt one client's state after this many seconds
    #[arg(long, value_name = "SECONDS")]
    pub diverge_at: Option<u32>,
}
