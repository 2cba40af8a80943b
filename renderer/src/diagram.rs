//! The pictures that explain a frame, and their colours.

use hitofude_scene::Color;

/// A picture of a frame's cost, for [`Renderer::render_diagram`](crate::Renderer::render_diagram).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Diagram {
    /// A heat map of how many quads are shaded at each pixel, clear and clipped parts included.
    Overdraw,
    /// Each of the scene's draw calls in a colour of its own.
    DrawCalls,
}

/// Layers, and their colour. Between two of these the colours mix.
const HEAT: [(u32, [u8; 3]); 8] = [
    (0, [0, 0, 0]),
    (1, [22, 34, 96]),
    (2, [24, 92, 176]),
    (4, [26, 168, 128]),
    (6, [170, 210, 50]),
    (8, [255, 190, 30]),
    (16, [232, 44, 36]),
    (32, [255, 255, 255]),
];

const CALLS: [[u8; 3]; 8] = [
    [110, 170, 255],
    [255, 150, 50],
    [90, 220, 110],
    [255, 90, 130],
    [190, 130, 255],
    [250, 230, 70],
    [70, 230, 225],
    [235, 235, 235],
];

impl Diagram {
    /// The colour for that many layers, or for the draw call with that index. Use it for a legend.
    pub fn color(self, number: u32) -> Color {
        let [red, green, blue] = match self {
            Self::DrawCalls => CALLS[number as usize % CALLS.len()],
            Self::Overdraw => match HEAT.array_windows().find(|[_, (high, _)]| number < *high) {
                Some(&[(low, from), (high, to)]) => std::array::from_fn(|at| {
                    let mixed =
                        u32::from(from[at]) * (high - number) + u32::from(to[at]) * (number - low);
                    (mixed / (high - low)) as u8
                }),
                None => HEAT[HEAT.len() - 1].1,
            },
        };
        Color::rgb(red, green, blue)
    }

    /// The numbers of layers that a legend shows.
    pub(crate) fn heat_stops() -> impl Iterator<Item = u32> {
        HEAT.iter().map(|(layers, _)| *layers)
    }
}
