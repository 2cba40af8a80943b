//! Writing the overlay's text, from the top down.

use glam::Vec2;
use hitofude_scene::{Align, Color, Node, NodeId, Scene, Text};

use super::graph::{self, MARGIN};

const FONT_SIZE: f32 = 12.0;
pub(super) const WIDTH: f32 = graph::SIZE.x;
const LONGEST_PATH: usize = 36;

pub(super) const PLAIN: Color = Color::rgb(232, 234, 240);
pub(super) const FAINT: Color = Color::rgb(160, 166, 182);
pub(super) const COSTLY: Color = Color::rgb(255, 150, 110);

pub(super) struct TextCursor<'a> {
    pub scene: &'a mut Scene,
    pub group: NodeId,
    pub y: f32,
}

impl TextCursor<'_> {
    /// Adds a text at the cursor, and returns its height.
    pub fn put(&mut self, words: &str, color: Color, x: f32, width: f32, align: Align) -> f32 {
        let text = Text::new(words, FONT_SIZE).with_color(color).with_anchor(Vec2::ZERO);
        let text = text.with_width(width).with_align(align);
        let height = text.size().y;
        self.scene.add(self.group, Node::new(text).at(x, self.y));
        height
    }

    pub fn line(&mut self, words: &str, color: Color) {
        self.y += self.put(words, color, 0.0, WIDTH, Align::Left);
    }

    /// Writes one row, in columns of equal width.
    pub fn row(&mut self, cells: impl IntoIterator<Item = (String, Color)>) {
        let cells = Vec::from_iter(cells);
        let (width, mut height) = (WIDTH / cells.len() as f32, 0.0_f32);
        for (column, (words, color)) in cells.iter().enumerate() {
            height = height.max(self.put(words, *color, column as f32 * width, width, Align::Left));
        }
        self.y += height + 2.0;
    }

    /// Labels and their figures, in two columns.
    pub fn table(&mut self, rows: &[(String, String)]) {
        let (width, mut height) = (WIDTH / 2.0 - MARGIN, 0.0_f32);
        for (column, x) in rows.chunks(rows.len().div_ceil(2)).zip([0.0, WIDTH - width]) {
            let (labels, figures): (Vec<_>, Vec<_>) = column.iter().cloned().unzip();
            self.put(&labels.join("\n"), FAINT, x, width, Align::Left);
            height = height.max(self.put(&figures.join("\n"), PLAIN, x, width, Align::Right));
        }
        self.y += height;
    }
}

/// The end of a long path, on one line.
pub(super) fn shortened(path: &str) -> String {
    let extra = path.chars().count().saturating_sub(LONGEST_PATH);
    let end = path.chars().skip(extra).map(|it| if it.is_control() { ' ' } else { it });
    (extra > 0).then_some('…').into_iter().chain(end).collect()
}
