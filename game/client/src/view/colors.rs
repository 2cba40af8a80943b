//! The colours that tell the players apart.

use hitofude::Color;
use hitofude_shooter_sim::{BySeat, Seat};

pub fn team_color(seat: Seat) -> Color {
    const COLORS: BySeat<Color> = BySeat([
        Color::rgb(232, 62, 76),
        Color::rgb(62, 134, 245),
        Color::rgb(52, 180, 96),
        Color::rgb(250, 190, 50),
        Color::rgb(168, 96, 232),
        Color::rgb(250, 128, 48),
        Color::rgb(48, 200, 208),
        Color::rgb(248, 128, 190),
    ]);
    COLORS[seat]
}

/// A lighter version of a player's colour, for text.
pub fn text_color(seat: Seat) -> Color {
    let [red, green, blue, _] = team_color(seat).to_array().map(|channel| 128 + channel / 2);
    Color::rgb(red, green, blue)
}

/// The skin of the Santa's skeleton that has a player's colour.
pub fn skin_name(seat: Seat) -> &'static str {
    BySeat(["red", "blue", "green", "yellow", "purple", "orange", "cyan", "pink"])[seat]
}
