//! A map's text objects, as nodes.

use hitofude_formats::map::Label;

use crate::Node;

/// It has the bundled font, since a map names only a family that its author had installed.
#[cfg(feature = "text")]
pub(crate) fn label_node(label: &Label) -> Option<Node> {
    use glam::Vec2;

    use crate::{Align, Color, Span, Text, TextStyle};

    let [bold, italic, underline, strikethrough] = label.styles;
    let mut text =
        Text::new(label.string.clone(), label.font_size).with_color(Color::from_array(label.color));
    if italic || underline || strikethrough {
        let style = TextStyle::new()
            .with_italic(italic)
            .with_underline(underline)
            .with_strikethrough(strikethrough);
        text = text.with_spans([Span::new(label.string.clone()).with_style(style)]);
    }
    text = text.with_align([Align::Left, Align::Center, Align::Right][usize::from(label.align[0])]);
    text = if bold { text.with_weight(700) } else { text };
    text = if label.wraps && label.size[0] > 0.0 { text.with_width(label.size[0]) } else { text };
    let anchor = Vec2::from(label.align.map(f32::from)) / 2.0;
    let position = Vec2::from(label.position)
        + Vec2::from_angle(label.rotation).rotate(anchor * Vec2::from(label.size));
    let node = Node::new(text.with_anchor(anchor)).named(&label.name).with_position(position);
    Some(node.with_rotation(label.rotation).with_opacity(label.opacity))
}

/// Without the `text` feature there is no font to draw it with.
#[cfg(not(feature = "text"))]
pub(crate) fn label_node(_: &Label) -> Option<Node> {
    None
}
