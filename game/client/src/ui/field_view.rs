//! Draws the contents of a text field, scrolled so that its caret shows.

use std::ops::Range;

use hitofude::motion::{delay, fade_to};
use hitofude::{Color, Font, Node, NodeId, Rect, Rectangle, Scene, Text, Vec2};

const FONT_SIZE: f32 = 16.0;
const HEIGHT: f32 = 22.0;

/// The room that stays between the caret and the field's right edge, in pixels.
const CARET_MARGIN: f32 = 24.0;

#[derive(Clone, PartialEq)]
pub struct FieldText {
    pub text: String,
    /// The caret and the selection in bytes, while the field is being edited.
    pub editing: Option<(usize, Range<usize>)>,
}

pub struct FieldView {
    /// Its origin is the middle of the field's left edge.
    pub root: NodeId,
    scrolled: NodeId,
    text: Text,
}

impl FieldView {
    pub fn add(
        scene: &mut Scene,
        parent: NodeId,
        font: &Font,
        shown: &FieldText,
        width: f32,
    ) -> Self {
        let text = Text::in_font(font, &shown.text, FONT_SIZE).with_anchor([0.0, 0.5]);
        let x_of = |index: usize| text.caret(index).min.x;
        let scroll = shown
            .editing
            .as_ref()
            .map_or(0.0, |(caret, _)| (x_of(*caret) + CARET_MARGIN - width).max(0.0));
        let root = scene
            .add(parent, Node::group().with_clip(Rect::new(-2.0, -HEIGHT, width, 2.0 * HEIGHT)));
        let scrolled = scene.add(root, Node::group().at(-scroll, 0.0));
        if let Some((caret, selection)) = &shown.editing {
            let bar = |x, width, color| {
                Node::new(Rectangle::new([width, HEIGHT], color).with_anchor([0.0, 0.5])).at(x, 0.0)
            };
            let [start, end] = [selection.start, selection.end].map(x_of);
            scene.add(scrolled, bar(start.min(end), (end - start).abs(), Color::rgb(70, 100, 200)));
            let caret = scene.add(scrolled, bar(x_of(*caret) - 0.5, 1.5, Color::WHITE));
            scene.run(
                caret,
                delay(0.45)
                    .then(fade_to(0.1, 0.0))
                    .then(delay(0.35))
                    .then(fade_to(0.1, 1.0))
                    .forever(),
            );
        }
        scene.add(scrolled, Node::new(text.clone()));
        Self { root, scrolled, text }
    }

    /// The byte of the text that is nearest to a point, which is in the coordinates of the whole screen.
    pub fn index_at(&self, scene: &Scene, point: Vec2) -> Option<usize> {
        let x = scene.node(self.scrolled)?.world_to_local(point - crate::view::SCREEN / 2.0)?.x;
        Some(self.text.index_at([x, 0.0]))
    }
}
